/* The outermost level of a source (II.5.10). */
#include "asm/grammar.h"

bool accept_common_declaration(assembler *as, md_token owner)
{
    if (accept_word(as, KW_DOT_DATA))
        parse_data(as);
    else if (accept_word(as, KW_DOT_TYPEDEF))
        parse_typedef(as);
    else
        return accept_attribute(as, as->attribute_owner) || accept_security(as, owner) || accept_line_directive(as);
    return true;
}

static bool accept_header_setting(assembler *as)
{
    pe_settings *settings = &as->module.settings;
    if (accept_word(as, KW_DOT_SUBSYSTEM)) {
        settings->subsystem = (uint16_t)parse_bits(as, 16);
    } else if (accept_word(as, KW_DOT_CORFLAGS)) {
        settings->cli_flags = parse_u32(as);
    } else if (accept_word(as, KW_DOT_IMAGEBASE)) {
        settings->image_base = parse_bits(as, 64);
    } else if (accept_word(as, KW_DOT_MACHINE)) {
        settings->machine = (uint16_t)parse_bits(as, 16);
    } else if (accept_word(as, KW_DOT_RUNTIMEVERSION)) {
        as->module.format.runtime_version = (const char *)parse_string(as).bytes;
    } else if (accept_word(as, KW_DOT_STACKRESERVE)) {
        settings->stack_reserve = parse_bits(as, 64);
    } else if (is_at_word(as, KW_DOT_FILE) && peek(as)->keyword == KW_ALIGNMENT) {
        advance(as);
        advance(as);
        settings->file_alignment = parse_u32(as);
    } else {
        /* `.mscorlib` is ignored, because the classes that a module defines show whether it is the core library. */
        return accept_word(as, KW_DOT_MSCORLIB);
    }
    return true;
}

static bool parse_outer_declaration(assembler *as, md_token assembly);

/* name '{' ... '}' */
static void parse_namespace(assembler *as, md_token assembly)
{
    enum { MAX_NAMESPACE_BYTES = 4096 };
    const char *outer = as->namespace_prefix;
    const char *name = parse_name(as, "the name of a namespace")->text;
    if (strlen(outer ? outer : "") + strlen(name) > MAX_NAMESPACE_BYTES)
        asm_error(as, here(as), "a namespace's full name cannot take more than %d bytes", MAX_NAMESPACE_BYTES);
    else if (*name)
        as->namespace_prefix = arena_printf(&as->arena, "%s%s.", outer ? outer : "", name);
    parse_block(as, parse_outer_declaration, assembly, "in a namespace");
    as->namespace_prefix = outer;
}

static void parse_class_or_export(assembler *as)
{
    if (!is_at_declared_name(as) && accept_word(as, KW_EXTERN))
        parse_exported_type(as);
    else
        parse_class(as);
}

static bool parse_outer_declaration(assembler *as, md_token assembly)
{
    if (accept_common_declaration(as, assembly))
        return true;
    as->attribute_owner = MODULE_TOKEN;
    if (accept_header_setting(as))
        return true;
    if (accept_word(as, KW_DOT_CLASS))
        parse_class_or_export(as);
    else if (accept_word(as, KW_DOT_METHOD))
        parse_method(as, GLOBAL_CLASS_TOKEN);
    else if (accept_word(as, KW_DOT_FIELD))
        parse_field(as, GLOBAL_CLASS_TOKEN);
    else if (accept_word(as, KW_DOT_NAMESPACE))
        parse_namespace(as, assembly);
    else if (accept_word(as, KW_DOT_ASSEMBLY))
        parse_assembly(as);
    else if (accept_word(as, KW_DOT_MODULE))
        parse_module(as);
    else if (accept_word(as, KW_DOT_FILE))
        parse_file(as);
    else if (accept_word(as, KW_DOT_MRESOURCE))
        parse_resource(as);
    else if (accept_word(as, KW_DOT_WIN32RESOURCE))
        parse_win32_resource(as);
    else if (accept_word(as, KW_DOT_VTFIXUP))
        parse_vtable_fixup(as);
    else if (accept_word(as, KW_DOT_TYPELIST))
        parse_type_list(as);
    else if (is_at_word(as, KW_DOT_VTABLE))
        syntax_error(as, "ilk does not write .vtable, which no runtime reads; use .vtfixup");
    else
        return false;
    return true;
}

void parse_source(assembler *as)
{
    as->attribute_owner = MODULE_TOKEN;
    as->in.has_next = false;
    as->in.token = (lexeme){0};
    advance(as);
    parse_to_end(as, parse_outer_declaration, token_make(TABLE_ASSEMBLY, 1), "outside a class or method");
    for (; as->in.lexer.condition; as->in.lexer.condition = as->in.lexer.condition->outer)
        asm_error(as, as->in.lexer.condition->at, "this condition has no #endif");
}
