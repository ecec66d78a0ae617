/* Custom attributes: finding them, and decoding their arguments (ECMA-335 II.23.3). */
#include "mono/emit/pieces.h"
#include "mono/natives.h"
#include "mono/reflection/invocation.h"
#include "mono/reflection/reflection.h"
#include "mono/reflection/type_names.h"
#include "mono/reflection/values.h"

/* Finding. */

typedef struct attribute_rows {
    rt_assembly *assembly;
    row_range rows;
} attribute_rows;

static attribute_rows rows_on(rt_assembly *assembly, md_token token)
{
    if (!token_row(token))
        return (attribute_rows){.assembly = rt_core_assembly(vm_world)};
    return (attribute_rows){assembly, image_find_all(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_PARENT, token)};
}

static attribute_rows rows_on_parameter(const gc_object *parameter)
{
    const gc_object *member = FIELD(gc_object *, parameter, "MemberImpl");
    const rt_method *method = rt_type_of(member) == CORE_TYPE("System.Reflection.RuntimePropertyInfo")
                                  ? find_accessor(member_row_in(member), SEMANTICS_GETTER | SEMANTICS_SETTER)
                                  : method_in(member);
    if (!method)
        return (attribute_rows){.assembly = rt_core_assembly(vm_world)};
    uint32_t row = parameter_row(method, FIELD(int32_t, parameter, "PositionImpl"));
    return rows_on(method->owner->assembly, token_make(TABLE_PARAM, row));
}

/* The types and members that Reflection.Emit is still building have none. */
static attribute_rows rows_of(const gc_object *provider)
{
    const rt_type *type = vm_type_in_object(provider);
    if (type)
        return rows_on(type->assembly, type->element ? 0 : type->token);
    const char *class = rt_type_of(provider)->name;
    if (strcmp(class, "RuntimeMethodInfo") == 0 || strcmp(class, "RuntimeConstructorInfo") == 0)
        return rows_on(method_in(provider)->owner->assembly, method_in(provider)->token);
    if (strcmp(class, "RuntimeFieldInfo") == 0)
        return rows_on(field_in(provider)->owner->assembly, field_in(provider)->token);
    if (strcmp(class, "RuntimePropertyInfo") == 0 || strcmp(class, "RuntimeEventInfo") == 0)
        return rows_on(member_row_in(provider)->owner->assembly, member_row_in(provider)->token);
    if (strcmp(class, "RuntimeParameterInfo") == 0)
        return rows_on_parameter(provider);
    if (strcmp(class, "RuntimeAssembly") == 0)
        return rows_on(assembly_of(provider), token_make(TABLE_ASSEMBLY, 1));
    if (strcmp(class, "AssemblyBuilder") == 0)
        return rows_on(attributes_of_built_assembly((gc_object *)provider), token_make(TABLE_ASSEMBLY, 1));
    if (strcmp(class, "RuntimeModule") == 0)
        return rows_on(FIELD(rt_assembly *, provider, "_impl"), token_make(TABLE_MODULE, 1));
    return (attribute_rows){.assembly = rt_core_assembly(vm_world)};
}

/* NULL unless the attribute is a `wanted`; a NULL `wanted` takes any. One that cannot be loaded is not a `wanted`. */
static rt_method *constructor_at(rt_assembly *assembly, uint32_t row, rt_type *wanted)
{
    md_token token = image_token(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_CONSTRUCTOR, row);
    rt_method *constructor;
    require((constructor = rt_method_from_token(assembly, token, (rt_context){0})) || wanted);
    return !wanted || (constructor && rt_is_assignable(constructor->owner, wanted)) ? constructor : NULL;
}

static uint32_t count_attributes(attribute_rows found, rt_type *wanted)
{
    uint32_t count = 0;
    for (uint32_t row = found.rows.first; row < found.rows.end; row++)
        count += constructor_at(found.assembly, row, wanted) != NULL;
    return count;
}

/* Decoding. */

enum { NESTING_LIMIT = 16 };

typedef struct decoder {
    cursor blob;
    rt_assembly *assembly;
    uint32_t depth;
} decoder;

