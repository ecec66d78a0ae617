/* Socket addresses, and System.Net.Dns. A SocketAddress has the bytes of a sockaddr, but for the family's number. */
#include "mono/net/sockets.h"

#include "base/vec.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <limits.h>
#include <net/if.h>
#include <netdb.h>
#include <unistd.h>

static const struct {
    uint16_t managed, native;
} families[] = {{0, AF_UNSPEC},  {1, AF_UNIX},       {2, AF_INET},   {6, AF_IPX},  {11, AF_SNA},
                {12, AF_DECnet}, {16, AF_APPLETALK}, {23, AF_INET6}, {26, AF_IRDA}};

int native_family(int32_t family)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i].managed == family)
            return families[i].native;
    return -1;
}

static uint16_t managed_family(sa_family_t family)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i].native == family)
            return families[i].managed;
    return UINT16_MAX;
}

bool read_socket_address(const gc_object *managed, socket_address *address)
{
    const uint8_t *bytes = FIELD(rt_array *, managed, "m_Buffer")->data;
    *address = (socket_address){.size_bytes = (socklen_t)FIELD(int32_t, managed, "m_Size")};
    int family = native_family(load_u16(bytes));
    if (family < 0 || address->size_bytes > sizeof address->local) {
        errno = family < 0 ? EAFNOSUPPORT : EINVAL;
        return false;
    }
    memcpy(&address->local, bytes, address->size_bytes);
    address->any.sa_family = (sa_family_t)family;

    /* A dual-mode socket is given IPAddress.Any as ::ffff:0.0.0.0, and must still hear both protocols. */
    if (family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(&address->v6.sin6_addr) && !address->v6.sin6_addr.s6_addr32[3])
        address->v6.sin6_addr = in6addr_any;
    return true;
}

gc_object *new_socket_address(const socket_address *address)
{
    if (address->size_bytes < sizeof(sa_family_t))
        return NULL;
    socket_address copy = *address;
    copy.any.sa_family = managed_family(address->any.sa_family);
    /* A Unix path that fills its array is reported with one byte more, for the NUL. */
    size_t size_bytes = copy.size_bytes < sizeof copy.local ? copy.size_bytes : sizeof copy.local;
    gc_object *managed = vm_new(SYSTEM_TYPE("System.Net.SocketAddress"));
    SET_REFERENCE(managed, "m_Buffer", new_byte_array(&copy, sizeof copy.local));
    FIELD(int32_t, managed, "m_Size") = (int32_t)size_bytes;
    FIELD(bool, managed, "m_changed") = true;
    return managed;
}

/* Looking up names. */

typedef struct host {
    arena memory;
    const char *name;
    VEC(const char *) addresses;
} host;

static void add_address(host *h, const struct sockaddr *address)
{
    const socket_address *either = (const socket_address *)address;
    const void *bytes = address->sa_family == AF_INET ? (const void *)&either->v4.sin_addr : &either->v6.sin6_addr;
    char text[INET6_ADDRSTRLEN];
    if (!inet_ntop(address->sa_family, bytes, text, sizeof text))
        return;
    VEC_EACH (known, &h->addresses)
        if (strcmp(*known, text) == 0)
            return;
    const char *copy = arena_copy_text(&h->memory, text, strlen(text));
    VEC_PUSH(&h->memory, &h->addresses, copy);
}

/* Those of the interfaces that are up, leaving out the loopback. */
static void add_own_addresses(host *h, int family)
{
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) < 0)
        return;
    for (const struct ifaddrs *at = interfaces; at; at = at->ifa_next)
        if (at->ifa_addr && at->ifa_addr->sa_family == family && (at->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP)
            add_address(h, at->ifa_addr);
    freeifaddrs(interfaces);
}

/* Socket.FamilyHint. */
typedef enum family_hint { EITHER_FAMILY, ONLY_IPV4, ONLY_IPV6 } family_hint;

static void add_named_addresses(host *h, const char *name, family_hint hint)
{
    struct addrinfo *found, wanted = {
                                .ai_flags = AI_CANONNAME,
                                .ai_family = hint == ONLY_IPV4   ? AF_INET
                                             : hint == ONLY_IPV6 ? AF_INET6
                                                                 : AF_UNSPEC,
                                .ai_socktype = SOCK_STREAM,
                            };
    int status;
    do
        status = getaddrinfo(name, NULL, &wanted, &found);
    while (status == EAI_SYSTEM && errno == EINTR);
    if (status)
        return;
    h->name = arena_printf(&h->memory, "%s", found->ai_canonname ? found->ai_canonname : name);
    for (const struct addrinfo *at = found; at; at = at->ai_next)
        add_address(h, at->ai_addr);
    freeaddrinfo(found);
}

/* Releases the host. */
static bool describe_host(host *h, rt_string **name, rt_array **aliases, rt_array **addresses)
{
    bool is_found = h->addresses.count > 0;
    STORE_REFERENCE(name, vm_string_from_text(h->name));
    STORE_REFERENCE(aliases, new_string_array(NULL, 0));
    STORE_REFERENCE(addresses, new_string_array(h->addresses.items, h->addresses.count));
    arena_free(&h->memory);
    return is_found;
}

static bool get_own_name(rt_string **name)
{
    char text[HOST_NAME_MAX + 1] = "";
    bool is_known = gethostname(text, sizeof text) == 0;
    STORE_REFERENCE(name, vm_string_from_text(text));
    return is_known;
}

/* The empty name and the machine's own stand for its interfaces. */
static bool find_by_name(const rt_string *wanted, rt_string **name, rt_array **aliases, rt_array **addresses,
                         family_hint hint)
{
    get_own_name(name);
    const char *own_name = vm_string_to_text(*name);
    host h = {.name = vm_string_to_text(wanted)};
    if (!*h.name || strcmp(h.name, own_name) == 0) {
        add_own_addresses(&h, AF_INET);
        add_own_addresses(&h, AF_INET6);
    }
    if (!h.addresses.count && length_of_utf16(wanted->chars) == wanted->length)
        add_named_addresses(&h, *h.name ? h.name : "localhost", hint);
    return describe_host(&h, name, aliases, addresses);
}

static bool find_by_address(const rt_string *wanted, rt_string **name, rt_array **aliases, rt_array **addresses,
                            family_hint hint)
{
    struct addrinfo *parsed;
    if (getaddrinfo(vm_string_to_text(wanted), NULL, &(struct addrinfo){.ai_flags = AI_NUMERICHOST}, &parsed))
        return false;
    host h = {0};
    char text[NI_MAXHOST];
    if (getnameinfo(parsed->ai_addr, parsed->ai_addrlen, text, sizeof text, NULL, 0, 0) == 0)
        add_named_addresses(&h, text, hint);
    freeaddrinfo(parsed);
    return describe_host(&h, name, aliases, addresses);
}

const native host_name_natives[] = {
    CLASS("System.Net.Dns"),
    NATIVE("GetHostName_internal", get_own_name),
    NATIVE("GetHostByName_internal", find_by_name),
    NATIVE("GetHostByAddr_internal", find_by_address),
    END_OF_NATIVES,
};
