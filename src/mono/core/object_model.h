/* Tells the vm and the JIT what Mono's Type objects, exceptions, delegates and handles hold. */
#ifndef ILK_MONO_CORE_OBJECT_MODEL_H
#define ILK_MONO_CORE_OBJECT_MODEL_H

#include "vm/object_model.h"

/* False, with rt_last_error set, if the core library lacks one of the fields. */
bool describe_object_model(rt_world *world, vm_object_model *model);

#endif
