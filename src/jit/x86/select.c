/* Instruction selection. It goes backwards, so by the time it meets a node it knows whether any instruction needs the
 * node's value in a register: one that every user folded in gets no instruction. Marks are use counts. */
#include "jit/x86/x86.h"

#include <sys/platform/x86.h>

typedef enum demand { UNWANTED, FOLDED_LOAD, WANTED } demand;

typedef struct selector {
    lir_function *lir;
    ir_function *fn;
    lir_block *block;
    uint32_t position; /* of the current node in its block */
    uint8_t *demands;  /* by node id */
    uint32_t slot_bytes;
    bool has_tail_call;
} selector;

bool x86_can_round(void)
{
    return CPU_FEATURE_ACTIVE(SSE4_1);
}

bool x86_has_three_operands(void)
{
    return CPU_FEATURE_ACTIVE(AVX);
}

bool x86_has_bit_manipulation(void)
{
    return CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2);
}

bool x86_has_simd(void)
{
    static _Atomic enum { UNKNOWN, LACKS, HAS } known;
    if (known == UNKNOWN)
        known = sizeof(void *) == 8 && CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) &&
                        CPU_FEATURE_ACTIVE(LZCNT) && CPU_FEATURE_ACTIVE(POPCNT) && x86_has_bit_manipulation()
                    ? HAS
                    : LACKS;
    return known == HAS;
}

bool x86_shifts_by_cl(const ir_node *shift)
{
    return shift->op == IR_ROTATE_LEFT || !x86_has_bit_manipulation();
}

/* The statics and constant objects of what can be unloaded are in old space, and others are outside the heap. */
static bool is_outside_heap(const ir_node *address)
{
    return lir_is_constant(address) && (uintptr_t)address->bits - gc_barrier.old_start >= gc_barrier.old_bytes;
}

/* Even a new object needs the barrier: if pinned objects leave no room for it in the nursery, it is allocated old. */
bool x86_needs_barrier(const ir_node *store)
{
    return store->storage == IR_REFERENCE && !is_outside_heap(store->in[1]) && !is_outside_heap(store->in[0]) &&
           !store->in[0]->is_frame;
}

static void place_slot(selector *s, ir_slot *slot)
{
    if (slot->frame_offset)
        return;
    s->slot_bytes += align_up(slot->size_bytes + (slot->size_bytes == 0), sizeof(uint64_t));
    slot->frame_offset = -(int32_t)s->slot_bytes;
}

static lir_operand in_register(selector *s, ir_node *node)
{
    node = lir_representative(node);
    if (node->op == IR_SLOT)
        place_slot(s, node->slot);
    else if (node->block != s->block->ir && !ir_is_constant(node))
        lir_note_non_local_use(s->lir, node, s->block->ir);
    s->demands[node->id] = WANTED;
    s->lir->has_wide_vectors |= node->type == IR_VECTOR;
    return (lir_operand){.location = LIR_VALUE, .reg = ABI_NO_REGISTER, .node = node};
}

static lir_operand register_or_spilled(selector *s, ir_node *node)
{
    lir_operand operand = in_register(s, node);
    operand.may_be_spilled = true;
    if (ir_is_constant(node) && ir_is_float(node->type))
        operand.location = LIR_CONSTANT;
    return operand;
}

static lir_operand anywhere(selector *s, ir_node *node)
{
    lir_operand operand = register_or_spilled(s, node);
    if (lir_is_constant(operand.node))
        operand.location = LIR_CONSTANT;
    return operand;
}

static bool is_immediate(const ir_node *node)
{
    return ir_is_constant(node) && !ir_is_float(node->type) && node->bits == (int32_t)node->bits;
}

static lir_operand register_or_immediate(selector *s, ir_node *node)
{
    return is_immediate(node) ? anywhere(s, node) : in_register(s, node);
}

static lir_operand register_or_slot(selector *s, ir_node *node)
{
    return node->op == IR_SLOT ? anywhere(s, node) : in_register(s, node);
}

