/* Module: its types, and what its tokens mean. */
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

enum { GLOBAL_TYPE_ROW = 1 };

static rt_type *type_at(rt_assembly *assembly, uint32_t row)
{
    return require_type(rt_type_from_token(assembly, token_make(TABLE_TYPE_DEF, row), (rt_context){0}));
}

static bool is_exported(const rt_type *type)
{
    uint32_t visibility = type->attributes & TYPE_ATTR_VISIBILITY_MASK;
    const rt_type *enclosing = rt_enclosing_type(type);
    return enclosing ? visibility == TYPE_ATTR_NESTED_PUBLIC && is_exported(enclosing) : visibility == TYPE_ATTR_PUBLIC;
}

typedef struct type_listing {
    rt_assembly *module;
    uint32_t row;
    rt_array *types, *failures;
    size_t type_count, failure_count;
} type_listing;

static void list_type(void *context)
{
    type_listing *listing = context;
    set_element(listing->types, listing->type_count, type_object(type_at(listing->module, listing->row)));
}

/* `modules` ends with NULL. If a type cannot be loaded, the exception has the list, with a null for that one. */
static rt_array *list_types(rt_assembly *const *modules, bool only_exported)
{
    uint32_t row_count = 0;
    for (size_t i = 0; modules[i]; i++)
        row_count += image_row_count(modules[i]->image, TABLE_TYPE_DEF);
    type_listing at = {.types = new_object_array(row_count), .failures = new_object_array(row_count)};
    while ((at.module = *modules++)) {
        for (at.row = GLOBAL_TYPE_ROW + 1; at.row <= image_row_count(at.module->image, TABLE_TYPE_DEF); at.row++) {
            if (only_exported && !is_exported(type_at(at.module, at.row)))
                continue;
            gc_object *failure = vm_try(list_type, &at);
            if (failure)
                set_element(at.failures, at.failure_count++, failure);
            at.type_count++;
        }
    }
    rt_array *types = first_items(at.types, at.type_count, CORE_TYPE("System.Type"));
    if (!at.failure_count)
        return types;
    rt_array *failures = first_items(at.failures, at.failure_count, rt_core_type(vm_world, RT_CORE_EXCEPTION));
    vm_throw(vm_construct(CORE_METHOD("System.Reflection.ReflectionTypeLoadException", ".ctor(Type[],Exception[])"),
                          (void *[]){&types, &failures}));
}

static rt_array *get_module_types(rt_assembly *module)
{
    return list_types((rt_assembly *[]){module, NULL}, false);
}

static rt_array *get_assembly_types(const gc_object *assembly, bool only_exported)
{
    return list_types(modules_of(assembly_of(assembly)), only_exported);
}

static uint32_t get_stream_version(const rt_assembly *module)
{
    return (uint32_t)module->image->tables_major << 16 | module->image->tables_minor;
}

/* As for any module that Windows did not load. */
static intptr_t get_instance_handle(void)
{
    return -1;
}

static gc_object *get_global_type(rt_assembly *assembly)
{
    return type_object(type_at(assembly, GLOBAL_TYPE_ROW));
}

static md_token get_token(void)
{
    return token_make(TABLE_MODULE, 1);
}

static void get_version_id(const rt_assembly *assembly, rt_array *bytes)
{
    byte_span id = image_guid(assembly->image, COLUMN_MODULE_MVID, 1);
    if (id.size)
        memcpy(bytes->data, id.bytes, id.size);
}

static void get_image_kind(const rt_assembly *assembly, uint32_t *kinds, uint32_t *machine)
{
    enum { KIND_IL_ONLY = 1, KIND_NEEDS_32_BITS = 2, KIND_64_BITS = 4 };
    const pe_settings *settings = &assembly->image->settings;
    *kinds = (settings->cli_flags & (KIND_IL_ONLY | KIND_NEEDS_32_BITS)) | (settings->is_64_bit ? KIND_64_BITS : 0);
    *machine = settings->machine;
}

/* Tokens. A failure gives null, with one of System.Reflection.ResolveTokenError. */

typedef enum token_error { TOKEN_OUT_OF_RANGE, TOKEN_BAD_TABLE, TOKEN_OTHER_ERROR } token_error;

