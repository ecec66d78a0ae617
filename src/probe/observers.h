/* The profilers that need no hooks. Each starts to fill a tally, and its second function stops it. */
#ifndef ILK_PROBE_OBSERVERS_H
#define ILK_PROBE_OBSERVERS_H

#include "probe/stack_tally.h"

/* False, with errno set, if the system gives no timer or thread. */
bool probe_start_sampling(stack_tally *tally);
void probe_stop_sampling(void);

void probe_start_counting_allocations(stack_tally *tally);
void probe_stop_counting_allocations(void);

#endif