static lir_instruction *add(selector *s, lir_form form, ir_node *node, uint32_t operand_count)
{
    lir_instruction *instruction = lir_new_instruction(s->fn, form, node, LIR_A + operand_count);
    if (node->type != IR_VOID && form != LIR_UPDATE)
        instruction->result = (lir_operand){.location = LIR_VALUE, .reg = ABI_NO_REGISTER, .node = node};
    s->lir->has_wide_vectors |= node->type == IR_VECTOR;
    if (ir_traits[node->op] & IR_THROWS)
        instruction->origin = node->origin;
    lir_insert(s->block, instruction, s->block->first);
    return instruction;
}

static bool is_scaled(const ir_node *node)
{
    return node->op == IR_SHL && ir_is_constant(node->in[1]) && node->in[1]->bits <= 3;
}

static void match_index(selector *s, lir_instruction *instruction, ir_node *index)
{
    if (is_scaled(index)) {
        instruction->scale_log = (uint8_t)index->in[1]->bits;
        index = index->in[0];
    }
    instruction->operands[LIR_INDEX] = in_register(s, index);
}

/* Folds address arithmetic into the instruction's memory operand. The write barrier tests the base register, so with
 * `needs_pointer_base` the base must be the pointer itself and not an offset from it. */
static void match_address(selector *s, lir_instruction *instruction, ir_node *address, int64_t offset,
                          bool needs_pointer_base)
{
    while (address->op == IR_ADD && is_immediate(address->in[1]) &&
           offset + address->in[1]->bits == (int32_t)(offset + address->in[1]->bits)) {
        offset += address->in[1]->bits;
        address = address->in[0];
    }
    if (ir_is_constant(address) && !needs_pointer_base && offset + address->bits == (int32_t)(offset + address->bits)) {
        instruction->displacement = (int32_t)(offset + address->bits);
        return;
    }
    instruction->displacement = (int32_t)offset;
    if (is_scaled(address) && !needs_pointer_base) {
        match_index(s, instruction, address);
        return;
    }
    if (address->op == IR_ADD && (address->block->loop == s->block->ir->loop || s->block->is_cold)) {
        bool is_swapped = is_scaled(address->in[0]) || address->in[1]->op == IR_SLOT;
        ir_node *index = address->in[!is_swapped];
        if (!needs_pointer_base || is_scaled(index) || address->in[is_swapped]->type == IR_REF) {
            match_index(s, instruction, index);
            address = address->in[is_swapped];
        }
    }
    instruction->operands[LIR_BASE] = register_or_slot(s, address);
}

static void match_access(selector *s, lir_instruction *instruction, const ir_node *access)
{
    bool has_barrier = access->op >= IR_STORE && x86_needs_barrier(access);
    match_address(s, instruction, access->in[0], access->access.offset, has_barrier);
    if (!lir_is_constant(access->in[0]) || ir_equals(access->in[0], 0))
        instruction->origin = instruction->origin ? instruction->origin : access->origin;
}

static bool has_no_effect(const ir_node *node)
{
    return (ir_traits[node->op] & IR_REMOVABLE) && !node->is_volatile;
}

/* Whether the load can become a memory operand of `user`, the current node. Even with one use it cannot if a later
 * instruction has folded `user` into itself, and so needs the load in a register. */
static bool can_fold_load(const selector *s, const ir_node *load, const ir_node *user)
{
    enum { REACH = 8 };
    if (!ir_is_load(load) || load->mark != 1 || s->demands[load->id] == WANTED || load->is_volatile ||
        load->origin->region != user->origin->region)
        return false;
    for (uint32_t i = s->position; i-- > 0 && s->position - i <= REACH;) {
        const ir_node *between = s->block->ir->nodes.items[i];
        if (between == load || !has_no_effect(between))
            return between == load;
    }
    return false;
}

static bool is_whole_load(const selector *s, const ir_node *load, const ir_node *user)
{
    return can_fold_load(s, load, user) && load->storage >= IR_INT32 && load->storage != IR_TWO_FLOATS &&
           load->storage != IR_THREE_FLOATS;
}

