/* The collector's interface: what the runtime tells it, what it offers, and what compiled code inlines. Calls to and
 * from foreign code are in gc/transitions.h.
 *
 * The heap is scanned precisely, by the layout in each object's type descriptor. Stacks and registers are scanned
 * conservatively, and an object that one of their words points at or into does not move. So C code and compiled code
 * keep references and interior pointers in plain locals. Any allocation can collect. There is one heap a process. */
#ifndef ILK_GC_GC_H
#define ILK_GC_GC_H

#include "base/enums.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The header is eight bytes on both architectures: descriptors lie below 2 GB, which leaves room for a lock or hash.
 * Objects are aligned to eight bytes. */
typedef struct gc_object {
    uint32_t descriptor; /* the address of a struct that begins with a gc_descriptor */
    uint32_t sync_word;  /* belongs to the runtime; zero at first, and kept when the object moves */
} gc_object;

/* The common start of arrays and strings. */
typedef struct gc_sequence {
    gc_object header;
    int32_t length;
} gc_sequence;

typedef struct gc_descriptor {
    uint8_t class_library[64]; /* left to the class-library binding */
    /* An object takes base_bytes + length * element_bytes, rounded up to eight. */
    uint32_t base_bytes;
    uint32_t element_bytes; /* 0 unless the object is a gc_sequence */
    /* Where the references lie, in ascending order: byte offsets from the object's start or, in a sequence, from
     * the start of each element. A sequence's first element with references is at base_bytes. */
    const uint32_t *reference_offsets;
    uint32_t reference_count;
    /* NULL, or an immovable object that each object of this type keeps alive, as if by one more field. Once a keeper's
     * GC_WEAK_TRACK_RESURRECTION handles are clear, the collector never reads such a descriptor again, even for a dead
     * object, so that it may be freed. */
    gc_object *keeper;
} gc_descriptor;

/* A thread-local allocation buffer. Compiled code allocates by writing the header (and length) at `cursor`, which is
 * zeroed memory, and only then advancing `cursor`, provided that it would not pass `limit`. A thread may be stopped at
 * any point of that. */
typedef struct gc_allocation_buffer {
    uint8_t *cursor;
    uint8_t *limit;
} gc_allocation_buffer;

extern _Thread_local gc_allocation_buffer gc_thread_buffer __attribute__((tls_model("initial-exec")));

/* The write barrier. After storing a reference at `slot`, compiled code does:
 *
 *     if (slot >= young_end && value < *slow_below) {
 *         if (value is young && slot is old) {
 *             cards[(slot - old_start) >> GC_CARD_SHIFT] = 1;
 *             card_groups[(slot - old_start) >> GC_CARD_GROUP_SHIFT] = 1;
 *         } else if (value is old && its bit in `marks` is clear) {          this is called shading it
 *             atomically set its bit in `shades`
 *             shade_groups[(value - old_start) >> GC_SHADE_GROUP_SHIFT] = 1;
 *         }
 *     }
 *
 * *slow_below is young_end, except while old space is being marked beside the program, when it is the highest address.
 * Both young_end and slow_below are below 2 GB, so the first two tests take one instruction each. The thread may be
 * stopped anywhere in this, so `value` and either `slot` or its object must stay in registers until the last store.
 *
 * The invariant: a field of an old object that points at a young one is on a dirty card, unless that one is anchored.
 * And during a marking, no marked object points at an old one that is neither marked, shaded nor in a marker's hands.
 * Stacks, statics, handles and young objects have no barrier. So the marking ends only in a pause that has emptied the
 * nursery, shaded what all those point at, and then found nothing left to mark. By the invariant, whatever is still
 * unmarked cannot be reached. The races, on processors that keep each thread's stores in order:
 *
 * - A marking begins between a store and its test. It begins in a pause, so if the test saw no marking, the store came
 *   before any marker read the slot.
 * - A marker reads a slot while it is stored to. If it sees the old value, that lives a cycle longer. The new one is
 *   shaded whatever the state of the slot's object, so the barrier needs no fence.
 * - A thread is stopped between a store and the end of its barrier. The pause shades the value from its register. For
 *   gc_move_references it shades the whole piece that is being written.
 * - That thread resumes and shades the value after the marking has ended. The next marking ignores the bit unless an
 *   object starts there. It begins only after the sweep, so such an object has no dangling field, and merely lives on.
 * - A marker takes shade bits while the barrier sets one. The barrier sets the bit and then the group, and a marker
 *   clears the group and then the bits, so at worst a group is set for nothing.
 * - Threads mark neighbouring objects. Every change to `marks` during a marking is atomic.
 * - A young collection promotes an object while markers run. Its memory is marked before any pointer to it is stored,
 *   and the collection shades its fields. So markers never read a new object, and since they also never follow a young
 *   pointer, and no old object moves or is freed until they are at rest, all that they read is whole.
 * - The program reads a weak handle to an unmarked object. It can keep that only where the barrier or the last pause
 *   will see it, and weak handles are cleared in that same pause.
 * - A marker holds work when a pause would end the marking. The pause first waits for each to put its work back, and a
 *   thread that helps to mark is never stopped by a signal meanwhile. */
