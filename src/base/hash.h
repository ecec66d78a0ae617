/* Hash functions, and an open-addressed table from a hash to indices.
 *
 * The table holds no keys: its user keeps the entries in an array of their own type, and compares each candidate.
 *
 *     HASH_EACH_MATCH (probe, &table, hash)
 *         if (strcmp(names[probe.index], name) == 0)
 *             return probe.index;
 *     hash_insert(arena, &table, hash, name_count++);
 */
#ifndef ILK_BASE_HASH_H
#define ILK_BASE_HASH_H

#include "base/arena.h"

static inline uint32_t hash_mix(uint32_t seed, uint64_t value)
{
    uint64_t product = (value ^ (uint64_t)seed << 32 ^ seed) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)(((product ^ product >> 32) * UINT64_C(0xD6E8FEB86659FD93)) >> 32);
}

static inline uint32_t hash_pointer(uint32_t seed, const void *pointer)
{
    return hash_mix(seed, (uintptr_t)pointer);
}

uint32_t hash_bytes(uint32_t seed, const void *bytes, size_t size_bytes);

static inline uint32_t hash_text(uint32_t seed, const char *text)
{
    return hash_bytes(seed, text, strlen(text));
}

typedef struct hash_slot {
    uint32_t hash;
    uint32_t index_plus_one; /* 0 marks a free slot */
} hash_slot;

/* A zeroed table is empty. As with lists, a NULL arena means the C heap: release `slots` with memory_free. */
typedef struct hash_table {
    hash_slot *slots;
    uint32_t count, capacity;
} hash_table;

typedef struct hash_probe {
    const hash_table *table;
    uint32_t hash, position;
    uint32_t index; /* the current candidate */
} hash_probe;

static inline hash_probe hash_probe_start(const hash_table *table, uint32_t hash)
{
    return (hash_probe){.table = table, .hash = hash, .position = hash};
}

static inline bool hash_probe_next(hash_probe *probe)
{
    if (!probe->table->count)
        return false;
    for (;;) {
        hash_slot slot = probe->table->slots[probe->position++ & (probe->table->capacity - 1)];
        if (!slot.index_plus_one)
            return false;
        if (slot.hash == probe->hash) {
            probe->index = slot.index_plus_one - 1;
            return true;
        }
    }
}

#define HASH_EACH_MATCH(probe, table, hash) \
    for (hash_probe probe = hash_probe_start(table, hash); hash_probe_next(&(probe));)

/* Makes room for `count` entries, so that inserting them does not rehash. */
void hash_reserve(arena *a, hash_table *table, size_t count);
void hash_insert(arena *a, hash_table *table, uint32_t hash, uint32_t index);
void hash_clear(hash_table *table);

#endif
