/* Liveness of the arguments and locals at the start of each block. Taking a variable's address counts as a read, unless
 * the address goes straight to a call that is known not to read through it. */
#ifndef ILK_FLOW_LIVENESS_H
#define ILK_FLOW_LIVENESS_H

#include "flow/blocks.h"

typedef struct flow_liveness {
    uint64_t *words;
    uint32_t words_per_block;
} flow_liveness;

flow_liveness flow_find_liveness(arena *a, const rt_body *body, const flow_graph *graph);

static inline bool flow_is_live(const flow_liveness *liveness, uint32_t block, uint32_t variable)
{
    return liveness->words[(size_t)block * liveness->words_per_block + variable / 64] >> variable % 64 & 1;
}

#endif
