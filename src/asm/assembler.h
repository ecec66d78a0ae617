/* The state of one run of the assembler, and its diagnostics.
 *
 * One pass of recursive descent adds rows straight to a module. A class or member that is used before its definition
 * gets a row at once; resolve.c settles those at the end, and the module's writer renumbers them. */
#ifndef ILK_ASM_ASSEMBLER_H
#define ILK_ASM_ASSEMBLER_H

#include "asm/code.h"
#include "asm/review.h"
#include "base/diagnostics.h"
#include "format/limits.h"
#include "format/module.h"
#include "ilk/asm.h"

typedef enum alias_kind { ALIAS_TYPE, ALIAS_CLASS, ALIAS_MEMBER, ALIAS_ATTRIBUTE } alias_kind;

struct alias {
    alias_kind kind;
    md_token token; /* the class, the member, or the attribute's constructor */
    md_token owner; /* of an attribute that names one */
    uint32_t blob;  /* the type, in the module's signatures, or the attribute's value, in its blobs */
};

typedef struct class_info {
    const char *first_use;
    md_token enclosing;
    bool is_defined, has_explicit_base;
    bool is_used_without_scope; /* as C, and not only as [this assembly]C */
    uint32_t last_member;       /* an index plus one */
    md_token layout, event_map, property_map;
    generic_param_list generics;
    VEC(md_token) interfaces; /* InterfaceImpl rows */
} class_info;

/* A field or method that this module defines, under the name that references use. */
typedef struct member_info {
    md_token owner, token;
    uint32_t name, signature;
    uint32_t previous; /* in the same class: an index plus one */
} member_info;

/* A reference that a later part of the source has to declare or define. It is checked at the end. */
typedef struct pending_use {
    const char *at;
    md_token token;
    symbol *name;
} pending_use;

typedef VEC(pending_use) pending_list;

typedef struct data_label {
    symbol *name;
    const char *first_use;
    bool is_defined;
    data_address address;
    md_token field; /* the last field that was declared at this label, or 0 */
} data_label;

/* A `.vtentry` directive. Its fix-up and its slot count from 1. */
typedef struct vtable_use {
    const char *at;
    md_token method;
    uint32_t fixup, slot;
} vtable_use;

/* After this many errors, parsing stops and no more are reported. */
enum { MAX_ERRORS = 1000 };

typedef struct message {
    uint32_t file, order;
    const char *at;
    ilk_severity severity;
    const char *text;
    bool is_estimate; /* dropped if a reviewer runs, which describes the fault better */
} message;

/* A callback that sees each statement of a method before the grammar does, and returns whether it has parsed it. */
typedef struct statement_extension {
    bool (*accept)(assembler *as, const void *context);
    const void *context;
} statement_extension;

/* Where a definition stands in the sources, and each instruction of a method. */
typedef struct source_place {
    md_token token;
    uint32_t instruction_count;
    const char *at;
    uint32_t *offsets;
    const char **instructions;
} source_place;

enum { RECENT_SYMBOL_BITS = 12 };

struct assembler {
    token_stream in;
    lexeme broken_token; /* the token that TOKEN_BROKEN hides */
    const ilk_asm_options *options;
    arena arena;
    module module;
    buffer bytes; /* a stack of the signatures and blobs that are being built */
    buffer text;  /* the lexer's scratch */

    VEC(source_file) files;
    VEC(symbol *) symbols;
    hash_table symbol_index;
    symbol *recent_symbols[1 << RECENT_SYMBOL_BITS]; /* the lexer's cache */
    size_t expanded_bytes;                           /* of macros and included files */
    uint32_t skipped_slot_count;
    VEC(message) messages;
    uint32_t error_count, silenced_count;
    uint32_t depth; /* of whatever the parser is inside */
    bool is_looking_ahead, is_abandoned;

