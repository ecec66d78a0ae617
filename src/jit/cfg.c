/* Block order, dominators and loops. Dominators are found by iterating over the reverse postorder (Cooper, Harvey and
 * Kennedy). */
#include "jit/cfg.h"

#define UNVISITED UINT32_MAX

typedef struct visit {
    ir_block *block;
    uint32_t left;
} visit;

/* The successor that is visited last comes first in reverse postorder, so a branch's likelier side is visited last. */
static ir_block *next_successor(visit *v)
{
    ir_block **successors = v->block->successors.items;
    uint32_t index = --v->left;
    if (v->block->exit->op == IR_BRANCH && successors[1]->frequency >= successors[0]->frequency)
        index ^= 1;
    return successors[index];
}

static void detach_unreached(ir_block *block)
{
    VEC_EACH (successor, &block->successors)
        if ((*successor)->order != UNVISITED)
            ir_drop_predecessor(*successor, ir_predecessor_index(*successor, block));
}

void ir_order_blocks(ir_function *fn)
{
    uint32_t count = fn->blocks.count;
    IR_EACH_BLOCK (block, fn)
        block->order = UNVISITED;

    visit *path = arena_allocate_raw(fn->arena, count, sizeof *path);
    ir_block **ordered = arena_allocate_raw(fn->arena, count, sizeof *ordered);
    uint32_t first = count;
    uint32_t depth = 0;
    ir_block *entry = fn->blocks.items[0];
    entry->order = 0;
    path[depth++] = (visit){entry, entry->successors.count};
    while (depth > 0) {
        visit *top = &path[depth - 1];
        if (top->left == 0) {
            ordered[--first] = top->block;
            depth--;
            continue;
        }
        ir_block *next = next_successor(top);
        if (next->order == UNVISITED) {
            next->order = 0;
            path[depth++] = (visit){next, next->successors.count};
        }
    }

    if (first > 0)
        IR_EACH_BLOCK (block, fn)
            if (block->order == UNVISITED)
                detach_unreached(block);
    fn->blocks = (ir_block_list){ordered + first, count - first, count - first};
    for (uint32_t i = 0; i < fn->blocks.count; i++)
        fn->blocks.items[i]->order = i;
}

/* The nearest common ancestor of two blocks in the dominator tree. Blocks that bear `stamp` are already known to be
 * dominated by `known`, so a join of many deep paths walks over each block only once. */
static ir_block *common_dominator(ir_block *known, ir_block *other, uint32_t *stamps, uint32_t stamp)
{
    while (known != other && stamps[other->order] != stamp) {
        ir_block **later = known->order > other->order ? &known : &other;
        stamps[(*later)->order] = stamp;
        *later = (*later)->dominator;
    }
    return known;
}

static void find_dominators(ir_function *fn)
{
    ir_block *entry = fn->blocks.items[0];
    IR_EACH_BLOCK (block, fn)
        block->dominator = NULL;
    uint32_t *stamps = ARENA_ARRAY(fn->arena, uint32_t, fn->blocks.count);
    uint32_t stamp = 0;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        IR_EACH_BLOCK (block, fn) {
            ir_block *dominator = NULL;
            stamp++;
            VEC_EACH (from, &block->predecessors)
                if (*from == entry || (*from)->dominator)
                    dominator = dominator ? common_dominator(dominator, *from, stamps, stamp) : *from;
            has_changed |= dominator != block->dominator;
            block->dominator = dominator;
        }
    }
}

static void number_dominance(ir_function *fn)
{
    uint32_t *next_start = arena_allocate_raw(fn->arena, fn->blocks.count, sizeof *next_start);
    IR_EACH_BLOCK (block, fn)
        block->dominance_count = 1;
    for (uint32_t i = fn->blocks.count; i-- > 1;)
        fn->blocks.items[i]->dominator->dominance_count += fn->blocks.items[i]->dominance_count;
    IR_EACH_BLOCK (block, fn) {
        block->dominance_start = 0;
        if (block->dominator) {
            block->dominance_start = next_start[block->dominator->order];
            next_start[block->dominator->order] += block->dominance_count;
        }
        next_start[block->order] = block->dominance_start + 1;
    }
}

/* Finds a natural loop's blocks by walking backwards from the sources of its back edges, which are in `pending`. Its
 * inner loops must have been found already. */
static void gather_loop(ir_function *fn, ir_loop *loop, ir_block_list *pending)
{
    while (pending->count > 0) {
        ir_block *block = VEC_POP(pending);
        if (block->loop) {
            ir_loop *inner = block->loop;
            while (inner->outer)
                inner = inner->outer;
            if (inner == loop)
                continue;
            inner->outer = loop;
            loop->has_inner_loop = true;
            loop->block_count += inner->block_count;
            block = inner->header;
        } else {
            block->loop = loop;
            loop->block_count++;
        }
        VEC_EACH (from, &block->predecessors)
            VEC_PUSH(fn->arena, pending, *from);
    }
}

