/* Ending the program with an exception that nothing caught. */
#ifndef ILK_MONO_CORE_EXCEPTIONS_H
#define ILK_MONO_CORE_EXCEPTIONS_H

#include "jit/objects.h"

/* As vm_binding describes them. */
gc_object *new_initializer_exception(rt_type *type, gc_object *inner);
void end_with_unhandled_exception(gc_object *exception);

#endif
