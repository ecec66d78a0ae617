/* While the passes run, a call of sin, pow or the like is a plain value, so that it can be shared, hoisted, folded or
 * dropped. Each such node points at one call of its function, which is the model for making it a call again. */
#include "jit/passes/passes.h"

static bool is_math_result(const ir_node *node)
{
    const ir_node *call = node->op == IR_RESULT && ir_is_float(node->type) ? node->in[0] : NULL;
    if (!call || call->call->dispatch != IR_CALL_C || !call->call->method || !call->call->writes_nothing)
        return false;
    for (uint32_t i = 0; i < call->input_count; i++)
        if (call->in[i]->type != node->type)
            return false;
    return call->input_count == 1 || call->input_count == 2;
}

static ir_node *model_for(ir_function *fn, ir_node_list *models, const ir_node *result)
{
    IR_EACH_IN (model, *models)
        if (model->in[0]->call->method == result->in[0]->call->method)
            return model;
    ir_node *model = ir_copy_node(fn, result);
    model->in[0] = ir_copy_node(fn, result->in[0]);
    VEC_PUSH(fn->arena, models, model);
    return model;
}

bool pass_raise_math_calls(ir_function *fn)
{
    ir_node_list models = {0};
    IR_EACH_BLOCK (block, fn) {
        IR_EACH_NODE (node, block) {
            if (!is_math_result(node))
                continue;
            ir_node *call = node->in[0];
            call->model = model_for(fn, &models, node);
            call->op = IR_MATH;
            call->type = node->type;
            ir_replace(node, call);
        }
    }
    if (models.count > 0)
        ir_sweep(fn);
    return models.count > 0;
}

static void call_again(ir_function *fn, ir_node *math)
{
    ir_node *result = ir_copy_node(fn, math->model);
    ir_node *call = result->in[0] = ir_copy_node(fn, result->in[0]);
    call->in = math->in;
    call->origin = result->origin = math->origin;
    call->call = arena_copy(fn->arena, call->call, sizeof *call->call);
    call->call->results[0] = result;
    ir_append(fn, call);
    ir_replace(math, ir_append(fn, result));
}

void pass_lower_math_calls(ir_function *fn)
{
    IR_EACH_BLOCK (block, fn) {
        ir_node_list old = ir_reopen_block(fn, block);
        IR_EACH_IN (node, old) {
            if (node->op == IR_MATH)
                call_again(fn, node);
            else
                ir_append(fn, node);
        }
    }
    ir_sweep(fn);
}
