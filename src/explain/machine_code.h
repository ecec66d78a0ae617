/* The JIT's code for a method, decoded into lines that each point to the IL that they come from. */
#ifndef ILK_EXPLAIN_MACHINE_CODE_H
#define ILK_EXPLAIN_MACHINE_CODE_H

#include "explain/listing.h"
#include "jit/probes.h"

/* An instruction, or some of the data that follows the last one. */
typedef struct machine_line {
    uint32_t offset;
    const char *bytes; /* in hexadecimal, with dots for those that depend on where the code is placed */
    const char *text;
    const char *label, *comment;      /* or NULL */
    const char *heading;              /* such as "prologue" or "slow path", where one starts; else NULL */
    const listed_instruction *origin; /* NULL for what no instruction accounts for, such as a spill */
    const char *inlined;              /* the position in an inlined callee that it comes from, or NULL */
    bool is_for_hooks;
} machine_line;

typedef struct machine_code {
    const char *architecture, *tier;
    bool has_hooks;
    uint32_t size_bytes;
    VEC(machine_line) lines;
} machine_code;

/* Compiles a method and decodes its code. The runtime must have been started. `compiled` is the listed method or, if
 * that is generic, a closed instance of it. `hooks` may be NULL. The result lasts as long as `method`. False, with
 * rt_last_error set, if the method does not compile or the decoder cannot be loaded. */
bool list_machine_code(lister *l, const listed_method *method, rt_method *compiled, const jit_probes *hooks,
                       machine_code *out);

#endif
