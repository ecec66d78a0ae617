/* Types and signatures (II.7.1, II.15.3 and II.23.2). */
#include "asm/grammar.h"

enum { MAX_TYPE_BYTES = 1 << 16, MAX_PARAMETERS = UINT16_MAX };

static void insert_element(assembler *as, size_t start, element_type element)
{
    buffer_add_u8(&as->bytes, (uint8_t)element);
    move_tail_to(as, start, as->bytes.size - 1);
}

element_type accept_element(assembler *as)
{
    if (is_at_word(as, KW_NATIVE) && peek(as)->keyword == KW_UNSIGNED) {
        advance(as);
        advance(as);
        expect_word(as, KW_INT);
        return ELEMENT_U;
    }
    const flag_word *word = accept_table_word(as, element_words);
    return word ? (element_type)word->value : ELEMENT_END;
}

static void parse_named_type(assembler *as, element_type kind)
{
    md_token type = parse_class_name(as);
    /* A signature must spell System.Object and System.String in their short forms (II.23.2.16). */
    if (kind == ELEMENT_CLASS && has_name(as, type, split_type_name(as, as->object_name))) {
        buffer_add_u8(&as->bytes, ELEMENT_OBJECT);
    } else if (kind == ELEMENT_CLASS && has_name(as, type, split_type_name(as, as->string_name))) {
        buffer_add_u8(&as->bytes, ELEMENT_STRING);
    } else if (token_table(type) == TABLE_TYPE_SPEC) { /* the .base of a class that extends an instantiation */
        byte_span base = heap_blob(&as->module.signatures, *module_cell(&as->module, COLUMN_TYPE_SPEC_SIGNATURE, type));
        buffer_add(&as->bytes, base.bytes, base.size);
    } else {
        buffer_add_u8(&as->bytes, (uint8_t)kind);
        buffer_add_type_token(&as->bytes, type);
    }
}

/* ('!' | '!!') (number | name) */
static void parse_generic_variable(assembler *as)
{
    bool is_of_method = accept(as, '!');
    uint32_t number = is_at(as, TOKEN_NAME)
                          ? parse_generic_name(as, is_of_method)
                          : (uint32_t)parse_in_range(as, 0, COMPRESSED_MAX, "a generic parameter's number");
    buffer_add_u8(&as->bytes, is_of_method ? ELEMENT_MVAR : ELEMENT_VAR);
    buffer_add_compressed(&as->bytes, number);
}

static void parse_type_with_suffixes(assembler *as, bool is_pointer_result);

/* 'method' callConv type '*' '(' parameters ')' */
static void parse_function_pointer(assembler *as)
{
    buffer_add_u8(&as->bytes, ELEMENT_FNPTR);
    size_t start = as->bytes.size;
    signature_head head = {.header = (uint8_t)parse_calling_convention(as)};
    parse_type_with_suffixes(as, true);
    expect(as, '*');
    head.param_count = parse_parameters(as, NULL);
    finish_signature(as, start, head);
}

static void reject_type(assembler *as)
{
    static const struct {
        const char *foreign, *own;
    } habits[] = {{"int", "int32"},  {"uint", "uint32"},   {"long", "int64"},    {"short", "int16"},
                  {"byte", "uint8"}, {"float", "float32"}, {"double", "float64"}};
    const char *text = is_at(as, TOKEN_NAME) ? as->in.token.symbol->text : "";
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (strcmp(text, habits[i].foreign) == 0)
            syntax_error(as, "'%s' is not a type in IL; did you mean '%s'?", text, habits[i].own);
    if (is_at(as, '[') || strchr(text, '.') || (*text >= 'A' && *text <= 'Z'))
        syntax_error(as,
                     "expected a type; a class's name needs 'class' or 'valuetype' before it, and a member its type");
    expected(as, "a type");
}

static void parse_plain_type(assembler *as)
{
    element_type element;
    const alias *known;
    if (accept_word(as, KW_CLASS)) {
        parse_named_type(as, ELEMENT_CLASS);
    } else if (accept_word(as, KW_VALUETYPE)) {
        parse_named_type(as, ELEMENT_VALUETYPE);
    } else if ((element = accept_element(as))) {
        buffer_add_u8(&as->bytes, (uint8_t)element);
    } else if (accept(as, '!')) {
        parse_generic_variable(as);
    } else if (accept_word(as, KW_VALUE)) {
        expect_word(as, KW_CLASS);
        parse_named_type(as, ELEMENT_VALUETYPE);
    } else if (accept_word(as, KW_METHOD)) {
        parse_function_pointer(as);
    } else if ((known = accept_alias(as, ALIAS_TYPE))) {
        byte_span type = heap_blob(&as->module.signatures, known->blob);
        buffer_add(&as->bytes, type.bytes, type.size);
    } else {
        reject_type(as);
    }
}

typedef struct array_bound {
    bool has_size, has_lower;
    uint32_t size;
    int32_t lower;
} array_bound;

