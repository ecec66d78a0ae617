/* CustomAttributeBuilder: encoding an attribute's arguments (ECMA-335 II.23.3). */
#include "binding/type_names.h"
#include "binding/values.h"
#include "format/signature.h"
#include "mono/emit/generator.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

static void add_string(buffer *out, const rt_string *string)
{
    enum { NULL_STRING = 0xFF };
    const char *text = vm_string_to_text(string);
    if (text)
        buffer_add_counted(out, (byte_span){(const uint8_t *)text, (uint32_t)strlen(text)});
    else
        buffer_add_u8(out, NULL_STRING);
}

static bool is_system_type(rt_type *type)
{
    return rt_inherits(type, CORE_TYPE("System.Type"));
}

static void add_type(buffer *out, rt_type *type)
{
    element_type kind = element_type_of(type);
    buffer_add_u8(out, type->is_enum            ? ELEMENT_ENUM
                       : is_system_type(type)   ? ELEMENT_SYSTEM_TYPE
                       : kind == ELEMENT_OBJECT ? ELEMENT_BOXED
                                                : kind);
    if (type->is_enum)
        add_string(out, format_type_name(type, TYPE_NAME_QUALIFIED));
    else if (kind == ELEMENT_SZARRAY)
        add_type(out, type->element);
}

static void add_value(buffer *out, rt_type *type, gc_object *value)
{
    require(rt_load_layout(type));
    rt_type *actual = value ? rt_type_of(value) : rt_core_type(vm_world, RT_CORE_STRING);
    if (is_primitive(type)) {
        uint64_t bits = 0;
        unbox_for_reflection(type, value, &bits);
        buffer_add(out, &bits, type->value.size_bytes);
    } else if (type->kind == RT_SZARRAY) {
        const rt_array *array = (const rt_array *)vm_cast(value, vm_require_descriptor(type));
        buffer_add_u32(out, array ? length_of(array) : UINT32_MAX);
        for (uint32_t i = 0; array && i < length_of(array); i++)
            add_value(out, type->element, vm_box(type->element, vm_array_element(array, i)));
    } else if (type == rt_core_type(vm_world, RT_CORE_STRING)) {
        add_string(out, (const rt_string *)vm_cast(value, vm_require_descriptor(type)));
    } else if (is_system_type(type)) {
        vm_cast(value, vm_require_descriptor(type));
        add_string(out, value ? (rt_string *)call_getter(value, CORE_METHOD("System.Type", "get_AssemblyQualifiedName"))
                              : NULL);
    } else if (type == rt_core_type(vm_world, RT_CORE_OBJECT) && actual != type) {
        add_type(out, actual);
        add_value(out, actual, value);
    } else {
        vm_throw_new("System.ArgumentException", "An attribute cannot have an argument of type %s.", type->name);
    }
}

static void add_named(buffer *out, element_type kind, const rt_array *members, const rt_array *values,
                      rt_method *get_type)
{
    for (uint32_t i = 0; i < length_of(members); i++) {
        gc_object *member = references_in(members)[i];
        require_argument(member, "member");
        rt_type *type = type_in(call_getter(member, get_type));
        buffer_add_u8(out, kind);
        add_type(out, type);
        add_string(out, (rt_string *)call_getter(member, CORE_METHOD("System.Reflection.MemberInfo", "get_Name")));
        add_value(out, type, item_at(values, i));
    }
}

static rt_array *encode_arguments(UNUSED const gc_object *assembly, gc_object *constructor, const rt_array *arguments,
                                  const rt_array *properties, const rt_array *property_values, const rt_array *fields,
                                  const rt_array *field_values)
{
    enum { PROLOG = 1 };
    rt_type *const *types = is_class(constructor, "ConstructorBuilder")
                                ? types_in(FIELD(rt_array *, constructor, "parameters"))
                                : require_signature(method_in(constructor))->parameters;
    buffer out = {0};
    buffer_add_u16(&out, PROLOG);
    for (uint32_t i = 0; i < length_of(arguments); i++)
        add_value(&out, types[i], references_in(arguments)[i]);
    buffer_add_u16(&out, (uint16_t)(length_of(properties) + length_of(fields)));
    add_named(&out, ELEMENT_NAMED_PROPERTY, properties, property_values,
              CORE_METHOD("System.Reflection.PropertyInfo", "get_PropertyType"));
    add_named(&out, ELEMENT_NAMED_FIELD, fields, field_values,
              CORE_METHOD("System.Reflection.FieldInfo", "get_FieldType"));
    rt_array *blob = new_byte_array(out.bytes, out.size);
    buffer_free(&out);
    return blob;
}

const native attribute_blob_natives[] = {
    CLASS("System.Reflection.Emit.CustomAttributeBuilder"),
    NATIVE("GetBlob", encode_arguments),
    END_OF_NATIVES,
};
