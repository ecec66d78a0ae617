/* The manifest: this assembly, those that it uses, and its modules, files, exported types and resources (II.6). */
#include "asm/grammar.h"
#include "base/digest.h"

#include "base/file.h"
#include "format/strong_name.h"

#include <errno.h>

/* The Assembly and AssemblyRef tables have the same columns from the version to the culture. */
static uint32_t *identity_cell(const assembler *as, md_token assembly, column_id ref_column)
{
    int shift = token_table(assembly) == TABLE_ASSEMBLY ? COLUMN_ASSEMBLY_MAJOR - COLUMN_ASSEMBLY_REF_MAJOR : 0;
    return module_cell(&as->module, (column_id)((int)ref_column + shift), assembly);
}

/* Up to four numbers, with ':' between them. */
static void parse_version(assembler *as, md_token assembly)
{
    uint32_t *parts = identity_cell(as, assembly, COLUMN_ASSEMBLY_REF_MAJOR);
    size_t count = 0;
    do
        parts[count++] =
            accept(as, '*') ? UINT16_MAX : (uint32_t)parse_in_range(as, 0, UINT16_MAX, "a part of a version");
    while (count < 4 && accept(as, ':'));
}

/* string | '=' '(' UTF-16 bytes ')' */
static uint32_t parse_culture(assembler *as)
{
    if (is_at(as, TOKEN_STRING))
        return module_add_string(&as->module, (const char *)parse_string(as).bytes);
    uint32_t blob = parse_blob(as);
    cursor units = cursor_over(heap_blob(&as->module.md.blobs, blob));
    while (units.left)
        buffer_add_u8(&as->bytes, (uint8_t)cursor_u16(&units));
    return module_add_string(&as->module, (const char *)take_bytes(as, &as->arena, 0).bytes);
}

static bool parse_assembly_declaration(assembler *as, md_token assembly)
{
    bool is_own = token_table(assembly) == TABLE_ASSEMBLY;
    if (accept_word(as, KW_DOT_VER)) {
        parse_version(as, assembly);
    } else if (is_at_word(as, KW_DOT_PUBLICKEY) || (!is_own && is_at_word(as, KW_DOT_PUBLICKEYTOKEN))) {
        uint32_t *flags = identity_cell(as, assembly, COLUMN_ASSEMBLY_REF_FLAGS);
        *flags = (*flags & ~(uint32_t)ASSEMBLY_ATTR_PUBLIC_KEY) | is_at_word(as, KW_DOT_PUBLICKEY);
        advance(as);
        *identity_cell(as, assembly, COLUMN_ASSEMBLY_REF_PUBLIC_KEY) = parse_blob(as);
    } else if (accept_word(as, KW_DOT_LOCALE)) {
        *identity_cell(as, assembly, COLUMN_ASSEMBLY_REF_CULTURE) = parse_culture(as);
    } else if (is_own && accept_word(as, KW_DOT_HASH)) {
        expect_word(as, KW_ALGORITHM);
        *module_cell(&as->module, COLUMN_ASSEMBLY_HASH_ALGORITHM, assembly) = parse_u32(as);
    } else if (accept_word(as, KW_DOT_HASH)) {
        *module_cell(&as->module, COLUMN_ASSEMBLY_REF_HASH, assembly) = parse_blob(as);
    } else {
        /* With 'auto' the version stays 0.0.0.0, which binds to whichever is installed. */
        return accept_attribute(as, assembly) || (is_own ? accept_security(as, assembly) : accept_word(as, KW_AUTO));
    }
    return true;
}

md_token assembly_ref(assembler *as, symbol *name, const char *at)
{
    if (!name->assembly) {
        uint32_t string = symbol_string(as, name);
        name->assembly = module_add(&as->module, TABLE_ASSEMBLY_REF, 0, CELLS(0, 0, 0, 0, 0, 0, string, 0, 0));
        VEC_PUSH(&as->arena, &as->assembly_uses, (pending_use){at, name->assembly, name});
        VEC_PUSH(&as->arena, &as->declared_assemblies, is_broken(as));
    }
    return name->assembly;
}

/* {attribute} name ['as' alias] '{' ... '}' */
static void parse_external_assembly(assembler *as)
{
    uint32_t flags = parse_flags_before_name(as, assembly_words);
    symbol *name = parse_name(as, "the name of an assembly");
    md_token assembly = assembly_ref(as, accept_word(as, KW_AS) ? parse_name(as, "an alias") : name, NULL);
    as->declared_assemblies.items[token_row(assembly) - 1] = true;
    *module_cell(&as->module, COLUMN_ASSEMBLY_REF_FLAGS, assembly) |= flags;
    *module_cell(&as->module, COLUMN_ASSEMBLY_REF_NAME, assembly) = symbol_string(as, name);
    parse_block(as, parse_assembly_declaration, assembly, "in '.assembly extern'");
}

