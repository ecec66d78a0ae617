/* A method's header, and the directives that come before its code. */
#include "dis/disassembler.h"

/* What a Param row says; all zero if there is none. */
typedef struct param {
    uint32_t row, flags, marshal, constant;
    const char *name;
} param;

/* Returns the Param rows by sequence number: the result's, and then each parameter's. */
static param *read_params(disassembler *d, uint32_t method_row, uint32_t count)
{
    const image *img = &d->img;
    param *params = ARENA_ARRAY(&d->scratch, param, count + 1);
    row_range rows = image_list(img, COLUMN_METHOD_DEF_PARAMS, method_row);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        uint32_t sequence = image_cell(img, COLUMN_PARAM_SEQUENCE, row);
        if (sequence > count || params[sequence].row) {
            report_omission(d, "a Param row that belongs to no parameter");
            continue;
        }
        param *p = &params[sequence];
        *p = (param){.row = row,
                     .flags = image_cell(img, COLUMN_PARAM_FLAGS, row),
                     .name = image_string(img, COLUMN_PARAM_NAME, row)};
        if (p->flags & PARAM_ATTR_HAS_MARSHAL)
            p->marshal = image_find(img, COLUMN_FIELD_MARSHAL_PARENT, token_make(TABLE_PARAM, row));
        if (p->flags & PARAM_ATTR_HAS_DEFAULT)
            p->constant = image_find(img, COLUMN_CONSTANT_PARENT, token_make(TABLE_PARAM, row));
    }
    return params;
}

static bool is_named(const param *p)
{
    return p->name && *p->name;
}

static uint32_t stated_flags(const param *p)
{
    return p->flags &
           ~(uint32_t)((p->marshal ? PARAM_ATTR_HAS_MARSHAL : 0) | (p->constant ? PARAM_ATTR_HAS_DEFAULT : 0));
}

static void put_param_type(disassembler *d, cursor *c, const param *p)
{
    enum { WORD_FLAGS = PARAM_ATTR_IN | PARAM_ATTR_OUT | PARAM_ATTR_OPTIONAL | PARAM_ATTR_LCID | PARAM_ATTR_RETVAL };
    uint32_t flags = stated_flags(p);
    if (flags & ~(uint32_t)WORD_FLAGS)
        buffer_printf(&d->out, "[flags(0x%x)]", flags & ~(uint32_t)WORD_FLAGS);
    for (const flag_word *word = param_words; flags && word->first; word++)
        if (flags & word->mask)
            buffer_printf(&d->out, "[%s]", keyword_texts[word->first]);
    put(d, flags ? " " : "");
    put_type(d, c);
    if (p->marshal) {
        put_char(d, ' ');
        put_marshal(d, p->marshal);
    }
}

static void put_pinvoke(disassembler *d, uint32_t row)
{
    const image *img = &d->img;
    put(d, "pinvokeimpl(");
    if (row) {
        const char *name = image_string(img, COLUMN_IMPL_MAP_IMPORT_NAME, row);
        put_quoted(d, text_span(image_string(img, COLUMN_MODULE_REF_NAME, image_cell(img, COLUMN_IMPL_MAP_SCOPE, row))),
                   '"');
        if (strcmp(name, image_string(img, COLUMN_METHOD_DEF_NAME, token_row(d->subject))) != 0) {
            put(d, " as ");
            put_quoted(d, text_span(name), '"');
        }
        put_char(d, ' ');
        put_flags(d, pinvoke_words, image_cell(img, COLUMN_IMPL_MAP_FLAGS, row), 0);
        d->out.size--;
    }
    put(d, ") ");
}

static void put_params(disassembler *d, cursor *c, const param *params, uint32_t count)
{
    put_char(d, '(');
    uint32_t column = column_of(d);
    for (uint32_t sequence = 1; sequence <= count && !d->has_failed; sequence++) {
        if (sequence > 1) {
            put_char(d, ',');
            break_line(d, column);
        }
        put_param_type(d, c, &params[sequence]);
        if (is_named(&params[sequence])) {
            put_char(d, ' ');
            put_name(d, params[sequence].name);
        }
    }
    put(d, ") ");
}

static void put_impl_flags(disassembler *d, uint32_t row, uint32_t flags)
{
    uint32_t impl_flags = image_cell(&d->img, COLUMN_METHOD_DEF_IMPL_FLAGS, row);
    /* The assembler would give such a method a body, unless its flags are stated as a number. */
    if (!image_cell(&d->img, COLUMN_METHOD_DEF_RVA, row) && method_needs_il(flags, impl_flags))
        put(d, "flags(0) ");
    put_flags(d, method_impl_words, impl_flags, 0);
    d->out.size--;
}

