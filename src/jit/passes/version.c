/* Loop versioning. Guards before a loop show that its checks will pass in every iteration, and that its invariant
 * branches go the way that they nearly always do. Those tests then leave the loop, and the invariant loads that
 * depended on them are hoisted. Guards also show that objects of unrelated declared types are distinct, so that stores
 * to one do not force the other's fields to be reloaded. If a guard fails, a copy of the original loop runs instead,
 * and throws any exception at the right point. */
#include "jit/passes/aliases.h"
#include "jit/passes/induction.h"
#include "jit/passes/loop_copies.h"
#include "jit/passes/passes.h"

enum { NODE_LIMIT = 240, RANGE_LIMIT = 12, SEPARATION_LIMIT = 24 };

/* Which of a block's tests may become guards: those that are likely to hold even in an iteration that skips the
 * block. */
typedef enum trust { NOT_REACHED, TRUSTS_NOTHING, TRUSTS_INVARIANTS, TRUSTS_RANGES } trust;
ASSERT_CONSECUTIVE(NOT_REACHED, TRUSTS_NOTHING, TRUSTS_INVARIANTS, TRUSTS_RANGES); /* each level includes the last */

typedef enum step_kind {
    HOISTS,               /* hoist the node */
    HOISTS_SPECULATIVELY, /* hoist a load speculatively, behind guards on its base and index */
    GUARDS_TEST,          /* replace a check or branch on an invariant by a guard */
    GUARDS_RANGE,         /* replace a range check of a linear index by guards */
    COUNTS,               /* compute the trip count from the loop's exit test */
} step_kind;

typedef struct step {
    step_kind kind;
    ir_node *node;
    bool holds;          /* the outcome that a test is guarded to have */
    bool is_after_limit; /* it follows the exit test, so the final iteration does not reach it */
} step;

/* A planned guard that the object which a store writes is not the object which a load reads. */
typedef struct separation {
    ir_node *store, *stored_object, *loaded_object;
} separation;

typedef struct versioning {
    induction_scope scope;
    bool *is_hoisted;
    alias_writes writes;          /* made by the blocks that stay reachable if the guards pass */
    ir_node_list varying_objects; /* objects stored to that are not invariant, so no guard can test them */
    VEC(separation) separations;
    bool guards_ranges, has_limit;
    induction_limit limit;
    VEC(step) steps;
    uint32_t gains, range_count;

    trust *trusts; /* by block, counted from the header */
    bool *is_sure; /* by block: if the guards pass, the first iteration is sure to reach it */

    ir_block *fallback;
    ir_node *last_iteration;
} versioning;

typedef struct range {
    ir_node *index, *length;
} range;

/* If this outcome of the test means `index < length`, unsigned, returns the two. Otherwise both are NULL. */
static range range_of(const ir_node *test, bool holds)
{
    if (test->op != IR_COMPARE || test->in[0]->type != IR_I32)
        return (range){0};
    ir_condition condition = holds ? test->condition : ir_negated(test->condition, IR_I32);
    if (condition != IR_ULT && condition != IR_UGT)
        return (range){0};
    return (range){test->in[condition == IR_UGT], test->in[condition == IR_ULT]};
}

static void add_step(versioning *v, step_kind kind, ir_node *node, bool holds)
{
    bool is_after_limit = v->has_limit && node->block != v->limit.block && ir_dominates(v->limit.block, node->block);
    VEC_PUSH(v->scope.fn->arena, &v->steps, (step){kind, node, holds, is_after_limit});
    v->gains += kind != COUNTS && (kind != HOISTS || ir_is_load(node));
    v->range_count += kind == GUARDS_RANGE;
    v->is_hoisted[node->id] = kind == HOISTS || kind == HOISTS_SPECULATIVELY;
}

