/* What the files of this folder share. */
#ifndef ILK_DOTNET_REFLECTION_REFLECTION_H
#define ILK_DOTNET_REFLECTION_REFLECTION_H

#include "dotnet/core/handles.h"
#include "dotnet/natives.h"

/* The text that CoreLib's resources have under a key, in the managed heap. */
const char *dotnet_resource_text(const char *key);
/* Throws an exception of the core library whose message is that text. */
_Noreturn void dotnet_throw_resource(const char *class_name, const char *key);

/* The types behind an array of handles, in the managed heap. */
rt_type **dotnet_types_in_handles(const type_handle *handles, int32_t count);
/* A RuntimeType[] or a Type[]; null if there are no types, as CoreLib expects. */
rt_array *dotnet_type_list(rt_type *const *types, uint32_t count, bool is_of_runtime_types);
/* Type.ToString, in the managed heap. */
const char *dotnet_type_text(rt_type *type);

/* Whether any of the types, or any type that one is made of, belongs to a collectible assembly. */
bool dotnet_has_collectible_type(rt_type *const *types, uint32_t count);

/* The position of the first of an instance's arguments that does not meet its constraints; -1 if all do. */
int32_t dotnet_find_unfit_argument(rt_context instance);

/* The method as its type's definition declares it, or as one of that definition's instances has it. Its own generic
 * arguments are dropped. */
rt_method *dotnet_method_seen_from(rt_type *type, rt_method *method);

#endif
