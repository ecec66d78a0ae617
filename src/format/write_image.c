/* Lays a module out as a PE file (ECMA-335 II.25).
 *
 *   headers
 *   .text    import address, CLI header, method bodies, read-only data, resources, room for a strong name,
 *            v-table fix-ups, debug directory, imports and start-up stub, metadata
 *   .sdata   writable data
 *   .rsrc    Win32 resources
 *   .reloc   the stub's operand and the pointers in data
 *
 * Sections are written straight into the output, and what depends on a later one is filled in afterwards. */
#include "format/strong_name.h"
#include "format/writer.h"

enum {
    DOS_HEADER_BYTES = 0x80,
    HEADERS_BYTES = 0x400, /* enough for every pe_section */
    MIN_SECTION_ALIGNMENT = 0x2000,
    PAGE_BYTES = 0x1000,
    MAX_SECTIONS = 4,
    RELOCATE_32 = 3,
    RELOCATE_64 = 10,
};

#define SECTION_CODE 0x60000020U
#define SECTION_WRITABLE_DATA 0xC0000040U
#define SECTION_DATA 0x40000040U
#define SECTION_DISCARDED_DATA 0x42000040U

typedef struct writer {
    module *m;
    const write_options *options;
    buffer *out;
    uint32_t section_alignment;
    pe_section sections[MAX_SECTIONS];
    uint32_t section_count;
    pe_range directories[PE_DIRECTORY_COUNT];
    pe_range metadata, resources, strong_name, vtable_fixups;
    uint32_t data_rvas[DATA_SECTION_COUNT];
    uint32_t stub_rva;
    size_t module_id_offset;
    VEC(uint32_t) relocations;
} writer;

void content_id(const buffer *content, uint8_t id[CONTENT_ID_BYTES])
{
    digest_content(content->bytes, content->size, id);
    /* The high bit sets the stamp apart from a real time; the GUID is marked as made by MD5 (RFC 4122, 4.3). */
    store_u32(id + GUID_BYTES, load_u32(id + 6) | 0x80000000);
    id[7] = (id[7] & 0x0F) | 0x30;
    id[8] = (id[8] & 0x3F) | 0x80;
}

static uint32_t next_rva(const writer *w)
{
    const pe_section *last = &w->sections[w->section_count - 1];
    return last->rva + (uint32_t)(w->out->size - last->file_offset);
}

static pe_range range_since(const writer *w, uint32_t rva)
{
    return (pe_range){rva, next_rva(w) - rva};
}

static uint8_t *bytes_at(const writer *w, uint32_t rva)
{
    const pe_section *s = &w->sections[w->section_count - 1];
    while (s->rva > rva)
        s--;
    return w->out->bytes + s->file_offset + (rva - s->rva);
}

static void begin_section(writer *w, const char *name, uint32_t flags)
{
    uint32_t rva = (uint32_t)align_up(w->section_count ? next_rva(w) : HEADERS_BYTES, w->section_alignment);
    pe_section *s = &w->sections[w->section_count++];
    *s = (pe_section){.rva = rva, .file_offset = (uint32_t)w->out->size, .flags = flags};
    memcpy(s->name, name, strlen(name));
}

static void end_section(writer *w)
{
    pe_section *s = &w->sections[w->section_count - 1];
    s->size = (uint32_t)w->out->size - s->file_offset;
    buffer_align(w->out, w->m->settings.file_alignment);
    s->file_size = (uint32_t)w->out->size - s->file_offset;
}

/* Appends `contents`, or zeros if it has a size but no bytes. If its size is 0, the range that is returned is empty. */
static pe_range add_block(writer *w, byte_span contents, size_t alignment)
{
    if (!contents.size)
        return (pe_range){0};
    buffer_align(w->out, alignment);
    uint32_t rva = next_rva(w);
    if (contents.bytes)
        buffer_add(w->out, contents.bytes, contents.size);
    else
        buffer_add_zeros(w->out, contents.size);
    return range_since(w, rva);
}

