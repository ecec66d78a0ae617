/* A delegate's BeginInvoke and EndInvoke (ECMA-335 II.14.6.3), which run Invoke on the thread pool. */
#ifndef ILK_MONO_THREADING_ASYNC_DELEGATES_H
#define ILK_MONO_THREADING_ASYNC_DELEGATES_H

#include "jit/runtime.h"

/* Gives a body to either of them, and leaves any other method of a delegate alone. */
void implement_async_method(rt_method *method, jit_implementation *implementation);

#endif
