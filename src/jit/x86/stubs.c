#include "jit/x86/stubs.h"

#include "jit/x86/encode.h"
#include "jit/x86/x86.h"

static const abi_convention *const convention = ABI_NATIVE;

static x86_assembler new_assembler(arena *a)
{
    return (x86_assembler){.arena = a, .word_bytes = convention->word_bytes};
}

static jit_code finished(x86_assembler *as)
{
    jit_code code = {.alignment_bytes = JIT_CODE_ALIGNMENT, .instruction_bytes = as->code.count};
    x86_finish(as, &code);
    return code;
}

/* Where a word-sized argument is; on the stack, the first is at `stack_offset` from `stack_base`. */
static x86_rm argument(uint32_t index, abi_register stack_base, uint32_t stack_offset)
{
    const abi_registers *registers = &convention->arguments[0];
    return index < registers->count ? x86_register(registers->items[index])
                                    : x86_memory(stack_base, (int32_t)(stack_offset + index * convention->word_bytes));
}

static x86_rm outgoing(uint32_t index)
{
    return argument(index, ABI_RSP, 0);
}

/* Where an argument is on entry to a stub, before it makes a frame. */
static x86_rm incoming(uint32_t index)
{
    return argument(index, ABI_RSP, convention->word_bytes);
}

static void make_frame(x86_assembler *as, size_t size_bytes)
{
    x86_open_frame(as);
    x86_emit_immediate(as, X86_SUB_IMMEDIATE, as->word_bytes, x86_register(ABI_RSP),
                       (int32_t)x86_aligned_frame_bytes(size_bytes));
}

static void call_c(x86_assembler *as, jit_c_function function)
{
    x86_load_constant(as, ABI_RAX, (intptr_t)function);
    x86_emit_unary(as, X86_CALL, as->word_bytes, x86_register(ABI_RAX));
}

/* An XMM register may hold a vector, so it is saved whole. */
enum { BINDER_ARGUMENT_BYTES = 16, SAVED_BYTES = 16 };

static uint32_t binder_frame_bytes(void)
{
    return BINDER_ARGUMENT_BYTES + (1 + convention->arguments[0].count + convention->arguments[1].count) * SAVED_BYTES;
}

static void save_or_restore_arguments(x86_assembler *as, bool saves)
{
    int32_t offset = BINDER_ARGUMENT_BYTES;
    x86_emit(as, saves ? X86_MOV_TO : X86_MOV, as->word_bytes, convention->hidden_argument,
             x86_memory(ABI_RSP, offset));
    for (uint32_t is_float = 0; is_float < 2; is_float++) {
        x86_op op = is_float ? (saves ? X86_MOVUPS_TO : X86_MOVUPS) : (saves ? X86_MOV_TO : X86_MOV);
        for (uint32_t i = 0; i < convention->arguments[is_float].count; i++)
            x86_emit(as, op, sizeof(uint64_t), convention->arguments[is_float].items[i],
                     x86_memory(ABI_RSP, offset += SAVED_BYTES));
    }
}

/* The collector would take a stale word in the frame's gaps for a reference, here and in the callee's frame. */
static void clear_frame(x86_assembler *as, int32_t size_bytes)
{
    x86_emit(as, X86_XORPS, 0, X86_FLOAT_SCRATCH, x86_register(X86_FLOAT_SCRATCH));
    for (int32_t depth = SAVED_BYTES; depth <= size_bytes; depth += SAVED_BYTES)
        x86_emit(as, X86_MOVUPS_TO, 0, X86_FLOAT_SCRATCH, x86_memory(ABI_RBP, -depth));
}

jit_code x86_binder_stub(arena *a, x86_binder *binder)
{
    x86_assembler as = new_assembler(a);
    make_frame(&as, binder_frame_bytes());
    clear_frame(&as, (int32_t)binder_frame_bytes());
    save_or_restore_arguments(&as, true);
    x86_emit(&as, X86_MOV, as.word_bytes, ABI_RAX, argument(0, ABI_RBP, 2 * as.word_bytes));
    x86_emit(&as, X86_MOV_TO, as.word_bytes, ABI_RAX, outgoing(0));
    x86_emit(&as, X86_MOV_TO, 4, convention->hidden_argument, outgoing(1));
    x86_emit(&as, X86_MOV_TO, 4, X86_SCRATCH, outgoing(2));
    call_c(&as, (jit_c_function)binder);
    save_or_restore_arguments(&as, false);
    x86_emit_byte(&as, X86_LEAVE);
    x86_emit_unary(&as, X86_JMP, as.word_bytes, x86_register(ABI_RAX));
    return finished(&as);
}

