/* RuntimeAssembly and RuntimeModule: an assembly's names, files, references and resources. */
#include "binding/reflection.h"
#include "dotnet/core/handles.h"
#include "dotnet/loading/binder.h"
#include "dotnet/loading/objects.h"
#include "dotnet/natives.h"

#include <strings.h>

/* Names. */

static void get_full_name(rt_assembly *assembly, rt_string **name)
{
    *name = dotnet_display_name_of(assembly);
}

static void get_simple_name(const rt_assembly *assembly, rt_string **name)
{
    *name = vm_string_from_text(assembly->name);
}

static void get_culture(const rt_assembly *assembly, rt_string **culture)
{
    *culture = *assembly->culture ? vm_string_from_text(assembly->culture) : NULL;
}

static void get_version(const rt_assembly *assembly, int32_t *major, int32_t *minor, int32_t *build, int32_t *revision)
{
    *major = assembly->version.major;
    *minor = assembly->version.minor;
    *build = assembly->version.build;
    *revision = assembly->version.revision;
}

static void get_public_key(const rt_assembly *assembly, rt_array **key)
{
    byte_span blob = image_blob(assembly->image, COLUMN_ASSEMBLY_PUBLIC_KEY, 1);
    *key = new_byte_array(blob.bytes, blob.size);
}

static uint32_t get_flags(const rt_assembly *assembly)
{
    return dotnet_identity_of_image(assembly->image).flags;
}

static uint32_t get_hash_algorithm(const rt_assembly *assembly)
{
    return image_cell(assembly->image, COLUMN_ASSEMBLY_HASH_ALGORITHM, 1);
}

static void get_references(const rt_assembly *assembly, rt_array **names)
{
    uint32_t count = image_row_count(assembly->image, TABLE_ASSEMBLY_REF);
    *names = vm_new_szarray_of(CORE_TYPE("System.Reflection.AssemblyName"), count);
    for (uint32_t row = 1; row <= count; row++) {
        assembly_identity identity = dotnet_identity_of_reference(assembly->image, row);
        set_element(*names, row - 1, dotnet_new_assembly_name(&identity));
    }
}

/* Other facts. */

static void get_location(const rt_assembly *assembly, rt_string **location)
{
    *location = vm_string_from_text(assembly->path ? assembly->path : "");
}

static qcall_bool get_code_base(const rt_assembly *assembly, rt_string **code_base)
{
    buffer url = {0};
    buffer_printf(&url, "%s%s", assembly->path ? "file://" : "", assembly->path ? assembly->path : "");
    *code_base = finish_string(&url);
    return true;
}

static void get_runtime_version(const rt_assembly *assembly, rt_string **version)
{
    byte_span text = assembly->image->runtime_version;
    *version = vm_string_from_utf8((const char *)text.bytes, text.size);
}

static void get_entry_point(rt_assembly *assembly, gc_object **method)
{
    if (token_table(assembly->image->entry_point) == TABLE_METHOD_DEF)
        *method = dotnet_method_stub(VM_LOADED(rt_entry_point(assembly)));
}

static bool is_dynamic(const rt_assembly *assembly)
{
    return assembly->is_emitted;
}

static qcall_bool is_collectible(const rt_assembly *assembly)
{
    return dotnet_is_collectible(assembly);
}

static md_token get_token(void)
{
    return token_make(TABLE_ASSEMBLY, 1);
}

static qcall_bool get_raw_metadata(const rt_assembly *assembly, const uint8_t **bytes, uint32_t *size_bytes)
{
    if (assembly->is_emitted)
        return false;
    *bytes = assembly->image->metadata.bytes;
    *size_bytes = (uint32_t)assembly->image->metadata.size;
    return true;
}

/* Modules. On .NET an assembly has only one. */

static gc_object *module_of(const gc_object *assembly)
{
    return dotnet_module_object(dotnet_assembly_in(assembly));
}

static void get_manifest_module(gc_object *const *assembly, gc_object **module)
{
    *module = module_of(*assembly);
}

static void get_module(rt_assembly *assembly, const uint16_t *name, gc_object **module)
{
    if (!name)
        throw_argument("System.ArgumentNullException", NULL, "File name cannot be null.");
    if (!*name)
        throw_argument("System.ArgumentException", NULL, "Empty file name is not legal.");
    if (strcasecmp(text_of_utf16(name), image_string(assembly->image, COLUMN_MODULE_NAME, 1)) == 0)
        *module = dotnet_module_object(assembly);
}

static void get_modules(rt_assembly *assembly, UNUSED qcall_bool loads, UNUSED qcall_bool wants_resources,
                        rt_array **modules)
{
    *modules = vm_new_szarray_of(CORE_TYPE("System.Reflection.RuntimeModule"), 1);
    set_element(*modules, 0, dotnet_module_object(assembly));
}

static void get_module_path(const rt_assembly *module, rt_string **path)
{
    *path = vm_string_from_text(module->path ? module->path : module->is_emitted ? "<In Memory Module>" : "<Unknown>");
}

static void get_scope_name(const rt_assembly *module, rt_string **name)
{
    *name = vm_string_from_text(image_string(module->image, COLUMN_MODULE_NAME, 1));
}

/* Resources. */

