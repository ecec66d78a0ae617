#include "gc/loans.h"

#include "gc/threads.h"

#include <stdlib.h>

/* A thread's lists of loans change under the heap's lock, except that gc_lend appends without it while there is
 * capacity. */

enum { LEAST_ROOM = 256, STACK_BYTES_PER_LOAN = 64, OPENED_LIMIT = 64 };

static bool is_pointed_into(const gc_loans *loans, gc_object *object)
{
    uintptr_t size_bytes = gc_object_bytes(object);
    VEC_EACH (address, &loans->addresses)
        if ((uintptr_t)*address - (uintptr_t)object < size_bytes)
            return true;
    return false;
}

static void close_unheld_objects(gc_loans *loans)
{
    uint32_t kept_count = 0;
    VEC_EACH (object, &loans->opened)
        if (is_pointed_into(loans, *object))
            loans->opened.items[kept_count++] = *object;
    loans->opened.count = kept_count;
}

/* Replaces the loans by the heap addresses on the thread's stack. The next search comes when the list is full, so a
 * deeper stack gets more capacity, and a loan takes amortised constant time. */
static __attribute__((noinline, no_sanitize_address)) void search_stack(gc_loans *loans)
{
    const void *const *top = __builtin_frame_address(0), *const *base = (const void *const *)gc_this_thread.stack.end;
    loans->addresses.count = 0;
    for (const void *const *word = top; word < base; word++)
        if (gc_is_young(*word) || gc_is_old(*word))
            VEC_PUSH(NULL, &loans->addresses, *word);
    loans->own_stack_count = loans->addresses.count;
    size_t room = LEAST_ROOM + (size_t)(base - top) * sizeof *top / STACK_BYTES_PER_LOAN;
    VEC_RESERVE(NULL, &loans->addresses, loans->addresses.count + room);
}

/* A stack that foreign code has switched to has no known end, so it cannot be searched. Only the latest loans that were
 * made on it are kept. */
static void forget_early_loans(gc_loans *loans)
{
    uint32_t first = loans->own_stack_count, count = loans->addresses.count;
    if (count - first > LEAST_ROOM) {
        const void **items = loans->addresses.items;
        memmove(items + first, items + count - LEAST_ROOM, LEAST_ROOM * sizeof *items);
        loans->addresses.count = first + LEAST_ROOM;
    }
    VEC_RESERVE(NULL, &loans->addresses, loans->addresses.count + LEAST_ROOM);
}

__attribute__((noinline)) void gc_lend_locals(void)
{
    __builtin_unwind_init(); /* puts the callers' registers on the stack */
    gc_loans *loans = &gc_this_thread.loans;
    gc_lock();
    if (gc_thread_transitions.switched_entry)
        forget_early_loans(loans);
    else
        search_stack(loans);
    close_unheld_objects(loans);
    loans->is_stale = false;
    gc_unlock();
    __asm__ volatile(""); /* prevents a tail call, which would take the registers off the stack */
}

void gc_lend(const void *address)
{
    gc_loans *loans = &gc_this_thread.loans;
    if (!gc_is_young(address) && !gc_is_old(address))
        return;
    if (loans->is_stale || loans->addresses.count == loans->addresses.capacity)
        gc_lend_locals();
    loans->addresses.items[loans->addresses.count] = address;
    atomic_signal_fence(memory_order_seq_cst);
    loans->addresses.count++;
    if (!gc_thread_transitions.switched_entry)
        loans->own_stack_count = loans->addresses.count;
}

void gc_lend_with_referents(gc_object *object)
{
    gc_loans *loans = &gc_this_thread.loans;
    gc_lend(object);
    if (!gc_descriptor_of(object)->reference_count)
        return;
    VEC_EACH (opened, &loans->opened)
        if (*opened == object)
            return;
    if (loans->opened.count % OPENED_LIMIT == OPENED_LIMIT - 1)
        gc_lend_locals();
    gc_lock();
    VEC_PUSH(NULL, &loans->opened, object);
    gc_unlock();
}

static void (*visit_referent)(const void *address);

static void visit_slot(__attribute__((unused)) gc_object *holder, gc_object **slot)
{
    visit_referent(*slot);
}

void gc_each_loan(gc_loans *loans, bool is_hidden, void (*visit)(const void *address))
{
    loans->is_stale = true;
    visit_referent = visit;
    VEC_EACH (object, &loans->opened) {
        visit(*object);
        if (is_hidden)
            gc_each_slot(*object, visit_slot);
    }
    for (uint32_t i = 0; is_hidden && i < loans->addresses.count; i++)
        visit(loans->addresses.items[i]);
}

void gc_free_loans(gc_loans *loans)
{
    free((void *)loans->addresses.items);
    free((void *)loans->opened.items);
    *loans = (gc_loans){0};
}
