/* Removes the try blocks whose finally handler has turned out to do nothing, as foreach's does over a list. The method
 * then need not keep its variables in memory for the handler, nor save every register. */
#include "jit/cfg.h"
#include "jit/fold.h"
#include "jit/passes/passes.h"

enum { BLOCK_LIMIT = 8 };

/* A path of blocks that starts at a handler's landing pad. */
typedef struct path {
    const ir_block *blocks[BLOCK_LIMIT];
    uint32_t count;
} path;

static const ir_node *value_along(const path *taken, const ir_node *value)
{
    for (uint32_t i = taken->count; i-- > 1;)
        if (value->op == IR_PHI && value->block == taken->blocks[i])
            value = value->in[ir_predecessor_index(taken->blocks[i], taken->blocks[i - 1])];
    return value;
}

/* The block that must come next on this path, or NULL if the path alone does not decide it. */
static const ir_block *next_along(const path *taken, const ir_block *block)
{
    if (block->exit->op == IR_JUMP)
        return block->successors.items[0];
    const ir_node *test = block->exit->op == IR_BRANCH ? block->exit->in[0] : NULL;
    if (!test || test->op != IR_COMPARE)
        return NULL;
    const ir_node *left = value_along(taken, test->in[0]);
    if (!ir_is_constant(left) || !ir_is_constant(test->in[1]))
        return NULL;
    return block->successors.items[!ir_evaluate_condition(test->condition, left, test->in[1])];
}

static bool only_resumes(const ir_function *fn, const ir_region *region)
{
    path taken = {0};
    for (const ir_block *block = region->handler; block && taken.count < BLOCK_LIMIT;
         block = next_along(&taken, block)) {
        taken.blocks[taken.count++] = block;
        IR_EACH_NODE (node, block)
            if (!(ir_traits[node->op] & IR_REMOVABLE) || node->is_volatile)
                return node->op == IR_CALL && node->call->function == fn->runtime->helpers[JIT_RESUME_UNWINDING] &&
                       node->in[0] == region->landing->address;
    }
    return false;
}

bool pass_remove_empty_cleanups(ir_function *fn)
{
    bool has_changed = false;
    bool has_others = false;
    IR_EACH_BLOCK (block, fn) {
        ir_region *region = block->exit->op == IR_TRY ? block->exit->region : NULL;
        if (region && region->kind == JIT_CLEANUP && only_resumes(fn, region)) {
            ir_keep_successor(fn, block, 0);
            region->is_removed = has_changed = true;
        } else if (region) {
            has_others = true;
        }
    }
    if (!has_changed)
        return false;
    fn->has_regions = has_others;
    ir_order_blocks(fn);
    pass_remove_trivial_phis(fn);
    return true;
}
