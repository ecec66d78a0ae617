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
    /* Optional. Called when a reference to the assembly `facade` does not resolve. Returns the assembly to which it
     * would have forwarded the type, or NULL. */
    rt_assembly *(*find_behind_facade)(rt_world *world, const char *facade, const char *name_space, const char *name);

    /* Facts that the library's metadata omits. The first two are asked only about the core library's structs. */

    bool (*is_unmarked_ref_struct)(const rt_type *type);
    bool (*hides_byref)(const rt_type *type); /* the struct keeps a managed pointer in an integer field */
    /* The size of a struct that the JIT keeps in one vector register, which may be more than its fields fill; or 0. */
    uint32_t (*simd_bytes_of)(const rt_type *type);
    bool omits_modifiers; /* a reference to one of its methods may have custom modifiers that the method lacks */
    /* The library never uses InlineArray, UnmanagedCallersOnly or DisableRuntimeMarshalling, so the loader need not
     * search it for those attributes. */
    bool predates_new_attributes;

    /* Rules of layout that the library's code, and programs written for it, rely on. */

    bool reorders_structs_with_references; /* even if they ask for sequential layout */
    uint32_t largest_element_bytes;        /* of an array; 0 if any size will do */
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

/* Whether the assembly defines or forwards a top-level type. Loads nothing. */
bool rt_lists_type(rt_assembly *assembly, const char *name_space, const char *name);

/* Sets rt_last_error and rt_missing_assembly. */
void rt_fail_missing_assembly(const char *name, const char *message);

#endif
