/* AssemblyName: names from metadata and from text, and loading by name. */
#include "base/digest.h"
#include "mono/memo_details.h"
#include "mono/natives.h"
#include "mono/reflection/assemblies.h"
#include "mono/reflection/reflection.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum { TOKEN_BYTES = PUBLIC_KEY_TOKEN_BYTES, RETARGETABLE = 0x100 };

/* System.Reflection.ProcessorArchitecture. */
enum { ARCHITECTURE_ANY = 1, ARCHITECTURE_X86 = 2, ARCHITECTURE_AMD64 = 4 };

/* Mono.MonoAssemblyName. It owns its name and culture, which are on the C heap. */
typedef struct native_name {
    char *name, *culture;
    const uint8_t *hash, *public_key; /* the key is a blob, with its length first */
    char token[2 * TOKEN_BYTES + 1];  /* in hexadecimal; empty if there is none */
    uint32_t hash_algorithm, hash_bytes, flags;
    rt_version version;
    uint16_t architecture;
} native_name;

static void free_name(native_name *name, bool frees_struct)
{
    free(name->name);
    free(name->culture);
    if (frees_struct)
        free(name);
}

rt_array *sha1_of(rt_array *bytes)
{
    uint8_t digest[DIGEST_SHA1_BYTES];
    if (digest_sha1(bytes->data, (size_t)bytes->length, digest))
        return new_byte_array(digest, sizeof digest);
    /* ilk32 has only the class library's SHA-1. */
    gc_object *sha1 = vm_construct(CORE_METHOD("System.Security.Cryptography.SHA1Internal", ".ctor"), NULL);
    vm_invoke(CORE_METHOD("System.Security.Cryptography.SHA1Internal", "HashCore"), sha1,
              (void *[]){&bytes, &(int32_t){0}, &(int32_t){bytes->length}}, NULL);
    vm_invoke(CORE_METHOD("System.Security.Cryptography.SHA1Internal", "HashFinal"), sha1, NULL, &bytes);
    return bytes;
}

void compute_key_token(uint8_t *token, const uint8_t *key, int32_t key_bytes)
{
    const rt_array *bytes = sha1_of(new_byte_array(key, (size_t)key_bytes));
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        token[i] = bytes->data[DIGEST_SHA1_BYTES - 1 - i];
}

static void spell_token(const uint8_t *token, char *text)
{
    for (size_t i = 0; i < TOKEN_BYTES; i++)
        (void)snprintf(text + 2 * i, 3, "%02x", token[i]);
}

/* From metadata. Assembly and AssemblyRef have the same run of columns, from the major version to the culture. */

static void read_name(const image *img, column_id major, uint32_t row, native_name *out)
{
#define COLUMN(major, name) (column_id)((major) + COLUMN_ASSEMBLY_##name - COLUMN_ASSEMBLY_MAJOR)
    *out = (native_name){
        .flags = image_cell(img, COLUMN(major, FLAGS), row),
        .version = {image_cell(img, COLUMN(major, MAJOR), row), image_cell(img, COLUMN(major, MINOR), row),
                    image_cell(img, COLUMN(major, BUILD), row), image_cell(img, COLUMN(major, REVISION), row)},
    };
    byte_span key = image_blob(img, COLUMN(major, PUBLIC_KEY), row);
    uint8_t token[TOKEN_BYTES];
    if (key.size == TOKEN_BYTES) {
        memcpy(token, key.bytes, TOKEN_BYTES);
    } else if (key.size) {
        compute_key_token(token, key.bytes, (int32_t)key.size);
        out->public_key = img->blobs.bytes + image_cell(img, COLUMN(major, PUBLIC_KEY), row);
    }
    if (key.size)
        spell_token(token, out->token);
    out->name = strdup(image_string(img, COLUMN(major, NAME), row));
    out->culture = strdup(image_string(img, COLUMN(major, CULTURE), row));
#undef COLUMN
}

