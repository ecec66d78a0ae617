#include "verify/annotations.h"

#include "abi/marshalled.h"
#include "format/signature.h"
#include "verify/judge.h"

#define CODE_ANALYSIS "System.Diagnostics.CodeAnalysis"

static bool has_required_modifier(const rt_method *method, uint32_t position, const char *name_space, const char *name)
{
    const rt_assembly *assembly = method->owner->assembly;
    cursor bytes = cursor_over(image_blob(assembly->image, COLUMN_METHOD_DEF_SIGNATURE, token_row(method->token)));
    signature_read_head(&bytes);
    for (; position > 0 && !bytes.failed; position--)
        signature_skip_type(&bytes);
    for (uint8_t element; (element = cursor_u8(&bytes)) == ELEMENT_CMOD_REQD || element == ELEMENT_CMOD_OPT;)
        if (rt_token_names_type(assembly, cursor_type_token(&bytes), name_space, name) && element == ELEMENT_CMOD_REQD)
            return true;
    return false;
}

static bool parameter_has(const rt_method *method, uint32_t position, const char *name_space, const char *name)
{
    uint32_t row = method->token ? abi_parameter_row(method, position) : 0;
    return row && rt_has_attribute(method->owner->assembly, token_make(TABLE_PARAM, row), name_space, name);
}

static bool is_marked_read_only(const rt_assembly *assembly, md_token token)
{
    return rt_has_attribute(assembly, token, COMPILER_SERVICES, "IsReadOnlyAttribute");
}

bool is_init_accessor(const rt_method *method)
{
    return has_required_modifier(method, 0, COMPILER_SERVICES, "IsExternalInit");
}

bool has_read_only_this(const rt_method *method)
{
    const rt_type *owner = method->owner;
    if (method->is_constructor)
        return false;
    /* Compilers treat the methods of primitive types and Nullable as read-only without any annotation. */
    if (owner->kind != RT_STRUCT || owner->is_nullable)
        return true;
    return (is_marked_read_only(owner->assembly, method->token) ||
            is_marked_read_only(owner->assembly, owner->token)) &&
           !is_init_accessor(method);
}

/* An override must repeat a modifier but need not repeat an attribute, so only modifiers count on a virtual method. */
bool is_read_only_at(const rt_method *method, uint32_t position)
{
    if (has_required_modifier(method, position, "System.Runtime.InteropServices", "InAttribute"))
        return true;
    return !method->is_virtual && (parameter_has(method, position, COMPILER_SERVICES, "IsReadOnlyAttribute") ||
                                   parameter_has(method, position, COMPILER_SERVICES, "RequiresLocationAttribute"));
}

bool has_read_only_target(const rt_field *field)
{
    return is_marked_read_only(field->owner->assembly, field->token);
}

/* An accessor can pass on the address of `this` only in its result, or in the fields of a ref struct. */
static bool could_leak_this(const rt_method *accessor)
{
    const rt_signature *signature = rt_method_signature((rt_method *)accessor);
    return !signature || signature->result->kind == RT_BYREF || rt_is_byref_like(signature->result) ||
           rt_is_byref_like(accessor->owner);
}

/* UnscopedRefAttribute on a property applies to its accessors. */
static bool property_is_unscoped(const rt_method *method)
{
    const rt_assembly *assembly = method->owner->assembly;
    const image *img = assembly->image;
    if (!(method->attributes & METHOD_ATTR_SPECIAL_NAME) || !could_leak_this(method))
        return false;
    uint32_t map = image_find(img, COLUMN_PROPERTY_MAP_PARENT, method->owner->token);
    row_range properties = map ? image_list(img, COLUMN_PROPERTY_MAP_PROPERTIES, map) : (row_range){0};
    for (uint32_t row = properties.first; row < properties.end; row++) {
        md_token property = token_make(TABLE_PROPERTY, row);
        row_range accessors = image_find_all(img, COLUMN_METHOD_SEMANTICS_ASSOCIATION, property);
        for (uint32_t accessor = accessors.first; accessor < accessors.end; accessor++)
            if (image_token(img, COLUMN_METHOD_SEMANTICS_METHOD, accessor) == method->token)
                return rt_has_attribute(assembly, property, CODE_ANALYSIS, "UnscopedRefAttribute");
    }
    return false;
}

bool has_scoped_this(const rt_method *method)
{
    return !rt_has_attribute(method->owner->assembly, method->token, CODE_ANALYSIS, "UnscopedRefAttribute") &&
           !property_is_unscoped(method);
}

bool is_out_at(const rt_method *method, uint32_t position)
{
    uint32_t row = method->token ? abi_parameter_row(method, position) : 0;
    uint32_t flags = row ? image_cell(method->owner->assembly->image, COLUMN_PARAM_FLAGS, row) : 0;
    return (flags & (PARAM_ATTR_IN | PARAM_ATTR_OUT)) == PARAM_ATTR_OUT;
}

/* Whether a method follows the rules of C# 11, which added `ref` fields and `scoped` and marks its modules. */
static bool has_current_rules(const rt_method *method)
{
    return rt_has_attribute(method->owner->assembly, token_make(TABLE_MODULE, 1), COMPILER_SERVICES,
                            "RefSafetyRulesAttribute");
}

bool may_fill_ref_fields(const rt_method *method)
{
    for (uint32_t i = 0; i < method->owner->field_count; i++)
        if (!method->owner->fields[i].is_static && method->owner->fields[i].type->kind == RT_BYREF)
            return true;
    return has_current_rules(method);
}

bool is_scoped_at(const rt_method *method, uint32_t position)
{
    if (parameter_has(method, position, COMPILER_SERVICES, "ScopedRefAttribute"))
        return true;
    return is_out_at(method, position) && !parameter_has(method, position, CODE_ANALYSIS, "UnscopedRefAttribute") &&
           has_current_rules(method);
}
