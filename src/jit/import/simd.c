/* Expands the methods of the class libraries' vector types, which jit/simd_methods.h lists. An overload or an element
 * type for which there is no short sequence of instructions is left to the method's IL, and so is throwing any
 * exception. */
#include "jit/fold.h"
#include "jit/import/importer.h"
#include "jit/lanes.h"

typedef struct vector_call {
    ir_function *fn;
    const import_call *call;
    jit_intrinsic intrinsic;
    rt_type *result;
    uint32_t first, operand_count; /* the arguments that are operands: all but a constructor's `this` */
    rt_type *vector;               /* the first operand that is one, or else the result or the method's owner */
    ir_type type;
    ir_lane_type lane;
    ir_storage element; /* as a load would extend it */
    uint32_t lane_bytes, lane_count;
} vector_call;

rt_type *import_lane_element(const ir_function *fn, const rt_type *vector)
{
    rt_type *element = vector->argument_count ? vector->arguments[0] : rt_primitive(fn->runtime->world, RT_R4);
    return element->kind >= RT_I1 && element->kind <= RT_U && !element->is_enum ? element : NULL;
}

static rt_type *operand_type(const vector_call *v, uint32_t index)
{
    const rt_signature *signature = v->call->signature;
    index += v->first;
    return index < signature->has_this ? v->call->method->owner : signature->parameters[index - signature->has_this];
}

static import_location receiver_location(const vector_call *v)
{
    ir_node *address = import_coerce_scalar(v->fn, ir_storage_for(v->fn->word), v->call->arguments[0]);
    ir_check_not_null(v->fn, address);
    return import_at(address, 0);
}

static ir_node *operand(const vector_call *v, uint32_t index)
{
    rt_type *type = operand_type(v, index);
    import_value value = v->first + index < v->call->signature->has_this
                             ? import_load(v->fn, type, receiver_location(v))
                             : import_coerce(v->fn, type, v->call->arguments[v->first + index]);
    return value.type ? value.leaves[0] : value.node;
}

static ir_node *vector_operand(const vector_call *v, uint32_t index)
{
    ir_node *node = operand(v, index);
    return ir_is_simd(node->type) ? node : ir_broadcast(v->fn, v->type, v->lane.storage, node);
}

static ir_node *zero(const vector_call *v)
{
    return ir_constant(v->fn, v->type, 0);
}

static ir_node *number(const vector_call *v, int32_t value)
{
    ir_type type = ir_storage_type(v->element);
    return ir_is_float(type) ? ir_float(v->fn, type, value) : ir_constant(v->fn, type, value);
}

static ir_node *lanewise(const vector_call *v, ir_lane_op op, ir_node *left, ir_node *right)
{
    return ir_lanewise(v->fn, op, v->lane, left, right);
}

/* Clears the lanes that a vector of two or three floats does not have. */
static ir_node *without_spare_lanes(const vector_call *v, ir_node *vector)
{
    return ir_with_lane(v->fn, zero(v), ir_leaf_storage(v->fn, v->vector), 0, vector);
}

/* Emits a test of `holds`. If it fails, the method's own IL is called, to throw the right exception. */
static void require(const vector_call *v, ir_node *holds)
{
    ir_function *fn = v->fn;
    if (ir_equals(holds, 1))
        return;
    ir_block *passed = ir_new_block(fn, fn->current->frequency);
    ir_block *failed = ir_new_block(fn, 0);
    ir_branch(fn, holds, passed, failed);
    fn->current = failed;
    import_call call = *v->call;
    call.is_tail = false;
    call.arguments =
        arena_copy(fn->arena, call.arguments, import_argument_count(call.signature) * sizeof *call.arguments);
    if (call.signature->has_this) /* so that the real one need not be in memory */
        call.arguments[0] = import_scalar(import_temporary(fn, v->vector).address);
    import_emit_call(fn, &call, (ir_call){.dispatch = IR_CALL_METHOD, .method = call.method}, NULL, NULL, NULL);
    ir_unreachable(fn);
    fn->current = passed;
}

/* Making vectors, and moving them. Each expander gives the result, or NULL to leave the call to the IL. */

