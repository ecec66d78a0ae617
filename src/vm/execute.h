/* The machine-level half of the runtime: code for methods, dispatch, and exceptions. */
#ifndef ILK_VM_EXECUTE_H
#define ILK_VM_EXECUTE_H

#include "jit/runtime.h"

typedef enum vm_tiering { VM_TIERED, VM_FIRST_TIER_ONLY, VM_OPTIMISED_ONLY } vm_tiering;

/* Returns a method's probes, or NULL. It is called with the world's lock held. */
typedef const jit_probes *vm_probe_chooser(rt_method *method);

typedef struct vm_execution_options {
    vm_tiering tiering;
    const char *dumped_passes;   /* comma-separated names, or NULL; the dumps go to standard error */
    const char *disabled_passes; /* comma-separated names, or NULL */
    ilk_method_filter methods;   /* the methods that dumped_passes and disabled_passes apply to */
    bool writes_perf_map;
    vm_probe_chooser *choose_probes; /* NULL if no method will ever have probes */
} vm_execution_options;

/* Call once, after gc_start and before any descriptor is made. False, with rt_last_error set, for an unknown pass. */
bool vm_start_execution(rt_world *world, const jit_library *library, const vm_execution_options *options);
/* Each thread that runs managed code calls these at its start and end. They set up and free the alternate signal stack
 * on which faults and stack overflows are handled. */
void vm_enter_thread(void);
void vm_leave_thread(void);

/* Points a new descriptor's selector buckets, and its first `slot_count` vtable slots, at the binder stubs. */
void vm_prepare_dispatch(rt_descriptor *descriptor, uint32_t slot_count);

/* A method's entry stub, whose address never changes. C may call it, by the convention in jit/runtime.h; the first call
 * compiles the method. */
jit_c_function vm_method_entry(rt_method *method);
/* For a value type's instance method, an unboxing stub, which takes the box as `this`. For any other method, the same
 * as vm_method_entry. */
jit_c_function vm_unboxing_stub(rt_method *method);
/* The method whose entry stub or unboxing stub this is; NULL for any other address. */
rt_method *vm_method_at_entry(jit_c_function entry);

/* Forgets the probes of each method that `is_affected` picks, so that `choose_probes` is asked again before its next
 * call. Code that relied on the old probes is discarded, but frames already running it carry on. Needs the world's
 * lock. */
void vm_renew_probes(bool (*is_affected)(rt_method *method, void *context), void *context);
/* Each thread calls this before it runs managed code. When a second thread appears, the probes that count calls are
 * renewed. */
void vm_note_thread(void);
/* Whether a second thread has called vm_note_thread. It is for `choose_probes`, and is always false without one. */
bool vm_has_threads(void);

/* Unwinds to a handler, through any C frames between, which must hold no lock and own no memory. */
_Noreturn void vm_throw(gc_object *exception);
/* Throws as vm_throw does, but keeps the exception's existing stack trace. */
_Noreturn void vm_rethrow(gc_object *exception);
/* Runs `action`, and returns the exception that left it, or NULL. */
gc_object *vm_try(void (*action)(void *context), void *context);

typedef struct vm_frame {
    rt_method *method;
    uint32_t il_offset;
    uint32_t code_offset; /* in the machine code, which is a caller's if the method was inlined */
    bool ends_a_throw;    /* the frames after it in a stack trace are those of a later throw */
} vm_frame;

/* These list the frames of the current stack, or of a `trace` that was given to vm_set_exception_trace. They fill in up
 * to `capacity` frames, innermost first, including inlined methods and omitting hidden ones, and return the total
 * number. */
size_t vm_current_frames(vm_frame *frames, size_t capacity);
size_t vm_trace_frames(const gc_object *trace, vm_frame *frames, size_t capacity);

#endif
