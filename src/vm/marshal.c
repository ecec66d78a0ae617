/* Chooses how each argument and result travels, and writes the stub that makes it so. */
#include "vm/marshal.h"

#include "abi/c_types.h"
#include "format/image.h"
#include "vm/conversions.h"
#include "vm/interop.h"
#include "vm/portable.h"

#include <errno.h>

/* A parameter or the result. */
typedef struct passage {
    conversion_site site;
    rt_type *native_type;      /* NULL if it cannot be marshalled */
    const conversion *convert; /* NULL for a scalar or struct, which an instruction or two converts */
    const char *name;
    rt_type *type;       /* as declared */
    abi_c_type c_struct; /* of a struct that is converted and passed by value; its site is a byref to it */
    const char *refused_clause;
} passage;

static _Thread_local int32_t last_native_error;

int32_t vm_last_native_error(void)
{
    return last_native_error;
}

void vm_set_last_native_error(int32_t error)
{
    last_native_error = error;
}

static void clear_errno(void)
{
    errno = 0;
}

static void save_errno(void)
{
    last_native_error = errno;
}

marshal_options marshal_options_of_import(rt_method *import)
{
    const image *img = import->owner->assembly->image;
    uint32_t flags = image_cell(img, COLUMN_IMPL_MAP_FLAGS, image_find(img, COLUMN_IMPL_MAP_MEMBER, import->token));
    return (marshal_options){
        .declaration = import,
        .is_unicode = (flags & PINVOKE_CHAR_SET_MASK) == PINVOKE_UNICODE,
        .sets_last_error = flags & PINVOKE_LAST_ERROR,
        /* IL written by hand often omits preservesig, which Mono does not read. Compilers mark theirs hidebysig. */
        .returns_hresult = !(import->implementation_attributes & METHOD_IMPL_PRESERVE_SIG) &&
                           import->attributes & METHOD_ATTR_HIDE_BY_SIG,
    };
}

static bool is_blittable(rt_type *type);

static bool has_blittable_fields(rt_type *type)
{
    if (!rt_load_layout(type) || (type->attributes & TYPE_ATTR_LAYOUT_MASK) == TYPE_ATTR_AUTO_LAYOUT)
        return false;
    bool is_unicode = type->attributes & TYPE_ATTR_UNICODE;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++)
        if (!field->is_static && !is_blittable(field->type) && !(field->type->kind == RT_CHAR && is_unicode))
            return false;
    return type->is_value_type || !type->parent->parent || has_blittable_fields(type->parent);
}

static bool is_blittable(rt_type *type)
{
    if (type->kind == RT_STRUCT)
        return has_blittable_fields(type);
    return (type->kind <= RT_U && type->kind != RT_BOOL && type->kind != RT_CHAR) || type->kind == RT_POINTER ||
           type->kind == RT_FUNCTION_POINTER;
}

static bool derives_from(rt_type *type, const char *class_name)
{
    const rt_type *ancestor = rt_find_type_named(rt_core_assembly(vm_world), class_name);
    return ancestor && rt_inherits(type, ancestor);
}

static bool is_formatted(const rt_type *type)
{
    return type->attributes & TYPE_ATTR_LAYOUT_MASK && !type->is_interface && !type->argument_count;
}

static const conversion *choose_for_class(rt_type *type, bool is_wide)
{
    if (type == rt_core_type(vm_world, RT_CORE_STRING))
        return is_wide ? &conversion_utf16 : &conversion_utf8;
    if (derives_from(type, "System.Delegate"))
        return &conversion_function;
    if (derives_from(type, "System.Runtime.InteropServices.SafeHandle"))
        return &conversion_safe_handle;
    if (derives_from(type, "System.Text.StringBuilder"))
        return is_wide ? &conversion_utf16_builder : &conversion_utf8_builder;
    if (!is_formatted(type))
        return NULL;
    return has_blittable_fields(type) ? &conversion_contents : &conversion_struct;
}

