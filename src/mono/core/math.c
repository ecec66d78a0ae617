/* What Mono's library asks of libm besides binding/math.h, and printing a double. */
#include "mono/natives.h"

#include <math.h>
#include <stdio.h>

static double double_remainder(double x, double y)
{
    return fmod(x, y);
}

static float single_remainder(float x, float y)
{
    return fmodf(x, y);
}

/* The class library always asks for the same format. */
static int32_t print_double(double value, UNUSED const char *format, char *text, int32_t capacity)
{
    return snprintf(text, (size_t)capacity, "%.40e", value);
}

const native float_natives[] = {
    CLASS("System.Math"),  NATIVE("FMod", double_remainder),

    CLASS("System.MathF"), NATIVE("FMod", single_remainder),

    CLASS("Interop/Sys"),  NATIVE("DoubleToString", print_double), END_OF_NATIVES,
};
