/* Vector constants, and building and folding the nodes that move data in and out of lanes. */
#include "jit/lanes.h"

#include "jit/fold.h"

#include <string.h>

static const ir_vector_bytes zero_bytes;

ir_node *ir_vector_constant(ir_function *fn, ir_type type, const void *bytes)
{
    ir_vector_bytes value = {0};
    memcpy(&value, bytes, ir_type_bytes(fn, type));
    if (memcmp(&value, &zero_bytes, sizeof value) == 0)
        return ir_constant(fn, type, 0);
    uint32_t hash = hash_bytes(0, &value, sizeof value);
    HASH_EACH_MATCH (probe, &fn->vector_table, hash)
        if (memcmp(fn->vectors.items[probe.index], &value, sizeof value) == 0)
            return ir_constant(fn, type, (intptr_t)fn->vectors.items[probe.index]);
    hash_insert(fn->arena, &fn->vector_table, hash, fn->vectors.count);
    VEC_PUSH(fn->arena, &fn->vectors, arena_copy(fn->arena, &value, sizeof value));
    return ir_constant(fn, type, (intptr_t)VEC_LAST(&fn->vectors));
}

const ir_vector_bytes *ir_bytes_of(const ir_node *vector_constant)
{
    return vector_constant->bits ? vector_constant->vector : &zero_bytes;
}

uint64_t ir_constant_lane(const ir_node *vector_constant, uint32_t index, uint32_t lane_bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, ir_bytes_of(vector_constant)->at + (size_t)index * lane_bytes, lane_bytes);
    return bits;
}

ir_node *ir_repeated(ir_function *fn, ir_type type, uint32_t lane_bytes, uint64_t bits)
{
    ir_vector_bytes value;
    for (uint32_t offset = 0; offset < sizeof value; offset += lane_bytes)
        memcpy(value.at + offset, &bits, lane_bytes);
    return ir_vector_constant(fn, type, &value);
}

static ir_node *lane_node(ir_function *fn, ir_op op, ir_type type, ir_storage part, uint32_t offset, ir_node *first,
                          ir_node *second)
{
    ir_node *node = ir_new_node(fn, op, type, second ? 2 : 1);
    node->in[0] = first;
    if (second)
        node->in[1] = second;
    node->storage = part;
    node->lane_offset = offset;
    return ir_emit(fn, node);
}

ir_node *ir_broadcast(ir_function *fn, ir_type type, ir_storage lane, ir_node *scalar)
{
    return lane_node(fn, IR_BROADCAST, type, lane, 0, scalar, NULL);
}

bool ir_is_lane_of(const ir_function *fn, ir_storage whole, ir_storage part, int32_t offset)
{
    int32_t part_bytes = (int32_t)ir_storage_bytes(fn, part);
    return ir_is_simd_storage(whole) && part != IR_REFERENCE && offset >= 0 &&
           offset + part_bytes <= (int32_t)ir_storage_bytes(fn, whole) &&
           offset % (ir_is_simd_storage(part) ? IR_PACKED_BYTES : part_bytes) == 0;
}

/* The nodes reach only into 16 bytes, or take a half of 32, as the instructions do. */
static bool is_within_half(const ir_node *vector, ir_storage part)
{
    return vector->type == IR_VECTOR && part != IR_PACKED_LANES;
}

ir_node *ir_lane(ir_function *fn, ir_node *vector, ir_storage part, uint32_t offset)
{
    if (ir_storage_type(part) == vector->type)
        return vector;
    if (is_within_half(vector, part))
        return ir_lane(fn, ir_lane(fn, vector, IR_PACKED_LANES, offset & IR_PACKED_BYTES), part,
                       offset % IR_PACKED_BYTES);
    return lane_node(fn, IR_LANE, ir_storage_type(part), part, offset, vector, NULL);
}

