/* Finding the data that fields and v-table fix-ups point at. A file does not say where such data ends, so that comes
 * from the fields' types. */
#ifndef ILK_FORMAT_DATA_MARKS_H
#define ILK_FORMAT_DATA_MARKS_H

#include "base/vec.h"
#include "format/image.h"

enum { WIDEST_ALIGNMENT = 8 };

/* A mark is the start of a piece of data. It lies outside the image if image_loaded_bytes is 0 there. */
typedef struct data_mark {
    uint32_t rva, size;
    uint32_t target_rva; /* if the data starts with a pointer, what that points at */
    md_token field;      /* or 0 */
    bool is_writable, is_size_guessed;
} data_mark;

typedef VEC(data_mark) data_mark_list;

/* Returns one mark for each address, sorted by address, with the writable ones last. */
data_mark_list image_data_marks(arena *a, const image *img);
/* Returns the mark at `rva`, or NULL. */
const data_mark *find_data_mark(const image *img, const data_mark_list *marks, uint32_t rva);

/* Whether the data holds a pointer, as ILAsm's `&(label)` makes. A pointer is wrong until a loader relocates it. */
bool image_holds_pointer(const image *img, pe_range data);

typedef struct fixup_record {
    uint32_t rva, slot_count, flags, slot_bytes;
} fixup_record;

/* Reads the next v-table fix-up from the table at `img->vtable_fixups`. */
fixup_record read_fixup(cursor *c);

#endif
