#include "binding/attributes.h"

#include "binding/invocation.h"
#include "binding/type_names.h"
#include "binding/values.h"

attribute_rows attributes_on(rt_assembly *assembly, md_token token)
{
    if (!token_row(token))
        return (attribute_rows){.assembly = rt_core_assembly(vm_world)};
    return (attribute_rows){assembly, image_find_all(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_PARENT, token)};
}

rt_method *attribute_constructor(rt_assembly *assembly, uint32_t row, rt_type *wanted)
{
    md_token token = image_token(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_CONSTRUCTOR, row);
    rt_method *constructor;
    require((constructor = rt_method_from_token(assembly, token, (rt_context){0})) || wanted);
    return !wanted || (constructor && rt_is_assignable(constructor->owner, wanted)) ? constructor : NULL;
}

uint32_t count_attributes(attribute_rows found, rt_type *wanted)
{
    uint32_t count = 0;
    for (uint32_t row = found.rows.first; row < found.rows.end; row++)
        count += attribute_constructor(found.assembly, row, wanted) != NULL;
    return count;
}

byte_span attribute_blob(const rt_assembly *assembly, uint32_t row)
{
    return image_blob(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row);
}

/* Decoding. */

enum { NESTING_LIMIT = 16 };

static _Noreturn void refuse_blob(void)
{
    vm_throw_new("System.Reflection.CustomAttributeFormatException",
                 "Binary format of the specified custom attribute was invalid.");
}

static void check_blob(const attribute_decoder *d)
{
    if (d->blob.failed || d->depth > NESTING_LIMIT)
        refuse_blob();
}

rt_string *read_attribute_string(attribute_decoder *d)
{
    enum { NULL_STRING = 0xFF };
    if (cursor_peek(&d->blob) == NULL_STRING) {
        cursor_u8(&d->blob);
        return NULL;
    }
    byte_span text = cursor_counted(&d->blob);
    check_blob(d);
    return vm_string_from_utf8((const char *)text.bytes, text.size);
}

static rt_type *read_named_type(attribute_decoder *d)
{
    rt_string *name = read_attribute_string(d);
    if (!name)
        return NULL;
    if (d->find_type)
        return d->find_type(name, d->assembly);
    return find_type_by_name(vm_string_to_text(name), (type_search){.assembly = d->assembly, .throws = true});
}

static rt_type *read_element_type(attribute_decoder *d)
{
    element_type element = cursor_u8(&d->blob);
    rt_type *type = element == ELEMENT_SYSTEM_TYPE ? CORE_TYPE("System.Type")
                    : element == ELEMENT_ENUM      ? read_named_type(d)
                                              : type_of_element(element == ELEMENT_BOXED ? ELEMENT_OBJECT : element);
    if (!type)
        refuse_blob();
    return type;
}

rt_type *read_attribute_type(attribute_decoder *d)
{
    if (cursor_peek(&d->blob) != ELEMENT_SZARRAY)
        return read_element_type(d);
    cursor_u8(&d->blob);
    return require_type(rt_szarray_of(read_element_type(d)));
}

static gc_object *read_array(attribute_decoder *d, rt_type *element)
{
    uint32_t length = cursor_u32(&d->blob);
    if (length == UINT32_MAX)
        return NULL;
    if (length > d->blob.left)
        refuse_blob();
    rt_array *array = vm_new_szarray_of(element, length);
    for (uint32_t i = 0; i < length; i++)
        vm_unbox_into(element, read_attribute_value(d, element).value, vm_array_element(array, i));
    return &array->header;
}

typed_value read_attribute_value(attribute_decoder *d, rt_type *type)
{
    d->depth++;
    check_blob(d);
    require(rt_load_layout(type));
    typed_value read = {type, NULL};
    if (is_primitive(type))
        read.value = vm_box(type, &(uint64_t){cursor_number(&d->blob, type->value.size_bytes)});
    else if (type->kind == RT_SZARRAY)
        read.value = read_array(d, type->element);
    else if (type == rt_core_type(vm_world, RT_CORE_STRING))
        read.value = (gc_object *)read_attribute_string(d);
    else if (type == rt_core_type(vm_world, RT_CORE_OBJECT))
        read = read_attribute_value(d, read_attribute_type(d));
    else if (type == CORE_TYPE("System.Type"))
        read.value = type_object(read_named_type(d));
    else
        refuse_blob();
    check_blob(d);
    d->depth--;
    return read;
}

/* An attribute with no arguments may have an empty blob. */
attribute_decoder start_attribute(rt_assembly *assembly, byte_span blob)
{
    enum { PROLOG = 1 };
    attribute_decoder d = {.blob = cursor_over(blob), .assembly = assembly};
    if (blob.size && cursor_u16(&d.blob) != PROLOG)
        refuse_blob();
    return d;
}

uint32_t read_named_value_count(attribute_decoder *d)
{
    return d->blob.left ? cursor_u16(&d->blob) : 0;
}

static const member_row *find_property(rt_type *type, const char *name)
{
    for (; type; type = type->parent) {
        row_range rows = member_rows(type, TABLE_PROPERTY);
        for (uint32_t row = rows.first; row < rows.end; row++) {
            member_row property = {type, token_make(TABLE_PROPERTY, row)};
            if (strcmp(member_row_name(&property), name) == 0 && find_accessor(&property, SEMANTICS_SETTER))
                return intern_member_row(type, property.token);
        }
    }
    return NULL;
}

named_value read_named_value(attribute_decoder *d, rt_type *class)
{
    bool is_field = cursor_u8(&d->blob) == ELEMENT_NAMED_FIELD;
    rt_type *type = read_attribute_type(d);
    const char *name = vm_string_to_text(read_attribute_string(d));
    if (!name)
        refuse_blob();
    require(rt_load_layout(class));
    named_value named = {is_field ? rt_find_field(class, name) : NULL, is_field ? NULL : find_property(class, name),
                         read_attribute_value(d, type)};
    if ((!named.field || named.field->is_static) && !named.property)
        vm_throw_new("System.Reflection.CustomAttributeFormatException", "Could not find a %s with name %s",
                     is_field ? "field" : "property", name);
    return named;
}

gc_object *construct_attribute(rt_method *constructor, attribute_decoder d)
{
    const rt_signature *signature = require_signature(constructor);
    rt_array *arguments = new_object_array(signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        set_element(arguments, i, read_attribute_value(&d, signature->parameters[i]).value);
    gc_object *attribute = invoke_with_objects(constructor, NULL, arguments);

    for (uint32_t left = read_named_value_count(&d); left > 0; left--) {
        named_value named = read_named_value(&d, constructor->owner);
        if (named.field) {
            unbox_for_reflection(named.field->type, named.argument.value, (uint8_t *)attribute + named.field->offset);
        } else {
            arguments = new_object_array(1);
            set_element(arguments, 0, named.argument.value);
            invoke_with_objects(find_accessor(named.property, SEMANTICS_SETTER), attribute, arguments);
        }
    }
    return attribute;
}
