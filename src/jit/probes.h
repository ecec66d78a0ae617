/* Instrumentation that the JIT can add to a method: hooks round its body, a count of its calls, and a call before each
 * IL instruction for the stepper. All of it is plain IR, so it is the same on each architecture. */
#ifndef ILK_JIT_PROBES_H
#define ILK_JIT_PROBES_H

#include "gc/gc.h"
#include "ilk/hooks.h"
#include "types/types.h"

/* The type and offset of one value in a block of memory, such as an ilk_frame. */
typedef struct jit_value {
    rt_type *type;
    uint32_t offset;
} jit_value;

/* One instruction of a stepped method. */
typedef struct jit_step {
    rt_method *method;
    const jit_value *variables; /* the arguments, then the locals */
    uint32_t il_offset, depth;
    /* The evaluation stack, typed as the JIT sees it: any reference is an Object, and any address an integer. */
    jit_value stack[];
} jit_step;

typedef void jit_step_function(const jit_step *step, uint8_t *variables, uint8_t *stack);

/* Stands between compiled code and a hook that calls managed code. It calls `callback`, which is the hook's enter or
 * leave, or decides not to. */
typedef void jit_guard(ilk_frame *frame, void *data, const ilk_hook *hook, ilk_callback *callback);

/* The instrumentation of one method. Nothing that it points to is ever freed, and nothing changes but a hook's `data`.
 * A call reads `data` once, as it enters the hook, and keeps it in its frame for the hook's leave. */
typedef struct jit_probes {
    ilk_frame_layout layout;
    const ilk_hook *const *hooks; /* the outermost first */
    uint32_t hook_count;
    uint32_t needs;          /* the union of the hooks' ilk_need bits */
    const jit_value *values; /* where an ilk_frame holds the arguments, and then the result */
    uint32_t value_count;
    uint32_t data_offset;    /* where an ilk_frame holds each hook's `data`, one word a hook */
    jit_guard *guard;        /* for the hooks that have ILK_CALLS_MANAGED_CODE */
    uint64_t *call_count;    /* may be NULL */
    bool is_count_shared;    /* several threads update the count, so the increment must be atomic */
    jit_step_function *step; /* may be NULL */
    /* The ilk_frame's offset from the frame pointer. It is set only in the copy of this struct that each compiled body
     * has. */
    int32_t frame_offset;
} jit_probes;

/* The record that hooks see, in the stack frame of a hooked method. Compiled code sets `probes`, `outcome` and the
 * values that the hooks need. */
struct ilk_frame {
    const jit_probes *probes;
    ilk_outcome outcome;
    gc_object *exception; /* set by the unwinder, with ILK_UNWOUND */
    _Alignas(8) uint8_t values[];
};

/* Whether the only instrumentation is a call count, in which case the method may still be inlined. */
static inline bool jit_only_counts(const jit_probes *probes)
{
    return probes->call_count && probes->hook_count == 0 && !probes->step;
}

/* Places the hooked method's arguments and result in an ilk_frame, in memory from rt_allocate. */
void jit_lay_out_frame(jit_probes *probes, rt_method *method, const rt_signature *signature);

#endif
