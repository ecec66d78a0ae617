/* A call's sheet as text, and as a page. */
#include "explain/calls/views.h"
#include "explain/output.h"

static sheet_row heading_of(const sheet_table *table)
{
    return (sheet_row){{table->title, abi_architecture_name(ABI_X86_64), abi_architecture_name(ABI_IA_32)}};
}

static void widen(uint32_t *widths, sheet_row row)
{
    enum { GAP = 3 };
    for (uint32_t i = 0; i < SHEET_COLUMN_COUNT; i++)
        if (row.cells[i] && widths[i] < text_width(row.cells[i]) + GAP)
            widths[i] = text_width(row.cells[i]) + GAP;
}

static void print_row(buffer *out, const uint32_t *widths, sheet_row row)
{
    for (uint32_t i = 0; i < SHEET_COLUMN_COUNT; i++)
        add_cell(out, row.cells[i] ? row.cells[i] : "", widths[i]);
    end_line(out);
}

static void print_line(buffer *out, const char *text)
{
    add_cell(out, text, 0);
    end_line(out);
}

void print_call_text(arena *a, buffer *out, const placed_call *call)
{
    call_sheet sheet = draw_sheet(a, call);
    uint32_t widths[SHEET_COLUMN_COUNT] = {0};
    VEC_EACH (table, &sheet) {
        widen(widths, heading_of(table));
        VEC_EACH (row, &table->rows)
            widen(widths, *row);
    }
    if (out->size)
        end_line(out);
    print_line(out, call->prototype.title);
    if (call->context)
        print_line(out, call->context);
    VEC_EACH (table, &sheet) {
        end_line(out);
        print_row(out, widths, heading_of(table));
        VEC_EACH (row, &table->rows)
            print_row(out, widths, *row);
        VEC_EACH (note, &table->notes)
            print_line(out, *note);
    }
}

void start_calls_page(buffer *out)
{
    buffer_add_text(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>ilk abi</title>\n<style>\n"
        ":root { color-scheme: light dark; font: 14px system-ui, sans-serif; }\n"
        "body { max-width: 100em; margin: 2em auto; padding: 0 1em; }\n"
        "h1 { font: bold 18px ui-monospace, monospace; margin: 2em 10px .4em; }\n"
        "table { width: 100%; min-width: 60em; margin-top: 1.5em; border-collapse: collapse; table-layout: fixed; }\n"
        "th { text-align: left; background: #8882; }\n"
        "th:first-child { width: 18%; }\n"
        "th, td { padding: 3px 10px; border-right: 1px solid #8884; vertical-align: top; }\n"
        "td { font-family: ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }\n"
        "tr:hover td { background: #48f2; }\n"
        "p { margin: .4em 10px; opacity: .75; }\n"
        "</style>\n");
}

static void add_element(buffer *out, const char *tag, const char *text)
{
    buffer printable = {0};
    add_cell(&printable, text ? text : "", 0);
    buffer_printf(out, "<%s>", tag);
    for (const char *at = buffer_text(&printable); *at; at++)
        buffer_printf(out, strchr("<>&", *at) ? "&#%d;" : "%c", *at);
    buffer_printf(out, "</%s>", tag);
    buffer_free(&printable);
}

static void add_row(buffer *out, const char *tag, sheet_row row)
{
    buffer_add_text(out, "<tr>");
    for (uint32_t i = 0; i < SHEET_COLUMN_COUNT; i++)
        add_element(out, tag, row.cells[i]);
    buffer_add_text(out, "</tr>\n");
}

void print_call_html(arena *a, buffer *out, const placed_call *call)
{
    call_sheet sheet = draw_sheet(a, call);
    add_element(out, "h1", call->prototype.title);
    if (call->context)
        add_element(out, "p", call->context);
    VEC_EACH (table, &sheet) {
        buffer_add_text(out, "\n<table>\n");
        add_row(out, "th", heading_of(table));
        VEC_EACH (row, &table->rows)
            add_row(out, "td", *row);
        buffer_add_text(out, "</table>\n");
        VEC_EACH (note, &table->notes)
            add_element(out, "p", *note);
    }
}
