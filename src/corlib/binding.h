/* Ties the runtime to Mono's class library. */
#ifndef ILK_CORLIB_BINDING_H
#define ILK_CORLIB_BINDING_H

#include "vm/vm.h"

/* Starts the runtime, as vm_start does. False, with rt_last_error set, if the world's mscorlib is not Mono's. */
bool corlib_start(rt_world *world, const vm_options *options);

#endif
