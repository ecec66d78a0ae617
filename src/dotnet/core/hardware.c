#include "dotnet/core/hardware.h"

#include "dotnet/natives.h"
#include "vm/il_builder.h"

static bool is_instruction_set(const rt_type *type)
{
    if (!type->is_abstract || !is_class_library(type->assembly))
        return false;
    const rt_type *enclosing = *type->name_space ? NULL : rt_enclosing_type(type);
    return enclosing ? is_instruction_set(enclosing) : strcmp(type->name_space, "System.Runtime.Intrinsics.X86") == 0;
}

bool dotnet_implement_hardware_intrinsic(rt_method *method, jit_implementation *implementation)
{
    if (!is_instruction_set(method->owner))
        return false;
    if (strcmp(method->name, "get_IsSupported") == 0) {
        implementation->intrinsic = JIT_CONSTANT;
        return true;
    }
    il_builder il = {0};
    il_throw_new(&il, "System.PlatformNotSupportedException",
                 arena_printf(&il.scratch,
                              "ilk does not implement the hardware intrinsic %s, so its IsSupported is false.",
                              rt_method_name(method).text));
    implementation->body = il_finish_body(&il, method);
    return true;
}

const native dotnet_hardware_natives[] = {
    CLASS("System.Numerics.Vector"),
    INTRINSIC("get_IsHardwareAccelerated", JIT_CONSTANT),
    CLASS("System.Runtime.Intrinsics.Vector128"),
    INTRINSIC("get_IsHardwareAccelerated", JIT_CONSTANT),
    CLASS("System.Runtime.Intrinsics.Vector256"),
    INTRINSIC("get_IsHardwareAccelerated", JIT_CONSTANT),
    CLASS("System.Runtime.Intrinsics.Vector512"),
    INTRINSIC("get_IsHardwareAccelerated", JIT_CONSTANT),
    END_OF_NATIVES,
};
