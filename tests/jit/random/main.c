/* Prints an IL assembly of random, valid programs. The seed decides the structs that they share, and the seed and a
 * program's number decide that program, so one can be printed again by itself.
 *
 * A program is a few methods over numbers of every width, structs, unions, objects, arrays and managed pointers, which
 * also see memory as other types than it has. It mixes what it computes, what it throws and what it leaves in memory
 * into one number, which is its line of output. Where ECMA-335 leaves a result open, it is one that .NET 10 and ilk
 * define alike for both word sizes. Each statement is a line of IL, so a program that shows a fault is reduced by
 * deleting lines. */
#include "generator.h"

#include <stdio.h>
#include <stdlib.h>

static uint64_t scramble(uint64_t x)
{
    x = (x + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return x ^ x >> 31;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        (void)fputs("Usage: random_program SEED FIRST_PROGRAM COUNT\n", stderr);
        return 2;
    }
    uint64_t seed = scramble(strtoull(argv[1], NULL, 10));
    uint32_t first = (uint32_t)strtoul(argv[2], NULL, 10), end = first + (uint32_t)strtoul(argv[3], NULL, 10);
    generator g = {.state = seed};
    /* The attribute keeps .NET from optimising, since its optimiser believes the declared types that views defy. */
    emit(".assembly extern mscorlib { .publickeytoken = (B7 7A 5C 56 19 34 E0 89) .ver 4:0:0:0 } .assembly random {\n"
         ".custom instance void [mscorlib]System.Diagnostics.DebuggableAttribute::.ctor(bool, bool) = (1 0 1 1 0 0) "
         "}\n");
    for (type t = FIRST_STRUCT; t < TYPE_COUNT; t++)
        define_struct(&g, t);
    define_classes();
    define_views();
    define_world(&g, first, end);
    for (g.program = first; g.program < end; g.program++) {
        g.state = scramble(seed + g.program);
        define_program(&g);
    }
    return 0;
}
