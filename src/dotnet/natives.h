/* The tables of binding/natives.h that implement .NET's class library.
 *
 * CoreLib reaches its runtime in two ways. An internal call has a row under its CLASS, as on Mono. A QCall is an import
 * from the library "QCall", and has a QCALL row that names its entry point: see qcalls.h. */
#ifndef ILK_DOTNET_NATIVES_H
#define ILK_DOTNET_NATIVES_H

#include "binding/natives.h"
#include "dotnet/core/families.h"
#include "dotnet/diagnostics/families.h"
#include "dotnet/emit/families.h"
#include "dotnet/interop/families.h"
#include "dotnet/loading/families.h"
#include "dotnet/memory/families.h"
#include "dotnet/qcalls.h"
#include "dotnet/reflection/families.h"
#include "dotnet/simd/families.h"
#include "dotnet/threading/families.h"

#define DOTNET_FAMILIES(X)  \
    CORE_FAMILIES(X)        \
    DIAGNOSTICS_FAMILIES(X) \
    EMIT_FAMILIES(X)        \
    INTEROP_FAMILIES(X)     \
    LOADING_FAMILIES(X)     \
    MEMORY_FAMILIES(X)      \
    REFLECTION_FAMILIES(X)  \
    SIMD_FAMILIES(X)        \
    THREADING_FAMILIES(X)

#define DECLARE_FAMILY(family) extern const native dotnet_##family##_natives[];
DOTNET_FAMILIES(DECLARE_FAMILY)
#undef DECLARE_FAMILY

#endif
