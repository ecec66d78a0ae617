/* From IL to IR. Variables become frame slots, which the `promote` pass turns into SSA values; calls are inlined as
 * they are met. Both functions fail through ir_fail. */
#ifndef ILK_JIT_IMPORT_IMPORT_H
#define ILK_JIT_IMPORT_IMPORT_H

#include "jit/ir.h"

/* Builds the IR of the method or loop that the function's request names. */
void import_method(ir_function *fn);

/* Goes back to the virtual and delegate calls whose target the passes have since found. True if there were any. */
bool import_resolved_calls(ir_function *fn);

/* Calls a helper; `arguments` ends with NULL. One whose result is IR_VOID gives NULL. */
ir_node *import_helper(ir_function *fn, jit_helper helper, ir_type result, ir_node *const *arguments);

#endif
