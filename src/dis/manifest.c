/* The manifest, the module's header fields, and resources. */
#include "dis/disassembler.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "base/output_file.h"
#include "format/pattern.h"
#include "format/win32_resources.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>

static void put_blob_line(disassembler *d, const char *directive, byte_span blob)
{
    if (!blob.size)
        return;
    put_line(d, directive);
    put(d, " = ");
    put_bytes(d, blob);
}

static void put_version_and_culture(disassembler *d, column_id major, column_id culture, uint32_t row)
{
    put_line(d, ".ver ");
    for (int part = 0; part < 4; part++) {
        put(d, part ? ":" : "");
        put_decimal(d, image_cell(&d->img, (column_id)((int)major + part), row));
    }
    const char *name = image_string(&d->img, culture, row);
    if (*name) {
        put_line(d, ".locale ");
        put_quoted(d, text_span(name), '"');
    }
}

static void put_assembly_ref(disassembler *d, uint32_t row)
{
    const image *img = &d->img;
    md_token assembly = token_make(TABLE_ASSEMBLY_REF, row);
    uint32_t flags = image_cell(img, COLUMN_ASSEMBLY_REF_FLAGS, row);
    byte_span key = image_blob(img, COLUMN_ASSEMBLY_REF_PUBLIC_KEY, row);
    put_directive(d, ".assembly extern", assembly);
    put_flags(d, assembly_words, flags, key.size ? ASSEMBLY_ATTR_PUBLIC_KEY : 0);
    put_name(d, image_string(img, COLUMN_ASSEMBLY_REF_NAME, row));
    if (is_ambiguous(d, assembly)) {
        put(d, " as ");
        put_assembly_alias(d, row);
    }
    open_block(d);
    put_attributes(d, assembly);
    put_blob_line(d, flags & ASSEMBLY_ATTR_PUBLIC_KEY ? ".publickey" : ".publickeytoken", key);
    put_blob_line(d, ".hash", image_blob(img, COLUMN_ASSEMBLY_REF_HASH, row));
    put_version_and_culture(d, COLUMN_ASSEMBLY_REF_MAJOR, COLUMN_ASSEMBLY_REF_CULTURE, row);
    close_block(d);
}

static void put_assembly(disassembler *d)
{
    const image *img = &d->img;
    md_token assembly = token_make(TABLE_ASSEMBLY, 1);
    byte_span key = image_blob(img, COLUMN_ASSEMBLY_PUBLIC_KEY, 1);
    put_directive(d, ".assembly", assembly);
    put_flags(d, assembly_words, image_cell(img, COLUMN_ASSEMBLY_FLAGS, 1), key.size ? ASSEMBLY_ATTR_PUBLIC_KEY : 0);
    put_name(d, image_string(img, COLUMN_ASSEMBLY_NAME, 1));
    open_block(d);
    put_attributes(d, assembly);
    put_security(d, assembly);
    put_blob_line(d, ".publickey", key);
    put_line(d, ".hash algorithm ");
    put_hex(d, image_cell(img, COLUMN_ASSEMBLY_HASH_ALGORITHM, 1), 8);
    put_version_and_culture(d, COLUMN_ASSEMBLY_MAJOR, COLUMN_ASSEMBLY_CULTURE, 1);
    close_block(d);
}

static void put_file(disassembler *d, uint32_t row)
{
    md_token file = token_make(TABLE_FILE, row);
    put_directive(d, ".file", file);
    put_flags(d, file_words, image_cell(&d->img, COLUMN_FILE_FLAGS, row), 0);
    put_name(d, image_string(&d->img, COLUMN_FILE_NAME, row));
    put(d, d->img.entry_point == file ? " .entrypoint .hash = " : " .hash = ");
    put_bytes(d, image_blob(&d->img, COLUMN_FILE_HASH, row));
    put_attributes(d, file);
}

static void put_exported_path(disassembler *d, uint32_t row, uint32_t depth)
{
    md_token outer = image_token(&d->img, COLUMN_EXPORTED_TYPE_IMPLEMENTATION, row);
    if (depth == MAX_CLASS_NESTING) {
        report_damage(d, "exported types are nested too deeply, or within themselves");
    } else if (token_table(outer) == TABLE_EXPORTED_TYPE) {
        put_exported_path(d, token_row(outer), depth + 1);
        put_char(d, '/');
    }
    put_type_name(d, COLUMN_EXPORTED_TYPE_NAME, row);
}

static void put_implementation(disassembler *d, md_token implementation)
{
    if (token_table(implementation) == TABLE_ASSEMBLY_REF) {
        put_line(d, ".assembly extern ");
        put_assembly_alias(d, token_row(implementation));
    } else if (token_table(implementation) == TABLE_FILE) {
        put_line(d, ".file ");
        put_name(d, image_string(&d->img, COLUMN_FILE_NAME, token_row(implementation)));
    } else if (implementation) {
        put_line(d, ".class extern ");
        put_exported_path(d, token_row(implementation), 0);
    }
}

