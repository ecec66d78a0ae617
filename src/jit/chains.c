/* Block placement for optimised code (Pettis and Hansen, 1990). Each block starts as a chain of its own. The edges are
 * taken from the most frequent down, and one that leads from the end of a chain to the start of another joins the two.
 * A loop is thereby cut at its cheapest edge, which mostly leaves its test at the bottom. */
#include "jit/cfg.h"
#include "jit/lir.h"

#include <stdlib.h>

typedef struct edge {
    uint32_t from, to; /* blocks, by their index in the old order */
    float gain;        /* what is saved if the edge falls through */
} edge;

typedef struct link {
    lir_block *block;
    struct link *next;
    struct link *other_end; /* for the first or last block of a chain, the block at the opposite end */
    uint32_t edge_count;    /* the number of edges that lead to the block */
    bool has_previous;
} link;

/* Estimates how often a branch goes to one side. The frequency of a successor that has no other predecessor gives the
 * answer; failing that, the two sides share in proportion to their frequencies. */
static float branch_frequency(const link *links, const lir_block *from, uint32_t side)
{
    const lir_block *to = from->successors[side];
    const lir_block *other = from->successors[!side];
    if (links[to->label].edge_count == 1)
        return to->frequency < from->frequency ? to->frequency : from->frequency;
    if (links[other->label].edge_count == 1 && other->frequency < from->frequency)
        return from->frequency - other->frequency;
    float both = to->frequency + other->frequency;
    return both > 0 ? from->frequency * to->frequency / both : 0;
}

static bool leaves_loop(const lir_block *from, const lir_block *to)
{
    while (!to->ir)
        to = to->successors[0];
    return from->ir->loop && !ir_loop_contains(from->ir->loop, to->ir);
}

static int by_gain(const void *left, const void *right)
{
    const edge *a = left;
    const edge *b = right;
    if (a->gain != b->gain)
        return a->gain > b->gain ? -1 : 1;
    return a->from != b->from ? (int)(a->from - b->from) : (int)(a->to - b->to);
}

/* Lists the edges that could fall through, the greatest gain first, and returns how many there are. */
static uint32_t list_edges(const link *links, uint32_t block_count, edge *edges)
{
    /* An edge gains more from falling through if it would otherwise need an unconditional jump. It would not if the
     * other side of its branch leaves the loop, since that side can fall through instead. */
    const float jump_weight = 1.25F;
    const float back_weight = 0.95F;
    uint32_t count = 0;
    for (uint32_t i = 0; i < block_count; i++) {
        const lir_block *block = links[i].block;
        ir_op op = block->last->node->op;
        uint32_t side_count = op == IR_BRANCH ? 2 : op == IR_JUMP || op == IR_TRY;
        for (uint32_t side = 0; side < side_count; side++) {
            const lir_block *to = block->successors[side];
            float gain = op == IR_BRANCH ? branch_frequency(links, block, side) : block->frequency;
            if (op != IR_BRANCH || !leaves_loop(block, block->successors[!side]))
                gain *= jump_weight;
            if (to->is_cold == block->is_cold && to->label != 0)
                edges[count++] = (edge){i, to->label, to->label <= i ? back_weight * gain : gain};
        }
    }
    qsort(edges, count, sizeof *edges, by_gain);
    return count;
}

static void join(link *from, link *to)
{
    if (from->next || to->has_previous || from->other_end == to)
        return;
    link *first = from->other_end;
    link *last = to->other_end;
    from->next = to;
    to->has_previous = true;
    first->other_end = last;
    last->other_end = first;
}

static bool is_short(const lir_block *block)
{
    enum { INSTRUCTION_LIMIT = 3 };
    uint32_t count = 0;
    for (const lir_instruction *instruction = block->first; instruction; instruction = instruction->next)
        if (instruction->is_call || ++count > INSTRUCTION_LIMIT)
            return false;
    return true;
}

/* Tail duplication: replaces a jump to a short block that returns or branches by a copy of that block. */
static void duplicate_tail(lir_function *lir, lir_block *block)
{
    const float least_frequency = 0.1F;
    lir_instruction *jump = block->last;
    const lir_block *target = jump->node->op == IR_JUMP ? block->successors[0] : NULL;
    if (!target || target == block->next || block->is_cold || block->frequency < least_frequency || !is_short(target) ||
        (target->last->node->op != IR_BRANCH && target->last->node->op != IR_RETURN))
        return;
    block->last = jump->previous;
    *(block->last ? &block->last->next : &block->first) = NULL;
    for (const lir_instruction *original = target->first; original; original = original->next)
        lir_insert(block,
                   arena_copy(lir->ir->arena, original,
                              sizeof *original + original->operand_count * sizeof *original->operands),
                   NULL);
    block->successors = target->successors;
    block->successor_count = target->successor_count;
}

static bool often_falls_into(const lir_block *before, const lir_block *block)
{
    for (uint32_t i = 0; i < before->successor_count; i++)
        if (before->successors[i] == block)
            return before->frequency > block->frequency / 4;
    return false;
}

/* Aligns the block that a hot innermost loop jumps back to, unless the loop itself would often run through the padding.
 * Each block's `label` is its position in `ordered`. */
static void align_loops(lir_function *lir, lir_block *const *ordered)
{
    const float least_frequency = 4;
    for (lir_block *block = lir->blocks; block; block = block->next) {
        const ir_loop *loop = block->ir ? block->ir->loop : NULL;
        for (uint32_t i = 0; loop && !loop->has_inner_loop && !block->is_cold && i < block->successor_count; i++) {
            lir_block *to = block->successors[i];

            to->is_aligned |= to->label <= block->label && to->frequency >= least_frequency &&
                              to->frequency >= loop->header->frequency / 2 &&
                              block->frequency >= loop->header->frequency / 2 &&
                              !often_falls_into(ordered[to->label - 1], to);
        }
    }
}

void lir_chain_blocks(lir_function *lir)
{
    arena *scratch = lir->ir->arena;
    uint32_t count = 0;
    for (lir_block *block = lir->blocks; block; block = block->next)
        block->label = count++;
    link *links = ARENA_ARRAY(scratch, link, count);
    for (lir_block *block = lir->blocks; block; block = block->next) {
        links[block->label].block = block;
        links[block->label].other_end = &links[block->label];
        for (uint32_t i = 0; i < block->successor_count; i++)
            links[block->successors[i]->label].edge_count++;
    }
    edge *edges = ARENA_ARRAY(scratch, edge, 2 * count);
    for (uint32_t i = 0, edge_count = list_edges(links, count, edges); i < edge_count; i++)
        join(&links[edges[i].from], &links[edges[i].to]);

    lir_block **ordered = ARENA_ARRAY(scratch, lir_block *, count + 1);
    uint32_t placed = 0;
    for (uint32_t coldness = 0; coldness < 2; coldness++) {
        for (const link *first = links; first < links + count; first++) {
            for (const link *at = first; at && !first->has_previous && first->block->is_cold == coldness;
                 at = at->next) {
                ordered[placed] = at->block;
                at->block->label = placed++;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++)
        ordered[i]->next = ordered[i + 1];
    align_loops(lir, ordered);
    for (uint32_t i = 0; i < count; i++)
        duplicate_tail(lir, ordered[i]);
}
