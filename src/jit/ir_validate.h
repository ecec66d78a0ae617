/* The IR validator, which checked builds run after each pass. */
#ifndef ILK_JIT_IR_VALIDATE_H
#define ILK_JIT_IR_VALIDATE_H

#include "jit/ir.h"

/* Checks dominance, types and edges. If a rule is broken it aborts, naming the pass and the rule. Runs ir_analyze. */
void ir_validate(ir_function *fn, const char *pass_name);

#endif
