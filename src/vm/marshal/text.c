/* The conversions of strings and StringBuilders. */
#include "base/utf8.h"
#include "vm/marshal/bstr.h"
#include "vm/marshal/conversions.h"

#include <stdlib.h>

enum { TERMINATOR_BYTES = sizeof(uint16_t) };

static size_t unit_bytes(const conversion *c)
{
    return c->is_wide ? sizeof(uint16_t) : sizeof(char);
}

/* A string's bytes in C's encoding. They lie in managed memory, and a terminator follows them. */
static byte_span encoded(const conversion *c, const rt_string *string)
{
    if (c->is_wide)
        return (byte_span){(const uint8_t *)string->chars, (size_t)string->length * sizeof *string->chars};
    size_t capacity = (size_t)string->length * VM_UTF8_BYTES_PER_CHAR + TERMINATOR_BYTES;
    buffer text = {.bytes = vm_new_bytes(capacity), .capacity = capacity};
    vm_print_string(&text, string);
    return (byte_span){text.bytes, text.size};
}

static rt_string *decoded(const conversion *c, const void *text, size_t size_bytes)
{
    if (!c->is_wide)
        return vm_string_from_utf8(text, size_bytes);
    rt_string *string = vm_new_string((int32_t)(size_bytes / sizeof(uint16_t)));
    memcpy(string->chars, text, (size_t)string->length * sizeof(uint16_t));
    return string;
}

/* Decodes text up to its terminator, or at most `limit_bytes`. */
static rt_string *decoded_within(const conversion *c, const uint8_t *text, size_t limit_bytes)
{
    size_t size_bytes = c->is_wide ? 0 : strnlen((const char *)text, limit_bytes);
    while (c->is_wide && size_bytes + 1 < limit_bytes && load_u16(text + size_bytes))
        size_bytes += sizeof(uint16_t);
    return decoded(c, text, size_bytes);
}

/* `block` is zeroed, and has room for a header, the text and a terminator. */
static void *fill_bstr(uint8_t *block, const void *text, size_t size_bytes)
{
    uint8_t *start = block + conversion_policy()->bstr_header_bytes;
    memcpy(start - sizeof(uint32_t), &(uint32_t){(uint32_t)size_bytes}, sizeof(uint32_t));
    return memcpy(start, text, size_bytes);
}

static size_t bstr_block_bytes(size_t size_bytes)
{
    return conversion_policy()->bstr_header_bytes + size_bytes + TERMINATOR_BYTES;
}

void *marshal_new_bstr(const void *text, size_t size_bytes)
{
    return fill_bstr(conversion_allocate(bstr_block_bytes(size_bytes)), text, size_bytes);
}

/* Blocks from malloc are aligned, so rounding down finds the block's start whatever size its header has. */
void marshal_free_bstr(void *text)
{
    if (text)
        free((void *)(((uintptr_t)text - sizeof(uint32_t)) & -(uintptr_t)sizeof(uint64_t)));
}

void *conversion_lend_string(const rt_string *string, const conversion *c)
{
    if (!string)
        return NULL;
    byte_span text = encoded(c, string);
    return c->is_counted ? fill_bstr(vm_new_bytes(bstr_block_bytes(text.size)), text.bytes, text.size)
                         : (void *)text.bytes;
}

static void write_string(const conversion *c, const void *managed, void *native, UNUSED conversion_state *state)
{
    void *copy = NULL;
    if (object_in(managed)) {
        byte_span text = encoded(c, (const rt_string *)object_in(managed));
        copy = c->is_counted ? marshal_new_bstr(text.bytes, text.size)
                             : memcpy(conversion_allocate(text.size + TERMINATOR_BYTES), text.bytes, text.size);
    }
    store_pointer(native, copy);
}

static void read_string(const conversion *c, void *managed, const void *native, UNUSED conversion_state *state)
{
    const uint8_t *text = load_pointer(native);
    rt_string *string = !text           ? NULL
                        : c->is_counted ? decoded(c, text, load_u32(text - sizeof(uint32_t)))
                                        : decoded_within(c, text, PTRDIFF_MAX);
    gc_store(managed, (gc_object *)string);
}

static void release_string(const conversion *c, void *native, conversion_state *state)
{
    if (c->is_counted)
        marshal_free_bstr(take_pointer(native));
    else if (!c->is_wide || !state->keeps_wide_fields)
        free(take_pointer(native));
}

const conversion_methods string_methods = {.write = write_string, .read = read_string, .release = release_string};

/* Text that is too long is cut between two characters, and still gets its terminator. */
static void write_inline_string(const conversion *c, const void *managed, void *native, UNUSED conversion_state *state)
{
    memset(native, 0, c->in_c.size_bytes);
    if (!object_in(managed) || !c->in_c.size_bytes)
        return;
    byte_span text = encoded(c, (const rt_string *)object_in(managed));
    size_t room_bytes = c->in_c.size_bytes - unit_bytes(c), kept = text.size < room_bytes ? text.size : room_bytes;
    while (!c->is_wide && kept > 0 && utf8_is_continuation((char)text.bytes[kept]))
        kept--;
    memcpy(native, text.bytes, kept);
}

static void read_inline_string(const conversion *c, void *managed, const void *native, UNUSED conversion_state *state)
{
    gc_store(managed, (gc_object *)decoded_within(c, native, c->in_c.size_bytes));
}

const conversion_methods inline_string_methods = {.write = write_inline_string, .read = read_inline_string};

/* Leaves room for the builder's capacity in the widest characters, for C's terminator, and for a spare terminator. */
static size_t measure_builder(const conversion *c, gc_object *builder, UNUSED conversion_state *state)
{
    size_t capacity = (size_t)vm_library.marshalling->builder_capacity(builder);
    return (capacity + 2) * (c->is_wide ? sizeof(uint16_t) : VM_UTF8_BYTES_PER_CHAR);
}

static gc_object *create_builder(UNUSED const conversion *c, UNUSED conversion_state *state)
{
    return vm_library.marshalling->new_builder();
}

/* C may have passed a read-only constant that the callback left unchanged, so only the bytes that differ are stored. */
static void write_builder(const conversion *c, gc_object *builder, void *contents, conversion_state *state)
{
    byte_span text = encoded(c, vm_library.marshalling->builder_text(builder));
    size_t size_bytes = text.size + unit_bytes(c);
    if (state->capacity_bytes && size_bytes > state->capacity_bytes)
        vm_throw_new("System.InvalidOperationException", "A StringBuilder grew while it was being marshalled.");
    uint8_t *bytes = contents;
    for (size_t i = 0; i < size_bytes; i++)
        if (bytes[i] != text.bytes[i])
            bytes[i] = text.bytes[i];
}

static void read_builder(const conversion *c, gc_object *builder, const void *contents, conversion_state *state)
{
    size_t limit_bytes = state->capacity_bytes ? state->capacity_bytes : PTRDIFF_MAX;
    vm_library.marshalling->set_builder_text(builder, decoded_within(c, contents, limit_bytes));
}

const conversion_methods builder_methods = {
    conversion_write_pointer, conversion_read_pointer, conversion_release_pointer,
    &(const contents_methods){measure_builder, create_builder, write_builder, read_builder, NULL}};
