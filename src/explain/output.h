/* Where a listing goes, and the laying out of text for a terminal. */
#ifndef ILK_EXPLAIN_OUTPUT_H
#define ILK_EXPLAIN_OUTPUT_H

#include "base/buffer.h"
#include "ilk/explain.h"

/* False, once it has reported so, if the output is the very file that is listed. */
bool spares_input(const ilk_listing_options *options);

/* Writes the finished listing, and frees it. */
ilk_status deliver_listing(const ilk_listing_options *options, buffer *listing);
/* Before that, sends a long listing on to a stream, but for its last byte, which says what may follow. */
void deliver_part(const ilk_listing_options *options, buffer *listing);

/* In characters. */
uint32_t text_width(const char *text);

/* Adds text that may come from the program, and then spaces up to `width` characters. */
void add_cell(buffer *out, const char *text, uint32_t width);

/* Drops the spaces at the end of the line, and starts the next. */
void end_line(buffer *out);

/* The last `count` digits, with no NUL. A listing of machine code would otherwise spend a third of its time in printf.
 */
static inline void write_hex(char *digits, uint32_t value, uint32_t count)
{
    for (; count > 0; value >>= 4)
        digits[--count] = "0123456789abcdef"[value & 0xF];
}

#endif
