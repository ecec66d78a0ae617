/* Asks for all that an assembly holds: each type's layout, statics, slots and interface methods, and each method's
 * signature, body and operands. */
#ifndef ILK_TESTS_TYPES_LOAD_EVERYTHING_H
#define ILK_TESTS_TYPES_LOAD_EVERYTHING_H

#include "types/world.h"

typedef struct load_tally {
    uint32_t success_count, failure_count;
    uint32_t silent_failure_count; /* those that set no error */
    char first_error[200];
} load_tally;

load_tally load_everything(rt_assembly *assembly);

#endif
