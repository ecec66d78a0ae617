/* The fallbacks for an assembly that the loader cannot find: the program's private folders, and then its handlers. */
#ifndef ILK_MONO_CORE_RESOLUTION_H
#define ILK_MONO_CORE_RESOLUTION_H

#include "binding/access.h"

/* Loads an assembly by its display name, or returns NULL with rt_last_error set. The requester may be NULL. */
rt_assembly *load_assembly_named(const rt_string *display_name, rt_assembly *requester);
/* These implement the members of vm_binding that have the same names. */
void name_missing_file(gc_object *exception, const rt_assembly_name *missing);
rt_assembly *request_assembly(rt_assembly *requester, md_token reference);

#endif
