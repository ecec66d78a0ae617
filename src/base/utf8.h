/* Single characters in UTF-8. */
#ifndef ILK_BASE_UTF8_H
#define ILK_BASE_UTF8_H

#include "base/buffer.h"

/* Decodes the character that starts NUL-terminated `text`, and returns its length: 0 if it is not valid UTF-8. */
uint32_t utf8_decode(const char *text, uint32_t *code_point);
void utf8_add(buffer *out, uint32_t code_point);

static inline bool utf8_is_continuation(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

static inline bool is_surrogate(uint32_t code_point)
{
    return code_point - 0xD800 < 0x800;
}

/* Whether it is a C0 or C1 control character, or a mark that changes the direction of the text after it. */
static inline bool is_control(uint32_t code_point)
{
    return code_point < ' ' || (code_point >= 0x7F && code_point < 0xA0) ||
           (code_point >= 0x202A && code_point <= 0x202E) || (code_point >= 0x2066 && code_point <= 0x2069);
}

/* Whether a character beyond ASCII is blank or has no width. Text that is pasted from a web page often has these. */
bool is_wide_space(uint32_t code_point);

#endif
