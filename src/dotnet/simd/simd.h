/* CoreLib's vector types and hardware intrinsics. Without x86_has_simd they all report that the processor lacks them,
 * and CoreLib has other code for that case. */
#ifndef ILK_DOTNET_SIMD_SIMD_H
#define ILK_DOTNET_SIMD_SIMD_H

#include "jit/runtime.h"

/* For rt_library. */
uint32_t dotnet_simd_bytes_of(const rt_type *type);

/* Each returns false if the method is not one of its own: of a vector type, or of System.Runtime.Intrinsics.X86. */
bool dotnet_implement_vector_method(rt_method *method, jit_implementation *implementation);
bool dotnet_implement_hardware_intrinsic(rt_method *method, jit_implementation *implementation);

/* Has the JIT do a method by one instruction, which takes its arguments in order, if the processor allows. */
void dotnet_use_instruction(jit_implementation *implementation, x86_instruction id);
/* How the JIT does a method of one of the supported instruction sets. False if it does not. */
bool dotnet_find_instruction(rt_method *method, jit_instruction *instruction);

#endif
