/* How each method does its work: its own IL, a stub round it, or what the class-library binding gives. */
#include "format/flags.h"
#include "vm/il_builder.h"
#include "vm/monitor.h"
#include "vm/portable.h"

vm_stubs *vm_stubs_of(rt_method *method)
{
    vm_stubs *known = __atomic_load_n(&method->stubs, __ATOMIC_ACQUIRE);
    if (known)
        return known;
    RT_LOCK_SCOPE(vm_world);
    if (!method->stubs)
        __atomic_store_n(&method->stubs, rt_allocate_in(vm_world, method->unit, 1, sizeof(vm_stubs)), __ATOMIC_RELEASE);
    return method->stubs;
}

static jit_intrinsic find_standard_intrinsic(const rt_method *method)
{
    if (method->owner->rank) {
        if (method->is_constructor)
            return JIT_ARRAY_CONSTRUCTOR;
        return method->name[0] == 'G' ? JIT_ARRAY_GET : method->name[0] == 'S' ? JIT_ARRAY_SET : JIT_ARRAY_ADDRESS;
    }
    if (!method->owner->is_delegate || method->is_static || rt_method_has_body(method))
        return JIT_NO_INTRINSIC;
    if (method->is_constructor && rt_parameter_count(method) == 2)
        return JIT_DELEGATE_CONSTRUCTOR;
    return strcmp(method->name, "Invoke") == 0 ? JIT_DELEGATE_INVOKE : JIT_NO_INTRINSIC;
}

static void load_monitor_object(il_builder *il, rt_method *method)
{
    if (method->is_static) {
        il_load_address(il, (uintptr_t)method->owner);
        IL_CALL_FUNCTION(il, vm_type_object, RT_CLASS, RT_I);
    } else {
        il_load_argument(il, 0);
    }
}

/* Holds the monitor of `this`, or of the type, round a call to a hidden clone that has the method's IL. */
static const rt_body *synchronized_body(rt_method *method)
{
    rt_method *clone = rt_clone_method(method);
    if (!clone || !vm_descriptor(method->owner))
        return NULL;
    jit_implementation *inner = rt_allocate_in(vm_world, method->unit, 1, sizeof *inner);
    *inner = (jit_implementation){.body = rt_method_body(clone), .is_hidden = true};
    clone->implementation = inner;

    const rt_signature *signature = rt_method_signature(method);
    bool has_result = signature->result->kind != RT_VOID;
    il_builder il = {.unit = method->unit};
    uint32_t result = has_result ? il_add_local(&il, signature->result) : 0;
    il_label done = il_new_label(&il);
    load_monitor_object(&il, method);
    IL_CALL_FUNCTION(&il, vm_monitor_enter, RT_VOID, RT_CLASS);

    rt_clause clause = {.kind = RT_FINALLY, .try_start = il_offset(&il)};
    il_load_arguments(&il, 0, signature->has_this + signature->parameter_count);
    il_call(&il, CIL_CALL, clone);
    if (has_result)
        il_op_number(&il, CIL_STLOC, result);
    il_branch(&il, CIL_LEAVE, done);
    clause.try_end = clause.handler_start = il_offset(&il);
    load_monitor_object(&il, method);
    IL_CALL_FUNCTION(&il, vm_monitor_exit, RT_VOID, RT_CLASS);
    il_op(&il, CIL_ENDFINALLY);
    clause.handler_end = il_offset(&il);
    il_add_clause(&il, clause);

    il_place_label(&il, done);
    if (has_result)
        il_op_number(&il, CIL_LDLOC, result);
    il_op(&il, CIL_RET);
    return il_finish_body(&il, method);
}

static const rt_body *missing_body(rt_method *method)
{
    buffer message = {0};
    const char *class_name = "System.MissingMethodException";
    if (method->is_abstract) {
        class_name =
            method->owner->is_interface ? "System.EntryPointNotFoundException" : "System.BadImageFormatException";
        buffer_printf(&message, "%s is abstract, so it cannot be called", rt_method_name(method).text);
    } else if (method->implementation_attributes & (METHOD_IMPL_INTERNAL_CALL | METHOD_IMPL_RUNTIME)) {
        buffer_printf(&message, "ilk does not implement the internal call %s", rt_method_name(method).text);
    } else {
        buffer_printf(&message, "%s has no IL", rt_method_name(method).text);
    }
    il_builder il = {.unit = method->unit};
    il_throw_new(&il, class_name, buffer_text(&message));
    buffer_free(&message);
    return il_finish_body(&il, method);
}

static const rt_body *external_body(rt_method *method)
{
    if (method->attributes & METHOD_ATTR_PINVOKE)
        return vm_import_body(method);
    uint32_t row = rt_find_attribute(method->owner->assembly, method->token, "System.Runtime.CompilerServices",
                                     "UnsafeAccessorAttribute");
    return row ? vm_accessor_body(method, row) : missing_body(method);
}

static const rt_body *own_body(rt_method *method)
{
    if (!rt_method_has_body(method))
        return external_body(method);
    if (method->implementation_attributes & METHOD_IMPL_SYNCHRONIZED && !method->owner->is_value_type)
        return synchronized_body(method);
    return rt_method_body(method);
}

static bool is_complete(const jit_implementation *implementation)
{
    bool is_whole_intrinsic = jit_kind_of_intrinsic(implementation->intrinsic) == JIT_WHOLE;
    return implementation->function || implementation->body || implementation->factory || is_whole_intrinsic;
}

/* A patch is in the method's IL, so nothing may stand in for that. Where something must, a call says so. */
static jit_implementation without_stand_in(rt_method *method, const jit_implementation *found)
{
    if (!is_complete(found))
        return (jit_implementation){0};
    il_builder il = {.unit = method->unit};
    il_throw_new(&il, "System.NotSupportedException",
                 arena_printf(&il.scratch, "%s cannot be patched, because the runtime implements it",
                              rt_method_name(method).text));
    return (jit_implementation){.body = il_finish_body(&il, method)};
}

const jit_implementation *vm_implementation_of(rt_method *method)
{
    const jit_implementation *known = __atomic_load_n(&method->implementation, __ATOMIC_ACQUIRE);
    if (known)
        return known;
    RT_LOCK_SCOPE(vm_world);
    if (method->implementation)
        return method->implementation;

    jit_implementation found = {.intrinsic = find_standard_intrinsic(method)};
    if (!found.intrinsic)
        vm_library.implement(method, &found);
    if ((found.intrinsic || is_complete(&found)) && rt_is_patched(method->owner->assembly, method->token))
        found = without_stand_in(method, &found);
    if (!is_complete(&found) && !(found.body = own_body(method)))
        return NULL;
    __atomic_store_n(&method->implementation,
                     memcpy(rt_allocate_in(vm_world, method->unit, 1, sizeof found), &found, sizeof found),
                     __ATOMIC_RELEASE);
    return method->implementation;
}
