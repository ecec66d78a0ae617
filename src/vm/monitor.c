/* Identity hashes and monitors. An object's sync word is one of:
 *
 *     0                                    neither
 *     | owner's id: 24 | depth: 6 | 00 |   a thin lock, entered `depth` more times than once
 *     | hash: 30                  | 01 |
 *     | index: 30                 | 10 |   a monitor record, which holds both
 *
 * Every change is a compare-and-swap, so any thread can inflate a word into a record, even while another owns it.
 * An object keeps its record for life; the records of dead objects are found by their weak handles, and used again. */
#include "vm/monitor.h"

#include "base/hash.h"
#include "vm/forks.h"
#include "vm/portable.h"

#include <stdatomic.h>
#include <sys/single_threaded.h>

enum { TAG_BITS = 2, TAG_MASK = 3, TAG_THIN = 0, TAG_HASH = 1, TAG_RECORD = 2 };
enum { OWNER_SHIFT = 8, DEPTH_UNIT = 1 << TAG_BITS, DEPTH_MASK = (1 << OWNER_SHIFT) - DEPTH_UNIT };
enum { CHUNK_RECORDS = 1024, CHUNK_LIMIT = 1 << 16, SPIN_LIMIT = 40, LONGEST_BACKOFF = 64 };

typedef struct monitor {
    _Atomic uint32_t owner;
    uint32_t entry_count; /* only the owner touches it */
    /* Tells the thread that releases the monitor to wake a sleeper. Waking clears it until that sleeper has retried. */
    _Atomic bool has_sleepers;
    pthread_mutex_t guard; /* protects the fields below */
    vm_wait_queue entering, waiting;
    uint32_t hash;
    gc_handle object; /* 0 while the record is spare */
} monitor;

static pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    monitor *chunks[CHUNK_LIMIT]; /* records never move, so they are found without the lock */
    uint32_t count, next_sweep_count;
    VEC(uint32_t) spare;
} records;
static _Atomic int64_t contention_count;

void vm_lock_monitor_records(void)
{
    pthread_mutex_lock(&records_lock);
}

void vm_unlock_monitor_records(void)
{
    pthread_mutex_unlock(&records_lock);
}

static monitor *record_at(uint32_t index)
{
    return &records.chunks[index / CHUNK_RECORDS][index % CHUNK_RECORDS];
}

static void free_record(uint32_t index)
{
    gc_handle_free(record_at(index)->object);
    record_at(index)->object = 0;
    VEC_PUSH(NULL, &records.spare, index);
}

static uint32_t take_record(void)
{
    if (!records.spare.count && records.count >= records.next_sweep_count) {
        for (uint32_t index = 0; index < records.count; index++)
            if (!gc_handle_target(record_at(index)->object))
                free_record(index);
        /* A sweep that frees little puts the next one off, so the cost for each record stays constant. */
        records.next_sweep_count = records.spare.count > records.count / 4 ? 0 : 2 * records.count + CHUNK_RECORDS;
    }
    if (records.spare.count)
        return VEC_POP(&records.spare);
    if (records.count == CHUNK_RECORDS * CHUNK_LIMIT)
        memory_exhausted();
    if (records.count % CHUNK_RECORDS == 0)
        records.chunks[records.count / CHUNK_RECORDS] = memory_allocate(CHUNK_RECORDS, sizeof(monitor));
    return records.count++;
}

static uint32_t read_word(const gc_object *object)
{
    return __atomic_load_n(&object->sync_word, __ATOMIC_ACQUIRE);
}

