/* Emits the transitions to and from foreign code, by the protocol of gc/transitions.h. */
#include "gc/transitions.h"
#include "jit/x86/emitter.h"

static x86_rm published_stack_pointer(void)
{
    return emitter_thread_local((const void *)&gc_thread_transitions.transition_frame.stack_pointer);
}

static void compare_alerts(emitter *e)
{
    x86_emit_immediate(&e->as, X86_CMP_IMMEDIATE, 4, emitter_thread_local((void *)&gc_thread_transitions.alerts), 0);
}

static void handle_alerts(emitter *e, const slow_path *path)
{
    x86_call_out(&e->as, (jit_fixup){.address = e->fn->runtime->shared.handle_alerts});
    x86_jump(&e->as, X86_ALWAYS, path->back);
}

static void test_alerts(emitter *e, const lir_instruction *instruction)
{
    compare_alerts(e);
    x86_bind(&e->as, emitter_slow_path(e, X86_NOT_EQUAL, instruction, handle_alerts));
}

void emit_transition_out(emitter *e, const lir_instruction *instruction)
{
    const gc_transition_frame *transition_frame = &gc_thread_transitions.transition_frame;
    emitter_copy(e, emitter_thread_local(&transition_frame->frame_pointer), x86_register(ABI_RBP));
    const uintptr_t *kept = transition_frame->registers;
    for (abi_register_set left = e->fn->convention->callee_saved; left; left &= left - 1, kept++)
        if (ABI_SET(abi_first_of(left)) & (instruction->occupied | ~e->saved))
            emitter_copy(e, emitter_thread_local(kept), x86_register(abi_first_of(left)));
    emitter_copy(e, published_stack_pointer(), x86_register(ABI_RSP));
    test_alerts(e, instruction);
}

void emit_end_of_transition_out(emitter *e, const lir_instruction *instruction)
{
    x86_emit_immediate(&e->as, X86_MOV_IMMEDIATE, e->word, published_stack_pointer(), 0);
    test_alerts(e, instruction);
}

x86_rm emitter_entry_from_c(const emitter *e, size_t offset)
{
    return x86_memory(ABI_RBP, e->slots_offset + e->fn->entry_from_c->frame_offset + (int32_t)offset);
}

static void call_helper(emitter *e, const slow_path *path)
{
    emitter_call_c(e, path->instruction->node->call->function);
    x86_jump(&e->as, X86_ALWAYS, path->back);
}

/* Jumps to a slow path that calls the helper if the thread has alerts. Returns that path, for further tests to jump
 * to. */
static slow_path call_helper_if_alerted(emitter *e, const lir_instruction *call)
{
    compare_alerts(e);
    emitter_slow_path(e, X86_NOT_EQUAL, call, call_helper);
    return VEC_LAST(&e->slow_paths);
}

/* The inline case of gc_enter: the thread has published a transition frame, and is still on its own stack. */
void emit_entry_from_c(emitter *e, const lir_instruction *call)
{
    x86_assembler *as = &e->as;
    slow_path unusual = call_helper_if_alerted(e, call);
    x86_emit(as, X86_CMP, e->word, ABI_RBP, published_stack_pointer());
    x86_jump(as, X86_ABOVE_OR_EQUAL, unusual.entry);
    x86_emit(as, X86_CMP, e->word, ABI_RBP, emitter_thread_local(&gc_thread_transitions.stack_floor));
    x86_jump(as, X86_BELOW, unusual.entry);
    const uint8_t *transition_frame = (const uint8_t *)&gc_thread_transitions.transition_frame;
    for (size_t offset = 0; offset < sizeof(gc_transition_frame); offset += e->word) {
        emitter_copy(e, x86_register(ABI_RAX), emitter_thread_local(transition_frame + offset));
        emitter_copy(e, emitter_entry_from_c(e, offsetof(gc_entry, transition_frame) + offset), x86_register(ABI_RAX));
    }
    emit_end_of_transition_out(e, call);
    x86_bind(as, unusual.back);
}

/* The inline case of gc_leave: the callback interrupted a transition frame, and no later one has overwritten that. */
void emit_leaving_to_c(emitter *e, const lir_instruction *call)
{
    x86_assembler *as = &e->as;
    slow_path unusual = call_helper_if_alerted(e, call);
    emitter_copy(e, x86_register(ABI_RAX), emitter_entry_from_c(e, offsetof(gc_entry, transition_frame.frame_pointer)));
    x86_emit(as, X86_CMP, e->word, ABI_RAX,
             emitter_thread_local(&gc_thread_transitions.transition_frame.frame_pointer));
    x86_jump(as, X86_NOT_EQUAL, unusual.entry);
    emitter_copy(e, x86_register(ABI_RAX), emitter_entry_from_c(e, offsetof(gc_entry, transition_frame.stack_pointer)));
    x86_emit(as, X86_TEST, e->word, ABI_RAX, x86_register(ABI_RAX));
    x86_jump(as, X86_EQUAL, unusual.entry);
    emitter_copy(e, published_stack_pointer(), x86_register(ABI_RAX));
    test_alerts(e, call);
    x86_bind(as, unusual.back);
}
