/* Ties the runtime to Mono's class library. */
#ifndef ILK_MONO_BINDING_H
#define ILK_MONO_BINDING_H

#include "binding/binding.h"

extern const library_binding mono_binding;

/* Implements vm_binding's find_import. */
jit_c_function find_import(const char *library, const char *entry);

#endif
