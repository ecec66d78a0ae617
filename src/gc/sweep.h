/* Sweeping turns the unmarked memory of old space into holes, and clears the mark bits. It goes up old space a little
 * at a time, and must finish before the next marking begins. */
#ifndef ILK_GC_SWEEP_H
#define ILK_GC_SWEEP_H

#include "gc/heap.h"

/* Call this when marking is complete. Free memory beyond `spare_bytes` will go back to the system. Small holes cost
 * locality, so they are used only `with_small_holes`, which is for a heap that evacuation will not tidy. */
void gc_begin_sweep(size_t spare_bytes, bool with_small_holes);
/* Straight after that, chooses the sparse blocks that the next full collection will empty if it stops the world. Unless
 * `is_routine`, it chooses none until their waste exceeds `tolerated_bytes`. Returns whether it does. */
bool gc_choose_blocks_to_evacuate(size_t tolerated_bytes, bool is_routine);
/* Sweeps about so much more of old space, if any is left. */
void gc_sweep(size_t size_bytes);
void gc_finish_sweep(void);

#endif
