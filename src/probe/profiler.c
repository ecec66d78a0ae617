/* The profiler's hooks. Each thread keeps a record for each method and for each pair of caller and callee, and takes no
 * lock to do so. Only for a flame graph does it also grow a tree of call stacks, and only up to a limit, since a
 * recursive program can have unboundedly many. The records of a thread that has ended are reused by the next one. */
#include "base/diagnostics.h"
#include "ilk/tools.h"
#include "launch/session.h"
#include "probe/attachments.h"
#include "probe/ending.h"
#include "probe/methods.h"
#include "probe/observers.h"
#include "probe/output.h"
#include "probe/profile_summary.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* Calls that overlap, as in a recursion, are timed once. */
typedef struct timer {
    uint64_t calls, ticks, started_at;
    uint32_t open_count;
} timer;

/* Another thread may read the records as they change. It follows only the `newer` links, and those that lead back to
 * older records. */

typedef struct method_record {
    const ilk_method *method;
    timer total;
    uint64_t self_ticks;
    const ilk_method *last_called; /* the instantiation that it called last, through `last_edge` */
    struct edge_record *last_edge;
    struct method_record *_Atomic newer;
} method_record;

typedef struct edge_record {
    method_record *caller, *callee;
    timer total;
    struct edge_record *_Atomic newer;
} edge_record;

typedef struct stack_record {
    const method_record *top;
    struct stack_record *parent, *first_child, *next_sibling;
    uint32_t depth;
    timer total;
    struct stack_record *_Atomic newer;
    profile_stack *summary;
} stack_record;

typedef struct profiled_thread {
    method_record outside; /* the caller of outermost methods; this, no_edge and root head the lists */
    edge_record no_edge;
    stack_record root;
    method_record *volatile current;
    uint64_t current_since;
    VEC(edge_record *) open_calls;
    stack_record *stack, *newest_stack; /* `stack` is that of the deepest open call that has a record */
    VEC(method_record *) methods;
    VEC(edge_record *) edges;
    hash_table method_index, edge_index;
    arena memory;
    atomic_bool has_ended;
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
    pthread_key_t cleaner;
    bool keeps_stacks;
    atomic_uint stack_count;
    atomic_bool has_dropped_stacks;
    stack_tally *tally; /* in place of all that, for samples or allocations */
} profiler;

static _Thread_local profiled_thread *this_thread __attribute__((tls_model("initial-exec")));

/* Reading the time-stamp counter takes half as long as reading the system's clock. */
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

static inline void start_timer(timer *t, uint64_t ticks)
{
    t->calls++;
    if (t->open_count++ == 0)
        t->started_at = ticks;
}

static inline void stop_timer(timer *t, uint64_t ticks)
{
    if (--t->open_count == 0)
        t->ticks += ticks - t->started_at;
}

static void end_thread(void *records)
{
    profiled_thread *thread = records;
    this_thread = NULL;
    thread->has_ended = thread->open_calls.count == 0;
}

static profiled_thread *new_thread(void)
{
    profiled_thread *thread = memory_allocate(1, sizeof *thread);
    thread->current = &thread->outside;
    thread->stack = thread->newest_stack = &thread->root;
    thread->older = profiler.threads;
    while (!atomic_compare_exchange_weak(&profiler.threads, &thread->older, thread))
        continue;
    return thread;
}

static __attribute__((noinline)) profiled_thread *start_thread(void)
{
    profiled_thread *thread = profiler.threads;
    while (thread && !atomic_exchange(&thread->has_ended, false))
        thread = thread->older;
    this_thread = thread ? thread : new_thread();
    pthread_setspecific(profiler.cleaner, this_thread);
    return this_thread;
}

static method_record *record_of(profiled_thread *thread, const ilk_method *method)
{
    uint32_t hash = profile_hash_method(method);
    HASH_EACH_MATCH (probe, &thread->method_index, hash)
        if (profile_is_same_method(method, thread->methods.items[probe.index]->method))
            return thread->methods.items[probe.index];
    method_record *added = ARENA_NEW(&thread->memory, method_record);
    added->method = method;
    (thread->methods.count ? VEC_LAST(&thread->methods) : &thread->outside)->newer = added;
    hash_insert(&thread->memory, &thread->method_index, hash, thread->methods.count);
    VEC_PUSH(&thread->memory, &thread->methods, added);
    return added;
}

