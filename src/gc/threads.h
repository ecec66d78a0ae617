/* The attached threads, and stopping them with a signal at whatever instruction they have reached. */
#ifndef ILK_GC_THREADS_H
#define ILK_GC_THREADS_H

#include "gc/heap.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct gc_range {
    const uint8_t *start, *end;
} gc_range;

typedef enum gc_activity { GC_ACTIVE, GC_RESTING, GC_HELD_AT_REST } gc_activity;

typedef struct gc_thread {
    struct gc_thread *next;
    pthread_t id;
    gc_allocation_buffer *buffer;
    atomic_bool must_stop;
    _Atomic gc_activity activity;
    const uint8_t *rest_start; /* of the stack, while it is not active */
    gc_range stack;            /* `start` is set when the thread stops */
    gc_range registers;        /* the signal frame of a thread that another one stopped */
    /* What gc_move_references is writing and has not yet applied the barrier to. */
    const void *volatile moving_to;
    volatile size_t moving_bytes;
} gc_thread;

extern _Thread_local gc_thread gc_this_thread __attribute__((tls_model("initial-exec"), visibility("hidden")));

gc_thread *gc_first_thread(void);

/* The caller's own stack is to be scanned from `stack_top`. While the world is stopped, nothing may take a lock
 * that a stopped thread could hold: no malloc, and no stdio. */
void gc_stop_world(const void *stack_top);
void gc_resume_world(void);

#endif
