#include "probe/attachments.h"

#include "base/hash.h"
#include "base/vec.h"
#include "binding/access.h"
#include "format/pattern.h"
#include "launch/session.h"
#include "probe/frames.h"
#include "probe/methods.h"
#include "probe/patterns.h"
#include "vm/services.h"
#include "vm/vm.h"

/* An attachment is never freed, because running code may still refer to its hook. Once detached, it is reused for a
 * request that differs only in the hook's data. It lies below 2 GB, where one instruction can read that data. */
struct ilk_attachment {
    probe_request request;
    bool is_attached;
};

/* A memoised step in building a method's probes: `earlier` plus the attachment `last`. The same attachments thus give
 * the same jit_probes, which lets the vm reuse the code that it compiled for them. */
typedef struct probe_chain {
    const rt_method *method;
    const jit_probes *earlier;
    const ilk_attachment *last;
    bool has_threads;
    const jit_probes *probes;
} probe_chain;

/* Under the world's lock. */
static arena memory;
static VEC(ilk_attachment *) attached, attachments;
static VEC(probe_chain) chains;
static hash_table attachment_index, chain_index;

/* Stubs have no name for a pattern to match. A C function that inspects its caller would see the hooks' frame
 * instead. */
static bool can_be_probed(rt_method *method)
{
    const jit_implementation *implementation =
        method->token || method->is_dynamic ? vm_implementation_of(method) : NULL;
    return implementation && !implementation->is_hidden && (implementation->body || !implementation->inspects_caller);
}

static bool covers(rt_method *method, void *attachment)
{
    const probe_request *request = &((const ilk_attachment *)attachment)->request;
    if (request->chooses)
        return request->chooses(method, request->context);
    if (request->method)
        return method == request->method ||
               (method->token == request->method->token && declaration_of(method) == request->method);
    if (!request->filter.include_count && method->owner->assembly->manifest != session_program)
        return false;
    buffer name = {0};
    rt_print_method_definition(&name, method);
    bool matches = filter_matches(&request->filter, buffer_text(&name));
    buffer_free(&name);
    return matches;
}

static uint32_t with_implied_needs(uint32_t needs)
{
    needs |= needs & ILK_SKIPS_BODY ? ILK_CHANGES_RESULT : 0;
    needs |= needs & ILK_CHANGES_RESULT ? ILK_READS_RESULT : 0;
    return needs | (needs & ILK_CHANGES_ARGUMENTS ? ILK_READS_ARGUMENTS : 0);
}

static jit_probes *new_probes(rt_method *method)
{
    const ilk_method *described = probe_describe(method);
    if (!described)
        return NULL;
    jit_probes *probes = ARENA_NEW(&memory, jit_probes);
    const rt_signature *signature = described->signature;
    jit_lay_out_frame(probes, method, signature);
    uint32_t *offsets = ARENA_ARRAY(&memory, uint32_t, signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        offsets[i] = probes->values[signature->has_this + i].offset;
    probes->guard = probe_guard;
    probes->layout = (ilk_frame_layout){.method = described, .argument_offsets = offsets};
    return probes;
}

static void add_hook(jit_probes *probes, const ilk_hook *hook)
{
    if (!hook->enter && !hook->leave)
        return;
    const ilk_hook **hooks = ARENA_ARRAY(&memory, const ilk_hook *, probes->hook_count + 1);
    for (uint32_t i = 0; i < probes->hook_count; i++)
        hooks[i] = probes->hooks[i];
    hooks[probes->hook_count++] = hook;
    probes->hooks = hooks;
    probes->needs |= with_implied_needs(hook->needs);
    if (probes->needs & ILK_READS_ARGUMENTS)
        probes->layout.argument_count = ilk_method_parameter_count(probes->layout.method);
}

static void add_count(jit_probes *probes, ilk_method *method)
{
    probes->is_count_shared = vm_has_threads();
    probes->call_count = probes->is_count_shared ? &method->shared_calls : &method->early_calls;
}

static bool runs_own_il(rt_method *method)
{
    const rt_body *running = method->implementation->body;
    const rt_body *own = running && rt_method_has_body(method) ? rt_method_body(method) : NULL;
    return own && own->code == running->code;
}

static const jit_probes *make_probes(rt_method *method, const jit_probes *earlier, const probe_request *request)
{
    jit_probes *probes = earlier ? arena_copy(&memory, earlier, sizeof *earlier) : new_probes(method);
    if (!probes)
        return NULL;
    add_hook(probes, &request->hook);
    if (request->counts)
        add_count(probes, probe_describe(method));
    if (request->step && runs_own_il(method))
        probes->step = request->step;
    return probes;
}

static const jit_probes *extend_probes(rt_method *method, const jit_probes *earlier, ilk_attachment *last)
{
    uint32_t hash = hash_pointer(hash_pointer(hash_pointer(0, method), earlier), last);
    HASH_EACH_MATCH (probe, &chain_index, hash) {
        const probe_chain *known = &chains.items[probe.index];
        if (known->method == method && known->earlier == earlier && known->last == last &&
            known->has_threads == vm_has_threads())
            return known->probes;
    }
    probe_chain added = {method, earlier, last, vm_has_threads(), make_probes(method, earlier, &last->request)};
    if (added.probes) {
        hash_insert(NULL, &chain_index, hash, chains.count);
        VEC_PUSH(NULL, &chains, added);
    }
    return added.probes;
}

static const jit_probes *choose_probes(rt_method *method)
{
    probe_note_method(method);
    const jit_probes *probes = NULL;
    VEC_EACH (attachment, &attached)
        if (covers(method, *attachment) &&
            !(can_be_probed(method) && (probes = extend_probes(method, probes, *attachment))))
            return NULL;
    return probes;
}

static void do_nothing(ilk_frame *frame, void *data)
{
    (void)frame;
    (void)data;
}

const jit_probes *probe_example_hooks(rt_method *method, uint32_t needs)
{
    RT_LOCK_SCOPE(vm_world);
    jit_probes *probes = new_probes(method);
    ilk_hook *hook = vm_allocate_low(sizeof *hook);
    *hook = (ilk_hook){do_nothing, do_nothing, NULL, needs};
    if (probes)
        add_hook(probes, hook);
    return probes;
}

static const char *const *copy_patterns(const char *const *patterns, size_t count)
{
    const char **copies = ARENA_ARRAY(&memory, const char *, count);
    for (size_t i = 0; i < count; i++)
        copies[i] = arena_copy_text(&memory, patterns[i], strlen(patterns[i]));
    return copies;
}

static bool are_same_patterns(const char *const *a, const char *const *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(a[i], b[i]) != 0)
            return false;
    return true;
}

