/* Emits the code that updates the counters and samples of jit/profile.h. */
#include "jit/x86/emitter.h"

static x86_rm field_of(const lir_instruction *instruction, size_t offset)
{
    return x86_memory(ABI_NO_REGISTER, (int32_t)(instruction->node->bits + (int64_t)offset));
}

void emit_count(emitter *e, const void *counter)
{
    x86_emit_immediate(&e->as, X86_ADD_IMMEDIATE, 4, x86_memory(ABI_NO_REGISTER, (int32_t)(intptr_t)counter), 1);
}

void emit_poll(emitter *e, const lir_instruction *instruction)
{
    emitter_load(e, IR_UINT8, instruction->result.reg, field_of(instruction, 0));
}

void emit_sample(emitter *e, const lir_instruction *instruction)
{
    x86_rm taken = field_of(instruction, offsetof(jit_samples, taken));
    x86_rm value =
        x86_indexed(ABI_NO_REGISTER, X86_SCRATCH, 2, field_of(instruction, offsetof(jit_samples, values)).displacement);
    x86_emit(&e->as, X86_MOV, 4, X86_SCRATCH, taken);
    x86_emit_immediate(&e->as, X86_AND_IMMEDIATE, 4, x86_register(X86_SCRATCH), JIT_SAMPLE_COUNT - 1);
    x86_emit(&e->as, X86_MOV_TO, 4, instruction->operands[LIR_A].reg, value);
    x86_emit_immediate(&e->as, X86_ADD_IMMEDIATE, 4, taken, 1);
}

static void ask_to_be_optimised(emitter *e, const slow_path *path)
{
    (void)path;
    x86_load_constant(&e->as, X86_SCRATCH, (intptr_t)e->fn->counted_record);
    x86_jump_out(&e->as, X86_ALWAYS, (jit_fixup){.address = e->fn->runtime->shared.grown_hot});
}

void emit_call_counter(emitter *e)
{
    emit_count(e, &e->fn->counted_record->heat);
    emitter_slow_path(e, X86_EQUAL, NULL, ask_to_be_optimised);
}
