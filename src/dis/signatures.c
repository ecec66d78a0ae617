/* Types, and references to classes and members. The text of a token is kept, as most are printed many times. */
#include "dis/disassembler.h"

/* This allows the deepest signature, with the most deeply nested class in it. */
enum { MAX_DEPTH = SIGNATURE_MAX_DEPTH + 2 * MAX_CLASS_NESTING, MAX_LINE_BYTES = 1 << 24 };

void check_signature(disassembler *d, const cursor *c)
{
    if (c->failed)
        report_damage(d, "a signature is damaged or cut short");
}

/* In a damaged file, tokens can refer to one another in a cycle, or double the text at each step. */
static bool descend(disassembler *d)
{
    if (d->depth == MAX_DEPTH || column_of(d) > MAX_LINE_BYTES)
        report_damage(d, "a type is nested too deeply, or contains itself");
    d->depth += !d->has_failed;
    return !d->has_failed;
}

void put_calling_convention(disassembler *d, uint8_t header)
{
    uint32_t kind = header & SIGNATURE_KIND_MASK;
    bool has_word = kind <= SIGNATURE_VARARG || kind == SIGNATURE_UNMANAGED;
    put_flags(d, calling_convention_words,
              header & (SIGNATURE_HAS_THIS | SIGNATURE_EXPLICIT_THIS | (has_word ? kind : 0)), 0);
    if (!has_word)
        buffer_printf(&d->out, "callconv(%u) ", kind);
}

static void put_types(disassembler *d, cursor *c, uint32_t count, const char *separator)
{
    for (uint32_t i = 0; i < count && !d->has_failed; i++) {
        if (i)
            put(d, separator);
        if (cursor_peek(c) == ELEMENT_SENTINEL) {
            cursor_u8(c);
            put(d, "..., ");
        }
        put_type(d, c);
    }
}

void put_parameter_types(disassembler *d, cursor *c, uint32_t count)
{
    put_char(d, '(');
    put_types(d, c, count, ", ");
    put_char(d, ')');
}

static void put_type_arguments(disassembler *d, cursor *c)
{
    put_char(d, '<');
    put_types(d, c, cursor_compressed(c), ",");
    put_char(d, '>');
}

/* Prints an array's rank and bounds (II.23.2.13). */
static void put_array_shape(disassembler *d, cursor *c)
{
    uint32_t rank = cursor_compressed(c);
    uint32_t size_count = cursor_compressed(c);
    cursor sizes = *c;
    for (uint32_t i = 0; i < size_count && !c->failed; i++)
        cursor_compressed(c);
    uint32_t lower_count = cursor_compressed(c);
    if (!rank || rank > MAX_WRITTEN_RANK || size_count > rank || lower_count > rank)
        cursor_fail(c);
    put_char(d, '[');
    for (uint32_t i = 0; i < rank && !c->failed; i++) {
        int64_t lower = i < lower_count ? cursor_compressed_signed(c) : 0;
        bool has_size = i < size_count;
        put(d, i ? "," : "");
        if (lower || (!has_size && i < lower_count))
            put_decimal(d, lower);
        if (lower || (!has_size && (i < lower_count || rank == 1)))
            put(d, "...");
        if (has_size)
            put_decimal(d, cursor_compressed(&sizes) + (lower ? lower - 1 : 0));
    }
    put_char(d, ']');
}

static void put_generic_variable(disassembler *d, cursor *c, bool is_of_method)
{
    static const name_list none;
    put(d, is_of_method ? "!!" : "!");
    d->used_generic_scope |= !d->numbers_generics;
    put_name_or_number(d,
                       d->numbers_generics ? &none
                       : is_of_method      ? &d->method_generics
                                           : &d->class_generics,
                       cursor_compressed(c));
}

static void put_unnamed_method(disassembler *d, cursor *c, const char *before_parameters)
{
    signature_head head = signature_read_head(c);
    put_calling_convention(d, head.header);
    put_type(d, c);
    put(d, before_parameters);
    put_parameter_types(d, c, head.param_count);
}

static void put_modified_type(disassembler *d, cursor *c, const char *kind)
{
    md_token modifier = cursor_type_token(c);
    put_type(d, c);
    put(d, kind);
    put_token(d, modifier);
    put_char(d, ')');
}

