/* Making strings, converting them to and from UTF-8, and interning them. */
#include "base/hash.h"
#include "base/utf8.h"
#include "format/image.h"
#include "types/dynamic.h"
#include "vm/portable.h"

enum {
    REPLACEMENT = 0xFFFD,
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATES_END = 0xE000,
    SUPPLEMENTARY = 0x10000,
    UTF8_LIMIT_BYTES = 4,
};

static const rt_descriptor *string_descriptor(void)
{
    return rt_core_type(vm_world, RT_CORE_STRING)->descriptor;
}

static rt_string *new_string(size_t length)
{
    if (length > INT32_MAX)
        vm_throw_out_of_memory();
    return (rt_string *)vm_new_szarray(string_descriptor(), (intptr_t)length);
}

rt_string *vm_new_string(int32_t length)
{
    return new_string((size_t)length);
}

rt_string *vm_string_from_utf16(const uint16_t *chars, size_t length)
{
    rt_string *string = new_string(length);
    if (length)
        memcpy(string->chars, chars, length * sizeof *chars);
    return string;
}

static uint32_t decode_utf8(const uint8_t **at, const uint8_t *end)
{
    uint32_t code = **at;
    uint32_t length = 1;
    if (code >= 0x80) {
        char next[UTF8_LIMIT_BYTES + 1] = {0};
        memcpy(next, *at, end - *at < UTF8_LIMIT_BYTES ? (size_t)(end - *at) : UTF8_LIMIT_BYTES);
        length = utf8_decode(next, &code);
    }
    *at += length ? length : 1;
    return length ? code : REPLACEMENT;
}

rt_string *vm_string_from_utf8(const char *bytes, size_t size_bytes)
{
    const uint8_t *start = (const uint8_t *)(size_bytes ? bytes : ""), *end = start + size_bytes;
    size_t length = 0;
    for (const uint8_t *at = start; at < end;)
        length += decode_utf8(&at, end) < SUPPLEMENTARY ? 1 : 2;

    rt_string *string = new_string(length);
    uint16_t *out = string->chars;
    for (const uint8_t *at = start; at < end;) {
        uint32_t code = decode_utf8(&at, end);
        if (code >= SUPPLEMENTARY) {
            *out++ = (uint16_t)(HIGH_SURROGATES + ((code - SUPPLEMENTARY) >> 10));
            code = LOW_SURROGATES + (code & 0x3FF);
        }
        *out++ = (uint16_t)code;
    }
    return string;
}

rt_string *vm_string_from_text(const char *text)
{
    return text ? vm_string_from_utf8(text, strlen(text)) : NULL;
}

static uint32_t decode_utf16(const rt_string *string, int32_t *index)
{
    uint32_t unit = string->chars[(*index)++];
    if (!is_surrogate(unit))
        return unit;
    uint32_t next = string->chars[*index];
    if (unit >= LOW_SURROGATES || next < LOW_SURROGATES || next >= SURROGATES_END)
        return REPLACEMENT;
    ++*index;
    return SUPPLEMENTARY + ((unit - HIGH_SURROGATES) << 10) + (next - LOW_SURROGATES);
}

char *vm_print_string(buffer *out, const rt_string *string)
{
    for (int32_t index = 0; index < string->length;) {
        const uint16_t *ascii = string->chars + index;
        while (index < string->length && string->chars[index] < 0x80)
            index++;
        size_t count = (size_t)(string->chars + index - ascii);
        uint8_t *bytes = count ? buffer_extend(out, count) : NULL;
        for (size_t i = 0; i < count; i++)
            bytes[i] = (uint8_t)ascii[i];
        if (index < string->length)
            utf8_add(out, decode_utf16(string, &index));
    }
    return buffer_text(out);
}

char *vm_string_to_text(const rt_string *string)
{
    if (!string)
        return NULL;
    /* With room for the worst case, the buffer never grows, and so can borrow the array's memory. */
    size_t capacity = (size_t)string->length * VM_UTF8_BYTES_PER_CHAR + 2;
    return vm_print_string(&(buffer){.bytes = vm_new_bytes(capacity), .capacity = capacity}, string);
}

/* Under the world's lock. */
static VEC(rt_string *) interned_strings;
static hash_table interned;

/* `units` need not be aligned. */
static rt_string *find_interned(const void *units, size_t length, bool may_add)
{
    RT_LOCK_SCOPE(vm_world);
    size_t size_bytes = length * sizeof(uint16_t);
    uint32_t hash = hash_bytes(0, units, size_bytes);
    HASH_EACH_MATCH (probe, &interned, hash) {
        rt_string *known = interned_strings.items[probe.index];
        if ((size_t)known->length == length && memcmp(known->chars, units, size_bytes) == 0)
            return known;
    }
    if (!may_add)
        return NULL;
    rt_string *string = (rt_string *)gc_allocate_immortal(&string_descriptor()->gc, (int32_t)length);
    if (!string)
        return NULL;
    memcpy(string->chars, units, size_bytes);
    hash_insert(NULL, &interned, hash, interned_strings.count);
    VEC_PUSH(NULL, &interned_strings, string);
    return string;
}

static rt_string *intern(const void *units, size_t length)
{
    rt_string *string = find_interned(units, length, true);
    if (!string)
        memory_exhausted();
    return string;
}

rt_string *vm_intern_utf16(const uint16_t *chars, size_t length)
{
    return intern(chars, length);
}

rt_string *vm_intern(rt_string *string)
{
    rt_string *kept = find_interned(string->chars, (size_t)string->length, true);
    if (!kept)
        vm_throw_out_of_memory();
    return kept;
}

rt_string *vm_find_interned(const rt_string *string)
{
    return find_interned(string->chars, (size_t)string->length, false);
}

rt_string *vm_literal(const rt_body *body, uint32_t token)
{
    if (body->handles) {
        const rt_handle *handle = rt_resolve_handle(body, token);
        if (handle && handle->literal)
            return handle->literal;
    } else {
        byte_span units = image_user_string(body->method->owner->assembly->image, token);
        if (units.bytes)
            return intern(units.bytes, units.size / sizeof(uint16_t));
    }
    rt_fail(RT_BAD_IMAGE, "in %s, the token 0x%08x is not a string", rt_method_name(body->method).text, token);
    return NULL;
}
