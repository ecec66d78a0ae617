/* The stubs between the host and IL. Both kinds are IL, so the optimiser can inline a method into its C function, and
 * catching costs nothing until something is thrown. */
#include "binding/access.h"
#include "embed/guest.h"
#include "format/flags.h"
#include "launch/session.h"
#include "probe/methods.h"
#include "vm/il_builder.h"
#include "vm/marshal/stubs.h"
#include "vm/methods.h"

static bool is_generic(const rt_method *method)
{
    return method->owner->is_open || (method->argument_count && !method->definition);
}

/* Why C and IL cannot call each other with this method's signature, or NULL. */
static const char *find_obstacle(const ilk_method *method)
{
    if (is_generic(method->method))
        return "it is generic; call it from a method that is not";
    return method->signature->is_vararg ? "it takes variable arguments" : NULL;
}

/* The method's signature as C has it, in the builder's memory. */
static rt_signature c_signature(il_builder *il, const ilk_method *method, bool takes_this)
{
    const rt_signature *managed = method->signature;
    rt_type *owner = method->method->owner;
    rt_signature native = {.result = managed->result, .is_unmanaged = true};
    native.parameters = ARENA_ARRAY(&il->scratch, rt_type *, managed->parameter_count + 1);
    if (takes_this)
        native.parameters[native.parameter_count++] = owner->is_value_type ? rt_byref_to(owner) : owner;
    for (uint32_t i = 0; i < managed->parameter_count; i++)
        native.parameters[native.parameter_count++] = managed->parameters[i];
    return native;
}

/* From C to IL. */

static bool makes_object(const rt_method *method)
{
    return method->is_constructor && !method->is_static && !method->owner->is_value_type;
}

static cil_op call_op_for(const rt_method *method)
{
    if (makes_object(method))
        return CIL_NEWOBJ;
    return method->is_static || method->owner->is_value_type ? CIL_CALL : CIL_CALLVIRT;
}

static bool holds_references(const rt_type *type)
{
    return rt_is_reference(type) || (type->kind == RT_STRUCT && type->value.reference_count);
}

/* Lends the call's results to the host. References in a struct result, or in variables passed by reference, are found
 * by scanning the host's stack. */
static void lend_results(il_builder *il, const rt_signature *signature, uint32_t result)
{
    rt_type *type = signature->result;
    bool must_search = type->kind == RT_STRUCT && rt_load_layout(type) && holds_references(type);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        rt_type *target = signature->parameters[i]->kind == RT_BYREF ? signature->parameters[i]->element : NULL;
        must_search |= target && rt_load_layout(target) && holds_references(target);
    }
    if (must_search)
        IL_CALL_FUNCTION(il, gc_lend_locals, RT_VOID);
    if (rt_is_reference(type) || type->kind == RT_BYREF) {
        il_op_number(il, CIL_LDLOC, result);
        IL_CALL_FUNCTION(il, gc_lend, RT_VOID, type->kind == RT_BYREF ? RT_BYREF : RT_CLASS);
    }
}

/* begin_call(); try { result = method(arguments); } catch (object e) { ilk_throw(e); } return result; */
static rt_method *new_entry_stub(const ilk_method *described)
{
    rt_method *method = described->method;
    rt_type *object = rt_core_type(vm_world, RT_CORE_OBJECT);
    il_builder il = {0};
    rt_signature signature = c_signature(&il, described, !method->is_static && !makes_object(method));
    if (makes_object(method))
        signature.result = method->owner;
    bool has_result = signature.result->kind != RT_VOID;
    uint32_t result = has_result ? il_add_local(&il, signature.result) : 0;
    IL_CALL_FUNCTION(&il, embed_begin_call, RT_VOID);

    uint32_t try_start = il_offset(&il);
    il_load_arguments(&il, 0, signature.parameter_count);
    il_call(&il, call_op_for(method), method);
    if (has_result)
        il_op_number(&il, CIL_STLOC, result);
    il_end_try(&il, try_start, object, (jit_c_function)ilk_throw);

    lend_results(&il, &signature, result);
    if (has_result)
        il_op_number(&il, CIL_LDLOC, result);
    il_op(&il, CIL_RET);
    return il_finish(&il, rt_new_method(object, "<from host>", &signature));
}

