/* The bodies of methods marked [UnsafeAccessor], which reach a member of another type whatever its access. The first
 * parameter gives the type, or the result does for a constructor. Base classes are not searched. */
#include "format/image.h"
#include "vm/il_builder.h"
#include "vm/portable.h"

/* System.Runtime.CompilerServices.UnsafeAccessorKind. */
typedef enum accessor_kind { CONSTRUCTOR, METHOD, STATIC_METHOD, FIELD, STATIC_FIELD } accessor_kind;

typedef struct accessor {
    rt_method *method;
    const rt_signature *signature;
    accessor_kind kind;
    const char *name;
    rt_type *target;
    uint32_t first_passed; /* the index of the accessor's parameter that is passed as the member's first */
} accessor;

/* Decodes the attribute's blob (II.23.3): the kind, and then optionally the property Name. */
static accessor read_accessor(il_builder *il, rt_method *method, uint32_t attribute_row)
{
    const image *img = method->owner->assembly->image;
    cursor value = cursor_at(image_blob(img, COLUMN_CUSTOM_ATTRIBUTE_VALUE, attribute_row), sizeof(uint16_t));
    accessor a = {method, rt_method_signature(method), cursor_u32(&value), method->name, NULL, 1};
    if (cursor_u16(&value) > 0) {
        cursor_u16(&value);
        cursor_counted(&value);
        byte_span name = cursor_counted(&value);
        a.name = value.failed ? a.name : arena_copy_text(&il->scratch, (const char *)name.bytes, name.size);
    }
    if (a.kind == CONSTRUCTOR) {
        a.name = ".ctor";
        a.target = a.signature->result;
        a.first_passed = 0;
    } else if (a.signature->parameter_count > 0) {
        rt_type *first = a.signature->parameters[0];
        a.target = first->kind == RT_BYREF ? first->element : first;
    }
    return a;
}

static bool is_well_formed(const accessor *a)
{
    if (!a->method->is_static || a->kind > STATIC_FIELD || !a->target || a->target->element)
        return false;
    if (a->kind >= FIELD && (a->signature->parameter_count != 1 || a->signature->result->kind != RT_BYREF))
        return false;
    bool has_instance = a->kind == METHOD || a->kind == FIELD;
    return !has_instance || a->target->is_value_type == (a->signature->parameters[0]->kind == RT_BYREF);
}

static bool reach_field(il_builder *il, const accessor *a)
{
    rt_field *field = rt_find_field(a->target, a->name);
    if (!field || field->owner != a->target || field->is_literal || field->is_static != (a->kind == STATIC_FIELD) ||
        field->type != a->signature->result->element)
        return false;
    if (!field->is_static)
        il_load_argument(il, 0);
    il_op_field(il, field->is_static ? CIL_LDSFLDA : CIL_LDFLDA, field);
    return true;
}

static bool has_wanted_signature(const accessor *a, rt_method *candidate)
{
    const rt_signature *given = rt_method_signature(candidate);
    if (!given || given->parameter_count + a->first_passed != a->signature->parameter_count)
        return false;
    for (uint32_t i = 0; i < given->parameter_count; i++)
        if (given->parameters[i] != a->signature->parameters[a->first_passed + i])
            return false;
    return a->kind == CONSTRUCTOR || given->result == a->signature->result;
}

static bool reach_method(il_builder *il, const accessor *a)
{
    for (uint32_t i = 0; i < rt_method_count(a->target); i++) {
        rt_method *candidate = rt_method_at(a->target, i);
        if (strcmp(candidate->name, a->name) != 0 || candidate->is_static != (a->kind == STATIC_METHOD) ||
            candidate->argument_count != a->method->argument_count)
            continue;
        if (candidate->argument_count)
            candidate = rt_instantiate_method(candidate, a->method->arguments);
        if (!has_wanted_signature(a, candidate))
            continue;
        il_load_arguments(il, candidate->is_static, a->signature->parameter_count - candidate->is_static);
        bool is_virtual_call = a->kind == METHOD && !a->target->is_value_type;
        il_call(il, a->kind == CONSTRUCTOR ? CIL_NEWOBJ : is_virtual_call ? CIL_CALLVIRT : CIL_CALL, candidate);
        return true;
    }
    return false;
}

const rt_body *vm_accessor_body(rt_method *method, uint32_t attribute_row)
{
    if (!rt_method_signature(method))
        return NULL;
    il_builder il = {0};
    accessor a = read_accessor(&il, method, attribute_row);
    if (!is_well_formed(&a))
        il_throw_new(&il, "System.BadImageFormatException",
                     arena_printf(&il.scratch, "the signature of %s does not suit its UnsafeAccessorKind",
                                  rt_method_name(method).text));
    else if (a.kind >= FIELD ? reach_field(&il, &a) : reach_method(&il, &a))
        il_op(&il, CIL_RET);
    else
        il_throw_new(&il, a.kind >= FIELD ? "System.MissingFieldException" : "System.MissingMethodException",
                     arena_printf(&il.scratch, "%s declares no %s that fits the accessor %s",
                                  rt_type_name(a.target).text, a.name, rt_method_name(method).text));
    return il_finish_body(&il, method);
}