static void save_or_restore_results(x86_assembler *as, uint32_t offset, bool saves)
{
    x86_op op = saves ? X86_MOV_TO : X86_MOV;
    x86_emit(as, op, as->word_bytes, ABI_RAX, x86_memory(ABI_RSP, (int32_t)offset));
    x86_emit(as, op, as->word_bytes, ABI_RDX, x86_memory(ABI_RSP, (int32_t)(offset + sizeof(uint64_t))));
    x86_emit(as, saves ? X86_MOVS_TO : X86_MOVS, sizeof(uint64_t), ABI_XMM0,
             x86_memory(ABI_RSP, (int32_t)(offset + 2 * sizeof(uint64_t))));
}

/* The stub is called just before or just after a foreign call, so it preserves both argument and result registers. */
jit_code x86_handle_alerts_stub(arena *a, jit_c_function heed)
{
    x86_assembler as = new_assembler(a);
    make_frame(&as, binder_frame_bytes() + 3 * sizeof(uint64_t));
    save_or_restore_arguments(&as, true);
    save_or_restore_results(&as, binder_frame_bytes(), true);
    call_c(&as, heed);
    save_or_restore_results(&as, binder_frame_bytes(), false);
    save_or_restore_arguments(&as, false);
    x86_emit_byte(&as, X86_LEAVE);
    x86_emit_byte(&as, X86_RET);
    return finished(&as);
}

static jit_code finished_with_key(x86_assembler *as, uint32_t key, const uint8_t *binder_stub)
{
    x86_load_constant(as, X86_SCRATCH, key);
    x86_jump_out(as, X86_ALWAYS, (jit_fixup){.address = binder_stub});
    return finished(as);
}

jit_code x86_key_stub(arena *a, uint32_t key, const uint8_t *binder_stub)
{
    x86_assembler as = new_assembler(a);
    return finished_with_key(&as, key, binder_stub);
}

jit_code x86_entry_stub(arena *a, uint32_t key, const uint8_t *binder_stub)
{
    x86_assembler as = new_assembler(a);
    x86_label next = x86_new_label(&as);
    x86_jump(&as, X86_ALWAYS, next);
    x86_bind(&as, next);
    return finished_with_key(&as, key, binder_stub);
}

jit_code x86_hidden_argument_stub(arena *a, uint32_t value, rt_method *method)
{
    x86_assembler as = new_assembler(a);
    x86_load_constant(&as, convention->hidden_argument, value);
    x86_jump_out(&as, X86_ALWAYS, (jit_fixup){.method = method});
    return finished(&as);
}

jit_code x86_unboxing_stub(arena *a, rt_method *method)
{
    x86_assembler as = new_assembler(a);
    x86_emit_immediate(&as, X86_ADD_IMMEDIATE, as.word_bytes, incoming(0), sizeof(gc_object));
    x86_jump_out(&as, X86_ALWAYS, (jit_fixup){.method = method});
    return finished(&as);
}

jit_code x86_selector_stub(arena *a, uint32_t selector, jit_fixup target, const uint8_t *otherwise)
{
    x86_assembler as = new_assembler(a);
    x86_emit_immediate(&as, X86_CMP_IMMEDIATE, 4, x86_register(convention->hidden_argument), (int32_t)selector);
    x86_jump_out(&as, X86_EQUAL, target);
    x86_jump_out(&as, X86_ALWAYS, (jit_fixup){.address = otherwise});
    return finished(&as);
}

static void set_flag(x86_assembler *as, const uint8_t *table, int32_t further_shift)
{
    x86_emit_immediate(as, X86_SHR_IMMEDIATE, as->word_bytes, x86_register(X86_SCRATCH), further_shift);
    x86_load_constant(as, ABI_RAX, (intptr_t)table);
    x86_emit_immediate(as, X86_MOV_IMMEDIATE, 1, x86_indexed(ABI_RAX, X86_SCRATCH, 0, 0), 1);
}

/* Turns the address in the scratch register into an offset in old space, or jumps if it lies elsewhere. */
static void find_old_offset(x86_assembler *as, x86_label is_not_old)
{
    x86_load_constant(as, ABI_RAX, (intptr_t)gc_barrier.old_start);
    x86_emit(as, X86_SUB, as->word_bytes, X86_SCRATCH, x86_register(ABI_RAX));
    x86_load_constant(as, ABI_RAX, (intptr_t)gc_barrier.old_bytes);
    x86_emit(as, X86_CMP, as->word_bytes, X86_SCRATCH, x86_register(ABI_RAX));
    x86_jump_short(as, X86_ABOVE_OR_EQUAL, is_not_old);
}

