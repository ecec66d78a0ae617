/* ilk_show_abi: from a signature, or a program's imports and calls to C, to their views. */
#include "base/attempt.h"
#include "base/diagnostics.h"
#include "explain/calls/sequence.h"
#include "explain/calls/signature.h"
#include "explain/calls/views.h"
#include "explain/choice.h"
#include "explain/output.h"
#include "explain/sibling.h"
#include "flow/c_calls.h"
#include "ilk/abi.h"
#include "launch/program.h"

typedef struct session {
    const ilk_abi_options *options;
    lister lister; /* for a program */
    arena memory;
    VEC(placed_call) calls;
} session;

static void add_call(session *s, const abi_prototype *prototype, const char *context)
{
    VEC_PUSH(&s->memory, &s->calls, (placed_call){.prototype = *prototype, .context = context});
}

static bool is_call_to_c(const flow_step *step)
{
    if (step->instruction.op == CIL_CALLI)
        return step->signature && step->signature->is_unmanaged;
    return step->instruction.op == CIL_CALL && step->signature && flow_import_name(step->member.method);
}

/* Adds a method's calls to C, and returns whether it has any. */
static bool add_call_sites(session *s, rt_method *method, bool wants_only_variadic)
{
    flow_method flow;
    if (!rt_method_has_body(method) || !flow_analyse(&s->memory, method, &flow))
        return false;
    bool has_any = false;
    for (const flow_step *step = flow.steps; step < flow.steps + flow.step_count; step++) {
        if (!is_call_to_c(step) || (wants_only_variadic && step->member.method && !step->signature->is_vararg))
            continue;
        has_any = true;
        abi_prototype prototype;
        if (flow_describe_call(&s->memory, &flow, step, &prototype))
            add_call(s, &prototype,
                     arena_printf(&s->memory, "called by %s at IL_%04x", rt_method_name(method).text,
                                  step->instruction.offset));
        else
            report_method_failure(&s->lister, rt_method_name(method).text);
    }
    return has_any;
}

/* Unless patterns pick the methods, a call is shown only if it says more than its import does. */
static void add_method(session *s, rt_method *method)
{
    bool is_picked = s->options->listing.methods.include_count > 0, is_import = flow_import_name(method) != NULL;
    if (!is_import && (add_call_sites(s, method, !is_picked) || !is_picked))
        return;
    const rt_signature *signature = rt_method_signature(method);
    abi_prototype prototype;
    if (signature && flow_describe_function(&s->memory, method, signature, &prototype))
        add_call(s, &prototype,
                 arena_printf(&s->memory, is_import ? "imported as %s" : "%s is managed; this is a C function like it",
                              rt_method_name(method).text));
    else
        report_method_failure(&s->lister, rt_method_name(method).text);
}

static void work_out(session *s, placed_call *call, abi_architecture architecture)
{
    call_side *side = &call->sides[architecture];
    side->architecture = architecture;
    side->locations = ARENA_ARRAY(&s->memory, abi_c_location, call->prototype.arguments.count);
    side->call = abi_place_all(&call->prototype, architecture, side->locations);
    side->has_format = abi_follow_printf(&s->memory, &call->prototype, architecture, &side->printout);
    if (s->options->omits_code)
        return;
    side->code = call_sequence(&s->memory, &call->prototype, architecture, s->options->listing.syntax);
    side->why_no_code = side->code ? NULL : arena_printf(&s->memory, "%s", rt_last_error().message);
}

/* `world` is for the JIT, and is NULL if it could not be opened. */
static ilk_status print_calls(session *s, const library_binding *binding, rt_world *world)
{
    static void (*const printers[])(arena *, buffer *, const placed_call *) = {[ILK_LISTING_TEXT] = print_call_text,
                                                                               [ILK_LISTING_JSON] = print_call_json,
                                                                               [ILK_LISTING_HTML] = print_call_html};
    const ilk_listing_options *listing = &s->options->listing;
    if (!s->options->omits_code && (!world || !start_runtime(binding, world, &(binding_options){0})))
        return report_file_error(listing->reporter, "ilk", "%s", rt_last_error().message);
    buffer out = {0};
    if (listing->format == ILK_LISTING_HTML)
        start_calls_page(&out);
    buffer_add_text(&out, listing->format == ILK_LISTING_JSON ? "{\"calls\":[" : "");
    VEC_EACH (call, &s->calls) {
        ABI_EACH_ARCHITECTURE (architecture)
            work_out(s, call, architecture);
        printers[listing->format](&s->memory, &out, call);
        deliver_part(listing, &out);
        report_progress(listing->progress, (size_t)(call - s->calls.items) + 1, s->calls.count);
    }
    dismiss_siblings();
    buffer_add_text(&out, listing->format == ILK_LISTING_JSON ? "]}\n" : "");
    return deliver_listing(listing, &out);
}

static ilk_status show_signature(session *s)
{
    const ilk_listing_options *listing = &s->options->listing;
    abi_prototype prototype;
    if (!parse_prototype(&s->memory, s->options->signature, listing->reporter, &prototype))
        return ILK_BAD_INPUT;
    add_call(s, &prototype, NULL);
    class_library library = choose_class_library(&s->memory, (library_request){.named = listing->class_library});
    return print_calls(s, library.binding, s->options->omits_code ? NULL : open_world(library, (rt_world_options){0}));
}

static ilk_status show_program(session *s)
{
    const ilk_listing_options *listing = &s->options->listing;
    if (!spares_input(listing))
        return ILK_BAD_INPUT;
    ilk_run_options source = {
        .path = listing->path, .class_library = listing->class_library, .reporter = listing->reporter};
    opened_program program = open_program(&source, NULL);
    rt_assembly *assembly = program.assembly;
    if (!assembly)
        return ILK_BAD_INPUT;
    s->lister = (lister){.options = listing, .assembly = assembly, .takes_imports = true};
    method_list methods = choose_methods(&s->memory, &s->lister);
    VEC_EACH (method, &methods)
        add_method(s, *method);
    ilk_status status = ILK_BAD_INPUT;
    if (s->calls.count)
        status = print_calls(s, program.binding, assembly->world);
    else if (!s->lister.has_failed)
        report_file_error(listing->reporter, listing->path,
                          "it neither imports nor calls a C function; -m picks any method");
    if (!vm_world)
        rt_close_world(assembly->world);
    return s->lister.has_failed ? ILK_BAD_INPUT : status;
}

static ilk_status show_abi(const ilk_abi_options *options)
{
    if (!options->omits_code && vm_world)
        return report_file_error(options->listing.reporter, "ilk", "this process has already started the runtime");
    session s = {.options = options};
    ilk_status status = options->signature ? show_signature(&s) : show_program(&s);
    arena_free(&s.memory);
    return status;
}

ilk_status ilk_show_abi(const ilk_abi_options *options)
{
    attempt a;
    if (ATTEMPT_FAILS(&a))
        return attempt_give_up(&a, options->listing.reporter, options->listing.path);
    return attempt_end(&a, show_abi(options));
}
