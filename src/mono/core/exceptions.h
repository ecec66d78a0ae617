/* Making exceptions, and ending the program with one that nothing caught. */
#ifndef ILK_MONO_CORE_EXCEPTIONS_H
#define ILK_MONO_CORE_EXCEPTIONS_H

#include "jit/objects.h"

/* As vm_binding describes them. */
gc_object *new_exception(const char *class_name, const char *message);
/* The thrown object, in a RuntimeWrappedException unless it is an Exception. */
gc_object *as_exception(gc_object *thrown);
gc_object *present_exception(gc_object *thrown, const rt_assembly *catcher);
gc_object *new_initializer_exception(rt_type *type, gc_object *inner);
void end_with_unhandled_exception(gc_object *exception);

/* The method `depth` frames out from the one that made this internal call, or NULL. */
rt_method *calling_method(size_t depth);
/* The assembly of the nearest frame that is not mscorlib's, or else mscorlib. */
rt_assembly *calling_user_assembly(void);

#endif
