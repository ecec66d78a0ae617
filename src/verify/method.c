/* Walks a method's blocks in reverse postorder, so that a cause is reported before its effects, and checks the stack's
 * shape and the edges between blocks (ECMA-335 III.1.7). Unreachable code gets only structural checks. */
#include "format/limits.h"
#include "verify/judge.h"

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void report_underflow(judge *j)
{
    const flow_step *step = j->step;
    buffer wanted = {0};
    if (step->member.method && step->instruction.op != CIL_LDVIRTFTN) {
        bool has_this = step->pops > step->signature->parameter_count;
        buffer_printf(&wanted, " for %s (%s", member_text(j), has_this ? "this" : "");
        for (uint32_t i = 0; i < step->signature->parameter_count; i++)
            buffer_printf(&wanted, "%s%s", i || has_this ? ", " : "", type_text(j, step->signature->parameters[i]));
        buffer_add_u8(&wanted, ')');
    } else if (step->instruction.op == CIL_RET) {
        buffer_printf(&wanted, ", the %s result", type_text(j, j->m.signature->result));
    }
    report_with_stack(j, FLOW_INVALID, "stack underflow: %s needs %u value%s%s", op_name(step), step->pops,
                      plural(step->pops), buffer_text(&wanted));
    buffer_free(&wanted);
}

static void report_overflow(judge *j, const flow_value *stack)
{
    report_finding(j, FLOW_INVALID,
                   "the stack gets %u deep here, but .maxstack is %u and the method needs %u; the stack holds %s",
                   flow_depth(stack), j->m.body->max_stack, j->m.max_depth, stack_text(j, stack));
}

static void check_step(judge *j, const flow_step *step)
{
    j->step = step;
    j->has_blamed_step = false;
    if (cil_has_token(step->instruction.op))
        check_reference(j);
    if (j->has_lost_track)
        return;
    if (flow_depth(step->before) < step->pops) {
        report_underflow(j);
        j->has_lost_track = true;
    } else if (flow_depth(step->after) > j->m.body->max_stack) {
        report_overflow(j, step->after);
        j->has_lost_track = true;
    } else {
        flow_grade mildest = j->mildest;
        if (cares_for(j, FLOW_UNSAFE) && builds_span(j))
            j->mildest = FLOW_LOOSE;
        check_instruction(j);
        j->mildest = mildest;
    }
}

static flow_grade grade_of_join(const flow_value *a, const flow_value *b)
{
    flow_grade grade = flow_grade_of(FLOW_JOIN, a->kind, b->kind);
    if (grade != FLOW_SAFE || a->kind != b->kind || a->type == b->type || !a->type || !b->type)
        return grade;
    if (a->kind == FLOW_BYREF)
        return is_readable_as(a->type, b->type) && is_readable_as(b->type, a->type) ? FLOW_SAFE : FLOW_UNSAFE;
    return a->kind == FLOW_STRUCT ? FLOW_INVALID : a->kind == FLOW_GENERIC ? FLOW_LOOSE : FLOW_SAFE;
}

bool is_entry(const judge *j, uint32_t index)
{
    const flow_block *block = &j->m.graph.blocks[index];
    if (block->handler_clause == FLOW_NONE)
        return index == 0;
    const rt_clause *clause = &j->m.body->clauses[block->handler_clause];
    return block->start == clause->handler_start || block->start == flow_handling_start(clause);
}

/* Describes the stack on one path into a block. `from` is NULL for the entry to the method or a handler. */
static const char *path_text(const judge *j, const flow_step *from)
{
    if (!from)
        return arena_printf(j->scratch, "at the %s's start it holds %s", j->step == j->m.steps ? "method" : "handler",
                            stack_text(j, j->step->before));
    return arena_printf(j->scratch, "after %s at %s it holds %s", op_name(from),
                        place_text(j, from->instruction.offset), stack_text(j, from->after));
}

static void check_join(judge *j, uint32_t target, const flow_step *from)
{
    const flow_step *earlier = j->arrivals[target];
    if (!earlier && !is_entry(j, target)) {
        j->arrivals[target] = from;
        return;
    }
    const flow_value *a = earlier ? earlier->after : j->m.steps[j->m.first_steps[target]].before, *b = from->after;
    bool has_same_depth = flow_depth(a) == flow_depth(b);
    flow_grade worst = has_same_depth ? FLOW_SAFE : FLOW_INVALID;
    for (; has_same_depth && a && b && a != b; a = a->below, b = b->below) {
        flow_grade grade = grade_of_join(a, b);
        worst = grade > worst ? grade : worst;
    }
    if (!cares_for(j, worst))
        return;
    seek_step(j, j->m.graph.blocks[target].start);
    report_finding(j, worst, "paths meet here with %s on the stack: %s, but %s",
                   has_same_depth ? "different types" : "different numbers of values", path_text(j, earlier),
                   path_text(j, from));
    j->has_lost_track |= worst == FLOW_INVALID;
    j->step = from;
}

static void check_exits(judge *j, const flow_block *block)
{
    const flow_step *last = j->step;
    for (uint32_t i = 0, count = flow_exit_count(block); i < count && !j->has_lost_track; i++) {
        uint32_t offset = flow_exit(block, i);
        if (offset >= j->m.body->code_bytes) {
            report_finding(j, FLOW_INVALID,
                           "control runs off the end of the method after this; end it with ret, throw or a branch");
            continue;
        }
        uint32_t target = j->m.graph.block_at[offset];
        if (j->block_regions)
            check_crossing(j, j->block_regions[j->block], target, last->after);
        check_join(j, target, last);
        j->joined_values += flow_depth(last->after);
        if (j->joined_values > MAX_JOINED_VALUES) {
            report_finding(j, FLOW_INVALID, "its branches carry more than %d values on the stack in all",
                           MAX_JOINED_VALUES);
            j->has_lost_track = true;
        }
    }
}

