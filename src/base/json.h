/* Writing JSON. It is valid whatever bytes its strings have, and safe inside an HTML script element. */
#ifndef ILK_BASE_JSON_H
#define ILK_BASE_JSON_H

#include "base/buffer.h"

/* Appends a string with its quotes. A byte that is not UTF-8 becomes U+FFFD, and NULL becomes null. */
void json_add_string(buffer *out, const char *text);

/* Adds a comma, unless this is the first item of its array or object. */
void json_next_item(buffer *out);
/* Starts an object that is an item of the open array. */
void json_open_object(buffer *out);

/* These start a member of the open object. */
void json_add_key(buffer *out, const char *key);
void json_open_member(buffer *out, const char *key, const char *opening);
void json_string_member(buffer *out, const char *key, const char *text);
void json_number_member(buffer *out, const char *key, uint64_t number);
void json_bool_member(buffer *out, const char *key, bool value);

#endif
