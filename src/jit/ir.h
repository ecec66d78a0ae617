/* The JIT's intermediate representation: typed SSA in basic blocks. Everything lives in one arena, reset for each
 * method.
 *
 * A block holds its phis, then its nodes in order, then an exit, which is its terminator. Constants and slot addresses
 * belong to no block. There are no use lists: a pass replaces a node by making it IR_FORWARD, and readers call
 * ir_resolve. Per-pass data goes in side arrays, by node id or block id.
 *
 * An exception handler is entered with nothing in registers. IR_TRY has a fake edge to the handler, so that the code
 * before the try block dominates it. A variable that changes inside the try block is still stored to its slot, for the
 * handler to read. */
#ifndef ILK_JIT_IR_H
#define ILK_JIT_IR_H

#include "abi/managed.h"
#include "base/enums.h"
#include "base/hash.h"
#include "base/vec.h"
#include "jit/jit.h"

#include <assert.h>
#include <setjmp.h>

/* Native integers and managed pointers both have the integer type of a word. The collector scans frames and registers
 * conservatively, so it need not be told which is which. */
typedef enum __attribute__((packed)) ir_type {
    IR_VOID,
    IR_I32,
    IR_I64,
    IR_F32,
    IR_F64,
    IR_REF,
    IR_PACKED, /* a 16-byte SIMD value: see lanes.h */
    IR_VECTOR, /* a 32-byte one */
} ir_type;

/* Code relies on this order: of two integer or two float types the later is the wider, and the SIMD types come last. */
ASSERT_CONSECUTIVE(IR_VOID, IR_I32, IR_I64, IR_F32, IR_F64, IR_REF, IR_PACKED, IR_VECTOR);

enum { IR_PACKED_BYTES = 16, IR_VECTOR_BYTES = 32 };

typedef struct ir_vector_bytes {
    uint8_t at[IR_VECTOR_BYTES];
} ir_vector_bytes;

/* The size and kind of a value in memory, as a load or store sees it. */
typedef enum __attribute__((packed)) ir_storage {
    IR_INT8,
    IR_UINT8,
    IR_INT16,
    IR_UINT16,
    IR_INT32,
    IR_UINT32,
    IR_INT64,
    IR_FLOAT32,
    IR_FLOAT64,
    IR_REFERENCE,
    IR_TWO_FLOATS, /* the start of an IR_PACKED, whose other lanes may hold anything */
    IR_THREE_FLOATS,
    IR_PACKED_LANES,
    IR_VECTOR_LANES
} ir_storage;

/* Integers come first, by size, and each unsigned one is odd and follows its signed one. Vectors come last. */
ASSERT_CONSECUTIVE(0, IR_UINT8, IR_INT16, IR_UINT16, IR_INT32, IR_UINT32, IR_INT64, IR_FLOAT32, IR_FLOAT64,
                   IR_REFERENCE, IR_TWO_FLOATS, IR_THREE_FLOATS, IR_PACKED_LANES, IR_VECTOR_LANES);

/* U means unsigned for integers, and "or unordered" for floats. IR_NE also holds of unordered floats. */
typedef enum __attribute__((packed)) ir_condition {
    IR_EQ,
    IR_NE,
    IR_LT,
    IR_GE,
    IR_GT,
    IR_LE,
    IR_ULT,
    IR_UGE,
    IR_UGT,
    IR_ULE
} ir_condition;

/* For integers, each odd condition is the negation of the even one before it. The unsigned conditions come in the same
 * order as the signed ones. */
ASSERT_CONSECUTIVE(0, IR_NE, IR_LT, IR_GE, IR_GT, IR_LE, IR_ULT, IR_UGE, IR_UGT, IR_ULE);

typedef enum __attribute__((packed)) ir_rounding { IR_TO_NEAREST, IR_DOWNWARD, IR_UPWARD, IR_TOWARD_ZERO } ir_rounding;

enum ir_trait {
    IR_REMOVABLE = 1,  /* has no side effect, so it can be removed if it is not used */
    IR_NUMBERED = 2,   /* takes part in value numbering: a dominating node with the same inputs can replace it */
    IR_SPECULATES = 4, /* may be executed speculatively */
    IR_COMMUTES = 8,
    IR_THROWS = 16,
    IR_PURE = IR_REMOVABLE | IR_NUMBERED | IR_SPECULATES,
    IR_GUARDED = IR_REMOVABLE | IR_NUMBERED, /* pure, but must not move above the checks that protect it */
};

