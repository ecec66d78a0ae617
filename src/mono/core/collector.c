/* GC and GCHandle. */
#include "binding/memory_pressure.h"
#include "mono/natives.h"
#include "vm/threads.h"

/* As on Mono, any generation beyond the oldest stands for that one. */
static int32_t collection_count(int32_t generation)
{
    return (int32_t)gc_read_statistics().collections[generation ? GC_OLD : GC_YOUNG];
}

static int32_t oldest_generation(void)
{
    return GC_OLD;
}

static void collect(int32_t generation)
{
    gc_collect(generation == 0 ? GC_YOUNG : GC_OLD);
}

static int32_t generation_of(const gc_object *object)
{
    require_argument(object, "obj");
    return (int32_t)gc_generation_of(object);
}

static int64_t total_memory(bool collects_first)
{
    if (collects_first)
        gc_collect(GC_OLD);
    return (int64_t)gc_read_statistics().used_bytes;
}

static void suppress_finalizer(gc_object *object)
{
    if (rt_type_of(object)->has_finalizer)
        gc_suppress_finalizer(object);
}

static void register_finalizer(gc_object *object)
{
    if (rt_type_of(object)->has_finalizer)
        gc_register_finalizer(object);
}

/* GC's class constructor asks once, and keeps it. */
static gc_object *new_tombstone(void)
{
    return gc_allocate_immortal(&vm_require_descriptor(rt_core_type(vm_world, RT_CORE_OBJECT))->gc, 0);
}

/* Every Ephemeron[] comes here while it is still empty, so its descriptor can stop listing references. */
static void register_ephemerons(rt_array *pairs)
{
    gc_object *const *tombstone = vm_initialized_static(CORE_FIELD("System.GC", "EPHEMERON_TOMBSTONE"));
    rt_descriptor_of(&pairs->header)->gc.reference_count = 0;
    gc_register_ephemerons((gc_sequence *)pairs, *tombstone);
}

static bool can_be_pinned(const gc_object *object)
{
    return !object || !rt_descriptor_of(object)->gc.reference_count;
}

/* A kind of -1 keeps the handle and changes its target. */
static gc_handle set_handle(gc_object *target, gc_handle handle, int32_t kind)
{
    if (kind < 0) {
        if (!handle)
            vm_throw_new("System.InvalidOperationException", "Handle is not allocated");
        gc_handle_set(handle, target);
        return handle;
    }
    gc_handle made = gc_handle_try_new(target, (gc_handle_kind)kind);
    if (!made)
        vm_throw_out_of_memory();
    return made;
}

static intptr_t pinned_address(gc_handle handle)
{
    enum { NOT_BLITTABLE = -1, NOT_PINNED = -2 };
    if (!handle || gc_handle_kind_of(handle) != GC_PINNED)
        return NOT_PINNED;
    gc_object *object = gc_handle_target(handle);
    if (!object)
        return 0;
    if (rt_type_of(object) == rt_core_type(vm_world, RT_CORE_STRING))
        return (intptr_t)((rt_string *)object)->chars;
    if (rt_type_of(object)->element)
        return (intptr_t)vm_array_element((rt_array *)object, 0);
    return can_be_pinned(object) ? (intptr_t)vm_box_data(object) : NOT_BLITTABLE;
}

static void free_handle(gc_handle handle)
{
    if (handle)
        gc_handle_free(handle);
}

const native collector_natives[] = {
    CLASS("System.GC"),
    INTRINSIC("KeepAlive", JIT_KEEP_ALIVE),
    NATIVE("GetCollectionCount", collection_count),
    NATIVE("GetMaxGeneration", oldest_generation),
    NATIVE("InternalCollect", collect),
    NATIVE("RecordPressure", record_memory_pressure),
    NATIVE("GetGeneration(Object)", generation_of),
    NATIVE("GetTotalMemory", total_memory),
    NATIVE("GetAllocatedBytesForCurrentThread", gc_thread_allocated_bytes),
    NATIVE("WaitForPendingFinalizers", vm_wait_for_finalizers),
    NATIVE("_SuppressFinalize", suppress_finalizer),
    NATIVE("_ReRegisterForFinalize", register_finalizer),
    NATIVE("get_ephemeron_tombstone", new_tombstone),
    NATIVE("register_ephemeron_array", register_ephemerons),

    CLASS("System.Runtime.InteropServices.GCHandle"),
    NATIVE("CheckCurrentDomain", always_true),
    NATIVE("GetTarget", gc_handle_target),
    NATIVE("GetTargetHandle", set_handle),
    NATIVE("FreeHandle", free_handle),
    NATIVE("GetAddrOfPinnedObject", pinned_address),
    END_OF_NATIVES,
};
