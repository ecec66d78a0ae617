/* Expands the intrinsics that jit/intrinsics.h lists. */
#include "jit/import/importer.h"
#include "types/members.h"

static ir_node *scalar_argument(ir_function *fn, const import_call *call, uint32_t index)
{
    uint32_t has_this = call->signature->has_this;
    rt_kind kind = index < has_this ? RT_I : call->signature->parameters[index - has_this]->kind;
    return import_coerce_scalar(fn, ir_storage_of(fn, kind), call->arguments[index]);
}

static ir_node *checked_receiver(ir_function *fn, const import_call *call)
{
    ir_node *receiver = scalar_argument(fn, call, 0);
    ir_check_not_null(fn, receiver);
    return receiver;
}

static ir_node *as_bits(ir_function *fn, ir_node *node)
{
    return ir_is_float(node->type) ? ir_unary(fn, IR_BITCAST, node->type == IR_F32 ? IR_I32 : IR_I64, node) : node;
}

static ir_node *atomic_node(ir_function *fn, const import_call *call, ir_op op, ir_node *value)
{
    ir_node *address = scalar_argument(fn, call, 0);
    ir_node *comparand = op == IR_COMPARE_EXCHANGE ? as_bits(fn, scalar_argument(fn, call, 2)) : NULL;
    ir_node *bits = as_bits(fn, value);
    bool is_reference = rt_is_reference(call->signature->result);
    ir_node *node = ir_new_node(fn, op,
                                is_reference           ? IR_REF
                                : bits->type == IR_REF ? fn->word
                                                       : bits->type,
                                comparand ? 3 : 2);
    node->in[0] = address;
    node->in[1] = bits;
    if (comparand)
        node->in[2] = comparand;
    node->storage = ir_storage_for(node->type);
    ir_append(fn, node);
    return bits == value ? node : ir_unary(fn, IR_BITCAST, value->type, node);
}

static ir_node *atomic_sum(ir_function *fn, const import_call *call, jit_intrinsic intrinsic)
{
    ir_type type = ir_storage_type(ir_storage_of(fn, call->signature->result->kind));
    int64_t step = intrinsic == JIT_ATOMIC_INCREMENT ? 1 : intrinsic == JIT_ATOMIC_DECREMENT ? -1 : 0;
    ir_node *amount = intrinsic == JIT_ATOMIC_ADD ? scalar_argument(fn, call, 1) : ir_constant(fn, type, step);
    return ir_binary(fn, IR_ADD, atomic_node(fn, call, IR_FETCH_ADD, amount), amount);
}

static import_location volatile_location(ir_function *fn, const import_call *call)
{
    import_location location = import_at(checked_receiver(fn, call), 0);
    location.is_volatile = true;
    return location;
}

/* The address in the first argument, moved by as many units as the second says. */
static ir_node *moved_address(ir_function *fn, const import_call *call, ir_op op, uint32_t unit_bytes)
{
    ir_node *count = ir_resize(fn, fn->word, false, scalar_argument(fn, call, 1));
    return ir_binary(fn, op, scalar_argument(fn, call, 0), ir_binary_with(fn, IR_MUL, count, unit_bytes));
}

static uint32_t bytes_of(ir_function *fn, rt_type *type)
{
    if (type->is_value_type && !rt_load_layout(type))
        ir_fail(fn);
    return type->value.size_bytes;
}

static ir_node *span_field(ir_function *fn, const import_call *call, uint32_t index)
{
    const abi_leaf *leaf = &abi_shape_of(call->method->owner)->leaves[index];
    return import_load(fn, leaf->type, import_at(checked_receiver(fn, call), leaf->offset)).node;
}

enum { SPAN_START, SPAN_LENGTH };

static ir_node *span_item(ir_function *fn, const import_call *call)
{
    ir_node *index = scalar_argument(fn, call, 1);
    ir_check(fn, ir_compare(fn, IR_ULT, index, span_field(fn, call, SPAN_LENGTH)), JIT_INDEX_OUT_OF_RANGE);
    ir_node *distance = ir_binary_with(fn, IR_MUL, ir_resize(fn, fn->word, true, index),
                                       bytes_of(fn, call->method->owner->arguments[0]));
    return ir_binary(fn, IR_ADD, span_field(fn, call, SPAN_START), distance);
}

