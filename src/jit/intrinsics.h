/* Methods that the JIT expands itself. The class-library binding says which method is which. */
#ifndef ILK_JIT_INTRINSICS_H
#define ILK_JIT_INTRINSICS_H

#include "jit/simd_methods.h"

typedef enum jit_intrinsic_kind {
    JIT_NOT_INTRINSIC,
    JIT_WHOLE,    /* the expansion is the method's only implementation */
    JIT_SHORTCUT, /* the expansion is used where enough is known of the operands; otherwise the method is called */
    JIT_SIMD,     /* a method of a vector type, whose IL is called where the processor has no instruction for it */
} jit_intrinsic_kind;

/* clang-format off */
/*    id                    kind       signature and meaning */
#define JIT_INTRINSICS(X)                                                                                              \
    X(SQRT,                 WHOLE)     /* (float or double) */                                                         \
    X(ABS,                  WHOLE)     /* (float or double) */                                                         \
    X(SEQUENCE_LENGTH,      WHOLE)     /* int32 (this array or string) */                                              \
    X(STRING_CHAR,          WHOLE)     /* char (this string, int32), range-checked */                                  \
    X(STRING_DATA_OFFSET,   WHOLE)     /* int32 () */                                                                  \
    X(ARRAY_DATA,           WHOLE)     /* ref uint8 (this array of any rank) */                                        \
    X(WRAP_BYREF,           WHOLE)     /* void (this struct of one pointer, ref T) */                                  \
    X(UNWRAP_BYREF,         WHOLE)     /* ref T (this struct of one pointer) */                                        \
    X(REINTERPRET,          WHOLE)     /* R (S): the same bits, or the same number between integers and enums */       \
    X(CONTAINS_REFERENCES,  WHOLE)     /* bool <T>(): T is or holds a reference */                                     \
    X(COMPARE_EXCHANGE,     WHOLE)     /* T (ref T, T value, T comparand), for integers, floats and references */      \
    X(EXCHANGE,             WHOLE)     /* T (ref T, T value), for the same types */                                    \
    X(ATOMIC_ADD,           WHOLE)     /* T (ref T, T amount): the new value, for integers */                          \
    X(ATOMIC_INCREMENT,     WHOLE)     /* T (ref T) */                                                                 \
    X(ATOMIC_DECREMENT,     WHOLE)     /* T (ref T) */                                                                 \
    X(ATOMIC_READ,          WHOLE)     /* T (ref T), for integers: a full fence, like every atomic */                  \
    X(VOLATILE_READ,        WHOLE)     /* T (ref T) */                                                                 \
    X(VOLATILE_WRITE,       WHOLE)     /* void (ref T, T) */                                                           \
    X(MEMORY_BARRIER,       WHOLE)     /* void () */                                                                   \
    X(KEEP_ALIVE,           WHOLE)     /* void (object) */                                                             \
    X(SAME_REFERENCE,       WHOLE)     /* bool (object, object) */                                                     \
    X(OTHER_REFERENCE,      WHOLE)     /* bool (object, object) */                                                     \
    X(CONSTANT,             WHOLE)     /* R (...): the implementation's `constant`; or nothing, if R is void */         \
    X(FETCH_ADD,            WHOLE)     /* T (ref T, T amount): the old value, for integers */                          \
    X(DESCRIPTOR_OF,        WHOLE)     /* native int (object) */                                                       \
    X(SZARRAY_DATA,         WHOLE)     /* ref T (T[]) */                                                               \
    X(SPAN_LENGTH,          WHOLE)     /* int32 (this struct of a ref T and an int32) */                               \
    X(SPAN_ITEM,            WHOLE)     /* ref T (this, int32), range-checked */                                        \
    X(ADD_ELEMENTS,         WHOLE)     /* address <T>(address, integer) */                                             \
    X(SUBTRACT_ELEMENTS,    WHOLE)                                                                                     \
    X(ADD_BYTES,            WHOLE)     /* address (address, integer) */                                                \
    X(SUBTRACT_BYTES,       WHOLE)                                                                                     \
    X(DISTANCE,             WHOLE)     /* native int (address origin, address target), in bytes */                     \
    X(IS_BELOW,             WHOLE)     /* bool (address, address) */                                                   \
    X(IS_ABOVE,             WHOLE)                                                                                     \
    X(IS_NULL,              WHOLE)     /* bool (address) */                                                            \
    X(READ,                 WHOLE)     /* T (address) */                                                               \
    X(WRITE,                WHOLE)     /* void (address, T) */                                                         \
    X(ARRAY_GET,            WHOLE)     /* the four methods that the runtime gives an array type */                     \
    X(ARRAY_SET,            WHOLE)                                                                                     \
    X(ARRAY_ADDRESS,        WHOLE)                                                                                     \
    X(ARRAY_CONSTRUCTOR,    WHOLE)                                                                                     \
    X(DELEGATE_INVOKE,      WHOLE)                                                                                     \
    X(DELEGATE_CONSTRUCTOR, WHOLE)                                                                                     \
    X(GET_TYPE,             SHORTCUT)  /* Type (this object) */                                                        \
    X(TYPE_FROM_HANDLE,     SHORTCUT)  /* Type (RuntimeTypeHandle) */                                                  \
    X(IS_VALUE_TYPE,        SHORTCUT)  /* bool (this Type) */                                                          \
    X(TYPE_TEST,            SHORTCUT)  /* bool (this Type): the implementation's `type_test` */                        \
    X(SAME_TYPE,            SHORTCUT)  /* bool (Type, Type), where the runtime's own types equal only themselves */    \
    X(OTHER_TYPE,           SHORTCUT)                                                                                  \
    X(SPAN_OF_DATA,         SHORTCUT)  /* ReadOnlySpan<T> <T>(RuntimeFieldHandle), over the field's data */            \
    X(ARRAY_LENGTH,         SHORTCUT)  /* int32 (this array, int32 dimension) */                                       \
    X(ARRAY_LOWER_BOUND,    SHORTCUT)  /* int32 (this array, int32 dimension) */                                       \
    X(ROUND,                SHORTCUT)  /* (float or double), half to even; like the next two, needs SSE4.1 */          \
    X(FLOOR,                SHORTCUT)                                                                                  \
    X(CEILING,              SHORTCUT)                                                                                  \
    X(TRUNCATE,             SHORTCUT)                                                                                  \
    X(INITIALIZE_ARRAY,     SHORTCUT)  /* void (array, RuntimeFieldHandle), from the field's data */                   \
    X(ENUM_HASH,            SHORTCUT)  /* int32 (this Enum): for an int32, its value */                                \
    X(HAS_FLAG,             SHORTCUT)  /* bool (this Enum, Enum) */                                                    \
    X(CREATE_INSTANCE,      SHORTCUT)  /* T <T>() */                                                                   \
    X(SAME_BYTES,           SHORTCUT)  /* bool (address, address, native uint size) */                                 \
    X(STABLE_RESULT,        SHORTCUT)  /* T (): gets a lazily made singleton, whose exact type is fixed */             \
    X(INSTRUCTION,          SHORTCUT)  /* the implementation's `instruction`; needs x86_has_simd */                    \
    JIT_SIMD_METHODS(X)
/* clang-format on */

#define AS_ENUM(id, kind) JIT_##id,
typedef enum jit_intrinsic { JIT_NO_INTRINSIC, JIT_INTRINSICS(AS_ENUM) JIT_INTRINSIC_COUNT } jit_intrinsic;
#undef AS_ENUM

static inline jit_intrinsic_kind jit_kind_of_intrinsic(jit_intrinsic intrinsic)
{
#define AS_ROW(id, kind) [JIT_##id] = JIT_##kind,
    static const jit_intrinsic_kind kinds[JIT_INTRINSIC_COUNT] = {JIT_INTRINSICS(AS_ROW)};
#undef AS_ROW
    return kinds[intrinsic];
}

#endif