/* clang-format off */
/*    id               traits                                   inputs; the fields of ir_node that it uses */
#define IR_OPS(X)                                                                                              \
    X(NOP,             IR_REMOVABLE)                                                                           \
    X(FORWARD,         IR_REMOVABLE)                         /* ; replacement */                                       \
    X(CONSTANT,        IR_REMOVABLE)                         /* ; bits */                                              \
    X(SLOT,            IR_REMOVABLE)                         /* ; slot. Gives its address */                           \
    X(PHI,             IR_REMOVABLE)                         /* one for each predecessor */                            \
    X(PARAMETER,       IR_REMOVABLE)                         /* ; location, storage */                                 \
    X(RESULT,          IR_REMOVABLE)                         /* the call just before it; location, storage */          \
    X(ASSUME,          IR_REMOVABLE)                         /* an object. Gives it a more precise type */             \
    X(ADD,             IR_PURE | IR_COMMUTES)                                                                  \
    X(SUB,             IR_PURE)                                                                                \
    X(MUL,             IR_PURE | IR_COMMUTES)                                                                  \
    X(MUL_HIGH,        IR_PURE | IR_COMMUTES)                /* ; is_unsigned */                                       \
    X(DIV,             IR_GUARDED)                           /* ; is_unsigned */                                       \
    X(REM,             IR_GUARDED)                           /* ; is_unsigned */                                       \
    X(AND,             IR_PURE | IR_COMMUTES)                                                                  \
    X(OR,              IR_PURE | IR_COMMUTES)                                                                  \
    X(XOR,             IR_PURE | IR_COMMUTES)                                                                  \
    X(SHL,             IR_PURE)                              /* shifts take their count modulo the width */            \
    X(SHR,             IR_PURE)                                                                                \
    X(SAR,             IR_PURE)                                                                                \
    X(ROTATE_LEFT,     IR_PURE)                                                                                \
    X(NEG,             IR_PURE)                                                                                \
    X(NOT,             IR_PURE)                                                                                \
    X(SQRT,            IR_PURE)                                                                                \
    X(ABS,             IR_PURE)                                                                                \
    X(ROUND,           IR_PURE)                              /* ; rounding */                                          \
    X(LESSER,          IR_PURE)                              /* floats: a < b ? a : b */                               \
    X(GREATER,         IR_PURE)                              /* floats: a > b ? a : b */                               \
    X(MATH,            IR_PURE)                              /* floats; model. sin, pow...: see passes/math.c */       \
    X(ADD_CHECKED,     IR_NUMBERED | IR_THROWS | IR_COMMUTES) /* ; is_unsigned */                                      \
    X(SUB_CHECKED,     IR_NUMBERED | IR_THROWS)                                                                \
    X(MUL_CHECKED,     IR_NUMBERED | IR_THROWS | IR_COMMUTES)                                                  \
    X(EXTEND,          IR_PURE)                              /* ; storage, of the bits that are kept */                \
    X(TRUNCATE,        IR_PURE)                                                                                \
    X(INT_TO_FLOAT,    IR_PURE)                              /* a signed integer */                                    \
    X(FLOAT_TO_INT,    IR_PURE)                              /* saturates; NaN gives 0 */                              \
    X(RESIZE_FLOAT,    IR_PURE)                                                                                \
    X(BITCAST,         IR_PURE)                                                                                \
    X(ANCHOR,          IR_REMOVABLE)                         /* a constant, to be kept in a register */                \
    X(COMPARE,         IR_PURE)                              /* ; condition. Gives 0 or 1 */                           \
    X(IS_INSTANCE,     IR_PURE)                              /* object; tested_type, null_passes */                    \
    X(TYPE_OBJECT,     IR_PURE)                              /* a descriptor. Gives its System.Type */                 \
    X(SELECT,          IR_PURE)                              /* condition, if true, if false */                        \
    X(LOAD,            IR_GUARDED)                           /* address; storage, access */                            \
    X(LENGTH,          IR_GUARDED)                           /* array or string; as a load */                          \
    X(DESCRIPTOR,      IR_GUARDED)                           /* object; as a load */                                   \
    X(STORE,           0)                                    /* address, value; storage, access */                     \
    X(COPY,            0)                                    /* to, from; size_bytes. Has no write barrier */          \
    X(ZERO,            0)                                    /* address; size_bytes */                                 \
    X(COMPARE_EXCHANGE, 0)                                   /* address, value, comparand; as a store */               \
    X(EXCHANGE,        0)                                    /* address, value; as a store */                          \
    X(FETCH_ADD,       0)                                    /* address, amount; as a store */                         \
    X(BROADCAST,       IR_PURE)                              /* scalar; storage, of a lane */                          \
    X(LANE,            IR_PURE)                              /* vector; storage, lane_offset */                        \
    X(WITH_LANE,       IR_PURE)                              /* vector, value; storage, lane_offset */                 \
    X(INSTRUCTION,     IR_PURE)                              /* ; instruction, significant_bits */                     \
    X(EFFECT,          0)                                    /* address, ...; instruction. It reaches memory */        \
    X(LOAD_VECTOR,     IR_REMOVABLE)                         /* address; lanes, storage. In a vectorised loop */       \
    X(STORE_VECTOR,    0)                                    /* address, vector; lanes, storage */                     \
    X(THREAD_WORD,     IR_REMOVABLE)                         /* ; bits, its address in the compiling thread */         \
    X(POLL,            IR_REMOVABLE)                         /* ; bits, the address of a bool to read afresh */        \
    X(SAMPLE,          0)                                    /* value; bits, the address of a jit_samples */           \
    X(FENCE,           0)                                                                                      \
    X(KEEP_ALIVE,      0)                                    /* object */                                              \
    X(CHECK,           IR_THROWS)                            /* value; fault, takes_pointer. Throws if it is 0 */      \
    X(NEW_OBJECT,      IR_REMOVABLE | IR_THROWS)             /* ; class */                                             \
    X(NEW_SZARRAY,     IR_THROWS)                            /* length; class */                                       \
    X(STACK_ALLOCATE,  0)                                    /* size; is_zeroed */                                     \
    X(CALL,            IR_THROWS)                            /* arguments, [hidden], [pointer]; call */                \
    X(RARE_CALL,       IR_THROWS)                            /* condition, arguments; helper. Called on a slow path */ \
    X(JUMP,            0)                                    /* this and all that follow are exits */                  \
    X(BRANCH,          0)                                    /* condition. Goes to successor 0 if it holds */          \
    X(SWITCH,          0)                                    /* the index of the successor */                          \
    X(TRY,             0)                                    /* ; region. Successors: body, handler, [filter] */       \
    X(RETURN,          0)                                    /* results */                                             \
    X(UNREACHABLE,     0)
