/* Putting an assembly in files without harm to those around it. saving.c also has ilk_assembly_save. */
#ifndef ILK_ASM_SAVING_H
#define ILK_ASM_SAVING_H

#include "base/arena.h"

/* The name of the PDB to go beside an output. For app.woven that is app.pdb, or else app.woven.pdb if app.pdb holds the
 * symbols of app.exe, of app.dll, or of the assembly at `input_path`, which may be NULL. */
const char *choose_pdb_name(arena *a, const char *output_path, const char *input_path);

#endif
