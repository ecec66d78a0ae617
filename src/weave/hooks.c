/* Calls to hooks that are written in IL or C#. Each call goes through a re-entrancy guard, a generated method in a
 * class of its own, which keeps a thread from entering a hook while it is already in one. So a hook may use the very
 * methods that call it. The guards also tell a later weaving which methods call a hook already. */
#include "weave/importer.h"

#include "format/pattern.h"

#define GUARD_CLASS "<Hooks>"

/* The signatures that a hook of one kind may have. It takes none, the first, or both of two parameters. */
typedef struct hook_kind {
    const char *name;
    const char *parameter_lists[3];
    const char *loads[3]; /* the placeholders that push those parameters */
    byte_span full_signature;
} hook_kind;

static const uint8_t before_signature[] = {ELEMENT_VOID, ELEMENT_STRING, ELEMENT_SZARRAY, ELEMENT_OBJECT};
static const uint8_t after_signature[] = {ELEMENT_VOID, ELEMENT_STRING, ELEMENT_OBJECT};

static const hook_kind before_kind = {"Before",
                                      {"", "string", "string, object[]"},
                                      {"", "$name", "$name $args"},
                                      {before_signature, sizeof before_signature}};
static const hook_kind after_kind = {"After",
                                     {"", "string", "string, object"},
                                     {"", "$name", "$name $returned_object"},
                                     {after_signature, sizeof after_signature}};

typedef struct hook {
    const hook_kind *kind;
    const char *name; /* NULL if there is none */
    md_token token;   /* in the rewriter that it was found in, and later in the one that calls it */
    uint32_t parameter_count;
    md_token guard;
} hook;

/* How many parameters the method takes as a hook of this kind, or -1 if it cannot be one. */
static int hook_parameter_count(const assembler *as, md_token method, const hook_kind *kind)
{
    const module *m = &as->module;
    cursor c = cursor_over(signature_of(as, method));
    signature_head head = signature_read_head(&c);
    byte_span wanted = kind->full_signature;
    wanted.size = head.param_count < 2 ? head.param_count + 1 : wanted.size;
    bool is_callable = head.header == SIGNATURE_DEFAULT &&
                       !class_of(as, module_links(m, method)->owner)->generics.count &&
                       !(*module_cell(m, COLUMN_METHOD_DEF_FLAGS, method) & METHOD_ATTR_ABSTRACT);
    return is_callable && head.param_count <= 2 && span_equals(cursor_rest(&c), wanted) ? (int)head.param_count : -1;
}

/* Finds a hook by its name. If that is overloaded, the method with the most parameters is chosen. */
static void find_hook(ilk_rewriter *home, hook *h)
{
    if (!h->name || has_failed(home))
        return;
    near_names near = {.pattern = h->name};
    bool is_named = false;
    for (md_token method = token_make(TABLE_METHOD_DEF, 1); token_row(method) <= home->methods.count; method++) {
        if (strcmp(full_name(home, method), h->name) != 0)
            continue;
        is_named = true;
        int count = hook_parameter_count(home->as, method, h->kind);
        if (count >= (int)h->parameter_count)
            *h = (hook){h->kind, h->name, method, (uint32_t)count, 0};
    }
    for (uint32_t row = 1; row <= home->methods.count && !is_named; row++)
        near_names_offer(&near, record_of(home, row)->name);
    if (!is_named)
        asm_error(home->as, NULL, "there is no method '%s' to be the hook%s", h->name,
                  near_names_advice(&home->as->arena, &near));
    else if (!h->token)
        asm_error(home->as, NULL,
                  "the hook '%s' has the wrong signature: it must be static, not be generic, return void, and take (), "
                  "(%s) or (%s)",
                  h->name, h->kind->parameter_lists[1], h->kind->parameter_lists[2]);
}

void widen_access(assembler *as, md_token method)
{
    uint32_t *flags = module_cell(&as->module, COLUMN_METHOD_DEF_FLAGS, method);
    uint32_t access = *flags & ACCESS_MASK;
    access = access < ACCESS_ASSEMBLY ? ACCESS_ASSEMBLY : access == ACCESS_FAMILY ? ACCESS_FAM_OR_ASSEM : access;
    *flags = (*flags & ~(uint32_t)ACCESS_MASK) | access;
    for (md_token type = module_links(&as->module, method)->owner; type; type = class_of(as, type)->enclosing) {
        flags = module_cell(&as->module, COLUMN_TYPE_DEF_FLAGS, type);
        access = *flags & TYPE_ATTR_VISIBILITY_MASK;
        if (access == TYPE_ATTR_NESTED_PRIVATE || access == TYPE_ATTR_NESTED_FAM_AND_ASSEM)
            *flags ^= access ^ TYPE_ATTR_NESTED_ASSEMBLY;
        else if (access == TYPE_ATTR_NESTED_FAMILY)
            *flags ^= access ^ TYPE_ATTR_NESTED_FAM_OR_ASSEM;
    }
}

