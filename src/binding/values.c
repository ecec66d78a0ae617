#include "binding/values.h"

#include "binding/binding.h"
#include "binding/reflection.h"

static const element_type primitive_elements[] = {
    [RT_VOID] = ELEMENT_VOID, [RT_BOOL] = ELEMENT_BOOLEAN, [RT_CHAR] = ELEMENT_CHAR, [RT_I1] = ELEMENT_I1,
    [RT_U1] = ELEMENT_U1,     [RT_I2] = ELEMENT_I2,        [RT_U2] = ELEMENT_U2,     [RT_I4] = ELEMENT_I4,
    [RT_U4] = ELEMENT_U4,     [RT_I8] = ELEMENT_I8,        [RT_U8] = ELEMENT_U8,     [RT_R4] = ELEMENT_R4,
    [RT_R8] = ELEMENT_R8,     [RT_I] = ELEMENT_I,          [RT_U] = ELEMENT_U,
};

bool is_signed_integer(rt_kind kind)
{
    return kind == RT_I1 || kind == RT_I2 || kind == RT_I4 || kind == RT_I8 || kind == RT_I;
}

uint64_t load_integer(const rt_type *type, const void *value)
{
    bool is_signed = is_signed_integer(type->kind);
    switch (type->value.size_bytes) {
    case 1:
        return is_signed ? (uint64_t) * (const int8_t *)value : *(const uint8_t *)value;
    case 2:
        return is_signed ? (uint64_t) * (const int16_t *)value : *(const uint16_t *)value;
    case 4:
        return is_signed ? (uint64_t) * (const int32_t *)value : *(const uint32_t *)value;
    default:
        return *(const uint64_t *)value;
    }
}

static bool can_widen(const rt_type *to, const rt_type *from)
{
    if (to->kind == from->kind)
        return true;
    if (to->kind == RT_BOOL || from->kind == RT_BOOL || to->kind >= RT_I || from->kind >= RT_I)
        return false;
    if (to->kind >= RT_R4 || from->kind >= RT_R4)
        return to->kind > from->kind;
    if (is_signed_integer(to->kind))
        return to->value.size_bytes > from->value.size_bytes;
    return !is_signed_integer(from->kind) && to->value.size_bytes >= from->value.size_bytes;
}

bool widen_primitive(const rt_type *to, void *destination, const rt_type *from, const void *source)
{
    if (!can_widen(to, from))
        return false;
    uint64_t bits = load_integer(from, source);
    bool is_signed = is_signed_integer(from->kind);
    if (to->kind == from->kind || to->kind < RT_R4)
        memcpy(destination, &bits, to->value.size_bytes);
    else if (from->kind == RT_R4)
        *(double *)destination = *(const float *)source;
    else if (to->kind == RT_R4)
        *(float *)destination = is_signed ? (float)(int64_t)bits : (float)bits;
    else
        *(double *)destination = is_signed ? (double)(int64_t)bits : (double)bits;
    return true;
}

element_type element_type_of(rt_type *type)
{
    switch (type->kind) {
    case RT_SZARRAY:
        return ELEMENT_SZARRAY;
    case RT_ARRAY:
        return ELEMENT_ARRAY;
    case RT_POINTER:
        return ELEMENT_PTR;
    case RT_FUNCTION_POINTER:
        return ELEMENT_FNPTR;
    case RT_BYREF:
        return ELEMENT_BYREF;
    case RT_TYPE_PARAMETER:
        return ELEMENT_VAR;
    case RT_METHOD_PARAMETER:
        return ELEMENT_MVAR;
    default:
        break;
    }
    if (type->definition)
        return ELEMENT_GENERICINST;
    if (type->kind <= RT_U && !type->is_enum)
        return primitive_elements[type->kind];
    if (type->is_value_type)
        return type == rt_core_type(vm_world, RT_CORE_TYPED_REFERENCE) ? ELEMENT_TYPEDBYREF : ELEMENT_VALUETYPE;
    if (type == rt_core_type(vm_world, RT_CORE_STRING))
        return ELEMENT_STRING;
    return type == rt_core_type(vm_world, RT_CORE_OBJECT) ? ELEMENT_OBJECT : ELEMENT_CLASS;
}

rt_type *type_of_element(element_type element)
{
    for (rt_kind kind = RT_BOOL; kind <= RT_U; kind++)
        if (primitive_elements[kind] == element)
            return rt_primitive(vm_world, kind);
    if (element == ELEMENT_STRING || element == ELEMENT_OBJECT)
        return rt_core_type(vm_world, element == ELEMENT_STRING ? RT_CORE_STRING : RT_CORE_OBJECT);
    return NULL;
}

bool find_constant(const rt_assembly *assembly, md_token owner, gc_object **value)
{
    const image *img = assembly->image;
    uint32_t row = image_find(img, COLUMN_CONSTANT_PARENT, owner);
    if (!row)
        return false;
    byte_span bytes = image_blob(img, COLUMN_CONSTANT_VALUE, row);
    element_type element = image_cell(img, COLUMN_CONSTANT_TYPE, row) & 0xFF;
    rt_type *type = type_of_element(element);
    *value = NULL;
    if (element == ELEMENT_STRING) {
        *value = (gc_object *)string_from_span(bytes);
    } else if (type && is_primitive(type)) {
        *value = vm_new(type);
        cursor c = cursor_over(bytes);
        uint64_t bits = cursor_number(&c, type->value.size_bytes);
        memcpy(vm_box_data(*value), &bits, type->value.size_bytes);
    }
    return true;
}

gc_object *typed_constant(rt_type *type, gc_object *constant)
{
    if (!constant || !type->is_enum || type->is_open || !is_primitive(rt_type_of(constant)))
        return constant;
    uint64_t bits = load_integer(rt_type_of(constant), vm_box_data(constant));
    return vm_box(type, &bits);
}

gc_object *box_for_reflection(rt_type *type, const void *value)
{
    if (type->kind == RT_FUNCTION_POINTER)
        return vm_box(rt_primitive(vm_world, RT_I), value);
    if (type->kind != RT_POINTER)
        return vm_box(type, value);
    gc_object *pointer_type = type_object(type);
    gc_object *box;
    vm_invoke(CORE_METHOD("System.Reflection.Pointer", "Box"), NULL, (void *[]){(void *)value, &pointer_type}, &box);
    return box;
}

void unbox_for_reflection(rt_type *type, gc_object *object, void *destination)
{
    require(rt_load_layout(type));
    bool is_pointer = type->kind == RT_POINTER || type->kind == RT_FUNCTION_POINTER;
    if (!object)
        memset(destination, 0, type->value.size_bytes);
    else if (is_pointer && vm_is_instance(object, CORE_TYPE("System.Reflection.Pointer")))
        *(void **)destination = FIELD(void *, object, current_binding->fields.address);
    else if (is_pointer)
        vm_unbox_into(rt_primitive(vm_world, RT_I), object, destination);
    else if (!is_primitive(type) || !is_primitive(rt_type_of(object)) ||
             !widen_primitive(type, destination, rt_type_of(object), vm_box_data(object)))
        vm_unbox_into(type, object, destination);
}
