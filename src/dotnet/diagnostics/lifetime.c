#include "dotnet/diagnostics/lifetime.h"

#include "base/file.h"
#include "binding/program.h"
#include "dotnet/diagnostics/failures.h"
#include "dotnet/host/application.h"
#include "dotnet/qcalls.h"
#include "vm/threads.h"

#include <stdlib.h>
#include <unistd.h>

static void run_startup_hooks(void)
{
    const char *listed = dotnet_property_named(vm_world, "STARTUP_HOOKS"), *inherited = getenv("DOTNET_STARTUP_HOOKS");
    if (listed && inherited && strstr(listed, inherited))
        inherited = NULL;
    if (listed || inherited)
        CORE_FUNCTION("System.StartupHookProvider", "ProcessStartupHooks", void, rt_string *)
    (vm_string_from_text(inherited));
}

/* Does not run the class's initializer. */
static bool is_set(const rt_field *field)
{
    return *VM_LOADED((gc_object **)vm_static_address(field)) != NULL;
}

/* Most small programs have nothing to be told of their end, and so need not compile the code that tells. */
static void shut_down(void)
{
    static atomic_bool has_begun;
    if (!atomic_exchange(&has_begun, true) &&
        (is_set(CORE_FIELD("System.AppDomain", "s_domain")) ||
         is_set(CORE_FIELD("System.Runtime.Loader.AssemblyLoadContext", "s_allContexts")) ||
         is_set(CORE_FIELD("System.Diagnostics.Tracing.EventListener", "s_EventSources"))))
        CORE_FUNCTION("System.AppContext", "OnProcessExit", void, void)();
}

static void run_to_the_end(void *entry_point)
{
    vm_set_background(vm_current_thread(), current_program.is_guest);
    run_startup_hooks();
    run_main(entry_point);
    shut_down();
}

int dotnet_run_program(rt_method *entry_point)
{
    return dotnet_run_outermost(run_to_the_end, entry_point) ? program_exit_code() : EXIT_FAILURE;
}

static void exit_with(int32_t status)
{
    exit_program(status, shut_down);
}

/* A program starts another copy of itself, or finds the SDK, by this path, and ilk does not take the arguments of
 * `dotnet`. So it is the path of the `dotnet` whose class library is in use, if there is one. */
static rt_string *process_path(void)
{
    arena scratch = {0};
    const char *host = arena_printf(&scratch, "%s/../../../dotnet", dotnet_framework_folder(vm_world));
    bool stands_for_host = !current_program.is_guest && access(host, X_OK) == 0;
    rt_string *path = vm_string_from_text(path_absolute(&scratch, stands_for_host ? host : "/proc/self/exe"));
    arena_free(&scratch);
    return path;
}

const native dotnet_lifetime_natives[] = {
    QCALL("Environment_Exit", exit_with),

    CLASS("System.Environment"),
    NATIVE("get_ExitCode", program_exit_code),
    NATIVE("set_ExitCode", set_program_exit_code),
    NATIVE("GetCommandLineArgsNative", new_command_line),
    NATIVE("GetProcessPath", process_path),
    END_OF_NATIVES,
};
