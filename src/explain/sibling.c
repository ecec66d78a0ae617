#include "explain/sibling.h"

#include "types/types.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <sys/socket.h>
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

/* It comes before the bytes of a question, with the syntax, and of an answer, with whether all went well. */
typedef struct envelope {
    uint32_t size_bytes, note;
} envelope;

static struct sibling {
    pid_t process; /* 0 if it is not running */
    int socket;
} siblings[SIBLING_SERVICE_COUNT];

static bool send_all(int socket, const void *bytes, size_t size_bytes)
{
    ssize_t sent = 0;
    for (size_t done = 0; done < size_bytes && sent >= 0; done += (size_t)sent)
        sent = TEMP_FAILURE_RETRY(send(socket, (const uint8_t *)bytes + done, size_bytes - done, MSG_NOSIGNAL));
    return sent >= 0;
}

static bool receive_all(int socket, void *bytes, size_t size_bytes)
{
    ssize_t received = 1;
    for (size_t done = 0; done < size_bytes && received > 0; done += (size_t)received)
        received = TEMP_FAILURE_RETRY(recv(socket, (uint8_t *)bytes + done, size_bytes - done, 0));
    return received > 0;
}

static bool send_message(int socket, uint32_t note, byte_span message)
{
    return send_all(socket, &(envelope){message.size, note}, sizeof(envelope)) &&
           send_all(socket, message.bytes, message.size);
}

static bool receive_message(int socket, uint32_t *note, buffer *message)
{
    envelope head;
    if (!receive_all(socket, &head, sizeof head))
        return false;
    *note = head.note;
    return receive_all(socket, buffer_extend(message, head.size_bytes), head.size_bytes);
}

static bool start(sibling_service service, char *path)
{
    static char words[][2][32] = {
        [SIBLING_DECODES] = {"native", "--" DECODING_OPTION}, [SIBLING_WRITES_CALLS] = {"abi", "--" SEQUENCE_OPTION}};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    pid_t process;
    char *arguments[] = {path, words[service][0], words[service][1], NULL};
    bool has_started = posix_spawn(&process, path, &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (has_started)
        siblings[service] = (struct sibling){process, ends[0]};
    else
        close(ends[0]);
    return has_started;
}

bool ask_sibling(sibling_service service, ilk_syntax syntax, byte_span question, buffer *answer)
{
    const struct sibling *sibling = &siblings[service];
    arena memory = {0};
    uint32_t is_done = false;
    bool has_answered = (sibling->process || start(service, sibling_path(&memory))) &&
                        send_message(sibling->socket, syntax, question) &&
                        receive_message(sibling->socket, &is_done, answer);
    if (!has_answered)
        rt_fail(RT_NOT_SUPPORTED, "this machine code needs the program %s", sibling_path(&memory));
    else if (!is_done)
        rt_fail(RT_NOT_SUPPORTED, "%s", buffer_text(answer));
    arena_free(&memory);
    return has_answered && is_done;
}

void dismiss_siblings(void)
{
    for (struct sibling *sibling = siblings; sibling < siblings + SIBLING_SERVICE_COUNT; sibling++) {
        if (!sibling->process)
            continue;
        close(sibling->socket);
        TEMP_FAILURE_RETRY(waitpid(sibling->process, NULL, 0));
        sibling->process = 0;
    }
}

void serve_sibling(bool (*reply)(arena *scratch, ilk_syntax syntax, byte_span question, buffer *answer))
{
    buffer question = {0}, answer = {0};
    arena scratch = {0};
    for (uint32_t syntax; receive_message(STDIN_FILENO, &syntax, &question); question.size = answer.size = 0) {
        arena_reset(&scratch);
        bool is_done = reply(&scratch, syntax == ILK_SYNTAX_ATT ? ILK_SYNTAX_ATT : ILK_SYNTAX_INTEL,
                             (byte_span){question.bytes, (uint32_t)question.size}, &answer);
        if (!is_done) {
            answer.size = 0;
            buffer_add_text(&answer, rt_last_error().message);
        }
        send_message(STDIN_FILENO, is_done, (byte_span){answer.bytes, (uint32_t)answer.size});
    }
    arena_free(&scratch);
    buffer_free(&answer);
    buffer_free(&question);
    dismiss_siblings();
}
