/* What the passes that copy innermost loops share: choosing loops within a budget, copying, and mending the SSA form.
 */
#ifndef ILK_JIT_PASSES_LOOP_COPIES_H
#define ILK_JIT_PASSES_LOOP_COPIES_H

#include "jit/cfg.h"

typedef struct loop_copier loop_copier;

typedef struct loop_plan {
    uint32_t copy_count; /* 0 leaves the loop alone */
    void *details;
} loop_plan;

/* Every loop is planned before any is changed. In between, stores to new slots join the ends of its blocks. */
typedef struct loop_transformation {
    loop_plan (*plan)(ir_function *fn, const ir_loop *loop, void *context);
    void (*carry_out)(loop_copier *copier, loop_plan plan);
} loop_transformation;

bool loops_transform(ir_function *fn, const loop_transformation *transformation, void *context);

/* Runs the planned number of iterations apart, before the loop. For more than one it must have one back edge. */
void loop_peel_as_planned(loop_copier *copier, loop_plan plan);
/* Makes a second loop with the same exits. Returns its preheader, to which nothing leads yet. */
ir_block *loop_copy_whole(loop_copier *copier, float header_frequency);

#endif
