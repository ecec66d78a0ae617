#include "flow/operands.h"

/* The sets of uses that the table names. */
enum {
    JOIN = FLOW_JOIN,
    WRITE = FLOW_WRITE,
    SHIFT = FLOW_SHIFT,
    EQUATE = FLOW_EQUATE,
    COUNT = FLOW_COUNT,
    DEREFERENCE = FLOW_DEREFERENCE,
    SUM = FLOW_ADD | FLOW_ADD_UNSIGNED,
    DIFFERENCE = FLOW_SUBTRACT | FLOW_SUBTRACT_UNSIGNED,
    CALCULATE = SUM | DIFFERENCE | FLOW_SCALE | FLOW_BITWISE | FLOW_INTEGER,
    COMPARE = EQUATE | FLOW_ABOVE | FLOW_ORDER,
    MOVE = JOIN | FLOW_STORE | FLOW_PASS | WRITE,
    BINARY = CALCULATE | COMPARE | MOVE,
    NUMERIC = FLOW_NEGATE | FLOW_CONVERT | FLOW_CONVERT_WIDE,
    UNARY = NUMERIC | FLOW_INVERT | FLOW_TEST,
    FLOATING = FLOW_ADD | FLOW_SUBTRACT | FLOW_SCALE | COMPARE | MOVE | NUMERIC | FLOW_CHECK_FINITE,
    POINTING = COMPARE | MOVE | FLOW_TEST | DEREFERENCE,
    REFERRING = EQUATE | FLOW_ABOVE | MOVE | FLOW_TEST,
};

/* Each field is a set of uses. A use gets the grade of the first set that contains it, and is invalid if none does. */
typedef struct operand_rule {
    flow_kind result;
    uint32_t safe, unsafe, loose, unportable, tolerated;
} operand_rule;

#define RULE(first, second, result, ...) [FLOW_##first][FLOW_##second] = {FLOW_##result, __VA_ARGS__}

/* clang-format off */
static const operand_rule rules[FLOW_GENERIC][FLOW_GENERIC] = {
    /*   first       second      result      safe                            unsafe                             loose                                 unportable tolerated */
    RULE(INT32,      INT32,      INT32,      BINARY | SHIFT | UNARY | COUNT, 0,                                 DEREFERENCE,                          0,         0),
    RULE(INT32,      INT64,      INT64,      0,                              0,                                 CALCULATE | JOIN | WRITE,             0,         FLOW_PASS),
    RULE(INT32,      NATIVE_INT, NATIVE_INT, BINARY | SHIFT,                 0,                                 0,                                    0,         0),
    RULE(INT32,      BYREF,      BYREF,      0,                              SUM,                               BINARY & ~FLOW_PASS,                  FLOW_PASS, 0),
    RULE(INT32,      OBJECT,     INT32,      0,                              0,                                 0,                                    0,         EQUATE),
    RULE(INT64,      INT32,      INT64,      SHIFT,                          0,                                 CALCULATE | JOIN | WRITE | FLOW_PASS, 0,         0),
    RULE(INT64,      INT64,      INT64,      BINARY | UNARY,                 0,                                 COUNT | DEREFERENCE,                  0,         0),
    RULE(INT64,      NATIVE_INT, INT64,      SHIFT,                          0,                                 BINARY,                               0,         0),
    RULE(INT64,      BYREF,      BYREF,      0,                              0,                                 BINARY,                               0,         0),
    RULE(NATIVE_INT, INT32,      NATIVE_INT, BINARY | SHIFT,                 0,                                 0,                                    0,         0),
    RULE(NATIVE_INT, INT64,      INT64,      0,                              0,                                 CALCULATE | COMPARE | JOIN | WRITE,   0,         0),
    RULE(NATIVE_INT, NATIVE_INT, NATIVE_INT, BINARY | SHIFT | UNARY | COUNT, DEREFERENCE,                       0,                                    0,         0),
    RULE(NATIVE_INT, BYREF,      BYREF,      0,                              SUM | DIFFERENCE | COMPARE | MOVE, BINARY,                               0,         0),
    RULE(NATIVE_INT, OBJECT,     OBJECT,     0,                              0,                                 EQUATE | JOIN | WRITE,                FLOW_PASS, 0),
    RULE(FLOAT,      FLOAT,      FLOAT,      FLOATING,                       0,                                 0,                                    0,         0),
    RULE(BYREF,      INT32,      BYREF,      0,                              SUM | DIFFERENCE,                  CALCULATE | SHIFT | COMPARE | JOIN,   0,         FLOW_PASS),
    RULE(BYREF,      INT64,      BYREF,      0,                              0,                                 CALCULATE | COMPARE | JOIN,           0,         0),
    RULE(BYREF,      NATIVE_INT, BYREF,      0,                              SUM | DIFFERENCE | COMPARE | MOVE, BINARY | SHIFT,                       0,         0),
    RULE(BYREF,      BYREF,      NATIVE_INT, POINTING,                       DIFFERENCE | FLOW_CONVERT_WIDE,    BINARY | UNARY | COUNT,               0,         0),
    RULE(BYREF,      OBJECT,     BYREF,      0,                              0,                                 EQUATE | JOIN | FLOW_STORE,           0,         0),
    RULE(OBJECT,     INT32,      OBJECT,     0,                              0,                                 0,                                    0,         EQUATE),
    RULE(OBJECT,     NATIVE_INT, OBJECT,     0,                              0,                                 EQUATE | JOIN | WRITE,                0,         0),
    RULE(OBJECT,     BYREF,      BYREF,      0,                              0,                                 EQUATE | JOIN,                        0,         0),
    RULE(OBJECT,     OBJECT,     OBJECT,     REFERRING,                      FLOW_CONVERT_WIDE,                 COMPARE | DEREFERENCE,                0,         FLOW_CONVERT),
    RULE(STRUCT,     STRUCT,     STRUCT,     MOVE,                           0,                                 0,                                    0,         0),
};
/* clang-format on */

