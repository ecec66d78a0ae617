#include "base/fatal.h"

#include <stdio.h>

#include "base/diagnostics.h"

void (*fatal_listener)(const char *why);
void (*fatal_rescuer)(void);

void fatal_report(const char *why)
{
    enum { ROOM_BYTES = 6000 };
    char printable[ROOM_BYTES];
    copy_printable(printable, sizeof printable, why);
    if (fatal_listener)
        fatal_listener(printable);
    (void)fprintf(stderr, "%s\n", printable);
}
