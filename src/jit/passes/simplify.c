/* Global value numbering, in one walk in reverse postorder.
 *
 * One table records three kinds of fact, each valid wherever the block that recorded it dominates: the node that
 * computed a value; the value that a location in memory held, at one step of the memory's history; and the outcome of a
 * test that was passed. */
#include "jit/cfg.h"
#include "jit/fold.h"
#include "jit/passes/memory_history.h"
#include "jit/passes/passes.h"

typedef struct key {
    ir_op op;
    ir_type type;
    uint8_t variant;
    bool is_outcome;
    const ir_node *in[3];
    int64_t bits;
} key;

/* The value that a memory location held at one step of the memory history. */
typedef struct content {
    ir_node *value;
    const ir_block *block;
    const memory_step *step;
    const struct content *earlier;
} content;

typedef struct entry {
    key key;
    ir_node *value;
    const ir_block *block;
    const content *latest; /* for a memory location, used in place of `value` and `block` */
} entry;

typedef struct ir_numbering {
    hash_table table;
    VEC(entry) entries;
    memory_history memory;
} ir_numbering;

static uint32_t hash_of(const key *k)
{
    uint64_t inputs = (uintptr_t)k->in[0] * UINT64_C(31) + (uintptr_t)k->in[1] * UINT64_C(1021) + (uintptr_t)k->in[2];
    return hash_mix((k->op << 8 | k->variant) + k->is_outcome * 65537, inputs + ((uint64_t)k->bits << 24));
}

static entry *find(ir_numbering *n, const key *k, uint32_t hash)
{
    HASH_EACH_MATCH (probe, &n->table, hash) {
        const key *known = &n->entries.items[probe.index].key;
        if (known->op == k->op && known->type == k->type && known->variant == k->variant &&
            known->is_outcome == k->is_outcome && known->in[0] == k->in[0] && known->in[1] == k->in[1] &&
            known->in[2] == k->in[2] && known->bits == k->bits)
            return &n->entries.items[probe.index];
    }
    return NULL;
}

static entry *add_entry(ir_function *fn, const key *k, uint32_t hash)
{
    ir_numbering *n = fn->numbering;
    hash_insert(fn->arena, &n->table, hash, n->entries.count);
    VEC_PUSH(fn->arena, &n->entries, (entry){.key = *k});
    return &VEC_LAST(&n->entries);
}

/* Returns the dominating value that is recorded for `k`. If there is none, records `value`, unless that is NULL, and
 * returns NULL. */
static ir_node *recall(ir_function *fn, const key *k, ir_node *value)
{
    ir_numbering *n = fn->numbering;
    uint32_t hash = hash_of(k);
    entry *known = find(n, k, hash);
    if (known && ir_dominates(known->block, fn->current))
        return known->value;
    if (value)
        *(known ? known : add_entry(fn, k, hash)) = (entry){.key = *k, .value = value, .block = fn->current};
    return NULL;
}

static key value_key(const ir_node *node)
{
    key k = {.op = node->op, .type = node->type, .variant = node->variant, .bits = node->bits};
    for (uint32_t i = 0; i < node->input_count; i++)
        k.in[i] = node->in[i];
    if ((ir_traits[node->op] & IR_COMMUTES) && node->in[0]->id > node->in[1]->id) {
        k.in[0] = node->in[1];
        k.in[1] = node->in[0];
    }
    return k;
}

/* A test, its negation, and either with its operands swapped all share a key. `*is_opposite` says whether this test is
 * the negation of the key's. */
static key outcome_key(const ir_node *test, bool *is_opposite)
{
    key k = {.op = test->op,
             .variant = test->variant,
             .is_outcome = true,
             .in = {ir_underlying(test->in[0])},
             .bits = test->bits};
    *is_opposite = false;
    if (test->op != IR_COMPARE)
        return k;
    k.in[1] = ir_underlying(test->in[1]);
    if (k.in[0]->id > k.in[1]->id) {
        k.in[1] = k.in[0];
        k.in[0] = ir_underlying(test->in[1]);
        k.variant = ir_swapped(test->condition);
    }
    *is_opposite = k.variant % 2 == 1;
    if (*is_opposite)
        k.variant = ir_negated(k.variant, test->in[0]->type);
    return k;
}

static bool is_test(const ir_node *node)
{
    return node->op == IR_COMPARE || node->op == IR_IS_INSTANCE;
}

static ir_node *known_outcome(ir_function *fn, const ir_node *test)
{
    if (!is_test(test))
        return NULL;
    bool is_opposite;
    key k = outcome_key(test, &is_opposite);
    const ir_node *outcome = recall(fn, &k, NULL);
    return outcome ? ir_constant(fn, IR_I32, outcome->bits != is_opposite) : NULL;
}

