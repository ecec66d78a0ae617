/* What the JIT needs from the runtime that it compiles for. Any thread may ask, with no lock held.
 *
 * Managed code and the C functions that it calls share one convention, which for scalars is the platform's. A struct
 * of up to four scalar fields (nested structs flattened, no explicit layout) is passed as those fields, one argument
 * each, and a struct of one field is returned as that field. A larger struct is passed as a pointer to a copy, and
 * returned through a pointer that comes as the last argument. See abi/managed.h. */
#ifndef ILK_JIT_RUNTIME_H
#define ILK_JIT_RUNTIME_H

#include "base/enums.h"
#include "jit/intrinsics.h"
#include "jit/objects.h"
#include "jit/probes.h"

/* Stands for a C function of any signature. */
typedef void (*jit_c_function)(void);

/* How a method does its work: by IL, by a C function, or as an intrinsic alone. */
typedef struct jit_implementation {
    const rt_body *body;
    jit_c_function function;
    jit_intrinsic intrinsic;
    /* A constructor that makes its own object, as String's do: newobj calls this static method instead. */
    rt_method *factory;
    /* JIT_STABLE_RESULT: the static field that holds the singleton. */
    const rt_field *singleton;
    bool passes_method; /* `function` takes the rt_method as one more argument, after all others */
    /* The hidden argument is a delegate, which an invoker takes first, in place of the target; or a delegate's handle,
     * which a function for C takes last. */
    bool takes_delegate;
    bool inspects_caller; /* it walks the stack, so its callers are not inlined */
    bool is_hidden;       /* a stub, which stack traces leave out */
} jit_implementation;

/* Invoke calls the code at `invoker_offset`, passing the object at `target_offset` first. */
typedef struct jit_delegate_layout {
    uint32_t target_offset, invoker_offset;
} jit_delegate_layout;

/* What a delegate's constructor stores, other than the target. */
enum { JIT_DELEGATE_WORD_LIMIT = 4 };

typedef struct jit_delegate_plan {
    struct {
        uint32_t offset;
        uintptr_t value;
    } words[JIT_DELEGATE_WORD_LIMIT];
    uint32_t word_count;
    bool needs_target; /* a null target is an ArgumentException */
} jit_delegate_plan;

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
    JIT_FAULT_COUNT
} jit_fault;

/* The C functions that compiled code calls, each with its parameters. */
typedef enum jit_helper {
    JIT_NEW_OBJECT,         /* object (descriptor) */
    JIT_NEW_SZARRAY,        /* array (descriptor, native int length) */
    JIT_NEW_ARRAY,          /* array (descriptor, int32 *arguments, uint32 count) */
    JIT_INSTANCE_OR_NULL,   /* object (object, descriptor) */
    JIT_CHECK_UNBOX,        /* (object, descriptor) */
    JIT_CHECK_ELEMENT,      /* (array, object) */
    JIT_BOX_NULLABLE,       /* object (rt_type *, value *) */
    JIT_UNBOX_NULLABLE,     /* (rt_type *, object, value *) */
    JIT_INITIALIZE_TYPE,    /* (descriptor) */
    JIT_THREAD_STATICS,     /* address (descriptor) */
    JIT_CONSTRUCT_DELEGATE, /* (delegate, object, entry) */
    JIT_FIND_OVERRIDE,      /* entry (object, rt_method *) */
    JIT_TYPE_OBJECT,        /* object (descriptor): its System.Type */
    JIT_MOVE_BYTES,         /* (to, from, size) */
    JIT_MOVE_REFERENCES,    /* (to, from, size) */
    JIT_FILL_BYTES,         /* (to, int32, size) */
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

    /* Only a 32-bit target calls these: see vm/int64.h. */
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

/* These only compute, and the importer takes them as a range. */
ASSERT_CONSECUTIVE(JIT_DIVIDE_INT64, JIT_DIVIDE_UINT64, JIT_REMAINDER_INT64, JIT_REMAINDER_UINT64, JIT_MULTIPLY_INT64,
                   JIT_MULTIPLY_UINT64, JIT_INT64_TO_FLOAT32, JIT_INT64_TO_FLOAT64, JIT_FLOAT64_TO_INT64);

/* What the unwinder leaves in a frame before it enters one of its handlers or filters. */
typedef struct jit_landing {
    gc_object *exception;
    uintptr_t target_frame; /* these two say where a finally or fault handler is on the way to */
    const void *target_clause;
} jit_landing;

/* A virtual call goes to the address at `table_offset` in the receiver's descriptor. Where `selector` is not 0, it
 * is the hidden argument, by which the code at that address tells apart the methods that share it. */
typedef struct jit_virtual_call {
    uint32_t table_offset, selector;
} jit_virtual_call;

/* A tail call may need more stack for its arguments than its caller was given. The first such call goes through a
 * stub that makes at least this much room; later ones find that stub as their return address, and use the room again
 * if it is large enough. */
enum { JIT_TAIL_ROOM_BYTES = 512 };

/* Where a method compares its frame's address with its thread's stack limit, and calls JIT_POLL if it lies below. */
typedef enum jit_polls {
    JIT_NO_POLLS,
    JIT_POLLS_ON_ENTRY,
    JIT_POLLS_THROUGHOUT, /* also in each round of a loop, and after each handler */
} jit_polls;

/* Machine code that all methods share: see x86/stubs.h. */
typedef struct jit_shared_code {
    const uint8_t *remember_slot, *raise_fault, *heed_alerts;
    const uint8_t *grown_hot; /* a binder whose key is a jit_record: it makes the call again */
    const uint8_t *tail_call_frame, *tail_call_frame_return;
} jit_shared_code;

/* Those that can fail give NULL or false, and set rt_last_error. */
typedef struct jit_runtime {
    rt_world *world;
    const jit_implementation *(*implementation_of)(rt_method *method);
    rt_descriptor *(*descriptor)(rt_type *type);
    void *(*static_address)(const rt_field *field);
    /* The calling thread's copy of a thread-local pointer to the type's thread statics, which is null until
     * JIT_THREAD_STATICS has been called on that thread; NULL if the type has no such pointer. */
    void *const *(*thread_statics_cell)(rt_descriptor *descriptor);
    void *const *(*stack_limit_cell)(void); /* the calling thread's, likewise */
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
    /* The method whose entry that is, and whether the entry expects a box; NULL for any other address. */
    rt_method *(*method_at_entry)(jit_c_function entry, bool *is_boxed);
    bool (*virtual_call)(rt_method *declared, jit_virtual_call *call);
    struct jit_record *(*record)(rt_method *method);
    void *(*allocate_low)(size_t size_bytes); /* zeroed, lasting and below 2 GB */
    /* A method's probes, or NULL. The code being compiled relies on the answer, and is replaced if that changes.
     * The function is itself NULL where no method will ever have any. */
    const jit_probes *(*probes_of)(rt_method *method);
    jit_c_function helpers[JIT_HELPER_COUNT];
    jit_shared_code shared;
} jit_runtime;

#endif
