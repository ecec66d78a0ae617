/* The bodies of methods marked [UnsafeAccessor], which reach a member of another type whatever its access. The first
 * parameter gives the type, or the result does for a constructor. Base classes are not searched.
 *
 * [UnsafeAccessorType] names a type in place of that of a parameter or the result. Finding it runs managed code, so the
 * body of such an accessor calls a stub that is made at its first call. */
#include "abi/marshalled.h"
#include "format/image.h"
#include "vm/il_builder.h"
#include "vm/portable.h"

/* System.Runtime.CompilerServices.UnsafeAccessorKind. */
typedef enum accessor_kind { CONSTRUCTOR, METHOD, STATIC_METHOD, FIELD, STATIC_FIELD } accessor_kind;

typedef struct accessor {
    rt_method *method;
    const rt_signature *signature; /* the method's, but with the types that its attributes name */
    accessor_kind kind;
    const char *name;
    rt_type *target;
    uint32_t first_passed; /* the index of the accessor's parameter that is passed as the member's first */
} accessor;

/* Decodes the attribute's blob (II.23.3): the kind, and then optionally the property Name. */
static accessor read_accessor(il_builder *il, rt_method *method, const rt_signature *signature, uint32_t attribute_row)
{
    const image *img = method->owner->assembly->image;
    cursor value = cursor_at(image_blob(img, COLUMN_CUSTOM_ATTRIBUTE_VALUE, attribute_row), sizeof(uint16_t));
    accessor a = {method, signature, cursor_u32(&value), method->name, NULL, 1};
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

/* Checks an argument against the type that is named for it. */
static void load_argument(il_builder *il, const accessor *a, uint32_t index)
{
    rt_type *named = a->signature->parameters[index];
    il_load_argument(il, index);
    if (named == rt_method_signature(a->method)->parameters[index])
        return;
    if (rt_is_reference(named)) {
        il_op_type(il, CIL_CASTCLASS, named);
    } else if (named->kind == RT_BYREF && rt_is_reference(named->element)) {
        il_op(il, CIL_DUP);
        il_op(il, CIL_LDIND_REF);
        il_op_type(il, CIL_CASTCLASS, named->element);
        il_op(il, CIL_POP);
    }
}

static bool reach_field(il_builder *il, const accessor *a)
{
    rt_field *field = rt_find_field(a->target, a->name);
    if (!field || field->owner != a->target || field->is_literal || field->is_static != (a->kind == STATIC_FIELD) ||
        field->type != a->signature->result->element)
        return false;
    if (!field->is_static)
        load_argument(il, a, 0);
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
        for (uint32_t index = candidate->is_static; index < a->signature->parameter_count; index++)
            load_argument(il, a, index);
        bool is_virtual_call = a->kind == METHOD && !a->target->is_value_type;
        il_call(il, a->kind == CONSTRUCTOR ? CIL_NEWOBJ : is_virtual_call ? CIL_CALLVIRT : CIL_CALL, candidate);
        return true;
    }
    return false;
}

static void write_access(il_builder *il, rt_method *method, const rt_signature *signature, uint32_t attribute_row)
{
    accessor a = read_accessor(il, method, signature, attribute_row);
    if (!is_well_formed(&a))
        il_throw_new(il, "System.BadImageFormatException",
                     arena_printf(&il->scratch, "the signature of %s does not suit its UnsafeAccessorKind",
                                  rt_method_name(method).text));
    else if (a.kind >= FIELD ? reach_field(il, &a) : reach_method(il, &a))
        il_op(il, CIL_RET);
    else
        il_throw_new(il, a.kind >= FIELD ? "System.MissingFieldException" : "System.MissingMethodException",
                     arena_printf(&il->scratch, "%s declares no %s that fits the accessor %s",
                                  rt_type_name(a.target).text, a.name, rt_method_name(method).text));
}

/* The row of the [UnsafeAccessorType] on a parameter, or 0. The result's sequence is 0. */
static uint32_t find_type_attribute(const rt_method *method, uint32_t sequence)
{
    uint32_t row = abi_parameter_row(method, sequence);
    return row ? rt_find_attribute(method->owner->assembly, token_make(TABLE_PARAM, row),
                                   "System.Runtime.CompilerServices", "UnsafeAccessorTypeAttribute")
               : 0;
}

