/* Alias analysis: which writes can change what a load reads.
 *
 * Two accesses are independent only where their bases, offsets and sizes prove it. Declared types prove nothing: a
 * union, a cast pointer, an overlaid reference or Unsafe.As can view any memory as any type. The facts relied on are:
 *
 *   - Objects, statics and frame slots do not overlap one another, but a bare pointer may point into any of them.
 *   - Two references are to the same object or to disjoint ones, so accesses at different offsets never overlap.
 *   - The collector must see every reference that is stored in an object, so no store of a number changes one. */
#ifndef ILK_JIT_PASSES_ALIASES_H
#define ILK_JIT_PASSES_ALIASES_H

#include "jit/passes/locations.h"

typedef enum alias_effect {
    ALIAS_WRITES_NOTHING,
    ALIAS_WRITES_ITS_LOCATION, /* the location that location_of gives */
    ALIAS_WRITES_ANYTHING      /* or is a memory barrier, after which all must be read again */
} alias_effect;

alias_effect alias_effect_of(const ir_node *node);
/* Whether `node` may write any byte of `read`. The location's base and index must have the values that they had when
 * the node ran. */
bool alias_may_write(const ir_function *fn, const ir_node *node, const location *read);

/* The set of writes in some stretch of code. Past a limit, which bounds the cost of a query, it becomes "anything". */
typedef struct alias_writes {
    bool is_anything;
    ir_node_list writers;
} alias_writes;

/* Both return whether the set grew. */
bool alias_add_writer(ir_function *fn, alias_writes *writes, ir_node *node);
bool alias_add_writes(ir_function *fn, alias_writes *writes, const alias_writes *more);
/* Whether any of the writes may change `read`. Its base and index must be invariant in the code that makes them. */
bool alias_may_change(const ir_function *fn, const alias_writes *writes, const location *read);
/* Whether a load reads the same value throughout the code that makes these writes. Its address must be invariant
 * there. */
bool alias_is_unchanged(const ir_function *fn, const alias_writes *writes, const ir_node *load);
/* What each loop writes, inner loops included, indexed by its header's id. Needs ir_analyze. */
alias_writes *alias_loop_writes(ir_function *fn);

/* Records that a guard which dominates the store has shown that the object stored into is not `other`. */
void alias_note_other_object(ir_function *fn, ir_node *store, ir_node *other);

#endif
