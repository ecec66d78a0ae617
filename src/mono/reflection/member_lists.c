/* The members of a type that fit a name and BindingFlags, as lists of handles. */
#include "mono/memo_details.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

#include <stdlib.h>
#include <strings.h>

/* System.Reflection.BindingFlags, and RuntimeType.MemberListType. */
enum {
    BIND_IGNORE_CASE = 0x1,
    BIND_DECLARED_ONLY = 0x2,
    BIND_INSTANCE = 0x4,
    BIND_STATIC = 0x8,
    BIND_PUBLIC = 0x10,
    BIND_NON_PUBLIC = 0x20,
    BIND_FLATTEN = 0x40,
};
typedef enum name_match { MATCH_ANY, MATCH_EXACT, MATCH_ANY_CASE } name_match;

typedef struct query {
    rt_type *type;
    const char *name;
    uint32_t flags;
    name_match match;
} query;

static query new_query(const gc_object *self, const char *name, uint32_t flags, name_match match)
{
    rt_type *type = type_in(self);
    if (type->parameter)
        type = rt_core_type(vm_world, RT_CORE_OBJECT);
    require(rt_load_vtable(type));
    return (query){type, name, flags, flags & BIND_IGNORE_CASE && match == MATCH_EXACT ? MATCH_ANY_CASE : match};
}

#define EACH_OWNER(owner, q) \
    for (rt_type *owner = (q)->type; owner; owner = (q)->flags & BIND_DECLARED_ONLY ? NULL : owner->parent)

static bool fits_name(const query *q, const char *name)
{
    return !q->name || q->match == MATCH_ANY || (q->match == MATCH_EXACT ? strcmp : strcasecmp)(q->name, name) == 0;
}

static bool fits_flags(const query *q, const rt_type *owner, uint32_t attributes, bool is_static)
{
    uint32_t access = attributes & ACCESS_MASK;
    bool is_inherited = owner != q->type;
    if (!(q->flags & (access == ACCESS_PUBLIC ? BIND_PUBLIC : BIND_NON_PUBLIC)) ||
        (is_inherited && access <= ACCESS_PRIVATE))
        return false;
    return is_static ? q->flags & BIND_STATIC && (!is_inherited || q->flags & BIND_FLATTEN) : q->flags & BIND_INSTANCE;
}

static handle_list *new_list(void)
{
    return memory_allocate(1, sizeof(handle_list));
}

static void free_list(handle_list *list)
{
    free(list->items);
    free(list);
}

/* Says whether a subclass has overridden the method, and notes that it overrides what lies above it. */
static bool is_overridden(const rt_method *method, bool *taken_slots)
{
    if (!method->is_virtual || method->is_static || method->owner->is_interface)
        return false;
    bool was_taken = taken_slots[method->slot];
    taken_slots[method->slot] = true;
    return was_taken;
}

static handle_list *list_methods(const gc_object *self, const char *name, uint32_t flags, name_match match)
{
    query q = new_query(self, name, flags, match);
    handle_list *list = new_list();
    bool *taken_slots = memory_allocate(q.type->slot_count + 1, sizeof(bool));
    EACH_OWNER (owner, &q) {
        for (uint32_t i = 0, count = rt_method_count(owner); i < count; i++) {
            rt_method *method = rt_method_at(owner, i);
            if (method && !is_overridden(method, taken_slots) && fits_name(&q, method->name) &&
                !is_any_constructor(method) && fits_flags(&q, owner, method->attributes, method->is_static))
                VEC_PUSH(NULL, list, method);
        }
    }
    free(taken_slots);
    return list;
}

static handle_list *list_constructors(const gc_object *self, uint32_t flags)
{
    query q = new_query(self, NULL, flags, MATCH_ANY);
    handle_list *list = new_list();
    for (uint32_t i = 0, count = rt_method_count(q.type); i < count; i++) {
        rt_method *method = rt_method_at(q.type, i);
        if (method && is_any_constructor(method) && fits_flags(&q, q.type, method->attributes, method->is_static))
            VEC_PUSH(NULL, list, method);
    }
    return list;
}

static handle_list *list_fields(const gc_object *self, const char *name, uint32_t flags, name_match match)
{
    query q = new_query(self, name, flags, match);
    handle_list *list = new_list();
    EACH_OWNER (owner, &q) {
        for (uint32_t i = 0; i < owner->field_count; i++) {
            const rt_field *field = &owner->fields[i];
            if (fits_name(&q, field->name) && fits_flags(&q, owner, field->attributes, field->is_static))
                VEC_PUSH(NULL, list, field);
        }
    }
    return list;
}

