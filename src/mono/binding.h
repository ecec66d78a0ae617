/* Ties the runtime to Mono's class library. */
#ifndef ILK_MONO_BINDING_H
#define ILK_MONO_BINDING_H

#include "vm/vm.h"

/* Starts the runtime, as vm_start does. False, with rt_last_error set, if the world's mscorlib is not Mono's. */
bool mono_start(rt_world *world, const vm_options *options);
/* Called before that, it leaves the methods that fast/ stands in for to their own IL. */
void mono_leave_out_fast_paths(void);

/* As vm_binding describes it. */
jit_c_function find_import(const char *library, const char *entry);

#endif
