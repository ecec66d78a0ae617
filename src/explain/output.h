/* Where a listing goes, and the laying out of text for a terminal. */
#ifndef ILK_EXPLAIN_OUTPUT_H
#define ILK_EXPLAIN_OUTPUT_H

#include "base/buffer.h"
#include "ilk/explain.h"

/* Guards against overwriting the input: if the output is the file being listed, reports that and returns false. */
bool spares_input(const ilk_listing_options *options);

/* Writes the finished listing, and frees it. */
ilk_status deliver_listing(const ilk_listing_options *options, buffer *listing);
/* Flushes a long, unfinished listing to a stream. The last byte is kept, since printers look at it to choose a
 * separator. */
void deliver_part(const ilk_listing_options *options, buffer *listing);

/* The width of a text in characters, not bytes. */
uint32_t text_width(const char *text);

/* Adds text that may come from the program, and then spaces up to `width` characters. */
void add_cell(buffer *out, const char *text, uint32_t width);

/* Drops the spaces at the end of the line, and starts the next. */
void end_line(buffer *out);

/* Writes the low `count` hex digits, with no NUL. With printf, this would take a third of a machine-code listing's
 * time. */
static inline void write_hex(char *digits, uint32_t value, uint32_t count)
{
    for (; count > 0; value >>= 4)
        digits[--count] = "0123456789abcdef"[value & 0xF];
}

#endif
