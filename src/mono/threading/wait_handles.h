/* What a WaitHandle's handle points at. */
#ifndef ILK_MONO_THREADING_WAIT_HANDLES_H
#define ILK_MONO_THREADING_WAIT_HANDLES_H

#include "binding/named_mutexes.h"
#include "vm/threads.h"

#include <sys/queue.h>

typedef enum waitable_kind { MANUAL_EVENT, AUTOMATIC_EVENT, SEMAPHORE, MUTEX } waitable_kind;

/* On the C heap, alone or at the start of a larger struct. */
typedef struct waitable {
    waitable_kind kind;
    int32_t count;    /* how often it can be taken; of a mutex, how often it has been */
    int32_t maximum;  /* of a semaphore */
    vm_thread *owner; /* of a mutex */
    bool is_abandoned;
    _Atomic uint32_t reference_count;
    void (*before_blocking)(struct waitable *handle); /* NULL, or what arranges for it to be set */
    char *name;
    named_mutex shared;           /* of a mutex that has a name */
    LIST_ENTRY(waitable) listing; /* if it is a mutex or has a name */
} waitable;

/* Lets go of the mutexes that this thread, which is ending, still holds. */
void abandon_mutexes(void);

/* Any thread may call these, even one that runs no managed code. */
bool set_event(waitable *event);
void close_waitable(waitable *handle);

#endif