static ir_node *array_data(ir_function *fn, ir_node *array)
{
    if (array->class && array->class->kind == RT_SZARRAY)
        return ir_binary_with(fn, IR_ADD, array, offsetof(rt_array, data));
    ir_node *descriptor = ir_resize(fn, fn->word, true, ir_header_field(fn, IR_DESCRIPTOR, array));
    ir_node *offset = ir_load(fn, IR_INT32, descriptor, ir_immutable_at(offsetof(gc_descriptor, base_bytes)));
    return ir_binary(fn, IR_ADD, array, ir_resize(fn, fn->word, true, offset));
}

static ir_node *string_char(ir_function *fn, const import_call *call)
{
    rt_type *type = call->signature->result;
    import_location location = import_szarray_element(fn, scalar_argument(fn, call, 0), scalar_argument(fn, call, 1),
                                                      type, offsetof(rt_string, chars));
    return import_load(fn, type, location).node;
}

static import_value reinterpreted(ir_function *fn, const import_call *call)
{
    rt_type *from = call->signature->parameters[0];
    rt_type *to = call->signature->result;
    import_value value = import_coerce(fn, from, call->arguments[0]);
    if (from->kind != RT_STRUCT && to->kind != RT_STRUCT &&
        ir_is_float(value.node->type) == ir_is_float(ir_storage_type(ir_storage_of(fn, to->kind))) &&
        rt_is_reference(from) == rt_is_reference(to))
        return import_coerce(fn, to, value);
    import_location location = import_temporary(fn, abi_value_bytes(from) > abi_value_bytes(to) ? from : to);
    import_store(fn, from, location, value);
    return import_load(fn, to, location);
}

static ir_node *contains_references(ir_function *fn, rt_type *type)
{
    if (type->is_value_type && !rt_load_layout(type))
        ir_fail(fn);
    return ir_constant(fn, IR_I32, rt_is_reference(type) || (type->is_value_type && type->value.reference_count > 0));
}

static ir_node *has_flag(ir_function *fn, const import_call *call)
{
    ir_node *value = scalar_argument(fn, call, 0);
    ir_node *flag = scalar_argument(fn, call, 1);
    rt_type *type = value->class;
    if (value->op != IR_NEW_OBJECT || flag->op != IR_NEW_OBJECT || flag->class != type || !type->is_enum)
        return NULL;
    value = import_load(fn, type, import_box_contents(value)).node;
    flag = import_load(fn, type, import_box_contents(flag)).node;
    return ir_compare(fn, IR_EQ, ir_binary(fn, IR_AND, value, flag), flag);
}

static ir_node *enum_hash(ir_function *fn, ir_node *box)
{
    rt_type *type = ir_exact_class(box);
    return type && type->kind == RT_I4 ? import_load(fn, type, import_box_contents(box)).node : NULL;
}

/* NULL if the processor has no rounding instruction. */
static ir_node *rounded(ir_function *fn, ir_rounding rounding, const import_call *call)
{
    if (!fn->target_rounds)
        return NULL;
    ir_node *operand = scalar_argument(fn, call, 0);
    ir_node *node = ir_unary(fn, IR_ROUND, operand->type, operand);
    node->rounding = rounding;
    return node;
}

/* The field in a RuntimeFieldHandle argument, if that is constant and the field has data in its image; else NULL. */
static const rt_field *known_data_field(ir_function *fn, const import_call *call, uint32_t index)
{
    const ir_node *handle = import_coerce(fn, call->signature->parameters[index], call->arguments[index]).leaves[0];
    if (!ir_is_constant(handle) || !handle->bits)
        return NULL;
    const rt_field *field = fn->runtime->library.field_in_handle((jit_member_handle)(intptr_t)handle->bits);
    return field->type && rt_field_data(field) ? field : NULL;
}