static ir_node *constant(const vector_call *v)
{
    ir_node *indexes = zero(v);
    switch (v->intrinsic) {
    case JIT_LANES_COUNT:
        return ir_constant(v->fn, IR_I32, v->lane_count);
    case JIT_LANES_SUPPORTED:
        return ir_constant(v->fn, IR_I32, true);
    case JIT_LANES_ONE:
        return ir_broadcast(v->fn, v->type, v->lane.storage, number(v, 1));
    case JIT_LANES_ALL_BITS:
        return ir_repeated(v->fn, v->type, 1, UINT8_MAX);
    case JIT_LANES_INDEXES:
        for (uint32_t i = 1; i < v->lane_count; i++)
            indexes = ir_with_lane(v->fn, indexes, v->element, i * v->lane_bytes, number(v, (int32_t)i));
        return indexes;
    default:
        return zero(v);
    }
}

static ir_node *create(const vector_call *v)
{
    uint32_t filled_bytes = 0;
    for (uint32_t i = 0; i < v->operand_count; i++) {
        const rt_type *part = operand_type(v, i);
        if (part->kind > RT_U && (!part->simd_bytes || filled_bytes % IR_PACKED_BYTES))
            return NULL;
        filled_bytes += abi_value_bytes(part);
    }
    ir_type type = ir_storage_type(ir_leaf_storage(v->fn, v->result));
    if (filled_bytes == v->lane_bytes && v->intrinsic == JIT_LANES_CREATE)
        return ir_broadcast(v->fn, type, v->lane.storage, operand(v, 0));
    bool repeats = v->operand_count == 1 && 2 * filled_bytes == v->result->simd_bytes && operand_type(v, 0)->simd_bytes;
    ir_node *vector = ir_constant(v->fn, type, 0);
    for (uint32_t i = 0, offset = 0; i < v->operand_count + repeats; i++) {
        const rt_type *part = operand_type(v, repeats ? 0 : i);
        vector = ir_with_lane(v->fn, vector, ir_leaf_storage(v->fn, part), offset, operand(v, repeats ? 0 : i));
        offset += abi_value_bytes(part);
    }
    return vector;
}

static ir_node *cast(const vector_call *v)
{
    ir_storage from = ir_leaf_storage(v->fn, v->vector), to = ir_leaf_storage(v->fn, v->result);
    bool may_have_spare_lanes = v->intrinsic == JIT_LANES_CAST_UNSAFE && to != IR_VECTOR_LANES;
    if (to <= from || may_have_spare_lanes)
        return ir_lane(v->fn, operand(v, 0), to, 0);
    return ir_with_lane(v->fn, ir_constant(v->fn, ir_storage_type(to), 0), from, 0, operand(v, 0));
}

static import_location pointed_location(const vector_call *v, uint32_t index)
{
    ir_function *fn = v->fn;
    ir_node *address = operand(v, index);
    if (index + 1 < v->operand_count)
        address = ir_binary(fn, IR_ADD, address, ir_binary_with(fn, IR_MUL, operand(v, index + 1), v->lane_bytes));
    ir_check_not_null(fn, address);
    return import_at(address, 0);
}

static import_location array_location(const vector_call *v, uint32_t index)
{
    ir_function *fn = v->fn;
    ir_node *array = operand(v, index), *start = operand(v, index + 1);
    require(v, ir_compare_with(fn, IR_NE, array, 0));
    ir_node *length = ir_header_field(fn, IR_LENGTH, array);
    require(v, ir_compare(fn, IR_ULT, start, length));
    require(v, ir_compare(fn, IR_ULT, ir_binary_with(fn, IR_ADD, start, v->lane_count - 1), length));
    return import_szarray_element(fn, array, start, import_lane_element(fn, v->vector), offsetof(rt_array, data));
}

static ir_node *load(const vector_call *v)
{
    import_location from = v->intrinsic == JIT_LANES_LOAD ? pointed_location(v, 0) : array_location(v, 0);
    return import_load(v->fn, v->vector, from).leaves[0];
}

static ir_node *store(const vector_call *v)
{
    ir_node *vector = operand(v, 0);
    import_location to = v->intrinsic == JIT_LANES_STORE ? pointed_location(v, 1) : array_location(v, 1);
    import_store(v->fn, v->vector, to, import_struct_of(v->fn, v->vector, &vector));
    return vector;
}