/* clang-format on */

#define AS_ENUM(id, traits) IR_##id,
typedef enum __attribute__((packed)) ir_op { IR_OPS(AS_ENUM) IR_OP_COUNT } ir_op;
#undef AS_ENUM

/* The folder, the validator and the back end take these groups, and parts of them, as ranges. */
ASSERT_CONSECUTIVE(IR_PARAMETER, IR_RESULT);
ASSERT_CONSECUTIVE(IR_ADD, IR_SUB, IR_MUL, IR_MUL_HIGH, IR_DIV, IR_REM, IR_AND, IR_OR, IR_XOR, IR_SHL, IR_SHR, IR_SAR,
                   IR_ROTATE_LEFT, IR_NEG);
ASSERT_CONSECUTIVE(IR_NEG, IR_NOT, IR_SQRT, IR_ABS, IR_ROUND, IR_LESSER, IR_GREATER, IR_MATH, IR_ADD_CHECKED,
                   IR_SUB_CHECKED, IR_MUL_CHECKED);
ASSERT_CONSECUTIVE(IR_EXTEND, IR_TRUNCATE, IR_INT_TO_FLOAT, IR_FLOAT_TO_INT, IR_RESIZE_FLOAT, IR_BITCAST, IR_ANCHOR);
ASSERT_CONSECUTIVE(IR_COMPARE, IR_IS_INSTANCE, IR_TYPE_OBJECT);
ASSERT_CONSECUTIVE(IR_LOAD, IR_LENGTH, IR_DESCRIPTOR, IR_STORE, IR_COPY, IR_ZERO, IR_COMPARE_EXCHANGE, IR_EXCHANGE,
                   IR_FETCH_ADD);
ASSERT_CONSECUTIVE(IR_BROADCAST, IR_LANE, IR_WITH_LANE);
ASSERT_CONSECUTIVE(IR_NEW_OBJECT, IR_NEW_SZARRAY);

extern const uint8_t ir_traits[IR_OP_COUNT];

typedef struct ir_node ir_node;
typedef struct ir_block ir_block;
typedef VEC(ir_node *) ir_node_list;
typedef VEC(ir_block *) ir_block_list;

/* A stack slot: a piece of the frame that holds a variable or a temporary. */
typedef struct ir_slot {
    uint32_t index, size_bytes;
    bool is_fixed;         /* must stay in memory, usually because something other than this code reads or writes it */
    bool is_promoted;      /* its values are in SSA form, and any stores left are for handlers to read */
    bool is_inlined_local; /* its life starts at its first store, each time that runs */
    int32_t frame_offset;
    ir_node *address;
} ir_slot;

