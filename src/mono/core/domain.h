/* The one application domain: its setup, its data and its events. */
#ifndef ILK_MONO_CORE_DOMAIN_H
#define ILK_MONO_CORE_DOMAIN_H

#include "jit/objects.h"
#include "types/world.h"

void raise_unhandled_exception_event(gc_object *exception);
void raise_process_exit_event(void);
void raise_assembly_load_event(rt_assembly *assembly);
/* What AppDomain.AppendPrivatePath has been given, or null. */
rt_string *appended_private_path(void);

/* Ask the program's AssemblyResolve and TypeResolve handlers; NULL if none answers. */
rt_assembly *raise_assembly_resolve_event(const rt_string *name, rt_assembly *requester);
rt_assembly *raise_type_resolve_event(const rt_string *name);

#endif