static bool span_of_data(ir_function *fn, const import_call *call, import_value *result)
{
    const rt_field *field = known_data_field(fn, call, 0);
    const rt_type *element = call->method->arguments[0];
    if (!field || element->kind > RT_U || (uintptr_t)rt_field_data(field) % element->value.size_bytes)
        return false;
    ir_node *leaves[] = {[SPAN_START] = ir_pointer(fn, rt_field_data(field)),
                         [SPAN_LENGTH] =
                             ir_constant(fn, IR_I32, field->type->value.size_bytes / element->value.size_bytes)};
    *result = import_struct_of(fn, call->signature->result, leaves);
    return true;
}

/* Expands RuntimeHelpers.InitializeArray in the usual case: a new array of numbers, of constant length, filled from a
 * known field's data. */
static bool initialize_array(ir_function *fn, const import_call *call)
{
    ir_node *array = scalar_argument(fn, call, 0);
    const rt_field *field = known_data_field(fn, call, 1);
    if (!field || array->op != IR_NEW_SZARRAY || !ir_is_constant(array->in[0]))
        return false;
    const rt_type *element = array->class->element;
    if (element->kind > RT_R8)
        return false;
    uint64_t size_bytes = (uint64_t)(uint32_t)array->in[0]->bits * abi_value_bytes(element);
    if (!size_bytes || size_bytes > field->type->value.size_bytes) /* mcs pads the data */
        return false;

    import_copy_bytes(fn, (uint32_t)size_bytes, false, import_at(array, offsetof(rt_array, data)),
                      import_at(ir_pointer(fn, rt_field_data(field)), 0));
    return true;
}

static ir_node *type_object(ir_function *fn, const ir_node *handle)
{
    if (!ir_is_constant(handle) || !handle->bits)
        return NULL;
    rt_type *type = fn->runtime->library.type_in_handle((jit_member_handle)(intptr_t)handle->bits);
    return ir_immortal(fn, fn->runtime->type_object(type));
}

static ir_node *type_of_receiver(ir_function *fn, const import_call *call)
{
    ir_node *type =
        ir_unary(fn, IR_TYPE_OBJECT, IR_REF, ir_header_field(fn, IR_DESCRIPTOR, checked_receiver(fn, call)));
    type->is_non_null = true;
    return type;
}

static rt_type *known_type(const ir_function *fn, const ir_node *value)
{
    const gc_object *object = ir_known_object(value);
    return object ? fn->runtime->type_in_object(object) : NULL;
}

static ir_node *compare_types(ir_function *fn, const import_call *call, ir_condition condition)
{
    ir_node *operands[] = {scalar_argument(fn, call, 0), scalar_argument(fn, call, 1)};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        if (operands[i]->op == IR_TYPE_OBJECT || ir_equals(operands[i], 0) || known_type(fn, operands[i]))
            return ir_compare(fn, condition, operands[0], operands[1]);
    return NULL;
}

/* Expands a JIT_SHORTCUT intrinsic. NULL if too little is known of the operands, so that the method must be called. */
static ir_node *shortcut(ir_function *fn, const jit_implementation *implementation, const import_call *call)
{
    switch (implementation->intrinsic) {
    case JIT_GET_TYPE:
        return type_of_receiver(fn, call);
    case JIT_TYPE_FROM_HANDLE: {
        const ir_node *handle = import_coerce(fn, call->signature->parameters[0], call->arguments[0]).leaves[0];
        return type_object(fn, handle);
    }
    case JIT_IS_VALUE_TYPE:
    case JIT_TYPE_TEST: {
        rt_type *type = known_type(fn, scalar_argument(fn, call, 0));
        if (!type || type->is_open)
            return NULL;
        bool is_test = implementation->intrinsic == JIT_TYPE_TEST;
        return ir_constant(fn, IR_I32, is_test ? implementation->type_test(type) : type->is_value_type);
    }
    case JIT_SAME_TYPE:
        return compare_types(fn, call, IR_EQ);
    case JIT_OTHER_TYPE:
        return compare_types(fn, call, IR_NE);
    case JIT_ARRAY_LENGTH:
    case JIT_ARRAY_LOWER_BOUND:
        return import_dimension(fn, checked_receiver(fn, call), scalar_argument(fn, call, 1),
                                implementation->intrinsic == JIT_ARRAY_LENGTH);
    case JIT_ROUND:
        return rounded(fn, IR_TO_NEAREST, call);
    case JIT_FLOOR:
        return rounded(fn, IR_DOWNWARD, call);
    case JIT_CEILING:
        return rounded(fn, IR_UPWARD, call);
    case JIT_TRUNCATE:
        return rounded(fn, IR_TOWARD_ZERO, call);
    case JIT_ENUM_HASH:
        return enum_hash(fn, scalar_argument(fn, call, 0));
    case JIT_HAS_FLAG:
        return has_flag(fn, call);
    case JIT_STABLE_RESULT: {
        ir_node *singleton = import_constant_static(fn, implementation->singleton, false).node;
        return singleton->is_non_null ? singleton : NULL;
    }
    default:
        return NULL;
    }
}

