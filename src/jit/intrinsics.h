/* Methods that the JIT expands itself. The class-library binding says which method is which. */
#ifndef ILK_JIT_INTRINSICS_H
#define ILK_JIT_INTRINSICS_H

typedef enum jit_intrinsic {
    JIT_NO_INTRINSIC,

    /* These are the method's whole implementation. */
    JIT_SQRT,                /* (float or double) */
    JIT_ABS,                 /* (float or double) */
    JIT_SEQUENCE_LENGTH,     /* int32 (this array or string) */
    JIT_STRING_CHAR,         /* char (this string, int32), range-checked */
    JIT_STRING_DATA_OFFSET,  /* int32 () */
    JIT_ARRAY_DATA,          /* ref uint8 (this array of any rank) */
    JIT_BYREFERENCE_SET,     /* void (this struct of one pointer, ref T) */
    JIT_BYREFERENCE_GET,     /* ref T (this struct of one pointer) */
    JIT_REINTERPRET,         /* R (S): the same bits, or the same number between integers and enums */
    JIT_CONTAINS_REFERENCES, /* bool <T>(): T is or holds a reference */
    JIT_COMPARE_EXCHANGE,    /* T (ref T, T value, T comparand), for integers, floats and references */
    JIT_EXCHANGE,            /* T (ref T, T value), likewise */
    JIT_ATOMIC_ADD,          /* T (ref T, T amount): the new value, for integers */
    JIT_ATOMIC_INCREMENT,    /* T (ref T) */
    JIT_ATOMIC_DECREMENT,    /* T (ref T) */
    JIT_ATOMIC_READ,         /* T (ref T), for integers: a full fence, like the others */
    JIT_VOLATILE_READ,       /* T (ref T) */
    JIT_VOLATILE_WRITE,      /* void (ref T, T) */
    JIT_MEMORY_BARRIER,      /* void () */
    JIT_KEEP_ALIVE,          /* void (object) */
    JIT_SAME_REFERENCE,      /* bool (object, object) */
    JIT_OTHER_REFERENCE,     /* bool (object, object) */
    JIT_ARRAY_GET,           /* the four methods that the runtime gives an array type */
    JIT_ARRAY_SET,
    JIT_ARRAY_ADDRESS,
    JIT_ARRAY_CONSTRUCTOR,
    JIT_DELEGATE_INVOKE,
    JIT_DELEGATE_CONSTRUCTOR,

    /* These are shortcuts for when the operands are known; otherwise the method's IL or C function is called. */
    JIT_GET_TYPE,          /* Type (this object) */
    JIT_TYPE_FROM_HANDLE,  /* Type (RuntimeTypeHandle) */
    JIT_IS_VALUE_TYPE,     /* bool (this Type) */
    JIT_ARRAY_LENGTH,      /* int32 (this array, int32 dimension) */
    JIT_ARRAY_LOWER_BOUND, /* likewise */
    JIT_ROUND, /* (float or double), to the nearest and half to even; for these three, the processor must be able to */
    JIT_FLOOR,
    JIT_CEILING,
    JIT_INITIALIZE_ARRAY, /* void (array, RuntimeFieldHandle), from the field's data */
    JIT_ENUM_HASH,        /* int32 (this Enum): for an int32, its value */
    JIT_HAS_FLAG,         /* bool (this Enum, Enum) */
    JIT_CREATE_INSTANCE,  /* T <T>() */
    JIT_STABLE_RESULT,    /* T (): a getter of a lazily made singleton, whose exact type never changes */
    /* Of Vector<T>. These too fall back on the IL. */
    JIT_LANES_FROM_SCALAR, /* void (this, T) */
    JIT_LANES_FROM_ARRAY,  /* void (this, T[], int32) */
    JIT_LANES_TO_ARRAY,    /* likewise */
    JIT_LANES_ITEM,        /* T (this, int32) */
    JIT_LANES_ALL_EQUAL,   /* bool (this, vector) */
    JIT_LANES_DOT,         /* T (vector, vector) */
    JIT_LANES_ABS,         /* vector (vector) */
    JIT_LANES_SQRT,
    JIT_LANES_ADD, /* vector (vector or T, vector or T), as are the rest */
    JIT_LANES_SUBTRACT,
    JIT_LANES_MULTIPLY,
    JIT_LANES_DIVIDE,
    JIT_LANES_AND,
    JIT_LANES_OR,
    JIT_LANES_XOR,
    JIT_LANES_EQUAL,
    JIT_LANES_LESS,
    JIT_LANES_GREATER,
    JIT_LANES_MIN,
    JIT_LANES_MAX,
} jit_intrinsic;

#endif
