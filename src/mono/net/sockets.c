/* System.Net.Sockets.Socket: making, connecting and closing sockets, moving their data, and waiting for them.
 *
 * A call that blocks is one system call in the usual case. Closing a socket makes it non-blocking and then cancels
 * the calls in progress, so a call that starts in between does not block either. */
#include "mono/net/sockets.h"

#include "mono/io/descriptors.h"
#include "mono/io/files.h"
#include "mono/system/clocks.h"
#include "mono/threading/blocking.h"
#include "vm/interop.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Errors. */

socket_error socket_error_of(int number)
{
    /* Winsock adds 10000 to BSD's numbers. */
    static const uint8_t bsd_numbers[] = {
        [EINTR] = 4,         [EACCES] = 13,          [EPERM] = 13,
        [EROFS] = 13,        [EFAULT] = 14,          [EINVAL] = 22,
        [EDOM] = 22,         [EMFILE] = 24,          [ENFILE] = 24,
        [EAGAIN] = 35,       [EINPROGRESS] = 36,     [EALREADY] = 37,
        [ENOTSOCK] = 38,     [EBADF] = 38,           [ENOTTY] = 38,
        [EDESTADDRREQ] = 39, [EMSGSIZE] = 40,        [EPROTOTYPE] = 41,
        [ENOPROTOOPT] = 42,  [EPROTONOSUPPORT] = 43, [ESOCKTNOSUPPORT] = 44,
        [EOPNOTSUPP] = 45,   [EPFNOSUPPORT] = 46,    [EAFNOSUPPORT] = 47,
        [EADDRINUSE] = 48,   [EADDRNOTAVAIL] = 49,   [ENETDOWN] = 50,
        [ENODEV] = 50,       [ENETUNREACH] = 51,     [ENONET] = 51,
        [ENETRESET] = 52,    [ECONNABORTED] = 53,    [ECONNRESET] = 54,
        [ENOBUFS] = 55,      [ENOMEM] = 55,          [EISCONN] = 56,
        [ENOTCONN] = 57,     [ESHUTDOWN] = 58,       [EPIPE] = 58,
        [ETIMEDOUT] = 60,    [ECONNREFUSED] = 61,    [ENOENT] = 61,
        [ELOOP] = 62,        [ENAMETOOLONG] = 63,    [EHOSTDOWN] = 64,
        [EHOSTUNREACH] = 65,
    };
    enum { WINSOCK_BASE = 10000 };
    if ((size_t)number < COUNT_OF(bsd_numbers) && bsd_numbers[number])
        return WINSOCK_BASE + bsd_numbers[number];
    return number ? SOCKET_SYSTEM_FAILURE : SOCKET_SUCCESS;
}

bool check_socket_call(int64_t result, socket_error *error)
{
    *error = result < 0 ? socket_error_of(errno) : SOCKET_SUCCESS;
    if (*error)
        vm_set_last_native_error((int32_t)*error); /* where SocketException's plain constructor looks */
    return result >= 0;
}

static bool fail_with(int number, socket_error *error)
{
    errno = number;
    return check_socket_call(-1, error);
}

_Atomic socket_error *lasting_error_of(intptr_t descriptor)
{
    static const char table;
    return descriptor_record(&table, descriptor, sizeof(_Atomic socket_error));
}

/* Blocking. */

static bool is_blocking(int descriptor)
{
    return !(fcntl(descriptor, F_GETFL) & O_NONBLOCK);
}

static void set_blocking(intptr_t descriptor, bool blocks, socket_error *error)
{
    check_socket_call(ioctl((int)descriptor, FIONBIO, &(int){!blocks}), error);
}

/* Whether to try again a call that failed. Linux would start a socket's timeout afresh, and then frequent collections
 * could put it off for ever, so this waits out what is left of it. */
static bool resumes(blocked_call *call)
{
    if (!may_resume(call))
        return false;
    struct timeval timeout = {0};
    getsockopt(call->subjects->fd, SOL_SOCKET, call->subjects->events == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &timeout,
               &(socklen_t){sizeof timeout});
    if (!timerisset(&timeout))
        return true;
    int ready_count = poll_subjects(call, ticks_of_timeval(timeout));
    if (!ready_count)
        errno = EAGAIN;
    return ready_count > 0;
}

