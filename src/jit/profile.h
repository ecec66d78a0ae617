/* What first-tier code learns of a method for the optimising tier, and how optimised code shows that it no longer
 * holds. Threads may lose each other's counts, which does no harm. All of it lies below 2 GB. */
#ifndef ILK_JIT_PROFILE_H
#define ILK_JIT_PROFILE_H

#include "types/types.h"

/* A method is optimised after JIT_HOT_CALLS, and a loop after JIT_HOT_ITERATIONS. */
enum { JIT_HOT_CALLS = 1000, JIT_HOT_ITERATIONS = 10000, JIT_SAMPLE_COUNT = 16, JIT_FORMER_COUNT = 2 };

/* The latest receivers of one virtual call, as descriptor ids, or the invokers of one delegate call. */
typedef struct jit_samples {
    uint32_t il_offset, taken;
    uint32_t values[JIT_SAMPLE_COUNT];
    uint32_t former[JIT_FORMER_COUNT]; /* the favourites of earlier profiles, the latest first; 0 for none */
    struct jit_samples *next;
} jit_samples;

/* What the JIT remembers of a method between compilations. The runtime keeps it, zeroed at first. */
typedef struct jit_record {
    int32_t heat;           /* first-tier code adds one for each call, and the method is hot when that makes it 0 */
    int32_t first_heat;     /* what that would be with no calls */
    uint32_t few_counts[4]; /* the next, for a method with no more blocks: a call then touches one cache line less */
    uint32_t *block_counts; /* by flow block */
    /* By flow block, or NULL: for a loop that has been optimised, how often the block before it had run by then. */
    uint32_t *entries_when_hot;
    jit_samples *samples;
    uint32_t block_count;
    bool is_never_inlined;
    bool has_unseen_loop; /* when one of its loops was last optimised, another had never run */
    bool is_valid;        /* the verifier has passed it */
} jit_record;

/* Counts how often one body, in optimised code, takes a path or meets a receiver that its profile never saw. */
typedef struct jit_watch {
    uint32_t surprise_count;
    bool is_outdated; /* an optimised loop that sees this gives way to first-tier code */
    rt_method *method;
    struct jit_watch *caller; /* of the body that it is inlined into, or NULL */
    struct jit_watch *next;   /* in the same code */
} jit_watch;

static inline uint32_t jit_call_count(const jit_record *record)
{
    return (uint32_t)record->heat - (uint32_t)record->first_heat;
}

/* The commonest sample other than `except` and its share of them all, if it is worth a test; else 0. */
uint32_t jit_favourite(const jit_samples *samples, uint32_t except, float *share);

/* Makes the method's next call find it hot. */
void jit_hasten(jit_record *record);

/* For a method with a hot loop. If its calls are many and short, it is better optimised whole: then this brings that
 * nearer, halves the counts so that the loop is hot no more, and returns true. */
bool jit_put_off_loop(jit_record *record);

/* Makes the method cold again. What was seen stays known, but weighs little against what is counted from now on. */
void jit_age_profile(jit_record *record);

#endif