static __attribute__((noinline)) edge_record *edge_to(profiled_thread *thread, method_record *caller,
                                                      const ilk_method *method)
{
    uint32_t hash = hash_pointer(profile_hash_method(method), caller);
    HASH_EACH_MATCH (probe, &thread->edge_index, hash) {
        edge_record *known = thread->edges.items[probe.index];
        if (known->caller == caller && profile_is_same_method(method, known->callee->method))
            return known;
    }
    edge_record *added = ARENA_NEW(&thread->memory, edge_record);
    added->caller = caller;
    added->callee = record_of(thread, method);
    (thread->edges.count ? VEC_LAST(&thread->edges) : &thread->no_edge)->newer = added;
    hash_insert(&thread->memory, &thread->edge_index, hash, thread->edges.count);
    VEC_PUSH(&thread->memory, &thread->edges, added);
    return added;
}

/* Beyond the limit, a new stack is kept only for the first call from one method to another. */
static stack_record *new_stack(profiled_thread *thread, const edge_record *edge)
{
    if (profiler.stack_count >= STACK_LIMIT && edge->total.calls > 0) {
        atomic_store_explicit(&profiler.has_dropped_stacks, true, memory_order_relaxed);
        return NULL;
    }
    profiler.stack_count++;
    stack_record *added = ARENA_NEW(&thread->memory, stack_record);
    added->top = edge->callee;
    added->parent = thread->stack;
    added->depth = thread->stack->depth + 1;
    thread->newest_stack->newer = added;
    return thread->newest_stack = added;
}

/* Finds or makes the stack record for a call, or returns NULL if it is not kept. The record moves to the front of its
 * siblings, so that the next search finds it first. */
static __attribute__((noinline)) stack_record *stack_above(profiled_thread *thread, const edge_record *edge)
{
    stack_record *parent = thread->stack, **link = &parent->first_child;
    if (parent->depth != thread->open_calls.count || parent->depth == STACK_DEPTH_LIMIT)
        return NULL;
    while (*link && (*link)->top != edge->callee)
        link = &(*link)->next_sibling;
    stack_record *child = *link;
    if (child)
        *link = child->next_sibling;
    else if (!(child = new_stack(thread, edge)))
        return NULL;
    child->next_sibling = parent->first_child;
    return parent->first_child = child;
}

/* Charges the elapsed time to the current method, makes `method` current, and returns the tick count. */
static inline uint64_t pass_control_to(profiled_thread *thread, method_record *method)
{
    uint64_t ticks = read_ticks();
    thread->current->self_ticks += ticks - thread->current_since;
    thread->current_since = ticks;
    thread->current = method;
    return ticks;
}

static void on_enter(ilk_frame *frame, void *unused)
{
    (void)unused;
    profiled_thread *thread = this_thread ? this_thread : start_thread();
    method_record *caller = thread->current;
    if (caller->last_called != ilk_frame_method(frame)) {
        caller->last_called = ilk_frame_method(frame);
        caller->last_edge = edge_to(thread, caller, caller->last_called);
    }
    edge_record *edge = caller->last_edge;
    stack_record *stack = profiler.keeps_stacks ? stack_above(thread, edge) : NULL;
    VEC_PUSH(&thread->memory, &thread->open_calls, edge);
    uint64_t ticks = pass_control_to(thread, edge->callee);
    start_timer(&edge->total, ticks);
    start_timer(&edge->callee->total, ticks);
    if (stack) {
        start_timer(&stack->total, ticks);
        thread->stack = stack;
    }
}

static void on_leave(ilk_frame *frame, void *unused)
{
    (void)frame;
    (void)unused;
    profiled_thread *thread = this_thread;
    edge_record *edge = VEC_POP(&thread->open_calls);
    uint64_t ticks = pass_control_to(thread, edge->caller);
    stop_timer(&edge->total, ticks);
    stop_timer(&edge->callee->total, ticks);
    if (thread->stack->depth > thread->open_calls.count) {
        stop_timer(&thread->stack->total, ticks);
        thread->stack = thread->stack->parent;
    }
}

/* Adding up. Calls that are still going on count up to the end. */

static uint64_t nanoseconds_in(uint64_t ticks, moment end)
{
    double elapsed_ns = (double)(end.time.tv_sec - profiler.start.time.tv_sec) * 1e9 +
                        (double)(end.time.tv_nsec - profiler.start.time.tv_nsec);
    return (uint64_t)((double)ticks * elapsed_ns / (double)(end.ticks - profiler.start.ticks));
}

static uint64_t ticks_since(uint64_t start, moment end)
{
    return start > profiler.start.ticks && start < end.ticks ? end.ticks - start : 0;
}

static void add_timer(profile_cost *cost, timer t, moment end)
{
    cost->count += t.calls;
    cost->total += nanoseconds_in(t.ticks + (t.open_count ? ticks_since(t.started_at, end) : 0), end);
}

