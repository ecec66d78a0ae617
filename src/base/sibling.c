#include "base/sibling.h"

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

/* This comes before the content of each message. */
typedef struct envelope {
    uint32_t size_bytes, note;
} envelope;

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

static bool send_message(int socket, uint32_t note, const void *content, size_t size_bytes)
{
    return size_bytes <= UINT32_MAX && send_all(socket, &(envelope){(uint32_t)size_bytes, note}, sizeof(envelope)) &&
           send_all(socket, content, size_bytes);
}

static bool receive_message(int socket, sibling_message *message)
{
    envelope head;
    if (!receive_all(socket, &head, sizeof head))
        return false;
    message->note = head.note;
    return receive_all(socket, buffer_extend(&message->content, head.size_bytes), head.size_bytes);
}

static bool start(sibling *other)
{
    arena memory = {0};
    char *arguments[COUNT_OF(other->arguments) + 2] = {sibling_path(&memory)};
    for (size_t i = 0; i < COUNT_OF(other->arguments) && other->arguments[i]; i++)
        arguments[i + 1] = arena_printf(&memory, "%s", other->arguments[i]);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        other->socket = ends[0];
        if (posix_spawn(&other->process, arguments[0], &actions, NULL, arguments, environ) != 0) {
            other->process = 0;
            close(ends[0]);
        }
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
    }
    arena_free(&memory);
    return other->process != 0;
}

bool sibling_ask(sibling *other, uint32_t note, const void *question, size_t size_bytes, sibling_message *answer)
{
    return (other->process || start(other)) && send_message(other->socket, note, question, size_bytes) &&
           receive_message(other->socket, answer);
}

void sibling_dismiss(sibling *other)
{
    if (!other->process)
        return;
    /* Closing alone would not end the input if another thread's child process had inherited the socket. */
    shutdown(other->socket, SHUT_RDWR);
    close(other->socket);
    TEMP_FAILURE_RETRY(waitpid(other->process, NULL, 0));
    other->process = 0;
}

void sibling_serve(void (*reply)(const void *context, const sibling_message *question, sibling_message *answer),
                   const void *context)
{
    sibling_message question = {0}, answer = {0};
    for (; receive_message(STDIN_FILENO, &question); question.content.size = answer.content.size = 0) {
        reply(context, &question, &answer);
        send_message(STDIN_FILENO, answer.note, answer.content.bytes, answer.content.size);
    }
    buffer_free(&answer.content);
    buffer_free(&question.content);
}
