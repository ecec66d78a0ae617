/* What the rest of reflection must know of emitted types: see emitter.h. */
#ifndef ILK_MONO_EMIT_PIECES_H
#define ILK_MONO_EMIT_PIECES_H

#include "binding/access.h"

/* Resolves a reference to the piece of a type that has not been created yet: asks the program's TypeResolve handlers to
 * create it, and throws if they do not. Returns NULL for any other reference. */
rt_assembly *request_piece(rt_assembly *requester, md_token reference);
/* The Type with this full name that an AssemblyBuilder has created, or null. */
gc_object *find_created_type(const gc_object *assembly_builder, rt_string *name, bool throws, bool ignores_case);
/* An assembly that carries the custom attributes set on the builder so far, for reflection to read. */
rt_assembly *attributes_of_built_assembly(gc_object *assembly_builder);

#endif
