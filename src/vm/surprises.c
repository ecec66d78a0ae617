#include "vm/surprises.h"

#include "vm/vm.h"

enum {
    RETURN_LIMIT = 6,
    /* At this rate they take about a hundredth of the time. Each return doubles it for that method. */
    SURPRISES_PER_MILLISECOND = 500,
};

typedef struct watched_code {
    vm_method *owner;
    jit_watch *watches;
    uint32_t surprise_count; /* of them all, at the last look */
    uint8_t profile_number;
} watched_code;

/* New code is listed under the world's lock. The rest is the looking thread's own, so that it can take its time. */
static VEC(watched_code) fresh, watched;

bool vm_may_be_surprised(const vm_method *owner)
{
    return owner->counting_code && owner->return_count < RETURN_LIMIT;
}

void vm_keep_watch(vm_method *owner, jit_watch *watches)
{
    if (!watches)
        return;
    RT_LOCK_SCOPE(vm_world);
    VEC_PUSH(NULL, &fresh, (watched_code){owner, watches, 0, owner->profile_number});
}

static uint32_t count_surprises(const jit_watch *watch)
{
    uint32_t count = 0;
    for (; watch; watch = watch->next)
        count += watch->surprise_count;
    return count;
}

/* A body that is inlined is profiled only by its own first-tier code, which its callers' must then call. */
static void profile_again(const watched_code *code)
{
    enum { LEAST_SHARE_DIVISOR = 16 };
    RT_LOCK_SCOPE(vm_world);
    for (const jit_watch *watch = code->watches; watch; watch = watch->next)
        if (watch->surprise_count >= code->surprise_count / LEAST_SHARE_DIVISOR)
            for (const jit_watch *body = watch; body; body = body->caller)
                vm_return_to_first_tier(body->method->runtime);
    vm_return_to_first_tier(code->owner);
    code->owner->return_count++;
}

static bool is_still_good(watched_code *code, uint64_t elapsed_microseconds)
{
    if (code->profile_number != code->owner->profile_number)
        return false;
    uint32_t earlier_count = code->surprise_count;
    code->surprise_count = count_surprises(code->watches);
    uint64_t tolerated = (elapsed_microseconds << code->owner->return_count) * SURPRISES_PER_MILLISECOND / 1000;
    if (code->surprise_count - earlier_count <= tolerated)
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

void vm_look_for_surprises(uint64_t elapsed_microseconds)
{
    watch_fresh_code();
    uint32_t kept_count = 0;
    VEC_EACH (code, &watched) {
        if (is_still_good(code, elapsed_microseconds))
            watched.items[kept_count++] = *code;
        else
            for (jit_watch *watch = code->watches; watch; watch = watch->next)
                watch->is_outdated = true;
    }
    watched.count = kept_count;
}
