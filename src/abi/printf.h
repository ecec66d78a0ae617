/* Simulates how printf reads a call's arguments. It cannot see their types: each conversion reads the location where an
 * argument of the expected type would be, and takes whatever bytes are there. */
#ifndef ILK_ABI_PRINTF_H
#define ILK_ABI_PRINTF_H

#include "abi/prototype.h"

/* One read of an argument, by a conversion or by the * of its width or precision. */
typedef struct abi_reading {
    const char *conversion; /* "%-5d" */
    const char *wanted;     /* "an int" */
    const char *location;   /* where it looks */
    const char *found;      /* what is there: "the low word of argument 2" */
    uint32_t argument;      /* the index of the argument meant for it, which may not exist */
    bool is_sound;          /* that argument exists, and has the wanted type */
    const char *printed;    /* NULL if it cannot be known */
} abi_reading;

typedef struct abi_printout {
    VEC(abi_reading) readings;
    const char *text;        /* all that is printed; NULL if some of it cannot be known */
    uint32_t unread_count;   /* how many arguments no conversion is meant for */
    const char *unsupported; /* an invalid or positional (%1$d) conversion, at which the simulation stopped */
} abi_printout;

enum { ABI_NO_FORMAT = UINT32_MAX };

/* The index of the format argument of a function in the printf family, or ABI_NO_FORMAT for any other function. */
uint32_t abi_format_index(const char *function_name);

/* Simulates a call. Returns false unless it calls a function of the printf family with a known format. */
bool abi_follow_printf(arena *a, const abi_prototype *call, abi_architecture architecture, abi_printout *out);

#endif