static bool plan_test(versioning *v, ir_node *node, bool holds, trust trusted)
{
    range tested = range_of(node->in[0], holds);
    int32_t stride;
    if (trusted >= TRUSTS_INVARIANTS && induction_is_invariant(&v->scope, node->in[0]))
        add_step(v, GUARDS_TEST, node, holds);
    else if (trusted == TRUSTS_RANGES && v->guards_ranges && v->range_count < RANGE_LIMIT && tested.index &&
             induction_is_invariant(&v->scope, tested.length) && induction_is_linear(&v->scope, tested.index) &&
             (induction_has_stride(&v->scope, tested.index, &stride) || v->scope.fn->word == IR_I64))
        add_step(v, GUARDS_RANGE, node, holds);
    else
        return false;
    return true;
}

/* Whether the location is an array element, and so is safe to load if its index is below the array's length. */
static bool is_element(const location *at)
{
    const rt_type *class = at->base->type == IR_REF ? at->base->class : NULL;
    return class && class->kind == RT_SZARRAY && at->offset >= (int64_t)offsetof(rt_array, data) &&
           (at->scale == 0 || (at->scale == abi_value_bytes(class->element) && at->index_node->type == IR_I32 &&
                               at->offset + at->size_bytes <= (int64_t)offsetof(rt_array, data) + at->scale));
}

static bool is_field(const location *at)
{
    return at->scale == 0 && at->base->class && !at->base->class->element;
}

/* Whether the two bases can be one object only if a reference has been reinterpreted. Only such pairs get a guard,
 * since one that ordinary code can fail would leave that code in the slow copy of the loop. */
static bool seem_different(const location *a, const location *b)
{
    if (location_region_of(a) != LOCATION_IN_OBJECT || location_region_of(b) != LOCATION_IN_OBJECT ||
        a->base == b->base)
        return false;
    rt_type *one = a->base->class;
    rt_type *other = b->base->class;
    if (one && other)
        return !one->is_interface && !other->is_interface && !rt_is_assignable(one, other) &&
               !rt_is_assignable(other, one);
    return a->storage != b->storage || (is_field(a) && b->scale > 0) || (is_field(b) && a->scale > 0);
}

static bool is_listed(ir_node_list nodes, const ir_node *sought)
{
    IR_EACH_IN (node, nodes)
        if (node == sought)
            return true;
    return false;
}

static bool plan_separation(versioning *v, ir_node *store, const location *written, const location *read)
{
    VEC_EACH (planned, &v->separations)
        if (planned->store == store && planned->loaded_object == read->base)
            return true;
    if (store->op != IR_STORE || v->separations.count == SEPARATION_LIMIT || !seem_different(written, read) ||
        is_listed(v->varying_objects, written->base))
        return false;
    VEC_PUSH(v->scope.fn->arena, &v->separations, (separation){store, written->base, read->base});
    return true;
}

/* Whether the location is invariant in the loop, given the separations that this function plans. It also plans them for
 * a location that the loop's own stores update, so that the value can be carried in a register. */
static bool plan_unchanged(versioning *v, const location *read)
{
    const ir_function *fn = v->scope.fn;
    if (read->is_immutable || v->writes.is_anything)
        return read->is_immutable;
    uint32_t earlier_count = v->separations.count;
    bool is_updated = false;
    IR_EACH_IN (writer, v->writes.writers) {
        if (!alias_may_write(fn, writer, read))
            continue;
        location written = location_of(fn, writer);
        if (location_is_same(&written, read)) {
            is_updated = true;
        } else if (!plan_separation(v, writer, &written, read)) {
            v->separations.count = earlier_count;
            return false;
        }
    }
    return !is_updated;
}

static void plan_value(versioning *v, ir_node *node, bool is_sure)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (!induction_is_invariant(&v->scope, node->in[i]))
            return;
    if ((ir_traits[node->op] & IR_SPECULATES) || (is_sure && (node->op == IR_DIV || node->op == IR_REM))) {
        add_step(v, HOISTS, node, true);
    } else if (ir_is_load(node) && !node->is_volatile && !location_may_be_flag(node)) {
        location at = location_of(v->scope.fn, node);
        if ((is_sure || location_is_safe_unless_null(node) || is_element(&at)) && plan_unchanged(v, &at))
            add_step(v, is_sure ? HOISTS : HOISTS_SPECULATIVELY, node, true);
    }
}

