/* AssemblyLoadContext: making and unloading a context, and loading a file or bytes into one. An unloaded context's
 * object can be collected, but its assemblies stay in memory. */
#include "binding/exceptions.h"
#include "binding/program.h"
#include "dotnet/host/application.h"
#include "dotnet/loading/binder.h"
#include "dotnet/loading/failures.h"
#include "dotnet/loading/objects.h"
#include "dotnet/natives.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define GC_HANDLE "System.Runtime.InteropServices.GCHandle"

static load_context *make_context(uintptr_t handle, qcall_bool is_default, qcall_bool is_collectible)
{
    if (is_default) {
        __atomic_store_n(&dotnet_context_record(NULL)->handle, handle, __ATOMIC_RELEASE);
        return NULL;
    }
    load_context *context = rt_allocate(vm_world, 1, sizeof *context);
    *context = (load_context){.handle = handle, .is_collectible = is_collectible};
    rt_method *load = CORE_METHOD(LOAD_CONTEXT_CLASS, "Load(AssemblyName)");
    context->overrides_load = vm_find_override(dotnet_managed_context(context).object, load) != load;
    return context;
}

static void release_context(UNUSED const load_context *context, uintptr_t strong_handle)
{
    CORE_FUNCTION(GC_HANDLE, "InternalFree", void, uintptr_t)(strong_handle);
}

static uintptr_t get_context_of(const rt_assembly *assembly)
{
    load_context *context = dotnet_context_of(assembly);
    return context && dotnet_managed_context(context).object ? context->handle : 0;
}

static uint32_t count_assemblies(void)
{
    uint32_t count = 0;
    while (rt_assembly_at(vm_world, count))
        count++;
    return count;
}

static void get_loaded_assemblies(rt_array **assemblies)
{
    uint32_t count = count_assemblies(), listed_count = 0;
    rt_array *objects = new_object_array(count);
    for (uint32_t i = 0; i < count; i++) {
        rt_assembly *assembly = rt_assembly_at(vm_world, i);
        if (assembly == assembly->manifest && (!assembly->context || get_context_of(assembly)))
            set_element(objects, listed_count++, dotnet_assembly_object(assembly));
    }
    *assemblies = first_items(objects, listed_count, CORE_TYPE("System.Reflection.Assembly"));
}

/* Loading. */

typedef enum load_outcome {
    LOADED,
    REFUSED, /* rt_last_error says why */
    LACKS_MANIFEST,
    IS_CORE_LIBRARY,
    IS_FOR_ANOTHER_MACHINE,
    NAME_IS_TAKEN,
    PLATFORM_HAS_OLDER,
} load_outcome;

typedef struct load_job {
    load_context *context;
    const char *path; /* or NULL, to load `bytes` */
    byte_span bytes, symbols;
    image img; /* open from the time that it is read until the job ends */
    rt_assembly *result;
} load_job;

static bool is_same_build(const image *a, const image *b)
{
    byte_span first = image_guid(a, COLUMN_MODULE_MVID, 1), second = image_guid(b, COLUMN_MODULE_MVID, 1);
    return first.size == second.size && (!first.size || memcmp(first.bytes, second.bytes, first.size) == 0);
}

static bool needs_32_bits(const image *img)
{
    uint32_t flags = image_il_settings(img).cli_flags;
    return flags & CLI_32BIT_REQUIRED && !(flags & CLI_32BIT_PREFERRED);
}

static load_outcome add_to_context(load_job *job)
{
    if (!image_row_count(&job->img, TABLE_ASSEMBLY))
        return LACKS_MANIFEST;
    wanted_name name = dotnet_identity_of_image(&job->img).wanted;
    if (dotnet_is_core_name(name.name))
        return IS_CORE_LIBRARY;
    if (needs_32_bits(&job->img))
        return IS_FOR_ANOTHER_MACHINE;

    RT_LOCK_SCOPE(vm_world);
    job->result = dotnet_find_namesake(vm_world, job->context, name.name, name.culture);
    /* The application's own copy takes the place of any other. */
    const char *trusted = job->context || *name.culture ? NULL : dotnet_platform_assembly(vm_world, name.name);
    if (job->result && !trusted)
        return is_same_build(job->result->image, &job->img) ? LOADED : NAME_IS_TAKEN;
    if (!job->result) {
        const char *path = trusted ? trusted : job->path;
        job->result = path ? rt_load_assembly_anew(vm_world, path)
                           : rt_load_assembly_bytes(vm_world, job->bytes.bytes, job->bytes.size, "the bytes given");
        if (!job->result)
            return REFUSED;
        job->result->context = job->context;
        job->result->is_dormant = true;
        if (!path && job->symbols.size) {
            job->result->symbols_bytes = job->symbols.size;
            job->result->symbols =
                memcpy(rt_allocate(vm_world, job->symbols.size, 1), job->symbols.bytes, job->symbols.size);
        }
    }
    return dotnet_version_suffices(job->result->version, name.version) ? LOADED : PLATFORM_HAS_OLDER;
}

