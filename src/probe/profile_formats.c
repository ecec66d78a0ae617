/* A profile as a table, as JSON, as folded stacks and as a flame graph. */
#include "base/json.h"
#include "probe/methods.h"
#include "probe/profile.h"

#include <inttypes.h>

static double milliseconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / 1e6;
}

static void write_edges(buffer *out, const profile_edge_list *edges, bool are_callers)
{
    VEC_EACH (edge, edges)
        buffer_printf(out, "  %-4s %12" PRIu64 " %12.3f  %s\n", are_callers ? "from" : "to", (*edge)->cost.calls,
                      milliseconds((*edge)->cost.total_ns), (are_callers ? (*edge)->caller : (*edge)->callee)->label);
}

void profile_write_text(buffer *out, const profile *p)
{
    buffer_add_text(out, p->has_times ? "       calls      self ms  self %     total ms  method\n"
                                      : "       calls  method\n");
    VEC_EACH (entry, &p->entries) {
        profile_cost cost = (*entry)->cost;
        buffer_printf(out, "%12" PRIu64, cost.calls);
        if (p->has_times)
            buffer_printf(out, " %12.3f %7.1f %12.3f", milliseconds(cost.self_ns),
                          cost.self_ns ? 100 * (double)cost.self_ns / (double)p->total_ns : 0,
                          milliseconds(cost.total_ns));
        buffer_printf(out, "  %s\n", (*entry)->label);
    }
    if (p->has_times)
        buffer_add_text(out, "\n              calls     total ms  caller or callee\n");
    VEC_EACH (entry, &p->entries) {
        if ((*entry)->callers.count + (*entry)->callees.count > 0)
            buffer_printf(out, "%s\n", (*entry)->label);
        write_edges(out, &(*entry)->callers, true);
        write_edges(out, &(*entry)->callees, false);
    }
}

static void open_json_entry(buffer *out, const profile_entry *entry, uint64_t calls)
{
    buffer_add_u8(out, '{');
    json_string_member(out, "name", entry->method->name);
    json_string_member(out, "signature", ilk_method_signature(entry->method));
    json_number_member(out, "calls", calls);
}

static void write_json_edges(buffer *out, const profile_edge_list *edges, bool are_callers)
{
    json_open_member(out, are_callers ? "callers" : "callees", "[");
    VEC_EACH (edge, edges) {
        json_next_item(out);
        open_json_entry(out, are_callers ? (*edge)->caller : (*edge)->callee, (*edge)->cost.calls);
        json_number_member(out, "total_ns", (*edge)->cost.total_ns);
        buffer_add_u8(out, '}');
    }
    buffer_add_u8(out, ']');
}

void profile_write_json(buffer *out, const profile *p)
{
    buffer_add_text(out, "{\"methods\": [");
    VEC_EACH (entry, &p->entries) {
        buffer_add_text(out, entry == p->entries.items ? "\n  " : ",\n  ");
        open_json_entry(out, *entry, (*entry)->cost.calls);
        if (p->has_times) {
            json_number_member(out, "self_ns", (*entry)->cost.self_ns);
            json_number_member(out, "total_ns", (*entry)->cost.total_ns);
            write_json_edges(out, &(*entry)->callers, true);
            write_json_edges(out, &(*entry)->callees, false);
        }
        buffer_add_u8(out, '}');
    }
    buffer_add_text(out, "\n]}\n");
}

void profile_write_folded(buffer *out, const profile *p)
{
    buffer path = {0};
    size_t ends[STACK_DEPTH_LIMIT + 1] = {0}; /* in `path`, by depth */
    for (const profile_stack *stack = &p->root; (stack = profile_next_stack(stack));) {
        path.size = ends[stack->depth - 1];
        buffer_add_text(&path, stack->depth > 1 ? ";" : "");
        for (const char *at = stack->entry->label; *at; at++)
            buffer_add_u8(&path, strchr(";\n", *at) ? '_' : *at);
        ends[stack->depth] = path.size;
        buffer_printf(out, "%s %" PRIu64 "\n", buffer_text(&path), stack->cost.self_ns);
    }
    buffer_free(&path);
}

