/* Converting between a managed variable and its form in C. A `conversion` is a tree that mirrors the type; it is
 * planned once, and serves parameters, results, fields and elements alike.
 *
 * What a C form points at comes from malloc, because C may free and replace it. Native memory need not be aligned.
 * ANSI text is UTF-8. */
#ifndef ILK_VM_MARSHAL_CONVERSIONS_H
#define ILK_VM_MARSHAL_CONVERSIONS_H

#include "abi/marshalled.h"
#include "vm/marshal/library.h"
#include "vm/portable.h"

#define UNUSED __attribute__((unused))

typedef struct conversion conversion;

/* What the conversions of one parameter share during a call. It lies on the stack, where the collector finds it. */
typedef struct conversion_state {
    bool is_in_call;        /* this is a call, and not a Marshal method, so a SafeHandle can be held open */
    bool keeps_wide_fields; /* UTF-16 strings in fields belong to C, and are not freed */
    rt_array *held_handles; /* the SafeHandles held open, as a linked list of (handle, rest) pairs */
    intptr_t element_count; /* of the array that a pointer leads to; negative if C gave an impossible one */
    size_t capacity_bytes;  /* the size of the buffer for an object's contents; 0 if C supplied the buffer */
} conversion_state;

/* The operations of one form. `managed` is the address of a variable. Any function may throw, and is NULL if the form
 * does not support it. */
typedef struct conversion_methods {
    void (*write)(const conversion *c, const void *managed, void *native, conversion_state *state);
    void (*read)(const conversion *c, void *managed, const void *native, conversion_state *state);
    /* Frees what the C form points at, and clears those pointers. It is safe to call on zeroed memory. */
    void (*release)(const conversion *c, void *native, conversion_state *state);
    const struct contents_methods *contents;
} conversion_methods;

/* For an object that can be changed in place, and whose C form is a pointer to a copy of its contents. */
typedef struct contents_methods {
    size_t (*measure)(const conversion *c, gc_object *object, conversion_state *state);
    gc_object *(*create)(const conversion *c, conversion_state *state);
    void (*write)(const conversion *c, gc_object *object, void *contents, conversion_state *state);
    void (*read)(const conversion *c, gc_object *object, const void *contents, conversion_state *state);
    void (*release)(const conversion *c, void *contents, conversion_state *state);
} contents_methods;

/* A field, or the same field repeated, as in a fixed buffer. */
typedef struct conversion_member {
    const conversion *conversion;
    uint32_t managed_offset, native_offset, count;
} conversion_member;

struct conversion {
    abi_form form;
    const conversion_methods *methods;
    rt_type *type;
    abi_c_type in_c;
    bool is_blittable; /* its bytes are the same on both sides */
    bool owns_memory;  /* its C form may point at something that must be released */
    bool is_wide;      /* its text is UTF-16 */
    bool is_counted;   /* its text is a BSTR */
    uint32_t count;    /* an inline array's length; for a blittable value, the number of bytes to copy */
    /* An array's element, what a pointer to a struct leads to, or the fields of an object. */
    const conversion *target;
    const conversion_member *members; /* of ABI_FORM_STRUCT, unless it is blittable */
    uint32_t member_count;
    struct custom_marshaler *marshaler;
};

/* Plans a value's conversion, or returns NULL if it has no form in C. `user` is the assembly that names any custom
 * marshaler. Never throws. */
const conversion *conversion_plan(abi_marshalled value, rt_assembly *user);
/* The cached conversion of a value of `type`, or of a layout class's fields, with no `marshal` clause. Throws
 * ArgumentException if there is none. */
const conversion *conversion_of_contents(rt_type *type);
/* Fills in the conversion that UnmanagedType.AsAny gives an object. */
void conversion_choose(conversion *chosen, const gc_object *object, bool is_wide);

/* scalars.c */
extern const conversion_methods blittable_methods, bool_methods, ansi_char_methods, date_methods, currency_methods;

/* text.c */
extern const conversion_methods string_methods, inline_string_methods, builder_methods;
/* The C form of a string, in managed memory that stays alive and pinned while the stack points into it. */
void *conversion_lend_string(const rt_string *string, const conversion *c);

/* aggregates.c */
extern const conversion_methods struct_methods, inline_object_methods, inline_array_methods, struct_pointer_methods,
    object_methods, array_methods;
/* The conversion_methods shared by every form that has `contents`. */
void conversion_write_pointer(const conversion *c, const void *managed, void *native, conversion_state *state);
void conversion_read_pointer(const conversion *c, void *managed, const void *native, conversion_state *state);
void conversion_release_pointer(const conversion *c, void *native, conversion_state *state);

/* handles.c */
extern const conversion_methods delegate_methods, handle_methods, handle_ref_methods, array_with_offset_methods;
/* Constructs an empty SafeHandle or CriticalHandle, to receive a value from C. */
gc_object *conversion_new_handle(const conversion *c);
void conversion_release_handles(conversion_state *state);

/* custom.c */
extern const conversion_methods custom_methods;
struct custom_marshaler *conversion_name_marshaler(abi_marshalled value, rt_assembly *user);
gc_object *conversion_custom_to_managed(const conversion *c, void *pointer);
void conversion_clean_up_managed(const conversion *c, gc_object *object);

/* Zeroed memory from malloc. Throws OutOfMemoryException on failure. */
void *conversion_allocate(size_t size_bytes);

static inline const marshal_policy *conversion_policy(void)
{
    return &vm_library.marshalling->policy;
}

static inline void conversion_release(const conversion *c, void *native, conversion_state *state)
{
    if (c->owns_memory)
        c->methods->release(c, native, state);
}

static inline gc_object *object_in(const void *variable)
{
    return *(gc_object *const *)variable;
}

static inline void *load_pointer(const void *native)
{
    void *pointer;
    memcpy(&pointer, native, sizeof pointer);
    return pointer;
}

static inline void store_pointer(void *native, void *pointer)
{
    memcpy(native, &pointer, sizeof pointer);
}

/* Loads a pointer and clears it, so that overlapping fields do not free it twice. */
static inline void *take_pointer(void *native)
{
    void *pointer = load_pointer(native);
    store_pointer(native, NULL);
    return pointer;
}

#endif
