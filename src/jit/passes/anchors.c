/* Where a loop both stores and loads an integer static, this addresses it relative to a register, the anchor. AMD's
 * processors forward a store to such a load at once, but to a load from an absolute address some seven cycles later. */
#include "jit/cfg.h"
#include "jit/passes/passes.h"

enum { ACCESS_LIMIT = 64 };

static bool is_of_static_integer(const ir_node *node)
{
    return (node->op == IR_LOAD || node->op == IR_STORE) && node->storage >= IR_INT32 && node->storage <= IR_INT64 &&
           node->in[0]->type != IR_REF && ir_is_constant(node->in[0]) && node->in[0]->bits > 0 &&
           node->in[0]->bits + node->access.offset <= INT32_MAX && node->access.offset >= 0;
}

static int64_t address_of(const ir_node *access)
{
    return access->in[0]->bits + access->access.offset;
}

static bool has_counterpart(const ir_node_list *accesses, const ir_node *access)
{
    IR_EACH_IN (other, *accesses)
        if (other->op != access->op && address_of(other) == address_of(access))
            return true;
    return false;
}

static bool anchor_loop(ir_function *fn, const ir_loop *loop)
{
    ir_node_list accesses = {0};
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const ir_block *block = ir_loop_block(fn, loop, i);
        IR_EACH_NODE (node, block)
            if (is_of_static_integer(node) && block->loop == loop && block->frequency >= loop->header->frequency / 2 &&
                accesses.count < ACCESS_LIMIT)
                VEC_PUSH(fn->arena, &accesses, node);
    }
    ir_node_list paired = {0};
    IR_EACH_IN (access, accesses)
        if (has_counterpart(&accesses, access))
            VEC_PUSH(fn->arena, &paired, access);
    if (paired.count == 0)
        return false;

    ir_node *address = paired.items[0]->in[0];
    fn->current = ir_preheader(loop);
    fn->origin = paired.items[0]->origin;
    ir_node *anchor = ir_unary(fn, IR_ANCHOR, fn->word, address);
    IR_EACH_IN (access, paired) {
        access->access.offset = (int32_t)(address_of(access) - address->bits);
        access->in[0] = anchor;
    }
    return true;
}

bool pass_anchor_statics(ir_function *fn)
{
    /* IA-32 has no register to spare. */
    if (fn->loops.count == 0 || fn->word != IR_I64)
        return false;
    ir_add_preheaders(fn);
    bool has_changed = false;
    VEC_EACH (loop, &fn->loops)
        if (!(*loop)->has_inner_loop && ir_expected_iterations(*loop) >= 3)
            has_changed |= anchor_loop(fn, *loop);
    return has_changed;
}
