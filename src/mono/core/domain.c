#include "mono/core/domain.h"

#include "binding/program.h"
#include "mono/memo_details.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

/* Their addresses are the keys of the domain's objects. */
static const char domain_key, setup_key, data_key, context_key;

/* NULL until the program asks for it, and so can have no handlers. */
static gc_object *existing_domain(void)
{
    return memo_find_object((memo_key){&domain_key, MEMO_OBJECT});
}

static gc_object *current_domain(void)
{
    gc_object *domain = existing_domain();
    return domain ? domain
                  : memo_add_object((memo_key){&domain_key, MEMO_OBJECT}, vm_new(CORE_TYPE("System.AppDomain")));
}

static gc_object *domain_setup(void)
{
    memo_key key = {&setup_key, MEMO_OBJECT};
    gc_object *setup = memo_find_object(key);
    if (setup)
        return setup;
    setup = vm_new(CORE_TYPE("System.AppDomainSetup"));
    size_t folder_length = (size_t)(strrchr(current_program.path, '/') + 1 - current_program.path);
    SET_REFERENCE(setup, "application_base", vm_string_from_utf8(current_program.path, folder_length));
    buffer configuration = {0};
    buffer_printf(&configuration, "%s.config", current_program.path);
    SET_REFERENCE(setup, "configuration_file", finish_string(&configuration));
    return memo_add_object(key, setup);
}

rt_string *appended_private_path(void)
{
    gc_object *setup = memo_find_object((memo_key){&setup_key, MEMO_OBJECT});
    return setup ? FIELD(rt_string *, setup, "private_bin_path") : NULL;
}

static rt_string *friendly_name(void)
{
    return vm_string_from_text(strrchr(current_program.path, '/') + 1);
}

static gc_object *constructed_once(const void *key_subject, rt_method *constructor)
{
    memo_key key = {key_subject, MEMO_OBJECT};
    gc_object *object = memo_find_object(key);
    return object ? object : memo_add_object(key, vm_construct(constructor, NULL));
}

static gc_object *default_context(void)
{
    return constructed_once(&context_key, CORE_METHOD("System.Runtime.Remoting.Contexts.Context", ".ctor()"));
}

static gc_object *domain_data(void)
{
    return constructed_once(&data_key, CORE_METHOD("System.Collections.Hashtable", ".ctor()"));
}

static gc_object *get_data(UNUSED gc_object *domain, rt_string *name)
{
    require_argument(name, "name");
    const char *text = vm_string_to_text(name);
    if (strcmp(text, "APPBASE") == 0)
        return FIELD(gc_object *, domain_setup(), "application_base");
    if (strcmp(text, "APP_CONFIG_FILE") == 0)
        return FIELD(gc_object *, domain_setup(), "configuration_file");
    gc_object *value;
    vm_invoke(CORE_METHOD("System.Collections.Hashtable", "get_Item"), domain_data(), (void *[]){&name}, &value);
    return value;
}

static void set_data(UNUSED gc_object *domain, rt_string *name, gc_object *value)
{
    require_argument(name, "name");
    vm_invoke(CORE_METHOD("System.Collections.Hashtable", "set_Item"), domain_data(), (void *[]){&name, &value}, NULL);
}

static rt_string *process_guid(rt_string *offered)
{
    return (rt_string *)memo_add_object((memo_key){&domain_key, MEMO_PROCESS_GUID}, &offered->header);
}

static rt_array *loaded_assemblies(UNUSED gc_object *domain, bool is_reflection_only)
{
    uint32_t loaded_count = 0, count = 0;
    while (rt_assembly_at(vm_world, loaded_count))
        loaded_count++;
    rt_assembly **whole = new_scratch(loaded_count * sizeof(rt_assembly *));
    for (uint32_t i = 0; i < loaded_count; i++) {
        whole[count] = rt_assembly_at(vm_world, i);
        count += whole[count]->manifest == whole[count] && whole[count]->is_reflection_only == is_reflection_only;
    }
    rt_array *assemblies = vm_new_szarray_of(CORE_TYPE("System.Reflection.Assembly"), count);
    for (uint32_t i = 0; i < count; i++)
        set_element(assemblies, i, assembly_object(whole[i]));
    return assemblies;
}