flow_grade flow_grade_of(flow_use use, flow_kind first, flow_kind second)
{
    if (first == FLOW_UNKNOWN || second == FLOW_UNKNOWN)
        return FLOW_SAFE;
    /* A runtime checks each instantiation separately, so the code may be valid for its actual type arguments. */
    if (first == FLOW_GENERIC || second == FLOW_GENERIC)
        return first == second && (use & MOVE) ? FLOW_SAFE : FLOW_LOOSE;
    const operand_rule *rule = &rules[first][second];
    if (rule->safe & use)
        return FLOW_SAFE;
    if (rule->unsafe & use)
        return FLOW_UNSAFE;
    if (rule->loose & use)
        return FLOW_LOOSE;
    return rule->unportable & use ? FLOW_UNPORTABLE : rule->tolerated & use ? FLOW_TOLERATED : FLOW_INVALID;
}

flow_kind flow_result_of(flow_use use, flow_kind first, flow_kind second)
{
    if (first >= FLOW_GENERIC || second >= FLOW_GENERIC || flow_grade_of(use, first, second) == FLOW_INVALID)
        return FLOW_UNKNOWN;
    if (use == FLOW_SHIFT || (use == FLOW_JOIN && first == second))
        return first;
    /* A byref stays a byref only when it is offset or merged. Other arithmetic on it gives a native int. */
    flow_kind result = rules[first][second].result;
    bool is_moved = use & (SUM | JOIN) || (use & DIFFERENCE && first == FLOW_BYREF);
    return result == FLOW_BYREF && !is_moved ? FLOW_NATIVE_INT : result;
}

