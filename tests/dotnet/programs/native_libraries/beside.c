#include <errno.h>
#include <stdint.h>
#include <string.h>

typedef struct record {
    int32_t flag;
    const char *name;
} record;

int32_t whence(void)
{
    return 1;
}

int32_t fail_with(int32_t error)
{
    errno = error;
    return -1;
}

int32_t measure(const record *r)
{
    return r->flag * 100 + (int32_t)strlen(r->name);
}

int32_t apply(int32_t (*function)(const char *))
{
    return function("caf\xC3\xA9");
}

int32_t give_status(int32_t status)
{
    return status;
}
