#include "probe/breakpoints.h"

#include "base/file.h"
#include "binding/natives.h"
#include "binding/source_lines.h"
#include "format/flags.h"
#include "launch/session.h"
#include "probe/attachments.h"
#include "probe/methods.h"
#include "types/search.h"

#include <ctype.h>
#include <stdlib.h>

/* One instruction, in each instantiation of its method. */
typedef struct site {
    rt_method *definition;
    uint32_t il_offset;
} site;

typedef struct line_search {
    const char *file; /* NULL for any */
    uint32_t line;
} line_search;

typedef struct breakpoint {
    uint32_t number;
    const char *description;
    const char *pattern; /* stop on entry to the methods that match this; NULL if there are `sites` instead */
    VEC(site) sites;
    const line_search *line; /* set if assemblies that are loaded later may add sites */
    uint32_t searched_count; /* how many of the world's assemblies have been searched */
    bool has_met_file;
} breakpoint;

static arena memory;
static VEC(breakpoint) breakpoints;
static uint32_t last_number;

/* Lines and labels. */

static bool is_in_file(const line_search *search, const line_start *start)
{
    return !search->file || strcmp(recorded_path_name(start->path), recorded_path_name(search->file)) == 0;
}

static bool is_searched(const line_search *search, const line_start *start)
{
    return start->line >= search->line && start->line != HIDDEN_LINE && is_in_file(search, start);
}

/* Finds the first line with code at or after the searched one, and adds a site at its first instruction in each method
 * that has code there. */
static void add_line(breakpoint *b, rt_assembly *assembly, const line_search *search)
{
    const debug_info *info = symbols_of(assembly);
    uint32_t row_count = info->contents.size ? image_row_count(assembly->image, TABLE_METHOD_DEF) : 0;
    arena scratch = {0};
    uint32_t first = b->sites.count, best_line = UINT32_MAX;
    for (uint32_t row = 1; row <= row_count; row++, arena_reset(&scratch)) {
        method_debug_info symbols = debug_info_of_method(&scratch, info, token_make(TABLE_METHOD_DEF, row), 0);
        VEC_EACH (start, &symbols.lines) {
            b->has_met_file |= is_in_file(search, start);
            rt_method *method =
                is_searched(search, start) && start->line <= best_line ? rt_method_in_row(assembly, row) : NULL;
            if (!method)
                continue;
            if (start->line < best_line)
                b->sites.count = first;
            if (b->sites.count == first || VEC_LAST(&b->sites).definition != method)
                VEC_PUSH(&memory, &b->sites, (site){method, start->il_offset});
            best_line = start->line;
        }
    }
    arena_free(&scratch);
}

static void search_new_assemblies(breakpoint *b)
{
    for (rt_assembly *assembly; b->line && (assembly = rt_assembly_at(vm_world, b->searched_count));
         b->searched_count++)
        add_line(b, assembly, b->line);
}

/* A line breakpoint, for assemblies that are not loaded yet. They are searched only at the next step, so each of their
 * methods that may contain the line must be stepped. may_have_line runs on any thread, so it uses this copy rather than
 * the breakpoint. */
typedef struct awaited_line {
    line_search search;
    uint32_t loaded_count; /* how many assemblies had been searched when the breakpoint was set */
} awaited_line;

static bool may_have_line(rt_method *method, const void *context)
{
    const awaited_line *awaited = context;
    const rt_assembly *assembly;
    uint32_t index = awaited->loaded_count;
    while ((assembly = rt_assembly_at(vm_world, index)) && assembly != method->owner->assembly)
        index++;
    if (!assembly || !method->token)
        return false;
    arena scratch = {0};
    bool has_line = false;
    method_debug_info symbols = debug_info_of_method(&scratch, symbols_of(assembly), method->token, 0);
    VEC_EACH (start, &symbols.lines)
        has_line |= is_searched(&awaited->search, start);
    arena_free(&scratch);
    return has_line;
}

static void await_line(const breakpoint *b, jit_step_function *probe)
{
    awaited_line *awaited = ARENA_NEW(&memory, awaited_line);
    *awaited = (awaited_line){*b->line, b->searched_count};
    probe_attach(&(probe_request){.chooses = may_have_line, .context = awaited, .step = probe});
}

/* Without a file, the line is in the file where the thread has stopped, or else in any of the program's. */
static void find_line(breakpoint *b, const step_position *at, const char *file, uint32_t line)
{
    const line_start *here = at->instruction->line;
    line_search search = {file ? file : here ? here->path : NULL, line};
    if (!file) {
        add_line(b, here ? at->method->method->owner->assembly : session_program, &search);
        return;
    }
    for (rt_assembly_walk walk = {.program = session_program}; rt_next_assembly(&walk);)
        continue; /* the walk loads all that the program refers to */
    b->line = arena_copy(&memory, &search, sizeof search);
    search_new_assemblies(b);
}

