#include "format/heap.h"

#include "format/pe.h"

static uint32_t start_entry(heap *h, uint32_t hash)
{
    if (!h->bytes.size)
        buffer_add_u8(&h->bytes, 0);
    hash_insert(NULL, &h->index, hash, (uint32_t)h->bytes.size);
    return (uint32_t)h->bytes.size;
}

uint32_t heap_add_string(heap *h, const char *text, size_t length)
{
    if (!length)
        return 0;
    uint32_t hash = hash_bytes(0, text, length);
    HASH_EACH_MATCH (probe, &h->index, hash) {
        const char *known = heap_string(h, probe.index);
        if (strncmp(known, text, length) == 0 && !known[length])
            return probe.index;
    }
    uint32_t index = start_entry(h, hash);
    buffer_add(&h->bytes, text, length);
    buffer_add_u8(&h->bytes, 0);
    return index;
}

uint32_t heap_add_blob(heap *h, byte_span blob)
{
    if (!blob.size)
        return 0;
    uint32_t hash = hash_bytes(0, blob.bytes, blob.size);
    HASH_EACH_MATCH (probe, &h->index, hash)
        if (span_equals(heap_blob(h, probe.index), blob))
            return probe.index;
    uint32_t index = start_entry(h, hash);
    buffer_add_counted(&h->bytes, blob);
    return index;
}

/* A linear search will do, since a module has only a handful of GUIDs. */
uint32_t heap_add_guid(heap *h, const uint8_t *guid)
{
    size_t offset = 0;
    while (offset < h->bytes.size && memcmp(h->bytes.bytes + offset, guid, GUID_BYTES) != 0)
        offset += GUID_BYTES;
    if (offset == h->bytes.size)
        buffer_add(&h->bytes, guid, GUID_BYTES);
    return (uint32_t)(offset / GUID_BYTES + 1);
}

void heap_free(heap *h)
{
    buffer_free(&h->bytes);
    memory_free(h->index.slots);
}
