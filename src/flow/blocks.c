#include "flow/blocks.h"

enum offset_mark { STARTS_INSTRUCTION = 1, STARTS_BLOCK = 2 };

typedef struct builder {
    arena *arena;
    const rt_body *body;
    flow_graph *graph;
    uint8_t *marks; /* by IL offset, and one for the end */
    bool has_undeclared_variable;
} builder;

void flow_report(const rt_method *method, uint32_t offset, const char *problem)
{
    rt_fail(RT_INVALID_PROGRAM, "Invalid IL in %s at IL_%04x: %s", rt_method_name(method).text, offset, problem);
}

void flow_vreport(const rt_method *method, uint32_t offset, const char *format, va_list arguments)
{
    buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    flow_report(method, offset, buffer_text(&text));
    buffer_free(&text);
}

static PRINTF_LIKE(3, 4) bool refuse(const builder *b, uint32_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    b->graph->problem = arena_vprintf(b->arena, format, arguments);
    va_end(arguments);
    b->graph->problem_offset = offset;
    flow_report(b->body->method, offset, b->graph->problem);
    return false;
}

static bool check_variable(const builder *b, const cil_instruction *instruction)
{
    bool is_local = instruction->op >= CIL_LDLOC;
    return flow_is_declared(b->graph, instruction) ||
           refuse(b, instruction->offset, "there is no %s %u: the method has %u, and they count from 0",
                  is_local ? "local" : "argument", instruction->index,
                  is_local ? b->body->local_count : b->graph->argument_count);
}

/* Code that nothing reaches may name what it likes. */
static bool check_reached_variables(const builder *b)
{
    for (uint32_t i = 0; i < b->graph->reached_count; i++) {
        const flow_block *block = &b->graph->blocks[b->graph->ordered[i]];
        cil_instruction instruction;
        for (uint32_t offset = block->start; offset < block->end; offset = instruction.next_offset) {
            flow_decode(b->body, offset, &instruction);
            if (flow_names_variable(instruction.op) && !check_variable(b, &instruction))
                return false;
        }
    }
    return true;
}

static void note_variable(builder *b, const cil_instruction *instruction)
{
    if (flow_is_declared(b->graph, instruction))
        flow_note_use(&b->graph->variables[flow_variable_index(b->graph, instruction)], instruction->op);
    else
        b->has_undeclared_variable = true;
}

static bool mark_instructions(builder *b)
{
    uint32_t size = b->body->code_bytes;
    cil_instruction instruction = {.op = CIL_NOP};
    for (uint32_t offset = 0; offset < size; offset = instruction.next_offset) {
        if (!cil_decode(flow_code(b->body), offset, &instruction))
            return refuse(b, offset, "unknown or cut-off instruction");
        cil_generalize(&instruction);
        b->marks[offset] |= STARTS_INSTRUCTION;
        b->graph->instruction_count++;

        cil_op op = instruction.op;
        if (flow_names_variable(op))
            note_variable(b, &instruction);
        b->graph->needs_own_frame |= op == CIL_LOCALLOC || op == CIL_JMP || op == CIL_ARGLIST || op == CIL_TAIL;
        b->graph->has_return |= op == CIL_RET || op == CIL_JMP;
        if (cil_ops[op].flow < CIL_FLOW_CONDITIONAL)
            continue;
        b->marks[instruction.next_offset] |= STARTS_BLOCK;
        for (uint32_t i = 0; i < flow_target_count(&instruction); i++) {
            if (flow_target(&instruction, i) >= size)
                return refuse(b, offset, "the branch leads outside the method: no instruction is at its target");
            b->marks[flow_target(&instruction, i)] |= STARTS_BLOCK;
        }
    }
    return true;
}

static bool mark_clauses(builder *b)
{
    uint32_t size = b->body->code_bytes;
    for (uint32_t i = 0; i < b->body->clause_count; i++) {
        const rt_clause *clause = &b->body->clauses[i];
        uint32_t first = flow_handling_start(clause);
        if (clause->try_start >= clause->try_end || clause->try_end > size ||
            clause->handler_start >= clause->handler_end || clause->handler_end > size ||
            (clause->kind == RT_FILTER && first >= clause->handler_start))
            return refuse(b, clause->try_start, "exception clause %u is empty or lies outside the method", i);
        const uint32_t bounds[] = {clause->try_start, clause->try_end, first, clause->handler_start,
                                   clause->handler_end};
        for (size_t k = 0; k < COUNT_OF(bounds); k++)
            b->marks[bounds[k]] |= STARTS_BLOCK;
    }
    return true;
}

static bool cut_blocks(builder *b)
{
    flow_graph *graph = b->graph;
    uint32_t size = b->body->code_bytes;
    b->marks[0] |= STARTS_BLOCK;
    for (uint32_t offset = 0; offset < size; offset++) {
        if (b->marks[offset] == STARTS_BLOCK)
            return refuse(b, offset, "a branch or clause points into the middle of an instruction");
        graph->block_count += b->marks[offset] >> 1;
    }
    graph->blocks = arena_allocate_raw(b->arena, graph->block_count, sizeof *graph->blocks);
    graph->block_at = arena_allocate_raw(b->arena, size + 1, sizeof *graph->block_at);
    graph->block_at[size] = graph->block_count;

    for (uint32_t index = 0, start = 0; start < size; index++) {
        uint32_t last = start;
        uint32_t end = start + 1;
        for (; end < size && !(b->marks[end] & STARTS_BLOCK); end++)
            if (b->marks[end])
                last = end;
        graph->block_at[start] = index;
        graph->blocks[index] = (flow_block){
            .start = start, .end = end, .order = FLOW_NONE, .try_clause = FLOW_NONE, .handler_clause = FLOW_NONE};
        (void)cil_decode(flow_code(b->body), last, &graph->blocks[index].last);
        start = end;
    }
    return true;
}