/* A lane whose index is not known is reached in a copy. */
static ir_node *item(const vector_call *v)
{
    ir_function *fn = v->fn;
    bool sets = v->intrinsic == JIT_LANES_WITH_ITEM;
    ir_node *vector = operand(v, 0);
    ir_node *index = v->operand_count > 1 ? operand(v, 1) : ir_constant(fn, IR_I32, 0);
    if (ir_is_constant(index) && ir_unsigned_bits(index) < v->lane_count) {
        uint32_t offset = (uint32_t)index->bits * v->lane_bytes;
        return sets ? ir_with_lane(fn, vector, v->element, offset, operand(v, 2))
                    : ir_lane(fn, vector, v->element, offset);
    }
    require(v, ir_compare_with(fn, IR_ULT, index, v->lane_count));
    import_location copy = import_spill(fn, import_struct_of(fn, v->vector, &vector));
    ir_node *distance = ir_binary_with(fn, IR_MUL, ir_resize(fn, fn->word, true, index), v->lane_bytes);
    ir_node *address = ir_binary(fn, IR_ADD, copy.address, distance);
    if (!sets)
        return ir_load(fn, v->element, address, ir_at(0));
    ir_store(fn, v->element, address, ir_at(0), operand(v, 2));
    return import_load(fn, v->vector, copy).leaves[0];
}

static ir_node *half(const vector_call *v)
{
    uint32_t offset = v->intrinsic == JIT_LANES_WITH_LOWER_HALF ? 0 : IR_PACKED_BYTES;
    ir_node *vector = operand(v, 0);
    return v->operand_count == 1 ? ir_lane(v->fn, vector, IR_PACKED_LANES, offset)
                                 : ir_with_lane(v->fn, vector, IR_PACKED_LANES, offset, operand(v, 1));
}

/* Computing with vectors. */

typedef ir_node *expander(const vector_call *v);

typedef struct method_row {
    expander *expand;
    ir_lane_op op;
    enum { IS_SWAPPED = 1, ASKS_ANY = 2, IS_NEGATED = 4 } traits;
} method_row;

static const method_row *row_of(jit_intrinsic intrinsic);

static ir_node *arithmetic(const vector_call *v)
{
    const method_row *row = row_of(v->intrinsic);
    if (v->operand_count != (row->op >= IR_LANES_SQRT ? 1 : 2) ||
        (v->intrinsic == JIT_LANES_FLOAT_ABS && !ir_lanes_are_floats(v->lane)))
        return NULL;
    ir_node *left = vector_operand(v, 0);
    return lanewise(v, row->op, left, v->operand_count > 1 ? vector_operand(v, 1) : NULL);
}

/* Where the operands are equal they are combined bit by bit, which chooses the right zero. Where the left is NaN it is
 * kept, and where only the right is, the plain instruction gives it. */
static ir_node *ieee_extreme(const vector_call *v)
{
    if (!ir_lanes_are_floats(v->lane))
        return arithmetic(v);
    ir_lane_op op = row_of(v->intrinsic)->op;
    ir_node *left = operand(v, 0), *right = operand(v, 1);
    ir_node *zeros = lanewise(v, op == IR_LANES_MIN ? IR_LANES_OR : IR_LANES_AND, left, right);
    ir_node *are_equal = lanewise(v, IR_LANES_EQUAL, left, right);
    ir_node *ordered = ir_select_bits(v->fn, are_equal, zeros, lanewise(v, op, left, right));
    return ir_select_bits(v->fn, lanewise(v, IR_LANES_EQUAL, left, left), ordered, left);
}

static ir_node *comparison(const vector_call *v)
{
    ir_function *fn = v->fn;
    const method_row *row = row_of(v->intrinsic);
    if (v->operand_count != 2 || !operand_type(v, 1)->simd_bytes)
        return NULL;
    ir_node *left = operand(v, row->traits & IS_SWAPPED), *right = operand(v, !(row->traits & IS_SWAPPED));
    ir_node *mask = lanewise(v, row->op, left, right);
    if (v->result->simd_bytes)
        return mask;
    uint32_t step_bytes = v->lane_bytes == sizeof(int16_t) ? 1 : v->lane_bytes;
    int64_t all = (INT64_C(1) << v->vector->simd_bytes / step_bytes) - 1;
    ir_node *signs = ir_lane_signs(fn, step_bytes, mask);
    if (v->vector->simd_bytes < IR_PACKED_BYTES)
        signs = ir_binary_with(fn, IR_AND, signs, all);
    return ir_compare_with(fn, row->traits & (ASKS_ANY | IS_NEGATED) ? IR_NE : IR_EQ, signs,
                           row->traits & ASKS_ANY ? 0 : all);
}

