/* Socket options and Socket.IOControl, from Winsock's names and units to Linux's. */
#include "mono/net/sockets.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

/* SocketOptionLevel; the others have the numbers of their protocols. */
enum { LEVEL_SOCKET = 0xFFFF };

/* How an option's value differs between the two. */
typedef enum option_form {
    PLAIN,
    REUSE,        /* on Windows it lets sockets share a port, which on Linux takes SO_REUSEPORT too */
    EXCLUSIVE,    /* the opposite of REUSE */
    BUFFER_BYTES, /* Linux doubles what it is given */
    MILLISECONDS,
    LINGER,
    NO_LINGER,
    ERROR,
    NO_FRAGMENTS,
    INTERFACE, /* in network order: an address, or an index if it is below 2^24 */
    MEMBERSHIP,
} option_form;

typedef struct option {
    int32_t level, managed_name;
    int name;
    option_form form;
} option;

static const option options[] = {
    {LEVEL_SOCKET, 0x1, SO_DEBUG, PLAIN},
    {LEVEL_SOCKET, 0x2, SO_ACCEPTCONN, PLAIN},
    {LEVEL_SOCKET, 0x4, SO_REUSEADDR, REUSE},
    {LEVEL_SOCKET, ~0x4, SO_REUSEADDR, EXCLUSIVE},
    {LEVEL_SOCKET, 0x8, SO_KEEPALIVE, PLAIN},
    {LEVEL_SOCKET, 0x10, SO_DONTROUTE, PLAIN},
    {LEVEL_SOCKET, 0x20, SO_BROADCAST, PLAIN},
    {LEVEL_SOCKET, 0x80, SO_LINGER, LINGER},
    {LEVEL_SOCKET, ~0x80, SO_LINGER, NO_LINGER},
    {LEVEL_SOCKET, 0x100, SO_OOBINLINE, PLAIN},
    {LEVEL_SOCKET, 0x1001, SO_SNDBUF, BUFFER_BYTES},
    {LEVEL_SOCKET, 0x1002, SO_RCVBUF, BUFFER_BYTES},
    {LEVEL_SOCKET, 0x1003, SO_SNDLOWAT, PLAIN},
    {LEVEL_SOCKET, 0x1004, SO_RCVLOWAT, PLAIN},
    {LEVEL_SOCKET, 0x1005, SO_SNDTIMEO, MILLISECONDS},
    {LEVEL_SOCKET, 0x1006, SO_RCVTIMEO, MILLISECONDS},
    {LEVEL_SOCKET, 0x1007, SO_ERROR, ERROR},
    {LEVEL_SOCKET, 0x1008, SO_TYPE, PLAIN},

    {IPPROTO_IP, 1, IP_OPTIONS, PLAIN},
    {IPPROTO_IP, 2, IP_HDRINCL, PLAIN},
    {IPPROTO_IP, 3, IP_TOS, PLAIN},
    {IPPROTO_IP, 4, IP_TTL, PLAIN},
    {IPPROTO_IP, 9, IP_MULTICAST_IF, INTERFACE},
    {IPPROTO_IP, 10, IP_MULTICAST_TTL, PLAIN},
    {IPPROTO_IP, 11, IP_MULTICAST_LOOP, PLAIN},
    {IPPROTO_IP, 12, IP_ADD_MEMBERSHIP, MEMBERSHIP},
    {IPPROTO_IP, 13, IP_DROP_MEMBERSHIP, MEMBERSHIP},
    {IPPROTO_IP, 14, IP_MTU_DISCOVER, NO_FRAGMENTS},
    {IPPROTO_IP, 19, IP_PKTINFO, PLAIN},

    {IPPROTO_IPV6, 4, IPV6_UNICAST_HOPS, PLAIN},
    {IPPROTO_IPV6, 9, IPV6_MULTICAST_IF, PLAIN},
    {IPPROTO_IPV6, 10, IPV6_MULTICAST_HOPS, PLAIN},
    {IPPROTO_IPV6, 11, IPV6_MULTICAST_LOOP, PLAIN},
    {IPPROTO_IPV6, 12, IPV6_JOIN_GROUP, MEMBERSHIP},
    {IPPROTO_IPV6, 13, IPV6_LEAVE_GROUP, MEMBERSHIP},
    {IPPROTO_IPV6, 19, IPV6_RECVPKTINFO, PLAIN},
    {IPPROTO_IPV6, 21, IPV6_UNICAST_HOPS, PLAIN},
    {IPPROTO_IPV6, 27, IPV6_V6ONLY, PLAIN},

    {IPPROTO_TCP, 1, TCP_NODELAY, PLAIN},
    {IPPROTO_TCP, 3, TCP_KEEPIDLE, PLAIN},
    {IPPROTO_TCP, 16, TCP_KEEPCNT, PLAIN},
    {IPPROTO_TCP, 17, TCP_KEEPINTVL, PLAIN},
};

