/* An editable module, and the one writer that turns it into a PE image and a portable PDB.
 *
 * Rows may be added in any order, and their tokens are good at once, in other rows, in signatures and in code. The
 * writer then puts each table in the order that the standard demands, and renumbers every use. So a member names its
 * owner, rather than lying in a run of rows, and a forward reference is a row that is later replaced by another.
 *
 * Some cells differ from those of a file: a signature is an index into `signatures`, list cells and a method's RVA
 * are left to the writer, and a field's RVA is a `data_address`. */
#ifndef ILK_FORMAT_MODULE_H
#define ILK_FORMAT_MODULE_H

#include "format/body.h"
#include "format/metadata.h"
#include "format/pdb.h"
#include "format/win32_resources.h"

typedef struct row_links {
    union {
        md_token owner; /* of a member */
        uint32_t rank;  /* of a TypeDef, in the order of writing */
    };
    md_token replacement; /* if not 0, the row is left out, and this is written wherever it is used */
    uint32_t written_row; /* its number in the image, once that is written */
} row_links;

typedef struct local_name {
    uint32_t slot;
    const char *name;
} local_name;

/* How a body relates to the code that the module's `symbols` describe. It is all zero if they describe none of it. */
typedef struct body_origin {
    md_token method;
    uint32_t code_size, local_count;
    uint32_t *moved_offsets; /* the new offset for each old one, `code_size` included; NULL if none has moved */
} body_origin;

typedef struct module_body {
    md_token method;
    method_body il;
    uint32_t *token_offsets; /* where the code holds tokens that the writer must renumber */
    sequence_point *points;  /* by rising offset; their documents count from 1 in the module's */
    local_name *local_names;
    uint32_t token_count, point_count, local_name_count;
    body_origin origin;
} module_body;

typedef struct module_document {
    const char *path;
    uint8_t language[GUID_BYTES];
} module_document;

typedef enum data_section { DATA_WRITABLE, DATA_READ_ONLY, DATA_SECTION_COUNT } data_section;

/* The address of a byte of the module's data, which combines its offset and its section. */
typedef uint32_t data_address;

static inline data_address data_address_make(data_section section, size_t offset)
{
    return (data_address)(offset * DATA_SECTION_COUNT + section);
}

/* A word of data that the loader sets to the address of other data. */
typedef struct data_pointer {
    data_address at, target;
} data_pointer;

/* Slots of data that hold the tokens of methods, which the loader turns into their addresses (II.25.3.3.3). */
typedef struct vtable_fixup {
    data_address slots;
    uint16_t slot_count, flags;
} vtable_fixup;

typedef struct vtable_entry {
    data_address slot;
    md_token method;
} vtable_entry;

typedef struct module {
    arena arena; /* for all that the bodies, documents and Win32 resources point to */
    metadata md;
    heap signatures;
    VEC(row_links) links[TABLE_COUNT];
    hash_table shared_rows;
    VEC(module_body) bodies;
    VEC(module_document) documents;
    const image *symbols; /* the portable PDB that it was loaded with, whose documents come first; or NULL */

    buffer data[DATA_SECTION_COUNT];
    VEC(data_pointer) pointers;
    VEC(vtable_fixup) vtable_fixups;
    VEC(vtable_entry) vtable_entries;
    buffer resources; /* ManifestResource rows give offsets into this */
    win32_resource_list win32_resources;

    pe_settings settings;
    metadata_format format;
    md_token entry_point;
    bool has_startup_stub;
} module;

/* The tokens of the two rows that a new module has: itself, and the class of its global members. */
enum { MODULE_TOKEN = 1, GLOBAL_CLASS_TOKEN = TABLE_TYPE_DEF << 24 | 1 };

enum { MAX_PACKING_BYTES = 128 }; /* II.22.8 */

static inline bool column_holds_signature(column_id column)
{
    return column == COLUMN_FIELD_SIGNATURE || column == COLUMN_METHOD_DEF_SIGNATURE ||
           column == COLUMN_MEMBER_REF_SIGNATURE || column == COLUMN_STANDALONE_SIG_SIGNATURE ||
           column == COLUMN_PROPERTY_SIGNATURE || column == COLUMN_TYPE_SPEC_SIGNATURE ||
           column == COLUMN_METHOD_SPEC_INSTANTIATION;
}

/* Starts a library that runs on any machine. */
void module_init(module *m);
void module_free(module *m);

/* `owner_or_rank` is as in row_links, or 0. For example:
 * module_add(m, TABLE_FIELD, owner, CELLS(flags, name, signature)). */
md_token module_add(module *m, table_id table, uint32_t owner_or_rank, const uint32_t *cells, size_t cell_count);
/* Adds a reference, unless this function has already added an equal row, which it then returns. The row must not be
 * changed later. */
md_token module_add_shared(module *m, table_id table, const uint32_t *cells, size_t cell_count);
/* Lets module_add_shared return a row that was added in another way. */
void module_share(module *m, md_token token);

static inline bool module_has_token(const module *m, md_token token)
{
    return token_table(token) < TABLE_COUNT && token_row(token) - 1 < m->md.row_counts[token_table(token)];
}

static inline uint32_t *module_cell(const module *m, column_id column, md_token token)
{
    return metadata_cell(&m->md, column, token);
}

static inline row_links *module_links(const module *m, md_token token)
{
    return &m->links[token_table(token)].items[token_row(token) - 1];
}

static inline uint32_t module_add_string(module *m, const char *text)
{
    return heap_add_string(&m->md.strings, text, strlen(text));
}

static inline const char *module_string(const module *m, column_id column, md_token token)
{
    return heap_string(&m->md.strings, *module_cell(m, column, token));
}

/* Returns the .pack of a ClassLayout row, or 1 if that is 0 or is not valid. */
uint32_t module_packing(const module *m, md_token layout);
/* Returns the alignment that the start of each section of data needs, to suit any field that may lie in it. */
uint32_t module_data_alignment(const module *m);

/* Adds the UTF-16 text in `units`, to which it appends the heap's flag byte. Returns ldstr's token, or 0 if the heap is
 * full. */
md_token module_add_user_string(module *m, buffer *units);
/* Returns the offset for a ManifestResource row. */
uint32_t module_add_resource(module *m, byte_span contents);

typedef struct write_options {
    const char *pdb_name; /* what the image calls its PDB; NULL to write none */
    bool embeds_pdb;      /* the PDB goes in the image, and its own buffer stays empty */
    bool has_pdb_checksum;
    bool folds_bodies;
} write_options;

/* Fills the two empty buffers. The bytes depend only on the module, whose id is their hash. The module is used up:
 * it can only be freed afterwards. Returns NULL, or else why the format cannot hold it, and leaves the buffers empty.
 */
const char *module_write(module *m, const write_options *options, buffer *image_out, buffer *pdb_out);

#endif