static ir_node *shift(const vector_call *v)
{
    ir_lane_op op = row_of(v->intrinsic)->op;
    ir_node *vector = operand(v, 0), *count = operand(v, 1);
    if (ir_is_simd(count->type))
        return lanewise(
            v, op, vector,
            lanewise(v, IR_LANES_AND, count, ir_repeated(v->fn, v->type, v->lane_bytes, 8 * v->lane_bytes - 1)));
    return ir_shift_lanes(v->fn, op == IR_LANES_SAR && v->lane.is_unsigned ? IR_LANES_SHR : op, v->lane_bytes, vector,
                          count);
}

static ir_node *widen(const vector_call *v)
{
    return ir_widen_lanes(v->fn, v->lane, operand(v, 0), v->intrinsic == JIT_LANES_WIDEN_UPPER);
}

static ir_node *narrowed_operand(const vector_call *v, uint32_t index)
{
    ir_node *vector = operand(v, index);
    if (v->intrinsic == JIT_LANES_NARROW)
        return vector;
    uint64_t greatest = (UINT64_C(1) << (4 * v->lane_bytes - !v->lane.is_unsigned)) - 1;
    vector = lanewise(v, IR_LANES_MIN, vector, ir_repeated(v->fn, v->type, v->lane_bytes, greatest));
    return v->lane.is_unsigned
               ? vector
               : lanewise(v, IR_LANES_MAX, vector, ir_repeated(v->fn, v->type, v->lane_bytes, ~greatest));
}

static ir_node *narrow(const vector_call *v)
{
    if (v->intrinsic == JIT_LANES_NARROW_SATURATING && ir_lanes_are_floats(v->lane))
        return NULL;
    ir_node *lower = narrowed_operand(v, 0);
    return ir_narrow_lanes(v->fn, v->lane, lower, narrowed_operand(v, 1));
}

static ir_node *shuffle(const vector_call *v)
{
    if (v->operand_count != 2 || v->vector->simd_bytes < IR_PACKED_BYTES || !operand_type(v, 1)->simd_bytes)
        return NULL;
    return ir_shuffle_lanes(v->fn, v->lane_bytes, operand(v, 0), operand(v, 1),
                            v->intrinsic == JIT_LANES_SHUFFLE_NATIVE);
}

static ir_node *select_bits(const vector_call *v)
{
    return ir_select_bits(v->fn, operand(v, 0), operand(v, 1), operand(v, 2));
}

static ir_node *multiply_add(const vector_call *v)
{
    if (ir_lanes_are_floats(v->lane))
        return ir_fused_multiply_add(v->fn, v->lane.storage, operand(v, 0), operand(v, 1), operand(v, 2));
    return lanewise(v, IR_LANES_ADD, lanewise(v, IR_LANES_MUL, operand(v, 0), operand(v, 1)), operand(v, 2));
}

static ir_node *signs(const vector_call *v)
{
    return ir_lane_signs(v->fn, v->lane_bytes, without_spare_lanes(v, operand(v, 0)));
}

static ir_node *sum(const vector_call *v)
{
    ir_node *terms = operand(v, 0);
    if (v->operand_count == 2)
        terms = lanewise(v, IR_LANES_MUL, terms, operand(v, 1));
    if (v->intrinsic == JIT_LANES_SUM || !ir_lanes_are_floats(v->lane))
        return ir_sum_lanes(v->fn, v->lane, without_spare_lanes(v, terms));
    ir_node *total = number(v, 0);
    for (uint32_t i = 0; i < v->lane_count; i++)
        total = ir_binary(v->fn, IR_ADD, total, ir_lane(v->fn, terms, v->element, i * v->lane_bytes));
    return total;
}