/* An exception region: the try block of one clause, the body of a filter, or the code that a hook surrounds. */
typedef struct ir_region {
    jit_clause_kind kind;
    rt_type *caught_type;
    const rt_assembly *assembly;
    struct ir_origin *call_site; /* at which the clause's method is inlined, or NULL */
    struct ir_region *outer;
    ir_block *handler, *filter;
    ir_slot *landing;   /* holds the jit_landing that the unwinder fills in */
    jit_probes *probes; /* of a JIT_HOOKED region, whose `landing` is an ilk_frame */
    uint32_t output_number;
    bool is_removed; /* its handler proved to do nothing, so it gets no entry in the unwind tables */
} ir_region;

/* The IL instruction that a node comes from. */
typedef struct ir_origin {
    rt_method *method;
    struct ir_origin *caller; /* the call site that the method is inlined at, or NULL */
    ir_region *region;
    uint32_t il_offset;
    uint32_t output_number;
    bool is_probe;
} ir_origin;

typedef enum ir_dispatch { IR_CALL_METHOD, IR_CALL_C, IR_CALL_TABLE, IR_CALL_POINTER } ir_dispatch;

/* What a call of the form (address, address or byte, size) is known to do. */
typedef enum ir_block_operation {
    IR_NO_BLOCK_OPERATION,
    IR_MOVES_BYTES,
    IR_FILLS_BYTES,
    IR_COMPARES_BYTES
} ir_block_operation;

typedef struct ir_call {
    ir_dispatch dispatch;
    rt_method *method;             /* the callee, or for IR_CALL_TABLE the declared method */
    const rt_signature *signature; /* NULL for a helper */
    jit_c_function function;
    uint32_t table_offset;
    uint32_t argument_count;
    bool has_hidden_argument, is_tail, is_unmanaged;
    bool is_delegate_call;
    const abi_location *locations; /* by argument, for an unmanaged call; NULL where ir_place_argument assigns them */
    abi_placer taken;              /* the registers and stack that `locations` use up */
    bool writes_nothing;
    ir_block_operation block_operation;
    ir_node *results[ABI_PASSED_LEAF_LIMIT]; /* a copy of a call shares these: its own results are the nodes after it */
    uint32_t result_count;
} ir_call;

typedef struct ir_access {
    int32_t offset;
    uint16_t other_objects; /* for a store: 1 + an index into ir_function's `other_objects`, or 0 */
    bool is_immutable;      /* the memory never changes once it is set */
} ir_access;

/* One of the target's instructions that IL has no opcode for. */
typedef struct ir_instruction {
    uint16_t id;
    uint8_t immediate, size_bytes;
} ir_instruction;

/* Where a vector lies in memory. A load widens narrower elements; a store narrows int32 lanes that fit them. */
typedef struct ir_lanes {
    int32_t offset;
    ir_storage stored;
} ir_lanes;

struct ir_node {
    ir_op op;
    ir_type type;
    union {
        uint8_t variant;
        ir_storage storage;
        ir_condition condition;
        ir_rounding rounding;
        bool is_unsigned, null_passes, takes_pointer, is_zeroed;
        uint8_t significant_bits; /* of an integer result; 0 if all may be set */
    };
    bool is_exact : 1; /* unless the object is null, its type is `class` itself and no subtype */
    bool is_non_null : 1;
    bool is_checked : 1; /* first tier only: it has had a null check in its own block */
    bool is_volatile : 1;
    bool is_matched : 1; /* the simplifier has seen it found equal to a constant, somewhere */
    bool is_frame : 1;   /* points at the variables of the first-tier activation that called this optimised loop */
    bool is_static : 1; /* a constant that points at a static field or the runtime's own data, and not into an object */
    bool is_frozen : 1; /* loads a static field that will always refer to the same object */
    uint32_t id;
    uint32_t input_count;
    uint32_t mark; /* scratch space for the running pass, which calls ir_clear_marks first */
    ir_node **in;
    ir_block *block;
    ir_origin *origin;
    rt_type *class; /* a type that the object is known to be an instance of, or NULL */
    union {
        int64_t bits;                  /* an int32 is sign-extended; a float32 takes the low half */
        const ir_vector_bytes *vector; /* a SIMD constant's, which is interned; NULL if it is all zeros */
        ir_node *replacement;
        const ir_node *model;
        ir_slot *slot;
        abi_location location;
        rt_type *tested_type;
        ir_access access;
        ir_lanes lanes;
        ir_instruction instruction;
        uint32_t lane_offset;
        uint32_t size_bytes;
        jit_fault fault;
        jit_helper helper;
        ir_call *call;
        ir_region *region;
    };
};

