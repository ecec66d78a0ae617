/* Units: sets of assemblies, types and methods that are freed together. A NULL unit stands for the world itself, whose
 * contents last.
 *
 * Whatever is made of several parts, such as List<T> or a method with its signature, belongs to the youngest of their
 * units, and that unit keeps the others. So nothing points into a unit that its own does not keep, and a unit is not
 * closed while one that keeps it stays open. The runtime makes units, and decides when they are dead: see
 * vm/unloading.h. Unless they say otherwise, these functions need the world's lock. */
#ifndef ILK_TYPES_UNITS_H
#define ILK_TYPES_UNITS_H

#include "base/hash.h"
#include "base/vec.h"
#include "types/types.h"

/* The interned constructed types and instances of generic methods. */
typedef struct rt_instances {
    VEC(rt_type *) types;
    hash_table type_index;
    VEC(rt_method *) methods;
    hash_table method_index;
} rt_instances;

struct rt_unit {
    uint64_t number; /* rises with each new unit */
    arena memory;
    /* Called once for each unit that comes to keep this one. `user` is NULL if the world does. */
    void (*on_kept)(rt_unit *user, rt_unit *kept);
    VEC(rt_unit *) kept;
    bool is_kept_by_world;
    VEC(rt_assembly *) assemblies; /* rt_assembly_at does not list them */
    VEC(rt_type *) types;          /* all of them */
    rt_instances *instances;       /* NULL until it has any */
};

static inline rt_unit *rt_younger_unit(rt_unit *a, rt_unit *b)
{
    return !a || (b && b->number > a->number) ? b : a;
}

/* Whether `user` is known not to outlive `used`. */
bool rt_unit_keeps(const rt_unit *user, const rt_unit *used);

/* Makes `used` last as long as `user`. */
void rt_keep_unit(rt_unit *user, rt_unit *used);

/* Zeroed memory that lasts as long as the unit. This takes the lock itself. */
void *rt_allocate_in(rt_world *world, rt_unit *unit, size_t count, size_t item_bytes) __attribute__((returns_nonnull));

/* Closing takes two steps, so that units which keep each other can all be detached before any is freed. */
void rt_detach_unit(rt_world *world, rt_unit *unit);
void rt_free_unit(rt_unit *unit);

#endif
