/* The methods of System.Numerics.Vector<T>, whose 16 bytes fit one register. A vector is a struct like any other: each
 * operation loads its operands and stores its result, and the passes then keep them out of memory. An operation for
 * which the processor has no instruction is left to the method's IL, and so is throwing any exception. */
#include "jit/import/importer.h"

typedef struct vector_call {
    ir_function *fn;
    const import_call *call;
    rt_type *vector, *element;
    ir_storage lane; /* signed or unsigned, as the element type is */
    uint32_t lane_count;
} vector_call;

static bool has_float_lanes(const vector_call *v)
{
    return ir_is_float(ir_storage_type(v->lane));
}

static ir_storage signed_lane(const vector_call *v)
{
    return ir_lane_storage(ir_storage_type(v->lane), IR_PACKED_BYTES / v->lane_count);
}

static bool is_unsigned(const vector_call *v)
{
    rt_kind kind = v->element->kind;
    return kind == RT_U1 || kind == RT_U2 || kind == RT_U4 || kind == RT_U8;
}

static ir_node *broadcast(const vector_call *v, ir_node *scalar)
{
    return ir_lanes_node(v->fn, IR_BROADCAST, IR_PACKED, signed_lane(v), IR_LANES_NONE, scalar, NULL);
}

static ir_node *broadcast_sign(const vector_call *v, bool is_inverted)
{
    int64_t sign = (int64_t)(UINT64_C(1) << (8 * IR_PACKED_BYTES / v->lane_count - 1));
    return broadcast(v, ir_constant(v->fn, ir_storage_type(v->lane), is_inverted ? ~sign : sign));
}

static ir_node *combine(const vector_call *v, ir_lane_op op, ir_node *left, ir_node *right)
{
    ir_storage lane = ir_lanes_are_bitwise(op) ? IR_INT32 : signed_lane(v);
    return ir_lanes_node(v->fn, IR_LANEWISE, IR_PACKED, lane, op, left, right);
}

static ir_node *load_packed(ir_function *fn, import_location location)
{
    return ir_load(fn, IR_PACKED_LANES, location.address, location.access);
}

static import_location receiver_location(const vector_call *v)
{
    ir_node *address = import_coerce_scalar(v->fn, ir_storage_for(v->fn->word), v->call->arguments[0]);
    ir_check_not_null(v->fn, address);
    return import_at(address, 0);
}

/* An argument as a SIMD value. A scalar is broadcast to every lane. */
static ir_node *operand(const vector_call *v, uint32_t index)
{
    const rt_signature *signature = v->call->signature;
    if (index < signature->has_this)
        return load_packed(v->fn, receiver_location(v));
    import_value value =
        import_coerce(v->fn, signature->parameters[index - signature->has_this], v->call->arguments[index]);
    return value.type ? load_packed(v->fn, import_spill(v->fn, value)) : broadcast(v, value.node);
}

/* The lanes get a new slot, so that reading them one by one does not force a variable to stay in memory. */
static import_location in_new_slot(const vector_call *v, ir_node *lanes)
{
    import_location location = import_temporary(v->fn, v->vector);
    ir_store(v->fn, IR_PACKED_LANES, location.address, location.access, lanes);
    return location;
}

static ir_node *lane_at(const vector_call *v, import_location lanes, ir_node *index)
{
    ir_function *fn = v->fn;
    ir_node *distance =
        ir_binary_with(fn, IR_MUL, ir_resize(fn, fn->word, true, index), IR_PACKED_BYTES / v->lane_count);
    return ir_load(fn, v->lane, ir_binary(fn, IR_ADD, lanes.address, distance), lanes.access);
}

