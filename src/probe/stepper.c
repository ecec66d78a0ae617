/* A stepped method calls the stepper before each instruction, and a thread is stopped by not returning from that call.
 * One thread at a time is in the stepper; others wait at their own next step, and run freely in code without probes. */
#include "probe/stepper.h"

#include "base/diagnostics.h"
#include "launch/session.h"
#include "probe/attachments.h"
#include "probe/breakpoints.h"
#include "probe/command_line.h"
#include "probe/ending.h"
#include "probe/recorder.h"
#include "probe/step_view.h"
#include "vm/threads.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum step_mode { STEP_INTO, STEP_OVER, STEP_OUT, STEP_CONTINUE } step_mode;

static struct {
    const ilk_step_options *options;
    probe_page_writer *write_page;
    ilk_attachment *attachment;
    bool can_be_interrupted;
    atomic_bool is_idle; /* nothing can stop the program */
    atomic_bool is_interrupted;
    pthread_mutex_t lock; /* protects the fields below */
    step_mode mode;
    unsigned long repeats_left;
    const vm_thread *thread; /* the thread that the mode applies to; NULL for any */
    const uint8_t *frame;    /* the variables of the call that the mode applies to */
    buffer out, line, last_line;
} stepper = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void on_step(const jit_step *step, uint8_t *variables, uint8_t *stack);

/* The program writes straight to the file descriptor, so nothing may be left in stdout's buffer. */
static void flush(void)
{
    (void)fputs(buffer_text(&stepper.out), stdout);
    (void)fflush(stdout);
    stepper.out.size = 0;
}

/* Resuming. */

/* Whether this instruction ends its frame. The next step may then be in any call, even one at a deeper address. */
static bool ends_call(const step_position *at)
{
    const flow_step *step = at->instruction->flow;
    return step->instruction.op == CIL_RET || step->instruction.op == CIL_JMP ||
           flow_prefix(&at->method->flow, step, CIL_TAIL);
}

/* Stops stepping. Unless an interrupt may still stop the program, new calls get code without probes. */
static void go_idle(void)
{
    stepper.is_idle = true;
    if (!stepper.can_be_interrupted)
        ilk_detach(stepper.attachment);
}

static void resume(const step_position *at, step_mode mode)
{
    stepper.mode = mode;
    stepper.thread = vm_current_thread();
    stepper.frame = at->variables;
    stepper.is_idle = false;
    if (mode == STEP_CONTINUE && !breakpoints_exist())
        go_idle();
}

static bool has_arrived(const step_position *at)
{
    if (stepper.mode == STEP_CONTINUE || (stepper.thread && stepper.thread != vm_current_thread()))
        return false;
    return stepper.mode == STEP_INTO || !stepper.frame || at->variables > stepper.frame ||
           (stepper.mode == STEP_OVER && at->variables == stepper.frame);
}

/* Commands. */

typedef enum command_result { STAY, GO_ON, REFUSED } command_result;

typedef struct command {
    const char *name, *alias, *operand, *summary;
    command_result (*run)(const struct command *self, const step_position *at, const char *operand);
    step_mode mode;
    void (*show)(buffer *out, const step_position *at);
} command;

static bool parse_count(const char *text, unsigned long *count)
{
    char *end;
    *count = strtoul(text, &end, 10);
    bool is_count = *text >= '1' && *text <= '9' && !*end && *count <= UINT32_MAX;
    if (!is_count)
        buffer_printf(&stepper.out, "'%s' is not a positive number", text);
    return is_count;
}

static command_result go_on(const command *self, const step_position *at, const char *operand)
{
    unsigned long count = 1;
    if (*operand && !parse_count(operand, &count))
        return REFUSED;
    stepper.repeats_left = count - 1;
    resume(at, self->mode);
    return GO_ON;
}

static command_result show(const command *self, const step_position *at, const char *operand)
{
    (void)operand;
    self->show(&stepper.out, at);
    return STAY;
}

