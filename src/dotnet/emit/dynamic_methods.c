/* A DynamicMethod's rt_method goes to the next one with the same contents once its resolver has been collected, unless
 * it has been unloaded by then. Two that are alive never share one, since delegates and stack traces would show it.
 *
 * As on .NET, a dynamic method may use any member, whatever its owner and skipVisibility say. */
#include "binding/shared_methods.h"
#include "dotnet/core/handles.h"
#include "dotnet/emit/dynamic_bodies.h"
#include "dotnet/natives.h"
#include "vm/unloading.h"

static rt_method *method_for(gc_object *resolver, rt_type *host, const char *name)
{
    method_contents contents = {host, name, .ignores_digits = true, .body = dotnet_read_dynamic_body(resolver, host)};
    rt_method *recursive = contents.body.method;
    if (recursive) {
        rt_set_method_body(recursive, &contents.body);
        set_sole_user(recursive, resolver);
        return recursive;
    }
    contents.signature = dotnet_dynamic_signature(FIELD(gc_object *, resolver, "m_method"));
    return VM_LOADED(shared_dynamic_method(&contents, resolver));
}

/* It counts as a global method of the module that it was made for. */
static void get_dynamic_method(rt_assembly *module, const char *name, UNUSED const uint8_t *signature,
                               UNUSED int32_t signature_bytes, gc_object **resolver, gc_object **result)
{
    rt_type *host = require_type(rt_type_from_token(module, token_make(TABLE_TYPE_DEF, 1), (rt_context){0}));
    rt_method *method = method_for(*resolver, host, name);
    /* Its finalizer would later pass the method's bare address to RuntimeMethodHandle_Destroy. */
    gc_suppress_finalizer(*resolver);
    gc_object *handle = vm_new(CORE_TYPE("System.RuntimeMethodInfoStub"));
    SET_REFERENCE(handle, "m_keepalive", vm_keeper_of(method->unit));
    FIELD(rt_method *, handle, "m_value") = method;
    *result = handle;
}

const native dotnet_dynamic_method_natives[] = {
    QCALL("ModuleHandle_GetDynamicMethod", get_dynamic_method),
    QCALL("RuntimeMethodHandle_Destroy", do_nothing),

    CLASS("System.RuntimeMethodHandle"),
    NATIVE("GetResolver", sole_user_of),

    /* Reflection's invokers emit a call to this and drop its result. It only tells CoreCLR's JIT to keep a frame. */
    CLASS("System.StubHelpers.StubHelpers"),
    NATIVE("NextCallReturnAddress", always_zero),
    END_OF_NATIVES,
};