static const conversion *choose_for_array(conversion_site *site, abi_marshalled value, bool is_from_c)
{
    rt_type *type = value.type;
    abi_marshalled element = abi_marshalled_element(value);
    abi_c_type in_c;
    if (!abi_c_type_marshalled(ABI_NATIVE, element, &in_c))
        return NULL;
    site->element_bytes = in_c.size_bytes;
    if (is_blittable(type->element) ||
        (type->element->kind <= RT_CHAR && in_c.size_bytes == abi_value_bytes(type->element)))
        return !is_from_c ? &conversion_contents : type->kind == RT_VECTOR ? &conversion_copied_vector : NULL;
    if (type->kind != RT_VECTOR)
        return NULL;
    if (type->element->is_value_type)
        return &conversion_elements;
    return type->element == rt_core_type(vm_world, RT_CORE_STRING) && !abi_is_wide(element) ? &conversion_utf8_vector
                                                                                            : NULL;
}

static const conversion *choose_for_byref(conversion_site *site, bool is_byte, bool is_wide)
{
    rt_type *target = site->type->element;
    if (is_blittable(target) || (target->kind == RT_BOOL && is_byte) || (target->kind == RT_CHAR && is_wide))
        return &conversion_address;
    if (target->kind == RT_BOOL)
        return &conversion_bool_address;
    if (target->kind == RT_STRUCT)
        return is_formatted(target) ? &conversion_struct : NULL;
    site->pointee = target->kind == RT_CLASS ? choose_for_class(target, is_wide) : NULL;
    bool is_possible = site->pointee && site->pointee->to_managed && (!site->copies_in || site->pointee->outlives_call);
    return is_possible ? &conversion_indirect : NULL;
}

static void choose_for_struct(passage *p, abi_marshalled value)
{
    if (derives_from(value.type, "System.Runtime.InteropServices.HandleRef"))
        p->convert = &conversion_handle_ref;
    else if (abi_c_type_marshalled(ABI_NATIVE, value, &p->c_struct))
        p->convert = &conversion_struct;
    p->site = (conversion_site){rt_byref_to(value.type), .copies_in = true};
}

static passage plan_passage(const marshal_options *options, rt_type *type, uint32_t position, bool is_from_c)
{
    const image *img = options->declaration->owner->assembly->image;
    uint32_t row = abi_parameter_row(options->declaration, position);
    abi_marshalled value = abi_marshalled_parameter(options->declaration, type, position, options->is_unicode);
    bool is_byte = value.native_type == ABI_NATIVE_I1 || value.native_type == ABI_NATIVE_U1;
    uint32_t direction = image_cell(img, COLUMN_PARAM_FLAGS, row) & (PARAM_ATTR_IN | PARAM_ATTR_OUT);
    if (options->returns_hresult && !position)
        direction = PARAM_ATTR_OUT;
    if (!direction)
        direction = type->kind == RT_BYREF ? PARAM_ATTR_IN | PARAM_ATTR_OUT : PARAM_ATTR_IN;

    passage p = {
        .site = {type, .copies_in = direction & PARAM_ATTR_IN, .copies_out = direction & PARAM_ATTR_OUT,
                 .is_given_away = !position && !options->returns_hresult},
        .name = image_string(img, COLUMN_PARAM_NAME, row),
        .type = type,
    };
    /* The class library's own marshalers are for file names, and make the UTF-8 that a plain string gets. */
    if (!rt_is_in_class_library(options->declaration->owner->assembly))
        p.refused_clause = abi_refused_clause(value);
    if (p.refused_clause)
        return p;

    abi_c_type scalar;
    if (type->kind == RT_STRUCT && value.native_type == ABI_NATIVE_STRUCT_POINTER)
        choose_for_struct(&p, value);
    else if (type->kind == RT_BYREF)
        p.convert = choose_for_byref(&p.site, is_byte, abi_is_wide(value));
    else if (rt_is_reference(type))
        p.convert =
            type->rank ? choose_for_array(&p.site, value, is_from_c) : choose_for_class(type, abi_is_wide(value));
    else if (is_blittable(type))
        p.native_type = type;
    else if (type->kind == RT_STRUCT)
        choose_for_struct(&p, value);
    else if (abi_c_type_marshalled(ABI_NATIVE, value, &scalar))
        p.native_type = rt_primitive(vm_world, scalar.kind);

    if (p.convert == &conversion_contents && is_from_c)
        p.convert = &conversion_struct;
    if (p.convert == &conversion_utf8 && !position && !is_from_c)
        p.convert = &conversion_utf8_gift;
    if (p.convert)
        p.native_type = rt_primitive(vm_world, RT_I);
    return p;
}

