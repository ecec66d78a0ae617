/* How a program on Mono's class library starts and ends. */
#ifndef ILK_MONO_CORE_LIFETIME_H
#define ILK_MONO_CORE_LIFETIME_H

#include "types/world.h"

/* Implements library_binding's run_program. */
int run_program(rt_method *entry_point);

#endif
