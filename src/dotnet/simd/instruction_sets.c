/* The classes of System.Runtime.Intrinsics.X86: which are supported, and the few methods that the JIT leaves to C. */
#include "dotnet/natives.h"
#include "dotnet/simd/simd.h"
#include "vm/il_builder.h"

#include <cpuid.h>
#include <sys/platform/x86.h>

/* The class that a type is or is nested in, if that is one of the namespace's; else NULL. */
static const rt_type *instruction_set_of(const rt_type *type)
{
    if (!type->is_abstract || !is_class_library(type->assembly))
        return NULL;
    const rt_type *enclosing = *type->name_space ? NULL : rt_enclosing_type(type);
    if (enclosing)
        return instruction_set_of(enclosing);
    return strcmp(type->name_space, "System.Runtime.Intrinsics.X86") == 0 ? type : NULL;
}

static bool is_supported(const rt_type *type, const rt_type *set)
{
    static const char *const names[] = {"X86Base", "Sse",  "Sse2", "Sse3", "Ssse3", "Sse41", "Sse42",
                                        "Avx",     "Avx2", "Fma",  "Bmi1", "Bmi2",  "Lzcnt", "Popcnt"};
    if (!x86_has_simd() || (type != set && strcmp(type->name, "X64") != 0))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(set->name, names[i]) == 0)
            return true;
    return (strcmp(set->name, "Aes") == 0 && CPU_FEATURE_ACTIVE(AES)) ||
           (strcmp(set->name, "Pclmulqdq") == 0 && CPU_FEATURE_ACTIVE(PCLMULQDQ));
}

static void refuse(rt_method *method, jit_implementation *implementation)
{
    il_builder il = {0};
    il_throw_new(&il, "System.PlatformNotSupportedException",
                 arena_printf(&il.scratch, "The hardware intrinsic %s is not supported on this processor by ilk.",
                              rt_method_name(method).text));
    implementation->body = il_finish_body(&il, method);
}

bool dotnet_implement_hardware_intrinsic(rt_method *method, jit_implementation *implementation)
{
    const rt_type *set = instruction_set_of(method->owner);
    if (!set)
        return false;
    bool is_there = is_supported(method->owner, set);
    if (strcmp(method->name, "get_IsSupported") == 0)
        *implementation = (jit_implementation){.intrinsic = JIT_CONSTANT, .constant = is_there};
    else if (is_there && dotnet_find_instruction(method, &implementation->instruction))
        implementation->intrinsic = JIT_INSTRUCTION;
    else if (!is_there || !implement_by_native(method, implementation))
        refuse(method, implementation);
    return true;
}

void dotnet_use_instruction(jit_implementation *implementation, x86_instruction id)
{
    if (!x86_has_simd())
        return;
    implementation->intrinsic = JIT_INSTRUCTION;
    implementation->instruction = (jit_instruction){.recipe = JIT_IN_ORDER, .id = id};
}

static void swap_bytes(UNUSED rt_method *method, jit_implementation *implementation)
{
    dotnet_use_instruction(implementation, X86_BSWAP);
}

/* A tuple of two integers, as managed code returns it. */
typedef struct division {
    uint64_t quotient, remainder;
} division;

/* As on .NET, a quotient that does not fit is an overflow, which the instruction does not tell from a zero divisor. */
static division divide_magnitudes(uint64_t lower, uint64_t upper, uint64_t divisor)
{
    if (upper >= divisor)
        vm_throw(vm_new_fault_exception(divisor ? JIT_OVERFLOW : JIT_DIVIDE_BY_ZERO));
    division result = {lower, upper};
#ifdef __x86_64__
    __asm__("divq %2" : "+a"(result.quotient), "+d"(result.remainder) : "r"(divisor) : "cc");
#endif
    return result;
}

static division divide_int64(uint64_t lower, int64_t upper, int64_t divisor)
{
    bool is_negative = (upper < 0) != (divisor < 0);
    division result =
        divide_magnitudes(upper < 0 ? -lower : lower, upper < 0 ? ~(uint64_t)upper + !lower : (uint64_t)upper,
                          divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor);
    if (result.quotient > (uint64_t)INT64_MAX + is_negative)
        vm_throw(vm_new_fault_exception(JIT_OVERFLOW));
    return (division){is_negative ? -result.quotient : result.quotient,
                      upper < 0 ? -result.remainder : result.remainder};
}

static division divide_uint32(uint32_t lower, uint32_t upper, uint32_t divisor)
{
    return divide_magnitudes((uint64_t)upper << 32 | lower, upper >= divisor ? upper : 0, divisor);
}

static division divide_int32(uint32_t lower, int32_t upper, int32_t divisor)
{
    division result = divide_int64((uint64_t)upper << 32 | lower, -(upper < 0), divisor);
    if ((int64_t)result.quotient != (int32_t)result.quotient)
        vm_throw(vm_new_fault_exception(JIT_OVERFLOW));
    return result;
}

/* CpuId's own IL calls this. */
static void identify_processor(uint32_t registers[4], uint32_t leaf, uint32_t subleaf)
{
    uint32_t found[4];
    __cpuid_count(leaf, subleaf, found[0], found[1], found[2], found[3]);
    memcpy(registers, found, sizeof found);
}

static void keep_il(UNUSED rt_method *method, UNUSED jit_implementation *implementation)
{
}

static void pause_processor(void)
{
    __builtin_ia32_pause();
}

/* As managed code passes it, in one register. */
typedef int8_t sixteen_bytes __attribute__((vector_size(16)));

static void move_masked(sixteen_bytes source, sixteen_bytes mask, int8_t *to)
{
    for (size_t i = 0; i < sizeof source; i++)
        if (mask[i] < 0)
            to[i] = source[i];
}

const native dotnet_hardware_natives[] = {
    CLASS("System.Buffers.Binary.BinaryPrimitives"),
    COMPUTED("ReverseEndianness(UInt32)", swap_bytes),
    COMPUTED("ReverseEndianness(UInt64)", swap_bytes),

    CLASS("System.Runtime.Intrinsics.Vector512"),
    INTRINSIC("get_IsHardwareAccelerated", JIT_CONSTANT),

    CLASS("System.Runtime.Intrinsics.X86.X86Base"),
    QCALL("X86BaseCpuId", identify_processor),
    COMPUTED("CpuId", keep_il),
    NATIVE("Pause", pause_processor),
    NATIVE("DivRem(UInt32,UInt32,UInt32)", divide_uint32),
    NATIVE("DivRem(UInt32,Int32,Int32)", divide_int32),
    NATIVE("DivRem(UIntPtr,UIntPtr,UIntPtr)", divide_magnitudes),
    NATIVE("DivRem(UIntPtr,IntPtr,IntPtr)", divide_int64),

    CLASS("System.Runtime.Intrinsics.X86.X86Base/X64"),
    NATIVE("DivRem(UInt64,UInt64,UInt64)", divide_magnitudes),
    NATIVE("DivRem(UInt64,Int64,Int64)", divide_int64),

    CLASS("System.Runtime.Intrinsics.X86.Sse"),
    INTRINSIC("StoreFence", JIT_MEMORY_BARRIER),

    CLASS("System.Runtime.Intrinsics.X86.Sse2"),
    INTRINSIC("LoadFence", JIT_MEMORY_BARRIER),
    INTRINSIC("MemoryFence", JIT_MEMORY_BARRIER),
    NATIVE("MaskMove", move_masked),
    END_OF_NATIVES,
};