static void add_words(buffer *out, const uint32_t *words, size_t count)
{
    buffer_add(out, words, count * sizeof *words);
}

/* Drops the body that was just written at `start` if an earlier one has its bytes, and returns where it now is. */
static uint32_t fold_body(buffer *out, hash_table *starts, uint32_t start)
{
    size_t size = out->size - start;
    uint32_t hash = hash_bytes(0, out->bytes + start, size);
    HASH_EACH_MATCH (probe, starts, hash) {
        if (memcmp(out->bytes + probe.index, out->bytes + start, size) == 0) {
            out->size = start;
            return probe.index;
        }
    }
    hash_insert(NULL, starts, hash, start);
    return start;
}

static void write_bodies(writer *w)
{
    hash_table starts = {0};
    VEC_EACH (body, &w->m->bodies) {
        uint32_t start = method_body_encode(w->out, &body->il);
        if (w->options->folds_bodies)
            start = fold_body(w->out, &starts, start);
        *module_cell(w->m, COLUMN_METHOD_DEF_RVA, body->method) = next_rva(w) - ((uint32_t)w->out->size - start);
    }
    memory_free(starts.slots);
}

static uint32_t strong_name_bytes(const module *m)
{
    uint32_t key = m->md.row_counts[TABLE_ASSEMBLY] ? *module_cell(m, COLUMN_ASSEMBLY_PUBLIC_KEY, 1) : 0;
    return strong_name_signature_bytes(heap_blob(&m->md.blobs, key));
}

/* II.25.3.1: the stub jumps through the one import, which starts the runtime on old versions of Windows. */
static void write_startup_stub(writer *w)
{
    enum { DIRECTORY_BYTES = 40, LOOKUP_BYTES = 8, HINT_AND_NAME_BYTES = 14, JUMP_INDIRECT = 0x25FF };
    uint32_t address_rva = w->directories[PE_DIRECTORY_IMPORT_ADDRESSES].rva;
    buffer_align(w->out, 4);
    uint32_t rva = next_rva(w);
    uint32_t name_rva = rva + DIRECTORY_BYTES + LOOKUP_BYTES;
    add_words(w->out, CELLS(rva + DIRECTORY_BYTES, 0, 0, name_rva + HINT_AND_NAME_BYTES, address_rva));
    buffer_add_zeros(w->out, DIRECTORY_BYTES / 2);
    buffer_add_u64(w->out, name_rva);
    buffer_add(w->out, w->m->settings.characteristics & PE_DLL ? "\0\0_CorDllMain" : "\0\0_CorExeMain",
               HINT_AND_NAME_BYTES);
    buffer_add(w->out, "mscoree.dll", sizeof "mscoree.dll");
    w->directories[PE_DIRECTORY_IMPORTS] = range_since(w, rva);
    store_u32(bytes_at(w, address_rva), name_rva);

    buffer_align(w->out, 4);
    buffer_add_u16(w->out, 0);
    w->stub_rva = next_rva(w);
    buffer_add_u16(w->out, JUMP_INDIRECT);
    VEC_PUSH(NULL, &w->relocations, next_rva(w));
    buffer_add_u32(w->out, (uint32_t)w->m->settings.image_base + address_rva);
}

static uint32_t data_rva(const writer *w, data_address address)
{
    return w->data_rvas[address % DATA_SECTION_COUNT] + address / DATA_SECTION_COUNT;
}

static void write_metadata(writer *w)
{
    module *m = w->m;
    buffer_align(w->out, 4);
    uint32_t rva = next_rva(w);
    size_t start = w->out->size;
    /* Writable data lies after the metadata, which holds its RVAs. The metadata's size does not depend on those, so
     * writing it once as a trial finds where the data will be. */
    if (m->data[DATA_WRITABLE].size && m->md.row_counts[TABLE_FIELD_RVA]) {
        metadata_write(&m->md, &m->format, w->out);
        w->data_rvas[DATA_WRITABLE] = (uint32_t)align_up(next_rva(w), w->section_alignment);
        w->out->size = start;
    }
    for (uint32_t row = 1; row <= m->md.row_counts[TABLE_FIELD_RVA]; row++) {
        uint32_t *cell = module_cell(m, COLUMN_FIELD_RVA_RVA, row);
        *cell = data_rva(w, *cell);
    }
    w->module_id_offset = metadata_write(&m->md, &m->format, w->out).guids;
    w->metadata = range_since(w, rva);
}

