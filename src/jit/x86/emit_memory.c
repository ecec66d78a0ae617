/* Emits loads, stores, the write barrier and allocation. gc/gc.h gives the rules for the barrier and for allocation. */
#include "jit/x86/emitter.h"

enum { VECTOR_BYTES = 16 };

/* Returns a register that holds the same value and has a byte form. On IA-32, esi and edi have none. */
static abi_register with_byte(emitter *e, abi_register reg)
{
    if (e->word == 8 || reg < ABI_RSP)
        return reg;
    emitter_copy(e, x86_register(X86_SCRATCH), x86_register(reg));
    return X86_SCRATCH;
}

void emitter_load(emitter *e, ir_storage storage, abi_register to, x86_rm from)
{
    static const x86_op extending[] = {X86_MOVSX_BYTE, X86_MOVZX_BYTE, X86_MOVSX_WORD, X86_MOVZX_WORD};
    if (storage <= IR_UINT8 && !from.is_memory)
        from.base = with_byte(e, from.base);
    if (storage <= IR_UINT16)
        x86_emit(&e->as, extending[storage], 4, to, from);
    else if (ir_is_simd_storage(storage))
        emitter_load_lanes(e, storage, to, from);
    else
        x86_emit(&e->as, abi_is_float_register(to) ? X86_MOVS : X86_MOV, ir_storage_bytes(e->fn, storage), to, from);
}

void emit_load(emitter *e, const lir_instruction *instruction)
{
    emitter_load(e, instruction->node->storage, instruction->result.reg, emitter_address(e, instruction));
}

static void remember_slot(emitter *e, const slow_path *path)
{
    /* Null and immortal objects lie below the young generation, and are stored often enough to be spared the call. */
    x86_emit_immediate(&e->as, X86_CMP_IMMEDIATE, e->word, x86_register(path->instruction->operands[LIR_A].reg),
                       (int32_t)gc_barrier.young_start);
    x86_jump(&e->as, X86_BELOW, path->back);
    x86_emit(&e->as, X86_LEA, e->word, X86_SCRATCH, emitter_address(e, path->instruction));
    x86_call_out(&e->as, (jit_fixup){.address = e->fn->runtime->shared.remember_slot});
    x86_jump(&e->as, X86_ALWAYS, path->back);
}

static void write_barrier(emitter *e, const lir_instruction *instruction)
{
    const lir_operand *base = &instruction->operands[LIR_BASE];
    if (!x86_needs_barrier(instruction->node) || base->location != LIR_REGISTER)
        return;
    x86_assembler *as = &e->as;
    x86_label done = x86_new_label(as);
    x86_emit_immediate(as, X86_CMP_IMMEDIATE, e->word, x86_register(base->reg), (int32_t)gc_barrier.young_end);
    x86_jump_short(as, X86_BELOW, done);
    x86_emit(as, X86_CMP, e->word, instruction->operands[LIR_A].reg,
             x86_memory(ABI_NO_REGISTER, (int32_t)(intptr_t)gc_barrier.slow_below));
    x86_bind(as, emitter_slow_path(e, X86_BELOW, instruction, remember_slot));
    x86_bind(as, done);
}

void emit_store(emitter *e, const lir_instruction *instruction)
{
    const lir_operand *value = &instruction->operands[LIR_A];
    uint32_t size = ir_storage_bytes(e->fn, instruction->node->storage);
    if (value->location == LIR_CONSTANT)
        x86_emit_immediate(&e->as, X86_MOV_IMMEDIATE, size, emitter_address(e, instruction),
                           (int32_t)value->node->bits);
    else if (ir_is_simd_storage(instruction->node->storage))
        emitter_store_lanes(e, instruction->node->storage, emitter_address(e, instruction), value->reg);
    else
        x86_emit(&e->as, abi_is_float_register(value->reg) ? X86_MOVS_TO : X86_MOV_TO, size,
                 size == 1 ? with_byte(e, value->reg) : value->reg, emitter_address(e, instruction));
    write_barrier(e, instruction);
}

static x86_rm further(x86_rm location, uint32_t offset)
{
    location.displacement += (int32_t)offset;
    return location;
}