static lir_operand folded_load(selector *s, lir_instruction *instruction, ir_node *load)
{
    match_access(s, instruction, load);
    s->demands[load->id] = FOLDED_LOAD;
    return (lir_operand){.location = LIR_MEMORY, .node = load};
}

static lir_operand register_or_memory(selector *s, lir_instruction *instruction, ir_node *node)
{
    return is_whole_load(s, node, instruction->node) ? folded_load(s, instruction, node) : register_or_spilled(s, node);
}

static lir_operand second_operand(selector *s, lir_instruction *instruction, ir_node *node)
{
    return is_immediate(node) ? anywhere(s, node) : register_or_memory(s, instruction, node);
}

static void match_comparison(selector *s, lir_instruction *instruction, const ir_node *test, bool is_only_use)
{
    ir_node *left = test->in[0];
    ir_node *right = test->in[1];
    lir_operand *operands = instruction->operands;
    ir_condition condition = test->condition;
    instruction->test_storage = ir_storage_for(left->type);

    /* After a comparison of floats only the "above" and "below" conditions treat NaN as IL requires, so the operands of
     * the others are swapped. Integers are swapped to let a load fold. */
    bool swaps = ir_is_float(left->type)
                     ? condition == IR_LT || condition == IR_LE || condition == IR_UGT || condition == IR_UGE
                     : is_only_use && !is_immediate(right) && is_whole_load(s, left, instruction->node);
    if (swaps) {
        left = test->in[1];
        right = test->in[0];
        condition = ir_swapped(condition);
    }
    instruction->condition = condition;

    bool is_equality = condition <= IR_NE;
    if (is_equality && ir_equals(right, 0) && left->op == IR_AND && left->mark == 1) {
        instruction->test = LIR_TESTS_BITS;
        operands[LIR_A] = in_register(s, left->in[0]);
        operands[LIR_B] = register_or_immediate(s, left->in[1]);
    } else if (is_immediate(right)) {
        bool folds = is_only_use && can_fold_load(s, left, instruction->node) &&
                     (left->storage >= IR_INT32 || (is_equality && right->bits >= 0 && right->bits <= INT8_MAX));
        operands[LIR_A] = folds ? folded_load(s, instruction, left) : register_or_spilled(s, left);
        operands[LIR_B] = anywhere(s, right);
        instruction->test_storage = folds ? left->storage : instruction->test_storage;
    } else {
        operands[LIR_A] = in_register(s, left);
        operands[LIR_B] = is_only_use ? register_or_memory(s, instruction, right) : register_or_spilled(s, right);
    }
}

static void match_type_test(selector *s, lir_instruction *instruction, const ir_node *test, ir_condition condition)
{
    instruction->test = LIR_TESTS_TYPE;
    instruction->type_test = test;
    instruction->condition = condition;
    instruction->operands[LIR_A] = in_register(s, test->in[0]);
    instruction->origin = instruction->node->origin;
}

/* Folds a test into the instruction that uses it. A comparison is repeated for each use, which is cheaper than keeping
 * its outcome in a register. */
static void match_test(selector *s, lir_instruction *instruction, ir_node *test)
{
    bool is_own = test == instruction->node;

    bool is_only_use = is_own || (test->mark == 1 && test->block == s->block->ir);
    if (test->op == IR_IS_INSTANCE && is_only_use) {
        match_type_test(s, instruction, test, IR_EQ);
    } else if (test->op != IR_COMPARE) {
        instruction->test = LIR_TESTS_BITS;
        instruction->test_storage = IR_INT32;
        instruction->condition = IR_NE;
        instruction->operands[LIR_A] = in_register(s, test);
        instruction->operands[LIR_B] = instruction->operands[LIR_A];
    } else if (test->in[0]->op == IR_IS_INSTANCE && test->condition == IR_EQ && ir_equals(test->in[1], 0) &&
               is_only_use && test->in[0]->mark == 1 && test->in[0]->block == s->block->ir) {
        match_type_test(s, instruction, test->in[0], IR_NE);
    } else {
        /* A select folds no load: with an address too, it could need more than IA-32's five allocatable registers. */
        match_comparison(s, instruction, test, is_only_use && instruction->node->op != IR_SELECT);
    }
}

