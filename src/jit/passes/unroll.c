/* Full unrolling. A small loop whose trip count is a small constant has every iteration peeled. Its counter is then a
 * constant in each copy, and the simplifier finds that the loop itself is unreachable. */
#include "jit/passes/induction.h"
#include "jit/passes/loop_copies.h"
#include "jit/passes/passes.h"

enum { ITERATION_LIMIT = 8, NODE_LIMIT = 240 };

/* How often the header runs at most; 0 if that is not known, or is over the limit. */
static uint32_t known_iterations(const induction_scope *scope, const induction_limit *limit)
{
    /* Only a count that folds to a constant is of use, so any nodes go to a dummy block outside the function. */
    scope->fn->current = &(ir_block){0};
    induction_count count = induction_count_to(scope, limit);
    scope->fn->current = NULL;
    for (uint32_t i = 0; i < INDUCTION_PREMISE_COUNT; i++)
        if (!ir_equals(count.premises[i], 1))
            return 0;
    return ir_is_constant(count.last) && (uint64_t)count.last->bits < ITERATION_LIMIT ? (uint32_t)count.last->bits + 2
                                                                                      : 0;
}

static loop_plan plan_unrolling(ir_function *fn, const ir_loop *loop, void *context)
{
    (void)context;
    induction_scope scope = {.fn = fn, .loop = loop};
    uint32_t size = ir_loop_size(fn, loop);
    if (loop->header->predecessors.count != 2 || size > NODE_LIMIT || ir_often_calls(fn, loop))
        return (loop_plan){0};
    for (uint32_t i = 0; i < loop->block_count; i++) {
        induction_limit limit;
        uint32_t count =
            induction_limit_at(&scope, ir_loop_block(fn, loop, i), &limit) ? known_iterations(&scope, &limit) : 0;
        if (count > 0 && (count - 1) * size <= NODE_LIMIT)
            return (loop_plan){.copy_count = count};
    }
    return (loop_plan){0};
}

bool pass_unroll_loops(ir_function *fn)
{
    return loops_transform(fn, &(loop_transformation){plan_unrolling, loop_peel_as_planned}, NULL);
}