static void read_own_name(const image *img, native_name *out)
{
    read_name(img, COLUMN_ASSEMBLY_MAJOR, 1, out);
    out->hash_algorithm = image_cell(img, COLUMN_ASSEMBLY_HASH_ALGORITHM, 1);
    out->architecture = img->settings.is_64_bit                        ? ARCHITECTURE_AMD64
                        : img->settings.cli_flags & CLI_32BIT_REQUIRED ? ARCHITECTURE_X86
                                                                       : ARCHITECTURE_ANY;
}

static const native_name *get_native_name(const rt_assembly *assembly)
{
    memo_key key = {assembly, MEMO_NATIVE_NAME};
    if (!memo_find(key)) {
        native_name *name = rt_allocate(vm_world, 1, sizeof *name);
        read_own_name(assembly->image, name);
        memo_add(key, (uintptr_t)name);
    }
    return (const native_name *)memo_find(key);
}

static rt_string *display_name_of(const native_name *name, const char *simple_name)
{
    buffer text = {0};
    buffer_printf(&text, "%s, Version=%u.%u.%u.%u, Culture=%s, PublicKeyToken=%s%s", simple_name, name->version.major,
                  name->version.minor, name->version.build, name->version.revision,
                  *name->culture ? name->culture : "neutral", *name->token ? name->token : "null",
                  name->flags & RETARGETABLE ? ", Retargetable=Yes" : "");
    return finish_string(&text);
}

rt_string *assembly_full_name(rt_assembly *assembly)
{
    return display_name_of(get_native_name(assembly->manifest), assembly->manifest->name);
}

rt_string *reference_full_name(const rt_assembly *assembly, md_token reference)
{
    native_name name;
    read_name(assembly->image, COLUMN_ASSEMBLY_REF_MAJOR, token_row(reference), &name);
    rt_string *text = display_name_of(&name, name.name);
    free_name(&name, false);
    return text;
}

static handle_list *list_references(const gc_object *assembly)
{
    const image *img = assembly_of(assembly)->image;
    handle_list *list = memory_allocate(1, sizeof *list);
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_ASSEMBLY_REF); row++) {
        native_name *name = memory_allocate(1, sizeof *name);
        read_name(img, COLUMN_ASSEMBLY_REF_MAJOR, row, name);
        VEC_PUSH(NULL, list, name);
    }
    return list;
}

/* Loads nothing, since the file may yet be rewritten, or its name wanted for another. */
static void get_name_in_file(const rt_string *path_or_url, native_name *name, rt_string **code_base)
{
    const char *path = path_in_url(path_or_url);
    bool exists = access(path, F_OK) == 0;
    image img;
    const char *problem = image_open_file(&img, path);
    if (problem)
        vm_throw_new(exists ? "System.BadImageFormatException" : "System.IO.FileNotFoundException",
                     "cannot load %s: %s", path, problem);
    bool has_manifest = image_row_count(&img, TABLE_ASSEMBLY);
    if (has_manifest)
        read_own_name(&img, name);
    if (has_manifest && name->public_key) {
        byte_span key = image_blob(&img, COLUMN_ASSEMBLY_PUBLIC_KEY, 1);
        size_t size_bytes = (size_t)(key.bytes + key.size - name->public_key);
        name->public_key = memcpy(rt_allocate(vm_world, size_bytes, 1), name->public_key, size_bytes);
    }
    image_close(&img);
    if (!has_manifest)
        vm_throw_new("System.BadImageFormatException", "%s is a module, with no manifest", path);
    STORE_REFERENCE(code_base, assembly_code_base(&(rt_assembly){.path = path}));
}

/* From text. */

/* Cuts off the text up to `separator`, and returns it without spaces or quotes round it. */
static char *next_part(char **rest, const char *separator)
{
    char *part = strsep(rest, separator);
    part += strspn(part, " \t\"");
    for (char *end = part + strlen(part); end > part && strchr(" \t\"", end[-1]);)
        *--end = '\0';
    return part;
}

