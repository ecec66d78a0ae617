/* The exceptions for an assembly that does not load. */
#ifndef ILK_DOTNET_LOADING_FAILURES_H
#define ILK_DOTNET_LOADING_FAILURES_H

#include "dotnet/interop/hresults.h"

/* A FileNotFoundException, BadImageFormatException or FileLoadException, as the status says. `name` is a path or a
 * display name, and `cause` may be NULL. */
gc_object *dotnet_new_load_failure(rt_string *name, hresult status, gc_object *cause);
/* The same, with the status of `cause`. */
gc_object *dotnet_wrap_load_failure(rt_string *name, gc_object *cause);
bool dotnet_is_file_not_found(const gc_object *exception);

/* Implements vm_binding's name_missing_file. */
void dotnet_name_missing_file(gc_object *file_not_found, const rt_assembly_name *missing);

#endif
