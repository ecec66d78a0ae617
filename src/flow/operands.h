/* Which kinds of operand may be combined, and the kind of the result (ECMA-335 III.1.5, III.1.6, III.1.8.1.3). */
#ifndef ILK_FLOW_OPERANDS_H
#define ILK_FLOW_OPERANDS_H

#include "base/enums.h"
#include "flow/stack.h"

/* What is done with one operand, or with two. Each is a bit, so that the table can hold sets of them. */
typedef enum flow_use {
    FLOW_NO_USE = 0,
    FLOW_ADD = 1 << 0,
    FLOW_SUBTRACT = 1 << 1,
    FLOW_SCALE = 1 << 2,   /* mul, div, rem */
    FLOW_BITWISE = 1 << 3, /* and, or, xor */
    FLOW_INTEGER = 1 << 4, /* div.un, rem.un, and overflow-checked arithmetic other than the two below */
    FLOW_ADD_UNSIGNED = 1 << 5,
    FLOW_SUBTRACT_UNSIGNED = 1 << 6,
    FLOW_SHIFT = 1 << 7,
    FLOW_EQUATE = 1 << 8,
    FLOW_ABOVE = 1 << 9, /* cgt.un, which stands in for "not equal" */
    FLOW_ORDER = 1 << 10,
    FLOW_JOIN = 1 << 11, /* the two values merge at a control-flow join */

    /* Assignments: the first kind is the destination's, and the second is the value's. */
    FLOW_STORE = 1 << 12, /* in a variable, a result or a box */
    FLOW_PASS = 1 << 13,  /* as an argument */
    FLOW_WRITE = 1 << 14, /* in a field or an element, or through a pointer */

    /* Unary uses: pass the operand's kind as both `first` and `second`. */
    FLOW_NEGATE = 1 << 15,
    FLOW_INVERT = 1 << 16,
    FLOW_CONVERT = 1 << 17,
    FLOW_CONVERT_WIDE = 1 << 18, /* to a type that holds an address */
    FLOW_TEST = 1 << 19,         /* brtrue, brfalse */
    FLOW_COUNT = 1 << 20,        /* an index, a length or a size */
    FLOW_CHECK_FINITE = 1 << 21,
    FLOW_DEREFERENCE = 1 << 22,
} flow_use;

/* How acceptable a combination of operands is, from best to worst. */
typedef enum flow_grade {
    FLOW_SAFE,
    FLOW_UNSAFE,     /* valid, or as good as valid because compilers emit it; not verifiable */
    FLOW_LOOSE,      /* forbidden by the standard, but accepted by runtimes */
    FLOW_UNPORTABLE, /* .NET refuses to compile it, but ilk can at least start the program */
    FLOW_TOLERATED,  /* surely a mistake, but .NET runs it, or the JIT refuses it only in code that it keeps */
    FLOW_INVALID,
} flow_grade;

/* The greater of two grades is the worse. */
ASSERT_CONSECUTIVE(FLOW_SAFE, FLOW_UNSAFE, FLOW_LOOSE, FLOW_UNPORTABLE, FLOW_TOLERATED, FLOW_INVALID);

/* How an instruction, in its general form, uses its operands. FLOW_NO_USE if the table alone cannot judge them. */
flow_use flow_use_of(cil_op op);

/* The type in an opcode's name, as in conv.u1, ldind.i4 and ldc.r8: RT_CLASS for `ref`, and RT_VOID if it has none. */
rt_kind flow_implied_kind(cil_op op);

static inline bool flow_is_conversion(cil_op op)
{
    return flow_implied_kind(op) != RT_VOID && cil_ops[op].name[0] == 'c';
}

/* Grades a use of two kinds of operand. FLOW_UNKNOWN is safe with anything. */
flow_grade flow_grade_of(flow_use use, flow_kind first, flow_kind second);

/* The result of arithmetic or a join; FLOW_UNKNOWN if there is none. */
flow_kind flow_result_of(flow_use use, flow_kind first, flow_kind second);

#endif
