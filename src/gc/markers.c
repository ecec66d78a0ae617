/* Each marker has a small stack of tasks. It puts the older half into the pool when the stack is full, or when another
 * marker wants work. When both are empty it collects shaded objects. */
#include "gc/markers.h"

#include "base/helper_thread.h"
#include "gc/marks.h"
#include "gc/old_space.h"

#include <errno.h>
#include <stdatomic.h>
#include <time.h>

enum {
    STACK_LENGTH = 512,
    BATCH_LENGTH = STACK_LENGTH / 4, /* how many tasks a marker takes at once */
    LARGE_POOL_LENGTH = 1 << 16,
    SLICE_ELEMENTS = 128,
    QUEUE_LENGTH = 16,
    NEAR_BYTES = 512,
    STEPS_PER_REPORT = 1024,
    SHADE_GROUP_BYTES = 1 << GC_SHADE_GROUP_SHIFT,
    MAX_HELPERS = 8,
    HELPER_STACK_BYTES = 256 * GC_KB,
    IDLE_INTERVAL_NS = 20 * 1000 * 1000,
    NAP_NS = 100 * 1000,
};

/* An object that may be unmarked or, if `end` is not 0, some elements of an array that has been marked. */
typedef struct task {
    gc_object *object;
    uint32_t first, end;
} task;

typedef struct marker {
    gc_volume volume; /* marked, and not yet reported */
    size_t count;
    task stack[STACK_LENGTH];
} marker;

/* No thread that a signal can stop takes this lock, so a collection may. */
static struct marking_pool {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_fewer_markers;
    VEC(task) tasks;
    uint32_t marker_count, helper_count;
    uint64_t offer_count; /* rises whenever there may be new work */
    bool has_started_helpers;
    bool (*when_idle)(void);
    size_t group_count; /* unmarked objects lie in the first so many groups of shade bits */
    atomic_size_t next_group, marked_bytes, inert_bytes;
    atomic_bool is_open, is_work_wanted, has_run_dry;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .has_work = PTHREAD_COND_INITIALIZER,
          .has_fewer_markers = PTHREAD_COND_INITIALIZER};

static void offer_work(void)
{
    pool.offer_count++;
    pool.is_work_wanted = false;
    pthread_cond_broadcast(&pool.has_work);
}

/* Moves the oldest tasks to the pool. Once that is large, objects are shaded instead, which takes no memory. */
static __attribute__((noinline)) void give_tasks(marker *m, size_t count)
{
    pthread_mutex_lock(&pool.lock);
    GC_RESERVE(&pool.tasks, pool.tasks.count + count);
    for (const task *t = m->stack; t < m->stack + count; t++) {
        if (t->end || pool.tasks.count < LARGE_POOL_LENGTH)
            pool.tasks.items[pool.tasks.count++] = *t;
        else
            gc_shade(t->object);
    }
    if (pool.is_open && pool.is_work_wanted)
        offer_work();
    pthread_mutex_unlock(&pool.lock);
    m->count -= count;
    memmove(m->stack, m->stack + count, m->count * sizeof(task));
}

GC_INLINE task *push(marker *m, task *top, task t)
{
    if (__builtin_expect(top == m->stack + STACK_LENGTH, false)) {
        m->count = STACK_LENGTH;
        give_tasks(m, STACK_LENGTH / 2);
        top = m->stack + m->count;
    }
    *top = t;
    return top + 1;
}

/* A flag is cleared before the bits that it stands for are read, and the barrier sets them in the other order. */
static void take_shaded_group(marker *m, size_t group)
{
    enum { WORDS_PER_GROUP = SHADE_GROUP_BYTES / GC_BITMAP_WORD_BYTES };
    if (!__atomic_exchange_n(&gc_barrier.shade_groups[group], 0, __ATOMIC_SEQ_CST))
        return;
    for (size_t word = group * WORDS_PER_GROUP; word < (group + 1) * WORDS_PER_GROUP; word++) {
        if (!__atomic_load_n(&gc_barrier.shades[word], __ATOMIC_RELAXED))
            continue;
        uint32_t bits = __atomic_exchange_n(&gc_barrier.shades[word], 0, __ATOMIC_SEQ_CST);
        task *top = m->stack + m->count;
        for (bits &= __atomic_load_n(&gc_heap.starts[word], __ATOMIC_ACQUIRE); bits; bits &= bits - 1)
            top = push(m, top, (task){.object = gc_old_object_at(word, __builtin_ctz(bits))});
        m->count = top - m->stack;
    }
}

