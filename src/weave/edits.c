/* The edits that put code before, after, inside or in place of a method's own. */
#include "weave/tail_calls.h"

/* Neither ret nor jmp can stand in a try block. */
void copy_into_try(editor *e, uint32_t index)
{
    const instruction *in = &e->old.items[index];
    if (in->op != CIL_RET && in->op != CIL_JMP) {
        copy_old(e, index);
        return;
    }
    uint32_t first = e->as->code.instructions.count;
    if (in->op == CIL_JMP) {
        emit_arguments(e);
        emit(e, CIL_CALL, in->operand);
    }
    emit_leaving_return(e);
    e->as->code.instructions.items[first].at = in->at;
}

void add_result_local(editor *e)
{
    cursor result = cursor_over(e->types.items[0]);
    signature_skip_modifiers(&result);
    if (e->as->code.returns_value)
        e->now.result = new_local(e, cursor_rest(&result), "$result");
}

/* Lays the old code out as a try block, whose returns leave for the exit, and starts the handler. Tail calls leave it
 * too, or become ordinary calls if `kept` is NULL. */
static exception_clause begin_handler(editor *e, clause_kind kind, tail_calls *kept)
{
    add_result_local(e);
    e->now.exit_label = new_label(e);
    for (uint32_t index = 0; index < e->old.count;) {
        start_old_instruction(e, index);
        uint32_t taken = kept ? leave_for_tail_call(e, kept, index) : 0;
        if (!taken)
            copy_into_try(e, index);
        index += taken ? taken : 1;
    }
    start_old_instruction(e, e->old.count);
    hide_line(e);
    return (exception_clause){
        .kind = kind, .try_end = e->old.count, .handler_start = e->old.count, .handler_end = e->now.exit_label};
}

static void end_handler(editor *e, exception_clause clause)
{
    VEC_PUSH(&e->scratch, &e->clauses, clause);
    place_label(e, e->now.exit_label);
    if (e->now.result != NO_LOCAL)
        emit(e, CIL_LDLOC, e->now.result);
    emit(e, CIL_RET, 0);
}

typedef struct surroundings {
    const asm_fragment *before, *after; /* either may be NULL */
    bool asks_if_returned, awaits_tail_calls;
} surroundings;

static bool surround(editor *e, void *context)
{
    const surroundings *code = context;
    if (code->before) {
        hide_line(e);
        emit_fragment(e, code->before, 0);
    }
    if (!code->after) {
        copy_range(e, 0, e->old.count);
        start_old_instruction(e, e->old.count);
        return true;
    }
    static const uint8_t boolean = ELEMENT_BOOLEAN;
    if (code->asks_if_returned)
        e->now.has_returned = new_local(e, (byte_span){&boolean, 1}, NULL);
    tail_calls kept = {0};
    exception_clause clause = begin_handler(e, CLAUSE_FINALLY, code->awaits_tail_calls ? NULL : &kept);
    e->now.returns = RETURN_FORBIDDEN;
    emit_fragment(e, code->after, 0);
    emit(e, CIL_ENDFINALLY, 0);
    end_handler(e, clause);
    emit_tail_calls(e, &kept);
    return true;
}

ilk_status insert_around(ilk_rewriter *r, ilk_selection methods, const char *before, const char *after)
{
    /* The returns are laid out before `after` is parsed, and should set a flag only if something reads it. */
    surroundings code = {.asks_if_returned = after && strstr(after, "$returned")};
    /* An after-hook runs before a tail call is made, and gets no result. A fragment that asks how the method ended must
     * instead wait for the call, which then stops being a tail call. */
    code.awaits_tail_calls = after && !r->is_inserting_hooks && (code.asks_if_returned || strstr(after, "$result"));
    if (before)
        code.before = add_text(r, "<before>", before);
    if (after)
        code.after = add_text(r, "<after>", after);
    edit_methods(r, methods, surround, &code);
    return conclude(r);
}

typedef struct catcher {
    const asm_fragment *type, *code;
} catcher;

static bool add_catch(editor *e, void *context)
{
    const catcher *handler = context;
    md_token type = fragment_to_type(e->as, handler->type);
    if (has_failed(e->r))
        return false;

    exception_clause clause = begin_handler(e, CLAUSE_CATCH, NULL);
    clause.catch_type = type;
    e->now.exception = new_local(e, class_signature(e, type), "$exception");
    e->now.returns = RETURN_BY_LEAVING;
    emit(e, CIL_STLOC, e->now.exception);
    emit_fragment(e, handler->code, 0);
    emit(e, CIL_LEAVE, e->now.exit_label);
    end_handler(e, clause);
    return true;
}

ilk_status rewriter_add_catch(ilk_rewriter *rewriter, ilk_selection methods, const char *type, const char *code)
{
    catcher handler = {add_text(rewriter, "<type>", type), add_text(rewriter, "<catch>", code)};
    edit_methods(rewriter, methods, add_catch, &handler);
    return conclude(rewriter);
}

typedef struct insertion {
    uint32_t il_offset;
    const asm_fragment *code;
} insertion;

static bool insert_at(editor *e, void *context)
{
    const insertion *added = context;
    byte_span first_code = record_of(e->r, e->now.method)->first_code;
    const char *origin = added->il_offset < first_code.size ? (const char *)first_code.bytes + added->il_offset : NULL;
    uint32_t index = 0;
    while (index < e->old.count && e->old.items[index].at != origin)
        index++;
    const char *name = full_name(e->r, e->now.method);
    if (!origin || index == e->old.count)
        asm_error(e->as, NULL, "%s has no instruction at IL_%04x", name, added->il_offset);
    else if (first_prefix(e, index) != index)
        asm_error(e->as, NULL, "%s: nothing can go between IL_%04x and its prefix", name, added->il_offset);
    if (has_failed(e->r))
        return false;

    copy_range(e, 0, index);
    start_old_instruction(e, index);
    emit_fragment(e, added->code, 0);
    copy_old(e, index);
    copy_range(e, index + 1, e->old.count);
    start_old_instruction(e, e->old.count);
    return true;
}

ilk_status rewriter_insert_at(ilk_rewriter *rewriter, ilk_selection methods, uint32_t il_offset, const char *code)
{
    edit_methods(rewriter, methods, insert_at, &(insertion){il_offset, add_text(rewriter, "<at>", code)});
    return conclude(rewriter);
}

static bool replace_body(editor *e, void *context)
{
    const asm_fragment *const *code = context;
    forget_old_code(e);
    emit_fragment(e, *code, 0);
    if (!e->as->code.instructions.count && !has_failed(e->r))
        asm_error(e->as, VEC_LAST(&e->uses).extent.end_at, "a body needs at least a 'ret'");
    return true;
}

ilk_status rewriter_replace_body(ilk_rewriter *rewriter, ilk_selection methods, const char *code)
{
    const asm_fragment *body = add_text(rewriter, "<body>", code);
    edit_methods(rewriter, methods, replace_body, &body);
    return conclude(rewriter);
}