static void put_exported_type(disassembler *d, uint32_t row)
{
    const image *img = &d->img;
    md_token type = token_make(TABLE_EXPORTED_TYPE, row);
    uint32_t flags = image_cell(img, COLUMN_EXPORTED_TYPE_FLAGS, row);
    put_directive(d, ".class extern", type);
    if (flags == TYPE_ATTR_FORWARDER)
        put(d, "forwarder ");
    else if (flags)
        put_flags(d, exported_type_words, flags, 0);
    put_type_name(d, COLUMN_EXPORTED_TYPE_NAME, row);
    open_block(d);
    put_attributes(d, type);
    put_implementation(d, image_token(img, COLUMN_EXPORTED_TYPE_IMPLEMENTATION, row));
    if (image_cell(img, COLUMN_EXPORTED_TYPE_TYPE_DEF_ID, row)) {
        put_line(d, ".class ");
        put_hex(d, image_cell(img, COLUMN_EXPORTED_TYPE_TYPE_DEF_ID, row), 8);
    }
    close_block(d);
}

static bool is_plain_file_name(disassembler *d, const char *name)
{
    buffer printable = {0};
    add_printable(&printable, name, name + strlen(name));
    return strcmp(take_text(&d->arena, &printable), name) == 0 && *name && !strchr(".-", *name) &&
           !strpbrk(name, "/\\\t\n") && strlen(name) <= NAME_MAX;
}

/* Whether the path is free, or has a regular file with just these contents. */
static bool can_save_as(const char *path, byte_span contents)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    buffer old = {0};
    bool is_same = S_ISREG(status.st_mode) && (uint64_t)status.st_size == contents.size && file_read(path, &old) &&
                   span_equals(buffer_span(&old, 0), contents);
    buffer_free(&old);
    return is_same;
}

static bool saves_resources(const disassembler *d)
{
    const ilk_dis_options *options = d->options;
    return options->suits_other_assemblers && options->output_path && !is_special_file(options->output_path);
}

/* Saves a resource as a new file beside the output, and never replaces a file. Returns whether the resource is now
 * there. */
static bool save_resource(disassembler *d, const char *name, byte_span contents)
{
    if (!saves_resources(d))
        return false;
    const char *path = path_beside(&d->arena, d->options->output_path, name);
    if (is_plain_file_name(d, name) && strcmp(name, path_name(d->options->output_path)) != 0 &&
        can_save_as(path, contents)) {
        if (!file_write(path, contents.size ? contents.bytes : (const uint8_t *)"", contents.size))
            report_damage(d, "cannot save the resource as '%s': %s", path, strerror(errno));
        return true;
    }
    report_on_file(
        d->options->reporter, ILK_WARNING, d->options->path,
        arena_printf(&d->arena,
                     "the resource '%s' stays in the text, since its name is not that of a new file beside it", name));
    return false;
}

static void put_resource(disassembler *d, uint32_t row)
{
    const image *img = &d->img;
    md_token resource = token_make(TABLE_MANIFEST_RESOURCE, row);
    md_token implementation = image_token(img, COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION, row);
    const char *name = image_string(img, COLUMN_MANIFEST_RESOURCE_NAME, row);
    byte_span contents = image_resource(img, row);
    put_directive(d, ".mresource", resource);
    put_flags(d, resource_words, image_cell(img, COLUMN_MANIFEST_RESOURCE_FLAGS, row), 0);
    put_name(d, name);
    open_block(d);
    put_attributes(d, resource);
    put_implementation(d, implementation);
    if (token_table(implementation) == TABLE_FILE) {
        put(d, " at ");
        put_hex(d, image_cell(img, COLUMN_MANIFEST_RESOURCE_OFFSET, row), 8);
    } else if (!implementation && !contents.bytes) {
        report_damage(d, "resource %u lies outside the file", row);
    } else if (!implementation && !save_resource(d, name, contents)) {
        put_line(d, ".data = ");
        put_bytes(d, contents);
    }
    close_block(d);
}

static void put_hex_line(disassembler *d, const char *directive, uint64_t value, uint32_t digits)
{
    put_line(d, directive);
    put_hex(d, value, digits);
}

static void put_module(disassembler *d)
{
    const image *img = &d->img;
    pe_settings settings = image_il_settings(img);
    put_directive(d, ".module", token_make(TABLE_MODULE, 1));
    put_name(d, image_string(img, COLUMN_MODULE_NAME, 1));
    put_attributes(d, token_make(TABLE_MODULE, 1));
    bool has_additions = !d->options->suits_other_assemblers;
    if (has_additions && !span_equals(img->runtime_version, text_span(DEFAULT_RUNTIME_VERSION))) {
        put_line(d, ".runtimeversion ");
        put_quoted(d, img->runtime_version, '"');
    }
    if (has_additions && settings.machine != PE_MACHINE_X86)
        put_hex_line(d, ".machine ", settings.machine, 4);
    put_hex_line(d, ".imagebase ", settings.image_base, 8);
    put_hex_line(d, ".file alignment ", settings.file_alignment, 8);
    put_hex_line(d, ".stackreserve ", settings.stack_reserve, 8);
    put_hex_line(d, ".subsystem ", settings.subsystem, 4);
    put_hex_line(d, ".corflags ", settings.cli_flags, 8);
}

