/* Assembly: loading, and what one holds. */
#include "mono/reflection/assemblies.h"

#include "base/file.h"
#include "binding/callers.h"
#include "mono/core/resolution.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

/* Loading. */

const char *path_in_url(const rt_string *path_or_url)
{
    static const char scheme[] = "file://";
    require_argument(path_or_url, "assemblyFile");
    const char *path = vm_string_to_text(path_or_url);
    return strncmp(path, scheme, strlen(scheme)) ? path : path + strlen(scheme);
}

rt_assembly *load_from_memory(const rt_array *bytes, const rt_array *symbols, const char *label, rt_assembly traits)
{
    rt_lock(vm_world); /* so that no thread meets the assembly without its traits */
    rt_assembly *assembly = rt_load_assembly_bytes(vm_world, bytes->data, (size_t)bytes->length, label);
    if (assembly) {
        assembly->manifest = traits.manifest ? traits.manifest : assembly;
        assembly->is_emitted = traits.is_emitted;
        assembly->is_reflection_only = traits.is_reflection_only;
    }
    if (assembly && symbols) {
        assembly->symbols_bytes = (size_t)symbols->length;
        assembly->symbols =
            memcpy(rt_allocate(vm_world, assembly->symbols_bytes, 1), symbols->data, assembly->symbols_bytes);
    }
    rt_unlock(vm_world);
    if (!assembly)
        vm_throw_load_error();
    return assembly;
}

static gc_object *announced(rt_assembly *assembly)
{
    vm_initialize_new_modules();
    return assembly_object(assembly);
}

static gc_object *load_from(const rt_string *path_or_url, bool is_reflection_only)
{
    const char *path = path_in_url(path_or_url);
    return announced(VM_LOADED((is_reflection_only ? rt_load_for_reflection : rt_load_assembly_file)(vm_world, path)));
}

static gc_object *load_file(const rt_string *path)
{
    return load_from(path, false);
}

static gc_object *load_by_name(const rt_string *name)
{
    rt_assembly *assembly = load_assembly_named(name, calling_user_assembly());
    return assembly ? announced(assembly) : NULL;
}

static gc_object *load_into_domain(UNUSED const gc_object *domain, const rt_string *name)
{
    return load_by_name(name);
}

static gc_object *load_bytes(UNUSED const gc_object *domain, const rt_array *bytes, const rt_array *symbols,
                             UNUSED const gc_object *evidence, bool is_reflection_only)
{
    return announced(
        load_from_memory(bytes, symbols, "the bytes given", (rt_assembly){.is_reflection_only = is_reflection_only}));
}

static gc_object *executing_assembly(void)
{
    return assembly_object(calling_method(0)->owner->assembly);
}

static gc_object *calling_assembly(void)
{
    const rt_method *caller = calling_method(1);
    return caller ? assembly_object(caller->owner->assembly) : executing_assembly();
}

/* Facts. */

rt_string *assembly_code_base(const rt_assembly *assembly)
{
    if (!assembly->path)
        return NULL;
    buffer url = {0};
    buffer_printf(&url, "file://%s", assembly->path);
    return finish_string(&url);
}

static rt_string *get_code_base(const gc_object *self)
{
    return assembly_code_base(assembly_of(self));
}

static rt_string *get_location(const gc_object *self)
{
    const char *path = assembly_of(self)->path;
    return vm_string_from_text(path ? path : "");
}

static rt_string *get_full_name(const gc_object *self)
{
    return assembly_full_name(assembly_of(self));
}

static rt_string *get_runtime_version(const gc_object *self)
{
    byte_span version = assembly_of(self)->image->runtime_version;
    return vm_string_from_utf8((const char *)version.bytes, version.size);
}

static bool is_in_assembly_cache(const gc_object *self)
{
    const rt_assembly *assembly = assembly_of(self);
    return is_class_library(assembly) || (assembly->path && strstr(assembly->path, "/gac/"));
}

static gc_object *get_entry_point(const gc_object *self)
{
    return method_object(rt_entry_point(assembly_of(self)), NULL);
}

static gc_object *get_module(const gc_object *self)
{
    return module_object(assembly_of(self));
}

static rt_array *get_modules(const gc_object *self)
{
    rt_assembly **modules = modules_of(assembly_of(self));
    intptr_t count = 0;
    while (modules[count])
        count++;
    rt_array *objects = vm_new_szarray_of(CORE_TYPE("System.Reflection.Module"), count);
    for (size_t i = 0; modules[i]; i++)
        set_element(objects, i, module_object(modules[i]));
    return objects;
}

static bool get_reflection_only(const gc_object *self)
{
    return assembly_of(self)->is_reflection_only;
}

