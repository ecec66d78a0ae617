#include "explain/choice.h"

#include "base/diagnostics.h"
#include "format/pattern.h"
#include "types/members.h"
#include "types/search.h"

/* Generic recursion can name infinitely many instantiations. */
enum { MOST_INSTANCES = 2000 };

static void check_pattern(arena *a, lister *l, const char *pattern)
{
    near_names near = {.pattern = pattern};
    if (rt_next_match(pattern, l->assembly, 0, &near))
        return;
    report_file_error(l->options->reporter, l->options->path, "no method matches '%s'%s", pattern,
                      near_names_advice(a, &near));
    l->has_failed = true;
}

method_list choose_methods(arena *a, lister *l)
{
    const ilk_listing_options *options = l->options;
    const image *img = l->assembly->image;
    method_list chosen = {0};
    for (size_t i = 0; i < options->methods.include_count; i++)
        check_pattern(a, l, options->methods.includes[i]);
    if (l->has_failed)
        return chosen;
    buffer name = {0};
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_METHOD_DEF); row++) {
        name.size = 0;
        add_method_full_name(&name, img, row);
        if (!filter_matches(&options->methods, buffer_text(&name)))
            continue;
        rt_method *method = rt_method_in_row(l->assembly, row);
        if (!method)
            report_method_failure(l, buffer_text(&name));
        else if (rt_method_has_body(method) || (l->takes_imports && method->attributes & METHOD_ATTR_PINVOKE))
            VEC_PUSH(a, &chosen, method);
    }
    buffer_free(&name);
    if (!chosen.count && !l->has_failed && options->methods.include_count) {
        report_file_error(options->reporter, options->path, "no method with IL is left of those that '%s' matches",
                          options->methods.includes[0]);
        l->has_failed = true;
    }
    return chosen;
}

bool is_open_method(const rt_method *method)
{
    bool is_open = method->owner->is_open;
    for (uint32_t i = 0; i < method->argument_count; i++)
        is_open |= method->arguments[i]->is_open;
    return is_open;
}

typedef struct instance_search {
    arena *memory, scratch;
    rt_assembly *assembly;
    method_list found;
    hash_table index;
} instance_search;

static void note_method(instance_search *s, rt_method *method)
{
    if (!method || (!method->definition && !method->owner->definition) || method->owner->assembly != s->assembly ||
        is_open_method(method) || !rt_method_has_body(method) || s->found.count == MOST_INSTANCES)
        return;
    uint32_t hash = hash_pointer(0, method);
    HASH_EACH_MATCH (probe, &s->index, hash)
        if (s->found.items[probe.index] == method)
            return;
    hash_insert(s->memory, &s->index, hash, s->found.count);
    VEC_PUSH(s->memory, &s->found, method);
}

static void search_method(instance_search *s, rt_method *method)
{
    arena_reset(&s->scratch);
    flow_method flow;
    if (!flow_analyse(&s->scratch, method, &flow))
        return;
    for (const flow_step *step = flow.steps; step < flow.steps + flow.step_count; step++) {
        rt_method *callee = step->member.method;
        note_method(s, callee);
        /* Any method of an object may be reached by a virtual call. */
        if (callee && callee->owner->definition && step->instruction.op == CIL_NEWOBJ)
            for (uint32_t i = 0; i < rt_method_count(callee->owner); i++)
                note_method(s, rt_method_at(callee->owner, i));
    }
}

method_list find_instances(arena *a, rt_assembly *assembly)
{
    instance_search s = {.memory = a, .assembly = assembly};
    for (uint32_t row = 1; row <= image_row_count(assembly->image, TABLE_METHOD_DEF); row++) {
        rt_method *method = rt_method_in_row(assembly, row);
        if (method && rt_method_has_body(method))
            search_method(&s, method);
    }
    for (uint32_t i = 0; i < s.found.count; i++)
        search_method(&s, s.found.items[i]);
    arena_free(&s.scratch);
    return s.found;
}
