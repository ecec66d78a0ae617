/* The writes that lie between two points of a function, for a walk of its blocks in reverse postorder.
 *
 * Each write, and each join with writes on the paths to it, adds a step to a chain. A block's chain runs through the
 * end of each of its dominators, so a location still holds what it did at an earlier step if no step since may have
 * written it. */
#ifndef ILK_JIT_PASSES_MEMORY_HISTORY_H
#define ILK_JIT_PASSES_MEMORY_HISTORY_H

#include "jit/passes/aliases.h"

typedef struct memory_step memory_step;

typedef struct memory_history {
    ir_function *fn;
    memory_step *now;     /* NULL until something is written */
    memory_step **at_end; /* by block order */
    const alias_writes *loop_writes;
} memory_history;

/* Needs ir_analyze. */
memory_history memory_history_start(ir_function *fn);
void memory_enter_block(memory_history *history, const ir_block *block);
void memory_note_node(memory_history *history, ir_node *node);
void memory_leave_block(memory_history *history, const ir_block *block);
/* Whether nothing since `then` may have written what `load` reads. `then` must have been `now` at a point that
 * dominates the current one. The search is bounded, and answers false if it gives up. */
bool memory_is_unchanged_since(const memory_history *history, const memory_step *then, const ir_node *load);

#endif