/* Goes round the groups from where the last search stopped. It finds nothing only after a whole round. */
static void take_shaded(marker *m)
{
    const uint8_t *flags = gc_barrier.shade_groups;
    size_t origin = pool.next_group;
    const size_t laps[2][2] = {{origin, pool.group_count}, {0, origin}};
    for (size_t lap = 0; lap < COUNT_OF(laps); lap++) {
        const uint8_t *end = flags + laps[lap][1];
        for (const uint8_t *flag = flags + laps[lap][0]; (flag = memchr(flag, 1, end - flag)); flag++) {
            take_shaded_group(m, flag - flags);
            if (m->count >= BATCH_LENGTH) {
                pool.next_group = flag - flags;
                return;
            }
        }
    }
}

static bool take_tasks(marker *m)
{
    pthread_mutex_lock(&pool.lock);
    m->count = gc_min((pool.tasks.count + 1) / 2, BATCH_LENGTH);
    pool.tasks.count -= m->count;
    if (m->count)
        memcpy(m->stack, pool.tasks.items + pool.tasks.count, m->count * sizeof(task));
    pthread_mutex_unlock(&pool.lock);
    if (!m->count)
        take_shaded(m);
    return m->count;
}

/* The top of the stack is passed from function to function, to keep it in a register. */
GC_INLINE task *push_target(marker *m, task *top, gc_object **slot)
{
    gc_object *target = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (!target)
        return top;
    if (gc_is_old(target))
        return push(m, top, (task){.object = target});
    if (gc_is_young(target))
        gc_note_referrer(target);
    return top;
}

GC_INLINE task *push_fields(marker *m, task *top, void *base, const gc_descriptor *descriptor)
{
    const uint32_t *offsets = descriptor->reference_offsets;
    for (size_t count = descriptor->reference_count; count--;)
        top = push_target(m, top, gc_slot_at(base, offsets[count]));
    return top;
}

/* A long range is halved, so that the older half of a stack holds a fair share of the work. */
static task *push_elements(marker *m, task *top, task range)
{
    const gc_descriptor *descriptor = gc_descriptor_of(range.object);
    while (range.end - range.first > SLICE_ELEMENTS) {
        uint32_t middle = range.first + (range.end - range.first) / 2;
        top = push(m, top, (task){range.object, middle, range.end});
        range.end = middle;
    }
    uint8_t *elements = (uint8_t *)range.object + descriptor->base_bytes;
    for (size_t index = range.end; index-- > range.first;)
        top = push_fields(m, top, elements + index * descriptor->element_bytes, descriptor);
    return top;
}

/* Marks that this marker has not yet written, in one word of the bitmap and the next. Neighbouring objects tend to be
 * reached together, and so share an atomic operation. */
typedef struct unwritten_marks {
    size_t word;
    uint64_t bits;
} unwritten_marks;

GC_INLINE void write_marks(const unwritten_marks *marks)
{
    if (marks->bits)
        gc_share_marks(marks->word, marks->bits);
}

/* Two markers may both find an object unmarked. Then both scan it, which does no harm. */
GC_INLINE task *visit(marker *m, task *top, unwritten_marks *marks, gc_object *object)
{
    size_t offset = gc_old_offset(object), word = offset / GC_BITMAP_WORD_BYTES;
    if (gc_is_marked(object) || (word == marks->word && marks->bits & gc_bit_mask(offset)))
        return top;
    const gc_descriptor *descriptor = gc_descriptor_of(object);
    size_t size_bytes = gc_bytes_as(object, descriptor);
    if (size_bytes > GC_BITMAP_WORD_BYTES) {
        gc_mark_object(object, size_bytes, true);
    } else if (word == marks->word) {
        marks->bits |= gc_marks_for(offset, size_bytes);
    } else {
        uint64_t carried = word == marks->word + 1 ? marks->bits >> 32 : 0;
        marks->bits -= carried << 32;
        write_marks(marks);
        *marks = (unwritten_marks){word, carried | gc_marks_for(offset, size_bytes)};
    }
    gc_add_to_volume(&m->volume, descriptor, size_bytes);
    if (__builtin_expect(descriptor->keeper != NULL, false))
        top = push(m, top, (task){.object = descriptor->keeper});
    if (!descriptor->element_bytes)
        return push_fields(m, top, object, descriptor);
    return descriptor->reference_count ? push_elements(m, top, (task){object, 0, (uint32_t)gc_length_of(object)}) : top;
}