static const char page_start[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Profile</title>\n"
    "<style>\n"
    ":root { color-scheme: light dark; font: 14px system-ui, sans-serif; }\n"
    "body { margin: 1rem; }\n"
    "h1 { font-size: 1.2rem; }\n"
    "#details { min-height: 1.5em; overflow-wrap: anywhere; }\n"
    "#graph { position: relative; }\n"
    "#graph button { position: absolute; height: 21px; padding: 0; border: 0; border-radius: 2px; color: #000;\n"
    "  box-shadow: inset -1px 0 Canvas; font: 12px ui-monospace, monospace; text-align: left; text-indent: 4px;\n"
    "  overflow: hidden; white-space: nowrap; text-overflow: ellipsis; cursor: pointer; }\n"
    "#graph button:hover { filter: brightness(1.15); }\n"
    "</style>\n"
    "<h1></h1>\n"
    "<p>Each bar is a call stack, as wide as its total time, with its callees under it. Click one to zoom.\n"
    "<input id=\"search\" type=\"search\" placeholder=\"Highlight methods\" aria-label=\"Highlight methods\"></p>\n"
    "<p id=\"details\"></p>\n<div id=\"graph\"></div>\n"
    "<script>\nconst profile = ";

static const char page_end[] =
    ";\n"
    "const [graph, details, search] = ['graph', 'details', 'search'].map(id => document.getElementById(id));\n"
    "document.title = document.querySelector('h1').textContent = 'Profile of ' + profile.program;\n"
    "const root = {name: 'all', depth: 0, start: 0, total: profile.total || 1, end: 0}, path = [root];\n"
    "const bars = [root].concat(profile.stacks.map(([name, depth, calls, total, self]) => {\n"
    "  const parent = path[depth - 1], start = parent.end;\n"
    "  parent.end += total;\n"
    "  return path[depth] = {name: profile.names[name], depth, calls, total, self, parent, start, end: start};\n"
    "}));\n"
    "const ms = ns => (ns / 1e6).toFixed(3) + ' ms';\n"
    "const describe = bar => `${bar.name}: ${ms(bar.total)} (${(100 * bar.total / root.total).toFixed(1)}%)` +\n"
    "  (bar.parent ? `, ${ms(bar.self)} in itself, ${bar.calls} call${bar.calls == 1 ? '' : 's'}` : '');\n"
    "const hue = name => [...name].reduce((sum, c) => (31 * sum + c.codePointAt(0)) % 47, 0) + 5;\n"
    "let focus = root;\n"
    "function draw() {\n"
    "  const wanted = search.value.toLowerCase();\n"
    "  let rows = 0;\n"
    "  graph.replaceChildren();\n"
    "  for (const bar of bars) {\n"
    "    const left = Math.max(0, (bar.start - focus.start) / focus.total);\n"
    "    const right = Math.min(1, (bar.start + bar.total - focus.start) / focus.total);\n"
    "    if (!(right - left > 0.001))\n"
    "      continue;\n"
    "    const button = graph.appendChild(document.createElement('button'));\n"
    "    const isFound = wanted && bar.name.toLowerCase().includes(wanted);\n"
    "    button.textContent = bar.name;\n"
    "    button.style.cssText = `left: ${100 * left}%; width: ${100 * (right - left)}%; top: ${22 * bar.depth}px;` +\n"
    "      `background: hsl(${isFound ? 200 : hue(bar.name)} 85% 68%)`;\n"
    "    button.onmouseenter = button.onfocus = () => details.textContent = describe(bar);\n"
    "    button.onclick = () => { focus = bar; draw(); };\n"
    "    rows = Math.max(rows, bar.depth + 1);\n"
    "  }\n"
    "  graph.style.height = 22 * rows + 'px';\n"
    "  details.textContent = describe(focus);\n"
    "}\n"
    "search.oninput = draw;\n"
    "draw();\n"
    "</script>\n</html>\n";

void profile_write_html(buffer *out, const profile *p)
{
    enum { FINEST_SHARE = 50000 };
    buffer_add_text(out, page_start);
    buffer_add_u8(out, '{');
    json_string_member(out, "program", p->program);
    json_number_member(out, "total", p->root.cost.total_ns);
    buffer_add_text(out, ", \"names\": [");
    VEC_EACH (entry, &p->entries) {
        json_next_item(out);
        json_add_string(out, (*entry)->label);
    }
    buffer_add_text(out, "], \"stacks\": [");
    for (const profile_stack *stack = &p->root; (stack = profile_next_stack(stack));) {
        profile_cost cost = stack->cost;
        if (cost.total_ns < p->root.cost.total_ns / FINEST_SHARE)
            continue;
        json_next_item(out);
        buffer_printf(out, "[%u,%u,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]", stack->entry->index, stack->depth, cost.calls,
                      cost.total_ns, cost.self_ns);
    }
    buffer_add_text(out, "]}");
    buffer_add_text(out, page_end);
}
