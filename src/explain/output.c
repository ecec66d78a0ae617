#include "explain/output.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "base/output_file.h"
#include "base/utf8.h"

#include <errno.h>

bool spares_input(const ilk_listing_options *options)
{
    bool is_input = options->output_path && is_same_file(options->path, options->output_path);
    if (is_input)
        report_file_error(options->reporter, options->path, "the output would overwrite this input");
    return !is_input;
}

void deliver_part(const ilk_listing_options *options, buffer *listing)
{
    enum { PART_BYTES = 1 << 16 };
    if (options->output_path || listing->size < PART_BYTES)
        return;
    (void)fwrite(listing->bytes, 1, listing->size - 1, options->stream);
    listing->bytes[0] = listing->bytes[listing->size - 1];
    listing->size = 1;
}

ilk_status deliver_listing(const ilk_listing_options *options, buffer *listing)
{
    const char *path = options->output_path, *text = buffer_text(listing);
    bool is_written =
        path ? file_write(path, text, listing->size)
             : fputs(text, options->stream) >= 0 && fflush(options->stream) == 0 && !ferror(options->stream);
    ilk_status status = is_written ? ILK_OK
                                   : report_file_error(options->reporter, path ? path : "ilk",
                                                       "cannot write the listing: %s", strerror(errno));
    buffer_free(listing);
    return status;
}

uint32_t text_width(const char *text)
{
    uint32_t width = 0;
    for (; *text; text++)
        width += !utf8_is_continuation(*text);
    return width;
}

void add_cell(buffer *out, const char *text, uint32_t width)
{
    add_printable(out, text, text + strlen(text));
    uint32_t used = width ? text_width(text) : 0;
    if (used < width)
        memset(buffer_extend(out, width - used), ' ', width - used);
}

void end_line(buffer *out)
{
    while (out->size && out->bytes[out->size - 1] == ' ')
        out->size--;
    buffer_add_u8(out, '\n');
}
