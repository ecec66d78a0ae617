/* A profile as a table, as JSON, as folded stacks and as a flame graph. */
#include "base/diagnostics.h"
#include "base/json.h"
#include "probe/methods.h"
#include "probe/profile.h"

#include <inttypes.h>

static double milliseconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / 1e6;
}

/* How each kind of profile names its numbers. */
static const struct {
    const char *counted, *unit, *self_key, *total_key;
} words[] = {
    [ILK_PROFILE_CALLS] = {"calls", "ms", "self_ns", "total_ns"},
    [ILK_PROFILE_SAMPLES] = {"samples", "ms", "self_ns", "total_ns"},
    [ILK_PROFILE_ALLOCATIONS] = {"objects", "bytes", "self_bytes", "total_bytes"},
};

static void write_amount(buffer *out, const profile *p, uint64_t amount)
{
    if (p->kind == ILK_PROFILE_ALLOCATIONS)
        buffer_printf(out, " %12" PRIu64, amount);
    else
        buffer_printf(out, " %12.3f", milliseconds(amount));
}

static void write_heading(buffer *out, const profile *p, const char *which)
{
    buffer_printf(out, " %*s %s", 11 - (int)strlen(words[p->kind].unit), which, words[p->kind].unit);
}

static void write_types(buffer *out, const profile *p)
{
    buffer_printf(
        out, "%" PRIu64 " collections, of which %" PRIu64 " full; paused for %.3f ms in all, and %.3f ms at most\n\n",
        p->pauses.count, p->pauses.full_count, milliseconds(p->pauses.total_ns), milliseconds(p->pauses.longest_ns));
    buffer_add_text(out, "     objects        bytes  type\n");
    VEC_EACH (entry, &p->types) {
        rt_name name = rt_type_name(entry->type);
        buffer_printf(out, "%12" PRIu64 " %12" PRIu64 "  ", entry->count, entry->size_bytes);
        add_printable(out, name.text, name.text + strlen(name.text));
        buffer_add_u8(out, '\n');
    }
    buffer_add_u8(out, '\n');
}

static void write_edges(buffer *out, const profile *p, const profile_edge_list *edges, bool are_callers)
{
    VEC_EACH (edge, edges) {
        buffer_printf(out, "  %-4s %12" PRIu64, are_callers ? "from" : "to", (*edge)->cost.count);
        write_amount(out, p, (*edge)->cost.total);
        buffer_printf(out, "  %s\n", (are_callers ? (*edge)->caller : (*edge)->callee)->label);
    }
}

static void write_entries(buffer *out, const profile *p)
{
    buffer_printf(out, "%12s", words[p->kind].counted);
    if (p->has_times) {
        write_heading(out, p, "self");
        buffer_add_text(out, "  self %");
        write_heading(out, p, "total");
    }
    buffer_add_text(out, "  method\n");
    VEC_EACH (entry, &p->entries) {
        profile_cost cost = (*entry)->cost;
        buffer_printf(out, "%12" PRIu64, cost.count);
        if (p->has_times) {
            write_amount(out, p, cost.self);
            buffer_printf(out, " %7.1f", cost.self ? 100 * (double)cost.self / (double)p->total : 0);
            write_amount(out, p, cost.total);
        }
        buffer_printf(out, "  %s\n", (*entry)->label);
    }
}

void profile_write_text(buffer *out, const profile *p)
{
    if (p->kind == ILK_PROFILE_ALLOCATIONS)
        write_types(out, p);
    if (p->kind == ILK_PROFILE_SAMPLES)
        buffer_printf(out, "%.3f ms of CPU time in these methods, of %.3f ms in the process\n\n",
                      milliseconds(p->total), milliseconds(p->process_ns));
    write_entries(out, p);
    if (!p->has_times)
        return;
    buffer_printf(out, "\n%19s", words[p->kind].counted);
    write_heading(out, p, "total");
    buffer_add_text(out, "  caller or callee\n");
    VEC_EACH (entry, &p->entries) {
        if ((*entry)->callers.count + (*entry)->callees.count > 0)
            buffer_printf(out, "%s\n", (*entry)->label);
        write_edges(out, p, &(*entry)->callers, true);
        write_edges(out, p, &(*entry)->callees, false);
    }
}

