/* Type tests on objects. Each descriptor remembers recent answers in single words, so threads share them unlocked. */
#include "base/hash.h"
#include "vm/portable.h"
#include "vm/throwing.h"
#include "vm/unit_state.h"

/* A large global cache backs the descriptors' small ones, so that a collision there does not cost the world's lock. An
 * entry holds both ids, with the answer in a low bit that their alignment leaves free. */
enum { ANSWER_COUNT = 2048 };
static uint64_t answers[ANSWER_COUNT];

void vm_forget_cast_answers(void)
{
    for (size_t i = 0; i < ANSWER_COUNT; i++)
        __atomic_store_n(&answers[i], 0, __ATOMIC_RELAXED);
}

bool vm_is_assignable(const rt_descriptor *from, const rt_descriptor *to)
{

    const rt_type *type = to->type;
    if (type->kind == RT_CLASS && !type->is_interface && !type->is_delegate && from->type->parent)
        return rt_inherits(from->type, type);

    uint64_t question = (uint64_t)rt_id_of(from) << 32 | rt_id_of(to);
    uint64_t *entry = &answers[hash_mix(0, question) % ANSWER_COUNT];
    uint64_t answer = __atomic_load_n(entry, __ATOMIC_RELAXED);
    if (answer >> 1 != question >> 1) {
        answer = question | rt_is_assignable(from->type, to->type);
        __atomic_store_n(entry, answer, __ATOMIC_RELAXED);
    }
    return answer & 1;
}

static bool is_instance(const gc_object *object, const rt_descriptor *target)
{
    rt_descriptor *actual = rt_descriptor_of(object);
    rt_descriptor_id id = rt_id_of(target);
    uint32_t index = rt_cast_cache_index(id);
    if (actual == target || __atomic_load_n(&actual->cast_cache[index], __ATOMIC_RELAXED) == id)
        return true;
    if (__atomic_load_n(&actual->failed_casts[index], __ATOMIC_RELAXED) == id)
        return false;

    bool is_assignable = vm_is_assignable(actual, target);
    if (target->gc.keeper && target->gc.keeper != actual->gc.keeper)
        return is_assignable; /* the target may be unloaded first, and its id given to another type */
    __atomic_store_n(is_assignable ? &actual->cast_cache[index] : &actual->failed_casts[index], id, __ATOMIC_RELAXED);
    return is_assignable;
}

static _Noreturn void throw_invalid_cast(const gc_object *object, const rt_descriptor *target)
{
    if (vm_throwing.new_cast_exception)
        vm_throw(vm_throwing.new_cast_exception(rt_type_of(object), target->type));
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