static void reach(versioning *v, const ir_block *block, trust trusted, bool is_sure)
{
    const ir_loop *loop = v->scope.loop;
    if (!ir_loop_contains(loop, block) || block == loop->header)
        return;
    uint32_t index = block->order - loop->header->order;
    if (ir_runs_every_iteration(loop, block))
        trusted = TRUSTS_RANGES;
    if (v->trusts[index] == NOT_REACHED || trusted < v->trusts[index])
        v->trusts[index] = trusted;
    v->is_sure[index] |= is_sure;
}

/* The successor that a branch seldom or never goes to, or -1. */
static int32_t rare_side(const ir_block *block)
{
    const float rare_share = 0.02F;
    for (int32_t side = 0; side < 2; side++)
        if (block->successors.items[side]->frequency <= rare_share * block->frequency)
            return side;
    return -1;
}

/* A branch on the counter, or on an invariant, may be what keeps the checks after it from failing, so those are trusted
 * less. */
static trust trust_behind(const versioning *v, const ir_node *test)
{
    if (induction_is_invariant(&v->scope, test))
        return TRUSTS_NOTHING;
    bool is_of_counter = test->op == IR_COMPARE && induction_is_linear(&v->scope, test->in[0]) &&
                         induction_is_linear(&v->scope, test->in[1]);
    return is_of_counter ? TRUSTS_INVARIANTS : TRUSTS_RANGES;
}

static void plan_exit(versioning *v, const ir_block *block, trust trusted, bool is_sure)
{
    ir_node *exit = block->exit;
    ir_block *const *successors = block->successors.items;
    if (exit->op == IR_BRANCH) {
        int32_t rare = rare_side(block);
        bool throws = rare >= 0 && successors[rare]->exit->op == IR_UNREACHABLE;
        if (rare >= 0 && (throws || induction_is_invariant(&v->scope, exit->in[0])) &&
            ir_loop_contains(v->scope.loop, successors[!rare]) && plan_test(v, exit, rare == 1, trusted)) {
            reach(v, successors[!rare], trusted, is_sure);
            return;
        }
        if (v->guards_ranges && !v->has_limit && !throws && induction_limit_at(&v->scope, block, &v->limit)) {
            add_step(v, COUNTS, exit, true);
            v->has_limit = true;
        } else {
            is_sure = false;
            trust behind = trust_behind(v, exit->in[0]);
            trusted = behind < trusted ? behind : trusted;
        }
    }
    VEC_EACH (successor, &block->successors)
        reach(v, *successor, exit->op == IR_SWITCH ? TRUSTS_NOTHING : trusted, is_sure && exit->op != IR_SWITCH);
}

/* Plans on the assumption that the loop writes no more than `v->writes`. Returns what it does write under that plan, so
 * that the caller can iterate to a fixed point. */
static alias_writes plan_steps(versioning *v)
{
    ir_function *fn = v->scope.fn;
    const ir_loop *loop = v->scope.loop;
    VEC_EACH (undone, &v->steps)
        v->is_hoisted[undone->node->id] = false;
    v->steps.count = v->separations.count = v->gains = v->range_count = 0;
    v->has_limit = false;
    v->trusts = ARENA_ARRAY(fn->arena, trust, loop->block_count);
    v->is_sure = ARENA_ARRAY(fn->arena, bool, loop->block_count);
    v->trusts[0] = TRUSTS_RANGES;
    v->is_sure[0] = true;

    alias_writes writes = {0};
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const ir_block *block = ir_loop_block(fn, loop, i);
        if (v->trusts[i] == NOT_REACHED)
            continue;
        trust trusted = block->frequency < loop->header->frequency / 5 ? TRUSTS_NOTHING : v->trusts[i];
        bool is_sure = v->is_sure[i];
        IR_EACH_NODE (node, block) {
            bool is_guarded = (node->op == IR_CHECK && plan_test(v, node, true, trusted)) ||
                              (node->op == IR_RARE_CALL && plan_test(v, node, false, trusted));
            if (is_guarded)
                continue;
            alias_add_writer(fn, &writes, node);
            is_sure &= !(ir_traits[node->op] & IR_THROWS);
            if (trusted >= TRUSTS_INVARIANTS)
                plan_value(v, node, is_sure);
        }
        plan_exit(v, block, trusted, is_sure);
    }
    return writes;
}