enum { GC_CARD_SHIFT = 7, GC_CARD_GROUP_SHIFT = 14, GC_SHADE_GROUP_SHIFT = 14 };

/* None of these change after gc_start. The bitmaps have a bit for each eight bytes of old space. */
typedef struct gc_barrier_layout {
    uintptr_t young_start, young_end;
    uintptr_t old_start, old_bytes;
    uint8_t *cards, *card_groups;
    volatile uintptr_t *slow_below;
    uint32_t *marks, *shades;
    uint8_t *shade_groups;
} gc_barrier_layout;

extern gc_barrier_layout gc_barrier;

typedef struct gc_options {
    bool is_stressed;                  /* collect at every allocation, and check the heap */
    void (*on_finalizers_ready)(void); /* called after a collection, with the world running; may be NULL */
} gc_options;

void gc_start(const gc_options *options);
/* At first the heap may grow to three quarters of the memory of the machine or of the control group. This sets another
 * limit, as far as the address space that is reserved allows. Returns false if the heap is already bigger. */
bool gc_limit_heap(uint64_t size_bytes);

/* Lets memory outside the heap keep an object alive. A full collection passes `find` each word of the stacks and
 * registers, instruction pointers included, that does not point into the heap, and treats the target of the handle that
 * it returns, if any, as a root. `find` runs while the world is stopped. */
void gc_set_keeper_finder(uint32_t (*find)(const void *address));

/* A thread attaches before it touches the heap. Its stack is scanned up to `stack_base`. Other threads stop it with a
 * signal, at any instruction, so the runtime's blocking calls need no transition but must expect EINTR. A handler that
 * runs on an alternate signal stack holds the stop off until it returns, so it must not allocate or wait for a
 * thread. */
void gc_attach_thread(const void *stack_base);
void gc_detach_thread(void);
/* Gives the bounds of the thread's own stack, so that a callback on another stack can be recognised. A thread must call
 * this before foreign code can call back on it. */
void gc_set_stack(const void *floor, const void *base);
/* Runs `wait` as if it were foreign code, so that a collection need not wake the thread. `wait` must neither touch the
 * heap nor throw. */
void gc_run_blocking(void (*wait)(void *context), void *context);
/* pthread_cond_wait, under gc_run_blocking. */
void gc_wait_for_condition(pthread_cond_t *condition, pthread_mutex_t *mutex);

/* Call this before foreign code is given an address in the heap. It pins the object, and keeps it alive, for as long as
 * the thread's own stack or registers point at or into it. */
void gc_lend(const void *address);
/* Like gc_lend, but also pins the objects that the object's fields refer to. */
void gc_lend_with_referents(gc_object *object);
/* Lends every object that the thread's own stack and registers point at now. */
void gc_lend_locals(void);

/* Call these before and after a fork. In the child, only the calling thread is attached. */
void gc_before_fork(void);
void gc_after_fork(bool is_child);

/* These return a zeroed object with its header (and length) set, or NULL when memory is used up. */
gc_object *gc_allocate(const gc_descriptor *descriptor);
gc_sequence *gc_allocate_sequence(const gc_descriptor *descriptor, int32_t length);
/* Like either of those, for an object that is old from the start and never moves. */
gc_sequence *gc_allocate_immovable(const gc_descriptor *descriptor, int32_t length);
/* An immortal object is never moved or freed, and is a root. It is for literals, type
 * objects and the like. */
gc_object *gc_allocate_immortal(const gc_descriptor *descriptor, int32_t length);
bool gc_is_immortal(const gc_object *object);
/* Allocates zeroed immortal memory without a header, aligned to eight bytes, for static fields. Stores into it need no
 * write barrier. `reference_offsets` must last. */
void *gc_allocate_roots(size_t size_bytes, const uint32_t *reference_offsets, uint32_t reference_count);

size_t gc_object_bytes(const gc_object *object);

/* Stores a reference, with the write barrier. The slot may be anywhere: in an object, a static, a stack or native
 * memory. */
void gc_store(gc_object **slot, gc_object *value);
/* A memmove for memory that holds references: it never tears one, and applies the write barrier. The size must be a
 * whole number of words. */
void gc_move_references(void *destination, const void *source, size_t size_bytes);

typedef enum gc_generation { GC_YOUNG, GC_OLD } gc_generation;
ASSERT_CONSECUTIVE(GC_YOUNG, GC_OLD); /* they index arrays */