/* Ends a call. One that was meant to block and would not has timed out, unless the socket is being closed. A wait for
 * input that times out is WouldBlock at first: after any other error the class library counts the socket as lost. */
static bool finish(blocked_call *call, int64_t result, bool blocks, socket_error *error)
{
    end_call(call);
    if (result < 0 && blocks && (errno == EAGAIN || errno == EALREADY))
        errno = !is_blocking(call->subjects->fd) ? EINTR : call->subjects->events == POLLIN ? EAGAIN : ETIMEDOUT;
    return check_socket_call(result, error);
}

static void name_timeout(bool blocks, socket_error *error)
{
    if (blocks && *error == SOCKET_WOULD_BLOCK)
        *error = socket_error_of(ETIMEDOUT);
}

/* The IL of ReceiveFrom names a timeout by itself, but that of Receive does not. */

static int32_t receive_with_timeout(gc_object *socket, rt_array *bytes, int32_t start, int32_t count, int32_t flags,
                                    socket_error *error, rt_method *method)
{
    int32_t received = BY_IL(method, receive_with_timeout, socket, bytes, start, count, flags, error);
    name_timeout(FIELD(bool, socket, "is_blocking"), error);
    return received;
}

static int32_t receive_segments_with_timeout(gc_object *socket, gc_object *segments, int32_t flags, socket_error *error,
                                             rt_method *method)
{
    int32_t received = BY_IL(method, receive_segments_with_timeout, socket, segments, flags, error);
    name_timeout(FIELD(bool, socket, "is_blocking"), error);
    return received;
}

/* Making and closing. */

static intptr_t adopt_socket(int descriptor)
{
    if (descriptor >= 0)
        *lasting_error_of(descriptor) = SOCKET_SUCCESS;
    return descriptor;
}

/* As on Windows, a server may start again while its old connections linger. */
static int new_socket(int family, int type, int protocol)
{
    int descriptor = socket(family, type | SOCK_CLOEXEC, protocol);
    if (descriptor >= 0 && type == SOCK_STREAM)
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){true}, sizeof(int));
    return descriptor;
}

/* SocketType and ProtocolType have Linux's numbers. */
static intptr_t open_socket(UNUSED gc_object *self, int32_t family, int32_t type, int32_t protocol, socket_error *error)
{
    int descriptor = -1;
    if (native_family(family) < 0)
        errno = EAFNOSUPPORT;
    else if (protocol < 0 || protocol > UINT8_MAX)
        errno = EPROTONOSUPPORT;
    else if (type < SOCK_STREAM || type > SOCK_SEQPACKET)
        errno = ESOCKTNOSUPPORT;
    else
        descriptor = new_socket(native_family(family), type, protocol);
    check_socket_call(descriptor, error);
    return adopt_socket(descriptor);
}

static bool duplicate_socket(intptr_t descriptor, UNUSED int32_t process_id, intptr_t *copy, int32_t *error)
{
    *copy = adopt_socket(fcntl((int)descriptor, F_DUPFD_CLOEXEC, 0));
    return check_file_call(*copy, (io_error *)error);
}

static void close_socket(intptr_t descriptor, socket_error *error)
{
    release_waiting_jobs(descriptor);
    cancel_calls_on((int)descriptor);
    close((int)descriptor);
    *error = SOCKET_SUCCESS;
}

/* -1 once it is closed. */
static int descriptor_of(const gc_object *socket)
{
    const gc_object *handle = FIELD(gc_object *, socket, "m_Handle");
    return handle && !FIELD(bool, socket, "is_closed") ? (int)FIELD(intptr_t, handle, "handle") : -1;
}

/* Socket.Poll keeps the handle open while it waits, so closing the handle is too late to wake it. */
static void dispose_socket(gc_object *socket, bool is_disposing, rt_method *method)
{
    int descriptor = descriptor_of(socket);
    FIELD(bool, socket, "is_closed") |= descriptor >= 0;
    if (descriptor >= 0)
        cancel_calls_on(descriptor);
    ORIGINAL(method, void, gc_object *, bool)(socket, is_disposing);
}

