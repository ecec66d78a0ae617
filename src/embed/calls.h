/* Calls between the host and a method whose signature is loaded. */
#ifndef ILK_EMBED_CALLS_H
#define ILK_EMBED_CALLS_H

#include "ilk/embed.h"
#include "types/types.h"

/* These report why they fail. */
bool embed_check_callable(rt_method *method);
ilk_status embed_bind(rt_method *method, ilk_function function);

/* A C function for a method that may be unloaded. It lasts for ever, and throws once `*entry` has been set to NULL. */
typedef struct embed_gate {
    ilk_function function;
    _Atomic ilk_function *entry;
} embed_gate;

/* Needs the world's lock. */
embed_gate embed_new_gate(rt_method *method);

#endif