/* Events. */

rt_assembly *raise_assembly_resolve_event(const rt_string *name, rt_assembly *requester)
{
    gc_object *domain = existing_domain();
    if (!domain || !FIELD(gc_object *, domain, "AssemblyResolve"))
        return NULL;
    gc_object *requester_object = requester ? assembly_object(requester) : NULL;
    gc_object *found;
    vm_invoke(CORE_METHOD("System.AppDomain", "DoAssemblyResolve"), domain,
              (void *[]){&name, &requester_object, &(bool){false}}, &found);
    return found ? assembly_of(found) : NULL;
}

rt_assembly *raise_type_resolve_event(const rt_string *name)
{
    gc_object *domain = existing_domain();
    gc_object *found = NULL;
    if (domain && FIELD(gc_object *, domain, "TypeResolve"))
        vm_invoke(CORE_METHOD("System.AppDomain", "DoTypeResolve(String)"), domain, (void *[]){&name}, &found);
    return found ? assembly_of(found) : NULL;
}

void raise_assembly_load_event(rt_assembly *assembly)
{
    gc_object *domain = existing_domain();
    if (!domain || assembly->manifest != assembly || !FIELD(gc_object *, domain, "AssemblyLoad"))
        return;
    gc_object *object = assembly_object(assembly);
    vm_invoke(CORE_METHOD("System.AppDomain", "DoAssemblyLoad"), domain, (void *[]){&object}, NULL);
}

void raise_unhandled_exception_event(gc_object *exception)
{
    gc_object *domain = existing_domain();
    gc_object *handler = domain ? FIELD(gc_object *, domain, "UnhandledException") : NULL;
    if (!handler)
        return;
    gc_object *details =
        vm_construct(CORE_METHOD("System.UnhandledExceptionEventArgs", ".ctor"), (void *[]){&exception, &(bool){true}});
    call_delegate(handler, (void *[]){&domain, &details});
}

void raise_process_exit_event(void)
{
    static atomic_flag is_raised = ATOMIC_FLAG_INIT;
    gc_object *domain = existing_domain();
    gc_object *handler = domain ? FIELD(gc_object *, domain, "ProcessExit") : NULL;
    if (handler && !atomic_flag_test_and_set(&is_raised))
        call_delegate(handler, (void *[]){&domain, vm_initialized_static(CORE_FIELD("System.EventArgs", "Empty"))});
}

const native domain_natives[] = {
    CLASS("System.AppDomain"),
    NATIVE("getCurDomain", current_domain),
    NATIVE("getRootDomain", current_domain),
    NATIVE("getSetup", domain_setup),
    NATIVE("getFriendlyName", friendly_name),
    NATIVE("GetData", get_data),
    NATIVE("SetData(String,Object)", set_data),
    NATIVE("GetAssemblies(Boolean)", loaded_assemblies),
    NATIVE("InternalGetContext", default_context),
    NATIVE("InternalGetDefaultContext", default_context),
    NATIVE("InternalSetContext", default_context),
    NATIVE("InternalSetDomain", current_domain),
    NATIVE("InternalSetDomainByID", current_domain),
    NATIVE("InternalPushDomainRef", do_nothing),
    NATIVE("InternalPushDomainRefByID", do_nothing),
    NATIVE("InternalPopDomainRef", do_nothing),
    NATIVE("InternalGetProcessGuid", process_guid),
    NATIVE("InternalIsFinalizingForUnload", always_false),

    CLASS("System.Runtime.Remoting.Contexts.Context"),
    NATIVE("RegisterContext", do_nothing),
    NATIVE("ReleaseContext", do_nothing),

    CLASS("System.Runtime.Remoting.RemotingServices"),
    NATIVE("IsTransparentProxy", always_false),

    CLASS("System.Security.SecurityManager"),
    NATIVE("get_SecurityEnabled", always_false),
    END_OF_NATIVES,
};
