/* A delegate's BeginInvoke and EndInvoke (ECMA-335 II.14.6.3), which run Invoke on the thread pool. */
#ifndef ILK_MONO_THREADING_ASYNC_DELEGATES_H
#define ILK_MONO_THREADING_ASYNC_DELEGATES_H

#include "jit/runtime.h"

/* Implements a delegate's BeginInvoke or EndInvoke, and ignores any other method. */
void implement_async_method(rt_method *method, jit_implementation *implementation);

#endif
