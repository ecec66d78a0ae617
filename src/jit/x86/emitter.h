/* What the files that turn allocated LIR instructions into machine code share. A frame is laid out like this:
 *
 *     | arguments on the stack |
 *     | return address         |
 *     | the caller's rbp       | <- rbp
 *     | callee-saved registers |
 *     | spill slots            |
 *     | slots                  |
 *     | localloc's blocks      |
 *     | outgoing arguments     | <- rsp, a multiple of 16
 */
#ifndef ILK_JIT_X86_EMITTER_H
#define ILK_JIT_X86_EMITTER_H

#include "jit/unwind_tables.h"
#include "jit/x86/encode.h"
#include "jit/x86/x86.h"

typedef struct emitter emitter;

/* Code that seldom runs, placed out of line after all the blocks. It is entered at `entry`, and may jump to `back`. */
typedef struct slow_path {
    void (*emit)(emitter *e, const struct slow_path *path);
    const lir_instruction *instruction; /* NULL for the prologue's */
    x86_label entry, back;
    jit_fault fault;
} slow_path;

typedef struct pooled_constant {
    ir_vector_bytes bytes;
    bool is_wide; /* all 32 bytes are read, and not only 16 */
    x86_label label;
} pooled_constant;

typedef struct jump_table {
    const lir_block *block;
    x86_label label;
} jump_table;

struct emitter {
    x86_assembler as;
    ir_function *fn;
    lir_function *lir;
    uint32_t word; /* in bytes */
    unwind_builder unwind;

    bool has_frame;
    abi_register_set saved;
    uint32_t saved_bytes, frame_bytes;
    int32_t spills_offset, slots_offset, stack_pointer_offset; /* from rbp */

    const lir_block *block;
    bool has_upper_halves; /* at the instruction being emitted: see upper_halves.c */
    VEC(slow_path) slow_paths;
    VEC(pooled_constant) constants;
    hash_table constant_table;
    VEC(jump_table) tables;
    VEC(jit_mark) marks;
};

static inline uint32_t emitter_size_of(const emitter *e, const ir_node *node)
{
    return ir_type_bytes(e->fn, node->type);
}

/* operands.c */

/* An instruction's operand as a register or memory. It must not be an integer constant. */
x86_rm emitter_operand(emitter *e, const lir_instruction *instruction, uint32_t index);
x86_rm emitter_incoming(const emitter *e, uint32_t stack_offset);
x86_rm emitter_location(emitter *e, const lir_operand *operand);
x86_rm emitter_address(emitter *e, const lir_instruction *instruction);
/* The memory that an operand points at. The operand is a register, or a slot's address. */
x86_rm emitter_pointee(emitter *e, const lir_operand *operand);
/* A constant in the method's pool: 16 aligned bytes, of which `bits` are the first eight and the rest are zero. */
x86_rm emitter_constant(emitter *e, int64_t bits);
/* Moves. emitter_copy moves a word, or a float64 if either side is an XMM register. Neither it nor emitter_move changes
 * the flags. */
x86_rm emitter_thread_local(const void *address);
void emitter_copy(emitter *e, x86_rm to, x86_rm from);
void emitter_move(emitter *e, x86_rm to, const lir_operand *from);

typedef struct emitter_transfer {
    x86_rm to;
    lir_operand from;
} emitter_transfer;

/* A parallel move: every source is read before it is overwritten. May change the flags, and overwrites `transfers`. */
void emitter_move_all(emitter *e, emitter_transfer *transfers, uint32_t count);

/* generate.c */

/* Adds a slow path, and jumps to it on `condition`. Returns the label that it goes back to, which the caller binds. */
x86_label emitter_slow_path(emitter *e, x86_condition condition, const lir_instruction *instruction,
                            void (*emit)(emitter *e, const slow_path *path));
void emitter_fault_if(emitter *e, x86_condition condition, const lir_instruction *instruction, jit_fault fault);
void emitter_epilogue(emitter *e);

/* emit_arithmetic.c */

void emit_binary(emitter *e, const lir_instruction *instruction);
void emit_update(emitter *e, const lir_instruction *instruction);
void emit_shift(emitter *e, const lir_instruction *instruction);
void emit_unary(emitter *e, const lir_instruction *instruction);
void emit_conversion(emitter *e, const lir_instruction *instruction);

