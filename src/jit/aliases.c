#include "jit/aliases.h"

#include "jit/cfg.h"

enum { FIRST_ELEMENT_CLASS = 1, FIRST_FIELD_CLASS = 8 };

ir_aliases ir_field_class(const rt_field *field)
{
    bool may_overlap = !field->is_static && (field->owner->has_explicit_layout || field->owner->kind < RT_STRUCT);
    if (may_overlap)
        return IR_ALIAS_ANY;
    /* Neighbours, which are what a loop tends to use together, get different classes. */
    return (ir_aliases)1 << (FIRST_FIELD_CLASS + field->token % (IR_ALIAS_CLASS_COUNT - FIRST_FIELD_CLASS));
}

ir_aliases ir_element_class(ir_storage storage)
{
    /* Signed and unsigned elements share a class, since one kind of array can be cast to the other. */
    uint32_t index = storage < IR_INT64 ? storage / 2 : storage - IR_INT64 + IR_INT64 / 2;
    return (ir_aliases)1 << (FIRST_ELEMENT_CLASS + index);
}

ir_aliases ir_reads(const ir_node *access)
{
    ir_aliases named = access->access.aliases;
    const ir_node *base = ir_resolve(access->in[0]);
    if (named == IR_ALIAS_NONE || ir_is_constant(base))
        return named;
    if (base->op == IR_ADD)
        base = ir_resolve(base->in[0]);
    if (base->type != IR_REF)
        return IR_ALIAS_ANY;

    /* However an array of numbers is reached, and whatever is read there, the memory is its elements. */
    const rt_type *element = base->class ? base->class->element : NULL;
    if (element && element->kind <= RT_R8)
        return ir_element_class(ir_number_storage(element->kind));
    return named;
}

static ir_aliases written_through(ir_node *address, ir_aliases class)
{
    if (class == IR_ALIAS_NONE)
        return IR_ALIAS_NONE;
    address = ir_resolve(address);
    if (address->op == IR_ADD && ir_is_constant(address->in[1]))
        address = ir_resolve(address->in[0]);
    if (address->op == IR_SLOT || address->is_frame)
        return IR_ALIAS_ANY;
    return class == IR_ALIAS_ANY ? IR_ALIAS_ALL : class | IR_ALIAS_ANY;
}

ir_aliases ir_writes(const ir_node *node)
{
    if (node->is_volatile)
        return IR_ALIAS_ALL;
    switch (node->op) {
    case IR_STORE:
        return written_through(node->in[0], ir_reads(node));
    case IR_COPY:
    case IR_ZERO:
        return written_through(node->in[0], IR_ALIAS_ANY);
    case IR_CALL:
        return node->call->writes;
    case IR_RARE_CALL:
        return node->helper == JIT_INITIALIZE_TYPE ? IR_ALIAS_ALL : IR_ALIAS_NONE;
    case IR_COMPARE_EXCHANGE:
    case IR_EXCHANGE:
    case IR_FETCH_ADD:
    case IR_STORE_VECTOR:
    case IR_FENCE:
    case IR_STACK_ALLOCATE:
        return IR_ALIAS_ALL;
    default:
        return IR_ALIAS_NONE;
    }
}

ir_aliases *ir_loop_writes(ir_function *fn)
{
    ir_aliases *writes = ARENA_ARRAY(fn->arena, ir_aliases, fn->block_count);
    IR_EACH_BLOCK (block, fn) {
        if (!block->loop)
            continue;
        ir_aliases *of_loop = &writes[block->loop->header->id];
        if (block->is_landing)
            *of_loop = IR_ALIAS_ALL;
        IR_EACH_NODE (node, block)
            *of_loop |= ir_writes(node);
    }
    VEC_EACH (loop, &fn->loops)
        if ((*loop)->outer)
            writes[(*loop)->outer->header->id] |= writes[(*loop)->header->id];
    return writes;
}
