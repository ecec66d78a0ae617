/* Reads a signature in IL or C spelling, or a call with values. */
#ifndef ILK_EXPLAIN_CALLS_SIGNATURE_H
#define ILK_EXPLAIN_CALLS_SIGNATURE_H

#include "abi/prototype.h"
#include "ilk/common.h"

/* False once it has reported what is wrong, with a caret. */
bool parse_prototype(arena *a, const char *text, ilk_reporter reporter, abi_prototype *out);

#endif
