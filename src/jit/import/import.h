/* The importer, which translates IL to IR. Variables become frame slots, which the `promote` pass turns into SSA
 * values; calls are inlined as they are met. These functions fail through ir_fail. */
#ifndef ILK_JIT_IMPORT_IMPORT_H
#define ILK_JIT_IMPORT_IMPORT_H

#include "jit/ir.h"

/* Builds the IR of the method or loop that the function's request names. */
void import_method(ir_function *fn);

/* Late devirtualisation: imports again, as direct calls, the virtual and delegate calls whose targets the passes have
 * since found. Returns whether there were any. */
bool import_resolved_calls(ir_function *fn);

/* Emits a call of a runtime helper; `arguments` ends with NULL. Returns NULL if `result` is IR_VOID. */
ir_node *import_helper(ir_function *fn, jit_helper helper, ir_type result, ir_node *const *arguments);

#endif