bool parse_version(const char *text, rt_version *version)
{
    uint16_t parts[4] = {0};
    size_t count = 0;
    for (char *end; count < COUNT_OF(parts) && isdigit((unsigned char)*text); text = end + (*end == '.')) {
        unsigned long part = strtoul(text, &end, 10);
        if (part > UINT16_MAX)
            return false;
        parts[count++] = (uint16_t)part;
    }
    *version = (rt_version){parts[0], parts[1], parts[2], parts[3]};
    return count >= 2 && !*text;
}

static bool parse_token(const char *text, char *token)
{
    if (strcasecmp(text, "null") == 0)
        return true;
    if (strlen(text) != 2 * TOKEN_BYTES || text[strspn(text, "0123456789abcdefABCDEF")])
        return false;
    memcpy(token, text, 2 * TOKEN_BYTES + 1);
    return true;
}

static bool parse_key(const char *text, char *token_text)
{
    size_t size_bytes = strlen(text) / 2;
    if (strcasecmp(text, "null") == 0)
        return true;
    if (!size_bytes || strspn(text, "0123456789abcdefABCDEF") != 2 * size_bytes || text[2 * size_bytes])
        return false;
    uint8_t *key = new_scratch(size_bytes), token[TOKEN_BYTES];
    for (size_t i = 0; i < size_bytes; i++)
        key[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
    compute_key_token(token, key, (int32_t)size_bytes);
    spell_token(token, token_text);
    return true;
}

/* The name and culture point into `text`, which is cut up. */
static bool parse_in_place(char *text, native_name *out, bool *has_version, bool *has_token)
{
    *out = (native_name){.name = next_part(&text, ",")};
    *has_version = *has_token = false;
    bool is_valid = *out->name && !strchr(out->name, '=');
    while (is_valid && text) {
        char *setting = next_part(&text, ",");
        const char *key = next_part(&setting, "=");
        if (!setting)
            return false;
        char *value = next_part(&setting, "=");
        if (strcasecmp(key, "Version") == 0)
            is_valid = *has_version = parse_version(value, &out->version);
        else if (strcasecmp(key, "PublicKeyToken") == 0)
            is_valid = *has_token = parse_token(value, out->token);
        else if (strcasecmp(key, "PublicKey") == 0)
            is_valid = *has_token = parse_key(value, out->token);
        else if (strcasecmp(key, "Culture") == 0)
            out->culture = strcasecmp(value, "neutral") == 0 ? value + strlen(value) : value;
        else if (strcasecmp(key, "Retargetable") == 0 && strcasecmp(value, "yes") == 0)
            out->flags |= RETARGETABLE;
    }
    return is_valid;
}

/* The text is the class library's own copy. */
static bool parse_name(char *text, native_name *out, bool *has_version, bool *has_token)
{
    if (!parse_in_place(text, out, has_version, has_token))
        return false;
    out->name = strdup(out->name);
    out->culture = out->culture ? strdup(out->culture) : NULL;
    return true;
}

bool parse_display_name(const rt_string *display_name, wanted_assembly *out)
{
    native_name name;
    bool has_version, has_token;
    bool is_valid = parse_in_place(vm_string_to_text(display_name), &name, &has_version, &has_token);
    *out = (wanted_assembly){name.name, name.culture ? name.culture : "", name.version};
    return is_valid;
}

const native assembly_name_natives[] = {
    CLASS("System.Reflection.AssemblyName"),
    NATIVE("ParseAssemblyName", parse_name),
    NATIVE("GetNativeName", get_native_name),
    NATIVE("get_public_token", compute_key_token),

    CLASS("System.Reflection.Assembly"),
    NATIVE("InternalGetReferencedAssemblies", list_references),
    NATIVE("InternalGetAssemblyName", get_name_in_file),

    CLASS("Mono.RuntimeMarshal"),
    NATIVE("FreeAssemblyName", free_name),
    END_OF_NATIVES,
};
