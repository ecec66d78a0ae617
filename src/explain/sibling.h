/* The machine code that ilk and ilk32 ask each other for; see base/sibling.h. */
#ifndef ILK_EXPLAIN_SIBLING_H
#define ILK_EXPLAIN_SIBLING_H

#include "base/sibling.h"
#include "format/cursor.h"
#include "ilk/explain.h"

typedef enum sibling_service { SIBLING_DECODES, SIBLING_WRITES_CALLS, SIBLING_SERVICE_COUNT } sibling_service;

/* The options of `ilk native` and of `ilk abi` that start those. */
#define DECODING_OPTION "decode-for-ilk32"
#define SEQUENCE_OPTION "code-for-sibling"

/* Adds the answer to `answer`. False, with rt_last_error set, if the sibling is missing or fails. It is started for the
 * first question, and stays until it is dismissed. */
bool ask_sibling(sibling_service service, ilk_syntax syntax, byte_span question, buffer *answer);
void dismiss_siblings(void);

/* The other end, which serves its standard input until that ends. `reply` sets rt_last_error if it fails. */
typedef bool sibling_replier(arena *scratch, ilk_syntax syntax, byte_span question, buffer *answer);
void serve_sibling(sibling_replier *reply);

#endif
