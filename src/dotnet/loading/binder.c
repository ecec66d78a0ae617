#include "dotnet/loading/binder.h"

#include "binding/exceptions.h"
#include "dotnet/loading/failures.h"
#include "dotnet/loading/objects.h"
#include "dotnet/natives.h"
#include "types/library.h"

managed_context dotnet_managed_context(load_context *context)
{
    uintptr_t handle = __atomic_load_n(&dotnet_context_record(context)->handle, __ATOMIC_ACQUIRE);
    if (!handle)
        return (managed_context){0};
    return (managed_context){handle, CORE_FUNCTION("System.Runtime.InteropServices.GCHandle", "InternalGet",
                                                   gc_object *, uintptr_t)(handle)};
}

load_context *dotnet_context_in(const gc_object *object)
{
    return FIELD(load_context *, object, "_nativeAssemblyLoadContext");
}

/* One attempt to bind a name. It lies on the stack, and so keeps the texts of its identity alive. */
typedef struct request {
    const assembly_identity *identity;
    load_context *context;
    rt_assembly *requester, *result;
} request;

static rt_assembly *find_quietly(const assembly_identity *identity, load_context *context)
{
    rt_lock(vm_world); /* so that no thread announces the assembly before it is marked */
    bool is_damaged = false;
    uint32_t count = 0;
    while (rt_assembly_at(vm_world, count))
        count++;
    rt_assembly *found = dotnet_find_quietly(vm_world, context, identity->wanted, &is_damaged);
    if (found && found == rt_assembly_at(vm_world, count))
        found->is_dormant = true;
    rt_unlock(vm_world);
    if (is_damaged)
        vm_throw_load_error();
    return found;
}

static void check_collectibility(const rt_assembly *answer, const load_context *context)
{
    if (dotnet_is_collectible(answer) && !(context && context->is_collectible))
        vm_throw_new("System.NotSupportedException",
                     "A non-collectible assembly may not reference a collectible assembly.");
}

/* Calls one of AssemblyLoadContext's static methods that take a handle and an AssemblyName. */
static rt_assembly *ask(const assembly_identity *identity, load_context *context, rt_method *step)
{
    managed_context managed = dotnet_managed_context(context);
    if (!managed.object)
        return NULL;
    gc_object *name = dotnet_new_assembly_name(identity), *result = NULL;
    vm_invoke(step, NULL, (void *[]){&managed.handle, &name, &managed.object /* only kept alive */}, &result);
    rt_assembly *answer = dotnet_assembly_in(result);
    if (answer && answer->is_emitted)
        vm_throw_new("System.InvalidOperationException",
                     "Dynamically emitted assemblies are unsupported for AssemblyLoadContext resolution.");
    check_collectibility(answer, context);
    return answer;
}

static rt_assembly *search_context(const assembly_identity *identity, load_context *context)
{
    rt_assembly *found = find_quietly(identity, context);
    if (!found && context && context->overrides_load)
        found = ask(identity, context, CORE_METHOD(LOAD_CONTEXT_CLASS, "Resolve(IntPtr,AssemblyName)"));
    if (!found && *identity->wanted.culture) {
        CORE_FUNCTION(LOAD_CONTEXT_CLASS, "InitializeDefaultContext", void, void)();
        found =
            ask(identity, context, CORE_METHOD(LOAD_CONTEXT_CLASS, "ResolveSatelliteAssembly(IntPtr,AssemblyName)"));
    } else if (!found && context) {
        found = search_context(identity, NULL);
    }
    return found ? found : ask(identity, context, CORE_METHOD(LOAD_CONTEXT_CLASS, "ResolveUsingResolvingEvent"));
}

static rt_assembly *raise_assembly_resolve(const request *r)
{
    rt_assembly *answer = dotnet_assembly_in(
        CORE_FUNCTION(LOAD_CONTEXT_CLASS, "OnAssemblyResolve", gc_object *, gc_object *,
                      rt_string *)(dotnet_assembly_object(r->requester), dotnet_display_name(r->identity)));
    check_collectibility(answer, r->context);
    return answer;
}

static void search(void *context)
{
    request *r = context;
    r->result = find_quietly(r->identity, r->context);
    if (r->result)
        return;
    r->result = search_context(r->identity, r->context);
    /* A context that is asked directly is asked each time. */
    bool is_remembered = !r->result || r->requester || !r->context;
    if (!r->result)
        r->result = raise_assembly_resolve(r);
    if (r->result && is_remembered)
        dotnet_remember_binding(vm_world, r->context, r->identity->wanted, r->result);
}

rt_assembly *dotnet_bind(const assembly_identity *identity, load_context *context, rt_assembly *requester)
{
    if (identity->flags & ASSEMBLY_ATTR_WINDOWS_RUNTIME)
        vm_throw_new("System.PlatformNotSupportedException", "Windows Runtime is not supported on this platform.");
    request r = {identity, context, requester, NULL};
    gc_object *failure = vm_try(search, &r);
    if (failure)
        vm_throw(dotnet_wrap_load_failure(dotnet_display_name(identity), failure));
    vm_initialize_new_modules();
    return r.result;
}

