/* The rules for properties and events, and the methods behind them (I.10.4). */
#include "verify/cls/cls.h"

typedef struct accessor_set {
    rt_method *getter, *setter, *adder, *remover, *raiser;
} accessor_set;

void note_accessors(cls_checker *c)
{
    c->is_accessor = ARENA_ARRAY(&c->memory, bool, image_row_count(c->img, TABLE_METHOD_DEF) + 1);
    for (uint32_t row = 1; row <= image_row_count(c->img, TABLE_METHOD_SEMANTICS); row++) {
        md_token method = image_token(c->img, COLUMN_METHOD_SEMANTICS_METHOD, row);
        if (image_has_token(c->img, method) && image_cell(c->img, COLUMN_METHOD_SEMANTICS_KIND, row) != SEMANTICS_OTHER)
            c->is_accessor[token_row(method)] = true;
    }
}

/* Collects the accessors of a property or event, and gives it the exposure of the most visible one. Returns whether the
 * rules apply to it. */
static bool find_accessors(cls_checker *c, cls_item *item, accessor_set *set)
{
    *set = (accessor_set){0};
    bool is_abstract = false;
    row_range rows = image_find_all(c->img, COLUMN_METHOD_SEMANTICS_ASSOCIATION, item->token);
    item->exposure = rows.first == rows.end ? exposure_of_type(item->owner) : HIDDEN;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        rt_method *method = rt_method_in(item->owner, image_token(c->img, COLUMN_METHOD_SEMANTICS_METHOD, row));
        uint32_t kind = image_cell(c->img, COLUMN_METHOD_SEMANTICS_KIND, row);
        if (!method || kind == SEMANTICS_OTHER)
            continue;
        *(kind == SEMANTICS_GETTER      ? &set->getter
          : kind == SEMANTICS_SETTER    ? &set->setter
          : kind == SEMANTICS_ADD_ON    ? &set->adder
          : kind == SEMANTICS_REMOVE_ON ? &set->remover
                                        : &set->raiser) = method;
        exposure seen = exposure_of_member(item->owner, method->attributes);
        item->exposure = seen > item->exposure ? seen : item->exposure;
        is_abstract |= method->is_abstract;
    }
    bool is_admitted = admit_member(c, item);
    if (!is_admitted && is_abstract)
        check_exemption(c, item);
    return is_admitted;
}

/* Returns the accessor's signature, or NULL if there is none to judge. */
static const rt_signature *check_accessor(cls_checker *c, const cls_item *item, rt_method *method, const char *prefix)
{
    if (!method)
        return NULL;
    bool is_property = token_table(item->token) == TABLE_PROPERTY;
    cls_item own = {method->token, method->name, item->owner, exposure_of_member(item->owner, method->attributes)};
    if (!(method->attributes & METHOD_ATTR_SPECIAL_NAME))
        break_rule(c, item, is_property ? 24 : 29, "its accessor %s must be specialname", method->name);
    if (strncmp(method->name, prefix, strlen(prefix)) != 0 || strcmp(method->name + strlen(prefix), item->name) != 0)
        break_rule(c, item, is_property ? 28 : 33, "its accessor %s must be named %s%s", method->name, prefix,
                   item->name);
    if (item->owner->is_interface && method->is_static)
        break_rule(c, item, 19, "an interface cannot have static methods");
    if (own.exposure != HIDDEN)
        check_cls_spelling(c, &own, COLUMN_METHOD_DEF_SIGNATURE);
    return rt_method_signature(method);
}

static bool starts_with_indices(const rt_signature *accessor, const rt_signature *property, uint32_t extra_count)
{
    return accessor->parameter_count == property->parameter_count + extra_count &&
           memcmp(accessor->parameters, property->parameters, property->parameter_count * sizeof(rt_type *)) == 0;
}

static bool passes_by_reference(const rt_signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i]->kind == RT_BYREF)
            return true;
    return signature->result->kind == RT_BYREF;
}

/* Implementing an interface makes a method virtual and final, which languages show as not virtual. */
static bool is_overridable(const rt_method *method)
{
    return method->is_virtual && !method->is_final;
}