/* Zeroes a large block in a loop, 16 bytes at a time. Returns how many bytes that covers; the caller does the
 * remainder. */
static uint32_t zero_in_loop(emitter *e, x86_rm to, uint32_t size_bytes)
{
    x86_assembler *as = &e->as;
    uint32_t looped_bytes = size_bytes & ~(uint32_t)(VECTOR_BYTES - 1);
    x86_label again = x86_new_label(as);
    x86_load_constant(as, X86_SCRATCH, looped_bytes);
    x86_bind(as, again);
    x86_emit(as, X86_MOVUPS_TO, 0, X86_FLOAT_SCRATCH,
             x86_indexed(to.base, X86_SCRATCH, 0, to.displacement - VECTOR_BYTES));
    x86_emit_immediate(as, X86_SUB_IMMEDIATE, 4, x86_register(X86_SCRATCH), VECTOR_BYTES);
    x86_jump_short(as, X86_NOT_EQUAL, again);
    return looped_bytes;
}

static void copy_or_zero(emitter *e, bool copies, x86_rm to, x86_rm from, uint32_t size_bytes)
{
    enum { UNROLLED_LIMIT_BYTES = 256 };
    x86_assembler *as = &e->as;
    if (!copies && size_bytes >= VECTOR_BYTES)
        x86_emit(as, X86_XORPS, 0, X86_FLOAT_SCRATCH, x86_register(X86_FLOAT_SCRATCH));
    uint32_t done = !copies && size_bytes > UNROLLED_LIMIT_BYTES ? zero_in_loop(e, to, size_bytes) : 0;
    for (; size_bytes - done >= VECTOR_BYTES; done += VECTOR_BYTES) {
        if (copies)
            x86_emit(as, X86_MOVUPS, 0, X86_FLOAT_SCRATCH, further(from, done));
        x86_emit(as, X86_MOVUPS_TO, 0, X86_FLOAT_SCRATCH, further(to, done));
    }
    for (uint32_t step = e->word; done < size_bytes; done += step) {
        while (step > size_bytes - done)
            step /= 2;
        if (copies) {
            x86_emit(as, X86_MOV, step, X86_SCRATCH, further(from, done));
            x86_emit(as, X86_MOV_TO, step, X86_SCRATCH, further(to, done));
        } else {
            x86_emit_immediate(as, X86_MOV_IMMEDIATE, step, further(to, done), 0);
        }
    }
}

void emitter_zero(emitter *e, x86_rm to, uint32_t size_bytes)
{
    copy_or_zero(e, false, to, to, size_bytes);
}

void emit_block_operation(emitter *e, const lir_instruction *instruction)
{
    bool copies = instruction->node->op == IR_COPY;
    copy_or_zero(e, copies, emitter_pointee(e, &instruction->operands[LIR_A]),
                 emitter_pointee(e, &instruction->operands[copies ? LIR_B : LIR_A]), instruction->node->size_bytes);
}

/* cmpxchg needs the comparand in rax, so rax and the result register are swapped before and after it. */
static void compare_exchange(emitter *e, const lir_instruction *instruction, uint32_t size)
{
    abi_register result = instruction->result.reg;
    abi_register base = instruction->operands[LIR_BASE].reg;
    abi_register value = instruction->operands[LIR_A].reg;
    emitter_move(e, x86_register(result), &instruction->operands[LIR_B]);
    if (result != ABI_RAX)
        x86_emit(&e->as, X86_XCHG, e->word, result, x86_register(ABI_RAX));
    x86_emit_byte(&e->as, X86_LOCK);
    x86_emit(&e->as, X86_CMPXCHG, size, value == ABI_RAX ? result : value,
             x86_memory(base == ABI_RAX ? result : base, 0));
    if (result != ABI_RAX)
        x86_emit(&e->as, X86_XCHG, e->word, result, x86_register(ABI_RAX));
}

