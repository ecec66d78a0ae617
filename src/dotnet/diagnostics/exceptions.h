/* Exception's calls, and the exceptions that the runtime makes with .NET's wording. */
#ifndef ILK_DOTNET_DIAGNOSTICS_EXCEPTIONS_H
#define ILK_DOTNET_DIAGNOSTICS_EXCEPTIONS_H

#include "vm/throwing.h"

extern const vm_throwing_hooks dotnet_throwing;

/* Implements vm_binding's new_initializer_exception. */
gc_object *dotnet_new_initializer_exception(rt_type *type, gc_object *inner);

#endif