static const method_row *row_of(jit_intrinsic intrinsic)
{
    static const method_row rows[JIT_INTRINSIC_COUNT] = {
        [JIT_LANES_COUNT] = {.expand = constant},
        [JIT_LANES_SUPPORTED] = {.expand = constant},
        [JIT_LANES_ZERO] = {.expand = constant},
        [JIT_LANES_ONE] = {.expand = constant},
        [JIT_LANES_ALL_BITS] = {.expand = constant},
        [JIT_LANES_INDEXES] = {.expand = constant},
        [JIT_LANES_CREATE] = {.expand = create},
        [JIT_LANES_CREATE_SCALAR] = {.expand = create},
        [JIT_LANES_CAST] = {.expand = cast},
        [JIT_LANES_CAST_UNSAFE] = {.expand = cast},
        [JIT_LANES_LOAD] = {.expand = load},
        [JIT_LANES_FROM_ARRAY] = {.expand = load},
        [JIT_LANES_STORE] = {.expand = store},
        [JIT_LANES_TO_ARRAY] = {.expand = store},
        [JIT_LANES_ITEM] = {.expand = item},
        [JIT_LANES_WITH_ITEM] = {.expand = item},
        [JIT_LANES_UPPER_HALF] = {.expand = half},
        [JIT_LANES_WITH_LOWER_HALF] = {.expand = half},
        [JIT_LANES_WITH_UPPER_HALF] = {.expand = half},
        [JIT_LANES_ADD] = {arithmetic, IR_LANES_ADD, 0},
        [JIT_LANES_SUBTRACT] = {arithmetic, IR_LANES_SUB, 0},
        [JIT_LANES_MULTIPLY] = {arithmetic, IR_LANES_MUL, 0},
        [JIT_LANES_DIVIDE] = {arithmetic, IR_LANES_DIV, 0},
        [JIT_LANES_ADD_SATURATING] = {arithmetic, IR_LANES_ADD_SATURATING, 0},
        [JIT_LANES_SUBTRACT_SATURATING] = {arithmetic, IR_LANES_SUB_SATURATING, 0},
        [JIT_LANES_AND] = {arithmetic, IR_LANES_AND, 0},
        [JIT_LANES_OR] = {arithmetic, IR_LANES_OR, 0},
        [JIT_LANES_XOR] = {arithmetic, IR_LANES_XOR, 0},
        [JIT_LANES_AND_NOT] = {arithmetic, IR_LANES_AND_NOT, 0},
        [JIT_LANES_MIN] = {arithmetic, IR_LANES_MIN, 0},
        [JIT_LANES_MAX] = {arithmetic, IR_LANES_MAX, 0},
        [JIT_LANES_IEEE_MIN] = {ieee_extreme, IR_LANES_MIN, 0},
        [JIT_LANES_IEEE_MAX] = {ieee_extreme, IR_LANES_MAX, 0},
        [JIT_LANES_EQUAL] = {comparison, IR_LANES_EQUAL, 0},
        [JIT_LANES_LESS] = {comparison, IR_LANES_GREATER, IS_SWAPPED},
        [JIT_LANES_AT_MOST] = {comparison, IR_LANES_AT_LEAST, IS_SWAPPED},
        [JIT_LANES_GREATER] = {comparison, IR_LANES_GREATER, 0},
        [JIT_LANES_AT_LEAST] = {comparison, IR_LANES_AT_LEAST, 0},
        [JIT_LANES_ANY_EQUAL] = {comparison, IR_LANES_EQUAL, ASKS_ANY},
        [JIT_LANES_ANY_UNEQUAL] = {comparison, IR_LANES_EQUAL, IS_NEGATED},
        [JIT_LANES_ANY_LESS] = {comparison, IR_LANES_GREATER, ASKS_ANY | IS_SWAPPED},
        [JIT_LANES_ANY_AT_MOST] = {comparison, IR_LANES_AT_LEAST, ASKS_ANY | IS_SWAPPED},
        [JIT_LANES_ANY_GREATER] = {comparison, IR_LANES_GREATER, ASKS_ANY},
        [JIT_LANES_ANY_AT_LEAST] = {comparison, IR_LANES_AT_LEAST, ASKS_ANY},
        [JIT_LANES_NEGATE] = {arithmetic, IR_LANES_NEGATE, 0},
        [JIT_LANES_NOT] = {arithmetic, IR_LANES_NOT, 0},
        [JIT_LANES_ABS] = {arithmetic, IR_LANES_ABS, 0},
        [JIT_LANES_FLOAT_ABS] = {arithmetic, IR_LANES_ABS, 0},
        [JIT_LANES_SQRT] = {arithmetic, IR_LANES_SQRT, 0},
        [JIT_LANES_ROUND] = {arithmetic, IR_LANES_ROUND, 0},
        [JIT_LANES_FLOOR] = {arithmetic, IR_LANES_FLOOR, 0},
        [JIT_LANES_CEILING] = {arithmetic, IR_LANES_CEILING, 0},
        [JIT_LANES_TRUNCATE] = {arithmetic, IR_LANES_TRUNCATE, 0},
        [JIT_LANES_TO_FLOAT] = {arithmetic, IR_LANES_TO_FLOAT, 0},
        [JIT_LANES_TO_INT] = {arithmetic, IR_LANES_TO_INT, 0},
        [JIT_LANES_TO_INT_NATIVE] = {arithmetic, IR_LANES_TO_INT_NATIVE, 0},
        [JIT_LANES_WIDEN_LOWER] = {.expand = widen},
        [JIT_LANES_WIDEN_UPPER] = {.expand = widen},
        [JIT_LANES_NARROW] = {.expand = narrow},
        [JIT_LANES_NARROW_SATURATING] = {.expand = narrow},
        [JIT_LANES_SHUFFLE] = {.expand = shuffle},
        [JIT_LANES_SHUFFLE_NATIVE] = {.expand = shuffle},
        [JIT_LANES_SHIFT_LEFT] = {shift, IR_LANES_SHL, 0},
        [JIT_LANES_SHIFT_RIGHT] = {shift, IR_LANES_SAR, 0},
        [JIT_LANES_SHIFT_RIGHT_LOGICAL] = {shift, IR_LANES_SHR, 0},
        [JIT_LANES_SELECT] = {.expand = select_bits},
        [JIT_LANES_MULTIPLY_ADD] = {.expand = multiply_add},
        [JIT_LANES_SIGNS] = {.expand = signs},
        [JIT_LANES_SUM] = {.expand = sum},
        [JIT_LANES_SUM_IN_ORDER] = {.expand = sum},
    };
    return &rows[intrinsic];
}

