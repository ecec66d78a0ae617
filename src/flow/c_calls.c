#include "flow/c_calls.h"

#include "abi/marshalled.h"
#include "base/utf8.h"
#include "format/flags.h"
#include "format/image.h"
#include "types/world.h"

static uint32_t import_row(const rt_method *method)
{
    bool is_import = method && method->attributes & METHOD_ATTR_PINVOKE;
    return is_import ? image_find(method->owner->assembly->image, COLUMN_IMPL_MAP_MEMBER, method->token) : 0;
}

const char *flow_import_name(const rt_method *method)
{
    uint32_t row = import_row(method);
    const char *entry = row ? image_string(method->owner->assembly->image, COLUMN_IMPL_MAP_IMPORT_NAME, row) : NULL;
    return entry && !*entry ? method->name : entry;
}

static uint32_t import_flags(const rt_method *method)
{
    return method ? image_cell(method->owner->assembly->image, COLUMN_IMPL_MAP_FLAGS, import_row(method)) : 0;
}

static bool is_unicode(const rt_method *method)
{
    return (import_flags(method) & PINVOKE_CHAR_SET_MASK) == PINVOKE_UNICODE;
}

static bool describe_item(arena *a, const rt_assembly *caller, rt_method *method, rt_type *type, uint32_t position,
                          abi_item *item)
{
    buffer text = {0};
    flow_print_type(&text, type);
    *item = (abi_item){.type_text = arena_printf(a, "%s", buffer_text(&text))};
    buffer_free(&text);
    abi_marshalled value = {type, .is_verbatim = method || abi_is_marshalling_disabled(caller)};
    if (import_row(method))
        value = abi_marshalled_parameter(method, type, position, is_unicode(method));
    else if (method && type && (rt_is_reference(type) || type->kind == RT_BYREF))
        value.type = rt_primitive(type->assembly->world, RT_U); /* a managed method converts nothing */
    else if (method && type && type->kind == RT_STRUCT)
        value.is_verbatim = rt_load_layout(type) && !type->value.reference_count;
    if (method) {
        const char *name =
            image_string(method->owner->assembly->image, COLUMN_PARAM_NAME, abi_parameter_row(method, position));
        item->name = *name ? name : NULL;
    }
    ABI_EACH_ARCHITECTURE (architecture) {
        if (type && abi_c_type_marshalled(abi_convention_of(architecture), value, &item->types[architecture]))
            continue;
        rt_fail(RT_NOT_SUPPORTED, "%s has no form in C, and is the type of %s", item->type_text,
                !position    ? "the result"
                : item->name ? arena_printf(a, "the parameter '%s'", item->name)
                             : arena_printf(a, "parameter %u", position));
        return false;
    }
    return true;
}

static const char *title_of(arena *a, const abi_prototype *prototype, uint32_t fixed_count)
{
    buffer list = {0};
    for (uint32_t i = 0; i <= prototype->arguments.count; i++) {
        if (prototype->is_variadic && i == fixed_count)
            buffer_add_text(&list, list.size ? ", ..." : "...");
        if (i < prototype->arguments.count)
            buffer_printf(&list, "%s%s", list.size ? ", " : "", prototype->arguments.items[i].type_text);
    }
    const char *title = arena_printf(a, "%s %s(%s)", prototype->result.type_text, prototype->name, buffer_text(&list));
    buffer_free(&list);
    return title;
}