static void put_header(disassembler *d, cursor *c, signature_head head, const param *params)
{
    enum { WIDE_COLUMN = 40, HANGING_INDENT = 8 };
    const image *img = &d->img;
    md_token method = d->subject;
    uint32_t flags = image_cell(img, COLUMN_METHOD_DEF_FLAGS, token_row(method));
    bool has_security = flags & METHOD_ATTR_HAS_SECURITY && image_find(img, COLUMN_DECL_SECURITY_PARENT, method);
    put_directive(d, ".method", method);
    put_flags(d, method_words, flags, METHOD_ATTR_PINVOKE | (has_security ? METHOD_ATTR_HAS_SECURITY : 0));
    if (flags & METHOD_ATTR_PINVOKE)
        put_pinvoke(d, image_find(img, COLUMN_IMPL_MAP_MEMBER, method));
    if (column_of(d) > WIDE_COLUMN) {
        d->out.size--;
        break_line(d, d->indent + HANGING_INDENT);
    }
    put_calling_convention(d, head.header);
    put_param_type(d, c, &params[0]);
    put_char(d, ' ');
    put_member_name(d, method);
    if (d->method_generics.count)
        put_generic_params(d, method);
    put_params(d, c, params, head.param_count);
    put_impl_flags(d, token_row(method), flags);
}

static void put_param_directives(disassembler *d, const param *params, uint32_t count)
{
    for (uint32_t sequence = 0; sequence <= count; sequence++) {
        const param *p = &params[sequence];
        md_token token = token_make(TABLE_PARAM, p->row);
        bool is_implied = (sequence && is_named(p)) || stated_flags(p) || p->marshal;
        if (!p->row || (is_implied && !p->constant && !has_attributes(d, token)))
            continue;
        put_line(d, ".param [");
        put_decimal(d, sequence);
        put_char(d, ']');
        if (!sequence && is_named(p)) {
            put(d, " as ");
            put_name(d, p->name);
        }
        put_constant(d, p->constant);
        put_attributes(d, token);
    }
}

static void put_bindings(disassembler *d, uint32_t row)
{
    const method_links *links = &d->methods[row];
    for (uint32_t impl = links->first_override; impl; impl = d->next_overrides[impl]) {
        put_line(d, ".override method ");
        put_token(d, image_token(&d->img, COLUMN_METHOD_IMPL_DECLARATION, impl));
    }
    if (links->fixup) {
        put_line(d, ".vtentry ");
        buffer_printf(&d->out, "%u : %u", links->fixup, links->fixup_slot);
    }
}

static void name_arguments(disassembler *d, signature_head head, const param *params)
{
    bool has_hidden_this = (head.header & (SIGNATURE_HAS_THIS | SIGNATURE_EXPLICIT_THIS)) == SIGNATURE_HAS_THIS;
    uint32_t count = head.param_count + has_hidden_this;
    d->arguments = (name_list){ARENA_ARRAY(&d->scratch, const char *, count), count};
    for (uint32_t i = 0; i < head.param_count; i++)
        d->arguments.names[i + has_hidden_this] = params[i + 1].name;
    keep_unique_names(d, &d->arguments);
}

typedef struct method_start {
    signature_head head;
    cursor types; /* of the result and the parameters */
    const param *params;
} method_start;

static method_start start_method(disassembler *d, uint32_t row)
{
    d->subject = token_make(TABLE_METHOD_DEF, row);
    cursor c = cursor_over(image_blob(&d->img, COLUMN_METHOD_DEF_SIGNATURE, row));
    signature_head head = signature_read_head(&c);
    if (head.param_count > c.left)
        head.param_count = cursor_fail(&c);
    arena_reset(&d->scratch);
    const param *params = read_params(d, row, head.param_count);
    d->method_generics = head.generic_count ? generic_names(d, &d->scratch, d->subject) : (name_list){0};
    name_arguments(d, head, params);
    return (method_start){head, c, params};
}

void enter_method(disassembler *d, uint32_t row)
{
    start_method(d, row);
}

void put_method(disassembler *d, uint32_t row, uint32_t type_row)
{
    const image *img = &d->img;
    method_start start = start_method(d, row);
    md_token method = d->subject;
    put_header(d, &start.types, start.head, start.params);

    open_block(d);
    if (method == img->entry_point && !(img->settings.cli_flags & CLI_NATIVE_ENTRY_POINT))
        put_line(d, ".entrypoint");
    put_attributes(d, method);
    put_security(d, method);
    if (d->method_generics.count)
        put_generic_attributes(d, method);
    put_param_directives(d, start.params, start.head.param_count);
    put_bindings(d, row);
    if (image_cell(img, COLUMN_METHOD_DEF_RVA, row) && !d->options->omits_code)
        put_code(d, row);
    d->method_generics.count = 0;
    close_block(d);

    put(d, type_row > 1 ? " // end of method " : " // end of global method ");
    if (type_row > 1) {
        put_name(d, image_string(img, COLUMN_TYPE_DEF_NAME, type_row));
        put(d, "::");
    }
    put_member_name(d, method);
    break_line(d, 0);
}
