/* Lowers int64 for a 32-bit target: each value becomes two int32s, and an operation that is not cheap on those becomes
 * a call of a helper. */
#include "jit/cfg.h"
#include "jit/fold.h"
#include "jit/import/import.h"
#include "jit/passes/passes.h"

enum { HALF_BYTES = 4, HALF_BITS = 32 };

typedef struct pair {
    ir_node *low, *high;
} pair;

typedef struct splitter {
    ir_function *fn;
    pair *pairs; /* by node id */
} splitter;

static bool is_wide(const ir_node *node)
{
    return node->type == IR_I64;
}

/* The helper that implements a node, or JIT_HELPER_COUNT if it needs none. */
static jit_helper helper_for(const ir_node *node)
{
    bool is_narrow_float = node->type == IR_F32;
    if (node->op == IR_INT_TO_FLOAT && is_wide(node->in[0]))
        return is_narrow_float ? JIT_INT64_TO_FLOAT32 : JIT_INT64_TO_FLOAT64;
    switch (is_wide(node) ? node->op : IR_NOP) {
    case IR_DIV:
        return node->is_unsigned ? JIT_DIVIDE_UINT64 : JIT_DIVIDE_INT64;
    case IR_REM:
        return node->is_unsigned ? JIT_REMAINDER_UINT64 : JIT_REMAINDER_INT64;
    case IR_MUL_CHECKED:
        return node->is_unsigned ? JIT_MULTIPLY_UINT64 : JIT_MULTIPLY_INT64;
    case IR_FLOAT_TO_INT:
        return JIT_FLOAT64_TO_INT64;
    case IR_COMPARE_EXCHANGE:
        return JIT_COMPARE_EXCHANGE_INT64;
    case IR_EXCHANGE:
        return JIT_EXCHANGE_INT64;
    case IR_FETCH_ADD:
        return JIT_FETCH_ADD_INT64;
    default:
        return JIT_HELPER_COUNT;
    }
}

/* A bit cast between int64 and float64. It goes through memory, since the int64 is in two registers. */
static ir_node *reinterpret(ir_function *fn, ir_type type, ir_node *value)
{
    const ir_access access = ir_at(0);
    ir_slot *slot = ir_new_slot(fn, sizeof(int64_t));
    slot->is_fixed = true;
    ir_store(fn, ir_storage_for(value->type), slot->address, access, value);
    return ir_load(fn, ir_storage_for(type), slot->address, access);
}

/* A volatile 64-bit access must be atomic, so a helper makes it. Two 32-bit accesses could tear, and so could a
 * misaligned float64 although one instruction moves it. */
static ir_node *atomic_access(ir_function *fn, const ir_node *access)
{
    ir_check_not_null(fn, access->in[0]);
    ir_node *address = ir_binary_with(fn, IR_ADD, access->in[0], access->access.offset);
    if (access->op == IR_LOAD) {
        ir_node *bits = import_helper(fn, JIT_LOAD_INT64, IR_I64, (ir_node *[]){address, NULL});
        return is_wide(access) ? bits : reinterpret(fn, IR_F64, bits);
    }
    ir_node *bits = is_wide(access->in[1]) ? access->in[1] : reinterpret(fn, IR_I64, access->in[1]);
    import_helper(fn, JIT_STORE_INT64, IR_VOID, (ir_node *[]){address, bits, NULL});
    return address;
}

static ir_node *simpler_form(ir_function *fn, ir_node *node)
{
    if (node->is_volatile && ir_storage_bytes(fn, node->storage) == sizeof(int64_t))
        return atomic_access(fn, node);
    /* A fault inside the helper would not become an exception, so the pointer is checked first. */
    if (is_wide(node) && (node->op == IR_COMPARE_EXCHANGE || node->op == IR_EXCHANGE || node->op == IR_FETCH_ADD))
        ir_check_not_null(fn, node->in[0]);
    jit_helper helper = helper_for(node);
    if (helper != JIT_HELPER_COUNT) {
        ir_node *arguments[4] = {0};
        for (uint32_t i = 0; i < node->input_count; i++)
            arguments[i] =
                node->in[i]->type == IR_F32 ? ir_unary(fn, IR_RESIZE_FLOAT, IR_F64, node->in[i]) : node->in[i];
        return import_helper(fn, helper, node->type, arguments);
    }
    return node->op == IR_BITCAST && ir_type_bytes(fn, node->type) == 8 ? reinterpret(fn, node->type, node->in[0])
                                                                        : NULL;
}

