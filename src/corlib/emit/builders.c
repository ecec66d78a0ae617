/* AssemblyBuilder, ModuleBuilder and TypeBuilder: see emitter.h. An AssemblyBuilder stands on an empty loaded assembly
 * of its name, which answers for its identity. */
#include "corlib/assemblies.h"
#include "corlib/emit/emitter.h"
#include "corlib/natives.h"
#include "corlib/reflection.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* Tokens. Those in a builder's IL only name objects, in a table of the ModuleBuilder's. */

static memo_key token_key(const gc_object *module_builder, md_token token)
{
    return (memo_key){FIELD(const void *, module_builder, "dynamic_image"), token};
}

static void register_token(const gc_object *module_builder, gc_object *object, md_token token)
{
    memo_add_object(token_key(module_builder, token), object);
}

gc_object *registered_object(const gc_object *module_builder, md_token token)
{
    gc_object *object = memo_find_object(token_key(module_builder, token));
    if (!object)
        vm_throw_new("System.InvalidProgramException", "The token 0x%08x stands for nothing in this module.", token);
    return object;
}

/* The class library counts down from the top of each table, and this counts up. */
static md_token new_token(const gc_object *module_builder, gc_object *object)
{
    require_argument(object, "obj");
    table_id table = is_class(object, "String")                         ? TABLE_USER_STRING
                     : is_class(object, "SignatureHelper")              ? TABLE_STANDALONE_SIG
                     : vm_is_instance(object, CORE_TYPE("System.Type")) ? TABLE_TYPE_REF
                                                                        : TABLE_MEMBER_REF;
    md_token token = token_make(table, ++*FIELD(_Atomic uint32_t *, module_builder, "dynamic_image"));
    register_token(module_builder, object, token);
    return token;
}

/* Writing. */

typedef struct writing {
    emitter emitter;
    gc_object *subject;
    void (*fill)(emitter *e, gc_object *subject);
    buffer image;
} writing;

static void fill_module(void *context)
{
    writing *w = context;
    w->fill(&w->emitter, w->subject);
    buffer no_symbols = {0};
    module_write(w->emitter.module, &(write_options){0}, &w->image, &no_symbols);
}

/* Returns the image, in the managed heap. */
static const rt_array *write_module(emitter e, void (*fill)(emitter *e, gc_object *subject), gc_object *subject)
{
    module contents;
    module_init(e.module = &contents);
    writing w = {e, subject, fill, {0}};
    gc_object *exception = vm_try(fill_module, &w);
    module_free(&contents);
    if (exception)
        vm_rethrow(exception);
    const rt_array *bytes = new_byte_vector(w.image.bytes, w.image.size);
    buffer_free(&w.image);
    return bytes;
}

static rt_assembly *load_written(const rt_array *bytes)
{
    rt_assembly *assembly = rt_load_assembly_bytes(vm_world, bytes->data, length_of(bytes), "an emitted assembly");
    require(assembly);
    return assembly;
}

static md_token add_assembly_row(emitter *e, uint32_t name, const rt_string *version_text)
{
    enum { HASH_SHA1 = 0x8004 };
    rt_version version = {0};
    if (version_text)
        parse_version(vm_string_to_text(version_text), &version);
    *module_cell(e->module, COLUMN_MODULE_NAME, MODULE_TOKEN) = name;
    return module_add(e->module, TABLE_ASSEMBLY, 0,
                      CELLS(HASH_SHA1, version.major, version.minor, version.build, version.revision, 0, 0, name, 0));
}

static void fill_identity(emitter *e, gc_object *assembly_builder)
{
    add_assembly_row(e, emit_string(e, FIELD(rt_string *, assembly_builder, "name")),
                     FIELD(rt_string *, assembly_builder, "version"));
}

static void initialize_assembly(gc_object *builder)
{
    rt_assembly *assembly = load_written(write_module((emitter){0}, fill_identity, builder));
    FIELD(rt_assembly *, builder, "_mono_assembly") = assembly;
    memo_add_object((memo_key){assembly, MEMO_OBJECT}, builder);
}

