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
    bool is_requested = call->method->implementation_attributes & METHOD_IMPL_AGGRESSIVE_INLINING;
    bool is_urgent = is_requested && frequency >= 0.4F;
    if (frequency == 0 || fn->inlined_bytes > (is_urgent ? 3 : 1) * METHOD_BUDGET)
        return fn->inlined_bytes > 4 * METHOD_BUDGET ? 0 : TINY_LIMIT;
    if (frequency < 0.02F)
        return is_requested || (first && first->op == IR_SLOT) ? USUAL_LIMIT : SELDOM_LIMIT;
    if (is_requested)
        return REQUESTED_LIMIT;
    uint32_t limit = frequency < 0.4F ? USUAL_LIMIT : frequency < 3 ? ALWAYS_LIMIT : LOOP_LIMIT;

    return first && (first->op == IR_SLOT || first->op == IR_NEW_OBJECT) ? limit * 3 / 2 : limit;
}

/* The constant that an instruction pushes, if it is an int32 literal or an argument that this call makes one. */
static bool pushes_constant(const importer *callee, const import_call *call, const cil_instruction *in, int32_t *value)
{
    const flow_variable *use = in->op == CIL_LDARG ? &callee->graph.variables[in->index] : NULL;
    const ir_node *argument = use && !use->is_stored && !use->is_address_taken ? call->arguments[in->index].node : NULL;
    bool is_known = argument && ir_is_constant(argument) && argument->type == IR_I32;
    *value = (int32_t)(is_known ? argument->bits : in->integer);
    return is_known || in->op == CIL_LDC_I4;
}

/* The IL offset that a block must go to, because it tests a constant argument; or FLOW_NONE. */
static uint32_t decided_exit(const importer *callee, const import_call *call, const flow_block *block)
{
    int32_t values[2] = {0};
    uint32_t known_count = 0;
    cil_instruction in = {.next_offset = block->start};
    while (in.next_offset < block->last.offset) {
        flow_decode(callee->body, in.next_offset, &in);
        values[0] = values[1];
        known_count = pushes_constant(callee, call, &in, &values[1]) ? known_count + 1 : 0;
    }
    const cil_instruction *last = &block->last;
    if (known_count > 0 && last->op == CIL_SWITCH)
        return (uint32_t)values[1] < last->case_count ? cil_switch_target(last, (uint32_t)values[1]) : block->end;
    if (known_count > 0 && (last->op == CIL_BRTRUE || last->op == CIL_BRFALSE))
        return (values[1] != 0) == (last->op == CIL_BRTRUE) ? last->target : block->end;
    if (known_count > 1 && (last->op == CIL_BEQ || last->op == CIL_BNE_UN))
        return (values[0] == values[1]) == (last->op == CIL_BEQ) ? last->target : block->end;
    return FLOW_NONE;
}

static bool has_constant_argument(const import_call *call)
{
    for (uint32_t i = 0; i < import_argument_count(call->signature); i++)
        if (call->arguments[i].node && ir_is_constant(call->arguments[i].node) &&
            call->arguments[i].node->type == IR_I32)
            return true;
    return false;
}

/* By block, whether the call's constant arguments let it run; or NULL if they decide nothing. */
static const bool *find_live_blocks(const importer *callee, const import_call *call)
{
    const flow_graph *graph = &callee->graph;
    if (graph->block_count == 1 || callee->body->clause_count > 0 || !has_constant_argument(call))
        return NULL;
    bool *is_live = ARENA_ARRAY(callee->fn->arena, bool, graph->block_count);
    is_live[0] = true;
    for (uint32_t order = 0; order < graph->reached_count; order++) {
        const flow_block *block = &graph->blocks[graph->ordered[order]];
        if (!is_live[graph->ordered[order]])
            continue;
        uint32_t only = decided_exit(callee, call, block);
        for (uint32_t i = 0; i < flow_exit_count(block); i++)
            if (flow_exit(block, i) < callee->body->code_bytes && (only == FLOW_NONE || only == flow_exit(block, i)))
                is_live[graph->block_at[flow_exit(block, i)]] = true;
    }
    return is_live;
}

/* The callee's size without its dead blocks, and with cold ones discounted: they are laid out of line, and little is
 * inlined into them. */
static uint32_t weighed_size(const importer *callee, const import_call *call)
{
    const bool *is_live = find_live_blocks(callee, call);
    uint32_t warm_bytes = 0, cold_bytes = 0;
    for (uint32_t i = 0; i < callee->graph.block_count; i++) {
        const flow_block *block = &callee->graph.blocks[i];
        bool is_cold =
            cil_ops[block->last.op].flow == CIL_FLOW_THROW || (callee->record && callee->record->block_counts[i] == 0);
        if (!is_live || is_live[i])
            *(is_cold ? &cold_bytes : &warm_bytes) += block->end - block->start;
    }
    uint32_t dead_bytes = callee->record ? callee->record->unread_bytes : 0;
    return warm_bytes + (cold_bytes > dead_bytes ? cold_bytes - dead_bytes : 0) / 3;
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
    uint32_t dead_bytes = import_is_optimising(fn) && limit > 0 ? fn->runtime->record(method)->unread_bytes : 0;
    if (body->code_bytes > reach + dead_bytes || !fn->inlines || call->is_tail ||
        (!import_is_optimising(fn) && !is_straight_without_dispatch(body)) ||
        fn->runtime->record(method)->is_never_inlined)
        return false;
    importer callee;
    if (!import_begin(&callee, fn, method, body))
        return false;
    *never_returns = !callee.graph.has_return;

    bool is_forbidden = method->implementation_attributes & (METHOD_IMPL_NO_INLINING | METHOD_IMPL_NO_OPTIMIZATION);
    if (is_forbidden || *never_returns || callee.graph.needs_own_frame || callee.graph.allocates_stack ||
        has_filter(body) || is_too_deep(fn, method))
        return false;
    /* A callee with a handler or a loop gets a lower limit: a handler makes the caller save every register, and a long
     * loop gains nothing from saving one call. */
    if (body->clause_count > 0 || callee.graph.has_loop)
        limit = fn->current->frequency < 0.4F ? 0 : limit / 2;
    uint32_t size = weighed_size(&callee, call);
    if (size > limit)
        return false;
    fn->inlined_bytes += size;
    *result = import_inlined(&callee, call->arguments);
    return true;
}
