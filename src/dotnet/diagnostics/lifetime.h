/* A program's start and end. */
#ifndef ILK_DOTNET_DIAGNOSTICS_LIFETIME_H
#define ILK_DOTNET_DIAGNOSTICS_LIFETIME_H

#include "vm/vm.h"

/* Implements library_binding's run_program. */
int dotnet_run_program(rt_method *entry_point);

#endif
