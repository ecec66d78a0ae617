/* A method's calls to C, as prototypes: the marshalled types, and whatever constants are passed. */
#ifndef ILK_FLOW_C_CALLS_H
#define ILK_FLOW_C_CALLS_H

#include "abi/prototype.h"
#include "flow/stack.h"

/* The name of the C function that a P/Invoke method calls; NULL for any other method. */
const char *flow_import_name(const rt_method *method);

/* Describes a method as a C prototype. `signature` is the method's own or a call site's, and `method` is NULL for
 * calli. Returns false, with rt_last_error set, if a type has no form in C. */
bool flow_describe_function(arena *a, rt_method *method, const rt_signature *signature, abi_prototype *out);

/* Describes a call or calli instruction as flow_describe_function does, and adds the arguments that are constants. */
bool flow_describe_call(arena *a, const flow_method *analysis, const flow_step *step, abi_prototype *out);

#endif