/* A property or event is as visible as its most visible accessor. */
static bool accessors_fit(const query *q, const member_row *member)
{
    const rt_method *first = find_accessor(member, SEMANTICS_GETTER | SEMANTICS_ADD_ON);
    const rt_method *second = find_accessor(member, SEMANTICS_SETTER | SEMANTICS_REMOVE_ON);
    if (!first || (second && (second->attributes & ACCESS_MASK) > (first->attributes & ACCESS_MASK)))
        first = second;
    return first && fits_flags(q, member->owner, first->attributes, first->is_static);
}

static const rt_signature *signature_of(const member_row *property)
{
    rt_assembly *assembly = property->owner->assembly;
    uint32_t blob = image_cell(assembly->image, COLUMN_PROPERTY_SIGNATURE, token_row(property->token));
    return rt_signature_from_blob(assembly, blob, (rt_context){property->owner, NULL});
}

/* An event hides by name, and a property by name and signature. */
static bool hides(const member_row *derived, const member_row *base)
{
    if (derived->owner == base->owner || strcmp(member_row_name(derived), member_row_name(base)) != 0)
        return false;
    if (token_table(base->token) == TABLE_EVENT)
        return true;
    const rt_signature *a = signature_of(derived), *b = signature_of(base);
    if (!a || !b || a->result != b->result || a->parameter_count != b->parameter_count)
        return false;
    return !a->parameter_count || memcmp(a->parameters, b->parameters, a->parameter_count * sizeof(rt_type *)) == 0;
}

static bool is_hidden(const handle_list *list, const member_row *member)
{
    VEC_EACH (earlier, list)
        if (hides(*earlier, member))
            return true;
    return false;
}

static handle_list *list_member_rows(query q, table_id table)
{
    handle_list *list = new_list();
    EACH_OWNER (owner, &q) {
        row_range rows = member_rows(owner, table);
        for (uint32_t row = rows.first; row < rows.end; row++) {
            member_row member = {owner, token_make(table, row)};
            if (fits_name(&q, member_row_name(&member)) && accessors_fit(&q, &member) && !is_hidden(list, &member))
                VEC_PUSH(NULL, list, intern_member_row(owner, member.token));
        }
    }
    return list;
}

static handle_list *list_properties(const gc_object *self, const char *name, uint32_t flags, name_match match)
{
    return list_member_rows(new_query(self, name, flags, match), TABLE_PROPERTY);
}

/* The class library applies the flags for events itself. */
static handle_list *list_events(const gc_object *self, const char *name, name_match match)
{
    uint32_t flags = BIND_INSTANCE | BIND_STATIC | BIND_PUBLIC | BIND_NON_PUBLIC | BIND_FLATTEN;
    return list_member_rows(new_query(self, name, flags, match), TABLE_EVENT);
}

/* Those of an emitted type are the ones created so far. */
static const rt_type_list *nested_types_of(rt_type *definition)
{
    const gc_object *builder = memo_find_object((memo_key){definition, MEMO_BUILDER});
    const rt_array *inner = builder ? FIELD(rt_array *, builder, "subtypes") : NULL;
    if (!inner)
        return rt_nested_types(definition);
    rt_type_list *list = new_scratch(sizeof *list + (size_t)inner->length * sizeof(rt_type *));
    list->items = (rt_type **)(list + 1);
    for (int32_t i = 0; i < inner->length; i++)
        if (FIELD(gc_object *, references_in(inner)[i], "created"))
            list->items[list->count++] = type_in(references_in(inner)[i]);
    return list;
}

static handle_list *list_nested_types(const gc_object *self, const char *name, uint32_t flags, name_match match)
{
    query q = new_query(self, name, flags, match);
    const rt_type_list *nested = q.type->element ? &(rt_type_list){0} : nested_types_of(rt_definition_of(q.type));
    require(nested);
    handle_list *list = new_list();
    for (uint32_t i = 0; i < nested->count; i++) {
        const rt_type *type = nested->items[i];
        bool is_public = (type->attributes & TYPE_ATTR_VISIBILITY_MASK) == TYPE_ATTR_NESTED_PUBLIC;
        if (fits_name(&q, type->name) && flags & (is_public ? BIND_PUBLIC : BIND_NON_PUBLIC))
            VEC_PUSH(NULL, list, type);
    }
    return list;
}

const native member_list_natives[] = {
    CLASS("System.RuntimeType"),
    NATIVE("GetMethodsByName_native", list_methods),
    NATIVE("GetConstructors_native", list_constructors),
    NATIVE("GetFields_native", list_fields),
    NATIVE("GetPropertiesByName_native", list_properties),
    NATIVE("GetEvents_native", list_events),
    NATIVE("GetNestedTypes_native", list_nested_types),

    CLASS("Mono.RuntimeGPtrArrayHandle"),
    NATIVE("GPtrArrayFree", free_list),
    END_OF_NATIVES,
};
