/* Searching text. */
#ifndef ILK_CORLIB_STRINGS_H
#define ILK_CORLIB_STRINGS_H

#include "jit/objects.h"

/* The first index of `wanted`, or -1. */
int32_t find_char(const uint16_t *chars, uint16_t wanted, int32_t length);
/* Where `wanted` first lies within the `count` characters from `start`, by their codes; or -1. */
int32_t find_string(const rt_string *text, const rt_string *wanted, int32_t start, int32_t count);

#endif
