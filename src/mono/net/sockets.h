/* What the files of this folder share. A socket's handle is its file descriptor, and errors are Winsock's numbers. */
#ifndef ILK_MONO_NET_SOCKETS_H
#define ILK_MONO_NET_SOCKETS_H

#include "mono/natives.h"

#include <netinet/in.h>
#include <sys/un.h>

/* Those of System.Net.Sockets.SocketError that are not only the image of an errno. */
typedef enum socket_error {
    SOCKET_SUCCESS = 0,
    SOCKET_FILE_NOT_FOUND = 2,
    SOCKET_INTERRUPTED = 10004,
    SOCKET_WOULD_BLOCK = 10035,
    SOCKET_SYSTEM_FAILURE = 10107,
} socket_error;

socket_error socket_error_of(int number);
/* Takes a system call's result, and says whether it succeeded. */
bool check_socket_call(int64_t result, socket_error *error);

/* Winsock reports a failed connection for as long as it is asked, and Linux only once: this keeps the answer. */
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

/* From System.Net.Sockets.AddressFamily; -1 if Linux has none such. */
int native_family(int32_t family);
/* Between a System.Net.SocketAddress and Linux's. The first sets errno if it fails; the second gives null for none. */
bool read_socket_address(const gc_object *managed, socket_address *address);
gc_object *new_socket_address(const socket_address *address);

/* selector.c: starts the asynchronous operations that wait for a socket, so that they find it closed. */
void release_waiting_jobs(intptr_t descriptor);

#endif
