/* The order of blocks, dominators and loops. */
#ifndef ILK_JIT_CFG_H
#define ILK_JIT_CFG_H

#include "jit/ir.h"

/* Drops the blocks that nothing reaches, and puts the rest in reverse postorder, a block's likeliest successor first.
 */
void ir_order_blocks(ir_function *fn);

/* The same, and finds dominators and natural loops. Each loop's blocks end up together, its header first. */
void ir_analyze(ir_function *fn);

static inline bool ir_dominates(const ir_block *above, const ir_block *below)
{
    return below->dominance_start - above->dominance_start < above->dominance_count;
}

/* False for a constant's NULL block. */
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

/* Gives every loop a block that only jumps to its header, and is its header's one predecessor from outside. Leaves the
 * function analysed. */
void ir_add_preheaders(ir_function *fn);

/* After ir_add_preheaders. */
static inline ir_block *ir_preheader(const ir_loop *loop)
{
    return loop->header->dominator;
}

/* Likewise: the preheader's index among the header's predecessors. */
uint32_t ir_entry_edge(const ir_loop *loop);
/* Whether every iteration that goes on to the next has run the block. */
bool ir_runs_every_time(const ir_loop *loop, const ir_block *block);
/* A loop's nodes and blocks. */
uint32_t ir_loop_size(const ir_function *fn, const ir_loop *loop);
/* Whether so many of its iterations make a call that little can stay in registers. */
bool ir_often_calls(const ir_function *fn, const ir_loop *loop);
/* How often the header is expected to run for each entry. */
float ir_expected_iterations(const ir_loop *loop);

#endif
