/* The points at which a class library's binding may take part in throwing, beyond what execute.h offers. */
#ifndef ILK_VM_THROWING_H
#define ILK_VM_THROWING_H

#include "jit/runtime.h"

/* A zeroed member leaves things as they are. */
typedef struct vm_throwing_hooks {
    /* Called at each throw and rethrow, before any filter, once the stack trace has the throwing frame. */
    void (*on_throw)(gc_object *exception);
    /* Makes the exception for a cast that has failed. */
    gc_object *(*new_cast_exception)(rt_type *from, rt_type *to);
    /* Ends the process once a stack overflow has been reported. It is called in a signal handler. */
    void (*end_after_overflow)(void);
} vm_throwing_hooks;

/* A binding sets these before any managed code runs. */
extern vm_throwing_hooks vm_throwing;

/* Like vm_try, but calls `announce` as soon as an exception is known to have no handler, before any finally handler
 * has run. */
gc_object *vm_try_announcing(void (*action)(void *context), void *context, void (*announce)(gc_object *exception));

/* Makes this thread's next throw add to its exception's stack trace, as a later throw: see vm_frame. */
void vm_continue_next_trace(void);

#endif
