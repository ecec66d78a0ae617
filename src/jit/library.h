/* What compiled code must know of the class library's own types. Any thread may ask, and no managed code is run. */
#ifndef ILK_JIT_LIBRARY_H
#define ILK_JIT_LIBRARY_H

#include "types/types.h"

/* The one field of a RuntimeTypeHandle, RuntimeMethodHandle or RuntimeFieldHandle: a pointer, or an immortal object. */
typedef const void *jit_member_handle;

typedef struct jit_library {
    /* What ldtoken gives. NULL for a member with nothing set; else only on failure, with rt_last_error set. */
    jit_member_handle (*handle_for)(rt_member member);
    /* The reverse, for a handle that is not NULL. */
    rt_type *(*type_in_handle)(jit_member_handle handle);
    const rt_field *(*field_in_handle)(jit_member_handle handle);

    /* Of the scalar fields of a TypedReference, the one that holds the address and one that holds the type's word. Any
     * others hold that word too. */
    uint32_t typed_address_index, typed_type_index;
    uintptr_t (*word_for_type)(rt_type *type); /* 0 only on failure, with rt_last_error set */
    rt_type *(*type_in_word)(uintptr_t word);  /* NULL for 0 */

    /* The library's code applies ldflda to a null address of a struct, and counts on getting no exception. */
    bool skips_ldflda_null_check;
    /* The exception for a failed castclass names the two types, so JIT_FAIL_CAST must throw it. */
    bool names_types_in_casts;
} jit_library;

#endif
