/* Chooses how each argument and result travels, and writes the stub that makes it so. */
#include "vm/marshal.h"

#include "format/image.h"
#include "vm/conversions.h"
#include "vm/interop.h"
#include "vm/portable.h"

#include <errno.h>

/* From II.23.4. */
enum { NATIVE_UNSPECIFIED = 0, NATIVE_I1 = 3, NATIVE_U1 = 4, NATIVE_I2 = 5, NATIVE_U2 = 6, NATIVE_LPWSTR = 0x15 };

/* A parameter or the result. */
typedef struct passage {
    conversion_site site;
    rt_type *native_type;      /* NULL if it cannot be marshalled */
    const conversion *convert; /* NULL for a scalar or struct, which an instruction or two converts */
    const char *name;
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

static void attach_if_foreign(void)
{
    if (!vm_this_thread)
        vm_attach_thread_until_exit();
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

static const conversion *choose_for_array(const rt_type *type, bool is_unicode)
{
    if (is_blittable(type->element) || (type->element->kind == RT_CHAR && is_unicode))
        return &conversion_contents;
    bool is_of_strings = type->kind == RT_VECTOR && type->element == rt_core_type(vm_world, RT_CORE_STRING);
    return is_of_strings && !is_unicode ? &conversion_utf8_vector : NULL;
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

/* The Param row of a position, where 0 is the result; or 0. */
static uint32_t parameter_row(const rt_method *declaration, uint32_t position)
{
    const image *img = declaration->owner->assembly->image;
    row_range rows = image_list(img, COLUMN_METHOD_DEF_PARAMS, token_row(declaration->token));
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (image_cell(img, COLUMN_PARAM_SEQUENCE, row) == position)
            return row;
    return 0;
}

static passage plan_passage(const marshal_options *options, rt_type *type, uint32_t position)
{
    const image *img = options->declaration->owner->assembly->image;
    uint32_t row = parameter_row(options->declaration, position);
    uint32_t clause_row = image_find(img, COLUMN_FIELD_MARSHAL_PARENT, token_make(TABLE_PARAM, row));
    cursor clause = cursor_over(image_blob(img, COLUMN_FIELD_MARSHAL_NATIVE_TYPE, clause_row));
    uint8_t native = cursor_peek(&clause);
    bool is_byte = native == NATIVE_I1 || native == NATIVE_U1;
    bool is_wide = native == NATIVE_UNSPECIFIED ? options->is_unicode
                                                : native == NATIVE_LPWSTR || native == NATIVE_I2 || native == NATIVE_U2;
    uint32_t direction = image_cell(img, COLUMN_PARAM_FLAGS, row) & (PARAM_ATTR_IN | PARAM_ATTR_OUT);
    if (!direction)
        direction = type->kind == RT_BYREF ? PARAM_ATTR_IN | PARAM_ATTR_OUT : PARAM_ATTR_IN;

    passage p = {
        .site = {type, .copies_in = direction & PARAM_ATTR_IN, .copies_out = direction & PARAM_ATTR_OUT,
                 .is_given_away = !position},
        .name = image_string(img, COLUMN_PARAM_NAME, row),
    };
    if (type->kind == RT_BOOL)
        p.native_type = rt_primitive(vm_world, is_byte ? RT_U1 : RT_I4);
    else if (type->kind == RT_CHAR)
        p.native_type = rt_primitive(vm_world, is_wide ? RT_U2 : RT_U1);
    else if (type->kind == RT_BYREF)
        p.convert = choose_for_byref(&p.site, is_byte, is_wide);
    else if (rt_is_reference(type))
        p.convert = type->rank ? choose_for_array(type, options->is_unicode) : choose_for_class(type, is_wide);
    else if (is_blittable(type))
        p.native_type = type;
    if (p.convert)
        p.native_type = rt_primitive(vm_world, RT_I);
    return p;
}

/* Whether a value can go from C to managed code, or else the other way. A callback is called by the managed
 * convention, which agrees with C's only on scalars. */
static bool can_travel(const passage *p, bool is_from_c, bool is_callback)
{
    if (!p->native_type || (is_callback && p->native_type->kind == RT_STRUCT))
        return false;
    if (!p->convert)
        return true;
    if (is_from_c)
        return p->convert->to_managed || p->convert == &conversion_address;
    return !is_callback || p->convert->outlives_call;
}

typedef struct marshal_plan {
    rt_signature native;
    const passage *result, *parameters; /* these last, since the stub points into them */
} marshal_plan;

static bool refuse(il_builder *il, const marshal_options *options, const passage *p, uint32_t position)
{
    const char *role = !position  ? "the result"
                       : *p->name ? arena_printf(&il->scratch, "the parameter '%s'", p->name)
                                  : arena_printf(&il->scratch, "parameter %u", position);
    il_throw_new(il, "System.Runtime.InteropServices.MarshalDirectiveException",
                 arena_printf(&il->scratch, "ilk cannot marshal a %s as %s of %s", rt_type_name(p->site.type).text,
                              role, rt_method_name(options->declaration).text));
    return false;
}

static bool plan_call(il_builder *il, const marshal_options *options, bool is_callback, marshal_plan *plan)
{
    const rt_signature *managed = rt_method_signature(options->declaration);
    passage *passages = rt_allocate(vm_world, managed->parameter_count + 1, sizeof *passages);
    *plan = (marshal_plan){.result = passages, .parameters = passages + 1};
    plan->native = (rt_signature){
        .result = rt_primitive(vm_world, RT_VOID),
        .parameters = ARENA_ARRAY(&il->scratch, rt_type *, managed->parameter_count),
        .is_unmanaged = !is_callback,
    };
    for (uint32_t position = 0; position <= managed->parameter_count; position++) {
        passage *p = &passages[position];
        *p = plan_passage(options, position ? managed->parameters[position - 1] : managed->result, position);
        if (!can_travel(p, is_callback == (position > 0), is_callback))
            return refuse(il, options, p, position);
        /* C's default promotions. Small integers are widened whenever they are passed. */
        if (position > managed->fixed_count && p->native_type->kind == RT_R4)
            p->native_type = rt_primitive(vm_world, RT_R8);
        if (position)
            plan->native.parameters[plan->native.parameter_count++] = p->native_type;
    }
    plan->native.result = plan->result->native_type;
    return true;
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

static void emit_after_call(il_builder *il, const passage *p, uint32_t index)
{
    if (!p->convert || !p->convert->after_call)
        return;
    il_load_argument(il, index);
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
        il_load_argument(il, i);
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
    emit_to_managed(il, plan.result);
    for (uint32_t i = 0; i < count; i++)
        emit_after_call(il, &plan.parameters[i], i);
    il_op(il, CIL_RET);
}

rt_signature marshal_call_in(il_builder *il, const marshal_options *options, gc_handle delegate)
{
    marshal_plan plan;
    IL_CALL_FUNCTION(il, attach_if_foreign, RT_VOID);
    if (!plan_call(il, options, true, &plan))
        return plan.native;
    il_load_int32(il, (int32_t)delegate);
    IL_CALL_FUNCTION(il, gc_handle_target, RT_CLASS, RT_U4);
    for (uint32_t i = 0; i < plan.native.parameter_count; i++) {
        il_load_argument(il, i);
        emit_to_managed(il, &plan.parameters[i]);
    }
    il_call(il, CIL_CALLVIRT, options->declaration);
    emit_to_native(il, plan.result);
    il_op(il, CIL_RET);
    return plan.native;
}
