/* Delegates (II.14.6). Invoke calls the delegate's invoker with the target as one more argument, before its own.
 * A method that takes that argument is its own invoker. Any other gets a stub that drops it. */
#include "vm/delegates.h"

#include "base/hash.h"
#include "base/thread_memory.h"
#include "vm/il_builder.h"
#include "vm/portable.h"
#include "vm/unloading.h"

jit_delegate_layout vm_delegate_layout(void)
{
    return vm_library.objects.delegates.layout;
}

rt_method *vm_invoke_method_of(rt_type *delegate_type)
{
    return rt_find_method(delegate_type, "Invoke", RT_ANY_PARAMETER_COUNT);
}

/* Declares a static method that takes `first`, then `self` unless that is NULL, then the parameters of `signature`. */
static rt_method *new_stub(il_builder *il, const char *name, rt_type *first, rt_type *self,
                           const rt_signature *signature)
{
    rt_signature own = {.result = signature->result};
    own.parameters = ARENA_ARRAY(&il->scratch, rt_type *, signature->parameter_count + 2);
    own.parameters[own.parameter_count++] = first;
    if (self)
        own.parameters[own.parameter_count++] = self;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        own.parameters[own.parameter_count++] = signature->parameters[i];
    return rt_new_method_in(il->unit, rt_core_type(vm_world, RT_CORE_OBJECT), name, &own);
}

/* A method that makes tail calls may rely on constant stack, so the stub must tail-call it. Any other method is better
 * inlined into the stub. */
static bool makes_tail_calls(rt_method *method)
{
    const rt_body *body = rt_method_has_body(method) ? rt_method_body(method) : NULL;
    cil_instruction instruction;
    for (uint32_t offset = 0; body && cil_decode((byte_span){body->code, body->code_bytes}, offset, &instruction);
         offset = instruction.next_offset)
        if (instruction.op == CIL_TAIL)
            return true;
    return false;
}

static jit_c_function open_invoker(rt_method *target, const rt_signature *signature)
{
    vm_stubs *stubs = vm_stubs_of(target);
    if (stubs->open_invoker)
        return stubs->open_invoker;

    rt_type *owner = target->owner;
    rt_type *self = target->is_static ? NULL : owner->is_value_type ? rt_byref_to(owner) : owner;
    il_builder il = {.unit = target->unit};
    rt_method *stub = new_stub(&il, "<delegate>", rt_core_type(vm_world, RT_CORE_OBJECT), self, signature);
    il_load_arguments(&il, 1, signature->has_this + signature->parameter_count);
    if (makes_tail_calls(target))
        il_op(&il, CIL_TAIL);
    il_call(&il, self == owner && target->is_virtual ? CIL_CALLVIRT : CIL_CALL, target);
    il_op(&il, CIL_RET);
    stubs->open_invoker = vm_method_entry(il_finish(&il, stub));
    return stubs->open_invoker;
}

bool vm_plan_delegate(rt_type *delegate_type, rt_method *target, jit_delegate_plan *plan)
{
    RT_LOCK_SCOPE(vm_world);
    const rt_method *invoke = vm_invoke_method_of(delegate_type);
    const rt_signature *signature = invoke ? rt_method_signature(target) : NULL;
    if (!signature)
        return false;
    uint32_t given_count = rt_parameter_count(invoke);
    uint32_t taken_count = signature->has_this + signature->parameter_count;
    bool is_closed = taken_count == given_count + 1;
    if (!is_closed && taken_count != given_count) {
        rt_fail(RT_INVALID_PROGRAM, "a %s passes %u arguments, so it cannot call %s, which takes %u",
                rt_type_name(delegate_type).text, given_count, rt_method_name(target).text, taken_count);
        return false;
    }

    jit_c_function entry = vm_unboxing_stub(target);
    *plan = (jit_delegate_plan){.needs_target = is_closed && signature->has_this, .keeper = vm_keeper_of(target->unit)};
    jit_plan_delegate_word(plan, vm_library.objects.delegates.layout.invoker_offset,
                           (uintptr_t)(is_closed ? entry : open_invoker(target, signature)));
    vm_library.objects.delegates.plan_fields(plan, target, entry);
    return true;
}

static void carry_out(const jit_delegate_plan *plan, gc_object *delegate, gc_object *target)
{
    gc_store(&VM_FIELD(gc_object *, delegate, vm_library.objects.delegates.layout.target_offset), target);
    if (plan->keeper)
        gc_store(&VM_FIELD(gc_object *, delegate, vm_library.objects.delegates.keeper->offset), plan->keeper);
    for (uint32_t i = 0; i < plan->word_count; i++)
        VM_FIELD(uintptr_t, delegate, plan->words[i].offset) = plan->words[i].value;
}

