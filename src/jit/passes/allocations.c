/* Escape analysis. An object whose reference is only ever the address of a load or store can be replaced by a slot:
 * nothing else can reach it, and it is dead by the time that its allocation runs again. */
#include "jit/passes/passes.h"

static void mark_escapes(const ir_node *user)
{
    bool only_accesses = (user->op == IR_LOAD || user->op == IR_STORE) && !user->is_volatile;
    for (uint32_t i = only_accesses; i < user->input_count; i++)
        user->in[i]->mark = true;
}

/* The size of the slot that could replace an allocation. 0 unless the node is a new object, or a short new array of
 * constant length. */
static uint32_t removable_bytes(const ir_node *node)
{
    enum { ARRAY_LIMIT_BYTES = 128 };
    if (node->op == IR_NEW_OBJECT)
        return node->class->instance.size_bytes;
    if (node->op != IR_NEW_SZARRAY || !ir_is_constant(node->in[0]) || (uint64_t)node->in[0]->bits > ARRAY_LIMIT_BYTES)
        return 0;
    uint64_t data_bytes = (uint64_t)node->in[0]->bits * abi_value_bytes(node->class->element);
    return data_bytes <= ARRAY_LIMIT_BYTES ? (uint32_t)(offsetof(rt_array, data) + data_bytes) : 0;
}

bool pass_remove_allocations(ir_function *fn)
{
    ir_clear_marks(fn);
    IR_EACH_BLOCK (block, fn)
        IR_EACH_IN_BLOCK (user, block)
            mark_escapes(user);

    bool has_changed = false;
    IR_EACH_BLOCK (block, fn) {
        VEC_EACH (location, &block->nodes) {
            ir_node *object = *location;
            if (object->mark || removable_bytes(object) == 0)
                continue;
            ir_slot *slot = ir_new_slot(fn, removable_bytes(object));
            fn->origin = object->origin;
            *location = ir_new_node(fn, IR_ZERO, IR_VOID, 1);
            (*location)->in[0] = slot->address;
            (*location)->size_bytes = slot->size_bytes;
            (*location)->block = block;
            ir_replace(object, slot->address);
            has_changed = true;
        }
    }
    if (has_changed)
        ir_sweep(fn);
    return has_changed;
}