static void cancel_blocked_thread(const gc_object *thread)
{
    const gc_object *internal = FIELD(gc_object *, thread, "internal_thread");
    cancel_call_of(FIELD(vm_thread *, internal, "handle"));
}

/* Connections. */

static void bind_socket(intptr_t descriptor, const gc_object *managed_address, socket_error *error)
{
    socket_address address;
    bool is_valid = read_socket_address(managed_address, &address);
    check_socket_call(is_valid ? bind((int)descriptor, &address.any, address.size_bytes) : -1, error);
}

static void listen_on(intptr_t descriptor, int32_t backlog, socket_error *error)
{
    check_socket_call(listen((int)descriptor, backlog), error);
}

static intptr_t accept_connection(intptr_t descriptor, socket_error *error, bool blocks)
{
    blocked_call call;
    begin_call(&call, &(struct pollfd){.fd = (int)descriptor, .events = POLLIN}, 1);
    int accepted;
    do
        accepted = accept4((int)descriptor, NULL, NULL, SOCK_CLOEXEC);
    while (accepted < 0 && resumes(&call));
    finish(&call, accepted, blocks, error);
    name_timeout(blocks, error);
    return adopt_socket(accepted);
}

/* On Linux, connecting again takes up the wait for the attempt that a signal broke off. */
static void connect_socket(intptr_t descriptor, const gc_object *managed_address, socket_error *error, bool blocks)
{
    socket_address address;
    if (!check_socket_call(read_socket_address(managed_address, &address) ? 0 : -1, error))
        return;
    blocked_call call;
    begin_call(&call, &(struct pollfd){.fd = (int)descriptor, .events = POLLOUT}, 1);
    int result;
    do
        result = connect((int)descriptor, &address.any, address.size_bytes);
    while (result < 0 && resumes(&call));
    if (result < 0 && errno == EINPROGRESS)
        errno = EAGAIN;
    finish(&call, result, blocks, error);
    *lasting_error_of(descriptor) = *error == SOCKET_WOULD_BLOCK ? SOCKET_SUCCESS : *error;
}

static int socket_property(intptr_t descriptor, int name)
{
    int value = -1;
    getsockopt((int)descriptor, SOL_SOCKET, name, &value, &(socklen_t){sizeof value});
    return value;
}

/* Puts a new socket of the same kind in its place. */
static void disconnect_socket(intptr_t descriptor, UNUSED bool is_reused, socket_error *error)
{
    int fresh = new_socket(socket_property(descriptor, SO_DOMAIN), socket_property(descriptor, SO_TYPE),
                           socket_property(descriptor, SO_PROTOCOL));
    if (!check_socket_call(fresh, error))
        return;
    set_blocking(fresh, is_blocking((int)descriptor), error);
    shutdown((int)descriptor, SHUT_RDWR);
    check_socket_call(adopt_socket(dup3(fresh, (int)descriptor, O_CLOEXEC)), error);
    close(fresh);
    release_waiting_jobs(descriptor);
}

/* SocketShutdown has the values of SHUT_RD, SHUT_WR and SHUT_RDWR. */
static void shut_down(intptr_t descriptor, int32_t how, socket_error *error)
{
    check_socket_call(shutdown((int)descriptor, how), error);
}

static gc_object *get_local_address(intptr_t descriptor, UNUSED int32_t family, socket_error *error)
{
    socket_address address = EMPTY_ADDRESS;
    int result = getsockname((int)descriptor, &address.any, &address.size_bytes);
    return check_socket_call(result, error) ? new_socket_address(&address) : NULL;
}

static gc_object *get_remote_address(intptr_t descriptor, UNUSED int32_t family, socket_error *error)
{
    socket_address address = EMPTY_ADDRESS;
    int result = getpeername((int)descriptor, &address.any, &address.size_bytes);
    return check_socket_call(result, error) ? new_socket_address(&address) : NULL;
}

