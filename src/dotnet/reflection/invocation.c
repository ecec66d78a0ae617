/* Calling and compiling a method that is known only at run time. CoreLib checks and converts the arguments. It makes
 * only a method's first call through this file, and emits a stub for the later ones. */
#include "binding/invocation.h"

#include "binding/values.h"
#include "dotnet/reflection/reflection.h"
#include "vm/callbacks.h"
#include "vm/methods.h"

#include <alloca.h>

static gc_object *call(rt_method *method, gc_object *target, void *const *addresses)
{
    if (method->is_virtual && !method->is_static && !method->owner->is_value_type)
        method = vm_find_override(target, method);
    rt_type *result = require_signature(method)->result;
    if (result->kind != RT_BYREF)
        return call_and_box(method, self_for_call(method, target), addresses);
    void *address;
    vm_invoke(method, self_for_call(method, target), addresses, &address);
    if (!address)
        dotnet_throw_resource("System.NullReferenceException", "NullReference_InvokeNullRefReturned");
    return box_for_reflection(result->element, address);
}

/* Each of `variables` points at an argument, or is itself the argument of a byref parameter. */
static void invoke(gc_object *const *target, void **variables, gc_object *const *signature_object,
                   qcall_bool constructs, gc_object **result)
{
    rt_method *method = FIELD(rt_method *, *signature_object, "_pMethod");
    const rt_signature *signature = require_signature(method);
    void **addresses = alloca((signature->parameter_count + 1) * sizeof(void *));
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        addresses[i] = signature->parameters[i]->kind == RT_BYREF ? &variables[i] : variables[i];
    *result = constructs ? vm_construct(method, addresses) : call(method, *target, addresses);
}

static bool is_open(const rt_method *method)
{
    for (uint32_t i = 0; i < method->argument_count; i++)
        if (method->arguments[i]->is_open)
            return true;
    return method->owner->is_open;
}

static jit_c_function get_function_pointer(rt_method *method)
{
    if (is_open(method))
        vm_throw_new("System.InvalidOperationException", "Could not execute the method because either the method "
                                                         "itself or the containing type is not fully instantiated.");
    return vm_pointer_to(method);
}

static void compile(rt_method *method)
{
    vm_code_of(method);
}

/* The arguments of the method's type come first, and then its own. */
static rt_method *instantiate(rt_method *method, const type_handle *handles, int32_t count)
{
    rt_type *owner = rt_definition_of(method->owner);
    if ((uint32_t)count != owner->argument_count + method->argument_count)
        dotnet_throw_resource("System.ArgumentException", "Argument_InvalidGenericInstantiation");
    rt_type **arguments = dotnet_types_in_handles(handles, count);
    method = dotnet_method_seen_from(owner->argument_count ? rt_instantiate_type(owner, arguments) : owner, method);
    return method->argument_count ? rt_instantiate_method(method, arguments + owner->argument_count) : method;
}

static void prepare_method(rt_method *method, const type_handle *arguments, int32_t count)
{
    if (method->is_abstract)
        dotnet_throw_resource("System.ArgumentException", "Argument_CannotPrepareAbstractMethods");
    if (count)
        method = instantiate(method, arguments, count);
    if (is_open(method))
        dotnet_throw_resource("System.ArgumentException", "Argument_InvalidGenericInstantiation");
    if (rt_method_has_body(method))
        compile(method);
}

const native dotnet_invocation_natives[] = {
    QCALL("RuntimeMethodHandle_InvokeMethod", invoke),
    QCALL("RuntimeMethodHandle_GetFunctionPointer", get_function_pointer),
    QCALL("ReflectionInvocation_CompileMethod", compile),
    QCALL("ReflectionInvocation_PrepareMethod", prepare_method),
    /* Preparing has no effect that a program can see, and a delegate's methods are compiled when they are called. */
    QCALL("ReflectionInvocation_PrepareDelegate", do_nothing),
    END_OF_NATIVES,
};