typedef struct ir_loop {
    ir_block *header;
    struct ir_loop *outer;
    uint32_t block_count; /* its blocks, inner loops' included, follow the header in the function's order */
    bool has_inner_loop;
} ir_loop;

struct ir_block {
    uint32_t id;
    uint32_t order;    /* its index in the function's list, after ir_order_blocks */
    float frequency;   /* how often it is expected to run for each entry to the method */
    bool is_landing;   /* a landing pad: the unwinder enters it */
    uint32_t *counter; /* a counter that the block increments on entry, or NULL; a pass may drop it */
    ir_node_list phis, nodes;
    ir_node *exit;
    ir_block_list predecessors, successors; /* a block is listed once for each edge */
    uint32_t last_sought_edge; /* where ir_predecessor_index starts to search a long list of predecessors */

    /* Set by ir_analyze. */
    ir_block *dominator;
    uint32_t dominance_start, dominance_count; /* the block's subtree of the dominator tree, in preorder numbers */
    ir_loop *loop;                             /* the innermost loop that contains the block, or NULL */
};

/* A value on the IL stack that reaches a loop's head with a wider type on a backward edge than on the way in. */
typedef struct ir_widening {
    const rt_method *method;
    uint32_t il_offset, position;
    ir_type type;
} ir_widening;

/* The widenings found so far. If an attempt at importing adds one, the method is imported again with them known. */
typedef struct ir_widenings {
    arena arena;
    VEC(ir_widening) list;
    bool has_grown;
} ir_widenings;

typedef struct ir_function {
    arena *arena;
    const jit_runtime *runtime;
    const jit_request *request;
    const abi_convention *convention;
    ir_type word;
    /* Values on the IL stack, summed over all edges, so that the importer can limit them. */
    uint32_t joined_value_count;
    ir_widenings *widenings;
    bool target_rounds;
    bool has_simd;   /* the target has the operations of lanes.h */
    jmp_buf failure; /* see ir_fail */

    ir_block_list blocks; /* the entry block comes first */
    VEC(ir_slot *) slots;
    uint32_t node_count, block_count; /* every node id and block id is below these */
    ir_node *zeros[IR_VECTOR + 1];    /* the constant zero of each type */
    ir_node_list constants;           /* all other constants, indexed by `constant_table` */
    hash_table constant_table;
    VEC(const ir_vector_bytes *) vectors; /* the bytes of SIMD constants, indexed by `vector_table` */
    hash_table vector_table;
    VEC(ir_node_list) other_objects; /* sets of objects that a guard has shown a store not to write; see aliases.h */
    uint32_t incoming_stack_bytes;
    const rt_signature *c_signature; /* set only for a callback, which C calls by its own convention */
    ir_slot *entry_from_c;           /* a callback's gc_entry */
    uint32_t popped_bytes;           /* how much of its arguments a callback pops off the stack as it returns */
    uint32_t inlined_bytes;
    jit_miss_counter *miss_counters;
    uint32_t guard_count, loop_count; /* how many type guards and loops the importer made */
    jit_record *counted_record;       /* the record whose call counter the prologue increments, or NULL */
    bool inlines, allocates_stack, has_regions, calls_c_often;
    bool reenters_try;          /* a handler leaves into the middle of its own try block */
    bool needs_optimising_tier; /* the first tier gave up, and the method must be compiled optimised */
    bool lowers_divisions;      /* division by a constant may be expanded; set late, when most is known of signs */

    /* Set by ir_analyze. */
    VEC(ir_loop *) loops; /* an inner loop comes before the loop that contains it */
    bool is_irreducible;

    /* The insertion point and origin of new nodes. */
    ir_block *current;
    ir_origin *origin;
    struct ir_numbering *numbering; /* set only while the simplifier runs */
} ir_function;

