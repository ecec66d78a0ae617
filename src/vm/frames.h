/* Walking the managed frames of this thread's stack.
 *
 * Compiled code and the runtime's C both keep frame pointers, so one chain runs through them all, and no call between
 * the two needs bookkeeping. A frame is managed if its return address is in a compiled method. Foreign code is stepped
 * over: see gc_entry. */
#ifndef ILK_VM_FRAMES_H
#define ILK_VM_FRAMES_H

#include "vm/code.h"
#include "vm/execute.h"

typedef struct vm_walk {
    const uintptr_t *frame_pointer;
    uintptr_t limit; /* the walk stops before a frame above this address */
    /* Of the frame that vm_next_frame found. */
    const uint8_t *instruction;
    const vm_code *code;
    const jit_site *site;
} vm_walk;

/* Goes to the next managed frame outwards; false if there is none. */
bool vm_next_frame(vm_walk *walk);

/* Adds the methods that an instruction of compiled code is in, as vm_current_frames does. Returns the new count. */
size_t vm_add_frames(const uint8_t *instruction, vm_frame *frames, size_t capacity, size_t count);

/* A walk from the function whose frame this is, to the outermost vm_try. */
vm_walk vm_walk_whole_stack(const void *frame_pointer);

#endif
