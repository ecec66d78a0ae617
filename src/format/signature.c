#include "format/signature.h"

static void add_in_width(buffer *out, uint32_t value, uint32_t width)
{
    if (width == 1)
        buffer_add_u8(out, value & 0x7F);
    else if (width == 2)
        buffer_add_u16(out, __builtin_bswap16(0x8000 | (value & 0x3FFF)));
    else
        buffer_add_u32(out, __builtin_bswap32(0xC0000000 | (value & COMPRESSED_MAX)));
}

void buffer_add_wide_compressed(buffer *out, uint32_t value)
{
    add_in_width(out, value, value < 0x4000 ? 2 : 4);
}

void buffer_add_compressed_signed(buffer *out, int32_t value)
{
    int32_t magnitude = value < 0 ? ~value : value;
    add_in_width(out, (uint32_t)value << 1 | (value < 0), magnitude < 1 << 6 ? 1 : magnitude < 1 << 13 ? 2 : 4);
}

uint32_t element_fixed_size(element_type type)
{
    static const uint8_t sizes[] = {[ELEMENT_BOOLEAN] = 1, [ELEMENT_CHAR] = 2, [ELEMENT_I1] = 1, [ELEMENT_U1] = 1,
                                    [ELEMENT_I2] = 2,      [ELEMENT_U2] = 2,   [ELEMENT_I4] = 4, [ELEMENT_U4] = 4,
                                    [ELEMENT_I8] = 8,      [ELEMENT_U8] = 8,   [ELEMENT_R4] = 4, [ELEMENT_R8] = 8};
    return type < COUNT_OF(sizes) ? sizes[type] : 0;
}

void signature_skip_modifiers(cursor *c)
{
    while (cursor_peek(c) == ELEMENT_CMOD_REQD || cursor_peek(c) == ELEMENT_CMOD_OPT) {
        cursor_u8(c);
        cursor_compressed(c);
    }
}

signature_head signature_read_head(cursor *c)
{
    signature_head head = {.header = cursor_u8(c)};
    if (head.header & SIGNATURE_GENERIC)
        head.generic_count = cursor_compressed(c);
    head.param_count = cursor_compressed(c);
    return head;
}

call_effect signature_call_effect(byte_span signature)
{
    cursor c = cursor_over(signature);
    signature_head head = signature_read_head(&c);
    signature_skip_modifiers(&c);
    bool has_hidden_this = (head.header & (SIGNATURE_HAS_THIS | SIGNATURE_EXPLICIT_THIS)) == SIGNATURE_HAS_THIS;
    return (call_effect){head.param_count + has_hidden_this, has_hidden_this, cursor_peek(&c) != ELEMENT_VOID};
}

/* A walk over a signature. If it has an output, then each time that it meets something to replace, it first copies the
 * bytes that it has passed. */
typedef struct walk {
    cursor *c;
    buffer *out;
    const uint8_t *copied_to;
    token_mapper mapper;                /* zeroed if tokens stay */
    const generic_arguments *arguments; /* NULL if generic parameters stay */
} walk;

static void walk_token(walk *w)
{
    const uint8_t *start = w->c->at;
    md_token token = cursor_type_token(w->c);
    if (!w->mapper.map || w->c->failed)
        return;
    buffer_add(w->out, w->copied_to, (size_t)(start - w->copied_to));
    buffer_add_type_token(w->out, w->mapper.map(w->mapper.context, token));
    w->copied_to = w->c->at;
}

/* The cursor has just passed the ELEMENT_VAR or ELEMENT_MVAR. */
static void walk_generic_parameter(walk *w)
{
    const uint8_t *start = w->c->at - 1;
    uint32_t number = cursor_compressed(w->c);
    if (!w->arguments || w->c->failed)
        return;
    cursor arguments = cursor_over(*start == ELEMENT_VAR ? w->arguments->of_class : w->arguments->of_method);
    for (; number > 0 && arguments.left; number--)
        signature_skip_type(&arguments);
    if (!arguments.left)
        return;
    const uint8_t *argument = arguments.at;
    signature_skip_type(&arguments);
    if (arguments.failed) {
        cursor_fail(w->c);
        return;
    }
    buffer_add(w->out, w->copied_to, (size_t)(start - w->copied_to));
    buffer_add(w->out, argument, (size_t)(arguments.at - argument));
    w->copied_to = w->c->at;
}

static void skip_numbers(cursor *c)
{
    for (uint32_t left = cursor_compressed(c); left > 0 && !c->failed; left--)
        cursor_compressed(c);
}

static void walk_type(walk *w, uint32_t depth);

static void walk_types(walk *w, uint32_t count, uint32_t depth)
{
    for (; count > 0 && !w->c->failed; count--)
        walk_type(w, depth);
}

static void walk_signature(walk *w, uint32_t depth)
{
    uint8_t kind = cursor_peek(w->c) & SIGNATURE_KIND_MASK;
    if (kind == SIGNATURE_FIELD) {
        cursor_u8(w->c);
        walk_type(w, depth);
        return;
    }
    bool has_result = kind != SIGNATURE_LOCALS && kind != SIGNATURE_INSTANTIATION;
    walk_types(w, signature_read_head(w->c).param_count + has_result, depth);
}

static void walk_type(walk *w, uint32_t depth)
{
    if (depth > SIGNATURE_MAX_DEPTH)
        cursor_fail(w->c);
    for (;;) {
        switch (cursor_u8(w->c)) {
        case ELEMENT_CMOD_REQD:
        case ELEMENT_CMOD_OPT:
            walk_token(w);
            continue;
        case ELEMENT_PTR:
        case ELEMENT_BYREF:
        case ELEMENT_SZARRAY:
        case ELEMENT_PINNED:
        case ELEMENT_SENTINEL:
            continue;
        case ELEMENT_CLASS:
        case ELEMENT_VALUETYPE:
            walk_token(w);
            return;
        case ELEMENT_VAR:
        case ELEMENT_MVAR:
            walk_generic_parameter(w);
            return;
        case ELEMENT_ARRAY:
            walk_type(w, depth + 1);
            cursor_compressed(w->c);
            skip_numbers(w->c);
            skip_numbers(w->c);
            return;
        case ELEMENT_GENERICINST:
            walk_type(w, depth + 1);
            walk_types(w, cursor_compressed(w->c), depth + 1);
            return;
        case ELEMENT_FNPTR:
            walk_signature(w, depth + 1);
            return;
        default:
            return;
        }
    }
}

void signature_skip_type(cursor *c)
{
    walk_type(&(walk){.c = c}, 0);
}

void signature_map_tokens(buffer *out, byte_span signature, bool is_type, token_mapper mapper)
{
    if (!signature.size)
        return;
    cursor c = cursor_over(signature);
    walk w = {&c, out, signature.bytes, mapper, NULL};
    if (is_type)
        walk_type(&w, 0);
    else
        walk_signature(&w, 0);
    buffer_add(out, w.copied_to, (size_t)(signature.bytes + signature.size - w.copied_to));
}

void signature_substitute(buffer *out, cursor *c, generic_arguments arguments)
{
    walk w = {.c = c, .out = out, .copied_to = c->at, .arguments = &arguments};
    walk_type(&w, 0);
    if (!c->failed)
        buffer_add(out, w.copied_to, (size_t)(c->at - w.copied_to));
}
