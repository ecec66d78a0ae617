/* AssemblyBuilder, ModuleBuilder and TypeBuilder: see emitter.h. An AssemblyBuilder stands on an empty loaded assembly
 * of its name, which answers for its identity. */
#include "binding/exceptions.h"
#include "binding/program.h"
#include "format/signature.h"
#include "mono/core/domain.h"
#include "mono/emit/emitter.h"
#include "mono/emit/pieces.h"
#include "mono/memo_details.h"
#include "mono/natives.h"
#include "mono/reflection/assemblies.h"
#include "mono/reflection/reflection.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Tokens. Those in a builder's IL only name objects, in a table of the ModuleBuilder's. */

static memo_key token_key(const gc_object *module_builder, md_token token)
{
    return (memo_key){FIELD(const void *, module_builder, "dynamic_image"), token};
}

static void register_token(const gc_object *module_builder, gc_object *object, md_token token)
{
    memo_add_object(token_key(module_builder, token), object);
}

static gc_object *registered_object(const gc_object *module_builder, md_token token)
{
    gc_object *object = memo_find_object(token_key(module_builder, token));
    if (!object)
        vm_throw_new("System.InvalidProgramException", "The token 0x%08x stands for nothing in this module.", token);
    return object;
}

gc_object *operand_for_token(const emitter *e, md_token token)
{
    return e->dynamic_method ? item_at(FIELD(rt_array *, e->dynamic_method, "refs"), token_row(token) - 1)
                             : memo_find_object(token_key(e->module_builder, token));
}

/* The class library counts down from the top of each table, and this counts up. */
md_token new_builder_token(const gc_object *module_builder, gc_object *object)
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

static md_token new_vararg_token(const gc_object *module_builder, gc_object *method, gc_object *extra_types)
{
    rt_array *call = new_object_array(2);
    set_element(call, 0, method);
    set_element(call, 1, extra_types);
    return new_builder_token(module_builder, &call->header);
}

/* Writing. */

typedef struct writing {
    emitter emitter;
    gc_object *subject;
    void (*fill)(emitter *e, gc_object *subject);
} writing;

static void run_filling(void *context)
{
    writing *w = context;
    w->fill(&w->emitter, w->subject);
}

/* Frees the module if filling it throws. */
static void fill_module(module *contents, writing w)
{
    module_init(w.emitter.module = contents);
    gc_object *exception = vm_try(run_filling, &w);
    if (exception) {
        module_free(contents);
        vm_rethrow(exception);
    }
}

static const rt_array *finish_bytes(buffer *bytes)
{
    const rt_array *array = new_byte_array(bytes->bytes, bytes->size);
    buffer_free(bytes);
    return array;
}

written_module write_module(emitter e, void (*fill)(emitter *e, gc_object *subject), gc_object *subject)
{
    module contents;
    fill_module(&contents, (writing){e, subject, fill});
    buffer file = {0}, symbols = {0};
    write_options options = {.pdb_name = contents.documents.count ? e.symbol_file_name : NULL};
    const char *problem = module_write(&contents, &options, &file, &symbols);
    gc_object *refusal = problem ? new_exception("System.NotSupportedException", problem) : NULL;
    module_free(&contents);
    if (refusal)
        vm_throw(refusal);
    return (written_module){finish_bytes(&file), options.pdb_name ? finish_bytes(&symbols) : NULL};
}

static rt_array *helper_signature(gc_object *helper, uint8_t header)
{
    gc_object *module_builder = FIELD(gc_object *, helper, "module");
    module contents;
    module_init(&contents);
    emitter e = {&contents, module_builder, .uses_builder_tokens = module_builder != NULL};
    uint32_t index = emit_helper_signature(&e, helper, header);
    byte_span signature = heap_blob(&contents.signatures, index);
    rt_array *bytes = new_byte_array(signature.bytes, signature.size);
    module_free(&contents);
    return bytes;
}

static rt_array *locals_signature(gc_object *helper)
{
    return helper_signature(helper, SIGNATURE_LOCALS);
}

static rt_array *field_signature(gc_object *helper)
{
    return helper_signature(helper, SIGNATURE_FIELD);
}