/* With a name, the path of that file of the assembly, or null; without one, the paths of them all. */
static gc_object *get_files(const gc_object *self, const rt_string *name, bool wants_resources)
{
    const rt_assembly *assembly = assembly_of(self);
    const char *wanted = vm_string_to_text(name), *own_path = assembly->path ? assembly->path : "";
    uint32_t row_count = image_row_count(assembly->image, TABLE_FILE), count = 0;
    rt_array *paths = new_object_array(row_count);
    for (uint32_t row = 1; row <= row_count; row++) {
        const char *file = image_string(assembly->image, COLUMN_FILE_NAME, row);
        buffer path = {0};
        buffer_printf(&path, "%.*s%s", (int)(path_name(own_path) - own_path), own_path, file);
        set_element(paths, count, &finish_string(&path)->header);
        if (wanted && strcmp(file, wanted) == 0)
            return references_in(paths)[count];
        count += wants_resources || rt_file_is_module(assembly, row);
    }
    return wanted ? NULL : &first_items(paths, count, rt_core_type(vm_world, RT_CORE_STRING))->header;
}

/* Resources. */

static uint32_t find_resource(const image *img, const rt_string *name)
{
    const char *text = vm_string_to_text(name);
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_MANIFEST_RESOURCE); row++)
        if (strcmp(image_string(img, COLUMN_MANIFEST_RESOURCE_NAME, row), text) == 0)
            return row;
    return 0;
}

static rt_array *get_resource_names(const gc_object *self)
{
    const image *img = assembly_of(self)->image;
    uint32_t count = image_row_count(img, TABLE_MANIFEST_RESOURCE);
    rt_array *names = vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_STRING), count);
    for (uint32_t i = 0; i < count; i++)
        set_element(names, i,
                    (gc_object *)vm_string_from_text(image_string(img, COLUMN_MANIFEST_RESOURCE_NAME, i + 1)));
    return names;
}

static const uint8_t *get_resource(const gc_object *self, const rt_string *name, uint32_t *size_bytes,
                                   gc_object **module)
{
    const image *img = assembly_of(self)->image;
    uint32_t row = find_resource(img, name);
    byte_span contents = row ? image_resource(img, row) : (byte_span){0};
    *size_bytes = contents.size;
    gc_store(module, get_module(self));
    return contents.bytes;
}

static bool get_resource_info(const gc_object *self, const rt_string *name, gc_object *info)
{
    enum { EMBEDDED = 1, IN_ANOTHER_ASSEMBLY = 2, IN_MANIFEST_FILE = 4 };
    rt_assembly *assembly = assembly_of(self);
    uint32_t row = find_resource(assembly->image, name);
    md_token place = image_token(assembly->image, COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION, row);
    int32_t *location = &FIELD(int32_t, info, "<ResourceLocation>k__BackingField");
    if (!place) {
        *location = EMBEDDED | IN_MANIFEST_FILE;
    } else if (token_table(place) == TABLE_FILE) {
        SET_TEXT(info, "<FileName>k__BackingField", image_string(assembly->image, COLUMN_FILE_NAME, token_row(place)));
    } else {
        rt_assembly *holder = VM_LOADED(rt_load_reference(assembly, place));
        *location = IN_ANOTHER_ASSEMBLY;
        SET_REFERENCE(info, "<ReferencedAssembly>k__BackingField", assembly_object(holder));
    }
    return row != 0;
}

const native assembly_natives[] = {
    CLASS("System.Reflection.Assembly"),
    NATIVE("LoadFrom(String,Boolean,StackCrawlMark&)", load_from),
    NATIVE("LoadFile_internal", load_file),
    NATIVE("load_with_partial_name", load_by_name),
    STACK_WALKER("GetExecutingAssembly", executing_assembly),
    STACK_WALKER("GetCallingAssembly", calling_assembly),

    CLASS("System.AppDomain"),
    NATIVE("LoadAssembly", load_into_domain),
    NATIVE("LoadAssemblyRaw", load_bytes),

    CLASS("System.Reflection.RuntimeAssembly"),
    NATIVE("get_code_base", get_code_base),
    NATIVE("get_location", get_location),
    NATIVE("get_fullname", get_full_name),
    NATIVE("InternalImageRuntimeVersion", get_runtime_version),
    NATIVE("get_global_assembly_cache", is_in_assembly_cache),
    NATIVE("get_EntryPoint", get_entry_point),
    NATIVE("get_ReflectionOnly", get_reflection_only),
    NATIVE("GetAotIdInternal", always_false),
    NATIVE("GetManifestModuleInternal", get_module),
    NATIVE("GetFilesInternal", get_files),
    NATIVE("GetModulesInternal", get_modules),
    NATIVE("GetManifestResourceNames", get_resource_names),
    NATIVE("GetManifestResourceInternal", get_resource),
    NATIVE("GetManifestResourceInfoInternal", get_resource_info),
    END_OF_NATIVES,
};
