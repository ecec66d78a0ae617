#include "flow/liveness.h"

#include "types/members.h"

typedef struct solver {
    const rt_body *body;
    const flow_graph *graph;
    flow_liveness live, stored;
    bool has_changed;
} solver;

static uint64_t *set_of(const flow_liveness *sets, uint32_t block)
{
    return &sets->words[(size_t)block * sets->words_per_block];
}

static void note_access(solver *s, uint32_t block, uint32_t variable, bool stores)
{
    if (stores || !flow_is_live(&s->stored, block, variable))
        set_of(stores ? &s->stored : &s->live, block)[variable / 64] |= UINT64_C(1) << variable % 64;
}

static bool only_sets_fields(rt_method *method)
{
    static const bool reads_nothing[CIL_OP_COUNT] = {
        [CIL_NOP] = true,   [CIL_LDNULL] = true,  [CIL_LDC_I4] = true, [CIL_LDFLDA] = true,
        [CIL_STFLD] = true, [CIL_INITOBJ] = true, [CIL_RET] = true};
    const rt_body *body = rt_method_has_body(method) ? rt_method_body(method) : NULL;
    cil_instruction instruction;
    for (uint32_t offset = 0; body && offset < body->code_bytes; offset = instruction.next_offset)
        if (!cil_decode_general(flow_code(body), offset, &instruction) ||
            !(reads_nothing[instruction.op] || instruction.op == CIL_LDARG))
            return false;
    return body != NULL;
}

/* Whether `address` takes a struct's address only to call a method that never reads the struct, such as the Dispose
 * that ends a foreach. */
static bool call_ignores_receiver(const solver *s, const flow_block *block, const cil_instruction *address)
{
    cil_instruction prefix, call;
    if (address->op != CIL_LDLOCA || block->handler_clause == FLOW_NONE || address->next_offset >= block->end)
        return false;
    flow_decode(s->body, address->next_offset, &prefix);
    if (prefix.op != CIL_CONSTRAINED || prefix.next_offset >= block->end)
        return false;
    flow_decode(s->body, prefix.next_offset, &call);
    rt_type *type = call.op == CIL_CALLVIRT ? rt_resolve_type(s->body, prefix.token) : NULL;
    rt_method *declared = type && type->is_value_type ? rt_resolve_method(s->body, call.token) : NULL;
    const rt_signature *signature = declared && declared->is_virtual ? rt_method_signature(declared) : NULL;
    if (!signature || signature->parameter_count > 0 || signature->result->kind != RT_VOID)
        return false;
    rt_method *target = rt_find_override(type, declared);
    return target && target->owner == type && only_sets_fields(target);
}

static void scan_block(solver *s, uint32_t index)
{
    const flow_block *block = &s->graph->blocks[index];
    cil_instruction instruction;
    for (uint32_t offset = block->start; offset < block->end; offset = instruction.next_offset) {
        flow_decode(s->body, offset, &instruction);
        bool reads_all_arguments = instruction.op == CIL_JMP || instruction.op == CIL_ARGLIST;
        for (uint32_t i = 0; reads_all_arguments && i < s->graph->argument_count; i++)
            note_access(s, index, i, false);
        if (flow_names_variable(instruction.op) && !call_ignores_receiver(s, block, &instruction))
            note_access(s, index, flow_variable_index(s->graph, &instruction),
                        instruction.op == CIL_STARG || instruction.op == CIL_STLOC);
    }
}

/* Adds the variables that are live at the successor `offset` to block `index`. An exception may come before any of the
 * block's stores, so they kill nothing that a handler reads. */
static void inherit(solver *s, uint32_t index, uint32_t offset, bool is_handler)
{
    if (offset >= s->body->code_bytes)
        return;
    uint64_t *live = set_of(&s->live, index);
    const uint64_t *later = set_of(&s->live, s->graph->block_at[offset]);
    for (uint32_t i = 0; i < s->live.words_per_block; i++) {
        uint64_t added = later[i] & ~live[i] & (is_handler ? UINT64_MAX : ~set_of(&s->stored, index)[i]);
        s->has_changed |= added != 0;
        live[i] |= added;
    }
}

static void update_block(solver *s, uint32_t index)
{
    const flow_block *block = &s->graph->blocks[index];
    for (uint32_t i = 0; i < flow_exit_count(block); i++)
        inherit(s, index, flow_exit(block, i), false);
    for (uint32_t i = block->try_clause; i != FLOW_NONE; i = s->graph->enclosing_clause[i]) {
        inherit(s, index, s->body->clauses[i].handler_start, true);
        inherit(s, index, flow_handling_start(&s->body->clauses[i]), true);
    }
}

flow_liveness flow_find_liveness(arena *a, const rt_body *body, const flow_graph *graph)
{
    uint32_t words = (graph->variable_count + 63) / 64;
    solver s = {.body = body,
                .graph = graph,
                .live = {ARENA_ARRAY(a, uint64_t, (size_t)words * graph->block_count), words},
                .stored = {ARENA_ARRAY(a, uint64_t, (size_t)words * graph->block_count), words}};
    for (uint32_t i = 0; i < graph->reached_count; i++)
        scan_block(&s, graph->ordered[i]);
    do {
        s.has_changed = false;
        for (uint32_t i = graph->reached_count; i-- > 0;)
            update_block(&s, graph->ordered[i]);
    } while (s.has_changed);
    return s.live;
}
