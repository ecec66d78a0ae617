/* Time, as the class library counts it. */
#ifndef ILK_MONO_SYSTEM_CLOCKS_H
#define ILK_MONO_SYSTEM_CLOCKS_H

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

/* The class library counts time in ticks of 100 ns, and file times from the year 1601. */
enum { TICKS_PER_SECOND = 10000000, TICKS_PER_MS = 10000, TICKS_PER_MICROSECOND = 10, NANOSECONDS_PER_TICK = 100 };
#define UNIX_EPOCH_FILE_TIME INT64_C(116444736000000000)

static inline int64_t ticks_of(struct timespec time)
{
    return (int64_t)time.tv_sec * TICKS_PER_SECOND + time.tv_nsec / NANOSECONDS_PER_TICK;
}

static inline int64_t ticks_of_timeval(struct timeval time)
{
    return (int64_t)time.tv_sec * TICKS_PER_SECOND + (int64_t)time.tv_usec * TICKS_PER_MICROSECOND;
}

static inline struct timespec timespec_of(int64_t ticks)
{
    return (struct timespec){(time_t)(ticks / TICKS_PER_SECOND),
                             (long)(ticks % TICKS_PER_SECOND) * NANOSECONDS_PER_TICK};
}

/* Converts the clock ticks of /proc's times to the class library's ticks. */
int64_t ticks_of_jiffies(int64_t jiffies);

int64_t read_clock(clockid_t clock); /* in ticks */

#endif
