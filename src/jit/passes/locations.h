/* The address of a memory access in symbolic form, exact enough to show that two accesses are to the same location, or
 * cannot be. */
#ifndef ILK_JIT_PASSES_LOCATIONS_H
#define ILK_JIT_PASSES_LOCATIONS_H

#include "jit/ir.h"

enum { LOCATION_TERM_LIMIT = 5 };

/* An int32 index as a constant plus multiples of values, sorted by node id. Its arithmetic wraps. */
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
    ir_node *index_node;  /* the index as the IR computes it */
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

/* The location of a load or store, or the destination of IR_COPY or IR_ZERO. */
location location_of(const ir_function *fn, const ir_node *access);
location_region location_region_of(const location *at);
/* Whether the two indexes are equal, or differ only by a constant. */
bool location_has_like_index(const location *a, const location *b);
bool location_is_same(const location *a, const location *b);
/* Whether the node is the location's base, or a term of its index. */
bool location_depends_on(const location *at, const ir_node *node);
/* Phi translation: replaces each phi of `block` in the location by its input on the given edge. False if the index
 * would then have too many terms. */
bool location_cross_edge(location *at, const ir_block *block, uint32_t edge);
/* Whether the load may be of a bool field or static. Programs poll such flags without `volatile`, and count on seeing a
 * change if the loop makes any call, even one that is inlined. */
bool location_may_be_flag(const ir_node *load);

/* By node id: the blocks at whose end the node is known not to be null. location_find_null_tests needs ir_analyze. */
typedef struct null_tests {
    ir_block_list *blocks;
    uint32_t node_count;
} null_tests;

null_tests location_find_null_tests(ir_function *fn);
/* Whether the load is safe to execute speculatively once its base is known not to be null, with no range or type
 * check. */
bool location_is_safe_unless_null(const ir_node *load);
/* Whether the load is safe to execute at the end of `block`, which its base must dominate. */
bool location_is_readable(const null_tests *tests, const ir_node *load, const ir_block *block);

#endif
