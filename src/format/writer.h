/* The steps of module_write. */
#ifndef ILK_FORMAT_WRITER_H
#define ILK_FORMAT_WRITER_H

#include "format/module.h"

/* Puts the tables in their final order and gives every token its final value. Afterwards the cells are a file's,
 * but for the RVAs. */
void module_renumber(module *m);

enum { CONTENT_ID_BYTES = GUID_BYTES + 4 };

/* Derives a GUID and a time stamp from the bytes. */
void content_id(const buffer *content, uint8_t id[CONTENT_ID_BYTES]);

/* Writes the PDB of a renumbered module, and gives its id. */
void module_write_pdb(const module *m, buffer *out, uint8_t id[CONTENT_ID_BYTES]);

#endif
