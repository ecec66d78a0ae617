/* What the files that apply patches share. */
#ifndef ILK_WEAVE_PATCHING_H
#define ILK_WEAVE_PATCHING_H

#include "weave/editor.h"
#include "weave/importer.h"
#include "weave/patch_set.h"

/* A patch, as the module that is being rewritten knows it. */
typedef struct patch_use {
    const patch *p;
    md_token callee;
    uint32_t generic_count, parameter_count;
    byte_span *types;   /* of the result and then each parameter */
    const char **names; /* indexed likewise */
} patch_use;

typedef struct state_local {
    const patch *first_user;
    uint32_t local;
    byte_span type;
} state_local;

/* The method that is being patched. */
typedef struct patch_site {
    editor *e;
    patch_set *set;
    uint32_t runs_original, exception; /* locals, or NO_LOCAL */
    VEC(state_local) states;           /* the `__state` of each class */
} patch_site;

/* patching.c, which does the work of the functions of similar names in patch_set.h */

ilk_status rewriter_apply_patches(ilk_rewriter *r, patch_set *set, const image *program);
ilk_status rewriter_find_and_apply_patches(ilk_rewriter *r, patch_finder *finder, const void *context);

/* patch_set.c */

/* Whether a CustomAttribute row is one of Harmony's, which patched code must not depend on. */
bool is_harmony_attribute(const image *img, uint32_t attribute);

/* patch_call.c */

/* Pushes what each of the patch's parameters names, and calls it. Its result, if any, is left on the stack. */
void emit_patch_call(patch_site *site, const patch_use *use);

/* patch_layout.c */

/* Lays out a method with its patches, which are in the order of running. */
void lay_out_patched(patch_site *site, const patch_use *const *uses, uint32_t count);

/* type_matching.c */

/* The type without its modifiers, and if it is a managed pointer, the type that it points at. */
byte_span value_type_of(byte_span type, bool *is_byref);
bool is_reference_type(byte_span type);
/* Whether two types have the same names throughout. Each generic parameter of the method that `wanted` is from takes
 * the type that stands in its place, unless `inferred` has one for it already. */
bool types_match(ilk_rewriter *r, byte_span wanted, byte_span actual, byte_span *inferred, uint32_t generic_count);
/* A type as reflection spells it, but without assemblies, and with '/' before a nested class. */
const char *reflected_name(ilk_rewriter *r, byte_span type);
/* A class of the core library, and that class as a signature has it. */
md_token library_class(ilk_rewriter *r, const char *name);
byte_span named_type(ilk_rewriter *r, element_type kind, md_token type);

#endif