static void check_block(judge *j, uint32_t index)
{
    const flow_step *step = &j->m.steps[j->m.first_steps[index]], *end = &j->m.steps[j->m.first_steps[index + 1]];
    j->block = index;
    if (flow_depth(step->before) > j->m.body->max_stack) {
        j->step = step;
        report_overflow(j, step->before);
        j->has_lost_track = true;
    }
    for (; step < end && !j->has_lost_track; step++)
        check_step(j, step);
    check_exits(j, &j->m.graph.blocks[index]);
}

/* .NET checks prefixes and transfers between regions while it finds the blocks, before it knows which are reachable. */
static void check_dead_block(judge *j, uint32_t index)
{
    const flow_block *block = &j->m.graph.blocks[index];
    j->block = index;
    for (uint32_t i = j->m.first_steps[index]; i < j->m.first_steps[index + 1]; i++) {
        j->step = &j->m.steps[i];
        j->has_blamed_step = false;
        cil_op op = j->step->instruction.op;
        if (cil_ops[op].flow == CIL_FLOW_PREFIX)
            check_prefix(j);
        else if (op == CIL_RET || op == CIL_ENDFILTER || (op == CIL_ENDFINALLY && j->block_regions))
            check_surroundings(j);
    }
    for (uint32_t i = 0; i < flow_exit_count(block); i++) {
        uint32_t offset = flow_exit(block, i);
        if (offset >= j->m.body->code_bytes)
            report_finding(j, FLOW_INVALID, "a method must end with ret, throw or a branch");
        else if (j->block_regions)
            check_crossing(j, j->block_regions[index], j->m.graph.block_at[offset], NULL);
    }
}

static void check_dead_code(judge *j)
{
    j->is_in_dead_code = true;
    for (uint32_t index = 0; index < j->m.graph.block_count && !j->has_lost_track; index++)
        if (j->m.graph.blocks[index].order == FLOW_NONE)
            check_dead_block(j, index);
    j->is_in_dead_code = false;
}

static bool has_local_memory(const judge *j)
{
    for (uint32_t i = 0; i < j->m.step_count; i++)
        if (j->m.steps[i].instruction.op == CIL_LOCALLOC)
            return true;
    return j->m.body->local_count > 0;
}

static void check_safety_of_whole(judge *j)
{
    if (!j->m.body->zeroes_locals && has_local_memory(j)) {
        seek_step(j, 0);
        report_finding(j, FLOW_UNSAFE, "the locals are not zeroed: declare them with '.locals init'");
    }
    check_construction(j);
    check_addresses(j);
}

static void report_unreadable(const judge *j, rt_method *method)
{
    const flow_graph *graph = &j->m.graph;
    verify_place place = {method->token, graph->problem ? graph->problem_offset : FLOW_NONE};
    if (graph->problem || !j->run->ignores_references)
        verifier_report(j->run, ILK_ERROR, place, rt_method_name(method).text,
                        graph->problem ? graph->problem : arena_printf(j->scratch, "%s", rt_last_error().message));
}

void judge_method(verifier *v, arena *scratch, rt_method *method)
{
    judge j = {.run = v, .scratch = scratch};
    j.mildest = v->is_for_jit               ? FLOW_INVALID
                : v->options.checks_safety  ? FLOW_UNSAFE
                : v->options.omits_warnings ? FLOW_TOLERATED
                                            : FLOW_LOOSE;
    if (!flow_analyse(scratch, method, &j.m)) {
        report_unreadable(&j, method);
        return;
    }
    if (j.m.failure)
        report_unresolved(v, ILK_ERROR, (verify_place){method->token, FLOW_NONE}, rt_method_name(method).text,
                          j.m.failure, "");
    if (j.m.body->clause_count)
        map_regions(&j);
    j.arrivals = ARENA_ARRAY(scratch, const flow_step *, j.m.graph.block_count);
    for (uint32_t i = 0; i < j.m.graph.reached_count && !j.has_lost_track; i++)
        check_block(&j, j.m.graph.ordered[i]);
    if (cares_for(&j, FLOW_UNPORTABLE)) {
        check_dead_code(&j);
        check_types_of_method(&j);
    }
    if (cares_for(&j, FLOW_UNSAFE) && !j.has_lost_track)
        check_safety_of_whole(&j);
}

typedef struct first_error {
    arena *memory;
    uint32_t offset;
    const char *message;
} first_error;

static void keep_first_error(void *context, const verify_finding *finding)
{
    first_error *first = context;
    if (!first->message)
        *first =
            (first_error){first->memory, finding->place.offset, arena_printf(first->memory, "%s", finding->message)};
}

static rt_error_kind judge_alone(arena *scratch, rt_method *method, verify_listener listener, bool is_for_jit)
{
    verifier v = {.assembly = method->owner->assembly,
                  .options.omits_warnings = true,
                  .listener = listener,
                  .ignores_references = true,
                  .is_for_jit = is_for_jit,
                  .refusal = RT_INVALID_PROGRAM};
    judge_method(&v, scratch, method);
    verifier_free(&v);
    return v.refusal;
}

void verify_method(arena *scratch, rt_method *method, verify_listener listener)
{
    judge_alone(scratch, method, listener, false);
}

bool verify_is_valid(arena *scratch, rt_method *method)
{
    first_error first = {.memory = scratch};
    rt_error_kind kind =
        judge_alone(scratch, method, (verify_listener){.report = keep_first_error, .context = &first}, true);
    if (!first.message)
        return true;
    flow_report(method, first.offset, first.message);
    rt_fail(kind, "%s", rt_last_error().message);
    return false;
}
