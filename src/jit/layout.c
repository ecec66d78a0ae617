/* Block order and layout: the likely path falls through, and cold blocks go last. */
#include "jit/cfg.h"
#include "jit/lir.h"

static bool is_cold(const ir_block *block, const bool *is_cold_by_order)
{
    const float cold_share = 0.01F;
    if (block->order == 0)
        return false;
    const ir_loop *around = ir_is_loop_header(block) ? block->loop->outer : block->loop;
    if (block->frequency <= cold_share * (around ? around->header->frequency : 1))
        return true;
    VEC_EACH (from, &block->predecessors)
        if ((*from)->order < block->order && !is_cold_by_order[(*from)->order])
            return false;
    return true;
}

/* A loop that is seldom entered may still run long, so its header and one path that leads to it are marked as not
 * cold. */
static void warm_path_to(const ir_block *block, bool *is_cold_by_order)
{
    while (is_cold_by_order[block->order]) {
        is_cold_by_order[block->order] = false;
        ir_block *const *from = block->predecessors.items;
        while ((*from)->order >= block->order)
            from++;
        block = *from;
    }
}

void lir_order_blocks(lir_function *lir)
{
    ir_function *fn = lir->ir;
    if (fn->request->tier == JIT_OPTIMISED || fn->loops.count > 0)
        ir_analyze(fn);
    else
        ir_order_blocks(fn);
    lir->block_count = fn->blocks.count;
    lir->blocks = ARENA_ARRAY(fn->arena, lir_block, lir->block_count);
    lir->block_of = ARENA_ARRAY(fn->arena, lir_block *, fn->block_count);

    bool *cold = ARENA_ARRAY(fn->arena, bool, lir->block_count);
    uint32_t next[2] = {0, lir->block_count};
    IR_EACH_BLOCK (block, fn) {
        const float least_loop_frequency = 0.1F;
        cold[block->order] = is_cold(block, cold);
        if (ir_is_loop_header(block) && block->frequency >= least_loop_frequency)
            warm_path_to(block, cold);
    }
    for (uint32_t i = 0; i < lir->block_count; i++)
        next[1] -= cold[i];
    IR_EACH_BLOCK (block, fn) {
        uint32_t index = next[cold[block->order]]++;
        lir_block *placed = lir->block_of[block->id] = &lir->blocks[index];
        placed->ir = block;
        placed->frequency = block->frequency;
        placed->is_cold = cold[block->order];
        placed->next = index + 1 < lir->block_count ? placed + 1 : NULL;
    }
    IR_EACH_BLOCK (block, fn) {
        lir_block *placed = lir->block_of[block->id];
        placed->successor_count = block->successors.count;
        placed->successors = arena_allocate_raw(fn->arena, placed->successor_count, sizeof *placed->successors);
        for (uint32_t i = 0; i < placed->successor_count; i++)
            placed->successors[i] = lir->block_of[block->successors.items[i]->id];
    }
}

static bool only_jumps(const lir_block *block)
{
    return block->first == block->last && block->first->node->op == IR_JUMP &&
           !(block->ir && (block->ir->is_landing || block->ir->counter));
}

static void skip_empty_blocks(lir_function *lir)
{
    enum { HOP_LIMIT = 4 }; /* an infinite loop of empty blocks would be followed for ever */
    for (lir_block *block = lir->blocks; block; block = block->next)
        for (uint32_t i = 0; i < block->successor_count; i++)
            for (uint32_t hops = 0; hops < HOP_LIMIT && only_jumps(block->successors[i]); hops++)
                block->successors[i] = block->successors[i]->successors[0];

    /* Until the emitter assigns labels, `label` is only a flag that some edge leads to the block. */
    for (lir_block *block = lir->blocks; block; block = block->next)
        for (uint32_t i = 0; i < block->successor_count; i++)
            block->successors[i]->label = true;
    for (lir_block *block = lir->blocks; block; block = block->next)
        while (block->next && !block->next->label)
            block->next = block->next->next;
}

void lir_lay_out(lir_function *lir)
{
    skip_empty_blocks(lir);
    if (lir->ir->request->tier == JIT_OPTIMISED)
        lir_chain_blocks(lir);
}
