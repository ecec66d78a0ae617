/* Opening an image: the PE headers, the CLI header, the metadata root and the layout of the tables. */
#include "base/attempt.h"
#include "format/growing_image.h"
#include "format/image_sort.h"
#include "format/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char too_large[] = "not a .NET assembly: it is larger than 2 GB";

static pe_range read_range(cursor *c)
{
    uint32_t rva = cursor_u32(c);
    return (pe_range){rva, cursor_u32(c)};
}

/* Reads the PE optional header (II.25.2.3). */
static bool read_optional_header(image *img, cursor c)
{
    pe_settings *settings = &img->settings;
    uint16_t magic = cursor_u16(&c);
    settings->is_64_bit = magic == PE_MAGIC_64;
    uint32_t word_bytes = settings->is_64_bit ? 8 : 4;
    cursor_take(&c, 30 - word_bytes);
    settings->image_base = cursor_number(&c, word_bytes);
    cursor_take(&c, 4);
    settings->file_alignment = cursor_u32(&c);
    cursor_take(&c, 8);
    settings->subsystem_major = cursor_u16(&c);
    settings->subsystem_minor = cursor_u16(&c);
    cursor_take(&c, 16);
    settings->subsystem = cursor_u16(&c);
    settings->dll_characteristics = cursor_u16(&c);
    settings->stack_reserve = cursor_number(&c, word_bytes);
    cursor_take(&c, 3 * word_bytes + 4);
    uint32_t directory_count = cursor_u32(&c);
    for (uint32_t i = 0; i < directory_count && i < PE_DIRECTORY_COUNT; i++)
        img->directories[i] = read_range(&c);
    return !c.failed && (magic == PE_MAGIC_32 || magic == PE_MAGIC_64);
}

/* Reads the PE headers (II.25.2). */
static const char *read_pe_headers(image *img)
{
    cursor c = cursor_over(img->file);
    if (cursor_u16(&c) != PE_DOS_MAGIC)
        return "not a .NET assembly: it does not start with 'MZ'";
    c = cursor_at(img->file, PE_HEADER_POINTER_OFFSET);
    c = cursor_at(img->file, cursor_u32(&c));
    if (cursor_u32(&c) != PE_SIGNATURE)
        return "not a .NET assembly: it has no PE header";

    img->settings.machine = cursor_u16(&c);
    uint32_t section_count = cursor_u16(&c);
    cursor_take(&c, 12);
    uint32_t optional_header_bytes = cursor_u16(&c);
    img->settings.characteristics = cursor_u16(&c);
    bool is_valid = read_optional_header(img, cursor_over(cursor_take(&c, optional_header_bytes)));
    img->section_headers = cursor_take(&c, (uint64_t)section_count * PE_SECTION_HEADER_BYTES);
    if (!is_valid || c.failed)
        return "the PE header is damaged or cut short";
    return section_count > MAX_SECTIONS_READ ? "the PE header lists more than 96 sections" : NULL;
}

/* Reads the CLI header (II.25.3.3). */
static const char *read_cli_header(image *img)
{
    if (!img->directories[PE_DIRECTORY_CLI].rva)
        return "not a .NET assembly: it is a native program, with no CLI header";
    cursor c = cursor_at(image_at_rva(img, img->directories[PE_DIRECTORY_CLI].rva), 8);
    img->metadata = image_range(img, read_range(&c));
    img->settings.cli_flags = cursor_u32(&c);
    img->entry_point = cursor_u32(&c);
    img->resources = read_range(&c);
    img->strong_name = read_range(&c);
    read_range(&c);
    img->vtable_fixups = read_range(&c);
    read_range(&c);
    img->native_header = read_range(&c);
    if (c.failed)
        return "the CLI header lies outside the file, which may be cut short";
    return img->metadata.size ? NULL : "the metadata lies outside the file, which may be cut short";
}

/* Reads a count for each table whose bit is set. */
static bool read_row_counts(cursor *c, uint64_t present, uint32_t counts[TABLE_COUNT])
{
    for (; present; present &= present - 1) {
        table_id table = (table_id)__builtin_ctzll(present);
        uint32_t count = cursor_u32(c);
        if (!table_name(table) || count > TOKEN_MAX_ROW)
            return false;
        counts[table] = count;
    }
    return !c->failed;
}

