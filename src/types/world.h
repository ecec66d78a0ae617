/* A world is one class library and the assemblies loaded beside it. */
#ifndef ILK_TYPES_WORLD_H
#define ILK_TYPES_WORLD_H

#include "format/cursor.h"
#include "types/types.h"

struct image;
typedef struct rt_library rt_library; /* see library.h */

/* Sees each assembly that is loaded from a file, the core library too, and may put another image in its place. */
typedef struct rt_image_filter {
    /* Leaves the buffers empty to keep the original. Returns false, after rt_fail, to refuse the file. */
    bool (*apply)(const void *context, const rt_library *library, const struct image *original, const char *path,
                  buffer *file, buffer *symbols);
    /* Whether `apply` has put a patch on a method of an image other than the program's. May be NULL. */
    bool (*has_patched)(const struct image *img, uint32_t method_token);
    const void *context;
} rt_image_filter;

typedef struct rt_world_options {
    const rt_library *library;
    const char *class_library_path; /* NULL for the one that is installed */
    const char *program_path;       /* the file that the world is for, which need not exist; or NULL */
    uint32_t word_bytes;            /* 4 or 8; 0 for the host's */
    rt_image_filter filter;
    byte_span core; /* an image to take in place of the class library's own core library, or none */
} rt_world_options;

typedef struct rt_version {
    uint16_t major, minor, build, revision;
} rt_version;

struct rt_assembly {
    rt_world *world;
    rt_unit *unit;
    const char *name;    /* "System.Xml" */
    const char *culture; /* "" when neutral */
    rt_version version;
    const char *path;          /* absolute; NULL when it was loaded from memory */
    const struct image *image; /* its metadata: see format/image.h */
    const uint8_t *symbols;    /* the PDB that a filter gave it, or NULL */
    size_t symbols_bytes;
    rt_assembly *manifest;   /* itself, unless it is a further module of an assembly */
    bool is_emitted;         /* an AssemblyBuilder's image, or one of its pieces */
    bool is_collectible;     /* an AssemblyBuilder that reports so, even if it has no unit */
    bool is_reflection_only; /* it is never found by name, and its module initializer does not run */
    /* The class library's record of a separate set of assembly names; NULL for the program's own set. */
    struct rt_load_context *context;
    /* Its module initializer waits until a reference binds to it, or one of its methods is compiled. */
    _Atomic bool is_dormant;
};

/* Opens a world and loads its core library. A running program's world is never closed. */
rt_world *rt_open_world(const rt_world_options *options);
void rt_close_world(rt_world *world);

bool rt_is_in_class_library(const rt_assembly *assembly);
/* See `has_patched` in rt_image_filter. */
bool rt_is_patched(const rt_assembly *assembly, uint32_t method_token);
/* See `predates_new_attributes` in library.h. */
bool rt_may_bear_new_attributes(const rt_assembly *assembly);

/* An image's assembly version, or zero if it has no manifest. */
rt_version rt_version_of_image(const struct image *img);

rt_assembly *rt_core_assembly(const rt_world *world);
/* The loaded assemblies that have no unit, in the order of loading; NULL past the last. */
rt_assembly *rt_assembly_at(rt_world *world, uint32_t index);

/* References are looked for in these folders, in the order of adding, before the class library. */
void rt_add_search_path(rt_world *world, const char *folder);
/* Names the program's configuration file, which the class library consults when it binds a name. It need not exist. */
void rt_set_configuration_file(rt_world *world, const char *path);
/* Keeps the fields of every sequential struct in order, whatever the class library's rule, for a host that declares the
 * same structs in C. Call it before any type is laid out. */
void rt_keep_sequential_layouts(rt_world *world);

/* A file is loaded once. Its own references are looked for in its folder too, after the search paths. */
rt_assembly *rt_load_assembly_file(rt_world *world, const char *path);
/* Loads a file even if it is loaded already, and leaves the symbolic links in its path, which must be absolute. */
rt_assembly *rt_load_assembly_anew(rt_world *world, rt_unit *unit, const char *path);
rt_assembly *rt_load_for_reflection(rt_world *world, const char *path);
/* Whether a row of the File table is a module, rather than a file with no metadata. */
bool rt_file_is_module(const rt_assembly *assembly, uint32_t row);
/* Loads another module of the same assembly. */
rt_assembly *rt_load_module(rt_assembly *assembly, const char *file_name);
/* Copies the bytes. `label` names it in errors. */
rt_assembly *rt_load_assembly_bytes(rt_world *world, const void *bytes, size_t size_bytes, const char *label);
rt_assembly *rt_load_bytes_into(rt_world *world, rt_unit *unit, byte_span bytes, const char *label);
/* These load an assembly that is meant to be found by its name. If an assembly of that name is loaded already, they
 * return it if it is identical, and otherwise fail. */
rt_assembly *rt_add_assembly_file(rt_world *world, const char *path);
rt_assembly *rt_add_assembly_bytes(rt_world *world, const void *bytes, size_t size_bytes, const char *label);
/* Loads the assembly that the class library finds for a simple name. A zero version matches any version. */
rt_assembly *rt_load_assembly(rt_world *world, const char *name, rt_version version);
/* What an AssemblyRef token of `assembly` binds to. */
rt_assembly *rt_load_reference(rt_assembly *assembly, uint32_t token);
/* Binds an AssemblyRef token to `target`, unless it is bound already. */
void rt_bind_reference(rt_assembly *assembly, uint32_t token, rt_assembly *target);

typedef struct rt_assembly_name {
    char name[200];
    rt_assembly *requester; /* NULL unless it was wanted for a reference */
    uint32_t reference;
} rt_assembly_name;

/* The assembly behind this thread's latest RT_MISSING_ASSEMBLY. Failures are not remembered, so the runtime can ask
 * the program to load it and then try again. */
rt_assembly_name rt_missing_assembly(void);
/* Clears the requester of rt_missing_assembly, so that the program is not asked twice about one failure. */
void rt_forget_missing_reference(void);

rt_method *rt_entry_point(rt_assembly *assembly);

/* Zeroed memory that lasts as long as the world. */
void *rt_allocate(rt_world *world, size_t count, size_t item_bytes) __attribute__((returns_nonnull));

#endif
