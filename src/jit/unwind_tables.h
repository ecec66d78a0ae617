/* Collects a method's jit_unwind_info while its code is emitted. Only what some site refers to gets an entry. */
#ifndef ILK_JIT_UNWIND_TABLES_H
#define ILK_JIT_UNWIND_TABLES_H

#include "jit/ir.h"

typedef struct unwind_builder {
    arena *arena;
    VEC(jit_site) sites;
    VEC(jit_origin) origins;
    VEC(jit_clause) clauses;  /* the target fills in their offsets */
    VEC(ir_region *) regions; /* the region of each entry in `clauses` */
} unwind_builder;

/* Records that the code from this offset on comes from `origin`. Offsets must be given in ascending order. */
void unwind_note_site(unwind_builder *b, uint32_t code_offset, ir_origin *origin);
/* The origin's number in the table, to which it is added if need be. 0 for a NULL origin. */
uint32_t unwind_origin_number(unwind_builder *b, ir_origin *origin);
void unwind_finish(const unwind_builder *b, jit_unwind_info *info);

#endif
