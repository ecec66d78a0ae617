/* AssemblyLoadContext: making and unloading a context, and loading a file or bytes into one.  A collectible context has
 * a unit, which its object keeps alive. Once unloading has begun, the unit keeps the object too, and both go together.
 */
#include "binding/exceptions.h"
#include "binding/program.h"
#include "dotnet/host/application.h"
#include "dotnet/loading/binder.h"
#include "dotnet/loading/failures.h"
#include "dotnet/loading/objects.h"
#include "dotnet/memory/gc_handles.h"
#include "dotnet/natives.h"
#include "vm/unloading.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static load_context *make_context(uintptr_t handle, qcall_bool is_default, qcall_bool is_collectible)
{
    if (is_default) {
        __atomic_store_n(&dotnet_context_record(NULL)->handle, handle, __ATOMIC_RELEASE);
        return NULL;
    }
    rt_unit *unit = is_collectible ? vm_new_unit(VM_ASSEMBLY_UNIT) : NULL;
    load_context *context = rt_allocate_in(vm_world, unit, 1, sizeof *context);
    *context = (load_context){.unit = unit, .handle = handle, .is_collectible = is_collectible};
    if (unit) {
        vm_tie_to_unit(dotnet_managed_context(context).object, unit);
        vm_give_handle_to_unit(unit, gc_handle_at((dotnet_gc_handle)handle));
    }
    rt_method *load = CORE_METHOD(LOAD_CONTEXT_CLASS, "Load(AssemblyName)");
    context->overrides_load = vm_find_override(dotnet_managed_context(context).object, load) != load;
    return context;
}

static void release_context(const load_context *context, dotnet_gc_handle strong_handle)
{
    if (context->unit)
        (void)vm_hold_in_unit(context->unit, *strong_handle);
    dotnet_free_gc_handle(strong_handle);
}

static uintptr_t get_context_of(const rt_assembly *assembly)
{
    load_context *context = dotnet_context_of(assembly);
    return context && dotnet_managed_context(context).object ? context->handle : 0;
}

static void count_one(UNUSED rt_assembly *assembly, void *count)
{
    ++*(uint32_t *)count;
}

static uint32_t count_assemblies(void)
{
    uint32_t count = 0;
    while (rt_assembly_at(vm_world, count))
        count++;
    vm_each_unloadable_assembly(count_one, &count);
    return count;
}

typedef struct assembly_list {
    rt_assembly **items;
    rt_array *keepers;
    uint32_t count;
} assembly_list;

/* One that has been loaded since the list was sized is left out. */
static void add_to_list(rt_assembly *assembly, void *context)
{
    assembly_list *list = context;
    if (list->count == (uint32_t)list->keepers->length)
        return;
    set_element(list->keepers, list->count, vm_keeper_of(assembly->unit));
    list->items[list->count++] = assembly;
}

static void get_loaded_assemblies(rt_array **assemblies)
{
    uint32_t capacity = count_assemblies(), listed_count = 0;
    assembly_list list = {new_scratch(capacity * sizeof(rt_assembly *)), new_object_array(capacity), 0};
    rt_assembly *assembly;
    for (uint32_t i = 0; (assembly = rt_assembly_at(vm_world, i)); i++)
        add_to_list(assembly, &list);
    vm_each_unloadable_assembly(add_to_list, &list);
    /* Each object takes the place of a keeper that is no longer needed. */
    for (uint32_t i = 0; i < list.count; i++) {
        assembly = list.items[i];
        if (assembly == assembly->manifest && (!assembly->context || get_context_of(assembly)))
            set_element(list.keepers, listed_count++, dotnet_assembly_object(assembly));
    }
    *assemblies = first_items(list.keepers, listed_count, CORE_TYPE("System.Reflection.Assembly"));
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
    bool is_new;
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
        rt_unit *unit = dotnet_unit_of(job->context);
        job->result = path ? rt_load_assembly_anew(vm_world, unit, path)
                           : rt_load_bytes_into(vm_world, unit, job->bytes, "the bytes given");
        if (!job->result)
            return REFUSED;
        job->result->context = job->context;
        job->result->is_dormant = job->is_new = true;
        if (!path && job->symbols.size) {
            job->result->symbols_bytes = job->symbols.size;
            job->result->symbols =
                memcpy(rt_allocate_in(vm_world, unit, job->symbols.size, 1), job->symbols.bytes, job->symbols.size);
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
    if (job.is_new)
        vm_initialize_new_assembly(job.result);
    else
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
    /* A LoaderAllocator is made without a scout, since the vm finds out for itself when it has died. */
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
