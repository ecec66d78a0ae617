/* What is visible and claims to be compliant, and the rules for types as a whole. */
#include "verify/cls/cls.h"

#include <stdlib.h>

void break_rule(cls_checker *c, const cls_item *item, uint32_t rule, const char *format, ...)
{
    const char *name = item->name;
    if (item->owner && item->owner->token != token_make(TABLE_TYPE_DEF, 1))
        name = arena_printf(&c->memory, "%s%s%s", rt_type_name(item->owner).text,
                            token_table(item->token) == TABLE_TYPE_DEF ? "/" : "::", name);
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_vprintf(&c->memory, format, arguments);
    va_end(arguments);
    verifier_report(c->run, ILK_ERROR, (verify_place){item->token, FLOW_NONE}, name,
                    arena_printf(&c->memory, "'%s" VERIFY_NOT_CLS_PHRASE "%s (rule %u)", item->name, reason, rule));
}

const char *cls_type_text(cls_checker *c, const rt_type *type)
{
    buffer text = {0};
    flow_print_type(&text, type);
    return take_text(&c->memory, &text);
}

cls_mark mark_of(const rt_assembly *assembly, md_token token)
{
    row_range rows = image_find_all(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_PARENT, token);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (rt_attribute_is(assembly, row, "System", "CLSCompliantAttribute")) {
            cursor value = cursor_at(image_blob(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row), sizeof(uint16_t));
            return cursor_u8(&value) ? MARKED_COMPLIANT : MARKED_NOT_COMPLIANT;
        }
    return UNMARKED;
}

/* The exposure of a member with this access, given its owner's. Protected members of a sealed class are hidden. */
static exposure narrow(exposure outer, const rt_type *owner, uint32_t access)
{
    if (access == ACCESS_PUBLIC)
        return outer;
    bool is_for_heirs = access == ACCESS_FAMILY || access == ACCESS_FAM_OR_ASSEM;
    return outer != HIDDEN && is_for_heirs && owner && !owner->is_sealed ? SEEN_BY_DERIVED : HIDDEN;
}

exposure exposure_of_type(const rt_type *type)
{
    exposure seen = SEEN_BY_ALL;
    if (type->token == token_make(TABLE_TYPE_DEF, 1))
        return seen;
    for (uint32_t depth = 0; type && depth < RT_NESTING_LIMIT; depth++) {
        const rt_type *enclosing = rt_enclosing_type(type);
        seen = narrow(seen, enclosing, rt_access_of_type(type));
        type = enclosing;
    }
    return type ? HIDDEN : seen;
}

exposure exposure_of_member(const rt_type *owner, uint32_t attributes)
{
    return narrow(exposure_of_type(owner), owner, attributes & ACCESS_MASK);
}

bool claims_compliance(const cls_checker *c, const rt_type *type)
{
    const rt_assembly *assembly = type->assembly;
    cls_mark mark = UNMARKED;
    for (uint32_t depth = 0; type && mark == UNMARKED && depth < RT_NESTING_LIMIT;
         depth++, type = rt_enclosing_type(type))
        mark = mark_of(assembly, type->token);
    if (mark == UNMARKED)
        mark = mark_of(assembly, token_make(TABLE_ASSEMBLY, 1));
    return mark == UNMARKED ? assembly == c->run->assembly : mark == MARKED_COMPLIANT;
}

/* A type whose ancestors do not load gets the benefit of the doubt. */
bool has_core_ancestor(rt_type *type, const char *name)
{
    rt_type *ancestor = rt_find_type(rt_core_assembly(type->assembly->world), "System", name);
    return !ancestor || !rt_load_parent(type) || rt_is_assignable(type, ancestor);
}

