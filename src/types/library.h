/* What the loader asks of a class library: where its assemblies lie, what a name leads to, and which rules it is
 * excused from. After that, what the loader offers to the code that answers. */
#ifndef ILK_TYPES_LIBRARY_H
#define ILK_TYPES_LIBRARY_H

#include "types/members.h"
#include "types/world.h"

/* Each function may take the world's lock, or be called with it. One that gives NULL sets rt_last_error if it says
 * that it fails. */
struct rt_library {
    /* Loads the core library that the options ask for, and adds the library's folders. May fail. */
    rt_assembly *(*load_core)(rt_world *world, const rt_world_options *options);
    /* What a name leads to, when `requester` (which may be NULL) asks. A zero version is any version. May fail. */
    rt_assembly *(*find_assembly)(rt_world *world, const char *name, rt_version version, const rt_assembly *requester);
    /* The loaded assembly that has taken a name, so that no other can be added under it; or NULL. */
    rt_assembly *(*find_loaded)(rt_world *world, const char *name);
    /* Asked when the AssemblyRef `scope` of `user` leads nowhere, or to a part of the library that lacks the type.
     * Gives the assembly to take the type from, or NULL to let the reference stand. */
    rt_assembly *(*find_moved_type)(rt_assembly *user, uint32_t scope, const char *name_space, const char *name);

    /* A library may stand in for another, which code was compiled against. */

    /* Whether an assembly of that name belongs to such another library. The verifier then excuses what is missing. */
    bool (*stands_in_for)(const rt_world *world, const char *assembly_name);
    bool (*may_use_internals)(const rt_assembly *user);
    /* Whether `user` may pass a ref struct for a generic parameter that is not marked as allowing one. */
    bool (*allows_ref_struct)(const rt_assembly *user, const rt_type *parameter);
    /* The class of the core library's extension that holds further members of a type, or NULL. It has the same generic
     * parameters. Its methods are static: one that stands for an instance method takes `this` first, and a struct's
     * constructor is named Construct. */
    rt_type *(*additions_to)(const rt_type *type);
    /* Whether, for this user, an addition comes before a method that the type does have. */
    bool (*prefers_additions)(const rt_assembly *user);

    /* What the library's metadata leaves unsaid. The functions are asked about the core library's structs. */

    bool (*is_unmarked_ref_struct)(const rt_type *type);
    bool (*hides_byref)(const rt_type *type); /* it keeps a managed pointer in an integer field */
    bool omits_modifiers; /* so references to its methods may have custom modifiers that they lack */
    /* It bears no InlineArray, UnmanagedCallersOnly or DisableRuntimeMarshalling, so they need not be looked for. */
    bool predates_new_attributes;
};

/* From now on, a file that is loaded from this folder or below it is a part of the class library. */
void rt_add_library_folder(rt_world *world, const char *folder);
/* In the order of adding. */
const char *rt_library_folder(const rt_world *world, uint32_t index);
/* What rt_set_configuration_file was given, or NULL. */
const char *rt_configuration_file(const rt_world *world);

/* Loads an image that programs see as a part of the core library. Later calls give the same one. */
rt_assembly *rt_extend_core_library(rt_world *world, byte_span file, const char *label);
/* Whether the assembly defines or forwards a top-level type. Loads nothing. */
bool rt_lists_type(rt_assembly *assembly, const char *name_space, const char *name);

/* Sets rt_last_error and rt_missing_assembly. */
void rt_fail_missing_assembly(const char *name, const char *message);

#endif
