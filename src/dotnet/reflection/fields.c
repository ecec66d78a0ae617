/* RuntimeFieldHandle: listing fields, reading and writing them, and the constants of enums. A literal has no handle:
 * CoreLib reads it from metadata. */
#include "binding/invocation.h"
#include "binding/values.h"
#include "dotnet/reflection/reflection.h"
#include "types/readonly_statics.h"
#include "vm/unloading.h"

/* The order in which .NET lists a type's fields. */
typedef enum field_group { INSTANCE_FIELDS, STATIC_FIELDS, THREAD_STATIC_FIELDS, LITERAL_FIELDS } field_group;

static field_group group_of(const rt_field *field)
{
    if (field->attributes & FIELD_ATTR_LITERAL)
        return LITERAL_FIELDS;
    if (!field->is_static)
        return INSTANCE_FIELDS;
    return rt_has_attribute(field->owner->assembly, field->token, "System", "ThreadStaticAttribute")
               ? THREAD_STATIC_FIELDS
               : STATIC_FIELDS;
}

/* `count` holds the list's capacity, and is given the number of fields. Returns whether they fit. */
static qcall_bool list_fields(const rt_descriptor *descriptor, rt_field **list, uint32_t *count)
{
    const rt_type *type = descriptor->type;
    uint32_t capacity = *count;
    *count = 0;
    for (field_group group = INSTANCE_FIELDS; group < LITERAL_FIELDS; group++)
        for (uint32_t i = 0; i < type->field_count; i++)
            if (group_of(&type->fields[i]) == group && (*count)++ < capacity)
                list[*count - 1] = &type->fields[i];
    return *count <= capacity;
}

static const char *get_name(const rt_field *field)
{
    return field->name;
}

static uint32_t get_attributes(const rt_field *field)
{
    return field->attributes;
}

static md_token get_token(const rt_field *field)
{
    return field->token;
}

static const rt_descriptor *get_owner(const rt_field *field)
{
    return vm_require_descriptor(field->owner);
}

static rt_field *get_in_instance(const rt_field *field, const rt_descriptor *instance)
{
    return VM_LOADED(rt_field_in(instance->type, field->token));
}

/* Addresses. */

static rt_field *loaded(rt_field *field)
{
    require(rt_load_field(field));
    return field;
}

/* CoreLib would take the address of a static struct for that of a reference to its box. */
static bool has_fixed_place(const gc_object *field_info)
{
    const rt_field *field = loaded(dotnet_field_in(field_info));
    bool is_static_struct =
        field->is_static && field->type->kind == RT_STRUCT && !(field->attributes & FIELD_ATTR_HAS_RVA);
    return !field->is_thread_static && !is_static_struct;
}

/* From the first field, in a class as in a struct. */
static uint32_t data_offset(const rt_field *field)
{
    return field->offset - (field->owner->is_value_type ? 0 : (uint32_t)sizeof(gc_object));
}

static uint32_t get_offset(const gc_object *field_info)
{
    return data_offset(loaded(dotnet_field_in(field_info)));
}

static void *get_static_address(const gc_object *field_info)
{
    return VM_LOADED(vm_static_address(dotnet_field_in(field_info)));
}

static void *address_in(rt_field *field, gc_object *target)
{
    return field->is_static ? vm_initialized_static(field) : (uint8_t *)vm_box_data(target) + data_offset(field);
}

static void get_reference(rt_field *field, gc_object *const *target, void **result)
{
    *result = address_in(loaded(field), *target);
}

/* A TypedReference starts with the address of its variable. */
static void *address_through(rt_field *field, void *const *typed_reference)
{
    if (field->owner->is_value_type && !field->is_static)
        return (uint8_t *)*typed_reference + field->offset;
    gc_object *target = field->is_static ? NULL : *(gc_object **)*typed_reference;
    if (!target && !field->is_static)
        vm_throw_default("System.NullReferenceException");
    return address_in(field, target);
}

static qcall_bool get_initial_data(rt_field *field, void **address, uint32_t *size_bytes)
{
    if (!field || !(field->attributes & FIELD_ATTR_HAS_RVA))
        return false;
    *address = VM_LOADED(rt_field_data(field));
    *size_bytes = field->type->value.size_bytes;
    return true;
}

/* Values. */

static void run_initializer(void *descriptor)
{
    vm_initialize_type(descriptor);
}

/* Returns false if this thread is still running the owner's .cctor. */
static bool initialize_owner(rt_field *field)
{
    rt_descriptor *descriptor = vm_require_descriptor(loaded(field)->owner);
    gc_object *exception = descriptor->is_initialized ? NULL : vm_try(run_initializer, descriptor);
    if (exception)
        throw_invocation_exception(exception);
    return descriptor->is_initialized;
}

static gc_object *box_field(const rt_field *field, const void *address)
{
    if (field->type->kind == RT_BYREF || rt_is_byref_like(field->type))
        dotnet_throw_resource("System.NotSupportedException", "NotSupported_ByRefLike");
    return box_for_reflection(field->type, address);
}

