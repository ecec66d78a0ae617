/* Moving memory that holds no references. Most runs are short, and for those a call to libc costs more than the move.
 */
#ifndef ILK_BINDING_BYTES_H
#define ILK_BINDING_BYTES_H

#include <stdint.h>
#include <string.h>

/* Moves between `width` and twice `width` bytes, as a head and a tail of `width` bytes each, which may overlap. */
static inline __attribute__((always_inline)) void move_ends(uint8_t *to, const uint8_t *from, size_t size_bytes,
                                                            size_t width)
{
    uint8_t head[16], tail[16];
    memcpy(head, from, width);
    memcpy(tail, from + size_bytes - width, width);
    memcpy(to, head, width);
    memcpy(to + size_bytes - width, tail, width);
}

/* As memmove, but the pointers may be NULL if the size is 0. */
static inline void move_bytes(void *to, const void *from, size_t size_bytes)
{
    if (size_bytes > 32)
        memmove(to, from, size_bytes);
    else if (size_bytes >= 16)
        move_ends(to, from, size_bytes, 16);
    else if (size_bytes >= 8)
        move_ends(to, from, size_bytes, 8);
    else if (size_bytes >= 4)
        move_ends(to, from, size_bytes, 4);
    else if (size_bytes >= 2)
        move_ends(to, from, size_bytes, 2);
    else if (size_bytes)
        move_ends(to, from, size_bytes, 1);
}

#endif
