#include "flow/steps.h"

#include "flow/operands.h"
#include "format/image.h"
#include "types/dynamic.h"
#include "types/outline.h"
#include "types/world.h"

const flow_failure *flow_keep_failure(arena *a)
{
    rt_error error = rt_last_error();
    flow_failure failure = {error.kind, arena_printf(a, "%s", error.message), NULL};
    if (error.kind == RT_MISSING_ASSEMBLY)
        failure.missing_assembly = arena_printf(a, "%s", rt_missing_assembly().name);
    return arena_copy(a, &failure, sizeof failure);
}

static const rt_signature *outline_of(const flow_method *m, uint32_t token, bool is_field)
{
    if (m->body && m->body->handles)
        return NULL;
    return rt_outline_signature(m->method->owner->assembly, token, rt_context_of(m->method), is_field);
}

static bool resolve_call(const rt_body *body, flow_step *step)
{
    uint32_t token = step->instruction.token;
    if (step->instruction.op != CIL_CALLI) {
        rt_method *method = rt_resolve_method(body, token);
        step->signature = method ? rt_method_signature(method) : NULL;
        if (!step->signature)
            return false;
        step->member.method = method;
        if (!step->signature->is_vararg)
            return true;
    } else if (!body->handles && token_table(token) != TABLE_STANDALONE_SIG) {
        rt_fail(RT_INVALID_PROGRAM, "the token 0x%08x is not a signature", token);
        return false;
    }
    step->signature = rt_resolve_signature(body, token);
    return step->signature != NULL;
}

static bool resolve_string(const rt_body *body, uint32_t token)
{
    const rt_handle *handle = body->handles ? rt_resolve_handle(body, token) : NULL;
    if (body->handles ? handle && handle->literal
                      : image_user_string(body->method->owner->assembly->image, token).bytes != NULL)
        return true;
    rt_fail(RT_BAD_IMAGE, "the token 0x%08x is not a string", token);
    return false;
}

static bool resolve_token(const rt_body *body, flow_step *step)
{
    uint32_t token = step->instruction.token;
    switch (cil_ops[step->instruction.op].operand) {
    case CIL_OPERAND_METHOD:
    case CIL_OPERAND_SIGNATURE:
        return resolve_call(body, step);
    case CIL_OPERAND_FIELD:
        step->member.field = rt_resolve_field(body, token);
        return step->member.field != NULL;
    case CIL_OPERAND_TYPE:
        step->member.type = rt_resolve_type(body, token);
        return step->member.type != NULL;
    case CIL_OPERAND_TOKEN:
        return rt_resolve_member(body, token, &step->member);
    default:
        return resolve_string(body, token);
    }
}

static void read_token(arena *a, const flow_method *m, flow_step *step)
{
    if (resolve_token(m->body, step))
        return;
    step->failure = flow_keep_failure(a);
    step->member = (rt_member){0};
    cil_operand operand = cil_ops[step->instruction.op].operand;
    if (operand == CIL_OPERAND_METHOD || operand == CIL_OPERAND_SIGNATURE || operand == CIL_OPERAND_FIELD)
        step->signature = outline_of(m, step->instruction.token, operand == CIL_OPERAND_FIELD);
}

static void count_values(const flow_method *m, flow_step *step)
{
    cil_op op = step->instruction.op;
    const cil_op_info *info = &cil_ops[op];
    const rt_signature *signature = step->signature;
    step->pops = info->pops == CIL_VARIES ? 0 : (uint32_t)info->pops;
    step->pushes = info->pushes == CIL_VARIES ? 0 : (uint32_t)info->pushes;
    if (op == CIL_RET) {
        step->pops = flow_has_result(m->signature);
    } else if (info->flow == CIL_FLOW_CALL && signature) {
        step->pops = signature->parameter_count + (signature->has_this && op != CIL_NEWOBJ) + (op == CIL_CALLI);
        step->pushes = op == CIL_NEWOBJ || flow_has_result(signature);
    }
}

static void read_step(arena *a, const flow_method *m, uint32_t offset, flow_step *step)
{
    step->member = (rt_member){0};
    step->signature = NULL;
    step->failure = NULL;
    (void)cil_decode(flow_code(m->body), offset, &step->instruction);
    step->written_op = step->instruction.op;
    cil_generalize(&step->instruction);

    cil_op op = step->instruction.op;
    rt_kind implied = flow_implied_kind(op);
    if (flow_names_variable(op))
        step->member.type = flow_is_declared(&m->graph, &step->instruction)
                                ? m->variable_types[flow_variable_index(&m->graph, &step->instruction)]
                                : NULL;
    else if (cil_has_token(op))
        read_token(a, m, step);
    else if (implied != RT_VOID)
        step->member.type =
            implied == RT_CLASS ? rt_core_type(m->world, RT_CORE_OBJECT) : rt_primitive(m->world, implied);
    count_values(m, step);
}

static void list_variables(arena *a, flow_method *m)
{
    rt_type **next = m->variable_types = arena_allocate_raw(a, m->graph.variable_count, sizeof(rt_type *));
    if (m->signature->has_this)
        *next++ = flow_this_type(m->method->owner);
    for (uint32_t i = 0; i < m->signature->parameter_count; i++)
        *next++ = m->signature->parameters[i];
    for (uint32_t i = 0; i < m->body->local_count; i++)
        *next++ = m->body->locals[i].type;
}

static bool read_header(arena *a, flow_method *m)
{
    m->signature = rt_method_signature(m->method);
    if (!m->signature) {
        m->failure = flow_keep_failure(a);
        m->signature = outline_of(m, m->method->token, false);
        if (!m->signature) {
            rt_fail(m->failure->kind, "%s", m->failure->message);
            return false;
        }
    }
    m->body = rt_method_body(m->method);
    if (!m->body) {
        m->failure = flow_keep_failure(a);
        m->body = rt_outline_body(m->method);
    }
    return m->body != NULL;
}

bool flow_read_steps(arena *a, rt_method *method, flow_method *out)
{
    *out = (flow_method){.method = method, .world = method->owner->assembly->world};
    const flow_graph *graph = &out->graph;
    if (!read_header(a, out) ||
        !flow_build(a, out->body, out->signature->parameter_count + out->signature->has_this, &out->graph))
        return false;
    list_variables(a, out);
    out->steps = arena_allocate_raw(a, graph->instruction_count, sizeof *out->steps);
    out->first_steps = arena_allocate_raw(a, graph->block_count + 1, sizeof *out->first_steps);
    for (uint32_t index = 0; index < graph->block_count; index++) {
        const flow_block *block = &graph->blocks[index];
        out->first_steps[index] = out->step_count;
        for (uint32_t offset = block->start; offset < block->end;
             offset = out->steps[out->step_count++].instruction.next_offset)
            read_step(a, out, offset, &out->steps[out->step_count]);
    }
    out->first_steps[graph->block_count] = out->step_count;
    return true;
}

const flow_step *flow_prefix(const flow_method *analysis, const flow_step *step, cil_op op)
{
    while (step > analysis->steps && cil_ops[(--step)->instruction.op].flow == CIL_FLOW_PREFIX)
        if (step->instruction.op == op)
            return step;
    return NULL;
}
