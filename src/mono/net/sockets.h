/* What the files of this folder share. A socket's handle is its file descriptor, and errors are Winsock's numbers. */
#ifndef ILK_MONO_NET_SOCKETS_H
#define ILK_MONO_NET_SOCKETS_H

#include "mono/natives.h"

#include <netinet/in.h>
#include <sys/un.h>

/* The values of System.Net.Sockets.SocketError that the code names, beyond translating an errno. */
typedef enum socket_error {
    SOCKET_SUCCESS = 0,
    SOCKET_FILE_NOT_FOUND = 2,
    SOCKET_INTERRUPTED = 10004,
    SOCKET_WOULD_BLOCK = 10035,
    SOCKET_SYSTEM_FAILURE = 10107,
} socket_error;

socket_error socket_error_of(int number);
/* Returns whether a system call's result is a success, and sets `error` to match. */
bool check_socket_call(int64_t result, socket_error *error);

/* A socket's saved connection error. Winsock reports a failed connection every time it is asked, but Linux only
 * once. */
_Atomic socket_error *lasting_error_of(intptr_t descriptor);

/* addresses.c */

typedef struct socket_address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
        struct sockaddr_un local;
    };
    socklen_t size_bytes;
} socket_address;

/* Room for a system call to fill in. */
#define EMPTY_ADDRESS ((socket_address){.size_bytes = offsetof(socket_address, size_bytes)})

/* The AF_ constant for a System.Net.Sockets.AddressFamily; -1 if Linux has none. */
int native_family(int32_t family);
/* These convert from and to a System.Net.SocketAddress. The first sets errno if it fails; the second returns null for
 * an empty address. */
bool read_socket_address(const gc_object *managed, socket_address *address);
gc_object *new_socket_address(const socket_address *address);

/* selector.c: resumes the asynchronous operations that are waiting on a socket, so that they find it closed. */
void release_waiting_jobs(intptr_t descriptor);

#endif