/* A separation is planned before it is known whether the store's object is invariant. This lists the objects that are
 * not, and returns whether it found new ones. */
static bool find_varying_objects(versioning *v)
{
    uint32_t known_count = v->varying_objects.count;
    VEC_EACH (planned, &v->separations)
        if (!induction_is_invariant(&v->scope, planned->stored_object))
            VEC_PUSH(v->scope.fn->arena, &v->varying_objects, planned->stored_object);
    return v->varying_objects.count > known_count;
}

static loop_plan plan_versioning(ir_function *fn, const ir_loop *loop, void *context)
{
    const float least_iterations = 3.5F;
    const float least_iterations_for_ranges = 6.5F;
    if (ir_expected_iterations(loop) < least_iterations || ir_loop_size(fn, loop) > NODE_LIMIT ||
        ir_often_calls(fn, loop))
        return (loop_plan){0};
    bool **is_hoisted = context;
    if (!*is_hoisted)
        *is_hoisted = ARENA_ARRAY(fn->arena, bool, fn->node_count);
    versioning *v = ARENA_NEW(fn->arena, versioning);
    *v = (versioning){.scope = {fn, loop, *is_hoisted},
                      .is_hoisted = *is_hoisted,
                      .guards_ranges = ir_expected_iterations(loop) >= least_iterations_for_ranges};
    for (;;) {
        alias_writes writes = plan_steps(v);
        if (alias_add_writes(fn, &v->writes, &writes) || find_varying_objects(v))
            continue;
        if (!v->guards_ranges || (v->has_limit && v->range_count > 0))
            return (loop_plan){.copy_count = v->gains + v->separations.count > 0, .details = v};
        v->guards_ranges = false;
    }
}

static void guard(versioning *v, ir_node *test, bool holds)
{
    ir_function *fn = v->scope.fn;
    ir_block *next = ir_new_block(fn, fn->current->frequency);
    ir_branch(fn, test, holds ? next : v->fallback, holds ? v->fallback : next);
    fn->current = next;
}

/* Emits the guards that make a hoisted load safe. Even a load that is sure to run needs a null test, since it must not
 * fault ahead of the stores that preceded it. */
static void guard_location(versioning *v, const ir_node *load, bool is_sure)
{
    ir_function *fn = v->scope.fn;
    location at = location_of(fn, load);
    if (!at.base->is_non_null)
        guard(v, ir_compare_with(fn, IR_NE, at.base, 0), true);
    if (is_sure || location_is_safe_unless_null(load))
        return;
    int64_t position = (at.offset - (int64_t)offsetof(rt_array, data)) / abi_value_bytes(at.base->class->element);
    ir_node *index = at.scale ? at.index_node : ir_constant(fn, IR_I32, position < INT32_MAX ? position : INT32_MAX);
    guard(v, ir_compare(fn, IR_ULT, index, ir_header_field(fn, IR_LENGTH, at.base)), true);
}

static void guard_first_index(versioning *v, const step *guarded)
{
    range tested = range_of(guarded->node->in[0], guarded->holds);
    guard(v, ir_compare(v->scope.fn, IR_ULT, induction_first(&v->scope, tested.index), tested.length), true);
}

/* The index is monotonic, and is computed here in int64s that cannot wrap, so testing its ends is enough. A step that
 * is not a constant is read as unsigned. */