/* emit_tests.c */

/* Sets the flags, and returns the condition under which the instruction's test holds. */
x86_condition emit_test(emitter *e, const lir_instruction *instruction);
/* Like emit_test, but for a test of floats for equality it also emits a jump to `if_unordered`, taken if either is
 * NaN. */
x86_condition emit_branch_test(emitter *e, const lir_instruction *instruction, x86_label if_unordered);
void emit_type_object(emitter *e, const lir_instruction *instruction);
void emit_truth_value(emitter *e, const lir_instruction *instruction);
void emit_select(emitter *e, const lir_instruction *instruction);
void emit_check(emitter *e, const lir_instruction *instruction);

/* emit_memory.c */

void emitter_load(emitter *e, ir_storage storage, abi_register to, x86_rm from);
void emit_load(emitter *e, const lir_instruction *instruction);
void emit_store(emitter *e, const lir_instruction *instruction);
void emitter_zero(emitter *e, x86_rm to, uint32_t size_bytes);
void emit_block_operation(emitter *e, const lir_instruction *instruction);
void emit_atomic(emitter *e, const lir_instruction *instruction);
void emit_fence(emitter *e, const lir_instruction *instruction);
void emit_thread_word(emitter *e, const lir_instruction *instruction);
void emit_allocation(emitter *e, const lir_instruction *instruction);
void emit_stack_allocation(emitter *e, const lir_instruction *instruction);

/* emit_vectors.c */

void emitter_load_lanes(emitter *e, ir_storage storage, abi_register to, x86_rm from);
void emitter_store_lanes(emitter *e, ir_storage storage, x86_rm to, abi_register from);
void emit_broadcast(emitter *e, const lir_instruction *instruction);
void emit_lane(emitter *e, const lir_instruction *instruction);
void emit_with_lane(emitter *e, const lir_instruction *instruction);
void emit_single_instruction(emitter *e, const lir_instruction *instruction);
void emit_widening_load(emitter *e, const lir_instruction *instruction);
void emit_narrowing_store(emitter *e, const lir_instruction *instruction);

/* upper_halves.c */

/* Sets each block's `has_upper_halves`. */
void emitter_find_upper_halves(lir_function *lir);
/* Whether they may be in use after the instruction, given whether they were before it. */
bool emitter_leaves_upper_halves(const lir_instruction *instruction, bool were_used);
void emitter_clear_upper_halves(emitter *e);

/* emit_profile.c */

void emit_count(emitter *e, const void *counter); /* increments a 32-bit counter */
void emit_poll(emitter *e, const lir_instruction *instruction);
void emit_sample(emitter *e, const lir_instruction *instruction);
void emit_call_counter(emitter *e);

/* emit_transitions.c */

/* These go before and after a foreign call. They preserve the registers that hold its arguments and results. */
void emit_transition_out(emitter *e, const lir_instruction *instruction);
void emit_end_of_transition_out(emitter *e, const lir_instruction *instruction);
/* A callback's calls of JIT_ENTER_FROM_C and JIT_LEAVE_TO_C. The usual cases are done inline. */
void emit_entry_from_c(emitter *e, const lir_instruction *call);
void emit_leaving_to_c(emitter *e, const lir_instruction *call);
/* The memory at an offset in a callback's gc_entry. */
x86_rm emitter_entry_from_c(const emitter *e, size_t offset);

/* emit_calls.c */

void emitter_call_c(emitter *e, jit_c_function function);
/* Calls a helper from a slow path, preserving every register in use but the scratch ones. Any result is in
 * X86_SCRATCH. */
void emitter_call_preserving(emitter *e, const lir_instruction *instruction, jit_helper helper, lir_operand first,
                             lir_operand second);
lir_operand emitter_pointer_operand(emitter *e, const void *pointer);
void emit_call(emitter *e, const lir_instruction *instruction);
void emit_rare_call(emitter *e, const lir_instruction *instruction);
void emit_return(emitter *e, const lir_instruction *instruction);
void emit_arrival(emitter *e, const lir_instruction *instruction);

#endif
