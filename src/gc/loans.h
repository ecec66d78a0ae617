/* The objects that a thread has lent to foreign code, and so pinned: see gc_lend.
 *
 * A collection cannot read the registers of a thread that it does not stop, so it pins all that the thread may hold:
 * what its stack and registers pointed at when they were last searched, and whatever has been lent since. */
#ifndef ILK_GC_LOANS_H
#define ILK_GC_LOANS_H

#include "gc/heap.h"

typedef struct gc_loans {
    VEC(const void *) addresses;
    gc_object_list opened;    /* lent with their referents, since foreign code may read their fields */
    uint32_t own_stack_count; /* how many of `addresses` belong to its own stack; the rest were lent on others */
    bool is_stale;            /* there has been a collection since the last search */
} gc_loans;

/* Visits the addresses that the loans pin. `is_hidden` says that the collection cannot scan the thread's foreign frames
 * itself; otherwise only the `opened` objects need visiting. */
void gc_each_loan(gc_loans *loans, bool is_hidden, void (*visit)(const void *address));
void gc_free_loans(gc_loans *loans);

#endif
