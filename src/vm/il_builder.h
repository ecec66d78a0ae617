/* Writes the IL of a stub. Operands are the runtime's own types and members, which become handles (types/dynamic.h).
 *
 *     il_builder il = {0};
 *     il_load_argument(&il, 0);
 *     il_call(&il, CIL_CALLVIRT, method);
 *     il_op(&il, CIL_RET);
 *     il_finish(&il, rt_new_method(owner, "stub", &signature));
 *
 * Nothing here runs managed code or throws. The IL is not checked until it is compiled. */
#ifndef ILK_VM_IL_BUILDER_H
#define ILK_VM_IL_BUILDER_H

#include "base/vec.h"
#include "format/opcodes.h"
#include "jit/runtime.h"
#include "types/dynamic.h"
#include "types/units.h"

typedef uint32_t il_label;

typedef struct il_jump {
    uint32_t operand_offset;
    il_label target;
} il_jump;

/* A zeroed builder is empty and ready. */
typedef struct il_builder {
    rt_unit *unit; /* that of the stub, for the data that its IL points at; with NULL, the data is never freed */
    arena scratch;
    buffer code;
    VEC(rt_handle) handles;
    VEC(rt_local) locals;
    VEC(rt_clause) clauses;
    VEC(uint32_t) label_offsets;
    VEC(il_jump) jumps;
    uint32_t push_count;
} il_builder;

/* An instruction with no operand. */
void il_op(il_builder *il, cil_op op);
/* An instruction whose operand is a number, or the index of a local or argument. */
void il_op_number(il_builder *il, cil_op op, int64_t operand);
void il_op_handle(il_builder *il, cil_op op, rt_handle operand);
void il_op_type(il_builder *il, cil_op op, rt_type *type);
void il_op_field(il_builder *il, cil_op op, rt_field *field);
void il_call(il_builder *il, cil_op op, rt_method *method);
/* Calls a C function that follows the managed convention, and so may throw. The kinds are those of its result and
 * then of its parameters: primitives, RT_CLASS for any object, and RT_BYREF for a pointer into one. */
void il_call_function(il_builder *il, jit_c_function function, const rt_kind *kinds, uint32_t kind_count);
/* The same, for a function with any static signature. */
void il_call_function_as(il_builder *il, jit_c_function function, const rt_signature *signature);

#define IL_CALL_FUNCTION(il, function, ...)                                          \
    il_call_function(il, (jit_c_function)(function), (const rt_kind[]){__VA_ARGS__}, \
                     COUNT_OF(((rt_kind[]){__VA_ARGS__})))
/* Throws a new exception of a class in the core library. Copies the message. */
void il_throw_new(il_builder *il, const char *class_name, const char *message);

void il_load_argument(il_builder *il, uint32_t index);
void il_load_arguments(il_builder *il, uint32_t first, uint32_t count);
void il_load_int32(il_builder *il, int32_t value);
void il_load_address(il_builder *il, uintptr_t address); /* as a native int */

uint32_t il_add_local(il_builder *il, rt_type *type); /* zeroed on entry */
uint32_t il_add_pinned_local(il_builder *il, rt_type *type);

il_label il_new_label(il_builder *il);
void il_place_label(il_builder *il, il_label label);
void il_branch(il_builder *il, cil_op long_form, il_label target);

/* The offset of the next instruction, for the ranges of clauses. */
static inline uint32_t il_offset(const il_builder *il)
{
    return (uint32_t)il->code.size;
}

void il_add_clause(il_builder *il, rt_clause clause);
/* Ends the try block that began at `try_start`, and adds a finally handler that calls `handler` with the value of the
 * native int `local`. */
void il_end_try_finally(il_builder *il, uint32_t try_start, jit_c_function handler, uint32_t local);
/* Ends the try block that began at `try_start`, and adds a catch handler that calls `handler` with the exception. */
void il_end_try(il_builder *il, uint32_t try_start, rt_type *caught_type, jit_c_function handler);

/* Both free the builder. il_finish_body returns the IL as a body with the signature of `method`, for a
 * jit_implementation. il_finish installs that body in a method from rt_new_method, and hides the method from stack
 * traces. */
const rt_body *il_finish_body(il_builder *il, rt_method *method);
rt_method *il_finish(il_builder *il, rt_method *method);
/* il_finish, for a stub that takes the hidden argument: see jit_implementation. */
rt_method *il_finish_taking_delegate(il_builder *il, rt_method *method);

#endif
