/* What the files of the embedding interface share. */
#ifndef ILK_EMBED_GUEST_H
#define ILK_EMBED_GUEST_H

#include "ilk/embed.h"
#include "launch/session.h"
#include "vm/threads.h"

/* Runs `action`, and returns whether it finished without throwing. If it threw, the exception is left pending.
 * Otherwise, unless `result` is NULL, the pointer that the action stored there is lent to the host (see gc_lend). */
bool embed_try(void (*action)(void *context), void *context, const void *result);

/* Called by the stubs. embed_begin_call drops any pending exception at the start of a call between C and IL.
 * embed_throw_pending throws the exception, if any, that a bound C function has left pending. */
void embed_begin_call(void);
void embed_throw_pending(void);

/* Like ilk_choose_method, in one assembly. It does not describe the method, which would keep it loaded. */
rt_method *embed_choose_in(rt_assembly *assembly, const char *name);

#endif
