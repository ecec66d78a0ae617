/* Making and replacing nodes. */
#include "jit/ir.h"

#include "jit/fold.h"

#define AS_TRAITS(id, traits) [IR_##id] = (traits),
const uint8_t ir_traits[IR_OP_COUNT] = {IR_OPS(AS_TRAITS)};
#undef AS_TRAITS

void ir_fail(ir_function *fn)
{
    _longjmp(fn->failure, 1);
}

rt_descriptor *ir_descriptor(ir_function *fn, rt_type *type)
{
    rt_descriptor *descriptor = fn->runtime->descriptor(type);
    if (!descriptor)
        ir_fail(fn);
    return descriptor;
}

uint32_t ir_storage_bytes(const ir_function *fn, ir_storage storage)
{
    if (storage <= IR_UINT16)
        return storage <= IR_UINT8 ? 1 : 2;
    if (storage == IR_TWO_FLOATS || storage == IR_THREE_FLOATS)
        return (storage == IR_TWO_FLOATS ? 2 : 3) * sizeof(float);
    return ir_type_bytes(fn, ir_storage_type(storage));
}

ir_storage ir_lane_storage(ir_type type, uint32_t lane_bytes)
{
    return ir_is_float(type) ? ir_storage_for(type) : (ir_storage)(IR_INT8 + 2 * __builtin_ctz(lane_bytes));
}

ir_condition ir_negated(ir_condition condition, ir_type operand_type)
{
    ir_condition opposite = (ir_condition)(condition ^ 1);
    if (!ir_is_float(operand_type) || condition <= IR_NE)
        return opposite;
    return (ir_condition)(opposite < IR_ULT ? opposite + (IR_ULT - IR_LT) : opposite - (IR_ULT - IR_LT));
}

ir_condition ir_swapped(ir_condition condition)
{
    static const ir_condition swapped[] = {IR_EQ, IR_NE, IR_GT, IR_LE, IR_LT, IR_GE, IR_UGT, IR_ULE, IR_ULT, IR_UGE};
    return swapped[condition];
}

ir_node *ir_copy_node(ir_function *fn, const ir_node *node)
{
    ir_node *copy = ir_new_node(fn, node->op, node->type, node->input_count);
    ir_node blank = *copy;
    *copy = *node;
    copy->id = blank.id;
    copy->in = memcpy(blank.in, node->in, node->input_count * sizeof *node->in);
    return copy;
}

ir_node *ir_emit(ir_function *fn, ir_node *node)
{
    ir_node *same = ir_fold(fn, node);
    if (!same && fn->numbering)
        same = ir_number(fn, node);
    return same ? same : ir_append(fn, node);
}

ir_node *ir_new_phi(ir_function *fn, ir_block *block, ir_type type)
{
    /* ir_add_edge relies on the capacity of a phi's inputs being a power of two. */
    uint32_t room = 2;
    while (room < block->predecessors.count)
        room *= 2;
    ir_node *phi = ir_new_node(fn, IR_PHI, type, room);
    phi->input_count = block->predecessors.count;
    phi->block = block;
    VEC_PUSH(fn->arena, &block->phis, phi);
    return phi;
}

void ir_replace(ir_node *node, ir_node *replacement)
{
    node->op = IR_FORWARD;
    node->input_count = 0;
    node->replacement = replacement;
}

void ir_delete(ir_node *node)
{
    node->op = IR_NOP;
    node->input_count = 0;
}

static void sweep_list(ir_node_list *list)
{
    uint32_t kept = 0;
    IR_EACH_IN (node, *list) {
        if (node->op == IR_NOP || node->op == IR_FORWARD)
            continue;
        ir_resolve_inputs(node);
        list->items[kept++] = node;
    }
    list->count = kept;
}

void ir_sweep(ir_function *fn)
{
    IR_EACH_BLOCK (block, fn) {
        sweep_list(&block->phis);
        sweep_list(&block->nodes);
        ir_resolve_inputs(block->exit);
    }
}

void ir_clear_marks(ir_function *fn)
{
    IR_EACH_BLOCK (block, fn)
        IR_EACH_IN_BLOCK (node, block)
            node->mark = 0;
}

void ir_count_uses(ir_function *fn)
{
    /* New nodes have a mark of 0, so the marks need clearing only if a pass has run. */
    if (fn->request->tier == JIT_OPTIMISED || fn->word == IR_I32)
        ir_clear_marks(fn);
    IR_EACH_BLOCK (block, fn)
        IR_EACH_IN_BLOCK (user, block)
            for (uint32_t i = 0; i < user->input_count; i++)
                user->in[i]->mark++;
}

