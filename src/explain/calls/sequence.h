/* Shows the JIT's code for a call to C, by building a method that passes constants and compiling it without running it.
 * An argument with no given value gets its position as its value; a pointer, or a struct's address, gets its position
 * times 0x1000. */
#ifndef ILK_EXPLAIN_CALLS_SEQUENCE_H
#define ILK_EXPLAIN_CALLS_SEQUENCE_H

#include "abi/prototype.h"
#include "ilk/explain.h"

/* The call's machine code, one instruction a line, or NULL with rt_last_error set. The runtime must have been
 * started. */
const char *call_sequence(arena *a, const abi_prototype *call, abi_architecture architecture, ilk_syntax syntax);

/* Answers the other architecture's requests for this architecture's call sequences: see sibling.h. */
void serve_call_sequence(void);

#endif
