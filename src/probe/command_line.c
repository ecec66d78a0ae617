#include "probe/command_line.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* libedit is loaded only here, so that no other command pays for it. */
static bool read_with_editing(void *libedit, const char *prompt, buffer *line)
{
    char *(*read_line)(const char *) = (char *(*)(const char *))dlsym(libedit, "readline");
    int (*add_history)(const char *) = (int (*)(const char *))dlsym(libedit, "add_history");
    char *text = read_line(prompt);
    if (!text)
        return false;
    if (*text)
        add_history(text);
    buffer_add_text(line, text);
    free(text);
    return true;
}

static bool read_plainly(buffer *line)
{
    char byte;
    while (TEMP_FAILURE_RETRY(read(STDIN_FILENO, &byte, 1)) == 1) {
        if (byte == '\n')
            return true;
        if (byte != '\r')
            buffer_add_u8(line, (uint8_t)byte);
    }
    return line->size > 0;
}

bool read_command(const char *prompt, buffer *line)
{
    line->size = 0;
    bool is_terminal = isatty(STDIN_FILENO);
    void *libedit = is_terminal && isatty(STDOUT_FILENO) ? dlopen("libedit.so.2", RTLD_NOW) : NULL;
    if (libedit)
        return read_with_editing(libedit, prompt, line);
    (void)fputs(prompt, stdout);
    (void)fflush(stdout);
    bool has_line = read_plainly(line);
    if (!is_terminal && has_line)
        (void)puts(buffer_text(line));
    return has_line;
}
