/* The tracer. Each thread formats its own events, and takes the lock only to add them to the output. */
#include "base/json.h"
#include "ilk/tools.h"
#include "jit/probes.h"
#include "launch/session.h"
#include "probe/ending.h"
#include "probe/methods.h"
#include "probe/output.h"
#include "probe/values.h"
#include "vm/threads.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FLUSH_BYTES = 64 << 10, INDENT_LIMIT = 64 };

typedef struct traced_thread {
    buffer event;
    uint32_t depth;
} traced_thread;

/* An output format. `enter` and `leave` each format one event, without a newline. */
typedef struct trace_format {
    const char *opening, *separator, *closing;
    void (*enter)(traced_thread *thread, ilk_frame *frame);
    void (*leave)(traced_thread *thread, ilk_frame *frame);
} trace_format;

static struct {
    const trace_format *format;
    probe_output output;
    size_t flush_bytes;
    struct timespec start;
    pthread_key_t cleaner;
    pthread_mutex_t lock; /* protects the fields below */
    buffer pending;
    bool has_event, is_closed;
} trace = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local traced_thread this_thread;

static uint32_t thread_number(void)
{
    return vm_thread_id(vm_current_thread());
}

static void add_arguments(buffer *out, ilk_frame *frame, bool is_json)
{
    const ilk_method *method = ilk_frame_method(frame);
    uint32_t has_this = method->signature->has_this;
    for (uint32_t i = 0; i + 1 < frame->probes->value_count; i++) {
        const char *name = i < has_this ? "this" : method->parameter_names[i - has_this];
        const jit_value *value = &frame->probes->values[i];
        if (is_json) {
            json_add_key(out, name);
        } else {
            buffer_add_text(out, i ? ", " : "");
            buffer_add_text(out, name);
            buffer_add_text(out, " = ");
        }
        (is_json ? probe_print_json : probe_print_value)(probe_brief_printer(out, method->method), value->type,
                                                         (uint8_t *)frame + value->offset);
    }
}

/* Text. */

static void start_line(traced_thread *thread, const char *arrow, const ilk_frame *frame)
{
    buffer *out = &thread->event;
    if (thread_number() != 1)
        buffer_printf(out, "[thread %u] ", thread_number());
    size_t indent = 2 * (size_t)(thread->depth < INDENT_LIMIT ? thread->depth : INDENT_LIMIT);
    memset(buffer_extend(out, indent), ' ', indent);
    if (thread->depth > INDENT_LIMIT)
        buffer_printf(out, "[depth %u] ", thread->depth);
    buffer_add_text(out, arrow);
    buffer_add_text(out, ilk_frame_method(frame)->printable_name);
}

static void enter_as_text(traced_thread *thread, ilk_frame *frame)
{
    start_line(thread, "-> ", frame);
    buffer_add_u8(&thread->event, '(');
    add_arguments(&thread->event, frame, false);
    buffer_add_u8(&thread->event, ')');
}

static void leave_as_text(traced_thread *thread, ilk_frame *frame)
{
    const ilk_method *method = ilk_frame_method(frame);
    probe_printer printer = probe_brief_printer(&thread->event, method->method);
    start_line(thread, "<- ", frame);
    if (frame->outcome == ILK_UNWOUND) {
        buffer_add_text(printer.out, " threw ");
        probe_print_object(printer, frame->exception);
    } else if (frame->outcome == ILK_TAIL_CALLED) {
        buffer_add_text(printer.out, " by a tail call");
    } else if (ilk_frame_result(frame)) {
        buffer_add_text(printer.out, " = ");
        probe_print_value(printer, method->signature->result, ilk_frame_result(frame));
    }
}

/* JSON. */

static void add_outcome(buffer *out, ilk_frame *frame)
{
    const ilk_method *method = ilk_frame_method(frame);
    probe_printer printer = probe_brief_printer(out, method->method);
    if (frame->outcome == ILK_UNWOUND) {
        json_add_key(out, "exception");
        probe_print_json(printer, rt_type_of(frame->exception), &frame->exception);
    } else if (frame->outcome == ILK_TAIL_CALLED) {
        json_bool_member(out, "tail_call", true);
    } else if (ilk_frame_result(frame)) {
        json_add_key(out, "result");
        probe_print_json(printer, method->signature->result, ilk_frame_result(frame));
    }
}

static void add_number(buffer *out, const char *lead, int64_t number)
{
    buffer_add_text(out, lead);
    buffer_add_decimal(out, number);
}

static void start_json_line(traced_thread *thread, const char *opening, const ilk_frame *frame)
{
    buffer_add_text(&thread->event, opening);
    buffer_add_text(&thread->event, ilk_frame_method(frame)->json_name);
    add_number(&thread->event, ", \"thread\": ", thread_number());
    add_number(&thread->event, ", \"depth\": ", thread->depth);
}

static void enter_as_json_line(traced_thread *thread, ilk_frame *frame)
{
    start_json_line(thread, "{\"event\": \"enter\", \"method\": ", frame);
    buffer_add_text(&thread->event, ", \"arguments\": {");
    add_arguments(&thread->event, frame, true);
    buffer_add_text(&thread->event, "}}");
}