static bool swap_word(gc_object *object, uint32_t expected, uint32_t desired)
{
    if (__libc_single_threaded) {
        bool is_expected = object->sync_word == expected;
        if (is_expected)
            object->sync_word = desired;
        return is_expected;
    }
    return __atomic_compare_exchange_n(&object->sync_word, &expected, desired, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}

static monitor *inflate(gc_object *object)
{
    uint32_t word = read_word(object);
    if ((word & TAG_MASK) == TAG_RECORD)
        return record_at(word >> TAG_BITS);

    pthread_mutex_lock(&records_lock);
    uint32_t index = take_record();
    gc_handle handle = gc_handle_new(object, GC_WEAK_TRACK_RESURRECTION);
    for (;;) {
        word = read_word(object);
        bool is_locked = word && (word & TAG_MASK) == TAG_THIN;
        *record_at(index) = (monitor){
            .guard = PTHREAD_MUTEX_INITIALIZER,
            .owner = is_locked ? word >> OWNER_SHIFT : 0,
            .entry_count = is_locked ? (word & DEPTH_MASK) / DEPTH_UNIT + 1 : 0,
            .hash = (word & TAG_MASK) == TAG_HASH ? word >> TAG_BITS : 0,
            .object = handle,
        };
        if ((word & TAG_MASK) == TAG_RECORD) {
            free_record(index);
            break;
        }
        if (swap_word(object, word, index << TAG_BITS | TAG_RECORD))
            break;
    }
    pthread_mutex_unlock(&records_lock);
    return record_at(read_word(object) >> TAG_BITS);
}

/* Hashes follow the same sequence in every run, so that a program which orders by hash is reproducible. */
static uint32_t new_hash(void)
{
    uint32_t hash = hash_mix(vm_this_thread->id, ++vm_this_thread->hash_count) >> TAG_BITS;
    return hash ? hash : 1;
}

int32_t vm_identity_hash(gc_object *object)
{
    if (!object)
        return 0;
    if (!read_word(object))
        swap_word(object, 0, new_hash() << TAG_BITS | TAG_HASH);
    uint32_t word = read_word(object);
    if ((word & TAG_MASK) == TAG_HASH)
        return (int32_t)(word >> TAG_BITS);

    monitor *record = inflate(object);
    pthread_mutex_lock(&record->guard);
    if (!record->hash)
        record->hash = new_hash();
    uint32_t hash = record->hash;
    pthread_mutex_unlock(&record->guard);
    return (int32_t)hash;
}

static void require_object(const gc_object *object)
{
    if (!object)
        vm_throw_default("System.ArgumentNullException");
}

static uint32_t own_thin_word(void)
{
    return vm_this_thread->id << OWNER_SHIFT;
}

static bool is_own_thin_lock(uint32_t word)
{
    return (word & ~(uint32_t)DEPTH_MASK) == own_thin_word();
}

static bool try_acquire(monitor *record, uint32_t entry_count)
{
    uint32_t owner = record->owner;
    if (owner != vm_this_thread->id &&
        (owner || !atomic_compare_exchange_strong(&record->owner, &owner, vm_this_thread->id)))
        return false;
    record->entry_count += entry_count;
    return true;
}

/* Each attempt takes the cache line from the owner, so the attempts back off exponentially. */
static bool acquire_by_spinning(monitor *record, bool may_wait)
{
    for (int backoff = 8; !try_acquire(record, 1); backoff *= 2) {
        if (!may_wait || backoff > LONGEST_BACKOFF)
            return false;
        for (int i = 0; i < backoff; i++)
            __builtin_ia32_pause();
    }
    return true;
}

/* acquire and wake_sleeper need the record's guard held. */

static vm_wake_reason acquire(monitor *record, uint32_t entry_count, vm_deadline deadline)
{
    vm_wake_reason reason = VM_UNPARKED;
    while (reason == VM_UNPARKED) {
        record->has_sleepers = true;
        if (try_acquire(record, entry_count))
            break;
        reason = vm_wait_in(&record->entering, &record->guard, deadline);
    }
    record->has_sleepers = record->entering.first != NULL;
    return reason;
}

static void wake_sleeper(monitor *record)
{
    record->has_sleepers = false;
    vm_wake_one(&record->entering);
}

/* Returns whether a thread must be woken. */
static bool release(monitor *record)
{
    record->entry_count = 0;
    record->owner = 0;
    return record->has_sleepers;
}

/* Unlocks the guard, and throws if the wait was interrupted. The read keeps the object alive until here; otherwise its
 * record could be reused while a thread waits in it. */
static bool finish_waiting(const gc_object *object, monitor *record, vm_wake_reason reason)
{
    pthread_mutex_unlock(&record->guard);
    (void)read_word(object);
    if (reason == VM_INTERRUPTED)
        vm_throw_interrupted();
    return reason == VM_UNPARKED;
}

bool vm_monitor_try_enter(gc_object *object, int32_t timeout_ms)
{
    require_object(object);
    for (int spins = 0; spins < SPIN_LIMIT; spins++) {
        uint32_t word = read_word(object);
        bool is_own = is_own_thin_lock(word);
        if ((word & TAG_MASK) != TAG_THIN || (is_own && (word & DEPTH_MASK) == DEPTH_MASK))
            break;
        if ((!word || is_own) && swap_word(object, word, word ? word + DEPTH_UNIT : own_thin_word()))
            return true;
        if (word && !is_own && !timeout_ms)
            return false;
        __builtin_ia32_pause();
    }
    monitor *record = inflate(object);
    if (acquire_by_spinning(record, timeout_ms != 0))
        return true;
    if (timeout_ms)
        contention_count++;
    pthread_mutex_lock(&record->guard);
    return finish_waiting(object, record, acquire(record, 1, vm_deadline_after(timeout_ms)));
}

int64_t vm_monitor_contention_count(void)
{
    return contention_count;
}

void vm_monitor_enter(gc_object *object)
{
    if (!object || read_word(object) || !swap_word(object, 0, own_thin_word()))
        vm_monitor_try_enter(object, VM_FOREVER);
}

static monitor *owned_record(gc_object *object)
{
    monitor *record = inflate(object);
    if (record->owner != vm_this_thread->id)
        vm_throw_default("System.Threading.SynchronizationLockException");
    return record;
}

void vm_monitor_exit(gc_object *object)
{
    require_object(object);
    uint32_t word = read_word(object);
    if (is_own_thin_lock(word) && swap_word(object, word, word & DEPTH_MASK ? word - DEPTH_UNIT : 0))
        return;
    monitor *record = owned_record(object);
    if (--record->entry_count || !release(record))
        return;
    pthread_mutex_lock(&record->guard);
    wake_sleeper(record);
    finish_waiting(object, record, VM_UNPARKED);
}

bool vm_monitor_is_owned(gc_object *object)
{
    require_object(object);
    uint32_t word = read_word(object);
    if ((word & TAG_MASK) != TAG_RECORD)
        return is_own_thin_lock(word);
    return record_at(word >> TAG_BITS)->owner == vm_this_thread->id;
}

bool vm_monitor_wait(gc_object *object, int32_t timeout_ms)
{
    require_object(object);
    monitor *record = owned_record(object);
    uint32_t entry_count = record->entry_count;
    pthread_mutex_lock(&record->guard);
    if (release(record))
        wake_sleeper(record);
    vm_wake_reason reason = vm_wait_in(&record->waiting, &record->guard, vm_deadline_after(timeout_ms));
    /* However the wait ended, the monitor is reacquired before returning or throwing. */
    while (acquire(record, entry_count, VM_FOREVER) == VM_INTERRUPTED)
        reason = VM_INTERRUPTED;
    return finish_waiting(object, record, reason);
}

static void pulse(gc_object *object, bool wakes_all)
{
    require_object(object);
    /* Waiting inflates the lock, so a thin lock has no waiters. */
    if (is_own_thin_lock(read_word(object)))
        return;
    monitor *record = owned_record(object);
    pthread_mutex_lock(&record->guard);
    if (wakes_all)
        vm_wake_all(&record->waiting);
    else
        vm_wake_one(&record->waiting);
    finish_waiting(object, record, VM_UNPARKED);
}

void vm_monitor_pulse(gc_object *object)
{
    pulse(object, false);
}

void vm_monitor_pulse_all(gc_object *object)
{
    pulse(object, true);
}
