/* Counting every allocation, by stack and by type, and the collector's pauses. */
#include "jit/objects.h"
#include "probe/observers.h"
#include "vm/vm.h"

/* Under the world's lock. */
static struct {
    stack_tally *tally; /* NULL once counting has stopped */
    hash_table type_index;
} counter;

static profile_type *entry_for(const rt_type *type)
{
    profile_builder *b = &counter.tally->builder;
    uint32_t hash = hash_pointer(0, type);
    HASH_EACH_MATCH (probe, &counter.type_index, hash)
        if (b->result.types.items[probe.index].type == type)
            return &b->result.types.items[probe.index];
    hash_insert(&b->memory, &counter.type_index, hash, b->result.types.count);
    VEC_PUSH(&b->memory, &b->result.types, (profile_type){.type = type});
    return &VEC_LAST(&b->result.types);
}

/* Nearly every pause is for an allocation, so looking after each of those tells the pauses apart. */
static void note_pauses(profile_pauses *pauses)
{
    gc_statistics statistics = gc_read_statistics();
    uint64_t latest_ns = statistics.pause_ns - pauses->total_ns;
    uint64_t count = statistics.collections[GC_YOUNG] - pauses->count;
    if (count > 1) /* such as those that the program asked for */
        latest_ns = statistics.latest[statistics.latest[GC_OLD].number > pauses->count ? GC_OLD : GC_YOUNG].pause_ns;
    *pauses = (profile_pauses){.count = statistics.collections[GC_YOUNG],
                               .full_count = statistics.collections[GC_OLD],
                               .total_ns = statistics.pause_ns,
                               .longest_ns = latest_ns > pauses->longest_ns ? latest_ns : pauses->longest_ns};
}

static void count_allocation(const gc_object *object)
{
    vm_stack_snapshot stack;
    vm_snapshot_own_stack(&stack);
    size_t size_bytes = gc_object_bytes(object);
    RT_LOCK_SCOPE(vm_world);
    if (!counter.tally)
        return;
    tally_stack(counter.tally, &stack, size_bytes);
    profile_type *entry = entry_for(rt_type_of(object));
    entry->count++;
    entry->size_bytes += size_bytes;
    note_pauses(&counter.tally->builder.result.pauses);
}

void probe_start_counting_allocations(stack_tally *tally)
{
    counter.tally = tally;
    vm_observe_allocations(count_allocation);
}

void probe_stop_counting_allocations(void)
{
    RT_LOCK_SCOPE(vm_world);
    note_pauses(&counter.tally->builder.result.pauses);
    counter.tally = NULL;
}