static pair pair_of(splitter *s, ir_node *node)
{
    if (ir_is_constant(node))
        return (pair){ir_constant(s->fn, IR_I32, node->bits), ir_constant(s->fn, IR_I32, node->bits >> HALF_BITS)};
    return s->pairs[node->id];
}

static pair sum(ir_function *fn, pair a, pair b)
{
    ir_node *low = ir_binary(fn, IR_ADD, a.low, b.low);
    return (pair){low,
                  ir_binary(fn, IR_ADD, ir_binary(fn, IR_ADD, a.high, b.high), ir_compare(fn, IR_ULT, low, b.low))};
}

static pair difference(ir_function *fn, pair a, pair b)
{
    ir_node *high = ir_binary(fn, IR_SUB, ir_binary(fn, IR_SUB, a.high, b.high), ir_compare(fn, IR_ULT, a.low, b.low));
    return (pair){ir_binary(fn, IR_SUB, a.low, b.low), high};
}

static pair product(ir_function *fn, pair a, pair b)
{
    ir_node *crossed =
        ir_binary(fn, IR_ADD, ir_binary(fn, IR_MUL, a.low, b.high), ir_binary(fn, IR_MUL, a.high, b.low));
    ir_node *high = ir_binary(fn, IR_ADD, ir_binary_as(fn, IR_MUL_HIGH, true, a.low, b.low), crossed);
    return (pair){ir_binary(fn, IR_MUL, a.low, b.low), high};
}

static pair choice(ir_function *fn, ir_node *condition, pair if_true, pair if_false)
{
    return (pair){ir_select(fn, condition, if_true.low, if_false.low),
                  ir_select(fn, condition, if_true.high, if_false.high)};
}

/* The bits that a shift carries from one half into the other. They are shifted in two steps, so that a count of 0
 * carries none. */
static ir_node *carried(ir_function *fn, ir_op opposite, ir_node *half, ir_node *count)
{
    return ir_binary(fn, opposite, ir_binary_with(fn, opposite, half, 1), ir_unary(fn, IR_NOT, IR_I32, count));
}

static pair shifted(ir_function *fn, ir_op op, pair a, ir_node *count)
{
    ir_node *zero = ir_constant(fn, IR_I32, 0);
    ir_node *is_far = ir_compare_with(fn, IR_NE, ir_binary_with(fn, IR_AND, count, HALF_BITS), 0);
    if (op == IR_SHL) {
        ir_node *low = ir_binary(fn, IR_SHL, a.low, count);
        ir_node *high = ir_binary(fn, IR_OR, ir_binary(fn, IR_SHL, a.high, count), carried(fn, IR_SHR, a.low, count));
        return choice(fn, is_far, (pair){zero, low}, (pair){low, high});
    }
    ir_node *high = ir_binary(fn, op, a.high, count);
    ir_node *low = ir_binary(fn, IR_OR, ir_binary(fn, IR_SHR, a.low, count), carried(fn, IR_SHL, a.high, count));
    ir_node *fill = op == IR_SAR ? ir_binary_with(fn, IR_SAR, a.high, HALF_BITS - 1) : zero;
    return choice(fn, is_far, (pair){high, fill}, (pair){low, high});
}

static pair bitwise(ir_function *fn, ir_op op, pair a, pair b)
{
    return (pair){ir_binary(fn, op, a.low, b.low), ir_binary(fn, op, a.high, b.high)};
}

