/* Events, mutexes and semaphores: what a WaitHandle's handle points at. */
#ifndef ILK_BINDING_WAIT_HANDLES_H
#define ILK_BINDING_WAIT_HANDLES_H

#include "binding/named_mutexes.h"
#include "vm/threads.h"

#include <sys/queue.h>

/* The class library expects the codes of Windows. */
enum { WAIT_ABANDONED = 0x80, WAIT_TIMED_OUT = 0x102 };
enum { ERROR_NOT_FOUND = 2, ERROR_WRONG_KIND = 6, ERROR_ALREADY_EXISTS = 183 };

typedef enum waitable_kind { MANUAL_EVENT, AUTOMATIC_EVENT, SEMAPHORE, MUTEX } waitable_kind;

/* An event, semaphore or mutex. It lies on the C heap, alone or at the start of a larger struct. */
typedef struct waitable {
    waitable_kind kind;
    int32_t count;    /* how many times it can be taken; for a mutex, its recursion count */
    int32_t maximum;  /* of a semaphore */
    vm_thread *owner; /* of a mutex */
    bool is_abandoned;
    _Atomic uint32_t reference_count;
    /* NULL, or called before a wait blocks, to arrange for it to be signalled */
    void (*before_blocking)(struct waitable *handle);
    char *name;
    named_mutex shared;           /* of a mutex that has a name */
    LIST_ENTRY(waitable) listing; /* if it is a mutex or has a name */
} waitable;

/* Opens the waitable with this name, which may be empty. If there is none, makes a copy of `model` if `creates`, and
 * else returns NULL. `error` is set to 0 or one of the codes above. */
waitable *open_waitable(waitable model, const uint16_t *chars, int32_t length, bool creates, int32_t *error);

/* These return WAIT_TIMED_OUT, or the index of the handle taken, to which WAIT_ABANDONED may be added. They throw if
 * the thread is interrupted. */
int32_t wait_for(waitable *const *handles, int32_t count, bool needs_all, int32_t timeout_ms);
int32_t signal_and_wait(waitable *signalled, waitable *awaited, int32_t timeout_ms);

/* Only the first kind of wait throws if the thread is interrupted. The last also goes ahead of all earlier waiters. */
typedef enum wait_style { WAIT_INTERRUPTIBLY, WAIT_UNINTERRUPTIBLY, WAIT_FIRST_IN_LINE } wait_style;

int32_t wait_for_one(waitable *handle, wait_style style, int32_t timeout_ms);

bool reset_event(waitable *event);
/* Returns false if the count would exceed the semaphore's maximum. */
bool release_semaphore(waitable *semaphore, int32_t count, int32_t *previous_count);
/* Returns false unless this thread owns the mutex. */
bool release_mutex(waitable *handle);
/* Releases, as abandoned, the mutexes that this thread still holds when it ends. */
void abandon_mutexes(void);

/* Any thread may call these, even one that runs no managed code. */
bool set_event(waitable *event);
void close_waitable(waitable *handle);

#endif
