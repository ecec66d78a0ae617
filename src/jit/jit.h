/* The JIT's interface: one method in, relocatable machine code and its tables out. */
#ifndef ILK_JIT_JIT_H
#define ILK_JIT_JIT_H

#include "base/arena.h"
#include "jit/profile.h"
#include "jit/runtime.h"

typedef enum jit_tier {
    JIT_FIRST_TIER, /* quick to compile: it runs no optimisation pass */
    JIT_OPTIMISED,
} jit_tier;

/* The IL offset of the call from first-tier code to its own optimised loop, which stack traces leave out. */
#define JIT_LOOP_CALL_OFFSET UINT32_MAX

typedef struct jit_request {
    rt_method *method;
    jit_tier tier;
    bool counts;        /* first-tier code that profiles itself, and asks to be optimised once it is hot */
    bool counts_misses; /* optimised code that counts its guard misses */
    /* Set for on-stack replacement: only the loop at `loop_offset` is compiled, and first-tier code calls it in place
     * of the remaining iterations. */
    bool enters_loop;
    uint32_t loop_offset;
    const _Atomic bool *is_loop_in_use; /* a loop that counts its misses returns to its caller once this is false */
    const char *dumped_passes, *disabled_passes; /* comma-separated names, or NULL */
    buffer *dumps;
    bool lists;               /* the code is for a listing, so jit_code's `marks` are filled in */
    const jit_probes *probes; /* for a listing: probes to compile in, in place of the method's own */
} jit_request;

typedef enum jit_clause_kind {
    JIT_CATCH,
    JIT_FILTER,
    JIT_CLEANUP,     /* finally or fault */
    JIT_FILTER_BODY, /* not an IL clause: covers a filter's code, and an exception that gets this far ends the filter */
    /* Not an IL clause: it covers a hooked method, whose ilk_frame is at `landing_offset`. Each further JIT_HOOKED
     * clause nested in the outermost stands for one hook that has been entered. */
    JIT_HOOKED,
} jit_clause_kind;

/* Clauses, origins and sites refer to table entries by number: the index plus one, or 0 for none. */
typedef struct jit_clause {
    jit_clause_kind kind;
    uint32_t outer_number;
    rt_type *caught_type;
    const rt_assembly *assembly; /* the assembly that holds the handler's IL */
    uint32_t caller_number;      /* the origin of the call site that the clause's method is inlined at, or 0 */
    uint32_t handler_offset, filter_offset;
    int32_t landing_offset; /* the offset of its jit_landing from the frame pointer */
} jit_clause;

typedef struct jit_origin {
    rt_method *method;
    uint32_t il_offset;
    uint32_t caller_number; /* the origin of the call site that the method is inlined at, or 0 */
    bool is_probe;          /* the code belongs to a hook, a call counter or the stepper */
} jit_origin;

/* Describes the code from `code_offset` up to the next site. */
typedef struct jit_site {
    uint32_t code_offset, origin_number, clause_number;
} jit_site;

/* All that is needed to unwind through a method. No register needs restoring: a method with handlers saves every
 * callee-saved register itself, and its handlers expect nothing in any. */
typedef struct jit_unwind_info {
    jit_site *sites;
    jit_origin *origins;
    jit_clause *clauses;
    uint32_t site_count, origin_count, clause_count;
    bool has_frame;          /* false for a leaf, which makes a frame only while it calls a helper */
    uint32_t frame_bytes;    /* from the stack pointer up to the frame pointer */
    uint32_t outgoing_bytes; /* the part of the frame that holds outgoing arguments */
    /* Where the frame keeps the stack pointer, as an offset from the frame pointer. 0 unless the method uses
     * localloc. */
    int32_t saved_stack_pointer_offset;
    int32_t entry_offset; /* the offset of a callback's gc_entry from the frame pointer; 0 in any other method */
} jit_unwind_info;

typedef enum jit_fixup_kind {
    JIT_CALLS_METHOD,  /* a 32-bit displacement to a method's code */
    JIT_CALLS_ADDRESS, /* a 32-bit displacement to shared code */
    JIT_OWN_ADDRESS,   /* a 32-bit offset in this code, to which its address must be added */
} jit_fixup_kind;

typedef struct jit_fixup {
    jit_fixup_kind kind;
    uint32_t code_offset;
    rt_method *method;
    const uint8_t *address;
} jit_fixup;

/* For listings: describes the code from `code_offset` up to the next mark. */
typedef enum jit_mark_kind {
    JIT_MARK_PROLOGUE,
    JIT_MARK_BLOCK, /* a basic block starts */
    JIT_MARK_INSTRUCTION,
    JIT_MARK_SLOW_PATH, /* code that seldom runs, placed out of line after the blocks */
} jit_mark_kind;

typedef struct jit_mark {
    jit_mark_kind kind;
    uint32_t code_offset;
    uint32_t origin_number;    /* in the code's jit_unwind_info; 0 for what no IL instruction accounts for */
    const rt_method *c_callee; /* the method, where a C function that implements it is called */
} jit_mark;

enum { JIT_CODE_ALIGNMENT = 16, JIT_LOOP_ALIGNMENT = 32 };

/* The result of a compilation. Its arrays live in the arena given to jit_compile. */
typedef struct jit_code {
    uint8_t *bytes;
    uint32_t size_bytes, alignment_bytes;
    uint32_t instruction_bytes; /* the size of the instructions alone; constants and jump tables follow them */
    jit_fixup *fixups;
    uint32_t fixup_count;
    jit_mark *marks;
    uint32_t mark_count;
    jit_miss_counter *miss_counters; /* these outlive the arena */
    jit_tier tier;                   /* may be higher than was asked for */
    jit_unwind_info unwind;
} jit_code;

/* Several threads may compile at once, but two must not compile the same method for the first tier. Returns false, with
 * rt_last_error set, if the method cannot be compiled. */
bool jit_compile(arena *scratch, const jit_runtime *runtime, const jit_request *request, jit_code *code);

/* False, with rt_last_error set, if the list has a name that is not a pass's. */
bool jit_check_pass_names(const char *names);

/* Converts as compiled code does: the result saturates, and NaN gives 0. */
int64_t jit_saturated_int64(double value);

#endif
