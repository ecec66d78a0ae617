/* Making strings. */
#ifndef ILK_BINDING_STRINGS_H
#define ILK_BINDING_STRINGS_H

#include "binding/access.h"

/* Like vm_new_string, but inline and so faster. */
static inline rt_string *allocate_string(int32_t length)
{
    const rt_descriptor *descriptor = REMEMBERED(rt_descriptor *, rt_core_type(vm_world, RT_CORE_STRING)->descriptor);
    gc_sequence *string = length >= 0 ? gc_allocate_sequence(&descriptor->gc, length) : NULL;
    if (!string)
        vm_throw_out_of_memory();
    return (rt_string *)string;
}

/* A native_computer for String's constructors. Each has a static counterpart, Ctor, with the same parameters. */
void implement_string_constructor(rt_method *method, jit_implementation *implementation);

#endif
