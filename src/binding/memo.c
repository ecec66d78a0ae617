/* Open addressing. Writers hold the world's lock, which a fork waits for. A writer stores an entry's value last, and a
 * table that has been outgrown is kept, so a reader sees either a whole entry or none. An object's value is the address
 * of a root that holds it. */
#include "binding/memo.h"

#include "base/hash.h"
#include "types/world.h"
#include "vm/vm.h"

#include <stdatomic.h>

enum { FIRST_CAPACITY = 64, ROOTS_PER_BLOCK = 64 };

typedef struct memo_entry {
    memo_key key;
    _Atomic uintptr_t value;
} memo_entry;

typedef struct memo_table {
    const struct memo_table *outgrown;
    size_t count, capacity;
    memo_entry entries[];
} memo_table;

static _Atomic(memo_table *) current;

/* Returns the key's value and its entry, or else 0 and a free entry. */
static uintptr_t probe(memo_table *table, memo_key key, memo_entry **found)
{
    for (size_t at = hash_pointer((uint32_t)key.detail, key.subject);; at++) {
        memo_entry *entry = *found = &table->entries[at & (table->capacity - 1)];
        uintptr_t value = entry->value;
        if (!value || (entry->key.subject == key.subject && entry->key.detail == key.detail))
            return value;
    }
}

uintptr_t memo_find(memo_key key)
{
    memo_table *table = current;
    memo_entry *entry;
    return table ? probe(table, key, &entry) : 0;
}

static uintptr_t insert(memo_table *table, memo_key key, uintptr_t value)
{
    memo_entry *entry;
    uintptr_t earlier = probe(table, key, &entry);
    if (earlier)
        return earlier;
    table->count++;
    entry->key = key;
    entry->value = value;
    return value;
}

static memo_table *grow(memo_table *old)
{
    size_t capacity = old ? 2 * old->capacity : FIRST_CAPACITY;
    memo_table *table = memory_allocate(1, sizeof *table + capacity * sizeof(memo_entry));
    table->outgrown = old;
    table->capacity = capacity;
    for (size_t i = 0; old && i < old->capacity; i++)
        if (old->entries[i].value)
            insert(table, old->entries[i].key, old->entries[i].value);
    return table;
}

uintptr_t memo_add(memo_key key, uintptr_t value)
{
    if (!value)
        return memo_find(key);
    RT_LOCK_SCOPE(vm_world);
    if (!current || 2 * current->count >= current->capacity)
        current = grow(current);
    return insert(current, key, value);
}

static gc_object **new_root(void)
{
    static uint32_t offsets[ROOTS_PER_BLOCK];
    static gc_object **block;
    static uint32_t used_count;
    RT_LOCK_SCOPE(vm_world);
    for (uint32_t i = 0; !block && i < ROOTS_PER_BLOCK; i++)
        offsets[i] = i * sizeof(gc_object *);
    if (used_count % ROOTS_PER_BLOCK == 0)
        block = gc_allocate_roots(ROOTS_PER_BLOCK * sizeof(gc_object *), offsets, ROOTS_PER_BLOCK);
    return &block[used_count++ % ROOTS_PER_BLOCK];
}

gc_object *memo_find_object(memo_key key)
{
    gc_object **root = (gc_object **)memo_find(key);
    return root ? *root : NULL;
}

gc_object *memo_add_object(memo_key key, gc_object *object)
{
    gc_object *earlier = memo_find_object(key);
    if (earlier)
        return earlier;
    gc_object **root = new_root();
    gc_store(root, object);
    memo_add(key, (uintptr_t)root);
    return memo_find_object(key);
}
