#include "probe/recorder.h"

#include "binding/source_lines.h"
#include "launch/session.h"
#include "probe/output.h"
#include "vm/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STEP_LIMIT = 50000, TEXT_LIMIT_BYTES = 32 << 20, OUTPUT_LIMIT_BYTES = 64 << 10 };

static struct {
    pthread_mutex_t lock; /* the program may end on any thread */
    probe_recording recording;
    arena memory;
    buffer text;
    size_t text_bytes;
    FILE *real_output;
    int captured;
    off_t passed_bytes;
    bool is_stopped;
} recorder = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool recorder_start(const char *page_path)
{
    probe_output trial;
    if (!probe_open_output(&trial, page_path))
        return false;
    output_abandon(&trial.file);

    recorder.recording = (probe_recording){
        .path = session_options->path, .assembly = session_program, .symbols = symbols_of(session_program)};
    recorder.real_output = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    recorder.captured = memfd_create("ilk-output", MFD_CLOEXEC);
    if (recorder.real_output && recorder.captured >= 0 && dup2(recorder.captured, STDOUT_FILENO) >= 0)
        return true;
    session_fail("cannot record the program's output: %s", strerror(errno));
    return false;
}

/* Returns a permanent copy of recorder.text, and empties that. */
static const char *keep_text(void)
{
    const char *kept = arena_copy_text(&recorder.memory, buffer_text(&recorder.text), recorder.text.size);
    recorder.text_bytes += recorder.text.size + sizeof kept;
    recorder.text.size = 0;
    return kept;
}

void recorder_write_unrecorded(buffer *text)
{
    (void)fwrite(buffer_text(text), 1, text->size, recorder.real_output);
    (void)fflush(recorder.real_output);
    text->size = 0;
}

static void pass_output_on(void)
{
    char chunk[BUFSIZ];
    for (ssize_t size; (size = pread(recorder.captured, chunk, sizeof chunk, recorder.passed_bytes)) > 0;) {
        (void)fwrite(chunk, 1, (size_t)size, recorder.real_output);
        recorder.passed_bytes += size;
        if (recorder.text.size < OUTPUT_LIMIT_BYTES)
            buffer_add(&recorder.text, chunk, (size_t)size);
    }
    (void)fflush(recorder.real_output);
    const char *output = recorder.text.size ? keep_text() : NULL;
    if (recorder.recording.steps.count > 0)
        VEC_LAST(&recorder.recording.steps).output = output;
}

static void stop(void)
{
    if (recorder.is_stopped)
        return;
    recorder.is_stopped = true;
    (void)dup2(fileno(recorder.real_output), STDOUT_FILENO);
    pass_output_on();
}

static const char **keep_values(const step_position *at, step_value (*value_at)(const step_position *, uint32_t),
                                uint32_t count)
{
    const char **texts = ARENA_ARRAY(&recorder.memory, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        step_print_briefly(&recorder.text, at, value_at(at, i));
        texts[i] = keep_text();
    }
    return texts;
}

static void add_step(const step_position *at)
{
    probe_recording *recording = &recorder.recording;
    pass_output_on();
    if (at->method->index == recording->methods.count)
        VEC_PUSH(&recorder.memory, &recording->methods, at->method->method);
    uint32_t variable_count = at->method->flow.graph.variable_count;
    probe_recorded_step step = {.method_index = at->method->index,
                                .il_offset = at->step->il_offset,
                                .thread = vm_thread_id(vm_current_thread()),
                                .call_depth = (uint32_t)vm_current_frames(NULL, 0) - 1,
                                .stack = keep_values(at, step_stack_value, at->step->depth),
                                .stack_depth = at->step->depth,
                                .variables = keep_values(at, step_variable, variable_count),
                                .variable_count = variable_count};
    VEC_PUSH(&recorder.memory, &recording->steps, step);
}

bool recorder_add(const step_position *at)
{
    pthread_mutex_lock(&recorder.lock);
    if (recorder.recording.steps.count == STEP_LIMIT || recorder.text_bytes > TEXT_LIMIT_BYTES) {
        recorder.recording.is_cut_short = true;
        stop();
    }
    bool is_recording = !recorder.is_stopped;
    if (is_recording)
        add_step(at);
    pthread_mutex_unlock(&recorder.lock);
    return is_recording;
}

const probe_recording *recorder_finish(void)
{
    pthread_mutex_lock(&recorder.lock);
    stop();
    pthread_mutex_unlock(&recorder.lock);
    return &recorder.recording;
}
