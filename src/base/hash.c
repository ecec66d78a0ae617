#include "base/hash.h"

uint32_t hash_bytes(uint32_t seed, const void *bytes, size_t size_bytes)
{
    const uint8_t *next = bytes;
    uint64_t state = size_bytes;
    for (; size_bytes >= sizeof state; size_bytes -= sizeof state, next += sizeof state) {
        uint64_t word;
        memcpy(&word, next, sizeof word);
        state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        state ^= state >> 32;
    }
    uint64_t tail = 0;
    while (size_bytes > 0)
        tail = tail << 8 | next[--size_bytes];
    return hash_mix(seed, state * 31 + tail);
}

static void place(hash_table *table, hash_slot slot)
{
    uint32_t mask = table->capacity - 1;
    uint32_t position = slot.hash & mask;
    while (table->slots[position].index_plus_one)
        position = (position + 1) & mask;
    table->slots[position] = slot;
}

void hash_reserve(arena *a, hash_table *table, size_t count)
{
    enum { FIRST_CAPACITY = 16 };
    if (count > UINT32_MAX / 4)
        memory_exhausted();
    if (count * 2 <= table->capacity)
        return;

    hash_table old = *table;
    table->capacity = old.capacity ? old.capacity : FIRST_CAPACITY;
    while (table->capacity < count * 2)
        table->capacity *= 2;
    table->slots = a ? ARENA_ARRAY(a, hash_slot, table->capacity) : memory_allocate(table->capacity, sizeof(hash_slot));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].index_plus_one)
            place(table, old.slots[i]);
    if (!a)
        memory_free(old.slots);
}

void hash_insert(arena *a, hash_table *table, uint32_t hash, uint32_t index)
{
    hash_reserve(a, table, (size_t)table->count + 1);
    table->count++;
    place(table, (hash_slot){.hash = hash, .index_plus_one = index + 1});
}

void hash_clear(hash_table *table)
{
    if (table->count)
        memset(table->slots, 0, table->capacity * sizeof *table->slots);
    table->count = 0;
}
