/* Methods as JSON, for programs and for the HTML page. docs/explain.md lists the members. */
#include "base/json.h"
#include "explain/views.h"

void open_json_row(buffer *out)
{
    buffer_add_text(out, out->bytes[out->size - 1] == '[' ? "\n  {" : ",\n  {");
}

void open_json_listing(buffer *out, const char *path)
{
    buffer_add_u8(out, '{');
    json_string_member(out, "file", path);
    json_open_member(out, "methods", "[");
}

void add_strings_member(buffer *out, const char *key, const char *const *strings, uint32_t count)
{
    json_open_member(out, key, "[");
    for (uint32_t i = 0; i < count; i++) {
        json_next_item(out);
        json_add_string(out, strings[i]);
    }
    buffer_add_u8(out, ']');
}

static void add_stack(buffer *out, const char *key, const flow_value *stack)
{
    VEC(const flow_value *) values = {0};
    for (; stack; stack = stack->below)
        VEC_PUSH(NULL, &values, stack);
    buffer type = {0};
    json_open_member(out, key, "[");
    while (values.count) {
        type.size = 0;
        flow_print_value(&type, VEC_POP(&values));
        json_next_item(out);
        json_add_string(out, buffer_text(&type));
    }
    buffer_add_u8(out, ']');
    buffer_free(&type);
    memory_free(values.items);
}

static void add_variables(buffer *out, const char *key, const listed_variable *variables, uint32_t count)
{
    json_open_member(out, key, "[");
    for (uint32_t i = 0; i < count; i++) {
        json_open_object(out);
        json_string_member(out, "name", variables[i].is_named ? variables[i].name : NULL);
        json_string_member(out, "type", variables[i].type);
        buffer_add_u8(out, '}');
    }
    buffer_add_u8(out, ']');
}

static void add_blocks(buffer *out, const flow_method *flow)
{
    json_open_member(out, "blocks", "[");
    for (const flow_block *block = flow->graph.blocks; block < flow->graph.blocks + flow->graph.block_count; block++) {
        open_json_row(out);
        json_number_member(out, "start", block->start);
        json_number_member(out, "end", block->end);
        json_bool_member(out, "reached", block->order != FLOW_NONE);
        json_number_member(out, "loops", block->loop_depth);
        json_open_member(out, "successors", "[");
        for (uint32_t i = 0; i < flow_exit_count(block); i++) {
            if (flow_exit(block, i) < flow->body->code_bytes) {
                json_next_item(out);
                buffer_printf(out, "%u", flow->graph.block_at[flow_exit(block, i)]);
            }
        }
        buffer_add_text(out, "]}");
    }
    buffer_add_u8(out, ']');
}

static void add_regions(buffer *out, const listed_method *method)
{
    json_open_member(out, "regions", "[");
    VEC_EACH (region, &method->regions) {
        open_json_row(out);
        json_string_member(out, "title", region->title);
        json_number_member(out, "start", region->start);
        json_number_member(out, "end", region->end);
        if (*region->title != '.')
            json_number_member(out, "try", region->try_start);
        buffer_add_u8(out, '}');
    }
    buffer_add_u8(out, ']');
}

static void add_instruction(buffer *out, const listed_instruction *instruction)
{
    open_json_row(out);
    json_number_member(out, "offset", instruction->step->instruction.offset);
    json_string_member(out, "opcode", instruction->opcode);
    json_string_member(out, "operand", *instruction->operand ? instruction->operand : NULL);
    add_stack(out, "before", instruction->step->before);
    add_stack(out, "after", instruction->step->after);
    json_number_member(out, "pops", instruction->step->pops);
    json_number_member(out, "pushes", instruction->step->pushes);
    json_string_member(out, "sentence", instruction->sentence);
    json_number_member(out, "block", instruction->block);
    if (instruction->problem)
        json_string_member(out, "problem", instruction->problem);
    if (instruction->line) {
        json_string_member(out, "file", instruction->line->path);
        json_number_member(out, "line", instruction->line->line);
    }
    buffer_add_u8(out, '}');
}

void add_method_members(buffer *out, const listed_method *method)
{
    const flow_method *flow = &method->flow;
    json_string_member(out, "name", method->name);
    json_string_member(out, "signature", method->signature);
    json_number_member(out, "maxstack", flow->body->max_stack);
    json_number_member(out, "depth", flow->max_depth);
    add_variables(out, "arguments", method->variables, flow->graph.argument_count);
    add_variables(out, "locals", method->variables + flow->graph.argument_count, flow->body->local_count);
    add_blocks(out, flow);
    add_regions(out, method);
    json_open_member(out, "instructions", "[");
    for (uint32_t i = 0; i < flow->step_count; i++)
        add_instruction(out, &method->instructions[i]);
    buffer_add_u8(out, ']');
}

void add_machine_code_members(buffer *out, const machine_code *code)
{
    json_string_member(out, "arch", code->architecture);
    json_string_member(out, "tier", code->tier);
    json_bool_member(out, "hooks", code->has_hooks);
    json_number_member(out, "size", code->size_bytes);
    json_open_member(out, "code", "[");
    VEC_EACH (line, &code->lines) {
        open_json_row(out);
        json_number_member(out, "offset", line->offset);
        json_string_member(out, "bytes", line->bytes);
        json_string_member(out, "text", line->text);
        if (line->label)
            json_string_member(out, "label", line->label);
        if (line->comment)
            json_string_member(out, "comment", line->comment);
        if (line->origin)
            json_number_member(out, "il", line->origin->step->instruction.offset);
        if (line->is_for_hooks)
            json_bool_member(out, "hook", true);
        if (line->inlined)
            json_string_member(out, "inlined", line->inlined);
        buffer_add_u8(out, '}');
    }
    buffer_add_u8(out, ']');
}

/* The lines of the method's source file that its instructions span. */
static void add_source_member(buffer *out, lister *l, const listed_method *method)
{
    enum { LINES_BEFORE = 2, LINES_AFTER = 1 };
    const char *path = NULL;
    uint32_t first = UINT32_MAX, last = 0;
    for (uint32_t i = 0; i < method->flow.step_count; i++) {
        const line_start *line = method->instructions[i].line;
        if (!line || (path && strcmp(path, line->path) != 0))
            continue;
        path = line->path;
        first = line->line < first ? line->line : first;
        last = line->end_line > last ? line->end_line : last;
    }
    if (!path || !source_line_text(&l->sources, path, first))
        return;
    first = first > LINES_BEFORE ? first - LINES_BEFORE : 1;
    json_open_member(out, "source", "{");
    json_string_member(out, "file", path);
    json_number_member(out, "first", first);
    VEC(const char *) lines = {0};
    const char *text;
    while (first + lines.count <= last + LINES_AFTER &&
           (text = source_line_text(&l->sources, path, first + lines.count)))
        VEC_PUSH(&l->scratch, &lines, text);
    add_strings_member(out, "lines", lines.items, lines.count);
    buffer_add_u8(out, '}');
}

void add_page_members(buffer *out, lister *l, const listed_method *method, rt_method *compiled)
{
    machine_code code;
    bool is_compiled = compiled && list_machine_code(l, method, compiled, NULL, &code);
    json_open_member(out, "native", "{");
    if (is_compiled)
        add_machine_code_members(out, &code);
    else
        json_string_member(out, "error", rt_last_error().message);
    if (is_compiled && compiled != method->flow.method)
        json_string_member(out, "instance", rt_method_name(compiled).text);
    buffer_add_u8(out, '}');
    add_source_member(out, l, method);
}
