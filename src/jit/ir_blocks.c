/* Making blocks, and editing the edges between them. */
#include "jit/ir.h"

ir_block *ir_new_block(ir_function *fn, float frequency)
{
    enum { USUAL_EDGE_COUNT = 2, USUAL_NODE_COUNT = 12 };
    struct {
        ir_block block;
        ir_block *predecessors[USUAL_EDGE_COUNT], *successors[USUAL_EDGE_COUNT];
        ir_node *nodes[USUAL_NODE_COUNT];
    } *room = arena_allocate_raw(fn->arena, 1, sizeof *room);
    ir_block *block = &room->block;
    *block = (ir_block){.id = fn->block_count++,
                        .frequency = frequency,
                        .nodes = {room->nodes, 0, USUAL_NODE_COUNT},
                        .predecessors = {room->predecessors, 0, USUAL_EDGE_COUNT},
                        .successors = {room->successors, 0, USUAL_EDGE_COUNT}};
    VEC_PUSH(fn->arena, &fn->blocks, block);
    return block;
}

ir_node_list ir_reopen_block(ir_function *fn, ir_block *block)
{
    ir_node_list old = block->nodes;
    block->nodes = (ir_node_list){0};
    fn->current = block;
    return old;
}

void ir_end_block(ir_function *fn, ir_node *exit)
{
    exit->block = fn->current;
    fn->current->exit = exit;
    fn->current = NULL;
}

void ir_add_edge(ir_function *fn, ir_block *from, ir_block *to)
{
    VEC_PUSH(fn->arena, &from->successors, to);
    uint32_t count = to->predecessors.count;
    VEC_PUSH(fn->arena, &to->predecessors, from);

    bool may_be_full = count >= 2 && (count & (count - 1)) == 0;
    IR_EACH_PHI (phi, to) {
        if (phi->op != IR_PHI)
            continue;
        if (may_be_full)
            phi->in = memcpy(ARENA_ARRAY(fn->arena, ir_node *, count * 2), phi->in, count * sizeof *phi->in);
        phi->input_count++;
    }
}

void ir_jump(ir_function *fn, ir_block *target)
{
    ir_add_edge(fn, fn->current, target);
    ir_end_block(fn, ir_new_node(fn, IR_JUMP, IR_VOID, 0));
}

void ir_branch(ir_function *fn, ir_node *condition, ir_block *if_true, ir_block *if_false)
{
    ir_add_edge(fn, fn->current, if_true);
    ir_add_edge(fn, fn->current, if_false);
    ir_node *exit = ir_new_node(fn, IR_BRANCH, IR_VOID, 1);
    exit->in[0] = condition;
    ir_end_block(fn, exit);
}

void ir_unreachable(ir_function *fn)
{
    fn->current->frequency = 0;
    ir_end_block(fn, ir_new_node(fn, IR_UNREACHABLE, IR_VOID, 0));
}

/* Passes visit a join's edges roughly in order, forwards or backwards, so the search spreads out from the last edge
 * that was found. */
static uint32_t find_among_many(ir_block *block, const ir_block *predecessor)
{
    uint32_t count = block->predecessors.count, start = block->last_sought_edge % count;
    for (uint32_t distance = 0;; distance++) {
        uint32_t after = (start + distance) % count, before = (start + count - distance) % count;
        if (block->predecessors.items[after] == predecessor)
            return block->last_sought_edge = after;
        if (block->predecessors.items[before] == predecessor)
            return block->last_sought_edge = before;
    }
}

uint32_t ir_predecessor_index(const ir_block *block, const ir_block *predecessor)
{
    enum { MANY_EDGES = 256 };
    if (block->predecessors.count > MANY_EDGES)
        return find_among_many((ir_block *)block, predecessor);
    uint32_t index = 0;
    while (block->predecessors.items[index] != predecessor)
        index++;
    return index;
}

void ir_drop_predecessor(ir_block *block, uint32_t index)
{
    uint32_t last = --block->predecessors.count;
    block->predecessors.items[index] = block->predecessors.items[last];
    IR_EACH_PHI (phi, block)
        if (phi->op == IR_PHI)
            phi->in[index] = phi->in[--phi->input_count];
}

void ir_keep_successor(ir_function *fn, ir_block *block, uint32_t kept_index)
{
    ir_block **successors = block->successors.items;
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (i != kept_index)
            ir_drop_predecessor(successors[i], ir_predecessor_index(successors[i], block));
    successors[0] = successors[kept_index];
    block->successors.count = 1;
    block->exit = ir_new_node(fn, IR_JUMP, IR_VOID, 0);
    block->exit->block = block;
}

void ir_move_exit(ir_block *from, ir_block *to)
{
    to->exit = from->exit;
    to->exit->block = to;
    to->successors = from->successors;
    VEC_EACH (successor, &to->successors)
        (*successor)->predecessors.items[ir_predecessor_index(*successor, from)] = to;
    from->exit = NULL;
    from->successors = (ir_block_list){0};
}

ir_block *ir_split_edge(ir_function *fn, ir_block *from, uint32_t successor_index)
{
    ir_block *to = from->successors.items[successor_index];
    ir_block *between = ir_new_block(fn, from->frequency < to->frequency ? from->frequency : to->frequency);
    from->successors.items[successor_index] = between;
    to->predecessors.items[ir_predecessor_index(to, from)] = between;
    VEC_PUSH(fn->arena, &between->predecessors, from);
    VEC_PUSH(fn->arena, &between->successors, to);
    between->exit = ir_new_node(fn, IR_JUMP, IR_VOID, 0);
    between->exit->block = between;
    return between;
}
