#include "gc/objects.h"

#include "base/memory.h"

#include <string.h>

const shapes *shape;

void start_heap(const gc_options *options)
{
    static const uint32_t node_offsets[] = {offsetof(node, left), offsetof(node, right)};
    static const uint32_t entry_offsets[] = {offsetof(entry, key), offsetof(entry, value)};
    static const uint32_t reference_offsets[] = {0};
    shapes *low = memory_reserve_low(sizeof *low);
    *low = (shapes){
        .node = {{0}, sizeof(node), 0, node_offsets, 2},
        .bytes = {{0}, ELEMENTS_OFFSET, 1, NULL, 0},
        .references = {{0}, ELEMENTS_OFFSET, sizeof(gc_object *), reference_offsets, 1},
        .entries = {{0}, ELEMENTS_OFFSET, sizeof(entry), entry_offsets, 2},
        .ephemerons = {{0}, ELEMENTS_OFFSET, 2 * sizeof(gc_object *), NULL, 0},
    };
    shape = low;
    gc_start(options);
}

gc_object *new_node(uintptr_t number, gc_object *left, gc_object *right)
{
    node *n = (node *)gc_allocate(&shape->node);
    if (!n)
        return NULL;
    n->number = number;
    gc_store(&n->left, left);
    gc_store(&n->right, right);
    return &n->header;
}

gc_object *new_array(const gc_descriptor *descriptor, int32_t length)
{
    return (gc_object *)gc_allocate_sequence(descriptor, length);
}

gc_object **new_roots(uint32_t count)
{
    uint32_t *offsets = gc_allocate_roots(count * sizeof *offsets, NULL, 0);
    for (uint32_t i = 0; i < count; i++)
        offsets[i] = i * sizeof(gc_object *);
    return gc_allocate_roots(count * sizeof(gc_object *), offsets, count);
}

void make_garbage(size_t size_bytes)
{
    enum { PIECE_BYTES = 1000 };
    for (size_t made = 0; made < size_bytes; made += PIECE_BYTES)
        memset(ELEMENTS(uint8_t, new_array(&shape->bytes, PIECE_BYTES)), 0xAA, PIECE_BYTES);
}

static NOT_INLINED __attribute__((no_sanitize_address)) void wipe_stack(void)
{
    uint8_t dead[16 * 1024];
    explicit_bzero(dead, sizeof dead);
}

void collect_precisely(gc_generation oldest)
{
    wipe_stack();
    gc_collect(oldest);
}
