#include "base/fatal.h"

#include <stdio.h>

void (*fatal_listener)(const char *why);

void fatal_report(const char *why)
{
    if (fatal_listener)
        fatal_listener(why);
    (void)fprintf(stderr, "%s\n", why);
}
