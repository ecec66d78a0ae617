/* The intrinsics for the class libraries' vector types, and for the methods that stand for one x86 instruction. */
#ifndef ILK_JIT_SIMD_METHODS_H
#define ILK_JIT_SIMD_METHODS_H

#include "jit/x86/instructions.h"

/* V is a struct with `simd_bytes`, and T its element. An instance method's `this` counts as its first V, and a
 * constructor stores its result there. Where an operand may be a V or a T, the T goes in every lane. */
/* clang-format off */
#define JIT_SIMD_METHODS(X)                                                                                            \
    X(LANES_COUNT,          SIMD)      /* int32 () */                                                                  \
    X(LANES_SUPPORTED,      SIMD)      /* bool () */                                                                   \
    X(LANES_ZERO,           SIMD)      /* V () */                                                                      \
    X(LANES_ONE,            SIMD)                                                                                      \
    X(LANES_ALL_BITS,       SIMD)                                                                                      \
    X(LANES_INDEXES,        SIMD)                                                                                      \
    X(LANES_CREATE,         SIMD)      /* V (T), or of parts that fill it: one for each lane, or smaller vectors */    \
    X(LANES_CREATE_SCALAR,  SIMD)      /* V (T): the other lanes are zero */                                           \
    X(LANES_CAST,           SIMD)      /* V (another V): the same bytes, cut short or followed by zeros */             \
    X(LANES_CAST_UNSAFE,    SIMD)      /* as above, but they may be followed by anything */                            \
    X(LANES_LOAD,           SIMD)      /* V (address [, native uint elements]) */                                      \
    X(LANES_STORE,          SIMD)      /* void (V, address [, native uint elements]) */                                \
    X(LANES_FROM_ARRAY,     SIMD)      /* V (T[], int32) */                                                            \
    X(LANES_TO_ARRAY,       SIMD)      /* void (V, T[], int32) */                                                      \
    X(LANES_ITEM,           SIMD)      /* T (V [, int32]) */                                                           \
    X(LANES_WITH_ITEM,      SIMD)      /* V (V, int32, T) */                                                           \
    X(LANES_UPPER_HALF,     SIMD)      /* half (V) */                                                                  \
    X(LANES_WITH_LOWER_HALF, SIMD)     /* V (V, half) */                                                               \
    X(LANES_WITH_UPPER_HALF, SIMD)                                                                                     \
    X(LANES_ADD,            SIMD)      /* V (V or T, V or T) */                                                        \
    X(LANES_SUBTRACT,       SIMD)                                                                                      \
    X(LANES_MULTIPLY,       SIMD)                                                                                      \
    X(LANES_DIVIDE,         SIMD)                                                                                      \
    X(LANES_ADD_SATURATING, SIMD)                                                                                      \
    X(LANES_SUBTRACT_SATURATING, SIMD)                                                                                 \
    X(LANES_AND,            SIMD)                                                                                      \
    X(LANES_OR,             SIMD)                                                                                      \
    X(LANES_XOR,            SIMD)                                                                                      \
    X(LANES_AND_NOT,        SIMD)                                                                                      \
    X(LANES_MIN,            SIMD)      /* a < b ? a : b */                                                             \
    X(LANES_MAX,            SIMD)                                                                                      \
    X(LANES_IEEE_MIN,       SIMD)      /* keeps a NaN, and puts -0 below 0 */                                          \
    X(LANES_IEEE_MAX,       SIMD)                                                                                      \
    X(LANES_EQUAL,          SIMD)      /* a mask (V, V); or bool (V, V): whether it holds in every lane */             \
    X(LANES_LESS,           SIMD)                                                                                      \
    X(LANES_AT_MOST,        SIMD)                                                                                      \
    X(LANES_GREATER,        SIMD)                                                                                      \
    X(LANES_AT_LEAST,       SIMD)                                                                                      \
    X(LANES_ANY_EQUAL,      SIMD)      /* bool (V, V) */                                                               \
    X(LANES_ANY_UNEQUAL,    SIMD)                                                                                      \
    X(LANES_ANY_LESS,       SIMD)                                                                                      \
    X(LANES_ANY_AT_MOST,    SIMD)                                                                                      \
    X(LANES_ANY_GREATER,    SIMD)                                                                                      \
    X(LANES_ANY_AT_LEAST,   SIMD)                                                                                      \
    X(LANES_NEGATE,         SIMD)      /* V (V) */                                                                     \
    X(LANES_NOT,            SIMD)                                                                                      \
    X(LANES_ABS,            SIMD)                                                                                      \
    X(LANES_FLOAT_ABS,      SIMD)      /* leaves integers to the IL, which throws for the least */                     \
    X(LANES_SQRT,           SIMD)                                                                                      \
    X(LANES_ROUND,          SIMD)                                                                                      \
    X(LANES_FLOOR,          SIMD)                                                                                      \
    X(LANES_CEILING,        SIMD)                                                                                      \
    X(LANES_TRUNCATE,       SIMD)                                                                                      \
    X(LANES_TO_FLOAT,       SIMD)                                                                                      \
    X(LANES_TO_INT,         SIMD)                                                                                      \
    X(LANES_TO_INT_NATIVE,  SIMD)                                                                                      \
    X(LANES_WIDEN_LOWER,    SIMD)                                                                                      \
    X(LANES_WIDEN_UPPER,    SIMD)                                                                                      \
    X(LANES_NARROW,         SIMD)      /* V (V, V) */                                                                  \
    X(LANES_NARROW_SATURATING, SIMD)                                                                                   \
    X(LANES_SHUFFLE,        SIMD)      /* V (V, indexes) */                                                            \
    X(LANES_SHUFFLE_NATIVE, SIMD)                                                                                      \
    X(LANES_SHIFT_LEFT,     SIMD)      /* V (V, int32) */                                                              \
    X(LANES_SHIFT_RIGHT,    SIMD)      /* arithmetic, unless T is unsigned */                                          \
    X(LANES_SHIFT_RIGHT_LOGICAL, SIMD)                                                                                 \
    X(LANES_SELECT,         SIMD)      /* V (mask, V, V), bit by bit */                                                \
    X(LANES_MULTIPLY_ADD,   SIMD)      /* V (V, V, V), fused */                                                        \
    X(LANES_SIGNS,          SIMD)      /* uint32 (V) */                                                                \
    X(LANES_SUM,            SIMD)      /* T (V [, V]): of the lanes or of their products, pairwise */                  \
    X(LANES_SUM_IN_ORDER,   SIMD)      /* the same, from zero and the first lane on */