void emit_atomic(emitter *e, const lir_instruction *instruction)
{
    ir_op op = instruction->node->op;
    uint32_t size = emitter_size_of(e, instruction->node);
    if (op == IR_COMPARE_EXCHANGE) {
        compare_exchange(e, instruction, size);
    } else {
        emitter_move(e, x86_register(instruction->result.reg), &instruction->operands[LIR_A]);
        if (op == IR_FETCH_ADD)
            x86_emit_byte(&e->as, X86_LOCK);
        x86_emit(&e->as, op == IR_FETCH_ADD ? X86_XADD : X86_XCHG, size, instruction->result.reg,
                 emitter_address(e, instruction));
    }
    write_barrier(e, instruction);
}

void emit_fence(emitter *e, const lir_instruction *instruction)
{
    (void)instruction;
    x86_emit_byte(&e->as, X86_LOCK);
    x86_emit_immediate(&e->as, X86_OR_IMMEDIATE, 4, x86_memory(ABI_RSP, 0), 0);
}

x86_rm emitter_thread_local(const void *address)
{
    x86_rm field = x86_memory(ABI_NO_REGISTER, (int32_t)((intptr_t)address - (intptr_t)__builtin_thread_pointer()));
    field.is_thread_local = true;
    return field;
}

void emit_thread_word(emitter *e, const lir_instruction *instruction)
{
    x86_emit(&e->as, X86_MOV, e->word, instruction->result.reg,
             emitter_thread_local((const void *)(intptr_t)instruction->node->bits));
}

static void allocate_by_helper(emitter *e, const slow_path *path)
{
    const lir_instruction *instruction = path->instruction;
    bool is_szarray = instruction->node->op == IR_NEW_SZARRAY;
    emitter_call_preserving(e, instruction, is_szarray ? JIT_NEW_SZARRAY : JIT_NEW_OBJECT,
                            emitter_pointer_operand(e, ir_descriptor(e->fn, instruction->node->class)),
                            is_szarray ? instruction->operands[LIR_A] : (lir_operand){0});
    emitter_copy(e, x86_register(instruction->result.reg), x86_register(X86_SCRATCH));
    x86_jump(&e->as, X86_ALWAYS, path->back);
}

/* Computes the new array's end in the scratch register. An array that is too long goes to a slow path, whose `back`
 * label is returned. */
static x86_label find_array_end(emitter *e, const lir_instruction *instruction, const gc_descriptor *layout)
{
    enum { INLINE_LIMIT_BYTES = 2048 };
    x86_assembler *as = &e->as;
    abi_register length = instruction->operands[LIR_A].reg;
    uint32_t scale_log = (uint32_t)__builtin_ctz(layout->element_bytes);
    x86_emit_immediate(as, X86_CMP_IMMEDIATE, e->word, x86_register(length),
                       (int32_t)(INLINE_LIMIT_BYTES / layout->element_bytes));
    x86_label back = emitter_slow_path(e, X86_ABOVE, instruction, allocate_by_helper);
    if (layout->element_bytes != UINT32_C(1) << scale_log || scale_log > 3) {
        x86_emit_with_immediate(as, X86_IMUL_IMMEDIATE, 4, X86_SCRATCH, x86_register(length),
                                (int32_t)layout->element_bytes);
        length = X86_SCRATCH;
        scale_log = 0;
    }
    bool is_ragged = layout->element_bytes % 8 != 0;
    x86_emit(as, X86_LEA, e->word, X86_SCRATCH,
             x86_indexed(instruction->result.reg, length, scale_log, (int32_t)layout->base_bytes + 7 * is_ragged));
    if (is_ragged)
        x86_emit_immediate(as, X86_AND_IMMEDIATE, e->word, x86_register(X86_SCRATCH), -8);
    return back;
}

