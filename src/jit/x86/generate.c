/* The back end's driver. It runs selection and allocation, and emits the prologue, the blocks, the slow paths, and the
 * constants and jump tables that follow them. */
#include "jit/x86/emitter.h"

enum { STACK_ALIGNMENT = 16, PAGE_BYTES = 4096 };

static void plan_frame(emitter *e, uint32_t slot_bytes)
{
    const ir_function *fn = e->fn;
    lir_function *lir = e->lir;
    /* A call to C must publish in its transition frame each callee-saved register that the prologue has not saved. So a
     * method that calls C often saves them all, as one with handlers must. */
    e->saved = fn->convention->callee_saved & (fn->has_regions || fn->calls_c_often ? UINT32_MAX : lir->used_registers);
    e->saved_bytes = (uint32_t)__builtin_popcount(e->saved) * e->word;
    e->spills_offset = -(int32_t)align_up(e->saved_bytes, sizeof(uint64_t));
    uint32_t fixed_bytes = (uint32_t)-e->spills_offset + (lir->spill_count + fn->allocates_stack) * sizeof(uint64_t);
    e->stack_pointer_offset = fn->allocates_stack ? -(int32_t)fixed_bytes : 0;
    e->slots_offset = -(int32_t)fixed_bytes;
    lir->outgoing_bytes = (uint32_t)align_up(lir->outgoing_bytes, STACK_ALIGNMENT);
    e->frame_bytes = x86_aligned_frame_bytes(fixed_bytes + slot_bytes + lir->outgoing_bytes);
    e->has_frame = fixed_bytes + slot_bytes > 0 || lir->has_call || fn->incoming_stack_bytes > 0;
}

static void prologue(emitter *e)
{
    x86_assembler *as = &e->as;
    if (e->fn->counted_record)
        emit_call_counter(e);
    if (!e->has_frame)
        return;
    x86_open_frame(as);
    for (abi_register_set left = e->saved; left; left &= left - 1)
        x86_push(as, abi_first_of(left));

    /* A large frame is probed a page at a time, so that it cannot skip the stack's guard page. */
    uint32_t rest = e->frame_bytes - e->saved_bytes;
    for (; rest > PAGE_BYTES; rest -= PAGE_BYTES) {
        x86_emit_immediate(as, X86_SUB_IMMEDIATE, e->word, x86_register(ABI_RSP), PAGE_BYTES);
        x86_emit(as, X86_TEST, 4, ABI_RAX, x86_memory(ABI_RSP, 0));
    }
    if (rest)
        x86_emit_immediate(as, X86_SUB_IMMEDIATE, e->word, x86_register(ABI_RSP), (int32_t)rest);
    if (e->stack_pointer_offset)
        emitter_copy(e, x86_memory(ABI_RBP, e->stack_pointer_offset), x86_register(ABI_RSP));
}

void emitter_epilogue(emitter *e)
{
    x86_assembler *as = &e->as;
    if (!e->has_frame)
        return;
    if (e->stack_pointer_offset)
        x86_emit(as, X86_LEA, e->word, ABI_RSP, x86_memory(ABI_RBP, -(int32_t)e->saved_bytes));
    else if (e->frame_bytes > e->saved_bytes)
        x86_emit_immediate(as, X86_ADD_IMMEDIATE, e->word, x86_register(ABI_RSP),
                           (int32_t)(e->frame_bytes - e->saved_bytes));
    for (abi_register reg = ABI_XMM0; e->saved && reg-- > 0;)
        if (e->saved & ABI_SET(reg))
            x86_pop(as, reg);
    x86_pop(as, ABI_RBP);
}

x86_label emitter_slow_path(emitter *e, x86_condition condition, const lir_instruction *instruction,
                            void (*emit)(emitter *e, const slow_path *path))
{
    slow_path path = {.emit = emit, .instruction = instruction, .entry = x86_new_label(&e->as)};
    path.back = x86_new_label(&e->as);
    x86_jump(&e->as, condition, path.entry);
    VEC_PUSH(e->fn->arena, &e->slow_paths, path);
    return path.back;
}

static void raise_fault(emitter *e, const slow_path *path)
{
    if (!e->has_frame)
        x86_open_frame(&e->as);
    x86_load_constant(&e->as, X86_SCRATCH, path->fault);
    x86_call_out(&e->as, (jit_fixup){.address = e->fn->runtime->shared.raise_fault});
}