/* clang-format on */

/* How a JIT_INSTRUCTION's arguments become its inputs. Unless the instruction has an immediate of its own, a last
 * argument that is one too many is the immediate. An address stands for the vector that is loaded from it. */
typedef enum __attribute__((packed)) jit_recipe {
    JIT_IN_ORDER,
    JIT_SWAPPED,
    JIT_LOAD,           /* V (address) */
    JIT_STORE,          /* void (address, V or integer) */
    JIT_FROM_LOWEST,    /* V (T or address): the other lanes are zero */
    JIT_GET_LANE,       /* T or half (V [, index]); or void (address, V), of the bytes at the `immediate` offset */
    JIT_SET_LANE,       /* V (V, T or half, index); or V (V, address), of eight bytes at the `immediate` offset */
    JIT_BROADCAST,      /* V (V or address), of the lowest lane */
    JIT_BROADCAST_HALF, /* V (address) */
    JIT_COMPARE_LOWEST, /* bool (V, V), by the x86_predicate in `immediate` */
    JIT_TEST_NONE,      /* bool (V a, V b): a & b is zero. Of floats only the signs count */
    JIT_TEST_ALL,       /* ~a & b is zero */
    JIT_TEST_MIXED,     /* neither is */
    JIT_BIT_FIELD,      /* integer (integer, start [, length]) */
    JIT_MULTIPLY_WIDE,  /* the upper half (unsigned, unsigned [, address for the lower half]) */
    JIT_GATHER,         /* V ([V kept,] address, indexes, [mask,] scale) */
} jit_recipe;

typedef struct jit_instruction {
    jit_recipe recipe;
    x86_instruction id; /* for the recipes that need one */
    bool has_immediate;
    uint8_t immediate;
} jit_instruction;

#endif
