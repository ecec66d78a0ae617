/* ilk and ilk32 lie side by side, and each asks the other for what it cannot do itself. */
#ifndef ILK_EXPLAIN_SIBLING_H
#define ILK_EXPLAIN_SIBLING_H

#include "base/buffer.h"
#include "format/cursor.h"
#include "ilk/explain.h"

char *sibling_path(arena *a);

/* Runs `SIBLING command --option` with the syntax and the request as its input, and adds its output to `answer`.
 * False, with rt_last_error set, if it is missing or fails. */
bool ask_sibling(const char *command, const char *option, ilk_syntax syntax, byte_span request, buffer *answer);

/* The other end. Free `request` whatever this returns. */
bool read_sibling_request(ilk_syntax *syntax, buffer *request);

#endif
