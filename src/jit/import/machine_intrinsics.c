/* Expands the methods that stand for one x86 instruction, by the recipes of jit/simd_methods.h. */
#include "jit/import/importer.h"
#include "jit/lanes.h"
#include "jit/x86/instruction_nodes.h"

enum { ARGUMENT_LIMIT = 5 };

typedef struct machine_call {
    ir_function *fn;
    jit_instruction how;
    const rt_signature *signature;
    ir_type result;
    ir_node *in[ARGUMENT_LIMIT + 1]; /* ends with NULL */
    uint32_t count;
} machine_call;

static bool is_address(const machine_call *m, uint32_t index)
{
    return m->signature->parameters[index]->kind == RT_POINTER;
}

static ir_node *checked(const machine_call *m, ir_node *address)
{
    ir_check_not_null(m->fn, address);
    return address;
}

/* How the elements of a vector, the target of a pointer, or a number are stored. */
static ir_storage element_storage(const machine_call *m, const rt_type *type)
{
    return ir_leaf_storage(m->fn, type->kind == RT_POINTER ? type->element
                                  : type->simd_bytes       ? import_lane_element(m->fn, type)
                                                           : type);
}

static uint32_t element_bytes(const machine_call *m, const rt_type *type)
{
    return ir_storage_bytes(m->fn, element_storage(m, type));
}

static ir_node *in_lowest_lane(ir_function *fn, ir_storage storage, ir_node *value)
{
    return ir_with_lane(fn, ir_constant(fn, IR_PACKED, 0), storage, 0, value);
}

/* Loads one element for each lane of the result, and no more. */
static ir_node *load_source(const machine_call *m, uint32_t index)
{
    const rt_type *result = m->signature->result;
    uint32_t size_bytes =
        result->simd_bytes / element_bytes(m, result) * element_bytes(m, m->signature->parameters[index]);
    ir_storage storage = size_bytes == IR_VECTOR_BYTES   ? IR_VECTOR_LANES
                         : size_bytes == IR_PACKED_BYTES ? IR_PACKED_LANES
                                                         : ir_lane_storage(IR_I32, size_bytes);
    ir_node *loaded = ir_load(m->fn, storage, checked(m, m->in[index]), ir_at(0));
    return ir_is_simd(loaded->type) ? loaded : in_lowest_lane(m->fn, storage, loaded);
}

static ir_node *plain_instruction(machine_call *m, uint8_t immediate)
{
    x86_instruction_info row = x86_instructions[m->how.id];
    if (row.form == X86_UNARY && is_address(m, 0))
        m->in[0] = load_source(m, 0);
    if (row.form == X86_BINARY && m->count == 1) /* a scalar operation, whose upper lanes are its operand's */
        m->in[1] = m->in[0];
    if (m->how.recipe == JIT_SWAPPED)
        return X86_NODE(m->fn, m->how.id, m->result, immediate, m->in[1], m->in[0]);
    if (row.form == X86_ACCUMULATING) {
        ir_instruction sized = {m->how.id, 0, (uint8_t)abi_value_bytes(m->signature->parameters[1])};
        return x86_sized_node_of(m->fn, sized, m->result, m->in);
    }
    return x86_node_of(m->fn, m->how.id, m->result, immediate, m->in);
}

static ir_node *lowest_element(const machine_call *m)
{
    ir_storage storage = element_storage(m, m->signature->parameters[0]);
    if (is_address(m, 0))
        return ir_load(m->fn, storage, checked(m, m->in[0]), ir_at(0));
    return ir_is_simd(m->in[0]->type) ? ir_lane(m->fn, m->in[0], storage, 0) : m->in[0];
}

/* The offset of a part of a vector. The instructions ignore an index's excess bits. */
static uint32_t offset_of_part(const machine_call *m, ir_storage part, uint8_t index)
{
    return index * ir_storage_bytes(m->fn, part) % ir_type_bytes(m->fn, m->in[0]->type);
}

static ir_node *get_lane(const machine_call *m, uint8_t immediate)
{
    ir_function *fn = m->fn;
    if (!is_address(m, 0)) {
        ir_storage part = ir_leaf_storage(fn, m->signature->result);
        return ir_lane(fn, m->in[0], part, offset_of_part(m, part, immediate));
    }
    ir_storage part = m->how.has_immediate ? IR_FLOAT64 : element_storage(m, m->signature->parameters[0]);
    return ir_store(fn, part, checked(m, m->in[0]), ir_at(0), ir_lane(fn, m->in[1], part, immediate));
}

