/* A parse gives one run of bytes, so that it can be sent from ilk to ilk32: the tags, an empty string, and then a
 * string that describes the fault, which is empty if there is none. */
#include "base/xml_tags.h"

#include "base/file.h"
#include "base/sibling.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdlib.h>

static void add_string(buffer *out, const char *text)
{
    buffer_add(out, text, strlen(text) + 1);
}

static const char *next_string(const char *text)
{
    return text + strlen(text) + 1;
}

#ifdef __x86_64__

#include "base/lazy_library.h"

#include <expat.h>
#include <iconv.h>
#include <limits.h>

#define EXPAT_FILE_NAME "libexpat.so.1"
#define EXPAT_FUNCTIONS(X)           \
    X(XML_ParserCreate)              \
    X(XML_ParserFree)                \
    X(XML_SetUserData)               \
    X(XML_SetStartElementHandler)    \
    X(XML_SetUnknownEncodingHandler) \
    X(XML_Parse)                     \
    X(XML_GetErrorCode)              \
    X(XML_ErrorString)               \
    X(XML_GetCurrentLineNumber)

static struct {
    EXPAT_FUNCTIONS(LAZY_POINTER)
} expat;
static lazy_library expat_library = LAZY_LIBRARY(EXPAT_FILE_NAME, EXPAT_FUNCTIONS, &expat);

static void add_tag(void *out, const char *name, const char **attributes)
{
    add_string(out, name);
    for (; *attributes; attributes++)
        add_string(out, *attributes);
    add_string(out, "");
}

/* Expat knows only Unicode and Latin-1. This teaches it any encoding of single bytes, such as Windows-1252. */
static int describe_encoding(void *context, const char *name, XML_Encoding *encoding)
{
    (void)context;
    iconv_t converter = iconv_open("UTF-32LE", name);
    if ((intptr_t)converter == -1)
        return XML_STATUS_ERROR;
    for (size_t i = 0; i < COUNT_OF(encoding->map); i++) {
        char byte = (char)i, *from = &byte, *to = (char *)&encoding->map[i];
        size_t from_bytes = 1, room_bytes = sizeof encoding->map[i];
        encoding->map[i] = -1;
        iconv(converter, &from, &from_bytes, &to, &room_bytes);
        iconv(converter, NULL, NULL, &to,
              &room_bytes); /* A converter may hold a letter back, in case an accent follows. */
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

static void parse(const buffer *file, buffer *out)
{
    if (!lazy_library_load(&expat_library)) {
        add_string(out, "");
        add_string(out, "it is ignored, because reading it needs " EXPAT_FILE_NAME);
        return;
    }
    XML_Parser parser = expat.XML_ParserCreate(NULL);
    if (!parser)
        memory_exhausted();
    expat.XML_SetUserData(parser, out);
    expat.XML_SetStartElementHandler(parser, add_tag);
    expat.XML_SetUnknownEncodingHandler(parser, describe_encoding, NULL);
    int size_bytes = file->size < INT_MAX ? (int)file->size : INT_MAX;
    bool is_well_formed = expat.XML_Parse(parser, (const char *)file->bytes, size_bytes, true) == XML_STATUS_OK;
    add_string(out, "");
    if (!is_well_formed)
        buffer_printf(out, "line %lu: %s; the rest of the file is ignored", expat.XML_GetCurrentLineNumber(parser),
                      expat.XML_ErrorString(expat.XML_GetErrorCode(parser)));
    add_string(out, "");
    expat.XML_ParserFree(parser);
}

#else

static void parse(const buffer *file, buffer *out)
{
    sibling ilk = {.arguments = {XML_SERVICE_OPTION}};
    sibling_message answer = {0};
    if (sibling_ask(&ilk, 0, file->bytes, file->size, &answer)) {
        buffer_add(out, answer.content.bytes, answer.content.size);
    } else {
        add_string(out, "");
        add_string(out, "it is ignored, because reading it needs the program ilk beside ilk32");
    }
    sibling_dismiss(&ilk);
    buffer_free(&answer.content);
}

#endif

static void answer_sibling(const void *context, const sibling_message *question, sibling_message *answer)
{
    (void)context;
    parse(&question->content, &answer->content);
}

void xml_serve_sibling(void)
{
    sibling_serve(answer_sibling, NULL);
}

/* A file is consulted for each assembly or import that a program binds, so each distinct content is parsed only once.
 */
typedef struct parsed_file {
    const struct parsed_file *next;
    size_t size_bytes;
    char bytes[]; /* the file's, and then those of its parse */
} parsed_file;

static _Atomic(const parsed_file *) parsed_files;

static const char *find_parse(const buffer *file)
{
    for (const parsed_file *known = parsed_files; known; known = known->next)
        if (known->size_bytes == file->size && memcmp(known->bytes, file->bytes, file->size) == 0)
            return known->bytes + known->size_bytes;
    return NULL;
}

static const char *add_parse(const buffer *file)
{
    buffer parsed = {0};
    parse(file, &parsed);
    /* This outlives the current attempt (attempt.h), which would free what memory_allocate gives. */
    parsed_file *added = malloc(sizeof *added + file->size + parsed.size);
    if (!added)
        memory_exhausted();
    *added = (parsed_file){parsed_files, file->size};
    memcpy(mempcpy(added->bytes, file->bytes, file->size), buffer_text(&parsed), parsed.size);
    buffer_free(&parsed);
    while (!atomic_compare_exchange_weak(&parsed_files, &added->next, added))
        continue;
    return added->bytes + added->size_bytes;
}

/* A search of the bytes misses a word that is in UTF-16, holds a character reference, or is not ASCII. */
static bool may_mention(buffer *file, const char *word)
{
    const char *text = buffer_text(file);
    bool is_ascii = true;
    for (const char *at = word; *at; at++)
        is_ascii = is_ascii && isascii(*at);
    return strcasestr(text, word) || strlen(text) < file->size || strchr(text, '&') || !is_ascii;
}

static const char *next_tag(const char *tag)
{
    const char *key = next_string(tag);
    while (*key)
        key = next_string(next_string(key));
    return next_string(key);
}

xml_tag_list xml_read_tags(arena *a, const char *path, const char *word)
{
    buffer file = {0};
    xml_tag_list tags = {0};
    if (file_read(path, &file) && file.size && may_mention(&file, word)) {
        const char *known = find_parse(&file), *tag = known ? known : add_parse(&file);
        for (; *tag; tag = next_tag(tag))
            VEC_PUSH(a, &tags, tag);
        const char *fault = next_string(tag);
        if (*fault && !known)
            (void)fprintf(stderr, "%s: warning: %s\n", path, fault);
    }
    buffer_free(&file);
    return tags;
}

bool xml_is_tag(const char *tag, const char *name)
{
    const char *colon = strchr(tag, ':');
    return strcmp(colon ? colon + 1 : tag, name) == 0;
}

char *xml_attribute(arena *a, const char *tag, const char *name)
{
    for (const char *key = next_string(tag); *key; key = next_string(next_string(key)))
        if (strcmp(key, name) == 0)
            return arena_printf(a, "%s", next_string(key));
    return NULL;
}
