/* Values as text. Printing runs no managed code and allocates no managed memory, and what it prints is safe to send to
 * a terminal. */
#ifndef ILK_PROBE_VALUES_H
#define ILK_PROBE_VALUES_H

#include "jit/objects.h"

typedef struct probe_printer {
    buffer *out;
    uint32_t depth;       /* how many levels of structs, arrays and objects to open */
    uint32_t item_limit;  /* for the elements of an array, and the fields of a struct or object */
    uint32_t char_limit;  /* for a string */
    bool opens_objects;   /* otherwise an instance of a class is printed as just its type */
    bool trusts_pointers; /* see probe_follow_pointer */
} probe_printer;

/* The core library's unsafe code passes managed pointers that lie beyond their values, or have the wrong type. */
bool probe_trusts_pointers_of(const rt_method *method);
/* Where to read what a managed pointer points at, or NULL if that is not safe. A pointer that is not trusted is
 * followed only to a number, which is copied to `number`. */
const void *probe_follow_pointer(rt_type *target, const void *address, bool is_trusted, uint64_t *number);

/* A printer with limits that suit one line of a trace, for values that belong to `method`. */
probe_printer probe_brief_printer(buffer *out, const rt_method *method);

void probe_print_value(probe_printer p, const rt_type *type, const void *value);
void probe_print_object(probe_printer p, const gc_object *object);
/* Numbers, booleans, strings and null as themselves, and anything else as a string of what probe_print_value gives. */
void probe_print_json(probe_printer p, const rt_type *type, const void *value);

#endif
