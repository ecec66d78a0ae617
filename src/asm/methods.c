/* Method definitions: the header, and the directives of the body (II.15.4 and II.19). */
#include "asm/grammar.h"

/* '(' [string ['as' string]] {attribute} ')' */
static void parse_pinvoke(assembler *as, md_token method, md_token *import)
{
    module *m = &as->module;
    expect(as, '(');
    bool has_library = is_at(as, TOKEN_STRING);
    md_token library = has_library ? module_ref(as, module_add_string(m, (const char *)parse_string(as).bytes)) : 0;
    uint32_t name = accept_word(as, KW_AS) ? module_add_string(m, (const char *)parse_string(as).bytes) : 0;
    uint32_t flags = parse_flags(as, pinvoke_words);
    expect(as, ')');
    if (has_library)
        *import = module_add(m, TABLE_IMPL_MAP, 0, CELLS(flags, method, name, library));
}

static uint32_t parse_method_flags(assembler *as, md_token method, md_token *import)
{
    for (uint32_t flags = 0, implied = 0;;) {
        if (accept_word(as, KW_PINVOKEIMPL)) {
            parse_pinvoke(as, method, import);
            implied = METHOD_ATTR_PINVOKE;
        } else if (!accept_flag(as, method_words, &flags)) {
            return flags | implied;
        }
    }
}

/* Adds the flags that the rest of the header implies, as Microsoft's assembler does. */
static uint32_t settle_method_flags(assembler *as, uint32_t flags, const symbol *name, signature_head *head)
{
    bool is_global = module_links(&as->module, as->code.token)->owner == GLOBAL_CLASS_TOKEN;
    bool is_type_initializer = strcmp(name->text, ".cctor") == 0;
    if (is_type_initializer || strcmp(name->text, ".ctor") == 0)
        flags |= METHOD_ATTR_SPECIAL_NAME | METHOD_ATTR_RT_SPECIAL_NAME;
    if ((is_global || is_type_initializer) && !(flags & METHOD_ATTR_STATIC)) {
        asm_warning(as, as->code.at, "%s must be static, and is made so", is_global ? "a global method" : "'.cctor'");
        flags = (flags | METHOD_ATTR_STATIC) & ~(uint32_t)(METHOD_ATTR_VIRTUAL | METHOD_ATTR_ABSTRACT);
    } else if (flags & METHOD_ATTR_STATIC && head->header & SIGNATURE_HAS_THIS) {
        asm_warning(as, as->code.at, "a static method cannot be 'instance'; that word is ignored");
    }
    head->header = flags & METHOD_ATTR_STATIC ? head->header & ~SIGNATURE_HAS_THIS : head->header | SIGNATURE_HAS_THIS;
    return flags;
}

static md_token param_row(assembler *as, uint32_t sequence)
{
    module *m = &as->module;
    variable *param = &as->code.params.items[sequence];
    if (param->row)
        return param->row;
    uint32_t flags = param->flags | (param->has_marshal ? PARAM_ATTR_HAS_MARSHAL : 0);
    uint32_t name = param->name ? symbol_string(as, param->name) : 0;
    param->row = module_add(m, TABLE_PARAM, as->code.token, CELLS(flags, sequence, name));
    if (param->has_marshal)
        module_add(m, TABLE_FIELD_MARSHAL, 0, CELLS(param->row, param->marshal));
    return param->row;
}

static void declare_params(assembler *as)
{
    method_code *code = &as->code;
    for (uint32_t sequence = 0; sequence < code->params.count; sequence++) {
        const variable *param = &code->params.items[sequence];
        if (param->name || param->flags || param->has_marshal)
            param_row(as, sequence);
        if (param->name && !param->name->argument)
            param->name->argument = sequence + code->has_this;
    }
}

/* {attribute} callConv result name [generics] '(' parameters ')' */
static void parse_method_header(assembler *as)
{
    module *m = &as->module;
    method_code *code = &as->code;
    md_token import = 0;
    uint32_t flags = parse_method_flags(as, code->token, &import);
    size_t start = as->bytes.size;
    signature_head head = {.header = (uint8_t)parse_calling_convention(as)};
    token_stream header_start = as->in;
    begin_generic_header(as, &header_start, false);
    variable result = parse_result(as);
    VEC_PUSH(&as->arena, &code->params, result);
    code->at = here(as);
    symbol *name = parse_method_name(as);
    parse_generic_params(as, &code->generics);
    as->header_start = NULL;
    set_generic_owner(as, &code->generics, code->token);
    head.generic_count = code->generics.count;
    head.param_count = parse_parameters(as, &code->params);

    *module_cell(m, COLUMN_METHOD_DEF_FLAGS, code->token) = settle_method_flags(as, flags, name, &head);
    finish_signature(as, start, head);
    call_effect effect = signature_call_effect(buffer_span(&as->bytes, start));
    code->has_this = effect.has_this;
    code->returns_value = effect.returns_value;
    uint32_t signature = *module_cell(m, COLUMN_METHOD_DEF_SIGNATURE, code->token) = take_signature(as, start);
    uint32_t string = *module_cell(m, COLUMN_METHOD_DEF_NAME, code->token) =
        define_member(as, code->token, name, signature, code->at);
    if (import && !*module_cell(m, COLUMN_IMPL_MAP_IMPORT_NAME, import))
        *module_cell(m, COLUMN_IMPL_MAP_IMPORT_NAME, import) = string;
    declare_params(as);
    code->has_broken_variables = is_broken(as);
}

