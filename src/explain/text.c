/* A method for a terminal. It is first laid out as rows, so that its branches can be drawn in the margin:
 *
 *      ┌─ IL_0004  br IL_0013   [] -> []        go to IL_0013
 *      │  block 1, a loop up to IL_0017
 *     ┌─► IL_0009  ldloc.0      [] -> [int32]   push total
 */
#include "explain/output.h"
#include "explain/views.h"

#include <assert.h>
#include <stdlib.h>

enum {
    LANE_COUNT = 8,
    INDENT_STEP = 2,
    MOST_INDENTED_REGIONS = 16,
    WIDEST_INSTRUCTION = 40,
    WIDEST_STACKS = 56,
    MOST_SHOWN_VALUES = 8,
    MOST_LINES_OF_STATEMENT = 8,
    COLUMN_GAP = 2,
};

typedef struct row {
    const char *text, *stacks, *sentence; /* the last two only for an instruction */
    uint32_t indent;
    bool is_target;
    uint8_t up, down, joined; /* a bit for each lane: its line goes up or down from here, or meets this row */
} row;

/* All the branches to one block. */
typedef struct arrow {
    VEC(uint32_t) rows; /* the target's too, and ascending */
    uint32_t target_row;
} arrow;

typedef struct layout {
    lister *lister;
    arena *memory;
    const listed_method *method;
    VEC(row) rows;
    arrow *arrows; /* by block */
    VEC(uint32_t) region_ends;
    uint32_t next_region, lane_count;
    const line_start *line; /* the last that was shown */
} layout;

static row *add_row(layout *l, const char *text)
{
    uint32_t depth = l->region_ends.count < MOST_INDENTED_REGIONS ? l->region_ends.count : MOST_INDENTED_REGIONS;
    VEC_PUSH(l->memory, &l->rows, (row){.text = text, .indent = depth * INDENT_STEP});
    return &VEC_LAST(&l->rows);
}

static void add_region_edges(layout *l, uint32_t offset)
{
    while (l->region_ends.count && VEC_LAST(&l->region_ends) <= offset) {
        l->region_ends.count--;
        add_row(l, "}");
    }
    for (; l->next_region < l->method->regions.count; l->next_region++) {
        const listed_region *region = &l->method->regions.items[l->next_region];
        if (region->start > offset)
            break;
        add_row(l, arena_printf(l->memory, "%s {", region->title));
        VEC_PUSH(l->memory, &l->region_ends, region->end);
    }
}

static void add_block_title(layout *l, uint32_t index)
{
    const flow_method *flow = &l->method->flow;
    const flow_block *block = &flow->graph.blocks[index];
    buffer title = {0};
    buffer_printf(&title, "block %u%s", index, block->order == FLOW_NONE ? ", never reached" : "");
    if (block->loop_end) {
        uint32_t last = block->loop_end - 1;
        while (!instruction_at(l->method, last))
            last--;
        buffer_printf(&title, ", a loop from here to IL_%04x", last);
    }
    add_row(l, take_text(l->memory, &title));
}

static void add_source_rows(layout *l, const line_start *line)
{
    if (!line || (l->line && l->line->line == line->line && strcmp(l->line->path, line->path) == 0))
        return;
    l->line = line;
    for (uint32_t i = 0; i <= line->end_line - line->line && i < MOST_LINES_OF_STATEMENT; i++) {
        const char *text = higher_source_line(l->lister, line, line->line + i);
        if (text)
            add_row(l, arena_printf(l->memory, "// %u: %s", line->line + i, text));
    }
}

static void add_stack(buffer *out, const flow_value *stack)
{
    if (flow_depth(stack) <= MOST_SHOWN_VALUES) {
        flow_print_stack(out, stack);
        return;
    }
    buffer_printf(out, "[%u more", flow_depth(stack) - (MOST_SHOWN_VALUES - 1));
    for (uint32_t distance = MOST_SHOWN_VALUES - 1; distance-- > 0;) {
        buffer_add_text(out, ", ");
        flow_print_value(out, flow_peek(stack, distance));
    }
    buffer_add_u8(out, ']');
}

static void add_instruction_row(layout *l, const listed_instruction *instruction)
{
    const flow_step *step = instruction->step;
    const flow_graph *graph = &l->method->flow.graph;
    buffer stacks = {0};
    add_stack(&stacks, step->before);
    buffer_add_text(&stacks, " -> ");
    add_stack(&stacks, step->after);
    uint32_t offset = step->instruction.offset, index = l->rows.count;
    row *added = add_row(l, arena_printf(l->memory, "IL_%04x  %s", offset, instruction_text(l->memory, instruction)));
    added->stacks = take_text(l->memory, &stacks);
    added->sentence = instruction->sentence;

    for (uint32_t i = 0; i < flow_target_count(&step->instruction); i++)
        VEC_PUSH(l->memory, &l->arrows[graph->block_at[flow_target(&step->instruction, i)]].rows, index);
    if (offset == graph->blocks[instruction->block].start) {
        l->arrows[instruction->block].target_row = index;
        VEC_PUSH(l->memory, &l->arrows[instruction->block].rows, index);
    }
}