flow_use flow_use_of(cil_op op)
{
    static const flow_use uses[CIL_OP_COUNT] = {
        [CIL_ADD] = FLOW_ADD,
        [CIL_SUB] = FLOW_SUBTRACT,
        [CIL_MUL] = FLOW_SCALE,
        [CIL_DIV] = FLOW_SCALE,
        [CIL_REM] = FLOW_SCALE,
        [CIL_AND] = FLOW_BITWISE,
        [CIL_OR] = FLOW_BITWISE,
        [CIL_XOR] = FLOW_BITWISE,
        [CIL_DIV_UN] = FLOW_INTEGER,
        [CIL_REM_UN] = FLOW_INTEGER,
        [CIL_ADD_OVF] = FLOW_INTEGER,
        [CIL_SUB_OVF] = FLOW_INTEGER,
        [CIL_MUL_OVF] = FLOW_INTEGER,
        [CIL_MUL_OVF_UN] = FLOW_INTEGER,
        [CIL_ADD_OVF_UN] = FLOW_ADD_UNSIGNED,
        [CIL_SUB_OVF_UN] = FLOW_SUBTRACT_UNSIGNED,
        [CIL_SHL] = FLOW_SHIFT,
        [CIL_SHR] = FLOW_SHIFT,
        [CIL_SHR_UN] = FLOW_SHIFT,
        [CIL_BEQ] = FLOW_EQUATE,
        [CIL_BNE_UN] = FLOW_EQUATE,
        [CIL_CEQ] = FLOW_EQUATE,
        [CIL_CGT_UN] = FLOW_ABOVE,
        [CIL_NEG] = FLOW_NEGATE,
        [CIL_NOT] = FLOW_INVERT,
        [CIL_BRTRUE] = FLOW_TEST,
        [CIL_BRFALSE] = FLOW_TEST,
        [CIL_SWITCH] = FLOW_COUNT,
        [CIL_NEWARR] = FLOW_COUNT,
        [CIL_LOCALLOC] = FLOW_COUNT,
        [CIL_CKFINITE] = FLOW_CHECK_FINITE,
    };
    if (uses[op])
        return uses[op];
    if ((op >= CIL_BEQ && op <= CIL_BLT_UN) || (op >= CIL_CEQ && op <= CIL_CLT_UN))
        return FLOW_ORDER;
    if (!flow_is_conversion(op))
        return FLOW_NO_USE;
    rt_kind target = flow_implied_kind(op);
    return target == RT_I8 || target == RT_U8 || target == RT_I || target == RT_U ? FLOW_CONVERT_WIDE : FLOW_CONVERT;
}

rt_kind flow_implied_kind(cil_op op)
{
#define CONVERSIONS(T) [CIL_CONV_##T] = RT_##T, [CIL_CONV_OVF_##T] = RT_##T, [CIL_CONV_OVF_##T##_UN] = RT_##T
#define LOADS(T, kind) [CIL_LDIND_##T] = (kind), [CIL_LDELEM_##T] = (kind)
#define ACCESSES(T, kind) LOADS(T, kind), [CIL_STIND_##T] = (kind), [CIL_STELEM_##T] = (kind)
    /* clang-format off */
    static const uint8_t kinds[CIL_OP_COUNT] = {
        CONVERSIONS(I1), CONVERSIONS(I2), CONVERSIONS(I4), CONVERSIONS(I8), CONVERSIONS(I),
        CONVERSIONS(U1), CONVERSIONS(U2), CONVERSIONS(U4), CONVERSIONS(U8), CONVERSIONS(U),
        [CIL_CONV_R4] = RT_R4, [CIL_CONV_R8] = RT_R8, [CIL_CONV_R_UN] = RT_R8,
        ACCESSES(I1, RT_I1), ACCESSES(I2, RT_I2), ACCESSES(I4, RT_I4), ACCESSES(I8, RT_I8),
        ACCESSES(I, RT_I), ACCESSES(R4, RT_R4), ACCESSES(R8, RT_R8), ACCESSES(REF, RT_CLASS),
        LOADS(U1, RT_U1), LOADS(U2, RT_U2), LOADS(U4, RT_U4),
        [CIL_LDC_I4] = RT_I4, [CIL_LDC_I8] = RT_I8, [CIL_LDC_R4] = RT_R4, [CIL_LDC_R8] = RT_R8,
    };
    /* clang-format on */
    return (rt_kind)kinds[op];
}
