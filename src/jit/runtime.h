/* What the JIT needs from the runtime that it compiles for. Any thread may call these functions, with no lock held.
 *
 * Managed code and the C functions that it calls share one convention, which for scalars is the platform's. A struct of
 * up to four scalar fields (nested structs flattened, no explicit layout) is passed as those fields, one argument each,
 * and is returned as those fields if they fit the result registers. Any other struct is passed as a pointer to a copy,
 * and returned through a pointer that comes as the last argument. See abi/managed.h. */
#ifndef ILK_JIT_RUNTIME_H
#define ILK_JIT_RUNTIME_H

#include "base/enums.h"
#include "jit/intrinsics.h"
#include "jit/library.h"
#include "jit/objects.h"
#include "jit/probes.h"

/* Stands for a C function of any signature. */
typedef void (*jit_c_function)(void);

/* How a method is implemented: by IL, by a C function, or only as an intrinsic. */
typedef struct jit_implementation {
    const rt_body *body;
    jit_c_function function;
    jit_intrinsic intrinsic;
    /* A constructor that makes its own object, as String's do: newobj calls this static method instead. */
    rt_method *factory;
    union {
        const rt_field *singleton;        /* JIT_STABLE_RESULT: the static field that holds the singleton */
        intptr_t constant;                /* JIT_CONSTANT */
        jit_instruction instruction;      /* JIT_INSTRUCTION */
        bool (*type_test)(rt_type *type); /* JIT_TYPE_TEST: the answer for a type that is not open */
    };
    bool passes_method; /* `function` takes the rt_method as one more argument, after all others */
    /* The method takes the hidden argument as a parameter. An invoker gets the delegate as its first parameter, in
     * place of the target; a callback for C gets the delegate's handle as its last. */
    bool takes_delegate;
    bool inspects_caller; /* it walks the stack, so its callers are not inlined */
    bool is_hidden;       /* a stub, which stack traces leave out */
} jit_implementation;

/* A delegate's Invoke calls the code whose address is at `invoker_offset`, with the object at `target_offset` as the
 * first argument. */
typedef struct jit_delegate_layout {
    uint32_t target_offset, invoker_offset;
} jit_delegate_layout;

/* The words that a delegate's constructor stores besides the target, so that the JIT can store them inline. */
enum { JIT_DELEGATE_WORD_LIMIT = 4 };

typedef struct jit_delegate_plan {
    struct {
        uint32_t offset;
        uintptr_t value;
    } words[JIT_DELEGATE_WORD_LIMIT];
    uint32_t word_count;
    bool needs_target; /* a null target is an ArgumentException */
    gc_object *keeper; /* of an unloadable method; then only the runtime's helper can carry the plan out */
} jit_delegate_plan;

static inline void jit_plan_delegate_word(jit_delegate_plan *plan, uint32_t offset, uintptr_t value)
{
    plan->words[plan->word_count].offset = offset;
    plan->words[plan->word_count++].value = value;
}

/* The exceptions that compiled code raises by itself. */
typedef enum jit_fault {
    JIT_NULL_REFERENCE,
    JIT_INDEX_OUT_OF_RANGE,
    JIT_OVERFLOW,
    JIT_DIVIDE_BY_ZERO,
    JIT_NOT_FINITE,
    JIT_INVALID_CAST,
    JIT_ARRAY_TYPE_MISMATCH,
    JIT_NULL_DELEGATE_TARGET,
    JIT_ARGUMENT_OUT_OF_RANGE,
    JIT_FAULT_COUNT
} jit_fault;

/* The C functions that compiled code calls. Each comment gives the result, if any, and the parameters. */
typedef enum jit_helper {
    JIT_NEW_OBJECT,         /* object (descriptor) */
    JIT_NEW_SZARRAY,        /* array (descriptor, native int length) */
    JIT_NEW_ARRAY,          /* array (descriptor, int32 *arguments, uint32 count) */
    JIT_INSTANCE_OR_NULL,   /* object (object, descriptor) */
    JIT_FAIL_CAST,          /* never (object, descriptor) */
    JIT_CHECK_UNBOX,        /* (object, descriptor) */
    JIT_CHECK_ELEMENT,      /* (array, object) */
    JIT_INITIALIZE_TYPE,    /* (descriptor) */
    JIT_THREAD_STATICS,     /* address (descriptor) */
    JIT_CONSTRUCT_DELEGATE, /* (delegate, object, entry) */
    JIT_FIND_OVERRIDE,      /* entry (object, rt_method *) */
    JIT_TYPE_OBJECT,        /* object (descriptor): its System.Type */
    JIT_TYPE_HANDLE,        /* jit_member_handle (the type's word in a TypedReference) */
    JIT_MOVE_BYTES,         /* (to, from, size) */
    JIT_MOVE_REFERENCES,    /* (to, from, size) */
    JIT_FILL_BYTES,         /* (to, int32, size) */
    JIT_CHECK_EMPTY,        /* (size), of a block at a null address: throws unless it is 0 */
    JIT_REMAINDER,          /* float64 (float64, float64) */
    JIT_DENY_ACCESS,        /* (rt_body *, uint32 token): throws */
    JIT_POLL,               /* (): may throw */
    JIT_THROW,              /* never (object) */
    JIT_RETHROW,            /* never (object) */
    JIT_RESUME_UNWINDING,   /* never (jit_landing *), at the end of a finally or fault handler */
    JIT_END_FILTER,         /* never (int32 verdict) */
    JIT_ENTER_FROM_C,       /* (gc_entry *), as a callback starts */
    JIT_LEAVE_TO_C,         /* (gc_entry *), as it returns */
    JIT_ENTER_LOOP,         /* entry (rt_method *, uint32 il_offset): optimised code for the loop that starts there */

    /* Only a 32-bit target calls the helpers from here on: see vm/int64.h. */
    JIT_DIVIDE_INT64,
    JIT_DIVIDE_UINT64,
    JIT_REMAINDER_INT64,
    JIT_REMAINDER_UINT64,
    JIT_MULTIPLY_INT64,
    JIT_MULTIPLY_UINT64,
    JIT_INT64_TO_FLOAT32,
    JIT_INT64_TO_FLOAT64,
    JIT_FLOAT64_TO_INT64,
    JIT_COMPARE_EXCHANGE_INT64,
    JIT_EXCHANGE_INT64,
    JIT_FETCH_ADD_INT64,
    JIT_LOAD_INT64,
    JIT_STORE_INT64,
    JIT_HELPER_COUNT
} jit_helper;

