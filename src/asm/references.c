/* References to fields and methods, the table of those that are defined here, and .typedef. */
#include "asm/grammar.h"

static uint32_t hash_member(md_token owner, uint32_t name, uint32_t signature)
{
    return hash_mix(owner, (uint64_t)name << 32 | signature);
}

md_token find_member(const assembler *as, md_token owner, uint32_t name, uint32_t signature)
{
    uint32_t hash = hash_member(owner, name, signature);
    HASH_EACH_MATCH (probe, &as->member_index, hash) {
        const member_info *member = &as->members.items[probe.index];
        if (member->owner == owner && member->name == name && member->signature == signature)
            return member->token;
    }
    return 0;
}

void index_member(assembler *as, md_token token, uint32_t name, uint32_t signature)
{
    md_token owner = module_links(&as->module, token)->owner;
    hash_insert(&as->arena, &as->member_index, hash_member(owner, name, signature), as->members.count);
    VEC_PUSH(&as->arena, &as->members, (member_info){owner, token, name, signature, class_of(as, owner)->last_member});
    class_of(as, owner)->last_member = as->members.count;
}

uint32_t define_member(assembler *as, md_token token, symbol *name, uint32_t signature, const char *at)
{
    md_token owner = module_links(&as->module, token)->owner;
    uint32_t string = symbol_string(as, name);
    note_definition(as, token, at);
    bool is_field = token_table(token) == TABLE_FIELD;
    uint32_t flags = *module_cell(&as->module, is_field ? COLUMN_FIELD_FLAGS : COLUMN_METHOD_DEF_FLAGS, token);
    if (!find_member(as, owner, string, signature))
        index_member(as, token, string, signature);
    else if (is_field || flags & ACCESS_MASK)
        asm_malformed(as, at, "the %s '%s' is defined a second time, with the same signature",
                      is_field ? "field" : "method", name->text);
    else
        asm_invalid(as, at, "the method '%s' is defined a second time, with the same signature", name->text);

    enum { SUFFIX_LENGTH = sizeof PRIVATE_SCOPE_MARK - 1 + 8 };
    size_t length = strlen(name->text);
    if (flags & ACCESS_MASK || length < SUFFIX_LENGTH ||
        strstr(name->text + length - SUFFIX_LENGTH, PRIVATE_SCOPE_MARK) != name->text + length - SUFFIX_LENGTH)
        return string;
    return heap_add_string(&as->module.md.strings, name->text, length - SUFFIX_LENGTH);
}

md_token member_ref(assembler *as, md_token owner, symbol *name, uint32_t signature, const char *at)
{
    if (is_broken(as))
        return 0;
    uint32_t string = symbol_string(as, name);
    md_token token = token_table(owner) == TABLE_TYPE_DEF ? find_member(as, owner, string, signature) : 0;
    if (token)
        return token;
    uint32_t known_rows = as->module.md.row_counts[TABLE_MEMBER_REF];
    token = module_add_shared(&as->module, TABLE_MEMBER_REF, CELLS(owner, string, signature));
    if (token_row(token) > known_rows)
        VEC_PUSH(&as->arena, &as->member_uses, (pending_use){at, token, name});
    return token;
}

byte_span signature_of(const assembler *as, md_token token)
{
    const module *m = &as->module;
    switch (module_has_token(m, token) ? token_table(token) : TABLE_COUNT) {
    case TABLE_METHOD_SPEC:
        return signature_of(as, *module_cell(m, COLUMN_METHOD_SPEC_METHOD, token));
    case TABLE_METHOD_DEF:
        return heap_blob(&m->signatures, *module_cell(m, COLUMN_METHOD_DEF_SIGNATURE, token));
    case TABLE_MEMBER_REF:
        return heap_blob(&m->signatures, *module_cell(m, COLUMN_MEMBER_REF_SIGNATURE, token));
    case TABLE_STANDALONE_SIG:
        return heap_blob(&m->signatures, *module_cell(m, COLUMN_STANDALONE_SIG_SIGNATURE, token));
    default:
        return (byte_span){0};
    }
}

/* 'mdtoken' '(' int32 ')' */
bool accept_raw_token(assembler *as, md_token *out)
{
    if (!accept_call(as, KW_MDTOKEN))
        return false;
    *out = parse_u32_argument(as);
    return true;
}

const alias *accept_alias(assembler *as, alias_kind kind)
{
    const alias *known = is_at(as, TOKEN_NAME) ? as->in.token.symbol->alias : NULL;
    if (!known || known->kind != kind)
        return NULL;
    advance(as);
    return known;
}

symbol *parse_method_name(assembler *as)
{
    if (!is_at_word(as, KW_DOT_CTOR) && !is_at_word(as, KW_DOT_CCTOR))
        return parse_name(as, "the name of a method");
    symbol *name = as->in.token.symbol;
    advance(as);
    return name;
}

/* [typeSpec '::'] */
static md_token parse_owner(assembler *as, md_token default_owner, bool is_of_method)
{
    if (is_at_word(as, KW_DOT_CTOR) || is_at_word(as, KW_DOT_CCTOR))
        return default_owner;
    if (is_at(as, TOKEN_NAME)) {
        int next = peek(as)->kind;
        bool is_name = is_of_method && (next == '(' || next == '<');
        if (is_name || (next != TOKEN_DOUBLE_COLON && next != '/' && next != '.' && !is_at_type_keyword(as)))
            return default_owner;
    }
    md_token owner = parse_type_spec(as, true);
    if (!accept(as, TOKEN_DOUBLE_COLON))
        expected(as, "'::' and the name of a member");
    return owner;
}

