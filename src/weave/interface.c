/* The rewriter's public functions. Each is an attempt on the rewriter's tracker: if memory runs out the rewriter fails,
 * and keeps what it holds, such as the names that it has given out, until it is closed. */
#include "base/diagnostics.h"
#include "weave/opening.h"
#include "weave/patching.h"

#include <stdlib.h>

/* Stands in for a rewriter that there was no room for. */
static ilk_rewriter failed_rewriter = {.is_exhausted = true};

static void give_up(attempt *a, ilk_rewriter *r)
{
    r->is_exhausted = true;
    attempt_give_up(a, r->options.reporter, r->options.path);
}

/* The value of `work`, or `otherwise` once memory has run out. It is a macro because setjmp needs a frame that stays.
 */
#define ATTEMPTED(r, work, otherwise)                                    \
    __extension__({                                                      \
        attempt this_attempt;                                            \
        __typeof__(work) outcome;                                        \
        if ((r)->is_exhausted) {                                         \
            outcome = otherwise;                                         \
        } else if (ATTEMPT_FAILS_WITH(&this_attempt, &(r)->resources)) { \
            give_up(&this_attempt, r);                                   \
            outcome = otherwise;                                         \
        } else {                                                         \
            outcome = work;                                              \
            attempt_end(&this_attempt, ILK_OK);                          \
        }                                                                \
        outcome;                                                         \
    })

static ilk_rewriter *take_input(ilk_rewriter *r, rewriter_input found)
{
    r->library = found.library;
    r->options.class_library = found.library_folder;
    rewriter_load(r, found.img, found.symbols);
    r->original = found.loaded;
    r->world = found.loaded ? found.loaded->world : NULL;
    r->is_from_source = found.loaded && !found.loaded->path;
    r->is_for_loading = found.program_path != NULL;
    if (found.program_path)
        search_beside(r, found.program_path);
    return r;
}

static ilk_rewriter *attempt_opening(ilk_rewriter *r, rewriter_input_finder *finder, const void *context)
{
    return ATTEMPTED(r, take_input(r, finder(&r->memory, context)), r);
}

ilk_rewriter *rewriter_open(const ilk_rewriter_options *options, rewriter_input_finder *finder, const void *context)
{
    ilk_rewriter *r = calloc(1, sizeof *r);
    if (!r) {
        report_out_of_memory(options->reporter, options->path, "out of memory");
        return &failed_rewriter;
    }
    r->options = *options;
    return attempt_opening(r, finder, context);
}

void ilk_rewriter_close(ilk_rewriter *rewriter)
{
    if (rewriter == &failed_rewriter)
        return;
    if (!rewriter->is_exhausted)
        rewriter_unload(rewriter);
    tracker_close(&rewriter->resources, rewriter->is_exhausted);
    free(rewriter);
}

ilk_status ilk_rewriter_status(const ilk_rewriter *rewriter)
{
    return rewriter->is_exhausted ? ILK_OUT_OF_MEMORY : has_failed(rewriter) ? ILK_BAD_INPUT : ILK_OK;
}

static ilk_status attempt_writing(ilk_rewriter *r, const char *path, ilk_assembly *out)
{
    return ATTEMPTED(r, rewriter_write(r, path, out), ILK_OUT_OF_MEMORY);
}

ilk_status ilk_rewriter_write(ilk_rewriter *rewriter, const char *path, ilk_assembly *out)
{
    ilk_assembly written = *out = (ilk_assembly){0};
    ilk_status status = attempt_writing(rewriter, path, &written);
    if (status == ILK_OK)
        *out = written;
    return status;
}

ilk_status ilk_rewriter_save(ilk_rewriter *rewriter, const char *path)
{
    ilk_assembly assembly;
    ilk_status status = ilk_rewriter_write(rewriter, path, &assembly);
    if (status != ILK_OK)
        return status;
    status = ilk_assembly_save(&assembly, path, false, rewriter->options.reporter);
    rewriter->as->error_count += status != ILK_OK;
    ilk_assembly_free(&assembly);
    return status;
}

