/* Applying a set of patches to one assembly: finding the methods that each is for, and editing them. */
#include "weave/patching.h"

#include "format/pattern.h"

typedef VEC(uint32_t) index_list;
typedef VEC(const patch_use *) use_list;

typedef struct application {
    ilk_rewriter *r;
    patch_set *set;
    importer *importers; /* by file */
    patch_use *uses;     /* by patch; each is empty until it is needed */
    use_list *by_method; /* by row */
    VEC(md_token) targets;
} application;

/* Finds the patches that could be for a class's methods, going by what their patterns have before any wildcard. A
 * pattern that starts with one is only for the program's own assembly. */
static void find_candidates(const patch_set *set, const char *class_name, bool is_program, index_list *candidates)
{
    candidates->count = 0;
    for (uint32_t i = 0; i < set->patches.count; i++) {
        const char *pattern = set->patches.items[i].pattern;
        size_t same = 0;
        while (class_name[same] && class_name[same] == pattern[same])
            same++;
        bool meets_wildcard = pattern[same] == '*' || pattern[same] == '?';
        if (meets_wildcard ? same || is_program : !class_name[same] && pattern[same] == ':')
            VEC_PUSH(NULL, candidates, i);
    }
}

/* Calls `visit` for each patch and each method with IL that its pattern matches. */
static void visit_matches(const patch_set *set, const image *img, bool is_program,
                          void (*visit)(void *context, uint32_t patch_index, md_token method), void *context)
{
    buffer name = {0};
    index_list candidates = {0};
    for (uint32_t type = 2; type <= image_row_count(img, TABLE_TYPE_DEF); type++) {
        name.size = 0;
        add_class_full_name(&name, img, type);
        find_candidates(set, buffer_text(&name), is_program, &candidates);
        row_range methods = image_list(img, COLUMN_TYPE_DEF_METHODS, type);
        for (uint32_t row = methods.first; candidates.count && row < methods.end; row++) {
            name.size = 0;
            add_method_full_name(&name, img, row);
            const char *text = buffer_text(&name);
            VEC_EACH (index, &candidates)
                if (image_cell(img, COLUMN_METHOD_DEF_RVA, row) &&
                    pattern_matches(set->patches.items[*index].pattern, text))
                    visit(context, *index, token_make(TABLE_METHOD_DEF, row));
        }
    }
    memory_free(candidates.items);
    buffer_free(&name);
}

static void note_reach(void *context, uint32_t patch_index, md_token method)
{
    (void)patch_index, (void)method;
    *(bool *)context = true;
}

bool patches_reach(const patch_set *set, const image *library)
{
    bool is_reached = false;
    visit_matches(set, library, false, note_reach, &is_reached);
    return is_reached;
}

/* The types of a method's result and parameters. */
static byte_span *types_of(assembler *as, md_token method, signature_head *head)
{
    byte_span signature = signature_of(as, method);
    cursor c = cursor_over((byte_span){arena_copy(&as->arena, signature.bytes, signature.size), signature.size});
    *head = signature_read_head(&c);
    if (head->param_count >= c.left || head->generic_count > UINT16_MAX)
        *head = (signature_head){.param_count = cursor_fail(&c)};
    byte_span *types = ARENA_ARRAY(&as->arena, byte_span, head->param_count + 1);
    for (uint32_t i = 0; i <= head->param_count; i++)
        types[i] = next_type(&c);
    if (c.failed)
        asm_error(as, NULL, "the signature of the method 0x%08X is damaged", method);
    return types;
}

static const char *overload_of(ilk_rewriter *r, md_token method)
{
    signature_head head;
    const byte_span *types = types_of(r->as, method, &head);
    const char *text = "";
    for (uint32_t i = 1; i <= head.param_count; i++)
        text = arena_printf(&r->as->arena, "%s%s%s", text, i > 1 ? "," : "", reflected_name(r, types[i]));
    return text;
}

static void make_public(assembler *as, md_token method)
{
    uint32_t *flags = module_cell(&as->module, COLUMN_METHOD_DEF_FLAGS, method);
    *flags = (*flags & ~(uint32_t)ACCESS_MASK) | ACCESS_PUBLIC;
    for (md_token type = module_links(&as->module, method)->owner; type; type = class_of(as, type)->enclosing) {
        flags = module_cell(&as->module, COLUMN_TYPE_DEF_FLAGS, type);
        *flags = (*flags & ~(uint32_t)TYPE_ATTR_VISIBILITY_MASK) |
                 (class_of(as, type)->enclosing ? TYPE_ATTR_NESTED_PUBLIC : TYPE_ATTR_PUBLIC);
    }
}

static md_token callee_of(application *a, const patch *p)
{
    return imported_token(&a->importers[p->file], token_make(TABLE_METHOD_DEF, p->row));
}