/* '[' sequence ']' ['as' name] ['=' constant], or a generic parameter or constraint */
static void parse_param_directive(assembler *as)
{
    if (accept_generic_attribute_owner(as, &as->code.generics))
        return;
    md_token param = as->attribute_owner =
        param_row(as, parse_index(as, as->code.params.count - 1, "a parameter's position"));
    if (accept_word(as, KW_AS))
        *module_cell(&as->module, COLUMN_PARAM_NAME, param) = symbol_string(as, parse_name(as, "a name"));
    if (accept_constant(as, param))
        *module_cell(&as->module, COLUMN_PARAM_FLAGS, param) |= PARAM_ATTR_HAS_DEFAULT;
}

/* 'method' methodRef | typeSpec '::' name; then, in a class, 'with' ['method'] methodRef */
void parse_override(assembler *as, md_token owner)
{
    module *m = &as->module;
    const char *at = here(as);
    md_token declaration = 0;
    md_token parent = 0;
    symbol *name = NULL;
    if (accept_word(as, KW_METHOD)) {
        declaration = parse_method_ref(as, 0, GLOBAL_CLASS_TOKEN);
    } else {
        parent = parse_type_spec(as, false);
        expect(as, TOKEN_DOUBLE_COLON);
        at = here(as);
        name = parse_method_name(as);
    }
    md_token body = as->code.token;
    if (!body) {
        expect_word(as, KW_WITH);
        accept_word(as, KW_METHOD);
        body = parse_method_ref(as, 0, owner);
    }
    if (name) {
        size_t start = as->bytes.size;
        byte_span signature = signature_of(as, body);
        buffer_add(&as->bytes, signature.bytes, signature.size);
        declaration = member_ref(as, parent, name, take_signature(as, start), at);
    }
    if (!coded_index_encode(CODED_METHOD_DEF_OR_REF, body) || !coded_index_encode(CODED_METHOD_DEF_OR_REF, declaration))
        asm_error(as, at, ".override names a generic method by its arity, as in Name<[1]>, and not with arguments");
    module_add(m, TABLE_METHOD_IMPL, 0, CELLS(owner, body, declaration));
}

void set_entry_point(assembler *as, md_token token, const char *at)
{
    if (as->entry_point_at && as->module.entry_point != token)
        asm_error(as, at, "there can be only one .entrypoint, and line %u has one", line_of(as, as->entry_point_at));
    if (token_table(token) == TABLE_METHOD_DEF && as->code.has_this)
        asm_malformed(as, at, "the entry point must be a static method");
    as->module.entry_point = token;
    as->entry_point_at = at;
}

static void parse_scope_block(assembler *as)
{
    method_code *code = &as->code;
    uint32_t outer_start = code->scope_start;
    code->scope_start = code->locals.count;
    parse_block(as, parse_statement, code->token, "in a method");
    drop_locals(as, code->scope_start);
    code->scope_start = outer_start;
}

/* block | label 'to' label */
static void parse_code_range(assembler *as, uint32_t *start, uint32_t *end)
{
    if (is_at(as, '{')) {
        *start = label_here(as);
        parse_scope_block(as);
        *end = label_here(as);
    } else {
        *start = parse_label(as);
        expect_word(as, KW_TO);
        *end = parse_label(as);
    }
}

/* 'catch' typeSpec | 'filter' (block | label) | 'finally' | 'fault' */
static bool accept_clause_head(assembler *as, exception_clause *clause)
{
    clause->catch_type = 0;
    if (is_at(as, TOKEN_NAME) && peek(as)->kind == ':')
        return false;
    if (accept_word(as, KW_CATCH)) {
        clause->kind = CLAUSE_CATCH;
        clause->catch_type = parse_type_spec(as, false);
    } else if (accept_word(as, KW_FILTER)) {
        clause->kind = CLAUSE_FILTER;
        bool is_block = is_at(as, '{');
        clause->filter_start = is_block ? label_here(as) : parse_label(as);
        if (is_block)
            parse_scope_block(as);
    } else {
        clause->kind = is_at_word(as, KW_FINALLY) ? CLAUSE_FINALLY : CLAUSE_FAULT;
        return accept_word(as, KW_FINALLY) || accept_word(as, KW_FAULT);
    }
    return true;
}