static bool defines_label(const char *line, const char *label)
{
    const char *comment = strstr(line, "//");
    for (const char *at = line; (at = strstr(at, label)) && (!comment || at < comment); at++) {
        const char *after = at + strlen(label);
        after += strspn(after, " \t");
        if ((at == line || strchr(" \t{}:", at[-1])) && after[0] == ':' && after[1] != ':')
            return true;
    }
    return false;
}

/* An assembly keeps no labels, so they are found in the program's text. */
static void add_label(breakpoint *b, const char *label)
{
    const char *text;
    for (uint32_t line = 1; (text = step_source_line(session_options->path, line)); line++)
        if (defines_label(text, label))
            add_line(b, session_program, &(line_search){.file = session_options->path, .line = line});
}

/* Offsets. */

static void add_offset(breakpoint *b, rt_method *method, const char *text)
{
    char *end;
    if (strncasecmp(text, "IL_", strlen("IL_")) != 0 || !isxdigit((uint8_t)text[strlen("IL_")]))
        return;
    unsigned long offset = strtoul(text + strlen("IL_"), &end, 16);
    const stepped_method *listed = method && !*end && offset <= UINT32_MAX ? stepped_method_of(method) : NULL;
    if (listed && stepped_instruction_at(listed, (uint32_t)offset))
        VEC_PUSH(&memory, &b->sites, (site){declaration_of(method), (uint32_t)offset});
}

/* Places. */

/* Keeps only the sites in methods that match `pattern`. With `is_preference`, keeps them all if none matches. */
static void keep_methods(breakpoint *b, const char *pattern, bool is_preference)
{
    uint32_t kept_count = 0;
    VEC_EACH (candidate, &b->sites) {
        const ilk_method *method = probe_describe(candidate->definition);
        if (method && pattern_matches(pattern, method->name))
            b->sites.items[kept_count++] = *candidate;
    }
    if (kept_count > 0 || !is_preference)
        b->sites.count = kept_count;
}

/* A method of the program may be named without its type. */
static const char *qualified(const char *pattern)
{
    const char *in_any_type = arena_printf(&memory, "*::%s", pattern);
    bool is_bare =
        !rt_next_match(pattern, session_program, 0, NULL) && rt_next_match(in_any_type, session_program, 0, NULL);
    return is_bare ? in_any_type : pattern;
}

static void find_sites(breakpoint *b, const step_position *at, const char *scope, const char *spot)
{
    char *end;
    unsigned long line = strtoul(spot, &end, 10);
    if (isdigit((uint8_t)*spot) && !*end) {
        if (line < HIDDEN_LINE)
            find_line(b, at, scope, (uint32_t)line);
        return;
    }
    const char *methods = scope ? qualified(scope) : probe_describe(at->method->method)->name;
    add_label(b, spot);
    keep_methods(b, methods, !scope);
    if (b->sites.count > 0)
        return;
    if (!scope)
        add_offset(b, at->method->method, spot);
    rt_assembly *assembly;
    for (rt_assembly_walk walk = {.program = session_program};
         scope && b->sites.count == 0 && (assembly = rt_next_assembly(&walk));)
        for (uint32_t row = 0; (row = rt_next_match(methods, assembly, row, NULL));)
            add_offset(b, rt_method_in_row(assembly, row), spot);
}

static void describe_sites(buffer *out, const breakpoint *b)
{
    VEC_EACH (place, &b->sites) {
        const stepped_method *method = stepped_method_of(place->definition);
        const stepped_instruction *instruction = method ? stepped_instruction_at(method, place->il_offset) : NULL;
        buffer_printf(out, "%s%s at IL_%04x", place == b->sites.items ? "" : "; ",
                      method ? method->title : place->definition->name, place->il_offset);
        if (instruction && instruction->line)
            buffer_printf(out, ", line %u", instruction->line->line);
    }
}

