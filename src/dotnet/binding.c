#include "dotnet/binding.h"

#include "binding/exceptions.h"
#include "binding/marshalling.h"
#include "binding/math.h"
#include "binding/program.h"
#include "dotnet/core/delegates.h"
#include "dotnet/core/object_model.h"
#include "dotnet/diagnostics/exceptions.h"
#include "dotnet/diagnostics/failures.h"
#include "dotnet/diagnostics/lifetime.h"
#include "dotnet/host/components.h"
#include "dotnet/interop/libraries.h"
#include "dotnet/interop/marshal.h"
#include "dotnet/loading/assembly_types.h"
#include "dotnet/loading/binder.h"
#include "dotnet/loading/failures.h"
#include "dotnet/memory/collector.h"
#include "dotnet/natives.h"
#include "dotnet/simd/simd.h"
#include "dotnet/threading/threads.h"

static bool owns_assembly(const rt_assembly *assembly)
{
    return assembly == rt_core_assembly(assembly->world);
}

static void index_natives(void)
{
#define FAMILY_TABLE(family) dotnet_##family##_natives,
    static const native *const families[] = {math_natives, DOTNET_FAMILIES(FAMILY_TABLE)};
#undef FAMILY_TABLE
    add_natives(families, COUNT_OF(families));
}

static void implement(rt_method *method, jit_implementation *implementation)
{
    const char *entry = dotnet_qcall_entry(method);
    if (entry)
        dotnet_implement_qcall(method, entry, implementation);
    else if (!dotnet_implement_vector_method(method, implementation) &&
             !dotnet_implement_hardware_intrinsic(method, implementation) &&
             !dotnet_refuse_async_invoke(method, implementation))
        implement_by_native(method, implementation);
}

/* SZArrayHelper has a generic method for each method of IList<T> and its kin. Its `this` is the array. */
static rt_method *find_szarray_method(rt_method *declared)
{
    rt_type *helper = rt_find_type(rt_core_assembly(vm_world), "System", "SZArrayHelper");
    rt_method *method = helper ? rt_find_method(helper, declared->name, RT_ANY_PARAMETER_COUNT) : NULL;
    if (method)
        helper->is_sealed = false; /* or the JIT would take it for the exact class of `this` */
    return method ? rt_instantiate_method(method, declared->owner->arguments) : NULL;
}

static bool start(rt_world *world, const binding_options *options)
{
    vm_binding binding = {
        .implement = implement,
        .find_szarray_method = find_szarray_method,
        .new_exception = new_exception,
        .present_exception = present_exception,
        .on_unhandled_exception = dotnet_on_unhandled_exception,
        .new_initializer_exception = dotnet_new_initializer_exception,

        .find_import = dotnet_find_host_import,
        .is_foreign_library = dotnet_is_foreign_library,
        .open_library = dotnet_open_library,
        .bind_import = dotnet_bind_import,
        .marshalling = marshalling_with(&dotnet_marshal_policy),

        .may_stop_threads = dotnet_may_stop_threads,

        .name_missing_file = dotnet_name_missing_file,
        .request_assembly = dotnet_request_assembly,
        .find_accessed_type = dotnet_find_accessed_type,
        .on_assembly_loaded = dotnet_on_assembly_loaded,
    };
    index_natives();
    survive_broken_pipes();
    vm_throwing = dotnet_throwing;
    if (!dotnet_describe_object_model(world, &binding.objects) || !vm_start(world, &binding, &options->vm))
        return false;
    dotnet_apply_heap_settings(world);
    return true;
}

const library_binding dotnet_binding = {
    .start = start,
    .run_program = dotnet_run_program,
    .owns_assembly = owns_assembly,
    .display_name_of = dotnet_display_name_of,
    .load_assembly_named = dotnet_load_assembly_named,
    .request_type = dotnet_request_type,
    .spells_function_pointers = true,
    .fields = {.message = "_message",
               .parameter_name = "_paramName",
               .wrapped_object = "_wrappedException",
               .address = "_ptr"},
};