#define IR_EACH_BLOCK(block, fn)                                                                              \
    for (ir_block **block##_at = (fn)->blocks.items, **block##_end = block##_at + (fn)->blocks.count, *block; \
         block##_at < block##_end && (block = *block##_at, true); block##_at++)
/* These loops visit the list as it was when they began, so nodes that are appended meanwhile are not visited. */
#define IR_EACH_IN(node, list)                                                                                  \
    for (ir_node **node##_at = (list).items, **node##_end = node##_at ? node##_at + (list).count : NULL, *node; \
         node##_at != node##_end && (node = *node##_at, true); node##_at++)
#define IR_EACH_NODE(node, block) IR_EACH_IN (node, (block)->nodes)
#define IR_EACH_PHI(phi, block) IR_EACH_IN (phi, (block)->phis)

/* An iterator over a block's phis, nodes and exit. It reads each of the three only when it gets to it. */
typedef struct ir_walk {
    ir_block *block;
    ir_node **next, **end;
    enum { IR_IN_PHIS, IR_IN_NODES, IR_AT_EXIT } part;
    bool is_over;
} ir_walk;

static inline ir_walk ir_walk_from(ir_block *block)
{
    ir_node **phis = block->phis.items;
    return (ir_walk){.block = block, .next = phis, .end = phis ? phis + block->phis.count : NULL};
}

/* Moves to the next part that has a node, if the present one has none left. False after the exit. */
static inline bool ir_walk_has_next(ir_walk *walk)
{
    if (__builtin_expect(walk->next != walk->end, true))
        return true;
    if (walk->part == IR_AT_EXIT)
        return false;
    ir_block *block = walk->block;
    bool has_nodes = walk->part == IR_IN_PHIS && block->nodes.count > 0;
    walk->part = has_nodes ? IR_IN_NODES : IR_AT_EXIT;
    walk->next = has_nodes ? block->nodes.items : &block->exit;
    walk->end = walk->next + (has_nodes ? block->nodes.count : 1);
    return true;
}

/* Visits a block's phis, nodes and exit, in that order. The outer loop only declares the iterator, so `break` and
 * `continue` work as usual. */
#define IR_EACH_IN_BLOCK(node, of_block)                                                                 \
    for (ir_walk node##_walk = ir_walk_from(of_block); !node##_walk.is_over; node##_walk.is_over = true) \
        for (ir_node * node; ir_walk_has_next(&node##_walk) && (node = *node##_walk.next++, true);)

/* Abandons the compilation with a longjmp. The caller has already set rt_last_error. */
_Noreturn void ir_fail(ir_function *fn);

rt_descriptor *ir_descriptor(ir_function *fn, rt_type *type);

/* Types. */

static inline bool ir_is_simd(ir_type type)
{
    return type >= IR_PACKED;
}

static inline bool ir_is_simd_storage(ir_storage storage)
{
    return storage >= IR_TWO_FLOATS;
}

/* Whether values of the type live in floating-point registers, as SIMD values do too. */
static inline bool ir_is_float(ir_type type)
{
    return type == IR_F32 || type == IR_F64 || ir_is_simd(type);
}

static inline uint32_t ir_type_bytes(const ir_function *fn, ir_type type)
{
    if (ir_is_simd(type))
        return type == IR_PACKED ? IR_PACKED_BYTES : IR_VECTOR_BYTES;
    return type == IR_REF ? fn->convention->word_bytes : type == IR_I32 || type == IR_F32 ? 4 : 8;
}

static inline abi_location ir_place_argument(const ir_function *fn, abi_placer *placer, ir_type type)
{
    return abi_place_argument(fn->convention, placer, ir_is_float(type), ir_type_bytes(fn, type));
}

/* The location of one of a call's arguments. It must be called for each argument in order, with the same `placer`. */
static inline abi_location ir_place_input(const ir_function *fn, abi_placer *placer, const ir_node *call,
                                          uint32_t index)
{
    if (!call->call->locations)
        return ir_place_argument(fn, placer, call->in[index]->type);
    *placer = call->call->taken;
    return call->call->locations[index];
}

uint32_t ir_storage_bytes(const ir_function *fn, ir_storage storage);
static inline ir_type ir_storage_type(ir_storage storage)
{
    static const ir_type wide[] = {[IR_INT64] = IR_I64,
                                   [IR_FLOAT32] = IR_F32,
                                   [IR_FLOAT64] = IR_F64,
                                   [IR_REFERENCE] = IR_REF,
                                   [IR_TWO_FLOATS... IR_PACKED_LANES] = IR_PACKED,
                                   [IR_VECTOR_LANES] = IR_VECTOR};
    return storage < IR_INT64 ? IR_I32 : wide[storage];
}

static inline ir_storage ir_storage_for(ir_type type)
{
    static const ir_storage storages[IR_VECTOR + 1] = {
        [IR_I32] = IR_INT32,     [IR_I64] = IR_INT64,           [IR_F32] = IR_FLOAT32,        [IR_F64] = IR_FLOAT64,
        [IR_REF] = IR_REFERENCE, [IR_PACKED] = IR_PACKED_LANES, [IR_VECTOR] = IR_VECTOR_LANES};
    assert(type < COUNT_OF(storages));
    return storages[type];
}

ir_storage ir_lane_storage(ir_type type, uint32_t lane_bytes);
/* `kind` must be from RT_BOOL to RT_R8. */
static inline ir_storage ir_number_storage(rt_kind kind)
{
    static const ir_storage fixed[] = {
        [RT_BOOL] = IR_UINT8, [RT_CHAR] = IR_UINT16, [RT_I1] = IR_INT8,    [RT_U1] = IR_UINT8,
        [RT_I2] = IR_INT16,   [RT_U2] = IR_UINT16,   [RT_I4] = IR_INT32,   [RT_U4] = IR_INT32,
        [RT_I8] = IR_INT64,   [RT_U8] = IR_INT64,    [RT_R4] = IR_FLOAT32, [RT_R8] = IR_FLOAT64,
    };
    return fixed[kind];
}

/* `kind` must not be RT_STRUCT. */
static inline ir_storage ir_storage_of(const ir_function *fn, rt_kind kind)
{
    if (kind <= RT_R8)
        return ir_number_storage(kind);
    return kind >= RT_CLASS && kind <= RT_ARRAY ? IR_REFERENCE : ir_storage_for(fn->word);
}

/* For a scalar type, or a struct that is a SIMD value. */
static inline ir_storage ir_leaf_storage(const ir_function *fn, const rt_type *type)
{
    if (type->kind != RT_STRUCT)
        return ir_storage_of(fn, type->kind);
    return type->simd_bytes == IR_VECTOR_BYTES     ? IR_VECTOR_LANES
           : type->simd_bytes == IR_PACKED_BYTES   ? IR_PACKED_LANES
           : type->simd_bytes == 3 * sizeof(float) ? IR_THREE_FLOATS
                                                   : IR_TWO_FLOATS;
}

ir_condition ir_negated(ir_condition condition, ir_type operand_type);
ir_condition ir_swapped(ir_condition condition);

/* Nodes. */

/* Allocates a node that is in no block yet. The caller fills in its inputs. */
static inline ir_node *ir_new_node(ir_function *fn, ir_op op, ir_type type, uint32_t input_count)
{
    ir_node *node = arena_allocate_raw(fn->arena, 1, sizeof *node + input_count * sizeof(ir_node *));
    *node = (ir_node){.op = op,
                      .type = type,
                      .id = fn->node_count++,
                      .input_count = input_count,
                      .in = (ir_node **)(node + 1),
                      .origin = fn->origin};
    return node;
}

/* The copy has a new id and the same inputs. Its `block` is the original's, but it is not in that block's list. */
ir_node *ir_copy_node(ir_function *fn, const ir_node *node);

/* Adds `node` to the current block without folding it. */
static inline ir_node *ir_append(ir_function *fn, ir_node *node)
{
    node->block = fn->current;
    VEC_PUSH(fn->arena, &fn->current->nodes, node);
    return node;
}

/* Folds `node` and returns what replaces it. If nothing does, adds it to the current block and returns it. */
ir_node *ir_emit(ir_function *fn, ir_node *node);
ir_node *ir_new_phi(ir_function *fn, ir_block *block, ir_type type);

static inline ir_node *ir_resolve(ir_node *node)
{
    while (node->op == IR_FORWARD)
        node = node->replacement;
    return node;
}

static inline void ir_resolve_inputs(ir_node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        node->in[i] = ir_resolve(node->in[i]);
}

/* Looks through any IR_ASSUME nodes to the value that they describe. */
static inline ir_node *ir_underlying(ir_node *node)
{
    for (node = ir_resolve(node); node->op == IR_ASSUME;)
        node = ir_resolve(node->in[0]);
    return node;
}

void ir_replace(ir_node *node, ir_node *replacement);
void ir_delete(ir_node *node);
/* Resolves every input, and drops replaced and deleted nodes from their blocks. */
void ir_sweep(ir_function *fn);
void ir_clear_marks(ir_function *fn);
/* Sets each node's mark to the number of its uses. */
void ir_count_uses(ir_function *fn);

static inline bool ir_is_constant(const ir_node *node)
{
    return node->op == IR_CONSTANT;
}

static inline bool ir_is_load(const ir_node *node)
{
    return node->op == IR_LOAD || node->op == IR_LENGTH || node->op == IR_DESCRIPTOR;
}

static inline bool ir_equals(const ir_node *node, int64_t bits)
{
    return node->op == IR_CONSTANT && node->bits == bits;
}

static inline ir_access ir_at(int32_t offset)
{
    return (ir_access){.offset = offset};
}

static inline ir_access ir_immutable_at(int32_t offset)
{
    return (ir_access){.offset = offset, .is_immutable = true};
}

/* The target's name for an IR_INSTRUCTION or IR_EFFECT. */
const char *ir_instruction_name(const ir_node *node);

/* If `node` is a null check, returns the object or pointer that it tests; otherwise NULL. */
ir_node *ir_null_checked(const ir_node *node);

/* Builders. They emit into the current block and fold, so they may return an existing node. */

ir_node *ir_constant(ir_function *fn, ir_type type, int64_t bits);
ir_node *ir_float(ir_function *fn, ir_type type, double value);
double ir_float_value(const ir_node *constant);
ir_node *ir_pointer(ir_function *fn, const void *pointer);
ir_node *ir_static_pointer(ir_function *fn, const void *pointer);
ir_node *ir_immortal(ir_function *fn, const gc_object *object);
ir_slot *ir_new_slot(ir_function *fn, uint32_t size_bytes);

ir_node *ir_unary(ir_function *fn, ir_op op, ir_type type, ir_node *operand);
ir_node *ir_binary(ir_function *fn, ir_op op, ir_node *left, ir_node *right);
ir_node *ir_binary_as(ir_function *fn, ir_op op, bool is_unsigned, ir_node *left, ir_node *right);
/* The constant takes the other operand's type, or int32 for a shift. */
ir_node *ir_binary_with(ir_function *fn, ir_op op, ir_node *left, int64_t right);
ir_node *ir_compare(ir_function *fn, ir_condition condition, ir_node *left, ir_node *right);
ir_node *ir_compare_with(ir_function *fn, ir_condition condition, ir_node *left, int64_t right);
ir_node *ir_select(ir_function *fn, ir_node *condition, ir_node *if_true, ir_node *if_false);
ir_node *ir_extend(ir_function *fn, ir_storage storage, ir_node *operand);
/* Extends or truncates an integer to the width of `type`. */
ir_node *ir_resize(ir_function *fn, ir_type type, bool is_unsigned, ir_node *operand);
ir_node *ir_load(ir_function *fn, ir_storage storage, ir_node *address, ir_access access);
ir_node *ir_store(ir_function *fn, ir_storage storage, ir_node *address, ir_access access, ir_node *value);
/* IR_LENGTH or IR_DESCRIPTOR of an object that is not null. */
ir_node *ir_header_field(ir_function *fn, ir_op op, ir_node *object);
void ir_zero(ir_function *fn, ir_node *address, uint32_t size_bytes);
void ir_check(ir_function *fn, ir_node *condition, jit_fault fault);
/* A check whose two further inputs, an object and a descriptor, are for JIT_FAIL_CAST. */
void ir_check_cast(ir_function *fn, ir_node *condition, ir_node *object, ir_node *descriptor);
/* Emits a null check, unless one is known to be needless. The result of pointer arithmetic is never checked: the access
 * through it faults, if anything does. */
void ir_check_not_null(ir_function *fn, ir_node *object);
ir_node *ir_assume(ir_function *fn, ir_node *object, rt_type *class, bool is_exact);

/* Blocks. A function that builds an exit leaves no block current. */

ir_block *ir_new_block(ir_function *fn, float frequency);
/* Makes a block current and empties it, for a pass to fill again. Returns the nodes that it had. */
ir_node_list ir_reopen_block(ir_function *fn, ir_block *block);
void ir_end_block(ir_function *fn, ir_node *exit);
/* Adds an edge. Each phi of `to` gains a last input, which the caller must fill in. */
void ir_add_edge(ir_function *fn, ir_block *from, ir_block *to);
void ir_jump(ir_function *fn, ir_block *target);
void ir_branch(ir_function *fn, ir_node *condition, ir_block *if_true, ir_block *if_false);
void ir_unreachable(ir_function *fn);

uint32_t ir_predecessor_index(const ir_block *block, const ir_block *predecessor);
/* Removes a predecessor and its phi inputs; the last predecessor takes its index. The caller must update the removed
 * block's successors. */
void ir_drop_predecessor(ir_block *block, uint32_t index);
/* Turns the block's exit into a jump to one of its successors. */
void ir_keep_successor(ir_function *fn, ir_block *block, uint32_t kept_index);
/* Moves the exit and successors of `from` to `to`. `from` is left without an exit. */
void ir_move_exit(ir_block *from, ir_block *to);
/* Splits an edge, and returns the new block in the middle. */
ir_block *ir_split_edge(ir_function *fn, ir_block *from, uint32_t successor_index);

#endif
