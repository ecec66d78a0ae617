/* Who has called a native. Its row must be a STACK_WALKER. */
#ifndef ILK_BINDING_CALLERS_H
#define ILK_BINDING_CALLERS_H

#include "vm/execute.h"

/* The frame `depth` frames out from the one that called the native, in the managed heap; or NULL. */
const vm_frame *current_frame(size_t depth);
/* That frame's method, or NULL. */
rt_method *calling_method(size_t depth);
/* The assembly of the nearest frame that is not the core library's, or else the core library. */
rt_assembly *calling_user_assembly(void);

#endif