void emitter_fault_if(emitter *e, x86_condition condition, const lir_instruction *instruction, jit_fault fault)
{
    emitter_slow_path(e, condition, instruction, raise_fault);
    VEC_LAST(&e->slow_paths).fault = fault;
}

static void go_to(emitter *e, const lir_block *target)
{
    if (target != e->block->next)
        x86_jump(&e->as, X86_ALWAYS, target->label);
}

static void emit_jump(emitter *e, const lir_instruction *instruction)
{
    (void)instruction;
    go_to(e, e->block->successors[0]);
}

static void emit_branch(emitter *e, const lir_instruction *instruction)
{
    lir_block *const *targets = e->block->successors;
    x86_condition condition = emit_branch_test(e, instruction, targets[instruction->condition == IR_EQ]->label);
    bool jumps_if_false =
        targets[0] == e->block->next || (targets[1] != e->block->next && targets[1]->frequency > targets[0]->frequency);
    x86_jump(&e->as, jumps_if_false ? x86_opposite(condition) : condition, targets[jumps_if_false]->label);
    go_to(e, targets[!jumps_if_false]);
}

static void emit_switch(emitter *e, const lir_instruction *instruction)
{
    x86_rm entry = x86_indexed(ABI_NO_REGISTER, instruction->operands[LIR_A].reg, 2, 0);
    entry.label = x86_new_label(&e->as);
    VEC_PUSH(e->fn->arena, &e->tables, (jump_table){e->block, entry.label});
    x86_emit(&e->as, X86_MOV, 4, X86_SCRATCH, entry);
    x86_emit_unary(&e->as, X86_JMP, e->word, x86_register(X86_SCRATCH));
}

static void emit_trap(emitter *e, const lir_instruction *instruction)
{
    (void)instruction;
    x86_emit_byte(&e->as, X86_INT3);
}

static void emit_nothing(emitter *e, const lir_instruction *instruction)
{
    (void)e;
    (void)instruction;
}

static void (*const plain_emitters[IR_OP_COUNT])(emitter *e, const lir_instruction *instruction) = {
    [IR_PARAMETER... IR_RESULT] = emit_arrival,
    [IR_ADD... IR_XOR] = emit_binary,
    [IR_SHL... IR_ROTATE_LEFT] = emit_shift,
    [IR_NEG... IR_ROUND] = emit_unary,
    [IR_LESSER... IR_GREATER] = emit_binary,
    [IR_ADD_CHECKED... IR_MUL_CHECKED] = emit_binary,
    [IR_TYPE_OBJECT] = emit_type_object,
    [IR_EXTEND... IR_ANCHOR] = emit_conversion,
    [IR_COMPARE... IR_IS_INSTANCE] = emit_truth_value,
    [IR_SELECT] = emit_select,
    [IR_LOAD... IR_DESCRIPTOR] = emit_load,
    [IR_STORE] = emit_store,
    [IR_COPY... IR_ZERO] = emit_block_operation,
    [IR_COMPARE_EXCHANGE... IR_FETCH_ADD] = emit_atomic,
    [IR_BROADCAST] = emit_broadcast,
    [IR_LANE] = emit_lane,
    [IR_WITH_LANE] = emit_with_lane,
    [IR_INSTRUCTION] = emit_single_instruction,
    [IR_EFFECT] = emit_single_instruction,
    [IR_LOAD_VECTOR] = emit_widening_load,
    [IR_STORE_VECTOR] = emit_narrowing_store,
    [IR_THREAD_WORD] = emit_thread_word,
    [IR_POLL] = emit_poll,
    [IR_SAMPLE] = emit_sample,
    [IR_FENCE] = emit_fence,
    [IR_KEEP_ALIVE] = emit_nothing,
    [IR_CHECK] = emit_check,
    [IR_NEW_OBJECT... IR_NEW_SZARRAY] = emit_allocation,
    [IR_STACK_ALLOCATE] = emit_stack_allocation,
    [IR_CALL] = emit_call,
    [IR_RARE_CALL] = emit_rare_call,
    [IR_JUMP] = emit_jump,
    [IR_BRANCH] = emit_branch,
    [IR_SWITCH] = emit_switch,
    [IR_TRY] = emit_jump,
    [IR_RETURN] = emit_return,
    [IR_UNREACHABLE] = emit_trap,
};

static void emit_moves(emitter *e, const lir_instruction *instruction)
{
    uint32_t count = instruction->operand_count / 2;
    emitter_transfer *transfers = arena_allocate_raw(e->fn->arena, count, sizeof *transfers);
    for (uint32_t i = 0; i < count; i++)
        transfers[i] =
            (emitter_transfer){emitter_location(e, &instruction->operands[2 * i]), instruction->operands[2 * i + 1]};
    emitter_move_all(e, transfers, count);
}

