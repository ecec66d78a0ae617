/* The ways to print a method. Each appends to `out`. */
#ifndef ILK_EXPLAIN_VIEWS_H
#define ILK_EXPLAIN_VIEWS_H

#include "explain/machine_code.h"

/* text.c and native_text.c */

void print_method_text(buffer *out, lister *l, const listed_method *method);
void print_machine_code_text(buffer *out, lister *l, const listed_method *method, const machine_code *code);

/* json.c */

/* Opens the whole listing's object, and its array of methods. */
void open_json_listing(buffer *out, const char *path);
/* Opens an object in an array, at the start of a line. */
void open_json_row(buffer *out);

/* These add members to an open object. */
void add_strings_member(buffer *out, const char *key, const char *const *strings, uint32_t count);
void add_method_members(buffer *out, const listed_method *method);
void add_machine_code_members(buffer *out, const machine_code *code);
/* Adds what only the HTML page shows: source lines, and the machine code of `compiled`. If `compiled` is NULL,
 * rt_last_error must say why. */
void add_page_members(buffer *out, lister *l, const listed_method *method, rt_method *compiled);

/* page.c: the page's data is one JSON object, which goes between these two. */

void start_page(buffer *out);
void finish_page(buffer *out);

#endif