/* Emits a test of `holds`. If it fails, the method's own IL is called, to throw the right exception. */
static void require(const vector_call *v, ir_node *holds)
{
    ir_function *fn = v->fn;
    ir_block *passed = ir_new_block(fn, fn->current->frequency);
    ir_block *failed = ir_new_block(fn, 0);
    ir_branch(fn, holds, passed, failed);
    fn->current = failed;
    import_call call = *v->call;
    call.is_tail = false;
    call.arguments =
        arena_copy(fn->arena, call.arguments, import_argument_count(call.signature) * sizeof *call.arguments);
    call.arguments[0] = import_scalar(import_temporary(fn, v->vector).address);
    ir_call plan = {.dispatch = IR_CALL_METHOD, .method = call.method};
    import_emit_call(fn, &call, plan, NULL, NULL, NULL);
    ir_unreachable(fn);
    fn->current = passed;
}

/* The location of the elements that a call's array and index arguments give, after checking that a whole vector
 * fits. */
static import_location array_location(const vector_call *v)
{
    ir_function *fn = v->fn;
    ir_node *array = import_coerce_scalar(fn, IR_REFERENCE, v->call->arguments[1]);
    ir_node *index = import_coerce_scalar(fn, IR_INT32, v->call->arguments[2]);
    require(v, ir_compare_with(fn, IR_NE, array, 0));
    ir_node *length = ir_header_field(fn, IR_LENGTH, array);
    require(v, ir_compare(fn, IR_ULT, index, length));
    require(v, ir_compare(fn, IR_ULT, ir_binary_with(fn, IR_ADD, index, v->lane_count - 1), length));
    return import_szarray_element(fn, array, index, v->element, offsetof(rt_array, data));
}

static ir_node *greater(const vector_call *v, ir_node *left, ir_node *right)
{
    if (is_unsigned(v)) {
        left = combine(v, IR_LANES_XOR, left, broadcast_sign(v, false));
        right = combine(v, IR_LANES_XOR, right, broadcast_sign(v, false));
    }
    return combine(v, IR_LANES_GREATER, left, right);
}

static ir_node *extreme(const vector_call *v, ir_lane_op op, ir_node *left, ir_node *right)
{
    if (!is_unsigned(v) && v->fn->target_has_lane_op(op, v->lane))
        return combine(v, op, left, right);
    ir_node *takes_left = op == IR_LANES_MAX ? greater(v, left, right) : greater(v, right, left);
    return combine(v, IR_LANES_XOR, right, combine(v, IR_LANES_AND, takes_left, combine(v, IR_LANES_XOR, left, right)));
}

/* Adds the lanes in order, from zero, as the IL does. */
static ir_node *sum_of_lanes(const vector_call *v, ir_node *lanes)
{
    import_location location = in_new_slot(v, lanes);
    ir_node *sum = ir_constant(v->fn, ir_storage_type(v->lane), 0);
    for (uint32_t i = 0; i < v->lane_count; i++)
        sum = ir_binary(v->fn, IR_ADD, sum, lane_at(v, location, ir_constant(v->fn, IR_I32, i)));
    return import_coerce_scalar(v->fn, v->lane, import_scalar(sum));
}

static ir_node *is_all_ones(const vector_call *v, ir_node *mask)
{
    ir_node *bits = ir_lanes_node(v->fn, IR_LANE_SIGNS, IR_I32, IR_INT8, IR_LANES_NONE, mask, NULL);
    return ir_compare_with(v->fn, IR_EQ, bits, (1 << IR_PACKED_BYTES) - 1);
}

static ir_lane_op lane_op_of(jit_intrinsic intrinsic)
{
    static const ir_lane_op ops[JIT_INTRINSIC_COUNT] = {
        [JIT_LANES_ADD] = IR_LANES_ADD,     [JIT_LANES_SUBTRACT] = IR_LANES_SUB,    [JIT_LANES_MULTIPLY] = IR_LANES_MUL,
        [JIT_LANES_DOT] = IR_LANES_MUL,     [JIT_LANES_DIVIDE] = IR_LANES_DIV,      [JIT_LANES_SQRT] = IR_LANES_SQRT,
        [JIT_LANES_AND] = IR_LANES_AND,     [JIT_LANES_OR] = IR_LANES_OR,           [JIT_LANES_XOR] = IR_LANES_XOR,
        [JIT_LANES_EQUAL] = IR_LANES_EQUAL, [JIT_LANES_ALL_EQUAL] = IR_LANES_EQUAL,
    };
    return ops[intrinsic];
}

