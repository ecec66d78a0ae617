/* The rules that every pass must keep. */
#ifndef ILK_JIT_IR_VALIDATE_H
#define ILK_JIT_IR_VALIDATE_H

#include "jit/ir.h"

/* Aborts, naming the pass and the broken rule. Leaves the blocks as ir_analyze does. */
void ir_validate(ir_function *fn, const char *pass_name);

#endif
