#include "types/access.h"

#include "types/loader.h"

#include <ctype.h>

enum member_access rt_access_of_type(const rt_type *type)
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

static void skip_space(cursor *text)
{
    while (text->left && isspace(cursor_peek(text)))
        cursor_u8(text);
}

/* Whether an assembly's display name starts with this simple name. The name may be quoted and surrounded by white
 * space, and any of its characters may be escaped with a backslash. */
static bool has_simple_name(byte_span display_name, const char *name)
{
    cursor text = cursor_over(display_name);
    skip_space(&text);
    uint8_t quote = cursor_peek(&text) == '"' || cursor_peek(&text) == '\'' ? cursor_u8(&text) : 0;
    for (; *name; name++) {
        uint8_t character = cursor_u8(&text);
        if (tolower(character == '\\' ? cursor_u8(&text) : character) != tolower((uint8_t)*name))
            return false;
    }
    if (quote && cursor_u8(&text) != quote)
        return false;
    skip_space(&text);
    return !text.left || cursor_peek(&text) == ',';
}

/* Whether `assembly` has this attribute with the name of `named` as its argument. */
static bool names_assembly(const rt_assembly *assembly, const char *attribute, const rt_assembly *named)
{
    const image *img = assembly->image;
    row_range rows = image_find_all(img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, token_make(TABLE_ASSEMBLY, 1));
    for (uint32_t row = rows.first; row < rows.end; row++) {
        cursor value = cursor_at(image_blob(img, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row), sizeof(uint16_t));
        if (has_simple_name(cursor_counted(&value), named->name) &&
            rt_attribute_is(assembly, row, "System.Runtime.CompilerServices", attribute))
            return true;
    }
    return false;
}

static bool ignores_checks(const rt_type *user, const rt_type *owner)
{
    return names_assembly(user->assembly->manifest, "IgnoresAccessChecksToAttribute", owner->assembly->manifest);
}

static bool is_friend(const rt_assembly *user, const rt_assembly *owner)
{
    user = user->manifest;
    owner = owner->manifest;
    if (user == owner)
        return true;
    loaded_assembly *state = assembly_state(user);
    VEC_EACH (known, &state->friend_granters)
        if (*known == owner)
            return true;
    if (!names_assembly(owner, "InternalsVisibleToAttribute", user))
        return false;
    if (rt_unit_keeps(user->unit, owner->unit))
        VEC_PUSH(assembly_memory(user), &state->friend_granters, owner);
    return true;
}

/* Any instance of a generic class counts as the class. */
static bool descends_from(rt_type *type, rt_type *ancestor)
{
    if (type->parameter)
        return rt_is_assignable(type, ancestor);
    if (!rt_load_parent(type) || (ancestor->is_interface && rt_is_assignable(type, ancestor)))
        return true;
    const rt_type_list *interfaces = ancestor->is_interface ? rt_interfaces(type) : NULL;
    for (uint32_t i = 0; interfaces && i < interfaces->count; i++)
        if (rt_definition_of(interfaces->items[i]) == rt_definition_of(ancestor))
            return true;
    while (type && rt_definition_of(type) != rt_definition_of(ancestor))
        type = type->parent;
    return type != NULL;
}

/* A nested type may access all that its enclosing type may. `instance` is the receiver's type, or NULL. */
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
    for (uint32_t depth = 0; user && depth < RT_NESTING_LIMIT; depth++, user = rt_enclosing_type(user)) {
        if (rt_definition_of(user) == rt_definition_of(owner))
            return true;
        if (access != ACCESS_PRIVATE && descends_from(user, owner) && (!instance || descends_from(instance, user)))
            return true;
    }
    return false;
}

