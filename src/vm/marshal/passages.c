#include "vm/marshal/passages.h"

#include "format/image.h"

typedef struct planner {
    il_builder *il;
    const marshal_options *options;
    const rt_signature *managed;
    bool is_callback;
    call_plan *plan;
} planner;

static bool refuse_call(const planner *pl, const char *what, const char *reason)
{
    il_throw_new(pl->il, "System.Runtime.InteropServices.MarshalDirectiveException",
                 arena_printf(&pl->il->scratch, "ilk cannot marshal %s %s%s%s", what,
                              pl->options->declaration ? rt_method_name(pl->options->declaration).text : "a calli",
                              reason ? ": " : "", reason ? reason : ""));
    return false;
}

static uint32_t parameter_row(const planner *pl, uint32_t position)
{
    return pl->options->declaration ? abi_parameter_row(pl->options->declaration, position) : 0;
}

static rt_type *declared_type(const planner *pl, uint32_t position)
{
    return position ? pl->managed->parameters[position - 1] : pl->managed->result;
}

static bool refuse(const planner *pl, uint32_t position, const char *reason)
{
    arena *a = &pl->il->scratch;
    const char *name = image_string(pl->options->assembly->image, COLUMN_PARAM_NAME, parameter_row(pl, position));
    const char *role = !position ? "the result"
                       : *name   ? arena_printf(a, "the parameter '%s'", name)
                                 : arena_printf(a, "parameter %u", position);
    return refuse_call(pl, arena_printf(a, "a %s as %s of", rt_type_name(declared_type(pl, position)).text, role),
                       reason);
}

static abi_marshalled declared_value(const planner *pl, rt_type *type, uint32_t position)
{
    const marshal_options *options = pl->options;
    if (!options->declaration)
        return (abi_marshalled){type, .is_verbatim = abi_is_marshalling_disabled(options->assembly)};
    abi_marshalled value = abi_marshalled_parameter(options->declaration, type, position, options->is_unicode);
    if (value.native_type == ABI_NATIVE_CUSTOM && conversion_policy()->ignores_own_marshalers &&
        rt_is_in_class_library(options->assembly))
        value.native_type = ABI_NATIVE_DEFAULT;
    return value;
}

static void choose_direction(const planner *pl, passage *p, uint32_t position)
{
    uint32_t flags = image_cell(pl->options->assembly->image, COLUMN_PARAM_FLAGS, parameter_row(pl, position));
    bool is_stated = flags & (PARAM_ATTR_IN | PARAM_ATTR_OUT);
    bool returns_by_default = p->type->kind == RT_BYREF || p->conversion->form == ABI_FORM_BUILDER;
    p->copies_in = position && (!is_stated || flags & PARAM_ATTR_IN);
    p->copies_out = !position || (is_stated ? flags & PARAM_ATTR_OUT : returns_by_default);
}

static passage_route route_of_value(const planner *pl, const passage *p, uint32_t position)
{
    const conversion *c = p->conversion;
    bool goes_to_c = pl->is_callback == !position;
    if (c->is_blittable || (c->form == ABI_FORM_BOOL && c->in_c.kind != RT_I2))
        return PASSAGE_DIRECT;
    if (c->form == ABI_FORM_ANSI_CHAR && conversion_policy()->is_ansi_char_latin1)
        return PASSAGE_DIRECT;
    if (!position)
        return PASSAGE_VALUE;
    bool has_contents = c->form == ABI_FORM_ANY || c->methods->contents;
    if (goes_to_c && (c->form == ABI_FORM_STRING || c->form == ABI_FORM_DELEGATE ||
                      (has_contents && c->target && c->target->is_blittable)))
        return PASSAGE_LENT;
    return has_contents ? PASSAGE_CONTENTS : PASSAGE_VALUE;
}

static passage_route route_of_byref(const passage *p, abi_marshalled value)
{
    if (value.native_type == ABI_NATIVE_WRITABLE_STRING && p->conversion->form == ABI_FORM_STRING)
        return PASSAGE_TEXT;
    return p->conversion->is_blittable ? PASSAGE_DIRECT : PASSAGE_VARIABLE;
}

static rt_type *native_type_of(const planner *pl, const passage *p, uint32_t position)
{
    const conversion *c = p->conversion;
    /* C's default promotions. Small integers are widened whenever they are passed. */
    if (position > pl->managed->fixed_count && p->type->kind == RT_R4)
        return rt_primitive(vm_world, RT_R8);
    if (p->type->kind == RT_BYREF || c->form >= ABI_FORM_BYREF || passage_is_converted_struct(p))
        return rt_primitive(vm_world, RT_I);
    if (c->is_blittable ||
        (p->route == PASSAGE_DIRECT && c->form == ABI_FORM_ANSI_CHAR && pl->is_callback == !position))
        return p->type;
    return rt_primitive(vm_world, c->in_c.kind);
}

/* Why a value that has a form in C still cannot be passed in this position; NULL if it can. */
static const char *obstacle(const planner *pl, const passage *p, uint32_t position)
{
    const conversion *c = p->conversion;
    bool is_byref = p->type->kind == RT_BYREF, is_argument = position && !pl->is_callback;
    if (is_byref && p->route != PASSAGE_DIRECT && !position && !pl->plan->checks_status)
        return "nothing could keep the converted value";
    if (!position && pl->plan->checks_status && c->form == ABI_FORM_STRUCT &&
        c->type->assembly != rt_core_assembly(vm_world))
        return "with PreserveSig = false, a struct must be an out parameter";
    if ((c->form == ABI_FORM_ANY || !c->methods->read) && (is_byref || !is_argument))
        return "it can only be passed to C, by value";
    if (pl->is_callback && (passage_is_handle(p) || p->route == PASSAGE_TEXT))
        return "a callback cannot take or give one";
    if (passage_is_handle(p) && c->type->is_abstract && (!position || (is_byref && p->copies_out)))
        return "it is abstract, so none can be made for what C gives";
    if (c->form == ABI_FORM_ARRAY && (!position || (c->type->kind == RT_ARRAY && (is_byref || !is_argument))))
        return "its length would not be known";
    return NULL;
}

