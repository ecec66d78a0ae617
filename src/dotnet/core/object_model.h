/* Tells the vm and the JIT where CoreLib's objects keep what they fill in. */
#ifndef ILK_DOTNET_CORE_OBJECT_MODEL_H
#define ILK_DOTNET_CORE_OBJECT_MODEL_H

#include "vm/object_model.h"

/* Returns false, with rt_last_error set, if the core library lacks a class or field. */
bool dotnet_describe_object_model(rt_world *world, vm_object_model *model);

#endif
