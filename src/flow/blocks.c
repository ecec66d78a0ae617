#include "flow/blocks.h"

#include "format/limits.h"

enum { WORD_BITS = 64 };

/* Bitmaps over 64 consecutive IL offsets, which mark where instructions and blocks start. */
typedef struct starts {
    uint64_t instructions, blocks;
} starts;

typedef struct builder {
    arena *arena;
    const rt_body *body;
    flow_graph *graph;
    starts *starts; /* includes the offset just past the last instruction */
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

/* An undeclared argument or local is an error only in reachable code. */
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

static uint64_t bit_of(uint32_t offset)
{
    return UINT64_C(1) << offset % WORD_BITS;
}

static void mark_block(builder *b, uint32_t offset)
{
    starts *word = &b->starts[offset / WORD_BITS];
    b->graph->block_count += !(word->blocks & bit_of(offset));
    word->blocks |= bit_of(offset);
}

static bool mark_exits(builder *b, cil_instruction last)
{
    b->graph->has_return |= last.op == CIL_RET || last.op == CIL_JMP;
    mark_block(b, last.next_offset);
    for (uint32_t i = 0; i < flow_target_count(&last); i++) {
        if (flow_target(&last, i) >= b->body->code_bytes)
            return refuse(b, last.offset, "the branch leads outside the method: no instruction is at its target");
        mark_block(b, flow_target(&last, i));
    }
    return true;
}

static bool mark_instructions(builder *b)
{
    static const bool needs_own_frame[CIL_OP_COUNT] = {[CIL_JMP] = true, [CIL_ARGLIST] = true, [CIL_TAIL] = true};
    byte_span code = flow_code(b->body);
    cil_instruction instruction;
    for (uint32_t offset = 0; offset < code.size; offset = instruction.next_offset) {
        if (!cil_decode_general(code, offset, &instruction))
            return refuse(b, offset, "unknown or cut-off instruction");
        b->starts[offset / WORD_BITS].instructions |= bit_of(offset);
        if (++b->graph->instruction_count > MAX_METHOD_INSTRUCTIONS)
            return refuse(b, offset, "a method cannot have more than %d instructions", MAX_METHOD_INSTRUCTIONS);
        b->graph->needs_own_frame |= needs_own_frame[instruction.op];
        b->graph->allocates_stack |= instruction.op == CIL_LOCALLOC;
        if (flow_names_variable(instruction.op))
            note_variable(b, &instruction);
        else if (cil_ops[instruction.op].flow >= CIL_FLOW_CONDITIONAL && !mark_exits(b, instruction))
            return false;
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
            mark_block(b, bounds[k]);
    }
    return true;
}

static uint32_t instruction_before(const builder *b, uint32_t offset)
{
    uint32_t word = offset / WORD_BITS;
    uint64_t earlier = b->starts[word].instructions & (bit_of(offset) - 1);
    while (!earlier)
        earlier = b->starts[--word].instructions;
    return (word + 1) * WORD_BITS - 1 - (uint32_t)__builtin_clzll(earlier);
}

static bool cut_blocks(builder *b)
{
    flow_graph *graph = b->graph;
    uint32_t size = b->body->code_bytes;
    /* The loop below finds each block by its end, so unmark offset 0 and mark the end of the code. */
    graph->block_count -= b->starts[0].blocks & 1;
    b->starts[0].blocks &= ~bit_of(0);
    mark_block(b, size);
    graph->blocks = arena_allocate_raw(b->arena, graph->block_count, sizeof *graph->blocks);
    graph->block_at = arena_allocate_raw(b->arena, size + 1, sizeof *graph->block_at);
    graph->block_at[size] = graph->block_count;

    for (uint32_t word = 0, index = 0, start = 0; start < size; word++) {
        for (uint64_t ends = b->starts[word].blocks; ends; ends &= ends - 1, index++) {
            uint32_t end = word * WORD_BITS + (uint32_t)__builtin_ctzll(ends);
            if (end < size && !(b->starts[word].instructions & bit_of(end)))
                return refuse(b, end, "a branch or clause points into the middle of an instruction");
            graph->block_at[start] = index;
            graph->blocks[index] = (flow_block){
                .start = start, .end = end, .order = FLOW_NONE, .try_clause = FLOW_NONE, .handler_clause = FLOW_NONE};
            (void)cil_decode(flow_code(b->body), instruction_before(b, end), &graph->blocks[index].last);
            start = end;
        }
    }
    return true;
}

/* Refuses exception regions that nest too deeply. With `counts_blocks`, clauses that share a try block count as one. */
static bool check_clause_nesting(const builder *b, bool counts_blocks)
{
    const flow_graph *graph = b->graph;
    int32_t limit = counts_blocks ? MAX_CLAUSE_NESTING : MAX_CLAUSES_AROUND;
    if (b->body->clause_count <= (uint32_t)limit)
        return true;
    int32_t *changes = ARENA_ARRAY(b->arena, int32_t, graph->block_count + 1);
    for (const rt_clause *clause = b->body->clauses; clause < b->body->clauses + b->body->clause_count; clause++) {
        bool is_repeat = counts_blocks && clause > b->body->clauses && clause[-1].try_start == clause->try_start &&
                         clause[-1].try_end == clause->try_end;
        changes[graph->block_at[clause->try_start]] += !is_repeat;
        changes[graph->block_at[clause->try_end]] -= !is_repeat;
        changes[graph->block_at[flow_handling_start(clause)]]++;
        changes[graph->block_at[clause->handler_end]]--;
    }
    int32_t depth = 0;
    for (uint32_t i = 0; i < graph->block_count; i++) {
        depth += changes[i];
        if (depth > limit)
            return refuse(b, graph->blocks[i].start, "this lies within more than %d exception %s", limit,
                          counts_blocks ? "blocks" : "clauses");
    }
    return true;
}

/* Outer clauses come later in the table, so going backwards leaves each block with its innermost. */
static void assign_clauses(builder *b)
{
    flow_graph *graph = b->graph;
    graph->enclosing_clause = arena_allocate_raw(b->arena, b->body->clause_count, sizeof *graph->enclosing_clause);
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
    uint32_t *ordered = arena_allocate_raw(b->arena, graph->block_count, sizeof *ordered);
    ordered += graph->block_count;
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
    b.starts = ARENA_ARRAY(a, starts, body->code_bytes / WORD_BITS + 1);
    if (!mark_instructions(&b) || !mark_clauses(&b) || !cut_blocks(&b) || !check_clause_nesting(&b, true) ||
        !check_clause_nesting(&b, false))
        return false;
    assign_clauses(&b);
    order_blocks(&b);
    if (graph->has_loop)
        measure_loop_depths(&b);
    return !b.has_undeclared_variable || check_reached_variables(&b);
}