static bool is_converted_value(const passage *p)
{
    return p->convert && p->type->kind == RT_STRUCT;
}

/* Whether a value can go from C to managed code, or else the other way. */
static bool can_travel(const passage *p, bool is_from_c, bool is_callback)
{
    if (!p->convert)
        return p->native_type != NULL;
    if (is_from_c && p->type->kind == RT_BYREF)
        return p->convert == &conversion_address || (is_callback && p->convert->to_managed);
    if (is_from_c)
        return p->convert->to_managed || (is_callback && p->convert == &conversion_copied_vector);
    return !is_callback || p->convert->outlives_call || p->c_struct.kind == RT_STRUCT;
}

typedef struct marshal_plan {
    rt_signature native;
    const passage *result, *parameters; /* these last, since the stub points into them */
    uint32_t declared_count;            /* the native signature may have one more parameter, for the result */
} marshal_plan;

static bool refuse(il_builder *il, const marshal_options *options, const passage *p, uint32_t position)
{
    const char *role = !position  ? "the result"
                       : *p->name ? arena_printf(&il->scratch, "the parameter '%s'", p->name)
                                  : arena_printf(&il->scratch, "parameter %u", position);
    il_throw_new(il, "System.Runtime.InteropServices.MarshalDirectiveException",
                 arena_printf(&il->scratch, "ilk cannot marshal a %s as %s of %s%s%s", rt_type_name(p->type).text, role,
                              rt_method_name(options->declaration).text,
                              p->refused_clause ? ": it lacks UnmanagedType." : "",
                              p->refused_clause ? p->refused_clause : ""));
    return false;
}

/* Moves the result to a last parameter, unless it is void, and has C return an HRESULT. */
static bool plan_hresult(il_builder *il, const marshal_options *options, passage *passages, marshal_plan *plan)
{
    rt_type *result = passages[0].type;
    plan->native.result = rt_primitive(vm_world, RT_I4);
    if (result->kind == RT_VOID)
        return true;
    passage *p = &passages[plan->declared_count + 1];
    *p = plan_passage(options, rt_byref_to(result), 0, false);
    plan->native.parameters[plan->native.parameter_count++] = p->native_type;
    return (result->kind != RT_BYREF && can_travel(p, false, false)) || refuse(il, options, passages, 0);
}

static bool plan_call(il_builder *il, const marshal_options *options, bool is_callback, marshal_plan *plan)
{
    const rt_signature *managed = rt_method_signature(options->declaration);
    passage *passages = rt_allocate(vm_world, managed->parameter_count + 2, sizeof *passages);
    abi_c_type *c_structs = rt_allocate(vm_world, managed->parameter_count + 2, sizeof *c_structs);
    *plan = (marshal_plan){.result = passages, .parameters = passages + 1, .declared_count = managed->parameter_count};
    plan->native = (rt_signature){
        .result = rt_primitive(vm_world, RT_VOID),
        .parameters = ARENA_ARRAY(&il->scratch, rt_type *, managed->parameter_count + 1),
        .is_unmanaged = true,
        .is_stdcall = options->is_stdcall,
        .c_structs = c_structs,
    };
    for (uint32_t position = 0; position <= managed->parameter_count; position++) {
        passage *p = &passages[position];
        bool is_from_c = is_callback == (position > 0);
        *p = plan_passage(options, position ? managed->parameters[position - 1] : managed->result, position, is_from_c);
        if (!position && options->returns_hresult)
            continue;
        c_structs[position] = p->c_struct;
        if (!can_travel(p, is_from_c, is_callback))
            return refuse(il, options, p, position);
        /* C's default promotions. Small integers are widened whenever they are passed. */
        if (position > managed->fixed_count && p->native_type->kind == RT_R4)
            p->native_type = rt_primitive(vm_world, RT_R8);
        if (position)
            plan->native.parameters[plan->native.parameter_count++] = p->native_type;
    }
    plan->native.result = plan->result->native_type;
    return !options->returns_hresult || plan_hresult(il, options, passages, plan);
}

