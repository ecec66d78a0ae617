/* The low-level IR (LIR): machine instructions over virtual registers, called values, to which the register allocator
 * then gives locations.
 *
 * An instruction mostly stands for one IR node, with the address arithmetic, load or test that the machine can do in
 * the same step folded in. The target chooses them (x86/select.c); nothing here or in the allocator knows x86. */
#ifndef ILK_JIT_LIR_H
#define ILK_JIT_LIR_H

#include "jit/ir.h"

typedef enum __attribute__((packed)) lir_location {
    LIR_NOWHERE,
    LIR_VALUE, /* a virtual register, not yet allocated */
    LIR_REGISTER,
    LIR_SPILLED,  /* in its value's spill slot */
    LIR_CONSTANT, /* an IR_CONSTANT or IR_SLOT that the instruction encodes or rematerialises */
    LIR_MEMORY,   /* a memory operand, at the address that LIR_BASE and LIR_INDEX give */
} lir_location;

typedef struct lir_operand {
    lir_location location;
    abi_register reg; /* before allocation, a hint or ABI_NO_REGISTER */
    bool may_be_spilled, is_last_use;
    ir_node *node;
} lir_operand;

/* Which operands' registers the result may take, if this is their last use. */
typedef enum __attribute__((packed)) lir_reuse {
    LIR_REUSES_ANY,
    LIR_REUSES_FIRST,
    LIR_REUSES_EITHER,
    LIR_REUSES_NONE
} lir_reuse;

typedef enum __attribute__((packed)) lir_form {
    LIR_PLAIN,    /* does what its node's operation says */
    LIR_ARRIVAL,  /* a parameter or a call's result, which arrives in `result.reg` */
    LIR_RESIDENT, /* a parameter on the stack, which stays there and needs no other spill slot */
    LIR_ADDRESS,  /* gives the address of its memory operand, as lea does */
    LIR_UPDATE,   /* read-modify-write: applies the node's operation to its memory operand */
    LIR_AND_NOT,  /* B with the bits of A cleared */
    LIR_PROBE,    /* an implicit null check: touches its address, and faults if that is null */
    LIR_MOVES,    /* a parallel move, whose operands are pairs of destination and source */
    LIR_SPILL,    /* stores a value to its spill slot, unless the value is spilled at its definition */
} lir_form;

/* The first two operands are always the base and index of the memory operand, even if there is none. */
enum lir_operand_index { LIR_BASE, LIR_INDEX, LIR_A, LIR_B, LIR_C, LIR_D };

/* How operands A and B set the flags, for an instruction that has a condition. */
typedef enum __attribute__((packed)) lir_test { LIR_COMPARES, LIR_TESTS_BITS, LIR_TESTS_TYPE } lir_test;

typedef struct lir_instruction {
    lir_form form;
    lir_reuse reuse;
    lir_test test;
    ir_condition condition;
    ir_storage test_storage;
    uint8_t scale_log;
    bool is_call;
    int32_t displacement;
    uint32_t stack_bytes;      /* the size of a call's arguments on the stack */
    abi_register_set clobbers; /* registers that it destroys after reading its operands */
    abi_register_set occupied; /* set by the allocator: the registers in use, which a slow path must preserve */
    uint32_t position, operand_count;
    ir_node *node;
    const ir_node *type_test;
    ir_origin *origin; /* set if it can fault or throw */
    struct lir_instruction *previous, *next;
    lir_operand result;
    lir_operand operands[];
} lir_instruction;

typedef struct lir_use {
    union {
        ir_block *block; /* before liveness analysis, when only uses outside the defining block are listed */
        uint32_t position;
    };
    struct lir_use *next;
} lir_use;

typedef struct lir_value {
    ir_node *node;
    lir_use *uses;                   /* in order of position; the allocator drops those that it has passed */
    uint32_t previous_use;           /* the position of the last use that the allocator dropped */
    struct lir_value *phi;           /* a phi that it is an input of, whose register it prefers */
    const struct lir_block *live_in; /* scratch: the block in which it was last found to be live */
    uint32_t calls_seen;
    /* Where its spill slot ends, counted in eight-byte units down the spill area; 0 if it has none. */
    uint32_t spill_number;
    float spill_frequency;
    abi_register reg, hint;
    bool is_float, is_used, is_resident, crosses_call, is_spilled_at_definition;
} lir_value;

