/* The conversions between managed values and C pointers that P/Invoke stubs call. What they make for C lies in managed
 * buffers, which the stub pins, so there is nothing to free however the call ends. */
#ifndef ILK_VM_CONVERSIONS_H
#define ILK_VM_CONVERSIONS_H

#include "jit/objects.h"

typedef struct conversion conversion;

/* A parameter or result, as its conversion sees it. */
typedef struct conversion_site {
    rt_type *type;
    const conversion *pointee; /* for conversion_indirect */
    uint32_t element_bytes;    /* in C, for an array */
    bool copies_in, copies_out;
    bool is_given_away; /* by C, so a string is freed */
} conversion_site;

/* `managed` is the object, or the byref. Any member may be NULL. */
struct conversion {
    void *(*to_native)(void *managed, const conversion_site *site);
    gc_object *(*to_managed)(void *native, const conversion_site *site);
    void (*after_call)(void *managed, void *native, const conversion_site *site);
    void (*after_callback)(void *managed, void *native, const conversion_site *site);
    bool outlives_call; /* the pointer needs no buffer, so a callback can return it */
};

extern const conversion conversion_address;  /* a byref as it is */
extern const conversion conversion_contents; /* where an array's elements or an object's fields lie */
extern const conversion conversion_utf8, conversion_utf16;
extern const conversion conversion_utf8_gift;   /* a callback's result, which C frees */
extern const conversion conversion_elements;    /* a vector of values whose form in C differs */
extern const conversion conversion_handle_ref;  /* given the struct's address */
extern const conversion conversion_utf8_vector; /* string[] as char ** */
extern const conversion conversion_utf8_builder, conversion_utf16_builder;
extern const conversion conversion_safe_handle;
extern const conversion conversion_function;     /* a delegate */
extern const conversion conversion_struct;       /* a formatted class or a byref to a struct, copied field by field */
extern const conversion conversion_bool_address; /* ref bool as int * */
extern const conversion conversion_indirect;     /* a byref to something that another conversion makes a pointer of */

/* A callback's copy of the blittable elements that C points at, and the way back. */
gc_object *conversion_copy_vector(const void *native, intptr_t length, const conversion_site *site);
extern const conversion conversion_copied_vector;

#endif
