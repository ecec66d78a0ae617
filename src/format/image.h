/* A zero-copy reader of a PE/CLI image, or of the bare metadata of a portable PDB (ECMA-335 II.24 and II.25).
 *
 * Opening what a compiler wrote reads only the headers, whatever its size. After that no accessor can leave the file: a
 * row, heap index or RVA that is out of range reads as 0, "" or an empty span. What they return lives as long as the
 * image, and an open image never changes, so threads may share it. The exception is in growing_image.h. */
#ifndef ILK_FORMAT_IMAGE_H
#define ILK_FORMAT_IMAGE_H

#include "format/flags.h"
#include "format/pe.h"
#include "format/tables.h"

typedef struct image_column {
    const uint8_t *first_cell;
    uint32_t row_count;
    uint8_t row_bytes, cell_bytes;
} image_column;

typedef struct image_growth image_growth;

typedef struct image {
    byte_span file;
    bool is_mapped;
    uint8_t *copy; /* the bytes of `file`, if it owns them */

    pe_settings settings;
    byte_span section_headers;
    pe_range directories[PE_DIRECTORY_COUNT];
    md_token entry_point; /* a method, a file, or 0 */
    pe_range resources, strong_name, vtable_fixups, native_header;

    byte_span metadata;
    byte_span runtime_version; /* such as v4.0.30319, without a NUL */
    uint8_t tables_major, tables_minor;
    byte_span tables, strings, user_strings, blobs, guids, pdb_stream;
    uint32_t row_counts[TABLE_COUNT];
    image_column columns[COLUMN_COUNT];
    uint8_t *sorted_tables; /* a sorted copy of the tables, if the file's were out of order */
    image_growth *growth;   /* NULL unless it is still being built: see growing_image.h */
} image;

/* These return NULL on success, or else a constant phrase that says what is wrong, with nothing left to close. */
const char *image_open_file(image *img, const char *path);
/* The bytes are not copied, and must outlive the image. */
const char *image_open_memory(image *img, const void *bytes, size_t size_bytes);
/* The image has a writable copy of the bytes, until it is closed. */
const char *image_open_copy(image *img, const void *bytes, size_t size_bytes);
/* Reads the PE headers alone, so it takes native programs too. The image then has sections, and no metadata. */
const char *image_open_container(image *img, const char *path);
void image_close(image *img);

/* Returns the settings that the image would have without its precompiled code. A ReadyToRun image is then ordinary
 * IL. */
pe_settings image_il_settings(const image *img);

static inline uint32_t image_pointer_bytes(const image *img)
{
    return img->settings.is_64_bit ? 8 : 4;
}

static inline uint32_t image_row_count(const image *img, table_id table)
{
    return table < TABLE_COUNT ? img->row_counts[table] : 0;
}

static inline bool image_has_token(const image *img, md_token token)
{
    return token_row(token) - 1 < image_row_count(img, token_table(token));
}

/* A cell as it is stored: a number, a heap index, a row, or a coded index. */
static inline uint32_t image_cell(const image *img, column_id column, uint32_t row)
{
    const image_column *c = &img->columns[column];
    if (row - 1 >= c->row_count)
        return 0;
    const uint8_t *cell = c->first_cell + (size_t)(row - 1) * c->row_bytes;
    return c->cell_bytes == 2 ? load_u16(cell) : load_u32(cell);
}

/* Returns a string in UTF-8. */
static inline const char *image_string(const image *img, column_id column, uint32_t row)
{
    uint32_t index = image_cell(img, column, row);
    return index < img->strings.size ? (const char *)img->strings.bytes + index : "";
}

static inline byte_span image_blob_at(const image *img, uint32_t heap_index)
{
    cursor c = cursor_at(img->blobs, heap_index);
    return cursor_counted(&c);
}

static inline byte_span image_blob(const image *img, column_id column, uint32_t row)
{
    return image_blob_at(img, image_cell(img, column, row));
}

/* Returns GUID_BYTES bytes, or an empty span if there is no GUID. */
byte_span image_guid(const image *img, column_id column, uint32_t row);

/* What an index or coded index refers to; 0 if it is null. Test it with image_has_token. */
md_token image_token(const image *img, column_id column, uint32_t row);

/* The UTF-16 units of an ldstr token, not aligned. `bytes` is NULL if the token is bad. */
byte_span image_user_string(const image *img, md_token token);

/* The rows from `first` up to, but not including, `end`. */
typedef struct row_range {
    uint32_t first, end;
} row_range;

/* The rows that a list column gives to `row`: image_list(img, COLUMN_TYPE_DEF_METHODS, type_row). */
row_range image_list(const image *img, column_id list, uint32_t row);
/* The reverse, by binary search: the row whose list holds `member_row`, or 0. */
uint32_t image_list_owner(const image *img, column_id list, uint32_t member_row);

/* The only column of the pointer table that goes with a list of members. It comes just before the members' table. */
static inline column_id image_pointer_column(column_id list)
{
    return (column_id)columns_of_tables[column_infos[list].target - 1].first;
}

/* The member's row for a position in a range from image_list. They differ only in a growing image. */
static inline uint32_t image_listed_row(const image *img, column_id list, uint32_t position)
{
    return img->growth ? image_cell(img, image_pointer_column(list), position) : position;
}

/* The reverse, as an index into `range`. If the member is not in that list, the index is past its end. */
uint32_t image_list_index(const image *img, column_id list, row_range range, uint32_t member_row);

/* The rows whose `column` refers to `key`, by binary search; the column must be its table's sort key:
 * image_find_all(img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, token). */
row_range image_find_all(const image *img, column_id column, md_token key);
/* The first row whose `column` refers to `key`, or 0. Takes linear time unless the column is the sort key. */
uint32_t image_find(const image *img, column_id column, md_token key);

/* Returns the section that has the address. The result is all zero if none has. */
pe_section image_section_at(const image *img, uint32_t rva);
/* Returns the bytes from `rva` to the end of its section's data in the file, or an empty span if the file has none
 * there. */
byte_span image_at_rva(const image *img, uint32_t rva);
/* Returns how many bytes lie from `rva` to the end of its section in memory, where zeros follow the file's data
 * (II.25.3). */
uint32_t image_loaded_bytes(const image *img, uint32_t rva);
bool image_is_writable(const image *img, uint32_t rva);
/* Whether each thread is to have its own copy of the data there, as `.data tls` asks. */
bool image_is_thread_local(const image *img, uint32_t rva);
/* Returns the bytes of a range, or an empty span unless the whole of it is in the file. */
byte_span image_range(const image *img, pe_range range);

/* The contents of a ManifestResource row that is embedded in this file. `bytes` is NULL if it is elsewhere or bad. */
byte_span image_resource(const image *img, uint32_t row);

/* The first row that is out of order in a table that II.22 wants sorted, or in a list column; 0 if there is none.
 * A search would miss it, and lists that overlap would be walked over and over. */
md_token image_find_disorder(const image *img);

/* Whether the image itself defines System.Object. */
bool image_is_core_library(const image *img);

#endif
