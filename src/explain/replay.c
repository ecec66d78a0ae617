#include "explain/replay.h"

#include "base/json.h"
#include "explain/output.h"
#include "explain/views.h"

/* Steps refer to methods by index, so a method that cannot be listed still gets an empty entry. */
static void add_method(buffer *out, lister *l, rt_method *method)
{
    listed_method listed;
    open_json_row(out);
    if (list_method(l, method, &listed)) {
        add_method_members(out, &listed);
        add_page_members(out, l, &listed, method);
    }
    buffer_add_u8(out, '}');
}

static void add_methods(buffer *out, const probe_recording *recording, const ilk_listing_options *options)
{
    static const debug_info no_symbols;
    VEC(lister) listers = {0};
    arena memory = {0};
    VEC_EACH (method, &recording->methods) {
        rt_assembly *assembly = (*method)->owner->assembly;
        uint32_t i = 0;
        while (i < listers.count && listers.items[i].assembly != assembly)
            i++;
        if (i == listers.count)
            VEC_PUSH(
                &memory, &listers,
                lister_open(options, assembly, assembly == recording->assembly ? recording->symbols : &no_symbols));
        add_method(out, &listers.items[i], *method);
    }
    VEC_EACH (l, &listers)
        lister_close(l);
    arena_free(&memory);
}

static void add_step(buffer *out, const probe_recorded_step *step)
{
    open_json_row(out);
    json_number_member(out, "method", step->method_index);
    json_number_member(out, "offset", step->il_offset);
    json_number_member(out, "thread", step->thread);
    json_number_member(out, "depth", step->call_depth);
    add_strings_member(out, "stack", step->stack, step->stack_depth);
    add_strings_member(out, "variables", step->variables, step->variable_count);
    if (step->output)
        json_string_member(out, "output", step->output);
    buffer_add_u8(out, '}');
}

ilk_status explain_write_replay(const probe_recording *recording, const char *path, ilk_reporter reporter)
{
    ilk_listing_options options = {.path = recording->path, .output_path = path, .reporter = reporter};
    buffer out = {0};
    start_page(&out);
    open_json_listing(&out, recording->path);
    add_methods(&out, recording, &options);
    buffer_add_text(&out, "], \"steps\": [");
    VEC_EACH (step, &recording->steps)
        add_step(&out, step);
    buffer_add_u8(&out, ']');
    json_bool_member(&out, "cutShort", recording->is_cut_short);
    buffer_add_text(&out, "}\n");
    finish_page(&out);
    return deliver_listing(&options, &out);
}
