/* The rewriter: edits an assembly, with new code given as ILAsm text. docs/rewriting.md lists the placeholders.
 *
 *     ilk_rewriter *r = ilk_rewriter_open(&(ilk_rewriter_options){.path = "app.exe", .reporter = reporter});
 *     ilk_insert_before(r, ilk_find_methods(r, "Shop.*::*"), "$name  call void
 * [mscorlib]System.Console::Write(string)"); ilk_status status = ilk_rewriter_save(r, "traced.exe");
 *     ilk_rewriter_close(r);
 *
 * The first failure sticks: it is reported, every later call does nothing, and nothing can be written. So only the
 * last status needs testing. */
#ifndef ILK_REWRITE_H
#define ILK_REWRITE_H

#include "ilk/asm.h"

typedef struct ilk_rewriter ilk_rewriter;

/* Which methods go through the verifier on writing. The depth of the stack is checked in any case. */
typedef enum ilk_verification {
    ILK_VERIFY_NEW_CODE, /* those that are added or have a fragment, but not those that have only calls to hooks */
    ILK_VERIFY_EDITED,
    ILK_VERIFY_NONE,
} ilk_verification;

/* Zero is the default of every field but the path. */
typedef struct ilk_rewriter_options {
    const char
        *path; /* of any kind that ilk_run takes; an assembly's references and symbols are looked for beside it */
    const char *class_library; /* as for ilk_verify */
    ilk_verification verification;
    ilk_reporter reporter;
    const char *key_path; /* signs the result, as for ilk_assemble */
} ilk_rewriter_options;

/* Never NULL: if the assembly cannot be read, the rewriter has failed. */
ILK_API ilk_rewriter *ilk_rewriter_open(const ilk_rewriter_options *options);
ILK_API void ilk_rewriter_close(ilk_rewriter *rewriter);
ILK_API ilk_status ilk_rewriter_status(const ilk_rewriter *rewriter);

/* Each settles the new code's references, verifies the methods that changed, and ends the editing. `path` may be that
 * of the input; to ilk_rewriter_write it is only what the PDB is named after. */
ILK_API ilk_status ilk_rewriter_save(ilk_rewriter *rewriter, const char *path);
ILK_API ilk_status ilk_rewriter_write(ilk_rewriter *rewriter, const char *path, ilk_assembly *out);

/* Types, fields or methods, by the metadata tokens that they have in the input. It lasts as long as the rewriter.
 * Any run of its tokens is a selection too. */
typedef struct ilk_selection {
    const uint32_t *tokens;
    size_t count;
} ilk_selection;

/* A pattern is a glob over `Namespace.Outer/Inner` or `Namespace.Type::Member`. One that matches nothing is an error.
 */
ILK_API ilk_selection ilk_find_types(ilk_rewriter *rewriter, const char *pattern);
ILK_API ilk_selection ilk_find_fields(ilk_rewriter *rewriter, const char *pattern);
ILK_API ilk_selection ilk_find_methods(ilk_rewriter *rewriter, const char *pattern);
ILK_API ilk_selection ilk_filter_methods(ilk_rewriter *rewriter, const ilk_method_filter *filter);

/* As patterns spell it; NULL if the token is not that of a type, field or method. It lasts as long as the rewriter. */
ILK_API const char *ilk_name_of(ilk_rewriter *rewriter, uint32_t token);

/* Adds what may stand at the top of an ILAsm file, such as `.class` and `.assembly extern`. */
ILK_API ilk_status ilk_add_declarations(ilk_rewriter *rewriter, const char *declarations);
/* Adds, to each type, what may stand in a class, such as `.field`, `.method` and `.property`. */
ILK_API ilk_status ilk_add_members(ilk_rewriter *rewriter, ilk_selection types, const char *declarations);

/* These edit each method that has IL, and fail if none has. Each edit wraps those made before it. */

/* The code runs once on entry. It may change the arguments, and may `ret`. */
ILK_API ilk_status ilk_insert_before(ilk_rewriter *rewriter, ilk_selection methods, const char *code);
/* The code runs as a `finally`, on every way out. It may change `$result`. Unless it uses that or `$returned`, it
 * runs before a tail call, which stays one. */
ILK_API ilk_status ilk_insert_after(ilk_rewriter *rewriter, ilk_selection methods, const char *code);
/* The code runs whenever control reaches the instruction that has this offset in the input. */
ILK_API ilk_status ilk_insert_at(ilk_rewriter *rewriter, ilk_selection methods, uint32_t il_offset, const char *code);
/* The code handles exceptions of a type, such as "[mscorlib]System.Exception". It may `ret`, `throw` or `rethrow`; at
 * its end, the method returns `$result`. */
ILK_API ilk_status ilk_add_catch(ilk_rewriter *rewriter, ilk_selection methods, const char *type, const char *code);
ILK_API ilk_status ilk_replace_body(ilk_rewriter *rewriter, ilk_selection methods, const char *code);

typedef enum ilk_use {
    ILK_CALLS,     /* call and callvirt */
    ILK_CREATIONS, /* newobj */
    ILK_READS,     /* ldfld and ldsfld */
    ILK_WRITES,    /* stfld and stsfld */
} ilk_use;

/* Replaces each such use of `target` with code that has the same effect on the stack; there must be at least one.
 * The target is a pattern, or a reference as an instruction would have it: "int32 Shop.Cart::Total(bool)". */
ILK_API ilk_status ilk_redirect(ilk_rewriter *rewriter, ilk_selection methods, ilk_use use, const char *target,
                                const char *code);

/* Static methods that return void, by their full names. Either may be NULL. */
typedef struct ilk_hook_methods {
    const char *before;  /* takes (), (string name) or (string name, object[] arguments) */
    const char *after;   /* takes (), (string name) or (string name, object result) */
    const char *library; /* the path of an assembly that has them; NULL if the one that is being edited does */
} ilk_hook_methods;

/* Makes the methods call the hooks, except while their thread is inside one of them. */
ILK_API ilk_status ilk_insert_hooks(ilk_rewriter *rewriter, ilk_selection methods, const ilk_hook_methods *hooks);

/* Applies the patches in files of C# source or in assemblies, and copies their classes in: see docs/patches.md. Source
 * can be compiled only before this process has started a program. */
ILK_API ilk_status ilk_apply_patches(ilk_rewriter *rewriter, const char *const *paths, size_t path_count);
/* Copies in the classes of such a file, and no more. */
ILK_API ilk_status ilk_add_classes(ilk_rewriter *rewriter, const char *path);

/* Rewriting at load time, for ilk_run_options. No file is written. */
typedef struct ilk_load_edits {
    /* Makes the edits, and neither writes nor closes the rewriter. It must not call into the running program. If an
     * edit fails, the assembly does not load. */
    void (*edit)(ilk_rewriter *rewriter, const char *assembly_name, void *data);
    void *data;
    const char *assemblies; /* a glob over the names of the assemblies to edit; NULL for the program's own */
} ilk_load_edits;

#endif
