/* The JIT's interface: one method in, relocatable machine code and its tables out. */
#ifndef ILK_JIT_JIT_H
#define ILK_JIT_JIT_H

#include "base/arena.h"
#include "jit/profile.h"
#include "jit/runtime.h"

typedef enum jit_tier {
    JIT_FIRST_TIER, /* no passes */
    JIT_OPTIMISED,
} jit_tier;

/* The IL offset of the call from first-tier code to its own optimised loop, which stack traces leave out. */
#define JIT_LOOP_CALL_OFFSET UINT32_MAX

typedef struct jit_request {
    rt_method *method;
    jit_tier tier;
    bool counts;        /* first-tier code that profiles itself, and asks to be optimised once it is hot */
    bool counts_misses; /* optimised code that counts its guard misses */
    /* For on-stack replacement: code for one loop alone, which first-tier code calls instead of going round it again.
     */
    bool enters_loop;
    uint32_t loop_offset;
    const _Atomic bool *is_loop_in_use; /* a loop that counts its misses returns to its caller once this is false */
    const char *dumped_passes, *disabled_passes; /* names with commas between, or NULL */
    buffer *dumps;
    bool lists;               /* fills in the code's marks */
    const jit_probes *probes; /* for a listing: in place of the method's own */
} jit_request;

typedef enum jit_clause_kind {
    JIT_CATCH,
    JIT_FILTER,
    JIT_CLEANUP,     /* finally or fault */
    JIT_FILTER_BODY, /* not a clause: an exception that gets this far ends the running filter */
    JIT_HOOKED,      /* nor this: there is an ilk_frame at `landing_offset`, and each further one is an entered hook */
} jit_clause_kind;

/* Entries refer to each other by number: the index plus one, or 0 for none. */
typedef struct jit_clause {
    jit_clause_kind kind;
    uint32_t outer_number;
    rt_type *caught_type;
    const rt_assembly *assembly; /* whose code the handler is */
    uint32_t handler_offset, filter_offset;
    int32_t landing_offset; /* of its jit_landing, from the frame pointer */
} jit_clause;

typedef struct jit_origin {
    rt_method *method;
    uint32_t il_offset;
    uint32_t caller_number; /* where the method was inlined */
    bool is_probe;          /* the code is a hook's, a counter's or the stepper's */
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
    bool has_frame;                     /* else it is a leaf, which makes a frame only round a helper's call */
    uint32_t frame_bytes;               /* from the stack pointer up to the frame pointer */
    uint32_t outgoing_bytes;            /* the part of that for arguments */
    int32_t saved_stack_pointer_offset; /* from the frame pointer, if localloc moves the stack pointer; else 0 */
    int32_t entry_offset;               /* likewise, of the gc_entry in a callback's frame; else 0 */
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
    JIT_MARK_SLOW_PATH, /* code that seldom runs, set aside from its instruction */
} jit_mark_kind;

typedef struct jit_mark {
    jit_mark_kind kind;
    uint32_t code_offset;
    uint32_t origin_number;    /* in the code's jit_unwind_info; 0 for what no IL instruction accounts for */
    const rt_method *c_callee; /* where a C function is called in a method's place */
} jit_mark;

enum { JIT_CODE_ALIGNMENT = 16, JIT_LOOP_ALIGNMENT = 32 };

/* It all lives in the arena given to jit_compile. */
typedef struct jit_code {
    uint8_t *bytes;
    uint32_t size_bytes, alignment_bytes;
    uint32_t instruction_bytes; /* constants and jump tables follow */
    jit_fixup *fixups;
    uint32_t fixup_count;
    jit_mark *marks;
    uint32_t mark_count;
    jit_miss_counter *miss_counters; /* they outlive the arena */
    jit_tier tier;                   /* may be higher than was asked for */
    jit_unwind_info unwind;
} jit_code;

/* Threads may compile at once, but not the same method for the first tier. False, with rt_last_error set, if the method
 * cannot be compiled. */
bool jit_compile(arena *scratch, const jit_runtime *runtime, const jit_request *request, jit_code *code);

/* False, with rt_last_error set, if the list has a name that is not a pass's. */
bool jit_check_pass_names(const char *names);

#endif
