/* Seeded choices, and the output. */
#include "generator.h"

#include <stdarg.h>
#include <stdio.h>

uint32_t below(generator *g, uint32_t limit)
{
    g->state = g->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((g->state >> 32) * limit >> 32);
}

bool one_in(generator *g, uint32_t count)
{
    return below(g, count) == 0;
}

const char *pick(generator *g, const char *const *choices, size_t count)
{
    return choices[below(g, (uint32_t)count)];
}

void emit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vprintf(format, arguments);
    (void)putchar(' ');
    va_end(arguments);
}
