/* Writes the stubs that carry out a call_plan. One with nothing staged is straight code, which a hot caller inlines. */
#include "vm/marshal/stubs.h"

#include "format/image.h"
#include "vm/callbacks.h"
#include "vm/interop.h"
#include "vm/marshal/staging.h"

#include <errno.h>

/* Local i belongs to the passage at position i. */
typedef struct stub_writer {
    il_builder *il;
    const call_plan *plan;
    uint32_t stage_local;
    const _Atomic(jit_c_function) *function_cell;
} stub_writer;

marshal_options marshal_options_of_import(rt_method *import)
{
    const image *img = import->owner->assembly->image;
    uint32_t flags = image_cell(img, COLUMN_IMPL_MAP_FLAGS, image_find(img, COLUMN_IMPL_MAP_MEMBER, import->token));
    return (marshal_options){
        .assembly = import->owner->assembly,
        .signature = rt_method_signature(import),
        .declaration = import,
        .is_unicode = (flags & PINVOKE_CHAR_SET_MASK) == PINVOKE_UNICODE,
        .sets_last_error = flags & PINVOKE_LAST_ERROR,
        .returns_hresult = abi_returns_hresult(import),
    };
}

/* What both kinds of stub share. */

static void begin_stage(stub_writer *w)
{
    w->stage_local = il_add_local(w->il, rt_primitive(vm_world, RT_I));
    il_load_int32(w->il, (int32_t)(sizeof(stage) + w->plan->passage_count * sizeof(staged_value)));
    il_op(w->il, CIL_LOCALLOC);
    il_op(w->il, CIL_DUP);
    il_op_number(w->il, CIL_STLOC, w->stage_local);
    il_load_address(w->il, (uintptr_t)w->plan);
    il_op(w->il, CIL_STIND_I);
}

static void call_with_stage(const stub_writer *w, void (*function)(stage *s))
{
    il_op_number(w->il, CIL_LDLOC, w->stage_local);
    IL_CALL_FUNCTION(w->il, function, RT_VOID, RT_I);
}

static void load_staged_address(const stub_writer *w, uint32_t position, size_t member_offset)
{
    il_op_number(w->il, CIL_LDLOC, w->stage_local);
    il_load_int32(w->il, (int32_t)(offsetof(stage, values) + position * sizeof(staged_value) + member_offset));
    il_op(w->il, CIL_ADD);
}

/* Stores a variable's address in the stage. The instruction `load index` pushes that address. */
static void stage_variable(const stub_writer *w, uint32_t position, cil_op load, uint32_t index)
{
    load_staged_address(w, position, offsetof(staged_value, managed));
    il_op_number(w->il, load, index);
    il_op(w->il, CIL_CONV_U);
    il_op(w->il, CIL_STIND_I);
}

static void stage_argument_variable(const stub_writer *w, uint32_t position)
{
    stage_variable(w, position, w->plan->passages[position].type->kind == RT_BYREF ? CIL_LDARG : CIL_LDARGA,
                   position - 1);
}

/* Stores C's value in the stage. The instruction `load index` pushes that value. */
static void store_passed(const stub_writer *w, uint32_t position, cil_op load, uint32_t index)
{
    load_staged_address(w, position, offsetof(staged_value, passed));
    il_op_number(w->il, load, index);
    il_op_type(w->il, CIL_STOBJ, w->plan->passages[position].native_type);
}

static void load_passed(const stub_writer *w, uint32_t position)
{
    load_staged_address(w, position, offsetof(staged_value, passed));
    il_op_type(w->il, CIL_LDOBJ, w->plan->passages[position].native_type);
}

/* If the value on top of the stack is a marshalled bool, in either direction, reduces it to 0 or 1. */
static void normalize_bool(il_builder *il, const passage *p)
{
    if (p->type->kind == RT_BOOL && !p->conversion->is_blittable) {
        il_load_int32(il, 0);
        il_op(il, CIL_CGT_UN);
    }
}

static uint32_t add_local(il_builder *il, rt_type *type)
{
    return il_add_local(il, type->kind == RT_VOID ? rt_primitive(vm_world, RT_I4) : type);
}

/* Calls to C. */

static void clear_errno(void)
{
    errno = 0;
}

static void save_errno(void)
{
    vm_set_last_native_error(errno);
}

static void *lend_elements(const rt_array *array)
{
    return array ? vm_array_element(array, 0) : NULL;
}

static void *lend_fields(gc_object *object)
{
    return object ? vm_box_data(object) : NULL;
}

static void keep_alive(UNUSED const gc_object *object)
{
}