static bool names_types(const rt_method *method)
{
    for (uint32_t sequence = 0; sequence <= rt_parameter_count(method); sequence++)
        if (find_type_attribute(method, sequence))
            return true;
    return false;
}

/* An object stands for any class, a `void *` for any pointer, and a byref of either for a byref of those. */
static bool can_stand_for(const rt_type *declared, const rt_type *named)
{
    if (named->kind == RT_BYREF)
        return declared->kind == RT_BYREF && can_stand_for(declared->element, named->element);
    if (named->kind == RT_POINTER)
        return declared->kind == RT_POINTER && declared->element->kind == RT_VOID;
    return declared == rt_core_type(vm_world, RT_CORE_OBJECT);
}

static rt_type *named_type(rt_method *method, uint32_t sequence, rt_type *declared)
{
    uint32_t row = find_type_attribute(method, sequence);
    if (!row)
        return declared;
    const image *img = method->owner->assembly->image;
    cursor value = cursor_at(image_blob(img, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row), sizeof(uint16_t));
    byte_span name = cursor_counted(&value);
    rt_type *named = vm_library.find_accessed_type(method, vm_string_from_utf8((const char *)name.bytes, name.size));
    bool is_byref = named->kind == RT_BYREF;
    if ((is_byref ? named->element : named)->is_value_type || (is_byref && sequence == 0))
        vm_throw_new("System.NotSupportedException", "the accessor %s names a value type, or a byref as its result",
                     rt_method_name(method).text);
    if (!can_stand_for(declared, named))
        vm_throw_new("System.BadImageFormatException", "%s cannot stand for %s in the accessor %s",
                     rt_type_name(declared).text, rt_type_name(named).text, rt_method_name(method).text);
    return named;
}

typedef struct late_accessor {
    rt_method *method;
    uint32_t attribute_row;
    rt_type **parameters; /* room for the types that are named */
    _Atomic jit_c_function stub;
} late_accessor;

/* Threads that race may each make a stub. */
static jit_c_function stub_of(late_accessor *late)
{
    if (late->stub)
        return late->stub;
    rt_method *method = late->method;
    const rt_signature *declared = rt_method_signature(method);
    rt_signature named = *declared;
    named.parameters = late->parameters;
    named.result = named_type(method, 0, declared->result);
    for (uint32_t i = 0; i < declared->parameter_count; i++)
        late->parameters[i] = named_type(method, i + 1, declared->parameters[i]);
    il_builder il = {.unit = method->unit};
    write_access(&il, method, &named, late->attribute_row);
    late->stub = vm_method_entry(il_finish(&il, rt_new_method_in(method->unit, method->owner, method->name, declared)));
    return late->stub;
}

static void write_late_access(il_builder *il, rt_method *method, const rt_signature *signature, uint32_t attribute_row)
{
    late_accessor *late = rt_allocate_in(vm_world, method->unit, 1, sizeof *late);
    late->method = method;
    late->attribute_row = attribute_row;
    late->parameters = rt_allocate_in(vm_world, method->unit, signature->parameter_count, sizeof *late->parameters);
    il_load_arguments(il, 0, signature->parameter_count);
    il_load_address(il, (uintptr_t)late);
    IL_CALL_FUNCTION(il, stub_of, RT_I, RT_I);
    il_op_handle(il, CIL_CALLI, (rt_handle){.signature = signature});
    il_op(il, CIL_RET);
}

const rt_body *vm_accessor_body(rt_method *method, uint32_t attribute_row)
{
    const rt_signature *signature = rt_method_signature(method);
    if (!signature)
        return NULL;
    il_builder il = {.unit = method->unit};
    if (method->is_static && vm_library.find_accessed_type && names_types(method))
        write_late_access(&il, method, signature, attribute_row);
    else
        write_access(&il, method, signature, attribute_row);
    return il_finish_body(&il, method);
}
