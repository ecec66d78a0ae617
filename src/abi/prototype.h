/* A C function, or one call of it, described for both architectures at once. */
#ifndef ILK_ABI_PROTOTYPE_H
#define ILK_ABI_PROTOTYPE_H

#include "abi/c_calls.h"
#include "base/vec.h"

typedef enum abi_architecture { ABI_X86_64, ABI_IA_32, ABI_ARCHITECTURE_COUNT } abi_architecture;

#define ABI_EACH_ARCHITECTURE(name) for (abi_architecture name = 0; name < ABI_ARCHITECTURE_COUNT; name++)

static inline const abi_convention *abi_convention_of(abi_architecture architecture)
{
    return architecture == ABI_IA_32 ? &abi_ia_32 : &abi_x86_64;
}

static inline const char *abi_architecture_name(abi_architecture architecture)
{
    return architecture == ABI_IA_32 ? "IA-32" : "x86-64";
}

/* An argument or the result. */
typedef struct abi_item {
    const char *name; /* or NULL */
    const char *type_text;
    abi_c_type types[ABI_ARCHITECTURE_COUNT];
    bool is_promoted;
    bool is_number; /* it is a known constant, whose bytes are `bits` */
    uint64_t bits;
    const char *string; /* what it is known to point at, or NULL */
} abi_item;

typedef struct abi_prototype {
    const char *name, *title;
    abi_item result;
    VEC(abi_item) arguments;
    bool is_variadic, is_stdcall;
} abi_prototype;

abi_item abi_scalar_item(rt_kind kind, const char *type_text);
/* These store a number in `bits`, in the representation of the item's type. */
void abi_set_integer(abi_item *item, int64_t value);
void abi_set_float(abi_item *item, double value);
double abi_float_value(const abi_item *item);
/* Applies C's default argument promotions, as for a variadic argument. */
void abi_promote(abi_item *item);

/* Places every argument. `locations` has room for them all. */
abi_c_call abi_place_all(const abi_prototype *prototype, abi_architecture architecture, abi_c_location *locations);

/* A piece's location as text: "ESI", or "[ESP+4]" relative to the stack pointer at the call. */
const char *abi_location_text(arena *a, abi_architecture architecture, abi_c_piece piece);

#endif
