/* The stubs between the host and IL. Both kinds are IL, so the optimiser can inline a method into its C function, and
 * catching costs nothing until something is thrown. */
#include "embed/calls.h"
#include "binding/access.h"
#include "embed/guest.h"
#include "format/flags.h"
#include "launch/session.h"
#include "probe/methods.h"
#include "vm/callbacks.h"
#include "vm/il_builder.h"
#include "vm/invoke.h"
#include "vm/marshal/stubs.h"
#include "vm/methods.h"
#include "vm/services.h"

static bool is_generic(const rt_method *method)
{
    return method->owner->is_open || (method->argument_count && !method->definition);
}

/* Why C and IL cannot call each other with this method's signature, or NULL. */
static const char *find_obstacle(rt_method *method)
{
    if (is_generic(method))
        return "it is generic; call it from a method that is not";
    return rt_method_signature(method)->is_vararg ? "it takes variable arguments" : NULL;
}

/* The method's signature as C has it, in the builder's memory. */
static rt_signature c_signature(il_builder *il, rt_method *method, bool takes_this)
{
    const rt_signature *managed = rt_method_signature(method);
    rt_type *owner = method->owner;
    rt_signature native = {.result = managed->result, .is_unmanaged = true};
    native.parameters = ARENA_ARRAY(&il->scratch, rt_type *, managed->parameter_count + 1);
    if (takes_this)
        native.parameters[native.parameter_count++] = owner->is_value_type ? rt_byref_to(owner) : owner;
    for (uint32_t i = 0; i < managed->parameter_count; i++)
        native.parameters[native.parameter_count++] = managed->parameters[i];
    return native;
}