typedef struct lir_registers {
    lir_value *holders[ABI_REGISTER_COUNT];
    abi_register_set occupied;
    abi_register_set dirty; /* registers whose value is not also in its spill slot */
} lir_registers;

typedef struct lir_block {
    ir_block *ir; /* NULL for a block that splits an edge to hold moves */
    lir_instruction *first, *last;
    struct lir_block **successors;
    struct lir_block *next; /* the block that follows it in the code */
    uint32_t successor_count;
    uint32_t start, end; /* its range of instruction positions */
    float frequency;
    bool is_cold, is_aligned;
    bool has_upper_halves;    /* a 32-byte vector may have been used since the last call */
    VEC(lir_value *) live_in; /* the values that are live on entry, other than its own phis */
    uint32_t pressure[2];     /* register pressure: the most integer values, and the most floats, live at once */
    bool has_call;
    const lir_registers *at_start, *at_end; /* NULL until the allocator has reached the block */
    uint32_t label;
} lir_block;

typedef struct lir_function {
    ir_function *ir;
    abi_register_set allocatable;
    lir_block *blocks; /* in the order of allocation: each after a predecessor, and cold ones last */
    uint32_t block_count;
    lir_block **block_of;              /* by IR block id */
    lir_value **values;                /* by node id */
    VEC(lir_value *) non_local_values; /* the values that are used outside the block that defines them */
    uint32_t value_count, spill_count, outgoing_bytes;
    abi_register_set used_registers;
    bool has_call;
    bool has_wide_vectors; /* some value is an IR_VECTOR */
} lir_function;

static inline lir_instruction *lir_new_instruction(ir_function *fn, lir_form form, ir_node *node,
                                                   uint32_t operand_count)
{
    lir_instruction *instruction =
        arena_allocate_raw(fn->arena, 1, sizeof *instruction + operand_count * sizeof(lir_operand));
    *instruction = (lir_instruction){.form = form, .node = node, .operand_count = operand_count};
    for (uint32_t i = 0; i < operand_count; i++)
        instruction->operands[i] = (lir_operand){.reg = ABI_NO_REGISTER};
    return instruction;
}

/* Inserts the instruction ahead of `before`, or at the block's end if that is NULL. */
static inline void lir_insert(lir_block *block, lir_instruction *instruction, lir_instruction *before)
{
    lir_instruction **back = before ? &before->previous : &block->last;
    instruction->next = before;
    instruction->previous = *back;
    *(*back ? &(*back)->next : &block->first) = instruction;
    *back = instruction;
}

static inline lir_value *lir_value_of(lir_function *lir, ir_node *node)
{
    lir_value **value = &lir->values[node->id];
    if (!*value) {
        *value = arena_allocate_raw(lir->ir->arena, 1, sizeof **value);
        **value = (lir_value){
            .node = node, .reg = ABI_NO_REGISTER, .hint = ABI_NO_REGISTER, .is_float = ir_is_float(node->type)};
    }
    return *value;
}

/* Selection calls this for a value that is used in, or at the end of, a block other than its own. */
void lir_note_non_local_use(lir_function *lir, ir_node *node, ir_block *block);

/* The node whose register holds this node's value. IR_ASSUME and zero extension to 64 bits need no instruction, since
 * the upper half of a register that holds an int32 is always zero. */
static inline ir_node *lir_representative(ir_node *node)
{
    while (node->op == IR_ASSUME ||
           (node->op == IR_EXTEND && node->storage == IR_UINT32 && !ir_is_constant(node->in[0])))
        node = node->in[0];
    return node;
}

static inline bool lir_is_constant(const ir_node *node)
{
    return node->op == IR_CONSTANT || node->op == IR_SLOT;
}

/* The back end's machine-independent steps, in order. The target selects instructions after the first step, and emits
 * them after the last. */
void lir_order_blocks(lir_function *lir);
void lir_find_liveness(lir_function *lir);
void lir_allocate_registers(lir_function *lir);
void lir_lay_out(lir_function *lir);
/* The part of lir_lay_out that reorders optimised code so that its likeliest edges fall through. */
void lir_chain_blocks(lir_function *lir);

#endif
