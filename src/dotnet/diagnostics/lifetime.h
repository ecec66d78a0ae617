/* A program's start and end. */
#ifndef ILK_DOTNET_DIAGNOSTICS_LIFETIME_H
#define ILK_DOTNET_DIAGNOSTICS_LIFETIME_H

#include "vm/vm.h"

/* These implement the members of library_binding and vm_binding that have like names. */
int dotnet_run_program(rt_method *entry_point);
void dotnet_end_with_unhandled_exception(gc_object *exception);

#endif