static void check_property(cls_checker *c, const cls_item *item, const accessor_set *set)
{
    check_cls_identifier(c, item);
    check_cls_attributes(c, item);
    const rt_signature *getter = check_accessor(c, item, set->getter, "get_");
    const rt_signature *setter = check_accessor(c, item, set->setter, "set_");
    bool has_both_visible = set->getter && set->setter &&
                            exposure_of_member(item->owner, set->getter->attributes) != HIDDEN &&
                            exposure_of_member(item->owner, set->setter->attributes) != HIDDEN;
    if (!set->getter && !set->setter)
        break_rule(c, item, 28, "a property needs a getter or a setter");
    else if (has_both_visible && (set->getter->is_static != set->setter->is_static ||
                                  is_overridable(set->getter) != is_overridable(set->setter)))
        break_rule(c, item, 26, "its accessors must both be static, both virtual or both neither");

    uint32_t blob = image_cell(c->img, COLUMN_PROPERTY_SIGNATURE, token_row(item->token));
    const rt_signature *own = rt_signature_from_blob(c->run->assembly, blob, (rt_context){.type = item->owner});
    if (!own)
        return;
    check_cls_signature(c, item, own);
    declare_cls_name(c, item, item->name, own, 0);
    if (passes_by_reference(own))
        break_rule(c, item, 27, "a property cannot pass anything by reference");
    if ((getter && (!starts_with_indices(getter, own, 0) || getter->result != own->result)) ||
        (setter && (!starts_with_indices(setter, own, 1) || setter->parameters[own->parameter_count] != own->result)))
        break_rule(c, item, 27, "its accessors' types differ from its own");
}

static bool takes_only(const rt_signature *signature, const rt_type *type)
{
    return !signature || (signature->parameter_count == 1 && signature->parameters[0] == type);
}

static bool has_other_access(const rt_method *method, const rt_method *other)
{
    return method && other && (method->attributes & ACCESS_MASK) != (other->attributes & ACCESS_MASK);
}

static void check_event(cls_checker *c, const cls_item *item, const accessor_set *set)
{
    check_cls_identifier(c, item);
    check_cls_attributes(c, item);
    declare_cls_name(c, item, item->name, NULL, 0);
    const rt_signature *adder = check_accessor(c, item, set->adder, "add_");
    const rt_signature *remover = check_accessor(c, item, set->remover, "remove_");
    check_accessor(c, item, set->raiser, "raise_");
    if (!set->adder != !set->remover)
        break_rule(c, item, 31, "an event needs both an add and a remove method, or neither");
    if (has_other_access(set->adder, set->remover))
        break_rule(c, item, 30, "its add and remove methods differ in accessibility");

    md_token token = image_token(c->img, COLUMN_EVENT_TYPE, token_row(item->token));
    rt_type *type = rt_type_from_token(c->run->assembly, token, (rt_context){.type = item->owner});
    if (!type)
        return;
    check_cls_type(c, item, type, "its type");
    if (!has_core_ancestor(type, "Delegate"))
        break_rule(c, item, 32, "its type, %s, is not a delegate", cls_type_text(c, type));
    else if (!takes_only(adder, type) || !takes_only(remover, type))
        break_rule(c, item, 32, "its add and remove methods must each take one %s", cls_type_text(c, type));
}

typedef struct member_table {
    column_id parent, list, name;
    void (*check)(cls_checker *c, const cls_item *item, const accessor_set *set);
} member_table;

static void check_each(cls_checker *c, rt_type *type, member_table table)
{
    uint32_t map_row = image_find(c->img, table.parent, type->token);
    row_range rows = map_row ? image_list(c->img, table.list, map_row) : (row_range){0};
    for (uint32_t row = rows.first; row < rows.end; row++) {
        cls_item item = {token_make(column_infos[table.name].table, row), image_string(c->img, table.name, row), type,
                         HIDDEN};
        accessor_set set;
        if (find_accessors(c, &item, &set))
            table.check(c, &item, &set);
    }
}

void check_cls_properties(cls_checker *c, rt_type *type)
{
    check_each(c, type,
               (member_table){COLUMN_PROPERTY_MAP_PARENT, COLUMN_PROPERTY_MAP_PROPERTIES, COLUMN_PROPERTY_NAME,
                              check_property});
}

void check_cls_events(cls_checker *c, rt_type *type)
{
    check_each(c, type,
               (member_table){COLUMN_EVENT_MAP_PARENT, COLUMN_EVENT_MAP_EVENTS, COLUMN_EVENT_NAME, check_event});
}