static command_result print(const command *self, const step_position *at, const char *operand)
{
    (void)self;
    return step_show_expression(&stepper.out, at, *operand ? operand : "$0") ? STAY : REFUSED;
}

static command_result add_breakpoint(const command *self, const step_position *at, const char *operand)
{
    (void)self;
    if (!*operand)
        breakpoint_list(&stepper.out);
    return !*operand || breakpoint_add(&stepper.out, at, operand, on_step) ? STAY : REFUSED;
}

static command_result delete_breakpoint(const command *self, const step_position *at, const char *operand)
{
    (void)self;
    (void)at;
    unsigned long number;
    if (!*operand) {
        breakpoint_delete_all();
    } else if (!parse_count(operand, &number)) {
        return REFUSED;
    } else if (!breakpoint_delete((uint32_t)number)) {
        buffer_printf(&stepper.out, "there is no breakpoint %lu", number);
        return REFUSED;
    }
    return STAY;
}

static void quit(buffer *out, const step_position *at)
{
    (void)out;
    (void)at;
    exit(EXIT_SUCCESS);
}

static void show_help(buffer *out, const step_position *at);

static const command commands[] = {
    {"step", "s", "[N]", "run one instruction, going into a call", go_on, STEP_INTO, NULL},
    {"next", "n", "[N]", "run one instruction, and the whole of a call", go_on, STEP_OVER, NULL},
    {"out", "o", "", "run until this call has ended", go_on, STEP_OUT, NULL},
    {"continue", "c", "", "run until a breakpoint", go_on, STEP_CONTINUE, NULL},
    {"break", "b", "[PLACE]", "stop at a method, label, line or IL_ offset; or list the breakpoints",
     .run = add_breakpoint},
    {"delete", "d", "[N]", "remove a breakpoint, or all of them", .run = delete_breakpoint},
    {"print", "p", "[VALUE]", "open a value, as in this.items[2] or $0, the top of the stack", .run = print},
    {"stack", "st", "", "the evaluation stack with its types, from the top", show, .show = step_show_stack},
    {"args", "a", "", "the arguments", show, .show = step_show_arguments},
    {"locals", "lo", "", "the locals", show, .show = step_show_locals},
    {"backtrace", "bt", "", "the calls that led here", show, .show = step_show_calls},
    {"list", "l", "", "the instructions round this one", show, .show = step_show_code},
    {"help", "h", "", "this list; an empty line repeats the last command", show, .show = show_help},
    {"quit", "q", "", "end the program", show, .show = quit},
};

static void show_help(buffer *out, const step_position *at)
{
    (void)at;
    for (const command *c = commands; c < commands + COUNT_OF(commands); c++)
        buffer_printf(out, "  %-2s  %-9s %-8s %s\n", c->alias, c->name, c->operand, c->summary);
}

static command_result run_command(const step_position *at, const char *name, const char *operand)
{
    spelling_guess guess = {.misspelt = name};
    for (const command *c = commands; c < commands + COUNT_OF(commands); c++) {
        guess_offer(&guess, c->name);
        if (strcmp(name, c->name) != 0 && strcmp(name, c->alias) != 0)
            continue;
        if (*c->operand || !*operand)
            return c->run(c, at, operand);
        buffer_printf(&stepper.out, "nothing may follow '%s'", c->name);
        return REFUSED;
    }
    buffer_printf(&stepper.out, "there is no command '%s'; try '%s'", name, guess.best ? guess.best : "help");
    return REFUSED;
}

static command_result run_line(const step_position *at)
{
    const char *typed = buffer_text(&stepper.line);
    if (typed[strspn(typed, " \t")]) {
        stepper.last_line.size = 0;
        buffer_add_text(&stepper.last_line, typed + strspn(typed, " \t"));
    }
    stepper.line.size = 0;
    buffer_add_text(&stepper.line, buffer_text(&stepper.last_line));
    while (strchr(" \t", stepper.line.bytes[stepper.line.size - 1]))
        stepper.line.size--;
    char *rest = buffer_text(&stepper.line);
    const char *name = strsep(&rest, " \t");
    return run_command(at, name, rest ? rest + strspn(rest, " \t") : "");
}

