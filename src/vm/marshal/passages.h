/* How each parameter of a call to or from C travels, and its result. */
#ifndef ILK_VM_MARSHAL_PASSAGES_H
#define ILK_VM_MARSHAL_PASSAGES_H

#include "vm/marshal/conversions.h"
#include "vm/marshal/stubs.h"

typedef enum passage_route {
    PASSAGE_DIRECT, /* as it is, but that a bool becomes 0 or 1 */
    PASSAGE_LENT,   /* as a pointer into managed memory, or to a thunk, which leaves nothing to undo */
    /* The rest are staged: see staging.h. */
    PASSAGE_VALUE,    /* as a converted copy */
    PASSAGE_VARIABLE, /* as the address of a converted copy: a byref */
    PASSAGE_CONTENTS, /* as the address of a copy of an object's contents, which are copied back in place */
    PASSAGE_TEXT,     /* as a string's characters, which become a new string: VBByRefStr */
} passage_route;

typedef struct passage {
    passage_route route;
    const conversion *conversion; /* of what a byref points at */
    rt_type *type, *native_type;  /* a converted struct is its address in the IL: see rt_signature.c_structs */
    bool copies_in, copies_out;   /* towards the callee, and back */
    /* An array that comes from C has `length` elements, and as many more as the parameter at `counter` says. */
    bool has_length, is_counter;
    uint32_t length, counter; /* a position, or 0 */
} passage;

typedef struct call_plan {
    /* By position: the result, and then the parameters. A result that follows an HRESULT is the last, as a byref. */
    passage *passages;
    uint32_t passage_count, declared_count;
    bool is_staged;     /* any passage is */
    bool checks_status; /* C returns an HRESULT */
    bool sets_last_error;
    rt_signature native; /* in the builder's memory, with room for one more parameter */
} call_plan;

/* A plan that lasts. If there can be none, writes IL that throws MarshalDirectiveException, and gives a plan with no
 * passages. */
const call_plan *plan_call(il_builder *il, const marshal_options *options, bool is_callback);

static inline bool passage_is_staged(const passage *p)
{
    return p->route >= PASSAGE_VALUE;
}

static inline bool passage_is_converted_struct(const passage *p)
{
    return p->route == PASSAGE_VALUE && p->conversion->in_c.kind == RT_STRUCT;
}

static inline bool passage_is_handle(const passage *p)
{
    return p->conversion->methods == &handle_methods;
}

#endif
