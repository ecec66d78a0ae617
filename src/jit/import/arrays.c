/* Szarrays, and the methods of arrays with several dimensions. */
#include "jit/import/importer.h"

void import_new_szarray(importer *imp)
{
    ir_function *fn = imp->fn;
    rt_type *type = rt_szarray_of(import_type_operand(imp));
    /* Load the descriptor now, so that a failure is blamed on the right inlined method. */
    const rt_descriptor *descriptor = ir_descriptor(fn, type);
    ir_node *length = import_pop_word(imp);
    ir_node *szarray = fn->request->counts
                           ? IMPORT_HELPER(fn, JIT_NEW_SZARRAY, IR_REF, ir_pointer(fn, descriptor), length)
                           : ir_unary(fn, IR_NEW_SZARRAY, IR_REF, length);
    szarray->class = type;
    szarray->is_exact = szarray->is_non_null = true;
    import_push_node(imp, szarray);
}

static import_location element_at(ir_function *fn, ir_node *array, ir_node *index, const rt_type *element,
                                  uint32_t data_offset)
{
    ir_node *distance = ir_binary_with(fn, IR_MUL, ir_resize(fn, fn->word, true, index), abi_value_bytes(element));
    return import_at(ir_binary(fn, IR_ADD, array, distance), data_offset);
}

import_location import_szarray_element(ir_function *fn, ir_node *szarray, ir_node *index, rt_type *element,
                                       uint32_t data_offset)
{
    ir_check_not_null(fn, szarray);
    ir_node *length = ir_resize(fn, index->type, true, ir_header_field(fn, IR_LENGTH, szarray));
    ir_check(fn, ir_compare(fn, IR_ULT, index, length), JIT_INDEX_OUT_OF_RANGE);
    return element_at(fn, szarray, index, element, data_offset);
}

/* Whether an array that is declared with this element type must have exactly that element type. */
static bool has_no_subtype(const rt_type *element)
{
    return element->is_sealed && !element->element && !element->is_delegate;
}

/* An szarray is also an array of one dimension, whose lower bound is 0 (I.8.9.1). */
static bool admits_szarray(const rt_type *type)
{
    return type->kind == RT_ARRAY && type->rank == 1;
}

static ir_node *descriptor_field(ir_function *fn, ir_node *array, int32_t offset)
{
    ir_node *descriptor = ir_resize(fn, fn->word, true, ir_header_field(fn, IR_DESCRIPTOR, array));
    return ir_load(fn, IR_INT32, descriptor, ir_immutable_at(offset));
}

static ir_node *has_other_element(ir_function *fn, ir_node *array, rt_type *declared)
{
    if (array->class && array->class->element == declared->element &&
        (array->is_exact || has_no_subtype(declared->element)))
        return ir_constant(fn, IR_I32, 0);
    if (admits_szarray(declared))
        return ir_compare_with(fn, IR_NE, descriptor_field(fn, array, offsetof(rt_descriptor, element)),
                               ir_descriptor(fn, declared)->element);
    return ir_compare_with(fn, IR_NE, ir_header_field(fn, IR_DESCRIPTOR, array), rt_id_of(ir_descriptor(fn, declared)));
}

/* The store check for covariant arrays (I.8.7.1). No helper is called if the array has exactly its declared type and
 * the object is an instance of the element type. */
static void check_stored_object(ir_function *fn, ir_node *array, rt_type *declared, ir_node *object)
{
    if (ir_equals(object, 0))
        return;
    if (array->class && array->class->element && rt_is_reference(array->class->element))
        declared = array->class;
    ir_node *is_unfit = ir_compare_with(fn, IR_EQ, import_is_instance(fn, object, declared->element, true), 0);
    import_rare_helper(fn, has_other_element(fn, array, declared), JIT_CHECK_ELEMENT, array, object);
    import_rare_helper(fn, is_unfit, JIT_CHECK_ELEMENT, array, object);
}

static void store_element(ir_function *fn, ir_node *array, rt_type *declared, import_location location,
                          import_value value)
{
    if (rt_is_reference(declared->element))
        check_stored_object(fn, array, declared, import_coerce(fn, declared->element, value).node);
    import_store(fn, declared->element, location, value);
}

static ir_node *element_address(ir_function *fn, ir_node *array, rt_type *declared, import_location location)
{
    if (rt_is_reference(declared->element))
        ir_check(fn, ir_compare_with(fn, IR_EQ, has_other_element(fn, array, declared), 0), JIT_ARRAY_TYPE_MISMATCH);
    return import_address_of(fn, location);
}

void import_element_access(importer *imp, rt_type *element)
{
    ir_function *fn = imp->fn;
    cil_op op = imp->instruction.op;
    bool stores = op == CIL_STELEM || (op >= CIL_STELEM_I && op <= CIL_STELEM_REF);
    import_value value = stores ? import_pop(imp) : (import_value){0};
    ir_node *index = import_pop_integer(imp);
    ir_node *szarray = import_pop_object(imp);
    import_location location = import_szarray_element(fn, szarray, index, element, offsetof(rt_array, data));

    if (stores && !rt_is_reference(element)) {
        import_store(fn, element, location, value);
    } else if (stores) {
        store_element(fn, szarray, rt_szarray_of(element), location, value);
    } else if (op == CIL_LDELEMA && rt_is_reference(element) && !imp->prefixes.is_read_only) {
        import_push_node(imp, element_address(fn, szarray, rt_szarray_of(element), location));
    } else if (op == CIL_LDELEMA || import_wants_only_field(imp, element, location)) {
        import_push_node(imp, import_address_of(fn, location));
    } else {
        rt_type *known = szarray->class ? szarray->class->element : NULL;
        import_push(imp, import_load(fn, known && rt_is_reference(known) && rt_is_reference(element) ? known : element,
                                     location));
    }
}

