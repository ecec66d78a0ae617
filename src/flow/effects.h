/* What each instruction pushes (ECMA-335 III.3, III.4), and what values become where paths meet (III.1.8.1.3).
 * Only the kind, type and traits of these results are set. */
#ifndef ILK_FLOW_EFFECTS_H
#define ILK_FLOW_EFFECTS_H

#include "flow/stack.h"

/* For a step that pushes one value, and whose `before` is set. */
flow_value flow_result(const flow_method *m, const flow_step *step);

/* `known` itself if the two cannot be merged. The result only ever gets more general, so the analysis ends. */
flow_value flow_merge(const flow_method *m, const flow_value *known, const flow_value *arriving);

#endif