typedef struct typed_value {
    rt_type *type;
    gc_object *value;
} typed_value;

static _Noreturn void refuse_blob(void)
{
    vm_throw_new("System.Reflection.CustomAttributeFormatException",
                 "Binary format of the specified custom attribute was invalid.");
}

static void check_blob(const decoder *d)
{
    if (d->blob.failed || d->depth > NESTING_LIMIT)
        refuse_blob();
}

static rt_string *read_string(decoder *d)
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

static rt_type *read_named_type(decoder *d)
{
    const char *name = vm_string_to_text(read_string(d));
    return name ? find_type_by_name(name, (type_search){.assembly = d->assembly, .throws = true}) : NULL;
}

static rt_type *read_element_type(decoder *d)
{
    element_type element = cursor_u8(&d->blob);
    rt_type *type = element == ELEMENT_SYSTEM_TYPE ? CORE_TYPE("System.Type")
                    : element == ELEMENT_ENUM      ? read_named_type(d)
                                              : type_of_element(element == ELEMENT_BOXED ? ELEMENT_OBJECT : element);
    if (!type)
        refuse_blob();
    return type;
}

static rt_type *read_type(decoder *d)
{
    if (cursor_peek(&d->blob) != ELEMENT_SZARRAY)
        return read_element_type(d);
    cursor_u8(&d->blob);
    return require_type(rt_szarray_of(read_element_type(d)));
}

static typed_value read_value(decoder *d, rt_type *type);

static gc_object *read_array(decoder *d, rt_type *element)
{
    uint32_t length = cursor_u32(&d->blob);
    if (length == UINT32_MAX)
        return NULL;
    if (length > d->blob.left)
        refuse_blob();
    rt_array *array = vm_new_szarray_of(element, length);
    for (uint32_t i = 0; i < length; i++)
        vm_unbox_into(element, read_value(d, element).value, vm_array_element(array, i));
    return &array->header;
}

static typed_value read_value(decoder *d, rt_type *type)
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
        read.value = (gc_object *)read_string(d);
    else if (type == rt_core_type(vm_world, RT_CORE_OBJECT))
        read = read_value(d, read_type(d));
    else if (type == CORE_TYPE("System.Type"))
        read.value = type_object(read_named_type(d));
    else
        refuse_blob();
    check_blob(d);
    d->depth--;
    return read;
}

/* An attribute with no arguments may have an empty blob. */
static decoder start_decoding(rt_assembly *assembly, byte_span blob)
{
    enum { PROLOG = 1 };
    decoder d = {cursor_over(blob), assembly, 0};
    if (blob.size && cursor_u16(&d.blob) != PROLOG)
        refuse_blob();
    return d;
}

static uint32_t read_named_count(decoder *d)
{
    return d->blob.left ? cursor_u16(&d->blob) : 0;
}

/* A field or else a property, and its value. */
typedef struct named_value {
    rt_field *field;
    const member_row *property;
    typed_value argument;
} named_value;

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

static named_value read_named(decoder *d, rt_type *class)
{
    bool is_field = cursor_u8(&d->blob) == ELEMENT_NAMED_FIELD;
    rt_type *type = read_type(d);
    const char *name = vm_string_to_text(read_string(d));
    if (!name)
        refuse_blob();
    require(rt_load_layout(class));
    named_value named = {is_field ? rt_find_field(class, name) : NULL, is_field ? NULL : find_property(class, name),
                         read_value(d, type)};
    if ((!named.field || named.field->is_static) && !named.property)
        vm_throw_new("System.Reflection.CustomAttributeFormatException", "Could not find a %s with name %s",
                     is_field ? "field" : "property", name);
    return named;
}

/* Attributes as objects. */

