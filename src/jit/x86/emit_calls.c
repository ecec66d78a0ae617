/* Emits calls and returns, and the arrival of parameters and results. */
#include "jit/x86/emitter.h"

static x86_rm outgoing(abi_location location)
{
    return location.reg == ABI_NO_REGISTER ? x86_memory(ABI_RSP, (int32_t)location.stack_offset)
                                           : x86_register(location.reg);
}

void emitter_call_c(emitter *e, jit_c_function function)
{
    x86_load_constant(&e->as, X86_SCRATCH, (intptr_t)function);
    x86_emit_unary(&e->as, X86_CALL, e->word, x86_register(X86_SCRATCH));
}

lir_operand emitter_pointer_operand(emitter *e, const void *pointer)
{
    return (lir_operand){.location = LIR_CONSTANT, .node = ir_pointer(e->fn, pointer)};
}

static ir_storage saved_storage(const emitter *e)
{
    return e->has_upper_halves ? IR_VECTOR_LANES : IR_PACKED_LANES;
}

static void save_or_restore(emitter *e, abi_register_set registers, uint32_t offset, bool saves)
{
    for (; registers; registers &= registers - 1, offset += ir_storage_bytes(e->fn, saved_storage(e))) {
        abi_register reg = abi_first_of(registers);
        x86_rm room = x86_memory(ABI_RSP, (int32_t)offset);
        if (!abi_is_float_register(reg))
            x86_emit(&e->as, saves ? X86_MOV_TO : X86_MOV, e->word, reg, room);
        else if (saves)
            emitter_store_lanes(e, saved_storage(e), room, reg);
        else
            emitter_load_lanes(e, saved_storage(e), reg, room);
    }
}

void emitter_call_preserving(emitter *e, const lir_instruction *instruction, jit_helper helper, lir_operand first,
                             lir_operand second)
{
    x86_assembler *as = &e->as;
    abi_placer placer = {0};
    emitter_transfer arguments[2] = {{outgoing(ir_place_argument(e->fn, &placer, e->fn->word)), first}};
    arguments[1] = (emitter_transfer){outgoing(ir_place_argument(e->fn, &placer, e->fn->word)), second};
    abi_register_set kept = instruction->occupied & ~e->fn->convention->callee_saved;
    uint32_t needed =
        placer.stack_bytes + (uint32_t)__builtin_popcount(kept) * ir_storage_bytes(e->fn, saved_storage(e));
    int32_t room = (int32_t)(e->has_frame ? align_up(needed, 16) : x86_aligned_frame_bytes(needed));
    if (!e->has_frame)
        x86_open_frame(as);
    if (room)
        x86_emit_immediate(as, X86_SUB_IMMEDIATE, e->word, x86_register(ABI_RSP), room);
    save_or_restore(e, kept, placer.stack_bytes, true);
    emitter_move_all(e, arguments, second.location == LIR_NOWHERE ? 1 : 2);
    emitter_clear_upper_halves(e);
    emitter_call_c(e, e->fn->runtime->helpers[helper]);
    if (instruction->node->op != IR_RARE_CALL || instruction->test == LIR_TESTS_TYPE)
        emitter_copy(e, x86_register(X86_SCRATCH), x86_register(ABI_RAX));
    save_or_restore(e, kept, placer.stack_bytes, false);
    if (!e->has_frame)
        x86_emit_byte(as, X86_LEAVE);
    else if (room)
        x86_emit_immediate(as, X86_ADD_IMMEDIATE, e->word, x86_register(ABI_RSP), room);
}

static void make_rare_call(emitter *e, const slow_path *path)
{
    const lir_instruction *instruction = path->instruction;
    emitter_call_preserving(e, instruction, instruction->node->helper, instruction->operands[LIR_C],
                            instruction->operands[LIR_D]);
    x86_jump(&e->as, X86_ALWAYS, path->back);
}

void emit_rare_call(emitter *e, const lir_instruction *instruction)
{
    x86_bind(&e->as, emitter_slow_path(e, emit_test(e, instruction), instruction, make_rare_call));
}

/* Moves a call's arguments into place, and the target of an indirect call to rax. Returns the locations that the
 * arguments took. */
static abi_placer pass_arguments(emitter *e, const lir_instruction *instruction, bool reuses_frame)
{
    const ir_node *node = instruction->node;
    const ir_call *call = node->call;
    emitter_transfer *transfers = arena_allocate_raw(e->fn->arena, node->input_count, sizeof *transfers);
    abi_placer placer = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        abi_location location = {.reg = i == call->argument_count && call->has_hidden_argument
                                            ? e->fn->convention->hidden_argument
                                            : ABI_RAX};
        if (i < call->argument_count)
            location = ir_place_input(e->fn, &placer, node, i);
        x86_rm to = reuses_frame && location.reg == ABI_NO_REGISTER ? emitter_incoming(e, location.stack_offset)
                                                                    : outgoing(location);
        transfers[i] = (emitter_transfer){to, instruction->operands[LIR_A + i]};
    }
    emitter_move_all(e, transfers, node->input_count);
    emitter_clear_upper_halves(e);
    return placer;
}

