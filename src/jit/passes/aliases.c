#include "jit/passes/aliases.h"

#include "jit/cfg.h"

#include <stdlib.h>

enum { WRITER_LIMIT = 96 };

alias_effect alias_effect_of(const ir_node *node)
{
    if (node->is_volatile)
        return ALIAS_WRITES_ANYTHING;
    switch (node->op) {
    case IR_STORE:
        return node->access.is_immutable ? ALIAS_WRITES_NOTHING : ALIAS_WRITES_ITS_LOCATION;
    case IR_COPY:
    case IR_ZERO:
        return ALIAS_WRITES_ITS_LOCATION;
    case IR_CALL:
        return node->call->writes_nothing ? ALIAS_WRITES_NOTHING : ALIAS_WRITES_ANYTHING;
    case IR_RARE_CALL:
        return node->helper == JIT_INITIALIZE_TYPE ? ALIAS_WRITES_ANYTHING : ALIAS_WRITES_NOTHING;
    case IR_COMPARE_EXCHANGE:
    case IR_EXCHANGE:
    case IR_FETCH_ADD:
    case IR_STORE_VECTOR:
    case IR_EFFECT:
    case IR_FENCE:
    case IR_STACK_ALLOCATE:
        return ALIAS_WRITES_ANYTHING;
    default:
        return ALIAS_WRITES_NOTHING;
    }
}

/* Whether `b`, which starts `gap` bytes after `a`, shares no byte with it. */
static bool is_disjoint_at(const location *a, const location *b, int64_t gap)
{
    return gap >= a->size_bytes || -gap >= b->size_bytes;
}

/* A number that divides every byte distance that the index can add. If the product may wrap, only the scale's power of
 * two is sure to. */
