/* The rules for fields and methods. */
#include "verify/cls/cls.h"

bool admit_member(cls_checker *c, const cls_item *item)
{
    if (item->exposure == HIDDEN)
        return false;
    cls_mark mark = mark_of(c->run->assembly, item->token);
    if (claims_compliance(c, item->owner))
        return mark != MARKED_NOT_COMPLIANT;
    if (mark == MARKED_COMPLIANT)
        break_rule(c, item, 2, "it is marked as compliant, but its type is not");
    return false;
}

static bool is_global(const cls_item *item)
{
    return token_row(item->owner->token) == 1;
}

static void check_constant(cls_checker *c, const cls_item *item, rt_type *type)
{
    uint32_t row = image_find(c->img, COLUMN_CONSTANT_PARENT, item->token);
    uint32_t element = image_cell(c->img, COLUMN_CONSTANT_TYPE, row) & UINT8_MAX;
    bool is_string = type == rt_core_type(type->assembly->world, RT_CORE_STRING);
    bool is_exact = type->kind <= RT_R8 ? element == ELEMENT_VOID + type->kind
                                        : element == ELEMENT_CLASS || (is_string && element == ELEMENT_STRING);
    if (item->owner->is_enum && type != item->owner)
        break_rule(c, item, 9, "an enum's constant must have the enum's type, not %s", cls_type_text(c, type));
    else if (!is_exact)
        break_rule(c, item, 13, "its value must be given as exactly %s",
                   cls_type_text(c, type->is_enum ? rt_primitive(type->assembly->world, type->kind) : type));
}

static void check_enum_value(cls_checker *c, const cls_item *item, const rt_field *field)
{
    rt_kind kind = item->owner->kind;
    if (kind != RT_U1 && kind != RT_I2 && kind != RT_I4 && kind != RT_I8)
        break_rule(c, item, 7, "an enum must rest on uint8, int16, int32 or int64, not %s",
                   cls_type_text(c, rt_primitive(item->owner->assembly->world, kind)));
    else if (strcmp(field->name, "value__") != 0 || !(field->attributes & FIELD_ATTR_RT_SPECIAL_NAME))
        break_rule(c, item, 7, "an enum's instance field must be named value__, and be rtspecialname");
}

static void check_field(cls_checker *c, const cls_item *item, rt_field *field)
{
    if (is_global(item))
        break_rule(c, item, 36, "it is global");
    if (item->owner->is_interface)
        break_rule(c, item, 19, "an interface cannot have fields");
    check_cls_identifier(c, item);
    declare_cls_name(c, item, item->name, NULL, 0);
    check_cls_spelling(c, item, COLUMN_FIELD_SIGNATURE);
    check_cls_attributes(c, item);
    if (!rt_load_field(field))
        return;
    check_cls_type(c, item, field->type, "its type");
    if (field->is_literal)
        check_constant(c, item, field->type);
}

void check_cls_fields(cls_checker *c, rt_type *type)
{
    row_range rows = image_list(c->img, COLUMN_TYPE_DEF_FIELDS, token_row(type->token));
    for (uint32_t row = rows.first; row < rows.end; row++) {
        rt_field *field = rt_field_in(type, token_make(TABLE_FIELD, row));
        if (!field)
            continue;
        cls_item item = {field->token, field->name, type, exposure_of_member(type, field->attributes)};
        if (type->is_enum && !field->is_static) {
            if (claims_compliance(c, type))
                check_enum_value(c, &item, field);
        } else if (admit_member(c, &item)) {
            check_field(c, &item, field);
        }
    }
}

static void check_override(cls_checker *c, const cls_item *item, rt_method *method)
{
    const rt_method *base = method->is_virtual && rt_load_vtable(method->owner) ? rt_base_method(method) : NULL;
    if (!base || base == method)
        return;
    uint32_t inherited = base->attributes & ACCESS_MASK, own = method->attributes & ACCESS_MASK;
    bool is_narrowed_abroad =
        inherited == ACCESS_FAM_OR_ASSEM && own == ACCESS_FAMILY && base->owner->assembly != method->owner->assembly;
    if (own != inherited && !is_narrowed_abroad)
        break_rule(c, item, 10, "its accessibility differs from that of %s, which it overrides",
                   rt_method_name(base).text);
}

static void check_method(cls_checker *c, const cls_item *item, rt_method *method)
{
    if (is_global(item))
        break_rule(c, item, 36, "it is global");
    if (item->owner->is_interface && method->is_static)
        break_rule(c, item, 19, "an interface cannot have static methods");
    if (!method->is_constructor)
        check_cls_identifier(c, item);
    check_override(c, item, method);
    check_cls_constraints(c, item, method->arguments, method->argument_count);
    check_cls_spelling(c, item, COLUMN_METHOD_DEF_SIGNATURE);
    check_cls_attributes(c, item);
    const rt_signature *signature = rt_method_signature(method);
    if (!signature)
        return;
    check_cls_signature(c, item, signature);
    declare_cls_name(c, item, item->name, signature, method->argument_count);
}

void check_cls_methods(cls_checker *c, rt_type *type)
{
    /* An accessor is judged as part of its property or event. */
    for (uint32_t i = 0; i < rt_method_count(type); i++) {
        rt_method *method = rt_method_at(type, i);
        cls_item item = {method->token, method->name, type, exposure_of_member(type, method->attributes)};
        if (c->is_accessor[token_row(method->token)] || strcmp(method->name, ".cctor") == 0)
            continue;
        if (admit_member(c, &item))
            check_method(c, &item, method);
        else if (method->is_abstract)
            check_exemption(c, &item);
    }
}

void check_exemption(cls_checker *c, const cls_item *item)
{
    if (item->exposure != HIDDEN && claims_compliance(c, item->owner))
        break_rule(c, item, item->owner->is_interface ? 18 : 20,
                   "it is marked as not compliant, yet a compliant type needs it to be implemented");
}