void gc_collect(gc_generation oldest);
/* Collects both generations too, but if the heap is big it only begins to, and the rest happens beside the program. If
 * such a marking is under way already, it finishes that instead. */
void gc_begin_collection(void);
/* Like gc_collect(GC_OLD), but also compacts what it can, and gives all spare memory back to the system. */
void gc_collect_thoroughly(void);
/* Zeroes the stack just below the caller's frame. Finished calls leave addresses there, which the conservative scan
 * would find in the uninitialised slots of later frames. */
void gc_wipe_dead_stack(void);
/* The generation as a program sees it: an object that has survived a collection is old, even if it is still pinned in
 * the nursery. */
gc_generation gc_generation_of(const gc_object *object);

/* What one collection found. The arrays are by gc_generation. */
typedef struct gc_report {
    gc_generation oldest;
    uint64_t number; /* counts collections of both kinds, from 1 */
    uint64_t pause_ns;
    size_t bytes_before[2], bytes_after[2];
    size_t promoted_bytes, hole_bytes, committed_bytes;
    uint32_t pinned_count, finalizable_count;
    bool is_concurrent; /* it ended a marking that ran beside the program */
} gc_report;

typedef struct gc_statistics {
    uint64_t collections[2]; /* by gc_generation; a full collection counts in both */
    uint64_t allocated_bytes, used_bytes;
    uint64_t pause_ns;
    size_t budget_bytes[2];                       /* what each generation may be given between two of its collections */
    size_t limit_bytes;                           /* the heap cannot grow beyond this */
    gc_report latest[2];                          /* by gc_generation */
    gc_report latest_blocking, latest_concurrent; /* of the two kinds of full collection */
} gc_statistics;

gc_statistics gc_read_statistics(void);
/* How much the calling thread has allocated. */
uint64_t gc_thread_allocated_bytes(void);

/* Collects, and then lets the program allocate `size_bytes` before the next collection that it does not ask for.
 * Returns false if the heap has no room for that. */
bool gc_postpone_collections(size_t size_bytes);

/* The first four are in the order of System.Runtime.InteropServices.GCHandleType. A dependent handle is weak, tracks
 * resurrection, and keeps a second object alive for as long as its target lives. */
typedef enum gc_handle_kind { GC_WEAK, GC_WEAK_TRACK_RESURRECTION, GC_STRONG, GC_PINNED, GC_DEPENDENT } gc_handle_kind;
ASSERT_CONSECUTIVE(GC_WEAK, GC_WEAK_TRACK_RESURRECTION, GC_STRONG, GC_PINNED);

/* Only the collector knows what the number means. A binding chooses what its library sees in a GCHandle. */
typedef uint32_t gc_handle; /* a positive int32; 0 is no handle */

gc_handle gc_handle_new(gc_object *target, gc_handle_kind kind);
gc_handle gc_handle_try_new(gc_object *target, gc_handle_kind kind); /* 0 if there is no memory for it */
gc_object *gc_handle_target(gc_handle handle);
gc_handle_kind gc_handle_kind_of(gc_handle handle);
void gc_handle_set(gc_handle handle, gc_object *target);
void gc_handle_free(gc_handle handle);
/* Sets the target if it is `expected`, and returns what it was. */
gc_object *gc_handle_compare_exchange(gc_handle handle, gc_object *target, const gc_object *expected);
/* The second object of a GC_DEPENDENT handle. */
gc_object *gc_handle_dependent(gc_handle handle);
void gc_handle_set_dependent(gc_handle handle, gc_object *dependent);

/* Where a handle keeps its target, which may be read there. The address is aligned to a word, and never changes. */
gc_object *const *gc_handle_slot(gc_handle handle);
/* The reverse; 0 if that handle has been freed. */
gc_handle gc_handle_at(gc_object *const *slot);

/* Once unreachable, a registered object is kept alive and queued for gc_next_finalizable. While the queue is
 * very long, registering waits a moment for it to move. */
void gc_register_finalizer(gc_object *object);
void gc_suppress_finalizer(gc_object *object);
/* At exit, queues the registered objects that `is_chosen` accepts, even reachable ones. Returns whether the queue holds
 * anything. */
bool gc_queue_for_exit(bool (*is_chosen)(const gc_object *object));
gc_object *gc_next_finalizable(void); /* NULL when the queue is empty */
bool gc_is_finalizing_thread(void);   /* whether this thread has ever called gc_next_finalizable */

/* `pairs` is an array of {key, value} whose descriptor lists no references. A value lives as long as its key;
 * a dead key is overwritten with the immortal `tombstone`, and its value with NULL. */
void gc_register_ephemerons(gc_sequence *pairs, gc_object *tombstone);

#endif