static ir_node *comparison(ir_function *fn, ir_condition condition, pair a, pair b)
{
    if (condition <= IR_NE) {
        pair different = bitwise(fn, IR_XOR, a, b);
        return ir_compare_with(fn, condition, ir_binary(fn, IR_OR, different.low, different.high), 0);
    }
    if (ir_equals(b.low, 0) && (condition == IR_LT || condition == IR_GE || condition == IR_ULT || condition == IR_UGE))
        return ir_compare(fn, condition, a.high, b.high);
    ir_condition for_low = condition < IR_ULT ? (ir_condition)(condition + IR_ULT - IR_LT) : condition;
    ir_node *holds = ir_select(fn, ir_compare(fn, IR_EQ, a.high, b.high), ir_compare(fn, for_low, a.low, b.low),
                               ir_compare(fn, condition, a.high, b.high));
    return ir_compare_with(fn, IR_NE, holds, 0);
}

static pair checked(ir_function *fn, const ir_node *node, pair a, pair b)
{
    bool adds = node->op == IR_ADD_CHECKED;
    pair result = adds ? sum(fn, a, b) : difference(fn, a, b);
    if (node->is_unsigned) {
        ir_check(fn, comparison(fn, IR_UGE, adds ? result : a, b), JIT_OVERFLOW);
        return result;
    }
    /* It overflows if the result's sign differs from the first operand's, and a sum's operands had the same sign or a
     * difference's had opposite ones. */
    ir_node *has_changed_sign = ir_binary(fn, IR_XOR, result.high, a.high);
    ir_node *was_pushed = ir_binary(fn, IR_XOR, adds ? result.high : a.high, b.high);
    ir_check(fn, ir_compare_with(fn, IR_GE, ir_binary(fn, IR_AND, has_changed_sign, was_pushed), 0), JIT_OVERFLOW);
    return result;
}

static ir_access upper_half(ir_access access)
{
    access.offset += HALF_BYTES;
    return access;
}

static pair loaded(ir_function *fn, const ir_node *load)
{
    pair halves = {ir_load(fn, IR_INT32, load->in[0], load->access), NULL};
    halves.high = ir_load(fn, IR_INT32, load->in[0], upper_half(load->access));
    return halves;
}

static pair arrived(ir_function *fn, ir_node *node)
{
    ir_node *halves[2];
    for (uint32_t i = 0; i < 2; i++) {
        halves[i] = ir_append(fn, ir_new_node(fn, node->op, IR_I32, node->input_count));
        halves[i]->storage = IR_INT32;
        halves[i]->location = i == 0 ? node->location : abi_upper_half(fn->convention, node->location);
        if (node->op == IR_RESULT)
            halves[i]->in[0] = node->in[0];
    }
    return (pair){halves[0], halves[1]};
}

static pair split_value(splitter *s, ir_node *node)
{
    ir_function *fn = s->fn;
    ir_node *zero = ir_constant(fn, IR_I32, 0);
    pair a = node->input_count > 0 && is_wide(node->in[0]) ? pair_of(s, node->in[0]) : (pair){zero, zero};
    pair b = node->input_count > 1 && is_wide(node->in[1]) ? pair_of(s, node->in[1]) : (pair){zero, zero};
    switch (node->op) {
    case IR_ADD:
        return sum(fn, a, b);
    case IR_SUB:
        return difference(fn, a, b);
    case IR_NEG:
        return difference(fn, b, a);
    case IR_MUL:
        return product(fn, a, b);
    case IR_NOT:
        return (pair){ir_unary(fn, IR_NOT, IR_I32, a.low), ir_unary(fn, IR_NOT, IR_I32, a.high)};
    case IR_SHL ... IR_SAR:
        return shifted(fn, node->op, a, node->in[1]);
    case IR_ROTATE_LEFT:
        return bitwise(fn, IR_OR, shifted(fn, IR_SHL, a, node->in[1]),
                       shifted(fn, IR_SHR, a, ir_unary(fn, IR_NEG, IR_I32, node->in[1])));
    case IR_ADD_CHECKED:
    case IR_SUB_CHECKED:
        return checked(fn, node, a, b);
    case IR_EXTEND:
        return (pair){node->in[0],
                      node->storage == IR_INT32 ? ir_binary_with(fn, IR_SAR, node->in[0], HALF_BITS - 1) : zero};
    case IR_SELECT:
        return choice(fn, node->in[0], b, pair_of(s, node->in[2]));
    case IR_LOAD:
        return loaded(fn, node);
    case IR_PARAMETER:
    case IR_RESULT:
        return arrived(fn, node);
    default:
        return bitwise(fn, node->op, a, b);
    }
}