ir_node *ir_null_checked(const ir_node *node)
{
    if (node->op != IR_CHECK || node->fault != JIT_NULL_REFERENCE)
        return NULL;
    ir_node *test = node->in[0];
    if (node->takes_pointer)
        return test;
    bool is_null_test = test->op == IR_COMPARE && test->condition == IR_NE && ir_equals(test->in[1], 0) &&
                        (test->in[0]->type != IR_I32 || sizeof(void *) == 4);
    return is_null_test ? test->in[0] : NULL;
}

static ir_node *new_constant(ir_function *fn, ir_type type, int64_t bits)
{
    ir_node *node = ir_new_node(fn, IR_CONSTANT, type, 0);
    node->bits = bits;
    node->is_non_null = bits != 0;
    return node;
}

/* Constants are interned, so that passes can compare them by address. The first tier skips the search, except for zero,
 * since it runs no optimisation. */
ir_node *ir_constant(ir_function *fn, ir_type type, int64_t bits)
{
    if (type == IR_I32 || type == IR_F32)
        bits = (int32_t)bits;
    if (bits == 0)
        return fn->zeros[type] ? fn->zeros[type] : (fn->zeros[type] = new_constant(fn, type, 0));
    if (fn->request->tier == JIT_FIRST_TIER)
        return new_constant(fn, type, bits);
    uint32_t hash = hash_mix(type, (uint64_t)bits);
    HASH_EACH_MATCH (probe, &fn->constant_table, hash) {
        ir_node *known = fn->constants.items[probe.index];
        if (known->bits == bits && known->type == type)
            return known;
    }
    ir_node *node = new_constant(fn, type, bits);
    hash_insert(fn->arena, &fn->constant_table, hash, fn->constants.count);
    VEC_PUSH(fn->arena, &fn->constants, node);
    return node;
}

typedef union float_bits {
    float narrow;
    double wide;
    int64_t bits;
} float_bits;

ir_node *ir_float(ir_function *fn, ir_type type, double value)
{
    float_bits number = {.wide = value};
    if (type == IR_F32)
        number.narrow = (float)value;
    return ir_constant(fn, type, number.bits);
}

double ir_float_value(const ir_node *constant)
{
    float_bits number = {.bits = constant->bits};
    return constant->type == IR_F32 ? number.narrow : number.wide;
}

ir_node *ir_pointer(ir_function *fn, const void *pointer)
{
    return ir_constant(fn, fn->word, (intptr_t)pointer);
}

ir_node *ir_static_pointer(ir_function *fn, const void *pointer)
{
    ir_node *node = ir_pointer(fn, pointer);
    node->is_static = true;
    return node;
}

ir_node *ir_immortal(ir_function *fn, const gc_object *object)
{
    if (!object)
        ir_fail(fn);
    ir_node *node = ir_constant(fn, IR_REF, (intptr_t)object);
    node->class = rt_type_of(object);
    node->is_exact = true;
    return node;
}

ir_slot *ir_new_slot(ir_function *fn, uint32_t size_bytes)
{
    ir_slot *slot = ARENA_NEW(fn->arena, ir_slot);
    *slot =
        (ir_slot){.index = fn->slots.count, .size_bytes = size_bytes, .address = ir_new_node(fn, IR_SLOT, fn->word, 0)};
    slot->address->slot = slot;
    slot->address->is_non_null = true;
    VEC_PUSH(fn->arena, &fn->slots, slot);
    return slot;
}

static ir_node *new_unary(ir_function *fn, ir_op op, ir_type type, ir_node *operand)
{
    ir_node *node = ir_new_node(fn, op, type, 1);
    node->in[0] = operand;
    return node;
}

static ir_node *new_binary(ir_function *fn, ir_op op, ir_type type, ir_node *left, ir_node *right)
{
    ir_node *node = ir_new_node(fn, op, type, 2);
    node->in[0] = left;
    node->in[1] = right;
    return node;
}

ir_node *ir_unary(ir_function *fn, ir_op op, ir_type type, ir_node *operand)
{
    return ir_emit(fn, new_unary(fn, op, type, operand));
}

ir_node *ir_binary_as(ir_function *fn, ir_op op, bool is_unsigned, ir_node *left, ir_node *right)
{
    ir_node *node = new_binary(fn, op, left->type == IR_REF ? fn->word : left->type, left, right);
    node->is_unsigned = is_unsigned;
    return ir_emit(fn, node);
}

ir_node *ir_binary(ir_function *fn, ir_op op, ir_node *left, ir_node *right)
{
    return ir_binary_as(fn, op, false, left, right);
}

ir_node *ir_binary_with(ir_function *fn, ir_op op, ir_node *left, int64_t right)
{
    ir_type type = op >= IR_SHL && op <= IR_ROTATE_LEFT ? IR_I32 : left->type == IR_REF ? fn->word : left->type;
    return ir_binary(fn, op, left, ir_constant(fn, type, right));
}

