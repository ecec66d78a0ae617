/* A metadata heap under construction, which stores equal entries once (ECMA-335 II.24.2.3 to II.24.2.5).
 * A zeroed heap is empty. One heap holds one kind of entry, and index 0 is always the empty one. */
#ifndef ILK_FORMAT_HEAP_H
#define ILK_FORMAT_HEAP_H

#include "base/hash.h"
#include "format/signature.h"

typedef struct heap {
    buffer bytes;
    hash_table index;
} heap;

uint32_t heap_add_string(heap *h, const char *text, size_t length);
uint32_t heap_add_blob(heap *h, byte_span blob);
uint32_t heap_add_guid(heap *h, const uint8_t *guid);

/* What these return is valid until the heap next grows. */
static inline const char *heap_string(const heap *h, uint32_t index)
{
    return index ? (const char *)h->bytes.bytes + index : "";
}

static inline byte_span heap_blob(const heap *h, uint32_t index)
{
    cursor c = cursor_at(buffer_span(&h->bytes, 0), index);
    return cursor_counted(&c);
}

void heap_free(heap *h);

#endif