/* Under this key is the constant that a test has found an integer to equal. */
static key match_key(const ir_node *integer)
{
    return (key){.op = IR_CONSTANT, .in = {integer}};
}

static void learn_outcome(ir_function *fn, const ir_node *test, bool holds)
{
    if (!is_test(test))
        return;
    if (test->op == IR_COMPARE && test->in[0]->type == IR_I32 && test->condition == (holds ? IR_EQ : IR_NE) &&
        ir_is_constant(test->in[1]) && test->in[0]->block) {
        key matched = match_key(test->in[0]);
        test->in[0]->is_matched = true;
        recall(fn, &matched, test->in[1]);
    }
    bool is_opposite;
    key k = outcome_key(test, &is_opposite);
    recall(fn, &k, ir_constant(fn, IR_I32, holds != is_opposite));

    if (test->op == IR_COMPARE && test->in[0]->op == IR_IS_INSTANCE && test->condition == IR_EQ &&
        ir_equals(test->in[1], 0))
        learn_outcome(fn, test->in[0], !holds);
    if (test->op == IR_IS_INSTANCE && !test->null_passes && holds) {
        ir_node implied = *test;
        implied.null_passes = true;
        learn_outcome(fn, &implied, true);
        implied = (ir_node){
            .op = IR_COMPARE, .condition = IR_NE, .in = (ir_node *[]){test->in[0], ir_constant(fn, IR_REF, 0)}};
        learn_outcome(fn, &implied, true);
    }
}

static entry *entry_of_location(ir_function *fn, const ir_node *access)
{
    key k = {.op = IR_LOAD,
             .variant = access->storage,
             .in = {access->in[0]},
             .bits = access->access.offset * INT64_C(2) + access->access.is_immutable};
    uint32_t hash = hash_of(&k);
    entry *known = find(fn->numbering, &k, hash);
    return known ? known : add_entry(fn, &k, hash);
}

static void learn_content(ir_function *fn, entry *known, ir_node *value)
{
    const content *latest = known->latest;
    content *added = ARENA_NEW(fn->arena, content);
    *added = (content){.value = value,
                       .block = fn->current,
                       .step = fn->numbering->memory.now,
                       .earlier = latest && latest->block == fn->current ? latest->earlier : latest};
    known->latest = added;
}

/* The latest content that was recorded in a dominating block, or NULL if a bounded search finds none. */
static const content *dominating_content(const ir_function *fn, const entry *known)
{
    enum { SEARCH_LIMIT = 32 };
    const content *candidate = known->latest;
    for (uint32_t i = 0; candidate && i < SEARCH_LIMIT; i++, candidate = candidate->earlier)
        if (ir_dominates(candidate->block, fn->current))
            return candidate;
    return NULL;
}

static ir_node *number_load(ir_function *fn, ir_node *load)
{
    const memory_history *memory = &fn->numbering->memory;
    entry *known = entry_of_location(fn, load);
    const content *held = dominating_content(fn, known);
    if (!held || !memory_is_unchanged_since(memory, held->step, load)) {
        learn_content(fn, known, load);
        return NULL;
    }
    /* Record the content again, so that the next search of the history need go back only this far. */
    if (held->step != memory->now && !load->access.is_immutable)
        learn_content(fn, known, held->value);
    ir_reconcile_classes(held->value, load);
    return load->storage <= IR_UINT16 ? ir_extend(fn, load->storage, held->value) : held->value;
}

ir_node *ir_number(ir_function *fn, ir_node *node)
{
    memory_note_node(&fn->numbering->memory, node);
    if (node->is_volatile)
        return NULL;
    switch (node->op) {
    case IR_LOAD:
        return number_load(fn, node);
    case IR_STORE:
        learn_content(fn, entry_of_location(fn, node), node->in[1]);
        return NULL;
    case IR_CHECK:
        learn_outcome(fn, node->in[0], true);
        return NULL;
    default:
        break;
    }
    ir_node *outcome = known_outcome(fn, node);
    if (outcome || !(ir_traits[node->op] & IR_NUMBERED))
        return outcome;
    key k = value_key(node);
    return recall(fn, &k, node);
}

/* A phi is not null, or has an exact type, if all its inputs agree on that. */
static void describe_phi(ir_node *phi)
{
    rt_type *exact = NULL;
    bool is_exact = true;
    bool is_non_null = true;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        const ir_node *input = phi->in[i];
        if (input == phi)
            continue;
        is_non_null &= input->is_non_null;
        if (ir_equals(input, 0))
            continue;
        is_exact &= input->is_exact && (!exact || exact == input->class);
        exact = input->class;
    }
    phi->is_non_null = is_non_null;
    if (is_exact && exact) {
        phi->class = exact;
        phi->is_exact = true;
    }
}

