/* What CoreLib asks of floating point besides binding/math.h. */
#include "dotnet/natives.h"
#include "dotnet/simd/simd.h"
#include "vm/il_builder.h"

#include <math.h>
#include <xmmintrin.h>

/* clang-format off */
/* Each is wrapped so that the dynamic linker binds it on first use. */
static double double_log2(double x) { return log2(x); }
static float single_log2(float x) { return log2f(x); }
static double double_fused(double x, double y, double z) { return fma(x, y, z); }
static float single_fused(float x, float y, float z) { return fmaf(x, y, z); }
static void double_sincos(double x, double *sine, double *cosine) { sincos(x, sine, cosine); }
static void single_sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
static float single_round(float x) { return nearbyintf(x); }

/* The estimates are those that .NET's own code gives on a processor without AVX-512. */
static double double_reciprocal(double x) { return 1 / x; }
static double double_reciprocal_root(double x) { return 1 / sqrt(x); }
static float single_reciprocal(float x) { return _mm_cvtss_f32(_mm_rcp_ss(_mm_set_ss(x))); }
static float single_reciprocal_root(float x) { return _mm_cvtss_f32(_mm_rsqrt_ss(_mm_set_ss(x))); }
/* clang-format on */

static void fused_multiply_add(rt_method *method, jit_implementation *implementation)
{
    bool is_double = method->owner->kind == RT_R8 || strcmp(method->owner->name, "Math") == 0;
    implementation->function = is_double ? (jit_c_function)double_fused : (jit_c_function)single_fused;
    dotnet_use_instruction(implementation, is_double ? X86_VFMADD213SD : X86_VFMADD213SS);
}

static void multiply_add_estimate(rt_method *method, jit_implementation *implementation)
{
    if (x86_has_simd()) {
        fused_multiply_add(method, implementation);
        return;
    }
    il_builder il = {0};
    il_load_arguments(&il, 0, 2);
    il_op(&il, CIL_MUL);
    il_load_argument(&il, 2);
    il_op(&il, CIL_ADD);
    il_op(&il, CIL_RET);
    implementation->body = il_finish_body(&il, method);
}

/* The result for a value out of range is left to the platform, so this one saturates as a cast does. */
static void convert_natively(rt_method *method, jit_implementation *implementation)
{
    static const cil_op conversions[] = {
        [RT_CHAR] = CIL_CONV_U2, [RT_I1] = CIL_CONV_I1, [RT_U1] = CIL_CONV_U1, [RT_I2] = CIL_CONV_I2,
        [RT_U2] = CIL_CONV_U2,   [RT_I4] = CIL_CONV_I4, [RT_U4] = CIL_CONV_U4, [RT_I8] = CIL_CONV_I8,
        [RT_U8] = CIL_CONV_U8,   [RT_I] = CIL_CONV_I,   [RT_U] = CIL_CONV_U,
    };
    rt_kind kind = method->arguments[0]->kind;
    if (kind >= COUNT_OF(conversions))
        return;
    il_builder il = {0};
    il_load_argument(&il, 0);
    il_op(&il, conversions[kind]);
    il_op(&il, CIL_RET);
    implementation->body = il_finish_body(&il, method);
}

const native dotnet_float_natives[] = {
    CLASS("System.Math"),
    NATIVE("Log2", double_log2),
    COMPUTED("FusedMultiplyAdd", fused_multiply_add),
    INTERNAL_CALL("SinCos", double_sincos),
    NATIVE("ReciprocalEstimate", double_reciprocal),
    NATIVE("ReciprocalSqrtEstimate", double_reciprocal_root),

    CLASS("System.MathF"),
    NATIVE("Log2", single_log2),
    COMPUTED("FusedMultiplyAdd", fused_multiply_add),
    INTERNAL_CALL("SinCos", single_sincos),
    NATIVE("ReciprocalEstimate", single_reciprocal),
    NATIVE("ReciprocalSqrtEstimate", single_reciprocal_root),
    SHORTCUT("Round(Single)", JIT_ROUND, single_round),

    CLASS("System.Double"),
    COMPUTED("MultiplyAddEstimate", multiply_add_estimate),
    COMPUTED("ConvertToIntegerNative", convert_natively),

    CLASS("System.Single"),
    COMPUTED("MultiplyAddEstimate", multiply_add_estimate),
    COMPUTED("ConvertToIntegerNative", convert_natively),
    END_OF_NATIVES,
};
