#include "jit/profile.h"

uint32_t jit_dominant_target(const jit_samples *samples, uint32_t except, float *share)
{
    const float least_share = 0.35F;
    uint32_t count = samples->taken < JIT_SAMPLE_COUNT ? samples->taken : JIT_SAMPLE_COUNT;
    uint32_t best = 0;
    uint32_t best_votes = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t votes = 0;
        for (uint32_t k = i; k < count; k++)
            votes += samples->values[k] == samples->values[i];
        if (samples->values[i] != except && votes > best_votes) {
            best = samples->values[i];
            best_votes = votes;
        }
    }
    *share = count ? (float)best_votes / (float)count : 0;
    return *share > least_share ? best : 0;
}

void jit_tier_up_at_next_call(jit_record *record)
{
    int32_t heat = record->heat;
    if (heat < -1) {
        record->first_heat += -1 - heat;
        record->heat = -1;
    }
}

static uint32_t aged(uint32_t count, uint32_t divisor)
{
    return count / divisor + (count % divisor != 0);
}

bool jit_defer_loop(jit_record *record)
{
    enum { SHORT_CALL_ITERATIONS = 64, HEAT_FOR_ITERATIONS = JIT_HOT_CALLS / 2 };
    uint32_t calls = jit_call_count(record);
    if (calls < JIT_HOT_ITERATIONS / SHORT_CALL_ITERATIONS || record->entries_when_hot)
        return false;
    for (uint32_t i = 0; i < record->block_count; i++)
        record->block_counts[i] = aged(record->block_counts[i], 2);
    int32_t heat = record->heat;
    heat = heat >= 0 ? heat + HEAT_FOR_ITERATIONS : heat + HEAT_FOR_ITERATIONS < -1 ? heat + HEAT_FOR_ITERATIONS : -1;
    record->first_heat = heat - (int32_t)aged(calls, 2);
    record->heat = heat;
    return true;
}

void jit_age_profile(jit_record *record)
{
    enum { LEAST_DIVISOR = 8, KEPT_CALLS = JIT_HOT_CALLS / LEAST_DIVISOR, KEPT_RUNS = JIT_HOT_ITERATIONS / 2 };
    uint32_t calls = jit_call_count(record);
    uint32_t divisor = calls / KEPT_CALLS > LEAST_DIVISOR ? calls / KEPT_CALLS : LEAST_DIVISOR;
    for (uint32_t i = 0; i < record->block_count; i++) {
        uint32_t count = aged(record->block_counts[i], divisor);
        record->block_counts[i] = count < KEPT_RUNS ? count : KEPT_RUNS;
        if (record->entries_when_hot)
            record->entries_when_hot[i] = 0;
    }
    for (jit_samples *samples = record->samples; samples; samples = samples->next) {
        float share;
        uint32_t dominant = jit_dominant_target(samples, 0, &share);
        if (dominant && dominant != samples->former[0]) {
            samples->former[1] = samples->former[0];
            samples->former[0] = dominant;
        }
    }
    record->first_heat = -JIT_HOT_CALLS - (int32_t)aged(calls, divisor);
    record->heat = -JIT_HOT_CALLS;
}