static void enter_block(ir_function *fn, ir_block *block)
{
    fn->current = block;
    memory_enter_block(&fn->numbering->memory, block);
    const ir_block *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
    if (from && from->exit->op == IR_BRANCH && from->order < block->order)
        learn_outcome(fn, from->exit->in[0], from->successors.items[0] == block);
    IR_EACH_PHI (phi, block) {
        ir_node *only = pass_only_value_of(phi);
        /* An irreducible loop that has become unreachable can leave a phi whose only input is computed from the phi
         * itself. */
        bool comes_later = only && only->block && only->block->order >= block->order && fn->is_irreducible;
        if (only && !comes_later)
            ir_replace(phi, only);
        else if (phi->type == IR_REF)
            describe_phi(phi);
    }
}

/* Once a branch has decided an isinst's test, later uses of its result become the object or null, so only the branch
 * needs the test. A use in a different loop keeps the select, which is invariant there. */
static ir_node *decided_cast(ir_function *fn, ir_node *value)
{
    if (value->op != IR_SELECT || !value->class || value->block->loop != fn->current->loop)
        return value;
    const ir_node *test = ir_test_behind_cast(value);
    const ir_node *outcome = test ? known_outcome(fn, test) : NULL;
    if (!outcome)
        return value;
    return outcome->bits ? ir_assume(fn, value->in[1], value->class, false) : value->in[2];
}

static ir_node *matched_constant(ir_function *fn, ir_node *value)
{
    if (!value->is_matched)
        return value;
    key matched = match_key(value);
    ir_node *constant = recall(fn, &matched, NULL);
    return constant ? constant : value;
}

/* Resolves the node's inputs, and replaces a test among them by its outcome if a dominating branch or check has decided
 * it since it was computed. */
static void update_inputs(ir_function *fn, ir_node *node)
{
    fn->origin = node->origin;
    for (uint32_t i = 0; i < node->input_count; i++)
        node->in[i] = matched_constant(fn, decided_cast(fn, ir_resolve(node->in[i])));
    bool takes_test =
        node->op == IR_CHECK || node->op == IR_BRANCH || node->op == IR_SELECT || node->op == IR_RARE_CALL;
    ir_node *outcome = takes_test ? known_outcome(fn, node->in[0]) : NULL;
    if (outcome)
        node->in[0] = outcome;
}

static void simplify_block(ir_function *fn, ir_block *block)
{
    enter_block(fn, block);
    ir_node_list old = ir_reopen_block(fn, block);
    IR_EACH_IN (node, old) {
        update_inputs(fn, node);
        ir_node *same = ir_emit(fn, node);
        if (same != node)
            ir_replace(node, same);
    }

    ir_node *exit = block->exit;
    update_inputs(fn, exit);
    if (exit->op == IR_BRANCH && ir_is_constant(exit->in[0]))
        ir_keep_successor(fn, block, exit->in[0]->bits == 0);
    else if (exit->op == IR_SWITCH && ir_is_constant(exit->in[0]) &&
             ir_unsigned_bits(exit->in[0]) < block->successors.count)
        ir_keep_successor(fn, block, (uint32_t)exit->in[0]->bits);
    memory_leave_block(&fn->numbering->memory, block);
}

static bool is_still_reached(const ir_function *fn, const ir_block *block)
{
    VEC_EACH (from, &block->predecessors)
        if ((*from)->order < block->order || (fn->is_irreducible && !ir_dominates(block, *from)))
            return true;
    return block->order == 0;
}

static void cut_off(ir_block *block)
{
    VEC_EACH (successor, &block->successors)
        ir_drop_predecessor(*successor, ir_predecessor_index(*successor, block));
    block->successors.count = 0;
}

bool pass_simplify(ir_function *fn)
{
    ir_analyze(fn);
    ir_numbering numbering = {.memory = memory_history_start(fn)};
    uint32_t node_count = 0;
    IR_EACH_BLOCK (block, fn)
        node_count += block->nodes.count;
    hash_reserve(fn->arena, &numbering.table, node_count);
    VEC_RESERVE(fn->arena, &numbering.entries, node_count);

    fn->numbering = &numbering;
    IR_EACH_BLOCK (block, fn) {
        if (is_still_reached(fn, block))
            simplify_block(fn, block);
        else
            cut_off(block);
    }
    fn->numbering = NULL;
    ir_order_blocks(fn);
    pass_remove_trivial_phis(fn);
    return true;
}