static _Noreturn void throw_bad_format(const char *path)
{
    if (path)
        vm_throw_new("System.BadImageFormatException", "Bad IL format. The format of the file '%s' is invalid.", path);
    vm_throw_new("System.BadImageFormatException", "Bad IL format.");
}

static void load_open_image(void *context)
{
    load_job *job = context;
    assembly_identity identity = dotnet_identity_of_image(&job->img);
    if (dotnet_is_reference_assembly(&job->img)) {
        gc_object *cause =
            new_exception("System.BadImageFormatException", "Cannot load a reference assembly for execution.");
        FIELD(hresult, cause, "_HResult") = HRESULT_REFERENCE_ASSEMBLY;
        vm_throw(dotnet_wrap_load_failure(dotnet_display_name(&identity), cause));
    }
    hresult status = HRESULT_BAD_IMAGE;
    switch (add_to_context(job)) {
    case LOADED:
        return;
    case REFUSED:
        vm_throw_load_error();
    case NAME_IS_TAKEN:
        vm_throw_new("System.IO.FileLoadException",
                     "Could not load file or assembly '%s'. Assembly with same name is already loaded",
                     vm_string_to_text(dotnet_display_name(&identity)));
    case LACKS_MANIFEST:
        status = HRESULT_NO_MANIFEST;
        break;
    case IS_CORE_LIBRARY:
        status = HRESULT_FILE_NOT_FOUND;
        break;
    case PLATFORM_HAS_OLDER:
        status = HRESULT_MANIFEST_MISMATCH;
        break;
    case IS_FOR_ANOTHER_MACHINE:
        break;
    }
    vm_throw(dotnet_new_load_failure(job->path ? vm_string_from_text(job->path) : dotnet_display_name(&identity),
                                     status, NULL));
}

static gc_object *load(load_job job)
{
    if (job.path ? image_open_file(&job.img, job.path) : image_open_memory(&job.img, job.bytes.bytes, job.bytes.size))
        throw_bad_format(job.path);
    gc_object *failure = vm_try(load_open_image, &job);
    image_close(&job.img);
    if (failure)
        vm_throw(failure);
    vm_initialize_new_modules();
    return dotnet_assembly_object(job.result);
}

static void load_from_path(load_context *context, const uint16_t *path_chars, const uint16_t *native_image_path,
                           gc_object **assembly)
{
    const uint16_t *chars = path_chars ? path_chars : native_image_path;
    rt_string *given = vm_string_from_utf16(chars, (size_t)length_of_utf16(chars));
    const char *path =
        vm_string_to_text(CORE_FUNCTION("System.IO.Path", "GetFullPath(String)", rt_string *, rt_string *)(given));
    struct stat status;
    if (stat(path, &status) != 0 && errno != EACCES)
        vm_throw(dotnet_new_load_failure(given, HRESULT_FILE_NOT_FOUND, NULL));
    if (access(path, R_OK) != 0 || S_ISDIR(status.st_mode))
        vm_throw(dotnet_new_load_failure(given, HRESULT_ACCESS_DENIED, NULL));
    *assembly = load((load_job){.context = context, .path = path});
}

static void load_from_bytes(load_context *context, const uint8_t *bytes, uint32_t size_bytes, const uint8_t *symbols,
                            uint32_t symbols_bytes, gc_object **assembly)
{
    *assembly = load((load_job){.context = context, .bytes = {bytes, size_bytes}, .symbols = {symbols, symbols_bytes}});
}

static void get_entry_assembly(gc_object **assembly)
{
    *assembly = dotnet_assembly_object(current_program.assembly);
}

const native dotnet_load_context_natives[] = {
    QCALL("AssemblyNative_InitializeAssemblyLoadContext", make_context),
    QCALL("AssemblyNative_PrepareForAssemblyLoadContextRelease", release_context),
    QCALL("AssemblyNative_GetLoadContextForAssembly", get_context_of),
    QCALL("AssemblyNative_GetLoadedAssemblies", get_loaded_assemblies),
    QCALL("AssemblyNative_GetAssemblyCount", count_assemblies),
    QCALL("AssemblyNative_GetEntryAssembly", get_entry_assembly),
    QCALL("AssemblyNative_LoadFromPath", load_from_path),
    QCALL("AssemblyNative_LoadFromStream", load_from_bytes),

    /* Profiles only hint at what to compile early. */
    QCALL("MultiCoreJIT_InternalSetProfileRoot", do_nothing),
    QCALL("MultiCoreJIT_InternalStartProfile", do_nothing),
    /* No LoaderAllocator is ever made, so no scout has one to destroy. */
    QCALL("LoaderAllocator_Destroy", always_zero),

    /* The binder's events go to EventPipe, where nobody listens. */
    QCALL("AssemblyNative_TraceResolvingHandlerInvoked", always_zero),
    QCALL("AssemblyNative_TraceAssemblyResolveHandlerInvoked", always_zero),
    QCALL("AssemblyNative_TraceAssemblyLoadFromResolveHandlerInvoked", always_zero),
    QCALL("AssemblyNative_TraceSatelliteSubdirectoryPathProbed", always_zero),
    CLASS(LOAD_CONTEXT_CLASS),
    NATIVE("IsTracingEnabled", always_false),
    END_OF_NATIVES,
};
