/* Open addressing. Writers hold the world's lock, which a fork waits for. A writer stores an entry's value last, and a
 * table that has been outgrown is kept, so a reader sees either a whole entry or none. An object's value is the address
 * of a root that holds it.
 *
 * Each unit has a table of its own, under the world's lock, in which an object's value is a handle. */
#include "binding/memo.h"

#include "base/hash.h"
#include "types/world.h"
#include "vm/unloading.h"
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

static uint32_t hash_of(memo_key key)
{
    return hash_pointer((uint32_t)key.detail, key.subject);
}

static bool are_same_keys(memo_key a, memo_key b)
{
    return a.subject == b.subject && a.detail == b.detail;
}

/* Returns the key's value and its entry, or else 0 and a free entry. */
static uintptr_t probe(memo_table *table, memo_key key, memo_entry **found)
{
    for (size_t at = hash_of(key);; at++) {
        memo_entry *entry = *found = &table->entries[at & (table->capacity - 1)];
        uintptr_t value = entry->value;
        if (!value || are_same_keys(entry->key, key))
            return value;
    }
}

typedef struct unit_table {
    VEC(memo_entry) entries;
    hash_table index;
} unit_table;

/* A key's detail may be a mere number, which could look like an address below 2 GB. */
static rt_unit *unit_of(memo_key key)
{
    return rt_younger_unit(vm_unit_at(key.subject), vm_unit_of_metadata((const void *)key.detail));
}

static uintptr_t find_in_unit(rt_unit *unit, memo_key key)
{
    RT_LOCK_SCOPE(vm_world);
    const unit_table *table = *vm_binding_data_of(unit);
    if (!table)
        return 0;
    HASH_EACH_MATCH (match, &table->index, hash_of(key))
        if (are_same_keys(table->entries.items[match.index].key, key))
            return table->entries.items[match.index].value;
    return 0;
}

static uintptr_t add_to_unit(rt_unit *unit, memo_key key, uintptr_t value)
{
    uintptr_t earlier = find_in_unit(unit, key);
    if (earlier)
        return earlier;
    rt_keep_unit(unit, vm_unit_at(key.subject));
    rt_keep_unit(unit, vm_unit_of_metadata((const void *)key.detail));
    void **data = vm_binding_data_of(unit);
    unit_table *table = *data = *data ? *data : ARENA_NEW(&unit->memory, unit_table);
    hash_insert(&unit->memory, &table->index, hash_of(key), table->entries.count);
    VEC_PUSH(&unit->memory, &table->entries, (memo_entry){key, value});
    return value;
}

static uintptr_t find_lasting(memo_key key)
{
    memo_table *table = current;
    memo_entry *entry;
    return table ? probe(table, key, &entry) : 0;
}

uintptr_t memo_find(memo_key key)
{
    uintptr_t value = find_lasting(key);
    rt_unit *unit = value ? NULL : unit_of(key);
    return unit ? find_in_unit(unit, key) : value;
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
    rt_unit *unit = unit_of(key);
    if (unit)
        return add_to_unit(unit, key, value);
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
    gc_object **root = (gc_object **)find_lasting(key);
    if (root)
        return *root;
    rt_unit *unit = unit_of(key);
    return unit ? gc_handle_target((gc_handle)find_in_unit(unit, key)) : NULL;
}

gc_object *memo_add_object(memo_key key, gc_object *object)
{
    gc_object *earlier = memo_find_object(key);
    if (earlier)
        return earlier;
    rt_unit *unit = unit_of(key);
    if (unit) {
        if (rt_type_of(object) != rt_core_type(vm_world, RT_CORE_STRING))
            vm_tie_to_unit(object, unit);
        memo_add(key, vm_hold_in_unit(unit, object));
    } else {
        gc_object **root = new_root();
        gc_store(root, object);
        memo_add(key, (uintptr_t)root);
    }
    return memo_find_object(key);
}