static void place_columns(image *img, cursor *c, const uint8_t widths[COLUMN_COUNT])
{
    for (size_t table = 0; table < TABLE_COUNT; table++) {
        size_t first = columns_of_tables[table].first;
        size_t end = first + columns_of_tables[table].count;
        uint8_t row_bytes = 0;
        for (size_t column = first; column < end; column++)
            row_bytes += widths[column];
        byte_span rows = cursor_take(c, (uint64_t)row_bytes * img->row_counts[table]);
        for (size_t column = first, offset = 0; rows.size && column < end; offset += widths[column++])
            img->columns[column] =
                (image_column){rows.bytes + offset, img->row_counts[table], row_bytes, widths[column]};
    }
}

/* Works out where each table and column lies (II.24.2.6). */
static const char *read_tables(image *img, byte_span stream)
{
    cursor c = cursor_at(stream, 4);
    img->tables_major = cursor_u8(&c);
    img->tables_minor = cursor_u8(&c);
    uint32_t wide_heaps = cursor_u16(&c) & 0xFF;
    uint64_t present = cursor_u64(&c);
    cursor_take(&c, 8);
    if (!read_row_counts(&c, present, img->row_counts))
        return "the header of the metadata tables is missing or damaged";
    if (wide_heaps & HEAP_EXTRA_DATA)
        cursor_take(&c, 4);

    /* A PDB's indices are as wide as the tables of the assembly that it describes require. */
    uint32_t counts[TABLE_COUNT];
    memcpy(counts, img->row_counts, sizeof counts);
    cursor pdb = cursor_at(img->pdb_stream, 24);
    if (img->pdb_stream.size && !read_row_counts(&pdb, cursor_u64(&pdb), counts))
        return "the #Pdb stream is damaged";

    uint8_t widths[COLUMN_COUNT];
    column_widths(counts, wide_heaps, widths);
    place_columns(img, &c, widths);
    return c.failed ? "the metadata tables overrun their stream" : NULL;
}

/* A pointer table, such as FieldPtr, is a level of indirection between a list column and its members. One that maps
 * each row to itself is dropped. */
static const char *drop_pointer_tables(image *img, bool is_editable)
{
    static const column_id pointers[] = {COLUMN_FIELD_PTR_FIELD, COLUMN_METHOD_PTR_METHOD, COLUMN_PARAM_PTR_PARAM,
                                         COLUMN_EVENT_PTR_EVENT, COLUMN_PROPERTY_PTR_PROPERTY};
    for (const column_id *column = pointers; column < pointers + COUNT_OF(pointers); column++) {
        uint32_t *count = &img->row_counts[column_infos[*column].table];
        if (!*count)
            continue;
        if (!is_editable)
            return "the metadata has edit-and-continue pointer tables, which ECMA-335 does not allow";
        uint32_t row = 1;
        while (image_cell(img, *column, row) == row)
            row++;
        if (row <= *count || *count != img->row_counts[column_infos[*column].target])
            return "the metadata has edit-and-continue pointer tables that reorder its members, which ilk cannot "
                   "follow";
        *count = img->columns[*column].row_count = 0;
    }
    return NULL;
}

typedef enum stream_id { TABLES, EDITABLE_TABLES, STRINGS, USER_STRINGS, BLOBS, GUIDS, PDB, STREAM_COUNT } stream_id;

/* Reads the stream headers (II.24.2.2). If two heaps have one name, .NET takes the first when the tables are in the
 * editable form, and otherwise the last. */
static const char *find_streams(const image *img, cursor c, byte_span streams[STREAM_COUNT])
{
    static const char *const names[STREAM_COUNT] = {"#~", "#-", "#Strings", "#US", "#Blob", "#GUID", "#Pdb"};
    byte_span first[STREAM_COUNT] = {0};
    for (uint32_t left = cursor_u16(&c); left > 0; left--) {
        cursor stream = cursor_at(img->metadata, cursor_u32(&c));
        byte_span contents = cursor_take(&stream, cursor_u32(&c));
        const char *name = (const char *)c.at;
        cursor_take(&c, align_up(strnlen(name, c.left) + 1, 4));
        if (c.failed || stream.failed)
            return "a metadata stream lies outside the metadata";
        for (stream_id id = 0; id < STREAM_COUNT; id++) {
            if (strcmp(name, names[id]) != 0)
                continue;
            if ((id == TABLES || id == EDITABLE_TABLES) && (first[TABLES].bytes || first[EDITABLE_TABLES].bytes))
                return "the metadata has two streams of tables";
            streams[id] = contents;
            first[id] = first[id].bytes ? first[id] : contents;
        }
    }
    if (first[EDITABLE_TABLES].bytes)
        memcpy(streams, first, sizeof first);
    return NULL;
}

