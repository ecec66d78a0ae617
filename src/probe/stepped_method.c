#include "probe/stepped_method.h"

#include "base/diagnostics.h"
#include "base/source_cache.h"
#include "binding/source_lines.h"
#include "dis/excerpt.h"
#include "launch/session.h"
#include "probe/methods.h"
#include "types/dynamic.h"
#include "vm/objects.h"
#include "vm/vm.h"

typedef struct assembly_excerpts {
    const rt_assembly *assembly;
    excerpter *excerpts;
} assembly_excerpts;

static struct {
    arena memory;
    VEC(stepped_method *) methods;
    hash_table index;
    VEC(assembly_excerpts) assemblies;
    source_cache sources;
} known;

static excerpter *excerpts_of(const rt_assembly *assembly)
{
    VEC_EACH (entry, &known.assemblies)
        if (entry->assembly == assembly)
            return entry->excerpts;
    VEC_PUSH(&known.memory, &known.assemblies, (assembly_excerpts){assembly, excerpt_open(assembly->image)});
    return VEC_LAST(&known.assemblies).excerpts;
}

static const char *keep_printable(const char *text)
{
    buffer printable = {0};
    add_printable(&printable, text, text + strlen(text));
    const char *kept = arena_copy_text(&known.memory, buffer_text(&printable), printable.size);
    buffer_free(&printable);
    return kept;
}

static void name_variables(stepped_method *m, const method_debug_info *symbols)
{
    const flow_graph *graph = &m->flow.graph;
    const ilk_method *described = probe_describe(m->method);
    uint32_t has_this = described->signature->has_this;
    m->variable_names = ARENA_ARRAY(&known.memory, const char *, graph->variable_count);
    for (uint32_t i = 0; i < graph->argument_count; i++)
        m->variable_names[i] = i < has_this ? "this" : described->parameter_names[i - has_this];
    for (uint32_t slot = 0; slot < symbols->local_count; slot++) {
        const char *name = symbols->local_names[slot];
        m->variable_names[graph->argument_count + slot] =
            name ? keep_printable(name) : arena_printf(&known.memory, "V_%u", slot);
    }
}

/* Names a dynamic method's operand, whose token refers to a handle rather than to the module's metadata. */
static const char *name_handle(arena *a, const rt_body *body, uint32_t token)
{
    const rt_handle *handle = rt_resolve_handle(body, token);
    rt_member member = handle ? handle->member : (rt_member){0};
    buffer out = {0};
    if (member.method)
        rt_print_method(&out, member.method);
    else if (member.field)
        buffer_printf(&out, "%s::%s", rt_type_name(member.field->owner).text, member.field->name);
    else if (member.type)
        rt_print_type(&out, member.type);
    else if (handle && handle->literal)
        vm_print_string(&out, handle->literal);
    return take_text(a, &out);
}

static void list_instructions(stepped_method *m, const method_debug_info *symbols)
{
    arena *a = &known.memory;
    excerpter *excerpts = excerpts_of(m->method->owner->assembly);
    excerpt_enter(excerpts, m->method->token, symbols);
    m->instructions = ARENA_ARRAY(a, stepped_instruction, m->flow.step_count);
    m->by_offset = ARENA_ARRAY(a, const stepped_instruction *, m->flow.body->code_bytes);
    const line_start *line = NULL;
    for (uint32_t i = 0, next_line = 0; i < m->flow.step_count; i++) {
        const flow_step *step = &m->flow.steps[i];
        while (next_line < symbols->lines.count &&
               symbols->lines.items[next_line].il_offset <= step->instruction.offset)
            line = &symbols->lines.items[next_line++];
        m->by_offset[step->instruction.offset] = &m->instructions[i];
        cil_instruction written;
        (void)cil_decode(flow_code(m->flow.body), step->instruction.offset, &written);
        const char *operand = m->method->is_dynamic && cil_has_token(written.op)
                                  ? name_handle(a, m->flow.body, written.token)
                                  : excerpt_operand(a, excerpts, &written);
        const char *text = arena_printf(a, "%s%s%s", cil_ops[written.op].name, *operand ? " " : "", operand);
        m->instructions[i] =
            (stepped_instruction){step, keep_printable(text), line && line->line != HIDDEN_LINE ? line : NULL};
    }
}

const stepped_method *stepped_method_of(rt_method *method)
{
    uint32_t hash = hash_pointer(0, method);
    HASH_EACH_MATCH (probe, &known.index, hash)
        if (known.methods.items[probe.index]->method == method)
            return known.methods.items[probe.index];

    arena *a = &known.memory;
    stepped_method *m = ARENA_NEW(a, stepped_method);
    *m = (stepped_method){.method = method, .index = known.methods.count};
    if (!probe_describe(method) || !flow_analyse(a, method, &m->flow))
        return NULL;
    m->title = keep_printable(rt_method_name(method).text);
    method_debug_info symbols =
        debug_info_of_method(a, symbols_of(method->owner->assembly), method->token, m->flow.body->local_count);
    name_variables(m, &symbols);
    list_instructions(m, &symbols);
    hash_insert(a, &known.index, hash, known.methods.count);
    VEC_PUSH(a, &known.methods, m);
    return m;
}

const stepped_instruction *stepped_instruction_at(const stepped_method *method, uint32_t il_offset)
{
    return il_offset < method->flow.body->code_bytes ? method->by_offset[il_offset] : NULL;
}

step_value step_variable(const step_position *at, uint32_t index)
{
    const jit_value *variable = &at->step->variables[index];
    return (step_value){variable->type, at->variables + variable->offset};
}

/* The JIT knows a stack value's location and size, and the flow analysis knows its type. */
step_value step_stack_value(const step_position *at, uint32_t index)
{
    const jit_value *held = &at->step->stack[index];
    const flow_value *meant = flow_peek(at->instruction->flow->before, at->step->depth - 1 - index);
    const rt_type *type = held->type;
    if (type->kind != RT_STRUCT && type->value.size_bytes == sizeof(void *)) {
        rt_type *address = rt_primitive(vm_world, RT_I);
        if (meant->kind == FLOW_OBJECT)
            type = rt_core_type(vm_world, RT_CORE_OBJECT);
        else if (meant->kind == FLOW_BYREF)
            type = meant->type ? rt_byref_to(meant->type) : rt_pointer_to(address);
        else if (meant->kind == FLOW_NATIVE_INT || rt_is_reference(type))
            type = meant->type && meant->type->kind >= RT_POINTER ? meant->type : address;
    }
    return (step_value){type, at->stack + held->offset};
}

void step_print_briefly(buffer *out, const step_position *at, step_value value)
{
    probe_print_value(probe_brief_printer(out, at->method->method), value.type, value.address);
}

const char *step_source_line(const char *path, uint32_t number)
{
    known.sources.program_path = session_options->path;
    return source_line_text(&known.sources, path, number);
}