/* ['extern'] {attribute} name '{' ... '}' */
void parse_assembly(assembler *as)
{
    if (!is_at_declared_name(as) && accept_word(as, KW_EXTERN)) {
        parse_external_assembly(as);
        return;
    }
    uint32_t flags = parse_flags_before_name(as, assembly_words);
    const char *at = here(as);
    symbol *name = parse_name(as, "the name of an assembly");
    if (!as->assembly_name) {
        as->assembly_name = name;
        uint32_t string = symbol_string(as, name);
        module_add(&as->module, TABLE_ASSEMBLY, 0, CELLS(HASH_ALGORITHM_SHA1, 0, 0, 0, 0, flags, 0, string, 0));
    } else if (name != as->assembly_name) {
        asm_malformed(as, at, "the assembly is named '%s' already; to use another, write '.assembly extern'",
                      as->assembly_name->text);
    }
    parse_block(as, parse_assembly_declaration, token_make(TABLE_ASSEMBLY, 1), "in '.assembly'");
}

md_token module_ref(assembler *as, uint32_t name)
{
    return module_add_shared(&as->module, TABLE_MODULE_REF, CELLS(name));
}

/* ['extern'] [name] */
void parse_module(assembler *as)
{
    if (accept_word(as, KW_EXTERN))
        as->attribute_owner = module_ref(as, symbol_string(as, parse_name(as, "the name of a module")));
    else if (is_at(as, TOKEN_NAME))
        as->module_name = parse_name(as, "the name of the module");
}

bool read_named_file(assembler *as, const char *path, const char *at)
{
    bool is_refused = at && is_special_file(path); /* a source must not make ilk wait on a pipe or read a device */
    if (!is_refused && file_read(path, &as->bytes))
        return true;
    asm_error(as, at, "cannot read '%s': %s", path, is_refused ? "it is not a regular file" : strerror(errno));
    return false;
}

static uint32_t hash_of_file(assembler *as, const char *name, const char *at)
{
    uint8_t hash[DIGEST_SHA1_BYTES];
    const char *path = find_file(as, name);
    bool is_read = !is_special_file(path) && file_read(path, &as->bytes);
    if (!digest_sha1(buffer_text(&as->bytes), as->bytes.size, hash))
        asm_error(as, at, "ilk32 cannot hash '%s'; use 'ilk asm' first", name);
    as->bytes.size = 0;
    if (is_read)
        as->hashed_file_at = at;
    else
        asm_warning(as, at, "cannot read '%s', so the manifest has no hash of it", name);
    return is_read ? heap_add_blob(&as->module.md.blobs, (byte_span){hash, sizeof hash}) : 0;
}

/* {attribute} name ['.entrypoint'] ['.hash' '=' '(' bytes ')'] ['.entrypoint'] */
void parse_file(assembler *as)
{
    uint32_t flags = parse_flags_before_name(as, file_words);
    const char *at = here(as);
    symbol *name = parse_name(as, "the name of a file");
    bool is_entry_point = accept_word(as, KW_DOT_ENTRYPOINT);
    uint32_t hash = accept_word(as, KW_DOT_HASH) ? parse_blob(as) : hash_of_file(as, name->text, at);
    uint32_t string = symbol_string(as, name);
    as->attribute_owner = module_add(&as->module, TABLE_FILE, 0, CELLS(flags, string, hash));
    if (accept_word(as, KW_DOT_ENTRYPOINT) || is_entry_point)
        set_entry_point(as, as->attribute_owner, at);
}

static uint32_t *implementation_cell(const assembler *as, md_token row)
{
    bool is_type = token_table(row) == TABLE_EXPORTED_TYPE;
    return module_cell(&as->module,
                       is_type ? COLUMN_EXPORTED_TYPE_IMPLEMENTATION : COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION, row);
}

/* '.assembly' 'extern' name | '.file' name. The file may be declared later. */
static bool accept_implementation(assembler *as, md_token row)
{
    if (accept_word(as, KW_DOT_ASSEMBLY)) {
        expect_word(as, KW_EXTERN);
        const char *at = here(as);
        *implementation_cell(as, row) = assembly_ref(as, parse_name(as, "the name of an assembly"), at);
    } else if (accept_word(as, KW_DOT_FILE)) {
        pending_use use = {.at = here(as), .token = row, .name = parse_name(as, "the name of a file")};
        *implementation_cell(as, row) = token_make(TABLE_FILE, 0);
        if (!is_broken(as))
            VEC_PUSH(&as->arena, &as->file_uses, use);
    } else {
        return false;
    }
    return true;
}

static void check_assembly(assembler *as)
{
    uint32_t algorithm = as->assembly_name ? *module_cell(&as->module, COLUMN_ASSEMBLY_HASH_ALGORITHM, 1) : 0;
    if (as->hashed_file_at && algorithm && algorithm != HASH_ALGORITHM_SHA1)
        asm_error(as, as->hashed_file_at, "ilk hashes only with SHA-1, not with algorithm 0x%X; give this file a .hash",
                  algorithm);
    if (as->assembly_permission_at && !as->assembly_name)
        asm_error(as, as->assembly_permission_at,
                  "a permission outside a class or method needs an .assembly to belong to");
}

