/* Try blocks, filters and handlers: how they nest, and how control may enter and leave them (ECMA-335 I.12.4.2.7,
 * I.12.4.2.8). Sorting them gives their tree. */
#include "verify/judge.h"

#include <stdlib.h>

static const char *const region_names[] = {
    [REGION_FILTER] = "filter",       [REGION_CATCH] = "catch handler", [REGION_FINALLY] = "finally handler",
    [REGION_FAULT] = "fault handler", [REGION_TRY] = "try block",
};

static const char *region_text(const judge *j, const region *r)
{
    return arena_printf(j->scratch, "the %s that starts at %s", region_names[r->kind], place_text(j, r->start));
}

static bool holds(const region *r, uint32_t offset)
{
    return offset >= r->start && offset < r->end;
}

/* Orders regions by start, and outer before inner. */
static int compare_regions(const void *left, const void *right)
{
    const region *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end > b->end ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->clause > b->clause ? -1 : 1;
}

static uint32_t list_regions(const rt_body *body, region *regions)
{
    static const region_kind kinds[] = {[RT_CATCH] = REGION_CATCH,
                                        [RT_FILTER] = REGION_CATCH,
                                        [RT_FINALLY] = REGION_FINALLY,
                                        [RT_FAULT] = REGION_FAULT};
    uint32_t count = 0;
    for (uint32_t i = 0; i < body->clause_count; i++) {
        const rt_clause *clause = &body->clauses[i];
        regions[count++] = (region){REGION_TRY, clause->try_start, clause->try_end, i, i, NULL};
        regions[count++] = (region){kinds[clause->kind], clause->handler_start, clause->handler_end, i, i, NULL};
        if (clause->kind == RT_FILTER)
            regions[count++] = (region){REGION_FILTER, clause->filter_start, clause->handler_start, i, i, NULL};
    }
    qsort(regions, count, sizeof *regions, compare_regions);
    return count;
}

static void refuse_layout(judge *j, const region *r, const char *problem, const region *other)
{
    seek_step(j, r->start);
    report_finding(j, FLOW_INVALID, "this %s %s %s", region_names[r->kind], problem,
                   other ? region_text(j, other) : "the method's own code");
    j->has_lost_track = true;
}

static bool is_same_try_block(const region *a, const region *b)
{
    return a->kind == REGION_TRY && b->kind == REGION_TRY && a->start == b->start && a->end == b->end;
}

/* Puts `r` inside `outer` and checks that it may lie there. Returns the region that is now innermost. */
static region *nest(judge *j, region *r, region *outer)
{
    r->outer = outer;
    if (!outer)
        return r;
    if (is_same_try_block(r, outer)) {
        r->outer = outer->outer;
        outer->first_clause = r->clause;
        return outer;
    }
    if (r->end > outer->end || r->clause == outer->clause)
        refuse_layout(j, r, "overlaps", outer);
    else if (outer->kind == REGION_FILTER)
        refuse_layout(j, r, "cannot lie inside", outer);
    else if (outer->kind == REGION_CATCH && r->start == outer->start)
        refuse_layout(j, r, "needs an empty stack, so it cannot come first in", outer);
    else if (r->clause > outer->first_clause)
        refuse_layout(j, r, "must have its clause listed before that of", outer);
    return r;
}

/* A clause's try block, filter and handler must all have the same enclosing region. */
static void check_siblings(judge *j, const region *regions, uint32_t count)
{
    const region **firsts = ARENA_ARRAY(j->scratch, const region *, j->m.body->clause_count);
    for (const region *r = regions; r < regions + count && !j->has_lost_track; r++) {
        const region *sibling = firsts[r->clause];
        if (!sibling)
            firsts[r->clause] = r;
        else if (sibling->outer != r->outer)
            refuse_layout(j, r, "must lie in the same region as", sibling);
    }
}

/* Checks the rules for clauses that .NET enforces but ilk does not need. */
static void check_clause(judge *j, const region *r, const region *previous)
{
    const rt_clause *clauses = j->m.body->clauses;
    if (r->kind == REGION_FILTER) {
        seek_step(j, r->end - 1);
        if (j->step->instruction.op != CIL_ENDFILTER)
            report_finding(j, FLOW_UNPORTABLE, "a filter must end with endfilter");
    } else if (previous && is_same_try_block(r, previous) &&
               (!rt_clause_catches(&clauses[r->clause]) || !rt_clause_catches(&clauses[previous->clause]))) {
        seek_step(j, r->start);
        report_finding(
            j, FLOW_UNPORTABLE,
            "a try block with a finally or fault handler can have no other; put one try block inside another");
    }
}

