/* The kernel's random bytes. */
#ifndef ILK_MONO_SYSTEM_RANDOMNESS_H
#define ILK_MONO_SYSTEM_RANDOMNESS_H

#include <stdint.h>

void fill_with_random_bytes(uint8_t *bytes, int32_t count);

#endif
