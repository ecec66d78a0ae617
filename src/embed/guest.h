/* What the files of the embedding interface share. */
#ifndef ILK_EMBED_GUEST_H
#define ILK_EMBED_GUEST_H

#include "ilk/embed.h"
#include "launch/session.h"
#include "vm/threads.h"

/* Runs `action`, and says whether it returned. If it throws instead, the exception is left pending. What it
 * leaves at `result`, unless that is NULL, is lent to the host. */
bool embed_try(void (*action)(void *context), void *context, const void *result);

/* For stubs to call. The first starts each call between C and IL, and the second ends one of a bound function. */
void embed_begin_call(void);
void embed_throw_pending(void);

#endif
