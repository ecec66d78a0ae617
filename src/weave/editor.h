/* Editing one method. Its old instructions are decoded, and an edit lays them out again in the assembler, with
 * fragments and instructions of its own in between. Every old instruction is a label, so branches, switches, clauses
 * and lines follow it; the assembler's encoder then picks the branches' sizes and computes .maxstack. */
#ifndef ILK_WEAVE_EDITOR_H
#define ILK_WEAVE_EDITOR_H

#include "weave/rewriter.h"

enum { NO_LOCAL = UINT16_MAX };

/* Where a fragment has been laid out, and by how much it must change the depth of the stack. */
typedef struct fragment_use {
    fragment_extent extent;
    int32_t effect;
} fragment_use;

typedef enum return_rule { RETURN_AS_WRITTEN, RETURN_BY_LEAVING, RETURN_FORBIDDEN } return_rule;

/* What differs from one method to the next. */
typedef struct edit_state {
    md_token method;
    module_body body; /* before this edit */
    uint32_t next_point;
    uint32_t result, exception, has_returned; /* locals, or NO_LOCAL */
    uint32_t exit_label;
    md_token name_string;          /* 0 until it is needed */
    return_rule returns;           /* for a `ret` in the fragment */
    uint32_t site_start, site_end; /* the old instructions that the fragment replaces */
} edit_state;

typedef struct editor {
    ilk_rewriter *r;
    assembler *as;
    arena scratch;
    edit_state now;
    VEC(instruction) old;   /* the label of each is its index; a switch's cases are in the assembler already */
    VEC(uint32_t) indices;  /* into `old`, by offset */
    clause_list clauses;    /* the old ones and any that wrap them, by label */
    VEC(byte_span) types;   /* of the result and then each parameter, as in a signature */
    VEC(fragment_use) uses; /* of fragments in this method */
} editor;

/* Lays the method out, or returns false to leave it as it is. */
typedef bool edit_function(editor *e, void *context);

/* editor.c */

/* Calls `edit` for each method that has IL. */
void edit_methods(ilk_rewriter *r, ilk_selection methods, edit_function *edit, void *context);

void emit(editor *e, cil_op op, uint64_t operand);
/* Makes a label, which place_label must then define. */
uint32_t new_label(editor *e);
void place_label(editor *e, uint32_t label_index);
/* Adds a zeroed local, which fragments know as `name` unless that is NULL. */
uint32_t new_local(editor *e, byte_span type, const char *name);

/* Makes the next instruction stand for an old one: branches to the old one come here, and its source line starts here.
 * Index `old.count` is the end of the old code. */
void start_old_instruction(editor *e, uint32_t index);
void copy_old(editor *e, uint32_t index);
/* Calls both of those for each instruction from `start` up to, but not including, `end`. */
void copy_range(editor *e, uint32_t start, uint32_t end);
/* The code that comes next belongs to no line. */
void hide_line(editor *e);
/* The code that comes next belongs to the line that was in force when `now.next_point` had this value. */
void resume_line(editor *e, uint32_t next_point);
/* Drops the old locals and clauses, and what the symbols say of them. */
void forget_old_code(editor *e);
/* Returns the index of an old instruction's first prefix, or its own index if it has none. */
uint32_t first_prefix(const editor *e, uint32_t index);
/* Returns a reference type, or any TypeSpec, encoded as in a signature. */
byte_span class_signature(editor *e, md_token type);
/* Steps over a type, and returns it. */
byte_span next_type(cursor *c);

/* edits.c */

/* Gives the method a local for its result, if it has one. */
void add_result_local(editor *e);
/* As copy_old, but a `ret` or `jmp` stores the result and leaves for the exit. */
void copy_into_try(editor *e, uint32_t index);

/* fragments.c */

/* Lays out a fragment, which must change the depth of the stack by `effect`. */
void emit_fragment(editor *e, const asm_fragment *fragment, int32_t effect);
/* Emits what replaces a `ret` inside a protected region: it stores the result and leaves for the exit. */
void emit_leaving_return(editor *e);
void emit_arguments(editor *e);

/* boxing.c */

/* The token by which an instruction names a type. */
md_token type_token(editor *e, byte_span type);
bool can_box(editor *e, byte_span type);
/* Pushes a variable as an object. `load` is ldarg or ldloc. */
void emit_boxed(editor *e, cil_op load, uint32_t variable_index, byte_span type);
void emit_argument_array(editor *e);

#endif
