/* Follows the depth of the stack through the current method, to compute .maxstack and to catch what no runtime would
 * accept (III.1.7). Each instruction is visited once, and a method gets at most one report. That report is shown only
 * if other errors prevent an image; otherwise the verifier reports the fault instead. */
#include "asm/grammar.h"

#define UNREACHED UINT32_MAX

typedef struct stack_walk {
    assembler *as;
    method_code *code;
    uint32_t max_depth;
    bool is_quiet;
} stack_walk;

PRINTF_LIKE(3, 4) static void complain(stack_walk *w, const instruction *in, const char *format, ...)
{
    if (w->is_quiet)
        return;
    w->is_quiet = true;
    va_list arguments;
    va_start(arguments, format);
    uint32_t index = w->as->messages.count;
    asm_invalid(w->as, in->at, "%s", arena_vprintf(&w->as->arena, format, arguments));
    va_end(arguments);
    if (index < w->as->messages.count)
        w->as->messages.items[index].is_estimate = true;
}

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

/* Records that `from` passes control to the instruction at `index`. Returns whether that is reached for the first
 * time. */
static inline bool reach(stack_walk *w, const instruction *from, uint32_t index, uint32_t depth)
{
    if (index >= w->code->instructions.count) {
        complain(w, from, "control runs off the end of the method after this; end it with ret, throw or a branch");
        return false;
    }
    uint32_t *known = &w->code->depths.items[index];
    if (*known == UNREACHED) {
        *known = depth;
        return true;
    }
    if (*known != depth)
        complain(w, &w->code->instructions.items[index],
                 "the stack holds %u value%s here on one path, and %u on another", *known, plural(*known), depth);
    return false;
}

static void reach_label(stack_walk *w, const instruction *from, uint32_t label_index, uint32_t depth)
{
    uint32_t index = w->code->labels.items[label_index].value;
    if (reach(w, from, index, depth))
        VEC_PUSH(&w->as->arena, &w->code->work, index);
}

static void check_variable(stack_walk *w, const instruction *in)
{
    cil_instruction general = {.op = (cil_op)in->op, .integer = (int64_t)in->operand};
    cil_generalize(&general);
    bool is_local = cil_ops[general.op].operand == CIL_OPERAND_LOCAL16;
    uint32_t count = is_local ? w->code->local_types.count : w->code->params.count - 1 + w->code->has_this;
    if (general.index >= count)
        complain(w, in, "there is no %s %u: the method has %u, and they count from 0", is_local ? "local" : "argument",
                 general.index, count);
}

/* Returns the depth after the instruction. */
static inline uint32_t apply(stack_walk *w, const instruction *in, uint32_t depth)
{
    if ((in->op >= CIL_LDARG_0 && in->op <= CIL_STLOC_S) || (in->op >= CIL_LDARG && in->op <= CIL_STLOC))
        check_variable(w, in);
    if (in->op == CIL_RET && depth != in->pops)
        complain(w, in, "ret needs %s, but the stack holds %u value%s",
                 in->pops ? "exactly the result" : "an empty stack in a void method", depth, plural(depth));
    if (depth < in->pops) {
        complain(w, in, "stack underflow: %s pops %u value%s, but the stack holds %u", cil_ops[in->op].name, in->pops,
                 plural(in->pops), depth);
        depth = in->pops;
    }
    uint32_t after = depth - in->pops + in->pushes;
    uint32_t peak = after > depth ? after : depth;
    if (peak > w->max_depth) {
        w->max_depth = peak;
        if (peak > (w->code->has_max_stack ? w->code->max_stack : UINT16_MAX))
            complain(w, in, "this makes the stack %u deep, but .maxstack is %u", peak,
                     w->code->has_max_stack ? w->code->max_stack : UINT16_MAX);
    }
    return after;
}

static void walk_from(stack_walk *w, uint32_t index)
{
    const method_code *code = w->code;
    for (uint32_t depth = code->depths.items[index];; index++) {
        const instruction *in = &code->instructions.items[index];
        cil_flow flow = cil_ops[in->op].flow;
        depth = apply(w, in, depth);
        if (in->op == CIL_SWITCH) {
            for (uint32_t i = 0; i < in->operand >> 32; i++)
                reach_label(w, in, code->case_labels.items[(uint32_t)in->operand + i], depth);
        } else if (flow >= CIL_FLOW_CONDITIONAL && flow <= CIL_FLOW_LEAVE) {
            reach_label(w, in, (uint32_t)in->operand, flow == CIL_FLOW_LEAVE ? 0 : depth);
        }
        if (!cil_falls_through((cil_op)in->op) || !reach(w, in, index + 1, depth))
            return;
    }
}

static void walk_pending(stack_walk *w)
{
    while (w->code->work.count)
        walk_from(w, VEC_POP(&w->code->work));
}

uint32_t check_stack(assembler *as)
{
    method_code *code = &as->code;
    stack_walk w = {.as = as, .code = code};
    VEC_RESERVE(&as->arena, &code->depths, code->instructions.count);
    memset(code->depths.items, 0xFF, code->instructions.count * sizeof(uint32_t));
    code->work.count = 0;
    code->depths.items[0] = 0;
    walk_from(&w, 0);
    walk_pending(&w);
    const instruction *last = &VEC_LAST(&code->instructions);
    VEC_EACH (clause, &code->clauses) {
        reach_label(&w, last, clause->handler_start, clause->kind == CLAUSE_CATCH || clause->kind == CLAUSE_FILTER);
        if (clause->kind == CLAUSE_FILTER)
            reach_label(&w, last, clause->filter_start, 1);
        walk_pending(&w);
    }

    /* Dead code never runs, but a runtime may still check its depth against .maxstack. */
    w.is_quiet = true;
    for (uint32_t index = 0; !code->has_max_stack && index < code->instructions.count; index++) {
        if (reach(&w, last, index, 0)) {
            walk_from(&w, index);
            walk_pending(&w);
        }
    }
    return w.max_depth;
}