static bool is_public(const assembler *as, md_token method)
{
    bool is_visible = (*module_cell(&as->module, COLUMN_METHOD_DEF_FLAGS, method) & ACCESS_MASK) == ACCESS_PUBLIC;
    for (md_token type = module_links(&as->module, method)->owner; type; type = class_of(as, type)->enclosing) {
        uint32_t visibility = *module_cell(&as->module, COLUMN_TYPE_DEF_FLAGS, type) & TYPE_ATTR_VISIBILITY_MASK;
        is_visible &= visibility == TYPE_ATTR_PUBLIC || visibility == TYPE_ATTR_NESTED_PUBLIC;
    }
    return is_visible;
}

static void import_hook(ilk_rewriter *r, ilk_rewriter *library, hook *h)
{
    find_hook(library, h);
    if (!h->token)
        return;
    if (!is_public(library->as, h->token) || !library->as->assembly_name) {
        asm_error(library->as, NULL, "the hook '%s' is for another assembly, so it and its class must be public",
                  h->name);
        return;
    }
    h->token = imported_token(&(importer){r, library->img, .home = library->img}, h->token);
}

static void import_hooks(ilk_rewriter *r, const char *path, hook *before, hook *after)
{
    search_beside(r, path);
    ilk_rewriter_options options = r->options;
    options.path = path;
    image img;
    const char *problem = image_open_file(&img, path);
    if (problem) {
        r->as->error_count += report_file_error(options.reporter, path, "%s", problem) != ILK_OK;
        return;
    }
    ilk_rewriter *library = &(ilk_rewriter){.options = options};
    rewriter_load(library, &img, (debug_info){0});
    if (!has_failed(library) && library->as->assembly_name && r->as->assembly_name &&
        strcmp(library->as->assembly_name->text, r->as->assembly_name->text) == 0)
        asm_error(library->as, NULL, "the hooks' library has the same name as the assembly that is to call it");
    import_hook(r, library, before);
    import_hook(r, library, after);
    r->as->error_count += conclude(library) != ILK_OK;
    rewriter_unload(library);
    image_close(&img);
}

static void define_alias(assembler *as, const char *name, alias_kind kind, md_token token)
{
    intern_text(as, name)->alias = arena_copy(&as->arena, &(alias){.kind = kind, .token = token}, sizeof(alias));
}

static bool is_guard(ilk_rewriter *r, md_token method)
{
    return strncmp(full_name(r, method), GUARD_CLASS, strlen(GUARD_CLASS)) == 0;
}

static bool refers_to(const ilk_rewriter *r, md_token method, md_token callee)
{
    const module_body *body = callee && record_of(r, method)->body ? body_of(r, method) : NULL;
    for (uint32_t i = 0; body && i < body->token_count; i++)
        if (load_u32(body->il.code.bytes + body->token_offsets[i]) == callee)
            return true;
    return false;
}

static md_token add_guard_class(ilk_rewriter *r)
{
    assembler *as = r->as;
    type_name name = split_type_name(as, intern_text(as, GUARD_CLASS));
    if (find_local_class(as, 0, name))
        return find_local_class(as, 0, name);
    type_name attribute_name = split_type_name(as, intern_text(as, "System.ThreadStaticAttribute"));
    md_token attribute = find_local_class(as, 0, attribute_name);
    define_alias(as, "@ThreadStatic", ALIAS_CLASS,
                 attribute ? attribute : external_class(as, core_library(as), attribute_name));
    rewriter_add_declarations(r, ".class private abstract sealed '" GUARD_CLASS "' {\n"
                                 "  .field private static bool isInside\n"
                                 "  .custom instance void @ThreadStatic::.ctor() = (01 00 00 00) }");
    return find_local_class(as, 0, name);
}

/* Finds the guard that an earlier weaving has made, or adds one: Before, then Before2, and so on. */
static void give_guard(ilk_rewriter *r, hook *h)
{
    static const char *const forwardings[] = {"", "ldarg.0", "ldarg.0 ldarg.1"};
    if (!h->name || has_failed(r))
        return;
    assembler *as = r->as;
    const char *kind = h->kind->name;
    uint32_t number = 1;
    for (md_token method = token_make(TABLE_METHOD_DEF, 1); token_row(method) <= r->methods.count; method++) {
        if (strncmp(module_string(&as->module, COLUMN_METHOD_DEF_NAME, method), kind, strlen(kind)) != 0 ||
            !is_guard(r, method))
            continue;
        h->guard = refers_to(r, method, h->token) ? method : h->guard;
        number++;
    }
    if (h->guard)
        return;
    md_token guard_class = add_guard_class(r);
    define_alias(as, "@Hook", ALIAS_MEMBER, h->token);
    const char *text = arena_printf(&as->arena,
                                    ".method assembly hidebysig static void %s(%s) {\n"
                                    "  ldsfld bool .this::isInside  brtrue done\n"
                                    "  .try { ldc.i4.1  stsfld bool .this::isInside  %s  call @Hook  leave done }\n"
                                    "  finally { ldc.i4.0  stsfld bool .this::isInside  endfinally }\n"
                                    "  done: ret }",
                                    number == 1 ? kind : arena_printf(&as->arena, "%s%u", kind, number),
                                    h->kind->parameter_lists[h->parameter_count], forwardings[h->parameter_count]);
    rewriter_add_members(r, (ilk_selection){&guard_class, 1}, text);
    h->guard = token_make(TABLE_METHOD_DEF, r->methods.count);
}

