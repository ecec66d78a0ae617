/* What the stepper knows of a method, and of the place where a thread stands in it. None of this is thread-safe. */
#ifndef ILK_PROBE_STEPPED_METHOD_H
#define ILK_PROBE_STEPPED_METHOD_H

#include "flow/stack.h"
#include "format/debug_info.h"
#include "jit/probes.h"
#include "probe/values.h"

typedef struct stepped_instruction {
    const flow_step *flow;
    const char *text;
    const line_start *line; /* NULL if it is not known */
} stepped_instruction;

typedef struct stepped_method {
    rt_method *method;
    uint32_t index;    /* in the order in which methods were first stepped */
    const char *title; /* with its generic arguments */
    flow_method flow;
    stepped_instruction *instructions; /* one for each of the flow's steps */
    const stepped_instruction **by_offset;
    const char **variable_names;
} stepped_method;

/* A thread that is about to run an instruction. */
typedef struct step_position {
    const stepped_method *method;
    const stepped_instruction *instruction;
    const jit_step *step;
    uint8_t *variables, *stack; /* `variables` has a lower address in a deeper call */
} step_position;

/* A value in the program's memory. */
typedef struct step_value {
    const rt_type *type;
    const void *address;
} step_value;

/* The cached listing of a method, or NULL if its IL cannot be analysed. */
const stepped_method *stepped_method_of(rt_method *method);
/* The instruction that starts at `il_offset`, or NULL. */
const stepped_instruction *stepped_instruction_at(const stepped_method *method, uint32_t il_offset);

step_value step_variable(const step_position *at, uint32_t index);
/* The value at `index` on the evaluation stack, counted from the bottom. */
step_value step_stack_value(const step_position *at, uint32_t index);
void step_print_briefly(buffer *out, const step_position *at, step_value value);

/* The text of a line of source; NULL if there is none. */
const char *step_source_line(const char *path, uint32_t number);

#endif
