/* Reporting the patterns that match nothing: at once, or at the end if the program may yet gain such a method. */
#ifndef ILK_PROBE_PATTERNS_H
#define ILK_PROBE_PATTERNS_H

#include "ilk/common.h"
#include "types/types.h"

/* False, having reported why, if a pattern to include can never match. */
bool probe_check_patterns(const ilk_method_filter *filter);

/* Is told of each method that the JIT comes to, under the world's lock. */
void probe_note_method(rt_method *method);

#endif