static void initialize_module(gc_object *builder)
{
    FIELD(rt_assembly *, builder, "_impl") = assembly_of(FIELD(gc_object *, builder, "assemblyb"));
    FIELD(_Atomic uint32_t *, builder, "dynamic_image") = rt_allocate(vm_world, 1, sizeof(uint32_t));
}

/* Running. */

void print_piece_name(buffer *out, const gc_object *type_builder)
{
    const gc_object *module_builder = FIELD(gc_object *, type_builder, "pmodule");
    buffer_printf(out, "<emitted %p %x>", FIELD(void *, module_builder, "dynamic_image"),
                  builder_token(type_builder, TABLE_TYPE_DEF));
}

static void fill_piece(emitter *e, gc_object *type_builder)
{
    buffer name = {0};
    print_piece_name(&name, type_builder);
    add_assembly_row(e, emit_string(e, finish_string(&name)), NULL);
    emit_declare_type(e, type_builder);
    emit_define_type(e, type_builder);
}

/* The type has its builder's fields in order, and its constructors and then its methods. */
static void link_members(const gc_object *builder, rt_type *type)
{
    const rt_array *fields = FIELD(rt_array *, builder, "fields");
    for (uint32_t i = 0; item_at(fields, i); i++)
        FIELD(rt_field *, item_at(fields, i), "handle") = rt_field_in(type, token_make(TABLE_FIELD, i + 1));
    const rt_array *lists[] = {FIELD(rt_array *, builder, "ctors"), FIELD(rt_array *, builder, "methods")};
    for (uint32_t list = 0, index = 0; list < COUNT_OF(lists); list++)
        for (uint32_t i = 0; item_at(lists[list], i); i++)
            FIELD(rt_method *, item_at(lists[list], i), "mhandle") = rt_method_at(type, index++);
}

static gc_object *create_type(gc_object *builder)
{
    gc_object *module_builder = FIELD(gc_object *, builder, "pmodule");
    gc_object *assembly_builder = FIELD(gc_object *, module_builder, "assemblyb");
    rt_assembly *piece = load_written(write_module((emitter){.module_builder = module_builder}, fill_piece, builder));
    memo_add_object((memo_key){piece, MEMO_OBJECT}, assembly_builder);
    memo_add_object((memo_key){piece, MEMO_MODULE}, module_builder);

    md_token last = token_make(TABLE_TYPE_DEF, image_row_count(piece->image, TABLE_TYPE_DEF));
    rt_type *type = require_type(rt_type_from_token(piece, last, (rt_context){0}));
    memo_add_object((memo_key){type, MEMO_BUILDER}, builder);
    link_members(builder, type);
    return type_object(type);
}

static gc_object *find_created_type(const gc_object *assembly_builder, rt_string *name, bool throws, bool ignores_case)
{
    require_argument(name, "name");
    const rt_array *modules = FIELD(rt_array *, assembly_builder, "modules");
    for (uint32_t i = 0; i < length_of(modules); i++) {
        gc_object *type;
        vm_invoke(CORE_METHOD("System.Reflection.Emit.ModuleBuilder", "GetType(String,Boolean,Boolean)"),
                  item_at(modules, i), (void *[]){&name, &(bool){false}, &ignores_case}, &type);
        if (type && !is_class(type, "TypeBuilder"))
            return type;
    }
    if (throws)
        vm_throw_new("System.TypeLoadException", "Could not load type '%s'.", vm_string_to_text(name));
    return NULL;
}

/* Saving. */