void emit_allocation(emitter *e, const lir_instruction *instruction)
{
    x86_assembler *as = &e->as;
    const rt_descriptor *descriptor = ir_descriptor(e->fn, instruction->node->class);
    bool is_szarray = instruction->node->op == IR_NEW_SZARRAY;
    abi_register object = instruction->result.reg;
    x86_label back = 0;
    x86_emit(as, X86_MOV, e->word, object, emitter_thread_local(&gc_thread_buffer.cursor));
    if (is_szarray)
        back = find_array_end(e, instruction, &descriptor->gc);
    else
        x86_emit(as, X86_LEA, e->word, X86_SCRATCH,
                 x86_memory(object, (int32_t)align_up(descriptor->gc.base_bytes, 8)));
    x86_emit(as, X86_CMP, e->word, X86_SCRATCH, emitter_thread_local(&gc_thread_buffer.limit));
    if (is_szarray)
        x86_jump(as, X86_ABOVE, VEC_LAST(&e->slow_paths).entry);
    else
        back = emitter_slow_path(e, X86_ABOVE, instruction, allocate_by_helper);

    if (e->fn->runtime->allocates_by_helper)
        x86_jump(as, X86_ALWAYS, VEC_LAST(&e->slow_paths).entry);

    x86_emit_immediate(as, X86_MOV_IMMEDIATE, 4, x86_memory(object, 0), (int32_t)rt_id_of(descriptor));
    if (is_szarray)
        x86_emit(as, X86_MOV_TO, 4, instruction->operands[LIR_A].reg,
                 x86_memory(object, offsetof(gc_sequence, length)));
    x86_emit(as, X86_MOV_TO, e->word, X86_SCRATCH, emitter_thread_local(&gc_thread_buffer.cursor));
    x86_bind(as, back);
}

/* Moves the stack pointer down by the size in the scratch register. Going from the top touches each page in turn, so
 * the stack's guard page cannot be skipped. */
static void push_zeros(emitter *e, int32_t outgoing_bytes)
{
    x86_assembler *as = &e->as;
    x86_label again = x86_new_label(as);
    x86_emit(as, X86_XORPS, 0, X86_FLOAT_SCRATCH, x86_register(X86_FLOAT_SCRATCH));
    x86_bind(as, again);
    x86_emit_immediate(as, X86_SUB_IMMEDIATE, e->word, x86_register(ABI_RSP), VECTOR_BYTES);
    x86_emit(as, X86_MOVUPS_TO, 0, X86_FLOAT_SCRATCH, x86_memory(ABI_RSP, outgoing_bytes));
    x86_emit_immediate(as, X86_SUB_IMMEDIATE, e->word, x86_register(X86_SCRATCH), VECTOR_BYTES);
    x86_jump_short(as, X86_ABOVE, again);
}

static void push_zeros_instead(emitter *e, const slow_path *path)
{
    push_zeros(e, (int32_t)e->lir->outgoing_bytes);
    x86_jump(&e->as, X86_ALWAYS, path->back);
}

/* localloc. A block that need not be zeroed is pushed at once, if it is too small to skip a page. */
void emit_stack_allocation(emitter *e, const lir_instruction *instruction)
{
    enum { UNPROBED_LIMIT_BYTES = 3072 };
    x86_assembler *as = &e->as;
    int32_t outgoing_bytes = (int32_t)e->lir->outgoing_bytes;
    x86_rm stack_pointer = x86_register(ABI_RSP);
    emitter_move(e, x86_register(X86_SCRATCH), &instruction->operands[LIR_A]);
    if (instruction->node->is_zeroed) {
        push_zeros(e, outgoing_bytes);
    } else {
        x86_emit_immediate(as, X86_CMP_IMMEDIATE, e->word, x86_register(X86_SCRATCH), UNPROBED_LIMIT_BYTES);
        x86_label pushed = emitter_slow_path(e, X86_ABOVE, instruction, push_zeros_instead);
        x86_emit(as, X86_SUB, e->word, ABI_RSP, x86_register(X86_SCRATCH));
        x86_emit_immediate(as, X86_AND_IMMEDIATE, e->word, stack_pointer, -VECTOR_BYTES);
        x86_emit(as, X86_TEST, 4, ABI_RAX, x86_memory(ABI_RSP, 0));
        x86_bind(as, pushed);
    }
    x86_emit(as, X86_LEA, e->word, instruction->result.reg, x86_memory(ABI_RSP, outgoing_bytes));
    emitter_copy(e, x86_memory(ABI_RBP, e->stack_pointer_offset), stack_pointer);
}