static void write_text_section(writer *w, const pdb_identity *identity, byte_span pdb)
{
    module *m = w->m;
    bool has_stub = m->has_startup_stub && m->settings.machine == PE_MACHINE_X86;
    begin_section(w, ".text", SECTION_CODE);
    w->directories[PE_DIRECTORY_IMPORT_ADDRESSES] = add_block(w, (byte_span){.size = has_stub ? 8 : 0}, 8);
    w->directories[PE_DIRECTORY_CLI] = add_block(w, (byte_span){.size = CLI_HEADER_BYTES}, 8);
    write_bodies(w);
    w->data_rvas[DATA_READ_ONLY] = add_block(w, buffer_span(&m->data[DATA_READ_ONLY], 0), module_data_alignment(m)).rva;
    w->resources = add_block(w, buffer_span(&m->resources, 0), 8);
    w->strong_name = add_block(w, (byte_span){.size = strong_name_bytes(m)}, 4);
    w->vtable_fixups = add_block(w, (byte_span){.size = m->vtable_fixups.count * 8}, 4);
    if (w->options->pdb_name) {
        buffer_align(w->out, 4);
        w->directories[PE_DIRECTORY_DEBUG] = write_debug_directory(w->out, next_rva(w), w->options, identity, pdb);
    }
    if (has_stub)
        write_startup_stub(w);
    write_metadata(w);
    end_section(w);

    uint32_t header[] = {CLI_HEADER_BYTES,
                         2 | 5 << 16,
                         w->metadata.rva,
                         w->metadata.size,
                         m->settings.cli_flags,
                         m->entry_point,
                         w->resources.rva,
                         w->resources.size,
                         w->strong_name.rva,
                         w->strong_name.size,
                         0,
                         0,
                         w->vtable_fixups.rva,
                         w->vtable_fixups.size};
    memcpy(bytes_at(w, w->directories[PE_DIRECTORY_CLI].rva), header, sizeof header);
}

static void write_data_section(writer *w)
{
    const module *m = w->m;
    if (m->data[DATA_WRITABLE].size) {
        begin_section(w, ".sdata", SECTION_WRITABLE_DATA);
        w->data_rvas[DATA_WRITABLE] = add_block(w, buffer_span(&m->data[DATA_WRITABLE], 0), 8).rva;
        end_section(w);
    }
    VEC_EACH (pointer, &m->pointers) {
        uint64_t address = m->settings.image_base + data_rva(w, pointer->target);
        memcpy(bytes_at(w, data_rva(w, pointer->at)), &address, m->settings.is_64_bit ? 8 : 4);
        VEC_PUSH(NULL, &w->relocations, data_rva(w, pointer->at));
    }
    VEC_EACH (entry, &m->vtable_entries)
        store_u32(bytes_at(w, data_rva(w, entry->slot)), entry->method);
    for (uint32_t i = 0; i < m->vtable_fixups.count; i++) {
        vtable_fixup fixup = m->vtable_fixups.items[i];
        uint8_t *record = bytes_at(w, w->vtable_fixups.rva + 8 * i);
        store_u32(record, data_rva(w, fixup.slots));
        store_u32(record + 4, fixup.slot_count | (uint32_t)fixup.flags << 16);
    }
}

static void write_resource_section(writer *w)
{
    begin_section(w, ".rsrc", SECTION_DATA);
    uint32_t rva = next_rva(w);
    win32_resources_write(&w->m->win32_resources, rva, w->out);
    w->directories[PE_DIRECTORY_RESOURCES] = range_since(w, rva);
    end_section(w);
}

