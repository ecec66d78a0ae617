/* The QCalls with which ModuleBuilder gets tokens for what its IL and signatures refer to. Asking twice gives one
 * token. */
#include "dotnet/emit/rows.h"
#include "dotnet/natives.h"

typedef struct importer {
    rt_assembly *module, *source;
    image *img; /* the module's */
} importer;

static uint32_t copy_string(const importer *im, column_id column, uint32_t row)
{
    return dotnet_add_text(im->img, image_string(im->source->image, column, row));
}

/* Copies the identity in an Assembly or AssemblyRef row, whose columns are alike from `major` on. Assemblies can have
 * the same identity, so the cell for a hash tells apart those that are bound already. */
static md_token add_assembly_reference(const importer *im, column_id major, uint32_t row, const rt_assembly *target)
{
    enum { MINOR = 1, BUILD, REVISION, FLAGS, PUBLIC_KEY, NAME, CULTURE };
    const image *from = im->source->image;
    uint32_t key = image_add_blob(im->img, image_blob(from, major + PUBLIC_KEY, row));
    uint32_t flags = image_cell(from, major + FLAGS, row) & (ASSEMBLY_ATTR_PUBLIC_KEY | ASSEMBLY_ATTR_RETARGETABLE);
    if (major == COLUMN_ASSEMBLY_MAJOR)
        flags = (flags & ASSEMBLY_ATTR_RETARGETABLE) | (key ? ASSEMBLY_ATTR_PUBLIC_KEY : 0);
    uint32_t distinction = image_add_blob(im->img, (byte_span){(const uint8_t *)&target, sizeof(uintptr_t)});
    return image_intern_row(im->img, TABLE_ASSEMBLY_REF,
                            CELLS(image_cell(from, major, row), image_cell(from, major + MINOR, row),
                                  image_cell(from, major + BUILD, row), image_cell(from, major + REVISION, row), flags,
                                  key, copy_string(im, major + NAME, row), copy_string(im, major + CULTURE, row),
                                  distinction));
}

/* The scope for the top-level types of `target`. The reference is bound at once, since its name may not find it. */
static md_token scope_of(rt_assembly *module, rt_assembly *target)
{
    target = target->manifest;
    if (target == module)
        return token_make(TABLE_MODULE, 1);
    md_token reference;
    {
        RT_GROWTH_SCOPE(img, module);
        reference = add_assembly_reference(&(importer){module, target, img}, COLUMN_ASSEMBLY_MAJOR, 1, target);
    }
    rt_bind_reference(module, reference, target);
    return reference;
}

static md_token import_token(const void *context, md_token token);

static md_token import_scope(const importer *im, md_token scope)
{
    if (token_table(scope) == TABLE_TYPE_REF)
        return import_token(im, scope);
    if (token_table(scope) != TABLE_ASSEMBLY_REF)
        return scope_of(im->module, im->source);
    rt_assembly *target = rt_load_reference(im->source, scope);
    return target ? scope_of(im->module, target)
                  : add_assembly_reference(im, COLUMN_ASSEMBLY_REF_MAJOR, token_row(scope), NULL);
}

static uint32_t import_signature(const importer *im, column_id column, uint32_t row)
{
    buffer mapped = {0};
    signature_map_tokens(&mapped, image_blob(im->source->image, column, row), column == COLUMN_TYPE_SPEC_SIGNATURE,
                         (token_mapper){import_token, im});
    uint32_t blob = image_add_blob(im->img, buffer_span(&mapped, 0));
    buffer_free(&mapped);
    return blob;
}

/* Gives the module's token for a type's token in the source. It goes by names, since the type may not be created yet.
 */
static md_token import_token(const void *context, md_token token)
{
    static _Thread_local uint32_t depth; /* damaged metadata can nest a type in itself */
    const importer *im = context;
    const image *from = im->source->image;
    uint32_t row = token_row(token);
    if (im->source == im->module)
        return token;
    if (depth == SIGNATURE_MAX_DEPTH)
        return 0;

    depth++;
    md_token imported;
    if (token_table(token) == TABLE_TYPE_SPEC) {
        imported =
            image_intern_row(im->img, TABLE_TYPE_SPEC, CELLS(import_signature(im, COLUMN_TYPE_SPEC_SIGNATURE, row)));
    } else {
        bool is_reference = token_table(token) == TABLE_TYPE_REF;
        column_id name = is_reference ? COLUMN_TYPE_REF_NAME : COLUMN_TYPE_DEF_NAME;
        uint32_t nesting = is_reference ? 0 : image_find(from, COLUMN_NESTED_CLASS_NESTED, token);
        md_token scope = is_reference ? import_scope(im, image_token(from, COLUMN_TYPE_REF_SCOPE, row))
                         : nesting    ? import_token(im, image_token(from, COLUMN_NESTED_CLASS_ENCLOSING, nesting))
                                      : scope_of(im->module, im->source);
        imported = image_intern_row(im->img, TABLE_TYPE_REF,
                                    CELLS(scope, copy_string(im, name, row), copy_string(im, name + 1, row)));
    }
    depth--;
    return imported;
}

/* Reflection puts a backslash before the characters that mean something in a type's name. */
static char *unescaped(char *name)
{
    char *out = name;
    for (const char *in = name; *in; in++) {
        in += in[0] == '\\' && in[1];
        *out++ = *in;
    }
    *out = '\0';
    return name;
}