static void put_class_type(disassembler *d, cursor *c, const char *kind)
{
    md_token type = cursor_type_token(c);
    put(d, token_table(type) == TABLE_TYPE_SPEC ? "" : kind);
    put_token(d, type);
}

static void put_compound_type(disassembler *d, cursor *c, uint8_t element)
{
    switch (element) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUETYPE:
        put_class_type(d, c, element == ELEMENT_CLASS ? "class " : "valuetype ");
        break;
    case ELEMENT_VAR:
    case ELEMENT_MVAR:
        put_generic_variable(d, c, element == ELEMENT_MVAR);
        break;
    case ELEMENT_SZARRAY:
    case ELEMENT_BYREF:
    case ELEMENT_PTR:
    case ELEMENT_PINNED:
        put_type(d, c);
        put(d, element == ELEMENT_SZARRAY ? "[]"
               : element == ELEMENT_BYREF ? "&"
               : element == ELEMENT_PTR   ? "*"
                                          : " pinned");
        break;
    case ELEMENT_ARRAY:
        put_type(d, c);
        put_array_shape(d, c);
        break;
    case ELEMENT_GENERICINST:
        put_type(d, c);
        put_type_arguments(d, c);
        break;
    case ELEMENT_CMOD_REQD:
    case ELEMENT_CMOD_OPT:
        put_modified_type(d, c, element == ELEMENT_CMOD_REQD ? " modreq(" : " modopt(");
        break;
    case ELEMENT_FNPTR:
        put(d, "method ");
        put_unnamed_method(d, c, " *");
        break;
    default:
        cursor_fail(c);
    }
}

void put_type(disassembler *d, cursor *c)
{
    uint8_t element = cursor_u8(c);
    const flag_word *word =
        element < ELEMENT_PTR || element >= ELEMENT_TYPEDBYREF ? word_for_value(element_words, element) : NULL;
    if (word) {
        put_word(d, word);
    } else if (descend(d)) {
        put_compound_type(d, c, element);
        check_signature(d, c);
        d->depth--;
    }
}

static void put_scope(disassembler *d, md_token scope)
{
    put_char(d, '[');
    if (token_table(scope) == TABLE_ASSEMBLY_REF) {
        put_assembly_alias(d, token_row(scope));
    } else if (scope) {
        put(d, ".module ");
        put_name(d,
                 image_string(&d->img, token_table(scope) == TABLE_MODULE ? COLUMN_MODULE_NAME : COLUMN_MODULE_REF_NAME,
                              token_row(scope)));
    } else {
        put_char(d, '*');
    }
    put_char(d, ']');
}

static void put_class(disassembler *d, md_token type)
{
    uint32_t row = token_row(type);
    bool is_def = token_table(type) == TABLE_TYPE_DEF;
    md_token scope = is_def ? token_make(TABLE_TYPE_DEF, d->classes[row].enclosing)
                            : image_token(&d->img, COLUMN_TYPE_REF_SCOPE, row);
    if (token_table(scope) == token_table(type) && token_row(scope)) {
        put_token(d, scope);
        put_char(d, '/');
    } else if (!is_def) {
        put_scope(d, scope);
    }
    put_type_name(d, is_def ? COLUMN_TYPE_DEF_NAME : COLUMN_TYPE_REF_NAME, row);
}

static void put_type_spec(disassembler *d, uint32_t row)
{
    cursor c = cursor_over(image_blob(&d->img, COLUMN_TYPE_SPEC_SIGNATURE, row));
    /* The assembler would turn `class C` into C's own token, so a TypeSpec of just a class is printed as that class. */
    if (cursor_peek(&c) == ELEMENT_CLASS || cursor_peek(&c) == ELEMENT_VALUETYPE) {
        cursor_u8(&c);
        put_token(d, cursor_type_token(&c));
    } else {
        put_type(d, &c);
    }
}

static md_token owner_of(const image *img, md_token member)
{
    if (token_table(member) == TABLE_MEMBER_REF)
        return image_token(img, COLUMN_MEMBER_REF_PARENT, token_row(member));
    column_id list = token_table(member) == TABLE_FIELD ? COLUMN_TYPE_DEF_FIELDS : COLUMN_TYPE_DEF_METHODS;
    return token_make(TABLE_TYPE_DEF, image_list_owner(img, list, token_row(member)));
}