static ir_node *dimension_field(ir_function *fn, ir_node *array, uint32_t offset)
{
    return ir_load(fn, IR_INT32, array, ir_immutable_at((int32_t)offset));
}

ir_node *import_dimension(ir_function *fn, ir_node *array, const ir_node *dimension, bool wants_length)
{
    const rt_type *type = array->class;
    if (!type || !ir_is_constant(dimension) || (uint32_t)dimension->bits >= type->rank)
        return NULL;
    if (type->kind == RT_SZARRAY)
        return wants_length ? ir_header_field(fn, IR_LENGTH, array) : ir_constant(fn, IR_I32, 0);
    if (admits_szarray(type))
        return NULL;
    uint32_t index = (uint32_t)dimension->bits;
    return dimension_field(fn, array,
                           wants_length ? rt_length_offset(index) : rt_lower_bound_offset(type->rank, index));
}

/* The lower bound lies just before the elements, unless the array is an szarray. */
static import_location bounded_element(ir_function *fn, rt_type *type, ir_node *array, ir_node *index)
{
    ir_node *base_bytes = descriptor_field(fn, array, offsetof(rt_descriptor, gc.base_bytes));
    ir_node *data = ir_binary(fn, IR_ADD, array, ir_resize(fn, fn->word, true, base_bytes));
    ir_node *lower_bound =
        ir_select(fn, ir_compare_with(fn, IR_EQ, base_bytes, offsetof(rt_array, data)), ir_constant(fn, IR_I32, 0),
                  ir_load(fn, IR_INT32, data, ir_immutable_at(-(int32_t)sizeof(int32_t))));
    index = ir_binary(fn, IR_SUB, index, lower_bound);
    ir_check(fn, ir_compare(fn, IR_ULT, index, ir_header_field(fn, IR_LENGTH, array)), JIT_INDEX_OUT_OF_RANGE);
    return element_at(fn, data, index, type->element, 0);
}

static import_location array_element(ir_function *fn, rt_type *type, ir_node *array, const import_value *indices)
{
    if (type->kind == RT_SZARRAY)
        return import_szarray_element(fn, array, import_coerce_scalar(fn, IR_INT32, indices[0]), type->element,
                                      offsetof(rt_array, data));
    ir_check_not_null(fn, array);
    if (admits_szarray(type))
        return bounded_element(fn, type, array, import_coerce_scalar(fn, IR_INT32, indices[0]));
    ir_node *position = ir_constant(fn, IR_I32, 0);
    for (uint32_t i = 0; i < type->rank; i++) {
        ir_node *length = dimension_field(fn, array, rt_length_offset(i));
        ir_node *lower_bound = dimension_field(fn, array, rt_lower_bound_offset(type->rank, i));
        ir_node *index = ir_binary(fn, IR_SUB, import_coerce_scalar(fn, IR_INT32, indices[i]), lower_bound);
        ir_check(fn, ir_compare(fn, IR_ULT, index, length), JIT_INDEX_OUT_OF_RANGE);
        position = ir_binary(fn, IR_ADD, ir_binary(fn, IR_MUL, position, length), index);
    }
    return element_at(fn, array, position, type->element, ir_descriptor(fn, type)->gc.base_bytes);
}

import_value import_array_method(ir_function *fn, jit_intrinsic intrinsic, const import_call *call)
{
    rt_type *type = call->method->owner;
    ir_node *array = import_coerce_scalar(fn, IR_REFERENCE, call->arguments[0]);
    if (!rt_load_layout(type->element))
        ir_fail(fn);
    import_location location = array_element(fn, type, array, call->arguments + 1);
    if (intrinsic == JIT_ARRAY_GET)
        return import_load(fn, type->element, location);
    if (intrinsic == JIT_ARRAY_ADDRESS)
        return import_scalar(call->is_read_only ? import_address_of(fn, location)
                                                : element_address(fn, array, type, location));
    store_element(fn, array, type, location, call->arguments[call->signature->parameter_count]);
    return (import_value){0};
}

ir_node *import_new_array(ir_function *fn, rt_type *type, const import_value *arguments, uint32_t count)
{
    ir_node *list = ir_new_slot(fn, count * sizeof(int32_t))->address;
    for (uint32_t i = 0; i < count; i++)
        ir_store(fn, IR_INT32, list, ir_at((int32_t)(i * sizeof(int32_t))),
                 import_coerce_scalar(fn, IR_INT32, arguments[i]));
    ir_node *array = IMPORT_HELPER(fn, JIT_NEW_ARRAY, IR_REF, ir_pointer(fn, ir_descriptor(fn, type)), list,
                                   ir_constant(fn, IR_I32, count));
    array->class = type;
    array->is_non_null = true;
    return array;
}