/* `manifest` is NULL for the identity itself. */
static rt_assembly *load_written(written_module written, rt_assembly *manifest)
{
    rt_assembly *assembly = load_from_memory(written.image, written.symbols, "an emitted assembly",
                                             (rt_assembly){.manifest = manifest, .is_emitted = true});
    for (uint32_t row = 1; row <= image_row_count(assembly->image, TABLE_ASSEMBLY_REF); row++) {
        byte_span address = image_blob(assembly->image, COLUMN_ASSEMBLY_REF_HASH, row);
        rt_assembly *target = NULL;
        if (address.size == sizeof target)
            memcpy(&target, address.bytes, sizeof target);
        rt_bind_reference(assembly, token_make(TABLE_ASSEMBLY_REF, row), target);
    }
    return assembly;
}

static void add_assembly_row(emitter *e, uint32_t name, rt_version version, uint32_t public_key, uint32_t culture)
{
    enum { HASH_SHA1 = 0x8004, HAS_PUBLIC_KEY = 1 };
    *module_cell(e->module, COLUMN_MODULE_NAME, MODULE_TOKEN) = name;
    module_add(e->module, TABLE_ASSEMBLY, 0,
               CELLS(HASH_SHA1, version.major, version.minor, version.build, version.revision,
                     public_key ? HAS_PUBLIC_KEY : 0, public_key, name, culture));
}

void emit_identity(emitter *e, gc_object *assembly_builder)
{
    rt_version version = {0};
    const rt_string *version_text = FIELD(rt_string *, assembly_builder, "version");
    if (version_text)
        parse_version(vm_string_to_text(version_text), &version);
    gc_object *strong_name = FIELD(gc_object *, assembly_builder, "sn");
    uint32_t key = strong_name
                       ? emit_blob(e, (rt_array *)call_getter(strong_name,
                                                              CORE_METHOD("Mono.Security.StrongName", "get_PublicKey")))
                       : 0;
    add_assembly_row(e, emit_string(e, FIELD(rt_string *, assembly_builder, "name")), version, key,
                     emit_string(e, FIELD(rt_string *, assembly_builder, "culture")));
}

static void initialize_assembly(gc_object *builder)
{
    rt_assembly *assembly = load_written(write_module((emitter){0}, emit_identity, builder), NULL);
    FIELD(rt_assembly *, builder, "_mono_assembly") = assembly;
    memo_add_object((memo_key){assembly, MEMO_OBJECT}, builder);
}

static void fill_attributes(emitter *e, gc_object *assembly_builder)
{
    emit_identity(e, assembly_builder);
    emit_attributes(e, token_make(TABLE_ASSEMBLY, 1), assembly_builder);
}

rt_assembly *attributes_of_built_assembly(gc_object *assembly_builder)
{
    rt_assembly *identity = assembly_of(assembly_builder);
    uint32_t count = length_of(FIELD(rt_array *, assembly_builder, "cattrs"));
    memo_key key = {identity, token_make(TABLE_CUSTOM_ATTRIBUTE, count)};
    if (!memo_find(key))
        memo_add(key, (uintptr_t)load_written(write_module((emitter){0}, fill_attributes, assembly_builder), identity));
    return (rt_assembly *)memo_find(key);
}

static void initialize_module(gc_object *builder)
{
    FIELD(rt_assembly *, builder, "_impl") = assembly_of(FIELD(gc_object *, builder, "assemblyb"));
    FIELD(_Atomic uint32_t *, builder, "dynamic_image") = rt_allocate(vm_world, 1, sizeof(uint32_t));
}

/* Running. */

/* With a piece's number, the key of its TypeBuilder. */
static const char builders_key;

const char *piece_name(const gc_object *builder)
{
    enum { LONGEST_STEM = 64 };
    static _Atomic uint32_t piece_count;
    bool is_type = is_class(builder, "TypeBuilder");
    memo_key key = is_type ? token_key(FIELD(gc_object *, builder, "pmodule"), builder_token(builder, TABLE_ASSEMBLY))
                           : (memo_key){FIELD(rt_method *, builder, "mhandle"), MEMO_PIECE_NAME};
    if (!memo_find(key)) {
        uint32_t number = ++piece_count;
        char *stem =
            vm_string_to_text(is_type ? FIELD(rt_string *, builder, "tname") : FIELD(rt_string *, builder, "name"));
        for (char *at = stem; *at; at++)
            *at = isalnum((unsigned char)*at) ? *at : '_';
        size_t size_bytes = strnlen(stem, LONGEST_STEM) + sizeof "@4294967295";
        char *name = rt_allocate(vm_world, size_bytes, 1);
        (void)snprintf(name, size_bytes, "%.*s@%u", LONGEST_STEM, stem, number);
        if (is_type)
            memo_add_object((memo_key){&builders_key, number}, (gc_object *)builder);
        memo_add(key, (uintptr_t)name);
    }
    return (const char *)memo_find(key);
}

