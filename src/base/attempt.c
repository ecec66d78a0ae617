#include "base/attempt.h"

#include "base/diagnostics.h"
#include "base/hash.h"

#include <stdlib.h>

enum { BASE_BUDGET_BYTES = 384 << 20, BUDGET_PER_INPUT_BYTE = 64 };

static _Thread_local attempt *innermost;

/* A tracker is a hash table with linear probing, and is at most half full. */
static size_t home_of(const tracker *t, const void *address)
{
    return hash_pointer(0, address) & (t->capacity - 1);
}

/* Returns the slot that has the address, or else the free slot where it would go. */
static tracked_resource *slot_for(const tracker *t, const void *address)
{
    size_t index = home_of(t, address);
    while (t->slots[index].address && t->slots[index].address != address)
        index = (index + 1) & (t->capacity - 1);
    return &t->slots[index];
}

static void insert(tracker *t, tracked_resource held)
{
    tracked_resource *slot = slot_for(t, held.address);
    t->count += !slot->address;
    t->held_bytes += (uint64_t)held.size_bytes - slot->size_bytes;
    *slot = held;
}

static bool make_room(tracker *t)
{
    enum { FIRST_CAPACITY = 256 };
    if (2 * t->count < t->capacity)
        return true;
    tracker grown = {.capacity = t->capacity ? 2 * t->capacity : FIRST_CAPACITY, .input_bytes = t->input_bytes};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < t->capacity; i++)
        if (t->slots[i].address)
            insert(&grown, t->slots[i]);
    free(t->slots);
    *t = grown;
    return true;
}

/* Empties a slot. Later entries move back into the gap, unless that would put them before the slot that they hash
 * to. */
static void vacate(tracker *t, tracked_resource *slot)
{
    size_t mask = t->capacity - 1, gap = (size_t)(slot - t->slots);
    t->held_bytes -= slot->size_bytes;
    for (size_t next = (gap + 1) & mask; t->slots[next].address; next = (next + 1) & mask) {
        if (((next - home_of(t, t->slots[next].address)) & mask) >= ((next - gap) & mask)) {
            t->slots[gap] = t->slots[next];
            gap = next;
        }
    }
    t->slots[gap] = (tracked_resource){0};
    t->count--;
}

/* Returns the tracker that lists the address, among those of this thread's attempts, or NULL. */
static tracker *tracker_of(const void *address)
{
    for (const attempt *a = innermost; a; a = a->outer)
        if (a->tracker->count && slot_for(a->tracker, address)->address)
            return a->tracker;
    return NULL;
}

void tracker_close(tracker *t, bool releases)
{
    for (size_t i = 0; releases && i < t->capacity; i++)
        if (t->slots[i].address)
            t->slots[i].release(t->slots[i].address, t->slots[i].size_bytes);
    free(t->slots);
    *t = (tracker){0};
}

attempt *attempt_begin(attempt *a, tracker *kept)
{
    a->own = (tracker){0};
    a->tracker = kept ? kept : &a->own;
    a->outer = innermost;
    return innermost = a;
}

static void leave(attempt *a, bool releases)
{
    if (innermost == a)
        innermost = a->outer;
    tracker_close(&a->own, releases);
}

ilk_status attempt_end(attempt *a, ilk_status status)
{
    leave(a, false);
    return status;
}

ilk_status attempt_give_up(attempt *a, ilk_reporter reporter, const char *path)
{
    bool is_over_budget = a->tracker->is_over_budget;
    leave(a, true);
    return report_out_of_memory(
        reporter, path,
        is_over_budget
            ? "it needs memory out of all proportion to its size: over 384 MB, and 64 bytes for each that is read"
            : "out of memory");
}

void attempt_track(tracked_resource held)
{
    if (!innermost)
        return;
    if (!make_room(innermost->tracker)) {
        held.release(held.address, held.size_bytes);
        attempt_fail();
    }
    insert(innermost->tracker, held);
}

void attempt_untrack(const void *address)
{
    tracker *t = tracker_of(address);
    if (t)
        vacate(t, slot_for(t, address));
}

void attempt_check_budget(size_t size_bytes)
{
    tracker *t = innermost ? innermost->tracker : NULL;
    if (t && t->held_bytes + size_bytes > BASE_BUDGET_BYTES + BUDGET_PER_INPUT_BYTE * t->input_bytes) {
        t->is_over_budget = true;
        attempt_fail();
    }
}

void attempt_note_input(size_t size_bytes)
{
    if (innermost)
        innermost->tracker->input_bytes += size_bytes;
}

void *attempt_resize(void *block, size_t size_bytes)
{
    tracker *t = tracker_of(block);
    if (!t)
        return realloc(block, size_bytes);
    tracked_resource *slot = slot_for(t, block), held = *slot;
    attempt_check_budget(size_bytes > held.size_bytes ? size_bytes - held.size_bytes : 0);
    held.size_bytes = size_bytes;
    held.address = realloc(block, size_bytes);
    if (held.address) {
        vacate(t, slot);
        insert(t, held);
    }
    return held.address;
}

bool attempt_is_under_way(void)
{
    return innermost;
}

void attempt_fail(void)
{
    if (innermost)
        _longjmp(innermost->start, 1);
}

void attempt_forget_all(void)
{
    innermost = NULL;
}
