/* Replaces calls that copy, clear or compare a block of bytes by loads and stores, where the size is a small constant.
 * A size that is no power of two is covered by pieces of which the last overlaps the one before. */
#include "jit/lanes.h"
#include "jit/passes/passes.h"

enum { PIECE_LIMIT = 4 };

typedef struct pieces {
    ir_storage storage;
    uint32_t count;
    int32_t offsets[PIECE_LIMIT];
} pieces;

/* The count is 0 if the block is empty or too large. */
static pieces cut(const ir_function *fn, const ir_node *size)
{
    uint32_t piece_bytes = fn->has_simd ? IR_PACKED_BYTES : fn->convention->word_bytes;
    if (!ir_is_constant(size) || size->bits <= 0 || size->bits > (int64_t)PIECE_LIMIT * piece_bytes)
        return (pieces){0};
    uint32_t size_bytes = (uint32_t)size->bits;
    while (piece_bytes > size_bytes)
        piece_bytes /= 2;
    pieces block = {.storage = piece_bytes == IR_PACKED_BYTES ? IR_PACKED_LANES : ir_lane_storage(IR_I32, piece_bytes)};
    for (uint32_t end = piece_bytes; end - piece_bytes < size_bytes; end += piece_bytes)
        block.offsets[block.count++] = (int32_t)((end < size_bytes ? end : size_bytes) - piece_bytes);
    return block;
}

/* Everything is loaded before anything is stored, since the two blocks may overlap. */
static void move(ir_function *fn, pieces block, ir_node *to, ir_node *from)
{
    ir_node *values[PIECE_LIMIT];
    for (uint32_t i = 0; i < block.count; i++)
        values[i] = from ? ir_load(fn, block.storage, from, ir_at(block.offsets[i]))
                         : ir_constant(fn, ir_storage_type(block.storage), 0);
    for (uint32_t i = 0; i < block.count; i++)
        ir_store(fn, block.storage, to, ir_at(block.offsets[i]), values[i]);
}

static ir_node *are_same(ir_function *fn, pieces block, ir_node *a, ir_node *b)
{
    const ir_lane_type bytes = {IR_INT8, false};
    bool has_lanes = block.storage == IR_PACKED_LANES;
    ir_node *all = NULL;
    for (uint32_t i = 0; i < block.count; i++) {
        ir_node *left = ir_load(fn, block.storage, a, ir_at(block.offsets[i]));
        ir_node *right = ir_load(fn, block.storage, b, ir_at(block.offsets[i]));
        ir_node *one =
            has_lanes ? ir_lanewise(fn, IR_LANES_EQUAL, bytes, left, right) : ir_binary(fn, IR_XOR, left, right);
        all = !all ? one : has_lanes ? ir_lanewise(fn, IR_LANES_AND, bytes, all, one) : ir_binary(fn, IR_OR, all, one);
    }
    return has_lanes ? ir_compare_with(fn, IR_EQ, ir_lane_signs(fn, 1, all), UINT16_MAX)
                     : ir_compare_with(fn, IR_EQ, all, 0);
}

/* A comparison is dropped at its call, and made at the call's result, if that is still wanted. */
static bool expand(ir_function *fn, ir_node *step)
{
    const ir_node *node = step->op == IR_RESULT ? step->in[0] : step;
    pieces block = node->op == IR_CALL && node->input_count == 3 ? cut(fn, ir_resolve(node->in[2])) : (pieces){0};
    if (block.count == 0)
        return false;
    const ir_call *call = node->call;
    ir_node *first = ir_resolve(node->in[0]), *second = ir_resolve(node->in[1]);
    fn->origin = node->origin;
    if (call->block_operation == IR_COMPARES_BYTES) {
        if (step->op == IR_RESULT)
            ir_replace(step, are_same(fn, block, first, second));
        return true;
    }
    if (call->block_operation == IR_MOVES_BYTES)
        move(fn, block, first, second);
    else if (call->block_operation == IR_FILLS_BYTES && ir_equals(second, 0))
        move(fn, block, first, NULL);
    else
        return false;
    return true;
}

bool pass_expand_byte_blocks(ir_function *fn)
{
    bool has_changed = false;
    IR_EACH_BLOCK (block, fn) {
        bool has_candidate = false;
        IR_EACH_NODE (node, block)
            has_candidate |= node->op == IR_CALL && node->call->block_operation;
        if (!has_candidate)
            continue;
        ir_node_list old = ir_reopen_block(fn, block);
        IR_EACH_IN (node, old) {
            if (expand(fn, node))
                has_changed = true;
            else
                ir_append(fn, node);
        }
    }
    if (has_changed)
        ir_sweep(fn);
    return has_changed;
}
