/* Generic parameters: their declarations, constraints and names (II.9, II.10.1.7). */
#include "asm/grammar.h"

/* A header can use a parameter before it declares it, as in `!!T Pick<T>()`. So this reads the header again from its
 * start, only to collect the names. They are in the first outermost <...> of a class's header, and in the last of a
 * method's. */
static void scan_header_for_names(assembler *as)
{
    token_stream bookmark = as->in;
    as->in = *as->header_start;
    as->is_looking_ahead = true;
    symbol *last_name = NULL;
    for (uint32_t depth = 0, angle_depth = 0; !is_at(as, TOKEN_END) && (depth || !is_at(as, '{')); advance(as)) {
        int kind = as->in.token.kind;
        if (kind == '<' && !depth)
            as->header_generics.count = 0;
        if ((kind == ',' || kind == '>') && depth == 1 && angle_depth == 1)
            VEC_PUSH(&as->arena, &as->header_generics, (generic_param){.name = last_name});
        if ((kind == '>' && depth == 1 && as->is_class_header) || is_at_word(as, KW_DOT_METHOD))
            break;
        last_name = kind == TOKEN_NAME ? as->in.token.symbol : NULL;
        depth += (kind == '<' || kind == '(') - (kind == '>' || kind == ')');
        angle_depth += (kind == '<') - (kind == '>');
    }
    as->is_looking_ahead = false;
    as->in = bookmark;
}

void begin_generic_header(assembler *as, const token_stream *start, bool is_of_class)
{
    as->header_start = start;
    as->is_class_header = is_of_class;
    as->header_generics.count = 0;
}

static uint32_t parse_name_in(assembler *as, const generic_param_list *list, const char *owner)
{
    const char *at = here(as);
    symbol *name = parse_name(as, "the name of a generic parameter");
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].name == name)
            return i;
    spelling_guess guess = {.misspelt = name->text};
    VEC_EACH (param, list)
        guess_offer(&guess, param->name ? param->name->text : "");
    asm_error(as, at, "%s has no generic parameter '%s'%s", owner, name->text, guess_text(as, &guess));
    return 0;
}

uint32_t parse_generic_name(assembler *as, bool is_of_method)
{
    static const generic_param_list none;
    const generic_param_list *list = is_of_method        ? &as->code.generics
                                     : as->current_class ? &class_of(as, as->current_class)->generics
                                                         : &none;
    if (as->header_start && as->is_class_header != is_of_method) {
        if (!as->header_generics.count)
            scan_header_for_names(as);
        list = &as->header_generics;
    }
    return parse_name_in(as, list, is_of_method ? "this method (as '!!' means)" : "this class (as '!' means)");
}

static uint32_t parse_generic_flags(assembler *as)
{
    for (uint32_t flags = 0;;) {
        if (accept(as, '+'))
            flags |= GENERIC_ATTR_COVARIANT;
        else if (accept(as, '-'))
            flags |= GENERIC_ATTR_CONTRAVARIANT;
        else if (peek(as)->kind == ',' || peek(as)->kind == '>' || !accept_flag(as, generic_param_words, &flags))
            return flags;
    }
}

/* {'+' | '-' | 'class' | 'valuetype' | 'byreflike' | '.ctor'} ['(' typeSpec {',' typeSpec} ')'] name */
static generic_param parse_generic_param(assembler *as, uint32_t number)
{
    module *m = &as->module;
    uint32_t flags = parse_generic_flags(as);
    generic_param param = {.token = module_add(m, TABLE_GENERIC_PARAM, 0, CELLS(number, flags, 0, 0))};
    param.first_constraint = token_make(TABLE_GENERIC_CONSTRAINT, m->md.row_counts[TABLE_GENERIC_CONSTRAINT] + 1);
    if (accept(as, '(')) {
        for (bool has_more = !is_at(as, ')'); has_more; has_more = accept(as, ','), param.constraint_count++) {
            md_token type = parse_type_spec(as, false);
            module_add(m, TABLE_GENERIC_CONSTRAINT, 0, CELLS(param.token, type));
        }
        expect(as, ')');
    }
    param.name = parse_name(as, "the name of a generic parameter");
    *module_cell(m, COLUMN_GENERIC_PARAM_NAME, param.token) = symbol_string(as, param.name);
    return param;
}

void parse_generic_params(assembler *as, generic_param_list *list)
{
    if (!accept(as, '<'))
        return;
    do {
        if (list->count == UINT16_MAX)
            syntax_error(as, "there cannot be more than %d generic parameters", UINT16_MAX);
        generic_param param = parse_generic_param(as, list->count);
        VEC_PUSH(&as->arena, list, param);
    } while (accept(as, ','));
    expect(as, '>');
}

void set_generic_owner(assembler *as, const generic_param_list *list, md_token owner)
{
    VEC_EACH (param, list)
        *module_cell(&as->module, COLUMN_GENERIC_PARAM_OWNER, param->token) = owner;
}

static md_token parse_constraint_of(assembler *as, const generic_param *param)
{
    expect(as, ',');
    const char *at = here(as);
    md_token type = parse_type_spec(as, false);
    for (md_token row = param->first_constraint; row < param->first_constraint + param->constraint_count; row++)
        if (*module_cell(&as->module, COLUMN_GENERIC_CONSTRAINT_TYPE, row) == type)
            return row;
    asm_error(as, at, "the generic parameter '%s' has no such constraint", param->name->text);
    return param->token;
}

bool accept_generic_attribute_owner(assembler *as, const generic_param_list *list)
{
    bool is_constraint = accept_word(as, KW_CONSTRAINT);
    if (!is_constraint && !accept_word(as, KW_TYPE))
        return false;
    if (!list->count) {
        syntax_error(as, "this declaration has no generic parameters");
        return true;
    }
    generic_param_list params = *list; /* a copy, since parsing a type below may move the list */
    uint32_t number = 0;
    if (accept(as, '[')) {
        number = (uint32_t)parse_in_range(as, 1, params.count, "a generic parameter's position") - 1;
        expect(as, ']');
    } else {
        number = parse_name_in(as, &params, "this declaration");
    }
    as->attribute_owner = is_constraint ? parse_constraint_of(as, &params.items[number]) : params.items[number].token;
    return true;
}
