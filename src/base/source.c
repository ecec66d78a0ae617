#include "base/source.h"

#include "base/attempt.h"
#include "base/file.h"
#include "base/utf8.h"

#include <errno.h>
#include <iconv.h>

static const char *marked_encoding(const void *bytes, size_t size_bytes)
{
    static const struct {
        const char *mark;
        size_t size;
        const char *encoding;
    } marks[] = {{"\xFF\xFE\0\0", 4, "UTF-32"},
                 {"\0\0\xFE\xFF", 4, "UTF-32"},
                 {"\xFF\xFE", 2, "UTF-16"},
                 {"\xFE\xFF", 2, "UTF-16"},
                 {"\xEF\xBB\xBF", 3, "UTF-8"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (size_bytes >= marks[i].size && memcmp(bytes, marks[i].mark, marks[i].size) == 0)
            return marks[i].encoding;
    return NULL;
}

static bool convert_to_utf8(buffer *text, const char *encoding)
{
    buffer converted = {0};
    char *in = (char *)text->bytes;
    size_t in_left = text->size;
    size_t out_left = 4 * in_left;
    char *out = (char *)buffer_extend(&converted, out_left);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        buffer_free(&converted);
        return false;
    }
    iconv(converter, &in, &in_left, &out, &out_left);
    /* Flushes the converter, which may hold a letter back in case an accent follows. */
    iconv(converter, NULL, NULL, &out, &out_left);
    iconv_close(converter);
    converted.size -= out_left;
    buffer_free(text);
    *text = converted;
    errno = EILSEQ;
    return !in_left;
}

/* A large text that needs no conversion is used where it lies. Others are copied, which is safe from an editor that
 * rewrites the file meanwhile. */
static bool map_source(source_file *file, const char *path)
{
    enum { LEAST_MAPPED_BYTES = 4 << 20 };
    *file = (source_file){.path = path, .is_mapped = true, .counted = {1, 1}};
    file->text = file_map(path, LEAST_MAPPED_BYTES, SOURCE_PADDING_BYTES, &file->size);
    if (!file->text)
        return false;
    bool is_marked = marked_encoding(file->text, file->size);
    if (is_marked)
        source_close(file);
    return !is_marked;
}

bool source_open(source_file *file, const char *path, const char *encoding)
{
    if (!encoding && map_source(file, path))
        return true;
    buffer text = {0};
    bool is_read = file_read(path, &text);
    const char *marked = marked_encoding(text.bytes, text.size);
    if (marked)
        encoding = marked;
    if (is_read && encoding && strcasecmp(encoding, "UTF-8") != 0)
        is_read = convert_to_utf8(&text, encoding);
    else if (marked)
        memmove(text.bytes, text.bytes + 3, text.size -= 3);

    *file = (source_file){.path = path, .size = text.size, .counted = {1, 1}};
    buffer_add_zeros(&text, SOURCE_PADDING_BYTES);
    file->text = (char *)text.bytes;
    return is_read;
}

source_file source_of_text(const char *path, const char *text)
{
    size_t size = strlen(text);
    attempt_note_input(size);
    char *copy = memcpy(memory_allocate(size + SOURCE_PADDING_BYTES, 1), text, size + 1);
    return (source_file){.path = path, .text = copy, .size = size, .counted = {1, 1}};
}

void source_close(source_file *file)
{
    if (file->is_mapped)
        file_unmap(file->text, file->size + SOURCE_PADDING_BYTES);
    else
        memory_free(file->text);
}

static bool ends_line(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

source_position source_locate(source_file *file, const char *at)
{
    const char *from = file->text + file->counted_bytes;
    source_position position = file->counted;
    if (at < from) { /* go back to the start of its line */
        for (; from > at || (from > file->text && !ends_line(from - 1)); from--)
            position.line -= ends_line(from - 1);
        position.column = 1;
    }
    for (; from < at; from++) {
        if (ends_line(from))
            position = (source_position){position.line + 1, 1};
        else
            position.column += !utf8_is_continuation(*from);
    }
    file->counted_bytes = (size_t)(at - file->text);
    return file->counted = position;
}
