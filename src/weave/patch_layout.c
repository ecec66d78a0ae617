/* A method with its patches. The order, and what an exception does at each point, are Harmony's:
 *
 *     try {
 *         prefixes;  if (runs_original) body;  postfixes
 *         finalizers;  is_finalized = true;  if (exception) throw exception
 *     } catch (Exception caught) {
 *         exception = caught;  if (!is_finalized) finalizers, each with its own exceptions ignored
 *         if (exception) throw exception
 *     }
 *     return result
 *
 * Without finalizers there is no try block, and with only prefixes the body keeps its returns and tail calls. */
#include "weave/patching.h"

typedef struct layout {
    patch_site *site;
    editor *e;
    const patch_use *const *uses;
    uint32_t count;
} layout;

static const uint8_t boolean = ELEMENT_BOOLEAN;

static bool has_result(const patch_use *use)
{
    bool is_byref;
    return value_type_of(use->types[0], &is_byref).bytes[0] != ELEMENT_VOID;
}

static bool has_kind(const layout *l, patch_kind kind, bool must_have_result)
{
    for (uint32_t i = 0; i < l->count; i++)
        if (l->uses[i]->p->kind == kind && (!must_have_result || has_result(l->uses[i])))
            return true;
    return false;
}

/* Once a prefix has said to skip the body, only those prefixes run that could change nothing that the body sees. */
static bool can_affect_body(const patch_use *use)
{
    for (uint32_t i = 1; i <= use->parameter_count; i++) {
        const char *name = use->names[i];
        bool is_byref;
        byte_span type = value_type_of(use->types[i], &is_byref);
        if ((is_byref || is_reference_type(type)) && strcmp(name, "__instance") != 0 &&
            strcmp(name, "__originalMethod") != 0 && strcmp(name, "__state") != 0)
            return true;
    }
    return has_result(use);
}

static uint32_t branch_on(editor *e, cil_op op, uint32_t local)
{
    uint32_t target = new_label(e);
    if (local != NO_LOCAL) {
        emit(e, CIL_LDLOC, local);
        emit(e, op, target);
    }
    return target;
}

static void set_flag(editor *e, uint32_t local)
{
    emit(e, CIL_LDC_I4, true);
    emit(e, CIL_STLOC, local);
}

static uint32_t label_here(editor *e)
{
    uint32_t here = new_label(e);
    place_label(e, here);
    return here;
}

static void emit_prefixes(const layout *l)
{
    editor *e = l->e;
    patch_site *site = l->site;
    bool may_be_skipping = false;
    for (uint32_t i = 0; i < l->count; i++) {
        const patch_use *use = l->uses[i];
        if (use->p->kind != PATCH_PREFIX)
            continue;
        uint32_t next =
            branch_on(e, CIL_BRFALSE, may_be_skipping && can_affect_body(use) ? site->runs_original : NO_LOCAL);
        emit_patch_call(site, use);
        if (has_result(use))
            emit(e, CIL_STLOC, site->runs_original);
        may_be_skipping |= has_result(use);
        place_label(e, next);
    }
}

static void emit_body(const layout *l, bool keeps_returns)
{
    editor *e = l->e;
    e->now.exit_label = branch_on(e, CIL_BRFALSE, has_kind(l, PATCH_PREFIX, true) ? l->site->runs_original : NO_LOCAL);
    for (uint32_t index = 0; index < e->old.count; index++) {
        start_old_instruction(e, index);
        (keeps_returns ? copy_old : copy_into_try)(e, index);
    }
    start_old_instruction(e, e->old.count);
    hide_line(e);
    place_label(e, e->now.exit_label);
}

/* Those that take the result and return another come after the rest. */
static void emit_postfixes(const layout *l, bool with_result)
{
    for (uint32_t i = 0; i < l->count; i++) {
        if (l->uses[i]->p->kind != PATCH_POSTFIX || has_result(l->uses[i]) != with_result)
            continue;
        emit_patch_call(l->site, l->uses[i]);
        if (with_result)
            emit(l->e, CIL_STLOC, l->e->now.result);
    }
}

/* Ends a try block, and starts its handler. */
static exception_clause begin_catch(editor *e, uint32_t try_start, uint32_t end)
{
    emit(e, CIL_LEAVE, end);
    uint32_t handler = label_here(e);
    return (exception_clause){.kind = CLAUSE_CATCH,
                              .try_start = try_start,
                              .try_end = handler,
                              .handler_start = handler,
                              .handler_end = end,
                              .catch_type = library_class(e->r, "System.Exception")};
}

static void end_catch(editor *e, exception_clause clause)
{
    emit(e, CIL_LEAVE, clause.handler_end);
    place_label(e, clause.handler_end);
    VEC_PUSH(&e->scratch, &e->clauses, clause);
}

static void emit_finalizers(const layout *l, bool ignores_exceptions)
{
    editor *e = l->e;
    for (uint32_t i = 0; i < l->count; i++) {
        if (l->uses[i]->p->kind != PATCH_FINALIZER)
            continue;
        uint32_t start = label_here(e);
        emit_patch_call(l->site, l->uses[i]);
        if (has_result(l->uses[i]))
            emit(e, CIL_STLOC, l->site->exception);
        if (ignores_exceptions) {
            exception_clause clause = begin_catch(e, start, new_label(e));
            emit(e, CIL_POP, 0);
            end_catch(e, clause);
        }
    }
}

static void throw_any_exception(const layout *l, cil_op op)
{
    uint32_t none = branch_on(l->e, CIL_BRFALSE, l->site->exception);
    if (op == CIL_THROW)
        emit(l->e, CIL_LDLOC, l->site->exception);
    emit(l->e, op, 0);
    place_label(l->e, none);
}

static void finalize(const layout *l, uint32_t try_start)
{
    editor *e = l->e;
    uint32_t is_finalized = new_local(e, (byte_span){&boolean, 1}, NULL);
    emit_finalizers(l, false);
    set_flag(e, is_finalized);
    throw_any_exception(l, CIL_THROW);

    exception_clause clause = begin_catch(e, try_start, new_label(e));
    emit(e, CIL_STLOC, l->site->exception);
    uint32_t finalized = branch_on(e, CIL_BRTRUE, is_finalized);
    emit_finalizers(l, true);
    place_label(e, finalized);
    throw_any_exception(l, has_kind(l, PATCH_FINALIZER, true) ? CIL_THROW : CIL_RETHROW);
    end_catch(e, clause);
}

void lay_out_patched(patch_site *site, const patch_use *const *uses, uint32_t count)
{
    editor *e = site->e;
    const layout *l = &(layout){site, e, uses, count};
    bool has_finalizers = has_kind(l, PATCH_FINALIZER, false);
    bool keeps_returns = !has_finalizers && !has_kind(l, PATCH_POSTFIX, false);
    add_result_local(e);
    hide_line(e);
    site->runs_original = new_local(e, (byte_span){&boolean, 1}, NULL);
    set_flag(e, site->runs_original);
    site->exception = NO_LOCAL;
    if (has_finalizers)
        site->exception = new_local(e, named_type(e->r, ELEMENT_CLASS, library_class(e->r, "System.Exception")), NULL);

    uint32_t start = label_here(e);
    emit_prefixes(l);
    emit_body(l, keeps_returns);
    if (keeps_returns && !has_kind(l, PATCH_PREFIX, true))
        return;
    emit_postfixes(l, false);
    emit_postfixes(l, true);
    if (has_finalizers)
        finalize(l, start);
    if (e->now.result != NO_LOCAL)
        emit(e, CIL_LDLOC, e->now.result);
    emit(e, CIL_RET, 0);
}
