/* System.Numerics.Vector<T>. Its other methods are made of these, or are seldom in a loop. */
#include "mono/natives.h"

const native vector_fast_paths[] = {
    CLASS("System.Numerics.Vector`1"),
    INTRINSIC(".ctor(T)", JIT_LANES_CREATE),
    INTRINSIC(".ctor(T[],Int32)", JIT_LANES_FROM_ARRAY),
    INTRINSIC("CopyTo(T[],Int32)", JIT_LANES_TO_ARRAY),
    INTRINSIC("get_Item", JIT_LANES_ITEM),
    INTRINSIC("op_Addition", JIT_LANES_ADD),
    INTRINSIC("op_Subtraction", JIT_LANES_SUBTRACT),
    INTRINSIC("op_Multiply", JIT_LANES_MULTIPLY),
    INTRINSIC("op_Division", JIT_LANES_DIVIDE),
    INTRINSIC("op_BitwiseAnd", JIT_LANES_AND),
    INTRINSIC("op_BitwiseOr", JIT_LANES_OR),
    INTRINSIC("op_ExclusiveOr", JIT_LANES_XOR),
    INTRINSIC("Equals(Vector`1)", JIT_LANES_EQUAL),
    INTRINSIC("Equals(Vector`1,Vector`1)", JIT_LANES_EQUAL),
    INTRINSIC("LessThan", JIT_LANES_LESS),
    INTRINSIC("GreaterThan", JIT_LANES_GREATER),
    INTRINSIC("Min", JIT_LANES_MIN),
    INTRINSIC("Max", JIT_LANES_MAX),
    INTRINSIC("Abs", JIT_LANES_FLOAT_ABS),
    INTRINSIC("SquareRoot", JIT_LANES_SQRT),
    INTRINSIC("DotProduct", JIT_LANES_SUM_IN_ORDER),
    END_OF_NATIVES,
};