rt_assembly *dotnet_request_assembly(rt_assembly *requester, uint32_t reference)
{
    assembly_identity identity = dotnet_identity_of_reference(requester->image, token_row(reference));
    return dotnet_bind(&identity, dotnet_context_of(requester), requester);
}

rt_assembly *dotnet_load_assembly_named(const rt_string *display_name, rt_assembly *requester)
{
    assembly_identity identity = dotnet_parse_identity(display_name);
    rt_assembly *found = dotnet_bind(&identity, dotnet_context_of(requester), requester);
    if (!found)
        rt_fail_missing_assembly(vm_string_to_text(dotnet_display_name(&identity)), "cannot find the assembly");
    return found;
}

rt_assembly *dotnet_request_type(const rt_string *name)
{
    return dotnet_assembly_in(
        CORE_FUNCTION(LOAD_CONTEXT_CLASS, "OnTypeResolve", gc_object *, gc_object *, const rt_string *)(NULL, name));
}

static void raise_assembly_load(void *assembly)
{
    CORE_FUNCTION(LOAD_CONTEXT_CLASS, "OnAssemblyLoad", void, gc_object *)(dotnet_assembly_object(assembly));
}

void dotnet_on_assembly_loaded(rt_assembly *assembly)
{
    if (assembly == assembly->manifest && assembly != rt_core_assembly(vm_world) &&
        *(gc_object **)vm_initialized_static(CORE_FIELD(LOAD_CONTEXT_CLASS, "AssemblyLoad")))
        (void)vm_try(raise_assembly_load, assembly); /* .NET ignores what a handler throws */
}

/* Callers. */

/* Whether a frame is a part of reflection's way to the method that it invokes. */
static bool is_invocation_frame(const rt_method *method)
{
    static const char *const classes[] = {"MethodBase",          "MethodBaseInvoker",
                                          "MethodInvoker",       "RuntimeMethodInfo",
                                          "ConstructorInvoker",  "RuntimeConstructorInfo",
                                          "ConstructorInfo",     "RuntimePropertyInfo",
                                          "PropertyInfo",        "RuntimeType",
                                          "RuntimeMethodHandle", "Type",
                                          "Activator",           "Delegate",
                                          "DynamicMethod"};
    if (method->is_dynamic)
        return strncmp(method->name, "InvokeStub_", strlen("InvokeStub_")) == 0;
    for (size_t i = 0; method->owner->assembly == rt_core_assembly(vm_world) && i < COUNT_OF(classes); i++)
        if (method->owner->name && strcmp(method->owner->name, classes[i]) == 0)
            return true;
    return false;
}

/* The method that declares a mark is the nearest one that is marked `reqsecobj`. The mark counts callers from there. */
rt_assembly *dotnet_marked_assembly(int32_t mark)
{
    enum { ENOUGH_FRAMES = 32 };
    vm_frame frames[ENOUGH_FRAMES];
    size_t count = vm_current_frames(frames, ENOUGH_FRAMES), at = 0;
    count = count < ENOUGH_FRAMES ? count : ENOUGH_FRAMES;
    while (at < count && !(frames[at].method->attributes & METHOD_ATTR_REQUIRE_SEC_OBJECT))
        at++;
    rt_assembly *found = rt_core_assembly(vm_world);
    for (at++; at < count && mark > 0; at++)
        if (!is_invocation_frame(frames[at].method)) {
            found = frames[at].method->owner->assembly;
            mark--;
        }
    return found;
}

static void get_executing_assembly(const int32_t *mark, gc_object **assembly)
{
    *assembly = dotnet_assembly_object(dotnet_marked_assembly(*mark));
}

static void load_for_program(void *context)
{
    request *r = context;
    r->result = dotnet_bind(r->identity, r->context, r->requester);
}

static void load_by_name(const name_parts *parts, gc_object **requester, const int32_t *mark,
                         qcall_bool throws_if_missing, gc_object **context, gc_object **assembly)
{
    if (!parts->name)
        throw_argument("System.ArgumentException", NULL, "String cannot have zero length.");
    assembly_identity identity = dotnet_identity_in_parts(parts);
    if (!*identity.wanted.name)
        vm_throw(dotnet_new_load_failure(vm_string_from_text(""), HRESULT_INVALID_ASSEMBLY_NAME, NULL));
    request r = {.identity = &identity, .requester = dotnet_assembly_in(*requester)};
    if (!r.requester && !*context && mark)
        r.requester = dotnet_marked_assembly(*mark);
    r.context = *context ? dotnet_context_in(*context) : dotnet_context_of(r.requester);

    gc_object *failure = vm_try(load_for_program, &r);
    if (failure && (throws_if_missing || !dotnet_is_file_not_found(failure)))
        vm_throw(failure);
    if (!r.result && throws_if_missing)
        vm_throw(dotnet_new_load_failure(dotnet_display_name(&identity), HRESULT_FILE_NOT_FOUND, NULL));
    *assembly = dotnet_assembly_object(r.result);
}

const native dotnet_binder_natives[] = {
    WALKING_QCALL("AssemblyNative_GetExecutingAssembly", get_executing_assembly),
    WALKING_QCALL("AssemblyNative_InternalLoad", load_by_name),
    END_OF_NATIVES,
};
