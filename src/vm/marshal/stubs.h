/* The IL that converts a call's arguments and result between managed and C forms (II.15.5.4). */
#ifndef ILK_VM_MARSHAL_STUBS_H
#define ILK_VM_MARSHAL_STUBS_H

#include "vm/il_builder.h"

typedef struct marshal_options {
    rt_assembly *assembly;
    const rt_signature *signature;
    rt_method *declaration; /* whose `marshal` clauses apply: an import, a delegate's Invoke, or NULL for a calli */
    bool is_unicode, sets_last_error, is_stdcall;
    bool returns_hresult; /* C returns a status, and gives the result through a last parameter */
    /* If set, a call to C reads its function from here, each time. */
    const _Atomic(jit_c_function) *function_cell;
} marshal_options;

/* The marshalling options of an import, which must have an ImplMap row and a signature that loads. */
marshal_options marshal_options_of_import(rt_method *import);

/* Each function below writes a whole stub body, which throws MarshalDirectiveException if a type cannot be
 * converted. */

/* Writes the body of a static method with the declared parameters, which calls `function`. If that is NULL and there is
 * no `function_cell`, the method takes the function pointer as an extra last parameter. */
void marshal_call_out(il_builder *il, const marshal_options *options, jit_c_function function);
/* Writes the body of a callback, through which C calls a delegate. Returns the callback's signature, in the builder's
 * memory, with an extra last parameter for the delegate's GC handle. */
rt_signature marshal_call_in(il_builder *il, const marshal_options *options);

/* The marshalling stub for an unmanaged calli, or NULL if none is needed: see jit_runtime. */
rt_method *marshal_indirect_call(const rt_body *caller, const rt_signature *signature);

#endif