static bool is_supported(const vector_call *v, jit_intrinsic intrinsic)
{
    ir_lane_op op = lane_op_of(intrinsic);
    /* Abs must throw for the least integer, so integer lanes are left to the IL. */
    if (intrinsic == JIT_LANES_ABS)
        return has_float_lanes(v);
    return op == IR_LANES_NONE || ir_lanes_are_bitwise(op) || v->fn->target_has_lane_op(op, signed_lane(v));
}

/* Gives a vector or a scalar; NULL for a method that returns nothing. */
static ir_node *expand(const vector_call *v, jit_intrinsic intrinsic)
{
    ir_function *fn = v->fn;
    if (intrinsic == JIT_LANES_FROM_SCALAR || intrinsic == JIT_LANES_FROM_ARRAY || intrinsic == JIT_LANES_TO_ARRAY) {
        import_location own = receiver_location(v);
        import_location elements = intrinsic == JIT_LANES_FROM_SCALAR ? own : array_location(v);
        import_location to = intrinsic == JIT_LANES_TO_ARRAY ? elements : own;
        ir_node *lanes = intrinsic == JIT_LANES_FROM_SCALAR
                             ? operand(v, 1)
                             : load_packed(fn, intrinsic == JIT_LANES_TO_ARRAY ? own : elements);
        ir_store(fn, IR_PACKED_LANES, to.address, to.access, lanes);
        return NULL;
    }
    ir_node *left = operand(v, 0);
    if (intrinsic == JIT_LANES_ITEM) {
        ir_node *index = import_coerce_scalar(fn, IR_INT32, v->call->arguments[1]);
        require(v, ir_compare_with(fn, IR_ULT, index, v->lane_count));
        return lane_at(v, in_new_slot(v, left), index);
    }
    ir_node *right = import_argument_count(v->call->signature) > 1 ? operand(v, 1) : left;
    switch (intrinsic) {
    case JIT_LANES_ABS:
        return combine(v, IR_LANES_AND, left, broadcast_sign(v, true));
    case JIT_LANES_LESS:
        return greater(v, right, left);
    case JIT_LANES_GREATER:
        return greater(v, left, right);
    case JIT_LANES_MIN:
    case JIT_LANES_MAX:
        return extreme(v, intrinsic == JIT_LANES_MIN ? IR_LANES_MIN : IR_LANES_MAX, left, right);
    default: {
        ir_node *lanes = combine(v, lane_op_of(intrinsic), left, right);
        return intrinsic == JIT_LANES_DOT         ? sum_of_lanes(v, lanes)
               : intrinsic == JIT_LANES_ALL_EQUAL ? is_all_ones(v, lanes)
                                                  : lanes;
    }
    }
}

bool import_simd_method(ir_function *fn, jit_intrinsic intrinsic, const import_call *call, import_value *result)
{
    rt_type *vector = call->method->owner;
    rt_type *element = vector->arguments[0];
    bool is_number = element->kind >= RT_I1 && element->kind <= RT_R8 && !element->is_enum;
    if (!fn->target_has_lane_op || !is_number || !rt_load_layout(vector) || vector->value.size_bytes != IR_PACKED_BYTES)
        return false;
    vector_call v = {
        fn, call, vector, element, ir_number_storage(element->kind), IR_PACKED_BYTES / abi_value_bytes(element)};
    if (!is_supported(&v, intrinsic))
        return false;
    ir_node *node = expand(&v, intrinsic);
    *result = node && node->type == IR_PACKED ? (import_value){.node = in_new_slot(&v, node).address, .type = vector}
                                              : import_scalar(node);
    return true;
}
