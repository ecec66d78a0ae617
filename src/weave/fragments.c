/* Parsing a fragment into the method that is being edited, and the placeholders that it may use as instructions. */
#include "weave/editor.h"

void emit_arguments(editor *e)
{
    for (uint32_t index = 0; index < e->types.count - 1 + e->as->code.has_this; index++)
        emit(e, CIL_LDARG, index);
}

void emit_leaving_return(editor *e)
{
    if (e->now.result != NO_LOCAL)
        emit(e, CIL_STLOC, e->now.result);
    if (e->now.has_returned != NO_LOCAL) {
        emit(e, CIL_LDC_I4, true);
        emit(e, CIL_STLOC, e->now.has_returned);
    }
    emit(e, CIL_LEAVE, e->now.exit_label);
}

/* Each expansion returns false if it has no meaning in this fragment. */

static bool expand_name(editor *e)
{
    assembler *as = e->as;
    if (!e->now.name_string) {
        const char *name = full_name(e->r, e->now.method);
        add_utf16(as, (byte_span){(const uint8_t *)name, (uint32_t)strlen(name)});
        e->now.name_string = module_add_user_string(&as->module, &as->bytes);
        as->bytes.size = 0;
    }
    if (!e->now.name_string)
        asm_error(as, NULL, "the module's strings take more than the 16 MB that ldstr can reach");
    emit(e, CIL_LDSTR, e->now.name_string);
    return true;
}

static bool expand_arguments(editor *e)
{
    emit_arguments(e);
    return true;
}

static bool expand_argument_array(editor *e)
{
    emit_argument_array(e);
    return true;
}

static bool load_if_present(editor *e, uint32_t local)
{
    emit(e, CIL_LDLOC, local);
    return local != NO_LOCAL;
}

static bool expand_result(editor *e)
{
    return load_if_present(e, e->now.result);
}

static bool expand_returned(editor *e)
{
    return load_if_present(e, e->now.has_returned);
}

static bool expand_exception(editor *e)
{
    return load_if_present(e, e->now.exception);
}

static bool expand_returned_object(editor *e)
{
    emit(e, CIL_LDNULL, 0);
    if (e->now.has_returned != NO_LOCAL && e->now.result != NO_LOCAL) {
        uint32_t done = new_label(e);
        emit(e, CIL_LDLOC, e->now.has_returned);
        emit(e, CIL_BRFALSE, done);
        emit(e, CIL_POP, 0);
        emit_boxed(e, CIL_LDLOC, e->now.result, e->types.items[0]);
        place_label(e, done);
    }
    return e->now.has_returned != NO_LOCAL;
}

static bool expand_proceed(editor *e)
{
    for (uint32_t index = e->now.site_start; index < e->now.site_end; index++)
        copy_old(e, index);
    return e->now.site_end > 0;
}

static const struct placeholder {
    const char *name;
    bool (*expand)(editor *e);
    const char *home;
} placeholders[] = {
    {"$name", expand_name, NULL},
    {"$$", expand_arguments, NULL},
    {"$args", expand_argument_array, NULL},
    {"$result", expand_result, "after, or in a catch of, a method that has a result"},
    {"$returned", expand_returned, "after a method"},
    {"$returned_object", expand_returned_object, "after a method"},
    {"$exception", expand_exception, "in a catch"},
    {"$proceed", expand_proceed, "in place of a call or a field access"},
};

static void expand_placeholder(editor *e, const char *name, const char *at)
{
    spelling_guess guess = {.misspelt = name};
    for (const struct placeholder *known = placeholders; known < placeholders + COUNT_OF(placeholders); known++) {
        if (strcmp(known->name, name) != 0)
            continue;
        if (!known->expand(e))
            asm_error(e->as, at, "%s has a meaning only in code that runs %s", name, known->home);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(placeholders); i++)
        guess_offer(&guess, placeholders[i].name);
    asm_error(e->as, at, "there is no placeholder %s%s", name, guess_text(e->as, &guess));
}

/* Whether the word is a placeholder, or a `ret` that cannot stay as it is. */
static bool needs_expanding(void *context, const symbol *word)
{
    const editor *e = context;
    return word->text[0] == '$' || (word->op == CIL_RET && e->now.returns != RETURN_AS_WRITTEN);
}

static void expand_word(void *context, const symbol *word, const char *at)
{
    editor *e = context;
    if (word->op != CIL_RET)
        expand_placeholder(e, word->text, at);
    else if (e->now.returns == RETURN_BY_LEAVING)
        emit_leaving_return(e);
    else
        asm_error(e->as, at, "code that runs as a finally cannot 'ret'; to change the result, use 'stloc $result'");
}

void emit_fragment(editor *e, const asm_fragment *fragment, int32_t effect)
{
    assembler *as = e->as;
    if (has_failed(e->r))
        return;
    fragment_extent extent = fragment_add_code(as, fragment, (pseudo_instructions){needs_expanding, expand_word, e});
    VEC_PUSH(&e->scratch, &e->uses, (fragment_use){extent, effect});
    if (as->code.has_opaque_code)
        asm_error(as, extent.start_at,
                  "new code cannot hold raw bytes, tokens or offsets: the rewriter moves what they mean");
    if (has_failed(e->r))
        asm_report(as, ILK_NOTE, NULL, "the code was meant for %s", full_name(e->r, e->now.method));
}
