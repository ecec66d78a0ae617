/* The steps of module_write. */
#ifndef ILK_FORMAT_WRITER_H
#define ILK_FORMAT_WRITER_H

#include "base/digest.h"
#include "format/module.h"

/* Puts the tables in their final order and gives every token its final value. Afterwards each cell is as the file will
 * have it, except for the RVAs. */
void module_renumber(module *m);

enum { CONTENT_ID_BYTES = GUID_BYTES + 4 };

/* Derives a GUID and a time stamp from the bytes. */
void content_id(const buffer *content, uint8_t id[CONTENT_ID_BYTES]);

/* What an image says of its PDB. */
typedef struct pdb_identity {
    uint8_t id[CONTENT_ID_BYTES];
    uint8_t checksum[DIGEST_SHA256_BYTES];
    bool has_checksum;
} pdb_identity;

/* Writes the PDB of a renumbered module. */
pdb_identity module_write_pdb(const module *m, bool wants_checksum, buffer *out);

/* Appends the debug directory and its records to an image, whose next byte has this RVA. Returns the directory. */
pe_range write_debug_directory(buffer *out, uint32_t rva, const write_options *options, const pdb_identity *identity,
                               byte_span pdb);

#endif
