#include "probe/methods.h"

#include "base/diagnostics.h"
#include "base/json.h"
#include "binding/reflection.h"
#include "flow/stack.h"
#include "launch/session.h"
#include "types/units.h"
#include "vm/methods.h"
#include "vm/services.h"
#include "vm/vm.h"

static arena texts; /* under the world's lock */
static ilk_method *_Atomic newest;

/* Returns a permanent copy of the buffer's text, and empties the buffer. */
static const char *keep_text(buffer *text)
{
    const char *kept = arena_copy_text(&texts, buffer_text(text), text->size);
    text->size = 0;
    return kept;
}

static const char *keep_printable(buffer *text, const char *name)
{
    add_printable(text, name, name + strlen(name));
    return keep_text(text);
}

static void name_method(ilk_method *made)
{
    const rt_method *method = made->method;
    buffer text = {0};
    rt_print_method_definition(&text, method);
    made->name = keep_text(&text);
    made->printable_name = keep_printable(&text, made->name);
    json_add_string(&text, made->name);
    made->json_name = keep_text(&text);

    made->parameter_names = ARENA_ARRAY(&texts, const char *, made->signature->parameter_count);
    for (uint32_t i = 0; i < made->signature->parameter_count; i++) {
        const char *name =
            image_string(method->owner->assembly->image, COLUMN_PARAM_NAME, parameter_row(method, (int32_t)i));
        made->parameter_names[i] =
            *name ? keep_printable(&text, name) : arena_printf(&texts, "A_%u", made->signature->has_this + i);
    }
    buffer_free(&text);
}

ilk_method *probe_describe(rt_method *method)
{
    RT_LOCK_SCOPE(vm_world);
    vm_method *owner = vm_method_of(method);
    const rt_signature *signature = rt_method_signature(method);
    if (owner->description || !signature)
        return owner->description;
    rt_keep_unit(NULL, method->unit); /* hooks and tools may keep a description for ever */
    ilk_method *made = vm_allocate_low(sizeof *made);
    *made = (ilk_method){.method = method, .signature = signature, .older = newest};
    name_method(made);
    owner->description = made;
    newest = made;
    return made;
}

const ilk_method *probe_newest_method(void)
{
    return newest;
}

const ilk_method *ilk_find_method(const char *name, int parameter_count)
{
    rt_assembly_walk walk = {.program = session_program};
    for (rt_assembly *assembly; session_is_open() && (assembly = rt_next_assembly(&walk));) {
        for (uint32_t row = 0; (row = rt_next_match(name, assembly, row, NULL));) {
            rt_method *method = rt_method_in_row(assembly, row);
            if (method && (parameter_count < 0 || rt_parameter_count(method) == (uint32_t)parameter_count))
                return probe_describe(method);
        }
    }
    return NULL;
}

const char *ilk_method_name(const ilk_method *method)
{
    return method->name;
}

static void add_types(buffer *out, const char brackets[2], rt_type *const *types, uint32_t count)
{
    buffer_add_u8(out, brackets[0]);
    for (uint32_t i = 0; i < count; i++) {
        buffer_add_text(out, i ? ", " : "");
        flow_print_type(out, types[i]);
    }
    buffer_add_u8(out, brackets[1]);
}

void probe_print_signature(buffer *out, rt_method *method)
{
    const rt_signature *signature = rt_method_signature(method);
    flow_print_type(out, signature->result);
    buffer_add_u8(out, ' ');
    if (token_row(method->owner->token) != 1) {
        flow_print_type(out, method->owner);
        buffer_add_text(out, "::");
    }
    buffer_add_text(out, method->name);
    if (method->argument_count)
        add_types(out, "<>", method->arguments, method->argument_count);
    add_types(out, "()", signature->parameters, signature->parameter_count);
}

const char *ilk_method_signature(const ilk_method *method)
{
    RT_LOCK_SCOPE(vm_world);
    if (!method->signature_text) {
        buffer text = {0};
        probe_print_signature(&text, method->method);
        probe_describe(method->method)->signature_text = keep_text(&text);
        buffer_free(&text);
    }
    return method->signature_text;
}

const ilk_type *ilk_method_owner(const ilk_method *method)
{
    return method->method->owner;
}

bool ilk_method_has_this(const ilk_method *method)
{
    return method->signature->has_this;
}

const ilk_type *ilk_method_result_type(const ilk_method *method)
{
    return method->signature->result;
}

uint32_t ilk_method_parameter_count(const ilk_method *method)
{
    return method->signature->parameter_count;
}

const ilk_type *ilk_method_parameter_type(const ilk_method *method, uint32_t index)
{
    return index < method->signature->parameter_count ? method->signature->parameters[index] : NULL;
}

const char *ilk_method_parameter_name(const ilk_method *method, uint32_t index)
{
    return index < method->signature->parameter_count ? method->parameter_names[index] : NULL;
}

const ilk_type *ilk_method_generic_argument(const ilk_method *method, uint32_t index)
{
    return index < method->method->argument_count ? method->method->arguments[index] : NULL;
}

const uint8_t *ilk_method_il(const ilk_method *method, size_t *size_bytes)
{
    const rt_body *body = rt_method_has_body(method->method) ? rt_method_body(method->method) : NULL;
    *size_bytes = body ? body->code_bytes : 0;
    return body ? body->code : NULL;
}
