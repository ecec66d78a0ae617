/* The types that may appear in signatures, constraints and attributes. */
#include "format/signature.h"
#include "verify/cls/cls.h"

typedef struct type_fault {
    const rt_type *part; /* NULL if there is no fault */
    uint32_t rule;
    const char *reason;
} type_fault;

static bool is_excluded_integer(const rt_type *type)
{
    rt_kind kind = type->kind;
    return !type->is_enum && (kind == RT_I1 || kind == RT_U2 || kind == RT_U4 || kind == RT_U8 || kind == RT_U);
}

static type_fault find_fault(cls_checker *c, exposure needed, const rt_type *type)
{
    if (!type || type->parameter)
        return (type_fault){0};
    if (type->kind == RT_POINTER || type->kind == RT_FUNCTION_POINTER)
        return (type_fault){type, 17, "an unmanaged pointer"};
    if (type->element)
        return find_fault(c, needed, type->element);
    if (type == rt_core_type(type->assembly->world, RT_CORE_TYPED_REFERENCE))
        return (type_fault){type, 14, "which is not compliant"};
    if (exposure_of_type(type) < needed)
        return (type_fault){type, 12, "which is less visible"};
    if (is_excluded_integer(type) || !claims_compliance(c, type))
        return (type_fault){type, 11, "which is not compliant"};
    type_fault fault = {0};
    for (uint32_t i = 0; type->definition && i < type->argument_count && !fault.part; i++)
        fault = find_fault(c, needed, type->arguments[i]);
    return fault;
}

void check_cls_type(cls_checker *c, const cls_item *item, rt_type *type, const char *role)
{
    type_fault fault = find_fault(c, item->exposure, type);
    if (fault.part)
        break_rule(c, item, fault.rule, "%s %s %s, %s", role, fault.part == type ? "is" : "uses",
                   cls_type_text(c, fault.part), fault.reason);
}

void check_cls_signature(cls_checker *c, const cls_item *item, const rt_signature *signature)
{
    if (signature->is_vararg || signature->is_unmanaged)
        break_rule(c, item, 15, "it has another calling convention than the standard one");
    check_cls_type(c, item, signature->result, token_table(item->token) == TABLE_PROPERTY ? "its type" : "its result");
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        check_cls_type(c, item, signature->parameters[i], arena_printf(&c->memory, "parameter %u", i + 1));
}

static void check_bounds(cls_checker *c, const cls_item *item, cursor *bytes)
{
    cursor_compressed(bytes);
    for (uint32_t left = cursor_compressed(bytes); left && !bytes->failed; left--)
        cursor_compressed(bytes);
    bool starts_at_zero = true;
    for (uint32_t left = cursor_compressed(bytes); left && !bytes->failed; left--)
        starts_at_zero &= cursor_compressed(bytes) == 0;
    if (!starts_at_zero)
        break_rule(c, item, 16, "it has an array whose lower bound is not zero");
}

static void check_spelt_type(cls_checker *c, const cls_item *item, cursor *bytes, uint32_t depth)
{
    cursor start = *bytes;
    element_type element = depth < RT_NESTING_LIMIT ? cursor_u8(bytes) : cursor_fail(bytes);
    if (element == ELEMENT_CMOD_REQD)
        break_rule(c, item, 35, "its signature has a required modifier");
    switch (element) {
    case ELEMENT_CMOD_REQD:
    case ELEMENT_CMOD_OPT:
        cursor_compressed(bytes);
        check_spelt_type(c, item, bytes, depth + 1);
        break;
    case ELEMENT_BYREF:
    case ELEMENT_SZARRAY:
    case ELEMENT_ARRAY:
        check_spelt_type(c, item, bytes, depth + 1);
        if (element == ELEMENT_ARRAY)
            check_bounds(c, item, bytes);
        break;
    case ELEMENT_GENERICINST:
        check_spelt_type(c, item, bytes, depth + 1);
        for (uint32_t left = cursor_compressed(bytes); left && !bytes->failed; left--)
            check_spelt_type(c, item, bytes, depth + 1);
        break;
    case ELEMENT_CLASS: {
        const rt_type *type = rt_type_from_token(c->run->assembly, cursor_type_token(bytes), (rt_context){0});
        if (type && type->is_value_type)
            break_rule(c, item, 3, "it names the value type %s as a class, which means its box",
                       cls_type_text(c, type));
        break;
    }
    default:
        if (!bytes->failed) {
            *bytes = start;
            signature_skip_type(bytes);
        }
    }
}

void check_cls_spelling(cls_checker *c, const cls_item *item, column_id column)
{
    cursor bytes = cursor_over(image_blob(c->img, column, token_row(item->token)));
    uint32_t parameter_count = 0;
    if (column == COLUMN_FIELD_SIGNATURE)
        cursor_u8(&bytes);
    else
        parameter_count = signature_read_head(&bytes).param_count;
    for (uint32_t i = 0; i <= parameter_count && !bytes.failed; i++)
        check_spelt_type(c, item, &bytes, 0);
}

void check_cls_constraints(cls_checker *c, const cls_item *item, rt_type *const *parameters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const rt_type_list *bounds = rt_constraints(parameters[i], parameters[i]->parameter->owner);
        for (uint32_t k = 0; bounds && k < bounds->count; k++) {
            type_fault fault = find_fault(c, item->exposure, bounds->items[k]);
            if (fault.part)
                break_rule(c, item, 45, "a constraint on %s uses %s, %s", parameters[i]->name,
                           cls_type_text(c, fault.part), fault.reason);
        }
    }
}

static bool is_encodable(rt_type *type)
{
    if (type->kind <= RT_R8)
        return !is_excluded_integer(rt_primitive(type->assembly->world, type->kind));
    return type->kind == RT_CLASS;
}

/* Attributes in System.Runtime.CompilerServices are exempt: compilers use them privately for their own languages. */
void check_cls_attributes(cls_checker *c, const cls_item *item)
{
    row_range rows = image_find_all(c->img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, item->token);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        rt_method *constructor = rt_method_from_token(
            c->run->assembly, image_token(c->img, COLUMN_CUSTOM_ATTRIBUTE_CONSTRUCTOR, row), (rt_context){0});
        const rt_signature *signature = constructor ? rt_method_signature(constructor) : NULL;
        if (!signature || exposure_of_type(constructor->owner) == HIDDEN ||
            strcmp(constructor->owner->name_space, "System.Runtime.CompilerServices") == 0)
            continue;
        if (!has_core_ancestor(constructor->owner, "Attribute"))
            break_rule(c, item, 41, "its attribute %s does not extend System.Attribute",
                       cls_type_text(c, constructor->owner));
        for (uint32_t i = 0; i < signature->parameter_count; i++)
            if (!is_encodable(signature->parameters[i]))
                break_rule(c, item, 34, "its attribute %s has an argument of the type %s",
                           cls_type_text(c, constructor->owner), cls_type_text(c, signature->parameters[i]));
    }
}
