/* What peeling, unrolling and versioning share: choosing innermost loops within a size budget, copying them, and
 * repairing the SSA form. */
#ifndef ILK_JIT_PASSES_LOOP_COPIES_H
#define ILK_JIT_PASSES_LOOP_COPIES_H

#include "jit/cfg.h"

typedef struct loop_copier loop_copier;

typedef struct loop_plan {
    uint32_t copy_count; /* 0 leaves the loop alone */
    void *details;
} loop_plan;

/* Every loop is planned before any is changed. Between `plan` and `carry_out`, the values that are used after a loop
 * are put through new slots, so its blocks gain stores at their ends. */
typedef struct loop_transformation {
    loop_plan (*plan)(ir_function *fn, const ir_loop *loop, void *context);
    void (*carry_out)(loop_copier *copier, loop_plan plan);
} loop_transformation;

bool loops_transform(ir_function *fn, const loop_transformation *transformation, void *context);

/* Peels `copy_count` iterations off the front of the loop. To peel more than one, the loop must have a single back
 * edge. */
void loop_peel_as_planned(loop_copier *copier, loop_plan plan);
/* Clones the loop, with the same exits. Returns the clone's preheader, which has no predecessor yet. */
ir_block *loop_copy_whole(loop_copier *copier, float header_frequency);

#endif