static patch_use new_use(application *a, const patch *p)
{
    assembler *as = a->r->as;
    patch_use use = {.p = p, .callee = callee_of(a, p)};
    signature_head head;
    use.types = types_of(as, use.callee, &head);
    use.generic_count = head.generic_count;
    use.parameter_count = head.param_count;
    use.names = ARENA_ARRAY(&as->arena, const char *, head.param_count + 1);
    for (uint32_t i = 0; i <= head.param_count; i++)
        use.names[i] = "";
    const image *img = a->importers[p->file].from;
    row_range rows = image_list(img, COLUMN_METHOD_DEF_PARAMS, p->row);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (image_cell(img, COLUMN_PARAM_SEQUENCE, row) <= head.param_count)
            use.names[image_cell(img, COLUMN_PARAM_SEQUENCE, row)] = image_string(img, COLUMN_PARAM_NAME, row);
    return use;
}

static void add_match(void *context, uint32_t patch_index, md_token method)
{
    application *a = context;
    arena *memory = &a->r->as->arena;
    patch *p = &a->set->patches.items[patch_index];
    if (p->overload && strcmp(p->overload, overload_of(a->r, method)) != 0)
        return;
    patch_use *use = &a->uses[patch_index];
    if (!use->p)
        *use = new_use(a, p);
    else if (p->is_for_one)
        patch_error(a->set, p, NULL, "%s has overloads; name the parameters' types, such as (%s)", p->pattern,
                    overload_of(a->r, method));
    p->has_matched = true;

    use_list *list = &a->by_method[token_row(method)];
    if (!list->count)
        VEC_PUSH(memory, &a->targets, method);
    for (uint32_t i = 0; i < list->count; i++) /* two patterns of one class may overlap */
        if (list->items[i]->callee == use->callee)
            return;
    VEC_PUSH(memory, list, use);
    uint32_t at = list->count - 1;
    for (; at > 0 && list->items[at - 1]->p->priority < p->priority; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = use;
}

static bool patch_method(editor *e, void *context)
{
    application *a = context;
    const use_list *list = &a->by_method[token_row(e->now.method)];
    lay_out_patched(&(patch_site){.e = e, .set = a->set}, list->items, list->count);
    e->as->error_count += a->set->has_failed;
    return true;
}

/* Other assemblies find a patch by its name, so its class cannot give way to one of the same name. */
static void check_name(application *a, const patch *p, md_token callee)
{
    buffer name = {0};
    add_method_full_name(&name, a->importers[p->file].from, p->row);
    if (strcmp(buffer_text(&name), full_name(a->r, callee)) != 0)
        patch_error(a->set, p, NULL, "%s has a class of this name already, so it may have been patched before",
                    a->r->options.path);
    buffer_free(&name);
}

static void merge_patches(application *a)
{
    for (uint32_t i = 0; i < a->set->files.count && !has_failed(a->r); i++) {
        search_beside(a->r, a->set->files.items[i]->path);
        merge_classes(&a->importers[i], &a->set->files.items[i]->symbols, is_harmony_attribute);
    }
    for (uint32_t i = 0; i < a->set->patches.count && !has_failed(a->r); i++) {
        md_token callee = callee_of(a, &a->set->patches.items[i]);
        check_name(a, &a->set->patches.items[i], callee);
        (a->r->is_for_loading ? make_public : widen_access)(a->r->as, callee);
    }
}

static void record_targets(const application *a)
{
    const char *module_name = arena_printf(&a->set->memory, "%s", image_string(a->r->img, COLUMN_MODULE_NAME, 1));
    VEC_EACH (target, &a->targets)
        VEC_PUSH(&a->set->memory, &a->set->patched, (patched_method){module_name, *target});
}

ilk_status rewriter_apply_patches(ilk_rewriter *r, patch_set *set, const image *program)
{
    if (!can_edit(r))
        return conclude(r);
    arena *memory = &r->as->arena;
    application a = {r,
                     set,
                     ARENA_ARRAY(memory, importer, set->files.count),
                     ARENA_ARRAY(memory, patch_use, set->patches.count),
                     ARENA_ARRAY(memory, use_list, r->methods.count + 1),
                     {0}};
    for (uint32_t i = 0; i < set->files.count; i++)
        a.importers[i] = (importer){r, &set->files.items[i]->img, .home = program};
    r->is_edited = true;
    if (!program && !set->has_failed)
        merge_patches(&a);
    if (!has_failed(r) && !set->has_failed)
        visit_matches(set, r->img, !program, add_match, &a);
    if (!set->has_failed)
        edit_methods(r, (ilk_selection){a.targets.items, a.targets.count}, patch_method, &a);
    if (program)
        record_targets(&a);
    r->as->error_count += set->has_failed;
    set->has_failed = has_failed(r);
    return conclude(r);
}

ilk_status rewriter_find_and_apply_patches(ilk_rewriter *r, patch_finder *finder, const void *context)
{
    if (!can_edit(r))
        return conclude(r);
    patch_set set = {.reporter = r->options.reporter};
    finder(&set, &r->options, r->img, r->library, context);
    if (rewriter_apply_patches(r, &set, NULL) == ILK_OK)
        require_matches(&set, r->img);
    r->as->error_count += set.has_failed;
    patch_set_free(&set);
    return conclude(r);
}
