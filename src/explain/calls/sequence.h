/* The JIT's code for a call to C: a method is made that passes constants, and is compiled but never run. An argument
 * whose value is not given gets its own number; a pointer, and the address of a struct, that number times 0x1000. */
#ifndef ILK_EXPLAIN_CALLS_SEQUENCE_H
#define ILK_EXPLAIN_CALLS_SEQUENCE_H

#include "abi/prototype.h"
#include "ilk/explain.h"

/* An instruction on each line. NULL, with rt_last_error set, if it cannot be had. Needs a started runtime. */
const char *call_sequence(arena *a, const abi_prototype *call, abi_architecture architecture, ilk_syntax syntax);

/* Writes this architecture's calls for the other: see sibling.h. */
void serve_call_sequence(void);

#endif
