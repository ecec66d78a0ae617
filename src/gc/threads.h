/* The attached threads, and stopping them: with a signal, at whatever instruction they have reached, unless they are in
 * foreign code. */
#ifndef ILK_GC_THREADS_H
#define ILK_GC_THREADS_H

#include "gc/loans.h"
#include "gc/transitions.h"

#include <sys/types.h>

typedef struct gc_range {
    const uint8_t *start, *end;
} gc_range;

GC_INLINE gc_range gc_registers_of(const gc_transition_frame *transition_frame)
{
    return (gc_range){(const uint8_t *)transition_frame->registers,
                      (const uint8_t *)(transition_frame->registers + GC_CALLEE_SAVED_COUNT)};
}

typedef struct gc_thread {
    struct gc_thread *next;
    pid_t id;
    gc_allocation_buffer *buffer;
    uint64_t taken_bytes; /* what it has allocated, with the unused part of its buffer */
    gc_transitions *transitions;
    gc_loans loans;
    /* These describe the thread during a collection. Only `stack.end` is valid between collections. */
    enum { GC_COLLECTS, GC_SIGNALLED, GC_IN_FOREIGN_CODE } situation;
    gc_range stack, registers;
    /* The range that gc_move_references is writing, and has not yet applied the write barrier to. */
    const void *volatile moving_to;
    volatile size_t moving_bytes;
} gc_thread;

extern _Thread_local gc_thread gc_this_thread __attribute__((tls_model("initial-exec"), visibility("hidden")));

/* Registers the process for membarrier. Call it early: that is quick only while the process has one thread. */
void gc_start_threads(void);
gc_thread *gc_first_thread(void);
/* In the child of a fork, detaches every other thread. Returns whether there were any. */
bool gc_forget_other_threads(void);

/* Attaching a second thread does this. A thread that is not attached must, before it stops the world. */
void gc_prepare_to_stop_threads(void);
/* Stops every other thread. The caller's own stack will be scanned from `stack_top`. While the world is stopped,
 * nothing may take a lock that a stopped thread could hold: no malloc, and no stdio. */
void gc_stop_world(const void *stack_top);
void gc_resume_world(void);

#endif