/* The operand that holds an indirect call's target. The arguments must be in place already. */
static x86_rm indirect_target(emitter *e, const ir_call *call, bool reuses_frame)
{
    if (call->dispatch != IR_CALL_TABLE)
        return x86_register(ABI_RAX);
    x86_rm receiver = outgoing(ir_place_argument(e->fn, &(abi_placer){0}, IR_REF));
    if (receiver.is_memory) {
        emitter_copy(e, x86_register(ABI_RAX), reuses_frame ? emitter_incoming(e, 0) : receiver);
        receiver = x86_register(ABI_RAX);
    }
    x86_emit(&e->as, X86_MOV, 4, ABI_RAX, x86_memory(receiver.base, 0));
    return x86_memory(ABI_RAX, (int32_t)call->table_offset);
}

/* The slow path of a tail call whose arguments do not fit this frame: an ordinary call through the stub that makes room
 * for them. The callee's results are already where this method returns its own. */
static void call_through_frame_stub(emitter *e, const slow_path *path)
{
    const ir_call *call = path->instruction->node->call;
    pass_arguments(e, path->instruction, false);
    if (call->dispatch == IR_CALL_METHOD)
        x86_load_constant(&e->as, ABI_RAX, (intptr_t)e->fn->runtime->entry(call->method));
    else
        emitter_copy(e, x86_register(ABI_RAX), indirect_target(e, call, false));
    uint32_t needed = path->instruction->stack_bytes;
    x86_load_constant(&e->as, X86_SCRATCH, needed > JIT_TAIL_ROOM_BYTES ? align_up(needed, 16) : JIT_TAIL_ROOM_BYTES);
    x86_call_out(&e->as, (jit_fixup){.address = e->fn->runtime->shared.tail_call_frame});
    emitter_epilogue(e);
    x86_emit_byte(&e->as, X86_RET);
}

static void emit_tail_call(emitter *e, const lir_instruction *instruction)
{
    x86_assembler *as = &e->as;
    const ir_call *call = instruction->node->call;
    if (instruction->stack_bytes > e->fn->incoming_stack_bytes) {
        int32_t stub_return = (int32_t)(intptr_t)e->fn->runtime->shared.tail_call_frame_return;
        x86_emit_immediate(as, X86_CMP_IMMEDIATE, e->word, x86_memory(ABI_RBP, (int32_t)e->word), stub_return);
        emitter_slow_path(e, X86_NOT_EQUAL, instruction, call_through_frame_stub);
    }
    if (instruction->stack_bytes > e->fn->incoming_stack_bytes && instruction->stack_bytes > JIT_TAIL_ROOM_BYTES) {
        /* The stub's room for arguments ends at its frame pointer, so test whether these fit below that. */
        x86_emit(as, X86_LEA, e->word, X86_SCRATCH, emitter_incoming(e, instruction->stack_bytes));
        x86_emit(as, X86_CMP, e->word, X86_SCRATCH, x86_memory(ABI_RBP, 0));
        emitter_slow_path(e, X86_ABOVE, instruction, call_through_frame_stub);
    }
    pass_arguments(e, instruction, true);
    x86_rm target = indirect_target(e, call, true);
    emitter_epilogue(e);
    if (call->dispatch == IR_CALL_METHOD)
        x86_jump_out(as, X86_ALWAYS, (jit_fixup){.method = call->method});
    else
        x86_emit_unary(as, X86_JMP, e->word, target);
}

/* C on IA-32 returns a float on the x87 stack, which must be popped even if the result is not used. A stdcall function
 * pops its own arguments, so the stack pointer is restored after any foreign call. */
static void return_from_ia_32_c(emitter *e, const ir_call *call)
{
    x86_rm stack_pointer = x86_register(ABI_RSP);
    if (call->is_unmanaged && e->stack_pointer_offset)
        emitter_copy(e, stack_pointer, x86_memory(ABI_RBP, e->stack_pointer_offset));
    else if (call->is_unmanaged)
        x86_emit(&e->as, X86_LEA, e->word, ABI_RSP, x86_memory(ABI_RBP, -(int32_t)e->frame_bytes));
    ir_type type = call->result_count == 1 ? call->results[0]->type : IR_VOID;
    if (!ir_is_float(type))
        return;
    x86_emit_unary(&e->as, type == IR_F32 ? X86_FSTP_FLOAT32 : X86_FSTP_FLOAT64, 0, x86_memory(ABI_RSP, 0));
    emitter_load(e, ir_storage_for(type), ABI_XMM0, x86_memory(ABI_RSP, 0));
}

/* The function's address is in rax. */
static void call_foreign(emitter *e, uint32_t float_register_count)
{
    x86_rm function = x86_register(e->word == 8 ? X86_SCRATCH : ABI_RAX);
    if (e->word == 8) {
        /* A variadic function expects al to hold the number of floats that are passed in registers. */
        emitter_copy(e, function, x86_register(ABI_RAX));
        x86_load_constant(&e->as, ABI_RAX, float_register_count);
    }
    x86_emit_unary(&e->as, X86_CALL, e->word, function);
}

