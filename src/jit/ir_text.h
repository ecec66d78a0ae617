/* Prints the IR as text, for --dump and for the validator's reports. */
#ifndef ILK_JIT_IR_TEXT_H
#define ILK_JIT_IR_TEXT_H

#include "jit/ir.h"

void ir_print_node(buffer *out, const ir_node *node);
void ir_print(buffer *out, const ir_function *fn);

#endif
