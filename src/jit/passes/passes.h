/* The optimising tier's passes. Each leaves no forwarded or deleted node behind, and returns whether it changed
 * anything. jit/compile.c has their order. */
#ifndef ILK_JIT_PASSES_PASSES_H
#define ILK_JIT_PASSES_PASSES_H

#include "jit/ir.h"

/* Dead-code elimination: removes unused nodes without side effects, and stores to slots that nothing reads. */
bool pass_remove_dead_code(ir_function *fn);
/* Simplifies the control-flow graph: merges blocks, skips empty ones, and threads jumps through branches that they
 * decide. */
bool pass_tidy_blocks(ir_function *fn);
/* Gives a path its own copy of a small block whose branch that path decides. */
bool pass_thread_jumps(ir_function *fn);
/* Turns slots that are only loaded and stored into SSA values, one for each field. */
bool pass_promote_slots(ir_function *fn);
/* Folding and global value numbering: removes each computation, load or test that repeats one which dominates it. */
bool pass_simplify(ir_function *fn);
/* Escape analysis: replaces an object that is only loaded from and stored to by a slot. */
bool pass_remove_allocations(ir_function *fn);
/* Removes the range checks that must pass, and makes a signed division unsigned where neither operand is negative. */
bool pass_prove_ranges(ir_function *fn);
/* Loop-invariant code motion. */
bool pass_hoist_invariants(ir_function *fn);
/* Replaces a load in a loop by the value of an earlier load or store, from this iteration or the previous one. */
bool pass_forward_loads(ir_function *fn);
/* Fully unrolls small loops whose trip count is a small constant. */
bool pass_unroll_loops(ir_function *fn);
/* Loop versioning: makes a loop's checks once, before it, and keeps a copy of the original loop for when one fails. */
bool pass_version_loops(ir_function *fn);
/* Replaces integer divisions by cheaper operations, mostly multiplications. */
bool pass_lower_divisions(ir_function *fn);
/* Strength reduction of array indexes. No pass after it may move or remove a load. */
bool pass_reduce_indexes(ir_function *fn);
/* Peels a loop's first iteration, so that the loads and checks that later ones repeat become redundant. */
bool pass_peel_loops(ir_function *fn);
/* Turns `low <= x && x <= high` into one unsigned comparison. */
bool pass_merge_range_tests(ir_function *fn);
/* Turns short, unpredictable branches into selects. */
bool pass_form_selects(ir_function *fn);

/* Puts a vectorised loop ahead of a simple loop over arrays, which is left to do the remaining iterations. */
bool pass_vectorize(ir_function *fn);

/* Splits the copying of structs into loads and stores. */
bool pass_split_copies(ir_function *fn);
/* Turns calls that copy, clear or compare a few bytes into loads and stores. */
bool pass_expand_byte_blocks(ir_function *fn);
/* Clears a variable in memory where it is first used, if that is seldom. */
bool pass_sink_clearing(ir_function *fn);
/* Removes try blocks whose finally handler does nothing. */
bool pass_remove_empty_cleanups(ir_function *fn);
/* Turns calls of sin, pow and the like into pure IR_MATH nodes. If it returns true, pass_lower_math_calls must turn
 * them back before the back end runs. */
bool pass_raise_math_calls(ir_function *fn);
void pass_lower_math_calls(ir_function *fn);
/* SLP vectorisation: does the same arithmetic on four adjacent fields or elements with one instruction. */
bool pass_pack_neighbours(ir_function *fn);
/* Sinks a counter's increment below the uses of its old value, so that the old and new values can share a register. */
bool pass_sink_steps(ir_function *fn);
/* Addresses the statics that a loop updates relative to a register. No pass after it may move or remove a load. */
bool pass_anchor_statics(ir_function *fn);
/* Splits each int64 into two int32s. This is not an optimisation: a 32-bit target needs it in both tiers. */
bool pass_split_int64(ir_function *fn);

/* Replaces each trivial phi, whose inputs other than itself are all one value, by that value. */
void pass_remove_trivial_phis(ir_function *fn);
/* The one value of a trivial phi, or NULL if the phi is not trivial. */
ir_node *pass_only_value_of(ir_node *phi);

#endif
