/* Array. Most of it is CoreLib's own IL, over the MethodTable. */
#include "binding/arrays.h"
#include "binding/values.h"
#include "dotnet/core/handles.h"
#include "dotnet/natives.h"

static void check_element_type(rt_type *element)
{
    const char *refusal = element->kind == RT_VOID    ? "Arrays of System.Void are not supported."
                          : element->kind == RT_BYREF ? "Cannot create arrays of ByRef values."
                          : element->is_open          ? "Cannot create arrays of open type."
                          : rt_is_byref_like(element) ? "Cannot create arrays of ByRef-like values."
                                                      : NULL;
    if (refusal)
        vm_throw_new("System.NotSupportedException", "%s", refusal);
}

/* `type` is that of the array itself if `is_array_type`, and otherwise that of its elements. */
static void create_instance(rt_type *type, int32_t rank, const int32_t *lengths, const int32_t *lower_bounds,
                            qcall_bool is_array_type, rt_array **result)
{
    rt_type *element = is_array_type ? type->element : type;
    check_element_type(element);
    if (rank == 1 && !(lower_bounds && lower_bounds[0])) {
        *result = vm_new_szarray_of(element, lengths[0]);
        return;
    }
    if (rank > RT_RANK_LIMIT)
        vm_throw_new("System.TypeLoadException", "An array of '%s' has too many dimensions.",
                     rt_type_name(element).text);
    int32_t arguments[2 * RT_RANK_LIMIT];
    for (size_t i = 0; i < (size_t)rank; i++) {
        arguments[2 * i] = lower_bounds ? lower_bounds[i] : 0;
        arguments[2 * i + 1] = lengths[i];
    }
    rt_type *array_type = require_type(rt_array_of(element, (uint32_t)rank));
    *result = vm_new_array(vm_require_descriptor(array_type), arguments, 2 * (uint32_t)rank);
}

static jit_c_function element_constructor(rt_type *array_type)
{
    return vm_method_entry(require_method(array_type->element, ".ctor()"));
}

/* An enum goes by its underlying type. */
static element_type element_kind(const rt_array *array)
{
    rt_type *element = element_of(array);
    if (element->kind == RT_CLASS || element->kind == RT_STRUCT)
        return element->kind == RT_CLASS ? ELEMENT_CLASS : ELEMENT_VALUETYPE;
    return element_type_of(element->is_enum ? rt_primitive(vm_world, element->kind) : element);
}

const native dotnet_array_natives[] = {
    CLASS("System.Array"),
    INTRINSIC("get_Length", JIT_SEQUENCE_LENGTH),
    INTRINSIC("GetLength", JIT_ARRAY_LENGTH),
    INTRINSIC("GetLowerBound", JIT_ARRAY_LOWER_BOUND),
    NATIVE("GetCorElementTypeOfElementType", element_kind),
    QCALL("Array_CreateInstance", create_instance),
    QCALL("Array_GetElementConstructorEntrypoint", element_constructor),
    END_OF_NATIVES,
};
