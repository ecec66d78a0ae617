/* AssemblyBuilder.Save. The class library saves each module in turn, the one with the manifest last, and signs that. */
#include "base/file.h"
#include "base/output_file.h"
#include "mono/emit/emitter.h"
#include "mono/natives.h"
#include "mono/reflection/assemblies.h"

#include <errno.h>
#include <unistd.h>

#define RESOURCE_FIELD(type, resource, name) \
    (*(type *)struct_field(CORE_TYPE("System.Reflection.Emit.MonoResource"), resource, name))
#define WIN32_FIELD(type, resource, name) \
    (*(type *)struct_field(CORE_TYPE("System.Reflection.Emit.MonoWin32Resource"), resource, name))

static const char *path_of(const gc_object *module_builder)
{
    return vm_string_to_text((rt_string *)call_getter(
        (gc_object *)module_builder, CORE_METHOD("System.Reflection.Module", "get_FullyQualifiedName")));
}

uint32_t emit_file_name(emitter *e, const gc_object *module_builder)
{
    return module_add_string(e->module, path_name(vm_string_to_text(FIELD(rt_string *, module_builder, "fqname"))));
}

void write_emitted_file(const char *path, const rt_array *bytes)
{
    if (!file_write(path, bytes->data, length_of(bytes)))
        vm_throw_new("System.IO.IOException", "Cannot write %s: %s", path, strerror(errno));
}

static md_token add_file(emitter *e, const char *path, bool has_metadata)
{
    buffer contents = {0};
    if (!file_read(path, &contents))
        vm_throw_new("System.IO.FileNotFoundException", "Cannot read %s: %s", path, strerror(errno));
    rt_array *bytes = new_byte_array(contents.bytes, contents.size);
    buffer_free(&contents);
    return module_add(
        e->module, TABLE_FILE, 0,
        CELLS(!has_metadata, module_add_string(e->module, path_name(path)), emit_blob(e, sha1_of(bytes))));
}

static void add_resources(emitter *e, const rt_array *resources)
{
    for (uint32_t i = 0; i < length_of(resources); i++) {
        void *resource = vm_array_element(resources, i);
        const char *linked_path = vm_string_to_text(RESOURCE_FIELD(rt_string *, resource, "filename"));
        md_token file = linked_path ? add_file(e, linked_path, false) : 0;
        uint32_t offset =
            file ? 0 : module_add_resource(e->module, bytes_in(RESOURCE_FIELD(rt_array *, resource, "data")));
        module_add(e->module, TABLE_MANIFEST_RESOURCE, 0,
                   CELLS(offset, RESOURCE_FIELD(uint32_t, resource, "attrs"),
                         emit_string(e, RESOURCE_FIELD(rt_string *, resource, "name")), file));
    }
}

static void add_win32_resources(emitter *e, const rt_array *resources)
{
    arena *memory = &e->module->arena;
    for (uint32_t i = 0; i < length_of(resources); i++) {
        void *given = vm_array_element(resources, i);
        byte_span data = bytes_in(WIN32_FIELD(rt_array *, given, "data"));
        win32_resource resource = {{{.number = WIN32_FIELD(uint32_t, given, "res_type")},
                                    {.number = WIN32_FIELD(uint32_t, given, "res_id")},
                                    {.number = WIN32_FIELD(uint32_t, given, "lang_id")}},
                                   {arena_copy(memory, data.bytes, data.size), data.size}};
        VEC_PUSH(memory, &e->module->win32_resources, resource);
    }
}

/* `home` is their file, or the exported type that encloses them. */
static void export_types(emitter *e, const rt_array *builders, md_token home)
{
    for (uint32_t i = 0; item_at(builders, i); i++) {
        const gc_object *builder = item_at(builders, i);
        uint32_t flags = FIELD(uint32_t, builder, "attrs"), visibility = flags & TYPE_ATTR_VISIBILITY_MASK;
        if (visibility != (token_table(home) == TABLE_FILE ? TYPE_ATTR_PUBLIC : TYPE_ATTR_NESTED_PUBLIC))
            continue;
        md_token exported = module_add(e->module, TABLE_EXPORTED_TYPE, 0,
                                       CELLS(flags, 0, emit_string(e, FIELD(rt_string *, builder, "tname")),
                                             emit_string(e, FIELD(rt_string *, builder, "nspace")), home));
        export_types(e, FIELD(rt_array *, builder, "subtypes"), exported);
    }
}

