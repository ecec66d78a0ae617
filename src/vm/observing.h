/* What a profiler needs in order to watch a program that has no hooks. */
#ifndef ILK_VM_OBSERVING_H
#define ILK_VM_OBSERVING_H

#include "gc/gc.h"
#include "types/types.h"

/* A stack, as the addresses of its innermost instructions in compiled code. vm_add_frames gives their methods. */
enum { VM_SNAPSHOT_DEPTH = 256 };
typedef struct vm_stack_snapshot {
    /* The first instruction may be anywhere in its method, and so may have no site that describes it. */
    bool is_interrupted;
    uint32_t count;
    const uint8_t *instructions[VM_SNAPSHOT_DEPTH];
} vm_stack_snapshot;

void vm_snapshot_own_stack(vm_stack_snapshot *snapshot);
/* For a signal handler, which passes its third argument. */
void vm_snapshot_interrupted_stack(vm_stack_snapshot *snapshot, void *context);

/* Has `observer` called with each new object. Code that has been compiled already does not call it. */
typedef void vm_allocation_observer(const gc_object *object);
void vm_observe_allocations(vm_allocation_observer *observer);
extern vm_allocation_observer *vm_on_allocation;

#endif
