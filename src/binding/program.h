/* The program that runs in this process. */
#ifndef ILK_BINDING_PROGRAM_H
#define ILK_BINDING_PROGRAM_H

#include <stdbool.h>

/* Whether a file is one for ilk to run, though it may be named like a native program. */
bool starts_as_assembly(const char *path);

#endif
