/* What first-tier code counts. These are most of its instructions, so each is one node that needs no register. */
#include "jit/x86/emitter.h"

static x86_rm field_of(const lir_instruction *instruction, size_t offset)
{
    return x86_memory(ABI_NO_REGISTER, (int32_t)(instruction->node->bits + (int64_t)offset));
}

void emit_count(emitter *e, const lir_instruction *instruction)
{
    x86_emit_immediate(&e->as, X86_ADD_IMMEDIATE, 4, field_of(instruction, 0), 1);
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
    emitter_call_preserving(e, path->instruction, JIT_OPTIMIZE, path->instruction->operands[LIR_A], (lir_operand){0});
    x86_jump(&e->as, X86_ALWAYS, path->back);
}

void emit_heat(emitter *e, const lir_instruction *instruction)
{
    emit_count(e, instruction);
    x86_emit_immediate(&e->as, X86_CMP_IMMEDIATE, 4, field_of(instruction, 0), JIT_HOT_CALLS);
    x86_bind(&e->as, emitter_slow_path(e, X86_EQUAL, instruction, ask_to_be_optimised));
}