static const char *calling_code(assembler *as, const hook *h)
{
    const char *alias_name = arena_printf(&as->arena, "@%s", h->kind->name);
    define_alias(as, alias_name, ALIAS_MEMBER, h->guard);
    return arena_printf(&as->arena, "%s call %s", h->kind->loads[h->parameter_count], alias_name);
}

static bool lacks_hook(const ilk_rewriter *r, md_token method, const hook *h)
{
    return h->name && !refers_to(r, method, h->guard);
}

/* Gives each method that has IL those of the hooks that it does not call yet. */
static void insert_calls(ilk_rewriter *r, ilk_selection methods, const hook *before, const hook *after)
{
    enum { LACKS_BEFORE = 1, LACKS_AFTER = 2, GROUP_COUNT = 4 };
    VEC(md_token) groups[GROUP_COUNT] = {0};
    for (const md_token *method = methods.tokens; method < methods.tokens + methods.count; method++) {
        size_t lacks =
            (lacks_hook(r, *method, before) ? LACKS_BEFORE : 0) | (lacks_hook(r, *method, after) ? LACKS_AFTER : 0);
        if (record_of(r, *method)->body)
            VEC_PUSH(&r->as->arena, &groups[lacks], *method);
    }
    r->had_hooks_already |= groups[0].count > 0;
    for (size_t lacks = 1; lacks < GROUP_COUNT; lacks++)
        if (groups[lacks].count)
            insert_around(r, (ilk_selection){groups[lacks].items, groups[lacks].count},
                          lacks & LACKS_BEFORE ? calling_code(r->as, before) : NULL,
                          lacks & LACKS_AFTER ? calling_code(r->as, after) : NULL);
}

/* Whether the method is the hook itself, or the initialiser of its class, which must finish before the hook can
 * work. */
static bool is_part_of_hook(const module *m, md_token method, const hook *h)
{
    return token_table(h->token) == TABLE_METHOD_DEF &&
           (method == h->token || (module_links(m, method)->owner == module_links(m, h->token)->owner &&
                                   strcmp(module_string(m, COLUMN_METHOD_DEF_NAME, method), ".cctor") == 0));
}

/* Neither the hooks nor any guards, of this weaving or an earlier one, are to call hooks. */
static ilk_selection without_hooks(ilk_rewriter *r, ilk_selection methods, const hook *before, const hook *after)
{
    md_token *kept = ARENA_ARRAY(&r->as->arena, md_token, methods.count);
    size_t count = 0;
    for (const md_token *method = methods.tokens; method < methods.tokens + methods.count; method++)
        if (!is_part_of_hook(&r->as->module, *method, before) && !is_part_of_hook(&r->as->module, *method, after) &&
            !is_guard(r, *method))
            kept[count++] = *method;
    if (!count)
        asm_error(r->as, NULL, "no method is chosen but the hooks themselves");
    return (ilk_selection){kept, count};
}

ilk_status rewriter_insert_hooks(ilk_rewriter *rewriter, ilk_selection methods, const ilk_hook_methods *hooks)
{
    if (!can_edit(rewriter) || !check_selection(rewriter, methods, TABLE_METHOD_DEF) || !methods.count ||
        (!hooks->before && !hooks->after))
        return conclude(rewriter);
    hook before = {.kind = &before_kind, .name = hooks->before};
    hook after = {.kind = &after_kind, .name = hooks->after};
    if (hooks->library) {
        import_hooks(rewriter, hooks->library, &before, &after);
    } else {
        find_hook(rewriter, &before);
        find_hook(rewriter, &after);
    }
    if (has_failed(rewriter))
        return conclude(rewriter);
    if (token_table(before.token) == TABLE_METHOD_DEF)
        widen_access(rewriter->as, before.token);
    if (token_table(after.token) == TABLE_METHOD_DEF)
        widen_access(rewriter->as, after.token);

    methods = without_hooks(rewriter, methods, &before, &after);
    rewriter->is_inserting_hooks = true;
    give_guard(rewriter, &before);
    give_guard(rewriter, &after);
    if (!has_failed(rewriter) && check_for_il(rewriter, methods))
        insert_calls(rewriter, methods, &before, &after);
    rewriter->is_inserting_hooks = false;
    return conclude(rewriter);
}