rt_assembly *request_piece(rt_assembly *requester, md_token reference)
{
    const char *number = strrchr(image_string(requester->image, COLUMN_ASSEMBLY_REF_NAME, token_row(reference)), '@');
    gc_object *builder = number ? memo_find_object((memo_key){&builders_key, strtoul(number + 1, NULL, 10)}) : NULL;
    if (!builder)
        return NULL;
    rt_string *name = (rt_string *)call_getter(builder, CORE_METHOD("System.Type", "get_FullName"));
    raise_type_resolve_event(name);
    if (!FIELD(gc_object *, builder, "created"))
        vm_throw_new("System.TypeLoadException", "The type %s is used before TypeBuilder.CreateType has made it.",
                     vm_string_to_text(name));
    return type_in(builder)->assembly;
}

void emit_piece_identity(emitter *e, const gc_object *builder)
{
    add_assembly_row(e, module_add_string(e->module, piece_name(builder)), (rt_version){0}, 0, 0);
}

static const char *joined(const char *folder, const char *name, const char *extension)
{
    buffer path = {0};
    buffer_printf(&path, "%s%s%s%s", folder, *folder ? "/" : "", name, extension);
    return vm_string_to_text(finish_string(&path));
}

void keep_piece(const gc_object *builder, written_module written)
{
    const char *folder = current_program.emitted_folder;
    if (!folder)
        return;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        vm_throw_new("System.IO.IOException", "Cannot make the folder %s: %s", folder, strerror(errno));
    write_emitted_file(joined(folder, piece_name(builder), ".dll"), written.image);
    if (written.symbols)
        write_emitted_file(joined(folder, piece_name(builder), ".pdb"), written.symbols);
}

static void fill_piece(emitter *e, gc_object *type_builder)
{
    emit_piece_identity(e, type_builder);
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
    enum { PLACEHOLDER_ROW = 0xFFFFFF }; /* of an empty type that each ModuleBuilder makes for itself */
    gc_object *module_builder = FIELD(gc_object *, builder, "pmodule");
    emitter e = {.module_builder = module_builder, .symbol_file_name = joined("", piece_name(builder), ".pdb")};
    written_module written = write_module(e, fill_piece, builder);
    if (token_row(builder_token(builder, TABLE_TYPE_DEF)) != PLACEHOLDER_ROW)
        keep_piece(builder, written);
    rt_assembly *piece = load_written(written, FIELD(rt_assembly *, module_builder, "_impl"));
    memo_add_object((memo_key){piece, MEMO_MODULE}, module_builder);

    md_token last = token_make(TABLE_TYPE_DEF, image_row_count(piece->image, TABLE_TYPE_DEF));
    rt_type *type = require_type(rt_type_from_token(piece, last, (rt_context){0}));
    memo_add_object((memo_key){type, MEMO_BUILDER}, builder);
    link_members(builder, type);
    return type_object(type);
}

gc_object *find_created_type(const gc_object *assembly_builder, rt_string *name, bool throws, bool ignores_case)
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

/* The steps that do nothing keep Mono's own image up to date as it is built. Here nothing is written before the end. */
const native builder_natives[] = {
    CLASS("System.Reflection.Emit.AssemblyBuilder"),
    NATIVE("basic_init", initialize_assembly),
    NATIVE("GetType(String,Boolean,Boolean)", find_created_type),
    NATIVE("UpdateNativeCustomAttributes", do_nothing),

    CLASS("System.Reflection.Emit.ModuleBuilder"),
    NATIVE("basic_init", initialize_module),
    NATIVE("getToken", new_builder_token),
    NATIVE("getUSIndex", new_builder_token),
    NATIVE("RegisterToken", register_token),
    NATIVE("GetRegisteredToken", registered_object),
    NATIVE("getMethodToken", new_vararg_token),
    NATIVE("set_wrappers_type", do_nothing),

    CLASS("System.Reflection.Emit.SignatureHelper"),
    NATIVE("get_signature_local", locals_signature),
    NATIVE("get_signature_field", field_signature),

    CLASS("System.Reflection.Emit.TypeBuilder"),
    NATIVE("create_runtime_class", create_type),

    CLASS("System.Reflection.Emit.EnumBuilder"),
    NATIVE("setup_enum_type", do_nothing),
    END_OF_NATIVES,
};