static void add_resources(emitter *e, const rt_array *resources)
{
    rt_type *layout = CORE_TYPE("System.Reflection.Emit.MonoResource");
    for (uint32_t i = 0; i < length_of(resources); i++) {
        void *resource = vm_array_element(resources, i);
        const rt_array *data = *(rt_array **)struct_field(layout, resource, "data");
        if (!data)
            vm_throw_new("System.NotSupportedException", "ilk saves only resources that are embedded.");
        uint32_t offset = module_add_resource(e->module, (byte_span){data->data, length_of(data)});
        module_add(e->module, TABLE_MANIFEST_RESOURCE, 0,
                   CELLS(offset, *(uint32_t *)struct_field(layout, resource, "attrs"),
                         emit_string(e, *(rt_string **)struct_field(layout, resource, "name")), 0));
    }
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
    enum { FILE_KIND_LIBRARY = 1 };
    gc_object *assembly_builder = FIELD(gc_object *, module_builder, "assemblyb");
    fill_identity(e, assembly_builder);
    *module_cell(e->module, COLUMN_MODULE_NAME, MODULE_TOKEN) =
        emit_string(e, FIELD(rt_string *, module_builder, "name"));

    const rt_array *types = FIELD(rt_array *, module_builder, "types");
    gc_object *globals = FIELD(gc_object *, module_builder, "global_type");
    emit_declare_type(e, globals);
    visit_types(e, types, emit_declare_type);
    emit_define_type(e, globals);
    visit_types(e, types, emit_define_type);

    emit_attributes(e, token_make(TABLE_ASSEMBLY, 1), assembly_builder);
    emit_attributes(e, MODULE_TOKEN, module_builder);
    add_resources(e, FIELD(rt_array *, assembly_builder, "resources"));
    add_resources(e, FIELD(rt_array *, module_builder, "resources"));
    const gc_object *entry_point = FIELD(gc_object *, assembly_builder, "entry_point");
    if (is_class(entry_point, "MethodBuilder"))
        e->module->entry_point = defined_token(e, entry_point, TABLE_METHOD_DEF);
    if (e->module->entry_point && FIELD(int32_t, assembly_builder, "pekind") != FILE_KIND_LIBRARY)
        e->module->settings.characteristics &= ~PE_DLL;
}

static void save_module(gc_object *builder, intptr_t descriptor)
{
    if (!FIELD(bool, builder, "is_main"))
        vm_throw_new("System.NotSupportedException", "ilk saves an assembly of one module, named as its file is.");
    const rt_array *bytes = write_module((emitter){.module_builder = builder, .is_saving = true}, fill_saved, builder);
    for (size_t done = 0; done < length_of(bytes);) {
        ssize_t written = TEMP_FAILURE_RETRY(write((int)descriptor, bytes->data + done, length_of(bytes) - done));
        if (written < 0)
            vm_throw_new("System.IO.IOException", "Cannot save the assembly: %s", strerror(errno));
        done += (size_t)written;
    }
}

/* The steps that do nothing keep Mono's own image up to date as it is built. Here nothing is written before the end. */
const native builder_natives[] = {
    CLASS("System.Reflection.Emit.AssemblyBuilder"),
    NATIVE("basic_init", initialize_assembly),
    NATIVE("GetType(String,Boolean,Boolean)", find_created_type),
    NATIVE("UpdateNativeCustomAttributes", do_nothing),

    CLASS("System.Reflection.Emit.ModuleBuilder"),
    NATIVE("basic_init", initialize_module),
    NATIVE("getToken", new_token),
    NATIVE("getUSIndex", new_token),
    NATIVE("RegisterToken", register_token),
    NATIVE("GetRegisteredToken", registered_object),
    NATIVE("WriteToFile", save_module),
    NATIVE("set_wrappers_type", do_nothing),
    NATIVE("FixupTokens()", do_nothing),
    NATIVE("build_metadata", do_nothing),

    CLASS("System.Reflection.Emit.TypeBuilder"),
    NATIVE("create_runtime_class", create_type),

    CLASS("System.Reflection.Emit.EnumBuilder"),
    NATIVE("setup_enum_type", do_nothing),
    END_OF_NATIVES,
};
