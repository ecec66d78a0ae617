/* The part of writing a PDB that carries over the records of the one that a module was loaded with.
 *
 * The old heaps are copied whole, since records hold indices into them, and those of an unknown kind may too. A loaded
 * type, assembly reference, signature, document or import scope never changes its row, so the blobs that name them
 * stay good. What is left to translate is the rows of members and scopes, and IL offsets. */
#ifndef ILK_FORMAT_PDB_CARRY_H
#define ILK_FORMAT_PDB_CARRY_H

#include "format/module.h"

typedef struct pdb_writer {
    const module *m; /* renumbered */
    metadata out;
    const module_body **bodies; /* by written row; NULL for a method without one */
    arena arena;
    buffer scratch;
    /* These are for scopes, variables and constants. The first maps an old row to its new one, or to 0. The second is
     * the last old row that was carried over. */
    uint32_t *new_rows[TABLE_COUNT];
    uint32_t last_carried[TABLE_COUNT];
} pdb_writer;

/* Call this first. It copies the heaps, documents and import scopes. */
void carry_shared_records(pdb_writer *w);
/* Returns the import scope that the whole of a body was in, or else the outermost one. */
md_token carried_imports(const pdb_writer *w, const module_body *body);
/* Call this for each body, in the order of the methods. */
void carry_scopes(pdb_writer *w, const module_body *body);
/* Call this last. It copies the records of state machines, and custom debug information. */
void carry_annotations(pdb_writer *w);

#endif