static rt_method *entry_stub_of(const ilk_method *method)
{
    RT_LOCK_SCOPE(vm_world);
    if (!method->host_entry)
        probe_describe(method->method)->host_entry = new_entry_stub(method);
    return method->host_entry;
}

static void compile(void *stub)
{
    (void)vm_code_of(stub);
}

ilk_function ilk_function_of(const ilk_method *method)
{
    if (!method || !session_is_open())
        return NULL;
    VM_ENTRY_SCOPE();
    const char *obstacle = find_obstacle(method);
    if (!obstacle && makes_object(method->method) && method->method->owner->is_abstract)
        obstacle = "its class is abstract";
    if (!obstacle) {
        /* Compiling can throw, and a stub cannot catch what is thrown before it starts. */
        rt_method *stub = entry_stub_of(method);
        gc_object *exception = vm_try(compile, stub);
        if (!exception)
            return vm_method_entry(stub);
        obstacle = ilk_text(exception);
    }
    session_fail("C cannot call %s: %s", ilk_method_signature(method), obstacle ? obstacle : "it does not compile");
    return NULL;
}

/* From IL to C. */

static bool is_import(const rt_method *method)
{
    return method->attributes & METHOD_ATTR_PINVOKE && method->is_static;
}

static rt_method *new_marshalling_stub(const ilk_method *import, ilk_function function)
{
    il_builder il = {0};
    marshal_options options = marshal_options_of_import(import->method);
    marshal_call_out(&il, &options, function);
    return il_finish(&il, rt_new_method(import->method->owner, "<to host>", import->signature));
}

/* Lends the objects that `ref` arguments refer to. The JIT pins the arguments themselves, but not those objects. */
static void lend_referents(il_builder *il, const rt_signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const rt_type *type = signature->parameters[i];
        if (type->kind != RT_BYREF || !rt_is_reference(type->element))
            continue;
        il_load_argument(il, i);
        il_op(il, CIL_LDIND_REF);
        IL_CALL_FUNCTION(il, gc_lend, RT_VOID, RT_CLASS);
    }
}

static const rt_body *bound_body(const ilk_method *method, ilk_function function)
{
    il_builder il = {0};
    rt_signature signature = c_signature(&il, method, method->signature->has_this);
    IL_CALL_FUNCTION(&il, embed_begin_call, RT_VOID);
    if (!is_import(method->method))
        lend_referents(&il, &signature);
    il_load_arguments(&il, 0, signature.parameter_count);
    if (is_import(method->method)) {
        il_call(&il, CIL_CALL, new_marshalling_stub(method, function));
    } else {
        il_load_address(&il, (uintptr_t)function);
        il_op_handle(&il, CIL_CALLI, (rt_handle){.signature = rt_new_signature(vm_world, NULL, &signature)});
    }
    IL_CALL_FUNCTION(&il, embed_throw_pending, RT_VOID);
    il_op(&il, CIL_RET);
    return il_finish_body(&il, method->method);
}

/* Binds a method to a C function. Returns NULL, or why it cannot be done. */
static const char *bind(const ilk_method *described, ilk_function function)
{
    rt_method *method = described->method;
    bool is_internal = method->implementation_attributes & METHOD_IMPL_INTERNAL_CALL;
    if (!function)
        return "the C function is NULL";
    if (rt_method_has_body(method) || !(is_internal || is_import(method)))
        return "it is declared neither internalcall nor pinvokeimpl";
    if (is_class_library(method->owner->assembly))
        return "it belongs to the class library";
    if (find_obstacle(described))
        return find_obstacle(described);

    RT_LOCK_SCOPE(vm_world);
    if (method->implementation)
        return "it has already been bound, or code that calls it has been compiled";
    jit_implementation *implementation = rt_allocate(vm_world, 1, sizeof *implementation);
    implementation->body = bound_body(described, function);
    __atomic_store_n(&method->implementation, implementation, __ATOMIC_RELEASE);
    return NULL;
}

ilk_status ilk_bind(const char *name, ilk_function function)
{
    const ilk_method *method = ilk_choose_method(name);
    if (!method)
        return ILK_BAD_INPUT;
    const char *obstacle = bind(method, function);
    return obstacle ? session_fail("cannot bind %s: %s", ilk_method_signature(method), obstacle) : ILK_OK;
}
