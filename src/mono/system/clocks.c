#include "mono/system/clocks.h"

#include "mono/natives.h"

#include <unistd.h>

int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return ticks_of(now);
}

int64_t ticks_of_jiffies(int64_t jiffies)
{
    return jiffies * (TICKS_PER_SECOND / sysconf(_SC_CLK_TCK));
}

static int64_t monotonic_ticks(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static uint32_t tick_count_ms(void)
{
    return (uint32_t)(monotonic_ticks() / TICKS_PER_MS);
}

static int64_t current_file_time(void)
{
    return read_clock(CLOCK_REALTIME) + UNIX_EPOCH_FILE_TIME;
}

const native clock_natives[] = {
    CLASS("System.Environment"),
    NATIVE("get_TickCount", tick_count_ms),

    CLASS("System.DateTime"),
    NATIVE("GetSystemTimeAsFileTime", current_file_time),

    CLASS("System.Diagnostics.Stopwatch"),
    NATIVE("GetTimestamp", monotonic_ticks),

    CLASS("System.Threading.Timer"),
    NATIVE("GetTimeMonotonic", monotonic_ticks),
    END_OF_NATIVES,
};