/* An interrupt discards the line being typed. At the end of the input, the program runs to completion. */
static void take_commands(const step_position *at)
{
    for (command_result result = STAY; result != GO_ON;) {
        if (!read_command("(ilk) ", &stepper.line)) {
            buffer_add_u8(&stepper.out, '\n');
            if (!atomic_exchange(&stepper.is_interrupted, false)) {
                breakpoint_delete_all();
                resume(at, STEP_CONTINUE);
                result = GO_ON;
            }
        } else if ((result = run_line(at)) == REFUSED) {
            (void)fflush(stdout);
            report_file_error(session_options->reporter, "ilk step", "%s", buffer_text(&stepper.out));
            stepper.out.size = 0;
        }
        flush();
    }
    stepper.is_interrupted = false;
}

/* The probe. */

static void stop_if_asked(const step_position *at)
{
    uint32_t breakpoint_number = breakpoint_at(at->step);
    bool must_stop = atomic_exchange(&stepper.is_interrupted, false) || breakpoint_number;
    if (must_stop || has_arrived(at)) {
        if (breakpoint_number) {
            buffer_printf(&stepper.out, "breakpoint %u, in ", breakpoint_number);
            step_forget_heading();
        }
        step_show(&stepper.out, at);
        flush();
        if (!must_stop && stepper.repeats_left-- > 0)
            resume(at, stepper.mode);
        else
            take_commands(at);
    }
    if (at->variables == stepper.frame && ends_call(at))
        stepper.frame = NULL;
}

static void take_step(const step_position *at)
{
    const ilk_step_options *options = stepper.options;
    if (options->page_path && !recorder_add(at) && !options->shows_all)
        go_idle();
    if (options->shows_all) {
        step_show(&stepper.out, at);
        if (options->page_path)
            recorder_write_unrecorded(&stepper.out);
        flush();
    } else if (!options->page_path) {
        stop_if_asked(at);
    }
}

static void on_step(const jit_step *step, uint8_t *variables, uint8_t *stack)
{
    if (atomic_load_explicit(&stepper.is_idle, memory_order_relaxed))
        return;
    pthread_mutex_lock(&stepper.lock);
    bool may_matter = stepper.mode != STEP_CONTINUE || stepper.is_interrupted || breakpoint_at(step);
    const stepped_method *method = may_matter ? stepped_method_of(step->method) : NULL;
    if (method)
        take_step(&(step_position){method, stepped_instruction_at(method, step->il_offset), step, variables, stack});
    pthread_mutex_unlock(&stepper.lock);
}

/* Stops the program at its next step. A second interrupt before that step ends the process. */
static void on_interrupt(int number)
{
    if (atomic_exchange(&stepper.is_interrupted, true)) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
    stepper.is_idle = false;
}

static bool finish_page(void)
{
    stepper.is_idle = true;
    return stepper.write_page(recorder_finish(), stepper.options->page_path);
}

ilk_status probe_load_for_stepping(const ilk_run_options *program, const ilk_step_options *options,
                                   probe_page_writer *write_page)
{
    if (session_load(program, true) == ILK_OK)
        stepper.attachment = probe_attach(&(probe_request){.filter = options->methods, .step = on_step});
    if (!stepper.attachment)
        return ILK_BAD_INPUT;
    stepper.options = options;
    stepper.write_page = write_page;
    buffer_add_text(&stepper.last_line, commands[0].name);
    if (options->page_path) {
        if (!recorder_start(options->page_path))
            return ILK_BAD_INPUT;
        probe_at_end(finish_page);
    } else if (!options->shows_all && isatty(STDIN_FILENO)) {
        (void)puts("Each line is an instruction about to run, the stack and the variables. Enter steps; try 'help'.");
        stepper.can_be_interrupted = true;
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
    }
    return ILK_OK;
}
