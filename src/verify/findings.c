/* Putting findings into words, and passing them on. */
#include "verify/judge.h"

void verifier_report(verifier *v, ilk_severity severity, verify_place place, const char *owner, const char *message)
{
    v->error_count += severity == ILK_ERROR;
    if (severity == ILK_ERROR || !v->options.omits_warnings)
        v->listener.report(v->listener.context, &(verify_finding){severity, place, owner, message});
}

bool verifier_is_first_report(verifier *v, const char *text)
{
    uint32_t hash = hash_text(0, text);
    HASH_EACH_MATCH (probe, &v->said_index, hash)
        if (strcmp(v->said.items[probe.index], text) == 0)
            return false;
    const char *kept = arena_copy_text(&v->memory, text, strlen(text));
    hash_insert(&v->memory, &v->said_index, hash, v->said.count);
    VEC_PUSH(&v->memory, &v->said, kept);
    return true;
}

void verifier_free(verifier *v)
{
    arena_free(&v->memory);
}

const char *type_text(const judge *j, const rt_type *type)
{
    buffer text = {0};
    flow_print_type(&text, type);
    return take_text(j->scratch, &text);
}

const char *value_text(const judge *j, const flow_value *value)
{
    buffer text = {0};
    flow_print_value(&text, value);
    return take_text(j->scratch, &text);
}

const char *place_text(const judge *j, uint32_t offset)
{
    const verify_listener *listener = &j->run->listener;
    uint32_t line =
        listener->line_of ? listener->line_of(listener->context, (verify_place){j->m.method->token, offset}) : 0;
    return line ? arena_printf(j->scratch, "line %u", line) : arena_printf(j->scratch, "IL_%04x", offset);
}

const char *member_text(const judge *j)
{
    rt_member member = j->step->member;
    if (member.field)
        return arena_printf(j->scratch, "%s::%s", rt_type_name(member.field->owner).text, member.field->name);
    return member.method ? arena_printf(j->scratch, "%s", rt_method_name(member.method).text)
                         : type_text(j, member.type);
}

static void print_origin(buffer *out, const judge *j, const flow_value *value)
{
    const flow_step *source = &j->m.steps[value->pushed_by];
    const char *place = place_text(j, source->instruction.offset);
    flow_print_value(out, value);
    if (value->traits & FLOW_CAUGHT)
        buffer_printf(out, " caught at %s", place);
    else
        buffer_printf(out, " from %s at %s", op_name(source), place);
    if (value->traits & FLOW_MERGED)
        buffer_add_text(out, " or another path");
}

const char *stack_text(const judge *j, const flow_value *stack)
{
    enum { SHOWN_LIMIT = 8 };
    if (!stack)
        return "nothing";
    buffer text = {0};
    uint32_t shown = stack->depth < SHOWN_LIMIT ? stack->depth : SHOWN_LIMIT;
    buffer_add_u8(&text, '[');
    if (shown < stack->depth)
        buffer_printf(&text, "%u more, ", stack->depth - shown);
    while (shown-- > 0) {
        print_origin(&text, j, flow_peek(stack, shown));
        buffer_add_text(&text, shown ? ", " : "]");
    }
    return take_text(j->scratch, &text);
}

void seek_step(judge *j, uint32_t offset)
{
    uint32_t first = 0;
    for (uint32_t end = j->m.step_count; end - first > 1;) {
        uint32_t middle = first + (end - first) / 2;
        if (j->m.steps[middle].instruction.offset <= offset)
            first = middle;
        else
            end = middle;
    }
    j->step = &j->m.steps[first];
    j->has_blamed_step = false;
}

static PRINTF_LIKE(4, 0) void blame_step(judge *j, flow_grade grade, bool shows_stack, const char *format,
                                         va_list arguments)
{
    if (j->is_in_dead_code && grade > FLOW_UNPORTABLE)
        grade = FLOW_UNPORTABLE;
    if (!cares_for(j, grade) || j->has_lost_track || (j->has_blamed_step && grade < FLOW_UNPORTABLE))
        return;
    j->has_blamed_step = true;
    buffer text = {0};
    if (grade == FLOW_UNSAFE)
        buffer_add_text(&text, VERIFY_UNSAFE_OPENING);
    buffer_vprintf(&text, format, arguments);
    if (grade == FLOW_UNPORTABLE)
        buffer_add_text(&text,
                        j->is_in_dead_code ? " (nothing reaches this, but .NET refuses it)" : ONLY_DOTNET_REFUSES);
    if (shows_stack)
        buffer_printf(&text, "; the stack holds %s", stack_text(j, j->step->before));
    verifier_report(j->run, severity_of(j->run, grade), (verify_place){j->m.method->token, j->step->instruction.offset},
                    rt_method_name(j->m.method).text, buffer_text(&text));
    buffer_free(&text);
}

void report_finding(judge *j, flow_grade grade, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    blame_step(j, grade, false, format, arguments);
    va_end(arguments);
}

void refuse_as(judge *j, rt_error_kind kind, const char *format, ...)
{
    if (j->run->error_count == 0)
        j->run->refusal = kind;
    va_list arguments;
    va_start(arguments, format);
    blame_step(j, FLOW_INVALID, false, format, arguments);
    va_end(arguments);
}

void report_with_stack(judge *j, flow_grade grade, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    blame_step(j, grade, true, format, arguments);
    va_end(arguments);
}