/* Expands a JIT_WHOLE intrinsic. NULL for a method that returns nothing. */
static ir_node *expansion(ir_function *fn, jit_intrinsic intrinsic, const import_call *call)
{
    const ir_access pointer_field = ir_at(0);
    switch (intrinsic) {
    case JIT_SQRT:
    case JIT_ABS: {
        ir_node *operand = scalar_argument(fn, call, 0);
        return ir_unary(fn, intrinsic == JIT_SQRT ? IR_SQRT : IR_ABS, operand->type, operand);
    }
    case JIT_SEQUENCE_LENGTH:
        return ir_header_field(fn, IR_LENGTH, checked_receiver(fn, call));
    case JIT_STRING_CHAR:
        return string_char(fn, call);
    case JIT_STRING_DATA_OFFSET:
        return ir_constant(fn, IR_I32, offsetof(rt_string, chars));
    case JIT_ARRAY_DATA:
        return array_data(fn, checked_receiver(fn, call));
    case JIT_WRAP_BYREF:
        ir_store(fn, ir_storage_for(fn->word), scalar_argument(fn, call, 0), pointer_field,
                 scalar_argument(fn, call, 1));
        return NULL;
    case JIT_UNWRAP_BYREF:
        return ir_load(fn, ir_storage_for(fn->word), scalar_argument(fn, call, 0), pointer_field);
    case JIT_CONTAINS_REFERENCES:
        return contains_references(fn, call->method->arguments[0]);
    case JIT_COMPARE_EXCHANGE:
    case JIT_EXCHANGE:
        return atomic_node(fn, call, intrinsic == JIT_EXCHANGE ? IR_EXCHANGE : IR_COMPARE_EXCHANGE,
                           scalar_argument(fn, call, 1));
    case JIT_ATOMIC_ADD:
    case JIT_ATOMIC_INCREMENT:
    case JIT_ATOMIC_DECREMENT:
    case JIT_ATOMIC_READ:
        return atomic_sum(fn, call, intrinsic);
    case JIT_VOLATILE_READ:
        return import_load(fn, call->signature->result, volatile_location(fn, call)).node;
    case JIT_VOLATILE_WRITE:
        import_store(fn, call->signature->parameters[1], volatile_location(fn, call), call->arguments[1]);
        return NULL;
    case JIT_MEMORY_BARRIER:
        ir_append(fn, ir_new_node(fn, IR_FENCE, IR_VOID, 0));
        return NULL;
    case JIT_KEEP_ALIVE:
        ir_unary(fn, IR_KEEP_ALIVE, IR_VOID, scalar_argument(fn, call, 0));
        return NULL;
    case JIT_SAME_REFERENCE:
    case JIT_OTHER_REFERENCE:
        return ir_compare(fn, intrinsic == JIT_SAME_REFERENCE ? IR_EQ : IR_NE, scalar_argument(fn, call, 0),
                          scalar_argument(fn, call, 1));
    case JIT_FETCH_ADD:
        return atomic_node(fn, call, IR_FETCH_ADD, scalar_argument(fn, call, 1));
    case JIT_DESCRIPTOR_OF:
        return ir_resize(fn, fn->word, true, ir_header_field(fn, IR_DESCRIPTOR, checked_receiver(fn, call)));
    case JIT_SZARRAY_DATA:
        return ir_binary_with(fn, IR_ADD, checked_receiver(fn, call), offsetof(rt_array, data));
    case JIT_SPAN_LENGTH:
        return span_field(fn, call, SPAN_LENGTH);
    case JIT_SPAN_ITEM:
        return span_item(fn, call);
    case JIT_ADD_ELEMENTS:
    case JIT_SUBTRACT_ELEMENTS:
        return moved_address(fn, call, intrinsic == JIT_ADD_ELEMENTS ? IR_ADD : IR_SUB,
                             bytes_of(fn, call->method->arguments[0]));
    case JIT_ADD_BYTES:
    case JIT_SUBTRACT_BYTES:
        return moved_address(fn, call, intrinsic == JIT_ADD_BYTES ? IR_ADD : IR_SUB, 1);
    case JIT_DISTANCE:
        return ir_binary(fn, IR_SUB, scalar_argument(fn, call, 1), scalar_argument(fn, call, 0));
    case JIT_IS_BELOW:
    case JIT_IS_ABOVE:
        return ir_compare(fn, intrinsic == JIT_IS_BELOW ? IR_ULT : IR_UGT, scalar_argument(fn, call, 0),
                          scalar_argument(fn, call, 1));
    case JIT_IS_NULL:
        return ir_compare_with(fn, IR_EQ, scalar_argument(fn, call, 0), 0);
    case JIT_WRITE:
        import_store(fn, call->signature->parameters[1], import_at(scalar_argument(fn, call, 0), 0),
                     call->arguments[1]);
        return NULL;
    case JIT_DELEGATE_CONSTRUCTOR:
        import_construct_delegate(fn, call);
        return NULL;
    default:
        import_refuse(fn, "an array's constructor is called other than by newobj");
    }
}