ir_node *ir_compare(ir_function *fn, ir_condition condition, ir_node *left, ir_node *right)
{
    ir_node *node = new_binary(fn, IR_COMPARE, IR_I32, left, right);
    node->condition = condition;
    return ir_emit(fn, node);
}

ir_node *ir_compare_with(ir_function *fn, ir_condition condition, ir_node *left, int64_t right)
{
    return ir_compare(fn, condition, left, ir_constant(fn, left->type, right));
}

ir_node *ir_select(ir_function *fn, ir_node *condition, ir_node *if_true, ir_node *if_false)
{
    ir_node *node = ir_new_node(fn, IR_SELECT, if_true->type, 3);
    node->in[0] = condition;
    node->in[1] = if_true;
    node->in[2] = if_false;
    return ir_emit(fn, node);
}

ir_node *ir_extend(ir_function *fn, ir_storage storage, ir_node *operand)
{
    ir_node *node = new_unary(fn, IR_EXTEND, storage >= IR_INT32 ? IR_I64 : IR_I32, operand);
    node->storage = storage;
    return ir_emit(fn, node);
}

ir_node *ir_resize(ir_function *fn, ir_type type, bool is_unsigned, ir_node *operand)
{
    if (ir_type_bytes(fn, operand->type) == ir_type_bytes(fn, type))
        return operand;
    if (ir_type_bytes(fn, type) == 4)
        return ir_unary(fn, IR_TRUNCATE, IR_I32, operand);
    return ir_extend(fn, is_unsigned ? IR_UINT32 : IR_INT32, operand);
}

ir_node *ir_load(ir_function *fn, ir_storage storage, ir_node *address, ir_access access)
{
    ir_node *node = new_unary(fn, IR_LOAD, ir_storage_type(storage), address);
    node->storage = storage;
    node->access = access;
    return ir_emit(fn, node);
}

ir_node *ir_store(ir_function *fn, ir_storage storage, ir_node *address, ir_access access, ir_node *value)
{
    ir_node *node = new_binary(fn, IR_STORE, IR_VOID, address, value);
    node->storage = storage;
    node->access = access;
    return ir_emit(fn, node);
}

ir_node *ir_header_field(ir_function *fn, ir_op op, ir_node *object)
{
    ir_node *node = new_unary(fn, op, IR_I32, object);
    node->storage = IR_INT32;
    node->access.offset = op == IR_LENGTH ? offsetof(gc_sequence, length) : offsetof(gc_object, descriptor);
    node->access.is_immutable = true;
    return ir_emit(fn, node);
}

void ir_zero(ir_function *fn, ir_node *address, uint32_t size_bytes)
{
    ir_append(fn, new_unary(fn, IR_ZERO, IR_VOID, address))->size_bytes = size_bytes;
}

void ir_check(ir_function *fn, ir_node *condition, jit_fault fault)
{
    ir_node *node = new_unary(fn, IR_CHECK, IR_VOID, condition);
    node->fault = fault;
    ir_emit(fn, node);
}

void ir_check_cast(ir_function *fn, ir_node *condition, ir_node *object, ir_node *descriptor)
{
    ir_node *node = ir_new_node(fn, IR_CHECK, IR_VOID, 3);
    node->in[0] = condition;
    node->in[1] = object;
    node->in[2] = descriptor;
    node->fault = JIT_INVALID_CAST;
    ir_emit(fn, node);
}

/* A cheaper null check for the first tier. No pass will look for a comparison, so the check takes the pointer itself;
 * and none will remove a repeated check, so `is_checked` prevents one. */
static void check_for_first_tier(ir_function *fn, ir_node *object)
{
    ir_node *check = ir_append(fn, new_unary(fn, IR_CHECK, IR_VOID, object));
    check->fault = JIT_NULL_REFERENCE;
    check->takes_pointer = true;
    object->is_checked = object->block == fn->current;
}

void ir_check_not_null(ir_function *fn, ir_node *object)
{
    if (object->is_non_null || object->is_checked || object->op == IR_ADD)
        return;
    if (fn->request->tier == JIT_FIRST_TIER && object->block && ir_type_bytes(fn, object->type) == sizeof(void *))
        check_for_first_tier(fn, object);
    else
        ir_check(fn, ir_compare_with(fn, IR_NE, object, 0), JIT_NULL_REFERENCE);
}

ir_node *ir_assume(ir_function *fn, ir_node *object, rt_type *class, bool is_exact)
{
    ir_node *node = new_unary(fn, IR_ASSUME, IR_REF, object);
    node->class = class;
    node->is_exact = is_exact;
    node->is_non_null = is_exact;
    return ir_emit(fn, node);
}