static rt_kind managed_kind(const passage *p)
{
    return p->site.type->kind == RT_BYREF ? RT_BYREF : RT_CLASS;
}

/* Each of these three converts the value on top of the stack. */

static void emit_scalar(il_builder *il, const passage *p)
{
    if (p->site.type->kind == RT_BOOL) {
        il_load_int32(il, 0);
        il_op(il, CIL_CGT_UN);
    }
}

static void emit_to_native(il_builder *il, const passage *p)
{
    if (!p->convert) {
        emit_scalar(il, p);
    } else if (p->convert != &conversion_address) {
        il_load_address(il, (uintptr_t)&p->site);
        IL_CALL_FUNCTION(il, p->convert->to_native, RT_BYREF, managed_kind(p), RT_I);
    }
}

static void emit_to_managed(il_builder *il, const passage *p)
{
    if (!p->convert) {
        emit_scalar(il, p);
    } else if (p->convert != &conversion_address) {
        il_load_address(il, (uintptr_t)&p->site);
        IL_CALL_FUNCTION(il, p->convert->to_managed, RT_CLASS, RT_I, RT_I);
    }
}

/* A struct comes from its conversion in a box. */
static void emit_unboxing(il_builder *il, const passage *p)
{
    if (p->convert == &conversion_struct && p->site.type->kind == RT_BYREF)
        il_op_type(il, is_converted_value(p) ? CIL_UNBOX_ANY : CIL_UNBOX, p->site.type->element);
}

/* A result that C gives through a parameter is kept in the local after those of the parameters. */
static void emit_managed_argument(il_builder *il, const marshal_plan *plan, uint32_t index)
{
    if (index == plan->declared_count)
        il_op_number(il, CIL_LDLOCA, index + 1);
    else
        il_op_number(il, is_converted_value(&plan->parameters[index]) ? CIL_LDARGA : CIL_LDARG, index);
}

/* The status is on the stack. */
static void emit_hresult_check(il_builder *il, const marshal_plan *plan)
{
    rt_type *marshal = rt_find_type_named(rt_core_assembly(vm_world), "System.Runtime.InteropServices.Marshal");
    il_call(il, CIL_CALL, rt_find_method(marshal, "ThrowExceptionForHR", 1));
    if (plan->result->type->kind != RT_VOID)
        il_op_number(il, CIL_LDLOC, il_add_local(il, plan->result->type));
}

static void emit_after_call(il_builder *il, const marshal_plan *plan, uint32_t index)
{
    const passage *p = &plan->parameters[index];
    if (!p->convert || !p->convert->after_call)
        return;
    emit_managed_argument(il, plan, index);
    il_op_number(il, CIL_LDLOC, index);
    il_load_address(il, (uintptr_t)&p->site);
    IL_CALL_FUNCTION(il, p->convert->after_call, RT_VOID, managed_kind(p), RT_BYREF, RT_I);
}

void marshal_call_out(il_builder *il, const marshal_options *options, jit_c_function function)
{
    marshal_plan plan;
    if (!plan_call(il, options, false, &plan))
        return;
    /* Local i holds argument i in its C form. */
    uint32_t count = plan.native.parameter_count;
    rt_type *pointer = rt_byref_to(rt_primitive(vm_world, RT_U1));
    for (uint32_t i = 0; i < count; i++) {
        const passage *p = &plan.parameters[i];
        emit_managed_argument(il, &plan, i);
        emit_to_native(il, p);
        il_op_number(il, CIL_STLOC, p->convert ? il_add_pinned_local(il, pointer) : il_add_local(il, p->native_type));
    }
    if (options->sets_last_error)
        IL_CALL_FUNCTION(il, clear_errno, RT_VOID);
    for (uint32_t i = 0; i < count; i++) {
        il_op_number(il, CIL_LDLOC, i);
        if (plan.parameters[i].convert)
            il_op(il, CIL_CONV_U);
    }
    il_load_address(il, (uintptr_t)function);
    il_op_handle(il, CIL_CALLI, (rt_handle){.signature = rt_new_signature(vm_world, &plan.native)});
    if (options->sets_last_error)
        IL_CALL_FUNCTION(il, save_errno, RT_VOID);
    if (!options->returns_hresult) {
        emit_to_managed(il, plan.result);
        emit_unboxing(il, plan.result);
    }
    for (uint32_t i = 0; i < count; i++)
        emit_after_call(il, &plan, i);
    if (options->returns_hresult)
        emit_hresult_check(il, &plan);
    il_op(il, CIL_RET);
}

