/* FieldInfo. */
#include "binding/values.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"
#include "types/readonly_statics.h"

static gc_object *field_from_handle(rt_field *field, rt_type *reflected)
{
    rt_type *owner = reflected;
    while (owner && rt_definition_of(owner) != rt_definition_of(field->owner))
        owner = rt_load_parent(owner) ? owner->parent : NULL;
    if (reflected && !owner)
        return NULL;
    return field_object(owner ? rt_field_in(owner, field->token) : field, reflected);
}

static rt_field *loaded_field(const gc_object *self)
{
    rt_field *field = field_in(self);
    require(rt_load_field(field));
    return field;
}

static gc_object *get_field_type(const gc_object *self)
{
    return type_object(loaded_field(self)->type);
}

static gc_object *get_parent_type(const gc_object *self, bool wants_declaring)
{
    return type_object(wants_declaring ? field_in(self)->owner : FIELD(rt_type *, self, "klass"));
}

static md_token get_token(const gc_object *self)
{
    return field_in(self)->token;
}

static uint32_t get_offset(const gc_object *self)
{
    const rt_field *field = loaded_field(self);
    return field->owner->is_value_type ? field->offset : field->offset - (uint32_t)sizeof(gc_object);
}

static gc_object *get_marshalling(const gc_object *self)
{
    const rt_field *field = field_in(self);
    return field->attributes & FIELD_ATTR_HAS_MARSHAL ? marshal_attribute(field->owner->assembly, field->token) : NULL;
}

static gc_object *get_constant(const gc_object *self)
{
    const rt_field *field = field_in(self);
    gc_object *value;
    if (!find_constant(field->owner->assembly, field->token, &value))
        vm_throw_new("System.InvalidOperationException", "The field %s has no constant value.", field->name);
    return value;
}

static void *address_in(rt_field *field, gc_object *target)
{
    if (field->is_static)
        return vm_initialized_static(field);
    if (!vm_is_instance(target, field->owner))
        vm_throw_new("System.ArgumentException", "The object has no field %s.", field->name);
    return (field->owner->is_value_type ? (uint8_t *)vm_box_data(target) : (uint8_t *)target) + field->offset;
}

static gc_object *get_value(const gc_object *self, gc_object *target)
{
    rt_field *field = loaded_field(self);
    if (!field->is_literal)
        return box_for_reflection(field->type, address_in(field, target));
    return typed_constant(field->type, get_constant(self));
}

static void set_value(const gc_object *self, gc_object *target, gc_object *value)
{
    rt_field *field = loaded_field(self);
    void *address = address_in(field, target);
    require(rt_claim_for_writing(field));
    unbox_for_reflection(field->type, value, address);
}

static void *address_through(rt_field *field, void *typed_reference)
{
    uint8_t *variable =
        *(uint8_t **)struct_field(rt_core_type(vm_world, RT_CORE_TYPED_REFERENCE), typed_reference, "Value");
    if (field->owner->is_value_type && !field->is_static)
        return variable + field->offset;
    return address_in(field, field->is_static ? NULL : *(gc_object **)variable);
}

static gc_object *get_value_directly(const gc_object *self, UNUSED const gc_object *field_type, void *typed_reference)
{
    rt_field *field = loaded_field(self);
    return box_for_reflection(field->type, address_through(field, typed_reference));
}

static void set_value_directly(const gc_object *self, UNUSED const gc_object *field_type, void *typed_reference,
                               gc_object *value)
{
    rt_field *field = loaded_field(self);
    void *address = address_through(field, typed_reference);
    require(rt_claim_for_writing(field));
    unbox_for_reflection(field->type, value, address);
}

const native field_natives[] = {
    CLASS("System.Reflection.FieldInfo"),
    NATIVE("internal_from_handle_type", field_from_handle),
    NATIVE("get_marshal_info", get_marshalling),

    CLASS("System.Reflection.RuntimeFieldInfo"),
    NATIVE("ResolveType", get_field_type),
    NATIVE("GetParentType", get_parent_type),
    NATIVE("get_metadata_token", get_token),
    NATIVE("GetFieldOffset", get_offset),
    NATIVE("GetRawConstantValue", get_constant),
    NATIVE("GetValueInternal", get_value),
    NATIVE("UnsafeGetValue", get_value),
    NATIVE("SetValueInternal", set_value),

    CLASS("System.RuntimeFieldHandle"),
    NATIVE("SetValueInternal", set_value),
    NATIVE("GetValueDirect", get_value_directly),
    NATIVE("SetValueDirect", set_value_directly),
    END_OF_NATIVES,
};
