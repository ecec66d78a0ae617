/* Which of CoreLib's structs are SIMD values, and which of their methods the JIT expands. The rest are written in terms
 * of these. Vector64 and Vector512 are not accelerated: one is an integer, and the other two Vector256s. */
#include "dotnet/natives.h"
#include "dotnet/simd/simd.h"

#include <stdlib.h>

typedef struct vector_class {
    const char *name_space, *name;
    uint32_t size_bytes; /* 0 for a static class */
    bool has_intrinsics;
} vector_class;

#define NUMERICS "System.Numerics"
#define INTRINSICS "System.Runtime.Intrinsics"

static const vector_class *class_of(const rt_type *type)
{
    static const vector_class classes[] = {
        {INTRINSICS, "Vector128", 0, true},  {INTRINSICS, "Vector128`1", 16, true},
        {INTRINSICS, "Vector256", 0, true},  {INTRINSICS, "Vector256`1", 32, true},
        {NUMERICS, "Vector", 0, true},       {NUMERICS, "Vector`1", 32, true},
        {NUMERICS, "Vector2", 8, true},      {NUMERICS, "Vector3", 12, true},
        {NUMERICS, "Vector4", 16, true},     {NUMERICS, "Plane", 16, false},
        {NUMERICS, "Quaternion", 16, false},
    };
    if (type->assembly != rt_core_assembly(type->assembly->world) || !strchr("VPQ", type->name[0]))
        return NULL;
    for (const vector_class *class = classes; class < classes + COUNT_OF(classes); class ++)
        if (strcmp(type->name, class->name) == 0 && strcmp(type->name_space, class->name_space) == 0)
            return class;
    return NULL;
}

uint32_t dotnet_simd_bytes_of(const rt_type *type)
{
    const vector_class *class = class_of(type);
    return class && x86_has_simd() ? class->size_bytes : 0;
}

typedef struct vector_method {
    const char *name;
    jit_intrinsic intrinsic;
} vector_method;

