#include "jit/passes/memory_history.h"

#include "jit/cfg.h"

/* How many writers and steps one query or join may look at. */
enum { SEARCH_LIMIT = 200 };

struct memory_step {
    memory_step *previous;
    alias_writes writes;
    ir_node *only_writer;   /* storage for `writes` when that lists one node */
    const ir_block *merger; /* the last join that has merged this step's writes into its own step */
};

memory_history memory_history_start(ir_function *fn)
{
    return (memory_history){.fn = fn,
                            .at_end = ARENA_ARRAY(fn->arena, memory_step *, fn->blocks.count),
                            .loop_writes = alias_loop_writes(fn)};
}

static memory_step *add_step(memory_history *history, alias_writes writes)
{
    memory_step *step = ARENA_NEW(history->fn->arena, memory_step);
    *step = (memory_step){.previous = history->now, .writes = writes};
    return history->now = step;
}

void memory_note_node(memory_history *history, ir_node *node)
{
    alias_effect effect = alias_effect_of(node);
    if (effect == ALIAS_WRITES_NOTHING)
        return;
    memory_step *step = add_step(history, (alias_writes){.is_anything = effect == ALIAS_WRITES_ANYTHING});
    if (effect == ALIAS_WRITES_ITS_LOCATION) {
        step->only_writer = node;
        step->writes.writers = (ir_node_list){&step->only_writer, 1, 1};
    }
}

/* What may be written on any path from the end of the block's immediate dominator to its start. */
static alias_writes writes_before(const memory_history *history, const ir_block *block)
{
    const alias_writes anything = {.is_anything = true};
    const memory_step *start = history->at_end[block->dominator->order];
    alias_writes writes = {0};
    uint32_t searched = 0;
    VEC_EACH (from, &block->predecessors) {
        if ((*from)->order >= block->order)
            continue;
        for (memory_step *step = history->at_end[(*from)->order]; step != start && step->merger != block;
             step = step->previous) {
            step->merger = block;
            alias_add_writes(history->fn, &writes, &step->writes);
            searched += 1 + step->writes.writers.count;
            if (writes.is_anything || searched > SEARCH_LIMIT)
                return anything;
        }
    }
    VEC_EACH (from, &block->predecessors) {
        if ((*from)->order < block->order)
            continue;
        bool is_plain_loop = ir_is_loop_header(block) && !history->fn->is_irreducible;
        alias_add_writes(history->fn, &writes, is_plain_loop ? &history->loop_writes[block->id] : &anything);
        break;
    }
    return writes;
}

void memory_enter_block(memory_history *history, const ir_block *block)
{
    if (block->order == 0)
        return;
    const ir_block_list *from = &block->predecessors;
    if (from->count == 1 && from->items[0]->order < block->order && !block->is_landing) {
        history->now = history->at_end[from->items[0]->order];
        return;
    }
    alias_writes writes = block->is_landing ? (alias_writes){.is_anything = true} : writes_before(history, block);
    history->now = history->at_end[block->dominator->order];
    if (writes.is_anything || writes.writers.count > 0)
        add_step(history, writes);
}

void memory_leave_block(memory_history *history, const ir_block *block)
{
    history->at_end[block->order] = history->now;
}

bool memory_is_unchanged_since(const memory_history *history, const memory_step *then, const ir_node *load)
{
    if (history->now == then || load->access.is_immutable)
        return true;
    location read = location_of(history->fn, load);
    uint32_t searched = 0;
    for (const memory_step *step = history->now; step != then; step = step->previous) {
        searched += 1 + step->writes.writers.count;
        if (searched > SEARCH_LIMIT || alias_may_change(history->fn, &step->writes, &read))
            return false;
    }
    return true;
}
