/* Assembling a piece of ILAsm text into a module that is already there. Errors go to the assembler's messages. */
#ifndef ILK_ASM_FRAGMENTS_H
#define ILK_ASM_FRAGMENTS_H

#include "asm/assembler.h"

/* Text that the assembler holds, and can read any number of times. It lasts as long as the assembler. */
typedef struct asm_fragment asm_fragment;

/* Copies the text. Messages give `title` where they would give a file's name. */
const asm_fragment *fragment_new(assembler *as, const char *title, const char *text);

/* Each of these three demands that the fragment hold one thing, and nothing after it. */
md_token fragment_to_type(assembler *as, const asm_fragment *text);
md_token fragment_to_field(assembler *as, const asm_fragment *text);
/* With `has_this`, the reference is to an instance method even if it does not say so. */
md_token fragment_to_method(assembler *as, const asm_fragment *text, bool has_this);

/* Adds whatever may stand at the top level of a source file. */
void fragment_add_declarations(assembler *as, const asm_fragment *text);
void fragment_add_members(assembler *as, const asm_fragment *text, md_token type);

/* Lets the caller give a meaning of its own to a word that stands where an instruction could. */
typedef struct pseudo_instructions {
    bool (*includes)(void *context, const symbol *word);
    void (*expand)(void *context, const symbol *word, const char *at);
    void *context;
} pseudo_instructions;

typedef struct fragment_extent {
    const char *start_at, *end_at; /* in its text, for messages */
    uint32_t start, end;           /* among the method's instructions */
    bool has_label_at_end;
} fragment_extent;

/* Appends statements to the current method. The labels and locals that they name are forgotten afterwards, so one
 * fragment can be added to a method many times. */
fragment_extent fragment_add_code(assembler *as, const asm_fragment *text, pseudo_instructions pseudo);

#endif
