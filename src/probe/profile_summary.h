/* Adding up what the profiler gathered. */
#ifndef ILK_PROBE_PROFILE_SUMMARY_H
#define ILK_PROBE_PROFILE_SUMMARY_H

#include "base/hash.h"
#include "probe/profile.h"

/* Accumulates a profile. A zeroed builder is empty. */
typedef struct profile_builder {
    profile result;
    arena memory;
    hash_table entry_index, stack_index, edge_index;
    VEC(profile_stack *) stacks;
    profile_edge_list edges;
} profile_builder;

/* A method's generic instantiations count as one. */
uint32_t profile_hash_method(const ilk_method *method);
bool profile_is_same_method(const ilk_method *a, const ilk_method *b);

profile_entry *profile_entry_of(profile_builder *b, const ilk_method *method);
profile_edge *profile_edge_between(profile_builder *b, profile_entry *caller, profile_entry *callee);
profile_stack *profile_stack_above(profile_builder *b, profile_stack *parent, const ilk_method *method);
/* Computes the rest of the profile. Each entry, edge and stack must have its calls and total time, and each entry its
 * self time. */
void profile_summarise(profile_builder *b);

#endif
