/* Bounded little-endian reading. A cursor's first failure sticks and every later read gives 0, so a decoder reads like
 * the standard and tests `failed` once, before it trusts a value. */
#ifndef ILK_FORMAT_CURSOR_H
#define ILK_FORMAT_CURSOR_H

#include "base/memory.h"

#include <assert.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "images are read in the host's byte order");

/* Bytes that something else owns. */
typedef struct byte_span {
    const uint8_t *bytes;
    uint32_t size;
} byte_span;

static inline bool span_equals(byte_span a, byte_span b)
{
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static inline uint16_t load_u16(const uint8_t *bytes)
{
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint32_t load_u32(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline void store_u32(uint8_t *bytes, uint32_t value)
{
    memcpy(bytes, &value, sizeof value);
}

typedef struct cursor {
    const uint8_t *at;
    uint32_t left;
    bool failed;
} cursor;

static inline cursor cursor_over(byte_span span)
{
    return (cursor){.at = span.bytes, .left = span.size};
}

/* Marks the cursor as failed. Returns 0, which a reading function can return as its value. */
static inline uint32_t cursor_fail(cursor *c)
{
    c->left = 0;
    c->failed = true;
    return 0;
}

/* Steps over `size` bytes and returns them; on failure, an empty span whose pointer is NULL. */
static inline byte_span cursor_take(cursor *c, uint64_t size)
{
    if (size > c->left)
        return (byte_span){.size = cursor_fail(c)};
    byte_span taken = {c->at, (uint32_t)size};
    if (size) {
        c->at += size;
        c->left -= (uint32_t)size;
    }
    return taken;
}

static inline cursor cursor_at(byte_span span, uint64_t offset)
{
    cursor c = cursor_over(span);
    cursor_take(&c, offset);
    return c;
}

static inline byte_span cursor_rest(const cursor *c)
{
    return (byte_span){c->at, c->left};
}

/* The next byte, or 0 at the end; never fails. */
static inline uint8_t cursor_peek(const cursor *c)
{
    return c->left ? *c->at : 0;
}

/* An unsigned number of at most 8 bytes. */
static inline uint64_t cursor_number(cursor *c, uint32_t size)
{
    if (size > c->left)
        return cursor_fail(c);
    assert(c->at || !size);
    uint64_t value = 0;
    if (size)
        memcpy(&value, c->at, size);
    c->at += size;
    c->left -= size;
    return value;
}

static inline uint8_t cursor_u8(cursor *c)
{
    return (uint8_t)cursor_number(c, 1);
}

static inline uint16_t cursor_u16(cursor *c)
{
    return (uint16_t)cursor_number(c, 2);
}

static inline uint32_t cursor_u32(cursor *c)
{
    return (uint32_t)cursor_number(c, 4);
}

static inline uint64_t cursor_u64(cursor *c)
{
    return cursor_number(c, 8);
}

/* A compressed unsigned integer (II.23.2). */
static inline uint32_t cursor_compressed(cursor *c)
{
    uint32_t first = cursor_u8(c);
    if (first < 0x80)
        return first;
    if (first >= 0xE0)
        return cursor_fail(c);

    bool is_wide = first >= 0xC0;
    uint32_t value = first & (is_wide ? 0x1F : 0x3F);
    for (int left = is_wide ? 3 : 1; left > 0; left--)
        value = value << 8 | cursor_u8(c);
    return c->failed ? 0 : value;
}

/* A compressed signed integer: 7, 14 or 29 bits, rotated so that the sign is lowest. */
static inline int32_t cursor_compressed_signed(cursor *c)
{
    uint32_t first = cursor_peek(c);
    int32_t sign_weight = first < 0x80 ? 1 << 6 : first < 0xC0 ? 1 << 13 : 1 << 28;
    uint32_t rotated = cursor_compressed(c);
    return (int32_t)(rotated >> 1) - (rotated & 1 ? sign_weight : 0);
}

/* Bytes that follow their compressed count. */
static inline byte_span cursor_counted(cursor *c)
{
    return cursor_take(c, cursor_compressed(c));
}

#endif