/* Zeroes the spill slots that are dead at the call of an optimised loop. Every live object is then in a variable, but
 * an address that the method was given may be in a spill slot, so those are kept. */
static void clear_dead_spills(emitter *e)
{
    uint32_t count = e->lir->spill_count;
    bool *is_kept = ARENA_ARRAY(e->fn->arena, bool, count + 1);
    VEC_EACH (value, &e->lir->non_local_values)
        is_kept[(*value)->spill_number] = (*value)->node->op == IR_PARAMETER || (*value)->node->type != IR_REF;
    is_kept[0] = true;
    for (uint32_t last = count, number = count; last > 0; number--) {
        if (!is_kept[number])
            continue;
        emitter_zero(e, x86_memory(ABI_RBP, e->spills_offset - (int32_t)(last * sizeof(uint64_t))),
                     (last - number) * sizeof(uint64_t));
        last = number ? number - 1 : 0;
    }
}

/* Clears dead registers and spill slots before on-stack replacement; jit/import/loops.c says why. */
static void clear_dead_references(emitter *e, const lir_instruction *instruction)
{
    for (abi_register_set dead = e->saved & ~instruction->occupied; dead; dead &= dead - 1)
        x86_load_constant(&e->as, (abi_register)__builtin_ctz(dead), 0);
    clear_dead_spills(e);
}

static void call_runtime(emitter *e, const lir_instruction *instruction)
{
    const jit_c_function *helpers = e->fn->runtime->helpers, function = instruction->node->call->function;
    if (function == helpers[JIT_ENTER_LOOP])
        clear_dead_references(e, instruction);
    if (function == helpers[JIT_ENTER_FROM_C])
        emit_entry_from_c(e, instruction);
    else if (function == helpers[JIT_LEAVE_TO_C])
        emit_leaving_to_c(e, instruction);
    else
        emitter_call_c(e, function);
}

void emit_call(emitter *e, const lir_instruction *instruction)
{
    x86_assembler *as = &e->as;
    const ir_call *call = instruction->node->call;
    if (call->is_tail) {
        emit_tail_call(e, instruction);
        return;
    }
    abi_placer placer = pass_arguments(e, instruction, false);
    if (call->dispatch == IR_CALL_C) {
        call_runtime(e, instruction);
    } else if (call->dispatch == IR_CALL_METHOD) {
        x86_call_out(as, (jit_fixup){.method = call->method});
    } else if (call->is_unmanaged) {
        emit_transition_out(e, instruction);
        call_foreign(e, placer.used[1]);
    } else {
        x86_emit_unary(as, X86_CALL, e->word, indirect_target(e, call, false));
    }
    if (e->word == 4 && (call->dispatch == IR_CALL_C || call->is_unmanaged))
        return_from_ia_32_c(e, call);
    if (call->is_unmanaged)
        emit_end_of_transition_out(e, instruction);
}

/* IA-32 returns a float on the x87 stack. It gets there through the memory of the gc_entry, which is no longer
 * needed. */
static void return_to_c(emitter *e, ir_type result)
{
    if (e->word == 4 && ir_is_float(result)) {
        x86_rm room = emitter_entry_from_c(e, 0);
        emitter_copy(e, room, x86_register(ABI_XMM0));
        x86_emit_unary(&e->as, result == IR_F32 ? X86_FLD_FLOAT32 : X86_FLD_FLOAT64, 0, room);
    }
}

void emit_return(emitter *e, const lir_instruction *instruction)
{
    const ir_node *node = instruction->node;
    emitter_transfer transfers[ABI_PASSED_LEAF_LIMIT];
    abi_placer placer = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        abi_register reg = abi_place_result(e->fn->convention, &placer, ir_is_float(node->in[i]->type));
        transfers[i] = (emitter_transfer){x86_register(reg), instruction->operands[LIR_A + i]};
    }
    emitter_move_all(e, transfers, node->input_count);
    emitter_clear_upper_halves(e);
    if (e->fn->c_signature)
        return_to_c(e, node->input_count ? node->in[0]->type : IR_VOID);
    emitter_epilogue(e);
    x86_emit_byte(&e->as, e->fn->popped_bytes ? X86_RET_POPPING : X86_RET);
    if (e->fn->popped_bytes)
        x86_emit_data(&e->as, &(uint16_t){(uint16_t)e->fn->popped_bytes}, sizeof(uint16_t));
}

void emit_arrival(emitter *e, const lir_instruction *instruction)
{
    const ir_node *node = instruction->node;
    abi_register result = instruction->result.reg;
    const ir_call *call = node->op == IR_RESULT ? node->in[0]->call : NULL;
    /* C may leave anything in the upper half of a register that holds an int32. */
    bool may_be_from_c = !call || call->dispatch == IR_CALL_C || call->is_unmanaged;
    if (node->location.reg == ABI_NO_REGISTER)
        emitter_load(e, node->storage, result, emitter_incoming(e, node->location.stack_offset));
    else if (node->type == IR_I32 && may_be_from_c && e->word == 8)
        emitter_load(e, node->storage, result, x86_register(node->location.reg));
    else
        emitter_copy(e, x86_register(result), x86_register(node->location.reg));
}
