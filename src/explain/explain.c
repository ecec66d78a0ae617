/* ilk_explain and ilk_list_native: from a file to the views of its chosen methods. */
#include "base/attempt.h"
#include "base/diagnostics.h"
#include "base/json.h"
#include "explain/choice.h"
#include "explain/output.h"
#include "explain/sibling.h"
#include "explain/views.h"
#include "launch/program.h"
#include "probe/attachments.h"

typedef struct session {
    lister lister;
    arena memory;
    buffer out;
    method_list instances; /* of generic methods, if `has_searched` */
    bool has_searched;
} session;

typedef void method_printer(session *s, rt_method *method);

static bool is_text(const session *s)
{
    return s->lister.options->format == ILK_LISTING_TEXT;
}

static void start_method(session *s)
{
    if (!is_text(s))
        open_json_row(&s->out);
    else if (s->out.size)
        end_line(&s->out);
}

/* Iterates over the closed methods that stand for `method`: itself, or its instantiations if it is generic. Start with
 * `*next` at 0; the result is NULL after the last. */
static rt_method *next_compilable(session *s, rt_method *method, uint32_t *next)
{
    if (!is_open_method(method))
        return (*next)++ ? NULL : method;
    if (!s->has_searched)
        s->instances = find_instances(&s->memory, s->lister.assembly);
    s->has_searched = true;
    while (*next < s->instances.count)
        if (s->instances.items[(*next)++]->token == method->token)
            return s->instances.items[*next - 1];
    rt_fail(RT_NOT_SUPPORTED, "%s is generic, and has no machine code until the program names an instance of it",
            rt_method_name(method).text);
    return NULL;
}

static void print_stack_listing(session *s, rt_method *method)
{
    listed_method listed;
    if (!list_method(&s->lister, method, &listed))
        return;
    note_problems(&s->lister, &listed);
    start_method(s);
    if (is_text(s)) {
        print_method_text(&s->out, &s->lister, &listed);
        return;
    }
    add_method_members(&s->out, &listed);
    if (s->lister.options->format == ILK_LISTING_HTML)
        add_page_members(&s->out, &s->lister, &listed, next_compilable(s, method, &(uint32_t){0}));
    buffer_add_u8(&s->out, '}');
}

static bool print_compiled(session *s, rt_method *method, const jit_probes *hooks)
{
    listed_method listed;
    machine_code code;
    if (!list_method(&s->lister, method, &listed))
        return false;
    if (!list_machine_code(&s->lister, &listed, method, hooks, &code)) {
        report_method_failure(&s->lister, listed.name);
        return false;
    }
    start_method(s);
    if (is_text(s)) {
        print_machine_code_text(&s->out, &s->lister, &listed, &code);
        return true;
    }
    json_string_member(&s->out, "name", listed.name);
    json_string_member(&s->out, "signature", listed.signature);
    add_machine_code_members(&s->out, &code);
    buffer_add_u8(&s->out, '}');
    return true;
}

static void print_native_listing(session *s, rt_method *method)
{
    uint32_t next = 0;
    rt_method *compilable = next_compilable(s, method, &next);
    if (!compilable)
        report_on_file(s->lister.options->reporter, ILK_WARNING, s->lister.options->path, rt_last_error().message);
    ilk_listed_hooks hooks = s->lister.options->hooks;
    uint32_t needs = hooks == ILK_READING_HOOKS ? ILK_READS_ARGUMENTS | ILK_READS_RESULT : 0;
    for (; compilable; compilable = next_compilable(s, method, &next))
        if (print_compiled(s, compilable, NULL) && hooks != ILK_NO_HOOKS)
            print_compiled(s, compilable, probe_example_hooks(compilable, needs));
}

static ilk_status print_listing(session *s, method_printer *print)
{
    const ilk_listing_options *options = s->lister.options;
    method_list methods = choose_methods(&s->memory, &s->lister);
    if (!methods.count && s->lister.has_failed)
        return ILK_BAD_INPUT;
    if (options->format == ILK_LISTING_HTML)
        start_page(&s->out);
    if (!is_text(s))
        open_json_listing(&s->out, options->path);
    for (uint32_t i = 0; i < methods.count; i++) {
        print(s, methods.items[i]);
        deliver_part(options, &s->out);
        report_progress(options->progress, i + 1, methods.count);
    }
    if (!is_text(s))
        buffer_add_text(&s->out, "]}\n");
    if (options->format == ILK_LISTING_HTML)
        finish_page(&s->out);
    ilk_status status = deliver_listing(options, &s->out);
    return s->lister.has_failed ? ILK_BAD_INPUT : status;
}

static ilk_status list_assembly(const ilk_listing_options *options, rt_assembly *assembly, const debug_info *symbols,
                                method_printer *print)
{
    session s = {.lister = lister_open(options, assembly, symbols)};
    ilk_status status = print_listing(&s, print);
    dismiss_siblings();
    lister_close(&s.lister);
    arena_free(&s.memory);
    return status;
}

/* A core library is loaded into a world of its own, so that System.Object comes from it. */
static ilk_status list_core_library(const ilk_listing_options *options, const image *img, const debug_info *symbols,
                                    method_printer *print)
{
    arena memory = {0};
    library_request request = {.path = options->path, .named = options->class_library};
    rt_world *world = open_world(choose_class_library(&memory, request), (rt_world_options){.core = img->file});
    arena_free(&memory);
    if (!world)
        return report_file_error(options->reporter, options->path, "%s", rt_last_error().message);
    ilk_status status = list_assembly(options, rt_core_assembly(world), symbols, print);
    rt_close_world(world);
    return status;
}

static ilk_status list_program(const ilk_listing_options *options, method_printer *print, bool needs_runtime)
{
    if (!spares_input(options))
        return ILK_BAD_INPUT;
    if (needs_runtime && vm_world)
        return report_file_error(options->reporter, options->path, "this process has already started the runtime");
    ilk_run_options source = {.path = options->path,
                              .class_library = options->class_library,
                              .skips_checks = true,
                              .patch_paths = options->patch_paths,
                              .patch_count = options->patch_count,
                              .reporter = options->reporter};
    debug_info symbols;
    opened_program program = open_program(&source, &symbols);
    rt_assembly *assembly = program.assembly;
    if (!assembly)
        return ILK_BAD_INPUT;

    ilk_status status;
    if (assembly != rt_core_assembly(assembly->world) && image_is_core_library(assembly->image))
        status =
            needs_runtime
                ? report_file_error(options->reporter, options->path,
                                    "it is a core library, and the JIT compiles only for that of its own class library")
                : list_core_library(options, assembly->image, &symbols, print);
    else if (needs_runtime && !start_runtime(program.binding, assembly->world, &(binding_options){0}))
        status = report_load_error(&source);
    else
        status = list_assembly(options, assembly, &symbols, print);
    debug_info_close(&symbols);
    if (!needs_runtime)
        rt_close_world(assembly->world);
    return status;
}

static ilk_status explain(const ilk_listing_options *options)
{
    return list_program(options, print_stack_listing, options->format == ILK_LISTING_HTML);
}

ilk_status ilk_explain(const ilk_listing_options *options)
{
    attempt a;
    if (ATTEMPT_FAILS(&a))
        return attempt_give_up(&a, options->reporter, options->path);
    return attempt_end(&a, explain(options));
}

ilk_status ilk_list_native(const ilk_listing_options *options)
{
    return options->format == ILK_LISTING_HTML ? ilk_explain(options)
                                               : list_program(options, print_native_listing, true);
}
