/* Opening an assembly, and adding declarations to it. */
#include "weave/rewriter.h"

#include "base/file.h"
#include "format/load.h"

/* Extends the records of methods to cover the rows and bodies that the module has gained. */
static void record_methods(ilk_rewriter *r)
{
    const module *m = &r->as->module;
    VEC_RESERVE(&r->as->arena, &r->methods, m->md.row_counts[TABLE_METHOD_DEF]);
    while (r->methods.count < m->md.row_counts[TABLE_METHOD_DEF])
        r->methods.items[r->methods.count++] = (method_record){0};
    while (r->recorded.bodies < m->bodies.count) {
        const module_body *body = &m->bodies.items[r->recorded.bodies++];
        record_of(r, body->method)->body = r->recorded.bodies;
        record_of(r, body->method)->first_code = body->il.code;
    }
    while (r->recorded.params < m->md.row_counts[TABLE_PARAM]) {
        md_token param = token_make(TABLE_PARAM, ++r->recorded.params);
        method_record *method = record_of(r, module_links(m, param)->owner);
        method->first_param = method->first_param ? method->first_param : param;
    }
    while (r->recorded.generics < m->md.row_counts[TABLE_GENERIC_PARAM]) {
        md_token param = token_make(TABLE_GENERIC_PARAM, ++r->recorded.generics);
        md_token owner = *module_cell(m, COLUMN_GENERIC_PARAM_OWNER, param);
        if (token_table(owner) == TABLE_METHOD_DEF && !record_of(r, owner)->first_generic)
            record_of(r, owner)->first_generic = param;
    }
}

void rewriter_load(ilk_rewriter *r, const image *img, debug_info symbols)
{
    r->asm_options = (ilk_asm_options){
        .paths = &r->options.path, .path_count = 1, .shortens_instructions = true, .reporter = r->options.reporter};
    r->as = assembler_new(&r->asm_options);
    r->options.path = arena_printf(&r->as->arena, "%s", r->options.path);
    if (r->options.key_path)
        r->options.key_path = arena_printf(&r->as->arena, "%s", r->options.key_path);
    r->img = img;
    r->symbols = symbols;
    search_beside(r, r->options.path);

    const char *problem = img ? module_load(&r->as->module, img, &r->symbols) : NULL;
    r->as->error_count = !img;
    if (problem)
        asm_error(r->as, NULL, "%s", problem);
    if (!has_failed(r)) {
        adopt_module(r->as);
        record_methods(r);
    }
    conclude(r);
}

void rewriter_unload(ilk_rewriter *rewriter)
{
    debug_info_close(&rewriter->symbols);
    assembler_free(rewriter->as);
    if (rewriter->world)
        rt_close_world(rewriter->world);
    arena_free(&rewriter->memory);
}

bool can_edit(ilk_rewriter *r)
{
    if (r->is_written && !has_failed(r))
        asm_error(r->as, NULL, "this rewriter has written its assembly, and can only be closed");
    return !has_failed(r);
}

ilk_status conclude(ilk_rewriter *r)
{
    deliver_messages(r->as);
    r->as->messages.count = 0;
    return has_failed(r) ? ILK_BAD_INPUT : ILK_OK;
}

const asm_fragment *add_text(ilk_rewriter *r, const char *title, const char *text)
{
    r->is_edited = true;
    return fragment_new(r->as, title, text);
}

void search_beside(ilk_rewriter *r, const char *path)
{
    const char *folder = path_beside(&r->as->arena, path, ".");
    VEC_PUSH(&r->as->arena, &r->search_paths, folder);
}

rt_assembly *original_assembly(ilk_rewriter *r)
{
    if (r->original || has_failed(r))
        return r->original;
    r->world = rt_open_world(&(rt_world_options){
        .library = r->library, .class_library_path = r->options.class_library, .program_path = r->options.path});
    if (r->world) {
        VEC_EACH (folder, &r->search_paths)
            rt_add_search_path(r->world, *folder);
        r->original = rt_load_assembly_bytes(r->world, r->img->file.bytes, r->img->file.size, r->options.path);
    }
    if (!r->original)
        asm_error(r->as, NULL, "%s", rt_last_error().message);
    return r->original;
}

ilk_status conclude_declarations(ilk_rewriter *r)
{
    uint32_t row = r->methods.count;
    if (!has_failed(r))
        record_methods(r);
    while (row++ < r->methods.count)
        mark_for_verifier(r, token_make(TABLE_METHOD_DEF, row));
    return conclude(r);
}

ilk_status rewriter_add_declarations(ilk_rewriter *rewriter, const char *declarations)
{
    if (can_edit(rewriter))
        fragment_add_declarations(rewriter->as, add_text(rewriter, "<declarations>", declarations));
    return conclude_declarations(rewriter);
}

ilk_status rewriter_add_members(ilk_rewriter *rewriter, ilk_selection types, const char *declarations)
{
    if (!can_edit(rewriter) || !check_selection(rewriter, types, TABLE_TYPE_DEF))
        return conclude(rewriter);
    const asm_fragment *members = add_text(rewriter, "<members>", declarations);
    for (size_t i = 0; i < types.count && !has_failed(rewriter); i++)
        fragment_add_members(rewriter->as, members, types.tokens[i]);
    return conclude_declarations(rewriter);
}
