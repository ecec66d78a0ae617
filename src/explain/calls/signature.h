/* Reads a signature in IL or C spelling, or a call with values. */
#ifndef ILK_EXPLAIN_CALLS_SIGNATURE_H
#define ILK_EXPLAIN_CALLS_SIGNATURE_H

#include "abi/prototype.h"
#include "ilk/common.h"

/* Parses `text`. On an error, reports it with a caret and returns false. */
bool parse_prototype(arena *a, const char *text, ilk_reporter reporter, abi_prototype *out);

#endif