static void find_loops(ir_function *fn)
{
    fn->loops.count = 0;
    fn->is_irreducible = false;
    IR_EACH_BLOCK (block, fn)
        block->loop = NULL;

    ir_block_list pending = {0};
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        ir_block *header = fn->blocks.items[i];
        VEC_EACH (from, &header->predecessors) {
            if (ir_dominates(header, *from))
                VEC_PUSH(fn->arena, &pending, *from);
            else if ((*from)->order >= i)
                fn->is_irreducible = true;
        }
        if (pending.count == 0)
            continue;
        header->loop = ARENA_NEW(fn->arena, ir_loop);
        *header->loop = (ir_loop){.header = header, .block_count = 1};
        VEC_PUSH(fn->arena, &fn->loops, header->loop);
        gather_loop(fn, header->loop, &pending);
    }
}

/* Reorders the blocks so that each loop's are contiguous. A header reserves a range for its whole loop, and every other
 * block takes the next position in the range of its innermost loop. */
static void make_loops_contiguous(ir_function *fn)
{
    ir_block **ordered = arena_allocate_raw(fn->arena, fn->blocks.count, sizeof *ordered);
    uint32_t *next_in_loop = arena_allocate_raw(fn->arena, fn->blocks.count, sizeof *next_in_loop);
    uint32_t next_outside = 0;
    IR_EACH_BLOCK (block, fn) {
        bool is_header = ir_is_loop_header(block);
        const ir_loop *around = is_header ? block->loop->outer : block->loop;
        uint32_t *next = around ? &next_in_loop[around->header->order] : &next_outside;
        block->order = *next;
        *next += is_header ? block->loop->block_count : 1;
        next_in_loop[block->order] = block->order + 1;
        ordered[block->order] = block;
    }
    fn->blocks.items = ordered;
}

void ir_analyze(ir_function *fn)
{
    ir_order_blocks(fn);
    find_dominators(fn);
    number_dominance(fn);
    find_loops(fn);
    if (fn->loops.count > 0)
        make_loops_contiguous(fn);
}

/* Redirects the edges that enter the loop to a new preheader, where new phis merge their inputs to the header's
 * phis. */
static void add_preheader(ir_function *fn, const ir_loop *loop, const ir_block_list *entries)
{
    ir_block *header = loop->header;
    ir_block *preheader = ir_new_block(fn, header->dominator->frequency);
    preheader->order = UNVISITED;
    VEC_EACH (from, entries)
        VEC_PUSH(fn->arena, &preheader->predecessors, *from);
    ir_node_list entering = {0};
    IR_EACH_PHI (phi, header) {
        ir_node *merged = ir_new_phi(fn, preheader, phi->type);
        merged->class = phi->class;
        for (uint32_t i = 0; i < entries->count; i++)
            merged->in[i] = phi->in[ir_predecessor_index(header, entries->items[i])];
        VEC_PUSH(fn->arena, &entering, entries->count == 1 ? merged->in[0] : merged);
    }
    if (entries->count == 1)
        preheader->phis.count = 0;

    VEC_EACH (from, entries) {
        ir_drop_predecessor(header, ir_predecessor_index(header, *from));
        VEC_EACH (successor, &(*from)->successors)
            if (*successor == header)
                *successor = preheader;
    }
    fn->current = preheader;
    ir_jump(fn, header);
    for (uint32_t i = 0; i < entering.count; i++)
        header->phis.items[i]->in[header->predecessors.count - 1] = entering.items[i];
}

void ir_add_preheaders(ir_function *fn)
{
    ir_analyze(fn);
    uint32_t old_count = fn->blocks.count;
    VEC_EACH (loop, &fn->loops) {
        ir_block_list entries = {0};
        VEC_EACH (from, &(*loop)->header->predecessors)
            if (!ir_loop_contains(*loop, *from))
                VEC_PUSH(fn->arena, &entries, *from);
        if (entries.count != 1 || entries.items[0]->exit->op != IR_JUMP)
            add_preheader(fn, *loop, &entries);
    }
    if (fn->blocks.count != old_count)
        ir_analyze(fn);
}

uint32_t ir_entry_edge(const ir_loop *loop)
{
    uint32_t edge = 0;
    while (ir_loop_contains(loop, loop->header->predecessors.items[edge]))
        edge++;
    return edge;
}

bool ir_runs_every_iteration(const ir_loop *loop, const ir_block *block)
{
    VEC_EACH (from, &loop->header->predecessors)
        if (ir_loop_contains(loop, *from) && !ir_dominates(block, *from))
            return false;
    return true;
}

uint32_t ir_loop_size(const ir_function *fn, const ir_loop *loop)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < loop->block_count; i++)
        size += ir_loop_block(fn, loop, i)->nodes.count + 1;
    return size;
}

float ir_expected_iterations(const ir_loop *loop)
{
    float entries = ir_preheader(loop)->frequency;
    return entries > 0 ? loop->header->frequency / entries : 0;
}

bool ir_often_calls(const ir_function *fn, const ir_loop *loop)
{
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const ir_block *block = ir_loop_block(fn, loop, i);
        IR_EACH_NODE (node, block)
            if ((node->op == IR_CALL || node->op == IR_MATH) && block->frequency >= loop->header->frequency / 4)
                return true;
    }
    return false;
}
