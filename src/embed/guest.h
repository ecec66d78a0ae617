/* What the files of the embedding interface share. */
#ifndef ILK_EMBED_GUEST_H
#define ILK_EMBED_GUEST_H

#include "gc/gc.h"
#include "ilk/embed.h"

/* False if no runtime is running. Else the calling thread may touch the heap from now on. */
bool embed_enter(void);

/* Runs `action`, and says whether it returned. If it throws instead, the exception is left pending. */
bool embed_try(void (*action)(void *context), void *context);

/* For stubs to call. The first starts each call between C and IL, and the second ends one of a bound function. */
void embed_begin_call(void);
void embed_throw_pending(void);

#endif