void resolve_manifest(assembler *as)
{
    check_assembly(as);
    const module *m = &as->module;
    VEC_EACH (use, &as->file_uses) {
        uint32_t row = m->md.row_counts[TABLE_FILE];
        while (row && *module_cell(m, COLUMN_FILE_NAME, row) != use->name->string)
            row--;
        if (!row)
            asm_error(as, use->at, "no '.file %s' is declared", use->name->text);
        *implementation_cell(as, use->token) = token_make(TABLE_FILE, row);
    }
}

static uint32_t hash_exported(type_name name)
{
    return hash_mix(name.namespace, name.name);
}

/* name {'/' name}. A name that opens the path may itself be of a nested type, as ildasm writes them. */
static md_token parse_exported_path(assembler *as)
{
    md_token outer = 0;
    do {
        const char *at = here(as);
        type_name name = parse_type_name(as, NULL);
        uint32_t hash = hash_exported(name);
        md_token found = 0;
        HASH_EACH_MATCH (probe, &as->exported_index, hash) {
            const uint32_t *cells = module_cell(&as->module, COLUMN_EXPORTED_TYPE_NAME, probe.index);
            md_token implementation = *implementation_cell(as, probe.index);
            bool fits = outer ? implementation == outer : !found || token_table(implementation) != TABLE_EXPORTED_TYPE;
            if (cells[0] == name.name && cells[1] == name.namespace && fits)
                found = probe.index;
        }
        if (!found)
            asm_error(as, at, "no '.class extern' before this one declares that type");
        outer = found;
    } while (accept(as, '/'));
    return outer;
}

static bool parse_exported_declaration(assembler *as, md_token type)
{
    if (!accept_word(as, KW_DOT_CLASS))
        return accept_implementation(as, type) || accept_attribute(as, type);
    if (accept_word(as, KW_EXTERN))
        *implementation_cell(as, type) = parse_exported_path(as);
    else
        *module_cell(&as->module, COLUMN_EXPORTED_TYPE_TYPE_DEF_ID, type) = parse_u32(as);
    return true;
}

/* {attribute} name '{' ... '}' */
void parse_exported_type(assembler *as)
{
    uint32_t flags = parse_flags_before_name(as, exported_type_words);
    const char *at = here(as);
    uint32_t earlier_errors = as->error_count;
    type_name name = parse_type_name(as, as->namespace_prefix);
    md_token type = module_add(&as->module, TABLE_EXPORTED_TYPE, 0, CELLS(flags, 0, name.name, name.namespace, 0));
    parse_block(as, parse_exported_declaration, type, "in '.class extern'");
    hash_insert(&as->arena, &as->exported_index, hash_exported(name), type);
    if (!*implementation_cell(as, type) && as->error_count == earlier_errors)
        asm_invalid(as, at,
                    "an exported type must say where it is, with '.assembly extern', '.file' or '.class extern'");
}

static void embed_resource(assembler *as, md_token resource)
{
    *module_cell(&as->module, COLUMN_MANIFEST_RESOURCE_OFFSET, resource) =
        module_add_resource(&as->module, buffer_span(&as->bytes, 0));
    as->bytes.size = 0;
}

static bool parse_resource_declaration(assembler *as, md_token resource)
{
    if (accept_word(as, KW_DOT_DATA)) {
        expect(as, '=');
        parse_hex_bytes(as, '(', ')');
        embed_resource(as, resource);
    } else if (!accept_implementation(as, resource)) {
        return accept_attribute(as, resource);
    } else if (accept_word(as, KW_AT)) {
        *module_cell(&as->module, COLUMN_MANIFEST_RESOURCE_OFFSET, resource) = parse_u32(as);
    }
    return true;
}

/* {attribute} name ['as' file] '{' ... '}'. Unless the block gives its bytes or its place, the file is embedded. */
void parse_resource(assembler *as)
{
    module *m = &as->module;
    uint32_t flags = parse_flags_before_name(as, resource_words);
    const char *at = here(as);
    uint32_t earlier_errors = as->error_count;
    symbol *own_name = parse_name(as, "the name of a resource");
    const char *path = find_file(as, (accept_word(as, KW_AS) ? parse_name(as, "the name of a file") : own_name)->text);
    uint32_t name = symbol_string(as, own_name);
    md_token resource =
        module_add(m, TABLE_MANIFEST_RESOURCE, 0, CELLS(0, flags ? flags : RESOURCE_ATTR_PUBLIC, name, 0));
    size_t earlier_size = m->resources.size;
    parse_block(as, parse_resource_declaration, resource, "in '.mresource'");
    if (m->resources.size == earlier_size && !*implementation_cell(as, resource) && as->error_count == earlier_errors &&
        read_named_file(as, path, at))
        embed_resource(as, resource);
}
