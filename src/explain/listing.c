#include "explain/listing.h"

#include "base/diagnostics.h"
#include "explain/output.h"
#include "format/pattern.h"
#include "verify/verify.h"

#include <stdlib.h>

lister lister_open(const ilk_listing_options *options, rt_assembly *assembly, const debug_info *symbols)
{
    return (lister){.options = options,
                    .assembly = assembly,
                    .symbols = symbols,
                    .excerpts = excerpt_open(assembly->image),
                    .sources = {.program_path = options->path}};
}

void lister_close(lister *l)
{
    excerpt_close(l->excerpts);
    arena_free(&l->sources.memory);
    arena_free(&l->scratch);
    arena_free(&l->compilation);
}

void report_method_failure(lister *l, const char *method_name)
{
    const char *message = rt_last_error().message;
    if (strstr(message, method_name))
        report_file_error(l->options->reporter, l->options->path, "%s", message);
    else
        report_file_error(l->options->reporter, l->options->path, "%s: %s", method_name, message);
    l->has_failed = true;
}

static const char *type_text(arena *a, const rt_type *type)
{
    buffer text = {0};
    flow_print_type(&text, type);
    return take_text(a, &text);
}

static void name_variables(lister *l, listed_method *m, const method_debug_info *symbols)
{
    const flow_graph *graph = &m->flow.graph;
    m->variables = ARENA_ARRAY(&l->scratch, listed_variable, graph->variable_count);
    for (uint32_t i = 0; i < graph->variable_count; i++) {
        bool is_argument = i < graph->argument_count;
        uint32_t number = is_argument ? i : i - graph->argument_count;
        const char *name = is_argument ? excerpt_argument_name(l->excerpts, i) : symbols->local_names[number];
        if (i == 0 && m->flow.signature->has_this)
            name = "this";
        m->variables[i] = (listed_variable){
            .name = name ? name : arena_printf(&l->scratch, "%s %u", is_argument ? "argument" : "local", number),
            .type = type_text(&l->scratch, m->flow.variable_types[i]),
            .is_named = name,
        };
    }
}

static const char *signature_text(arena *a, const listed_method *m)
{
    const rt_signature *signature = m->flow.signature;
    buffer text = {0};
    buffer_printf(&text, "%s %s ", signature->has_this ? "instance" : "static", type_text(a, signature->result));
    const rt_method *method = m->flow.method;
    rt_print_method(&text, method);
    for (uint32_t i = 0; !method->definition && i < method->argument_count; i++)
        buffer_printf(&text, "%s%s%s", i ? "," : "<", method->arguments[i]->name,
                      i + 1 < method->argument_count ? "" : ">");
    buffer_add_u8(&text, '(');
    for (uint32_t i = signature->has_this; i < m->flow.graph.argument_count; i++) {
        const listed_variable *parameter = &m->variables[i];
        buffer_printf(&text, "%s%s", i > signature->has_this ? ", " : "", parameter->type);
        if (parameter->is_named)
            buffer_printf(&text, " %s", parameter->name);
    }
    buffer_add_u8(&text, ')');
    return take_text(a, &text);
}

static void list_instructions(lister *l, listed_method *m, const method_debug_info *symbols)
{
    m->instructions = ARENA_ARRAY(&l->scratch, listed_instruction, m->flow.step_count);
    const line_start *line = NULL;
    for (uint32_t i = 0, block = 0, next_line = 0; i < m->flow.step_count; i++) {
        const flow_step *step = &m->flow.steps[i];
        cil_instruction written = step->instruction;
        written.op = step->written_op;
        block += i == m->flow.first_steps[block + 1];
        while (next_line < symbols->lines.count && symbols->lines.items[next_line].il_offset <= written.offset)
            line = &symbols->lines.items[next_line++];
        m->instructions[i] = (listed_instruction){
            .step = step,
            .block = block,
            .opcode = cil_ops[written.op].name,
            .operand = excerpt_operand(&l->scratch, l->excerpts, &written),
            .line = line && line->line != HIDDEN_LINE ? line : NULL,
        };
    }
}

static int compare_regions(const void *left, const void *right)
{
    const listed_region *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->end != b->end ? (a->end > b->end ? -1 : 1) : strcmp(a->title, b->title);
}