/* ['...'] | size | lower '...' [upper] */
static array_bound parse_bound(assembler *as)
{
    if (accept(as, TOKEN_ELLIPSIS) || !is_at(as, TOKEN_INTEGER))
        return (array_bound){0};
    if (peek(as)->kind != TOKEN_ELLIPSIS)
        return (array_bound){true, true, (uint32_t)parse_in_range(as, 0, COMPRESSED_MAX, "an array's size"), 0};
    int32_t lower = (int32_t)parse_in_range(as, -COMPRESSED_SIGNED_MAX - 1, COMPRESSED_SIGNED_MAX, "a lower bound");
    advance(as);
    if (!is_at(as, TOKEN_INTEGER))
        return (array_bound){.has_lower = true, .lower = lower};
    int64_t upper = parse_in_range(as, lower - 1, (int64_t)lower + COMPRESSED_MAX - 1, "this upper bound");
    return (array_bound){true, true, (uint32_t)(upper - lower + 1), lower};
}

/* bound {',' bound} (II.23.2.13) */
static void parse_array_shape(assembler *as)
{
    VEC(array_bound) bounds = {0};
    uint32_t size_count = 0;
    uint32_t lower_count = 0;
    do {
        array_bound bound = parse_bound(as);
        VEC_PUSH(&as->arena, &bounds, bound);
        size_count = bound.has_size ? bounds.count : size_count;
        lower_count = bound.has_lower ? bounds.count : lower_count;
        if (bounds.count > MAX_WRITTEN_RANK)
            syntax_error(as, "an array's type cannot have more than %d dimensions", MAX_WRITTEN_RANK);
    } while (accept(as, ','));

    buffer_add_compressed(&as->bytes, bounds.count);
    buffer_add_compressed(&as->bytes, size_count);
    for (uint32_t i = 0; i < size_count; i++)
        buffer_add_compressed(&as->bytes, bounds.items[i].size);
    buffer_add_compressed(&as->bytes, lower_count);
    for (uint32_t i = 0; i < lower_count; i++)
        buffer_add_compressed_signed(&as->bytes, bounds.items[i].lower);
}

/* A '[' that is followed by a name opens the scope of whatever comes after the type. */
static bool accept_array(assembler *as, size_t start)
{
    int next = peek(as)->kind;
    if (next != ']' && next != ',' && next != TOKEN_INTEGER && next != TOKEN_ELLIPSIS)
        return false;
    advance(as);
    insert_element(as, start, next == ']' ? ELEMENT_SZARRAY : ELEMENT_ARRAY);
    if (next != ']')
        parse_array_shape(as);
    expect(as, ']');
    return true;
}

static bool accept_modifier(assembler *as, size_t start)
{
    element_type kind = is_at_word(as, KW_MODREQ) ? ELEMENT_CMOD_REQD : ELEMENT_CMOD_OPT;
    if (!accept_call(as, KW_MODREQ) && !accept_call(as, KW_MODOPT))
        return false;
    expect(as, '(');
    md_token modifier = parse_type_spec(as, false);
    expect(as, ')');
    size_t tail = as->bytes.size;
    buffer_add_u8(&as->bytes, (uint8_t)kind);
    buffer_add_type_token(&as->bytes, modifier);
    move_tail_to(as, start, tail);
    return true;
}

uint32_t parse_type_arguments(assembler *as)
{
    size_t start = as->bytes.size;
    uint32_t count = 0;
    expect(as, '<');
    for (bool has_more = !is_at(as, '>'); has_more; has_more = accept(as, ','), count++)
        parse_type(as);
    expect(as, '>');
    size_t tail = as->bytes.size;
    buffer_add_compressed(&as->bytes, count);
    move_tail_to(as, start, tail);
    return count;
}

static bool accept_suffix(assembler *as, size_t start, bool is_pointer_result)
{
    switch (as->in.token.kind) {
    case '[':
        return accept_array(as, start);
    case '<':
        if (peek(as)->kind == '>') { /* an empty list leaves the type as it is */
            advance(as);
            advance(as);
            return true;
        }
        insert_element(as, start, ELEMENT_GENERICINST);
        parse_type_arguments(as);
        return true;
    case '*':
        if (is_pointer_result && peek(as)->kind == '(')
            return false;
        insert_element(as, start, ELEMENT_PTR);
        return accept(as, '*');
    case '&':
        insert_element(as, start, ELEMENT_BYREF);
        return accept(as, '&');
    default:
        if (!accept_word(as, KW_PINNED))
            return as->in.token.keyword && accept_modifier(as, start);
        insert_element(as, start, ELEMENT_PINNED);
        return true;
    }
}

static void parse_type_with_suffixes(assembler *as, bool is_pointer_result)
{
    if (!descend(as))
        return;
    size_t start = as->bytes.size;
    parse_plain_type(as);
    while (as->bytes.size - start < MAX_TYPE_BYTES && accept_suffix(as, start, is_pointer_result)) {
    }
    as->depth--;

    /* Aliases and suffixes can nest types deeply without the parser recursing, so the depth is checked on the
     * result. */
    cursor walk = cursor_over(buffer_span(&as->bytes, start));
    if (walk.left > SIGNATURE_MAX_DEPTH)
        signature_skip_type(&walk);
    if (walk.failed || as->bytes.size - start >= MAX_TYPE_BYTES) {
        syntax_error(as, "the type that ends here is too large or too deeply nested");
        as->bytes.size = start;
    }
}

