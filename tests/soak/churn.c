/* A plug-in that keeps attaching and detaching hooks on a thread of its own, for sixteen_threads.cs. */
#include "ilk/hooks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { SLOT_COUNT = 3, PAUSE_MICROSECONDS = 5000 };

static atomic_llong entered_count, left_count, unwound_count, misread_count, change_count;
static atomic_bool must_stop;
static pthread_t changer;

static void count_entry(ilk_frame *frame, void *unused)
{
    (void)unused;
    (void)frame;
    entered_count++;
}

/* Each method of Work starts with an int32 that is not negative. */
static void read_argument(ilk_frame *frame, void *unused)
{
    const int32_t *first = ilk_frame_argument(frame, 0);
    misread_count += !first || *first < 0;
    count_entry(frame, unused);
}

static void count_leaving(ilk_frame *frame, void *unused)
{
    (void)unused;
    left_count++;
    unwound_count += ilk_frame_outcome(frame) == ILK_UNWOUND;
}

static void *change_hooks(void *unused)
{
    static const char *const patterns[] = {"Work::*", "Work::Fail*", "Work::Build", "Work::Deposit", "Work::Round"};
    static const ilk_hook hooks[] = {
        {.enter = count_entry, .leave = count_leaving},
        {.enter = read_argument, .leave = count_leaving, .needs = ILK_READS_ARGUMENTS},
    };
    ilk_attachment *slots[SLOT_COUNT] = {0};
    for (unsigned seed = 1; !must_stop; usleep(PAUSE_MICROSECONDS), change_count++) {
        ilk_attachment **slot = &slots[rand_r(&seed) % SLOT_COUNT];
        if (*slot) {
            ilk_detach(*slot);
            *slot = NULL;
        } else {
            const char *pattern = patterns[(size_t)rand_r(&seed) % (sizeof patterns / sizeof *patterns)];
            *slot = ilk_attach(pattern, &hooks[rand_r(&seed) % 2]);
        }
    }
    return unused;
}

ilk_status ilk_plugin_start(const char *argument)
{
    (void)argument;
    return pthread_create(&changer, NULL, change_hooks, NULL) == 0 ? ILK_OK : ILK_BAD_INPUT;
}

typedef struct churn_totals {
    int64_t changes, entered, left, unwound, misread;
} churn_totals;

ILK_API void churn_read(churn_totals *totals);
ILK_API void churn_stop(void);

void churn_read(churn_totals *totals)
{
    *totals = (churn_totals){change_count, entered_count, left_count, unwound_count, misread_count};
}

void churn_stop(void)
{
    must_stop = true;
    pthread_join(changer, NULL);
}
