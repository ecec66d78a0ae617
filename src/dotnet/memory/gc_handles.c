/* GCHandle, DependentHandle and GCFrameRegistration. */
#include "dotnet/memory/gc_handles.h"

#include "dotnet/qcalls.h"

dotnet_gc_handle dotnet_new_gc_handle(gc_object *target, gc_handle_kind kind)
{
    gc_handle handle = gc_handle_try_new(target, kind);
    if (!handle)
        vm_throw_out_of_memory();
    return gc_handle_slot(handle);
}

void dotnet_free_gc_handle(dotnet_gc_handle handle)
{
    gc_handle_free(gc_handle_at(handle));
}

static void set_target(dotnet_gc_handle handle, gc_object *target)
{
    gc_handle_set(gc_handle_at(handle), target);
}

static gc_object *compare_exchange(dotnet_gc_handle handle, gc_object *target, const gc_object *expected)
{
    return gc_handle_compare_exchange(gc_handle_at(handle), target, expected);
}

static void set_dependent(dotnet_gc_handle handle, gc_object *dependent)
{
    gc_handle_set_dependent(gc_handle_at(handle), dependent);
}

static dotnet_gc_handle new_dependent_handle(gc_object *target, gc_object *dependent)
{
    dotnet_gc_handle handle = dotnet_new_gc_handle(target, GC_DEPENDENT);
    set_dependent(handle, dependent);
    return handle;
}

/* The local keeps the target alive, and so the dependent too, between the two reads. */
static gc_object *get_both(dotnet_gc_handle handle, gc_object **dependent)
{
    gc_object *target = __atomic_load_n(handle, __ATOMIC_ACQUIRE);
    gc_store(dependent, target ? gc_handle_dependent(gc_handle_at(handle)) : NULL);
    return target;
}

static gc_object *get_dependent(dotnet_gc_handle handle)
{
    return *handle ? gc_handle_dependent(gc_handle_at(handle)) : NULL;
}

static void clear_target(dotnet_gc_handle handle)
{
    set_target(handle, NULL);
}

static bool free_dependent_handle(dotnet_gc_handle handle)
{
    dotnet_free_gc_handle(handle);
    return true;
}

const native dotnet_gc_handle_natives[] = {
    CLASS("System.Runtime.InteropServices.GCHandle"),
    NATIVE("InternalAlloc", dotnet_new_gc_handle),
    NATIVE("InternalFree", dotnet_free_gc_handle),
    NATIVE("InternalSet", set_target),
    NATIVE("InternalCompareExchange", compare_exchange),

    CLASS("System.Runtime.DependentHandle"),
    NATIVE("InternalAlloc", new_dependent_handle),
    NATIVE("InternalAllocWithGCTransition", new_dependent_handle),
    NATIVE("InternalGetDependent", get_dependent),
    NATIVE("InternalGetTargetAndDependent", get_both),
    NATIVE("InternalSetDependent", set_dependent),
    NATIVE("InternalSetTargetToNull", clear_target),
    NATIVE("InternalFree", free_dependent_handle),
    NATIVE("InternalFreeWithGCTransition", dotnet_free_gc_handle),

    /* The references that these announce lie on the stack, all of which the collector scans. */
    CLASS("System.Runtime.GCFrameRegistration"),
    NATIVE("RegisterForGCReporting", do_nothing),
    NATIVE("UnregisterForGCReporting", do_nothing),
    END_OF_NATIVES,
};
