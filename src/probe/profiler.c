/* The profiler's hooks. Each thread grows a tree of the call stacks that it has been in, and takes no lock to do so. */
#include "ilk/tools.h"
#include "probe/attachments.h"
#include "probe/ending.h"
#include "probe/methods.h"
#include "probe/output.h"
#include "probe/profile_summary.h"
#include "probe/session.h"

#include <stdatomic.h>
#include <time.h>

typedef struct call_node {
    const ilk_method *method;
    struct call_node *parent, *first_child, *next_sibling;
    uint64_t calls, ticks, entered_at;
    struct call_node *_Atomic newer; /* the one link that another thread may follow */
    profile_stack *summary;
} call_node;

typedef struct profiled_thread {
    call_node root, *newest;
    call_node *volatile current;
    arena memory;
    struct profiled_thread *older;
} profiled_thread;

typedef struct moment {
    uint64_t ticks;
    struct timespec time;
} moment;

static struct {
    const ilk_profile_options *options;
    probe_output output;
    profiled_thread *_Atomic threads;
    moment start;
} profiler;

static _Thread_local profiled_thread *this_thread __attribute__((tls_model("initial-exec")));

/* The processor's own clock takes half the time of the system's to read. */
static uint64_t read_ticks(void)
{
    return __builtin_ia32_rdtsc();
}

static moment now(void)
{
    moment present = {.ticks = read_ticks()};
    (void)clock_gettime(CLOCK_MONOTONIC, &present.time);
    return present;
}

static __attribute__((noinline)) profiled_thread *start_thread(void)
{
    profiled_thread *thread = this_thread = memory_allocate(1, sizeof *thread);
    thread->current = thread->newest = &thread->root;
    thread->older = profiler.threads;
    while (!atomic_compare_exchange_weak(&profiler.threads, &thread->older, thread))
        continue;
    return thread;
}

/* Moves it to the front, where the next search starts. */
static __attribute__((noinline)) call_node *find_child(profiled_thread *thread, call_node *parent,
                                                       const ilk_method *method)
{
    call_node **link = &parent->first_child;
    while (*link && (*link)->method != method)
        link = &(*link)->next_sibling;
    call_node *child = *link;
    if (child) {
        *link = child->next_sibling;
    } else {
        child = ARENA_NEW(&thread->memory, call_node);
        child->method = method;
        child->parent = parent;
        atomic_store_explicit(&thread->newest->newer, child, memory_order_release);
        thread->newest = child;
    }
    child->next_sibling = parent->first_child;
    return parent->first_child = child;
}

static void on_enter(ilk_frame *frame, void *unused)
{
    (void)unused;
    profiled_thread *thread = this_thread ? this_thread : start_thread();
    call_node *parent = thread->current, *node = parent->first_child;
    if (!node || node->method != ilk_frame_method(frame))
        node = find_child(thread, parent, ilk_frame_method(frame));
    node->calls++;
    node->entered_at = read_ticks();
    thread->current = node;
}

static void on_leave(ilk_frame *frame, void *unused)
{
    (void)frame;
    (void)unused;
    call_node *node = this_thread->current;
    this_thread->current = node->parent;
    node->ticks += read_ticks() - node->entered_at;
}

/* Calls that are still going on count up to `end`. */
static void add_thread(profile_builder *b, profiled_thread *thread, moment end)
{
    double elapsed_ns = (double)(end.time.tv_sec - profiler.start.time.tv_sec) * 1e9 +
                        (double)(end.time.tv_nsec - profiler.start.time.tv_nsec);
    double ns_per_tick = elapsed_ns / (double)(end.ticks - profiler.start.ticks);
    const call_node *open = thread->current;
    thread->root.summary = &b->result.root;
    for (call_node *node = thread->root.newer; node; node = node->newer) {
        node->summary = profile_stack_above(b, node->parent->summary, node->method);
        node->summary->cost.calls += node->calls;
        node->summary->cost.total_ns += (uint64_t)((double)node->ticks * ns_per_tick);
    }
    for (; open->parent; open = open->parent)
        if (open->entered_at < end.ticks)
            open->summary->cost.total_ns += (uint64_t)((double)(end.ticks - open->entered_at) * ns_per_tick);
}

static bool finish(void)
{
    static void (*const writers[])(buffer *, const profile *) = {[ILK_PROFILE_TEXT] = profile_write_text,
                                                                 [ILK_PROFILE_JSON] = profile_write_json,
                                                                 [ILK_PROFILE_FOLDED] = profile_write_folded,
                                                                 [ILK_PROFILE_HTML] = profile_write_html};
    moment end = now();
    profile_builder b = {.result = {.program = probe_options->path, .has_times = !profiler.options->only_counts}};
    for (profiled_thread *thread = profiler.threads; thread; thread = thread->older)
        add_thread(&b, thread, end);
    for (const ilk_method *method = probe_newest_method(); method; method = method->older)
        if (method->early_calls + method->shared_calls > 0)
            profile_entry_of(&b, method)->cost.calls += method->early_calls + method->shared_calls;
    profile_summarise(&b);

    buffer text = {0};
    writers[profiler.options->format](&text, &b.result);
    probe_write(&profiler.output, &text);
    buffer_free(&text);
    arena_free(&b.memory);
    return probe_close_output(&profiler.output);
}

ilk_status ilk_profile(const ilk_profile_options *options)
{
    if (!probe_require_program())
        return ILK_BAD_INPUT;
    if (options->only_counts && options->format > ILK_PROFILE_JSON)
        return probe_fail("counts alone have no call stacks, so they can be written only as text or JSON");
    probe_request request = {.filter = options->methods, .counts = options->only_counts};
    if (!options->only_counts)
        request.hook = (ilk_hook){.enter = on_enter, .leave = on_leave};
    ilk_attachment *attachment = probe_attach(&request);
    if (!attachment || !probe_open_output(&profiler.output, options->output_path)) {
        ilk_detach(attachment);
        return ILK_BAD_INPUT;
    }
    profiler.options = options;
    profiler.start = now();
    probe_at_end(finish);
    return ILK_OK;
}
