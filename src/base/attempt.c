#include "base/attempt.h"

#include "base/diagnostics.h"
#include "base/hash.h"

#include <stdlib.h>

enum { BASE_ALLOWANCE_BYTES = 384 << 20, ALLOWANCE_PER_INPUT_BYTE = 64 };

static _Thread_local attempt *innermost;

/* The ledger is a table with linear probing, at most half full. */
static size_t home_of(const ledger *l, const void *address)
{
    return hash_pointer(0, address) & (l->capacity - 1);
}

/* The slot that has the address, or else the free one where it would go. */
static holding *slot_for(const ledger *l, const void *address)
{
    size_t index = home_of(l, address);
    while (l->slots[index].address && l->slots[index].address != address)
        index = (index + 1) & (l->capacity - 1);
    return &l->slots[index];
}

static void place(ledger *l, holding held)
{
    holding *slot = slot_for(l, held.address);
    l->count += !slot->address;
    l->held_bytes += (uint64_t)held.size_bytes - slot->size_bytes;
    *slot = held;
}

static bool make_room(ledger *l)
{
    enum { FIRST_CAPACITY = 256 };
    if (2 * l->count < l->capacity)
        return true;
    ledger grown = {.capacity = l->capacity ? 2 * l->capacity : FIRST_CAPACITY, .input_bytes = l->input_bytes};
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < l->capacity; i++)
        if (l->slots[i].address)
            place(&grown, l->slots[i]);
    free(l->slots);
    *l = grown;
    return true;
}

/* Later entries move up into the gap, unless that would put them before their home. */
static void vacate(ledger *l, holding *slot)
{
    size_t mask = l->capacity - 1, gap = (size_t)(slot - l->slots);
    l->held_bytes -= slot->size_bytes;
    for (size_t next = (gap + 1) & mask; l->slots[next].address; next = (next + 1) & mask) {
        if (((next - home_of(l, l->slots[next].address)) & mask) >= ((next - gap) & mask)) {
            l->slots[gap] = l->slots[next];
            gap = next;
        }
    }
    l->slots[gap] = (holding){0};
    l->count--;
}

/* NULL if no ledger of this thread's attempts lists it. */
static ledger *ledger_of(const void *address)
{
    for (const attempt *a = innermost; a; a = a->outer)
        if (a->ledger->count && slot_for(a->ledger, address)->address)
            return a->ledger;
    return NULL;
}

void ledger_close(ledger *l, bool releases)
{
    for (size_t i = 0; releases && i < l->capacity; i++)
        if (l->slots[i].address)
            l->slots[i].release(l->slots[i].address, l->slots[i].size_bytes);
    free(l->slots);
    *l = (ledger){0};
}

attempt *attempt_begin(attempt *a, ledger *kept)
{
    a->own = (ledger){0};
    a->ledger = kept ? kept : &a->own;
    a->outer = innermost;
    return innermost = a;
}

static void leave(attempt *a, bool releases)
{
    if (innermost == a)
        innermost = a->outer;
    ledger_close(&a->own, releases);
}

ilk_status attempt_end(attempt *a, ilk_status status)
{
    leave(a, false);
    return status;
}

ilk_status attempt_give_up(attempt *a, ilk_reporter reporter, const char *path)
{
    bool is_overdrawn = a->ledger->is_overdrawn;
    leave(a, true);
    return report_out_of_memory(
        reporter, path,
        is_overdrawn
            ? "it needs memory out of all proportion to its size: over 384 MB, and 64 bytes for each that is read"
            : "out of memory");
}

void attempt_hold(holding held)
{
    if (!innermost)
        return;
    if (!make_room(innermost->ledger)) {
        held.release(held.address, held.size_bytes);
        attempt_fail();
    }
    place(innermost->ledger, held);
}

void attempt_let_go(const void *address)
{
    ledger *l = ledger_of(address);
    if (l)
        vacate(l, slot_for(l, address));
}

void attempt_ask(size_t size_bytes)
{
    ledger *l = innermost ? innermost->ledger : NULL;
    if (l && l->held_bytes + size_bytes > BASE_ALLOWANCE_BYTES + ALLOWANCE_PER_INPUT_BYTE * l->input_bytes) {
        l->is_overdrawn = true;
        attempt_fail();
    }
}

void attempt_note_input(size_t size_bytes)
{
    if (innermost)
        innermost->ledger->input_bytes += size_bytes;
}

void *attempt_resize(void *block, size_t size_bytes)
{
    ledger *l = ledger_of(block);
    if (!l)
        return realloc(block, size_bytes);
    holding *slot = slot_for(l, block), held = *slot;
    attempt_ask(size_bytes > held.size_bytes ? size_bytes - held.size_bytes : 0);
    held.size_bytes = size_bytes;
    held.address = realloc(block, size_bytes);
    if (held.address) {
        vacate(l, slot);
        place(l, held);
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