static const option *find_option(int32_t level, int32_t name, socket_error *error)
{
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].level == level && options[i].managed_name == name)
            return &options[i];
    *error = socket_error_of(ENOPROTOOPT);
    return NULL;
}

static int level_of(const option *o)
{
    return o->level == LEVEL_SOCKET ? SOL_SOCKET : o->level;
}

/* Reading. */

typedef union option_value {
    int number;
    struct linger linger;
    struct timeval timeout;
} option_value;

static void read_bytes(intptr_t descriptor, const option *o, void *bytes, socklen_t size_bytes, socket_error *error)
{
    check_socket_call(getsockopt((int)descriptor, level_of(o), o->name, bytes, &size_bytes), error);
}

/* Linux rounds a timeout up to its clock's tick, which can take int.MaxValue out of range. */
static int32_t milliseconds_of(struct timeval timeout)
{
    int64_t milliseconds = (int64_t)timeout.tv_sec * 1000 + timeout.tv_usec / 1000;
    return milliseconds < INT32_MAX ? (int32_t)milliseconds : INT32_MAX;
}

static int32_t read_number(intptr_t descriptor, const option *o, socket_error *error)
{
    option_value value = {.timeout = {0}};
    read_bytes(descriptor, o, &value, sizeof value, error);
    switch (o->form) {
    case EXCLUSIVE:
        return !value.number;
    case NO_LINGER:
        return !value.linger.l_onoff;
    case MILLISECONDS:
        return milliseconds_of(value.timeout);
    case NO_FRAGMENTS:
        return value.number == IP_PMTUDISC_DO;
    case ERROR:
        if (value.number)
            *lasting_error_of(descriptor) = socket_error_of(value.number);
        return (int32_t)*lasting_error_of(descriptor);
    default:
        return value.number;
    }
}

static gc_object *read_linger(intptr_t descriptor, const option *o, socket_error *error)
{
    struct linger linger = {0};
    read_bytes(descriptor, o, &linger, sizeof linger, error);
    gc_object *managed = vm_new(SYSTEM_TYPE("System.Net.Sockets.LingerOption"));
    FIELD(bool, managed, "enabled") = linger.l_onoff;
    FIELD(int32_t, managed, "lingerTime") = linger.l_linger;
    return managed;
}

static void get_object(intptr_t descriptor, int32_t level, int32_t name, gc_object **value, socket_error *error)
{
    const option *o = find_option(level, name, error);
    if (o && o->form == LINGER)
        gc_store(value, read_linger(descriptor, o, error));
    else if (o)
        gc_store(value, vm_box(rt_primitive(vm_world, RT_I4), &(int32_t){read_number(descriptor, o, error)}));
}

/* Whether its bytes are a number that must be converted. */
static bool is_converted(const option *o, const rt_array *bytes)
{
    return o->form != PLAIN && o->form != LINGER && o->form != MEMBERSHIP && bytes->length == sizeof(int32_t);
}

