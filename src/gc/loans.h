/* What a thread has lent to foreign code: see gc_lend.
 *
 * A collection cannot read the registers of a thread that it does not stop, so it pins all that the thread may hold:
 * what its stack and registers showed when they were last searched, and whatever has been lent since. */
#ifndef ILK_GC_LOANS_H
#define ILK_GC_LOANS_H

#include "gc/heap.h"

typedef struct gc_loans {
    VEC(const void *) addresses;
    gc_object_list opened;    /* those whose fields foreign code may read */
    uint32_t own_stack_count; /* the addresses after these were lent on other stacks */
    bool is_stale;            /* there has been a collection since the last search */
} gc_loans;

/* `is_hidden` says that the collection cannot see the thread's foreign frames for itself. */
void gc_each_loan(gc_loans *loans, bool is_hidden, void (*visit)(const void *address));
void gc_free_loans(gc_loans *loans);

#endif