static void list_regions(arena *a, listed_method *m)
{
    static const char *const titles[] = {[RT_FILTER] = "handler", [RT_FINALLY] = "finally", [RT_FAULT] = "fault"};
    const rt_body *body = m->flow.body;
    if (!body->clause_count)
        return;
    for (const rt_clause *clause = body->clauses; clause < body->clauses + body->clause_count; clause++) {
        const char *title = clause->kind == RT_CATCH ? arena_printf(a, "catch %s", type_text(a, clause->caught_type))
                                                     : titles[clause->kind];
        VEC_PUSH(a, &m->regions, (listed_region){clause->try_start, clause->try_end, ".try", clause->try_start});
        VEC_PUSH(a, &m->regions, (listed_region){clause->handler_start, clause->handler_end, title, clause->try_start});
        if (clause->kind == RT_FILTER)
            VEC_PUSH(a, &m->regions,
                     (listed_region){clause->filter_start, clause->handler_start, "filter", clause->try_start});
    }
    listed_region *regions = m->regions.items;
    qsort(regions, m->regions.count, sizeof *regions, compare_regions);
    /* Several handlers may share one try block. */
    uint32_t kept = 1;
    for (uint32_t i = 1; i < m->regions.count; i++)
        if (compare_regions(&regions[kept - 1], &regions[i]) != 0)
            regions[kept++] = regions[i];
    m->regions.count = kept;
}

bool list_method(lister *l, rt_method *method, listed_method *out)
{
    arena *a = &l->scratch;
    arena_reset(a);
    buffer name = {0};
    add_method_full_name(&name, l->assembly->image, token_row(method->token));
    *out = (listed_method){.name = take_text(a, &name)};
    if (!flow_analyse(a, method, &out->flow)) {
        report_method_failure(l, out->name);
        return false;
    }
    method_debug_info symbols = debug_info_of_method(a, l->symbols, method->token, out->flow.body->local_count);
    excerpt_enter(l->excerpts, method->token, &symbols);
    name_variables(l, out, &symbols);
    out->signature = signature_text(a, out);
    list_instructions(l, out, &symbols);
    list_regions(a, out);
    write_sentences(a, out);
    return true;
}

static int compare_with_offset(const void *key, const void *item)
{
    uint32_t wanted = *(const uint32_t *)key, offset = ((const listed_instruction *)item)->step->instruction.offset;
    return (wanted > offset) - (wanted < offset);
}

const listed_instruction *instruction_at(const listed_method *method, uint32_t il_offset)
{
    return bsearch(&il_offset, method->instructions, method->flow.step_count, sizeof *method->instructions,
                   compare_with_offset);
}

typedef struct problem_notes {
    lister *lister;
    listed_method *method;
} problem_notes;

static void note_finding(void *context, const verify_finding *finding)
{
    lister *l = ((problem_notes *)context)->lister;
    listed_method *method = ((problem_notes *)context)->method;
    const listed_instruction *blamed = instruction_at(method, finding->place.offset);
    const char *place = blamed ? arena_printf(&l->scratch, " at IL_%04x", finding->place.offset) : "";
    report_file_error(l->options->reporter, l->options->path, "%s%s: %s", method->name, place, finding->message);
    l->has_failed = true;
    if (blamed)
        method->instructions[blamed - method->instructions].problem =
            arena_printf(&l->scratch, "error: %s", finding->message);
}

void note_problems(lister *l, listed_method *method)
{
    for (uint32_t i = 0; i < method->flow.step_count; i++)
        if (method->flow.steps[i].failure)
            method->instructions[i].problem =
                arena_printf(&l->scratch, "warning: %s", method->flow.steps[i].failure->message);
    verify_method(&l->scratch, method->flow.method,
                  (verify_listener){.report = note_finding, .context = &(problem_notes){l, method}});
}

const char *instruction_text(arena *a, const listed_instruction *instruction)
{
    return arena_printf(a, "%s%s%s", instruction->opcode, *instruction->operand ? " " : "", instruction->operand);
}

const char *higher_source_line(lister *l, const line_start *line, uint32_t number)
{
    bool is_listed_text = strcmp(line->path, l->options->path) == 0 && !l->symbols->is_mdb;
    const char *text = is_listed_text ? NULL : source_line_text(&l->sources, line->path, number);
    return text ? text + strspn(text, " \t") : NULL;
}