static void open_json_entry(buffer *out, const profile *p, const profile_entry *entry, uint64_t count)
{
    buffer_add_u8(out, '{');
    json_string_member(out, "name", entry->method->name);
    json_string_member(out, "signature", ilk_method_signature(entry->method));
    json_number_member(out, words[p->kind].counted, count);
}

static void write_json_edges(buffer *out, const profile *p, const profile_edge_list *edges, bool are_callers)
{
    json_open_member(out, are_callers ? "callers" : "callees", "[");
    VEC_EACH (edge, edges) {
        json_next_item(out);
        open_json_entry(out, p, are_callers ? (*edge)->caller : (*edge)->callee, (*edge)->cost.count);
        json_number_member(out, words[p->kind].total_key, (*edge)->cost.total);
        buffer_add_u8(out, '}');
    }
    buffer_add_u8(out, ']');
}

static void write_json_types(buffer *out, const profile *p)
{
    json_open_member(out, "pauses", "{");
    json_number_member(out, "count", p->pauses.count);
    json_number_member(out, "full_count", p->pauses.full_count);
    json_number_member(out, "total_ns", p->pauses.total_ns);
    json_number_member(out, "longest_ns", p->pauses.longest_ns);
    buffer_add_u8(out, '}');
    json_open_member(out, "types", "[");
    VEC_EACH (entry, &p->types) {
        buffer_add_text(out, entry == p->types.items ? "\n  {" : ",\n  {");
        json_string_member(out, "name", rt_type_name(entry->type).text);
        json_number_member(out, "objects", entry->count);
        json_number_member(out, "bytes", entry->size_bytes);
        buffer_add_u8(out, '}');
    }
    buffer_add_text(out, "\n]");
}

void profile_write_json(buffer *out, const profile *p)
{
    buffer_add_text(out, "{\"methods\": [");
    VEC_EACH (entry, &p->entries) {
        buffer_add_text(out, entry == p->entries.items ? "\n  " : ",\n  ");
        open_json_entry(out, p, *entry, (*entry)->cost.count);
        if (p->has_times) {
            json_number_member(out, words[p->kind].self_key, (*entry)->cost.self);
            json_number_member(out, words[p->kind].total_key, (*entry)->cost.total);
            write_json_edges(out, p, &(*entry)->callers, true);
            write_json_edges(out, p, &(*entry)->callees, false);
        }
        buffer_add_u8(out, '}');
    }
    buffer_add_text(out, "\n]");
    if (p->kind == ILK_PROFILE_ALLOCATIONS)
        write_json_types(out, p);
    if (p->kind == ILK_PROFILE_SAMPLES)
        json_number_member(out, "process_ns", p->process_ns);
    buffer_add_text(out, "}\n");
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
        buffer_printf(out, "%s %" PRIu64 "\n", buffer_text(&path), stack->cost.self);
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
    "<p>Each bar is a call stack, as wide as its total, with its callees under it. Click one to zoom.\n"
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
    "const amount = n => (profile.unit == 'ms' ? (n / 1e6).toFixed(3) : n) + ' ' + profile.unit;\n"
    "const describe = bar => `${bar.name}: ${amount(bar.total)} (${(100 * bar.total / root.total).toFixed(1)}%)` +\n"
    "  (bar.parent ? `, ${amount(bar.self)} in itself, ${bar.calls} ${bar.calls == 1 ? profile.counted.slice(0, -1) : "
    "profile.counted}` : '');\n"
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
    json_string_member(out, "counted", words[p->kind].counted);
    json_string_member(out, "unit", words[p->kind].unit);
    json_number_member(out, "total", p->root.cost.total);
    buffer_add_text(out, ", \"names\": [");
    VEC_EACH (entry, &p->entries) {
        json_next_item(out);
        json_add_string(out, (*entry)->label);
    }
    buffer_add_text(out, "], \"stacks\": [");
    for (const profile_stack *stack = &p->root; (stack = profile_next_stack(stack));) {
        profile_cost cost = stack->cost;
        if (cost.total < p->root.cost.total / FINEST_SHARE)
            continue;
        json_next_item(out);
        buffer_printf(out, "[%u,%u,%" PRIu64 ",%" PRIu64 ",%" PRIu64 "]", stack->entry->index, stack->depth, cost.count,
                      cost.total, cost.self);
    }
    buffer_add_text(out, "]}");
    buffer_add_text(out, page_end);
}
