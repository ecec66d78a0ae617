/* Symbols, tokens, and the state of the lexer that makes them. */
#ifndef ILK_ASM_TOKENS_H
#define ILK_ASM_TOKENS_H

#include "format/keywords.h"
#include "format/tables.h"

typedef struct alias alias;

/* There is one for each distinct name, and it holds all that the name means, so that one hash look-up in the lexer is
 * the only search that most names ever need. Zero means "nothing" in every field but `op`. */
typedef struct symbol {
    uint32_t length;
    uint16_t keyword;
    uint8_t op; /* a cil_op, or CIL_OP_COUNT */
    bool is_macro;
    uint32_t label, local, argument;    /* in the current method; each is an index plus one */
    uint32_t string;                    /* the name in the module's string heap */
    uint32_t type_name, type_namespace; /* its two halves there, as the name of a class */
    md_token assembly;
    uint32_t data_label; /* an index plus one */
    const alias *alias;  /* from .typedef */
    const char *macro_text;
    char text[]; /* NULs fill its last 8-byte word */
} symbol;

/* A character of punctuation is its own kind. */
typedef enum token_kind {
    TOKEN_END = 0,
    TOKEN_BROKEN, /* stands in for every token from a syntax error until recovery */
    TOKEN_NAME,   /* dotted, quoted or plain; keywords and opcodes too */
    TOKEN_DIRECTIVE,
    TOKEN_STRING,
    TOKEN_INTEGER,
    TOKEN_REAL,
    TOKEN_DOUBLE_COLON,
    TOKEN_ELLIPSIS,
} token_kind;

typedef struct lexeme {
    const char *at; /* for a token from a macro, where that was used */
    uint8_t kind;   /* a token_kind */
    bool is_quoted;
    uint16_t keyword; /* KW_NONE if it is quoted */
    union {
        struct {
            symbol *symbol;
            uint32_t last_piece; /* the offset of the name's last piece, if that is quoted as in A.'b.c'; else 0 */
        };
        byte_span string;
        struct {
            uint64_t magnitude;
            bool is_negative, is_hexadecimal;
        };
        struct {
            double real;
            float real32; /* rounded from the text, and not a second time */
        };
    };
} lexeme;

/* A file or a macro's text that is being read. */
typedef struct input {
    const struct input *outer;
    const char *resume; /* in the outer one */
    const char *end;
    const char *macro_use; /* NULL in a file */
    const char *path;
    uint32_t depth;
} input;

/* An #ifdef that has not met its #endif. */
typedef struct condition {
    const struct condition *outer;
    const char *at;
    bool has_else;
} condition;

/* The lexer's state. Nothing that it points to ever changes, so a copy can be used to go back to this position. */
typedef struct lexer {
    const char *at;
    const input *input;
    const condition *condition;
} lexer;

typedef struct token_stream {
    lexer lexer;
    lexeme token, next;
    bool has_next;
} token_stream;

#endif
