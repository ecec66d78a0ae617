/* Who may name what (ECMA-335 I.8.5.3), and whether generic arguments meet their constraints (II.9.11). */
#include "verify/judge.h"

#include <strings.h>

enum member_access access_of_type(const rt_type *type)
{
    static const enum member_access accesses[] = {
        [TYPE_ATTR_NOT_PUBLIC] = ACCESS_ASSEMBLY,
        [TYPE_ATTR_PUBLIC] = ACCESS_PUBLIC,
        [TYPE_ATTR_NESTED_PUBLIC] = ACCESS_PUBLIC,
        [TYPE_ATTR_NESTED_PRIVATE] = ACCESS_PRIVATE,
        [TYPE_ATTR_NESTED_FAMILY] = ACCESS_FAMILY,
        [TYPE_ATTR_NESTED_ASSEMBLY] = ACCESS_ASSEMBLY,
        [TYPE_ATTR_NESTED_FAM_AND_ASSEM] = ACCESS_FAM_AND_ASSEM,
        [TYPE_ATTR_NESTED_FAM_OR_ASSEM] = ACCESS_FAM_OR_ASSEM,
    };
    return accesses[type->attributes & TYPE_ATTR_VISIBILITY_MASK];
}

/* Whether an attribute of the assembly has another's name as its argument, alone or before a comma. */
static bool names_assembly(const rt_assembly *assembly, const char *attribute, const rt_assembly *named)
{
    const image *img = assembly->image;
    size_t length = strlen(named->name);
    row_range rows = image_find_all(img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, token_make(TABLE_ASSEMBLY, 1));
    for (uint32_t row = rows.first; row < rows.end; row++) {
        cursor value = cursor_at(image_blob(img, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row), sizeof(uint16_t));
        byte_span name = cursor_counted(&value);
        if (name.size >= length && name.size && strncasecmp((const char *)name.bytes, named->name, length) == 0 &&
            (name.size == length || name.bytes[length] == ',') &&
            rt_attribute_is(assembly, row, "System.Runtime.CompilerServices", attribute))
            return true;
    }
    return false;
}

static bool is_friend(const rt_assembly *user, const rt_assembly *owner)
{
    return user == owner || names_assembly(owner, "InternalsVisibleToAttribute", user);
}

/* Any instance of a generic class counts as the class. */
static bool descends_from(rt_type *type, rt_type *ancestor)
{
    if (type->parameter)
        return rt_is_assignable(type, ancestor);
    if (!rt_load_parent(type) || (ancestor->is_interface && rt_is_assignable(type, ancestor)))
        return true;
    while (type && rt_definition_of(type) != rt_definition_of(ancestor))
        type = type->parent;
    return type != NULL;
}

/* A nested type may do all that its enclosing type may. `instance` is NULL where none is used. */
static bool may_use(rt_type *user, rt_type *owner, enum member_access access, rt_type *instance)
{
    if (access == ACCESS_PUBLIC)
        return true;
    if (access == ACCESS_COMPILER_CONTROLLED || (access == ACCESS_PRIVATE && token_row(owner->token) == 1))
        return user->assembly == owner->assembly;
    bool is_insider = access != ACCESS_PRIVATE && access != ACCESS_FAMILY && is_friend(user->assembly, owner->assembly);
    if (access == ACCESS_ASSEMBLY || (access == ACCESS_FAM_OR_ASSEM && is_insider) ||
        (access == ACCESS_FAM_AND_ASSEM && !is_insider))
        return is_insider;
    for (uint32_t depth = 0; user && depth < NESTING_LIMIT; depth++, user = rt_enclosing_type(user)) {
        if (rt_definition_of(user) == rt_definition_of(owner))
            return true;
        if (access != ACCESS_PRIVATE && descends_from(user, owner) && (!instance || descends_from(instance, user)))
            return true;
    }
    return false;
}

static const rt_type *find_hidden_type(rt_type *user, rt_type *type);

static const rt_type *find_hidden_argument(rt_type *user, rt_type *const *arguments, uint32_t count)
{
    const rt_type *hidden = NULL;
    for (uint32_t i = 0; i < count && !hidden; i++)
        hidden = find_hidden_type(user, arguments[i]);
    return hidden;
}

/* The part of `type` that `user` may not name, or NULL. */
static const rt_type *find_hidden_type(rt_type *user, rt_type *type)
{
    while (type->element)
        type = type->element;
    if (type->parameter || type->signature)
        return NULL;
    rt_type *part = type;
    for (uint32_t depth = 0; part && depth < NESTING_LIMIT; depth++) {
        rt_type *enclosing = rt_enclosing_type(part);
        if (!may_use(user, enclosing ? enclosing : part, access_of_type(part), NULL))
            return part;
        part = enclosing;
    }
    return type->definition ? find_hidden_argument(user, type->arguments, type->argument_count) : NULL;
}

void check_access(judge *j, const flow_value *instance)
{
    static const char *const names[ACCESS_MASK + 1] = {
        "compilercontrolled", "private", "famandassem", "assembly", "family", "famorassem", "public", "inaccessible"};
    rt_member member = j->step->member;
    rt_type *user = j->m.method->owner;
    rt_type *owner = member.method ? member.method->owner : member.field ? member.field->owner : member.type;
    if (!owner)
        return;
    bool is_instance = member.method && member.method->definition;
    if (!rt_check_type_constraints(owner) || (is_instance && !rt_check_method_constraints(member.method))) {
        if (rt_last_error().kind != RT_MISSING_ASSEMBLY)
            object_to(j, FLOW_UNSAFE, "%s", rt_last_error().message);
        return;
    }

    const rt_type *hidden = find_hidden_type(user, owner);
    if (!hidden && is_instance)
        hidden = find_hidden_argument(user, member.method->arguments, member.method->argument_count);
    uint32_t access = (member.method  ? member.method->attributes
                       : member.field ? member.field->attributes
                                      : ACCESS_PUBLIC) &
                      ACCESS_MASK;
    if ((!hidden && may_use(user, owner, access, instance ? instance->type : NULL)) ||
        names_assembly(user->assembly, "IgnoresAccessChecksToAttribute", (hidden ? hidden : owner)->assembly))
        return;
    object_to(j, FLOW_UNSAFE, "%s is %s, so this method may not use it%s",
              hidden ? type_text(j, hidden) : member_text(j), names[hidden ? access_of_type(hidden) : access],
              !hidden && may_use(user, owner, access, NULL) ? " on an object of another class" : "");
}
