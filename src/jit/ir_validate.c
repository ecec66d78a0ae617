#include "jit/ir_validate.h"

#include "jit/cfg.h"
#include "jit/ir_text.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct validator {
    ir_function *fn;
    const char *pass_name;
    bool *is_defined; /* by node id */
} validator;

static void require(const validator *v, bool holds, const ir_node *node, const char *rule)
{
    if (holds)
        return;
    buffer report = {0};
    ir_print(&report, v->fn);
    buffer_printf(&report, "ilk: after the pass '%s' on ", v->pass_name);
    rt_print_method(&report, v->fn->request->method);
    buffer_printf(&report, ", %s: ", rule);
    ir_print_node(&report, node);
    (void)fprintf(stderr, "%s\n", buffer_text(&report));
    abort();
}

static uint32_t occurrences(const ir_block_list *list, const ir_block *block)
{
    uint32_t count = 0;
    VEC_EACH (item, list)
        count += *item == block;
    return count;
}

static bool is_same_kind(const ir_function *fn, ir_type a, ir_type b)
{
    return ir_is_float(a) == ir_is_float(b) && ir_type_bytes(fn, a) == ir_type_bytes(fn, b);
}

static void check_input(const validator *v, const ir_node *node, const ir_node *input, const ir_block *where)
{
    if (input->op == IR_CONSTANT || input->op == IR_SLOT)
        return;
    require(v, input->op != IR_NOP && input->op != IR_FORWARD, node, "an input is gone");
    require(v, v->is_defined[input->id] && ir_dominates(input->block, where), node,
            "an input does not dominate its use");
}

static void check_types(const validator *v, const ir_node *node)
{
    const ir_function *fn = v->fn;
    ir_op op = node->op;
    bool is_shift = op >= IR_SHL && op <= IR_ROTATE_LEFT;
    for (uint32_t i = op == IR_SELECT; i < node->input_count - is_shift; i++)
        if ((op >= IR_ADD && op <= IR_MUL_CHECKED) || op == IR_PHI || op == IR_SELECT)
            require(v, is_same_kind(fn, node->type, node->in[i]->type), node, "an operand's type is not the result's");
    if (op == IR_COMPARE)
        require(v, is_same_kind(fn, node->in[0]->type, node->in[1]->type), node, "the operands' types differ");
    if (op >= IR_LOAD && op <= IR_FETCH_ADD)
        require(v, is_same_kind(fn, node->in[0]->type, fn->word), node, "the address is not a word");
    if (op == IR_STORE)
        require(v, is_same_kind(fn, node->in[1]->type, ir_storage_type(node->storage)), node,
                "the value does not fit the place");
}

static void check_node(const validator *v, const ir_node *node, const ir_block *block)
{
    require(v, node->block == block, node, "a node names another block");
    require(v, node->op != IR_NOP && node->op != IR_FORWARD, node, "a removed node is still listed");
    for (uint32_t i = 0; i < node->input_count; i++)
        check_input(v, node, node->in[i], node->op == IR_PHI ? block->predecessors.items[i] : block);
    check_types(v, node);
    v->is_defined[node->id] = true;
}

static void check_block(const validator *v, const ir_block *block)
{
    VEC_EACH (successor, &block->successors)
        require(v, occurrences(&(*successor)->predecessors, block) == occurrences(&block->successors, *successor),
                block->exit, "an edge is one-sided");
    require(v, !block->is_landing || (block->predecessors.count == 1 && block->dominator->exit->op == IR_TRY),
            block->exit, "a landing has an edge from other than its try");
    IR_EACH_PHI (phi, block)
        v->is_defined[phi->id] = true;
    const ir_node *previous = NULL;
    IR_EACH_NODE (node, block) {
        check_node(v, node, block);
        if (node->op == IR_RESULT)
            require(v, previous && (previous == node->in[0] || previous->op == IR_RESULT), node,
                    "a result has left its call");
        previous = node;
    }
    check_node(v, block->exit, block);
}

void ir_validate(ir_function *fn, const char *pass_name)
{
    ir_analyze(fn);
    validator v = {fn, pass_name, ARENA_ARRAY(fn->arena, bool, fn->node_count)};
    IR_EACH_BLOCK (block, fn)
        check_block(&v, block);
    IR_EACH_BLOCK (block, fn) {
        IR_EACH_PHI (phi, block) {
            require(&v, phi->input_count == block->predecessors.count, phi, "a phi's inputs are not its block's edges");
            check_node(&v, phi, block);
        }
    }
}
