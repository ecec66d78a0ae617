/* The HTML page wraps the listing's JSON in the files of page/, which are embedded in the library. Its script makes
 * every element, and gives the program's names and strings only to text nodes. */
#include "explain/views.h"

#define EMBEDDED_TEXT(name, path)                                                           \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char name[] __attribute__((visibility("hidden")))

EMBEDDED_TEXT(page_frame, "explain/page/frame.html");
EMBEDDED_TEXT(page_style, "explain/page/style.css");
EMBEDDED_TEXT(page_graph_script, "explain/page/graph.js");
EMBEDDED_TEXT(page_panes_script, "explain/page/panes.js");
EMBEDDED_TEXT(page_replay_script, "explain/page/replay.js");

void start_page(buffer *out)
{
    buffer_printf(out, "%s<style>\n%s</style>\n<script id=\"listing\" type=\"application/json\">\n", page_frame,
                  page_style);
}

void finish_page(buffer *out)
{
    buffer_printf(out, "</script>\n<script>\n'use strict';\n%s%s%s</script>\n", page_graph_script, page_panes_script,
                  page_replay_script);
}
