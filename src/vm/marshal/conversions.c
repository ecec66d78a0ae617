/* Plans conversions: gives each form of abi/marshalled.h its methods, and finds what can be copied as it is. */
#include "vm/marshal/conversions.h"
#include "types/units.h"

#include <stdlib.h>

static const conversion_methods *const methods_of_form[ABI_FORM_COUNT] = {
    [ABI_FORM_SCALAR] = &blittable_methods,
    [ABI_FORM_BOOL] = &bool_methods,
    [ABI_FORM_ANSI_CHAR] = &ansi_char_methods,
    [ABI_FORM_DATE] = &date_methods,
    [ABI_FORM_CURRENCY] = &currency_methods,
    [ABI_FORM_STRUCT] = &struct_methods,
    [ABI_FORM_INLINE_OBJECT] = &inline_object_methods,
    [ABI_FORM_INLINE_STRING] = &inline_string_methods,
    [ABI_FORM_INLINE_ARRAY] = &inline_array_methods,
    [ABI_FORM_STRUCT_POINTER] = &struct_pointer_methods,
    [ABI_FORM_OBJECT] = &object_methods,
    [ABI_FORM_ARRAY] = &array_methods,
    [ABI_FORM_STRING] = &string_methods,
    [ABI_FORM_BUILDER] = &builder_methods,
    [ABI_FORM_DELEGATE] = &delegate_methods,
    [ABI_FORM_SAFE_HANDLE] = &handle_methods,
    [ABI_FORM_CRITICAL_HANDLE] = &handle_methods,
    [ABI_FORM_HANDLE_REF] = &handle_ref_methods,
    [ABI_FORM_ARRAY_WITH_OFFSET] = &array_with_offset_methods,
    [ABI_FORM_CUSTOM] = &custom_methods,
};

typedef VEC(conversion_member) member_list;

void *conversion_allocate(size_t size_bytes)
{
    void *block = calloc(1, size_bytes ? size_bytes : 1);
    if (!block)
        vm_throw_out_of_memory();
    return block;
}

static const conversion *lasting_copy(conversion c, const rt_assembly *user)
{
    rt_unit *unit = rt_younger_unit(c.type ? c.type->unit : NULL, user ? user->unit : NULL);
    return memcpy(rt_allocate_in(vm_world, unit, 1, sizeof c), &c, sizeof c);
}

static conversion begin_conversion(abi_form form, rt_type *type, abi_c_type in_c)
{
    const conversion_methods *methods = methods_of_form[form];
    return (conversion){form, methods, type, in_c, .owns_memory = methods && methods->release};
}

static void make_blittable(conversion *c)
{
    uint32_t managed_bytes = c->type->kind == RT_CLASS ? c->type->instance.size_bytes - (uint32_t)sizeof(gc_object)
                                                       : c->type->value.size_bytes;
    c->methods = &blittable_methods;
    c->is_blittable = true;
    c->owns_memory = false;
    c->count = managed_bytes < c->in_c.size_bytes ? managed_bytes : c->in_c.size_bytes;
}

/* C# declares only the first element of a fixed buffer, in a struct that has the size of them all. */
static conversion_member plan_member(const abi_field_walk *walk)
{
    rt_type *owner = walk->owner;
    abi_marshalled value = abi_marshalled_field(walk->field);
    uint32_t count = owner->inline_length ? owner->inline_length : 1;
    if ((value.type->kind == RT_BOOL || value.type->kind == RT_CHAR) && owner->field_count == 1 &&
        owner->is_value_type &&
        rt_has_attribute(owner->assembly, owner->token, "System.Runtime.CompilerServices",
                         "UnsafeValueTypeAttribute")) {
        count = owner->value.size_bytes / value.type->value.size_bytes;
        value.native_type = value.type->kind == RT_BOOL ? ABI_NATIVE_U1 : value.native_type;
    }
    uint32_t header_bytes = owner->is_value_type ? 0 : sizeof(gc_object);
    return (conversion_member){conversion_plan(value, NULL), walk->field->offset - header_bytes, walk->offset, count};
}

static bool list_members(rt_type *type, member_list *members, abi_c_type *whole)
{
    abi_field_walk walk = abi_walk_fields(ABI_NATIVE, type);
    if (walk.has_failed || (!type->is_value_type && type->depth > 1 && !list_members(type->parent, members, whole)))
        return false;
    while (abi_next_field(&walk)) {
        VEC_PUSH(NULL, members, plan_member(&walk));
        if (!VEC_LAST(members).conversion)
            return false;
    }
    *whole = walk.whole;
    return !walk.has_failed;
}