/* Outer clauses come later in the table, so going backwards leaves each block with its innermost. */
static void assign_clauses(builder *b)
{
    flow_graph *graph = b->graph;
    graph->enclosing_clause = ARENA_ARRAY(b->arena, uint32_t, b->body->clause_count);
    for (uint32_t index = b->body->clause_count; index-- > 0;) {
        const rt_clause *clause = &b->body->clauses[index];
        graph->enclosing_clause[index] = graph->blocks[graph->block_at[clause->try_start]].try_clause;
        for (uint32_t i = graph->block_at[clause->try_start]; i < graph->block_at[clause->try_end]; i++)
            graph->blocks[i].try_clause = index;
        for (uint32_t i = graph->block_at[flow_handling_start(clause)]; i < graph->block_at[clause->handler_end]; i++)
            graph->blocks[i].handler_clause = index;
    }
}

static void note_backward_branch(flow_graph *graph, const flow_block *from, flow_block *to)
{
    graph->has_loop = true;
    if (to->loop_end < from->end)
        to->loop_end = from->end;
}

/* The state of a depth-first visit to one block. */
typedef struct visit {
    uint32_t block, next_target, next_clause;
    bool has_fallen, has_seen_filter;
} visit;

/* The block's next successor, or FLOW_NONE. Handlers count as successors of their try's first block. */
static uint32_t next_successor(builder *b, visit *v)
{
    flow_graph *graph = b->graph;
    const flow_block *block = &graph->blocks[v->block];
    const cil_instruction *last = &block->last;
    if (v->next_target < flow_target_count(last)) {
        uint32_t target = graph->block_at[flow_target(last, v->next_target++)];
        if (target <= v->block)
            note_backward_branch(graph, block, &graph->blocks[target]);
        graph->blocks[target].predecessor_count++;
        return target;
    }
    if (!v->has_fallen && cil_falls_through(last->op) && v->block + 1 < graph->block_count) {
        v->has_fallen = true;
        graph->blocks[v->block + 1].predecessor_count++;
        return v->block + 1;
    }
    if (v->next_clause == FLOW_NONE || b->body->clauses[v->next_clause].try_start != block->start)
        return FLOW_NONE;
    const rt_clause *clause = &b->body->clauses[v->next_clause];
    v->has_seen_filter = clause->kind == RT_FILTER && !v->has_seen_filter;
    if (v->has_seen_filter)
        return graph->block_at[clause->filter_start];
    v->next_clause = graph->enclosing_clause[v->next_clause];
    return graph->block_at[clause->handler_start];
}

static void order_blocks(builder *b)
{
    flow_graph *graph = b->graph;
    visit *path = arena_allocate_raw(b->arena, graph->block_count, sizeof *path);
    uint32_t *ordered = ARENA_ARRAY(b->arena, uint32_t, graph->block_count) + graph->block_count;
    uint32_t depth = 0;
    uint32_t next = 0;
    do {
        if (next == FLOW_NONE) {
            *--ordered = path[--depth].block;
            graph->reached_count++;
        } else if (graph->blocks[next].order == FLOW_NONE) {
            graph->blocks[next].order = 0;
            path[depth++] = (visit){.block = next, .next_clause = graph->blocks[next].try_clause};
        }
        if (depth > 0)
            next = next_successor(b, &path[depth - 1]);
    } while (depth > 0);

    graph->ordered = ordered;
    for (uint32_t i = 0; i < graph->reached_count; i++)
        graph->blocks[ordered[i]].order = i;
}

static void measure_loop_depths(builder *b)
{
    flow_graph *graph = b->graph;
    uint32_t *ending = ARENA_ARRAY(b->arena, uint32_t, graph->block_count + 1);
    uint32_t depth = 0;
    for (uint32_t i = 0; i < graph->block_count; i++) {
        flow_block *block = &graph->blocks[i];
        depth -= ending[i];
        if (block->loop_end) {
            depth++;
            ending[graph->block_at[block->loop_end]]++;
        }
        block->loop_depth = depth;
    }
}

bool flow_build(arena *a, const rt_body *body, uint32_t argument_count, flow_graph *graph)
{
    *graph = (flow_graph){.argument_count = argument_count, .variable_count = argument_count + body->local_count};
    graph->variables = ARENA_ARRAY(a, flow_variable, graph->variable_count);
    builder b = {.arena = a, .body = body, .graph = graph};
    if (body->code_bytes == 0)
        return refuse(&b, 0, "the body is empty");
    b.marks = ARENA_ARRAY(a, uint8_t, (size_t)body->code_bytes + 1);
    if (!mark_instructions(&b) || !mark_clauses(&b) || !cut_blocks(&b))
        return false;
    assign_clauses(&b);
    order_blocks(&b);
    if (graph->has_loop)
        measure_loop_depths(&b);
    return !b.has_undeclared_variable || check_reached_variables(&b);
}