    const char *namespace_prefix;
    md_token current_class;
    md_token attribute_owner;
    const token_stream *header_start; /* while a header that may declare generic parameters is being read */
    bool is_class_header;
    generic_param_list header_generics;
    method_code code;
    statement_extension extension;

    VEC(class_info) classes; /* by TypeDef row, less one */
    hash_table class_index;
    uint32_t class_rank;
    symbol *object_name, *string_name;
    VEC(member_info) members;
    hash_table member_index;
    pending_list member_uses, accessor_uses, assembly_uses, file_uses;
    /* Uses that depend on the .assembly directive, which may come later. */
    const char *assembly_permission_at, *hashed_file_at;
    hash_table exported_index;
    VEC(bool) declared_assemblies; /* by AssemblyRef row, less one */
    symbol *assembly_name, *module_name;
    const char *entry_point_at;

    VEC(data_label) data_labels;
    VEC(vtable_use) vtable_uses;

    bool has_line_directives, has_pending_point;
    sequence_point pending_point;
    uint32_t line_document;
    hash_table document_index;
    uint8_t language[GUID_BYTES];

    asm_reviewer reviewer;
    VEC(source_place) places;
    hash_table place_index;
};

static inline class_info *class_of(const assembler *as, md_token type_def)
{
    return &as->classes.items[token_row(type_def) - 1];
}

static inline bool is_as_ilasm(const assembler *as)
{
    return as->options->checks == ILK_CHECKS_AS_ILASM;
}

/* messages.c. `at` points into a source, or is NULL for the module as a whole. */

void asm_report(assembler *as, ilk_severity severity, const char *at, const char *format, ...) PRINTF_LIKE(4, 5);
#define asm_error(as, ...) asm_report(as, ILK_ERROR, __VA_ARGS__)
#define asm_warning(as, ...) asm_report(as, ILK_WARNING, __VA_ARGS__)
/* Reports something that can be written to a file, but not run. The options decide whether that is an error. */
void asm_invalid(assembler *as, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
/* Does the same for something that Microsoft's assembler also refuses. */
void asm_malformed(assembler *as, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports a constant that has to be truncated to fit. This is at least a warning, whatever the options. */
#define asm_report_truncation(as, ...) \
    asm_report(as, (as)->options->checks == ILK_CHECKS_ERROR ? ILK_ERROR : ILK_WARNING, __VA_ARGS__)
/* Reports something that Microsoft's assembler would write differently. This is at least a warning, and is an error
 * when ilk runs as `ilasm`. */
#define asm_report_divergence(as, ...) \
    asm_report(as, is_as_ilasm(as) || (as)->options->checks == ILK_CHECKS_ERROR ? ILK_ERROR : ILK_WARNING, __VA_ARGS__)
/* Whether a search for the right spelling is still worth its time. */
bool wants_guesses(const assembler *as);
/* Returns "; did you mean 'x'?", or an empty string if there is no good guess. */
const char *guess_text(assembler *as, const spelling_guess *guess);
source_file *file_of(const assembler *as, const char *at);
uint32_t line_of(const assembler *as, const char *at);
/* Passes the messages to the reporter, in the order of the source. */
void deliver_messages(assembler *as);

/* review.c */

void note_definition(assembler *as, md_token token, const char *at);
/* Records the places of the current method's instructions. Call it once they have their offsets. */
void note_instructions(assembler *as);
/* Whether there is a reviewer, and an image for it to check. If so, this drops the messages that the reviewer will
 * replace. */
bool begin_review(assembler *as);

/* ilasm_rules.c */

/* Reports the definitions that Microsoft's assembler fails on. Call it once references are resolved. */
void apply_ilasm_rules(assembler *as);

/* symbols.c */

void symbols_init(assembler *as);
symbol *intern(assembler *as, const char *text, size_t length);
symbol *intern_text(assembler *as, const char *text);
/* The name's index in the module's string heap. */
uint32_t symbol_string(assembler *as, symbol *name);

#endif