static uint32_t stride_of(const ir_function *fn, const location *at)
{
    bool may_wrap = fn->word == IR_I32 || at->extension == IR_INT64;
    return may_wrap ? at->scale & -at->scale : at->scale;
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b)
{
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

/* For two locations with the same base: whether they are disjoint whatever their indexes are. */
static bool offsets_never_overlap(const ir_function *fn, const location *a, const location *b)
{
    int64_t stride = greatest_common_divisor(stride_of(fn, a), stride_of(fn, b));
    int64_t gap = b->offset - a->offset;
    if (stride == 0)
        return is_disjoint_at(a, b, gap);
    gap = (gap % stride + stride) % stride;
    return gap >= a->size_bytes && gap + b->size_bytes <= stride;
}

/* Whether two locations are disjoint, given that their addresses differ only by constants. */
static bool neighbours_are_disjoint(const location *a, const location *b)
{
    /* Indexes that differ by less than this cannot wrap round to the same address. */
    enum { DISTANCE_LIMIT = 1 << 20 };
    int64_t gap = b->offset - a->offset;
    int64_t distance = (int32_t)(b->index.constant - a->index.constant);
    if (distance == 0)
        return is_disjoint_at(a, b, gap);
    return llabs(distance) < DISTANCE_LIMIT && gap + b->size_bytes <= a->scale && a->size_bytes - gap <= a->scale;
}

/* Whether a fixed offset ends before the first element that an indexed access can reach. An index into an object is
 * never negative. */
static bool lies_before(const location *field, const location *element)
{
    return field->scale == 0 && field->offset + field->size_bytes <= element->offset;
}

static bool is_allocation(const ir_node *node)
{
    return node->op == IR_NEW_OBJECT || node->op == IR_NEW_SZARRAY;
}

/* Whether the object is either allocated by this code, or sure to have existed before it started. */
static bool has_known_origin(const ir_node *node)
{
    return is_allocation(node) || node->op == IR_PARAMETER || ir_is_constant(node);
}

static bool are_different_objects(const ir_node *a, const ir_node *b)
{
    return (a->is_exact && b->is_exact && a->class != b->class) ||
           ((is_allocation(a) || is_allocation(b)) && has_known_origin(a) && has_known_origin(b));
}

static bool was_tested_against(const ir_function *fn, const ir_node *writer, const ir_node *object)
{
    if (writer->op != IR_STORE || writer->access.other_objects == 0)
        return false;
    IR_EACH_IN (other, fn->other_objects.items[writer->access.other_objects - 1])
        if (ir_underlying(other) == object)
            return true;
    return false;
}

void alias_note_other_object(ir_function *fn, ir_node *store, ir_node *other)
{
    if (fn->other_objects.count == UINT16_MAX)
        return;
    /* The list is made anew, since a copy of the store that the test does not dominate may share the old one. */
    ir_node_list others = {0};
    if (store->access.other_objects > 0)
        IR_EACH_IN (known, fn->other_objects.items[store->access.other_objects - 1])
            VEC_PUSH(fn->arena, &others, known);
    VEC_PUSH(fn->arena, &others, other);
    VEC_PUSH(fn->arena, &fn->other_objects, others);
    store->access.other_objects = (uint16_t)fn->other_objects.count;
}

/* Whether one access is of a reference and the other cannot be, so they do not overlap. A reference may be read as an
 * integer, or as part of a block copy, but no store of a number writes one. */
static bool differ_in_references(const ir_function *fn, const location *written, const location *read)
{
    if (read->storage == IR_REFERENCE)
        return written->storage != IR_REFERENCE && written->storage < IR_PACKED_LANES;
    bool could_hold_one = read->size_bytes >= fn->convention->word_bytes && read->storage != IR_FLOAT32 &&
                          read->storage != IR_FLOAT64 && read->storage != IR_TWO_FLOATS &&
                          read->storage != IR_THREE_FLOATS;
    return written->storage == IR_REFERENCE && !could_hold_one;
}

static bool is_in_promoted_slot(const location *at)
{
    return at->base->op == IR_SLOT && at->base->slot->is_promoted;
}

static bool are_disjoint(const ir_function *fn, const ir_node *writer, const location *written, const location *read)
{
    const ir_node *a = written->base;
    const ir_node *b = read->base;
    location_region region = location_region_of(written);
    location_region read_region = location_region_of(read);
    bool are_in_objects = region == LOCATION_IN_OBJECT && read_region == LOCATION_IN_OBJECT;
    if ((a == b || are_in_objects) && offsets_never_overlap(fn, written, read))
        return true;
    if (are_in_objects && (lies_before(written, read) || lies_before(read, written)))
        return true;
    if (a == b || are_in_objects) {
        if (written->scale == read->scale && location_has_like_index(written, read) &&
            neighbours_are_disjoint(written, read))
            return true;
        return a != b && (differ_in_references(fn, written, read) || are_different_objects(a, b) ||
                          was_tested_against(fn, writer, b));
    }
    if (ir_is_constant(a) && ir_is_constant(b) && written->scale + read->scale == 0)
        return is_disjoint_at(written, read, b->bits + read->offset - a->bits - written->offset);
    return (region != LOCATION_ANYWHERE && read_region != LOCATION_ANYWHERE) || is_in_promoted_slot(written) ||
           is_in_promoted_slot(read);
}

bool alias_may_write(const ir_function *fn, const ir_node *node, const location *read)
{
    alias_effect effect = read->is_immutable ? ALIAS_WRITES_NOTHING : alias_effect_of(node);
    if (effect != ALIAS_WRITES_ITS_LOCATION)
        return effect == ALIAS_WRITES_ANYTHING;
    location written = location_of(fn, node);
    return !are_disjoint(fn, node, &written, read);
}

static bool write_same_bytes(const ir_node *a, const ir_node *b)
{
    return a == b || (a->op == IR_STORE && b->op == IR_STORE && a->in[0] == b->in[0] && a->storage == b->storage &&
                      a->access.offset == b->access.offset && a->access.other_objects == b->access.other_objects);
}

bool alias_add_writer(ir_function *fn, alias_writes *writes, ir_node *node)
{
    alias_effect effect = writes->is_anything ? ALIAS_WRITES_NOTHING : alias_effect_of(node);
    if (effect == ALIAS_WRITES_NOTHING)
        return false;
    IR_EACH_IN (known, writes->writers)
        if (effect == ALIAS_WRITES_ITS_LOCATION && write_same_bytes(known, node))
            return false;
    if (effect == ALIAS_WRITES_ANYTHING || writes->writers.count == WRITER_LIMIT)
        *writes = (alias_writes){.is_anything = true};
    else
        VEC_PUSH(fn->arena, &writes->writers, node);
    return true;
}

bool alias_add_writes(ir_function *fn, alias_writes *writes, const alias_writes *more)
{
    bool has_grown = more->is_anything && !writes->is_anything;
    if (has_grown)
        *writes = (alias_writes){.is_anything = true};
    IR_EACH_IN (writer, more->writers)
        has_grown |= alias_add_writer(fn, writes, writer);
    return has_grown;
}

bool alias_may_change(const ir_function *fn, const alias_writes *writes, const location *read)
{
    IR_EACH_IN (writer, writes->writers)
        if (alias_may_write(fn, writer, read))
            return true;
    return writes->is_anything && !read->is_immutable;
}

bool alias_is_unchanged(const ir_function *fn, const alias_writes *writes, const ir_node *load)
{
    location read = location_of(fn, load);
    return !load->is_volatile && !alias_may_change(fn, writes, &read);
}

alias_writes *alias_loop_writes(ir_function *fn)
{
    alias_writes *writes = ARENA_ARRAY(fn->arena, alias_writes, fn->loops.count ? fn->block_count : 0);
    IR_EACH_BLOCK (block, fn) {
        if (!block->loop)
            continue;
        alias_writes *of_loop = &writes[block->loop->header->id];
        if (block->is_landing)
            *of_loop = (alias_writes){.is_anything = true};
        IR_EACH_NODE (node, block)
            alias_add_writer(fn, of_loop, node);
    }
    VEC_EACH (loop, &fn->loops)
        if ((*loop)->outer)
            alias_add_writes(fn, &writes[(*loop)->outer->header->id], &writes[(*loop)->header->id]);
    return writes;
}
