/* Escape analysis. An object that is never an argument, a stored value or a phi's input cannot be told from a slot:
 * nothing else can reach it, and it is dead by the time that its allocation runs again. */
#include "jit/passes/passes.h"

static void mark_escapes(const ir_node *user)
{
    bool only_accesses = (user->op == IR_LOAD || user->op == IR_STORE) && !user->is_volatile;
    for (uint32_t i = only_accesses; i < user->input_count; i++)
        user->in[i]->mark = true;
}

bool pass_remove_allocations(ir_function *fn)
{
    ir_clear_marks(fn);
    IR_EACH_BLOCK (block, fn) {
        IR_EACH_PHI (phi, block)
            mark_escapes(phi);
        IR_EACH_NODE (node, block)
            mark_escapes(node);
        mark_escapes(block->exit);
    }

    bool has_changed = false;
    IR_EACH_BLOCK (block, fn) {
        VEC_EACH (place, &block->nodes) {
            ir_node *object = *place;
            if (object->op != IR_NEW_OBJECT || object->mark)
                continue;
            ir_slot *slot = ir_new_slot(fn, object->class->instance.size_bytes);
            fn->origin = object->origin;
            *place = ir_new_node(fn, IR_ZERO, IR_VOID, 1);
            (*place)->in[0] = slot->address;
            (*place)->size_bytes = slot->size_bytes;
            (*place)->block = block;
            ir_replace(object, slot->address);
            has_changed = true;
        }
    }
    if (has_changed)
        ir_sweep(fn);
    return has_changed;
}
