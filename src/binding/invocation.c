#include "binding/invocation.h"

#include "binding/exceptions.h"
#include "binding/values.h"

#include <alloca.h>

/* Room for one value, which the collector scans, and keeps in place while the stack points at it. */
static void *new_variable(rt_type *type)
{
    return vm_new_szarray_of(type, 1)->data;
}

static void *variable_holding(rt_type *type, gc_object *value)
{
    void *variable = new_variable(type);
    unbox_for_reflection(type, value, variable);
    return variable;
}

/* Returns the address that vm_invoke wants. `word` is on the stack, for an argument that is itself a pointer. */
static void *prepare_argument(rt_type *type, gc_object *value, void **word)
{
    if (type->kind == RT_BYREF)
        *word = variable_holding(type->element, value);
    else if (rt_is_reference(type))
        *word = vm_cast(value, vm_require_descriptor(type));
    else
        return value && rt_type_of(value) == type ? vm_box_data(value) : variable_holding(type, value);
    return word;
}

void *self_for_call(rt_method *method, gc_object *target)
{
    if (method->is_static || !method->owner->is_value_type)
        return target;
    return method->owner->is_nullable ? variable_holding(method->owner, target) : vm_box_data(target);
}

gc_object *call_and_box(rt_method *method, void *self, void *const *addresses)
{
    rt_type *type = require_signature(method)->result;
    gc_object *object = NULL;
    if (type->kind == RT_VOID || rt_is_reference(type)) {
        vm_invoke(method, self, addresses, &object);
    } else if (type->kind == RT_BYREF) {
        void *address;
        vm_invoke(method, self, addresses, &address);
        if (!address)
            vm_throw_default("System.NullReferenceException");
        object = box_for_reflection(type->element, address);
    } else if (type->is_value_type && !type->is_nullable) {
        object = vm_new(type);
        vm_invoke(method, self, addresses, vm_box_data(object));
    } else {
        void *variable = new_variable(type);
        vm_invoke(method, self, addresses, variable);
        object = box_for_reflection(type, variable);
    }
    return object;
}

gc_object *invoke_with_objects(rt_method *method, gc_object *target, rt_array *arguments)
{
    const rt_signature *signature = require_signature(method);
    uint32_t count = signature->parameter_count;
    if (count != (arguments ? (uint32_t)arguments->length : 0))
        vm_throw_default("System.Reflection.TargetParameterCountException");

    void **addresses = alloca((2 * count + 1) * sizeof(void *)), **words = addresses + count;
    for (uint32_t i = 0; i < count; i++)
        addresses[i] = prepare_argument(signature->parameters[i], references_in(arguments)[i], &words[i]);

    gc_object *result;
    if (!target && !method->is_static) {
        result = vm_construct(method, addresses);
    } else {
        if (target && method->is_virtual && !method->owner->is_nullable)
            method = vm_find_override(target, method);
        result = call_and_box(method, self_for_call(method, target), addresses);
    }

    for (uint32_t i = 0; i < count; i++)
        if (signature->parameters[i]->kind == RT_BYREF)
            set_element(arguments, i, box_for_reflection(signature->parameters[i]->element, words[i]));
    return result;
}

void throw_invocation_exception(gc_object *inner)
{
    inner = as_exception(inner);
    vm_throw(vm_construct(CORE_METHOD("System.Reflection.TargetInvocationException", ".ctor(Exception)"),
                          (void *[]){&inner}));
}