/* Does a bounded amount of work. An object that is far from the last waits in a short queue while it is prefetched. */
static void take_steps(marker *m)
{
    gc_object *queue[QUEUE_LENGTH], *object = NULL;
    size_t head = 0, tail = 0;
    unwritten_marks marks = {0};
    task *top = m->stack + m->count;
    for (int steps = 0; steps < STEPS_PER_REPORT && (top != m->stack || head != tail); steps++) {
        if (top == m->stack || tail - head == QUEUE_LENGTH) {
            object = queue[head++ % QUEUE_LENGTH];
        } else if ((--top)->end) {
            top = push_elements(m, top, *top);
            steps += SLICE_ELEMENTS / 8;
            continue;
        } else if ((uintptr_t)top->object - (uintptr_t)object <= NEAR_BYTES) {
            object = top->object;
        } else {
            __builtin_prefetch(top->object);
            __builtin_prefetch(&gc_barrier.marks[gc_old_offset(top->object) / GC_BITMAP_WORD_BYTES]);
            queue[tail++ % QUEUE_LENGTH] = top->object;
            continue;
        }
        top = visit(m, top, &marks, object);
    }
    while (head != tail)
        top = push(m, top, (task){.object = queue[--tail % QUEUE_LENGTH]});
    write_marks(&marks);
    m->count = top - m->stack;
}

static uint64_t deadline_of(gc_marking_limit limit)
{
    return limit.duration_ns == UINT64_MAX ? UINT64_MAX : gc_clock_ns(CLOCK_MONOTONIC) + limit.duration_ns;
}

static bool has_reached(size_t marked_bytes, uint64_t deadline_ns)
{
    return pool.marked_bytes >= marked_bytes ||
           (deadline_ns != UINT64_MAX && gc_clock_ns(CLOCK_MONOTONIC) >= deadline_ns);
}

/* Returns whether it stopped for lack of work. */
static bool mark(size_t marked_bytes, uint64_t deadline_ns, bool is_alone)
{
    marker m;
    m.count = 0;
    while (m.count || take_tasks(&m)) {
        m.volume = (gc_volume){0};
        take_steps(&m);
        pool.marked_bytes += m.volume.bytes;
        pool.inert_bytes += m.volume.inert_bytes;
        if (has_reached(marked_bytes, deadline_ns) || !(is_alone || pool.is_open)) {
            if (m.count)
                give_tasks(&m, m.count);
            return false;
        }
        if (!is_alone && pool.is_work_wanted && m.count > 1)
            give_tasks(&m, m.count / 2);
    }
    return true;
}

/* Call it with the pool's lock, which it releases meanwhile. Returns whether it stopped for lack of work. */
static bool take_turn(size_t marked_bytes, uint64_t deadline_ns)
{
    pool.marker_count++;
    pthread_mutex_unlock(&pool.lock);
    bool lacks_work = mark(marked_bytes, deadline_ns, false);
    pthread_mutex_lock(&pool.lock);
    lacks_work &= !pool.tasks.count;
    if (lacks_work)
        pool.is_work_wanted = true;
    if (--pool.marker_count == 0) {
        pool.has_run_dry |= lacks_work;
        pthread_cond_broadcast(&pool.has_fewer_markers);
    }
    return lacks_work;
}

