/* The calling convention of managed code. For scalars it is the platform's, so the runtime's C functions need no
 * wrapper. A small struct travels as its scalar fields, one argument or result each, so that it can live in registers
 * from end to end. A SIMD value of up to 16 bytes counts as one float. Any other struct is passed as a pointer to a
 * copy, and returned through a last, pointer argument. On IA-32, managed code returns a float in an XMM register, and C
 * in the x87's. */
#ifndef ILK_ABI_MANAGED_H
#define ILK_ABI_MANAGED_H

#include "abi/registers.h"
#include "types/types.h"

enum { ABI_LEAF_LIMIT = 8, ABI_PASSED_LEAF_LIMIT = 4 };

/* A scalar or SIMD field of a struct, or of a struct within it. A SIMD struct is its own only leaf. */
typedef struct abi_leaf {
    uint32_t offset; /* in the outermost struct */
    rt_type *type;
} abi_leaf;

typedef struct abi_shape {
    bool is_flat;                /* the leaves cover the whole struct, with no overlap and no reserved space */
    bool is_passed, is_returned; /* whether it travels as its leaves, as an argument and as a result */
    uint32_t leaf_count;
    abi_leaf leaves[ABI_LEAF_LIMIT];
} abi_shape;

/* How a struct splits into scalar fields. Its layout must be loaded. */
const abi_shape *abi_shape_of(rt_type *type);

/* The size of a local, field or element. Only a value type needs its layout loaded. */
static inline uint32_t abi_value_bytes(const rt_type *type)
{
    return type->is_value_type ? type->value.size_bytes : sizeof(void *);
}

typedef struct abi_registers {
    const abi_register *items;
    uint32_t count;
} abi_registers;

typedef struct abi_convention {
    uint32_t word_bytes;
    abi_registers arguments[2], results[2]; /* for integers, then for floats */
    abi_register hidden_argument;           /* a call's selector or delegate */
    abi_register_set callee_saved;
    abi_register_set registers; /* all that the machine has */
} abi_convention;

extern const abi_convention abi_x86_64, abi_ia_32;

/* The convention of the machine that this code is built for. */
#define ABI_NATIVE (sizeof(void *) == 8 ? &abi_x86_64 : &abi_ia_32)

/* The state for assigning locations to a call's arguments, or to its results, in order. It starts zeroed. */
typedef struct abi_placer {
    uint32_t used[2];
    uint32_t stack_bytes;
} abi_placer;

typedef struct abi_location {
    abi_register reg;      /* or ABI_NO_REGISTER */
    uint32_t stack_offset; /* from the stack pointer at the call */
} abi_location;

abi_location abi_place_argument(const abi_convention *convention, abi_placer *placer, bool is_float,
                                uint32_t size_bytes);
abi_register abi_place_result(const abi_convention *convention, abi_placer *placer, bool is_float);
/* Where the rest of an int64 is on IA-32, given the location of its lower half. */
abi_location abi_upper_half(const abi_convention *convention, abi_location lower);

#endif
