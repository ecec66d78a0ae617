/* Which writes can change what a load reads.
 *
 * Two accesses are independent only where their bases, offsets and sizes prove it. Declared types prove nothing: a
 * union, a cast pointer, an overlaid reference or Unsafe.As can view any memory as any type. The proofs rest on these:
 *
 *   - Objects, statics and frame slots do not overlap one another, but a bare pointer may point into any of them.
 *   - Two references are to one object or to objects that are apart, so only like offsets from them can meet.
 *   - The collector must see every reference that is stored in an object, so no store of a number changes one. */
#ifndef ILK_JIT_PASSES_ALIASES_H
#define ILK_JIT_PASSES_ALIASES_H

#include "jit/passes/locations.h"

typedef enum alias_effect {
    ALIAS_WRITES_NOTHING,
    ALIAS_WRITES_ITS_LOCATION, /* location_of says which */
    ALIAS_WRITES_ANYTHING      /* or orders memory, so that what other threads wrote must be read afresh */
} alias_effect;

alias_effect alias_effect_of(const ir_node *node);
/* The location's base and index must have the values that they had when the node ran. */
bool alias_may_write(const ir_function *fn, const ir_node *node, const location *read);

/* What some stretch of code may write. Past a limit, which bounds the cost of a query, that is anything. */
typedef struct alias_writes {
    bool is_anything;
    ir_node_list writers;
} alias_writes;

/* These two return whether the set grew. */
bool alias_add_writer(ir_function *fn, alias_writes *writes, ir_node *node);
bool alias_add_writes(ir_function *fn, alias_writes *writes, const alias_writes *more);
/* The location's base and index must not change in that stretch. */
bool alias_may_change(const ir_function *fn, const alias_writes *writes, const location *read);
/* Whether a load whose address does not change in that stretch reads the same all through it. */
bool alias_is_unchanged(const ir_function *fn, const alias_writes *writes, const ir_node *load);
/* By loop header's id: what each loop writes. The function must be analysed. */
alias_writes *alias_loop_writes(ir_function *fn);

/* Records that a test which dominates the store has shown its object not to be `other`. */
void alias_note_other_object(ir_function *fn, ir_node *store, ir_node *other);

#endif
