/* A growing run of bytes or text on the C heap. A zeroed `buffer` is empty. Numbers are written little-endian. */
#ifndef ILK_BASE_BUFFER_H
#define ILK_BASE_BUFFER_H

#include "base/arena.h"

#include <stdarg.h>
#include <string.h>

typedef struct buffer {
    uint8_t *bytes;
    size_t size, capacity;
} buffer;

void buffer_grow(buffer *b, size_t extra_bytes);

/* Lengthens the buffer, and returns the new bytes for the caller to fill. */
static inline __attribute__((returns_nonnull)) uint8_t *buffer_extend(buffer *b, size_t size_bytes)
{
    if (size_bytes >= b->capacity - b->size)
        buffer_grow(b, size_bytes);
    uint8_t *added = b->bytes + b->size;
    b->size += size_bytes;
    return added;
}

static inline void buffer_add(buffer *b, const void *bytes, size_t size_bytes)
{
    if (size_bytes)
        memcpy(buffer_extend(b, size_bytes), bytes, size_bytes);
}

static inline void buffer_add_text(buffer *b, const char *text)
{
    buffer_add(b, text, strlen(text));
}

static inline void buffer_add_u8(buffer *b, uint8_t value)
{
    *buffer_extend(b, 1) = value;
}

static inline void buffer_add_u16(buffer *b, uint16_t value)
{
    buffer_add(b, &value, sizeof value);
}

static inline void buffer_add_u32(buffer *b, uint32_t value)
{
    buffer_add(b, &value, sizeof value);
}

static inline void buffer_add_u64(buffer *b, uint64_t value)
{
    buffer_add(b, &value, sizeof value);
}

/* Appends the low `size_bytes` bytes of `value`. */
static inline void buffer_add_number(buffer *b, uint64_t value, size_t size_bytes)
{
    buffer_add(b, &value, size_bytes);
}

static inline void buffer_add_zeros(buffer *b, size_t size_bytes)
{
    memset(buffer_extend(b, size_bytes), 0, size_bytes);
}

/* Pads with zeros to a multiple of `alignment`, a power of two. */
static inline void buffer_align(buffer *b, size_t alignment)
{
    buffer_add_zeros(b, align_up(b->size, alignment) - b->size);
}

void buffer_printf(buffer *b, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(buffer *b, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

void buffer_add_decimal(buffer *b, int64_t value);
/* Appends a finite number, with a point or an exponent, in the fewest digits that read back as the same float or
 * double. */
void buffer_add_float(buffer *b, double value, bool is_float32);

/* Returns the contents with a NUL after them. The pointer is valid until the buffer next changes. */
char *buffer_text(buffer *b);
void buffer_free(buffer *b);
/* Moves the contents into `a`, with a NUL after them, and frees the buffer. */
char *take_text(arena *a, buffer *text);

#endif
