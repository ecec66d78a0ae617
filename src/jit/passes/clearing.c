/* Moves the clearing of a variable that stays in memory to the blocks that first use it, if those run less often. A
 * typical one is the builder of an exception's message.
 *
 * Two data-flow problems are solved for up to 64 slots at once: whether a slot may have been used since it was cleared,
 * and whether it must have been. The clearing can move if every block that uses the slot knows which. */
#include "jit/cfg.h"
#include "jit/passes/passes.h"

enum { CANDIDATE_LIMIT = 64 };

typedef uint64_t candidate_set;

typedef struct candidate {
    ir_block *home;      /* where it is cleared */
    ir_node_list stores; /* of constants, before any other use */
    candidate_set self;  /* 0 if the slot is no candidate */
    bool is_seen;
    float first_use_frequency;
} candidate;

typedef struct block_facts {
    candidate_set cleared, used;
    candidate_set may_on_entry, must_on_entry;
} block_facts;

typedef struct sinker {
    ir_function *fn;
    candidate *slots;    /* by slot */
    block_facts *blocks; /* by block order */
    VEC(candidate *) candidates;
} sinker;

static bool stores_constant(const ir_node *node)
{
    return node->op == IR_ZERO || (node->op == IR_STORE && !node->is_volatile && ir_is_constant(node->in[1]));
}

/* In a loop, a pointer from an earlier iteration could read the slot, unless its variable's life starts afresh there.
 */
static void note_use(sinker *s, ir_node *user, uint32_t input)
{
    const ir_slot *slot = user->in[input]->slot;
    candidate *c = &s->slots[slot->index];
    ir_block *block = user->op == IR_PHI ? user->block->predecessors.items[input] : user->block;
    block_facts *facts = &s->blocks[block->order];
    bool clears = input == 0 && stores_constant(user);
    if (!c->is_seen && clears && !slot->is_fixed && (!block->loop || slot->is_inlined_local) &&
        s->candidates.count < CANDIDATE_LIMIT) {
        c->home = block;
        c->self = UINT64_C(1) << s->candidates.count;
        facts->cleared |= c->self;
        VEC_PUSH(s->fn->arena, &s->candidates, c);
    }
    c->is_seen = true;
    if (clears && block == c->home && !(facts->used & c->self))
        VEC_PUSH(s->fn->arena, &c->stores, user);
    else
        facts->used |= c->self;
}

static bool update(const sinker *s, const ir_block *block)
{
    /* A handler may be entered from anywhere in its try block. */
    candidate_set may = block->is_landing ? UINT64_MAX : 0, must = block->order ? UINT64_MAX : 0;
    VEC_EACH (from, &block->predecessors) {
        const block_facts *before = &s->blocks[(*from)->order];
        may |= (before->may_on_entry & ~before->cleared) | before->used;
        must &= (before->must_on_entry & ~before->cleared) | before->used;
    }
    block_facts *facts = &s->blocks[block->order];
    bool has_changed = may != facts->may_on_entry || must != facts->must_on_entry;
    facts->may_on_entry = may;
    facts->must_on_entry = must;
    return has_changed;
}

static candidate_set first_used_in(const sinker *s, const ir_block *block)
{
    return s->blocks[block->order].used & ~s->blocks[block->order].may_on_entry;
}

static candidate_set choose(sinker *s)
{
    const float greatest_share = 0.7F;
    candidate_set chosen = UINT64_MAX;
    IR_EACH_BLOCK (block, s->fn) {
        const block_facts *facts = &s->blocks[block->order];
        chosen &= ~(facts->used & (facts->cleared | (facts->may_on_entry & ~facts->must_on_entry)));
        for (candidate_set left = first_used_in(s, block); left; left &= left - 1) {
            candidate *c = s->candidates.items[__builtin_ctzll(left)];
            c->first_use_frequency += block->frequency;
            chosen &= ir_dominates(c->home, block) ? UINT64_MAX : ~c->self;
        }
    }
    VEC_EACH (c, &s->candidates)
        if ((*c)->first_use_frequency >= greatest_share * (*c)->home->frequency)
            chosen &= ~(*c)->self;
    return chosen;
}

static void clear_on_entry(sinker *s, ir_block *block, candidate_set cleared)
{
    ir_node_list old = ir_reopen_block(s->fn, block);
    for (; cleared; cleared &= cleared - 1) {
        IR_EACH_IN (store, s->candidates.items[__builtin_ctzll(cleared)]->stores)
            ir_append(s->fn, ir_copy_node(s->fn, store));
    }
    IR_EACH_IN (node, old)
        ir_append(s->fn, node);
}

bool pass_sink_clearing(ir_function *fn)
{
    if (fn->blocks.count == 1 || fn->reenters_try)
        return false;
    ir_analyze(fn);
    if (fn->is_irreducible)
        return false;
    sinker s = {.fn = fn,
                .slots = ARENA_ARRAY(fn->arena, candidate, fn->slots.count),
                .blocks = ARENA_ARRAY(fn->arena, block_facts, fn->blocks.count)};
    IR_EACH_BLOCK (block, fn) {
        s.blocks[block->order].must_on_entry = UINT64_MAX;
        IR_EACH_IN_BLOCK (user, block)
            for (uint32_t i = 0; i < user->input_count; i++)
                if (user->in[i]->op == IR_SLOT)
                    note_use(&s, user, i);
    }
    if (s.candidates.count == 0)
        return false;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        IR_EACH_BLOCK (block, fn)
            has_changed |= update(&s, block);
    }
    candidate_set chosen = choose(&s);
    IR_EACH_BLOCK (block, fn)
        if (first_used_in(&s, block) & chosen)
            clear_on_entry(&s, block, first_used_in(&s, block) & chosen);
    bool has_moved = false;
    VEC_EACH (c, &s.candidates) {
        if (!((*c)->self & chosen))
            continue;
        IR_EACH_IN (store, (*c)->stores)
            ir_delete(store);
        has_moved = true;
    }
    ir_sweep(fn);
    return has_moved;
}