/* range {clause head (block | 'handler' range)}. The clauses join the table together, after all that they hold. */
static void parse_try(assembler *as)
{
    method_code *code = &as->code;
    uint32_t first = code->open_clauses.count;
    exception_clause clause;
    parse_code_range(as, &clause.try_start, &clause.try_end);
    while (accept_clause_head(as, &clause)) {
        if (!is_at(as, '{'))
            expect_word(as, KW_HANDLER);
        parse_code_range(as, &clause.handler_start, &clause.handler_end);
        VEC_PUSH(&as->arena, &code->open_clauses, clause);
    }
    if (code->open_clauses.count == first)
        expected(as, "'catch', 'filter', 'finally' or 'fault'");
    for (uint32_t i = first; i < code->open_clauses.count; i++)
        VEC_PUSH(&as->arena, &code->clauses, code->open_clauses.items[i]);
    code->open_clauses.count = first;
}

bool parse_statement(assembler *as, md_token method)
{
    method_code *code = &as->code;
    const char *at = here(as);
    if (as->extension.accept && as->extension.accept(as, as->extension.context))
        return true;
    if (accept_instruction_or_label(as) || accept_common_declaration(as, method))
        return true;
    if (is_at(as, '{')) {
        parse_scope_block(as);
    } else if (accept_word(as, KW_DOT_MAXSTACK)) {
        code->max_stack = (uint32_t)parse_in_range(as, 0, UINT16_MAX, ".maxstack");
        code->has_max_stack = true;
    } else if (accept_word(as, KW_DOT_LOCALS)) {
        parse_locals(as);
    } else if (accept_word(as, KW_DOT_TRY)) {
        parse_try(as);
    } else if (accept_word(as, KW_DOT_PARAM)) {
        parse_param_directive(as);
    } else if (accept_word(as, KW_DOT_OVERRIDE)) {
        parse_override(as, module_links(&as->module, method)->owner);
    } else if (accept_word(as, KW_DOT_ENTRYPOINT)) {
        set_entry_point(as, method, at);
    } else if (accept_word(as, KW_DOT_ZEROINIT)) {
        code->init_locals = true;
    } else if (accept_word(as, KW_DOT_EMITBYTE)) {
        add_instruction(as, OP_RAW_BYTE, at)->operand = parse_bits(as, 8);
        code->has_opaque_code = true;
    } else if (accept_word(as, KW_DOT_VTENTRY)) {
        parse_vtable_entry(as, method);
    } else if (is_at_word(as, KW_DOT_EXPORT)) {
        syntax_error(as, "ilk does not write unmanaged exports (.export), which only .NET Framework can load");
    } else {
        return false;
    }
    return true;
}

static bool needs_il_body(const assembler *as)
{
    const module *m = &as->module;
    md_token method = as->code.token;
    bool is_imported = *module_cell(m, COLUMN_TYPE_DEF_FLAGS, module_links(m, method)->owner) & TYPE_ATTR_IMPORT;
    return !is_imported && !as->code.is_accessor &&
           method_needs_il(*module_cell(m, COLUMN_METHOD_DEF_FLAGS, method),
                           *module_cell(m, COLUMN_METHOD_DEF_IMPL_FLAGS, method));
}

void forget_method(method_code *code)
{
    VEC_EACH (param, &code->params)
        if (param->name)
            param->name->argument = 0;
    VEC_EACH (target, &code->labels)
        if (target->name)
            target->name->label = 0;
    code->params.count = code->generics.count = code->instructions.count = code->labels.count = 0;
    code->case_labels.count = code->clauses.count = code->points.count = 0;
    code->local_types.count = code->local_names.count = 0;
    code->has_opaque_code = code->init_locals = code->has_max_stack = false;
    code->token = 0;
}

/* header {implementation attribute} '{' ... '}' */
void parse_method(assembler *as, md_token owner)
{
    method_code *code = &as->code;
    md_token outer_attribute_owner = as->attribute_owner;
    uint32_t earlier_errors = as->error_count;
    code->token = as->attribute_owner = module_add(&as->module, TABLE_METHOD_DEF, owner, CELLS(0, 0, 0, 0, 0, 0));
    code->is_accessor = false;
    parse_method_header(as);
    /* flags(...) here says that the method is exactly as it is written, even if that is without a body. */
    bool is_exact = is_at_word(as, KW_FLAGS);
    *module_cell(&as->module, COLUMN_METHOD_DEF_IMPL_FLAGS, code->token) = parse_flags(as, method_impl_words);
    parse_scope_block(as);

    bool is_well_formed = as->error_count == earlier_errors;
    if (!code->instructions.count && is_well_formed && !is_exact && needs_il_body(as)) {
        asm_warning(as, code->at, "this method has no instructions, and is given a 'ret'");
        add_instruction(as, CIL_RET, code->at);
    } else if (code->instructions.count &&
               *module_cell(&as->module, COLUMN_METHOD_DEF_FLAGS, code->token) & METHOD_ATTR_ABSTRACT) {
        asm_malformed(as, code->at, "an abstract method cannot have instructions");
    }
    if (code->instructions.count)
        encode_method(as, is_well_formed);
    forget_method(code);
    as->attribute_owner = outer_attribute_owner;
}
