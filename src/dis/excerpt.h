/* Pieces of a method's disassembly, for listings that lay the instructions out in their own way. */
#ifndef ILK_DIS_EXCERPT_H
#define ILK_DIS_EXCERPT_H

#include "format/debug_info.h"
#include "format/opcodes.h"

typedef struct excerpter excerpter;

/* The image must outlive it. */
excerpter *excerpt_open(const image *img);
void excerpt_close(excerpter *e);

/* Chooses the method that the next two functions are about. `symbols` must last while they are used. */
void excerpt_enter(excerpter *e, md_token method, const method_debug_info *symbols);

/* Returns an argument's name, counting `this` as argument 0. Returns NULL for `this`, and for a parameter that has no
 * name of its own. */
const char *excerpt_argument_name(const excerpter *e, uint32_t index);

/* The operand as `ilk dis` prints it, but on one line and with integers in decimal; "" if there is none. */
const char *excerpt_operand(arena *a, excerpter *e, const cil_instruction *instruction);

#endif