static ir_node *set_lane(const machine_call *m, uint8_t immediate)
{
    ir_function *fn = m->fn;
    if (is_address(m, 1))
        return ir_with_lane(fn, m->in[0], IR_FLOAT64, immediate,
                            ir_load(fn, IR_FLOAT64, checked(m, m->in[1]), ir_at(0)));
    ir_storage part = ir_leaf_storage(fn, m->signature->parameters[1]);
    return ir_with_lane(fn, m->in[0], part, offset_of_part(m, part, immediate), m->in[1]);
}

static ir_node *broadcast_half(const machine_call *m)
{
    ir_node *half = ir_load(m->fn, IR_PACKED_LANES, checked(m, m->in[0]), ir_at(0));
    ir_node *lower = ir_with_lane(m->fn, ir_constant(m->fn, IR_VECTOR, 0), IR_PACKED_LANES, 0, half);
    return ir_with_lane(m->fn, lower, IR_PACKED_LANES, IR_PACKED_BYTES, half);
}

static ir_node *compare_lowest(const machine_call *m)
{
    static const ir_condition conditions[] = {
        [X86_IS_EQUAL] = IR_EQ,     [X86_IS_LESS] = IR_LT,     [X86_IS_AT_MOST] = IR_LE,
        [X86_IS_NOT_EQUAL] = IR_NE, [X86_IS_AT_LEAST] = IR_GE, [X86_IS_GREATER] = IR_GT};
    ir_storage lane = element_storage(m, m->signature->parameters[0]);
    ir_node *left = ir_lane(m->fn, m->in[0], lane, 0);
    return ir_compare(m->fn, conditions[m->how.immediate], left, ir_lane(m->fn, m->in[1], lane, 0));
}

/* Tests the bits of the second operand where the first has ones or, with X86_VPANDN, zeros. */
static ir_node *test_bits(const machine_call *m, x86_instruction id, ir_condition condition)
{
    ir_function *fn = m->fn;
    ir_storage lane = element_storage(m, m->signature->parameters[0]);
    ir_node *bits = x86_binary_node(fn, id, m->in[0], m->in[1]);
    if (ir_is_float(ir_storage_type(lane)))
        return ir_compare_with(fn, condition, ir_lane_signs(fn, ir_storage_bytes(fn, lane), bits), 0);
    ir_node *zeros = ir_lane_signs(fn, 1, x86_binary_node(fn, X86_VPCMPEQB, bits, ir_constant(fn, bits->type, 0)));
    return ir_compare_with(fn, condition, zeros, (INT64_C(1) << ir_type_bytes(fn, bits->type)) - 1);
}

static ir_node *bit_field(const machine_call *m)
{
    ir_function *fn = m->fn;
    ir_node *control =
        m->count == 2 ? m->in[1] : ir_binary(fn, IR_OR, m->in[1], ir_binary_with(fn, IR_SHL, m->in[2], 8));
    return X86_NODE(fn, X86_BEXTR, m->result, 0, ir_resize(fn, m->result, true, control), m->in[0]);
}

static ir_node *multiply_wide(const machine_call *m)
{
    ir_function *fn = m->fn;
    if (m->count == 3)
        ir_store(fn, ir_storage_for(m->result), checked(m, m->in[2]), ir_at(0),
                 ir_binary(fn, IR_MUL, m->in[0], m->in[1]));
    return ir_binary_as(fn, IR_MUL_HIGH, true, m->in[0], m->in[1]);
}

static ir_node *gather(const machine_call *m, uint8_t scale)
{
    static const x86_instruction ids[2][2] = {{X86_VPGATHERDD, X86_VPGATHERDQ}, {X86_VPGATHERQD, X86_VPGATHERQQ}};
    bool has_mask = m->count > 2;
    x86_instruction id = ids[element_bytes(m, m->signature->parameters[1 + has_mask]) == sizeof(int64_t)]
                            [element_bytes(m, m->signature->result) == sizeof(int64_t)];
    return X86_NODE(m->fn, id, m->result, (uint8_t)__builtin_ctz(scale), m->in[has_mask], m->in[1 + has_mask],
                    has_mask ? m->in[0] : ir_constant(m->fn, m->result, 0),
                    has_mask ? m->in[3] : ir_repeated(m->fn, m->result, 1, UINT8_MAX));
}

