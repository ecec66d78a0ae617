#include "base/diagnostics.h"

#include "base/utf8.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define STAND_IN "\uFFFD"

enum { EXCERPT_REACH_BYTES = 160, CARET_INDENT_BYTES = 2 * EXCERPT_REACH_BYTES, MAX_GUESS_LENGTH = 127 };

static bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

/* Returns the length of the text's first character, or 0 if that is not UTF-8 or is a control character. */
static uint32_t printable_length(const char *text)
{
    uint32_t code_point;
    uint32_t length = utf8_decode(text, &code_point);
    bool is_spacing = code_point == '\t' || code_point == '\n' || (code_point == '\r' && text[1] == '\n');
    return is_control(code_point) && !is_spacing ? 0 : length;
}

void add_printable(buffer *out, const char *at, const char *end)
{
    const char *plain_end = at;
    while (plain_end < end && *plain_end >= ' ' && *plain_end <= '~')
        plain_end++;
    buffer_add(out, at, (size_t)(plain_end - at));
    for (at = plain_end; at < end;) {
        uint32_t code_point, length = utf8_decode(at, &code_point);
        if (printable_length(at))
            buffer_add(out, at, length);
        else
            buffer_add_text(out, STAND_IN);
        at += length ? length : 1;
    }
}

void copy_printable(char *out, size_t room_bytes, const char *text)
{
    size_t size = 0;
    while (*text && size + sizeof STAND_IN < room_bytes) {
        uint32_t length = printable_length(text);
        size_t added = length ? length : strlen(STAND_IN);
        memcpy(out + size, length ? text : STAND_IN, added);
        size += added;
        text += length ? length : 1;
    }
    out[size] = '\0';
}

void report_on_file(ilk_reporter reporter, ilk_severity severity, const char *path, const char *message)
{
    buffer printable = {0};
    add_printable(&printable, message, message + strlen(message));
    if (reporter.report)
        reporter.report(reporter.context,
                        &(ilk_diagnostic){.severity = severity, .path = path, .message = buffer_text(&printable)});
    buffer_free(&printable);
}

ilk_status report_file_error(ilk_reporter reporter, const char *path, const char *format, ...)
{
    buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    report_on_file(reporter, ILK_ERROR, path, buffer_text(&message));
    buffer_free(&message);
    return ILK_BAD_INPUT;
}

ilk_status report_out_of_memory(ilk_reporter reporter, const char *path, const char *message)
{
    if (reporter.report)
        reporter.report(reporter.context,
                        &(ilk_diagnostic){.severity = ILK_ERROR, .path = path ? path : "ilk", .message = message});
    return ILK_OUT_OF_MEMORY;
}

void report_about(ilk_reporter reporter, ilk_severity severity, const char *place, const char *message)
{
    if (!reporter.report)
        return;
    buffer path = {0};
    buffer text = {0};
    add_printable(&path, place, place + strlen(place));
    add_printable(&text, message, message + strlen(message));
    reporter.report(reporter.context,
                    &(ilk_diagnostic){.severity = severity, .path = buffer_text(&path), .message = buffer_text(&text)});
    buffer_free(&path);
    buffer_free(&text);
}

void report_at(ilk_reporter reporter, ilk_severity severity, source_file *file, const char *at, const char *message)
{
    if (!reporter.report)
        return;
    const char *start = at;
    while (start > file->text && !is_line_break(start[-1]) && at - start < EXCERPT_REACH_BYTES)
        start--;
    const char *end = at;
    while (end < file->text + file->size && !is_line_break(*end) && end - at < EXCERPT_REACH_BYTES)
        end++;

    buffer excerpt = {0};
    buffer printable_message = {0};
    add_printable(&excerpt, start, at);
    size_t caret_offset = excerpt.size;
    add_printable(&excerpt, at, end);
    add_printable(&printable_message, message, message + strlen(message));
    source_position position = source_locate(file, at);
    reporter.report(reporter.context,
                    &(ilk_diagnostic){severity, file->path, position.line, position.column,
                                      buffer_text(&printable_message), buffer_text(&excerpt), caret_offset});
    buffer_free(&excerpt);
    buffer_free(&printable_message);
}

