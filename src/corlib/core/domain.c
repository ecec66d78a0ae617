#include "corlib/core/domain.h"

#include "corlib/core/exceptions.h"
#include "corlib/natives.h"
#include "corlib/reflection/reflection.h"
#include "vm/threads.h"

#include <stdio.h>
#include <stdlib.h>

static const corlib_program *program;
static int32_t exit_code;
static atomic_bool is_shutting_down;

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
    size_t folder_length = (size_t)(strrchr(program->path, '/') + 1 - program->path);
    SET_REFERENCE(setup, "application_base", vm_string_from_utf8(program->path, folder_length));
    buffer configuration = {0};
    buffer_printf(&configuration, "%s.config", program->path);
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
    return vm_string_from_text(strrchr(program->path, '/') + 1);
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
    rt_array *assemblies = vm_new_vector_of(CORE_TYPE("System.Reflection.Assembly"), count);
    for (uint32_t i = 0; i < count; i++)
        set_element(assemblies, i, assembly_object(whole[i]));
    return assemblies;
}

static gc_object *entry_assembly(void)
{
    return assembly_object(program->assembly);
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

static void raise_process_exit_event(void)
{
    static atomic_flag is_raised = ATOMIC_FLAG_INIT;
    gc_object *domain = existing_domain();
    gc_object *handler = domain ? FIELD(gc_object *, domain, "ProcessExit") : NULL;
    if (handler && !atomic_flag_test_and_set(&is_raised))
        call_delegate(handler, (void *[]){&domain, vm_initialized_static(CORE_FIELD("System.EventArgs", "Empty"))});
}

/* Starting and ending. */

/* These two choose the objects to finalize at the end, under the collector's lock. Of mscorlib's own finalizers, only a
 * file's does what the end of the process would not, and passing over the rest spares most programs a thread. */

static const rt_field *file_ownership;

static bool is_outside_mscorlib(const gc_object *object)
{
    return rt_type_of(object)->assembly != rt_core_assembly(vm_world);
}

static bool is_open_file(const gc_object *object)
{
    return rt_type_of(object) == file_ownership->owner && ((const bool *)object)[file_ownership->offset];
}

/* Files come last, since the other finalizers may write to them. */
static void shut_down(void)
{
    raise_process_exit_event();
    if (program->is_guest || atomic_exchange(&is_shutting_down, true))
        return;
    file_ownership = CORE_FIELD("System.IO.FileStream", "owner");
    if (vm_finalize_at_exit(is_outside_mscorlib))
        vm_finalize_at_exit(is_open_file);
}

/* Main takes a string[] or nothing, and returns an integer or nothing. */
static void call_main(rt_method *entry_point, rt_array *arguments, int32_t *status)
{
    const rt_signature *signature = require_signature(entry_point);
    rt_kind result = signature->result->kind;
    bool takes_strings = signature->parameter_count == 1 && signature->parameters[0] == rt_type_of(&arguments->header);
    if (!entry_point->is_static || (signature->parameter_count && !takes_strings) ||
        (result != RT_VOID && result != RT_I4 && result != RT_U4))
        vm_throw_new("System.InvalidProgramException",
                     "The entry point %s must be static, take string[] or nothing, and return int32, uint32 or void.",
                     entry_point->name);

    if (result == RT_VOID)
        ((void (*)(rt_array *))vm_method_entry(entry_point))(arguments);
    else
        *status = ((int32_t(*)(rt_array *))vm_method_entry(entry_point))(arguments);
}

static int32_t execute_assembly(UNUSED gc_object *domain, gc_object *assembly, rt_array *arguments)
{
    rt_method *entry_point = VM_LOADED(rt_entry_point(assembly_of(assembly)));
    int32_t status = 0;
    call_main(entry_point, arguments ? arguments : new_string_vector(NULL, 0), &status);
    return status;
}

static void run_to_the_end(void *entry_point)
{
    call_main(entry_point, new_string_vector(program->arguments, program->argument_count), &exit_code);
    vm_wait_for_foreground_threads();
    shut_down();
}

void corlib_set_program(const corlib_program *to_run)
{
    program = to_run;
}

int corlib_run_program(rt_method *entry_point)
{
    gc_object *exception = vm_try(run_to_the_end, entry_point);
    if (exception)
        end_with_unhandled_exception(exception);
    return exception ? EXIT_FAILURE : exit_code;
}

const char *program_path(void)
{
    return program->path;
}

const char *program_emitted_folder(void)
{
    return program->emitted_folder;
}

const char *program_launcher(void)
{
    return program->launcher;
}

void end_with_failure(const char *failure)
{
    program->end(EXIT_FAILURE, failure);
}

void require_right_to_exit(const char *request)
{
    if (program->is_guest)
        vm_throw_new("System.Security.SecurityException", "%s, but only its host may end the process", request);
}

static void exit_program(int32_t status)
{
    char request[64];
    (void)snprintf(request, sizeof request, "the program called Environment.Exit(%d)", status);
    require_right_to_exit(request);
    exit_code = status;
    shut_down();
    program->end(exit_code, NULL);
}

static int32_t get_exit_code(void)
{
    return exit_code;
}

static void set_exit_code(int32_t status)
{
    exit_code = status;
}

static bool has_shutdown_started(void)
{
    return is_shutting_down;
}

static rt_array *command_line(void)
{
    rt_array *words = vm_new_vector_of(rt_core_type(vm_world, RT_CORE_STRING), (intptr_t)program->argument_count + 1);
    for (size_t i = 0; i <= program->argument_count; i++)
        set_element(words, i, (gc_object *)vm_string_from_text(i ? program->arguments[i - 1] : program->path));
    return words;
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
    NATIVE("ExecuteAssembly(Assembly,String[])", execute_assembly),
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

    CLASS("System.Reflection.Assembly"),
    NATIVE("GetEntryAssembly", entry_assembly),

    CLASS("System.Environment"),
    NATIVE("Exit", exit_program),
    NATIVE("get_ExitCode", get_exit_code),
    NATIVE("set_ExitCode", set_exit_code),
    NATIVE("get_HasShutdownStarted", has_shutdown_started),
    NATIVE("GetCommandLineArgs", command_line),
    END_OF_NATIVES,
};
