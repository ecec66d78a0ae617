#include "jit/passes/locations.h"

#include "jit/cfg.h"

enum { SCALE_LIMIT = 1 << 10, DEPTH_LIMIT = 5 };

static bool add_term(location_index *index, ir_node *value, uint32_t factor)
{
    uint32_t at = 0;
    while (at < index->term_count && index->terms[at].value->id < value->id)
        at++;
    if (at == index->term_count || index->terms[at].value != value) {
        if (index->term_count == LOCATION_TERM_LIMIT)
            return false;
        memmove(&index->terms[at + 1], &index->terms[at], (index->term_count++ - at) * sizeof *index->terms);
        index->terms[at].value = value;
        index->terms[at].factor = 0;
    }
    index->terms[at].factor += factor;
    if (index->terms[at].factor == 0)
        memmove(&index->terms[at], &index->terms[at + 1], (--index->term_count - at) * sizeof *index->terms);
    return true;
}

/* The constant that a node multiplies its first input by, or 0. */
static uint64_t multiplier_of(const ir_node *node)
{
    if ((node->op != IR_MUL && node->op != IR_SHL) || !ir_is_constant(node->in[1]))
        return 0;
    return node->op == IR_MUL ? (uint64_t)node->in[1]->bits : UINT64_C(1) << node->in[1]->bits;
}

static bool add_multiple(location_index *index, ir_node *value, uint32_t factor, uint32_t depth)
{
    value = ir_resolve(value);
    if (ir_is_constant(value)) {
        index->constant += factor * (uint32_t)value->bits;
        return true;
    }
    if (depth < DEPTH_LIMIT && (value->op == IR_ADD || value->op == IR_SUB))
        return add_multiple(index, value->in[0], factor, depth + 1) &&
               add_multiple(index, value->in[1], value->op == IR_ADD ? factor : -factor, depth + 1);
    if (depth < DEPTH_LIMIT && multiplier_of(value))
        return add_multiple(index, value->in[0], factor * (uint32_t)multiplier_of(value), depth + 1);
    return add_term(index, value, factor);
}

/* Moves an index that is only a constant into the offset. */
static void normalize(location *at)
{
    if (at->index.term_count > 0)
        return;
    int64_t index = at->extension == IR_UINT32 ? (int64_t)at->index.constant : (int64_t)(int32_t)at->index.constant;
    at->offset += index * at->scale;
    at->index.constant = at->scale = 0;
    at->extension = IR_INT32;
}

location location_of(const ir_function *fn, const ir_node *access)
{
    location at = {.base = ir_underlying(access->in[0]), .extension = IR_INT32};
    if (access->op == IR_COPY || access->op == IR_ZERO) {
        at.storage = IR_PACKED_LANES;
        at.size_bytes = access->size_bytes;
    } else {
        at.storage = access->storage;
        at.size_bytes = ir_storage_bytes(fn, access->storage);
        at.offset = access->access.offset;
        at.is_immutable = access->access.is_immutable;
    }
    while (at.base->op == IR_ADD && ir_is_constant(at.base->in[1]) &&
           at.base->in[1]->bits == (int32_t)at.base->in[1]->bits) {
        at.offset += at.base->in[1]->bits;
        at.base = ir_underlying(at.base->in[0]);
    }
    if (at.base->op != IR_ADD)
        return at;

    ir_node *index = ir_resolve(at.base->in[1]);
    at.base = ir_underlying(at.base->in[0]);
    bool is_scaled = multiplier_of(index) > 0 && multiplier_of(index) <= SCALE_LIMIT;
    at.scale = is_scaled ? (uint32_t)multiplier_of(index) : 1;
    index = is_scaled ? ir_resolve(index->in[0]) : index;
    if (fn->word == IR_I64) {
        at.extension = index->op == IR_EXTEND ? index->storage : IR_INT64;
        index = index->op == IR_EXTEND ? ir_resolve(index->in[0]) : index;
    }
    at.index_node = index;
    if (at.extension == IR_INT64 || !add_multiple(&at.index, index, 1, 0))
        at.index = (location_index){.terms = {{index, 1}}, .term_count = 1};
    normalize(&at);
    return at;
}

/* An indexed access is sure to stay inside its base only if that is an object. An index that is added to any other
 * address may be the distance between two pointers. */
