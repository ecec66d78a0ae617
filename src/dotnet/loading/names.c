#include "dotnet/loading/names.h"

#include "base/digest.h"
#include "dotnet/natives.h"

#include <strings.h>

#define ASSEMBLY_NAME "System.Reflection.AssemblyName"

enum { TOKEN_BYTES = 8 };

/* Assembly and AssemblyRef have the same run of columns, from the major version to the culture. */
static assembly_identity read_identity(const image *img, column_id major, uint32_t row)
{
#define COLUMN(name) (column_id)(major + COLUMN_ASSEMBLY_##name - COLUMN_ASSEMBLY_MAJOR)
#define PART(name) (uint16_t) image_cell(img, COLUMN(name), row)
    return (assembly_identity){
        .wanted = {image_string(img, COLUMN(NAME), row),
                   image_string(img, COLUMN(CULTURE), row),
                   {PART(MAJOR), PART(MINOR), PART(BUILD), PART(REVISION)}},
        .key = image_blob(img, COLUMN(PUBLIC_KEY), row),
        .flags = image_cell(img, COLUMN(FLAGS), row),
    };
#undef PART
#undef COLUMN
}

assembly_identity dotnet_identity_of_image(const image *img)
{
    assembly_identity identity = read_identity(img, COLUMN_ASSEMBLY_MAJOR, 1);
    if (identity.key.size)
        identity.flags |= ASSEMBLY_ATTR_PUBLIC_KEY;
    return identity;
}

assembly_identity dotnet_identity_of_reference(const image *img, uint32_t row)
{
    return read_identity(img, COLUMN_ASSEMBLY_REF_MAJOR, row);
}

assembly_identity dotnet_identity_in_parts(const name_parts *parts)
{
    const char *culture = parts->culture ? text_of_utf16(parts->culture) : "";
    return (assembly_identity){
        .wanted = {parts->name ? text_of_utf16(parts->name) : "", strcasecmp(culture, "neutral") == 0 ? "" : culture,
                   parts->version},
        .key = {new_byte_array(parts->key, (size_t)parts->key_bytes)->data, (uint32_t)parts->key_bytes},
        .flags = parts->flags,
    };
}

/* ParseAsAssemblySpec calls this with what it has parsed. */
static void take_parts(const name_parts *parts, assembly_identity *identity)
{
    *identity = dotnet_identity_in_parts(parts);
}

assembly_identity dotnet_parse_identity(const rt_string *display_name)
{
    assembly_identity identity;
    CORE_FUNCTION(ASSEMBLY_NAME, "ParseAsAssemblySpec", void, const uint16_t *, assembly_identity *)
    (display_name->chars, &identity);
    return identity;
}

static void add_quoted(buffer *out, const char *text)
{
    static const char blanks[] = " \t\r\n";
    bool needs_quotes =
        *text && (strchr(blanks, *text) || strchr(blanks, text[strlen(text) - 1]) || strpbrk(text, "\"'"));
    buffer_add_text(out, needs_quotes ? "\"" : "");
    for (; *text; text++) {
        if (strchr("\\,='\"\t\r\n", *text))
            buffer_add_u8(out, '\\');
        buffer_add_u8(out, *text == '\t' ? 't' : *text == '\r' ? 'r' : *text == '\n' ? 'n' : (uint8_t)*text);
    }
    buffer_add_text(out, needs_quotes ? "\"" : "");
}

/* II.6.2.1.3: a key's token is the end of its SHA-1, reversed. */
static void add_token(buffer *out, const assembly_identity *identity)
{
    uint8_t digest[DIGEST_SHA1_BYTES];
    byte_span key = identity->key;
    if (!key.size) {
        buffer_add_text(out, "null");
    } else if (identity->flags & ASSEMBLY_ATTR_PUBLIC_KEY && digest_sha1(key.bytes, key.size, digest)) {
        for (size_t i = 1; i <= TOKEN_BYTES; i++)
            buffer_printf(out, "%02x", digest[DIGEST_SHA1_BYTES - i]);
    } else {
        for (size_t i = 0; i < key.size; i++)
            buffer_printf(out, "%02x", key.bytes[i]);
    }
}

rt_string *dotnet_display_name(const assembly_identity *identity)
{
    buffer text = {0};
    rt_version version = identity->wanted.version;
    add_quoted(&text, identity->wanted.name);
    if (version.major != ANY_VERSION)
        buffer_printf(&text, ", Version=%u.%u.%u.%u", version.major, version.minor, version.build, version.revision);
    buffer_add_text(&text, ", Culture=");
    add_quoted(&text, *identity->wanted.culture ? identity->wanted.culture : "neutral");
    buffer_add_text(&text, ", PublicKeyToken=");
    add_token(&text, identity);
    if (identity->flags & ASSEMBLY_ATTR_RETARGETABLE)
        buffer_add_text(&text, ", Retargetable=Yes");
    if (identity->flags & ASSEMBLY_ATTR_WINDOWS_RUNTIME)
        buffer_add_text(&text, ", ContentType=WindowsRuntime");
    return finish_string(&text);
}

rt_string *dotnet_display_name_of(rt_assembly *assembly)
{
    memo_key key = {assembly->manifest, MEMO_SIMPLE_NAME};
    gc_object *known = memo_find_object(key);
    if (known)
        return (rt_string *)known;
    assembly_identity identity = dotnet_identity_of_image(assembly->manifest->image);
    return (rt_string *)memo_add_object(key, &dotnet_display_name(&identity)->header);
}

gc_object *dotnet_new_assembly_name(const assembly_identity *identity)
{
    name_parts parts = {
        .name = vm_string_from_text(identity->wanted.name)->chars,
        .version = identity->wanted.version,
        .culture = vm_string_from_text(identity->wanted.culture)->chars,
        .key = identity->key.size ? identity->key.bytes : (const uint8_t *)"",
        .key_bytes = (int32_t)identity->key.size,
        .flags = identity->flags,
    };
    return vm_construct(CORE_METHOD(ASSEMBLY_NAME, ".ctor(NativeAssemblyNameParts*)"),
                        (void *[]){&(name_parts *){&parts}});
}

const native dotnet_assembly_name_natives[] = {
    QCALL("AssemblyName_InitializeAssemblySpec", take_parts),
    END_OF_NATIVES,
};