void parse_type(assembler *as)
{
    parse_type_with_suffixes(as, false);
}

bool is_at_type_keyword(assembler *as)
{
    const lexeme *t = &as->in.token;
    switch (t->keyword) {
    case KW_CLASS:
    case KW_VALUETYPE:
    case KW_METHOD:
        return true;
    case KW_VALUE:
        return peek(as)->keyword == KW_CLASS;
    case KW_NONE:
        return t->kind == '!' || (t->kind == TOKEN_NAME && t->symbol->alias && t->symbol->alias->kind == ALIAS_TYPE);
    default:
        for (const flag_word *word = element_words; word->first; word++)
            if (word->first == t->keyword)
                return true;
        return false;
    }
}

/* className | scope | type */
md_token parse_type_spec(assembler *as, bool may_be_module)
{
    if (is_at(as, '[')) {
        md_token scope = parse_scope(as);
        if (!may_be_module || !is_at(as, TOKEN_DOUBLE_COLON) || !scope || token_table(scope) == TABLE_ASSEMBLY_REF)
            return parse_class_path(as, scope, true);
        return token_table(scope) == TABLE_MODULE_REF ? scope : GLOBAL_CLASS_TOKEN;
    }
    if (!is_at_type_keyword(as))
        return parse_class_name(as);

    size_t start = as->bytes.size;
    parse_type(as);
    cursor c = cursor_over(buffer_span(&as->bytes, start));
    uint8_t element = cursor_u8(&c);
    if (element == ELEMENT_CLASS || element == ELEMENT_VALUETYPE) {
        as->bytes.size = start;
        return cursor_type_token(&c);
    }
    uint32_t signature = take_signature(as, start);
    return module_add_shared(&as->module, TABLE_TYPE_SPEC, CELLS(signature));
}

uint32_t parse_calling_convention(assembler *as)
{
    uint32_t header = parse_flags(as, calling_convention_words);
    return accept_call(as, KW_CALLCONV) ? header | (parse_u32_argument(as) & 0xFF) : header;
}

variable parse_result(assembler *as)
{
    variable result = {.at = here(as)};
    while (is_at(as, '[') && (peek(as)->keyword || peek(as)->kind == TOKEN_INTEGER)) {
        advance(as);
        if (is_at(as, TOKEN_INTEGER))
            result.flags = (uint32_t)parse_in_range(as, 0, UINT16_MAX - 1, "the number in brackets") + 1;
        else if (!accept_flag(as, param_words, &result.flags))
            expected(as, "'in', 'out' or 'opt'");
        expect(as, ']');
    }
    result.type_start = (uint32_t)as->bytes.size;
    parse_type(as);
    result.type_size = (uint32_t)as->bytes.size - result.type_start;
    result.has_marshal = is_at_word(as, KW_MARSHAL) && accept_marshal(as, &result.marshal);
    return result;
}

/* '(' [parameter {',' parameter}] ')', where a parameter is '...', or a result with an optional name */
uint32_t parse_parameters(assembler *as, variable_list *list)
{
    uint32_t count = 0;
    expect(as, '(');
    for (bool has_more = !is_at(as, ')'); has_more; has_more = accept(as, ',')) {
        if (accept(as, TOKEN_ELLIPSIS)) {
            if (is_at(as, ')'))
                break;
            buffer_add_u8(&as->bytes, ELEMENT_SENTINEL);
            if (is_at(as, ','))
                continue;
        }
        variable parameter = parse_result(as);
        if (is_as_ilasm(as) && parameter.type_size == 1 && as->bytes.bytes[parameter.type_start] == ELEMENT_VOID)
            asm_error(as, parameter.at, "a parameter or local cannot have the type void");
        if (is_at(as, TOKEN_NAME))
            parameter.name = parse_name(as, "a name");
        if (list)
            VEC_PUSH(&as->arena, list, parameter);
        if (++count > MAX_PARAMETERS)
            syntax_error(as, "a list cannot have more than %d variables", MAX_PARAMETERS);
    }
    if (!accept(as, ')'))
        expected(as, "',' or ')'");
    return count;
}

void finish_signature(assembler *as, size_t start, signature_head head)
{
    size_t tail = as->bytes.size;
    buffer_add_u8(&as->bytes, head.header | (head.generic_count ? SIGNATURE_GENERIC : 0));
    if (head.generic_count || head.header & SIGNATURE_GENERIC)
        buffer_add_compressed(&as->bytes, head.generic_count);
    buffer_add_compressed(&as->bytes, head.param_count);
    move_tail_to(as, start, tail);
}

uint32_t parse_call_site(assembler *as)
{
    size_t start = as->bytes.size;
    signature_head head = {.header = (uint8_t)parse_calling_convention(as)};
    parse_type(as);
    head.param_count = parse_parameters(as, NULL);
    finish_signature(as, start, head);
    return take_signature(as, start);
}
