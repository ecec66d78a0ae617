/* What the parts of the random program generator share; main.c describes it. */
#ifndef ILK_TESTS_JIT_RANDOM_GENERATOR_H
#define ILK_TESTS_JIT_RANDOM_GENERATOR_H

#include "base/memory.h"

/* The first structs are raw: they hold only integers and have no padding, so that their bytes are the same everywhere.
 * The last of those are unions. */
enum { RAW_COUNT = 5, UNION_COUNT = 2, RAW_BYTES = 16, VIEWED_BYTES = 8 };
enum { STRUCT_COUNT = 12, FIELD_LIMIT = 9, METHOD_COUNT = 3, PARAMETER_LIMIT = 10, LOCAL_LIMIT = 9, ARRAY_COUNT = 3 };
enum { LOOP_DEPTH_LIMIT = 3, LONGEST_ARRAY = 39, WORK_LIMIT = 600, STORED_DEPTH = 2 };
/* One program in HOT_SPACING runs often enough to pass through both tiers. */
enum { ROUNDS = 4, HOT_ROUNDS = 1100, HOT_SPACING = 100 };

/* clang-format off */
typedef enum type {
    INT32, INT64, FLOAT32, FLOAT64, /* what the stack holds */
    INT8, UINT8, INT16, UINT16, UINT32,
    NODE, FIRST_STRUCT, FIRST_UNION = FIRST_STRUCT + RAW_COUNT - UNION_COUNT, FIRST_PADDED = FIRST_STRUCT + RAW_COUNT,
    TYPE_COUNT = FIRST_STRUCT + STRUCT_COUNT
} type;
/* clang-format on */

typedef struct type_names {
    const char *name;
    const char *load, *store; /* the suffixes of ldind and stind; NULL for a struct */
} type_names;

extern const type_names types[TYPE_COUNT];

typedef enum access { LOAD, STORE, ADDRESS } access;

typedef struct shape {
    type fields[FIELD_LIMIT];
    uint32_t field_count;
} shape;

typedef struct variable {
    type type;
    bool is_byref;
} variable;

typedef struct method {
    type result;
    variable variables[PARAMETER_LIMIT + LOCAL_LIMIT]; /* parameters first */
    uint32_t parameter_count, variable_count;
    type arrays[ARRAY_COUNT];      /* the elements of the arrays that it keeps in locals */
    type field_view, element_view; /* two more locals see an array of integers as a class, and as another array */
    type overlapped;               /* the raw type whose places overlaps.c works on */
    bool is_virtual;
    uint32_t work; /* about how many statements a call runs */
} method;

typedef struct generator {
    uint64_t state;
    shape shapes[TYPE_COUNT];
    uint32_t program, method_count, label_count, loop_depth;
    method methods[METHOD_COUNT], *method;
    uint32_t repeats; /* how often the statement at hand runs */
    bool is_in_region;
    uint32_t escape_label; /* where the innermost try block or catch handler may leave to; 0 for nowhere */
} generator;

#define ONE_OF(g, ...) pick(g, (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))
#define CONSTRUCTOR(parent) \
    ".method public specialname rtspecialname instance void .ctor() { ldarg.0 call instance void " parent "::.ctor()"

/* choices.c */

uint32_t below(generator *g, uint32_t limit);
bool one_in(generator *g, uint32_t count);
const char *pick(generator *g, const char *const *choices, size_t count);
PRINTF_LIKE(1, 2) void emit(const char *format, ...);

/* types.c */

bool is_float(type t);
type on_stack(type t);
/* Whether it can be viewed as another type. Floats cannot, since runtimes make NaNs with different bits. */
bool is_raw(type t);
/* Of a number or a raw struct. */
uint32_t bytes_of(type t);
/* A raw type below `limit` that has a size within those bounds. */
type raw_type(generator *g, type limit, uint32_t least_bytes, uint32_t most_bytes);
/* A place for `t` within so many bytes. */
uint32_t aligned_offset(generator *g, type t, uint32_t room_bytes);
type any_number(generator *g);
type any_type(generator *g);
/* Mostly one that the method has a variable of. */
type familiar_type(generator *g);
/* A type of place that can hold such a value. */
type storage_for(generator *g, type t);

/* places.c */

bool in_variable(generator *g, type t, access how);
void array_of(generator *g, type t);
/* Emits an array of integers as a View class, or as an array of `t`. */
void view_of_array(generator *g, type t, bool is_array);
void place(generator *g, type t, access how, uint32_t depth);

/* expressions.c */

void branch(generator *g, uint32_t depth, uint32_t label);
void print_parameters(const method *m, bool has_names);
void name_method(const generator *g, const char *instruction, const method *m);
void push_receiver(const generator *g, const method *m);
/* An earlier method that there is time left to call, or NULL. */
const method *choose_callee(generator *g);
void call(generator *g, const method *callee, bool may_be_tail);
void leaf(generator *g, type t, uint32_t depth);
void value(generator *g, type t, uint32_t depth);

/* overlaps.c */

void declare_overlap_locals(generator *g);
void overlapping_accesses(generator *g);

/* statements.c */

void mix(type t);
void return_statement(generator *g);
void statements(generator *g, uint32_t depth);

/* programs.c */

void define_program(generator *g);

/* world.c */

/* ViewN's fields lie where an array's first elements do. Overlay holds one reference under every such type. */
void define_views(void);
void define_struct(generator *g, type t);
void define_classes(void);
void define_world(const generator *g, uint32_t first, uint32_t end);

#endif