static void get_bytes(intptr_t descriptor, int32_t level, int32_t name, rt_array **value, socket_error *error)
{
    const option *o = find_option(level, name, error);
    if (o && is_converted(o, *value))
        store_u32((*value)->data, (uint32_t)read_number(descriptor, o, error));
    else if (o)
        read_bytes(descriptor, o, (*value)->data, (socklen_t)(*value)->length, error);
}

/* Writing. These return as setsockopt does. */

#define WRITE_VALUE(descriptor, o, ...) \
    setsockopt((int)(descriptor), level_of(o), (o)->name, &__VA_ARGS__, sizeof __VA_ARGS__)

static int write_reuse(intptr_t descriptor, const option *o, int is_shared)
{
    setsockopt((int)descriptor, SOL_SOCKET, SO_REUSEPORT, &is_shared, sizeof is_shared); /* not all families have it */
    return WRITE_VALUE(descriptor, o, is_shared);
}

static int write_number(intptr_t descriptor, const option *o, int32_t number)
{
    enum { INDEX_LIMIT = 1 << 24 };
    switch (o->form) {
    case REUSE:
        return write_reuse(descriptor, o, number);
    case EXCLUSIVE:
        return write_reuse(descriptor, o, !number);
    case BUFFER_BYTES:
        return WRITE_VALUE(descriptor, o, (int){number / 2});
    case MILLISECONDS:
        number = number > 0 ? number : 0;
        return WRITE_VALUE(descriptor, o, (struct timeval){number / 1000, number % 1000 * 1000});
    case NO_LINGER:
        return WRITE_VALUE(descriptor, o, (struct linger){.l_onoff = !number});
    case NO_FRAGMENTS:
        return WRITE_VALUE(descriptor, o, (int){number ? IP_PMTUDISC_DO : IP_PMTUDISC_DONT});
    case INTERFACE:
        if (ntohl((uint32_t)number) < INDEX_LIMIT)
            return WRITE_VALUE(descriptor, o, (struct ip_mreqn){.imr_ifindex = (int)ntohl((uint32_t)number)});
        return WRITE_VALUE(descriptor, o, number);
    default:
        return WRITE_VALUE(descriptor, o, number);
    }
}

/* These two take an IPAddress, and give the unspecified address for null or for one of the other family. */

static struct in_addr ipv4_address(const gc_object *address)
{
    bool is_ipv4 = address && !FIELD(rt_array *, address, "_numbers");
    return (struct in_addr){is_ipv4 ? FIELD(uint32_t, address, "_addressOrScopeId") : INADDR_ANY};
}

static struct in6_addr ipv6_address(const gc_object *address)
{
    struct in6_addr converted = in6addr_any;
    const rt_array *numbers = address ? FIELD(rt_array *, address, "_numbers") : NULL;
    for (size_t i = 0; numbers && i < COUNT_OF(converted.s6_addr16); i++)
        converted.s6_addr16[i] = htons(load_u16(numbers->data + i * sizeof(uint16_t)));
    return converted;
}

/* The class library has checked that it is the option's LingerOption, MulticastOption or IPv6MulticastOption. */
static int write_object(intptr_t descriptor, const option *o, const gc_object *value)
{
    if (o->form == LINGER) {
        struct linger linger = {FIELD(bool, value, "enabled"), FIELD(int32_t, value, "lingerTime")};
        return WRITE_VALUE(descriptor, o, linger);
    }
    if (o->level == IPPROTO_IPV6) {
        struct ipv6_mreq group = {ipv6_address(FIELD(gc_object *, value, "m_Group")),
                                  (unsigned)FIELD(int64_t, value, "m_Interface")};
        return WRITE_VALUE(descriptor, o, group);
    }
    struct ip_mreqn group = {ipv4_address(FIELD(gc_object *, value, "group")),
                             ipv4_address(FIELD(gc_object *, value, "localAddress")), FIELD(int32_t, value, "ifIndex")};
    return WRITE_VALUE(descriptor, o, group);
}