static bool plan_length(const planner *pl, passage *p, abi_marshalled value, uint32_t position)
{
    p->has_length = value.has_count || value.has_counter;
    p->length = value.count;
    bool comes_from_c =
        pl->is_callback ? p->copies_in || p->route == PASSAGE_CONTENTS : p->copies_out && p->route == PASSAGE_VARIABLE;
    if (!value.has_counter || !comes_from_c)
        return true;
    const rt_type *counter =
        value.counter < pl->managed->parameter_count ? pl->managed->parameters[value.counter] : NULL;
    counter = counter && counter->kind == RT_BYREF ? counter->element : counter;
    if (!counter || counter->kind < RT_I1 || counter->kind > RT_U || counter->kind == RT_R4 || counter->kind == RT_R8)
        return refuse(pl, position, "its SizeParamIndex names no parameter that is an integer");
    p->counter = value.counter + 1;
    pl->plan->passages[p->counter].is_counter = true;
    return true;
}

/* `position` is the declared one, so it is 0 even for a result that is passed last because C returns an HRESULT. */
static bool plan_passage(const planner *pl, passage *p, rt_type *type, uint32_t position)
{
    abi_marshalled value = declared_value(pl, type, position);
    if (abi_refused_clause(value))
        return refuse(pl, position,
                      arena_printf(&pl->il->scratch, "UnmanagedType.%s needs COM", abi_refused_clause(value)));
    if (abi_form_of(value) == ABI_FORM_BYREF)
        value.type = type->element;
    p->type = type;
    p->conversion = conversion_plan(value, pl->options->assembly);
    if (!p->conversion)
        return refuse(pl, position, value.is_verbatim ? "its assembly has DisableRuntimeMarshalling" : NULL);
    choose_direction(pl, p, position);
    p->route = type->kind == RT_BYREF ? route_of_byref(p, value) : route_of_value(pl, p, position);
    p->native_type = native_type_of(pl, p, position);
    pl->plan->is_staged |= passage_is_staged(p);
    const char *reason = obstacle(pl, p, position);
    if (reason)
        return refuse(pl, position, reason);
    return p->conversion->form != ABI_FORM_ARRAY || plan_length(pl, p, value, position);
}

static bool plan_result(const planner *pl)
{
    call_plan *plan = pl->plan;
    rt_type *result = pl->managed->result;
    if (!plan->checks_status)
        return plan_passage(pl, plan->passages, result, 0);
    rt_type *status = rt_primitive(vm_world, RT_I4);
    plan->passages[0] = (passage){PASSAGE_DIRECT, conversion_plan((abi_marshalled){.type = status}, NULL), status,
                                  .native_type = status};
    if (result->kind == RT_BYREF)
        return refuse(pl, 0, NULL);
    return result->kind == RT_VOID || plan_passage(pl, &plan->passages[plan->passage_count++], rt_byref_to(result), 0);
}

static bool plan_passages(const planner *pl)
{
    const marshal_options *options = pl->options;
    if ((options->sets_last_error || options->returns_hresult) && abi_is_marshalling_disabled(options->assembly))
        return refuse_call(pl, "a call of",
                           "under DisableRuntimeMarshalling, it can have neither SetLastError nor PreserveSig = false");
    for (uint32_t position = 1; position <= pl->managed->parameter_count; position++)
        if (!plan_passage(pl, &pl->plan->passages[position], declared_type(pl, position), position))
            return false;
    return plan_result(pl);
}

static void make_native_signature(const planner *pl)
{
    call_plan *plan = pl->plan;
    abi_c_type *c_structs = rt_allocate_in(vm_world, pl->il->unit, plan->passage_count + 1, sizeof *c_structs);
    plan->native = (rt_signature){
        .result = plan->passage_count ? plan->passages[0].native_type : rt_primitive(vm_world, RT_VOID),
        .parameters = ARENA_ARRAY(&pl->il->scratch, rt_type *, plan->passage_count + 1),
        .is_unmanaged = true,
        .is_stdcall = pl->options->is_stdcall,
        .c_structs = c_structs,
    };
    for (uint32_t position = 0; position < plan->passage_count; position++) {
        const passage *p = &plan->passages[position];
        if (passage_is_converted_struct(p))
            c_structs[position] = p->conversion->in_c;
        if (position)
            plan->native.parameters[plan->native.parameter_count++] = p->native_type;
    }
}

const call_plan *plan_call(il_builder *il, const marshal_options *options, bool is_callback)
{
    planner pl = {il, options, options->signature, is_callback,
                  rt_allocate_in(vm_world, il->unit, 1, sizeof(call_plan))};
    uint32_t count = pl.managed->parameter_count + 1;
    *pl.plan = (call_plan){.passages = rt_allocate_in(vm_world, il->unit, count + 1, sizeof(passage)),
                           .passage_count = count,
                           .declared_count = count,
                           .checks_status = options->returns_hresult,
                           .sets_last_error = options->sets_last_error};
    if (!plan_passages(&pl))
        pl.plan->passage_count = 0;
    make_native_signature(&pl);
    return pl.plan;
}