/* The fields of a class are converted as a struct that starts after the object's header. */
static const conversion *plan_fields(rt_type *type)
{
    conversion c = begin_conversion(ABI_FORM_STRUCT, type, ABI_C_AGGREGATE);
    member_list members = {0};
    bool has_form = list_members(type, &members, &c.in_c), is_blittable = true;
    c.owns_memory = false;
    for (uint32_t i = 0; has_form && i < members.count; i++) {
        const conversion_member *member = &members.items[i];
        is_blittable &= member->conversion->is_blittable && member->managed_offset == member->native_offset;
        c.owns_memory |= member->conversion->owns_memory;
    }
    if (has_form && is_blittable) {
        make_blittable(&c);
    } else if (has_form) {
        c.members = memcpy(rt_allocate_in(vm_world, type->unit, members.count, sizeof *c.members), members.items,
                           members.count * sizeof *c.members);
        c.member_count = members.count;
    }
    free(members.items);
    return has_form ? lasting_copy(c, NULL) : NULL;
}

static void choose_encoding(conversion *c, abi_marshalled value)
{
    abi_native_type native = value.native_type;
    c->is_counted = native == ABI_NATIVE_BSTR || native == ABI_NATIVE_ANSI_BSTR || native == ABI_NATIVE_PLATFORM_BSTR;
    if (native == ABI_NATIVE_DEFAULT || native == ABI_NATIVE_INLINE_STRING || native == ABI_NATIVE_WRITABLE_STRING ||
        native == ABI_NATIVE_ANY)
        c->is_wide = value.is_unicode;
    else if (native == ABI_NATIVE_PLATFORM_STRING)
        c->is_wide = conversion_policy()->is_platform_string_wide;
    else
        c->is_wide = native == ABI_NATIVE_UTF16_POINTER || (c->is_counted && native != ABI_NATIVE_ANSI_BSTR);
}

/* Elements cannot be layout classes or handles, because a value that comes back could not be matched to its object. */
static const conversion *plan_element(abi_marshalled array)
{
    abi_marshalled element = abi_marshalled_element(array);
    abi_form form = abi_form_of(element);
    if (form == ABI_FORM_INLINE_OBJECT || form == ABI_FORM_SAFE_HANDLE || form == ABI_FORM_CRITICAL_HANDLE)
        return NULL;
    return conversion_plan(element, NULL);
}

const conversion *conversion_plan(abi_marshalled value, rt_assembly *user)
{
    abi_form form = abi_form_of(value);
    if (form == ABI_FORM_STRUCT && !value.is_verbatim)
        return plan_fields(value.type);
    if ((form == ABI_FORM_INLINE_ARRAY || form == ABI_FORM_INLINE_STRING) && !value.count &&
        !conversion_policy()->allows_empty_inline_values)
        return NULL;
    abi_c_type in_c;
    if (form == ABI_FORM_BYREF || !abi_c_type_marshalled(ABI_NATIVE, value, &in_c))
        return NULL;

    conversion c = begin_conversion(form, value.type, in_c);
    c.count = value.count;
    choose_encoding(&c, value);
    if (form == ABI_FORM_SCALAR || value.is_verbatim)
        make_blittable(&c);
    else if (form == ABI_FORM_CUSTOM)
        c.marshaler = conversion_name_marshaler(value, user);

    bool has_elements = form == ABI_FORM_ARRAY || form == ABI_FORM_INLINE_ARRAY;
    if (has_elements || form == ABI_FORM_OBJECT || form == ABI_FORM_INLINE_OBJECT || form == ABI_FORM_STRUCT_POINTER) {
        c.target = has_elements ? plan_element(value) : plan_fields(value.type);
        if (!c.target)
            return NULL;
        c.owns_memory = c.target->owns_memory || (form != ABI_FORM_INLINE_ARRAY && form != ABI_FORM_INLINE_OBJECT);
    }
    return lasting_copy(c, user);
}

const conversion *conversion_of_contents(rt_type *type)
{
    vm_type *state = vm_require_descriptor(type)->state;
    const conversion *c = state->conversion;
    if (c)
        return c;
    c = type->kind == RT_STRUCT || rt_is_reference(type)
            ? plan_fields(type)
            : conversion_plan((abi_marshalled){.type = type, .is_member = true}, NULL);
    if (!c)
        vm_throw_new("System.ArgumentException", "Type %s cannot be marshaled as an unmanaged structure.",
                     rt_type_name(type).text);
    state->conversion = c;
    return c;
}

void conversion_choose(conversion *chosen, const gc_object *object, bool is_wide)
{
    rt_type *type = rt_type_of(object);
    abi_form form = abi_form_of((abi_marshalled){.type = type});
    if (form != ABI_FORM_STRING && form != ABI_FORM_BUILDER &&
        (form != ABI_FORM_ARRAY || !type->element->is_value_type))
        form = ABI_FORM_OBJECT;
    *chosen = begin_conversion(form, type, abi_c_scalar(ABI_NATIVE, RT_U));
    chosen->is_wide = is_wide;
    if (form == ABI_FORM_ARRAY || form == ABI_FORM_OBJECT) {
        rt_type *held = form == ABI_FORM_ARRAY ? type->element : type;
        chosen->target =
            conversion_of_contents(held->kind == RT_CHAR && is_wide ? rt_primitive(vm_world, RT_U2) : held);
    }
}