static void add_thread(profile_builder *b, profiled_thread *thread, moment end)
{
    for (const method_record *record = thread->outside.newer; record; record = record->newer) {
        profile_cost *cost = &profile_entry_of(b, record->method)->cost;
        uint64_t running_ticks = record == thread->current ? ticks_since(thread->current_since, end) : 0;
        cost->self += nanoseconds_in(record->self_ticks + running_ticks, end);
        add_timer(cost, record->total, end);
    }
    for (const edge_record *edge = thread->no_edge.newer; edge; edge = edge->newer) {
        if (edge->caller == &thread->outside)
            continue;
        profile_entry *caller = profile_entry_of(b, edge->caller->method);
        add_timer(&profile_edge_between(b, caller, profile_entry_of(b, edge->callee->method))->cost, edge->total, end);
    }
    thread->root.summary = &b->result.root;
    for (stack_record *stack = thread->root.newer; stack; stack = stack->newer) {
        stack->summary = profile_stack_above(b, stack->parent->summary, stack->top->method);
        add_timer(&stack->summary->cost, stack->total, end);
    }
}

static bool write_profile(profile_builder *b)
{
    static void (*const writers[])(buffer *, const profile *) = {[ILK_PROFILE_TEXT] = profile_write_text,
                                                                 [ILK_PROFILE_JSON] = profile_write_json,
                                                                 [ILK_PROFILE_FOLDED] = profile_write_folded,
                                                                 [ILK_PROFILE_HTML] = profile_write_html};
    b->result.program = session_options->path;
    b->result.kind = profiler.options->kind;
    b->result.has_times = !profiler.options->only_counts;
    profile_summarise(b);
    buffer text = {0};
    writers[profiler.options->format](&text, &b->result);
    probe_write(&profiler.output, &text);
    buffer_free(&text);
    arena_free(&b->memory);
    return probe_close_output(&profiler.output);
}

static bool finish_calls(void)
{
    moment end = now();
    profile_builder b = {0};
    for (profiled_thread *thread = profiler.threads; thread; thread = thread->older)
        add_thread(&b, thread, end);
    for (const ilk_method *method = probe_newest_method(); method; method = method->older)
        if (method->early_calls + method->shared_calls > 0)
            profile_entry_of(&b, method)->cost.count += method->early_calls + method->shared_calls;
    if (profiler.has_dropped_stacks)
        report_on_file(session_options->reporter, ILK_WARNING, session_options->path,
                       "there are too many call stacks to keep; the time of the rest counts as their callers' own");
    return write_profile(&b);
}

static bool finish_tally(void)
{
    if (profiler.options->kind == ILK_PROFILE_SAMPLES)
        probe_stop_sampling();
    else
        probe_stop_counting_allocations();
    tally_finish(profiler.tally);
    if (profiler.tally->has_dropped_stacks)
        report_on_file(session_options->reporter, ILK_WARNING, session_options->path,
                       "there are too many call stacks to keep; the rest are shown without their callers");
    return write_profile(&profiler.tally->builder);
}

static ilk_status start_tally(const ilk_profile_options *options)
{
    if (options->only_counts)
        return session_fail("only calls can be counted alone");
    if (!probe_open_output(&profiler.output, options->output_path))
        return ILK_BAD_INPUT;
    profiler.options = options;
    profiler.tally = memory_allocate(1, sizeof *profiler.tally);
    profiler.tally->filter = options->methods;
    if (options->kind == ILK_PROFILE_ALLOCATIONS)
        probe_start_counting_allocations(profiler.tally);
    else if (!probe_start_sampling(profiler.tally))
        return session_fail("cannot start sampling: %s", strerror(errno));
    probe_at_end(finish_tally);
    return ILK_OK;
}

ilk_status ilk_profile(const ilk_profile_options *options)
{
    if (!session_is_open())
        return ILK_BAD_INPUT;
    if (options->kind != ILK_PROFILE_CALLS)
        return start_tally(options);
    if (options->only_counts && options->format != ILK_PROFILE_TEXT && options->format != ILK_PROFILE_JSON)
        return session_fail("counts alone have no call stacks, so they can be written only as text or JSON");
    probe_request request = {.filter = options->methods, .counts = options->only_counts};
    if (!options->only_counts)
        request.hook = (ilk_hook){.enter = on_enter, .leave = on_leave};
    ilk_attachment *attachment = probe_attach(&request);
    if (!attachment || !probe_open_output(&profiler.output, options->output_path)) {
        ilk_detach(attachment);
        return ILK_BAD_INPUT;
    }
    profiler.options = options;
    profiler.keeps_stacks = options->format == ILK_PROFILE_FOLDED || options->format == ILK_PROFILE_HTML;
    pthread_key_create(&profiler.cleaner, end_thread);
    profiler.start = now();
    probe_at_end(finish_calls);
    return ILK_OK;
}
