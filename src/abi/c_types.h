/* C's types as the System V psABIs see them: a size, an alignment, and what lies in the first sixteen bytes. The
 * architecture is a parameter, so either build can describe both. */
#ifndef ILK_ABI_C_TYPES_H
#define ILK_ABI_C_TYPES_H

#include "abi/managed.h"

enum { ABI_EIGHTBYTE = 8, ABI_CLASSIFIED_BYTES = 16 };

typedef uint16_t abi_byte_set; /* a bit for each of the first sixteen bytes */

typedef struct abi_c_type {
    rt_kind kind; /* RT_VOID, a number from RT_I1 to RT_U, or RT_STRUCT for any aggregate */
    uint32_t size_bytes, alignment_bytes;
    abi_byte_set integer_bytes, float_bytes;
    abi_byte_set starts[3];            /* where scalars of 2, 4 and 8 bytes start */
    abi_byte_set empty_integer_arrays; /* the offsets of zero-length arrays of integers */
} abi_c_type;

/* The C type of a scalar. `kind` is RT_VOID, a number, or any kind from RT_CLASS on, which gives a pointer. */
abi_c_type abi_c_scalar(const abi_convention *convention, rt_kind kind);

/* An empty struct, union or array. Fill it with abi_c_add_members, and then pass it to abi_c_finished. */
#define ABI_C_AGGREGATE ((abi_c_type){.kind = RT_STRUCT, .alignment_bytes = 1})

/* The offset of a struct's next member. A nonzero `packing` caps the member's alignment. */
uint32_t abi_c_next_offset(const abi_c_type *whole, abi_c_type member, uint32_t packing);
/* Adds `count` consecutive copies of `member`; a count of 0 makes GNU C's zero-length array. Returns false if `whole`
 * would exceed 1 GB. */
bool abi_c_add_members(abi_c_type *whole, abi_c_type member, uint32_t offset, uint32_t count, uint32_t packing);
abi_c_type abi_c_finished(abi_c_type whole);
/* Finishes an aggregate that stands for a CIL type, which takes at least one byte and at least the `size_bytes` of its
 * `.size`. `last` is the type of its last field. Returns false if the size would exceed 1 GB. */
bool abi_c_finish_sized(abi_c_type *whole, uint32_t size_bytes, abi_c_type last, uint32_t field_count);

/* The C type of a value as it lies in this build's managed memory, unmarshalled. The type's layout must be loaded. */
abi_c_type abi_c_type_as_is(rt_type *type);

/* Applies C's default argument promotions, as for a variadic argument. */
abi_c_type abi_c_promoted(const abi_convention *convention, abi_c_type type);

static inline bool abi_c_is_float(abi_c_type type)
{
    return type.kind == RT_R4 || type.kind == RT_R8;
}

#endif