/* Passes each int64 argument or result as two int32s, which take the same locations. */
static void split_inputs(splitter *s, ir_node *node)
{
    ir_node_list inputs = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        pair halves = is_wide(node->in[i]) ? pair_of(s, node->in[i]) : (pair){node->in[i], NULL};
        VEC_PUSH(s->fn->arena, &inputs, halves.low);
        if (halves.high)
            VEC_PUSH(s->fn->arena, &inputs, halves.high);
    }
    if (node->op == IR_CALL) {
        node->call = arena_copy(s->fn->arena, node->call, sizeof *node->call);
        node->call->argument_count += inputs.count - node->input_count;
    }
    node->in = inputs.items;
    node->input_count = inputs.count;
}

/* Returns whether the node has been replaced, and must leave its block. */
static bool split_node(splitter *s, ir_node *node)
{
    ir_function *fn = s->fn;
    if (is_wide(node)) {
        s->pairs[node->id] = split_value(s, node);
    } else if (node->op == IR_TRUNCATE) {
        ir_replace(node, pair_of(s, node->in[0]).low);
    } else if (node->op == IR_COMPARE && is_wide(node->in[0])) {
        ir_replace(node, comparison(fn, node->condition, pair_of(s, node->in[0]), pair_of(s, node->in[1])));
    } else if (node->op == IR_STORE && node->storage == IR_INT64) {
        pair value = pair_of(s, node->in[1]);
        ir_store(fn, IR_INT32, node->in[0], node->access, value.low);
        ir_store(fn, IR_INT32, node->in[0], upper_half(node->access), value.high);
    } else {
        if (node->op == IR_CALL)
            split_inputs(s, node);
        return false;
    }
    return true;
}

static bool simplify_node(splitter *s, ir_node *node)
{
    ir_node *simpler = simpler_form(s->fn, node);
    if (simpler)
        ir_replace(node, simpler);
    return simpler != NULL;
}

static void rewrite_blocks(splitter *s, bool (*rewrite)(splitter *s, ir_node *node))
{
    ir_function *fn = s->fn;
    IR_EACH_BLOCK (block, fn) {
        ir_node_list old = ir_reopen_block(fn, block);
        IR_EACH_IN (node, old) {
            fn->origin = node->origin;
            ir_resolve_inputs(node);
            if (!rewrite(s, node))
                ir_append(fn, node);
        }
    }
}

bool pass_split_int64(ir_function *fn)
{
    splitter s = {.fn = fn};
    ir_order_blocks(fn);
    rewrite_blocks(&s, simplify_node);
    ir_sweep(fn);

    s.pairs = ARENA_ARRAY(fn->arena, pair, fn->node_count);
    ir_node_list wide_phis = {0};
    IR_EACH_BLOCK (block, fn) {
        IR_EACH_PHI (phi, block) {
            if (!is_wide(phi))
                continue;
            s.pairs[phi->id].low = ir_new_phi(fn, block, IR_I32);
            s.pairs[phi->id].high = ir_new_phi(fn, block, IR_I32);
            VEC_PUSH(fn->arena, &wide_phis, phi);
        }
    }
    rewrite_blocks(&s, split_node);
    IR_EACH_IN (phi, wide_phis) {
        for (uint32_t i = 0; i < phi->input_count; i++) {
            s.pairs[phi->id].low->in[i] = pair_of(&s, phi->in[i]).low;
            s.pairs[phi->id].high->in[i] = pair_of(&s, phi->in[i]).high;
        }
    }
    IR_EACH_IN (phi, wide_phis)
        ir_delete(phi);
    IR_EACH_BLOCK (block, fn)
        if (block->exit->op == IR_RETURN)
            split_inputs(&s, block->exit);
    ir_sweep(fn);
    return true;
}
