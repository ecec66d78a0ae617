#include "mono/io/descriptors.h"

#include "base/fatal.h"
#include "base/memory.h"
#include "binding/program.h"
#include "mono/natives.h"
#include "mono/threading/blocking.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

void *descriptor_record(const void *table, intptr_t descriptor, size_t size_bytes)
{
    memo_key key = {table, (uintptr_t)descriptor};
    uintptr_t known = memo_find(key);
    if (known)
        return (void *)known;
    void *fresh = memory_allocate(1, size_bytes);
    void *record = (void *)memo_add(key, (uintptr_t)fresh);
    if (record != fresh)
        free(fresh);
    return record;
}

/* Whether to try a failed transfer again. A parent may have left a standard stream non-blocking. */
static bool resumes(blocked_call *call)
{
    return errno == EAGAIN ? poll_subjects(call, -1) > 0 : may_resume(call);
}

int32_t read_descriptor(intptr_t descriptor, uint8_t *bytes, int32_t count)
{
    blocked_call call;
    begin_call(&call, &(struct pollfd){.fd = (int)descriptor, .events = POLLIN}, 1);
    ssize_t done;
    do
        done = read((int)descriptor, bytes, (size_t)count);
    while (done < 0 && resumes(&call));
    end_call(&call);
    return (int32_t)done;
}

static bool ends_with_console;

void end_when_console_closes(void)
{
    ends_with_console = true;
}

int32_t write_descriptor(intptr_t descriptor, const uint8_t *bytes, int32_t count)
{
    survive_broken_pipes();
    blocked_call call;
    begin_call(&call, &(struct pollfd){.fd = (int)descriptor, .events = POLLOUT}, 1);
    ssize_t done;
    do
        done = write((int)descriptor, bytes, (size_t)count);
    while (done < 0 && resumes(&call));
    if (done < 0 && errno == EPIPE && ends_with_console &&
        (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO)) {
        fatal_rescue();
        (void)signal(SIGPIPE, SIG_DFL);
        (void)raise(SIGPIPE);
    }
    end_call(&call);
    return (int32_t)done;
}