bool import_intrinsic(ir_function *fn, const jit_implementation *implementation, import_call *call,
                      import_value *result)
{
    jit_intrinsic intrinsic = implementation->intrinsic;
    jit_intrinsic_kind kind = jit_kind_of_intrinsic(intrinsic);
    if (kind == JIT_SIMD)
        return import_simd_method(fn, intrinsic, call, result);
    switch (intrinsic) {
    case JIT_INSTRUCTION:
        *result = import_machine_intrinsic(fn, implementation->instruction, call);
        return true;
    case JIT_REINTERPRET:
        *result = reinterpreted(fn, call);
        return true;
    case JIT_ARRAY_GET:
    case JIT_ARRAY_SET:
    case JIT_ARRAY_ADDRESS:
        *result = import_array_method(fn, intrinsic, call);
        return true;
    case JIT_CONSTANT:
        if (call->signature->result->kind != RT_VOID)
            *result = import_coerce(fn, call->signature->result,
                                    import_scalar(ir_constant(fn, fn->word, implementation->constant)));
        return true;
    case JIT_READ:
        *result = import_load(fn, call->signature->result, import_at(checked_receiver(fn, call), 0));
        return true;
    case JIT_SAME_BYTES: {
        ir_call plan = {.dispatch = IR_CALL_METHOD,
                        .method = call->method,
                        .writes_nothing = true,
                        .block_operation = call->is_tail ? IR_NO_BLOCK_OPERATION : IR_COMPARES_BYTES};
        *result = import_emit_call(fn, call, plan, NULL, NULL, NULL);
        return true;
    }
    case JIT_SPAN_OF_DATA:
        return span_of_data(fn, call, result);
    case JIT_INITIALIZE_ARRAY:
        return initialize_array(fn, call);
    case JIT_DELEGATE_INVOKE:
        *result = import_delegate_call(fn, call);
        return true;
    case JIT_CREATE_INSTANCE: {
        rt_type *type = call->signature->result;
        const rt_method *constructor = type->is_value_type ? rt_find_overload(type, ".ctor", NULL, 0) : NULL;
        if (!type->is_value_type || (constructor && constructor->owner == type))
            return false;
        *result = import_zero(fn, type);
        return true;
    }
    default:
        *result =
            import_scalar(kind == JIT_SHORTCUT ? shortcut(fn, implementation, call) : expansion(fn, intrinsic, call));
        return kind == JIT_WHOLE || result->node;
    }
}
