/* A method's source lines and the names of its locals, from a portable PDB or from the MDB file that mcs writes.
 * Damaged symbols are not an error; they just give less information. */
#ifndef ILK_FORMAT_DEBUG_INFO_H
#define ILK_FORMAT_DEBUG_INFO_H

#include "base/buffer.h"
#include "base/vec.h"
#include "format/pdb.h"

/* A zeroed `debug_info` stands for an image without symbols. */
typedef struct debug_info {
    arena memory;
    buffer contents;
    image pdb;
    bool is_mdb;
} debug_info;

/* Looks for symbols that are embedded in `img`, and then for a file beside `image_path`. */
void debug_info_find(debug_info *info, const image *img, const char *image_path);
/* Takes over the contents of a symbol file of either kind. */
void debug_info_adopt(debug_info *info, const image *img, buffer contents);
void debug_info_close(debug_info *info);

/* The source position of the code from `il_offset` up to the next line_start. */
typedef struct line_start {
    uint32_t il_offset;
    uint32_t line, end_line; /* HIDDEN_LINE for code that belongs to none */
    const char *path;
    uint16_t column; /* 0 if it is not known */
} line_start;

typedef struct method_debug_info {
    VEC(line_start) lines;    /* by offset */
    const char **local_names; /* by slot; NULL where there is none */
    uint32_t local_count;
} method_debug_info;

/* The result points into both `a` and `info`, which must outlive it. */
method_debug_info debug_info_of_method(arena *a, const debug_info *info, md_token method, uint32_t local_count);

#endif
