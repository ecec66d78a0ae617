/* Delegates made by reflection or by combining. */
#include "vm/delegates.h"

#include "mono/natives.h"
#include "mono/reflection/reflection.h"

/* The class library has checked the signatures. */
static gc_object *create_delegate(const gc_object *type, gc_object *target, gc_object *method_info)
{
    rt_method *method = method_in(method_info);
    if (method->owner->is_open || (method->argument_count && !method->definition))
        throw_argument("System.ArgumentException", "method", "Cannot bind to an open generic method.");
    gc_object *delegate = vm_new(type_in(type));
    vm_bind_delegate(delegate, target, target && method->is_virtual ? vm_find_override(target, method) : method);
    if (!method->token)
        SET_REFERENCE(delegate, "method_info", method_info);
    return delegate;
}

static gc_object *new_delegate_like(const gc_object *model)
{
    return vm_new_multicast_delegate(rt_type_of(model));
}

const native delegate_natives[] = {
    CLASS("System.Delegate"),
    NATIVE("CreateDelegate_internal", create_delegate),
    NATIVE("AllocDelegateLike_internal", new_delegate_like),
    END_OF_NATIVES,
};
