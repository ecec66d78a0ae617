/* Type tests on objects. Each descriptor remembers recent answers in single words, so threads share them unlocked. */
#include "vm/portable.h"

static bool is_instance(const gc_object *object, const rt_descriptor *target)
{
    rt_descriptor *actual = rt_descriptor_of(object);
    rt_descriptor_id id = rt_id_of(target);
    uint32_t index = rt_cast_cache_index(id);
    if (actual == target || __atomic_load_n(&actual->cast_cache[index], __ATOMIC_RELAXED) == id)
        return true;
    if (__atomic_load_n(&actual->failed_casts[index], __ATOMIC_RELAXED) == id)
        return false;

    const rt_type *type = target->type;
    bool is_plain_class = type->kind == RT_CLASS && !type->is_interface && !type->is_delegate;
    bool is_assignable =
        is_plain_class ? rt_inherits(actual->type, type) : rt_is_assignable(actual->type, target->type);
    __atomic_store_n(is_assignable ? &actual->cast_cache[index] : &actual->failed_casts[index], id, __ATOMIC_RELAXED);
    return is_assignable;
}

static _Noreturn void throw_invalid_cast(const gc_object *object, const rt_descriptor *target)
{
    vm_throw_new("System.InvalidCastException", "Unable to cast object of type '%s' to type '%s'.",
                 rt_type_name(rt_type_of(object)).text, rt_type_name(target->type).text);
}

bool vm_is_instance(const gc_object *object, rt_type *type)
{
    return object && is_instance(object, vm_require_descriptor(type));
}

gc_object *vm_instance_or_null(gc_object *object, const rt_descriptor *target)
{
    return object && is_instance(object, target) ? object : NULL;
}

gc_object *vm_cast(gc_object *object, const rt_descriptor *target)
{
    if (object && !is_instance(object, target))
        throw_invalid_cast(object, target);
    return object;
}

void *vm_unbox(gc_object *object, const rt_descriptor *target)
{
    if (!object)
        vm_throw(vm_new_fault_exception(JIT_NULL_REFERENCE));
    const rt_type *actual = rt_type_of(object);
    if (actual != target->type && (actual->kind > RT_U || actual->kind != target->type->kind))
        throw_invalid_cast(object, target);
    return vm_box_data(object);
}

void vm_check_element(const rt_array *array, gc_object *value)
{
    if (value && !is_instance(value, rt_descriptor_at(rt_descriptor_of(&array->header)->element)))
        vm_throw(vm_new_fault_exception(JIT_ARRAY_TYPE_MISMATCH));
}