static ir_node *expand(machine_call m, uint8_t immediate)
{
    ir_function *fn = m.fn;
    const rt_type *result = m.signature->result;
    switch (m.how.recipe) {
    case JIT_LOAD:
        return load_source(&m, 0);
    case JIT_STORE:
        assert(m.count == 2);
        return ir_store(fn, ir_storage_for(m.in[1]->type), checked(&m, m.in[0]), ir_at(0), m.in[1]);
    case JIT_FROM_LOWEST:
        return in_lowest_lane(fn, element_storage(&m, result), lowest_element(&m));
    case JIT_GET_LANE:
        return get_lane(&m, immediate);
    case JIT_SET_LANE:
        return set_lane(&m, immediate);
    case JIT_BROADCAST:
        return ir_broadcast(fn, m.result, element_storage(&m, result), lowest_element(&m));
    case JIT_BROADCAST_HALF:
        return broadcast_half(&m);
    case JIT_COMPARE_LOWEST:
        return compare_lowest(&m);
    case JIT_TEST_NONE:
    case JIT_TEST_ALL:
        return test_bits(&m, m.how.recipe == JIT_TEST_NONE ? X86_VPAND : X86_VPANDN, IR_EQ);
    case JIT_TEST_MIXED: {
        ir_node *has_some = test_bits(&m, X86_VPAND, IR_NE);
        return ir_binary(fn, IR_AND, has_some, test_bits(&m, X86_VPANDN, IR_NE));
    }
    case JIT_BIT_FIELD:
        return bit_field(&m);
    case JIT_MULTIPLY_WIDE:
        return multiply_wide(&m);
    case JIT_GATHER:
        return gather(&m, immediate);
    default:
        return plain_instruction(&m, immediate);
    }
}

static import_value as_result(const machine_call *m, ir_node *node)
{
    rt_type *type = m->signature->result;
    return type->simd_bytes ? import_struct_of(m->fn, type, &node) : import_scalar(type->kind == RT_VOID ? NULL : node);
}

static bool takes_immediate(const machine_call *m)
{
    bool has_one = m->how.recipe == JIT_GET_LANE ? m->count == 2 && !is_address(m, 0)
                   : m->how.recipe == JIT_SET_LANE
                       ? m->count == 3
                       : m->how.recipe == JIT_GATHER || (x86_instructions[m->how.id].traits & X86_IB);
    return has_one && !m->how.has_immediate;
}

/* Only the predicate of a comparison is an enum. */
static uint32_t immediate_limit(const machine_call *m)
{
    return m->signature->parameters[m->count]->is_enum ? X86_PREDICATE_COUNT : UINT8_MAX + 1;
}

static bool is_valid_immediate(const machine_call *m, int64_t value)
{
    return m->how.recipe == JIT_GATHER ? value == 1 || value == 2 || value == 4 || value == 8
                                       : value < immediate_limit(m);
}

/* The method's own code, for a caller whose immediate is not constant: a copy of the instruction for each value. */
static import_value expand_for_each_immediate(const machine_call *m, ir_node *immediate)
{
    ir_function *fn = m->fn;
    uint32_t count = immediate_limit(m);
    ir_check(fn, ir_compare_with(fn, IR_ULT, immediate, count), JIT_ARGUMENT_OUT_OF_RANGE);
    import_join join = {.block = ir_new_block(fn, fn->current->frequency)};
    ir_block *choice = fn->current;
    for (uint32_t i = 0; i < count; i++)
        ir_add_edge(fn, choice, ir_new_block(fn, choice->frequency / (float)count));
    import_end_with_choice(fn, IR_SWITCH, immediate);
    for (uint32_t i = 0; i < count; i++) {
        fn->current = choice->successors.items[i];
        import_jump_to_join(fn, &join, as_result(m, expand(*m, (uint8_t)i)));
    }
    return import_finish_join(fn, &join, m->signature->result);
}

import_value import_machine_intrinsic(ir_function *fn, jit_instruction how, const import_call *call)
{
    const rt_signature *signature = call->signature;
    machine_call m = {.fn = fn, .how = how, .signature = signature, .count = signature->parameter_count};
    assert(m.count > 0 && m.count <= ARGUMENT_LIMIT);
    m.result = signature->result->kind == RT_VOID ? IR_VOID : ir_storage_type(ir_leaf_storage(fn, signature->result));
    for (uint32_t i = 0; i < m.count; i++) {
        import_value argument = import_coerce(fn, signature->parameters[i], call->arguments[i]);
        m.in[i] = argument.type ? argument.leaves[0] : argument.node;
    }
    if (!takes_immediate(&m))
        return as_result(&m, expand(m, how.immediate));
    ir_node *immediate = m.in[--m.count];
    m.in[m.count] = NULL;
    if (ir_is_constant(immediate) && is_valid_immediate(&m, immediate->bits))
        return as_result(&m, expand(m, (uint8_t)immediate->bits));
    /* A gather's own IL chooses among the four scales. */
    if (call->method == fn->request->method && how.recipe != JIT_GATHER)
        return expand_for_each_immediate(&m, immediate);
    return import_emit_call(fn, call, (ir_call){.dispatch = IR_CALL_METHOD, .method = call->method}, NULL, NULL, NULL);
}
