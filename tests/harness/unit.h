/* What every unit test includes: cmocka after the headers that it needs, and a seeded source of random numbers. */
#ifndef ILK_TESTS_HARNESS_UNIT_H
#define ILK_TESTS_HARNESS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/hash.h"

/* Defines a test that needs no fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Any value is a good seed. */
typedef struct random_source {
    uint64_t state;
} random_source;

static inline uint32_t random_u32(random_source *source)
{
    return hash_mix(0, source->state += UINT64_C(0x2545F4914F6CDD1D));
}

static inline uint32_t random_below(random_source *source, uint32_t bound)
{
    return (uint32_t)((uint64_t)random_u32(source) * bound >> 32);
}

#endif
