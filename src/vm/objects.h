/* Making and reading managed objects from C. Any of these can collect, and they fail by throwing a managed exception.
 * See also services.h, which has the forms that take a descriptor, the casts and the type objects. */
#ifndef ILK_VM_OBJECTS_H
#define ILK_VM_OBJECTS_H

#include "vm/services.h"

/* vm_descriptor, but it throws if the type cannot be loaded. */
rt_descriptor *vm_require_descriptor(rt_type *type);

/* Allocates a zeroed object, and runs no constructor. Runs the .cctor unless the type is beforefieldinit. */
gc_object *vm_new(rt_type *type);
/* Object.MemberwiseClone, for arrays and strings too. */
gc_object *vm_clone(gc_object *object);
/* rt_is_assignable, with a cache. */
bool vm_is_assignable(const rt_descriptor *from, const rt_descriptor *to);
bool vm_is_instance(const gc_object *object, rt_type *type); /* false for null */

/* Values. */

/* Where the value lies in a box. */
static inline void *vm_box_data(gc_object *box)
{
    return box + 1;
}

/* Copies one value or reference of `type`, with the barrier. */
void vm_copy_value(const rt_type *type, void *destination, const void *source);
/* Does what the box instruction does: a reference is returned as it is, and a Nullable<T> gives null or a boxed T. */
gc_object *vm_box(rt_type *type, const void *value);
/* Does what unbox.any does, and stores the value at `destination`. */
void vm_unbox_into(rt_type *type, gc_object *object, void *destination);

/* Arrays. */

rt_array *vm_new_szarray_of(rt_type *element, intptr_t length);
/* Scratch memory that lives while a local points into it, so that a throw leaks nothing. */
uint8_t *vm_new_bytes(size_t size_bytes);

static inline void *vm_array_element(const rt_array *array, size_t index)
{
    const gc_descriptor *descriptor = &rt_descriptor_of(&array->header)->gc;
    return (uint8_t *)array + descriptor->base_bytes + index * descriptor->element_bytes;
}

/* An szarray has one dimension, from zero. */
rt_dimension vm_array_dimension(const rt_array *array, uint32_t dimension);

/* Strings. Ill-formed UTF-8 and lone surrogates become U+FFFD. */

rt_string *vm_new_string(int32_t length); /* of NULs */
rt_string *vm_string_from_utf16(const uint16_t *chars, size_t length);
rt_string *vm_string_from_utf8(const char *bytes, size_t size_bytes);
rt_string *vm_string_from_text(const char *text); /* NULL gives null */
/* Appends the string as UTF-8, and returns buffer_text(out). */
char *vm_print_string(buffer *out, const rt_string *string);
/* UTF-8 with a NUL, in a managed szarray: it lives while a local points into it, so a throw leaks nothing.
 * Null gives NULL. */
char *vm_string_to_text(const rt_string *string);

/* The single immortal, interned string with these characters. Never throws. */
rt_string *vm_intern_utf16(const uint16_t *chars, size_t length);
/* String.Intern: the interned string equal to `string`. If there is none, a copy of `string` is interned. */
rt_string *vm_intern(rt_string *string);
rt_string *vm_find_interned(const rt_string *string); /* or NULL */

/* The address of a static field, after running its .cctor. For a thread-static field it is this thread's copy. */
void *vm_initialized_static(rt_field *field);

#endif
