/* Emits comparisons and type tests, and the selects and checks that use them. */
#include "jit/x86/emitter.h"

static x86_condition compare_floats(emitter *e, const lir_instruction *instruction)
{
    x86_assembler *as = &e->as;
    abi_register left = instruction->operands[LIR_A].reg;
    x86_rm right = emitter_operand(e, instruction, LIR_B);
    uint32_t size = ir_storage_bytes(e->fn, instruction->test_storage);
    ir_condition condition = instruction->condition;
    if (condition > IR_NE) {
        x86_emit(as, size == 4 ? X86_UCOMISS : X86_UCOMISD, 0, left, right);
        return condition == IR_GT    ? X86_ABOVE
               : condition == IR_GE  ? X86_ABOVE_OR_EQUAL
               : condition == IR_ULT ? X86_BELOW
                                     : X86_BELOW_OR_EQUAL;
    }
    /* After ucomisd no single flag says "equal and ordered", so compare into a mask instead. */
    enum { EQUAL_PREDICATE = 0 };
    x86_emit(as, X86_MOVAPS, 0, X86_FLOAT_SCRATCH, x86_register(left));
    x86_emit_with_immediate(as, X86_CMPS, size, X86_FLOAT_SCRATCH, right, EQUAL_PREDICATE);
    x86_emit(as, X86_MOV_FROM_XMM, 4, X86_FLOAT_SCRATCH, x86_register(X86_SCRATCH));
    x86_emit(as, X86_TEST, 4, X86_SCRATCH, x86_register(X86_SCRATCH));
    return condition == IR_EQ ? X86_NOT_EQUAL : X86_EQUAL;
}

static void compare_integers(emitter *e, const lir_instruction *instruction)
{
    x86_assembler *as = &e->as;
    const lir_operand *right = &instruction->operands[LIR_B];
    x86_rm left = emitter_operand(e, instruction, LIR_A);
    uint32_t size = ir_storage_bytes(e->fn, instruction->test_storage);
    bool tests_bits = instruction->test == LIR_TESTS_BITS;
    if (right->location != LIR_CONSTANT)
        x86_emit(as, tests_bits ? X86_TEST : X86_CMP, size, left.base, emitter_operand(e, instruction, LIR_B));
    else if (right->node->bits == 0 && !left.is_memory && !tests_bits)
        x86_emit(as, X86_TEST, size, left.base, left);
    else
        x86_emit_immediate(as, tests_bits ? X86_TEST_IMMEDIATE : X86_CMP_IMMEDIATE, size, left,
                           (int32_t)right->node->bits);
}

static x86_rm descriptor_field(size_t offset, uint32_t index)
{
    return x86_memory(X86_SCRATCH, (int32_t)(offset + index * sizeof(rt_descriptor_id)));
}

/* The slow path of a type test: tries the cache of failed casts, and then the runtime. The scratch register holds the
 * object's descriptor. */
static void ask_runtime_about_type(emitter *e, const slow_path *path)
{
    x86_assembler *as = &e->as;
    const lir_instruction *instruction = path->instruction;
    const rt_descriptor *target = ir_descriptor(e->fn, instruction->type_test->tested_type);
    rt_descriptor_id id = rt_id_of(target);
    x86_label answered = x86_new_label(as);
    x86_emit_immediate(as, X86_CMP_IMMEDIATE, 4,
                       descriptor_field(offsetof(rt_descriptor, failed_casts), rt_cast_cache_index(id)), (int32_t)id);
    x86_jump(as, X86_EQUAL, answered);
    emitter_call_preserving(e, instruction, JIT_INSTANCE_OR_NULL, instruction->operands[LIR_A],
                            emitter_pointer_operand(e, target));
    x86_bind(as, answered);
    x86_emit(as, X86_CMP, e->word, X86_SCRATCH, x86_register(instruction->operands[LIR_A].reg));
    x86_jump(as, X86_ALWAYS, path->back);
}

/* Sets the zero flag if the test passes. */
static void test_type(emitter *e, const lir_instruction *instruction)
{
    x86_assembler *as = &e->as;
    const ir_node *test = instruction->type_test;
    rt_type *type = test->tested_type;
    abi_register object = instruction->operands[LIR_A].reg;
    rt_descriptor_id id = rt_id_of(ir_descriptor(e->fn, type));
    x86_label done = x86_new_label(as);
    if (!test->in[0]->is_non_null) {
        x86_emit_immediate(as, X86_CMP_IMMEDIATE, e->word, x86_register(object), !test->null_passes);
        x86_jump_short(as, test->null_passes ? X86_EQUAL : X86_BELOW, done);
    }

    /* An object can be cast to an array, interface or generic delegate type that is not among its ancestors. */
    bool is_by_descent = !type->element && !type->is_interface && !(type->is_delegate && type->definition);
    if (is_by_descent && type->is_sealed) {
        x86_emit_immediate(as, X86_CMP_IMMEDIATE, 4, x86_memory(object, 0), (int32_t)id);
    } else if (is_by_descent && type->depth < RT_ANCESTOR_COUNT) {
        x86_emit(as, X86_MOV, 4, X86_SCRATCH, x86_memory(object, 0));
        x86_emit_immediate(as, X86_CMP_IMMEDIATE, 4, descriptor_field(offsetof(rt_descriptor, ancestors), type->depth),
                           (int32_t)id);
    } else {
        x86_emit(as, X86_MOV, 4, X86_SCRATCH, x86_memory(object, 0));
        if (!type->is_interface) {
            x86_emit_immediate(as, X86_CMP_IMMEDIATE, 4, x86_register(X86_SCRATCH), (int32_t)id);
            x86_jump_short(as, X86_EQUAL, done);
        }
        x86_emit_immediate(as, X86_CMP_IMMEDIATE, 4,
                           descriptor_field(offsetof(rt_descriptor, cast_cache), rt_cast_cache_index(id)), (int32_t)id);
        x86_bind(as, emitter_slow_path(e, X86_NOT_EQUAL, instruction, ask_runtime_about_type));
    }
    x86_bind(as, done);
}