/* East Asian scripts and emoji take two cells of a terminal, and combining accents none. */
static int cell_width(uint32_t c)
{
    if (c >= 0x300 && c < 0x370)
        return 0;
    bool is_double = (c >= 0x2E80 && c < 0xD7A4) || (c >= 0xF900 && c < 0xFB00) || (c >= 0xFF00 && c < 0xFF61) ||
                     (c >= 0x1F300 && c < 0x40000);
    return 1 + is_double;
}

static void make_caret_indent(char indent[CARET_INDENT_BYTES], const ilk_diagnostic *diagnostic)
{
    size_t size = 0;
    for (const char *at = diagnostic->excerpt; at < diagnostic->excerpt + diagnostic->caret_offset;) {
        uint32_t code_point;
        at += utf8_decode(at, &code_point);
        for (int cells = cell_width(code_point); cells > 0 && size + 1 < CARET_INDENT_BYTES; cells--)
            indent[size++] = code_point == '\t' ? '\t' : ' ';
    }
    indent[size] = '\0';
}

/* It allocates nothing, so that it can say that memory has run out. */
static void print_diagnostic(void *context, const ilk_diagnostic *diagnostic)
{
    static const char *const labels[] = {"note", "warning", "error"};
    static const char *const colours[] = {"\033[1;36m", "\033[1;35m", "\033[1;31m"};
    FILE *stream = context;
    bool has_colour = isatty(fileno(stream)) && !getenv("NO_COLOR");
    const char *colour = has_colour ? colours[diagnostic->severity] : "";
    const char *plain = has_colour ? "\033[0m" : "";

    char path[PATH_MAX], position[sizeof ":4294967295:4294967295"] = "";
    copy_printable(path, sizeof path, diagnostic->path);
    if (diagnostic->line)
        (void)snprintf(position, sizeof position, ":%u:%u", diagnostic->line, diagnostic->column);
    flockfile(stream);
    (void)fprintf(stream, "%s%s: %s%s:%s %s\n", path, position, colour, labels[diagnostic->severity], plain,
                  diagnostic->message);
    if (diagnostic->excerpt) {
        char indent[CARET_INDENT_BYTES];
        make_caret_indent(indent, diagnostic);
        (void)fprintf(stream, "%s\n%s%s^%s\n", diagnostic->excerpt, indent, colour, plain);
    }
    funlockfile(stream);
}

ilk_reporter ilk_stream_reporter(FILE *stream)
{
    return (ilk_reporter){print_diagnostic, stream};
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* The cost of turning one name into the other: 2 to add, drop, change or swap characters, and nothing for case. */
static uint32_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint32_t rows[3][MAX_GUESS_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                row[j] = 2 * (uint32_t)(i + j);
                continue;
            }
            bool is_alike = tolower((uint8_t)a[i - 1]) == tolower((uint8_t)b[j - 1]);
            row[j] = smaller(smaller(above[j], row[j - 1]) + 2, above[j - 1] + (is_alike ? 0 : 2));
            /* Swapping two letters is the likelier typing mistake, so it wins a tie. */
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void guess_offer(spelling_guess *guess, const char *name)
{
    size_t length = strlen(guess->misspelt);
    size_t name_length = strlen(name);
    size_t max_edits = length < 2 ? 0 : length < 6 ? 1 : length < 12 ? 2 : 3;
    if (length > MAX_GUESS_LENGTH || name_length > MAX_GUESS_LENGTH || name_length > length + max_edits ||
        name_length + max_edits < length)
        return;
    uint32_t distance = edit_distance(guess->misspelt, length, name, name_length);
    if (distance <= 2 * max_edits && (!guess->best || distance < guess->best_distance) &&
        strcmp(name, guess->misspelt) != 0) {
        guess->best = name;
        guess->best_distance = distance;
    }
}
