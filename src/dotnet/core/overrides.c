/* What CoreLib asks about a type's fields and overrides, for ValueType's Equals and GetHashCode, and for Stream. */
#include "dotnet/core/handles.h"
#include "dotnet/core/method_tables.h"
#include "dotnet/natives.h"

static bool overrides(rt_type *type, rt_method *declared)
{
    return VM_LOADED(rt_find_override(type, declared)) != declared;
}

static bool has_plain_bits(rt_type *type);

static bool has_plain_fields(const rt_type *type)
{
    const rt_field *end = type->fields + type->field_count;
    uint32_t filled_bytes = 0;
    for (const rt_field *field = type->fields; field < end; field++) {
        if (field->is_static)
            continue;
        if (!has_plain_bits(field->type))
            return false;
        for (const rt_field *earlier = type->fields; earlier < field; earlier++)
            if (!earlier->is_static && rt_fields_overlap(field, earlier))
                return false;
        filled_bytes += field->type->value.size_bytes;
    }
    return filled_bytes == type->value.size_bytes;
}

/* Whether two values are equal exactly when their bytes are. */
static bool has_plain_bits(rt_type *type)
{
    if (type->kind != RT_STRUCT)
        return !rt_is_reference(type) && type->kind != RT_R4 && type->kind != RT_R8;
    return has_plain_fields(type) && !overrides(type, CORE_METHOD("System.ValueType", "Equals")) &&
           !overrides(type, CORE_METHOD("System.ValueType", "GetHashCode"));
}

static qcall_bool can_compare_bits(rt_descriptor *descriptor)
{
    if (descriptor->type->inline_length)
        vm_throw_new("System.NotSupportedException",
                     "Calling built-in Equals() or GetHashCode() on type marked as InlineArray is invalid.");
    bool can = has_plain_bits(descriptor->type);
    dotnet_note_fact(descriptor, FACT_KNOWS_BITS | (can ? FACT_HAS_PLAIN_BITS : 0));
    return can;
}

/* ValueType.ValueTypeHashCodeStrategy */
typedef enum hash_strategy {
    HASH_NONE,
    HASH_OBJECT,
    HASH_DOUBLE,
    HASH_SINGLE,
    HASH_BYTES,
    HASH_OVERRIDE
} hash_strategy;

/* A struct's hash is that of its first field that is not null. */
static hash_strategy choose_hashed_field(const rt_descriptor *descriptor, gc_object *const *box, uint32_t *offset,
                                         uint32_t *size_bytes, const rt_descriptor **field_descriptor)
{
    const rt_type *type = descriptor->type;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->is_static)
            continue;
        bool is_reference = rt_is_reference(field->type);
        if (is_reference && !*(gc_object **)((uint8_t *)vm_box_data(*box) + *offset + field->offset))
            continue;
        *offset += field->offset;
        *size_bytes = field->type->value.size_bytes;
        if (is_reference)
            return HASH_OBJECT;
        if (field->type->kind == RT_R8 || field->type->kind == RT_R4)
            return field->type->kind == RT_R8 ? HASH_DOUBLE : HASH_SINGLE;
        if (has_plain_bits(field->type))
            return HASH_BYTES;
        *field_descriptor = vm_require_descriptor(field->type);
        return overrides(field->type, CORE_METHOD("System.ValueType", "GetHashCode"))
                   ? HASH_OVERRIDE
                   : choose_hashed_field(*field_descriptor, box, offset, size_bytes, field_descriptor);
    }
    return HASH_NONE;
}

#define STREAM "System.IO.Stream"

static qcall_bool overrides_asynchronous_io(rt_descriptor *descriptor, qcall_bool asks_of_reading)
{
    rt_type *type = descriptor->type;
    bool reads = overrides(type, CORE_METHOD(STREAM, "BeginRead")) || overrides(type, CORE_METHOD(STREAM, "EndRead"));
    bool writes =
        overrides(type, CORE_METHOD(STREAM, "BeginWrite")) || overrides(type, CORE_METHOD(STREAM, "EndWrite"));
    dotnet_note_fact(descriptor,
                     FACT_KNOWS_STREAM | (reads ? FACT_OVERRIDES_READ : 0) | (writes ? FACT_OVERRIDES_WRITE : 0));
    return asks_of_reading ? reads : writes;
}

const native dotnet_override_natives[] = {
    QCALL("MethodTable_CanCompareBitsOrUseFastGetHashCode", can_compare_bits),
    QCALL("ValueType_GetHashCodeStrategy", choose_hashed_field),
    QCALL("Stream_HasOverriddenSlow", overrides_asynchronous_io),
    END_OF_NATIVES,
};
