/* Each function is wrapped so that the dynamic linker binds it on first use. */
#include "binding/math.h"

#include <math.h>

/* clang-format off */
#define UNARY_FUNCTIONS(X)                                                                              \
    X(Acos, acos) X(Acosh, acosh) X(Asin, asin) X(Asinh, asinh) X(Atan, atan) X(Atanh, atanh)           \
    X(Cbrt, cbrt) X(Cos, cos) X(Cosh, cosh) X(Exp, exp) X(Log, log)                                     \
    X(Log10, log10) X(Sin, sin) X(Sinh, sinh) X(Tan, tan) X(Tanh, tanh)

#define BINARY_FUNCTIONS(X) X(Atan2, atan2) X(Pow, pow)

#define DEFINE_UNARY(method, name)                                  \
    static double double_##name(double x) { return name(x); }       \
    static float single_##name(float x) { return name##f(x); }

#define DEFINE_BINARY(method, name)                                         \
    static double double_##name(double x, double y) { return name(x, y); }  \
    static float single_##name(float x, float y) { return name##f(x, y); }

UNARY_FUNCTIONS(DEFINE_UNARY)
DEFINE_UNARY(Floor, floor)
DEFINE_UNARY(Ceiling, ceil)
BINARY_FUNCTIONS(DEFINE_BINARY)

static double round_to_even(double x)
{
    return nearbyint(x);
}

static double split_double(double x, double *whole)
{
    return modf(x, whole);
}

static float split_single(float x, float *whole)
{
    return modff(x, whole);
}

#define UNARY_DOUBLE(method, name) NATIVE(#method "(Double)", double_##name),
#define UNARY_SINGLE(method, name) NATIVE(#method "(Single)", single_##name),
#define BINARY_DOUBLE(method, name) NATIVE(#method, double_##name),
#define BINARY_SINGLE(method, name) NATIVE(#method, single_##name),

const native math_natives[] = {
    CLASS("System.Math"),
    INTRINSIC("Sqrt", JIT_SQRT),
    INTRINSIC("Abs(Double)", JIT_ABS),
    INTRINSIC("Abs(Single)", JIT_ABS),
    SHORTCUT("Round(Double)", JIT_ROUND, round_to_even),
    SHORTCUT("Floor(Double)", JIT_FLOOR, double_floor),
    SHORTCUT("Ceiling(Double)", JIT_CEILING, double_ceil),
    INTRINSIC("Truncate(Double)", JIT_TRUNCATE),
    NATIVE("ModF", split_double),
    UNARY_FUNCTIONS(UNARY_DOUBLE)
    BINARY_FUNCTIONS(BINARY_DOUBLE)

    CLASS("System.MathF"),
    INTRINSIC("Sqrt", JIT_SQRT),
    SHORTCUT("Floor(Single)", JIT_FLOOR, single_floor),
    SHORTCUT("Ceiling(Single)", JIT_CEILING, single_ceil),
    INTRINSIC("Truncate(Single)", JIT_TRUNCATE),
    NATIVE("ModF", split_single),
    UNARY_FUNCTIONS(UNARY_SINGLE)
    BINARY_FUNCTIONS(BINARY_SINGLE)
    END_OF_NATIVES,
};
/* clang-format on */