static void leave_as_json_line(traced_thread *thread, ilk_frame *frame)
{
    start_json_line(thread,
                    frame->outcome == ILK_UNWOUND ? "{\"event\": \"unwind\", \"method\": "
                                                  : "{\"event\": \"leave\", \"method\": ",
                    frame);
    add_outcome(&thread->event, frame);
    buffer_add_u8(&thread->event, '}');
}

/* Chrome's trace event format, whose times are microseconds. */
static void start_chrome_event(buffer *out, const char *opening, const ilk_frame *frame)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t nanoseconds = (int64_t)(now.tv_sec - trace.start.tv_sec) * 1000000000 + now.tv_nsec - trace.start.tv_nsec;
    buffer_add_text(out, opening);
    buffer_add_text(out, ilk_frame_method(frame)->json_name);
    add_number(out, ", \"pid\": 1, \"tid\": ", thread_number());
    add_number(out, ", \"ts\": ", nanoseconds / 1000);
    add_number(out, "", 1000 + nanoseconds % 1000);
    out->bytes[out->size - strlen("1000")] = '.';
    buffer_add_text(out, ", \"args\": {");
}

static void enter_for_chrome(traced_thread *thread, ilk_frame *frame)
{
    start_chrome_event(&thread->event, "{\"ph\": \"B\", \"name\": ", frame);
    add_arguments(&thread->event, frame, true);
    buffer_add_text(&thread->event, "}}");
}

static void leave_for_chrome(traced_thread *thread, ilk_frame *frame)
{
    start_chrome_event(&thread->event, "{\"ph\": \"E\", \"name\": ", frame);
    add_outcome(&thread->event, frame);
    buffer_add_text(&thread->event, "}}");
}

static const trace_format formats[] = {
    [ILK_TRACE_TEXT] = {"", "", "", enter_as_text, leave_as_text},
    [ILK_TRACE_JSONL] = {"", "", "", enter_as_json_line, leave_as_json_line},
    [ILK_TRACE_CHROME] = {"{\"traceEvents\": [\n", ",", "]}\n", enter_for_chrome, leave_for_chrome},
};

/* The hook. */

static void release_thread(void *thread)
{
    buffer_free(&((traced_thread *)thread)->event);
}

static void publish(traced_thread *thread)
{
    pthread_mutex_lock(&trace.lock);
    if (!trace.is_closed) {
        buffer_add_text(&trace.pending, trace.has_event ? trace.format->separator : "");
        buffer_add(&trace.pending, thread->event.bytes, thread->event.size);
        buffer_add_u8(&trace.pending, '\n');
        trace.has_event = true;
        if (trace.pending.size >= trace.flush_bytes)
            probe_write(&trace.output, &trace.pending);
    }
    pthread_mutex_unlock(&trace.lock);
}

static void on_enter(ilk_frame *frame, void *unused)
{
    (void)unused;
    traced_thread *thread = &this_thread;
    if (!thread->event.bytes)
        pthread_setspecific(trace.cleaner, thread);
    thread->event.size = 0;
    trace.format->enter(thread, frame);
    thread->depth++;
    publish(thread);
}

static void on_leave(ilk_frame *frame, void *unused)
{
    (void)unused;
    traced_thread *thread = &this_thread;
    thread->depth--;
    thread->event.size = 0;
    trace.format->leave(thread, frame);
    publish(thread);
}

static bool finish(void)
{
    pthread_mutex_lock(&trace.lock);
    trace.is_closed = true;
    pthread_mutex_unlock(&trace.lock);
    /* The events and the closing text are written separately, because the buffer cannot grow after a crash inside
     * malloc. */
    probe_write(&trace.output, &trace.pending);
    buffer_add_text(&trace.pending, trace.format->closing);
    probe_write(&trace.output, &trace.pending);
    return probe_close_output(&trace.output);
}

/* A child that C code forks would write its parent's pending events again. */
static void close_in_child(void)
{
    trace.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    trace.is_closed = true;
}

/* Whether the trace goes to a terminal, or to the same file as standard output. Each event must then be written at
 * once, to stay in order with what the program prints. */
static bool is_watched_live(void)
{
    struct stat output, errors;
    return isatty(STDERR_FILENO) ||
           (fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 && !S_ISCHR(errors.st_mode) &&
            output.st_dev == errors.st_dev && output.st_ino == errors.st_ino);
}

ilk_status ilk_trace(const ilk_trace_options *options)
{
    ilk_attachment *attachment = ilk_attach_filter(
        &options->methods, &(ilk_hook){on_enter, on_leave, NULL, ILK_READS_ARGUMENTS | ILK_READS_RESULT});
    if (!attachment || !probe_open_output(&trace.output, options->output_path)) {
        ilk_detach(attachment);
        return ILK_BAD_INPUT;
    }
    trace.format = &formats[options->format];
    trace.flush_bytes = !options->output_path && is_watched_live() ? 1 : FLUSH_BYTES;
    (void)clock_gettime(CLOCK_MONOTONIC, &trace.start);
    pthread_key_create(&trace.cleaner, release_thread);
    buffer_add_text(&trace.pending, trace.format->opening);
    pthread_atfork(NULL, NULL, close_in_child);
    probe_at_end(finish);
    return ILK_OK;
}
