/* A call in progress is an AsyncResult, which is its own work item. Its object_data is an array of the CALL_ items. */
#include "mono/threading/async_delegates.h"

#include "binding/invocation.h"
#include "mono/natives.h"
#include "vm/delegates.h"
#include "vm/il_builder.h"
#include "vm/monitor.h"

enum { CALL_ARGUMENTS, CALL_RESULT, CALL_EXCEPTION, CALL_ITEM_COUNT };

#define ASYNC_RESULT "System.Runtime.Remoting.Messaging.AsyncResult"

static rt_array *items_of(const gc_object *call)
{
    return FIELD(rt_array *, call, "object_data");
}

static rt_array *arguments_of(const gc_object *call)
{
    return (rt_array *)references_in(items_of(call))[CALL_ARGUMENTS];
}

static gc_object *begin_call(gc_object *delegate, gc_object *arguments, gc_object *callback, gc_object *state)
{
    gc_object *call = vm_new(CORE_TYPE(ASYNC_RESULT));
    rt_array *items = new_object_array(CALL_ITEM_COUNT);
    set_element(items, CALL_ARGUMENTS, arguments);
    SET_REFERENCE(call, "object_data", items);
    SET_REFERENCE(call, "async_delegate", delegate);
    SET_REFERENCE(call, "async_callback", callback);
    SET_REFERENCE(call, "async_state", state);
    vm_invoke(CORE_METHOD("System.Threading.ThreadPool", "UnsafeQueueCustomWorkItem"), NULL,
              (void *[]){&call, &(bool){true}}, NULL);
    return call;
}

static void invoke_delegate(void *call)
{
    gc_object *delegate = FIELD(gc_object *, call, "async_delegate");
    gc_object *result = invoke_with_objects(vm_invoke_method_of(rt_type_of(delegate)), delegate, arguments_of(call));
    set_element(items_of(call), CALL_RESULT, result);
}

static gc_object *run_call(gc_object *call)
{
    gc_object *exception = vm_try(invoke_delegate, call);
    set_element(items_of(call), CALL_EXCEPTION, exception);

    vm_monitor_enter(call);
    FIELD(bool, call, "completed") = true;
    gc_object *event = FIELD(gc_object *, call, "handle");
    vm_monitor_exit(call);
    if (event)
        vm_invoke(CORE_METHOD("System.Threading.EventWaitHandle", "Set"), event, NULL, &(bool){false});
    if (FIELD(gc_object *, call, "async_callback"))
        call_delegate(FIELD(gc_object *, call, "async_callback"), (void *[]){&call});
    return NULL;
}

static gc_object *end_call(gc_object *call)
{
    if (!vm_is_instance(call, CORE_TYPE(ASYNC_RESULT)) || FIELD(bool, call, "endinvoke_called"))
        vm_throw_new("System.InvalidOperationException", "EndInvoke takes, once, what BeginInvoke gave.");
    FIELD(bool, call, "endinvoke_called") = true;
    vm_invoke(CORE_METHOD(ASYNC_RESULT, "EndInvoke"), call, NULL, &(gc_object *){NULL});
    gc_object **items = references_in(items_of(call));
    if (items[CALL_EXCEPTION])
        vm_rethrow(items[CALL_EXCEPTION]);
    return items[CALL_RESULT];
}

static gc_object *argument_at(const gc_object *call, int32_t index)
{
    return references_in(arguments_of(call))[index];
}

/* BeginInvoke takes Invoke's parameters, then a callback and a state. */
static void write_begin(il_builder *il, const rt_signature *invoke)
{
    il_load_argument(il, 0);
    il_load_int32(il, (int32_t)invoke->parameter_count);
    il_op_type(il, CIL_NEWARR, rt_core_type(vm_world, RT_CORE_OBJECT));
    for (uint32_t i = 0; i < invoke->parameter_count; i++) {
        rt_type *type = invoke->parameters[i];
        il_op(il, CIL_DUP);
        il_load_int32(il, (int32_t)i);
        il_load_argument(il, i + 1);
        if (type->kind == RT_BYREF)
            il_op_type(il, CIL_LDOBJ, type = type->element);
        il_op_type(il, CIL_BOX, type);
        il_op(il, CIL_STELEM_REF);
    }
    il_load_arguments(il, invoke->parameter_count + 1, 2);
    IL_CALL_FUNCTION(il, begin_call, RT_CLASS, RT_CLASS, RT_CLASS, RT_CLASS, RT_CLASS);
}

/* EndInvoke takes Invoke's byref parameters, then the call. */
static void write_end(il_builder *il, const rt_signature *invoke, uint32_t call_index)
{
    il_load_argument(il, call_index);
    IL_CALL_FUNCTION(il, end_call, RT_CLASS, RT_CLASS);
    for (uint32_t i = 0, next = 1; i < invoke->parameter_count && next < call_index; i++) {
        if (invoke->parameters[i]->kind != RT_BYREF)
            continue;
        il_load_argument(il, next++);
        il_load_argument(il, call_index);
        il_load_int32(il, (int32_t)i);
        IL_CALL_FUNCTION(il, argument_at, RT_CLASS, RT_CLASS, RT_I4);
        il_op_type(il, CIL_UNBOX_ANY, invoke->parameters[i]->element);
        il_op_type(il, CIL_STOBJ, invoke->parameters[i]->element);
    }
    if (invoke->result->kind == RT_VOID)
        il_op(il, CIL_POP);
    else
        il_op_type(il, CIL_UNBOX_ANY, invoke->result);
}

void implement_async_method(rt_method *method, jit_implementation *implementation)
{
    bool is_begin = strcmp(method->name, "BeginInvoke") == 0;
    if (!(method->implementation_attributes & METHOD_IMPL_RUNTIME) ||
        (!is_begin && strcmp(method->name, "EndInvoke") != 0))
        return;
    rt_method *invoke = vm_invoke_method_of(method->owner);
    const rt_signature *signature = invoke ? rt_method_signature(invoke) : NULL;
    if (!signature)
        return;
    il_builder il = {0};
    if (is_begin)
        write_begin(&il, signature);
    else
        write_end(&il, signature, rt_parameter_count(method));
    il_op(&il, CIL_RET);
    implementation->body = il_finish_body(&il, method);
}

const native async_delegate_natives[] = {
    CLASS(ASYNC_RESULT),
    NATIVE("Invoke", run_call),
    END_OF_NATIVES,
};