/* Each run of relocations within a page is a block. */
static void write_relocation_section(writer *w)
{
    begin_section(w, ".reloc", SECTION_DISCARDED_DATA);
    uint32_t rva = next_rva(w);
    uint32_t kind = w->m->settings.is_64_bit ? RELOCATE_64 : RELOCATE_32;
    for (uint32_t i = 0; i < w->relocations.count;) {
        size_t block = w->out->size;
        uint32_t page = w->relocations.items[i] & ~(PAGE_BYTES - 1U);
        buffer_add_u64(w->out, page);
        for (; i < w->relocations.count && w->relocations.items[i] - page < PAGE_BYTES; i++)
            buffer_add_u16(w->out, (uint16_t)(kind << 12 | (w->relocations.items[i] - page)));
        buffer_align(w->out, 4);
        store_u32(w->out->bytes + block + 4, (uint32_t)(w->out->size - block));
    }
    w->directories[PE_DIRECTORY_RELOCATIONS] = range_since(w, rva);
    end_section(w);
}

/* II.25.2.1 fixes every byte. */
static void add_dos_header(buffer *out)
{
    static const uint16_t fields[] = {PE_DOS_MAGIC, 0x90, 3, 0, 4, 0, 0xFFFF, 0, 0xB8, 0, 0, 0, 0x40};
    buffer_add(out, fields, sizeof fields);
    buffer_add_zeros(out, PE_HEADER_POINTER_OFFSET - out->size);
    buffer_add_u32(out, DOS_HEADER_BYTES);
    buffer_add(out, "\x0E\x1F\xBA\x0E\0\xB4\x09\xCD\x21\xB8\x01\x4C\xCD\x21", 14);
    buffer_add_text(out, "This program cannot be run in DOS mode.\r\r\n$");
    buffer_align(out, DOS_HEADER_BYTES);
}

/* Writes the PE optional header (II.25.2.3). */
static void add_optional_header(const writer *w, buffer *out)
{
    enum { LINKER_VERSION = 8, OS_VERSION = 4, HEAP_RESERVE = 0x100000 };
    const pe_settings *settings = &w->m->settings;
    const pe_section *text = &w->sections[0];
    uint32_t data_bytes = (uint32_t)w->out->size - text->file_offset - text->file_size;
    uint32_t image_bytes = (uint32_t)align_up(next_rva(w), w->section_alignment);
    size_t word_bytes = settings->is_64_bit ? 8 : 4;

    add_words(out, CELLS((settings->is_64_bit ? PE_MAGIC_64 : PE_MAGIC_32) | LINKER_VERSION << 16, text->file_size,
                         data_bytes, 0, w->stub_rva, text->rva));
    if (!settings->is_64_bit)
        buffer_add_u32(out, w->sections[1].rva);
    buffer_add_number(out, settings->image_base, word_bytes);
    add_words(out, CELLS(w->section_alignment, settings->file_alignment, OS_VERSION, 0,
                         settings->subsystem_major | (uint32_t)settings->subsystem_minor << 16, 0, image_bytes,
                         text->file_offset, 0, settings->subsystem | (uint32_t)settings->dll_characteristics << 16));
    uint64_t stack_commit = settings->stack_reserve < PAGE_BYTES ? settings->stack_reserve : PAGE_BYTES;
    uint64_t sizes[] = {settings->stack_reserve, stack_commit, HEAP_RESERVE, PAGE_BYTES};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        buffer_add_number(out, sizes[i], word_bytes);
    add_words(out, CELLS(0, PE_DIRECTORY_COUNT));
    buffer_add(out, w->directories, sizeof w->directories);
}