static int write_bytes(intptr_t descriptor, const option *o, const rt_array *bytes)
{
    if (is_converted(o, bytes))
        return write_number(descriptor, o, (int32_t)load_u32(bytes->data));
    if (o->form == NO_LINGER && bytes->length == 1)
        return write_number(descriptor, o, bytes->data[0]);
    return setsockopt((int)descriptor, level_of(o), o->name, bytes->data, (socklen_t)bytes->length);
}

/* The value is the first of the three that is not null. */
static void set_option(intptr_t descriptor, int32_t level, int32_t name, const gc_object *object, const rt_array *bytes,
                       int32_t number, socket_error *error)
{
    const option *o = find_option(level, name, error);
    if (o)
        check_socket_call(object  ? write_object(descriptor, o, object)
                          : bytes ? write_bytes(descriptor, o, bytes)
                                  : write_number(descriptor, o, number),
                          error);
}

/* Socket.IOControl. */

#define CONTROL_NON_BLOCKING 0x8004667EU
#define CONTROL_DATA_TO_READ 0x4004667FU
#define CONTROL_AT_URGENT_MARK 0x40047307U
#define CONTROL_KEEP_ALIVE 0x98000004U

static int set_keep_alive_time(int descriptor, int name, uint32_t milliseconds)
{
    int seconds = (int)((milliseconds + 500ULL) / 1000);
    return setsockopt(descriptor, IPPROTO_TCP, name, &(int){seconds ? seconds : 1}, sizeof(int));
}

static int set_keep_alive(int descriptor, const rt_array *input)
{
    struct {
        uint32_t is_on, idle_ms, interval_ms;
    } wanted;
    if (!input || (size_t)input->length < sizeof wanted) {
        errno = EINVAL;
        return -1;
    }
    memcpy(&wanted, input->data, sizeof wanted);
    if (wanted.is_on && (set_keep_alive_time(descriptor, TCP_KEEPIDLE, wanted.idle_ms) < 0 ||
                         set_keep_alive_time(descriptor, TCP_KEEPINTVL, wanted.interval_ms) < 0))
        return -1;
    return setsockopt(descriptor, SOL_SOCKET, SO_KEEPALIVE, &wanted.is_on, sizeof wanted.is_on);
}

/* Returns how many bytes it wrote. */
static int query_number(int descriptor, unsigned long request, rt_array *output)
{
    if (!output || (size_t)output->length < sizeof(int)) {
        errno = EFAULT;
        return -1;
    }
    return ioctl(descriptor, request, output->data) < 0 ? -1 : (int)sizeof(int);
}

/* Linux's own numbers are taken too, as on Mono. -1 with no error says to use Socket.Blocking. */
static int32_t control_socket(intptr_t descriptor, uint32_t code, const rt_array *input, rt_array *output,
                              socket_error *error)
{
    int result = -1;
    switch (code) {
    case CONTROL_NON_BLOCKING:
    case FIONBIO:
        *error = SOCKET_SUCCESS;
        return -1;
    case CONTROL_KEEP_ALIVE:
        result = set_keep_alive((int)descriptor, input);
        break;
    case CONTROL_DATA_TO_READ:
    case FIONREAD:
        result = query_number((int)descriptor, FIONREAD, output);
        break;
    case CONTROL_AT_URGENT_MARK:
    case SIOCATMARK:
        result = query_number((int)descriptor, SIOCATMARK, output);
        break;
    default:
        errno = EOPNOTSUPP;
    }
    check_socket_call(result, error);
    return result;
}

const native socket_option_natives[] = {
    CLASS("System.Net.Sockets.Socket"),
    INTERNAL_CALL("GetSocketOption_obj_internal", get_object),
    INTERNAL_CALL("GetSocketOption_arr_internal", get_bytes),
    INTERNAL_CALL("SetSocketOption_internal", set_option),
    INTERNAL_CALL("IOControl_internal", control_socket),
    END_OF_NATIVES,
};
