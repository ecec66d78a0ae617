/* Module: its types, and what its tokens mean. */
#include "corlib/natives.h"
#include "corlib/reflection.h"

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

static rt_array *list_types(rt_assembly *assembly, bool only_exported)
{
    uint32_t row_count = image_row_count(assembly->image, TABLE_TYPE_DEF), count = 0;
    rt_type **types = new_scratch(row_count * sizeof(rt_type *));
    for (uint32_t row = GLOBAL_TYPE_ROW + 1; row <= row_count; row++) {
        rt_type *type = type_at(assembly, row);
        if (!only_exported || is_exported(type))
            types[count++] = type;
    }
    return type_vector(types, count);
}

static rt_array *get_module_types(rt_assembly *assembly)
{
    return list_types(assembly, false);
}

static rt_array *get_assembly_types(const gc_object *assembly, bool only_exported)
{
    return list_types(assembly_of(assembly), only_exported);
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
    bool is_found = rt_member_from_token(assembly, token, (rt_context){&type, &method}, &member);
    require(is_found || rt_last_error().kind == RT_BAD_IMAGE);
    *error = is_found ? TOKEN_BAD_TABLE : TOKEN_OTHER_ERROR;
    return member;
}

#define DEFINE_RESOLVER(result, name, expression)                                              \
    static result *name(rt_assembly *assembly, md_token token, const rt_array *type_arguments, \
                        const rt_array *method_arguments, token_error *error)                  \
    {                                                                                          \
        rt_member member = resolve(assembly, token, type_arguments, method_arguments, error);  \
        return expression;                                                                     \
    }

DEFINE_RESOLVER(rt_type, resolve_type, member.type)
DEFINE_RESOLVER(rt_method, resolve_method, member.method)
DEFINE_RESOLVER(rt_field, resolve_field, member.field)
DEFINE_RESOLVER(gc_object, resolve_member,
                member.field  ? field_object(member.field, NULL)
                : member.type ? type_object(member.type)
                              : method_object(member.method, NULL))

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
            return new_byte_vector(blob.bytes, blob.size);
        }
    }
    return NULL;
}

const native module_natives[] = {
    CLASS("System.Reflection.RuntimeModule"),
    NATIVE("InternalGetTypes", get_module_types),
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
