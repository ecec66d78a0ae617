#include "base/xml_tags.h"

#include "base/file.h"

bool xml_is_tag(const char *tag, const char *name)
{
    return strncmp(tag + 1, name, strlen(name)) == 0 && strchr(" \t\r\n/>", tag[1 + strlen(name)]);
}

xml_tag_list xml_read_tags(arena *a, const char *path, const char *name)
{
    buffer text = {0};
    xml_tag_list tags = {0};
    const char *at = file_read(path, &text) ? strchr(buffer_text(&text), '<') : NULL;
    while (at) {
        const char *end = strstr(at, strncmp(at, "<!--", strlen("<!--")) == 0 ? "-->" : ">");
        if (end && (!name || xml_is_tag(at, name)))
            VEC_PUSH(a, &tags, arena_copy_text(a, at, (size_t)(end - at)));
        at = end ? strchr(end, '<') : NULL;
    }
    buffer_free(&text);
    return tags;
}

char *xml_attribute(arena *a, const char *tag, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = strstr(tag, name); at; at = strstr(at + 1, name)) {
        const char *quote = at + length + 1;
        if (at == tag || !strchr(" \t\r\n", at[-1]) || at[length] != '=' || (*quote != '"' && *quote != '\''))
            continue;
        return arena_copy_text(a, quote + 1, (size_t)(strchrnul(quote + 1, *quote) - quote - 1));
    }
    return NULL;
}