/* Describes a function without applying C's default promotions. For calli, `caller` is the calling assembly. */
static bool describe_unpromoted(arena *a, const rt_assembly *caller, rt_method *method, const rt_signature *signature,
                                abi_prototype *out)
{
    const char *entry = flow_import_name(method);
    *out = (abi_prototype){.name = entry    ? entry
                                   : method ? method->name
                                            : "calli",
                           .is_variadic = signature->is_vararg,
                           .is_stdcall = (import_flags(method) & PINVOKE_CONVENTION_MASK) == PINVOKE_STDCALL};
    if (!describe_item(a, caller, method, signature->result, 0, &out->result))
        return false;
    if (signature->has_this)
        VEC_PUSH(a, &out->arguments, abi_scalar_item(RT_U, "this"));
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        abi_item item;
        if (!describe_item(a, caller, method, signature->parameters[i], i + 1, &item))
            return false;
        VEC_PUSH(a, &out->arguments, item);
    }
    out->title = title_of(a, out, signature->has_this + signature->fixed_count);
    return true;
}

static void promote_extras(abi_prototype *prototype, const rt_signature *signature)
{
    for (uint32_t i = signature->has_this + signature->fixed_count; i < prototype->arguments.count; i++)
        abi_promote(&prototype->arguments.items[i]);
}

static void describe_status(arena *a, const rt_method *method, abi_prototype *prototype)
{
    if (!import_row(method) || !abi_returns_hresult(method))
        return;
    if (prototype->result.types[0].kind != RT_VOID)
        VEC_PUSH(a, &prototype->arguments, abi_scalar_item(RT_U, arena_printf(a, "%s&", prototype->result.type_text)));
    prototype->result = abi_scalar_item(RT_I4, "HRESULT");
}

bool flow_describe_function(arena *a, rt_method *method, const rt_signature *signature, abi_prototype *out)
{
    if (!describe_unpromoted(a, NULL, method, signature, out))
        return false;
    promote_extras(out, signature);
    describe_status(a, method, out);
    return true;
}

/* The text of a string literal as C would see it: in UTF-8, and up to the first NUL. */
static const char *literal_text(arena *a, const image *img, uint32_t token)
{
    enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_BITS = 10, FIRST_PAIRED = 0x10000 };
    buffer text = {0};
    for (cursor c = cursor_over(image_user_string(img, token)); c.left >= sizeof(uint16_t);) {
        uint32_t unit = cursor_u16(&c);
        if (unit >= HIGH_SURROGATE && unit < LOW_SURROGATE)
            unit = FIRST_PAIRED + ((unit - HIGH_SURROGATE) << SURROGATE_BITS) + cursor_u16(&c) % (1 << SURROGATE_BITS);
        utf8_add(&text, unit);
    }
    const char *kept = arena_printf(a, "%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static void note_constant(arena *a, const flow_method *analysis, const cil_instruction *load, abi_item *item)
{
    abi_c_type type = item->types[0];
    if (load->op == CIL_LDSTR && !analysis->body->handles)
        item->string = literal_text(a, analysis->method->owner->assembly->image, load->token);
    else if ((load->op == CIL_LDC_R4 || load->op == CIL_LDC_R8) && abi_c_is_float(type))
        abi_set_float(item, load->op == CIL_LDC_R4 ? load->float32 : load->float64);
    else if ((load->op == CIL_LDC_I4 || load->op == CIL_LDC_I8) && !abi_c_is_float(type) && type.kind != RT_STRUCT)
        abi_set_integer(item, load->integer);
}

bool flow_describe_call(arena *a, const flow_method *analysis, const flow_step *step, abi_prototype *out)
{
    if (!describe_unpromoted(a, analysis->method->owner->assembly, step->member.method, step->signature, out))
        return false;
    uint32_t depth = out->arguments.count + (step->instruction.op == CIL_CALLI);
    VEC_EACH (item, &out->arguments) {
        const flow_value *value = flow_peek(step->before, --depth);
        if (value->kind != FLOW_UNKNOWN && !(value->traits & (FLOW_MERGED | FLOW_CAUGHT)))
            note_constant(a, analysis, &analysis->steps[value->pushed_by].instruction, item);
        if (is_unicode(step->member.method))
            item->string = NULL;
    }
    promote_extras(out, step->signature);
    describe_status(a, step->member.method, out);
    return true;
}