static void put_owner_and_name(disassembler *d, md_token member)
{
    md_token owner = owner_of(&d->img, member);
    if (token_table(owner) == TABLE_METHOD_DEF) { /* a call with extra arguments */
        member = owner;
        owner = owner_of(&d->img, member);
    }
    bool is_global = !owner || owner == token_make(TABLE_TYPE_DEF, 1);
    if (token_table(owner) == TABLE_MODULE_REF)
        put_scope(d, owner);
    else if (!is_global)
        put_token(d, owner);
    put(d, is_global ? "" : "::");
    put_member_name(d, member);
}

static byte_span signature_of(const image *img, md_token member)
{
    table_id table = token_table(member);
    return image_blob(img,
                      table == TABLE_FIELD        ? COLUMN_FIELD_SIGNATURE
                      : table == TABLE_METHOD_DEF ? COLUMN_METHOD_DEF_SIGNATURE
                                                  : COLUMN_MEMBER_REF_SIGNATURE,
                      token_row(member));
}

bool is_field_token(const disassembler *d, md_token token)
{
    if (token_table(token) != TABLE_MEMBER_REF)
        return token_table(token) == TABLE_FIELD;
    cursor c = cursor_over(signature_of(&d->img, token));
    return (cursor_peek(&c) & SIGNATURE_KIND_MASK) == SIGNATURE_FIELD;
}

/* The generic parameters in a member's signature are its own, so they have no names here. Those in its owner and in
 * its type arguments belong to the code that refers to it. */
static void put_member(disassembler *d, md_token member, byte_span instantiation)
{
    cursor c = cursor_over(signature_of(&d->img, member));
    bool is_field = is_field_token(d, member);
    signature_head head = is_field ? (signature_head){.header = cursor_u8(&c)} : signature_read_head(&c);
    if (!is_field)
        put_calling_convention(d, head.header);
    d->numbers_generics = true;
    put_type(d, &c);
    d->numbers_generics = false;
    put_char(d, ' ');
    put_owner_and_name(d, member);
    if (is_field)
        return;

    cursor arguments = cursor_at(instantiation, 1);
    if (instantiation.size)
        put_type_arguments(d, &arguments);
    else if (head.generic_count)
        buffer_printf(&d->out, "<[%u]>", head.generic_count);
    d->numbers_generics = true;
    put_parameter_types(d, &c, head.param_count);
    d->numbers_generics = false;
}

static void put_new_token(disassembler *d, md_token token)
{
    const image *img = &d->img;
    uint32_t row = token_row(token);
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
    case TABLE_TYPE_REF:
        put_class(d, token);
        break;
    case TABLE_TYPE_SPEC:
        put_type_spec(d, row);
        break;
    case TABLE_METHOD_SPEC:
        put_member(d, image_token(img, COLUMN_METHOD_SPEC_METHOD, row),
                   image_blob(img, COLUMN_METHOD_SPEC_INSTANTIATION, row));
        break;
    default:
        put_member(d, token, (byte_span){0});
    }
}

void put_token(disassembler *d, md_token token)
{
    if (!image_has_token(&d->img, token)) {
        report_damage(d, "the token 0x%08X names no row", token);
        return;
    }
    table_id table = token_table(token);
    if (!d->texts[table])
        d->texts[table] = ARENA_ARRAY(&d->arena, byte_span, d->img.row_counts[table] + 1);
    byte_span *text = &d->texts[table][token_row(token)];
    if (text->size) {
        buffer_add(&d->out, text->bytes, text->size);
        return;
    }
    if (!descend(d))
        return;
    size_t start = d->out.size;
    bool was_used = d->used_generic_scope;
    d->used_generic_scope = d->numbers_generics && table == TABLE_TYPE_SPEC;
    put_new_token(d, token);
    if (!d->used_generic_scope)
        *text = (byte_span){arena_copy(&d->arena, d->out.bytes + start, d->out.size - start),
                            (uint32_t)(d->out.size - start)};
    d->used_generic_scope |= was_used;
    d->depth--;
}

void put_any_token(disassembler *d, md_token token)
{
    if (!coded_index_encode(CODED_TYPE_DEF_OR_REF, token))
        put(d, is_field_token(d, token) ? "field " : "method ");
    put_token(d, token);
}

void put_call_site(disassembler *d, md_token signature)
{
    cursor c = cursor_over(image_blob(&d->img, COLUMN_STANDALONE_SIG_SIGNATURE, token_row(signature)));
    put_unnamed_method(d, &c, "");
}