/* In the order of strcmp. */
static const vector_method methods[] = {
    {".ctor", JIT_LANES_CREATE},
    {"Abs", JIT_LANES_ABS},
    {"Add", JIT_LANES_ADD},
    {"AddSaturate", JIT_LANES_ADD_SATURATING},
    {"AndNot", JIT_LANES_AND_NOT},
    {"BitwiseAnd", JIT_LANES_AND},
    {"BitwiseOr", JIT_LANES_OR},
    {"Ceiling", JIT_LANES_CEILING},
    {"ConditionalSelect", JIT_LANES_SELECT},
    {"ConvertToInt32", JIT_LANES_TO_INT},
    {"ConvertToInt32Native", JIT_LANES_TO_INT_NATIVE},
    {"ConvertToSingle", JIT_LANES_TO_FLOAT},
    {"Create", JIT_LANES_CREATE},
    {"CreateScalar", JIT_LANES_CREATE_SCALAR},
    {"CreateScalarUnsafe", JIT_LANES_CREATE_SCALAR},
    {"Divide", JIT_LANES_DIVIDE},
    {"Dot", JIT_LANES_SUM},
    {"Equals", JIT_LANES_EQUAL},
    {"EqualsAll", JIT_LANES_EQUAL},
    {"EqualsAny", JIT_LANES_ANY_EQUAL},
    {"ExtractMostSignificantBits", JIT_LANES_SIGNS},
    {"Floor", JIT_LANES_FLOOR},
    {"FusedMultiplyAdd", JIT_LANES_MULTIPLY_ADD},
    {"GetElement", JIT_LANES_ITEM},
    {"GetLower", JIT_LANES_CAST},
    {"GetUpper", JIT_LANES_UPPER_HALF},
    {"GreaterThan", JIT_LANES_GREATER},
    {"GreaterThanAll", JIT_LANES_GREATER},
    {"GreaterThanAny", JIT_LANES_ANY_GREATER},
    {"GreaterThanOrEqual", JIT_LANES_AT_LEAST},
    {"GreaterThanOrEqualAll", JIT_LANES_AT_LEAST},
    {"GreaterThanOrEqualAny", JIT_LANES_ANY_AT_LEAST},
    {"LessThan", JIT_LANES_LESS},
    {"LessThanAll", JIT_LANES_LESS},
    {"LessThanAny", JIT_LANES_ANY_LESS},
    {"LessThanOrEqual", JIT_LANES_AT_MOST},
    {"LessThanOrEqualAll", JIT_LANES_AT_MOST},
    {"LessThanOrEqualAny", JIT_LANES_ANY_AT_MOST},
    {"Load", JIT_LANES_LOAD},
    {"LoadUnsafe", JIT_LANES_LOAD},
    {"Max", JIT_LANES_IEEE_MAX},
    {"MaxNative", JIT_LANES_MAX},
    {"Min", JIT_LANES_IEEE_MIN},
    {"MinNative", JIT_LANES_MIN},
    {"Multiply", JIT_LANES_MULTIPLY},
    {"MultiplyAddEstimate", JIT_LANES_MULTIPLY_ADD},
    {"Narrow", JIT_LANES_NARROW},
    {"NarrowWithSaturation", JIT_LANES_NARROW_SATURATING},
    {"Negate", JIT_LANES_NEGATE},
    {"OnesComplement", JIT_LANES_NOT},
    {"Round", JIT_LANES_ROUND},
    {"ShiftLeft", JIT_LANES_SHIFT_LEFT},
    {"ShiftRightArithmetic", JIT_LANES_SHIFT_RIGHT},
    {"ShiftRightLogical", JIT_LANES_SHIFT_RIGHT_LOGICAL},
    {"Shuffle", JIT_LANES_SHUFFLE},
    {"ShuffleNative", JIT_LANES_SHUFFLE_NATIVE},
    {"Sqrt", JIT_LANES_SQRT},
    {"SquareRoot", JIT_LANES_SQRT},
    {"Store", JIT_LANES_STORE},
    {"StoreUnsafe", JIT_LANES_STORE},
    {"Subtract", JIT_LANES_SUBTRACT},
    {"SubtractSaturate", JIT_LANES_SUBTRACT_SATURATING},
    {"Sum", JIT_LANES_SUM},
    {"ToScalar", JIT_LANES_ITEM},
    {"Truncate", JIT_LANES_TRUNCATE},
    {"WidenLower", JIT_LANES_WIDEN_LOWER},
    {"WidenUpper", JIT_LANES_WIDEN_UPPER},
    {"WithElement", JIT_LANES_WITH_ITEM},
    {"WithLower", JIT_LANES_WITH_LOWER_HALF},
    {"WithUpper", JIT_LANES_WITH_UPPER_HALF},
    {"Xor", JIT_LANES_XOR},
    {"get_AllBitsSet", JIT_LANES_ALL_BITS},
    {"get_Count", JIT_LANES_COUNT},
    {"get_Indices", JIT_LANES_INDEXES},
    {"get_IsSupported", JIT_LANES_SUPPORTED},
    {"get_Item", JIT_LANES_ITEM},
    {"get_One", JIT_LANES_ONE},
    {"get_Zero", JIT_LANES_ZERO},
    {"op_Addition", JIT_LANES_ADD},
    {"op_BitwiseAnd", JIT_LANES_AND},
    {"op_BitwiseOr", JIT_LANES_OR},
    {"op_Division", JIT_LANES_DIVIDE},
    {"op_Equality", JIT_LANES_EQUAL},
    {"op_ExclusiveOr", JIT_LANES_XOR},
    {"op_Explicit", JIT_LANES_CAST},
    {"op_Inequality", JIT_LANES_ANY_UNEQUAL},
    {"op_LeftShift", JIT_LANES_SHIFT_LEFT},
    {"op_Multiply", JIT_LANES_MULTIPLY},
    {"op_OnesComplement", JIT_LANES_NOT},
    {"op_RightShift", JIT_LANES_SHIFT_RIGHT},
    {"op_Subtraction", JIT_LANES_SUBTRACT},
    {"op_UnaryNegation", JIT_LANES_NEGATE},
    {"op_UnsignedRightShift", JIT_LANES_SHIFT_RIGHT_LOGICAL},
};

static int compare_with_row(const void *name, const void *row)
{
    return strcmp(name, ((const vector_method *)row)->name);
}

static jit_intrinsic intrinsic_for(const rt_method *method)
{
    const char *name = method->name;
    if (strncmp(name, "As", 2) == 0 || strncmp(name, "ToVector", strlen("ToVector")) == 0)
        return strstr(name, "Unsafe") ? JIT_LANES_CAST_UNSAFE : JIT_LANES_CAST;
    /* Unlike the static method, an instance's Equals takes NaN to equal itself. */
    if (!method->is_static && strcmp(name, "Equals") == 0)
        return JIT_NO_INTRINSIC;
    const vector_method *row = bsearch(name, methods, COUNT_OF(methods), sizeof *methods, compare_with_row);
    return row ? row->intrinsic : JIT_NO_INTRINSIC;
}

bool dotnet_implement_vector_method(rt_method *method, jit_implementation *implementation)
{
    const vector_class *class = class_of(method->owner);
    if (!class || !class->has_intrinsics)
        return false;
    if (class->size_bytes == 0 && strcmp(method->name, "get_IsHardwareAccelerated") == 0)
        *implementation = (jit_implementation){.intrinsic = JIT_CONSTANT, .constant = x86_has_simd()};
    else
        implementation->intrinsic = intrinsic_for(method);
    return true;
}
