/* An image that is built in memory a row at a time, and is read through image.h all the while: the module of an
 * AssemblyBuilder. A row keeps the token that it was given.
 *
 * Three things let the ordinary readers work on it:
 *   - A table or heap that outgrows its block is copied to a larger one, and the old block is kept. So what a reader
 *     holds stays valid, and a thread that has been handed a token or an index needs no lock to read it.
 *   - The rows that share a key, such as a type's interfaces, form a run, which a hash table finds. A run that cannot
 *     grow where it is moves to the end of its table and doubles its room. So a scan of such a table may meet blank
 *     rows and old copies.
 *   - Members cannot move. Their lists are runs in the pointer tables (FieldPtr and its kin): see image_listed_row.
 *
 * An RVA is the number of a block of data. Adding takes constant time, amortised. Only one thread may add at a time. */
#ifndef ILK_FORMAT_GROWING_IMAGE_H
#define ILK_FORMAT_GROWING_IMAGE_H

#include "format/image.h"
#include "format/metadata.h"

/* Opens an empty image, which may be moved until its first row is added. */
void image_open_growing(image *img);

/* These return the index for a cell. Equal strings and blobs are stored once. */
uint32_t image_add_string(image *img, const char *text, size_t length);
uint32_t image_add_blob(image *img, byte_span blob);
uint32_t image_add_guid(image *img, const uint8_t *guid);
/* The token for ldstr, or 0 if the heap has outgrown what a token can name. */
md_token image_add_user_string(image *img, byte_span utf16);
/* The RVA of a writable copy of the bytes, or of zeros if `data.bytes` is NULL. */
uint32_t image_add_data(image *img, byte_span data);

/* These take a row as CELLS makes it: a cell that refers to a row holds a token, and a list's cell is ignored. */
md_token image_add_row(image *img, table_id table, const uint32_t *cells, size_t cell_count);
/* Adds a row unless this function has added an equal one. */
md_token image_intern_row(image *img, table_id table, const uint32_t *cells, size_t cell_count);
/* Adds a row to the table that `list` refers to, at the end of its owner's list. */
md_token image_add_member(image *img, column_id list, uint32_t owner_row, const uint32_t *cells, size_t cell_count);
/* Changes a cell that is not a key. */
void image_set_cell(image *img, column_id column, uint32_t row, uint32_t value);

/* The rest is how image.c reads such an image. */

typedef struct list_place {
    uint32_t owner_row, index;
} list_place;

/* Whether the runs of a table are found by this column. */
bool growing_is_key(column_id column);
/* The run for a key's encoded value, or for a list and its owner's row. */
row_range growing_run(image_growth *growth, column_id column, uint32_t value);
list_place growing_list_place(image_growth *growth, column_id list, uint32_t member_row);
byte_span growing_data(image_growth *growth, uint32_t rva);
void growing_free(image_growth *growth);

#endif