static gc_object *construct_attribute(rt_method *constructor, decoder d)
{
    const rt_signature *signature = require_signature(constructor);
    rt_array *arguments = new_object_array(signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        set_element(arguments, i, read_value(&d, signature->parameters[i]).value);
    gc_object *attribute = invoke_with_objects(constructor, NULL, arguments);

    for (uint32_t left = read_named_count(&d); left > 0; left--) {
        named_value named = read_named(&d, constructor->owner);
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

static byte_span blob_at(const rt_assembly *assembly, uint32_t row)
{
    return image_blob(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row);
}

static rt_array *get_attributes(const gc_object *provider, const gc_object *wanted_object)
{
    attribute_rows found = rows_of(provider);
    rt_type *wanted = wanted_object ? type_in(wanted_object) : NULL;
    uint32_t count = count_attributes(found, wanted);
    bool are_all_attributes = count == count_attributes(found, CORE_TYPE("System.Attribute")) || wanted;
    rt_array *attributes =
        are_all_attributes ? vm_new_szarray_of(CORE_TYPE("System.Attribute"), count) : new_object_array(count);
    for (uint32_t row = found.rows.first, at = 0; at < count; row++) {
        rt_method *constructor = constructor_at(found.assembly, row, wanted);
        if (!constructor)
            continue;
        gc_object *attribute =
            construct_attribute(constructor, start_decoding(found.assembly, blob_at(found.assembly, row)));
        vm_check_element(attributes, attribute);
        set_element(attributes, at++, attribute);
    }
    return attributes;
}

static bool is_defined(const gc_object *provider, const gc_object *wanted)
{
    return count_attributes(rows_of(provider), type_in(wanted)) > 0;
}

/* Attributes as data. */

static rt_array *get_attribute_data(const gc_object *provider)
{
    attribute_rows found = rows_of(provider);
    rt_method *make =
        CORE_METHOD("System.Reflection.CustomAttributeData", ".ctor(ConstructorInfo,Assembly,IntPtr,UInt32)");
    rt_array *all = vm_new_szarray_of(make->owner, found.rows.end - found.rows.first);
    for (uint32_t row = found.rows.first; row < found.rows.end; row++) {
        gc_object *constructor = method_object(constructor_at(found.assembly, row, NULL), NULL);
        gc_object *assembly = assembly_object(found.assembly);
        byte_span blob = blob_at(found.assembly, row);
        set_element(all, row - found.rows.first,
                    vm_construct(make, (void *[]){&constructor, &assembly, &blob.bytes, &blob.size}));
    }
    return all;
}

static gc_object *new_typed_argument(typed_value argument)
{
    gc_object *type = type_object(argument.type);
    return vm_construct(CORE_METHOD("System.Reflection.CustomAttributeTypedArgument", ".ctor(Type,Object)"),
                        (void *[]){&type, &argument.value});
}

static gc_object *new_named_argument(named_value named)
{
    gc_object *member = named.field ? field_object(named.field, NULL) : member_row_object(named.property, NULL);
    gc_object *argument = new_typed_argument(named.argument);
    return vm_construct(CORE_METHOD("System.Reflection.CustomAttributeNamedArgument", ".ctor(MemberInfo,Object)"),
                        (void *[]){&member, &argument});
}

static void resolve_arguments(const gc_object *constructor_object, const gc_object *assembly, const uint8_t *bytes,
                              uint32_t size_bytes, rt_array **fixed_out, rt_array **named_out)
{
    rt_method *constructor = method_in(constructor_object);
    const rt_signature *signature = require_signature(constructor);
    decoder d = start_decoding(assembly_of(assembly), (byte_span){bytes, size_bytes});
    rt_array *fixed = new_object_array(signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        set_element(fixed, i, new_typed_argument(read_value(&d, signature->parameters[i])));
    rt_array *named = new_object_array(read_named_count(&d));
    for (int32_t i = 0; i < named->length; i++)
        set_element(named, (size_t)i, new_named_argument(read_named(&d, constructor->owner)));
    STORE_REFERENCE(fixed_out, fixed);
    STORE_REFERENCE(named_out, named);
}

const native attribute_natives[] = {
    CLASS("System.MonoCustomAttrs"),
    NATIVE("GetCustomAttributesInternal", get_attributes),
    NATIVE("GetCustomAttributesDataInternal", get_attribute_data),
    NATIVE("IsDefinedInternal", is_defined),

    CLASS("System.Reflection.CustomAttributeData"),
    NATIVE("ResolveArgumentsInternal", resolve_arguments),
    END_OF_NATIVES,
};