static void write_headers(const writer *w)
{
    const pe_settings *settings = &w->m->settings;
    buffer headers = {0};
    add_dos_header(&headers);
    uint32_t optional_header_bytes = settings->is_64_bit ? 240 : 224;
    /* When both flags are set, 32 bits are only preferred and not required, so the header does not ask for them
     * (II.25.2.2.1). */
    bool needs_32_bits = (settings->cli_flags & (CLI_32BIT_REQUIRED | CLI_32BIT_PREFERRED)) == CLI_32BIT_REQUIRED;
    uint32_t characteristics = settings->characteristics | (needs_32_bits ? PE_32_BIT_MACHINE : 0);
    add_words(&headers, CELLS(PE_SIGNATURE, settings->machine | w->section_count << 16, 0, 0, 0,
                              optional_header_bytes | characteristics << 16));
    add_optional_header(w, &headers);
    buffer_add(&headers, w->sections, w->section_count * sizeof(pe_section));
    memcpy(w->out->bytes, headers.bytes, headers.size);
    buffer_free(&headers);
}

/* With 65535 members an index takes two bytes (II.24.2.6), so an owner after the last of them cannot point past it. */
static const char *check_lists(module *m)
{
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        column_info info = column_infos[column];
        uint32_t owner_count = m->md.row_counts[info.table];
        if (info.kind == CELL_LIST && owner_count && m->md.row_counts[info.target] == UINT16_MAX &&
            *module_cell(m, column, owner_count) > UINT16_MAX)
            return arena_printf(&m->arena,
                                "the format cannot end a %s table of exactly 65535 rows here; add or remove one",
                                table_name((table_id)info.target));
    }
    return NULL;
}

/* The size of a method's clauses must fit in 24 bits (II.25.4.5). */
static const char *check_clauses(const module *m)
{
    enum { MOST_CLAUSES = (0xFFFFFF - 4) / 24 };
    VEC_EACH (body, &m->bodies)
        if (body->il.clause_count > MOST_CLAUSES)
            return "a method has more exception clauses than the format can hold";
    return NULL;
}

/* Microsoft's addendum to ECMA-335 limits a heap to the size that a compressed integer can express. */
static const char *check_sizes(const module *m)
{
    size_t strings = m->md.strings.bytes.size, blobs = m->md.blobs.bytes.size + m->signatures.bytes.size;
    if (strings > COMPRESSED_MAX || blobs > COMPRESSED_MAX)
        return "the module's names, or its signatures and other blobs, take more than the 512 MB that the format "
               "allows";
    uint64_t contents = (uint64_t)strings + blobs + m->resources.size;
    for (size_t section = 0; section < DATA_SECTION_COUNT; section++)
        contents += m->data[section].size;
    VEC_EACH (resource, &m->win32_resources)
        contents += resource->contents.size;
    return contents > INT32_MAX ? "the assembly would be larger than 2 GB" : NULL;
}

const char *module_write(module *m, const write_options *options, buffer *image_out, buffer *pdb_out)
{
    const char *problem = check_sizes(m);
    if (problem)
        return problem;
    module_renumber(m);
    problem = check_lists(m);
    if (!problem)
        problem = check_clauses(m);
    if (problem)
        return problem;
    pdb_identity identity = {0};
    if (options->pdb_name)
        identity = module_write_pdb(m, options->has_pdb_checksum, pdb_out);

    uint32_t file_alignment = m->settings.file_alignment;
    writer w = {.m = m, .options = options, .out = image_out};
    w.section_alignment = file_alignment > MIN_SECTION_ALIGNMENT ? file_alignment : MIN_SECTION_ALIGNMENT;
    buffer_add_zeros(image_out, align_up(HEADERS_BYTES, file_alignment));
    write_text_section(&w, &identity, options->pdb_name ? buffer_span(pdb_out, 0) : (byte_span){0});
    if (options->embeds_pdb)
        buffer_free(pdb_out);
    write_data_section(&w);
    if (m->win32_resources.count)
        write_resource_section(&w);
    if (w.relocations.count && !(m->settings.characteristics & PE_RELOCS_STRIPPED))
        write_relocation_section(&w);
    write_headers(&w);
    memory_free(w.relocations.items);

    uint8_t id[CONTENT_ID_BYTES];
    content_id(image_out, id);
    memcpy(image_out->bytes + w.module_id_offset, id, GUID_BYTES);
    memcpy(image_out->bytes + DOS_HEADER_BYTES + 8, id + GUID_BYTES, 4);
    return NULL;
}
