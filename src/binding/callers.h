/* Finding the managed callers of a native, whose table row must be a STACK_WALKER. */
#ifndef ILK_BINDING_CALLERS_H
#define ILK_BINDING_CALLERS_H

#include "vm/execute.h"

/* The frame `depth` levels out from the native's caller, or NULL. The result lies in the managed heap. */
const vm_frame *current_frame(size_t depth);
/* The method of current_frame(depth), or NULL. */
rt_method *calling_method(size_t depth);
/* The assembly of the nearest frame that is not the core library's, or else the core library. */
rt_assembly *calling_user_assembly(void);

#endif
