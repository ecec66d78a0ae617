/* Making exceptions, and wrapping thrown objects that are not Exceptions. */
#ifndef ILK_BINDING_EXCEPTIONS_H
#define ILK_BINDING_EXCEPTIONS_H

#include "jit/objects.h"

/* These implement the members of vm_binding that have the same names. */
gc_object *new_exception(const char *class_name, const char *message);
gc_object *present_exception(gc_object *thrown, const rt_assembly *catcher);

/* The thrown object, in a RuntimeWrappedException unless it is an Exception. */
gc_object *as_exception(gc_object *thrown);
/* The message that an Exception was made with, or NULL. It runs no managed code, and does not throw. */
const rt_string *stored_message(const gc_object *exception);

#endif