/* A context is a type and a method, so the arguments are lent to stand-ins that have them as their own. */
static rt_member resolve(rt_assembly *assembly, md_token token, const rt_array *type_arguments,
                         const rt_array *method_arguments, token_error *error)
{
    rt_member member = {0};
    *error = TOKEN_OUT_OF_RANGE;
    if (!image_has_token(assembly->image, token))
        return member;
    rt_type type = {0};
    rt_method method = {.owner = &type};
    if (type_arguments) {
        type.arguments = (rt_type **)type_arguments->data;
        type.argument_count = (uint32_t)type_arguments->length;
    }
    if (method_arguments) {
        method.arguments = (rt_type **)method_arguments->data;
        method.argument_count = (uint32_t)method_arguments->length;
    }
    bool is_found;
    require((is_found = rt_member_from_token(assembly, token, (rt_context){&type, &method}, &member)) ||
            rt_last_error().kind == RT_BAD_IMAGE);
    *error = is_found ? TOKEN_BAD_TABLE : TOKEN_OTHER_ERROR;
    return member;
}

static rt_type *resolve_type(rt_assembly *assembly, md_token token, const rt_array *type_arguments,
                             const rt_array *method_arguments, token_error *error)
{
    return resolve(assembly, token, type_arguments, method_arguments, error).type;
}

static rt_method *resolve_method(rt_assembly *assembly, md_token token, const rt_array *type_arguments,
                                 const rt_array *method_arguments, token_error *error)
{
    return resolve(assembly, token, type_arguments, method_arguments, error).method;
}

static rt_field *resolve_field(rt_assembly *assembly, md_token token, const rt_array *type_arguments,
                               const rt_array *method_arguments, token_error *error)
{
    return resolve(assembly, token, type_arguments, method_arguments, error).field;
}

static gc_object *resolve_member(rt_assembly *assembly, md_token token, const rt_array *type_arguments,
                                 const rt_array *method_arguments, token_error *error)
{
    rt_member member = resolve(assembly, token, type_arguments, method_arguments, error);
    return member.field  ? field_object(member.field, NULL)
           : member.type ? type_object(member.type)
                         : method_object(member.method, NULL);
}

static rt_string *resolve_string(const rt_assembly *assembly, md_token token, token_error *error)
{
    bool is_string = token_table(token) == TABLE_USER_STRING;
    byte_span utf16 = is_string ? image_user_string(assembly->image, token) : (byte_span){0};
    *error = is_string ? TOKEN_OUT_OF_RANGE : TOKEN_BAD_TABLE;
    return utf16.bytes ? string_from_span(utf16) : NULL;
}

static rt_array *resolve_signature(const rt_assembly *assembly, md_token token, token_error *error)
{
    static const column_id columns[] = {COLUMN_FIELD_SIGNATURE, COLUMN_METHOD_DEF_SIGNATURE,
                                        COLUMN_MEMBER_REF_SIGNATURE, COLUMN_STANDALONE_SIG_SIGNATURE,
                                        COLUMN_TYPE_SPEC_SIGNATURE};
    *error = image_has_token(assembly->image, token) ? TOKEN_BAD_TABLE : TOKEN_OUT_OF_RANGE;
    for (size_t i = 0; i < COUNT_OF(columns) && *error == TOKEN_BAD_TABLE; i++) {
        if (column_infos[columns[i]].table == token_table(token)) {
            byte_span blob = image_blob(assembly->image, columns[i], token_row(token));
            return new_byte_array(blob.bytes, blob.size);
        }
    }
    return NULL;
}

const native module_natives[] = {
    CLASS("System.Reflection.RuntimeModule"),
    NATIVE("InternalGetTypes", get_module_types),
    NATIVE("GetMDStreamVersion", get_stream_version),
    NATIVE("GetHINSTANCE(IntPtr)", get_instance_handle),
    NATIVE("GetGlobalType", get_global_type),
    NATIVE("get_MetadataToken(Module)", get_token),
    NATIVE("GetPEKind(IntPtr,PortableExecutableKinds&,ImageFileMachine&)", get_image_kind),
    NATIVE("GetGuidInternal", get_version_id),
    NATIVE("ResolveTypeToken", resolve_type),
    NATIVE("ResolveMethodToken", resolve_method),
    NATIVE("ResolveFieldToken", resolve_field),
    NATIVE("ResolveMemberToken", resolve_member),
    NATIVE("ResolveStringToken", resolve_string),
    NATIVE("ResolveSignature(IntPtr,Int32,ResolveTokenError&)", resolve_signature),

    CLASS("System.Reflection.Assembly"),
    NATIVE("GetTypes(Boolean)", get_assembly_types),
    END_OF_NATIVES,
};