/* Data. */

/* From SocketFlags, whose first three have Linux's values. */
static bool convert_flags(int32_t managed, int *flags, socket_error *error)
{
    enum { SHARED = MSG_OOB | MSG_PEEK | MSG_DONTROUTE, MAX_ARRAY_LENGTH = 0x10, PARTIAL = 0x8000 };
    *flags = (managed & SHARED) | (managed & PARTIAL ? MSG_MORE : 0);
    return managed & ~(SHARED | MAX_ARRAY_LENGTH | PARTIAL) ? fail_with(EOPNOTSUPP, error) : true;
}

/* Socket.WSABUF. */
typedef struct managed_part {
    int32_t size_bytes;
    void *bytes;
} managed_part;

static struct msghdr message_of(const managed_part *parts, int32_t count)
{
    struct iovec *vectors = new_scratch((size_t)count * sizeof *vectors);
    for (int32_t i = 0; i < count; i++)
        vectors[i] = (struct iovec){parts[i].bytes, (size_t)parts[i].size_bytes};
    return (struct msghdr){.msg_iov = vectors, .msg_iovlen = (size_t)count};
}

static int32_t receive_message(intptr_t descriptor, struct msghdr *message, int32_t managed_flags, socket_error *error,
                               bool blocks)
{
    int flags;
    if (!convert_flags(managed_flags, &flags, error))
        return 0;
    if (message->msg_iovlen > IOV_MAX)
        message->msg_iovlen = IOV_MAX;
    blocked_call call;
    begin_call(&call, &(struct pollfd){.fd = (int)descriptor, .events = POLLIN}, 1);
    ssize_t received;
    do
        received = recvmsg((int)descriptor, message, flags);
    while (received < 0 && resumes(&call));
    return finish(&call, received, blocks, error) ? (int32_t)received : 0;
}

static int32_t receive_bytes(intptr_t descriptor, void *bytes, int32_t count, int32_t flags, socket_error *error,
                             bool blocks)
{
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, (size_t)count}, .msg_iovlen = 1};
    return receive_message(descriptor, &message, flags, error, blocks);
}

static int32_t receive_parts(intptr_t descriptor, const managed_part *parts, int32_t count, int32_t flags,
                             socket_error *error, bool blocks)
{
    struct msghdr message = message_of(parts, count);
    return receive_message(descriptor, &message, flags, error, blocks);
}

static int32_t receive_from(intptr_t descriptor, void *bytes, int32_t count, int32_t flags, gc_object **sender,
                            socket_error *error, bool blocks)
{
    socket_address address = EMPTY_ADDRESS;
    struct msghdr message = {.msg_name = &address,
                             .msg_namelen = address.size_bytes,
                             .msg_iov = &(struct iovec){bytes, (size_t)count},
                             .msg_iovlen = 1};
    int32_t received = receive_message(descriptor, &message, flags, error, blocks);
    address.size_bytes = message.msg_namelen;
    if (!*error)
        gc_store(sender, new_socket_address(&address));
    return received;
}

/* Returns whether anything is left. */
static bool skip_sent(struct msghdr *message, size_t sent_bytes)
{
    for (; message->msg_iovlen && sent_bytes >= message->msg_iov->iov_len; message->msg_iovlen--)
        sent_bytes -= message->msg_iov++->iov_len;
    if (!message->msg_iovlen)
        return false;
    *message->msg_iov =
        (struct iovec){(uint8_t *)message->msg_iov->iov_base + sent_bytes, message->msg_iov->iov_len - sent_bytes};
    return true;
}

static ssize_t send_some(blocked_call *call, struct msghdr message, int flags, bool blocks)
{
    if (message.msg_iovlen > IOV_MAX && socket_property(call->subjects->fd, SO_TYPE) == SOCK_STREAM)
        message.msg_iovlen = IOV_MAX;
    /* BeginSend says that it does not block, though its socket may: then it sends what fits, and waits for more room
     * without a thread. But it cannot cope with sending nothing. */
    ssize_t sent = blocks ? -1 : sendmsg(call->subjects->fd, &message, flags | MSG_DONTWAIT);
    if (sent >= 0 || (!blocks && errno != EAGAIN))
        return sent;
    do
        sent = sendmsg(call->subjects->fd, &message, flags);
    while (sent < 0 && resumes(call));
    return sent;
}

