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
    abi_byte_set starts[3]; /* where scalars of 2, 4 and 8 bytes start */
} abi_c_type;

/* `kind` is RT_VOID or a number. Anything from RT_CLASS on is a pointer. */
abi_c_type abi_c_scalar(const abi_convention *convention, rt_kind kind);

/* A struct, union or array starts as this, gets its members, and is finished. */
#define ABI_C_AGGREGATE ((abi_c_type){.kind = RT_STRUCT, .alignment_bytes = 1})

/* Where a struct's next member goes. `packing` caps its alignment, unless it is 0. */
uint32_t abi_c_next_offset(const abi_c_type *whole, abi_c_type member, uint32_t packing);
/* Adds `count` of `member`, one after another. False if that makes `whole` absurdly large. */
bool abi_c_add_members(abi_c_type *whole, abi_c_type member, uint32_t offset, uint32_t count, uint32_t packing);
abi_c_type abi_c_finished(abi_c_type whole);

/* A value of this build as it lies in managed memory. Its layout is loaded. */
abi_c_type abi_c_type_as_is(rt_type *type);

/* What P/Invoke makes of a value (II.15.5.4). */
typedef struct abi_marshalled {
    rt_type *type;
    uint32_t native_type, count, element_native_type; /* from its `marshal` clause (II.23.4), or 0 */
    bool is_unicode;
} abi_marshalled;

/* The values of II.23.4 that change a type's form. */
enum {
    ABI_NATIVE_I1 = 0x03,
    ABI_NATIVE_U1 = 0x04,
    ABI_NATIVE_I2 = 0x05,
    ABI_NATIVE_U2 = 0x06,
    ABI_NATIVE_UTF16_POINTER = 0x15,
    ABI_NATIVE_PLATFORM_STRING = 0x16,
    ABI_NATIVE_INLINE_STRING = 0x17,
    ABI_NATIVE_INLINE_ARRAY = 0x1E,
    ABI_NATIVE_ARRAY = 0x2A,
    ABI_NATIVE_STRUCT_POINTER = 0x2B,
    ABI_NATIVE_UNSPECIFIED = 0x50,
};

abi_marshalled abi_marshalled_field(const rt_field *field);
/* The Param row of a method's parameter, where position 0 is the result; or 0. */
uint32_t abi_parameter_row(const rt_method *method, uint32_t position);
abi_marshalled abi_marshalled_parameter(const rt_method *method, rt_type *type, uint32_t position, bool is_unicode);
abi_marshalled abi_marshalled_element(abi_marshalled array);
/* The name of its clause if that asks for a form which ilk does not make, such as COM's strings; else NULL. */
const char *abi_refused_clause(abi_marshalled value);
/* Whether a character, or those of a string, take two bytes. */
bool abi_is_wide(abi_marshalled value);
/* False if it has no form in C. */
bool abi_c_type_marshalled(const abi_convention *convention, abi_marshalled value, abi_c_type *out);

/* Lays out the instance fields of a struct or a layout class for C, one at a time. */
typedef struct abi_field_walk {
    const abi_convention *convention;
    rt_type *owner;
    uint32_t depth, packing, inherited_bytes, next_index, field_count;
    bool has_failed; /* the type has no form in C */
    /* Of the field that abi_next_field found. */
    const rt_field *field;
    uint32_t offset;
    abi_c_type member;
    abi_c_type whole; /* complete once there is no next field */
} abi_field_walk;

abi_field_walk abi_walk_fields(const abi_convention *convention, rt_type *type);
bool abi_next_field(abi_field_walk *walk);

/* What the default promotions make of an argument that `...` takes. */
abi_c_type abi_c_promoted(const abi_convention *convention, abi_c_type type);

static inline bool abi_c_is_float(abi_c_type type)
{
    return type.kind == RT_R4 || type.kind == RT_R8;
}

#endif
