/* Reading portable PDBs: where in its source each stretch of IL comes from. A PDB is opened as an `image`. */
#ifndef ILK_FORMAT_PDB_H
#define ILK_FORMAT_PDB_H

#include "base/arena.h"
#include "format/image.h"

enum {
    HIDDEN_LINE = 0xFEEFEE, /* marks code that belongs to no line */
    PDB_MAX_LINE = 0x0FFFFFFF,
    PDB_MAX_COLUMN = 0xFFFF,

    /* Entries of the PE file's debug directory. */
    DEBUG_CODEVIEW = 2,
    DEBUG_EMBEDDED_PDB = 17,
    DEBUG_PDB_CHECKSUM = 19,
    EMBEDDED_PDB_VERSION = 0x01000100,
    EMBEDDED_PDB_SIGNATURE = 0x4244504D,
    PDB_CHECKSUM_VERSION = 1,
    PORTABLE_PDB_VERSION = 0x504D0100,
    CODEVIEW_SIGNATURE = 0x53445352,
};

typedef struct sequence_point {
    uint32_t il_offset;
    uint32_t document; /* a Document row */
    uint32_t line, end_line;
    uint16_t column, end_column;
} sequence_point;

/* Opens the PDB of `img`, which came from `image_path`: its own debug tables, or the PDB that it embeds, unpacked into
 * `a`, or else the file beside it, if that has the right id. Close it with image_close. */
bool pdb_open(image *pdb, arena *a, const image *img, const char *image_path);

bool pdb_is_embedded(const image *img);
bool pdb_has_checksum(const image *img);
/* The file name, without its folder, under which the image expects its PDB; or NULL. */
const char *pdb_recorded_name(arena *a, const image *img);
/* Whether the file is in Microsoft's older format, which ilk does not read. */
bool pdb_is_of_windows(const char *pdb_path);
/* Whether the file holds the symbols of this image, in either format. */
bool pdb_belongs_to(arena *a, const char *pdb_path, const image *img);

typedef struct point_reader {
    cursor c;
    sequence_point point;
    bool is_started;
    uint32_t last_line, last_column; /* of the last point that was not hidden */
} point_reader;

/* Each call of pdb_next_point that succeeds leaves the method's next point in the reader. */
point_reader pdb_points(const image *pdb, uint32_t method_row);
bool pdb_next_point(point_reader *reader);

const char *pdb_document_path(arena *a, const image *pdb, uint32_t document_row);

/* Sets `names[slot]` for each of the first `count` locals that the PDB names. */
void pdb_name_locals(const image *pdb, md_token method, const char **names, uint32_t count);

#endif