/* A blocking send takes everything, though a signal may make Linux stop early. The timeout is for each step. */
static int32_t send_message(intptr_t descriptor, struct msghdr message, int32_t managed_flags, socket_error *error,
                            bool blocks)
{
    int flags;
    if (!convert_flags(managed_flags, &flags, error))
        return 0;
    blocked_call call;
    begin_call(&call, &(struct pollfd){.fd = (int)descriptor, .events = POLLOUT}, 1);
    ssize_t sent, total = 0;
    while ((sent = send_some(&call, message, flags | MSG_NOSIGNAL, blocks)) >= 0) {
        total += sent;
        if (!blocks || !skip_sent(&message, (size_t)sent))
            break;
        call.start_ticks = read_clock(CLOCK_MONOTONIC);
    }
    finish(&call, sent, blocks, error);
    return (int32_t)total;
}

static int32_t send_bytes(intptr_t descriptor, void *bytes, int32_t count, int32_t flags, socket_error *error,
                          bool blocks)
{
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, (size_t)count}, .msg_iovlen = 1};
    return send_message(descriptor, message, flags, error, blocks);
}

static int32_t send_parts(intptr_t descriptor, const managed_part *parts, int32_t count, int32_t flags,
                          socket_error *error, bool blocks)
{
    return send_message(descriptor, message_of(parts, count), flags, error, blocks);
}

static int32_t send_to(intptr_t descriptor, void *bytes, int32_t count, int32_t flags, const gc_object *receiver,
                       socket_error *error, bool blocks)
{
    socket_address address;
    if (!check_socket_call(read_socket_address(receiver, &address) ? 0 : -1, error))
        return 0;
    struct msghdr message = {.msg_name = &address,
                             .msg_namelen = address.size_bytes,
                             .msg_iov = &(struct iovec){bytes, (size_t)count},
                             .msg_iovlen = 1};
    return send_message(descriptor, message, flags, error, blocks);
}

static void send_buffers(intptr_t descriptor, rt_array *bytes, socket_error *error)
{
    if (bytes && !*error)
        send_bytes(descriptor, bytes->data, bytes->length, 0, error, true);
}

static void send_contents(intptr_t descriptor, int file, socket_error *error)
{
    uint8_t chunk[32 << 10];
    ssize_t count;
    while (!*error && check_socket_call(count = TEMP_FAILURE_RETRY(read(file, chunk, sizeof chunk)), error) && count)
        send_bytes(descriptor, chunk, (int32_t)count, 0, error, true);
}

static bool send_file(intptr_t descriptor, const rt_string *path, rt_array *before, rt_array *after, int32_t options,
                      socket_error *error)
{
    enum { THEN_DISCONNECT = 1 };
    int file = path ? (int)TEMP_FAILURE_RETRY(open(vm_string_to_text(path), open_flags_for(MODE_OPEN))) : -1;
    *error = SOCKET_SUCCESS;
    if (path && !check_file_call(file, (io_error *)error))
        return false;
    send_buffers(descriptor, before, error);
    if (path) {
        send_contents(descriptor, file, error);
        close(file);
    }
    send_buffers(descriptor, after, error);
    if (!*error && options & THEN_DISCONNECT)
        shut_down(descriptor, SHUT_RDWR, error);
    return !*error;
}

static int32_t count_available(intptr_t descriptor, socket_error *error)
{
    int count = 0;
    check_socket_call(ioctl((int)descriptor, FIONREAD, &count), error);
    return count;
}

/* Waiting. */

/* By SelectMode. Errors and hang-ups are always reported. */
static const short events_by_mode[] = {POLLIN, POLLOUT, 0};

static int poll_for_microseconds(struct pollfd *subjects, size_t count, int32_t microseconds)
{
    return poll_descriptors(subjects, count, (int64_t)microseconds * TICKS_PER_MICROSECOND);
}

