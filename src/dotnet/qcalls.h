/* QCalls: CoreLib's imports from its own runtime.
 *
 * CoreCLR calls them as foreign code. Here they are natives like any other: they run with no transition, and may
 * allocate, call managed code and throw. The C function takes CoreLib's wrapper structs unwrapped:
 *
 *     QCallTypeHandle                          rt_type *, or NULL
 *     QCallModule, QCallAssembly               rt_assembly *, or NULL
 *     ObjectHandleOnStack                      gc_object **, to read an argument or to store a result
 *     StringHandleOnStack                      rt_string **
 *     RuntimeMethodHandleInternal              rt_method *
 *     RuntimeFieldHandleInternal               rt_field *
 *     Interop.BOOL, and a bool made an int32   qcall_bool
 *
 * The handles on the stack need no write barrier. */
#ifndef ILK_DOTNET_QCALLS_H
#define ILK_DOTNET_QCALLS_H

#include "binding/natives.h"

typedef int32_t qcall_bool;

/* clang-format off */
#define QCALL(entry, function)         {entry, (jit_c_function)(function), JIT_NO_INTRINSIC, NATIVE_IS_IMPORT}
/* For a QCall that looks at its callers. */
#define WALKING_QCALL(entry, function) {entry, (jit_c_function)(function), JIT_NO_INTRINSIC, NATIVE_IS_IMPORT | NATIVE_INSPECTS_CALLER}
/* clang-format on */

/* The name of the entry point if the method is a QCall; else NULL. */
const char *dotnet_qcall_entry(const rt_method *method);
/* The feature that a QCall belongs to, if ilk leaves that out; else NULL. */
const char *dotnet_excluded_feature(const char *entry);
/* Implements a QCall by its row, or by a body that throws an exception which names it. */
void dotnet_implement_qcall(rt_method *method, const char *entry, jit_implementation *implementation);

#endif