static bool is_access_through(const selector *s, const ir_node *node, const ir_node *object)
{
    enum { GUARD_BYTES = 4096 };
    bool is_table_call = node->op == IR_CALL && node->call->dispatch == IR_CALL_TABLE;
    bool is_access = node->op == IR_STORE || (ir_is_load(node) && s->demands[node->id] != UNWANTED);
    return (is_table_call || (is_access && (uint32_t)node->access.offset < GUARD_BYTES)) &&
           lir_representative(node->in[0]) == object;
}

/* Null checks are implicit. The next access through the object takes the fault if no side effect comes before it;
 * otherwise a probe is emitted. */
static void select_null_check(selector *s, ir_node *check, ir_node *object)
{
    const ir_node_list *nodes = &s->block->ir->nodes;
    for (uint32_t i = s->position + 1; i < nodes->count && nodes->items[i]->origin->region == check->origin->region;
         i++) {
        if (is_access_through(s, nodes->items[i], object))
            return;
        if (!has_no_effect(nodes->items[i]))
            break;
    }
    add(s, LIR_PROBE, check, 0)->operands[LIR_BASE] = in_register(s, object);
}

static bool select_update(selector *s, ir_node *store)
{
    ir_node *value = store->in[1];
    bool is_simple = value->op == IR_ADD || value->op == IR_SUB || (value->op >= IR_AND && value->op <= IR_XOR);
    if (!is_simple || value->mark != 1 || (store->storage != IR_INT32 && store->storage != IR_INT64) ||
        store->is_volatile)
        return false;
    const ir_node *load = value->in[0];
    if (load->op != IR_LOAD || load->storage != store->storage || load->in[0] != store->in[0] ||
        load->access.offset != store->access.offset || !can_fold_load(s, load, store))
        return false;
    lir_instruction *update = add(s, LIR_UPDATE, value, 1);
    match_access(s, update, store);
    s->demands[load->id] = FOLDED_LOAD;
    update->operands[LIR_A] = register_or_immediate(s, value->in[1]);
    return true;
}

static void select_store(selector *s, ir_node *node)
{
    if (select_update(s, node))
        return;
    lir_instruction *store = add(s, LIR_PLAIN, node, 1);
    ir_node *value = node->in[1];
    match_access(s, store, node);
    store->operands[LIR_A] = ir_is_constant(value) && !x86_needs_barrier(node) && value->bits == (int32_t)value->bits &&
                                     ir_type_bytes(s->fn, value->type) <= s->fn->convention->word_bytes
                                 ? anywhere(s, value)
                                 : in_register(s, value);
}

static void select_vector_access(selector *s, ir_node *node)
{
    lir_instruction *access = add(s, LIR_PLAIN, node, 1);
    match_address(s, access, node->in[0], node->lanes.offset, false);
    access->origin = node->origin;
    if (node->op == IR_STORE_VECTOR)
        access->operands[LIR_A] = in_register(s, node->in[1]);
}

static void select_with_lane(selector *s, ir_node *node)
{
    lir_instruction *insertion = add(s, LIR_PLAIN, node, 2);
    bool is_partial = node->storage == IR_TWO_FLOATS || node->storage == IR_THREE_FLOATS;
    /* A plain move clears the other lanes. */
    if (!ir_equals(node->in[0], 0) || node->lane_offset > 0 || node->storage < IR_INT32 || is_partial)
        insertion->operands[LIR_A] = in_register(s, node->in[0]);
    insertion->operands[LIR_B] = register_or_memory(s, insertion, node->in[1]);
}

