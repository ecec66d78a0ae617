#include "gc/blacklist.h"

#include "gc/nursery.h"
#include "gc/old_space.h"
#include "gc/threads.h"

enum { CAPACITY = 32, HORIZON_BYTES = 64 * GC_MB };

typedef struct blacklist {
    uint8_t *granules[CAPACITY];
    size_t count;
} blacklist;

static blacklist present, earlier;

static bool contains(const blacklist *list, const uint8_t *granule)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->granules[i] == granule)
            return true;
    return false;
}

void gc_renew_blacklist(void)
{
    earlier = present;
    present.count = 0;
}

void gc_consider_for_blacklist(const uint8_t *stack_word)
{
    if (!gc_is_young(stack_word) && !gc_is_old(stack_word))
        return;
    uint8_t *granule = (uint8_t *)((uintptr_t)stack_word / GC_GRANULE_BYTES * GC_GRANULE_BYTES);
    size_t distance = gc_is_young(granule) ? gc_young_offset(granule) - gc_nursery_cursor()
                                           : gc_old_offset(granule) - gc_old.frontier;
    if (present.count < CAPACITY && (distance < HORIZON_BYTES || contains(&earlier, granule)) &&
        !contains(&present, granule))
        present.granules[present.count++] = granule;
}

__attribute__((noinline, no_sanitize_address)) void gc_blacklist_from_own_stack(void)
{
    const uint8_t *const *word = __builtin_frame_address(0);
    if (gc_thread_transitions.switched_entry || (uintptr_t)word < gc_thread_transitions.stack_floor)
        return; /* it is on another stack, whose end is not known */
    for (; (const uint8_t *)word < gc_this_thread.stack.end; word++)
        gc_consider_for_blacklist(*word);
}

uint8_t *gc_find_blacklisted(const uint8_t *start, uint8_t *end)
{
    for (size_t i = 0; i < present.count; i++)
        if (present.granules[i] >= start && present.granules[i] < end)
            end = present.granules[i];
    return end;
}
