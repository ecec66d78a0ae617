/* A method's calls to C, as prototypes: the marshalled types, and whatever constants are passed. */
#ifndef ILK_FLOW_C_CALLS_H
#define ILK_FLOW_C_CALLS_H

#include "abi/prototype.h"
#include "flow/stack.h"

/* The C function behind an import; NULL for any other method. */
const char *flow_import_name(const rt_method *method);

/* `signature` is the method's own or a call site's, and `method` is NULL for calli. False, with rt_last_error set, if
 * a type has no form in C. */
bool flow_describe_function(arena *a, rt_method *method, const rt_signature *signature, abi_prototype *out);

/* The same for a call or calli. */
bool flow_describe_call(arena *a, const flow_method *analysis, const flow_step *step, abi_prototype *out);

#endif
