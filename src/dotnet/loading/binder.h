/* Finding the assembly that a name stands for, with the program's help. A context is searched in this order:
 *
 *     what it holds already, its Load method, the default context, its Resolving event, AppDomain's AssemblyResolve
 *
 * The default context has the application's files in place of the second and third. A satellite is not sought in the
 * default context, but beside its parent. All of this may run managed code, and throw. */
#ifndef ILK_DOTNET_LOADING_BINDER_H
#define ILK_DOTNET_LOADING_BINDER_H

#include "dotnet/loading/names.h"

#define LOAD_CONTEXT_CLASS "System.Runtime.Loader.AssemblyLoadContext"

/* The GCHandle to give to AssemblyLoadContext's static methods, and the object in it. The object is NULL if the program
 * has not yet touched the default context, or if an unloaded context has been collected. */
typedef struct managed_context {
    uintptr_t handle;
    gc_object *object;
} managed_context;

managed_context dotnet_managed_context(load_context *context);
/* The context of an AssemblyLoadContext. */
load_context *dotnet_context_in(const gc_object *object);

/* The requester may be NULL. Returns NULL if nothing has the name, and throws for any other failure. */
rt_assembly *dotnet_bind(const assembly_identity *identity, load_context *context, rt_assembly *requester);

/* The assembly of the method that a StackCrawlMark asks for. The caller must be a WALKING_QCALL. */
rt_assembly *dotnet_marked_assembly(int32_t mark);

/* These implement the members of vm_binding and library_binding that have the same names. */
rt_assembly *dotnet_request_assembly(rt_assembly *requester, uint32_t reference);
void dotnet_on_assembly_loaded(rt_assembly *assembly);
rt_assembly *dotnet_load_assembly_named(const rt_string *display_name, rt_assembly *requester);
rt_assembly *dotnet_request_type(const rt_string *name);

#endif
