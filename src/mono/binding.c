#include "mono/binding.h"

#include "binding/exceptions.h"
#include "binding/marshalling.h"
#include "format/flags.h"
#include "mono/core/domain.h"
#include "mono/core/exceptions.h"
#include "mono/core/lifetime.h"
#include "mono/core/object_model.h"
#include "mono/core/resolution.h"
#include "mono/emit/pieces.h"
#include "mono/interop/libraries.h"
#include "mono/natives.h"
#include "mono/out_of_scope.h"
#include "mono/reflection/assemblies.h"
#include "mono/reflection/reflection.h"
#include "mono/text/cultures.h"
#include "mono/threading/aborts.h"
#include "mono/threading/async_delegates.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static bool owns_assembly(const rt_assembly *assembly)
{
    return assembly == rt_core_assembly(assembly->world) || strcmp(assembly->name, "System") == 0 ||
           strcmp(assembly->name, "System.Core") == 0 || strcmp(assembly->name, "System.Numerics") == 0 ||
           strcmp(assembly->name, "System.Configuration") == 0 || strcmp(assembly->name, "System.Web") == 0;
}

rt_type *system_type_named(const char *full_name)
{
    rt_assembly *system = rt_load_assembly(vm_world, "System", (rt_version){0});
    require(system);
    rt_type *type = require_type(rt_find_type_named(system, full_name));
    require(rt_load_layout(type));
    return type;
}

static void index_classes(bool skips_fast_paths)
{
#define FAMILY_TABLE(family) family##_natives,
#define FAST_TABLE(family) family##_fast_paths,
    static const native *const families[] = {NATIVE_FAMILIES(FAMILY_TABLE)};
    static const native *const fast_families[] = {FAST_FAMILIES(FAST_TABLE)};
#undef FAMILY_TABLE
#undef FAST_TABLE
    add_natives(families, COUNT_OF(families));
    if (!skips_fast_paths)
        add_natives(fast_families, COUNT_OF(fast_families));
}

static void implement(rt_method *method, jit_implementation *implementation)
{
    if (method->owner->is_delegate)
        implement_async_method(method, implementation);
    if (implement_by_native(method, implementation))
        return;
    bool is_external =
        method->attributes & METHOD_ATTR_PINVOKE || method->implementation_attributes & METHOD_IMPL_INTERNAL_CALL;
    const exclusion *reason = is_external && is_class_library(method->owner->assembly) ? find_exclusion(method) : NULL;
    if (reason)
        implementation->body = refusing_body(method, reason);
}

static void refuse_brotli(void)
{
    vm_throw_new("System.DllNotFoundException",
                 "BrotliStream needs libbrotlienc.so.1 and libbrotlidec.so.1, for %zu bits.", sizeof(void *) * 8);
}

/* System.IO.Compression.dll takes Brotli's own functions from System.Native. Few programs do, so they load late. */
static jit_c_function find_brotli_function(const char *entry)
{
    void *library = dlopen(strstr(entry, "Decoder") ? "libbrotlidec.so.1" : "libbrotlienc.so.1", RTLD_LAZY);
    return library ? (jit_c_function)dlsym(library, entry) : refuse_brotli;
}

static bool is_c_library(const char *library)
{
    return strcmp(library, "c") == 0 || strcmp(library, "libc") == 0 || strncmp(library, "libc.", strlen("libc.")) == 0;
}

jit_c_function find_import(const char *library, const char *entry)
{
    static const char prefix[] = "SystemNative_";
    /* A search of the C library alone would pass over the process's own definition, which saves a tool's findings. */
    if (is_c_library(library) && (strcmp(entry, "_exit") == 0 || strcmp(entry, "_Exit") == 0))
        return (jit_c_function)_exit;
    if (strcmp(library, "System.Native") == 0 && strncmp(entry, "Brotli", strlen("Brotli")) == 0)
        return find_brotli_function(entry);
    if (strcmp(library, "System.Native") == 0)
        return find_native_import(system_native_imports,
                                  strncmp(entry, prefix, strlen(prefix)) ? entry : entry + strlen(prefix));
    return strcmp(library, "MonoPosixHelper") == 0 ? find_native_import(compression_imports, entry) : NULL;
}

static bool is_mono_library(const char *library)
{
    static const char *const prefixes[] = {"System.Native",   "System.Net.Security.Native",
                                           "MonoPosixHelper", "libMonoPosixHelper",
                                           "MonoSupportW",    "libmono-"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(library, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* ICollection<T>.Add is Array.InternalArray__ICollection_Add<T>, and so on, but IList<T> is left out of the names. */
static rt_method *find_szarray_method(rt_method *declared)
{
    const char *interface_name = declared->owner->name;
    int length = strcmp(interface_name, "IList`1") == 0 ? 0 : (int)strcspn(interface_name, "`");
    char name[128];
    (void)snprintf(name, sizeof name, "InternalArray__%.*s%s%s", length, interface_name, length ? "_" : "",
                   declared->name);
    rt_method *method = rt_find_method(rt_core_type(vm_world, RT_CORE_ARRAY), name, RT_ANY_PARAMETER_COUNT);
    return method && method->argument_count ? rt_instantiate_method(method, declared->owner->arguments) : method;
}

static const marshal_policy mono_marshal_policy = {
    .bstr_header_bytes = sizeof(uint32_t),
    .is_ansi_char_latin1 = true,
    .pads_short_inline_arrays = true,
    .allows_empty_inline_values = true,
    /* They are for file names, need MonoPosixHelper, and make the UTF-8 that a plain string gets. */
    .ignores_own_marshalers = true,
};

static bool start(rt_world *world, const binding_options *options)
{
    vm_binding binding = {
        .implement = implement,
        .find_import = find_import,
        .is_foreign_library = is_mono_library,
        .open_library = open_native_library,
        .marshalling = marshalling_with(&mono_marshal_policy),
        .find_szarray_method = find_szarray_method,
        .may_stop_threads = names_abort_or_suspend,
        .new_exception = new_exception,
        .new_initializer_exception = new_initializer_exception,
        .present_exception = present_exception,
        .name_missing_file = name_missing_file,
        .request_assembly = request_assembly,
        .on_assembly_loaded = raise_assembly_load_event,
        .on_unhandled_exception = end_with_unhandled_exception,
    };
    index_classes(options->skips_fast_paths);
    note_locale();
    return describe_object_model(world, &binding.objects) && vm_start(world, &binding, &options->vm);
}

static rt_type *find_emitted_type(rt_assembly *assembly, rt_string *name, bool ignores_case)
{
    gc_object *type = find_created_type(assembly_object(assembly), name, false, ignores_case);
    return type ? type_in(type) : NULL;
}

const library_binding mono_binding = {
    .start = start,
    .run_program = run_program,
    .owns_assembly = owns_assembly,
    .display_name_of = assembly_full_name,
    .load_assembly_named = load_assembly_named,
    .request_type = raise_type_resolve_event,
    .find_emitted_type = find_emitted_type,
    .fields = {.message = "_message",
               .parameter_name = "_paramName",
               .wrapped_object = "_wrappedException",
               .address = "_ptr"},
};
