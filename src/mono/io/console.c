/* What the class library's terminfo driver asks of a terminal, and the console's encoding. */
#include "mono/natives.h"
#include "mono/system/clocks.h"
#include "mono/threading/blocking.h"
#include "mono/threading/threads.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static struct {
    struct termios original, current;
    bool has_original;
    char *setup, *teardown; /* the driver's escape sequences, and those that undo them */
    volatile int32_t size;  /* columns above rows, 16 bits each; the driver reads it through a pointer */
} terminal;

static struct {
    atomic_bool is_watched;
    sem_t arrivals;
    bool is_taken;
    struct sigaction earlier; /* the default, or that of a tracer or a host */
} interrupts;

static bool is_terminal(intptr_t descriptor)
{
    return isatty((int)descriptor);
}

static void restore_terminal(void)
{
    if (terminal.teardown)
        (void)!write(STDOUT_FILENO, terminal.teardown, strlen(terminal.teardown));
    if (terminal.has_original)
        tcsetattr(STDIN_FILENO, TCSANOW, &terminal.original);
}

static void take_interrupts(void (*handler)(int))
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART},
              interrupts.is_taken ? NULL : &interrupts.earlier);
    interrupts.is_taken = true;
}

static void pass_interrupt_on(int number)
{
    if (interrupts.earlier.sa_handler == SIG_IGN)
        return;
    restore_terminal();
    sigaction(number, &interrupts.earlier, NULL);
    (void)raise(number);
}

/* The shell has had the terminal while the program was stopped. */
static void resume_terminal(UNUSED int number)
{
    int error = errno;
    if (tcgetpgrp(STDIN_FILENO) == getpgrp()) {
        tcsetattr(STDIN_FILENO, TCSANOW, &terminal.current);
        if (terminal.setup)
            (void)!write(STDOUT_FILENO, terminal.setup, strlen(terminal.setup));
    }
    errno = error;
}

static void measure_terminal(UNUSED int number)
{
    struct winsize size;
    terminal.size = ioctl(STDIN_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col << 16 | size.ws_row : -1;
}

static bool set_local_flag(tcflag_t flag, bool is_on)
{
    struct termios settings;
    if (tcgetattr(STDIN_FILENO, &settings) < 0)
        return false;
    if (!terminal.has_original) {
        terminal.has_original = true;
        terminal.original = settings;
        (void)atexit(restore_terminal);
        if (!interrupts.is_watched)
            take_interrupts(pass_interrupt_on);
    }
    settings.c_lflag = is_on ? settings.c_lflag | flag : settings.c_lflag & ~flag;
    settings.c_cc[VMIN] = 1;
    settings.c_cc[VTIME] = 0;
    terminal.current = settings;
    return tcsetattr(STDIN_FILENO, TCSANOW, &settings) == 0;
}

static bool set_echo(bool is_wanted)
{
    return set_local_flag(ECHO, is_wanted);
}

static bool set_break_as_input(bool is_wanted)
{
    return set_local_flag(ISIG, !is_wanted);
}

/* The driver numbers the control characters as Linux does. */
static bool set_up_terminal(const rt_string *setup, const rt_string *teardown, rt_array **control_characters,
                            volatile int32_t **size)
{
    if (!set_local_flag(ICANON, false))
        return false;
    STORE_REFERENCE(control_characters, new_byte_array(terminal.original.c_cc, VEOL2 + 1));
    terminal.setup = setup ? strdup(vm_string_to_text(setup)) : NULL;
    terminal.teardown = teardown ? strdup(vm_string_to_text(teardown)) : NULL;
    measure_terminal(SIGWINCH);
    sigaction(SIGWINCH, &(struct sigaction){.sa_handler = measure_terminal, .sa_flags = SA_RESTART}, NULL);
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = resume_terminal, .sa_flags = SA_RESTART}, NULL);
    *size = &terminal.size;
    return true;
}

static int32_t count_waiting_bytes(int32_t timeout_ms)
{
    int count = 0;
    if (poll_descriptors(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1,
                         (int64_t)timeout_ms * TICKS_PER_MS) > 0)
        ioctl(STDIN_FILENO, FIONREAD, &count);
    return count;
}

/* Ctrl+C. Once the program has a handler for it, a thread raises the event, which exits unless it is cancelled. */

static void note_interrupt(UNUSED int number)
{
    sem_post(&interrupts.arrivals);
}

static void raise_cancel_events(UNUSED gc_object *unused)
{
    for (;;) {
        if (sem_wait(&interrupts.arrivals) != 0)
            continue;
        if (*(gc_object **)vm_initialized_static(CORE_FIELD("System.Console", "cancel_event")))
            vm_invoke(CORE_METHOD("System.Console", "DoConsoleCancelEvent"), NULL, NULL, NULL);
        else
            pass_interrupt_on(SIGINT);
    }
}

static void add_cancel_handler(gc_object *handler, rt_method *method)
{
    ORIGINAL(method, void, gc_object *)(handler);
    if (!atomic_exchange(&interrupts.is_watched, true) && sem_init(&interrupts.arrivals, false, 0) == 0 &&
        start_background_thread(raise_cancel_events))
        take_interrupts(note_interrupt);
}

/* Text is UTF-8 in every locale. */
static rt_string *default_code_page(int32_t *code_page)
{
    enum { CODE_PAGE_UTF8 = 3, WITHOUT_BYTE_ORDER_MARK = 0x10000000 };
    *code_page = CODE_PAGE_UTF8 | WITHOUT_BYTE_ORDER_MARK;
    return NULL;
}

const native console_natives[] = {
    CLASS("System.ConsoleDriver"),
    NATIVE("Isatty", is_terminal),
    NATIVE("TtySetup", set_up_terminal),
    NATIVE("SetEcho", set_echo),
    NATIVE("SetBreak", set_break_as_input),
    NATIVE("InternalKeyAvailable", count_waiting_bytes),

    CLASS("System.Console"),
    FAST_PATH("add_CancelKeyPress", add_cancel_handler),

    CLASS("System.Text.EncodingHelper"),
    NATIVE("InternalCodePage", default_code_page),
    END_OF_NATIVES,
};
