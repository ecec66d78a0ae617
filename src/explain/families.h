/* What the opcodes mean, in words. Opcodes that differ only in a type, a number or an operand's size are one family.
 *
 * Its texts are templates:
 *     {0} {1} {2}   the values that it pops, the deepest first
 *     {x}           its operand, be that written or implied
 *     {type}        the type that its name ends in
 *     {call}        the method with its arguments
 *     {op} {op X}   in an example: the opcode, with X if it takes an operand
 *     {value}       in an example: an instruction that pushes a {type} */
#ifndef ILK_EXPLAIN_FAMILIES_H
#define ILK_EXPLAIN_FAMILIES_H

#include "base/buffer.h"
#include "format/opcodes.h"

typedef struct opcode_family {
    const char *pattern; /* an extended glob over mnemonics; the first family that matches wins */
    const char *clause;  /* of ECMA-335 */
    const char *inputs;  /* the names of the values that it pops, separated by commas */
    const char *result;  /* what a sentence calls the value that it pushes; NULL if there is none */
    const char *sentence;
    const char *notes;
    const char *exceptions; /* those it may throw, without the suffix "Exception", separated by commas */
    const char *example;
} opcode_family;

const opcode_family *family_of(cil_op op);

/* The ILAsm type that a part of the mnemonic stands for, as "i4" does in conv.ovf.i4.un; NULL if none does. */
const char *type_in_mnemonic(cil_op op);

/* Appends "ldc: load constant, i4: 4-byte integer, s: short operand". */
void add_name_parts(buffer *out, cil_op op);

/* Appends the text for one {name} of a template. The name is not NUL-terminated. */
typedef void template_filler(buffer *out, const char *name, size_t length, const void *context);
void fill_template(buffer *out, const char *template, template_filler *fill, const void *context);

#endif
