/* The GC class: collecting, finalizing and allocating. The collector has two generations where .NET has three, so its
 * old one stands for generations 1 and 2. */
#include "dotnet/memory/collector.h"
#include "binding/memory_pressure.h"
#include "dotnet/core/handles.h"
#include "dotnet/qcalls.h"
#include "vm/threads.h"

static int32_t oldest_generation(void)
{
    return DOTNET_OLDEST_GENERATION;
}

static int32_t collection_count(int32_t generation)
{
    if (generation > DOTNET_OLDEST_GENERATION)
        return 0;
    return (int32_t)gc_read_statistics().collections[generation ? GC_OLD : GC_YOUNG];
}

static int32_t generation_of(const gc_object *object)
{
    if (gc_is_immortal(object))
        return INT32_MAX;
    return gc_generation_of(object) == GC_OLD ? DOTNET_OLDEST_GENERATION : 0;
}

static void collect(int32_t generation, int32_t mode)
{
    enum { WITHOUT_BLOCKING = 1, ONLY_IF_WORTHWHILE = 4, COMPACTING = 8 };
    if (mode & ONLY_IF_WORTHWHILE && !dotnet_has_used_budget(generation ? GC_OLD : GC_YOUNG, 70))
        return;
    dotnet_note_requested_collection(generation != 0);
    if (generation && mode & COMPACTING)
        gc_collect_thoroughly();
    else if (generation && mode & WITHOUT_BLOCKING)
        gc_begin_collection();
    else
        gc_collect(generation ? GC_OLD : GC_YOUNG);
}

static void remove_pressure(int64_t size_bytes)
{
    record_memory_pressure(-size_bytes);
}

static void register_finalizer(gc_object *const *object)
{
    gc_register_finalizer(*object);
}

static void allocate_array(type_handle array_type, int32_t length, int32_t flags, gc_object **result)
{
    enum { IS_PINNED = 0x40 };
    const rt_descriptor *descriptor = vm_require_descriptor(dotnet_type_in_handle(array_type));
    if (length < 0 || !(flags & IS_PINNED)) {
        *result = &vm_new_szarray(descriptor, length)->header;
        return;
    }
    *result = (gc_object *)gc_allocate_immovable(&descriptor->gc, length);
    if (!*result)
        vm_throw_out_of_memory();
}

static void refuse_frozen_segment(void)
{
    vm_throw_new("System.PlatformNotSupportedException",
                 "A frozen segment holds objects in CoreCLR's layout, which ilk does not have.");
}

const native dotnet_collector_natives[] = {
    QCALL("GCInterface_Collect", collect),
    QCALL("GCInterface_AddMemoryPressure", record_memory_pressure),
    QCALL("GCInterface_RemoveMemoryPressure", remove_pressure),
    QCALL("GCInterface_WaitForPendingFinalizers", vm_wait_for_finalizers),
    QCALL("GCInterface_ReRegisterForFinalize", register_finalizer),
    QCALL("GCInterface_AllocateNewArray", allocate_array),
    QCALL("GCInterface_RegisterFrozenSegment", refuse_frozen_segment),
    QCALL("GCInterface_UnregisterFrozenSegment", refuse_frozen_segment),

    CLASS("System.GC"),
    INTRINSIC("KeepAlive", JIT_KEEP_ALIVE),
    NATIVE("GetMaxGeneration", oldest_generation),
    NATIVE("_CollectionCount", collection_count),
    NATIVE("GetGenerationInternal", generation_of),
    NATIVE("SuppressFinalizeInternal", gc_suppress_finalizer),
    END_OF_NATIVES,
};