static bool resolve(buffer *out, breakpoint *b, const step_position *at, const char *place)
{
    const char *colon = strrchr(place, ':');
    bool has_scope = colon && colon > place && colon[-1] != ':' && colon[1];
    const char *spot = has_scope ? colon + 1 : place;
    if (has_scope || !colon)
        find_sites(b, at, has_scope ? arena_copy_text(&memory, place, (size_t)(colon - place)) : NULL, spot);
    if (b->sites.count > 0)
        return true;
    if (b->line && !b->has_met_file) {
        buffer_printf(out, "no assembly has symbols for a file '%s'", b->line->file);
        return rt_may_gain_methods(session_program);
    }
    if (isdigit((uint8_t)*spot)) {
        buffer_printf(out, "no code is known to lie at or after line %s", spot);
    } else if (has_scope || strncasecmp(spot, "IL_", strlen("IL_")) == 0) {
        buffer_printf(out, "there is no label or instruction '%s'", place);
    } else {
        b->pattern = qualified(arena_printf(&memory, "%s", place));
        buffer_add_text(out, colon ? "" : "there is no such label, and ");
        return rt_may_gain_methods(session_program) || rt_can_match(session_program, b->pattern, out);
    }
    return false;
}

/* Why a method cannot be stepped, or NULL. */
static const char *obstacle_in(rt_method *method)
{
    const native *row = find_native(method);
    if (!rt_method_has_body(method))
        return "has no IL";
    if (method->implementation_attributes & METHOD_IMPL_SYNCHRONIZED && !method->owner->is_value_type)
        return "is synchronized, and so cannot be stepped";
    return row && row->function && !(row->flags & NATIVE_IS_COMPUTED) ? "runs as C; try --no-fast-paths" : NULL;
}

/* Whether the breakpoint can ever be hit. If none of its methods can be stepped, says why and returns false. */
static bool can_stop(buffer *out, const breakpoint *b)
{
    rt_method *method = NULL;
    VEC_EACH (place, &b->sites)
        if (!obstacle_in(method = place->definition))
            return true;
    rt_assembly *assembly;
    for (rt_assembly_walk walk = {.program = session_program}; b->pattern && (assembly = rt_next_assembly(&walk));)
        for (uint32_t row = 0; (row = rt_next_match(b->pattern, assembly, row, NULL));)
            if (!(method = rt_method_in_row(assembly, row)) || !obstacle_in(method))
                return true;
    /* An override of an abstract method may be loaded later. */
    if (!method || method->attributes & METHOD_ATTR_ABSTRACT)
        return true;
    out->size = 0;
    buffer_printf(out, "%s %s", rt_method_name(method).text, obstacle_in(method));
    return false;
}

bool breakpoint_add(buffer *out, const step_position *at, const char *place, jit_step_function *probe)
{
    breakpoint added = {0};
    if (!resolve(out, &added, at, place) || !can_stop(out, &added))
        return false;
    if (added.pattern)
        probe_attach(&(probe_request){.filter = {.includes = &added.pattern, .include_count = 1}, .step = probe});
    VEC_EACH (found, &added.sites)
        probe_attach(&(probe_request){.method = found->definition, .step = probe});
    if (added.line)
        await_line(&added, probe);

    added.number = ++last_number;
    out->size = 0;
    buffer_printf(out, "  breakpoint %u: %s", added.number, added.pattern ? added.pattern : "");
    describe_sites(out, &added);
    if (added.line && added.sites.count == 0)
        buffer_printf(out, "%s, once an assembly with that file is loaded", place);
    buffer_add_u8(out, '\n');
    added.description = arena_copy_text(&memory, buffer_text(out), out->size);
    VEC_PUSH(&memory, &breakpoints, added);
    return true;
}

bool breakpoint_delete(uint32_t number)
{
    uint32_t kept_count = 0, old_count = breakpoints.count;
    VEC_EACH (b, &breakpoints)
        if (b->number != number)
            breakpoints.items[kept_count++] = *b;
    breakpoints.count = kept_count;
    return kept_count < old_count;
}

void breakpoint_delete_all(void)
{
    breakpoints.count = 0;
}

void breakpoint_list(buffer *out)
{
    buffer_add_text(out, breakpoints.count ? "" : "  there are no breakpoints\n");
    VEC_EACH (b, &breakpoints)
        buffer_add_text(out, b->description);
}

static bool is_at(const breakpoint *b, const jit_step *step)
{
    const rt_method *method = step->method;
    VEC_EACH (place, &b->sites)
        if (place->il_offset == step->il_offset && place->definition->token == method->token &&
            place->definition->owner->assembly == method->owner->assembly)
            return true;
    return b->pattern && step->il_offset == 0 && pattern_matches(b->pattern, probe_describe(step->method)->name);
}

uint32_t breakpoint_at(const jit_step *step)
{
    VEC_EACH (b, &breakpoints) {
        search_new_assemblies(b);
        if (is_at(b, step))
            return b->number;
    }
    return 0;
}

bool breakpoints_exist(void)
{
    return breakpoints.count > 0;
}