static void add_rows(layout *l)
{
    const flow_method *flow = &l->method->flow;
    for (uint32_t i = 0; i < flow->step_count; i++) {
        const listed_instruction *instruction = &l->method->instructions[i];
        bool starts_block = i == flow->first_steps[instruction->block];
        add_region_edges(l, instruction->step->instruction.offset);
        if (starts_block && flow->graph.block_count > 1)
            add_block_title(l, instruction->block);
        add_source_rows(l, instruction->line);
        add_instruction_row(l, instruction);
        if (instruction->problem)
            add_row(l, arena_printf(l->memory, "         ^ %s", instruction->problem));
    }
    add_region_edges(l, UINT32_MAX);
}

static uint32_t arrow_length(const arrow *a)
{
    return VEC_LAST(&a->rows) - a->rows.items[0];
}

static int compare_arrows(const void *left, const void *right)
{
    const arrow *a = left, *b = right;
    int64_t order = (int64_t)arrow_length(a) - arrow_length(b);
    order = order ? order : (int64_t)a->rows.items[0] - b->rows.items[0];
    return (order > 0) - (order < 0);
}

/* Draws an arrow in the free lane nearest to the text. If no lane is free, only its head is drawn. */
static void draw_arrow(layout *l, const arrow *a)
{
    assert(l->rows.items);
    row *first = &l->rows.items[a->rows.items[0]], *last = first + arrow_length(a);
    l->rows.items[a->target_row].is_target = true;
    uint32_t taken = 0, all_lanes = (1U << LANE_COUNT) - 1;
    for (const row *r = first; r <= last && taken != all_lanes; r++)
        taken |= r->up | r->down | r->joined;
    if (taken == all_lanes)
        return;
    uint32_t lane = (uint32_t)__builtin_ctz(~taken);
    l->lane_count = lane < l->lane_count ? l->lane_count : lane + 1;
    for (row *r = first; r <= last; r++) {
        r->up |= (r > first) << lane;
        r->down |= (r < last) << lane;
    }
    VEC_EACH (index, &a->rows)
        l->rows.items[*index].joined |= 1U << lane;
}

static void draw_arrows(layout *l)
{
    uint32_t count = l->method->flow.graph.block_count;
    qsort(l->arrows, count, sizeof *l->arrows, compare_arrows);
    for (const arrow *a = l->arrows; a < l->arrows + count; a++)
        if (a->rows.count > 1)
            draw_arrow(l, a);
}

static void print_margin(buffer *out, const layout *l, const row *r)
{
    /* Indexed by whether a line comes from the left, and then by the lane's vertical line: none, up, down or both. */
    static const char *const corners[2][4] = {{"─", "└", "┌", "├"}, {"─", "┴", "┬", "┼"}};
    bool is_crossed = false;
    buffer_add_text(out, "  ");
    for (uint32_t lane = l->lane_count; lane-- > 0;) {
        uint32_t reach = (r->up >> lane & 1) | (r->down >> lane & 1) << 1;
        bool is_joined = r->joined >> lane & 1;
        buffer_add_text(out, is_joined ? corners[is_crossed][reach] : is_crossed ? "─" : reach ? "│" : " ");
        is_crossed |= is_joined;
    }
    if (l->lane_count)
        buffer_add_text(out, r->is_target ? "► " : is_crossed ? "─ " : "  ");
}

static void widen(uint32_t *width, uint32_t needed, uint32_t limit)
{
    if (needed > *width && needed <= limit)
        *width = needed;
}

static void print_rows(buffer *out, const layout *l)
{
    uint32_t text_room = sizeof "IL_0000  ldc.i4.0" - 1, stacks_room = 0;
    VEC_EACH (r, &l->rows) {
        if (r->stacks) {
            widen(&text_room, r->indent + text_width(r->text), WIDEST_INSTRUCTION);
            widen(&stacks_room, text_width(r->stacks), WIDEST_STACKS);
        }
    }
    VEC_EACH (r, &l->rows) {
        print_margin(out, l, r);
        add_cell(out, "", r->indent);
        add_cell(out, r->text, 0);
        uint32_t used = r->indent + text_width(r->text);
        if (r->stacks && used > text_room) {
            end_line(out);
            print_margin(out, l, &(row){.up = r->down, .down = r->down});
            used = 0;
        }
        if (r->stacks) {
            add_cell(out, "", text_room - used + COLUMN_GAP);
            add_cell(out, r->stacks, stacks_room);
            add_cell(out, "", COLUMN_GAP);
            add_cell(out, r->sentence, 0);
        }
        end_line(out);
    }
}

static void print_heading(buffer *out, arena *a, const listed_method *method)
{
    const flow_method *flow = &method->flow;
    add_cell(out, method->signature, 0);
    end_line(out);
    for (uint32_t i = 0; i < flow->graph.variable_count; i++) {
        const listed_variable *variable = &method->variables[i];
        bool is_argument = i < flow->graph.argument_count;
        add_cell(out,
                 arena_printf(a, "  %s %u: %s %s", is_argument ? "argument" : "local",
                              is_argument ? i : i - flow->graph.argument_count, variable->type,
                              variable->is_named ? variable->name : ""),
                 0);
        end_line(out);
    }
    buffer_printf(out, "  stack: %u deep, %s .maxstack %u\n\n", flow->max_depth,
                  flow->max_depth > flow->body->max_stack ? "which exceeds" : "within", flow->body->max_stack);
}

void print_method_text(buffer *out, lister *l, const listed_method *method)
{
    layout plan = {.lister = l, .memory = &l->scratch, .method = method};
    plan.arrows = ARENA_ARRAY(plan.memory, arrow, method->flow.graph.block_count);
    add_rows(&plan);
    draw_arrows(&plan);
    print_heading(out, plan.memory, method);
    print_rows(out, &plan);
}