location_region location_region_of(const location *at)
{
    if (at->base->type == IR_REF)
        return LOCATION_IN_OBJECT;
    if (at->scale > 0)
        return LOCATION_ANYWHERE;
    if (at->base->op == IR_SLOT || at->base->is_frame)
        return LOCATION_IN_FRAME;
    return at->base->is_static ? LOCATION_IN_STATICS : LOCATION_ANYWHERE;
}

bool location_has_like_index(const location *a, const location *b)
{
    if (a->index.term_count != b->index.term_count || a->extension != b->extension)
        return false;
    for (uint32_t i = 0; i < a->index.term_count; i++)
        if (a->index.terms[i].value != b->index.terms[i].value || a->index.terms[i].factor != b->index.terms[i].factor)
            return false;
    return true;
}

static bool is_in_step(const location *a, const location *b)
{
    return ir_resolve(a->base) == ir_resolve(b->base) && a->scale == b->scale && location_has_like_index(a, b);
}

bool location_is_same(const location *a, const location *b)
{
    return a->storage == b->storage && a->offset == b->offset && a->index.constant == b->index.constant &&
           is_in_step(a, b);
}

bool location_depends_on(const location *at, const ir_node *node)
{
    for (uint32_t i = 0; i < at->index.term_count; i++)
        if (at->index.terms[i].value == node)
            return true;
    return at->base == node;
}

static ir_node *across_edge(ir_node *value, const ir_block *block, uint32_t edge)
{
    return value->op == IR_PHI && value->block == block ? ir_underlying(value->in[edge]) : value;
}

bool location_cross_edge(location *at, const ir_block *block, uint32_t edge)
{
    location_index old = at->index;
    at->base = across_edge(at->base, block, edge);
    at->index.term_count = 0;
    for (uint32_t i = 0; i < old.term_count; i++) {
        ir_node *value = across_edge(old.terms[i].value, block, edge);
        bool is_kept_whole = value == old.terms[i].value || at->extension == IR_INT64;
        if (is_kept_whole ? !add_term(&at->index, value, old.terms[i].factor)
                          : !add_multiple(&at->index, value, old.terms[i].factor, 0))
            return false;
    }
    normalize(at);
    return true;
}

bool location_may_be_flag(const ir_node *load)
{
    return load->op == IR_LOAD && load->storage == IR_UINT8 && load->in[0]->op != IR_ADD;
}

/* If the block is entered only by a branch that has found an object not to be null, returns that object; otherwise
 * NULL. */
static const ir_node *tested_on_entry(const ir_block *block)
{
    const ir_block *from = block->predecessors.count == 1 ? block->predecessors.items[0] : NULL;
    const ir_node *test = from && from->exit->op == IR_BRANCH ? from->exit->in[0] : NULL;
    if (!test || test->op != IR_COMPARE || test->in[0]->type != IR_REF || !ir_equals(test->in[1], 0))
        return NULL;
    return test->condition == (from->successors.items[0] == block ? IR_NE : IR_EQ) ? test->in[0] : NULL;
}

null_tests location_find_null_tests(ir_function *fn)
{
    null_tests tests = {ARENA_ARRAY(fn->arena, ir_block_list, fn->node_count), fn->node_count};
    IR_EACH_BLOCK (block, fn) {
        if (tested_on_entry(block))
            VEC_PUSH(fn->arena, &tests.blocks[tested_on_entry(block)->id], block);
        IR_EACH_NODE (node, block)
            if (ir_null_checked(node))
                VEC_PUSH(fn->arena, &tests.blocks[ir_null_checked(node)->id], block);
    }
    return tests;
}

bool location_is_safe_unless_null(const ir_node *load)
{
    const ir_node *base = load->in[0];
    if (base->op == IR_SLOT || base->is_frame)
        return true;
    if (ir_is_constant(base) && base->type != IR_REF)
        return base->is_static || load->access.is_immutable;
    const rt_type *class = base->class;
    if (base->type != IR_REF || load->op == IR_DESCRIPTOR)
        return base->type == IR_REF;
    if (class && class->element)
        return load->access.is_immutable;
    return class && (uint32_t)load->access.offset < class->instance.size_bytes;
}

bool location_is_readable(const null_tests *tests, const ir_node *load, const ir_block *block)
{
    const ir_node *base = load->in[0];
    if (!location_is_safe_unless_null(load))
        return false;
    if (base->id < tests->node_count)
        VEC_EACH (tested, &tests->blocks[base->id])
            if (ir_dominates(*tested, block))
                return true;
    return base->is_non_null;
}
