/* The optimising tier's passes. Each leaves no forwarded or deleted node behind, and returns whether it changed
 * anything. jit/compile.c has their order. */
#ifndef ILK_JIT_PASSES_PASSES_H
#define ILK_JIT_PASSES_PASSES_H

#include "jit/ir.h"

/* Removes what has no effect and is not used, and stores to slots that nothing reads. */
bool pass_remove_dead_code(ir_function *fn);
/* Joins and skips blocks, and sends a path straight on where the branch ahead of it is already decided. */
bool pass_tidy_blocks(ir_function *fn);
/* Turns slots that are only loaded and stored into SSA values, one for each field. */
bool pass_promote_slots(ir_function *fn);
/* Folds again, and removes what repeats a value, load or test that dominates it. */
bool pass_simplify(ir_function *fn);
/* Puts objects that are only loaded from and stored to into slots. */
bool pass_remove_allocations(ir_function *fn);
/* Removes the range checks that must pass, and makes signed operations unsigned where nothing is negative. */
bool pass_prove_ranges(ir_function *fn);
/* Moves what does not change, and is safe to do early, out of loops. */
bool pass_hoist_invariants(ir_function *fn);
/* Gives a load in a loop the value that earlier loads and stores left, in this iteration or the last. */
bool pass_forward_loads(ir_function *fn);
/* Replaces a loop of a few iterations by that many copies. */
bool pass_unroll_loops(ir_function *fn);
/* Makes a loop's checks once, before it, and keeps a copy of it for when one fails. */
bool pass_version_loops(ir_function *fn);
/* Turns divisions into multiplications. */
bool pass_lower_divisions(ir_function *fn);
/* Makes the indexes of elements cheaper to compute. No pass after it may move or remove a load. */
bool pass_reduce_indexes(ir_function *fn);
/* Runs a loop's first iteration apart, so that the loads and checks that it repeats become redundant. */
bool pass_peel_loops(ir_function *fn);
/* Makes one test of a value's two bounds. */
bool pass_merge_range_tests(ir_function *fn);
/* Turns short, unpredictable branches into selects. */
bool pass_form_selects(ir_function *fn);

/* Gives a simple loop over arrays a vector loop to go before it. */
bool pass_vectorize(ir_function *fn);

/* Splits the copying of structs into loads and stores. */
bool pass_split_copies(ir_function *fn);
/* Removes try blocks whose finally handler does nothing. */
bool pass_remove_empty_cleanups(ir_function *fn);
/* Turns the calls of mathematical functions into values. If it did, the second must turn them back. */
bool pass_raise_math_calls(ir_function *fn);
void pass_lower_math_calls(ir_function *fn);
/* Does like arithmetic on four neighbouring fields or elements at once. */
bool pass_pack_neighbours(ir_function *fn);
/* Puts off a counter's step until its old value is no longer needed, so that both can have one register. */
bool pass_sink_steps(ir_function *fn);
/* Reaches the statics that a loop updates through a register. No pass after it may move or remove a load. */
bool pass_anchor_statics(ir_function *fn);
/* Not an optimisation: a 32-bit target needs it in both tiers. */
bool pass_split_int64(ir_function *fn);

/* Replaces each phi that has only one value. */
void pass_remove_trivial_phis(ir_function *fn);
/* That value, or NULL. */
ir_node *pass_only_value_of(ir_node *phi);

#endif