static void lend(il_builder *il, const conversion *c)
{
    if (c->form == ABI_FORM_STRING) {
        il_load_address(il, (uintptr_t)c);
        IL_CALL_FUNCTION(il, conversion_lend_string, RT_BYREF, RT_CLASS, RT_I);
    } else if (c->form == ABI_FORM_DELEGATE) {
        IL_CALL_FUNCTION(il, vm_function_for_delegate, RT_BYREF, RT_CLASS);
    } else {
        IL_CALL_FUNCTION(il, c->form == ABI_FORM_ARRAY ? (jit_c_function)lend_elements : (jit_c_function)lend_fields,
                         RT_BYREF, RT_CLASS);
    }
}

static bool is_pinned(const passage *p)
{
    return p->route == PASSAGE_LENT || (p->route == PASSAGE_DIRECT && p->type->kind == RT_BYREF);
}

/* Leaves each argument that is not staged in its local, in its C form. */
static void prepare_arguments(const stub_writer *w, uint32_t result_local)
{
    for (uint32_t position = 1; position < w->plan->passage_count; position++) {
        const passage *p = &w->plan->passages[position];
        bool is_result = position == w->plan->declared_count;
        if (is_result && passage_is_staged(p))
            stage_variable(w, position, CIL_LDLOCA, result_local);
        else if (passage_is_staged(p) || p->is_counter)
            stage_argument_variable(w, position);
        if (passage_is_staged(p))
            continue;
        il_op_number(w->il, is_result ? CIL_LDLOCA : CIL_LDARG, is_result ? result_local : position - 1);
        if (p->route == PASSAGE_LENT)
            lend(w->il, p->conversion);
        normalize_bool(w->il, p);
        il_op_number(w->il, CIL_STLOC, position);
    }
}

/* Leaves C's result in local 0. */
static void call_function(const stub_writer *w, jit_c_function function)
{
    il_builder *il = w->il;
    const call_plan *plan = w->plan;
    if (plan->sets_last_error)
        IL_CALL_FUNCTION(il, clear_errno, RT_VOID);
    for (uint32_t position = 1; position < plan->passage_count; position++) {
        if (passage_is_staged(&plan->passages[position]))
            load_passed(w, position);
        else
            il_op_number(il, CIL_LDLOC, position);
        if (is_pinned(&plan->passages[position]))
            il_op(il, CIL_CONV_U);
    }
    if (function) {
        il_load_address(il, (uintptr_t)function);
    } else if (w->function_cell) {
        il_load_address(il, (uintptr_t)w->function_cell);
        il_op(il, CIL_LDIND_I);
    } else {
        il_load_argument(il, plan->declared_count - 1);
    }
    il_op_handle(il, CIL_CALLI, (rt_handle){.signature = rt_new_signature(vm_world, il->unit, &plan->native)});
    if (plan->native.result->kind != RT_VOID)
        il_op_number(il, CIL_STLOC, 0);
    if (plan->sets_last_error)
        IL_CALL_FUNCTION(il, save_errno, RT_VOID);
    for (uint32_t position = 1; position < plan->declared_count; position++) {
        const passage *p = &plan->passages[position];
        if (p->route == PASSAGE_LENT && p->conversion->form == ABI_FORM_DELEGATE) {
            il_load_argument(il, position - 1);
            IL_CALL_FUNCTION(il, keep_alive, RT_VOID, RT_CLASS);
        }
    }
}

static void call_through_stage(const stub_writer *w, jit_c_function function, uint32_t result_local)
{
    bool is_result_staged = passage_is_staged(w->plan->passages);
    if (is_result_staged)
        stage_variable(w, 0, CIL_LDLOCA, result_local);
    uint32_t try_start = il_offset(w->il);
    call_with_stage(w, stage_arguments);
    call_function(w, function);
    if (is_result_staged)
        store_passed(w, 0, CIL_LDLOC, 0);
    il_op_number(w->il, CIL_LDLOC, w->stage_local);
    il_op_number(w->il, w->plan->checks_status ? CIL_LDLOC : CIL_LDC_I4, 0);
    IL_CALL_FUNCTION(w->il, stage_take_results, RT_VOID, RT_I, RT_I4);
    il_end_try_finally(w->il, try_start, (jit_c_function)stage_end_call, w->stage_local);
}