static ilk_status refuse(const char *action, rt_method *method, const char *obstacle)
{
    buffer signature = {0};
    probe_print_signature(&signature, method);
    ilk_status status = session_fail("%s %s: %s", action, buffer_text(&signature), obstacle);
    buffer_free(&signature);
    return status;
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

static rt_signature entry_signature(il_builder *il, rt_method *method)
{
    rt_signature signature = c_signature(il, method, !method->is_static && !makes_object(method));
    if (makes_object(method))
        signature.result = method->owner;
    return signature;
}

/* These write, before and after a call: begin_call(); try { result = ...; } catch (object e) { ilk_throw(e); }
 * return result; */
static uint32_t begin_entry(il_builder *il, const rt_signature *signature)
{
    IL_CALL_FUNCTION(il, embed_begin_call, RT_VOID);
    uint32_t try_start = il_offset(il);
    il_load_arguments(il, 0, signature->parameter_count);
    return try_start;
}

static void end_entry(il_builder *il, const rt_signature *signature, uint32_t try_start)
{
    bool has_result = signature->result->kind != RT_VOID;
    uint32_t result = has_result ? il_add_local(il, signature->result) : 0;
    if (has_result)
        il_op_number(il, CIL_STLOC, result);
    il_end_try(il, try_start, rt_core_type(vm_world, RT_CORE_OBJECT), (jit_c_function)ilk_throw);
    lend_results(il, signature, result);
    if (has_result)
        il_op_number(il, CIL_LDLOC, result);
    il_op(il, CIL_RET);
}

static rt_method *new_stub(const il_builder *il, const rt_signature *signature)
{
    return rt_new_method_in(il->unit, rt_core_type(vm_world, RT_CORE_OBJECT), "<from host>", signature);
}

static rt_method *new_entry_stub(rt_method *method)
{
    il_builder il = {0};
    rt_signature signature = entry_signature(&il, method);
    uint32_t try_start = begin_entry(&il, &signature);
    il_call(&il, call_op_for(method), method);
    end_entry(&il, &signature, try_start);
    return il_finish(&il, new_stub(&il, &signature));
}

static rt_method *entry_stub_of(const ilk_method *method)
{
    RT_LOCK_SCOPE(vm_world);
    if (!method->host_entry)
        probe_describe(method->method)->host_entry = new_entry_stub(method->method);
    return method->host_entry;
}

static void compile(void *stub)
{
    (void)vm_code_of(stub);
}

bool embed_check_callable(rt_method *method)
{
    const char *obstacle = find_obstacle(method);
    if (!obstacle && makes_object(method) && method->owner->is_abstract)
        obstacle = "its class is abstract";
    if (obstacle)
        refuse("C cannot call", method, obstacle);
    return !obstacle;
}

ilk_function ilk_function_of(const ilk_method *method)
{
    if (!method || !session_is_open())
        return NULL;
    VM_ENTRY_SCOPE();
    if (!embed_check_callable(method->method))
        return NULL;
    /* Compiling can throw, and a stub cannot catch what is thrown before it starts. */
    rt_method *stub = entry_stub_of(method);
    gc_object *exception = vm_try(compile, stub);
    if (!exception)
        return vm_method_entry(stub);
    const char *cause = ilk_text(exception);
    refuse("C cannot call", method->method, cause ? cause : "it does not compile");
    return NULL;
}

/* From C to IL that may be unloaded. A thunk passes the address of a cell to a stub, which all the methods of one shape
 * share. Only once that has entered the runtime, where the collector sees its registers, does it read the cell. */

static rt_type *shape_of(rt_type *type)
{
    if (type->kind != RT_BYREF)
        return vm_representative(type);
    bool may_hold_objects = rt_load_layout(type->element) && holds_references(type->element);
    return rt_byref_to(may_hold_objects ? rt_core_type(vm_world, RT_CORE_OBJECT) : rt_primitive(vm_world, RT_U1));
}

static ilk_function read_cell(uint32_t cell)
{
    ilk_function entry = *(_Atomic ilk_function *)(uintptr_t)cell;
    if (!entry)
        vm_throw_new("System.InvalidOperationException", "The function belongs to a script that has been unloaded.");
    return entry;
}

static rt_method *new_shared_stub(const rt_signature *shape)
{
    il_builder il = {0};
    uint32_t try_start = begin_entry(&il, shape);
    il_load_argument(&il, shape->parameter_count);
    IL_CALL_FUNCTION(&il, read_cell, RT_I, RT_U4);
    il_op_handle(&il, CIL_CALLI, (rt_handle){.signature = rt_new_signature(vm_world, NULL, shape)});
    end_entry(&il, shape, try_start);
    rt_signature own = {.result = shape->result, .parameter_count = shape->parameter_count + 1, .is_unmanaged = true};
    own.parameters = ARENA_ARRAY(&il.scratch, rt_type *, own.parameter_count);
    for (uint32_t i = 0; i < own.parameter_count; i++)
        own.parameters[i] = i < shape->parameter_count ? shape->parameters[i] : rt_primitive(vm_world, RT_U4);
    return il_finish_taking_delegate(&il, new_stub(&il, &own));
}

static bool has_shape(rt_method *stub, const rt_signature *shape)
{
    const rt_signature *own = rt_method_signature(stub);
    return own->result == shape->result && own->parameter_count == shape->parameter_count + 1 &&
           memcmp(own->parameters, shape->parameters, shape->parameter_count * sizeof(rt_type *)) == 0;
}

static rt_method *shared_stub_for(const rt_signature *shape)
{
    static VEC(rt_method *) stubs;
    VEC_EACH (known, &stubs)
        if (has_shape(*known, shape))
            return *known;
    rt_method *stub = new_shared_stub(shape);
    rt_keep_unit(NULL, stub->unit); /* it has one if it passes a script's own struct by value */
    VEC_PUSH(NULL, &stubs, stub);
    return stub;
}

embed_gate embed_new_gate(rt_method *method)
{
    il_builder il = {.unit = method->unit};
    rt_signature signature = entry_signature(&il, method);
    signature.is_unmanaged = false;
    rt_signature shape = {.result = shape_of(signature.result), .parameter_count = signature.parameter_count};
    shape.parameters = ARENA_ARRAY(&il.scratch, rt_type *, shape.parameter_count);
    for (uint32_t i = 0; i < shape.parameter_count; i++)
        shape.parameters[i] = shape_of(signature.parameters[i]);
    rt_method *shared = shared_stub_for(&shape);

    il_load_arguments(&il, 0, signature.parameter_count);
    il_call(&il, call_op_for(method), method);
    il_op(&il, CIL_RET);
    _Atomic ilk_function *entry = vm_allocate_low(sizeof *entry);
    *entry = vm_method_entry(il_finish(&il, new_stub(&il, &signature)));
    return (embed_gate){vm_new_thunk(NULL, (uint32_t)(uintptr_t)entry, shared), entry};
}

/* From IL to C. */

static bool is_import(const rt_method *method)
{
    return method->attributes & METHOD_ATTR_PINVOKE && method->is_static;
}

static rt_method *new_marshalling_stub(rt_method *import, ilk_function function)
{
    il_builder il = {.unit = import->unit};
    marshal_options options = marshal_options_of_import(import);
    marshal_call_out(&il, &options, function);
    return il_finish(&il, rt_new_method(import->owner, "<to host>", rt_method_signature(import)));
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

static const rt_body *bound_body(rt_method *method, ilk_function function)
{
    il_builder il = {.unit = method->unit};
    rt_signature signature = c_signature(&il, method, rt_method_signature(method)->has_this);
    IL_CALL_FUNCTION(&il, embed_begin_call, RT_VOID);
    if (!is_import(method))
        lend_referents(&il, &signature);
    il_load_arguments(&il, 0, signature.parameter_count);
    if (is_import(method)) {
        il_call(&il, CIL_CALL, new_marshalling_stub(method, function));
    } else {
        il_load_address(&il, (uintptr_t)function);
        il_op_handle(&il, CIL_CALLI, (rt_handle){.signature = rt_new_signature(vm_world, method->unit, &signature)});
    }
    IL_CALL_FUNCTION(&il, embed_throw_pending, RT_VOID);
    il_op(&il, CIL_RET);
    return il_finish_body(&il, method);
}

/* Binds a method to a C function. Returns NULL, or why it cannot be done. */
static const char *bind(rt_method *method, ilk_function function)
{
    bool is_internal = method->implementation_attributes & METHOD_IMPL_INTERNAL_CALL;
    if (!function)
        return "the C function is NULL";
    if (rt_method_has_body(method) || !(is_internal || is_import(method)))
        return "it is declared neither internalcall nor pinvokeimpl";
    if (is_class_library(method->owner->assembly))
        return "it belongs to the class library";
    if (find_obstacle(method))
        return find_obstacle(method);

    RT_LOCK_SCOPE(vm_world);
    if (method->implementation)
        return "it has already been bound, or code that calls it has been compiled";
    jit_implementation *implementation = rt_allocate_in(vm_world, method->unit, 1, sizeof *implementation);
    implementation->body = bound_body(method, function);
    __atomic_store_n(&method->implementation, implementation, __ATOMIC_RELEASE);
    return NULL;
}

ilk_status embed_bind(rt_method *method, ilk_function function)
{
    const char *obstacle = bind(method, function);
    return obstacle ? refuse("cannot bind", method, obstacle) : ILK_OK;
}

ilk_status ilk_bind(const char *name, ilk_function function)
{
    const ilk_method *method = ilk_choose_method(name);
    return method ? embed_bind(method->method, function) : ILK_BAD_INPUT;
}
