/* Follows XML 1.0, but checks nothing: what is ill-formed is passed over. */
#include "base/xml_tags.h"

#include "base/file.h"
#include "base/utf8.h"

#include <iconv.h>
#include <stdlib.h>

#define BLANKS " \t\r\n"

enum { LAST_CODE_POINT = 0x10FFFF };

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *as_utf8(arena *a, buffer *file)
{
    char *from = buffer_text(file);
    if (!starts_with(from, "\xFF\xFE") && !starts_with(from, "\xFE\xFF"))
        return from;
    size_t from_bytes = file->size, room_bytes = 2 * from_bytes;
    char *text = ARENA_ARRAY(a, char, room_bytes + 1), *to = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter != -1) {
        iconv(converter, &from, &from_bytes, &to, &room_bytes);
        iconv_close(converter);
    }
    return text;
}

/* The '>' of the markup that starts here, or NULL. */
static const char *end_of_markup(const char *at)
{
    static const char *const brackets[][2] = {{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}};
    for (size_t i = 0; i < COUNT_OF(brackets); i++) {
        if (starts_with(at, brackets[i][0])) {
            const char *end = strstr(at + strlen(brackets[i][0]), brackets[i][1]);
            return end ? strchr(end, '>') : NULL;
        }
    }
    while (at && (at = strpbrk(at + 1, ">\"'")) && *at != '>')
        at = strchr(at + 1, *at);
    return at;
}

bool xml_is_tag(const char *tag, const char *name)
{
    const char *end = tag + strcspn(tag, BLANKS "/"), *colon = memchr(tag, ':', (size_t)(end - tag));
    const char *start = (colon ? colon : tag) + 1;
    return start + strlen(name) == end && starts_with(start, name);
}

xml_tag_list xml_read_tags(arena *a, const char *path, const char *name)
{
    buffer file = {0};
    xml_tag_list tags = {0};
    const char *at = file_read(path, &file) ? strchr(as_utf8(a, &file), '<') : NULL;
    while (at) {
        const char *end = end_of_markup(at);
        const char *tag = end && !strchr("!?", at[1]) ? arena_copy_text(a, at, (size_t)(end - at)) : NULL;
        if (tag && (!name || xml_is_tag(tag, name)))
            VEC_PUSH(a, &tags, tag);
        at = end ? strchr(end, '<') : NULL;
    }
    buffer_free(&file);
    return tags;
}

/* Adds the character or the reference that starts `text`, and returns what follows it. */
static const char *add_character(buffer *out, const char *text)
{
    static const char *const entities[][2] = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (starts_with(text, entities[i][0])) {
            buffer_add_text(out, entities[i][1]);
            return text + strlen(entities[i][0]);
        }
    }
    if (starts_with(text, "&#")) {
        char *end;
        bool is_hex = text[2] == 'x';
        unsigned long code = strtoul(text + strlen("&#") + is_hex, &end, is_hex ? 16 : 10);
        if (*end == ';' && code && code <= LAST_CODE_POINT) {
            utf8_add(out, (uint32_t)code);
            return end + 1;
        }
    }
    buffer_add_u8(out, strchr(BLANKS, *text) ? ' ' : (uint8_t)*text);
    return text + 1;
}

static char *value_between(arena *a, const char *start, const char *end)
{
    buffer value = {0};
    while (start < end)
        start = add_character(&value, start);
    char *kept = arena_printf(a, "%s", buffer_text(&value));
    buffer_free(&value);
    return kept;
}

char *xml_attribute(arena *a, const char *tag, const char *name)
{
    const char *at = tag + strcspn(tag, BLANKS);
    for (const char *quote; (quote = strpbrk(at, "\"'"));) {
        const char *end = strchr(quote + 1, *quote), *key = at + strspn(at, BLANKS);
        if (!end)
            break;
        if (strcspn(key, BLANKS "=") == strlen(name) && starts_with(key, name))
            return value_between(a, quote + 1, end);
        at = end + 1;
    }
    return NULL;
}
