/* System.Enum. */
#include "binding/values.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

static uint64_t bits_of(gc_object *box)
{
    return load_integer(rt_type_of(box), vm_box_data(box));
}

/* 2 means that the types differ. */
static int32_t compare_enums(gc_object *a, gc_object *b)
{
    if (!b)
        return 1;
    if (a->descriptor != b->descriptor)
        return 2;
    uint64_t flip = is_signed_integer(rt_type_of(a)->kind) ? UINT64_C(1) << 63 : 0;
    uint64_t first = bits_of(a) ^ flip, second = bits_of(b) ^ flip;
    return (first > second) - (first < second);
}

static rt_type *require_enum(const gc_object *type_object)
{
    rt_type *type = type_in(type_object);
    require(rt_load_layout(type));
    if (!type->is_enum || !is_primitive(type))
        throw_argument("System.ArgumentException", "enumType", "Type provided must be an Enum.");
    return type;
}

static gc_object *underlying_type(const gc_object *enum_type)
{
    return type_object(rt_primitive(vm_world, require_enum(enum_type)->kind));
}

/* Returns whether the values came in ascending order. */
static bool list_values_and_names(const gc_object *enum_type, rt_array **values_out, rt_array **names_out)
{
    const rt_type *type = require_enum(enum_type);
    intptr_t count = 0;
    for (uint32_t i = 0; i < type->field_count; i++)
        count += type->fields[i].is_literal;
    rt_array *values = vm_new_szarray_of(rt_primitive(vm_world, RT_U8), count);
    rt_array *names = vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_STRING), count);

    uint64_t *bits = (uint64_t *)values->data;
    bool is_sorted = true;
    size_t at = 0;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (!field->is_literal)
            continue;
        gc_object *constant;
        if (find_constant(type->assembly, field->token, &constant) && constant && is_primitive(rt_type_of(constant)))
            bits[at] = bits_of(constant);
        is_sorted &= !at || bits[at - 1] <= bits[at];
        set_element(names, at++, (gc_object *)vm_string_from_text(field->name));
    }
    STORE_REFERENCE(values_out, values);
    STORE_REFERENCE(names_out, names);
    return is_sorted;
}

static gc_object *box_enum(const gc_object *enum_type, int64_t value)
{
    return vm_box(require_enum(enum_type), &value);
}

static gc_object *underlying_value(gc_object *box)
{
    return vm_box(rt_primitive(vm_world, rt_type_of(box)->kind), vm_box_data(box));
}

static bool has_flag(gc_object *box, gc_object *flag)
{
    return (bits_of(box) & bits_of(flag)) == bits_of(flag);
}

/* As the underlying type hashes. */
static uint32_t hash_enum(gc_object *box)
{
    uint64_t bits = bits_of(box);
    switch (rt_type_of(box)->kind) {
    case RT_I1:
        return (uint32_t)(bits ^ bits << 8);
    case RT_I2:
        return (uint32_t)((bits & 0xFFFF) | bits << 16);
    case RT_I8:
    case RT_U8:
        return (uint32_t)(bits ^ bits >> 32);
    default:
        return (uint32_t)bits;
    }
}

const native enum_natives[] = {
    CLASS("System.Enum"),
    NATIVE("InternalCompareTo", compare_enums),
    NATIVE("InternalGetUnderlyingType", underlying_type),
    NATIVE("GetEnumValuesAndNames", list_values_and_names),
    NATIVE("InternalBoxEnum", box_enum),
    NATIVE("get_value", underlying_value),
    NATIVE("InternalHasFlag", has_flag),
    NATIVE("get_hashcode", hash_enum),
    END_OF_NATIVES,
};