/* '<' '[' arity ']' '>' | '<' types '>'. Returns the instantiation, if it is one. */
static uint32_t parse_method_generics(assembler *as, signature_head *head)
{
    if (peek(as)->kind == '[') {
        advance(as);
        head->generic_count = parse_index(as, UINT16_MAX, "the count of generic parameters");
        expect(as, '>');
        return 0;
    }
    size_t start = as->bytes.size;
    buffer_add_u8(&as->bytes, SIGNATURE_INSTANTIATION);
    head->generic_count = parse_type_arguments(as);
    uint32_t instantiation = take_signature(as, start);
    return head->generic_count ? instantiation : 0;
}

/* callConv type [typeSpec '::'] name [generics] '(' parameters ')' | alias */
md_token parse_method_ref(assembler *as, uint32_t header, md_token default_owner)
{
    const alias *known = accept_alias(as, ALIAS_MEMBER);
    if (known)
        return known->token;
    size_t start = as->bytes.size;
    signature_head head = {.header = (uint8_t)(header | parse_calling_convention(as))};
    parse_type(as);
    md_token owner = parse_owner(as, default_owner, true);
    const char *at = here(as);
    symbol *name = parse_method_name(as);
    uint32_t instantiation = is_at(as, '<') ? parse_method_generics(as, &head) : 0;
    head.param_count = parse_parameters(as, NULL);
    finish_signature(as, start, head);
    md_token method = member_ref(as, owner, name, take_signature(as, start), at);
    return instantiation ? module_add_shared(&as->module, TABLE_METHOD_SPEC, CELLS(method, instantiation)) : method;
}

/* type [typeSpec '::'] name | alias */
md_token parse_field_ref(assembler *as)
{
    const alias *known = accept_alias(as, ALIAS_MEMBER);
    if (known)
        return known->token;
    size_t start = as->bytes.size;
    buffer_add_u8(&as->bytes, SIGNATURE_FIELD);
    parse_type(as);
    uint32_t signature = take_signature(as, start);
    md_token owner = parse_owner(as, GLOBAL_CLASS_TOKEN, false);
    const char *at = here(as);
    return member_ref(as, owner, parse_name(as, "the name of a field"), signature, at);
}

/* The word `method` can start either a method reference or a function pointer type. Only the type has '*' '(' after its
 * result. */
static bool is_at_function_pointer(assembler *as)
{
    token_stream bookmark = as->in;
    bool was_looking_ahead = as->is_looking_ahead;
    as->is_looking_ahead = true;
    int32_t unmatched = 0;
    for (uint32_t depth = 0; !is_at(as, TOKEN_END); advance(as)) {
        int kind = as->in.token.kind;
        bool opens_pointer = kind == '*' && peek(as)->kind == '(';
        bool opens_other = is_at_word(as, KW_MODOPT) || is_at_word(as, KW_MODREQ) || is_at_word(as, KW_CALLCONV);
        unmatched += depth ? 0 : is_at_word(as, KW_METHOD) - opens_pointer;
        if (!unmatched || (!depth && (kind == '(' || kind == TOKEN_DOUBLE_COLON)))
            break;
        if (opens_pointer || opens_other)
            advance(as);
        depth += (is_at(as, '(') || kind == '<') - (kind == ')' || kind == '>');
    }
    as->is_looking_ahead = was_looking_ahead;
    as->in = bookmark;
    return !unmatched;
}

static bool accept_member_ref(assembler *as, md_token *out)
{
    if (is_at_word(as, KW_METHOD) &&
        ((peek(as)->kind == TOKEN_NAME && peek(as)->symbol->alias && peek(as)->symbol->alias->kind == ALIAS_MEMBER) ||
         !is_at_function_pointer(as))) {
        advance(as);
        *out = parse_method_ref(as, 0, GLOBAL_CLASS_TOKEN);
        return true;
    }
    if (!accept_word(as, KW_FIELD))
        return false;
    *out = parse_field_ref(as);
    return true;
}

md_token parse_any_ref(assembler *as)
{
    md_token member;
    const alias *known = accept_alias(as, ALIAS_MEMBER);
    if (known)
        return known->token;
    return accept_member_ref(as, &member) ? member : parse_type_spec(as, false);
}

/* (type | className | 'method' methodRef | 'field' fieldRef | '.custom' attribute) 'as' name */
void parse_typedef(assembler *as)
{
    alias meaning = {.kind = ALIAS_MEMBER};
    if (accept_word(as, KW_DOT_CUSTOM)) {
        meaning = parse_attribute(as);
    } else if (accept_member_ref(as, &meaning.token)) {
        meaning.kind = ALIAS_MEMBER;
    } else if (is_at_type_keyword(as)) {
        size_t start = as->bytes.size;
        parse_type(as);
        meaning = (alias){.kind = ALIAS_TYPE, .blob = take_signature(as, start)};
    } else {
        meaning = (alias){.kind = ALIAS_CLASS, .token = parse_class_name(as)};
    }
    expect_word(as, KW_AS);
    const char *at = here(as);
    symbol *name = parse_name(as, "a name for the alias");
    if (name->alias)
        asm_report(as, is_as_ilasm(as) ? ILK_ERROR : ILK_WARNING, at,
                   "the alias '%s' is defined already, and keeps its first meaning", name->text);
    else if (!is_broken(as))
        name->alias = arena_copy(&as->arena, &meaning, sizeof meaning);
}
