/* JitInfo. */
#include "vm/compilations.h"

#include "dotnet/qcalls.h"

static int64_t method_count(bool is_for_this_thread)
{
    return vm_compilations_so_far(is_for_this_thread)->method_count;
}

static int64_t il_bytes(bool is_for_this_thread)
{
    return vm_compilations_so_far(is_for_this_thread)->il_bytes;
}

static int64_t ticks(bool is_for_this_thread)
{
    enum { NANOSECONDS_PER_TICK = 100 };
    return vm_compilations_so_far(is_for_this_thread)->nanoseconds / NANOSECONDS_PER_TICK;
}

const native dotnet_compilation_natives[] = {
    CLASS("System.Runtime.JitInfo"),
    NATIVE("GetCompiledMethodCount", method_count),
    NATIVE("GetCompiledILBytes", il_bytes),
    NATIVE("GetCompilationTimeInTicks", ticks),
    END_OF_NATIVES,
};
