#include "asm/fragments.h"

#include "asm/grammar.h"

struct asm_fragment {
    lexer start;
};

const asm_fragment *fragment_new(assembler *as, const char *title, const char *text)
{
    open_text(as, title, text);
    return arena_copy(&as->arena, &(asm_fragment){as->in.lexer}, sizeof(asm_fragment));
}

static void begin_reading(assembler *as, const asm_fragment *text)
{
    as->in = (token_stream){.lexer = text->start};
    as->expanded_bytes = 0;
    advance(as);
}

static md_token expect_end_after(assembler *as, md_token parsed)
{
    if (!is_at(as, TOKEN_END))
        expected(as, "nothing more");
    as->in = (token_stream){0};
    return parsed;
}

md_token fragment_to_type(assembler *as, const asm_fragment *text)
{
    begin_reading(as, text);
    return expect_end_after(as, parse_type_spec(as, false));
}

md_token fragment_to_field(assembler *as, const asm_fragment *text)
{
    begin_reading(as, text);
    return expect_end_after(as, parse_field_ref(as));
}

md_token fragment_to_method(assembler *as, const asm_fragment *text, bool has_this)
{
    begin_reading(as, text);
    return expect_end_after(as, parse_method_ref(as, has_this ? SIGNATURE_HAS_THIS : 0, GLOBAL_CLASS_TOKEN));
}

void fragment_add_declarations(assembler *as, const asm_fragment *text)
{
    as->in = (token_stream){.lexer = text->start};
    parse_source(as);
}

void fragment_add_members(assembler *as, const asm_fragment *text, md_token type)
{
    as->current_class = as->attribute_owner = type;
    begin_reading(as, text);
    parse_to_end(as, parse_class_declaration, type, "in a class");
    as->current_class = 0;
}

static bool accept_pseudo_instruction(assembler *as, const void *context)
{
    const pseudo_instructions *pseudo = context;
    if (!is_at(as, TOKEN_NAME) || as->in.token.is_quoted)
        return false;
    const symbol *word = as->in.token.symbol;
    if (!pseudo->includes(pseudo->context, word) || peek(as)->kind == ':')
        return false;

    const char *at = here(as);
    uint32_t start = as->code.instructions.count;
    advance(as);
    pseudo->expand(pseudo->context, word, at);
    for (uint32_t i = start; i < as->code.instructions.count; i++)
        if (!as->code.instructions.items[i].at)
            as->code.instructions.items[i].at = at;
    return true;
}

fragment_extent fragment_add_code(assembler *as, const asm_fragment *text, pseudo_instructions pseudo)
{
    method_code *code = &as->code;
    uint32_t first_label = code->labels.count;
    code->scope_start = code->locals.count;
    begin_reading(as, text);
    fragment_extent extent = {.start_at = here(as), .start = code->instructions.count};
    as->extension = (statement_extension){accept_pseudo_instruction, &pseudo};
    parse_to_end(as, parse_statement, code->token, "in a method");
    as->extension = (statement_extension){0};
    extent.end_at = here(as);
    extent.end = code->instructions.count;

    for (uint32_t i = first_label; i < code->labels.count; i++) {
        const label *own = &code->labels.items[i];
        if (!own->name)
            continue;
        own->name->label = 0;
        extent.has_label_at_end |= own->value == extent.end;
    }
    drop_locals(as, code->scope_start);
    code->scope_start = 0;
    code->has_max_stack = false;
    return extent;
}
