/* The state of one run of the disassembler, and its functions, grouped by the file that has them. The text holds
 * nothing that depends on where things lie in the file, so assembling it and disassembling the result gives the same
 * text again. Only the first damage to the file is reported, and every loop then ends. */
#ifndef ILK_DIS_DISASSEMBLER_H
#define ILK_DIS_DISASSEMBLER_H

#include "base/hash.h"
#include "base/vec.h"
#include "format/body.h"
#include "format/data_marks.h"
#include "format/keywords.h"
#include "format/limits.h"
#include "format/pdb.h"
#include "format/signature.h"
#include "ilk/dis.h"

#define NO_IL_OFFSET UINT32_MAX

/* The names of arguments, locals or generic parameters, by number. One whose name is NULL or missing is printed as its
 * number. */
typedef struct name_list {
    const char **names;
    uint32_t count;
} name_list;

/* Reverse links that the tables do not have, indexed by TypeDef row. */
typedef struct class_links {
    uint32_t enclosing, first_nested, next_nested;
    uint32_t event_map, property_map;
    bool is_shown; /* it, or something in it, is wanted */
    bool is_shown_whole;
} class_links;

/* Reverse links, indexed by MethodDef row. */
typedef struct method_links {
    uint32_t first_override;    /* a MethodImpl row whose body it is */
    uint16_t fixup, fixup_slot; /* from 1 */
    bool is_shown;
} method_links;

typedef struct disassembler {
    const ilk_dis_options *options;
    image img, pdb;
    arena arena;
    arena scratch; /* for one method */
    FILE *stream;
    buffer out;
    size_t line_start;
    uint64_t written_bytes;
    uint32_t indent;
    bool has_failed, is_excerpt;
    md_token subject; /* the declaration that is being printed */
    uint32_t il_offset;
    uint32_t depth;

    hash_table reserved_words;
    byte_span *texts[TABLE_COUNT]; /* the cached text of each token that reads the same everywhere */
    class_links *classes;
    method_links *methods;
    uint32_t *next_overrides; /* by MethodImpl row */
    hash_table ambiguous;     /* the members and assemblies whose names do not tell them apart */
    data_mark_list marks;

    name_list class_generics, method_generics, arguments, locals;
    bool numbers_generics;   /* in a signature that has parameters of its own */
    bool used_generic_scope; /* the text printed since this was cleared depends on the current class or method */
    uint32_t document;
    byte_span language;
} disassembler;

/* text.c */

static inline void put_char(disassembler *d, char c)
{
    buffer_add_u8(&d->out, (uint8_t)c);
}

static inline void put(disassembler *d, const char *text)
{
    buffer_add_text(&d->out, text);
}

static inline uint32_t column_of(const disassembler *d)
{
    return (uint32_t)(d->out.size - d->line_start);
}

/* Ends the line, and starts the next at `column`. */
void break_line(disassembler *d, uint32_t column);
/* Starts a line at the current indentation. */
static inline void put_line(disassembler *d, const char *text)
{
    break_line(d, d->indent);
    put(d, text);
}

void flush_text(disassembler *d);
void put_spaces(disassembler *d, size_t count);
void open_block(disassembler *d);
void close_block(disassembler *d);
void put_decimal(disassembler *d, int64_t value);
/* Prints at least `digits` hexadecimal digits, with no prefix. */
void put_hex_digits(disassembler *d, uint64_t value, uint32_t digits);
void put_hex(disassembler *d, uint64_t value, uint32_t digits);
/* Returns false, having printed nothing, for an infinity or a NaN. */
bool put_float(disassembler *d, uint64_t bits, element_type type);
/* '(' bytes ')', over as many lines as they need. */
void put_bytes(disassembler *d, byte_span bytes);
void put_byte_pairs(disassembler *d, byte_span bytes);
void put_quoted(disassembler *d, byte_span utf8, char quote);
/* Prints UTF-16 text as a string if that can show every character, and otherwise as a bytearray. */
void put_utf16(disassembler *d, byte_span units);
/* Starts a line with a directive, and with its token if tokens are being shown. */
void put_directive(disassembler *d, const char *directive, md_token token);
void put_token_comment(disassembler *d, md_token token);
/* Each word is followed by a space. `implied` are bits that the assembler sets by itself. */
void put_flags(disassembler *d, const flag_word *table, uint32_t flags, uint32_t implied);
void put_word(disassembler *d, const flag_word *word);

