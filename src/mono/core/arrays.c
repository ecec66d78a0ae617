/* Array and Buffer. */
#include "binding/arrays.h"
#include "binding/values.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"
#include "vm/il_builder.h"

static int32_t get_rank(const rt_array *array)
{
    return is_szarray(array) ? 1 : (int32_t)rt_type_of(&array->header)->rank;
}

static rt_dimension checked_dimension(const rt_array *array, int32_t dimension)
{
    if (dimension < 0 || dimension >= get_rank(array))
        vm_throw_default("System.IndexOutOfRangeException");
    return vm_array_dimension(array, (uint32_t)dimension);
}

static int32_t get_length(const rt_array *array, int32_t dimension)
{
    return checked_dimension(array, dimension).length;
}

static int32_t get_lower_bound(const rt_array *array, int32_t dimension)
{
    return checked_dimension(array, dimension).lower_bound;
}

/* Elements as objects. */

static gc_object *get_value_at(const rt_array *array, int32_t position)
{
    return box_for_reflection(element_of(array), vm_array_element(array, (size_t)position));
}

static void set_value_at(rt_array *array, gc_object *value, int32_t position)
{
    rt_type *to = element_of(array);
    void *slot = vm_array_element(array, (size_t)position);
    if (!value || vm_is_instance(value, to->is_nullable ? to->arguments[0] : to)) {
        unbox_for_reflection(to, value, slot);
        return;
    }
    const rt_type *from = rt_type_of(value);
    if (!is_primitive(to) || !is_primitive(from))
        vm_throw_default("System.InvalidCastException");
    if (!widen_primitive(to, slot, from, vm_box_data(value)))
        throw_argument("System.ArgumentException", "value", "not a widening conversion");
}

static int32_t position_of(const rt_array *array, const rt_array *indices)
{
    require_argument(indices, "indices");
    if (indices->length != get_rank(array))
        vm_throw_new("System.ArgumentException", "Indices length does not match the array rank.");
    int32_t position = 0;
    for (int32_t i = 0; i < indices->length; i++) {
        rt_dimension dimension = vm_array_dimension(array, (uint32_t)i);
        int64_t index = (int64_t)((const int32_t *)indices->data)[i] - dimension.lower_bound;
        if (index < 0 || index >= dimension.length)
            vm_throw_default("System.IndexOutOfRangeException");
        position = position * dimension.length + (int32_t)index;
    }
    return position;
}

static gc_object *get_value(const rt_array *array, const rt_array *indices)
{
    return get_value_at(array, position_of(array, indices));
}

static void set_value(rt_array *array, gc_object *value, const rt_array *indices)
{
    set_value_at(array, value, position_of(array, indices));
}

static rt_array *create_array(const gc_object *element_object, const rt_array *lengths, const rt_array *lower_bounds)
{
    require_argument(lengths, "lengths");
    uint32_t rank = (uint32_t)lengths->length;
    if (!rank || rank > RT_RANK_LIMIT)
        vm_throw_new(rank ? "System.TypeLoadException" : "System.ArgumentException",
                     "An array has 1 to 32 dimensions.");

    int32_t bounds[2 * RT_RANK_LIMIT];
    for (uint32_t i = 0; i < rank; i++) {
        bounds[2 * i] = lower_bounds ? ((const int32_t *)lower_bounds->data)[i] : 0;
        bounds[2 * i + 1] = ((const int32_t *)lengths->data)[i];
        if (bounds[2 * i + 1] < 0)
            throw_argument("System.ArgumentOutOfRangeException", "lengths", "Non-negative number required.");
    }
    rt_type *element = type_in(element_object);
    if (element->kind == RT_BYREF)
        vm_throw_new("System.NotSupportedException", "An array cannot hold managed pointers.");
    if (rank == 1 && !bounds[0])
        return vm_new_szarray_of(element, bounds[1]);
    return vm_new_array(vm_require_descriptor(require_type(rt_array_of(element, rank))), bounds, 2 * rank);
}

/* Copying and clearing. */

static void move_values(void *destination, const void *source, uint32_t count, rt_type *type)
{
    require(rt_load_layout(type));
    gc_move_references(destination, source, (size_t)count * type->value.size_bytes);
}

static void zero_memory(void *destination, uint32_t size_bytes)
{
    if (size_bytes)
        memset(destination, 0, size_bytes);
}

/* The generic interfaces of arrays reach their elements through these two: (this, int32 index, ref T value). */

static void get_generic_value(rt_method *method, jit_implementation *implementation)
{
    il_builder il = {0};
    il_load_argument(&il, 2);
    il_load_arguments(&il, 0, 2);
    il_op_type(&il, CIL_LDELEM, method->arguments[0]);
    il_op_type(&il, CIL_STOBJ, method->arguments[0]);
    il_op(&il, CIL_RET);
    implementation->body = il_finish_body(&il, method);
}

static void set_generic_value(rt_method *method, jit_implementation *implementation)
{
    il_builder il = {0};
    il_load_arguments(&il, 0, 3);
    il_op_type(&il, CIL_LDOBJ, method->arguments[0]);
    il_op_type(&il, CIL_STELEM, method->arguments[0]);
    il_op(&il, CIL_RET);
    implementation->body = il_finish_body(&il, method);
}

/* Mono's own does nothing. */
static void construct_elements(rt_array *array)
{
    rt_type *element = rt_type_of(&array->header)->element;
    rt_method *constructor = element->kind == RT_STRUCT ? find_method(element, ".ctor()") : NULL;
    for (int32_t i = 0; constructor && i < array->length; i++)
        vm_invoke(constructor, vm_array_element(array, (size_t)i), NULL, NULL);
}

const native array_natives[] = {
    CLASS("System.Array"),
    INTRINSIC("get_Length", JIT_SEQUENCE_LENGTH),
    INTRINSIC("GetRawSzArrayData", JIT_ARRAY_DATA),
    INTRINSIC("UnsafeMov", JIT_REINTERPRET),
    NATIVE("Initialize", construct_elements),
    NATIVE("GetRank", get_rank),
    SHORTCUT("GetLength", JIT_ARRAY_LENGTH, get_length),
    SHORTCUT("GetLowerBound", JIT_ARRAY_LOWER_BOUND, get_lower_bound),
    NATIVE("GetValue(Int32[])", get_value),
    NATIVE("SetValue(Object,Int32[])", set_value),
    NATIVE("GetValueImpl", get_value_at),
    NATIVE("SetValueImpl", set_value_at),
    COMPUTED("GetGenericValueImpl", get_generic_value),
    COMPUTED("SetGenericValueImpl", set_generic_value),
    NATIVE("CreateInstanceImpl", create_array),
    NATIVE("FastCopy", try_copy),
    NATIVE("ClearInternal", clear_elements),

    CLASS("System.Buffer"),
    NATIVE("_ByteLength", byte_length),
    NATIVE("InternalBlockCopy", try_copy_bytes),
    NATIVE("InternalMemcpy", move_memory),

    CLASS("System.Runtime.RuntimeImports"),
    NATIVE("ZeroMemory(Void*,UInt32)", zero_memory),
    NATIVE("Memmove", move_memory),
    NATIVE("Memmove_wbarrier", move_values),
    END_OF_NATIVES,
};