void marshal_call_out(il_builder *il, const marshal_options *options, jit_c_function function)
{
    const call_plan *plan = plan_call(il, options, false);
    if (!plan->passage_count)
        return;
    stub_writer w = {.il = il, .plan = plan, .function_cell = options->function_cell};
    for (uint32_t position = 0; position < plan->passage_count; position++) {
        if (position && is_pinned(&plan->passages[position]))
            il_add_pinned_local(il, rt_byref_to(rt_primitive(vm_world, RT_U1)));
        else
            add_local(il, plan->passages[position].native_type);
    }
    rt_type *result = options->signature->result;
    bool is_result_converted = plan->checks_status || passage_is_staged(plan->passages);
    uint32_t result_local = is_result_converted ? add_local(il, result) : 0;

    if (plan->is_staged)
        begin_stage(&w);
    prepare_arguments(&w, result_local);
    if (plan->is_staged)
        call_through_stage(&w, function, result_local);
    else
        call_function(&w, function);
    if (plan->checks_status && !plan->is_staged) {
        il_op_number(il, CIL_LDLOC, 0);
        IL_CALL_FUNCTION(il, vm_library.marshalling->throw_for_status, RT_VOID, RT_I4);
    }
    if (result->kind != RT_VOID)
        il_op_number(il, CIL_LDLOC, result_local);
    if (!is_result_converted)
        normalize_bool(il, plan->passages);
    il_op(il, CIL_RET);
}

/* Calls from C. */

static gc_object *delegate_behind(gc_handle handle)
{
    gc_object *delegate = gc_handle_target(handle);
    if (!delegate)
        vm_throw_new(
            "System.InvalidOperationException",
            "C has called a delegate that has been collected. Keep it reachable for as long as C may call it.");
    return delegate;
}

/* Leaves the result on the stack. */
static void call_delegate(const stub_writer *w, rt_method *invoke)
{
    il_load_argument(w->il, w->plan->native.parameter_count);
    IL_CALL_FUNCTION(w->il, delegate_behind, RT_CLASS, RT_U4);
    for (uint32_t position = 1; position < w->plan->passage_count; position++) {
        const passage *p = &w->plan->passages[position];
        if (p->route == PASSAGE_VARIABLE) {
            load_staged_address(w, position, offsetof(staged_value, managed));
            il_op(w->il, CIL_LDIND_I);
        } else if (passage_is_staged(p)) {
            il_op_number(w->il, CIL_LDLOC, position);
        } else {
            il_load_argument(w->il, position - 1);
            normalize_bool(w->il, p);
        }
    }
    il_call(w->il, CIL_CALLVIRT, invoke);
}

static bool has_custom_marshaler(const call_plan *plan)
{
    for (uint32_t position = 0; position < plan->passage_count; position++)
        if (plan->passages[position].conversion->form == ABI_FORM_CUSTOM)
            return true;
    return false;
}

/* Each local holds a managed value. Leaves the result on the stack, in its C form if it is staged. */
static void call_delegate_through_stage(stub_writer *w, rt_method *invoke)
{
    const call_plan *plan = w->plan;
    bool has_result = plan->native.result->kind != RT_VOID;
    for (uint32_t position = 0; position < plan->passage_count; position++) {
        const passage *p = &plan->passages[position];
        add_local(w->il, position ? p->conversion->type : p->type);
    }
    begin_stage(w);
    for (uint32_t position = 0; position < plan->passage_count; position++) {
        const passage *p = &plan->passages[position];
        if (passage_is_staged(p))
            stage_variable(w, position, CIL_LDLOCA, position);
        else if (p->is_counter)
            stage_argument_variable(w, position);
        if (passage_is_staged(p) && position)
            store_passed(w, position, CIL_LDARG, position - 1);
    }
    uint32_t try_start = il_offset(w->il);
    call_with_stage(w, stage_take_arguments);
    call_delegate(w, invoke);
    if (has_result)
        il_op_number(w->il, CIL_STLOC, 0);
    call_with_stage(w, stage_results);
    if (has_custom_marshaler(plan))
        il_end_try_finally(w->il, try_start, (jit_c_function)stage_end_callback, w->stage_local);
    if (passage_is_staged(plan->passages))
        load_passed(w, 0);
    else if (has_result)
        il_op_number(w->il, CIL_LDLOC, 0);
}

rt_signature marshal_call_in(il_builder *il, const marshal_options *options)
{
    stub_writer w = {.il = il, .plan = plan_call(il, options, true)};
    if (w.plan->passage_count) {
        if (w.plan->is_staged)
            call_delegate_through_stage(&w, options->declaration);
        else
            call_delegate(&w, options->declaration);
        if (!passage_is_staged(w.plan->passages))
            normalize_bool(il, w.plan->passages);
        il_op(il, CIL_RET);
    }
    rt_signature native = w.plan->native;
    native.parameters[native.parameter_count++] = rt_primitive(vm_world, RT_U4);
    return native;
}
