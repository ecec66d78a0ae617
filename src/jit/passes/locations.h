/* Where in memory an access is, exactly enough to say that two are to the same location, or cannot be. */
#ifndef ILK_JIT_PASSES_LOCATIONS_H
#define ILK_JIT_PASSES_LOCATIONS_H

#include "jit/ir.h"

enum { LOCATION_TERM_LIMIT = 5 };

/* An int32 as a constant plus multiples of values, which are in the order of their ids. It wraps. */
typedef struct location_index {
    struct {
        ir_node *value;
        uint32_t factor;
    } terms[LOCATION_TERM_LIMIT];
    uint32_t term_count;
    uint32_t constant;
} location_index;

/* base + index * scale + offset. Without terms there is no index, and `scale` is 0. */
typedef struct location {
    ir_node *base;
    location_index index;
    ir_node *index_node;  /* as the access has it */
    ir_storage extension; /* how the index is widened to a word; IR_INT64 for one that is a single term of 64 bits */
    uint32_t scale;
    int64_t offset;
    uint32_t size_bytes;
    ir_storage storage; /* IR_PACKED_LANES for a block of bytes */
    bool is_immutable;
} location;

typedef enum location_region {
    LOCATION_ANYWHERE,
    LOCATION_IN_OBJECT,
    LOCATION_IN_STATICS,
    LOCATION_IN_FRAME
} location_region;

/* Of a load or a store, or what IR_COPY or IR_ZERO writes. */
location location_of(const ir_function *fn, const ir_node *access);
location_region location_region_of(const location *at);
/* Whether the indexes differ by a constant at most. */
bool location_has_like_index(const location *a, const location *b);
bool location_is_same(const location *a, const location *b);
/* Whether the node's value is the base or a term. */
bool location_depends_on(const location *at, const ir_node *node);
/* Puts for each phi of `block` its input on one edge. False if the index would have too many terms. */
bool location_cross_edge(location *at, const ir_block *block, uint32_t edge);
/* A bool field or static. Programs poll those without `volatile`, and count on any call in the loop to show a change.
 */
bool location_may_be_flag(const ir_node *load);

/* By node id: the blocks at whose end it is known not to be null. The function must be analysed. */
typedef struct null_tests {
    ir_block_list *blocks;
    uint32_t node_count;
} null_tests;

null_tests location_find_null_tests(ir_function *fn);
/* Whether what a load reads is there as long as its base is not null, whatever else is tested before it. */
bool location_is_there_unless_null(const ir_node *load);
/* Whether it is there at the end of a block that the base dominates. */
bool location_is_readable(const null_tests *tests, const ir_node *load, const ir_block *block);

#endif
