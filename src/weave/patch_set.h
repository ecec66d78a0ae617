/* Patches: static methods that are to run around other methods, as their attributes say (docs/patches.md).
 * A set is read once from compiled assemblies, and can then be applied to any number of others. */
#ifndef ILK_WEAVE_PATCH_SET_H
#define ILK_WEAVE_PATCH_SET_H

#include "format/debug_info.h"
#include "ilk/rewrite.h"

typedef struct patch_file {
    const char *path;
    bool is_source; /* `path` names C#, of which `img` is the result */
    image img;
    debug_info symbols;
} patch_file;

typedef enum patch_kind { PATCH_PREFIX, PATCH_POSTFIX, PATCH_FINALIZER } patch_kind;

typedef struct patch {
    patch_kind kind;
    uint32_t file;        /* an index into the set's */
    uint32_t type, row;   /* its TypeDef and MethodDef rows in that file */
    int32_t priority;     /* the highest runs first */
    const char *pattern;  /* the methods that it is for */
    const char *overload; /* their parameters' types, as in "System.Int32,System.String&"; NULL for any */
    bool is_for_one;      /* it is an error if several methods match */
    bool has_matched;
} patch;

typedef struct patched_method {
    const char *module;
    md_token token;
} patched_method;

typedef struct patch_set {
    arena memory;
    ilk_reporter reporter;
    VEC(patch_file *) files;
    VEC(patch) patches;          /* in the order of their files and declarations */
    VEC(patched_method) patched; /* in assemblies other than the program's */
    bool has_failed;             /* and has said why */
} patch_set;

/* Each takes over the file's image and symbols. The second looks for no patches, so the classes are only merged. */
void patch_set_add(patch_set *set, patch_file given);
void patch_set_add_classes(patch_set *set, patch_file given);
void patch_set_free(patch_set *set);

/* Reports a mistake in a patch, and makes the set fail. If the patch is from source, the place is that of `word` in
 * the method's header, or that of the method's name if there is no such word. */
void patch_error(patch_set *set, const patch *p, const char *word, const char *format, ...) PRINTF_LIKE(4, 5);
/* Reports the first patch that has matched no method, with the nearest names that `img` has. */
void require_matches(patch_set *set, const image *img);
bool have_all_matched(const patch_set *set);

/* Whether any patch is for a method of an assembly other than the program's own. */
bool patches_reach(const patch_set *set, const image *library);
/* The patches' classes are merged into the program's assembly. `program` is NULL if that is the one being rewritten;
 * otherwise the patched methods call the classes there. */
ilk_status apply_patches(ilk_rewriter *r, patch_set *set, const image *program);

/* Fills a set, for the assembly that a rewriter has opened. */
struct rt_library;
typedef void patch_finder(patch_set *set, const ilk_rewriter_options *options, const image *img,
                          const struct rt_library *library, const void *context);
/* Applies the patches that `finder` gives, each of which must match in the rewriter's own assembly. */
ilk_status find_and_apply_patches(ilk_rewriter *r, patch_finder *finder, const void *context);

#endif
