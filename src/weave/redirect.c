/* Replacing calls and field accesses with other code. */
#include "weave/editor.h"

#include "format/pattern.h"

typedef struct redirection {
    ilk_use use;
    const asm_fragment *code;
    const char *pattern; /* NULL if the target is a reference */
    md_token reference;
    hash_table verdicts; /* by token, whether it is the target */
    near_names near;
    size_t site_count;
} redirection;

static bool is_use(cil_op op, ilk_use use)
{
    switch (use) {
    case ILK_CALLS:
        return op == CIL_CALL || op == CIL_CALLVIRT;
    case ILK_CREATIONS:
        return op == CIL_NEWOBJ;
    case ILK_READS:
        return op == CIL_LDFLD || op == CIL_LDSFLD;
    default:
        return op == CIL_STFLD || op == CIL_STSFLD;
    }
}

/* Compilers may write one reference in several rows. A generic method stands for all of its instances. */
static bool means_reference(const module *m, md_token token, md_token reference)
{
    if (token_table(token) == TABLE_METHOD_SPEC && token_table(reference) != TABLE_METHOD_SPEC)
        token = *module_cell(m, COLUMN_METHOD_SPEC_METHOD, token);
    table_id table = token_table(token);
    if (table != token_table(reference) || (table != TABLE_MEMBER_REF && table != TABLE_METHOD_SPEC))
        return token == reference;
    column_id first = (column_id)columns_of_tables[table].first;
    return memcmp(module_cell(m, first, token), module_cell(m, first, reference),
                  columns_of_tables[table].count * sizeof(uint32_t)) == 0;
}

static bool is_target(editor *e, redirection *how, md_token token)
{
    if (!how->pattern)
        return means_reference(&e->as->module, token, how->reference);
    /* Multiplying by an odd number maps tokens to hashes one to one, so a matching hash needs no further comparison. */
    uint32_t hash = token * UINT32_C(0x9E3779B1);
    HASH_EACH_MATCH (probe, &how->verdicts, hash)
        return probe.index;
    const char *name = full_name(e->r, token);
    bool is_match = pattern_matches(how->pattern, name);
    hash_insert(&e->as->arena, &how->verdicts, hash, is_match);
    near_names_offer(&how->near, name);
    return is_match;
}

static void warn_of_address(editor *e, redirection *how, const instruction *in)
{
    bool is_of_field = how->use == ILK_READS || how->use == ILK_WRITES;
    bool takes_address =
        is_of_field ? in->op == CIL_LDFLDA || in->op == CIL_LDSFLDA : in->op == CIL_LDFTN || in->op == CIL_LDVIRTFTN;
    if (takes_address && is_target(e, how, (md_token)in->operand))
        asm_warning(e->as, NULL, "%s takes the address of %s, and what is done through that is not redirected",
                    full_name(e->r, e->now.method), full_name(e->r, (md_token)in->operand));
}

static bool redirect(editor *e, void *context)
{
    redirection *how = context;
    uint32_t copied = 0;
    for (uint32_t index = 0; index < e->old.count; index++) {
        const instruction *in = &e->old.items[index];
        warn_of_address(e, how, in);
        if (!is_use((cil_op)in->op, how->use) || !is_target(e, how, (md_token)in->operand))
            continue;
        e->now.site_start = first_prefix(e, index);
        e->now.site_end = index + 1;
        copy_range(e, copied, e->now.site_start);
        for (copied = e->now.site_start; copied < e->now.site_end; copied++)
            start_old_instruction(e, copied);
        emit_fragment(e, how->code, (int32_t)in->pushes - (int32_t)in->pops);
        how->site_count++;
    }
    bool is_changed = copied > 0;
    copy_range(e, copied, e->old.count);
    start_old_instruction(e, e->old.count);
    return is_changed;
}

static md_token parse_target(ilk_rewriter *r, ilk_use use, const char *target)
{
    const asm_fragment *text = add_text(r, "<target>", target);
    return use == ILK_READS || use == ILK_WRITES ? fragment_to_field(r->as, text)
                                                 : fragment_to_method(r->as, text, use == ILK_CREATIONS);
}

ilk_status rewriter_redirect(ilk_rewriter *rewriter, ilk_selection methods, ilk_use use, const char *target,
                             const char *code)
{
    static const char *const verbs[] = {[ILK_CALLS] = "calls",
                                        [ILK_CREATIONS] = "creates an object with",
                                        [ILK_READS] = "reads",
                                        [ILK_WRITES] = "writes"};
    if (can_edit(rewriter) && use >= COUNT_OF(verbs))
        asm_error(rewriter->as, NULL, "%u is not a kind of use", use);
    if (has_failed(rewriter))
        return conclude(rewriter);

    redirection how = {.use = use, .code = add_text(rewriter, "<redirect>", code), .near = {.pattern = target}};
    if (strchr(target, ' '))
        how.reference = parse_target(rewriter, use, target);
    else
        how.pattern = target;
    edit_methods(rewriter, methods, redirect, &how);
    if (!how.site_count && !has_failed(rewriter))
        asm_error(rewriter->as, NULL, "none of the chosen methods %s '%s'%s", verbs[use], target,
                  how.pattern ? near_names_advice(&rewriter->as->arena, &how.near) : "");
    return conclude(rewriter);
}
