/* The types on the evaluation stack before and after each instruction (ECMA-335 III.1.1, III.1.8.1).
 *
 * The analysis describes and does not judge: src/verify does that. It goes on through invalid IL, and through
 * references that do not resolve, with FLOW_UNKNOWN for what it cannot tell. It takes open generic methods, and runs no
 * code.
 *
 *     flow_method analysis;
 *     if (flow_analyse(&scratch, method, &analysis))
 *         for (uint32_t i = 0; i < analysis.step_count; i++)
 *             flow_print_stack(&text, analysis.steps[i].after);
 */
#ifndef ILK_FLOW_STACK_H
#define ILK_FLOW_STACK_H

#include "base/enums.h"
#include "flow/blocks.h"

typedef enum flow_kind {
    FLOW_INT32,
    FLOW_INT64,
    FLOW_NATIVE_INT, /* unmanaged pointers too */
    FLOW_FLOAT,
    FLOW_BYREF,
    FLOW_OBJECT,
    FLOW_STRUCT,
    FLOW_GENERIC, /* the value of a generic parameter, not boxed */
    FLOW_UNKNOWN,
} flow_kind;

/* Integers, numbers, and the kinds that say little of a value are each tested as a range. */
ASSERT_CONSECUTIVE(FLOW_INT32, FLOW_INT64, FLOW_NATIVE_INT, FLOW_FLOAT, FLOW_BYREF, FLOW_OBJECT, FLOW_STRUCT,
                   FLOW_GENERIC, FLOW_UNKNOWN);

typedef enum flow_trait {
    FLOW_NULL = 1,   /* from ldnull */
    FLOW_THIS = 2,   /* the method's own `this`, in a method that never changes it */
    FLOW_CAUGHT = 4, /* the exception that a handler or filter starts with */
    FLOW_MERGED = 8, /* other instructions push it too, on other paths */
} flow_trait;

/* A value, and through `below` a whole stack. The empty stack is NULL. Stacks share their lower parts. */
typedef struct flow_value {
    const struct flow_value *below;
    /* The most exact type known: bool or an enum for an int32, the target's type for a byref, the value type for a box.
     * NULL if only the kind is known. */
    rt_type *type;
    uint32_t depth; /* 1 at the bottom */
    /* the step that pushed it: any one of them if FLOW_MERGED, the handler's first if FLOW_CAUGHT */
    uint32_t pushed_by;
    flow_kind kind;
    uint32_t traits; /* a set of flow_trait */
} flow_value;

/* Why a reference does not resolve. */
typedef struct flow_failure {
    rt_error_kind kind;
    const char *message;
    const char *missing_assembly; /* its simple name, for RT_MISSING_ASSEMBLY */
} flow_failure;

/* Copies rt_last_error into `a`, so that later failures do not overwrite it. */
const flow_failure *flow_keep_failure(arena *a);

/* One instruction. A prefix is a step of its own. */
typedef struct flow_step {
    cil_instruction instruction; /* in its general form: see cil_generalize */
    cil_op written_op;           /* as it is encoded */
    uint32_t pops, pushes;       /* `pops` exceeds the depth of `before` in code that underflows */
    const flow_value *before, *after;
    /* The resolved operand. `member.type` is also the type of an argument or local, and the type that an opcode such as
     * ldind.i4 or stelem.r8 names. All its fields are NULL if the operand does not resolve. */
    rt_member member;
    /* The signature for a call, newobj, jmp, ldftn or ldvirtftn, or NULL if the token is not a method's. A type in it
     * that does not resolve is NULL. An unresolved field has a signature too: see flow_field_type. */
    const rt_signature *signature;
    const flow_failure *failure; /* why the operand does not resolve, or NULL */
} flow_step;

typedef struct flow_method {
    rt_method *method;
    rt_world *world;
    /* Any type that does not resolve is NULL, here and in the body's locals and catch clauses. */
    const rt_signature *signature;
    const rt_body *body;
    const flow_failure *failure; /* why such a type does not resolve, or NULL */
    rt_type **variable_types;    /* by flow_variable_index: `this`, the parameters, the locals */
    flow_graph graph;
    /* The instructions in order of offset. An unreachable block (see flow_block.order) starts with an empty stack. */
    flow_step *steps;
    uint32_t step_count;
    uint32_t *first_steps; /* by block, the index of its first step; one more entry marks the end */
    uint32_t max_depth;    /* the deepest stack in reachable code */
} flow_method;

/* The result lives in `a`. False, with rt_last_error set, if the method has no IL or flow_build refuses it. */
bool flow_analyse(arena *a, rt_method *method, flow_method *out);

static inline uint32_t flow_depth(const flow_value *stack)
{
    return stack ? stack->depth : 0;
}

/* The value `distance` below the top of the stack. Past the bottom, a value of kind FLOW_UNKNOWN. */
const flow_value *flow_peek(const flow_value *stack, uint32_t distance);

/* The kind that a value of this type has on the stack. */
flow_kind flow_kind_of(const rt_type *type);

/* The kind and type of a value that is loaded from a place of this type. */
flow_value flow_value_of(rt_type *type);

static inline rt_type *flow_this_type(rt_type *owner)
{
    return owner->is_value_type ? rt_byref_to(owner) : owner;
}

static inline bool flow_has_result(const rt_signature *signature)
{
    return !signature->result || signature->result->kind != RT_VOID;
}

static inline rt_type *flow_field_type(const flow_step *step)
{
    if (step->member.field)
        return step->member.field->type;
    return step->signature ? step->signature->result : NULL;
}

/* The prefix `op` of a step, or NULL if it has none. */
const flow_step *flow_prefix(const flow_method *analysis, const flow_step *step, cil_op op);

/* Prints a type as ILAsm does, but without `class`, `valuetype` and assembly names: int32, string[], !T,
 * System.Nullable`1<bool>. */
void flow_print_type(buffer *out, const rt_type *type);
/* Prints a value's stack type: int32, native int, float64, null, string, int32&, boxed int32, or ? if it is unknown. */
void flow_print_value(buffer *out, const flow_value *value);
/* Prints a stack, bottom first: [int32, string]. */
void flow_print_stack(buffer *out, const flow_value *stack);

#endif