void map_regions(judge *j)
{
    const flow_graph *graph = &j->m.graph;
    region *regions = ARENA_ARRAY(j->scratch, region, (size_t)j->m.body->clause_count * 3);
    uint32_t count = list_regions(j->m.body, regions);
    j->block_regions = ARENA_ARRAY(j->scratch, const region *, graph->block_count);
    region *current = NULL;
    for (uint32_t index = 0, next = 0; index < graph->block_count && !j->has_lost_track; index++) {
        uint32_t offset = graph->blocks[index].start;
        while (current && current->end <= offset)
            current = current->outer;
        for (; next < count && regions[next].start == offset; next++)
            current = nest(j, &regions[next], current);
        j->block_regions[index] = current;
    }
    check_siblings(j, regions, count);
    for (uint32_t i = 0; i < count && cares_for(j, FLOW_UNPORTABLE); i++)
        check_clause(j, &regions[i], i ? &regions[i - 1] : NULL);
    for (const region *r = j->block_regions[0]; r; r = r->outer)
        if (r->kind != REGION_TRY)
            refuse_layout(j, r, "cannot take the place of", NULL);
}

static const char *transfer_text(const judge *j, uint32_t target)
{
    const cil_instruction *instruction = &j->step->instruction;
    bool falls = cil_falls_through(instruction->op) && instruction->next_offset == target;
    return falls ? "control runs on" : arena_printf(j->scratch, "%s goes", op_name(j->step));
}

static void check_exit(judge *j, const region *r, uint32_t target)
{
    static const char *const ways_out[] = {[REGION_FILTER] = "endfilter",
                                           [REGION_CATCH] = "leave",
                                           [REGION_FINALLY] = "endfinally",
                                           [REGION_FAULT] = "endfault",
                                           [REGION_TRY] = "leave"};
    if (j->step->instruction.op == CIL_LEAVE && (r->kind == REGION_TRY || r->kind == REGION_CATCH))
        return;
    report_finding(j, FLOW_INVALID, "%s out of %s; the way out is %s", transfer_text(j, target), region_text(j, r),
                   ways_out[r->kind]);
    j->has_lost_track = true;
}

/* A catch handler may `leave` to any instruction of its own try block. */
static bool is_retry(const judge *j, const region *left, const region *entered)
{
    if (!left || left->kind != REGION_CATCH)
        return false;
    const rt_clause *clause = &j->m.body->clauses[left->clause];
    return clause->try_start == entered->start && clause->try_end == entered->end;
}

void check_crossing(judge *j, const region *source, uint32_t target_block, const flow_value *stack)
{
    uint32_t target = j->m.graph.blocks[target_block].start;
    const region *left = NULL;
    for (; source && !holds(source, target); source = source->outer) {
        check_exit(j, source, target);
        left = source;
    }
    for (const region *r = j->block_regions[target_block]; r && r != source; r = r->outer) {
        if (r->kind != REGION_TRY)
            report_finding(j, FLOW_INVALID,
                           "%s into %s, which only an exception or a leave from its try block can start",
                           transfer_text(j, target), region_text(j, r));
        else if (r->start != target && !is_retry(j, left, r))
            report_finding(j, FLOW_INVALID,
                           "%s into the middle of %s; a try block is entered only at its first instruction",
                           transfer_text(j, target), region_text(j, r));
        else if (stack)
            report_finding(j, FLOW_INVALID, "the stack must be empty on entry to %s; it holds %s", region_text(j, r),
                           stack_text(j, stack));
        else
            continue;
        j->has_lost_track = true;
    }
}

static const region *nearest_handler(const region *r)
{
    while (r && r->kind == REGION_TRY)
        r = r->outer;
    return r;
}

static bool is_inside_catch(const region *r)
{
    while (r && r->kind != REGION_CATCH && r->kind != REGION_FILTER)
        r = r->outer;
    return r && r->kind == REGION_CATCH;
}

void check_surroundings(judge *j)
{
    const region *r = region_of_block(j, j->block);
    const cil_instruction *instruction = &j->step->instruction;
    switch (instruction->op) {
    case CIL_ENDFINALLY:
        if (!r || (r->kind != REGION_FINALLY && r->kind != REGION_FAULT))
            report_finding(j, FLOW_INVALID, "endfinally must stand directly in a finally or fault handler");
        break;
    case CIL_ENDFILTER:
        if (!r || r->kind != REGION_FILTER)
            report_finding(j, FLOW_INVALID, "endfilter must stand in a filter");
        else if (instruction->next_offset != r->end)
            report_finding(j, FLOW_UNPORTABLE, "endfilter must be the last instruction of its filter");
        break;
    case CIL_RETHROW:
        if (!is_inside_catch(r))
            report_finding(j, FLOW_INVALID, "rethrow must stand in a catch handler");
        break;
    case CIL_LOCALLOC:
        if (nearest_handler(r))
            report_finding(j, FLOW_INVALID, "localloc cannot stand in %s", region_text(j, nearest_handler(r)));
        break;
    default:
        if (r)
            report_finding(j, FLOW_INVALID, "%s cannot stand in %s; use %s", op_name(j->step), region_text(j, r),
                           r->kind == REGION_TRY || r->kind == REGION_CATCH ? "leave to get out first"
                                                                            : "its own ending");
    }
}