static bool poll_socket(intptr_t descriptor, int32_t mode, int32_t microseconds, socket_error *error)
{
    int ready_count =
        poll_for_microseconds(&(struct pollfd){.fd = (int)descriptor, .events = events_by_mode[mode]}, 1, microseconds);
    return check_socket_call(ready_count, error) && ready_count;
}

/* The array has a list of sockets for each mode, with a null after it. Those that are ready take its place. */
static void select_sockets(rt_array **sockets, int32_t microseconds, socket_error *error)
{
    gc_object **candidates = references_in(*sockets);
    size_t count = (size_t)(*sockets)->length;
    struct pollfd *subjects = new_scratch(count * sizeof *subjects);
    for (size_t i = 0, mode = 0; i < count; mode += !candidates[i++]) {
        subjects[i] =
            (struct pollfd){.fd = candidates[i] ? descriptor_of(candidates[i]) : -1, .events = events_by_mode[mode]};
        if (candidates[i] && subjects[i].fd < 0)
            vm_throw_default("System.ObjectDisposedException");
    }
    int ready_count = poll_for_microseconds(subjects, count, microseconds);
    if (!check_socket_call(ready_count, error))
        return;
    rt_array *ready =
        vm_new_szarray_of(SYSTEM_TYPE("System.Net.Sockets.Socket"), ready_count + (intptr_t)COUNT_OF(events_by_mode));
    for (size_t i = 0, kept = 0; i < count; i++)
        if (!candidates[i] || subjects[i].revents)
            set_element(ready, kept++, candidates[i]);
    STORE_REFERENCE(sockets, ready);
}

/* Most of these have an overload in IL that takes a SafeSocketHandle. */
const native socket_natives[] = {
    CLASS("System.Net.Sockets.Socket"),
    INTERNAL_CALL("Socket_internal", open_socket),
    INTERNAL_CALL("Duplicate_internal", duplicate_socket),
    INTERNAL_CALL("Close_internal", close_socket),
    INTERNAL_CALL("Blocking_internal", set_blocking),
    INTERNAL_CALL("Bind_internal", bind_socket),
    INTERNAL_CALL("Listen_internal", listen_on),
    INTERNAL_CALL("Accept_internal", accept_connection),
    INTERNAL_CALL("Connect_internal", connect_socket),
    INTERNAL_CALL("Disconnect_internal", disconnect_socket),
    INTERNAL_CALL("Shutdown_internal", shut_down),
    INTERNAL_CALL("LocalEndPoint_internal", get_local_address),
    INTERNAL_CALL("RemoteEndPoint_internal", get_remote_address),
    NATIVE("Receive_internal(IntPtr,WSABUF*,Int32,SocketFlags,Int32&,Boolean)", receive_parts),
    INTERNAL_CALL("Receive_internal", receive_bytes),
    INTERNAL_CALL("ReceiveFrom_internal", receive_from),
    NATIVE("Send_internal(IntPtr,WSABUF*,Int32,SocketFlags,Int32&,Boolean)", send_parts),
    INTERNAL_CALL("Send_internal", send_bytes),
    INTERNAL_CALL("SendTo_internal", send_to),
    INTERNAL_CALL("SendFile_internal", send_file),
    INTERNAL_CALL("Available_internal", count_available),
    INTERNAL_CALL("Poll_internal", poll_socket),
    INTERNAL_CALL("Select_internal", select_sockets),
    FAST_PATH("Receive(Byte[],Int32,Int32,SocketFlags,SocketError&)", receive_with_timeout),
    FAST_PATH("Receive(IList`1,SocketFlags,SocketError&)", receive_segments_with_timeout),
    FAST_PATH("Dispose(Boolean)", dispose_socket),
    NATIVE("cancel_blocking_socket_operation", cancel_blocked_thread),
    NATIVE("SupportsPortReuse", always_true),

    CLASS("System.Net.Sockets.SocketException"),
    INTERNAL_CALL("WSAGetLastError_internal", vm_last_native_error),
    END_OF_NATIVES,
};
