#include "vm/guard_misses.h"

#include "vm/unit_state.h"
#include "vm/vm.h"

enum {
    DEOPTIMISATION_LIMIT = 6,
    /* At this rate, misses take about a hundredth of the time. Each deoptimisation doubles the method's threshold. */
    MISSES_PER_MILLISECOND = 500,
};

typedef struct watched_code {
    vm_method *owner;
    jit_miss_counter *counters;
    uint32_t miss_count; /* the sum of the counters at the last review */
    uint8_t profile_number;
} watched_code;

/* New code is listed under the world's lock. Only the optimiser's thread uses `watched`, so it needs no lock. */
static VEC(watched_code) fresh, watched;
/* The code of units may be unloaded at any time, so this list is always under the lock. */
static VEC(watched_code) unloadable;

bool vm_may_deoptimise(const vm_method *owner)
{
    return owner->counting_code && owner->deoptimisation_count < DEOPTIMISATION_LIMIT;
}

void vm_watch_guard_misses(vm_method *owner, jit_miss_counter *counters)
{
    if (!counters)
        return;
    RT_LOCK_SCOPE(vm_world);
    watched_code code = {owner, counters, 0, owner->profile_number};
    if (owner->method->unit)
        VEC_PUSH(NULL, &unloadable, code);
    else
        VEC_PUSH(NULL, &fresh, code);
}

static uint32_t total_misses(const jit_miss_counter *counter)
{
    uint32_t count = 0;
    for (; counter; counter = counter->next)
        count += counter->count;
    return count;
}

/* Only a method's own first-tier code profiles it. So each inlined body that misses goes back to the first tier, and so
 * do the bodies between it and the owner, which would otherwise inline it again. */
static void profile_again(const watched_code *code)
{
    enum { LEAST_SHARE_DIVISOR = 16 };
    RT_LOCK_SCOPE(vm_world);
    for (const jit_miss_counter *counter = code->counters; counter; counter = counter->next)
        if (counter->count >= code->miss_count / LEAST_SHARE_DIVISOR)
            for (const jit_miss_counter *body = counter; body; body = body->caller)
                vm_return_to_first_tier(body->method->runtime);
    vm_return_to_first_tier(code->owner);
    code->owner->deoptimisation_count++;
}

static bool is_still_good(watched_code *code, uint64_t elapsed_microseconds)
{
    if (code->profile_number != code->owner->profile_number)
        return false;
    uint32_t earlier_count = code->miss_count;
    code->miss_count = total_misses(code->counters);
    uint64_t tolerated = (elapsed_microseconds << code->owner->deoptimisation_count) * MISSES_PER_MILLISECOND / 1000;
    if (code->miss_count - earlier_count <= tolerated)
        return true;
    profile_again(code);
    return false;
}

static void watch_fresh_code(void)
{
    RT_LOCK_SCOPE(vm_world);
    VEC_EACH (code, &fresh)
        VEC_PUSH(NULL, &watched, *code);
    fresh.count = 0;
}

void vm_review_guard_misses(uint64_t elapsed_microseconds)
{
    watch_fresh_code();
    VEC_REMOVE_IF(code, &watched, !is_still_good(code, elapsed_microseconds));
    RT_LOCK_SCOPE(vm_world);
    VEC_REMOVE_IF(code, &unloadable, !is_still_good(code, elapsed_microseconds));
}

void vm_forget_unloaded_guards(void)
{
    VEC_REMOVE_IF(code, &unloadable, vm_is_being_unloaded(code->owner->method->unit));
}
