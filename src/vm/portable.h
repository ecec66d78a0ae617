/* What the files of the runtime's portable half share. */
#ifndef ILK_VM_PORTABLE_H
#define ILK_VM_PORTABLE_H

#include "base/vec.h"
#include "vm/objects.h"
#include "vm/polls.h"
#include "vm/vm.h"

#include <semaphore.h>

extern vm_binding vm_library;

enum { VM_UTF8_BYTES_PER_CHAR = 3 }; /* at most */

typedef struct vm_type vm_type;
typedef struct vm_callbacks vm_callbacks;

struct vm_type {
    uint8_t *statics;
    const rt_descriptor *_Atomic szarray; /* the array of this type, cached */
    /* See thread_statics.c. */
    uint32_t thread_statics_index;  /* from 1 */
    uint32_t thread_statics_number; /* tells apart the types that have had that index */
    VEC(void *) spare_thread_statics;
    /* See type_initializer.c. */
    const vm_thread *initializing_thread;
    gc_handle failure;

    jit_c_function multicast_invoker; /* only for a delegate type, as is `callbacks` */
    vm_callbacks *_Atomic callbacks;
    const struct conversion *_Atomic conversion; /* see marshal/conversions.h */
    jit_c_function finalizer;
    uint32_t flag_offset, value_offset; /* in a Nullable<T> */
};

typedef void vm_invoker(jit_c_function entry, void *self, void *const *arguments, void *result);

/* A method's stubs, each made on demand under the world's lock. */
typedef struct vm_stubs {
    vm_invoker *_Atomic invoker;
    jit_c_function entry;        /* set with `invoker` */
    jit_c_function open_invoker; /* for a delegate that ignores its target */
    jit_c_function c_entry;      /* for a method marked [UnmanagedCallersOnly] */
} vm_stubs;

vm_stubs *vm_stubs_of(rt_method *method);

typedef struct vm_thread_block {
    uint8_t *bytes;
    uint32_t number; /* the thread_statics_number of its type */

} vm_thread_block;

typedef struct vm_waiter {
    vm_thread *thread;
    struct vm_waiter *previous, *next;
    bool is_chosen;
    uintptr_t event; /* see vm_wait_delegation */
} vm_waiter;

/* See polls.c. */
typedef struct vm_thread_control {
    _Atomic uintptr_t *stack_limit; /* the thread's thread-local limit; NULL unless it is running */
    _Atomic bool is_abort_requested;
    gc_handle abort_reason;
    _Atomic vm_suspension suspension;
    _Atomic bool has_noticed; /* it has seen the latest request to abort or suspend */
    clockid_t processor_clock;
    /* Only the thread itself uses these. */
    void *stack_end;
    size_t stack_bytes;
    bool is_overflowing;
} vm_thread_control;

struct vm_thread {
    uint32_t id;
    uint32_t hash_count;                /* how many identity hashes it has made */
    VEC(vm_thread_block) statics;       /* by thread_statics_index */
    const vm_type *awaited_initializer; /* see type_initializer.c */

    vm_waiter waiter;
    gc_handle wait_failure; /* what a delegated wait has thrown */
    sem_t permits;
    _Atomic bool is_interrupted;
    bool is_woken_by_abort;
    _Atomic vm_thread_state state;
    vm_thread_control control;

    _Atomic uint32_t reference_count;
    /* These change under the lock in threads.c. */
    _Atomic bool is_background;
    vm_wait_queue joiners;

    void (*run)(gc_object *argument);
    gc_handle argument;
};

extern _Thread_local vm_thread *vm_this_thread __attribute__((tls_model("initial-exec")));

/* Tells polls.c of an assembly that rt_assembly_at does not list. */
void vm_note_unlisted_assembly(const rt_assembly *assembly);

/* A thread calls these only for itself. */
void vm_start_control(vm_thread *thread);
void vm_end_control(vm_thread *thread);
void vm_stay_while_suspended(void);
bool vm_is_own_abort(const gc_object *exception);

/* Allocates a zeroed block of static fields, which lasts as long as the unit. */
void *vm_allocate_statics(rt_unit *unit, const rt_layout *layout);
void vm_release_thread_statics(vm_thread *thread);
/* The collector calls this when it has queued objects for finalization. */
void vm_request_finalization(void);

/* The marshalling body of a method with an ImplMap row. */
const rt_body *vm_import_body(rt_method *method);
const rt_body *vm_variadic_import_body(rt_method *import, const rt_signature *signature);

/* The body of a method marked [UnsafeAccessor]. `attribute_row` is that attribute's CustomAttribute row. */
const rt_body *vm_accessor_body(rt_method *method, uint32_t attribute_row);

/* A field of an object, by its offset. */
#define VM_FIELD(type, object, offset) (*(type *)((uint8_t *)(object) + (offset)))

#endif
