/* PropertyInfo and EventInfo: rows of metadata that name their accessors. */
#include "binding/values.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

gc_object *member_row_object(const member_row *member, rt_type *reflected)
{
    reflected = reflected ? reflected : member->owner;
    memo_key key = {member, (uintptr_t)reflected};
    gc_object *object = memo_find_object(key);
    if (object)
        return object;
    if (is_event(member)) {
        object = vm_new(CORE_TYPE("System.Reflection.RuntimeEventInfo"));
        FIELD(const member_row *, object, "handle") = member;
    } else {
        object = vm_new(CORE_TYPE("System.Reflection.RuntimePropertyInfo"));
        FIELD(const member_row *, object, "prop") = member;
    }
    FIELD(rt_type *, object, "klass") = reflected;
    return memo_add_object(key, object);
}

const member_row *member_row_in(const gc_object *object)
{
    if (rt_type_of(object) == CORE_TYPE("System.Reflection.RuntimeEventInfo"))
        return FIELD(const member_row *, object, "handle");
    return FIELD(const member_row *, object, "prop");
}

static md_token get_token(const gc_object *self)
{
    return member_row_in(self)->token;
}

/* A MonoPropertyInfo or MonoEventInfo that is being filled in. */
typedef struct member_info {
    const member_row *member;
    rt_type *reflected, *layout;
    void *value;
} member_info;

static void put(const member_info *info, const char *name, gc_object *object)
{
    gc_store(struct_field(info->layout, info->value, name), object);
}

/* A subclass does not see a private accessor. */
static void put_accessor(const member_info *info, const char *name, uint32_t role)
{
    rt_method *accessor = find_accessor(info->member, role);
    if (accessor && (accessor->owner == info->reflected || (accessor->attributes & ACCESS_MASK) != ACCESS_PRIVATE))
        put(info, name, method_object(accessor, info->reflected));
}

static member_info start_info(const gc_object *self, rt_type *layout, void *value, column_id flags)
{
    member_info info = {member_row_in(self), FIELD(rt_type *, self, "klass"), layout, value};
    put(&info, "declaring_type", type_object(info.member->owner));
    put(&info, "name", (gc_object *)vm_string_from_text(member_row_name(info.member)));
    *(uint32_t *)struct_field(layout, value, "attrs") =
        image_cell(info.member->owner->assembly->image, flags, token_row(info.member->token));
    return info;
}

static void get_property_info(const gc_object *self, void *value)
{
    member_info info = start_info(self, CORE_TYPE("System.Reflection.MonoPropertyInfo"), value, COLUMN_PROPERTY_FLAGS);
    put(&info, "parent", type_object(info.reflected));
    put_accessor(&info, "get_method", SEMANTICS_GETTER);
    put_accessor(&info, "set_method", SEMANTICS_SETTER);
}

static void get_event_info(const gc_object *self, void *value)
{
    member_info info = start_info(self, CORE_TYPE("System.Reflection.MonoEventInfo"), value, COLUMN_EVENT_FLAGS);
    put(&info, "reflected_type", type_object(info.reflected));
    put_accessor(&info, "add_method", SEMANTICS_ADD_ON);
    put_accessor(&info, "remove_method", SEMANTICS_REMOVE_ON);
    put_accessor(&info, "raise_method", SEMANTICS_FIRE);

    rt_method *other = find_accessor(info.member, SEMANTICS_OTHER);
    rt_array *others = vm_new_szarray_of(CORE_TYPE("System.Reflection.MethodInfo"), other != NULL);
    if (other)
        set_element(others, 0, method_object(other, info.reflected));
    put(&info, "other_methods", &others->header);
}

static gc_object *get_constant(const gc_object *self)
{
    const member_row *property = member_row_in(self);
    gc_object *value;
    if (!find_constant(property->owner->assembly, property->token, &value))
        vm_throw_new("System.InvalidOperationException", "The property has no constant value.");
    return value;
}

const native property_natives[] = {
    CLASS("System.Reflection.RuntimePropertyInfo"), NATIVE("internal_from_handle_type", member_row_object),
    NATIVE("get_property_info", get_property_info), NATIVE("get_metadata_token", get_token),
    NATIVE("get_default_value", get_constant),

    CLASS("System.Reflection.EventInfo"),           NATIVE("internal_from_handle_type", member_row_object),

    CLASS("System.Reflection.RuntimeEventInfo"),    NATIVE("get_event_info", get_event_info),
    NATIVE("get_metadata_token", get_token),        END_OF_NATIVES,
};
