/* Tables of natives: the C functions and intrinsics that implement a class library's methods, by family of classes.
 *
 * A C function follows the convention in jit/runtime.h: `this` comes first, and it may leave out trailing parameters
 * that it has no use for. It may allocate, call managed code and throw. */
#ifndef ILK_BINDING_NATIVES_H
#define ILK_BINDING_NATIVES_H

#include "binding/access.h"

#define UNUSED __attribute__((unused))

typedef enum native_flag {
    NATIVE_IS_CLASS = 1, /* the row names the class that the rows after it belong to */
    NATIVE_INSPECTS_CALLER = 2,
    NATIVE_PASSES_METHOD = 4,
    NATIVE_IS_COMPUTED = 8, /* the function is a native_computer */
    NATIVE_LACKS_IL = 16,   /* the row applies only to overloads that have no IL */
    NATIVE_IS_IMPORT = 32,  /* the name is an import's entry point, and the row belongs to no class */
} native_flag;

/* Fills in an implementation that depends on the method, such as IL for one instance of a generic method. */
typedef void native_computer(rt_method *method, jit_implementation *implementation);

typedef struct native {
    const char *name; /* a pattern for method_matches; the first row that fits wins */
    jit_c_function function;
    jit_intrinsic intrinsic;
    uint32_t flags; /* of native_flag */
} native;

/* clang-format off */
#define CLASS(full_name)               {full_name, NULL, JIT_NO_INTRINSIC, NATIVE_IS_CLASS}
#define NATIVE(name, function)         {name, (jit_c_function)(function), JIT_NO_INTRINSIC, 0}
#define INTERNAL_CALL(name, function)  {name, (jit_c_function)(function), JIT_NO_INTRINSIC, NATIVE_LACKS_IL}
#define STACK_WALKER(name, function)   {name, (jit_c_function)(function), JIT_NO_INTRINSIC, NATIVE_INSPECTS_CALLER}
/* The function takes the rt_method last, and leaves the cases that it does not handle to ORIGINAL. */
#define FAST_PATH(name, function)      {name, (jit_c_function)(function), JIT_NO_INTRINSIC, NATIVE_PASSES_METHOD}
#define COMPUTED(name, computer)       {name, (jit_c_function)(computer), JIT_NO_INTRINSIC, NATIVE_IS_COMPUTED}
#define INTRINSIC(name, id)            {name, NULL, id, 0}
#define SHORTCUT(name, id, function)   {name, (jit_c_function)(function), id, 0}
#define END_OF_NATIVES                 {NULL, NULL, JIT_NO_INTRINSIC, NATIVE_IS_CLASS}
/* clang-format on */

/* Adds tables to the index that find_native searches. Each must end with END_OF_NATIVES, and is not copied. */
void add_natives(const native *const *tables, size_t count);
/* The row for a method, or NULL. */
const native *find_native(rt_method *method);
/* The NATIVE_IS_IMPORT row for an entry point, or NULL. */
const native *find_import_row(const char *entry);
/* Fills in `implementation` from the method's row. Returns false if it has no row. */
bool implement_by_native(rt_method *method, jit_implementation *implementation);
/* Finds `entry` in a table of imports, which has no CLASS rows; NULL if it is not there. */
jit_c_function find_native_import(const native *rows, const char *entry);
/* Whether `full_name`, written as in a CLASS row, names `type`. */
bool names_class(const char *full_name, const rt_type *type);

/* The IL that a FAST_PATH replaces, as a C function with the given result and parameters. Each use of the macro caches
 * the entry, so it must always be given the same method. */
#define ORIGINAL(method, result, ...) ((result(*)(__VA_ARGS__))REMEMBERED(jit_c_function, original_of(method)))
jit_c_function original_of(rt_method *method);
/* Falls back from the fast path `function` to the method's IL, with these arguments. The IL ignores the rt_method that
 * is passed after them. */
#define BY_IL(method, function, ...) \
    ((__typeof__(&function))REMEMBERED(jit_c_function, original_of(method)))(__VA_ARGS__, method)
/* Like BY_IL, but uncached, for a function that serves several methods. */
#define BY_ANY_IL(method, function, ...) ((__typeof__(&function))original_of(method))(__VA_ARGS__, method)
/* Calls a static method's IL for a double. The macros above cannot, because C on IA-32 expects a float result in the
 * x87. `arguments` is as for vm_invoke. */
double double_by_il(rt_method *method, void *const *arguments);

/* For internal calls whose answer never varies here, such as whether an object is a COM object. */
void do_nothing(void);
bool always_true(void);
bool always_false(void);
intptr_t always_zero(void); /* or null */

#endif