static void select_instruction(selector *s, ir_node *node)
{
    x86_instruction_info row = x86_instructions[node->instruction.id];
    lir_instruction *instruction = add(s, LIR_PLAIN, node, node->input_count);
    bool has_sources = row.form != X86_INTO_RM && row.form != X86_IN_OPCODE && !(row.traits & X86_NO_LOAD);
    uint32_t loadable = node->input_count > 1;
    bool swaps = (row.form == X86_FUSED ? !(row.traits & X86_LOWEST) : row.traits & X86_COMMUTES) &&
                 (ir_is_constant(node->in[0]) || is_whole_load(s, node->in[0], node)) &&
                 !is_whole_load(s, node->in[1], node);
    for (uint32_t i = 0; i < node->input_count; i++) {
        ir_node *input = node->in[i < 2 ? i ^ swaps : i];
        instruction->operands[LIR_A + i] =
            has_sources && i == loadable ? register_or_memory(s, instruction, input) : in_register(s, input);
    }
    if (row.form == X86_ACCUMULATING || ((row.traits & X86_LOWEST) && ir_is_simd(node->type)))
        instruction->reuse = LIR_REUSES_FIRST;
}

static void select_effect(selector *s, ir_node *node)
{
    lir_instruction *effect = add(s, LIR_PLAIN, node, node->input_count - 1);
    if (x86_instructions[node->instruction.id].form == X86_GATHER) {
        effect->operands[LIR_BASE] = register_or_slot(s, node->in[0]);
        effect->reuse = LIR_REUSES_NONE;
    } else {
        match_address(s, effect, node->in[0], 0, false);
    }
    for (uint32_t i = 1; i < node->input_count; i++)
        effect->operands[LIR_A + i - 1] = in_register(s, node->in[i]);
    effect->origin = node->origin;
}

static void select_atomic(selector *s, ir_node *node)
{
    lir_instruction *atomic = add(s, LIR_PLAIN, node, 2);
    atomic->operands[LIR_BASE] = in_register(s, node->in[0]);
    atomic->operands[LIR_A] = in_register(s, node->in[1]);
    atomic->reuse = LIR_REUSES_NONE;
    atomic->origin = node->origin;
    if (node->op == IR_COMPARE_EXCHANGE)
        atomic->operands[LIR_B] = in_register(s, node->in[2]);
}

static bool select_and_not(selector *s, ir_node *node)
{
    uint32_t side = node->in[1]->op == IR_NOT;
    const ir_node *inverted = node->in[side];
    if (node->op != IR_AND || inverted->op != IR_NOT || inverted->mark != 1 || inverted->block != node->block ||
        !x86_has_bit_manipulation())
        return false;
    lir_instruction *instruction = add(s, LIR_AND_NOT, node, 2);
    instruction->operands[LIR_A] = in_register(s, inverted->in[0]);
    instruction->operands[LIR_B] = register_or_spilled(s, node->in[!side]);
    return true;
}

static void select_binary(selector *s, ir_node *node)
{
    if (select_and_not(s, node))
        return;
    bool commutes = ir_traits[node->op] & IR_COMMUTES;
    bool is_integer_sum = node->op == IR_ADD && !ir_is_float(node->type);
    bool has_scaled_term =
        (is_scaled(node->in[0]) && node->in[0]->mark == 1) || (is_scaled(node->in[1]) && node->in[1]->mark == 1);
    if (is_integer_sum && (node->in[0]->op == IR_SLOT || (has_scaled_term && !ir_is_constant(node->in[1])))) {
        match_address(s, add(s, LIR_ADDRESS, node, 0), node, 0, false);
        return;
    }
    bool swaps = commutes && !is_immediate(node->in[1]) && !is_whole_load(s, node->in[1], node) &&
                 is_whole_load(s, node->in[0], node);
    lir_instruction *binary = add(s, LIR_PLAIN, node, 2);
    binary->operands[LIR_A] = in_register(s, node->in[swaps]);
    binary->operands[LIR_B] = second_operand(s, binary, node->in[!swaps]);
    if (!ir_is_float(node->type) || !x86_has_three_operands())
        binary->reuse = commutes ? LIR_REUSES_EITHER : LIR_REUSES_FIRST;
}

