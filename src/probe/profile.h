/* A finished profile, and the ways of writing one. */
#ifndef ILK_PROBE_PROFILE_H
#define ILK_PROBE_PROFILE_H

#include "base/buffer.h"
#include "base/vec.h"
#include "ilk/tools.h"
#include "types/types.h"

/* Deeper calls count as their ancestor's own time, because folded stacks grow as the square of the depth. */
enum { STACK_DEPTH_LIMIT = 1000 };
/* A recursive program can have unboundedly many stacks, so beyond this number only a few more are kept. */
enum { STACK_LIMIT = 200000 };

/* By the profile's kind: calls and nanoseconds, samples and nanoseconds, or objects and bytes. */
typedef struct profile_cost {
    uint64_t count;
    uint64_t self;
    uint64_t total; /* what is inside a recursive call counts once */
} profile_cost;

typedef struct profile_entry profile_entry;

/* All the calls from one method to another. */
typedef struct profile_edge {
    profile_entry *caller, *callee;
    profile_cost cost;
} profile_edge;

typedef VEC(profile_edge *) profile_edge_list;

/* One method, with all its generic instantiations. */
struct profile_entry {
    const ilk_method *method;
    const char *label; /* its name; with its parameters, if it has an overload in the profile */
    profile_cost cost;
    profile_edge_list callers, callees; /* the costliest first */
    uint32_t index;
};

/* One call stack, over all threads. */
typedef struct profile_stack {
    profile_entry *entry; /* NULL at the root */
    struct profile_stack *parent, *first_child, *next_sibling;
    uint32_t depth;
    profile_cost cost;
} profile_stack;

/* The objects of one type. */
typedef struct profile_type {
    const rt_type *type;
    uint64_t count, size_bytes;
} profile_type;

typedef struct profile_pauses {
    uint64_t count, full_count, total_ns, longest_ns;
} profile_pauses;

typedef struct profile {
    const char *program;
    ilk_profile_kind kind;
    bool has_times; /* false if it has only counts */

    VEC(profile_entry *) entries; /* the costliest first */
    uint64_t total;
    profile_stack root;  /* with no children, unless the format shows stacks */
    uint64_t process_ns; /* with samples: all the CPU time that the process used */
    /* Only with allocations. */
    VEC(profile_type) types; /* the most bytes first */
    profile_pauses pauses;
} profile;

/* The next stack in a preorder walk from the root; NULL after the last. */
const profile_stack *profile_next_stack(const profile_stack *stack);

void profile_write_text(buffer *out, const profile *p);
void profile_write_json(buffer *out, const profile *p);
void profile_write_folded(buffer *out, const profile *p);
void profile_write_html(buffer *out, const profile *p);

#endif