static void mark_card(x86_assembler *as)
{
    x86_label done = x86_new_label(as);
    x86_push(as, ABI_RAX);
    find_old_offset(as, done);
    set_flag(as, gc_barrier.cards, GC_CARD_SHIFT);
    set_flag(as, gc_barrier.card_groups, GC_CARD_GROUP_SHIFT - GC_CARD_SHIFT);
    x86_bind(as, done);
    x86_pop(as, ABI_RAX);
}

static void shade_value(x86_assembler *as)
{
    enum { GRANULE_SHIFT = 3 };
    uint32_t word = as->word_bytes;
    x86_label done = x86_new_label(as);
    x86_push(as, ABI_RAX);
    x86_emit(as, X86_MOV, word, X86_SCRATCH, x86_memory(X86_SCRATCH, 0));
    find_old_offset(as, done);
    x86_emit_immediate(as, X86_SHR_IMMEDIATE, word, x86_register(X86_SCRATCH), GRANULE_SHIFT);
    x86_load_constant(as, ABI_RAX, (intptr_t)gc_barrier.marks);
    x86_emit(as, X86_BT, word, X86_SCRATCH, x86_memory(ABI_RAX, 0));
    x86_jump_short(as, X86_BELOW, done);
    x86_load_constant(as, ABI_RAX, (intptr_t)gc_barrier.shades);
    x86_emit_byte(as, X86_LOCK);
    x86_emit(as, X86_BTS, word, X86_SCRATCH, x86_memory(ABI_RAX, 0));
    set_flag(as, gc_barrier.shade_groups, GC_SHADE_GROUP_SHIFT - GRANULE_SHIFT);
    x86_bind(as, done);
    x86_pop(as, ABI_RAX);
}

/* The write barrier's slow path. The slot's address is in the scratch register, and no other register changes. It reads
 * the value from the slot: if another thread has replaced that, only the new one matters, and has a barrier of its own.
 */
jit_code x86_remember_slot_stub(arena *a)
{
    x86_assembler as = new_assembler(a);
    x86_rm value = x86_memory(X86_SCRATCH, 0);
    x86_label is_above_young = x86_new_label(&as), is_below_young = x86_new_label(&as);
    x86_emit_immediate(&as, X86_CMP_IMMEDIATE, as.word_bytes, value, (int32_t)gc_barrier.young_start);
    x86_jump_short(&as, X86_BELOW, is_below_young);
    x86_emit_immediate(&as, X86_CMP_IMMEDIATE, as.word_bytes, value, (int32_t)gc_barrier.young_end);
    x86_jump_short(&as, X86_ABOVE_OR_EQUAL, is_above_young);
    mark_card(&as);
    x86_bind(&as, is_below_young);
    x86_emit_byte(&as, X86_RET);
    x86_bind(&as, is_above_young);
    shade_value(&as);
    x86_emit_byte(&as, X86_RET);
    return finished(&as);
}

/* Calls the address in rax from a new frame, into which it copies the stack arguments and whatever follows them. The
 * scratch register says how many bytes, and is a multiple of 16. */
jit_code x86_tail_call_frame_stub(arena *a, uint32_t *return_offset)
{
    enum { STEP_BYTES = 16 };
    x86_assembler as = new_assembler(a);
    x86_label again = x86_new_label(&as);
    make_frame(&as, 0);
    x86_emit(&as, X86_SUB, as.word_bytes, ABI_RSP, x86_register(X86_SCRATCH));
    x86_bind(&as, again);
    x86_emit_immediate(&as, X86_SUB_IMMEDIATE, as.word_bytes, x86_register(X86_SCRATCH), STEP_BYTES);
    x86_emit(&as, X86_MOVUPS, 0, X86_FLOAT_SCRATCH, x86_indexed(ABI_RBP, X86_SCRATCH, 0, 2 * (int32_t)as.word_bytes));
    x86_emit(&as, X86_MOVUPS_TO, 0, X86_FLOAT_SCRATCH, x86_indexed(ABI_RSP, X86_SCRATCH, 0, 0));
    x86_jump(&as, X86_ABOVE, again);
    x86_emit_unary(&as, X86_CALL, as.word_bytes, x86_register(ABI_RAX));
    *return_offset = as.code.count;
    x86_emit_byte(&as, X86_LEAVE);
    x86_emit_byte(&as, X86_RET);
    return finished(&as);
}

/* The jit_fault is in the scratch register, and the stack may not be aligned. */
jit_code x86_raise_fault_stub(arena *a, jit_c_function raise)
{
    x86_assembler as = new_assembler(a);
    make_frame(&as, as.word_bytes);
    x86_emit_immediate(&as, X86_AND_IMMEDIATE, as.word_bytes, x86_register(ABI_RSP), -16);
    x86_emit(&as, X86_MOV_TO, 4, X86_SCRATCH, outgoing(0));
    call_c(&as, raise);
    return finished(&as);
}

