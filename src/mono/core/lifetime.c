#include "mono/core/lifetime.h"

#include "binding/program.h"
#include "mono/core/domain.h"
#include "mono/core/exceptions.h"
#include "mono/io/descriptors.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"
#include "vm/threads.h"

#include <stdlib.h>

static atomic_bool is_shutting_down;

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
    if (current_program.is_guest || atomic_exchange(&is_shutting_down, true))
        return;
    file_ownership = CORE_FIELD("System.IO.FileStream", "owner");
    if (vm_finalize_at_exit(is_outside_mscorlib))
        vm_finalize_at_exit(is_open_file);
}

static int32_t execute_assembly(UNUSED gc_object *domain, gc_object *assembly, rt_array *arguments)
{
    rt_method *entry_point = VM_LOADED(rt_entry_point(assembly_of(assembly)));
    int32_t status = 0;
    call_main(entry_point, arguments ? arguments : new_string_array(NULL, 0), &status);
    return status;
}

static void run_to_the_end(void *entry_point)
{
    run_main(entry_point);
    shut_down();
}

int run_program(rt_method *entry_point)
{
    end_when_console_closes();
    gc_object *exception = vm_try(run_to_the_end, entry_point);
    if (exception)
        end_with_unhandled_exception(exception);
    return exception ? EXIT_FAILURE : program_exit_code();
}

static void exit_with(int32_t status)
{
    exit_program(status, shut_down);
}

static bool has_shutdown_started(void)
{
    return is_shutting_down;
}

static gc_object *entry_assembly(void)
{
    return assembly_object(current_program.assembly);
}

const native lifetime_natives[] = {
    CLASS("System.AppDomain"),
    NATIVE("ExecuteAssembly(Assembly,String[])", execute_assembly),

    CLASS("System.Reflection.Assembly"),
    NATIVE("GetEntryAssembly", entry_assembly),

    CLASS("System.Environment"),
    NATIVE("Exit", exit_with),
    NATIVE("get_ExitCode", program_exit_code),
    NATIVE("set_ExitCode", set_program_exit_code),
    NATIVE("get_HasShutdownStarted", has_shutdown_started),
    NATIVE("GetCommandLineArgs", new_command_line),
    END_OF_NATIVES,
};
