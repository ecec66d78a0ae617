/* The plan for marshalling a call to or from C. A passage says how one parameter, or the result, is passed. */
#ifndef ILK_VM_MARSHAL_PASSAGES_H
#define ILK_VM_MARSHAL_PASSAGES_H

#include "base/enums.h"
#include "vm/marshal/conversions.h"
#include "vm/marshal/stubs.h"

typedef enum passage_route {
    PASSAGE_DIRECT, /* unchanged, except that a bool becomes 0 or 1 */
    PASSAGE_LENT,   /* as a pointer into managed memory, or to a thunk; needs no clean-up */
    /* The routes below are staged: see staging.h. */
    PASSAGE_VALUE,    /* as a converted copy */
    PASSAGE_VARIABLE, /* as the address of a converted copy: a byref */
    PASSAGE_CONTENTS, /* as the address of a copy of an object's contents, which are copied back in place */
    PASSAGE_TEXT,     /* as a string's characters, which become a new string: VBByRefStr */
} passage_route;

/* The staged routes are tested as a range. */
ASSERT_CONSECUTIVE(PASSAGE_DIRECT, PASSAGE_LENT, PASSAGE_VALUE, PASSAGE_VARIABLE, PASSAGE_CONTENTS, PASSAGE_TEXT);

typedef struct passage {
    passage_route route;
    const conversion *conversion; /* for a byref, the conversion of its target */
    /* in the IL, a converted struct is represented by its address: see rt_signature.c_structs */
    rt_type *type, *native_type;
    bool copies_in, copies_out; /* towards the callee, and back */
    /* An array that comes from C has `length` elements, plus the value of the parameter at position `counter`. */
    bool has_length, is_counter;
    uint32_t length, counter; /* a position, or 0 */
} passage;

typedef struct call_plan {
    /* By position: the result, and then the parameters. If C returns an HRESULT, the managed result is an extra last
     * parameter, as a byref. */
    passage *passages;
    uint32_t passage_count, declared_count;
    bool is_staged;     /* some passage is staged */
    bool checks_status; /* C returns an HRESULT */
    bool sets_last_error;
    rt_signature native; /* in the builder's memory, with room for one more parameter */
} call_plan;

/* Plans a call; the plan is never freed. If a type cannot be marshalled, writes IL that throws
 * MarshalDirectiveException, and returns a plan with no passages. */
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
