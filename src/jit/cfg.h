/* Control-flow analysis: the order of blocks, the dominator tree and the natural loops. */
#ifndef ILK_JIT_CFG_H
#define ILK_JIT_CFG_H

#include "jit/ir.h"

/* Drops unreachable blocks, and puts the rest in reverse postorder, with a branch's likelier successor first. */
void ir_order_blocks(ir_function *fn);

/* Orders the blocks, and finds dominators and natural loops. Each loop's blocks end up together, its header first. */
void ir_analyze(ir_function *fn);

static inline bool ir_dominates(const ir_block *above, const ir_block *below)
{
    return below->dominance_start - above->dominance_start < above->dominance_count;
}

/* False if `block` is NULL, as it is for a constant. */
static inline bool ir_loop_contains(const ir_loop *loop, const ir_block *block)
{
    return block && block->order - loop->header->order < loop->block_count;
}

static inline bool ir_is_loop_header(const ir_block *block)
{
    return block->loop && block->loop->header == block;
}

static inline ir_block *ir_loop_block(const ir_function *fn, const ir_loop *loop, uint32_t index)
{
    return fn->blocks.items[loop->header->order + index];
}

/* Gives every loop a preheader: a block that only jumps to the header, and is the header's one predecessor from outside
 * the loop. The results of ir_analyze are up to date afterwards. */
void ir_add_preheaders(ir_function *fn);

/* Valid only after ir_add_preheaders. */
static inline ir_block *ir_preheader(const ir_loop *loop)
{
    return loop->header->dominator;
}

/* The preheader's index among the header's predecessors. Valid only after ir_add_preheaders. */
uint32_t ir_entry_edge(const ir_loop *loop);
/* Whether the block dominates every back edge of the loop, so that each completed iteration has run it. */
bool ir_runs_every_iteration(const ir_loop *loop, const ir_block *block);
/* The number of nodes in a loop, counting each block's exit but no phis. */
uint32_t ir_loop_size(const ir_function *fn, const ir_loop *loop);
/* Whether the loop makes a call in so many of its iterations that few values can stay in registers. */
bool ir_often_calls(const ir_function *fn, const ir_loop *loop);
/* The expected trip count: how often the header runs for each entry to the loop. Needs a preheader. */
float ir_expected_iterations(const ir_loop *loop);

#endif
