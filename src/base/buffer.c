#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_grow(buffer *b, size_t extra_bytes)
{
    enum { SPARE_BYTES = 128 };
    if (extra_bytes > PTRDIFF_MAX / 2 - b->size)
        memory_exhausted();
    size_t needed = b->size + extra_bytes + SPARE_BYTES;
    b->capacity = b->capacity * 2 > needed ? b->capacity * 2 : needed;
    b->bytes = memory_resize(b->bytes, b->capacity, 1);
}

void buffer_vprintf(buffer *b, const char *format, va_list arguments)
{
    /* The text is made elsewhere first, since an argument may point into the buffer. */
    char short_text[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(short_text, sizeof short_text, format, again);
    va_end(again);
    if (length < 0)
        memory_exhausted();
    if ((size_t)length < sizeof short_text) {
        buffer_add(b, short_text, (size_t)length);
        return;
    }
    char *text = memory_resize(NULL, (size_t)length + 1, 1);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    buffer_add(b, text, (size_t)length);
    memory_free(text);
}

void buffer_printf(buffer *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(b, format, arguments);
    va_end(arguments);
}

void buffer_add_decimal(buffer *b, int64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do
        digits[--start] = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (value < 0)
        buffer_add_u8(b, '-');
    buffer_add(b, digits + start, sizeof digits - start);
}

void buffer_add_float(buffer *b, double value, bool is_float32)
{
    char text[40];
    for (int digits = is_float32 ? 6 : 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_float32 ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    buffer_add_text(b, text);
    buffer_add_text(b, strpbrk(text, ".e") ? "" : ".0");
}

char *buffer_text(buffer *b)
{
    buffer_add_u8(b, '\0');
    b->size--;
    return (char *)b->bytes;
}

void buffer_free(buffer *b)
{
    memory_free(b->bytes);
    *b = (buffer){0};
}

char *take_text(arena *a, buffer *text)
{
    char *kept = arena_copy_text(a, buffer_text(text), text->size);
    buffer_free(text);
    return kept;
}
