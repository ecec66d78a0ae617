/* Collects a method's jit_unwind_info while its code is emitted. Only what some site refers to gets an entry. */
#ifndef ILK_JIT_UNWIND_TABLES_H
#define ILK_JIT_UNWIND_TABLES_H

#include "jit/ir.h"

typedef struct unwind_builder {
    arena *arena;
    VEC(jit_site) sites;
    VEC(jit_origin) origins;
    VEC(jit_clause) clauses;  /* the target fills in their offsets */
    VEC(ir_region *) regions; /* by clause */
} unwind_builder;

/* The code from this offset on, which is the greatest so far, comes from `origin`. */
void unwind_note_site(unwind_builder *b, uint32_t code_offset, ir_origin *origin);
/* 0 for NULL. */
uint32_t unwind_origin_number(unwind_builder *b, ir_origin *origin);
void unwind_finish(const unwind_builder *b, jit_unwind_info *info);

#endif
