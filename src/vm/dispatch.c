#include "vm/dispatch.h"

#include "base/hash.h"
#include "base/thread_memory.h"
#include "jit/x86/stubs.h"
#include "vm/invoke.h"
#include "vm/methods.h"
#include "vm/services.h"
#include "vm/unloading.h"
#include "vm/vm.h"

static struct {
    const uint8_t *slot_binder, *selector_binder;
    VEC(const void *) slot_stubs; /* by slot: a stub that passes the slot's number to the binder */
} state;

static uint32_t bucket_of(uint32_t selector)
{
    return (selector * UINT32_C(0x9E3779B1)) >> (32 - __builtin_ctz(RT_SELECTOR_BUCKET_COUNT));
}

bool vm_route_virtual_call(rt_method *declared, jit_virtual_call *call)
{
    if (declared->owner->is_interface || declared->argument_count > 0) {
        uint32_t selector = (uint32_t)(uintptr_t)vm_method_of(declared);
        *call = (jit_virtual_call){offsetof(rt_descriptor, selectors) + bucket_of(selector) * sizeof(void *), selector};
        return true;
    }
    if (!rt_load_vtable(declared->owner))
        return false;
    *call = (jit_virtual_call){.table_offset = offsetof(rt_descriptor, slots) + declared->slot * sizeof(void *)};
    return true;
}

void vm_prepare_dispatch(rt_descriptor *descriptor, uint32_t slot_count)
{
    while (state.slot_stubs.count < slot_count) {
        const uint8_t *stub = vm_place_stub(x86_key_stub(vm_stub_arena(), state.slot_stubs.count, state.slot_binder));
        VEC_PUSH(NULL, &state.slot_stubs, stub);
    }
    for (uint32_t i = 0; i < slot_count; i++)
        descriptor->slots[i] = state.slot_stubs.items[i];
    for (uint32_t i = 0; i < RT_SELECTOR_BUCKET_COUNT; i++)
        descriptor->selectors[i] = state.selector_binder;
}

/* The unboxing stub of a value type's method; NULL for any other method. */
static const uint8_t *unboxing_entry(rt_method *target)
{
    return target->owner->is_value_type ? (const uint8_t *)(uintptr_t)vm_unboxing_stub(target) : NULL;
}

static const uint8_t *bind_slot(gc_object *receiver, uint32_t hidden_argument, uint32_t slot)
{
    (void)hidden_argument;
    rt_descriptor *descriptor = rt_descriptor_of(receiver);
    rt_method *target = rt_method_in_slot(descriptor->type, slot);
    vm_code_of(target);
    rt_lock(vm_world);
    if (unboxing_entry(target))
        descriptor->slots[slot] = unboxing_entry(target);
    else
        vm_link_slot(&descriptor->slots[slot], target);
    rt_unlock(vm_world);
    return descriptor->slots[slot];
}

/* A stub cannot be taken out of a chain that other threads may be running. So a method that may be unloaded before the
 * receiver's type, such as List<int>.ConvertAll<T> for an unloadable T, gets none, and is looked up at each call. */
static bool outlives(const rt_method *declared, const rt_type *receiver)
{
    if (!declared->unit)
        return true;
    RT_LOCK_SCOPE(vm_world);
    return rt_unit_keeps(receiver->unit, declared->unit);
}

static const uint8_t *bind_selector(gc_object *receiver, uint32_t selector, uint32_t key)
{
    (void)key;
    rt_descriptor *descriptor = rt_descriptor_of(receiver);
    rt_method *declared = ((vm_method *)(uintptr_t)selector)->method;
    if (!outlives(declared, descriptor->type))
        return (const uint8_t *)(uintptr_t)vm_override_entry(receiver, declared);
    rt_method *target = vm_find_override(receiver, declared);
    vm_code_of(target);
    rt_lock(vm_world);
    const void **bucket = &descriptor->selectors[bucket_of(selector)];
    jit_fixup way = {.address = unboxing_entry(target)};
    way.method = way.address ? NULL : target;
    const uint8_t *stub =
        vm_place_stub_in(descriptor->type->unit, x86_selector_stub(vm_stub_arena(), selector, way, *bucket));
    __atomic_store_n(bucket, stub, __ATOMIC_RELEASE);
    rt_unlock(vm_world);
    return stub;
}

jit_c_function vm_override_entry(gc_object *object, rt_method *declared)
{
    /* Finding an override takes the world's lock, so each thread caches its latest results. */
    enum { RECENT_COUNT = 64 };
    static _Thread_local void *cell;
    struct {
        rt_descriptor_id descriptor;
        uint32_t unloading_count;
        const rt_method *declared;
        jit_c_function entry;
    } *recent = thread_memory(&cell, RECENT_COUNT * sizeof *recent);
    uint32_t index = hash_pointer(object->descriptor, declared) % RECENT_COUNT;
    if (recent[index].descriptor != object->descriptor || recent[index].declared != declared ||
        recent[index].unloading_count != vm_unloading_count) {
        recent[index].entry = vm_unboxing_stub(vm_find_override(object, declared));
        recent[index].unloading_count = vm_unloading_count;
        recent[index].descriptor = object->descriptor;
        recent[index].declared = declared;
    }
    return recent[index].entry;
}

void vm_start_dispatch(void)
{
    state.slot_binder = vm_place_stub(x86_binder_stub(vm_stub_arena(), bind_slot));
    state.selector_binder = vm_place_stub(x86_binder_stub(vm_stub_arena(), bind_selector));
}
