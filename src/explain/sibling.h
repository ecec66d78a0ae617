/* The machine code that ilk and ilk32 ask each other for; see base/sibling.h. */
#ifndef ILK_EXPLAIN_SIBLING_H
#define ILK_EXPLAIN_SIBLING_H

#include "base/sibling.h"
#include "format/cursor.h"
#include "ilk/explain.h"

typedef enum sibling_service { SIBLING_DECODES, SIBLING_WRITES_CALLS, SIBLING_SERVICE_COUNT } sibling_service;

/* The hidden options of `ilk native` and `ilk abi` that start those two services. */
#define DECODING_OPTION "decode-for-ilk32"
#define SEQUENCE_OPTION "code-for-sibling"

/* Sends a question and appends the reply to `answer`. Returns false, with rt_last_error set, if the sibling is missing
 * or fails. The subprocess starts at the first question and runs until dismiss_siblings. */
bool ask_sibling(sibling_service service, ilk_syntax syntax, byte_span question, buffer *answer);
void dismiss_siblings(void);

/* The subprocess's side: answers questions on standard input until end of file. `reply` sets rt_last_error if it
 * fails. */
typedef bool sibling_replier(arena *scratch, ilk_syntax syntax, byte_span question, buffer *answer);
void serve_sibling(sibling_replier *reply);

#endif
