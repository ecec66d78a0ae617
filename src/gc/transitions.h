/* How a thread goes out to foreign code, and comes back.
 *
 * A thread in foreign code is never signalled. On its way out it publishes a gc_transition_frame, from which a
 * collection scans it while it runs on. Compiled code does this round each foreign call, with no fence:
 *
 *     store frame_pointer, the registers that may hold references, and then stack_pointer
 *     if (alerts) gc_handle_alerts();
 *     call
 *     stack_pointer = NULL
 *     if (alerts) gc_handle_alerts();
 *
 * A collection alerts each thread, has the system fence every processor, and only then reads stack_pointer. So either
 * it sees the thread's store, or the thread sees the alert and waits: no signal arrives in foreign code, and no thread
 * returns to a heap that is being collected. */
#ifndef ILK_GC_TRANSITIONS_H
#define ILK_GC_TRANSITIONS_H

#include "gc/gc.h"

#include <stdatomic.h>

enum { GC_CALLEE_SAVED_COUNT = sizeof(void *) == 8 ? 5 : 3 };

/* Where the runtime's part of a thread's stack ends while the thread is in foreign code. */
typedef struct gc_transition_frame {
    uintptr_t registers[GC_CALLEE_SAVED_COUNT];
    const uintptr_t *frame_pointer;          /* NULL, and `registers` zero, unless compiled code made the call */
    const uintptr_t *volatile stack_pointer; /* NULL while the thread is in the runtime or in compiled code */
} gc_transition_frame;

typedef enum gc_alert { GC_ALERT_COLLECTING = 1, GC_ALERT_SWITCHED_STACK = 2 } gc_alert;

/* The record of a call from foreign code, kept in the callee's frame. A stack walk uses it to skip the foreign
 * frames. */
typedef struct gc_entry {
    gc_transition_frame transition_frame; /* that of the outgoing call which this callback interrupts */
    /* These two fields are set only if the callee runs on a different stack from that frame, such as a coroutine's. */
    const uintptr_t *frame_pointer;
    const struct gc_entry *outer;
} gc_entry;

typedef struct gc_transitions {
    gc_transition_frame transition_frame;
    _Atomic uint32_t alerts;                 /* gc_alert bits */
    uintptr_t stack_floor;                   /* the lowest address of the thread's own stack */
    const gc_entry *volatile switched_entry; /* the innermost entry on another stack, or NULL */
} gc_transitions;

extern _Thread_local gc_transitions gc_thread_transitions
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

static inline bool gc_is_in_foreign_code(void)
{
    return gc_thread_transitions.transition_frame.stack_pointer != NULL;
}

/* Handles the thread's alerts, waiting for any collection to end. Compiled code must call it through a stub that makes
 * a frame. */
void gc_handle_alerts(void);

/* Marks the thread as being in foreign code, with no frame of the runtime's on its stack. */
void gc_return_to_host(void);
/* Withdraws the transition frame, if there is one, as a return from the foreign call would. */
void gc_return_from_foreign_code(void);

/* Call these at the start and end of a call from foreign code, on an attached thread. They do no harm if the caller is
 * the runtime itself. An exception may skip gc_leave, unless `entry` has become the switched_entry. */
void gc_enter(gc_entry *entry, const uintptr_t *frame_pointer);
void gc_leave(const gc_entry *entry);

#endif