static void guard_range(versioning *v, const step *guarded)
{
    ir_function *fn = v->scope.fn;
    range tested = range_of(guarded->node->in[0], guarded->holds);
    ir_node *stride = induction_step(&v->scope, tested.index);
    bool falls = ir_is_constant(stride) && stride->bits < 0;
    ir_node *step_size = ir_resize(fn, IR_I64, true, falls ? ir_unary(fn, IR_NEG, IR_I32, stride) : stride);
    ir_node *last = ir_binary_with(fn, IR_ADD, v->last_iteration, !guarded->is_after_limit);
    ir_node *distance = ir_binary(fn, IR_MUL, last, step_size);
    ir_node *first = ir_resize(fn, IR_I64, true, induction_first(&v->scope, tested.index));
    if (falls) {
        guard_first_index(v, guarded);
        guard(v, ir_compare(fn, IR_UGE, first, distance), true);
    } else {
        guard(
            v,
            ir_compare(fn, IR_ULT, ir_binary(fn, IR_ADD, first, distance), ir_resize(fn, IR_I64, true, tested.length)),
            true);
    }
}

static void count_iterations(versioning *v, const step *counting)
{
    induction_count count = induction_count_to(&v->scope, &v->limit);
    for (uint32_t i = 0; i < INDUCTION_PREMISE_COUNT; i++)
        guard(v, count.premises[i], true);
    v->last_iteration = ir_resize(v->scope.fn, IR_I64, true, count.last);
    for (const step *earlier = v->steps.items; earlier < counting; earlier++)
        if (earlier->kind == GUARDS_RANGE)
            guard_range(v, earlier);
}

static void take_step(versioning *v, const step *next)
{
    switch (next->kind) {
    case HOISTS_SPECULATIVELY:
    case HOISTS:
        if (ir_is_load(next->node))
            guard_location(v, next->node, next->kind == HOISTS);
        ir_append(v->scope.fn, next->node);
        break;
    case GUARDS_TEST:
        guard(v, next->node->in[0], next->holds);
        break;
    case GUARDS_RANGE:
        (v->last_iteration ? guard_range : guard_first_index)(v, next);
        break;
    case COUNTS:
        count_iterations(v, next);
        break;
    }
}

static void separate(versioning *v, const separation *planned)
{
    ir_function *fn = v->scope.fn;
    guard(v, ir_compare(fn, IR_NE, planned->stored_object, planned->loaded_object), true);
    for (uint32_t i = 0; i < v->scope.loop->block_count; i++)
        IR_EACH_NODE (node, ir_loop_block(fn, v->scope.loop, i))
            if (node->op == IR_STORE && node->in[0] == planned->store->in[0] &&
                node->access.offset == planned->store->access.offset)
                alias_note_other_object(fn, node, planned->loaded_object);
}

static void carry_out_versioning(loop_copier *copier, loop_plan plan)
{
    const float fallback_share = 0.005F;
    versioning *v = plan.details;
    ir_function *fn = v->scope.fn;
    const ir_loop *loop = v->scope.loop;
    ir_block *preheader = ir_preheader(loop);
    v->fallback =
        loop_copy_whole(copier, fallback_share * (preheader->frequency < 1 && !loop->outer ? 1 : preheader->frequency));
    ir_block *entry = ir_new_block(fn, preheader->frequency);
    ir_move_exit(preheader, entry);

    fn->current = preheader;
    VEC_EACH (next, &v->steps) {
        fn->origin = next->node->origin;
        take_step(v, next);
    }
    VEC_EACH (planned, &v->separations)
        separate(v, planned);
    ir_jump(fn, entry);

    /* The guarded tests become constants, and the simplifier removes them. */
    VEC_EACH (taken, &v->steps)
        if (taken->kind == GUARDS_TEST || taken->kind == GUARDS_RANGE)
            taken->node->in[0] = ir_constant(fn, IR_I32, taken->holds);
    for (uint32_t i = 0; i < loop->block_count; i++) {
        ir_block *block = ir_loop_block(fn, loop, i);
        uint32_t kept = 0;
        IR_EACH_NODE (node, block)
            if (node->block == block)
                block->nodes.items[kept++] = node;
        block->nodes.count = kept;
        if (block->exit->op == IR_BRANCH && ir_is_constant(block->exit->in[0]))
            ir_keep_successor(fn, block, block->exit->in[0]->bits == 0);
    }
}

bool pass_version_loops(ir_function *fn)
{
    bool *is_hoisted = NULL;
    return loops_transform(fn, &(loop_transformation){plan_versioning, carry_out_versioning}, &is_hoisted);
}
