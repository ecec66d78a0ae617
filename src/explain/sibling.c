#include "explain/sibling.h"

#include "base/file.h"
#include "types/types.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

char *sibling_path(arena *a)
{
    char path[PATH_MAX] = "";
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    size_t suffix_size = strlen("32");
    if (length > (ssize_t)suffix_size && sizeof(void *) == 4)
        return arena_copy_text(a, path, (size_t)length - suffix_size);
    return arena_printf(a, "%s32", path);
}

/* Returns its wait status, or -1. */
static int run(char *const *arguments, int input, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child;
    int status = -1;
    if (posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

bool ask_sibling(const char *command, const char *option, ilk_syntax syntax, byte_span request, buffer *answer)
{
    arena memory = {0};
    char *arguments[] = {sibling_path(&memory), arena_printf(&memory, "%s", command),
                         arena_printf(&memory, "--%s", option), NULL};
    int input = memfd_create("request", MFD_CLOEXEC), output = memfd_create("answer", MFD_CLOEXEC);
    bool is_answered = write(input, request.bytes, request.size) == (ssize_t)request.size &&
                       write(input, &(uint8_t){(uint8_t)syntax}, 1) == 1 && run(arguments, input, output) == 0;
    is_answered &= file_read(arena_printf(&memory, "/proc/self/fd/%d", output), answer);
    if (!is_answered && answer->size)
        rt_fail(RT_NOT_SUPPORTED, "%s", buffer_text(answer));
    else if (!is_answered)
        rt_fail(RT_NOT_SUPPORTED, "this machine code needs the program %s", arguments[0]);
    close(input);
    close(output);
    arena_free(&memory);
    return is_answered;
}

bool read_sibling_request(ilk_syntax *syntax, buffer *request)
{
    if (!file_read(STANDARD_INPUT_PATH, request) || !request->size)
        return false;
    *syntax = request->bytes[--request->size] == ILK_SYNTAX_ATT ? ILK_SYNTAX_ATT : ILK_SYNTAX_INTEL;
    return true;
}
