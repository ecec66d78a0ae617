/* A finished profile, and the ways of writing one. */
#ifndef ILK_PROBE_PROFILE_H
#define ILK_PROBE_PROFILE_H

#include "base/buffer.h"
#include "base/vec.h"
#include "ilk/hooks.h"

/* Deeper calls count as their ancestor's own time, because folded stacks grow as the square of the depth. */
enum { STACK_DEPTH_LIMIT = 1000 };

typedef struct profile_cost {
    uint64_t calls;
    uint64_t self_ns;
    uint64_t total_ns; /* time inside a recursive call counts once */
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

typedef struct profile {
    const char *program;
    bool has_times;
    VEC(profile_entry *) entries; /* the costliest first */
    uint64_t total_ns;
    profile_stack root; /* with no children, unless the format shows stacks */
} profile;

/* The next stack in a preorder walk from the root; NULL after the last. */
const profile_stack *profile_next_stack(const profile_stack *stack);

void profile_write_text(buffer *out, const profile *p);
void profile_write_json(buffer *out, const profile *p);
void profile_write_folded(buffer *out, const profile *p);
void profile_write_html(buffer *out, const profile *p);

#endif