x86_condition emit_test(emitter *e, const lir_instruction *instruction)
{
    static const x86_condition conditions[] = {X86_EQUAL,   X86_NOT_EQUAL,     X86_LESS,  X86_GREATER_OR_EQUAL,
                                               X86_GREATER, X86_LESS_OR_EQUAL, X86_BELOW, X86_ABOVE_OR_EQUAL,
                                               X86_ABOVE,   X86_BELOW_OR_EQUAL};
    if (instruction->test == LIR_TESTS_TYPE)
        test_type(e, instruction);
    else if (ir_is_float(ir_storage_type(instruction->test_storage)))
        return compare_floats(e, instruction);
    else
        compare_integers(e, instruction);
    return conditions[instruction->condition];
}

x86_condition emit_branch_test(emitter *e, const lir_instruction *instruction, x86_label if_unordered)
{
    if (instruction->test != LIR_COMPARES || !ir_is_float(ir_storage_type(instruction->test_storage)) ||
        instruction->condition > IR_NE)
        return emit_test(e, instruction);
    x86_emit(&e->as, instruction->test_storage == IR_FLOAT32 ? X86_UCOMISS : X86_UCOMISD, 0,
             instruction->operands[LIR_A].reg, emitter_operand(e, instruction, LIR_B));
    x86_jump(&e->as, X86_PARITY, if_unordered);
    return instruction->condition == IR_EQ ? X86_EQUAL : X86_NOT_EQUAL;
}

static void make_type_object(emitter *e, const slow_path *path)
{
    emitter_call_preserving(e, path->instruction, JIT_TYPE_OBJECT, path->instruction->operands[LIR_A],
                            (lir_operand){0});
    emitter_copy(e, x86_register(path->instruction->result.reg), x86_register(X86_SCRATCH));
    x86_jump(&e->as, X86_ALWAYS, path->back);
}

void emit_type_object(emitter *e, const lir_instruction *instruction)
{
    abi_register result = instruction->result.reg;
    x86_emit(&e->as, X86_MOV, e->word, result,
             x86_memory(instruction->operands[LIR_A].reg, offsetof(rt_descriptor, type_object)));
    x86_emit(&e->as, X86_TEST, e->word, result, x86_register(result));
    x86_bind(&e->as, emitter_slow_path(e, X86_EQUAL, instruction, make_type_object));
}

void emit_truth_value(emitter *e, const lir_instruction *instruction)
{
    x86_set_if(&e->as, emit_test(e, instruction), X86_SCRATCH);
    emitter_load(e, IR_UINT8, instruction->result.reg, x86_register(X86_SCRATCH));
}

void emit_select(emitter *e, const lir_instruction *instruction)
{
    x86_condition condition = emit_test(e, instruction);
    x86_rm result = x86_register(instruction->result.reg);
    const lir_operand *chosen = &instruction->operands[LIR_C];
    const lir_operand *other = &instruction->operands[LIR_D];
    if (chosen->location == LIR_REGISTER && chosen->reg == result.base) {
        chosen = other;
        other = &instruction->operands[LIR_C];
        condition = x86_opposite(condition);
    }
    emitter_move(e, result, other);
    if (ir_is_float(instruction->node->type)) {
        x86_label done = x86_new_label(&e->as);
        x86_jump_short(&e->as, x86_opposite(condition), done);
        emitter_move(e, result, chosen);
        x86_bind(&e->as, done);
        return;
    }
    x86_rm source = chosen->location == LIR_CONSTANT ? x86_register(X86_SCRATCH) : emitter_location(e, chosen);
    emitter_move(e, source, chosen);
    x86_move_if(&e->as, condition, emitter_size_of(e, instruction->node), result.base, source);
}

static void fail_cast(emitter *e, const slow_path *path)
{
    const lir_instruction *instruction = path->instruction;
    emitter_call_preserving(e, instruction, JIT_FAIL_CAST, instruction->operands[LIR_C], instruction->operands[LIR_D]);
}

void emit_check(emitter *e, const lir_instruction *instruction)
{
    x86_condition fails = x86_opposite(emit_test(e, instruction));
    if (instruction->node->input_count > 1)
        emitter_slow_path(e, fails, instruction, fail_cast);
    else
        emitter_fault_if(e, fails, instruction, instruction->node->fault);
}