static void put_file_headers(disassembler *d)
{
    const image *img = &d->img;
    const pe_settings *s = &img->settings;
    buffer_printf(
        &d->out,
        "\n// %s, machine 0x%04X, characteristics 0x%04X, DLL characteristics 0x%04X, subsystem %u (version %u.%u)",
        s->is_64_bit ? "PE32+" : "PE32", s->machine, s->characteristics, s->dll_characteristics, s->subsystem,
        s->subsystem_major, s->subsystem_minor);
    buffer_printf(&d->out, "\n// Image base 0x%" PRIX64 ", CLI flags 0x%X, entry point 0x%08X, %u bytes of metadata",
                  s->image_base, s->cli_flags, img->entry_point, img->metadata.size);
    for (uint32_t i = 0; i < img->section_headers.size / sizeof(pe_section); i++) {
        pe_section section;
        memcpy(&section, img->section_headers.bytes + i * sizeof section, sizeof section);
        put_line(d, "// Section ");
        put_quoted(d, (byte_span){(const uint8_t *)section.name, (uint32_t)strnlen(section.name, sizeof section.name)},
                   '\'');
        buffer_printf(&d->out, ": RVA 0x%X, 0x%X bytes, at 0x%X in the file", section.rva, section.size,
                      section.file_offset);
    }
    for (size_t i = 0; i < PE_DIRECTORY_COUNT; i++)
        if (img->directories[i].size)
            buffer_printf(&d->out, "\n// Directory %zu: RVA 0x%X, 0x%X bytes", i, img->directories[i].rva,
                          img->directories[i].size);
    for (table_id table = 0; table < TABLE_COUNT; table++)
        if (img->row_counts[table])
            buffer_printf(&d->out, "\n// Table %s: %u rows", table_name(table), img->row_counts[table]);
}

static void put_each(disassembler *d, table_id table, void (*put_row)(disassembler *d, uint32_t row))
{
    for (uint32_t row = 1; row <= d->img.row_counts[table] && !d->has_failed; row++)
        put_row(d, row);
}

static void put_module_ref(disassembler *d, uint32_t row)
{
    put_directive(d, ".module extern", token_make(TABLE_MODULE_REF, row));
    put_name(d, image_string(&d->img, COLUMN_MODULE_REF_NAME, row));
    put_attributes(d, token_make(TABLE_MODULE_REF, row));
}

void put_manifest(disassembler *d)
{
    put(d, "// Metadata version: ");
    for (uint32_t i = 0; i < d->img.runtime_version.size; i++)
        put_char(d, (char)(d->img.runtime_version.bytes[i] - 0x20U < 0x5F ? d->img.runtime_version.bytes[i] : '?'));
    if (d->options->shows_headers)
        put_file_headers(d);
    if (d->is_excerpt) {
        break_line(d, 0);
        return;
    }
    put_each(d, TABLE_MODULE_REF, put_module_ref);
    put_each(d, TABLE_ASSEMBLY_REF, put_assembly_ref);
    if (d->img.row_counts[TABLE_ASSEMBLY])
        put_assembly(d);
    put_each(d, TABLE_FILE, put_file);
    put_each(d, TABLE_EXPORTED_TYPE, put_exported_type);
    put_module(d);
    put_each(d, TABLE_MANIFEST_RESOURCE, put_resource);
    break_line(d, 0);
}

/* Other assemblers accept Win32 resources only as a file, so this saves one. Returns false if they have to go in the
 * text instead. */
static bool save_win32_resources(disassembler *d, const win32_resource_list *resources)
{
    if (!saves_resources(d)) {
        put_line(d, "// The Win32 resources are left out; -OUT=FILE saves them beside the text.");
        return true;
    }
    buffer file = {0};
    win32_resources_write_res_file(resources, &file);
    const char *name = path_with_extension(&d->arena, path_name(d->options->output_path), ".res");
    bool is_saved = save_resource(d, name, buffer_span(&file, 0));
    if (is_saved)
        put_line(d, "// The Win32 resources are in the .res file beside this one, for ilasm -RESOURCE.");
    buffer_free(&file);
    return is_saved;
}

void put_win32_resources(disassembler *d)
{
    win32_resource_list resources = {0};
    if (!win32_resources_of_image(&d->arena, &d->img, &resources)) {
        report_omission(d, "a damaged tree of Win32 resources");
        return;
    }
    win32_resources_sort(&resources);
    if (resources.count && d->options->suits_other_assemblers && save_win32_resources(d, &resources))
        return;
    VEC_EACH (resource, &resources) {
        put_line(d, ".win32resource ");
        for (const win32_id *id = resource->ids; id < resource->ids + WIN32_ID_LEVELS; id++) {
            if (id->name.size) {
                put_utf16(d, id->name);
                break_line(d, 1);
            } else {
                put_decimal(d, id->number);
                put_char(d, ' ');
            }
        }
        put(d, "= ");
        put_bytes(d, resource->contents);
    }
}
