/* Text to tokens (ECMA-335 II.5), with the preprocessor's work done on the way. */
#ifndef ILK_ASM_LEXER_H
#define ILK_ASM_LEXER_H

#include "asm/assembler.h"

/* lexer.c */

/* The next token, after preprocessing. */
void lex(assembler *as, lexeme *out);
/* The next token as it is written. */
void lex_raw(assembler *as, lexeme *out);
/* Steps over white space and comments, and out of inputs that have ended. */
void skip_blanks(assembler *as);
/* Appends the pairs of hexadecimal digits that come next to `as->bytes`. */
void lex_hex_bytes(assembler *as);

/* Returns the place at which to report a problem at `at`. Inside a macro's text, that is where the macro was used. */
static inline const char *position_of(const assembler *as, const char *at)
{
    const char *macro_use = as->in.lexer.input->macro_use;
    return macro_use ? macro_use : at;
}

/* literals.c: each takes the text at the lexer's position. */

void lex_number(assembler *as, lexeme *out);
/* Appends what stands between the quotes to `as->text`. */
void lex_quoted(assembler *as);
/* Reports a character past ASCII that cannot be in a name, or a byte that is not UTF-8, and returns its length.
 * Returns 0 for any other character. */
uint32_t report_stray_character(assembler *as, const char *at);
bool is_curly_quote(uint32_t code_point);

/* preprocessor.c */

/* Makes the file the current input. `at` is the #include that asks for it, or NULL. */
bool open_source(assembler *as, const char *path, const char *at);
/* Does the same for text in memory, which is copied. `path` is what messages call it. */
void open_text(assembler *as, const char *path, const char *text);
/* The path of a file that the source names: beside it, in the include path, or in the working folder. */
const char *find_file(assembler *as, const char *name);
/* Acts on a `#` directive or a macro. */
void preprocess(assembler *as, const lexeme *word);
/* Reports a problem after which reading on would be pointless. */
void abandon(assembler *as, const char *at, const char *why);

#endif