static void check_generic_name(cls_checker *c, const cls_item *item, const rt_type *type)
{
    uint32_t inherited = item->owner ? item->owner->argument_count : 0;
    const char *suffix = strrchr(type->name, '`');
    if (type->argument_count < inherited)
        break_rule(c, item, 42, "a nested type must repeat the %u generic parameters of its enclosing type", inherited);
    else if ((suffix ? strtoul(suffix + 1, NULL, 10) : 0) != type->argument_count - inherited)
        break_rule(c, item, 43, "it adds %u generic parameters, which its name must count after a '`'",
                   type->argument_count - inherited);
}

static void check_supertype(cls_checker *c, const cls_item *item, rt_type *type, md_token token, uint32_t rule)
{
    rt_type *supertype = token ? rt_type_from_token(type->assembly, token, (rt_context){.type = type}) : NULL;
    if (!supertype)
        return;
    if (supertype->is_open && !rt_check_type_constraints(supertype) && rt_last_error().kind == RT_BAD_TYPE)
        break_rule(c, item, 44, "it lacks constraints that %s needs", cls_type_text(c, supertype));
    /* A class may implement an interface that is not compliant. */
    if (!type->is_interface && supertype->is_interface)
        return;
    if (!claims_compliance(c, supertype))
        break_rule(c, item, rule, "it extends %s, which is not", cls_type_text(c, supertype));
    else if (exposure_of_type(supertype) != HIDDEN || !supertype->is_interface)
        check_cls_type(c, item, supertype, "its base");
}

static void check_type_itself(cls_checker *c, const cls_item *item, rt_type *type)
{
    check_cls_identifier(c, item);
    check_generic_name(c, item, type);
    check_cls_constraints(c, item, type->arguments, type->argument_count);
    check_cls_attributes(c, item);
    check_supertype(c, item, type, image_token(c->img, COLUMN_TYPE_DEF_EXTENDS, token_row(type->token)), 23);
    row_range rows = image_find_all(c->img, COLUMN_INTERFACE_IMPL_CLASS, type->token);
    for (uint32_t row = rows.first; row < rows.end; row++)
        check_supertype(c, item, type, image_token(c->img, COLUMN_INTERFACE_IMPL_INTERFACE, row), 18);
}

static void check_members(cls_checker *c, rt_type *type)
{
    c->members = (cls_scope){0};
    const rt_type_list *nested = rt_nested_types(type);
    for (uint32_t i = 0; nested && i < nested->count; i++) {
        const rt_type *inner = nested->items[i];
        cls_item item = {inner->token, inner->name, type, exposure_of_type(inner)};
        if (admit_member(c, &item))
            declare_cls_name(c, &item, item.name, NULL, 0);
    }
    check_cls_fields(c, type);
    check_cls_methods(c, type);
    check_cls_properties(c, type);
    check_cls_events(c, type);
}

static void check_type(cls_checker *c, rt_type *type)
{
    cls_item item = {type->token, type->name, rt_enclosing_type(type), exposure_of_type(type)};
    if (item.exposure == HIDDEN)
        return;
    if (token_row(type->token) != 1 && claims_compliance(c, type)) {
        check_type_itself(c, &item, type);
        if (!item.owner)
            declare_cls_name(c, &item, arena_printf(&c->memory, "%s", rt_type_name(type).text), NULL, 0);
    }
    check_members(c, type);
}

void check_cls(verifier *v)
{
    cls_checker c = {.run = v, .img = v->assembly->image, .unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)};
    if (!c.unicode) {
        verifier_report(v, ILK_ERROR, (verify_place){0, FLOW_NONE}, "", "comparing names needs the locale C.UTF-8");
        return;
    }
    note_accessors(&c);
    for (uint32_t row = 1; row <= image_row_count(c.img, TABLE_TYPE_DEF); row++) {
        rt_type *type = rt_type_from_token(v->assembly, token_make(TABLE_TYPE_DEF, row), (rt_context){0});
        if (type)
            check_type(&c, type);
    }
    freelocale(c.unicode);
    arena_free(&c.memory);
}
