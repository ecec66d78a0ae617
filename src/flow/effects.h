/* What each instruction pushes (ECMA-335 III.3, III.4), and what values become where paths meet (III.1.8.1.3).
 * Only the kind, type and traits of these results are set. */
#ifndef ILK_FLOW_EFFECTS_H
#define ILK_FLOW_EFFECTS_H

#include "flow/stack.h"

/* The value that `step` pushes. The step must push exactly one, and have its `before` set. */
flow_value flow_result(const flow_method *m, const flow_step *step);

/* Merges two values at a join, or returns `known` if they cannot be merged. The result only ever gets more general, so
 * the analysis terminates. */
flow_value flow_merge(const flow_method *m, const flow_value *known, const flow_value *arriving);

#endif
