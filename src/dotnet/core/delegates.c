#include "dotnet/core/delegates.h"

#include "dotnet/core/handles.h"
#include "dotnet/natives.h"
#include "vm/delegates.h"
#include "vm/il_builder.h"

#include <strings.h>

static struct {
    rt_field *target, *invoker, *open_entry, *count;
} fields;

static void plan_fields(jit_delegate_plan *plan, UNUSED rt_method *method, jit_c_function entry)
{
    bool is_open = plan->words[0].value != (uintptr_t)entry;
    if (is_open)
        jit_plan_delegate_word(plan, fields.open_entry->offset, (uintptr_t)entry);
}

static void load_count(il_builder *il, UNUSED uint32_t list_local)
{
    il_load_argument(il, 0);
    il_op_field(il, CIL_LDFLD, fields.count);
    il_op(il, CIL_CONV_I4);
}

bool dotnet_describe_delegates(rt_type *multicast, vm_delegate_model *model)
{
    *model = (vm_delegate_model){.plan_fields = plan_fields, .load_count = load_count};
    if (!(model->list = rt_find_field(multicast, "_invocationList")) ||
        !(model->keeper = rt_find_field(multicast, "_methodBase")) ||
        !(fields.count = rt_find_field(multicast, "_invocationCount")) ||
        !(fields.target = rt_find_field(multicast, "_target")) ||
        !(fields.invoker = rt_find_field(multicast, "_methodPtr")) ||
        !(fields.open_entry = rt_find_field(multicast, "_methodPtrAux")))
        return false;
    model->layout = (jit_delegate_layout){fields.target->offset, fields.invoker->offset};
    return true;
}

static rt_method *method_of(const gc_object *delegate)
{
    const uint8_t *bytes = (const uint8_t *)delegate;
    jit_c_function open_entry = *(const jit_c_function *)(bytes + fields.open_entry->offset);
    return vm_method_at_entry(open_entry ? open_entry : *(const jit_c_function *)(bytes + fields.invoker->offset));
}

static rt_method *invoke_method(const rt_descriptor *descriptor)
{
    return VM_LOADED(vm_invoke_method_of(descriptor->type));
}

/* A delegate for a function of C has only a stub, and so shows its own Invoke. */
static void find_method_handle(gc_object *const *delegate, gc_object **result)
{
    rt_method *method = method_of(*delegate);
    bool is_stub = !method || (!method->token && !method->is_dynamic && !method->owner->rank);
    *result = dotnet_method_stub(is_stub ? invoke_method(rt_descriptor_of(*delegate)) : method);
}

static qcall_bool have_same_method(gc_object *const *left, gc_object *const *right)
{
    return method_of(*left) == method_of(*right);
}

/* Binding by reflection. */

enum binding_flag {
    STATIC_ONLY = 0x01,
    INSTANCE_ONLY = 0x02,
    OPEN_ONLY = 0x04,
    CLOSED_ONLY = 0x08,
    NEVER_CLOSED_OVER_NULL = 0x10,
    IGNORES_CASE = 0x20,
    RELAXED_SIGNATURE = 0x40,
};

/* Whether a value can be passed on as it is, with no box and no conversion. */
static bool is_passable(rt_type *from, rt_type *to, bool is_relaxed)
{
    if (from == to)
        return true;
    if (is_relaxed && rt_is_reference(from) && rt_is_reference(to))
        return rt_is_assignable(from, to);
    return from->kind == to->kind && (from->is_enum || to->is_enum);
}

static bool takes_target(const rt_method *method, const rt_signature *signature, const gc_object *target)
{
    rt_type *taken = method->is_static ? signature->parameters[0] : method->owner;
    if (method->is_static && !rt_is_reference(taken))
        return false;
    return !target || rt_is_assignable(rt_type_of(target), taken);
}

