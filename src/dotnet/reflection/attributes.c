/* Making custom attributes from their blobs. CoreLib chooses the rows, and sets the named fields and properties. */
#include "binding/attributes.h"

#include "binding/invocation.h"
#include "dotnet/loading/objects.h"
#include "dotnet/reflection/reflection.h"
#include "types/access.h"

static rt_type *find_type(rt_string *name, rt_assembly *requester)
{
    return dotnet_type_in(CORE_FUNCTION("System.Reflection.TypeNameResolver", "GetTypeReferencedByCustomAttribute",
                                        gc_object *, rt_string *, gc_object *)(name, dotnet_module_object(requester)));
}

static byte_span span_between(const uint8_t *start, const uint8_t *end)
{
    return (byte_span){start, (uint32_t)(end - start)};
}

static void construct(rt_assembly *module, UNUSED gc_object *const *type, gc_object *const *constructor_info,
                      const uint8_t **blob, const uint8_t *end, uint32_t *named_count, gc_object **result)
{
    rt_method *constructor = dotnet_method_in(*constructor_info);
    const rt_signature *signature = require_signature(constructor);
    attribute_decoder d = start_attribute(module, span_between(*blob, end));
    d.find_type = find_type;
    rt_array *arguments = new_object_array(signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        set_element(arguments, i, read_attribute_value(&d, signature->parameters[i]).value);
    *named_count = read_named_value_count(&d);
    if (d.blob.failed || (!*named_count && d.blob.left))
        vm_throw_default("System.Reflection.CustomAttributeFormatException");
    *blob = d.blob.at;
    *result = invoke_with_objects(constructor, NULL, arguments);
}

static void read_named(rt_assembly *module, const uint8_t **blob, const uint8_t *end, rt_string **name,
                       qcall_bool *is_property, gc_object **type, gc_object **value)
{
    attribute_decoder d = {.blob = cursor_over(span_between(*blob, end)), .assembly = module, .find_type = find_type};
    element_type kind = cursor_u8(&d.blob);
    if (kind != ELEMENT_NAMED_FIELD && kind != ELEMENT_NAMED_PROPERTY)
        vm_throw_default("System.Reflection.CustomAttributeFormatException");
    *is_property = kind == ELEMENT_NAMED_PROPERTY;
    rt_type *declared = read_attribute_type(&d);
    *name = read_attribute_string(&d);
    *value = read_attribute_value(&d, declared).value;
    *type = type_object(declared);
    *blob = d.blob.at;
}

static bool spells(byte_span bytes, const char *text)
{
    return span_equals(bytes, (byte_span){(const uint8_t *)text, (uint32_t)strlen(text)});
}

static qcall_bool parse_usage(const uint8_t *blob, uint32_t size_bytes, uint32_t *targets, qcall_bool *allows_multiple,
                              qcall_bool *is_inherited)
{
    enum { PROLOG = 1 };
    cursor bytes = cursor_over((byte_span){blob, size_bytes});
    if (cursor_u16(&bytes) != PROLOG)
        return false;
    *targets = cursor_u32(&bytes);
    *allows_multiple = false;
    *is_inherited = true;
    for (uint32_t left = bytes.left ? cursor_u16(&bytes) : 0; left > 0; left--) {
        cursor_u8(&bytes);
        bool is_boolean = cursor_u8(&bytes) == ELEMENT_BOOLEAN;
        byte_span name = cursor_counted(&bytes);
        if (!is_boolean || (!spells(name, "AllowMultiple") && !spells(name, "Inherited")))
            return false;
        *(spells(name, "Inherited") ? is_inherited : allows_multiple) = cursor_u8(&bytes) != 0;
    }
    return !bytes.failed;
}

/* A null constructor stands for the one without parameters, and a null `bearer` for the module or its assembly. */
static qcall_bool is_accessible(rt_type *attribute, rt_method *constructor, rt_type *bearer, rt_assembly *module)
{
    if (!constructor && !(constructor = find_method(attribute, ".ctor()")) && !attribute->is_value_type)
        vm_throw_new("System.MissingMethodException", ".ctor");
    if (!bearer)
        bearer = require_type(rt_type_from_token(module, token_make(TABLE_TYPE_DEF, 1), (rt_context){0}));
    return rt_verify_access(bearer, constructor ? (rt_member){.method = constructor} : (rt_member){.type = attribute},
                            NULL);
}

const native dotnet_custom_attribute_natives[] = {
    QCALL("CustomAttribute_CreateCustomAttributeInstance", construct),
    QCALL("CustomAttribute_CreatePropertyOrFieldData", read_named),
    QCALL("CustomAttribute_ParseAttributeUsageAttribute", parse_usage),
    QCALL("RuntimeMethodHandle_IsCAVisibleFromDecoratedType", is_accessible),
    END_OF_NATIVES,
};
