/* The hardware intrinsics, which all report that the processor lacks them. CoreLib has other code for that case. */
#ifndef ILK_DOTNET_CORE_HARDWARE_H
#define ILK_DOTNET_CORE_HARDWARE_H

#include "jit/runtime.h"

/* Implements a method of System.Runtime.Intrinsics.X86. Returns false for any other method. */
bool dotnet_implement_hardware_intrinsic(rt_method *method, jit_implementation *implementation);

#endif