ir_node *ir_with_lane(ir_function *fn, ir_node *vector, ir_storage part, uint32_t offset, ir_node *value)
{
    if (part == ir_storage_for(vector->type))
        return value;
    if (!is_within_half(vector, part))
        return lane_node(fn, IR_WITH_LANE, vector->type, part, offset, vector, value);
    ir_node *half = ir_lane(fn, vector, IR_PACKED_LANES, offset & IR_PACKED_BYTES);
    return ir_with_lane(fn, vector, IR_PACKED_LANES, offset & IR_PACKED_BYTES,
                        ir_with_lane(fn, half, part, offset % IR_PACKED_BYTES, value));
}

/* A value that was put in a lane, as it is when it is taken out again. */
static ir_node *taken_out(ir_function *fn, ir_storage part, ir_node *value)
{
    return part <= IR_UINT16 ? ir_extend(fn, part, value) : value;
}

static bool is_like_lane(const ir_function *fn, const ir_node *a, const ir_node *b, const ir_node *value)
{
    return ir_storage_bytes(fn, a->storage) == ir_storage_bytes(fn, b->storage) && value->type == a->type;
}

static ir_node *fold_lane(ir_function *fn, ir_node *node)
{
    uint32_t start = node->lane_offset, size_bytes = ir_storage_bytes(fn, node->storage);
    for (; node->in[0]->op == IR_WITH_LANE; node->in[0] = node->in[0]->in[0]) {
        const ir_node *put = node->in[0];
        if (put->lane_offset == start && is_like_lane(fn, node, put, put->in[1]))
            return taken_out(fn, node->storage, put->in[1]);
        if (put->lane_offset < start + size_bytes && start < put->lane_offset + ir_storage_bytes(fn, put->storage))
            return NULL;
    }
    ir_node *vector = node->in[0];
    if (vector->op == IR_BROADCAST && node->type == IR_PACKED)
        return ir_broadcast(fn, IR_PACKED, vector->storage, vector->in[0]);
    if (vector->op == IR_BROADCAST && is_like_lane(fn, node, vector, vector->in[0]))
        return taken_out(fn, node->storage, vector->in[0]);
    if (!ir_is_constant(vector))
        return NULL;
    if (node->type == IR_PACKED)
        return ir_vector_constant(fn, IR_PACKED, ir_bytes_of(vector)->at + start);
    int64_t bits = (int64_t)ir_constant_lane(vector, start / size_bytes, size_bytes);
    return taken_out(fn, node->storage, ir_constant(fn, node->type, bits));
}

static ir_node *fold_with_lane(ir_function *fn, ir_node *node)
{
    const ir_node *vector = node->in[0], *value = node->in[1];
    if (value->op == IR_LANE && value->in[0] == vector && value->storage == node->storage &&
        value->lane_offset == node->lane_offset)
        return node->in[0];
    if (!ir_is_constant(vector) || !ir_is_constant(value))
        return NULL;
    ir_vector_bytes bytes = *ir_bytes_of(vector);
    memcpy(bytes.at + node->lane_offset, ir_is_simd(value->type) ? (const void *)ir_bytes_of(value) : &value->bits,
           ir_storage_bytes(fn, node->storage));
    return ir_vector_constant(fn, node->type, &bytes);
}

ir_node *ir_fold_lanes(ir_function *fn, ir_node *node)
{
    if (node->op != IR_BROADCAST)
        return node->op == IR_LANE ? fold_lane(fn, node) : fold_with_lane(fn, node);
    const ir_node *scalar = node->in[0];
    uint32_t lane_bytes = ir_storage_bytes(fn, node->storage);
    if (scalar->op == IR_LANE && node->type == IR_PACKED && lane_bytes >= sizeof(float) &&
        ir_storage_bytes(fn, scalar->storage) == lane_bytes)
        return ir_shuffle_lanes(fn, lane_bytes, scalar->in[0],
                                ir_repeated(fn, IR_PACKED, lane_bytes, scalar->lane_offset / lane_bytes), true);
    return ir_is_constant(scalar) ? ir_repeated(fn, node->type, lane_bytes, (uint64_t)scalar->bits) : NULL;
}
