/* The profile that first-tier code gathers for the optimising tier, and the counters with which optimised code reports
 * that the profile has gone stale.
 *
 * Counters are updated without locks, so threads may lose each other's increments; the profile is only a guide. All of
 * this lies below 2 GB, where one instruction can address it. */
#ifndef ILK_JIT_PROFILE_H
#define ILK_JIT_PROFILE_H

#include "types/types.h"

/* A method is optimised after JIT_HOT_CALLS calls, and a loop after JIT_HOT_ITERATIONS iterations. */
enum { JIT_HOT_CALLS = 1000, JIT_HOT_ITERATIONS = 10000, JIT_SAMPLE_COUNT = 16, JIT_FORMER_COUNT = 2 };

/* The type profile of one call site: a ring of its latest targets. For a virtual call those are the receivers'
 * descriptor ids, and for a delegate call the addresses of the code that it reached. */
typedef struct jit_samples {
    uint32_t il_offset;
    uint32_t taken; /* how many samples there have been in all */
    uint32_t values[JIT_SAMPLE_COUNT];
    /* The dominant targets of the method's earlier profiles, the latest first, or 0. They keep their guards. */
    uint32_t former[JIT_FORMER_COUNT];
    struct jit_samples *next; /* another call site of the same method */
} jit_samples;

/* What the JIT remembers of a method between compilations. The runtime keeps it, zeroed at first. */
typedef struct jit_record {
    /* The call counter. It starts below zero, so that first-tier code can add one and branch on the result: the method
     * is hot when it reaches 0. */
    int32_t heat;
    int32_t first_heat; /* what `heat` would be with no calls, so their difference is the number of calls */
    /* Holds `block_counts` for a method of up to four blocks, so that a call touches one cache line less. */
    uint32_t few_counts[4];
    uint32_t *block_counts; /* how often each flow block has run */
    /* By flow block, or NULL. For the first block of a loop that has optimised code: how often the loop had been
     * entered when it was compiled. Its blocks stop counting then, and this lets their counts be extrapolated. */
    uint32_t *entries_when_hot;
    jit_samples *samples;
    uint32_t block_count;
    uint32_t unread_bytes; /* the IL that the first tier found to be dead, as under a test of a type argument */
    bool is_never_inlined; /* because inlining it made a compilation fail */
    bool has_unseen_loop;  /* when one of its loops was last optimised, another had never run */
    bool is_valid;         /* the verifier has passed it */
} jit_record;

/* Counts the guard misses of one method's body within a piece of optimised code. A guard miss is a run of a path that
 * the profile never saw, or a call whose receiver matches none of the guarded types. */
typedef struct jit_miss_counter {
    uint32_t count;
    rt_method *method;
    struct jit_miss_counter *caller; /* that of the body which this one is inlined into, or NULL */
    struct jit_miss_counter *next;   /* another in the same code */
} jit_miss_counter;

static inline uint32_t jit_call_count(const jit_record *record)
{
    return (uint32_t)record->heat - (uint32_t)record->first_heat;
}

/* The commonest sample other than `except`, with its share of them all. 0 if it is too rare to be worth a guard. */
uint32_t jit_dominant_target(const jit_samples *samples, uint32_t except, float *share);

/* Makes the method's next call find it hot, and leaves its number of calls as it is. */
void jit_tier_up_at_next_call(jit_record *record);

/* For a method with a hot loop. If the iterations came from many short calls, the method is better optimised whole than
 * by on-stack replacement. Then this brings that nearer, halves the counts so that the loop is no longer hot, and
 * returns true. */
bool jit_defer_loop(jit_record *record);

/* Makes the method cold again. The old counts are scaled down, so that new ones soon outweigh them. */
void jit_age_profile(jit_record *record);

#endif
