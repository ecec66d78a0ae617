/* Reading JSON files, with json-c, which is loaded when the first one is read. A byte order mark and comments are
 * allowed. */
#ifndef ILK_BASE_JSON_READER_H
#define ILK_BASE_JSON_READER_H

#include "base/arena.h"

typedef enum json_kind { JSON_LITERAL, JSON_STRING, JSON_ARRAY, JSON_OBJECT } json_kind;

typedef struct json_value {
    json_kind kind;
    const char *key;  /* NULL unless it is a member of an object */
    const char *text; /* a string's contents, or the spelling of a number, true, false or null; otherwise NULL */
    const struct json_value *children;
    size_t child_count;
} json_value;

/* Reads a file that holds an object. On failure, returns NULL and gives a message that names the file. */
const json_value *json_read_file(arena *a, const char *path, const char **problem);

/* These accept NULL, or a value of the wrong kind, and then find nothing. */

const json_value *json_member(const json_value *object, const char *key);
const char *json_member_text(const json_value *object, const char *key);
/* The child after `previous`, or the first if that is NULL. */
const json_value *json_next(const json_value *parent, json_kind kind, const json_value *previous);

#define JSON_EACH_MEMBER(member, object) \
    for (const json_value *member = NULL; ((member) = json_next(object, JSON_OBJECT, member));)
#define JSON_EACH_ITEM(item, array) for (const json_value *item = NULL; ((item) = json_next(array, JSON_ARRAY, item));)

#endif
