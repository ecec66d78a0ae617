#include "probe/step_view.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "binding/source_lines.h"
#include "types/members.h"
#include "vm/objects.h"
#include "vm/threads.h"

#include <stdlib.h>

enum { CODE_COLUMNS = 44, NEARBY_INSTRUCTIONS = 10, SHOWN_CALLS = 100 };

static struct {
    const stepped_method *method;
    const uint8_t *variables;
    uint32_t line;
} last;

static void add_text(buffer *out, const char *text)
{
    add_printable(out, text, text + strlen(text));
}

static void add_instruction(buffer *out, const stepped_instruction *instruction)
{
    if (instruction->line)
        buffer_printf(out, "%5u", instruction->line->line);
    buffer_printf(out, "  IL_%04x  %s", instruction->flow->instruction.offset, instruction->text);
}

static void show_heading(buffer *out, const step_position *at)
{
    const line_start *line = at->instruction->line;
    if (last.method != at->method || last.variables != at->variables) {
        buffer_add_text(out, at->method->title);
        if (vm_thread_id(vm_current_thread()) != 1)
            buffer_printf(out, ", thread %u", vm_thread_id(vm_current_thread()));
        buffer_add_u8(out, '\n');
        last.line = 0;
    }
    bool is_higher_source = line && line->line != last.line && strcasecmp(path_extension(line->path), ".il") != 0;
    const char *source = is_higher_source ? step_source_line(line->path, line->line) : NULL;
    if (source) {
        buffer_add_text(out, "       // ");
        add_text(out, source + strspn(source, " \t"));
        buffer_add_u8(out, '\n');
    }
    last.method = at->method;
    last.variables = at->variables;
    last.line = line ? line->line : last.line;
}

void step_forget_heading(void)
{
    last.method = NULL;
}

void step_show(buffer *out, const step_position *at)
{
    show_heading(out, at);
    size_t start = out->size;
    add_instruction(out, at->instruction);
    size_t width = out->size - start;
    buffer_printf(out, "%*s  [", width < CODE_COLUMNS ? (int)(CODE_COLUMNS - width) : 0, "");
    for (uint32_t i = 0; i < at->step->depth; i++) {
        buffer_add_text(out, i ? ", " : "");
        step_print_briefly(out, at, step_stack_value(at, i));
    }
    buffer_add_u8(out, ']');
    for (uint32_t i = 0; i < at->method->flow.graph.variable_count; i++) {
        buffer_printf(out, "%s%s = ", i ? ", " : "  ", at->method->variable_names[i]);
        step_print_briefly(out, at, step_variable(at, i));
    }
    buffer_add_u8(out, '\n');
}

static void add_type(buffer *out, const rt_type *type, const flow_value *value)
{
    buffer name = {0};
    if (value)
        flow_print_value(&name, value);
    else
        flow_print_type(&name, type);
    add_text(out, buffer_text(&name));
    buffer_free(&name);
}

void step_show_stack(buffer *out, const step_position *at)
{
    uint32_t depth = at->step->depth;
    buffer_add_text(out, depth ? "" : "  the stack is empty\n");
    for (uint32_t distance = 0; distance < depth; distance++) {
        buffer_printf(out, "  $%u: ", distance);
        add_type(out, NULL, flow_peek(at->instruction->flow->before, distance));
        buffer_add_text(out, " = ");
        step_print_briefly(out, at, step_stack_value(at, depth - 1 - distance));
        buffer_add_u8(out, '\n');
    }
}

static void show_variables(buffer *out, const step_position *at, uint32_t first, uint32_t end)
{
    buffer_add_text(out, first < end ? "" : "  there are none\n");
    for (uint32_t i = first; i < end; i++) {
        buffer_printf(out, "  %s: ", at->method->variable_names[i]);
        add_type(out, step_variable(at, i).type, NULL);
        buffer_add_text(out, " = ");
        step_print_briefly(out, at, step_variable(at, i));
        buffer_add_u8(out, '\n');
    }
}

void step_show_arguments(buffer *out, const step_position *at)
{
    show_variables(out, at, 0, at->method->flow.graph.argument_count);
}

void step_show_locals(buffer *out, const step_position *at)
{
    show_variables(out, at, at->method->flow.graph.argument_count, at->method->flow.graph.variable_count);
}

void step_show_calls(buffer *out, const step_position *at)
{
    (void)at;
    vm_frame frames[SHOWN_CALLS];
    size_t count = vm_current_frames(frames, SHOWN_CALLS);
    arena scratch = {0};
    for (size_t i = 0; i < count && i < SHOWN_CALLS; i++) {
        buffer_printf(out, "  #%zu  ", i);
        add_text(out, rt_method_name(frames[i].method).text);
        buffer_printf(out, " at IL_%04x", frames[i].il_offset);
        line_start line = line_of_frame(&scratch, &frames[i]);
        if (line.path)
            add_text(out, arena_printf(&scratch, ", %s:%u", path_name(line.path), line.line));
        buffer_add_u8(out, '\n');
    }
    if (count > SHOWN_CALLS)
        buffer_printf(out, "  and %zu more\n", count - SHOWN_CALLS);
    arena_free(&scratch);
}

