#include "base/json.h"

#include "base/utf8.h"

#include <inttypes.h>

/* "</" would end a script element, and "<!" could keep it from ending. */
static bool is_markup(const char *text)
{
    return text[0] == '<' && (text[1] == '/' || text[1] == '!');
}

void json_add_string(buffer *out, const char *text)
{
    if (!text) {
        buffer_add_text(out, "null");
        return;
    }
    buffer_add_u8(out, '"');
    while (*text) {
        uint32_t character = (uint8_t)*text, length = character < 0x80 ? 1 : utf8_decode(text, &character);
        if (!length)
            buffer_add_text(out, "\\ufffd");
        else if (character == '"' || character == '\\' || character == '\n')
            buffer_printf(out, "\\%c", character == '\n' ? 'n' : *text);
        else if (is_control(character) || is_markup(text))
            buffer_printf(out, "\\u%04x", character);
        else if (length == 1)
            buffer_add_u8(out, (uint8_t)*text);
        else
            buffer_add(out, text, length);
        text += length ? length : 1;
    }
    buffer_add_u8(out, '"');
}

void json_next_item(buffer *out)
{
    if (out->size && !strchr("[{", out->bytes[out->size - 1]))
        buffer_add_text(out, ", ");
}

void json_add_key(buffer *out, const char *key)
{
    json_next_item(out);
    json_add_string(out, key);
    buffer_add_text(out, ": ");
}

void json_open_object(buffer *out)
{
    json_next_item(out);
    buffer_add_u8(out, '{');
}

void json_open_member(buffer *out, const char *key, const char *opening)
{
    json_add_key(out, key);
    buffer_add_text(out, opening);
}

void json_string_member(buffer *out, const char *key, const char *text)
{
    json_add_key(out, key);
    json_add_string(out, text);
}

void json_number_member(buffer *out, const char *key, uint64_t number)
{
    json_add_key(out, key);
    buffer_printf(out, "%" PRIu64, number);
}

void json_bool_member(buffer *out, const char *key, bool value)
{
    json_add_key(out, key);
    buffer_add_text(out, value ? "true" : "false");
}
