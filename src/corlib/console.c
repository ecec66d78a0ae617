/* What the class library's terminfo driver asks of a terminal, and the console's encoding. */
#include "corlib/natives.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static struct {
    struct termios original;
    char *teardown;        /* the escape sequences that undo the driver's */
    volatile int32_t size; /* columns above rows, 16 bits each; the driver reads it through a pointer */
} terminal;

static bool is_terminal(intptr_t descriptor)
{
    return isatty((int)descriptor);
}

static void restore_terminal(void)
{
    if (terminal.teardown)
        (void)!write(STDOUT_FILENO, terminal.teardown, strlen(terminal.teardown));
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.original);
}

static void restore_terminal_and_die(int number)
{
    restore_terminal();
    (void)raise(number);
}

static void measure_terminal(UNUSED int number)
{
    struct winsize size;
    terminal.size = ioctl(STDIN_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col << 16 | size.ws_row : -1;
}

static bool set_local_flag(tcflag_t flag, bool is_on)
{
    static bool has_original;
    struct termios settings;
    if (tcgetattr(STDIN_FILENO, &settings) < 0)
        return false;
    if (!has_original) {
        has_original = true;
        terminal.original = settings;
        (void)atexit(restore_terminal);
        sigaction(SIGINT, &(struct sigaction){.sa_handler = restore_terminal_and_die, .sa_flags = SA_RESETHAND}, NULL);
    }
    settings.c_lflag = is_on ? settings.c_lflag | flag : settings.c_lflag & ~flag;
    settings.c_cc[VMIN] = 1;
    settings.c_cc[VTIME] = 0;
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
static bool set_up_terminal(UNUSED const rt_string *keypad, const rt_string *teardown, rt_array **control_characters,
                            volatile int32_t **size)
{
    if (!set_local_flag(ICANON, false))
        return false;
    STORE_REFERENCE(control_characters, new_byte_vector(terminal.original.c_cc, VEOL2 + 1));
    terminal.teardown = teardown ? strdup(vm_string_to_text(teardown)) : NULL;
    measure_terminal(SIGWINCH);
    sigaction(SIGWINCH, &(struct sigaction){.sa_handler = measure_terminal, .sa_flags = SA_RESTART}, NULL);
    *size = &terminal.size;
    return true;
}

static int32_t count_waiting_bytes(int32_t timeout_ms)
{
    int count = 0;
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, timeout_ms) > 0)
        ioctl(STDIN_FILENO, FIONREAD, &count);
    return count;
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

    CLASS("System.Text.EncodingHelper"),
    NATIVE("InternalCodePage", default_code_page),
    END_OF_NATIVES,
};