static void select_with_accumulator(selector *s, ir_node *node)
{
    lir_instruction *instruction = add(s, LIR_PLAIN, node, 2);
    instruction->operands[LIR_A] = anywhere(s, node->in[0]);
    instruction->operands[LIR_B] = anywhere(s, node->in[1]);
    instruction->clobbers = ABI_SET(ABI_RAX) | ABI_SET(ABI_RDX);
    instruction->result.reg = node->op == IR_DIV || node->op == IR_MUL_CHECKED ? ABI_RAX : ABI_RDX;
}

static void select_shift(selector *s, ir_node *node)
{
    lir_instruction *shift = add(s, LIR_PLAIN, node, 2);
    shift->operands[LIR_A] = in_register(s, node->in[0]);
    shift->operands[LIR_B] = register_or_immediate(s, node->in[1]);
    if (!is_immediate(node->in[1]) && x86_shifts_by_cl(node) && X86_SCRATCH != ABI_RCX)
        shift->clobbers = ABI_SET(ABI_RCX);
}

static void select_call(selector *s, ir_node *node)
{
    const abi_convention *convention = s->fn->convention;
    lir_instruction *call = add(s, LIR_PLAIN, node, node->input_count);
    abi_placer placer = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        lir_operand *operand = &call->operands[LIR_A + i];
        *operand = anywhere(s, node->in[i]);
        if (i < node->call->argument_count)
            operand->reg = ir_place_input(s->fn, &placer, node, i).reg;
    }
    call->is_call = s->lir->has_call = true;
    call->stack_bytes = placer.stack_bytes;
    s->has_tail_call |= node->call->is_tail;
    call->clobbers = ~convention->callee_saved;
    /* On IA-32 the area for outgoing arguments is also used to move a float result off the x87 stack. */
    uint32_t room_bytes =
        convention->word_bytes == 4 && placer.stack_bytes < sizeof(double) ? sizeof(double) : placer.stack_bytes;
    if (s->lir->outgoing_bytes < room_bytes)
        s->lir->outgoing_bytes = room_bytes;
}

static void select_return(selector *s, ir_node *node)
{
    lir_instruction *instruction = add(s, LIR_PLAIN, node, node->input_count);
    abi_placer placer = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        instruction->operands[LIR_A + i] = anywhere(s, node->in[i]);
        instruction->operands[LIR_A + i].reg =
            abi_place_result(s->fn->convention, &placer, ir_is_float(node->in[i]->type));
    }
}

static void select_conditional(selector *s, ir_node *node)
{
    bool is_test = node->op == IR_COMPARE || node->op == IR_IS_INSTANCE;
    bool has_values = !is_test && node->input_count > 1;
    lir_instruction *instruction = add(s, LIR_PLAIN, node, has_values ? 4 : 2);
    match_test(s, instruction, is_test ? node : node->in[0]);
    for (uint32_t i = 1; has_values && i < node->input_count; i++)
        instruction->operands[LIR_C + i - 1] = anywhere(s, node->in[i]);
}

static void select_with_registers(selector *s, ir_node *node)
{
    lir_instruction *instruction = add(s, LIR_PLAIN, node, node->input_count);
    bool takes_addresses = node->op == IR_COPY || node->op == IR_ZERO;
    for (uint32_t i = 0; i < node->input_count; i++)
        instruction->operands[LIR_A + i] =
            takes_addresses ? register_or_slot(s, node->in[i]) : in_register(s, node->in[i]);
    if (takes_addresses || node->op == IR_TYPE_OBJECT)
        instruction->origin = node->origin;
    if (node->op == IR_NEW_SZARRAY || node->op == IR_TYPE_OBJECT)
        instruction->reuse = LIR_REUSES_NONE;
    if (node->op == IR_TRY)
        place_slot(s, node->region->landing);
}

static void select_arrival(selector *s, ir_node *node)
{
    /* A parameter can stay in its stack location only if it fills a word, since the other bytes may hold anything, and
     * if no tail call will overwrite it. */
    bool can_stay = ir_storage_bytes(s->fn, node->storage) >= s->fn->convention->word_bytes && !s->has_tail_call;
    add(s,
        node->location.reg != ABI_NO_REGISTER ? LIR_ARRIVAL
        : can_stay                            ? LIR_RESIDENT
                                              : LIR_PLAIN,
        node, 0)
        ->result.reg = node->location.reg;
}

