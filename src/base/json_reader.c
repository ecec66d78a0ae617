#include "base/json_reader.h"

#include "base/file.h"
#include "base/lazy_library.h"

#include <errno.h>
#include <json-c/json_object.h>
#include <json-c/json_tokener.h>
#include <json-c/linkhash.h>
#include <math.h>

#define JSON_C_FILE "libjson-c.so.5"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* clang-format off */
#define JSON_C_FUNCTIONS(X)       \
    X(json_tokener_new_ex)        \
    X(json_tokener_parse_ex)      \
    X(json_tokener_get_error)     \
    X(json_tokener_error_desc)    \
    X(json_tokener_get_parse_end) \
    X(json_tokener_free)          \
    X(json_object_put)            \
    X(json_object_get_type)       \
    X(json_object_get_string)     \
    X(json_object_get_double)     \
    X(json_object_get_object)     \
    X(json_object_array_length)   \
    X(json_object_array_get_idx)
/* clang-format on */

static struct {
    JSON_C_FUNCTIONS(LAZY_POINTER)
} json_c;
static lazy_library json_c_library = LAZY_LIBRARY(JSON_C_FILE, JSON_C_FUNCTIONS, &json_c);

enum { DEEPEST_NESTING = 200 };

static json_value convert(arena *a, json_object *from);

static json_value convert_array(arena *a, const json_object *from)
{
    size_t count = json_c.json_object_array_length(from);
    json_value *items = ARENA_ARRAY(a, json_value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = convert(a, json_c.json_object_array_get_idx(from, i));
    return (json_value){.kind = JSON_ARRAY, .children = items, .child_count = count};
}

static json_value convert_object(arena *a, const json_object *from)
{
    const struct lh_table *table = json_c.json_object_get_object(from);
    json_value *members = ARENA_ARRAY(a, json_value, (size_t)table->count), *member = members;
    for (const struct lh_entry *entry = table->head; entry; entry = entry->next, member++) {
        *member = convert(a, lh_entry_v(entry));
        member->key = arena_copy_text(a, lh_entry_k(entry), strlen(lh_entry_k(entry)));
    }
    return (json_value){.kind = JSON_OBJECT, .children = members, .child_count = (size_t)table->count};
}

static json_value convert(arena *a, json_object *from)
{
    json_type type = json_c.json_object_get_type(from);
    if (type == json_type_array)
        return convert_array(a, from);
    if (type == json_type_object)
        return convert_object(a, from);
    if (type == json_type_double && isfinite(json_c.json_object_get_double(from))) {
        buffer shortest = {0};
        buffer_add_float(&shortest, json_c.json_object_get_double(from), false);
        return (json_value){.kind = JSON_LITERAL, .text = take_text(a, &shortest)};
    }
    const char *text = from ? json_c.json_object_get_string(from) : "null";
    return (json_value){.kind = type == json_type_string ? JSON_STRING : JSON_LITERAL,
                        .text = arena_copy_text(a, text, strlen(text))};
}

static const char *describe_damage(arena *a, const char *path, const char *text, json_tokener *tokener)
{
    size_t line = 1, column = 1, end = json_c.json_tokener_get_parse_end(tokener);
    for (size_t i = 0; i < end && text[i]; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + 1;
    }
    enum json_tokener_error error = json_c.json_tokener_get_error(tokener);
    return arena_printf(
        a, "%s is not valid JSON at line %zu, column %zu: %s", path, line, column,
        json_c.json_tokener_error_desc(error == json_tokener_continue ? json_tokener_error_parse_eof : error));
}

static const json_value *parse(arena *a, const char *path, const char *text, const char **problem)
{
    json_tokener *tokener = json_c.json_tokener_new_ex(DEEPEST_NESTING);
    if (!tokener)
        memory_exhausted();
    json_object *parsed = json_c.json_tokener_parse_ex(tokener, text, -1);
    json_value *root = NULL;
    if (json_c.json_tokener_get_error(tokener) != json_tokener_success) {
        *problem = describe_damage(a, path, text, tokener);
    } else if (json_c.json_object_get_type(parsed) != json_type_object) {
        *problem = arena_printf(a, "%s does not hold a JSON object", path);
    } else {
        root = ARENA_NEW(a, json_value);
        *root = convert(a, parsed);
    }
    json_c.json_object_put(parsed);
    json_c.json_tokener_free(tokener);
    return root;
}

const json_value *json_read_file(arena *a, const char *path, const char **problem)
{
    buffer contents = {0};
    const json_value *root = NULL;
    if (!lazy_library_load(&json_c_library)) {
        *problem = arena_printf(a, "reading %s needs " JSON_C_FILE ", from Debian's package libjson-c5", path);
    } else if (!file_read(path, &contents)) {
        *problem = arena_printf(a, "cannot read %s: %s", path, strerror(errno));
    } else {
        const char *text = buffer_text(&contents);
        bool has_mark = strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
        root = parse(a, path, text + (has_mark ? strlen(BYTE_ORDER_MARK) : 0), problem);
    }
    buffer_free(&contents);
    return root;
}

const json_value *json_next(const json_value *parent, json_kind kind, const json_value *previous)
{
    if (!parent || parent->kind != kind)
        return NULL;
    const json_value *next = previous ? previous + 1 : parent->children;
    return next < parent->children + parent->child_count ? next : NULL;
}

const json_value *json_member(const json_value *object, const char *key)
{
    JSON_EACH_MEMBER (member, object)
        if (strcmp(member->key, key) == 0)
            return member;
    return NULL;
}

const char *json_member_text(const json_value *object, const char *key)
{
    const json_value *member = json_member(object, key);
    return member ? member->text : NULL;
}