typedef struct found_resource {
    rt_assembly *assembly; /* the one whose row does not point at another; NULL if there is no such resource */
    uint32_t row;
} found_resource;

static uint32_t find_resource_row(const image *img, const char *name)
{
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_MANIFEST_RESOURCE); row++)
        if (strcmp(image_string(img, COLUMN_MANIFEST_RESOURCE_NAME, row), name) == 0)
            return row;
    return 0;
}

static rt_assembly *raise_resource_resolve(rt_assembly *assembly, const char *name)
{
    return dotnet_assembly_in(CORE_FUNCTION(LOAD_CONTEXT_CLASS, "OnResourceResolve", gc_object *, gc_object *,
                                            rt_string *)(dotnet_assembly_object(assembly), vm_string_from_text(name)));
}

static found_resource find_resource(rt_assembly *assembly, const uint16_t *name_chars)
{
    enum { FORWARDING_LIMIT = 64 };
    if (!name_chars)
        throw_argument("System.ArgumentNullException", NULL, "String reference not set to an instance of a String.");
    if (!*name_chars)
        throw_argument("System.ArgumentException", NULL, "String cannot have zero length.");
    const char *name = text_of_utf16(name_chars);
    if (!find_resource_row(assembly->image, name))
        assembly = raise_resource_resolve(assembly, name);
    for (uint32_t step = 0; assembly && step < FORWARDING_LIMIT; step++) {
        uint32_t row = find_resource_row(assembly->image, name);
        md_token place = image_token(assembly->image, COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION, row);
        if (row && !place)
            return (found_resource){assembly, row};
        assembly = token_table(place) == TABLE_ASSEMBLY_REF ? VM_LOADED(rt_load_reference(assembly, place)) : NULL;
    }
    return (found_resource){0};
}

static const uint8_t *get_resource(rt_assembly *assembly, const uint16_t *name, uint32_t *size_bytes)
{
    found_resource found = find_resource(assembly, name);
    byte_span contents = found.assembly ? image_resource(found.assembly->image, found.row) : (byte_span){0};
    *size_bytes = (uint32_t)contents.size;
    return contents.bytes;
}

/* Returns a ResourceLocation. */
static int32_t get_resource_info(rt_assembly *assembly, const uint16_t *name, gc_object **holder)
{
    enum { NOWHERE = -1, EMBEDDED = 1, IN_ANOTHER_ASSEMBLY = 2, IN_MANIFEST_FILE = 4 };
    found_resource found = find_resource(assembly, name);
    if (!found.assembly)
        return NOWHERE;
    if (found.assembly == assembly)
        return EMBEDDED | IN_MANIFEST_FILE;
    *holder = dotnet_assembly_object(found.assembly);
    return EMBEDDED | IN_MANIFEST_FILE | IN_ANOTHER_ASSEMBLY;
}

static void get_resource_names(const rt_assembly *assembly, rt_array **names)
{
    uint32_t count = image_row_count(assembly->image, TABLE_MANIFEST_RESOURCE);
    *names = vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_STRING), count);
    for (uint32_t row = 1; row <= count; row++)
        set_element(*names, row - 1,
                    &vm_string_from_text(image_string(assembly->image, COLUMN_MANIFEST_RESOURCE_NAME, row))->header);
}

const native dotnet_assembly_natives[] = {
    QCALL("AssemblyNative_GetFullName", get_full_name),
    QCALL("AssemblyNative_GetSimpleName", get_simple_name),
    QCALL("AssemblyNative_GetLocale", get_culture),
    QCALL("AssemblyNative_GetVersion", get_version),
    QCALL("AssemblyNative_GetPublicKey", get_public_key),
    QCALL("AssemblyNative_GetFlags", get_flags),
    QCALL("AssemblyNative_GetHashAlgorithm", get_hash_algorithm),
    QCALL("AssemblyNative_GetReferencedAssemblies", get_references),
    QCALL("AssemblyNative_GetLocation", get_location),
    QCALL("AssemblyNative_GetCodeBase", get_code_base),
    QCALL("AssemblyNative_GetImageRuntimeVersion", get_runtime_version),
    QCALL("AssemblyNative_GetEntryPoint", get_entry_point),
    QCALL("AssemblyNative_GetIsCollectible", is_collectible),
    QCALL("AssemblyNative_InternalTryGetRawMetadata", get_raw_metadata),
    QCALL("AssemblyNative_IsApplyUpdateSupported", always_zero), /* no hot reload */
    QCALL("AssemblyHandle_GetManifestModuleSlow", get_manifest_module),
    QCALL("AssemblyNative_GetModule", get_module),
    QCALL("AssemblyNative_GetModules", get_modules),
    QCALL("RuntimeModule_GetFullyQualifiedName", get_module_path),
    QCALL("RuntimeModule_GetScopeName", get_scope_name),
    QCALL("AssemblyNative_GetResource", get_resource),
    QCALL("AssemblyNative_GetManifestResourceInfo", get_resource_info),
    QCALL("AssemblyNative_GetManifestResourceNames", get_resource_names),

    CLASS("System.Reflection.RuntimeAssembly"),
    NATIVE("GetIsDynamic", is_dynamic),
    NATIVE("GetTokenInternal", get_token),
    NATIVE("GetManifestModule(RuntimeAssembly)", module_of),
    END_OF_NATIVES,
};
