/* Exception clauses are printed as nested blocks where those assemble to the same table, and otherwise as ranges of
 * labels. The assembler adds the clauses of a .try to the table once it has read the whole of it. So blocks can be used
 * only if each try is directly followed by its handlers, and its clauses come after those of every try that is inside
 * it or before it. */
#include "dis/disassembler.h"

#include <stdlib.h>

/* This keeps the nesting within what the assembler accepts. */
enum { MAX_BLOCK_CLAUSES = MAX_CLAUSE_NESTING };

typedef struct code_range {
    uint32_t start, end;
} code_range;

typedef VEC(code_range) range_list;

static bool add_block(disassembler *d, edge_list *edges, block_edge edge, uint32_t end)
{
    bool follows = edge.block == BLOCK_TRY || VEC_LAST(edges).offset == edge.offset;
    uint32_t start = edge.offset;
    edge.opens = true;
    VEC_PUSH(&d->scratch, edges, edge);
    edge.opens = false;
    edge.offset = end;
    VEC_PUSH(&d->scratch, edges, edge);
    return follows && start < end;
}

/* Adds the blocks of the clauses from `*next` on that share a try. Fails unless they lie end to end. */
static bool add_try(disassembler *d, edge_list *edges, const method_body *body, uint32_t *next)
{
    const exception_clause *first = &body->clauses[*next];
    uint32_t rank = *next;
    bool fits =
        add_block(d, edges, (block_edge){.offset = first->try_start, .rank = rank, .clause = first, .block = BLOCK_TRY},
                  first->try_end);
    for (; *next < body->clause_count; ++*next) {
        const exception_clause *c = &body->clauses[*next];
        if (c->try_start != first->try_start || c->try_end != first->try_end)
            break;
        if (c->kind == CLAUSE_FILTER)
            fits &= add_block(d, edges,
                              (block_edge){.offset = c->filter_start, .rank = rank, .clause = c, .block = BLOCK_FILTER},
                              c->handler_start);
        fits &= add_block(d, edges,
                          (block_edge){.offset = c->handler_start, .rank = rank, .clause = c, .block = BLOCK_HANDLER},
                          c->handler_end);
    }
    return fits;
}

/* `finished` lists, from left to right, the try blocks that are not yet inside another. This removes those that the new
 * one, whose edges start at `first`, encloses. It fails if any of them crosses one of those edges or lies after it. */
static bool enclose(disassembler *d, range_list *finished, const edge_list *edges, uint32_t first)
{
    code_range whole = {edges->items[first].offset, VEC_LAST(edges).offset};
    while (finished->count && VEC_LAST(finished).end > whole.start) {
        code_range inner = VEC_POP(finished);
        bool is_in_a_block = false;
        for (uint32_t i = first; i < edges->count; i += 2)
            is_in_a_block |= edges->items[i].offset <= inner.start && inner.end <= edges->items[i + 1].offset;
        if (!is_in_a_block)
            return false;
    }
    VEC_PUSH(&d->scratch, finished, whole);
    return true;
}

/* At one offset, blocks close from the inside out, and then open from the outside in. */
static int compare_edges(const void *left, const void *right)
{
    const block_edge *a = left;
    const block_edge *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    if (a->opens != b->opens)
        return a->opens ? 1 : -1;
    return (a->rank < b->rank) == a->opens ? 1 : -1;
}

edge_list plan_blocks(disassembler *d, const method_body *body, const bool *is_boundary)
{
    edge_list edges = {0};
    range_list finished = {0};
    if (!body->clause_count || body->clause_count > MAX_BLOCK_CLAUSES || d->options->has_raw_clauses)
        return edges;
    for (uint32_t next = 0; next < body->clause_count;) {
        uint32_t first = edges.count;
        if (!add_try(d, &edges, body, &next) || !enclose(d, &finished, &edges, first))
            return (edge_list){0};
    }
    VEC_EACH (edge, &edges)
        if (edge->offset > body->code.size || !is_boundary[edge->offset])
            return (edge_list){0};
    qsort(edges.items, edges.count, sizeof *edges.items, compare_edges);
    return edges;
}

static void put_handler_kind(disassembler *d, const exception_clause *clause)
{
    put(d, clause->kind == CLAUSE_CATCH     ? "catch "
           : clause->kind == CLAUSE_FINALLY ? "finally"
           : clause->kind == CLAUSE_FAULT   ? "fault"
                                            : "filter");
    if (clause->kind == CLAUSE_CATCH)
        put_token(d, clause->catch_type);
}

void put_block_edge(disassembler *d, const block_edge *edge)
{
    static const char *const endings[] = {"  // end .try", "  // end filter", "  // end handler"};
    if (!edge->opens) {
        close_block(d);
        put(d, endings[edge->block]);
        return;
    }
    if (edge->block == BLOCK_TRY) {
        put_line(d, ".try");
    } else if (edge->block == BLOCK_FILTER || edge->clause->kind != CLAUSE_FILTER) {
        put_line(d, "");
        put_handler_kind(d, edge->clause);
    }
    open_block(d);
}

void put_label(disassembler *d, uint32_t offset)
{
    put(d, "IL_");
    put_hex_digits(d, offset, 4);
}

static void put_place(disassembler *d, const char *before, uint32_t offset, const method_body *body,
                      const bool *is_boundary)
{
    put(d, before);
    if (offset <= body->code.size && is_boundary[offset])
        put_label(d, offset);
    else
        put_decimal(d, offset);
}

void put_raw_clauses(disassembler *d, const method_body *body, const bool *is_boundary)
{
    for (uint32_t i = 0; i < body->clause_count; i++) {
        const exception_clause *clause = &body->clauses[i];
        put_line(d, ".try");
        put_place(d, " ", clause->try_start, body, is_boundary);
        put_place(d, " to ", clause->try_end, body, is_boundary);
        put_char(d, ' ');
        put_handler_kind(d, clause);
        if (clause->kind == CLAUSE_FILTER)
            put_place(d, " ", clause->filter_start, body, is_boundary);
        put_place(d, " handler ", clause->handler_start, body, is_boundary);
        put_place(d, " to ", clause->handler_end, body, is_boundary);
    }
}
