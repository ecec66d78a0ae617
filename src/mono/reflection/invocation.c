/* MethodInfo.Invoke and ConstructorInfo.Invoke. */
#include "binding/invocation.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

static gc_object *invoke_method(const gc_object *self, gc_object *target, rt_array *arguments, gc_object **refusal)
{
    *refusal = NULL;
    return invoke_with_objects(method_in(self), target, arguments);
}

static gc_object *invoke_constructor(const gc_object *self, gc_object *target, rt_array *arguments, gc_object **refusal)
{
    rt_method *constructor = method_in(self);
    *refusal = NULL;
    if (!constructor->is_static)
        return invoke_with_objects(constructor, target, arguments);
    vm_initialize_type(vm_require_descriptor(constructor->owner));
    return NULL;
}

const native invocation_natives[] = {
    CLASS("System.Reflection.RuntimeMethodInfo"),
    NATIVE("InternalInvoke", invoke_method),

    CLASS("System.Reflection.RuntimeConstructorInfo"),
    NATIVE("InternalInvoke(Object,Object[],Exception&)", invoke_constructor),
    END_OF_NATIVES,
};
