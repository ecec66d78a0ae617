/* The first half of flow_analyse: decoding instructions and resolving their operands, which needs no stack types. */
#ifndef ILK_FLOW_STEPS_H
#define ILK_FLOW_STEPS_H

#include "flow/stack.h"

/* Fills in everything but the stacks and max_depth. */
bool flow_read_steps(arena *a, rt_method *method, flow_method *out);

#endif
