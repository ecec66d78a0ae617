/* What printf makes of a call. It cannot see the arguments' types: each conversion looks where the classifier would
 * have put an argument of the type that it wants, and takes whatever bytes are there. */
#ifndef ILK_ABI_PRINTF_H
#define ILK_ABI_PRINTF_H

#include "abi/prototype.h"

/* A conversion, or the * of its width or precision. */
typedef struct abi_reading {
    const char *conversion; /* "%-5d" */
    const char *wanted;     /* "an int" */
    const char *location;   /* where it looks */
    const char *found;      /* what is there: "the low word of argument 2" */
    uint32_t argument;      /* the index of the one that is meant for it, which may not exist */
    bool is_sound;          /* that one exists, and has the type that is wanted */
    const char *printed;    /* NULL if it cannot be known */
} abi_reading;

typedef struct abi_printout {
    VEC(abi_reading) readings;
    const char *text;        /* all that is printed; NULL if some of it cannot be known */
    uint32_t unread_count;   /* of arguments that no conversion is meant for */
    const char *unsupported; /* a conversion that is invalid or numbers its argument, which ends the readings */
} abi_printout;

enum { ABI_NO_FORMAT = UINT32_MAX };

/* Which argument is the format, in a function of the printf family. */
uint32_t abi_format_index(const char *function_name);

/* False unless it is a call of that family whose format is known. */
bool abi_follow_printf(arena *a, const abi_prototype *call, abi_architecture architecture, abi_printout *out);

#endif
