/* Identity hashes and monitors, which share an object's sync word. */
#ifndef ILK_VM_MONITOR_H
#define ILK_VM_MONITOR_H

#include "gc/gc.h"

/* An object's identity hash: positive, and constant for its life; 0 for null. */
int32_t vm_identity_hash(gc_object *object);

/* These throw ArgumentNullException for null, SynchronizationLockException where the caller must own the monitor and
 * does not, and ThreadInterruptedException while they wait. A timeout of VM_FOREVER (threads.h) never ends. */
void vm_monitor_enter(gc_object *object);
bool vm_monitor_try_enter(gc_object *object, int32_t timeout_ms);
void vm_monitor_exit(gc_object *object);
bool vm_monitor_is_owned(gc_object *object);                 /* by this thread */
bool vm_monitor_wait(gc_object *object, int32_t timeout_ms); /* false if it timed out */
void vm_monitor_pulse(gc_object *object);
void vm_monitor_pulse_all(gc_object *object);

/* How often a thread has had to sleep to enter a monitor. */
int64_t vm_monitor_contention_count(void);

#endif
