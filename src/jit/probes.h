/* What the JIT can add to a method for those who watch it: hooks round its body, a count of its calls, and a call
 * before each instruction. All of it is plain IR, so it is the same on each architecture. */
#ifndef ILK_JIT_PROBES_H
#define ILK_JIT_PROBES_H

#include "gc/gc.h"
#include "ilk/hooks.h"
#include "types/types.h"

/* One value in a block of them. */
typedef struct jit_value {
    rt_type *type;
    uint32_t offset;
} jit_value;

/* One instruction of a stepped method. */
typedef struct jit_step {
    rt_method *method;
    const jit_value *variables; /* the arguments, then the locals */
    uint32_t il_offset, depth;
    jit_value stack[]; /* as the JIT holds them: any reference is an Object, and any address an integer */
} jit_step;

typedef void jit_step_function(const jit_step *step, uint8_t *variables, uint8_t *stack);

/* Calls `callback`, which is one of the hook's, or decides not to. */
typedef void jit_guard(ilk_frame *frame, void *data, const ilk_hook *hook, ilk_callback *callback);

/* Nothing that it points to is ever freed, and nothing changes but a hook's `data`. A call reads that once, as it
 * enters the hook, and keeps it in its frame for the leave. */
typedef struct jit_probes {
    ilk_frame_layout layout;
    const ilk_hook *const *hooks; /* the outermost first */
    uint32_t hook_count;
    uint32_t needs;          /* the ilk_need bits of them all */
    const jit_value *values; /* in an ilk_frame: the arguments, then the result */
    uint32_t value_count;
    uint32_t data_offset;    /* in an ilk_frame, of a word for each hook */
    jit_guard *guard;        /* for the hooks that have ILK_CALLS_MANAGED_CODE */
    uint64_t *call_count;    /* may be NULL */
    bool is_count_shared;    /* between threads, so it takes a locked addition */
    jit_step_function *step; /* may be NULL */
    int32_t frame_offset;    /* of the ilk_frame from the frame pointer, in the copy that each compiled body makes */
} jit_probes;

/* Lies in the frame of a hooked method. The code sets its first two members, and the values that the hooks need. */
struct ilk_frame {
    const jit_probes *probes;
    ilk_outcome outcome;
    gc_object *exception; /* set by the unwinder, with ILK_UNWOUND */
    _Alignas(8) uint8_t values[];
};

/* Such a method may still be inlined. */
static inline bool jit_only_counts(const jit_probes *probes)
{
    return probes->call_count && probes->hook_count == 0 && !probes->step;
}

/* Places the hooked method's arguments and result in an ilk_frame, in memory from rt_allocate. */
void jit_lay_out_frame(jit_probes *probes, rt_method *method, const rt_signature *signature);

#endif