/* A compiler may put dots in a nested type's name, where they do not end a namespace. */
static rt_type *find_dotted_nested_type(rt_assembly *module, md_token enclosing, const char *name)
{
    rt_type *outer = enclosing && strchr(name, '.') ? rt_type_from_token(module, enclosing, (rt_context){0}) : NULL;
    return outer ? rt_find_nested_type(outer, name) : NULL;
}

/* `enclosing` is what this returned for the type that encloses this one, or 0. */
static md_token get_type_reference(rt_assembly *module, const uint16_t *full_name, rt_assembly *source,
                                   md_token enclosing)
{
    const char *text = unescaped(text_of_utf16(full_name));
    RT_GROWTH_SCOPE(img, module);
    const rt_type *dotted = find_dotted_nested_type(module, enclosing, text);
    if (dotted)
        return import_token(&(importer){module, dotted->assembly, img}, dotted->token);
    type_name_cells name = dotnet_add_type_name(img, text);
    const char *strings = (const char *)img->strings.bytes;
    md_token definition =
        source == module ? rt_find_type_row(module, enclosing, strings + name.name_space, strings + name.name) : 0;
    if (definition)
        return definition;
    md_token scope = token_row(enclosing) ? enclosing : scope_of(module, source);
    return image_intern_row(img, TABLE_TYPE_REF, CELLS(scope, name.name, name.name_space));
}

/* `member` is a Field or MethodDef of `source`. */
static md_token get_member_reference(rt_assembly *module, rt_assembly *source, md_token parent, md_token member)
{
    RT_GROWTH_SCOPE(img, module);
    importer im = {module, source, img};
    column_id name = token_table(member) == TABLE_FIELD ? COLUMN_FIELD_NAME : COLUMN_METHOD_DEF_NAME;
    return image_intern_row(
        img, TABLE_MEMBER_REF,
        CELLS(parent, copy_string(&im, name, token_row(member)), import_signature(&im, name + 1, token_row(member))));
}

/* A member of the module itself needs no reference, unless its type is an instantiation. */
static md_token refer_to_member(rt_assembly *module, md_token parent, const rt_type *owner, md_token member)
{
    if (owner->assembly == module && !owner->argument_count)
        return member;
    return get_member_reference(module, owner->assembly, parent, member);
}

static md_token get_method_reference(rt_assembly *module, md_token parent, const rt_method *method)
{
    if (!method->token)
        vm_throw_default("System.NotSupportedException");
    return refer_to_member(module, parent, method->owner, method->token);
}

static md_token get_field_reference(rt_assembly *module, md_token parent, const rt_type *owner, md_token field)
{
    return refer_to_member(module, parent, owner, field);
}

static md_token get_reference_by_signature(rt_assembly *module, md_token parent, const uint16_t *name,
                                           const uint8_t *signature, uint32_t signature_bytes)
{
    const char *text = text_of_utf16(name);
    RT_GROWTH_SCOPE(img, module);
    uint32_t blob = image_add_blob(img, (byte_span){signature, signature_bytes});
    return image_intern_row(img, TABLE_MEMBER_REF, CELLS(parent, dotnet_add_text(img, text), blob));
}

static md_token get_type_specification(rt_assembly *module, const uint8_t *signature, uint32_t signature_bytes)
{
    RT_GROWTH_SCOPE(img, module);
    return image_intern_row(img, TABLE_TYPE_SPEC, CELLS(image_add_blob(img, (byte_span){signature, signature_bytes})));
}

static md_token get_method_specification(rt_assembly *module, md_token method, const uint8_t *signature,
                                         uint32_t signature_bytes)
{
    RT_GROWTH_SCOPE(img, module);
    return image_intern_row(img, TABLE_METHOD_SPEC,
                            CELLS(method, image_add_blob(img, (byte_span){signature, signature_bytes})));
}

static md_token get_signature_token(rt_assembly *module, const uint8_t *signature, uint32_t signature_bytes)
{
    RT_GROWTH_SCOPE(img, module);
    return image_intern_row(img, TABLE_STANDALONE_SIG,
                            CELLS(image_add_blob(img, (byte_span){signature, signature_bytes})));
}

static md_token get_string_token(rt_assembly *module, const uint8_t *utf16, uint32_t length)
{
    md_token token = 0;
    if (length < COMPRESSED_MAX / sizeof(uint16_t)) {
        RT_GROWTH_SCOPE(img, module);
        token = image_add_user_string(img, (byte_span){utf16, length * sizeof(uint16_t)});
    }
    if (!token)
        vm_throw_new("System.Runtime.InteropServices.COMException",
                     "No logical space left to create more user strings.");
    return token;
}

const native dotnet_emitted_reference_natives[] = {
    QCALL("ModuleBuilder_GetTypeRef", get_type_reference),
    QCALL("ModuleBuilder_GetMemberRef", get_member_reference),
    QCALL("ModuleBuilder_GetMemberRefOfMethodInfo", get_method_reference),
    QCALL("ModuleBuilder_GetMemberRefOfFieldInfo", get_field_reference),
    QCALL("ModuleBuilder_GetMemberRefFromSignature", get_reference_by_signature),
    QCALL("ModuleBuilder_GetArrayMethodToken", get_reference_by_signature),
    QCALL("ModuleBuilder_GetTokenFromTypeSpec", get_type_specification),
    QCALL("TypeBuilder_DefineMethodSpec", get_method_specification),
    QCALL("TypeBuilder_GetTokenFromSig", get_signature_token),
    QCALL("ModuleBuilder_GetStringConstant", get_string_token),
    END_OF_NATIVES,
};