/* Returns the type, or a type that encloses it, that `user` has no access to; or NULL. */
static const rt_type *find_hidden_definition(rt_type *user, rt_type *type)
{
    rt_type *part = type;
    for (uint32_t depth = 0; part && depth < RT_NESTING_LIMIT; depth++) {
        rt_type *enclosing = rt_enclosing_type(part);
        if (!may_use(user, enclosing ? enclosing : part, rt_access_of_type(part), NULL))
            return part;
        part = enclosing;
    }
    return NULL;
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
    const rt_type *hidden = find_hidden_definition(user, type);
    return hidden || !type->definition ? hidden : find_hidden_argument(user, type->arguments, type->argument_count);
}

static enum member_access access_of_member(rt_member member)
{
    return (member.method  ? member.method->attributes
            : member.field ? member.field->attributes
                           : ACCESS_PUBLIC) &
           ACCESS_MASK;
}

/* `hidden` is the part of the member's type that is already known to be inaccessible, or NULL. */
static bool check_member(rt_type *user, rt_member member, const rt_type *hidden, rt_type *instance, const char *who)
{
    static const char *const names[ACCESS_MASK + 1] = {
        "compilercontrolled", "private", "famandassem", "assembly", "family", "famorassem", "public", "inaccessible"};
    rt_type *owner = rt_owner_of(member);
    enum member_access access = access_of_member(member);
    if ((!hidden && may_use(user, owner, access, instance)) || ignores_checks(user, hidden ? hidden : owner))
        return true;
    const char *name = hidden ? "" : member.field ? member.field->name : member.method->name;
    rt_fail(member.field ? RT_HIDDEN_FIELD : RT_HIDDEN_METHOD, "%s%s%s is %s, so %s may not use it%s",
            rt_type_name(hidden ? hidden : owner).text, hidden ? "" : "::", name,
            names[hidden ? rt_access_of_type(hidden) : access], who,
            !hidden && may_use(user, owner, access, NULL) ? " on an object of another class" : "");
    return false;
}

bool rt_verify_access(rt_type *user, rt_member member, rt_type *instance)
{
    RT_LOCK_SCOPE(world_of(user));
    const rt_type *hidden = find_hidden_type(user, rt_owner_of(member));
    if (!hidden && member.method && member.method->definition)
        hidden = find_hidden_argument(user, member.method->arguments, member.method->argument_count);
    return check_member(user, member, hidden, instance, "this method");
}

/* A builder that is made of several pieces cannot tell which of them are one assembly. */
static bool is_unchecked(const rt_assembly *user)
{
    return (user->is_emitted && !user->image->growth) || assembly_state(user)->is_in_library;
}

bool loader_is_exempt(const rt_type *user, const rt_type *owner)
{
    return is_unchecked(user->assembly) || ignores_checks(user, owner);
}

bool loader_may_name(rt_type *user, rt_type *type)
{
    if ((type->attributes & TYPE_ATTR_VISIBILITY_MASK) == TYPE_ATTR_PUBLIC)
        return true;
    const rt_type *hidden = find_hidden_definition(user, type);
    return !hidden || loader_is_exempt(user, hidden);
}

bool loader_may_use(rt_type *user, rt_type *owner, enum member_access access)
{
    return may_use(user, owner, access, NULL) || loader_is_exempt(user, owner);
}

bool rt_check_access(const rt_body *body, rt_member member)
{
    rt_type *user = body->method->owner, *owner = rt_owner_of(member);
    if (body->handles || is_unchecked(user->assembly) || owner == user || owner->element)
        return true;
    uint32_t visibility = owner->attributes & TYPE_ATTR_VISIBILITY_MASK;
    if (access_of_member(member) == ACCESS_PUBLIC &&
        (visibility == TYPE_ATTR_PUBLIC || (visibility == TYPE_ATTR_NOT_PUBLIC && owner->assembly == user->assembly)))
        return true;
    RT_LOCK_SCOPE(world_of(user));
    const rt_type *hidden = find_hidden_definition(user, owner);
    return (!hidden && may_use(user, owner, access_of_member(member), NULL)) || loader_is_exempt(user, owner) ||
           check_member(user, member, hidden, NULL, rt_method_name(body->method).text);
}
