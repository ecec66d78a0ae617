#include "binding/access.h"

#include "binding/binding.h"
#include "vm/delegates.h"

bool is_class_library(const rt_assembly *assembly)
{
    return current_binding->owns_assembly(assembly);
}

/* Returns what follows `prefix` in `text`; NULL if it does not start with that, or is NULL. */
static const char *after_prefix(const char *text, const char *prefix)
{
    if (!text)
        return NULL;
    for (; *prefix; prefix++, text++)
        if (*text != *prefix)
            return NULL;
    return text;
}

static const char *after_type(const char *pattern, const rt_type *type)
{
    switch (type->kind) {
    case RT_SZARRAY:
        return after_prefix(after_type(pattern, type->element), "[]");
    case RT_POINTER:
        return after_prefix(after_type(pattern, type->element), "*");
    case RT_BYREF:
        return after_prefix(after_type(pattern, type->element), "&");
    case RT_ARRAY:
    case RT_FUNCTION_POINTER:
        return NULL;
    default:
        return after_prefix(pattern, type->name);
    }
}

static uint32_t count_parameters(const char *list)
{
    uint32_t count = *list != ')';
    for (; *list; list++)
        count += *list == ',';
    return count;
}

rt_method *declaration_of(rt_method *method)
{
    return method->token ? rt_method_in(rt_definition_of(method->owner), method->token) : method;
}

bool method_matches(rt_method *method, const char *pattern)
{
    const char *rest = after_prefix(pattern, method->name);
    if (!rest || *rest != '(')
        return rest && !*rest;
    if (count_parameters(++rest) != rt_parameter_count(method))
        return false;

    const rt_signature *signature = rt_method_signature(declaration_of(method));
    if (!signature)
        return false;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        rest = after_prefix(after_type(rest, signature->parameters[i]), i + 1 < signature->parameter_count ? "," : ")");
    return rest != NULL;
}

/* Goes by the metadata's names, so that the methods passed over are not loaded. */
rt_method *find_method(rt_type *type, const char *pattern)
{
    const image *img = type->assembly->image;
    row_range rows = image_list(img, COLUMN_TYPE_DEF_METHODS, token_row(type->token));
    for (uint32_t position = rows.first; position < rows.end; position++) {
        uint32_t row = image_listed_row(img, COLUMN_TYPE_DEF_METHODS, position);
        if (!after_prefix(pattern, image_string(img, COLUMN_METHOD_DEF_NAME, row)))
            continue;
        rt_method *method = rt_method_in(type, token_make(TABLE_METHOD_DEF, row));
        if (method && method_matches(method, pattern))
            return method;
    }
    return NULL;
}

rt_method *require_method(rt_type *type, const char *pattern)
{
    rt_method *method = find_method(type, pattern);
    if (!method)
        vm_throw_new("System.MissingMethodException", "The class library has no method %s::%s.", type->name, pattern);
    return method;
}

rt_method *public_default_constructor(rt_type *type)
{
    rt_method *constructor = type->kind == RT_CLASS && !type->is_abstract ? find_method(type, ".ctor()") : NULL;
    return constructor && (constructor->attributes & ACCESS_MASK) == ACCESS_PUBLIC ? constructor : NULL;
}

rt_field *require_field(rt_type *type, const char *name)
{
    rt_field *field = rt_find_field(type, name);
    require(field);
    return field;
}

const rt_signature *require_signature(rt_method *method)
{
    return VM_LOADED(rt_method_signature(method));
}

uint32_t look_up_field_offset(const gc_object *object, const char *name, field_cache *cache)
{
    rt_type *type = rt_type_of(object);
    while (!is_class_library(type->assembly))
        type = type->parent;
    uint32_t offset = require_field(type, name)->offset;
    if (!rt_type_of(object)->unit) /* an unloaded type's id may be given to another */
        atomic_store_explicit(cache, (uint64_t)object->descriptor << 32 | offset, memory_order_relaxed);
    return offset;
}

void *struct_field(rt_type *type, void *value, const char *name)
{
    return (uint8_t *)value + require_field(type, name)->offset;
}

void *new_scratch(size_t size_bytes)
{
    return vm_new_szarray_of(rt_primitive(vm_world, RT_U1), (intptr_t)size_bytes + 1)->data;
}

rt_array *new_object_array(size_t length)
{
    return vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_OBJECT), (intptr_t)length);
}

rt_array *first_items(const rt_array *items, size_t count, rt_type *item_type)
{
    rt_array *kept = vm_new_szarray_of(item_type, (intptr_t)count);
    for (size_t i = 0; i < count; i++)
        set_element(kept, i, references_in(items)[i]);
    return kept;
}

rt_array *new_byte_array(const void *bytes, size_t size_bytes)
{
    rt_array *array = vm_new_szarray_of(rt_primitive(vm_world, RT_U1), (intptr_t)size_bytes);
    if (size_bytes)
        memcpy(array->data, bytes, size_bytes);
    return array;
}

rt_array *new_string_array(const char *const *texts, size_t count)
{
    rt_array *array = vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_STRING), (intptr_t)count);
    for (size_t i = 0; i < count; i++)
        set_element(array, i, (gc_object *)vm_string_from_text(texts[i]));
    return array;
}

int32_t length_of_utf16(const uint16_t *chars)
{
    int32_t length = 0;
    while (chars && chars[length])
        length++;
    return length;
}

char *text_of_utf16(const uint16_t *chars)
{
    return text_of_counted_utf16(chars, length_of_utf16(chars));
}

char *text_of_counted_utf16(const uint16_t *chars, int32_t length)
{
    return chars ? vm_string_to_text(vm_string_from_utf16(chars, (size_t)length)) : NULL;
}

rt_string *finish_string(buffer *text)
{
    rt_string *string = vm_string_from_utf8(buffer_text(text), text->size);
    buffer_free(text);
    return string;
}

gc_object *call_getter(gc_object *object, rt_method *declared)
{
    return ((gc_object * (*)(gc_object *)) vm_unboxing_stub(vm_find_override(object, declared)))(object);
}

void call_delegate(gc_object *delegate, void *const *arguments)
{
    vm_invoke(vm_invoke_method_of(rt_type_of(delegate)), delegate, arguments, NULL);
}