/* These helpers write no memory, and the importer tests for them as a range. */
ASSERT_CONSECUTIVE(JIT_DIVIDE_INT64, JIT_DIVIDE_UINT64, JIT_REMAINDER_INT64, JIT_REMAINDER_UINT64, JIT_MULTIPLY_INT64,
                   JIT_MULTIPLY_UINT64, JIT_INT64_TO_FLOAT32, JIT_INT64_TO_FLOAT64, JIT_FLOAT64_TO_INT64);

/* What the unwinder leaves in a frame before it enters one of its handlers or filters. */
typedef struct jit_landing {
    gc_object *exception;
    /* With `target_clause`, the handler that unwinding resumes towards after a finally or fault. */
    uintptr_t target_frame;
    const void *target_clause;
} jit_landing;

/* A virtual call goes to the address at `table_offset` in the receiver's descriptor. Where `selector` is not 0, it is
 * the hidden argument, with which the stub at that address tells apart the methods that share the entry. */
typedef struct jit_virtual_call {
    uint32_t table_offset, selector;
} jit_virtual_call;

/* A tail call may need more stack for its arguments than its caller was given. The first such call goes through a
 * stub that makes at least this much room; later ones find that stub as their return address, and use the room again
 * if it is large enough. */
enum { JIT_TAIL_ROOM_BYTES = 512 };

/* Where a method polls. A poll compares the frame's address with the thread's stack limit, and calls JIT_POLL if it
 * lies below. */
typedef enum jit_polls {
    JIT_NO_POLLS,
    JIT_POLLS_ON_ENTRY,
    JIT_POLLS_THROUGHOUT, /* also in each iteration of a loop, and after each handler */
} jit_polls;

/* Machine code that all methods share: see x86/stubs.h. */
typedef struct jit_shared_code {
    const uint8_t *remember_slot, *raise_fault, *handle_alerts;
    const uint8_t *grown_hot; /* a binder stub for a method that has just become hot; its key is the jit_record */
    const uint8_t *tail_call_frame, *tail_call_frame_return;
} jit_shared_code;

/* The runtime's services. A function that fails returns NULL or false, and sets rt_last_error. */
typedef struct jit_runtime {
    rt_world *world;
    jit_library library;
    bool allocates_by_helper; /* always, so that a profiler sees each object */
    const jit_implementation *(*implementation_of)(rt_method *method);
    rt_descriptor *(*descriptor)(rt_type *type);
    void *(*static_address)(const rt_field *field);
    /* The address, in the calling thread, of the thread-local pointer to a type's thread statics; or NULL if the type
     * has no such pointer. The pointer is null until JIT_THREAD_STATICS has been called on that thread. */
    void *const *(*thread_statics_cell)(rt_descriptor *descriptor);
    void *const *(*stack_limit_cell)(void); /* the address of the calling thread's stack limit */
    jit_polls (*polls_of)(const rt_method *method);
    rt_string *(*literal)(const rt_body *body, uint32_t token);
    gc_object *(*type_object)(rt_type *type);
    rt_type *(*type_in_object)(const gc_object *object);
    jit_delegate_layout (*delegate_layout)(void);
    bool (*plan_delegate)(rt_type *delegate_type, rt_method *target, jit_delegate_plan *plan);
    jit_c_function (*entry)(rt_method *method);
    jit_c_function (*pointer_to)(rt_method *method); /* what ldftn gives: its entry, unless only C may call it */
    /* The static method that marshals for an unmanaged calli, and takes the pointer last; NULL if none is needed. */
    rt_method *(*marshalling_stub)(const rt_body *caller, const rt_signature *signature);
    /* The method that has this entry, or NULL. `*is_boxed` says whether the entry expects `this` to be a box. */
    rt_method *(*method_at_entry)(jit_c_function entry, bool *is_boxed);
    bool (*virtual_call)(rt_method *declared, jit_virtual_call *call);
    struct jit_record *(*record)(rt_method *method);
    void *(*allocate_low)(rt_unit *unit, size_t size_bytes); /* zeroed, below 2 GB, and freed with the unit */
    /* Whether code for `user` may name what a profile has sampled, which may be unloadable or unloaded. */
    bool (*may_rely_on_sample)(const rt_method *user, uint32_t sample);
    /* A method's probes, or NULL. The code being compiled relies on the answer, and is replaced if that changes. This
     * member is itself NULL if no method will ever have probes. */
    const jit_probes *(*probes_of)(rt_method *method);
    jit_c_function helpers[JIT_HELPER_COUNT];
    jit_shared_code shared;
} jit_runtime;

#endif