static bool are_same_requests(const probe_request *a, const probe_request *b)
{
    return a->method == b->method && a->chooses == b->chooses && a->context == b->context && a->counts == b->counts &&
           a->step == b->step && a->hook.enter == b->hook.enter && a->hook.leave == b->hook.leave &&
           a->hook.needs == b->hook.needs && a->filter.include_count == b->filter.include_count &&
           a->filter.exclude_count == b->filter.exclude_count &&
           are_same_patterns(a->filter.includes, b->filter.includes, a->filter.include_count) &&
           are_same_patterns(a->filter.excludes, b->filter.excludes, a->filter.exclude_count);
}

static ilk_attachment *idle_attachment_for(const probe_request *request)
{
    uint32_t hash = hash_pointer(0, request->method);
    hash = request->filter.include_count ? hash_text(hash, request->filter.includes[0]) : hash;
    HASH_EACH_MATCH (probe, &attachment_index, hash) {
        ilk_attachment *known = attachments.items[probe.index];
        if (!known->is_attached && are_same_requests(&known->request, request))
            return known;
    }
    ilk_attachment *attachment = vm_allocate_low(sizeof *attachment);
    attachment->request = *request;
    ilk_method_filter *filter = &attachment->request.filter;
    filter->includes = copy_patterns(filter->includes, filter->include_count);
    filter->excludes = copy_patterns(filter->excludes, filter->exclude_count);
    hash_insert(NULL, &attachment_index, hash, attachments.count);
    VEC_PUSH(NULL, &attachments, attachment);
    return attachment;
}

ilk_attachment *probe_attach(const probe_request *request)
{
    if (session_is_open() && session_options->forgoes_hooks) {
        session_fail("no hook can be attached, since the program was loaded with forgoes_hooks");
        return NULL;
    }
    session_set_probe_chooser(choose_probes);
    if (!session_is_open() || !probe_check_patterns(&request->filter))
        return NULL;
    RT_LOCK_SCOPE(vm_world);
    ilk_attachment *attachment = idle_attachment_for(request);
    attachment->request.hook.data = request->hook.data;
    attachment->is_attached = true;
    VEC_PUSH(&memory, &attached, attachment);
    vm_renew_probes(covers, attachment);
    return attachment;
}

ilk_attachment *ilk_attach_filter(const ilk_method_filter *filter, const ilk_hook *hook)
{
    return probe_attach(&(probe_request){.filter = *filter, .hook = *hook});
}

ilk_attachment *ilk_attach(const char *pattern, const ilk_hook *hook)
{
    return ilk_attach_filter(&(ilk_method_filter){.includes = &pattern, .include_count = pattern != NULL}, hook);
}

ilk_attachment *ilk_attach_method(const ilk_method *method, const ilk_hook *hook)
{
    if (!method && session_is_open())
        session_fail("ilk_attach_method was given no method");
    return method ? probe_attach(&(probe_request){.method = method->method, .hook = *hook}) : NULL;
}

void ilk_detach(ilk_attachment *attachment)
{
    if (!attachment)
        return;
    RT_LOCK_SCOPE(vm_world);
    uint32_t kept_count = 0;
    VEC_EACH (other, &attached)
        if (*other != attachment)
            attached.items[kept_count++] = *other;
    attached.count = kept_count;
    attachment->is_attached = false;
    vm_renew_probes(covers, attachment);
}