static inline byte_span text_span(const char *text)
{
    return (byte_span){(const uint8_t *)text, (uint32_t)strlen(text)};
}

/* disassemble.c: each names `d->subject`. */

void report_damage(disassembler *d, const char *format, ...) PRINTF_LIKE(2, 3);
void report_omission(disassembler *d, const char *what);

/* names.c */

void index_names(disassembler *d);
void put_name(disassembler *d, const char *name);
/* Prints the name in a row whose name column is followed by its namespace column. */
void put_type_name(disassembler *d, column_id name_column, uint32_t row);
void put_member_name(disassembler *d, md_token member);
/* The name by which the text refers to an AssemblyRef. */
void put_assembly_alias(disassembler *d, uint32_t row);
bool is_ambiguous(const disassembler *d, md_token token);
/* Clears each name that is empty or is not the only one of its kind. */
void keep_unique_names(disassembler *d, name_list *list);
void put_name_or_number(disassembler *d, const name_list *list, uint32_t number);

/* signatures.c */

void put_type(disassembler *d, cursor *c);
void put_calling_convention(disassembler *d, uint8_t header);
/* '(' types ')' */
void put_parameter_types(disassembler *d, cursor *c, uint32_t count);
/* Prints a reference to a type, field or method. */
void put_token(disassembler *d, md_token token);
/* Does the same, with the word 'field' or 'method' before a member. */
void put_any_token(disassembler *d, md_token token);
bool is_field_token(const disassembler *d, md_token token);
void put_call_site(disassembler *d, md_token signature);
void check_signature(disassembler *d, const cursor *c);

/* attributes.c and marshal.c */

/* Prints a CustomAttribute row. `named_owner` is 0 if the attribute's position in the text implies its owner. */
void put_attribute(disassembler *d, uint32_t row, md_token named_owner);
void put_attributes(disassembler *d, md_token owner);
bool has_attributes(const disassembler *d, md_token owner);
/* Prints the attributes that are attached to references, which have no declaration to hold them. */
void put_stray_attributes(disassembler *d);
void put_security(disassembler *d, md_token owner);
/* ' = ' value, for a Constant row; nothing for row 0. */
void put_constant(disassembler *d, uint32_t row);
/* 'marshal(...)', for a FieldMarshal row. */
void put_marshal(disassembler *d, uint32_t row);

/* classes.c, generics.c, members.c, methods.c and code.c */

void index_classes(disassembler *d);
void put_classes(disassembler *d);
bool shows_access(const disassembler *d, uint32_t member_flags);
name_list generic_names(disassembler *d, arena *a, md_token owner);
void put_generic_params(disassembler *d, md_token owner);
void put_generic_attributes(disassembler *d, md_token owner);
void put_field(disassembler *d, uint32_t row);
void put_events_and_properties(disassembler *d, uint32_t type_row);
/* Makes the method `d->subject`, and looks up the names of its arguments and generic parameters. */
void enter_method(disassembler *d, uint32_t row);
void put_method(disassembler *d, uint32_t row, uint32_t type_row);
void put_code(disassembler *d, uint32_t method_row);
void put_lone_operand(disassembler *d, const cil_instruction *in);

/* clauses.c */

/* Where a block of a .try opens or closes. */
typedef struct block_edge {
    uint32_t offset;
    bool opens;
    uint32_t rank;
    const exception_clause *clause;
    enum { BLOCK_TRY, BLOCK_FILTER, BLOCK_HANDLER } block;
} block_edge;

typedef VEC(block_edge) edge_list;

/* Returns the edges in the order of the text. Returns none unless blocks would assemble to exactly the same table of
 * clauses. */
edge_list plan_blocks(disassembler *d, const method_body *body, const bool *is_boundary);
void put_block_edge(disassembler *d, const block_edge *edge);
void put_raw_clauses(disassembler *d, const method_body *body, const bool *is_boundary);
void put_label(disassembler *d, uint32_t offset);

/* data.c and manifest.c */

void index_data(disassembler *d);
void put_data_label(disassembler *d, uint32_t rva);
void put_data(disassembler *d);
void put_manifest(disassembler *d);
void put_win32_resources(disassembler *d);

#endif