static void add_manifest(emitter *e, gc_object *assembly_builder)
{
    emit_identity(e, assembly_builder);
    emit_attributes(e, token_make(TABLE_ASSEMBLY, 1), assembly_builder);
    add_resources(e, FIELD(rt_array *, assembly_builder, "resources"));
    add_win32_resources(e, FIELD(rt_array *, assembly_builder, "win32_resources"));
    EACH_BUILDER (other, assembly_builder, "modules")
        if (other != e->module_builder && !FIELD(bool, other, "transient"))
            export_types(e, FIELD(rt_array *, other, "types"), add_file(e, path_of(other), true));

    enum { FILE_KIND_LIBRARY = 1 };
    const gc_object *entry_point = FIELD(gc_object *, assembly_builder, "entry_point");
    if (is_class(entry_point, "MethodBuilder"))
        e->module->entry_point = defined_token(e, entry_point, TABLE_METHOD_DEF);
    if (e->module->entry_point && FIELD(int32_t, assembly_builder, "pekind") != FILE_KIND_LIBRARY)
        e->module->settings.characteristics &= ~PE_DLL;
    if (FIELD(gc_object *, assembly_builder, "sn") && !FIELD(bool, assembly_builder, "delay_sign"))
        e->module->settings.cli_flags |= CLI_STRONG_NAME_SIGNED;
}

/* Each type, and then those nested in it. */
static void visit_types(emitter *e, const rt_array *builders, void (*visit)(emitter *e, gc_object *builder))
{
    for (uint32_t i = 0; item_at(builders, i); i++) {
        visit(e, item_at(builders, i));
        visit_types(e, FIELD(rt_array *, item_at(builders, i), "subtypes"), visit);
    }
}

static void fill_saved(emitter *e, gc_object *module_builder)
{
    const rt_array *types = FIELD(rt_array *, module_builder, "types");
    gc_object *globals = FIELD(gc_object *, module_builder, "global_type");
    emit_declare_type(e, globals);
    visit_types(e, types, emit_declare_type);
    emit_define_type(e, globals);
    visit_types(e, types, emit_define_type);
    emit_attributes(e, MODULE_TOKEN, module_builder);
    add_resources(e, FIELD(rt_array *, module_builder, "resources"));
    if (FIELD(bool, module_builder, "is_main"))
        add_manifest(e, FIELD(gc_object *, module_builder, "assemblyb"));
    *module_cell(e->module, COLUMN_MODULE_NAME, MODULE_TOKEN) = emit_file_name(e, module_builder);
}

static const char *symbol_path_of(const gc_object *module_builder)
{
    const char *path = path_of(module_builder);
    buffer changed = {0};
    buffer_printf(&changed, "%.*s.pdb", (int)(strlen(path) - strlen(path_extension(path))), path);
    return vm_string_to_text(finish_string(&changed));
}

static void save_module(gc_object *builder, intptr_t descriptor)
{
    const char *symbol_path = symbol_path_of(builder);
    emitter e = {.module_builder = builder, .is_saving = true, .symbol_file_name = path_name(symbol_path)};
    written_module written = write_module(e, fill_saved, builder);
    for (size_t done = 0, size = length_of(written.image); done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write((int)descriptor, written.image->data + done, size - done));
        if (count < 0)
            vm_throw_new("System.IO.IOException", "Cannot save the assembly: %s", strerror(errno));
        done += (size_t)count;
    }
    if (length_of(written.symbols))
        write_emitted_file(symbol_path, written.symbols);
}

/* The first step of saving. Mono's writer of symbols would go by the builders' tokens, which are not the file's. */
static void drop_symbol_writer(gc_object *builder)
{
    SET_REFERENCE(builder, "symbolWriter", NULL);
}

const native saving_natives[] = {
    CLASS("System.Reflection.Emit.ModuleBuilder"),
    NATIVE("FixupTokens()", drop_symbol_writer),
    NATIVE("build_metadata", do_nothing),
    NATIVE("WriteToFile", save_module),
    END_OF_NATIVES,
};
