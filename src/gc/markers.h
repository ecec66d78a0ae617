/* Marking old space while the program runs. Helper threads do it, and allocating threads join in when it falls behind.
 * The markers start from the shaded objects. They write nothing but mark bits, and run on through young collections.
 *
 *     at rest --gc_release_markers--> at work --gc_hold_markers--> at rest
 *
 * The heap's lock is needed for all but gc_help_markers and the reading of progress. */
#ifndef ILK_GC_MARKERS_H
#define ILK_GC_MARKERS_H

#include "gc/heap.h"

/* The size of some objects, and how much of it is in big ones without references, which take no time to trace. */
typedef struct gc_volume {
    size_t bytes, inert_bytes;
} gc_volume;

GC_INLINE void gc_add_to_volume(gc_volume *volume, const gc_descriptor *descriptor, size_t size_bytes)
{
    volume->bytes += size_bytes;
    if (size_bytes > GC_BITMAP_WORD_BYTES && !descriptor->reference_count)
        volume->inert_bytes += size_bytes - GC_BITMAP_WORD_BYTES;
}

/* These two switch the write barrier, so the world must be stopped, and the markers at rest. Ending drops any work
 * that is left, and leaves the mark bits as they are. */
void gc_begin_marking(void);
void gc_end_marking(void);

/* Lets the markers work, or tells them that more is shaded. Starts the helpers, so the world must be running. A helper
 * with nothing to do calls `when_idle` now and then, without the heap's lock, until that returns false. */
void gc_release_markers(bool (*when_idle)(void));
/* Waits until every marker has put its work back. */
void gc_hold_markers(void);
/* Whether the markers have run out of work since they were last held. */
bool gc_have_markers_run_dry(void);
bool gc_has_marking_helpers(void);
gc_volume gc_marked_volume(void);

typedef struct gc_marking_limit {
    size_t marked_bytes; /* stop when gc_marked_volume has reached this */
    uint64_t duration_ns;
} gc_marking_limit;

/* With the markers at rest, marks on this thread. Returns whether no work is left. */
bool gc_mark_alone(gc_marking_limit limit);
/* Marks beside the helpers, or waits for them if they have no work to spare. It counts as foreign code, so no signal
 * stops the thread while it holds work. The caller must not hold the heap's lock. */
void gc_help_markers(gc_marking_limit limit);
/* With the markers at rest, shades all that they have yet to do, so that the invariant can be checked. */
void gc_shade_pending_work(void);

/* In the child of a fork, which has no helpers. The marking cannot go on, since their work is lost. */
void gc_forget_markers(void);

#endif