static bool fits(rt_type *delegate_type, const gc_object *target, rt_method *method, uint32_t flags)
{
    if (flags & (method->is_static ? INSTANCE_ONLY : STATIC_ONLY) || (method->argument_count && !method->definition))
        return false;
    const rt_signature *invoke = require_signature(VM_LOADED(vm_invoke_method_of(delegate_type)));
    const rt_signature *signature = require_signature(method);
    uint32_t taken_count = signature->has_this + signature->parameter_count;
    bool is_closed = taken_count == invoke->parameter_count + 1, is_relaxed = flags & RELAXED_SIGNATURE;
    if (signature->is_vararg || (!is_closed && taken_count != invoke->parameter_count))
        return false;
    if (is_closed ? flags & OPEN_ONLY || (flags & NEVER_CLOSED_OVER_NULL && !target) ||
                        !takes_target(method, signature, target)
                  : flags & CLOSED_ONLY || target)
        return false;

    rt_type *self = method->owner->is_value_type ? rt_byref_to(method->owner) : method->owner;
    for (uint32_t i = is_closed; i < taken_count; i++) {
        rt_type *taken = i < signature->has_this ? self : signature->parameters[i - signature->has_this];
        if (!is_passable(invoke->parameters[i - is_closed], taken, is_relaxed))
            return false;
    }
    return is_passable(signature->result, invoke->result, is_relaxed);
}

static void bind(gc_object *delegate, gc_object *target, rt_method *method)
{
    if (method->owner->is_nullable && !method->is_static && target)
        vm_throw_default("System.NotSupportedException");
    bool dispatches = target && method->is_virtual && !method->is_static;
    vm_bind_delegate(delegate, target, dispatches ? vm_find_override(target, method) : method);
}

static qcall_bool bind_to_method(gc_object *const *delegate, gc_object *const *target, rt_method *method,
                                 UNUSED const rt_type *owner, uint32_t flags)
{
    if (method->argument_count && !method->definition)
        vm_throw_new("System.ArgumentException", "Cannot bind to the target method because its signature is not "
                                                 "compatible with that of the delegate type.");
    if (!fits(rt_type_of(*delegate), *target, method, flags))
        return false;
    bind(*delegate, *target, method);
    return true;
}

static qcall_bool bind_to_name(gc_object *const *delegate, gc_object *const *target, rt_type *type, const char *name,
                               uint32_t flags)
{
    for (; type; type = type->parent) {
        require(rt_load_layout(type));
        for (uint32_t i = 0; i < rt_method_count(type); i++) {
            rt_method *method = VM_LOADED(rt_method_at(type, i));
            if ((flags & IGNORES_CASE ? strcasecmp : strcmp)(method->name, name) == 0 &&
                fits(rt_type_of(*delegate), *target, method, flags)) {
                bind(*delegate, *target, method);
                return true;
            }
        }
    }
    return false;
}

bool dotnet_refuse_async_invoke(rt_method *method, jit_implementation *implementation)
{
    if (!(method->implementation_attributes & METHOD_IMPL_RUNTIME) ||
        (strcmp(method->name, "BeginInvoke") != 0 && strcmp(method->name, "EndInvoke") != 0))
        return false;
    il_builder il = {.unit = method->unit};
    il_throw_new(&il, "System.PlatformNotSupportedException", "Operation is not supported on this platform.");
    implementation->body = il_finish_body(&il, method);
    return true;
}

const native dotnet_delegate_natives[] = {
    CLASS("System.Delegate"),
    NATIVE("GetMulticastInvoke(MethodTable*)", vm_multicast_invoker),
    NATIVE("GetInvokeMethod(MethodTable*)", invoke_method),
    QCALL("Delegate_GetMulticastInvokeSlow", vm_multicast_invoker),
    QCALL("Delegate_FindMethodHandle", find_method_handle),
    QCALL("Delegate_InternalEqualMethodHandles", have_same_method),
    QCALL("Delegate_BindToMethodInfo", bind_to_method),
    QCALL("Delegate_BindToMethodName", bind_to_name),
    END_OF_NATIVES,
};