static ilk_selection find(ilk_rewriter *r, table_id table, const ilk_method_filter *filter)
{
    return ATTEMPTED(r, select_rows(r, table, filter), (ilk_selection){0});
}

ilk_selection ilk_find_types(ilk_rewriter *rewriter, const char *pattern)
{
    return find(rewriter, TABLE_TYPE_DEF, &(ilk_method_filter){.includes = &pattern, .include_count = 1});
}

ilk_selection ilk_find_fields(ilk_rewriter *rewriter, const char *pattern)
{
    return find(rewriter, TABLE_FIELD, &(ilk_method_filter){.includes = &pattern, .include_count = 1});
}

ilk_selection ilk_find_methods(ilk_rewriter *rewriter, const char *pattern)
{
    return find(rewriter, TABLE_METHOD_DEF, &(ilk_method_filter){.includes = &pattern, .include_count = 1});
}

ilk_selection ilk_filter_methods(ilk_rewriter *rewriter, const ilk_method_filter *filter)
{
    return find(rewriter, TABLE_METHOD_DEF, filter);
}

const char *ilk_name_of(ilk_rewriter *rewriter, uint32_t token)
{
    return ATTEMPTED(rewriter, rewriter_name_of(rewriter, token), NULL);
}

ilk_status ilk_insert_before(ilk_rewriter *rewriter, ilk_selection methods, const char *code)
{
    return ATTEMPTED(rewriter, insert_around(rewriter, methods, code, NULL), ILK_OUT_OF_MEMORY);
}

ilk_status ilk_insert_after(ilk_rewriter *rewriter, ilk_selection methods, const char *code)
{
    return ATTEMPTED(rewriter, insert_around(rewriter, methods, NULL, code), ILK_OUT_OF_MEMORY);
}

ilk_status ilk_add_declarations(ilk_rewriter *rewriter, const char *declarations)
{
    return ATTEMPTED(rewriter, rewriter_add_declarations(rewriter, declarations), ILK_OUT_OF_MEMORY);
}

ilk_status ilk_add_members(ilk_rewriter *rewriter, ilk_selection types, const char *declarations)
{
    return ATTEMPTED(rewriter, rewriter_add_members(rewriter, types, declarations), ILK_OUT_OF_MEMORY);
}

ilk_status ilk_insert_at(ilk_rewriter *rewriter, ilk_selection methods, uint32_t il_offset, const char *code)
{
    return ATTEMPTED(rewriter, rewriter_insert_at(rewriter, methods, il_offset, code), ILK_OUT_OF_MEMORY);
}

ilk_status ilk_add_catch(ilk_rewriter *rewriter, ilk_selection methods, const char *type, const char *code)
{
    return ATTEMPTED(rewriter, rewriter_add_catch(rewriter, methods, type, code), ILK_OUT_OF_MEMORY);
}

ilk_status ilk_replace_body(ilk_rewriter *rewriter, ilk_selection methods, const char *code)
{
    return ATTEMPTED(rewriter, rewriter_replace_body(rewriter, methods, code), ILK_OUT_OF_MEMORY);
}

ilk_status ilk_redirect(ilk_rewriter *rewriter, ilk_selection methods, ilk_use use, const char *target,
                        const char *code)
{
    return ATTEMPTED(rewriter, rewriter_redirect(rewriter, methods, use, target, code), ILK_OUT_OF_MEMORY);
}

ilk_status ilk_insert_hooks(ilk_rewriter *rewriter, ilk_selection methods, const ilk_hook_methods *hooks)
{
    return ATTEMPTED(rewriter, rewriter_insert_hooks(rewriter, methods, hooks), ILK_OUT_OF_MEMORY);
}

ilk_status apply_patches(ilk_rewriter *r, patch_set *set, const image *program)
{
    return ATTEMPTED(r, rewriter_apply_patches(r, set, program), ILK_OUT_OF_MEMORY);
}

ilk_status find_and_apply_patches(ilk_rewriter *r, patch_finder *finder, const void *context)
{
    return ATTEMPTED(r, rewriter_find_and_apply_patches(r, finder, context), ILK_OUT_OF_MEMORY);
}