static bool is_spilled_at_definition(const emitter *e, const ir_node *node)
{
    return e->lir->values[node->id]->is_spilled_at_definition;
}

static void mark(emitter *e, jit_mark_kind kind, const lir_instruction *instruction)
{
    if (!e->fn->request->lists)
        return;
    const ir_node *node =
        instruction && instruction->form != LIR_MOVES && instruction->form != LIR_SPILL ? instruction->node : NULL;
    jit_mark added = {.kind = kind,
                      .code_offset = e->as.code.count,
                      .origin_number = node && node->block ? unwind_origin_number(&e->unwind, node->origin) : 0,
                      .c_callee =
                          node && node->op == IR_CALL && node->call->dispatch == IR_CALL_C ? node->call->method : NULL};
    VEC_PUSH(e->fn->arena, &e->marks, added);
}

static void emit_instruction(emitter *e, const lir_instruction *instruction)
{
    ir_node *node = instruction->node;
    mark(e, JIT_MARK_INSTRUCTION, instruction);
    if (instruction->origin)
        unwind_note_site(&e->unwind, e->as.code.count, instruction->origin);
    switch (instruction->form) {
    case LIR_PLAIN:
    case LIR_ARRIVAL:
        plain_emitters[node->op](e, instruction);
        break;
    case LIR_RESIDENT:
        break;
    case LIR_ADDRESS:
        x86_emit(&e->as, X86_LEA, emitter_size_of(e, node), instruction->result.reg, emitter_address(e, instruction));
        break;
    case LIR_UPDATE:
        emit_update(e, instruction);
        break;
    case LIR_AND_NOT:
        x86_emit_instruction(&e->as, X86_ANDN, emitter_size_of(e, node),
                             (x86_operands){instruction->result.reg, instruction->operands[LIR_A].reg,
                                            emitter_operand(e, instruction, LIR_B), 0});
        break;
    case LIR_PROBE:
        x86_emit(&e->as, X86_TEST, 1, ABI_RAX, emitter_address(e, instruction));
        break;
    case LIR_SPILL:
    case LIR_MOVES:
        if (instruction->form == LIR_MOVES || !is_spilled_at_definition(e, node))
            emit_moves(e, instruction);
        break;
    }
    if (instruction->result.location == LIR_REGISTER && is_spilled_at_definition(e, node))
        emitter_move(e, emitter_location(e, &(lir_operand){.location = LIR_SPILLED, .node = node}),
                     &instruction->result);
    if (e->lir->has_wide_vectors)
        e->has_upper_halves = emitter_leaves_upper_halves(instruction, e->has_upper_halves);
}

/* The sizing pass assumes the most padding that could be needed, so that no jump is longer in the final code. */
static void align(emitter *e, uint32_t alignment, bool is_sizing_pass)
{
    x86_pad(&e->as,
            is_sizing_pass ? alignment - 1 : (uint32_t)align_up(e->as.code.count, alignment) - e->as.code.count);
}

static void emit_constants(emitter *e, bool is_wide)
{
    VEC_EACH (constant, &e->constants) {
        if (constant->is_wide != is_wide)
            continue;
        align(e, is_wide ? IR_VECTOR_BYTES : IR_PACKED_BYTES, false);
        x86_bind(&e->as, constant->label);
        x86_emit_data(&e->as, &constant->bytes, is_wide ? IR_VECTOR_BYTES : IR_PACKED_BYTES);
    }
}

static void emit_data(emitter *e)
{
    emit_constants(e, true);
    emit_constants(e, false);
    if (e->tables.count > 0)
        align(e, IR_PACKED_BYTES, false);
    VEC_EACH (table, &e->tables) {
        x86_bind(&e->as, table->label);
        for (uint32_t i = 0; i < table->block->successor_count; i++)
            x86_emit_address(&e->as, table->block->successors[i]->label);
    }
}

