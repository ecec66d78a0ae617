/* Walking the managed frames of this thread's stack.
 *
 * Compiled code and the runtime's C both keep frame pointers, so one chain runs through them all, and calls between the
 * two need no bookkeeping. A frame is managed if its return address is in a compiled method. Foreign code is stepped
 * over: see gc_entry. */
#ifndef ILK_VM_FRAMES_H
#define ILK_VM_FRAMES_H

#include "vm/code.h"
#include "vm/execute.h"

typedef struct vm_walk {
    const uintptr_t *frame_pointer;
    uintptr_t limit; /* the walk stops before a frame above this address */
    /* The frame that vm_next_frame last found. */
    const uint8_t *instruction;
    const vm_code *code;
    const jit_site *site;
} vm_walk;

/* Goes to the next managed frame outwards; false if there is none. */
bool vm_next_frame(vm_walk *walk);

/* Appends a frame for each method, inlined or not, that a compiled instruction belongs to. `count` is the number of
 * frames so far; returns the new number, which may exceed `capacity`. */
size_t vm_add_frames(const uint8_t *instruction, vm_frame *frames, size_t capacity, size_t count);

/* A stack trace is an array of the addresses of instructions, in which 0 comes between two throws. If an inlined
 * method caught the exception, the negated number of its call site's origin follows the last address, because the
 * exception never reached the methods from there outwards. */
typedef intptr_t vm_trace_entry;

/* Starts a walk from the function with this frame pointer to the outermost vm_try. */
vm_walk vm_walk_whole_stack(const void *frame_pointer);

#endif