static void store(rt_field *field, void *address, gc_object *value)
{
    if (field->is_static && field->is_read_only && vm_require_descriptor(field->owner)->is_initialized)
        vm_throw_new("System.FieldAccessException",
                     "Cannot set initonly static field '%s' after type '%s' is initialized.", field->name,
                     dotnet_type_text(field->owner));
    require(rt_claim_for_writing(field));
    /* CoreLib passes a Nullable<T> in a box of that very type. */
    if (value && field->type->is_nullable && rt_type_of(value) == field->type)
        vm_copy_value(field->type, address, vm_box_data(value));
    else
        unbox_for_reflection(field->type, value, address);
}

static void get_value(rt_field *field, gc_object *const *target, UNUSED const rt_type *type,
                      UNUSED const rt_type *owner, qcall_bool *is_initialized, gc_object **result)
{
    *is_initialized = initialize_owner(field);
    *result = box_field(field, address_in(field, *target));
}

static void set_value(rt_field *field, gc_object *const *target, gc_object *const *value, UNUSED const rt_type *type,
                      UNUSED const rt_type *owner, qcall_bool *is_initialized)
{
    *is_initialized = initialize_owner(field);
    store(field, address_in(field, *target), *value);
}

static void check_direct_target(const rt_field *field, void *const *typed_reference)
{
    rt_type *type = dotnet_type_in_handle((type_handle)typed_reference[1]);
    if (!field->is_static && !rt_is_assignable(type, field->owner))
        dotnet_throw_resource("System.ArgumentException", "Arg_ObjObj");
}

static void get_value_direct(rt_field *field, void *const *typed_reference, UNUSED const rt_type *type,
                             UNUSED const rt_type *owner, gc_object **result)
{
    check_direct_target(field, typed_reference);
    initialize_owner(field);
    *result = box_field(field, address_through(field, typed_reference));
}

static bool can_hold(rt_type *type, gc_object *value)
{
    if (!value || type->kind == RT_POINTER || type->kind == RT_FUNCTION_POINTER || vm_is_instance(value, type))
        return true;
    uint64_t widened;
    return is_primitive(type) && is_primitive(rt_type_of(value)) &&
           widen_primitive(type, &widened, rt_type_of(value), vm_box_data(value));
}

static void set_value_direct(rt_field *field, void *const *typed_reference, gc_object *const *value)
{
    check_direct_target(field, typed_reference);
    initialize_owner(field);
    if (!can_hold(field->type, *value))
        dotnet_throw_resource("System.ArgumentException", "Arg_ObjObj");
    store(field, address_through(field, typed_reference), *value);
}

/* Enums. */

/* CoreLib keeps the values of a signed enum as unsigned numbers, and those of a Boolean one as bytes. */
static rt_type *storage_type(const rt_type *enumeration)
{
    rt_kind kind = enumeration->kind;
    return rt_primitive(vm_world, kind == RT_BOOL ? RT_U1 : is_signed_integer(kind) ? kind + 1 : kind);
}

static void get_enum_constants(const rt_type *type, rt_array **values, rt_array **names, qcall_bool wants_names)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->field_count; i++)
        count += type->fields[i].is_static;
    *values = vm_new_szarray_of(storage_type(type), count);
    *names = wants_names ? vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_STRING), count) : NULL;

    const image *img = type->assembly->image;
    for (uint32_t i = 0, next = 0; i < type->field_count; i++) {
        const rt_field *field = &type->fields[i];
        if (!field->is_static)
            continue;
        byte_span bytes = image_blob(img, COLUMN_CONSTANT_VALUE, image_find(img, COLUMN_CONSTANT_PARENT, field->token));
        if (bytes.size)
            memcpy(vm_array_element(*values, next), bytes.bytes,
                   bytes.size < type->value.size_bytes ? bytes.size : type->value.size_bytes);
        if (wants_names)
            set_element(*names, next, &vm_string_from_text(field->name)->header);
        next++;
    }
}

static gc_object *keeper_of(const rt_field *field)
{
    return vm_keeper_of(field->owner->unit);
}

const native dotnet_field_handle_natives[] = {
    CLASS("System.RuntimeFieldHandle"),
    INTERNAL_CALL("GetUtf8NameInternal", get_name),
    INTERNAL_CALL("GetAttributes", get_attributes),
    INTERNAL_CALL("GetToken", get_token),
    INTERNAL_CALL("GetApproxDeclaringMethodTable", get_owner),
    INTERNAL_CALL("GetStaticFieldForGenericType", get_in_instance),
    INTERNAL_CALL("AcquiresContextFromThis", always_false),
    INTERNAL_CALL("GetLoaderAllocatorInternal", keeper_of),
    INTERNAL_CALL("IsFastPathSupported", has_fixed_place),
    INTERNAL_CALL("GetInstanceFieldOffset", get_offset),
    INTERNAL_CALL("GetStaticFieldAddress", get_static_address),

    QCALL("RuntimeTypeHandle_GetFields", list_fields),
    QCALL("RuntimeFieldHandle_GetFieldDataReference", get_reference),
    QCALL("RuntimeFieldHandle_GetRVAFieldInfo", get_initial_data),
    QCALL("RuntimeFieldHandle_GetValue", get_value),
    QCALL("RuntimeFieldHandle_SetValue", set_value),
    QCALL("RuntimeFieldHandle_GetValueDirect", get_value_direct),
    QCALL("RuntimeFieldHandle_SetValueDirect", set_value_direct),
    QCALL("Enum_GetValuesAndNames", get_enum_constants),
    END_OF_NATIVES,
};
