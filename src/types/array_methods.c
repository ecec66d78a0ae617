/* The methods that the runtime gives every array type (II.14.2). */
#include "types/loader.h"

enum { ARRAY_GET, ARRAY_SET, ARRAY_ADDRESS, ARRAY_FIRST_CONSTRUCTOR };

/* An array has constructors from lengths and from bounds. An szarray of szarrays has one for each level it can fill. */
uint32_t loader_array_method_count(const rt_type *array)
{
    if (array->kind == RT_ARRAY)
        return ARRAY_FIRST_CONSTRUCTOR + 2;
    uint32_t count = ARRAY_FIRST_CONSTRUCTOR;
    for (; array->kind == RT_SZARRAY; array = array->element)
        count++;
    return count;
}

rt_method *loader_new_array_method(rt_type *array, uint32_t index)
{
    static const char *const names[] = {[ARRAY_GET] = "Get", [ARRAY_SET] = "Set", [ARRAY_ADDRESS] = "Address"};
    rt_world *world = world_of(array);
    bool is_constructor = index >= ARRAY_FIRST_CONSTRUCTOR;
    uint32_t count = is_constructor ? array->rank * (index - ARRAY_FIRST_CONSTRUCTOR + 1) : array->rank;

    rt_signature *signature = ARENA_NEW(memory_of(array), rt_signature);
    signature->has_this = true;
    signature->parameters = ARENA_ARRAY(memory_of(array), rt_type *, count + 1);
    for (uint32_t i = 0; i < count; i++)
        signature->parameters[i] = world->primitives[RT_I4];
    if (index == ARRAY_SET)
        signature->parameters[count++] = array->element;
    signature->parameter_count = signature->fixed_count = count;
    signature->result = index == ARRAY_GET       ? array->element
                        : index == ARRAY_ADDRESS ? rt_byref_to(array->element)
                                                 : world->primitives[RT_VOID];

    rt_method *method = is_constructor
                            ? loader_new_method(array->unit, array, ".ctor",
                                                ACCESS_PUBLIC | METHOD_ATTR_SPECIAL_NAME | METHOD_ATTR_RT_SPECIAL_NAME)
                            : loader_new_method(array->unit, array, names[index], ACCESS_PUBLIC);
    method->implementation_attributes = METHOD_IMPL_RUNTIME;
    method_state(method)->signature = signature;
    return method;
}
