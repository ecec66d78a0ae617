/* Giving the assembler's module a strong name, for the assembler and the rewriter alike. */
#ifndef ILK_ASM_SIGNING_H
#define ILK_ASM_SIGNING_H

#include "asm/assembler.h"
#include "format/strong_name.h"

/* Reads a .snk file, and gives the assembly its public key. The result is empty if `path` is NULL, or after an error.
 */
strong_name_key adopt_key(assembler *as, const char *path);

/* Signs the module's image, if the private key is known. */
void sign_assembly(assembler *as, const strong_name_key *key, ilk_assembly *written);

/* Writes the module and signs it. After an error there may still be something to free. */
ilk_assembly write_signed(assembler *as, const write_options *how, const strong_name_key *key);

#endif