jit_code x86_frame_entry_stub(arena *a)
{
    x86_assembler as = new_assembler(a);
    x86_emit(&as, X86_MOV, as.word_bytes, ABI_RAX, incoming(0));
    x86_emit(&as, X86_MOV, as.word_bytes, ABI_RBP, incoming(1));
    x86_emit(&as, X86_MOV, as.word_bytes, ABI_RSP, incoming(2));
    x86_emit_unary(&as, X86_JMP, as.word_bytes, x86_register(ABI_RAX));
    return finished(&as);
}

#ifdef __x86_64__
enum { SAVED_IP = REG_RIP, SAVED_SP = REG_RSP, SAVED_FP = REG_RBP, SAVED_SCRATCH = REG_R11 };
#else
enum { SAVED_IP = REG_EIP, SAVED_SP = REG_ESP, SAVED_FP = REG_EBP, SAVED_SCRATCH = REG_ECX };
#endif

x86_machine_state x86_read_context(const ucontext_t *context)
{
    const greg_t *registers = context->uc_mcontext.gregs;
    return (x86_machine_state){(const uint8_t *)registers[SAVED_IP], (uintptr_t *)registers[SAVED_SP],
                               (uintptr_t *)registers[SAVED_FP]};
}

__attribute__((no_sanitize_address)) void x86_raise_in_context(ucontext_t *context, x86_machine_state state,
                                                               bool has_frame, const uint8_t *raise_fault,
                                                               jit_fault fault)
{
    greg_t *registers = context->uc_mcontext.gregs;
    if (!has_frame) {
        *--state.stack_pointer = (uintptr_t)state.frame_pointer;
        state.frame_pointer = state.stack_pointer;
    }
    /* A return address lies after the instruction that it stands for, so push one that is a byte past the fault. */
    *--state.stack_pointer = (uintptr_t)(state.instruction + 1);
    registers[SAVED_SP] = (greg_t)state.stack_pointer;
    registers[SAVED_FP] = (greg_t)state.frame_pointer;
    registers[SAVED_SCRATCH] = fault;
    registers[SAVED_IP] = (greg_t)raise_fault;
}

/* The kernel's signal frame runs from a return address, which leads to sigreturn, to the top of the alternate stack.
 * This copies it to the interrupted stack at the same alignment, which the saved vector registers need. */
__attribute__((no_sanitize_address)) bool x86_redeliver_on_interrupted_stack(ucontext_t *context,
                                                                             const siginfo_t *information,
                                                                             jit_c_function handler,
                                                                             const sigset_t *mask)
{
    enum { RED_ZONE_BYTES = 128, XSAVE_ALIGNMENT = 64, KERNEL_MASK_BYTES = 8, DIRECTION_FLAG = 0x400 };
    greg_t *registers = context->uc_mcontext.gregs;
    uintptr_t floor = (uintptr_t)context->uc_stack.ss_sp, size_bytes = context->uc_stack.ss_size;
    uintptr_t interrupted = (uintptr_t)registers[SAVED_SP];
    if ((uintptr_t)context - floor >= size_bytes || interrupted - floor < size_bytes)
        return false;

    /* On IA-32 the three arguments follow the return address, and the information comes before the context. */
    const uintptr_t *frame = sizeof(void *) == 8 ? (const uintptr_t *)context - 1 : (const uintptr_t *)information - 4;
    uintptr_t distance = (interrupted - RED_ZONE_BYTES - (floor + size_bytes)) & ~(uintptr_t)(XSAVE_ALIGNMENT - 1);
    volatile uintptr_t *copy = (uintptr_t *)((uintptr_t)frame + distance);
    for (size_t i = 0; (uintptr_t)(frame + i + 1) <= floor + size_bytes; i++)
        copy[i] = frame[i];
    ucontext_t *moved = (ucontext_t *)((uintptr_t)context + distance);
    moved->uc_mcontext.fpregs = (fpregset_t)((uintptr_t)context->uc_mcontext.fpregs + distance);
#ifdef __x86_64__
    registers[REG_RDI] = information->si_signo;
    registers[REG_RSI] = (greg_t)information + (greg_t)distance;
    registers[REG_RDX] = (greg_t)moved;
#else
    copy[2] = (uintptr_t)information + distance;
    copy[3] = (uintptr_t)moved;
#endif
    registers[SAVED_SP] = (greg_t)copy;
    registers[SAVED_IP] = (greg_t)handler;
    registers[REG_EFL] &= ~(greg_t)DIRECTION_FLAG;
    context->uc_mcontext.fpregs = NULL; /* so that the handler starts with clean floating-point registers */
    memcpy(&context->uc_sigmask, mask, KERNEL_MASK_BYTES);
    return true;
}
