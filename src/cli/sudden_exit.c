/* _exit runs no exit handlers, so a trace would be lost. These definitions interpose on the C library's for every
 * library that the program loads. */
#include "base/fatal.h"
#include "ilk/runtime.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

ILK_API void _exit(int status)
{
    fatal_rescue();
    for (;;)
        (void)syscall(SYS_exit_group, status);
}

ILK_API void _Exit(int status)
{
    _exit(status);
}