static void emit_function(emitter *e, jit_code *code, bool is_sizing_pass)
{
    e->slow_paths.count = e->constants.count = e->tables.count = e->marks.count = e->unwind.sites.count = 0;
    hash_clear(&e->constant_table);
    for (lir_block *block = e->lir->blocks; block; block = block->next)
        block->label = x86_new_label(&e->as);
    mark(e, JIT_MARK_PROLOGUE, NULL);
    prologue(e);
    for (e->block = e->lir->blocks; e->block; e->block = e->block->next) {
        if (e->block->is_aligned) {
            code->alignment_bytes = JIT_LOOP_ALIGNMENT;
            align(e, JIT_LOOP_ALIGNMENT, is_sizing_pass);
        }
        x86_bind(&e->as, e->block->label);
        mark(e, JIT_MARK_BLOCK, NULL);
        e->has_upper_halves = e->block->has_upper_halves;
        if (e->block->ir && e->block->ir->counter)
            emit_count(e, e->block->ir->counter);
        for (const lir_instruction *instruction = e->block->first; instruction; instruction = instruction->next)
            emit_instruction(e, instruction);
    }
    e->has_upper_halves = e->lir->has_wide_vectors;
    VEC_EACH (path, &e->slow_paths) {
        x86_bind(&e->as, path->entry);
        mark(e, JIT_MARK_SLOW_PATH, path->instruction);
        if (path->instruction && path->instruction->origin)
            unwind_note_site(&e->unwind, e->as.code.count, path->instruction->origin);
        path->emit(e, path);
    }
    code->instruction_bytes = e->as.code.count;
    emit_data(e);
}

static uint32_t offset_of(const emitter *e, const ir_block *landing)
{
    const lir_block *block = landing ? e->lir->block_of[landing->id] : NULL;
    return block ? e->as.labels.items[block->label - 1] : 0;
}

static void describe_frame(emitter *e, jit_unwind_info *info)
{
    for (uint32_t i = 0; i < e->unwind.regions.count; i++) {
        const ir_region *region = e->unwind.regions.items[i];
        jit_clause *clause = &e->unwind.clauses.items[i];
        clause->handler_offset = offset_of(e, region->handler);
        clause->filter_offset = offset_of(e, region->filter);
        clause->landing_offset = region->landing ? e->slots_offset + region->landing->frame_offset : 0;
    }
    unwind_finish(&e->unwind, info);
    info->has_frame = e->has_frame;
    info->frame_bytes = e->frame_bytes;
    info->outgoing_bytes = e->lir->outgoing_bytes;
    info->saved_stack_pointer_offset = e->stack_pointer_offset;
    info->entry_offset = e->fn->entry_from_c ? e->slots_offset + e->fn->entry_from_c->frame_offset : 0;
}

void x86_generate(ir_function *fn, jit_code *code)
{
    enum { BYTES_PER_NODE = 8 };
    const abi_register_set reserved =
        ABI_SET(ABI_RSP) | ABI_SET(ABI_RBP) | ABI_SET(X86_SCRATCH) | ABI_SET(X86_FLOAT_SCRATCH);
    lir_function lir = {.ir = fn, .allocatable = fn->convention->registers & ~reserved};
    lir_order_blocks(&lir);
    uint32_t slot_bytes = x86_select(&lir);
    lir_find_liveness(&lir);
    lir_allocate_registers(&lir);
    lir_lay_out(&lir);
    if (lir.has_wide_vectors)
        emitter_find_upper_halves(&lir);

    uint32_t word = fn->convention->word_bytes;
    emitter e = {.as = {.arena = fn->arena, .word_bytes = word, .uses_vex = lir.has_wide_vectors},
                 .fn = fn,
                 .lir = &lir,
                 .word = word,
                 .unwind = {.arena = fn->arena}};
    /* Reserve room in these lists, since growing them step by step would take longer than filling them. */
    size_t usual_count = fn->node_count / 2 + 2;
    VEC_RESERVE(fn->arena, &e.as.code, (size_t)fn->node_count * BYTES_PER_NODE + 64);
    VEC_RESERVE(fn->arena, &e.as.labels, usual_count);
    VEC_RESERVE(fn->arena, &e.as.label_uses, usual_count);
    VEC_RESERVE(fn->arena, &e.unwind.sites, usual_count);
    VEC_RESERVE(fn->arena, &e.unwind.origins, usual_count);
    plan_frame(&e, slot_bytes);
    *code = (jit_code){.alignment_bytes = lir.has_wide_vectors ? IR_VECTOR_BYTES : JIT_CODE_ALIGNMENT};
    if (fn->request->tier == JIT_OPTIMISED) {
        emit_function(&e, code, true);
        x86_end_sizing_pass(&e.as);
    }
    emit_function(&e, code, false);
    describe_frame(&e, &code->unwind);
    x86_finish(&e.as, code);
    code->marks = e.marks.items;
    code->mark_count = e.marks.count;
}