void step_show_code(buffer *out, const step_position *at)
{
    uint32_t current = (uint32_t)(at->instruction - at->method->instructions);
    uint32_t first = current > NEARBY_INSTRUCTIONS ? current - NEARBY_INSTRUCTIONS : 0;
    for (uint32_t i = first; i < at->method->flow.step_count && i <= first + 2 * NEARBY_INSTRUCTIONS; i++) {
        buffer_add_text(out, i == current ? "=>" : "  ");
        add_instruction(out, &at->method->instructions[i]);
        buffer_add_u8(out, '\n');
    }
}

/* Expressions. On an error, each function below appends a message and returns a value with no type. */

static step_value refuse(buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);

static step_value refuse(buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
    return (step_value){0};
}

static bool parse_number(const char *text, unsigned long *number)
{
    char *end;
    *number = strtoul(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

static step_value find_name(buffer *out, const step_position *at, const char *name)
{
    unsigned long distance;
    if (*name == '$' && parse_number(name + 1, &distance))
        return distance < at->step->depth
                   ? step_stack_value(at, at->step->depth - 1 - (uint32_t)distance)
                   : refuse(out, "there is no %s: the stack's depth is %u", name, at->step->depth);
    spelling_guess guess = {.misspelt = name};
    for (uint32_t i = 0; i < at->method->flow.graph.variable_count; i++) {
        if (strcmp(at->method->variable_names[i], name) == 0)
            return step_variable(at, i);
        guess_offer(&guess, at->method->variable_names[i]);
    }
    refuse(out, "%s has no argument or local '%s'", at->method->title, name);
    return guess.best ? refuse(out, "; did you mean '%s'?", guess.best) : (step_value){0};
}

/* Follows pointers and references, to the object or struct whose parts can be named. */
static step_value open_value(buffer *out, step_value value)
{
    bool is_pointer = value.type->kind == RT_BYREF;
    if (!is_pointer && !rt_is_reference(value.type))
        return value;
    const void *target = *(const void *const *)value.address;
    if (!target)
        return refuse(out, "a null has no fields or elements");
    if (is_pointer)
        return open_value(out, (step_value){value.type->element, target});
    const rt_type *type = rt_type_of(target);
    return (step_value){type, type->is_value_type ? (const gc_object *)target + 1 : target};
}

static step_value find_field(buffer *out, step_value holder, const char *name)
{
    const rt_field *field = rt_find_field((rt_type *)holder.type, name);
    if (!field || field->is_static)
        return refuse(out, "%s has no instance field '%s'", rt_type_name(holder.type).text, name);
    return (step_value){field->type, (const uint8_t *)holder.address + field->offset};
}

static step_value find_element(buffer *out, step_value holder, const char *index_text)
{
    if (!holder.type->rank)
        return refuse(out, "%s is not an array", rt_type_name(holder.type).text);
    const rt_array *array = holder.address;
    unsigned long index;
    if (!parse_number(index_text, &index) || index >= (unsigned long)array->length)
        return refuse(out, "'%s' is not an index of an array whose length is %d", index_text, array->length);
    return (step_value){holder.type->element, vm_array_element(array, index)};
}

static step_value evaluate(arena *scratch, buffer *out, const step_position *at, const char *text)
{
    size_t length = strcspn(text, ".[");
    step_value value = find_name(out, at, arena_copy_text(scratch, text, length));
    for (text += length; *text && value.type; text += length) {
        bool is_field = *text == '.';
        length = strcspn(text + 1, is_field ? ".[" : "]");
        if (!is_field && (*text != '[' || text[length + 1] != ']'))
            return refuse(out, "'%s' is neither .field nor [index]", text);
        const char *part = arena_copy_text(scratch, text + 1, length);
        length += is_field ? 1 : 2;
        value = open_value(out, value);
        if (value.type)
            value = is_field ? find_field(out, value, part) : find_element(out, value, part);
    }
    return value;
}

bool step_show_expression(buffer *out, const step_position *at, const char *expression)
{
    arena scratch = {0};
    step_value value = evaluate(&scratch, out, at, expression);
    arena_free(&scratch);
    if (!value.type)
        return false;
    probe_printer printer = probe_brief_printer(out, at->method->method);
    printer.item_limit = 100;
    printer.char_limit = 10000;
    printer.opens_objects = true;
    buffer_printf(out, "  %s = ", expression);
    probe_print_value(printer, value.type, value.address);
    buffer_add_u8(out, '\n');
    return true;
}