/* Call it with the pool's lock. Returns false if the time passes without an offer of work. */
static bool await_offer(uint64_t timeout_ns)
{
    enum { NS_PER_SECOND = 1000000000 };
    uint64_t deadline_ns = gc_clock_ns(CLOCK_MONOTONIC) + timeout_ns;
    struct timespec deadline = {(time_t)(deadline_ns / NS_PER_SECOND), (long)(deadline_ns % NS_PER_SECOND)};
    return pthread_cond_clockwait(&pool.has_work, &pool.lock, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT;
}

static void *run_helper(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        uint64_t offer_count = pool.offer_count;
        if (pool.is_open && !take_turn(SIZE_MAX, UINT64_MAX))
            continue;
        for (bool has_chores = true; pool.offer_count == offer_count;) {
            if (!has_chores) {
                pthread_cond_wait(&pool.has_work, &pool.lock);
            } else if (!await_offer(IDLE_INTERVAL_NS)) {
                bool (*when_idle)(void) = pool.when_idle;
                pthread_mutex_unlock(&pool.lock);
                has_chores = when_idle();
                pthread_mutex_lock(&pool.lock);
            }
        }
    }
    return unused;
}

/* Half of the processors are left to the program. */
static void start_helpers(void)
{
    pool.has_started_helpers = true;
    size_t wanted_count = gc_heap.options.is_stressed ? 0 : gc_min(processor_count() / 2, MAX_HELPERS);
    while (pool.helper_count < wanted_count && start_helper_thread(run_helper, HELPER_STACK_BYTES))
        pool.helper_count++;
}

void gc_begin_marking(void)
{
    pool.group_count = align_up(gc_old.frontier, SHADE_GROUP_BYTES) / SHADE_GROUP_BYTES;
    pool.next_group = pool.marked_bytes = pool.inert_bytes = 0;
    *gc_barrier.slow_below = UINTPTR_MAX;
}

void gc_end_marking(void)
{
    *gc_barrier.slow_below = gc_barrier.young_end;
    pool.tasks.count = 0;
    gc_clear_bitmap(gc_heap.referred_bits, gc_heap.young_bytes);
}

void gc_release_markers(bool (*when_idle)(void))
{
    pthread_mutex_lock(&pool.lock);
    pool.when_idle = when_idle;
    pool.is_open = true;
    offer_work();
    pthread_mutex_unlock(&pool.lock);
    if (!pool.has_started_helpers)
        start_helpers();
}

void gc_hold_markers(void)
{
    pthread_mutex_lock(&pool.lock);
    pool.is_open = false;
    while (pool.marker_count)
        pthread_cond_wait(&pool.has_fewer_markers, &pool.lock);
    pool.has_run_dry = false;
    pthread_mutex_unlock(&pool.lock);
}

bool gc_have_markers_run_dry(void)
{
    return pool.has_run_dry;
}

bool gc_has_marking_helpers(void)
{
    return pool.helper_count;
}

gc_volume gc_marked_volume(void)
{
    size_t inert_bytes = pool.inert_bytes;
    return (gc_volume){pool.marked_bytes, inert_bytes};
}

bool gc_mark_alone(gc_marking_limit limit)
{
    return mark(limit.marked_bytes, deadline_of(limit), true);
}

static void help(void *context)
{
    const gc_marking_limit *limit = context;
    uint64_t deadline_ns = deadline_of(*limit);
    pthread_mutex_lock(&pool.lock);
    while (pool.is_open && take_turn(limit->marked_bytes, deadline_ns) && pool.marker_count &&
           !has_reached(limit->marked_bytes, deadline_ns))
        await_offer(NAP_NS);
    if (pool.is_open && pool.tasks.count)
        offer_work();
    pthread_mutex_unlock(&pool.lock);
}

void gc_help_markers(gc_marking_limit limit)
{
    gc_run_blocking(help, &limit);
}

void gc_shade_pending_work(void)
{
    VEC_EACH (t, &pool.tasks) {
        const gc_descriptor *descriptor = gc_descriptor_of(t->object);
        gc_shade(t->object);
        gc_shade_words((uint8_t *)t->object + descriptor->base_bytes + (size_t)t->first * descriptor->element_bytes,
                       (size_t)(t->end - t->first) * descriptor->element_bytes);
    }
}

/* A helper may have been moving the list of tasks, so that is dropped too. */
void gc_forget_markers(void)
{
    memset(&pool, 0, sizeof pool);
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.has_work, NULL);
    pthread_cond_init(&pool.has_fewer_markers, NULL);
}