static void select_node(selector *s, ir_node *node)
{
    switch (node->op) {
    case IR_PARAMETER:
    case IR_RESULT:
        select_arrival(s, node);
        break;
    case IR_DIV:
    case IR_REM:
    case IR_MUL_HIGH:
    case IR_MUL_CHECKED:
        if (ir_is_float(node->type) || (node->op == IR_MUL_CHECKED && !node->is_unsigned))
            select_binary(s, node);
        else
            select_with_accumulator(s, node);
        break;
    case IR_ADD ... IR_MUL:
    case IR_AND ... IR_XOR:
    case IR_LESSER:
    case IR_GREATER:
    case IR_ADD_CHECKED:
    case IR_SUB_CHECKED:
        select_binary(s, node);
        break;
    case IR_SHL ... IR_ROTATE_LEFT:
        select_shift(s, node);
        break;
    case IR_EXTEND:
    case IR_BROADCAST:
    case IR_INT_TO_FLOAT: {
        lir_instruction *conversion = add(s, LIR_PLAIN, node, 1);
        conversion->operands[LIR_A] = register_or_memory(s, conversion, node->in[0]);
        break;
    }
    case IR_LOAD ... IR_DESCRIPTOR:
        s->demands[node->id] = WANTED;
        match_access(s, add(s, LIR_PLAIN, node, 0), node);
        break;
    case IR_STORE:
        select_store(s, node);
        break;
    case IR_COMPARE_EXCHANGE ... IR_FETCH_ADD:
        select_atomic(s, node);
        break;
    case IR_WITH_LANE:
        select_with_lane(s, node);
        break;
    case IR_INSTRUCTION:
        select_instruction(s, node);
        break;
    case IR_EFFECT:
        select_effect(s, node);
        break;
    case IR_LOAD_VECTOR:
    case IR_STORE_VECTOR:
        select_vector_access(s, node);
        break;
    case IR_KEEP_ALIVE:
        add(s, LIR_PLAIN, node, 1)->operands[LIR_A] = anywhere(s, node->in[0]);
        break;
    case IR_CHECK:
        if (ir_null_checked(node))
            select_null_check(s, node, lir_representative(ir_null_checked(node)));
        else
            select_conditional(s, node);
        break;
    case IR_COMPARE:
    case IR_IS_INSTANCE:
    case IR_SELECT:
    case IR_RARE_CALL:
    case IR_BRANCH:
        select_conditional(s, node);
        break;
    case IR_CALL:
        select_call(s, node);
        break;
    case IR_RETURN:
        select_return(s, node);
        break;
    default:
        select_with_registers(s, node);
    }
}

uint32_t x86_select(lir_function *lir)
{
    ir_function *fn = lir->ir;
    selector s = {.lir = lir, .fn = fn, .demands = ARENA_ARRAY(fn->arena, uint8_t, fn->node_count)};
    lir->value_count = fn->node_count;
    lir->values = ARENA_ARRAY(fn->arena, lir_value *, lir->value_count);
    ir_count_uses(fn);
    IR_EACH_BLOCK (block, fn) {
        IR_EACH_PHI (phi, block) {
            for (uint32_t i = 0; i < phi->input_count; i++) {
                s.block = lir->block_of[block->predecessors.items[i]->id];
                in_register(&s, phi->in[i]);
            }
        }
    }

    for (uint32_t order = fn->blocks.count; order-- > 0;) {
        const ir_block *block = fn->blocks.items[order];
        s.block = lir->block_of[block->id];
        s.position = block->nodes.count;
        select_node(&s, block->exit);
        while (s.position-- > 0) {
            ir_node *node = block->nodes.items[s.position];
            if (s.demands[node->id] == WANTED || !has_no_effect(node))
                select_node(&s, node);
        }
    }
    return s.slot_bytes;
}