/* Reads the metadata root and its streams (II.24.2.1). */
static const char *read_metadata(image *img)
{
    cursor c = cursor_over(img->metadata);
    if (cursor_u32(&c) != METADATA_SIGNATURE)
        return "the metadata does not start with 'BSJB'";
    cursor_take(&c, 8);
    byte_span version = cursor_take(&c, cursor_u32(&c));
    if (version.size)
        img->runtime_version = (byte_span){version.bytes, (uint32_t)strnlen((const char *)version.bytes, version.size)};
    cursor_take(&c, 2);

    byte_span streams[STREAM_COUNT] = {0};
    const char *problem = find_streams(img, c, streams);
    if (problem)
        return problem;
    img->strings = streams[STRINGS];
    img->user_strings = streams[USER_STRINGS];
    img->blobs = streams[BLOBS];
    img->guids = streams[GUIDS];
    img->pdb_stream = streams[PDB];
    while (img->strings.size && img->strings.bytes[img->strings.size - 1]) /* II.24.2.3 allows garbage */
        img->strings.size--;

    bool is_editable = streams[EDITABLE_TABLES].bytes;
    img->tables = streams[is_editable ? EDITABLE_TABLES : TABLES];
    problem = read_tables(img, img->tables);
    if (!problem)
        problem = drop_pointer_tables(img, is_editable);
    if (!problem && is_editable)
        image_sort_tables(img);
    return problem;
}

const char *image_open_memory(image *img, const void *bytes, size_t size_bytes)
{
    *img = (image){.file = {bytes, (uint32_t)size_bytes}};
    if (size_bytes > INT32_MAX)
        return too_large;
    attempt_note_input(size_bytes);
    if (size_bytes >= 4 && load_u32(bytes) == METADATA_SIGNATURE) {
        img->metadata = img->file;
        return read_metadata(img);
    }
    const char *problem = read_pe_headers(img);
    if (!problem)
        problem = read_cli_header(img);
    return problem ? problem : read_metadata(img);
}

static const char *map_file(int descriptor, byte_span *out)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "not a regular file";
    if (!status.st_size)
        return "not a .NET assembly: the file is empty";
    if (status.st_size > INT32_MAX)
        return too_large;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    *out = (byte_span){bytes, (uint32_t)status.st_size};
    return bytes == MAP_FAILED ? strerror(errno) : NULL;
}

static void unmap(void *bytes, size_t size_bytes)
{
    munmap(bytes, size_bytes);
}

static const char *open_container_in_memory(image *img, const void *bytes, size_t size_bytes)
{
    *img = (image){.file = {bytes, (uint32_t)size_bytes}};
    return read_pe_headers(img);
}

typedef const char *memory_opener(image *img, const void *bytes, size_t size_bytes);

static const char *open_path(image *img, const char *path, memory_opener *open_memory)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO would wait for a writer */
    if (descriptor < 0)
        return strerror(errno);
    byte_span file = {0};
    const char *problem = map_file(descriptor, &file);
    close(descriptor);
    if (problem)
        return problem;
    attempt_track((tracked_resource){(void *)file.bytes, file.size, unmap});
    problem = open_memory(img, file.bytes, file.size);
    img->is_mapped = true;
    if (problem)
        image_close(img);
    return problem;
}

const char *image_open_copy(image *img, const void *bytes, size_t size_bytes)
{
    if (size_bytes > INT32_MAX)
        return too_large;
    uint8_t *copy = memory_allocate(size_bytes, 1);
    if (size_bytes)
        memcpy(copy, bytes, size_bytes);
    const char *problem = image_open_memory(img, copy, size_bytes);
    if (problem)
        memory_free(copy);
    else
        img->copy = copy;
    return problem;
}

const char *image_open_file(image *img, const char *path)
{
    return open_path(img, path, image_open_memory);
}

const char *image_open_container(image *img, const char *path)
{
    return open_path(img, path, open_container_in_memory);
}

void image_close(image *img)
{
    if (img->growth)
        growing_free(img->growth);
    if (img->is_mapped) {
        attempt_untrack(img->file.bytes);
        unmap((void *)img->file.bytes, img->file.size);
    }
    memory_free(img->copy);
    memory_free(img->sorted_tables);
    *img = (image){0};
}
