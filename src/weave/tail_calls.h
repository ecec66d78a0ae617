/* Keeping tail calls and jumps out of a try block that is put around a method. No value can leave a try block on the
 * stack, so a call's operands go into locals, the code leaves, and the call is made after the handler:
 *
 *     .try { ...  stloc b  stloc a  leave call }  finally { ... }  ...  call: ldloc a  ldloc b  tail. call M  ret
 */
#ifndef ILK_WEAVE_TAIL_CALLS_H
#define ILK_WEAVE_TAIL_CALLS_H

#include "flow/stack.h"
#include "weave/editor.h"

typedef struct tail_call {
    uint32_t start, end; /* the old instructions, from the first prefix */
    uint32_t label, point;
    uint32_t *operands; /* their locals, deepest first */
    uint32_t operand_count;
} tail_call;

typedef struct operand_local {
    byte_span type;
    uint32_t slot;
    uint32_t last_call; /* calls share locals, since only one of them is ever made */
} operand_local;

/* The tail calls of one method. It starts zeroed, and lives in the editor's scratch arena. */
typedef struct tail_calls {
    VEC(tail_call) calls;
    VEC(operand_local) locals;
    bool *is_branch_target; /* by old instruction */
    flow_method analysis;   /* of the method before any edit, if that has been needed */
} tail_calls;

/* If a tail call or jmp starts at the old instruction, this lays out the part of it that stays inside the try block.
 * Call start_old_instruction first. Returns how many old instructions that part replaces, or 0. */
uint32_t leave_for_tail_call(editor *e, tail_calls *t, uint32_t index);

/* Lays out the calls themselves. */
void emit_tail_calls(editor *e, const tail_calls *t);

#endif