/* Notes the type as the call's vector if it is the first. False for a struct that is no vector of numbers. */
static bool admit(vector_call *v, rt_type *type)
{
    if (type->kind != RT_STRUCT)
        return true;
    v->vector = v->vector ? v->vector : type;
    return rt_load_layout(type) && type->simd_bytes && import_lane_element(v->fn, type);
}

static bool describe_call(vector_call *v)
{
    for (uint32_t i = 0; i < v->operand_count; i++)
        if (!admit(v, operand_type(v, i)))
            return false;
    if (!admit(v, v->result) || !admit(v, v->call->method->owner) || !v->vector)
        return false;
    const rt_type *element = import_lane_element(v->fn, v->vector);
    rt_kind kind = element->kind;
    v->type = ir_storage_type(ir_leaf_storage(v->fn, v->vector));
    v->element = ir_storage_of(v->fn, kind);
    v->lane_bytes = abi_value_bytes(element);
    v->lane_count = v->vector->simd_bytes / v->lane_bytes;
    v->lane = (ir_lane_type){ir_lane_storage(ir_storage_type(v->element), v->lane_bytes),
                             kind == RT_U1 || kind == RT_U2 || kind == RT_U4 || kind == RT_U8 || kind == RT_U};
    return true;
}

bool import_simd_method(ir_function *fn, jit_intrinsic intrinsic, const import_call *call, import_value *result)
{
    bool constructs = call->method->is_constructor;
    vector_call v = {.fn = fn,
                     .call = call,
                     .intrinsic = intrinsic,
                     .result = constructs ? call->method->owner : call->signature->result,
                     .first = constructs,
                     .operand_count = import_argument_count(call->signature) - constructs};
    ir_node *node = describe_call(&v) ? row_of(intrinsic)->expand(&v) : NULL;
    if (!node || v.result->kind == RT_VOID)
        return node != NULL;
    *result = v.result->simd_bytes ? import_struct_of(fn, v.result, &node) : import_scalar(node);
    if (constructs)
        import_store(fn, v.result, receiver_location(&v), *result);
    return true;
}
