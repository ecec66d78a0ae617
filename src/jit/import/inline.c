/* The inlining heuristics. The more often a call runs, the larger a callee may be inlined. Sizes are in bytes of IL. */
#include "format/flags.h"
#include "jit/import/importer.h"

enum {
    FIRST_TIER_LIMIT = 12, /* inlining this much is less work than compiling it separately */
    TINY_LIMIT = 20,       /* this much makes no more code than the call would */
    SELDOM_LIMIT = 40,
    USUAL_LIMIT = 100,
    ALWAYS_LIMIT = 200,
    LOOP_LIMIT = 400,
    REQUESTED_LIMIT = 1200,
    METHOD_BUDGET = 4000,
    RECURSION_BUDGET = 300, /* until this much is inlined, a method may be inlined into itself more than once */
    DEPTH_LIMIT = 16,
};

static uint32_t size_limit(const ir_function *fn, const import_call *call)
{
    float frequency = fn->current->frequency;
    /* If hooks may be added, the first tier inlines nothing: its code may run for as long as the program, and an
     * inlined copy would miss a hook that comes later. */
    if (!import_is_optimising(fn))
        return fn->runtime->probes_of ? 0 : FIRST_TIER_LIMIT;

    /* A call whose first argument is a slot or a new object gets a higher limit, since inlining may let that live in
     * registers. */
    const ir_node *first = import_argument_count(call->signature) > 0 ? call->arguments[0].node : NULL;
    if (frequency == 0 && !(first && first->op == IR_SLOT))
        return 0;
    if (frequency == 0 || fn->inlined_bytes > METHOD_BUDGET)
        return fn->inlined_bytes > 4 * METHOD_BUDGET ? 0 : TINY_LIMIT;
    bool is_requested = call->method->implementation_attributes & METHOD_IMPL_AGGRESSIVE_INLINING;
    if (frequency < 0.02F)
        return is_requested || (first && first->op == IR_SLOT) ? USUAL_LIMIT : SELDOM_LIMIT;
    if (is_requested)
        return REQUESTED_LIMIT;
    uint32_t limit = frequency < 0.4F ? USUAL_LIMIT : frequency < 3 ? ALWAYS_LIMIT : LOOP_LIMIT;

    return first && (first->op == IR_SLOT || first->op == IR_NEW_OBJECT) ? limit * 3 / 2 : limit;
}

/* The callee's size, with cold blocks discounted: they are laid out of line, and little is inlined into them. */
static uint32_t weighed_size(const importer *callee)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < callee->graph.block_count; i++) {
        const flow_block *block = &callee->graph.blocks[i];
        bool is_cold =
            cil_ops[block->last.op].flow == CIL_FLOW_THROW || (callee->record && callee->record->block_counts[i] == 0);
        size += (block->end - block->start) / (is_cold ? 3 : 1);
    }
    return size;
}

static bool is_too_deep(const ir_function *fn, const rt_method *method)
{
    uint32_t depth = 0;
    uint32_t recursions = 0;
    for (const ir_origin *origin = fn->origin; origin; origin = origin->caller, depth++)
        recursions += origin->method == method;
    uint32_t recursion_limit = method != fn->request->method || !import_is_optimising(fn) ? 0
                               : fn->inlined_bytes < RECURSION_BUDGET                     ? 3
                                                                                          : 1;
    return depth > DEPTH_LIMIT || recursions > recursion_limit;
}

static bool has_filter(const rt_body *body)
{
    for (uint32_t i = 0; i < body->clause_count; i++)
        if (body->clauses[i].kind == RT_FILTER)
            return true;
    return false;
}

/* The first tier inlines only straight-line code without virtual calls, in which there is nothing to profile. */
static bool is_straight_without_dispatch(const rt_body *body)
{
    cil_instruction instruction = {.op = CIL_NOP};
    for (uint32_t offset = 0; offset < body->code_bytes; offset = instruction.next_offset)
        if (cil_ops[instruction.op].flow >= CIL_FLOW_CONDITIONAL ||
            !cil_decode_general(flow_code(body), offset, &instruction) || instruction.op == CIL_CALLVIRT)
            return false;
    return cil_ops[instruction.op].flow >= CIL_FLOW_RETURN;
}

bool import_try_inlining(ir_function *fn, const import_call *call, const rt_body *body, import_value *result,
                         bool *never_returns)
{
    rt_method *method = call->method;
    uint32_t limit = size_limit(fn, call);
    uint32_t reach = import_is_optimising(fn) ? 3 * limit : limit;
    if (body->code_bytes > reach || !fn->inlines || call->is_tail ||
        (!import_is_optimising(fn) && !is_straight_without_dispatch(body)) ||
        fn->runtime->record(method)->is_never_inlined)
        return false;
    importer callee;
    if (!import_begin(&callee, fn, method, body))
        return false;
    *never_returns = !callee.graph.has_return;

    bool is_forbidden = method->implementation_attributes & (METHOD_IMPL_NO_INLINING | METHOD_IMPL_NO_OPTIMIZATION);
    if (is_forbidden || *never_returns || callee.graph.needs_own_frame || has_filter(body) || is_too_deep(fn, method))
        return false;
    /* A callee with a handler or a loop gets a lower limit: a handler makes the caller save every register, and a long
     * loop gains nothing from saving one call. */
    if (body->clause_count > 0 || callee.graph.has_loop)
        limit = fn->current->frequency < 0.4F ? 0 : limit / 2;
    uint32_t size = weighed_size(&callee);
    if (size > limit)
        return false;
    fn->inlined_bytes += size;
    *result = import_inlined(&callee, call->arguments);
    return true;
}
