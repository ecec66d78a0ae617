/* A method's IL as basic blocks, with their order, loops and exception regions (ECMA-335 III.1.7, I.12.4.2).
 * Building takes time in proportion to the code, and checks that it decodes and that every target is an instruction. */
#ifndef ILK_FLOW_BLOCKS_H
#define ILK_FLOW_BLOCKS_H

#include "base/arena.h"
#include "format/opcodes.h"
#include "types/types.h"

#define FLOW_NONE UINT32_MAX

typedef struct flow_block {
    uint32_t start, end;        /* IL offsets */
    uint32_t predecessor_count; /* incoming branches and fall-throughs */
    uint32_t order;             /* its index in reverse postorder; FLOW_NONE if it is unreachable */
    uint32_t try_clause;        /* the innermost clause that protects it, or FLOW_NONE */
    uint32_t handler_clause;    /* the innermost clause whose handler or filter contains it, or FLOW_NONE */
    uint32_t loop_depth;        /* how many loops contain it; a loop is the IL that a backward branch spans */
    uint32_t loop_end;          /* for a loop header, the IL offset where the loop ends; else 0 */
    cil_instruction last;
} flow_block;

typedef struct flow_variable {
    bool is_stored, is_address_taken;
} flow_variable;

typedef struct flow_graph {
    flow_block *blocks; /* by offset */
    uint32_t block_count, instruction_count;
    uint32_t *block_at; /* by IL offset: the block that starts there */
    uint32_t *ordered;  /* the indices of the reachable blocks, in reverse postorder */
    uint32_t reached_count;
    uint32_t *enclosing_clause; /* by clause: the next one out that protects its try block, or FLOW_NONE */
    flow_variable *variables;   /* the arguments, then the locals */
    uint32_t argument_count, variable_count;
    bool has_loop, has_return;
    bool needs_own_frame; /* uses jmp, arglist or a tail call */
    bool allocates_stack; /* uses localloc */
    const char *problem;  /* why flow_build has failed, and where */
    uint32_t problem_offset;
} flow_graph;

/* Builds the control-flow graph of `body`. `argument_count` includes `this`. Returns false, with rt_last_error set, for
 * malformed IL. */
bool flow_build(arena *a, const rt_body *body, uint32_t argument_count, flow_graph *graph);

/* Sets rt_last_error to "invalid IL in METHOD at IL_OFFSET: ...". */
void flow_report(const rt_method *method, uint32_t offset, const char *problem);
void flow_vreport(const rt_method *method, uint32_t offset, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

static inline byte_span flow_code(const rt_body *body)
{
    return (byte_span){body->code, body->code_bytes};
}

/* Decodes an instruction into its general form (see cil_generalize). The body must have passed flow_build. */
static inline void flow_decode(const rt_body *body, uint32_t offset, cil_instruction *instruction)
{
    if (!cil_decode_general(flow_code(body), offset, instruction))
        __builtin_unreachable();
}

static inline bool flow_is_protected(const rt_clause *clause, uint32_t offset)
{
    return offset >= clause->try_start && offset < clause->try_end;
}

/* The IL offset of a clause's filter, or of its handler if it has no filter. */
static inline uint32_t flow_handling_start(const rt_clause *clause)
{
    return clause->kind == RT_FILTER ? clause->filter_start : clause->handler_start;
}

static inline uint32_t flow_target_count(const cil_instruction *instruction)
{
    cil_operand operand = cil_ops[instruction->op].operand;
    if (operand == CIL_OPERAND_SWITCH)
        return instruction->case_count;
    return operand == CIL_OPERAND_BRANCH8 || operand == CIL_OPERAND_BRANCH32;
}

static inline uint32_t flow_target(const cil_instruction *instruction, uint32_t index)
{
    return instruction->op == CIL_SWITCH ? cil_switch_target(instruction, index) : instruction->target;
}

/* The number of a block's outgoing edges, fall-through included. flow_exit gives the IL offset that each leads to. */
static inline uint32_t flow_exit_count(const flow_block *block)
{
    return flow_target_count(&block->last) + cil_falls_through(block->last.op);
}

static inline uint32_t flow_exit(const flow_block *block, uint32_t index)
{
    return index < flow_target_count(&block->last) ? flow_target(&block->last, index) : block->end;
}

/* The helpers below expect instructions in their general form, such as ldloc rather than ldloc.0. */
static inline bool flow_names_variable(cil_op op)
{
    return op >= CIL_LDARG && op <= CIL_STLOC;
}

static inline bool flow_is_declared(const flow_graph *graph, const cil_instruction *instruction)
{
    return instruction->index <
           (instruction->op >= CIL_LDLOC ? graph->variable_count - graph->argument_count : graph->argument_count);
}

static inline void flow_note_use(flow_variable *variable, cil_op op)
{
    variable->is_stored |= op == CIL_STARG || op == CIL_STLOC;
    variable->is_address_taken |= op == CIL_LDARGA || op == CIL_LDLOCA;
}

static inline uint32_t flow_variable_index(const flow_graph *graph, const cil_instruction *instruction)
{
    return (instruction->op >= CIL_LDLOC ? graph->argument_count : 0) + instruction->index;
}

#endif
