/* Which class library a file gets. Every command, and the C API, asks here. */
#ifndef ILK_LAUNCH_CLASS_LIBRARY_H
#define ILK_LAUNCH_CLASS_LIBRARY_H

#include "binding/binding.h"

typedef struct class_library {
    const char *folder; /* NULL for the usual installation */
    const rt_library *loading;
    const library_binding *binding;
} class_library;

typedef struct library_request {
    const char *path;  /* of the file, of any kind; NULL if there is none */
    const char *named; /* by the user: "mono", "dotnet" or a folder; or NULL */
    /* Set where the file is only checked or rewritten: an assembly may then use a core library that lies beside it. */
    bool allows_own_folder;
    byte_span built; /* the image that source has been built into, if it has been */
} library_request;

/* The result's folder may lie in `memory`, but only if the request allows the file's own. */
class_library choose_class_library(arena *memory, library_request request);
bool is_dotnet_library(const rt_library *library);

/* Opens an empty world on a class library, which overrides the one in `settings`. Returns NULL, with rt_last_error set,
 * on failure. */
rt_world *open_world(class_library library, rt_world_options settings);
/* Starts the runtime in such a world. Returns false, with rt_last_error set, on failure. */
bool start_runtime(const library_binding *binding, rt_world *world, const binding_options *options);

#endif
