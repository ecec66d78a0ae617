/* Values as text. Printing runs no managed code and allocates no managed memory, and what it prints is safe to send to
 * a terminal. */
#ifndef ILK_PROBE_VALUES_H
#define ILK_PROBE_VALUES_H

#include "jit/objects.h"

typedef struct probe_printer {
    buffer *out;
    uint32_t depth;      /* how many levels of structs, arrays and objects to open */
    uint32_t item_limit; /* for the elements of an array, and the fields of a struct or object */
    uint32_t char_limit; /* for a string */
    bool opens_objects;  /* else an instance of a class is just its type */
    /* Else only a number behind a managed pointer is shown: unsafe code keeps pointers to what is no valid value. */
    bool trusts_pointers;
} probe_printer;

/* For one line among many, about a value that `method` has. */
probe_printer probe_brief_printer(buffer *out, const rt_method *method);

void probe_print_value(probe_printer p, const rt_type *type, const void *value);
void probe_print_object(probe_printer p, const gc_object *object);
/* Numbers, booleans, strings and null as themselves, and anything else as a string of what probe_print_value gives. */
void probe_print_json(probe_printer p, const rt_type *type, const void *value);

#endif