/* A program that makes delegates in a loop makes the same kind each time, so each thread keeps its latest plans. */
static const jit_delegate_plan *plan_for_entry(rt_type *delegate_type, jit_c_function entry)
{
    enum { RECENT_PLAN_COUNT = 64 };
    static _Thread_local void *cell;
    struct {
        const rt_type *delegate_type;
        jit_c_function entry;
        uint32_t unloading_count;
        jit_delegate_plan plan;
    } *recent = thread_memory(&cell, RECENT_PLAN_COUNT * sizeof *recent);

    uint32_t index = hash_mix(0, (uintptr_t)entry) % RECENT_PLAN_COUNT;
    if (recent[index].delegate_type == delegate_type && recent[index].entry == entry &&
        recent[index].unloading_count == vm_unloading_count)
        return &recent[index].plan;
    rt_method *method = vm_method_at_entry(entry);
    if (!method)
        vm_throw_new("System.ArgumentException", "A delegate needs a function pointer from ldftn or ldvirtftn.");
    jit_delegate_plan plan;
    VM_LOADED(vm_plan_delegate(delegate_type, method, &plan));
    recent[index].plan = plan;
    recent[index].unloading_count = vm_unloading_count;
    recent[index].delegate_type = delegate_type;
    recent[index].entry = entry;
    return &recent[index].plan;
}

void vm_construct_delegate(gc_object *delegate, gc_object *target, jit_c_function entry)
{
    const jit_delegate_plan *plan = plan_for_entry(rt_type_of(delegate), entry);
    if (plan->needs_target && !target)
        vm_throw_new("System.ArgumentException", "Delegate to an instance method cannot have null 'this'.");
    carry_out(plan, delegate, target);
}

void vm_bind_delegate(gc_object *delegate, gc_object *target, rt_method *method)
{
    jit_delegate_plan plan;
    if (!vm_plan_delegate(rt_type_of(delegate), method, &plan))
        vm_throw_new("System.ArgumentException", "%s", rt_last_error().message);
    carry_out(&plan, delegate, target);
}

/* for (i = 0; i < count; i++) result = self.list[i].Invoke(...); return result; */
static rt_method *new_multicast_stub(rt_type *delegate_type, rt_method *invoke, const rt_signature *signature)
{
    const vm_delegate_model *model = &vm_library.objects.delegates;
    il_builder il = {.unit = delegate_type->unit};
    rt_method *stub = new_stub(&il, "<multicast>", delegate_type, NULL, signature);
    bool has_result = signature->result->kind != RT_VOID;
    uint32_t list = il_add_local(&il, model->list->type);
    uint32_t index = il_add_local(&il, rt_primitive(vm_world, RT_I4));
    uint32_t result = has_result ? il_add_local(&il, signature->result) : 0;
    il_label next = il_new_label(&il);
    il_load_argument(&il, 0);
    il_op_field(&il, CIL_LDFLD, model->list);
    il_op_number(&il, CIL_STLOC, list);

    il_place_label(&il, next);
    il_op_number(&il, CIL_LDLOC, list);
    il_op_number(&il, CIL_LDLOC, index);
    il_op(&il, CIL_LDELEM_REF);
    il_load_arguments(&il, 1, signature->parameter_count);
    il_call(&il, CIL_CALLVIRT, invoke);
    if (has_result)
        il_op_number(&il, CIL_STLOC, result);

    il_op_number(&il, CIL_LDLOC, index);
    il_load_int32(&il, 1);
    il_op(&il, CIL_ADD);
    il_op(&il, CIL_DUP);
    il_op_number(&il, CIL_STLOC, index);
    model->load_count(&il, list);
    il_branch(&il, CIL_BLT, next);
    if (has_result)
        il_op_number(&il, CIL_LDLOC, result);
    il_op(&il, CIL_RET);
    return il_finish_taking_delegate(&il, stub);
}

static jit_c_function make_multicast_invoker(const rt_descriptor *descriptor)
{
    RT_LOCK_SCOPE(vm_world);
    vm_type *state = descriptor->state;
    if (!state->multicast_invoker) {
        rt_method *invoke = vm_invoke_method_of(descriptor->type);
        const rt_signature *signature = invoke ? rt_method_signature(invoke) : NULL;
        if (signature)
            state->multicast_invoker = vm_method_entry(new_multicast_stub(descriptor->type, invoke, signature));
    }
    return state->multicast_invoker;
}

jit_c_function vm_multicast_invoker(const rt_descriptor *descriptor)
{
    jit_c_function known = descriptor->state->multicast_invoker;
    return known ? known : VM_LOADED(make_multicast_invoker(descriptor));
}

gc_object *vm_new_multicast_delegate(rt_type *delegate_type)
{
    const rt_descriptor *descriptor = vm_require_descriptor(delegate_type);
    jit_c_function invoker = vm_multicast_invoker(descriptor);
    gc_object *delegate = vm_new_object(descriptor);
    VM_FIELD(jit_c_function, delegate, vm_library.objects.delegates.layout.invoker_offset) = invoker;
    return delegate;
}
