/* A prototype with everything worked out for both architectures, and the ways to print it. */
#ifndef ILK_EXPLAIN_CALLS_VIEWS_H
#define ILK_EXPLAIN_CALLS_VIEWS_H

#include "abi/printf.h"

typedef struct call_side {
    abi_architecture architecture;
    abi_c_call call;
    abi_c_location *locations;
    bool has_format;
    abi_printout printout;
    const char *code, *why_no_code; /* the JIT's code, or why there is none; both NULL if no code is wanted */
} call_side;

typedef struct placed_call {
    abi_prototype prototype;
    const char *context; /* where the call is in a program, or NULL */
    call_side sides[ABI_ARCHITECTURE_COUNT];
} placed_call;

/* The text and the page print the same tables, which have a label and then a column for each architecture. */
enum { SHEET_COLUMN_COUNT = 1 + ABI_ARCHITECTURE_COUNT };

typedef struct sheet_row {
    const char *cells[SHEET_COLUMN_COUNT]; /* any may be NULL */
} sheet_row;

typedef struct sheet_table {
    const char *title;
    VEC(sheet_row) rows;
    VEC(const char *) notes;
} sheet_table;

typedef VEC(sheet_table) call_sheet;

/* sheet.c */

call_sheet draw_sheet(arena *a, const placed_call *call);
/* A value's psABI class: "INTEGER", "SSE, INTEGER" or "MEMORY". */
const char *psabi_class(arena *a, abi_c_type type, abi_c_location location);
/* A stack location's offset from the callee's frame pointer, after the prologue has pushed the old one. */
uint32_t frame_offset(const call_side *side, abi_location location);

/* print.c */

void print_call_text(arena *a, buffer *out, const placed_call *call);
void start_calls_page(buffer *out);
void print_call_html(arena *a, buffer *out, const placed_call *call);

/* json.c */

void print_call_json(arena *a, buffer *out, const placed_call *call);

#endif
