/* How a call of the public interface survives a failed allocation. Such a call is an "attempt".
 *
 * Allocation never returns NULL. Instead, during an attempt, a tracker lists each block, mapping and open file that the
 * thread acquires. memory_exhausted jumps back to the attempt's start, where all of them are released.
 *
 *     attempt a;
 *     if (ATTEMPT_FAILS(&a))
 *         return attempt_give_up(&a, reporter, path);
 *     return attempt_end(&a, work(options));
 *
 * The tracker also limits the work to a budget of memory that grows with its input. That is the last defence against a
 * small file that expands without end.
 *
 * The work must release its blocks with memory_free, and must not store one in anything that is older than the tracker.
 * Work on the runtime cannot be undone, since threads share it and it lasts for good: see attempt_forget_all. */
#ifndef ILK_BASE_ATTEMPT_H
#define ILK_BASE_ATTEMPT_H

#include "base/memory.h"
#include "ilk/common.h"

#include <setjmp.h>

typedef struct tracked_resource {
    void *address;
    size_t size_bytes;
    void (*release)(void *address, size_t size_bytes);
} tracked_resource;

/* A set of resources, keyed by address. A zeroed tracker is empty. */
typedef struct tracker {
    tracked_resource *slots;
    size_t count, capacity;
    uint64_t held_bytes, input_bytes;
    bool is_over_budget; /* the budget ran out, rather than the system's memory */
} tracker;

/* Frees the tracker's own table. With `releases`, it also releases every resource that is listed there. */
void tracker_close(tracker *t, bool releases);

typedef struct attempt {
    jmp_buf start;
    tracker own, *tracker;
    struct attempt *outer;
} attempt;

/* `kept` is the tracker of an object that lasts through several attempts. NULL gives this attempt a tracker of its
 * own. */
attempt *attempt_begin(attempt *a, tracker *kept);

/* Each of these is false at first, and then true if memory runs out and control jumps back to it. */
#define ATTEMPT_FAILS(a) _setjmp(attempt_begin(a, NULL)->start)
#define ATTEMPT_FAILS_WITH(a, kept) _setjmp(attempt_begin(a, kept)->start)

/* Ends the attempt, and leaves to the caller whatever its own tracker still lists. Returns `status`. */
ilk_status attempt_end(attempt *a, ilk_status status);
/* Releases what the attempt's own tracker lists, reports the failure, and returns ILK_OUT_OF_MEMORY. */
ilk_status attempt_give_up(attempt *a, ilk_reporter reporter, const char *path);

/* These two add a resource to the current attempt and remove it, and do nothing outside an attempt. If there is no room
 * to list a resource, it is released and the attempt fails. */
void attempt_track(tracked_resource held);
void attempt_untrack(const void *address);
/* Fails the attempt unless its budget has room for a block of this size. */
void attempt_check_budget(size_t size_bytes);
/* Raises the budget in proportion to this much more input. */
void attempt_note_input(size_t size_bytes);
/* Like realloc, for a block that may be listed. */
void *attempt_resize(void *block, size_t size_bytes);

bool attempt_is_under_way(void);
/* Makes the thread's innermost attempt fail. Returns only if there is none. */
void attempt_fail(void);
/* From here on, the attempts that the thread is making cannot be undone, and a failed allocation is fatal. */
void attempt_forget_all(void);

#endif
