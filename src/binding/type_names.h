/* Types by the names that reflection uses: System.Collections.Generic.List`1+Enumerator[[System.Uri, System]]. */
#ifndef ILK_BINDING_TYPE_NAMES_H
#define ILK_BINDING_TYPE_NAMES_H

#include "jit/objects.h"

typedef enum type_name_style {
    TYPE_NAME_PLAIN,     /* ToString: no assemblies */
    TYPE_NAME_FULL,      /* FullName: generic arguments have their assemblies */
    TYPE_NAME_QUALIFIED, /* AssemblyQualifiedName */
} type_name_style;

rt_string *format_type_name(rt_type *type, type_name_style style);
/* Whether Type.FullName is not null. It is null for a generic parameter, and for an instantiation that is still
 * open. */
bool has_full_name(const rt_type *type);
/* Type.Name and Type.Namespace, which may be null. */
rt_string *simple_type_name(rt_type *type);
rt_string *namespace_of(const rt_type *type);

/* This runs managed code unless `a` is ASCII. */
bool is_same_in_any_case(const char *a, const char *b);
/* Changes the two names to those of a top-level type that the assembly defines or forwards, and whose names differ at
 * most in case. Returns false if there is none. */
bool find_listed_spelling(rt_assembly *assembly, const char **name_space, const char **name);

typedef struct type_search {
    rt_assembly *assembly; /* searched if the name has no assembly; then the core library is, unless `is_confined` */
    bool is_confined, ignores_case, throws;
} type_search;

/* Finds a type by its reflection name. If there is none, or the name is ill-formed, throws or returns NULL, as
 * `search.throws` says. */
rt_type *find_type_by_name(const char *name, type_search search);

#endif
