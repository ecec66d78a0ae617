/* The rewriter's state, and what its files share.
 *
 * The input is loaded into the module of an assembler. New declarations are then simply more source text, and an edit
 * of a method replays its instructions into the assembler with fragments parsed in between: see editor.h. */
#ifndef ILK_WEAVE_REWRITER_H
#define ILK_WEAVE_REWRITER_H

#include "asm/builder.h"
#include "asm/fragments.h"
#include "base/attempt.h"
#include "format/debug_info.h"
#include "ilk/rewrite.h"
#include "types/world.h"

typedef struct method_record {
    const char *name;                    /* NULL until it is asked for */
    md_token first_param, first_generic; /* the rest follow them */
    uint32_t body;                       /* an index into the module's, plus one; 0 if it has no IL */
    /* Where each instruction comes from: a place in a fragment, the place of its first byte in `first_code`, or NULL
     * for what the rewriter made up. The array is NULL until the method is edited. */
    const char **origins;
    byte_span first_code;
    bool awaits_verifier;
} method_record;

struct ilk_rewriter {
    tracker resources; /* all the memory that it has */
    bool is_exhausted; /* memory has run out, and all below but the options may be half made */

    ilk_rewriter_options options;
    arena memory; /* for what is made before there is an assembler */
    ilk_asm_options asm_options;
    assembler *as;
    const image *img;
    debug_info symbols;
    bool is_from_source, is_inserting_hooks, is_written;
    bool is_for_loading;    /* the result is run at once, and replaces no file */
    bool is_edited;         /* some text has been added */
    bool had_hooks_already; /* some chosen method already calls the hooks */

    VEC(method_record) methods; /* by row, less one */
    struct {
        uint32_t bodies, params, generics;
    } recorded; /* how many of each kind have been entered in `methods` */

    const rt_library *library;
    VEC(const char *) search_paths;
    rt_world *world;       /* the rewriter's own; NULL until it is needed, unless `img` lies in it */
    rt_assembly *original; /* the input, in that world */
    VEC(md_token) unknown_structs;
    struct {
        md_token token;
        const char *name;
    } last_class; /* the one that was last named */
};

static inline method_record *record_of(const ilk_rewriter *r, md_token method)
{
    return &r->methods.items[token_row(method) - 1];
}

static inline module_body *body_of(const ilk_rewriter *r, md_token method)
{
    return &r->as->module.bodies.items[record_of(r, method)->body - 1];
}

static inline bool has_failed(const ilk_rewriter *r)
{
    return r->as->error_count > 0;
}

/* These do the work of the public functions of similar names. interface.c wraps each, to survive running out of
 * memory. */
ilk_status rewriter_write(ilk_rewriter *rewriter, const char *path, ilk_assembly *out);
ilk_status rewriter_add_declarations(ilk_rewriter *rewriter, const char *declarations);
ilk_status rewriter_add_members(ilk_rewriter *rewriter, ilk_selection types, const char *declarations);
ilk_status rewriter_insert_at(ilk_rewriter *rewriter, ilk_selection methods, uint32_t il_offset, const char *code);
ilk_status rewriter_add_catch(ilk_rewriter *rewriter, ilk_selection methods, const char *type, const char *code);
ilk_status rewriter_replace_body(ilk_rewriter *rewriter, ilk_selection methods, const char *code);
ilk_status rewriter_redirect(ilk_rewriter *rewriter, ilk_selection methods, ilk_use use, const char *target,
                             const char *code);
ilk_status rewriter_insert_hooks(ilk_rewriter *rewriter, ilk_selection methods, const ilk_hook_methods *hooks);
const char *rewriter_name_of(ilk_rewriter *rewriter, uint32_t token);

/* rewriter.c */

/* `img` must outlive the rewriter; NULL makes it fail, for a reason that has been reported. It takes over `symbols`. */
void rewriter_load(ilk_rewriter *r, const image *img, debug_info symbols);
void rewriter_unload(ilk_rewriter *rewriter);
/* Every public call starts with the first of these, and ends with the second, which delivers the messages. */
bool can_edit(ilk_rewriter *r);
ilk_status conclude(ilk_rewriter *r);
/* As conclude, for a call that may have added methods. */
ilk_status conclude_declarations(ilk_rewriter *r);
/* Hands the text of an edit to the assembler. */
const asm_fragment *add_text(ilk_rewriter *r, const char *title, const char *text);
/* Lets references be found in the folder of this file. */
void search_beside(ilk_rewriter *r, const char *path);
/* Returns the input as the type system loads it, or NULL. */
rt_assembly *original_assembly(ilk_rewriter *r);

/* names.c */

/* Returns the full name of a definition or a reference, as patterns spell it. */
const char *full_name(ilk_rewriter *r, md_token token);
ilk_selection select_rows(ilk_rewriter *r, table_id table, const ilk_method_filter *filter);
/* Reports any token that is not a row of the table. */
bool check_selection(ilk_rewriter *r, ilk_selection selection, table_id table);
/* Whether any of the methods has IL. Reports a selection that has methods, and none with IL. */
bool check_for_il(ilk_rewriter *r, ilk_selection methods);

/* edits.c */

/* Inserts either or both in one pass. The code before lies outside the finally. */
ilk_status insert_around(ilk_rewriter *r, ilk_selection methods, const char *before, const char *after);

/* hooks.c */

/* Lets all of the assembly call the method. */
void widen_access(assembler *as, md_token method);

/* check.c */

/* Reports a problem with an instruction of a method, at its place in a fragment if it has one. */
void report_in_method(ilk_rewriter *r, const method_record *method, const char *origin, const char *problem);
/* Notes that the method has new code. */
void mark_for_verifier(ilk_rewriter *r, md_token method);
/* Verifies the marked methods, in the image that has been written. */
void verify_output(ilk_rewriter *r, byte_span file);

#endif