/* II.23.4: an array has as many elements as one parameter says, plus a constant; with neither, it has one. */
static void emit_vector_from_c(il_builder *il, const marshal_options *options, const marshal_plan *plan, uint32_t index)
{
    const image *img = options->declaration->owner->assembly->image;
    uint32_t token = token_make(TABLE_PARAM, abi_parameter_row(options->declaration, index + 1));
    cursor clause = cursor_over(
        image_blob(img, COLUMN_FIELD_MARSHAL_NATIVE_TYPE, image_find(img, COLUMN_FIELD_MARSHAL_PARENT, token)));
    cursor_u16(&clause);
    uint32_t counter = cursor_compressed(&clause);
    bool has_length = !clause.failed;
    uint32_t constant = cursor_compressed(&clause);
    bool has_counter = has_length && (!clause.left || cursor_compressed(&clause));
    il_load_int32(il, has_length ? (int32_t)constant : 1);
    il_op(il, CIL_CONV_I);
    if (has_counter && counter < plan->native.parameter_count && !plan->parameters[counter].convert &&
        plan->native.parameters[counter]->kind != RT_STRUCT) {
        il_load_argument(il, counter);
        il_op(il, CIL_CONV_I);
        il_op(il, CIL_ADD);
    }
    il_load_address(il, (uintptr_t)&plan->parameters[index].site);
    IL_CALL_FUNCTION(il, conversion_copy_vector, RT_CLASS, RT_I, RT_I, RT_I);
}

static void emit_callback_result(il_builder *il, const passage *p)
{
    if (is_converted_value(p)) {
        uint32_t value = il_add_local(il, p->type);
        il_op_number(il, CIL_STLOC, value);
        il_op_number(il, CIL_LDLOCA, value);
    }
    emit_to_native(il, p);
    if (p->convert)
        il_op(il, CIL_CONV_U);
}

static gc_object *delegate_behind(gc_handle handle)
{
    gc_object *delegate = gc_handle_target(handle);
    if (!delegate)
        vm_throw_new(
            "System.InvalidOperationException",
            "C has called a delegate that has been collected. Keep it reachable for as long as C may call it.");
    return delegate;
}

static rt_signature with_handle_parameter(rt_signature native)
{
    native.parameters[native.parameter_count++] = rt_primitive(vm_world, RT_U4);
    return native;
}

rt_signature marshal_call_in(il_builder *il, const marshal_options *options)
{
    marshal_plan plan;
    if (!plan_call(il, options, true, &plan))
        return with_handle_parameter(plan.native);
    il_load_argument(il, plan.native.parameter_count);
    IL_CALL_FUNCTION(il, delegate_behind, RT_CLASS, RT_U4);
    /* Local i holds the object that argument i became, if it may be copied back. */
    for (uint32_t i = 0; i < plan.native.parameter_count; i++) {
        const passage *p = &plan.parameters[i];
        il_add_local(il, rt_core_type(vm_world, RT_CORE_OBJECT));
        il_load_argument(il, i);
        if (p->convert == &conversion_copied_vector)
            emit_vector_from_c(il, options, &plan, i);
        else
            emit_to_managed(il, p);
        if (p->convert && p->convert->after_callback) {
            il_op(il, CIL_DUP);
            il_op_number(il, CIL_STLOC, i);
        }
        emit_unboxing(il, p);
    }
    il_call(il, CIL_CALLVIRT, options->declaration);
    for (uint32_t i = 0; i < plan.native.parameter_count; i++) {
        const passage *p = &plan.parameters[i];
        if (!p->convert || !p->convert->after_callback)
            continue;
        il_op_number(il, CIL_LDLOC, i);
        il_load_argument(il, i);
        il_load_address(il, (uintptr_t)&p->site);
        IL_CALL_FUNCTION(il, p->convert->after_callback, RT_VOID, RT_CLASS, RT_I, RT_I);
    }
    emit_callback_result(il, plan.result);
    il_op(il, CIL_RET);
    return with_handle_parameter(plan.native);
}
