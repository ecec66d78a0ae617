/* A run as the stepper saw it, kept for replaying. All its text is UTF-8, and comes from the program. */
#ifndef ILK_PROBE_RECORDING_H
#define ILK_PROBE_RECORDING_H

#include "base/vec.h"
#include "format/debug_info.h"
#include "types/types.h"

/* The state just before one instruction ran. Values are as `ilk step` prints them, without their types. */
typedef struct probe_recorded_step {
    uint32_t method_index; /* in the recording's `methods` */
    uint32_t il_offset;
    uint32_t thread;     /* 1 for the first */
    uint32_t call_depth; /* how many managed frames lie under the method's own */
    const char **stack;  /* the bottom first */
    uint32_t stack_depth;
    const char **variables; /* `this`, the other arguments, then the locals */
    uint32_t variable_count;
    const char *output; /* what the instruction wrote to standard output; NULL if nothing */
} probe_recorded_step;

typedef struct probe_recording {
    const char *path; /* of the program, as it was given */
    rt_assembly *assembly;
    const debug_info *symbols; /* of that assembly */
    VEC(rt_method *) methods;  /* in the order of their first steps; generic ones are instances */
    VEC(probe_recorded_step) steps;
    bool is_cut_short; /* the run had more steps than were kept */
} probe_recording;

#endif
