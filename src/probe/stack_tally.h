/* Builds a profile from snapshots of stacks, each with a cost. These need the world's lock. */
#ifndef ILK_PROBE_STACK_TALLY_H
#define ILK_PROBE_STACK_TALLY_H

#include "probe/profile_summary.h"
#include "vm/observing.h"

enum { TALLY_CACHE_COUNT = 1 << 14 };

/* Set `filter`, and zero the rest. With no pattern to include, the filter takes all methods. */
typedef struct stack_tally {
    ilk_method_filter filter;
    profile_builder builder;
    bool has_dropped_stacks;
    struct {
        uint64_t fingerprint;
        profile_stack *stack;
    } recent[TALLY_CACHE_COUNT];
} stack_tally;

/* The cost goes to the innermost chosen method, if there is one. The thread must be attached to the collector. */
void tally_stack(stack_tally *tally, const vm_stack_snapshot *snapshot, uint64_t cost);

/* Readies the builder for profile_summarise. */
void tally_finish(stack_tally *tally);

#endif
