/* Reports patterns that match nothing: at once, or at exit if the program may still load or emit a matching method. */
#ifndef ILK_PROBE_PATTERNS_H
#define ILK_PROBE_PATTERNS_H

#include "ilk/common.h"
#include "types/types.h"

/* False, having reported why, if a pattern to include can never match. */
bool probe_check_patterns(const ilk_method_filter *filter);

/* Notes that the JIT has reached a method, so that the patterns which match it are not reported. Needs the world's
 * lock. */
void probe_note_method(rt_method *method);

#endif
