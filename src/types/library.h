/* The interface between the loader and a class library. rt_library says where the library's assemblies are, how a name
 * resolves, and which rules the library is exempt from. The functions after it help to implement that. */
#ifndef ILK_TYPES_LIBRARY_H
#define ILK_TYPES_LIBRARY_H

#include "types/members.h"
#include "types/world.h"

/* Each function may take the world's lock, or be called with it held. Those marked "may fail" set rt_last_error when
 * they return NULL. */
struct rt_library {
    /* Loads the core library that the options ask for, and adds the library's folders. May fail. */
    rt_assembly *(*load_core)(rt_world *world, const rt_world_options *options);
    /* Resolves an assembly's name for `requester`, which may be NULL. A zero version matches any version. May fail. */
    rt_assembly *(*find_assembly)(rt_world *world, const char *name, rt_version version, const rt_assembly *requester);
    /* The loaded assembly that already has this name, so that no other can be added under it; or NULL. */
    rt_assembly *(*find_loaded)(rt_world *world, const char *name);
    /* Called when the AssemblyRef `scope` of `user` does not resolve, or resolves to a part of the library that lacks
     * the type. Returns the assembly to take the type from instead, or NULL to leave the reference as it is. */
    rt_assembly *(*find_moved_type)(rt_assembly *user, uint32_t scope, const char *name_space, const char *name);

    /* The next members are for a library that stands in for another, against which the code was compiled. */

    bool (*may_use_internals)(const rt_assembly *user);
    /* Whether `user` may pass a ref struct for a generic parameter that is not marked as allowing one. */
    bool (*allows_ref_struct)(const rt_assembly *user, const rt_type *parameter);
    /* The class, in the core library's extension, that holds a type's additions: members that the type itself lacks.
     * NULL if there is none. The class has the same generic parameters as the type. Its methods are static: one that
     * stands for an instance method takes `this` first, and a struct's constructor is named Construct. */
    rt_type *(*additions_to)(const rt_type *type);
    /* Whether, for this user, an addition takes precedence over a method that the type does have. */
    bool (*prefers_additions)(const rt_assembly *user);

    /* Facts that the library's metadata omits. The functions are asked only about the core library's structs. */

    bool (*is_unmarked_ref_struct)(const rt_type *type);
    bool (*hides_byref)(const rt_type *type); /* the struct keeps a managed pointer in an integer field */
    bool omits_modifiers; /* a reference to one of its methods may have custom modifiers that the method lacks */
    /* The library never uses InlineArray, UnmanagedCallersOnly or DisableRuntimeMarshalling, so the loader need not
     * search it for those attributes. */
    bool predates_new_attributes;
};

const rt_library *rt_library_of(const rt_world *world);

/* From now on, a file that is loaded from this folder or below it is a part of the class library. The path of one
 * file may be given too. */
void rt_add_library_folder(rt_world *world, const char *folder);
/* The folders given to rt_add_library_folder, in that order. */
const char *rt_library_folder(const rt_world *world, uint32_t index);

/* What the class library has found out about the program. The library defines it, and load_core sets it. */
typedef struct rt_application rt_application;
void rt_set_application(rt_world *world, const rt_application *application);
const rt_application *rt_application_of(const rt_world *world);
/* Memory that lasts as long as the world. Only load_core may use it, since no lock is taken. */
arena *rt_opening_memory(rt_world *world);
/* What rt_set_configuration_file was given, or NULL. */
const char *rt_configuration_file(const rt_world *world);

/* Loads an image that programs see as a part of the core library. Later calls return the first one's result. */
rt_assembly *rt_extend_core_library(rt_world *world, byte_span file, const char *label);
/* Whether the assembly defines or forwards a top-level type. Loads nothing. */
bool rt_lists_type(rt_assembly *assembly, const char *name_space, const char *name);

/* Sets rt_last_error and rt_missing_assembly. */
void rt_fail_missing_assembly(const char *name, const char *message);

#endif
