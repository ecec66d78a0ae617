/* Ending the program with an exception that nothing caught. */
#ifndef ILK_MONO_CORE_EXCEPTIONS_H
#define ILK_MONO_CORE_EXCEPTIONS_H

#include "jit/objects.h"

/* These implement vm_binding's new_initializer_exception and on_unhandled_exception. */
gc_object *new_initializer_exception(rt_type *type, gc_object *inner);
void end_with_unhandled_exception(gc_object *exception);

#endif
