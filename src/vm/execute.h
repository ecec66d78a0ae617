/* The machine-level half of the runtime: code for methods, dispatch, and exceptions. */
#ifndef ILK_VM_EXECUTE_H
#define ILK_VM_EXECUTE_H

#include "jit/runtime.h"

typedef enum vm_tiering { VM_TIERED, VM_FIRST_TIER_ONLY, VM_OPTIMISED_ONLY } vm_tiering;

/* Gives a method's probes or NULL, with the world's lock held. */
typedef const jit_probes *vm_probe_chooser(rt_method *method);

typedef struct vm_execution_options {
    vm_tiering tiering;
    const char *dumped_passes;   /* names with commas between, or NULL; the dumps go to standard error */
    const char *disabled_passes; /* likewise */
    ilk_method_filter methods;   /* those that these two apply to */
    bool writes_perf_map;
    vm_probe_chooser *choose_probes; /* NULL if there will never be any */
} vm_execution_options;

/* Call once, after gc_start and before any descriptor is made. False, with rt_last_error set, for an unknown pass. */
bool vm_start_execution(rt_world *world, const vm_execution_options *options);
/* Each thread that runs managed code calls these; they set up the handling of faults and stack overflow. */
void vm_enter_thread(void);
void vm_leave_thread(void);

/* Points a new descriptor's selectors, and its first `slot_count` slots, at code that binds them when first called. */
void vm_prepare_dispatch(rt_descriptor *descriptor, uint32_t slot_count);

/* The lasting address that ldftn gives. C may call it, by the convention in jit/runtime.h; the first call compiles. */
jit_c_function vm_method_entry(rt_method *method);
/* The same for a value type's instance method, but `this` is the box. For any other method, vm_method_entry. */
jit_c_function vm_boxed_entry(rt_method *method);
/* The method behind either of those; NULL for any other address. */
rt_method *vm_method_at_entry(jit_c_function entry);

/* Has `choose_probes` asked again about each method that `is_affected` picks, before its next call. Code that relied
 * on the old answer is replaced, though activations that are running it go on doing so. Needs the world's lock. */
void vm_renew_probes(bool (*is_affected)(rt_method *method, void *context), void *context);
/* Each thread calls this before it runs managed code. The second has the probes renewed that count calls. */
void vm_note_thread(void);
/* Whether that has happened; for `choose_probes`. */
bool vm_has_threads(void);

/* Unwinds to a handler, through any C frames between, which must hold no lock and own no memory. */
_Noreturn void vm_throw(gc_object *exception);
/* The same, keeping the stack trace that the exception has. */
_Noreturn void vm_rethrow(gc_object *exception);
/* Runs `action`, and returns the exception that left it, or NULL. */
gc_object *vm_try(void (*action)(void *context), void *context);

typedef struct vm_frame {
    rt_method *method;
    uint32_t il_offset;
} vm_frame;

/* Both fill in up to `capacity` frames, innermost first, with inlined methods and without hidden ones, and return
 * how many there are in all. `trace` is what was handed to vm_set_exception_trace. */
size_t vm_current_frames(vm_frame *frames, size_t capacity);
size_t vm_trace_frames(const gc_object *trace, vm_frame *frames, size_t capacity);

#endif
