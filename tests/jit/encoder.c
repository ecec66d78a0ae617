/* The encoder, judged by Zydis: every row, in both word sizes, with random operands. */
#include "harness/unit.h"
#include "jit/x86/encode.h"

#include <Zydis/Zydis.h>
#include <ctype.h>
#include <stdio.h>

#define AS_MNEMONIC(id, mnemonic, ...) [X86_##id] = mnemonic,
static const char *const mnemonics[X86_OP_COUNT] = {X86_OPS(AS_MNEMONIC)};

enum { ROUNDS = 400 };

typedef struct bench {
    arena arena;
    x86_assembler as;
    random_source random;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} bench;

static ZydisMachineMode mode_of(const bench *b)
{
    return b->as.word_bytes == 8 ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32;
}

static void decode_at(bench *b, uint32_t offset)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, mode_of(b), b->as.word_bytes == 8 ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    assert_true(ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, b->as.code.items + offset, b->as.code.count - offset,
                                                    &b->instruction, b->operands)));
}

/* Decodes all that has been emitted as one instruction, and empties the assembler. */
static void expect_instruction(bench *b, const char *mnemonic)
{
    decode_at(b, 0);
    assert_int_equal(b->instruction.length, b->as.code.count);
    assert_string_equal(ZydisMnemonicGetString(b->instruction.mnemonic), mnemonic);
    b->as.code.count = 0;
}

static void expect_register(const bench *b, ZydisRegister found, abi_register wanted)
{
    if (wanted == ABI_NO_REGISTER) {
        assert_int_equal(found, ZYDIS_REGISTER_NONE);
    } else if (abi_is_float_register(wanted)) {
        assert_int_equal(found, (found >= ZYDIS_REGISTER_YMM0 ? ZYDIS_REGISTER_YMM0 : ZYDIS_REGISTER_XMM0) +
                                    (wanted - ABI_XMM0));
    } else {
        assert_false(found >= ZYDIS_REGISTER_AH && found <= ZYDIS_REGISTER_BH);
        assert_int_equal(ZydisRegisterGetId(ZydisRegisterGetLargestEnclosing(mode_of(b), found)), wanted);
    }
}

static void expect_operand(const bench *b, uint32_t index, x86_rm wanted)
{
    const ZydisDecodedOperand *found = &b->operands[index];
    assert_int_equal(found->type, wanted.is_memory ? ZYDIS_OPERAND_TYPE_MEMORY : ZYDIS_OPERAND_TYPE_REGISTER);
    if (!wanted.is_memory) {
        expect_register(b, found->reg.value, wanted.base);
        return;
    }
    expect_register(b, found->mem.base, wanted.base);
    expect_register(b, found->mem.index, wanted.index);
    if (wanted.index != ABI_NO_REGISTER)
        assert_int_equal(found->mem.scale, 1 << wanted.scale_log);
    assert_int_equal(found->mem.disp.value, wanted.displacement);
    assert_int_equal(found->mem.segment == (b->as.word_bytes == 8 ? ZYDIS_REGISTER_FS : ZYDIS_REGISTER_GS),
                     wanted.is_thread_local);
}

static abi_register any_register(bench *b, bool is_float, bool is_byte)
{
    uint32_t count = b->as.word_bytes == 8 ? 16 : is_byte ? 4 : 8;
    return (abi_register)((is_float ? ABI_XMM0 : ABI_RAX) + random_below(&b->random, count));
}

static int32_t any_number(bench *b)
{
    static const int32_t edges[] = {0, 1, -1, 127, 128, -128, -129, INT32_MAX, INT32_MIN};
    uint32_t choice = random_below(&b->random, COUNT_OF(edges) + 1);
    return choice < COUNT_OF(edges) ? edges[choice] : (int32_t)random_u32(&b->random);
}

static x86_rm any_memory(bench *b)
{
    abi_register base = random_below(&b->random, 8) ? any_register(b, false, false) : ABI_NO_REGISTER;
    abi_register index = random_below(&b->random, 2) ? any_register(b, false, false) : ABI_RSP;
    x86_rm memory = index == ABI_RSP ? x86_memory(base, any_number(b))
                                     : x86_indexed(base, index, random_below(&b->random, 4), any_number(b));
    memory.is_thread_local = !random_below(&b->random, 8);
    return memory;
}

static uint32_t any_size(bench *b, x86_op op)
{
    uint8_t traits = x86_ops[op].traits;
    if (op == X86_MOVSXD)
        return 8;
    if ((traits & X86_HAS_BYTE_FORM) && random_below(&b->random, 2))
        return 1 + random_below(&b->random, 2);
    return random_below(&b->random, 2) ? 4 : traits & X86_SCALAR ? 8 : b->as.word_bytes;
}

static void check_row(bench *b, x86_op op)
{
    x86_op_info info = x86_ops[op];
    uint32_t size = any_size(b, op);
    bool has_float_register = info.shape >= X86_X_XM && info.shape <= X86_M_X;
    bool has_float_rm = info.shape == X86_X_XM || info.shape == X86_XM_X || info.shape == X86_R_XM;
    abi_register reg = info.shape == X86_M ? ABI_NO_REGISTER : any_register(b, has_float_register, size == 1);
    x86_rm rm = op == X86_LEA || (op >= X86_FLD_FLOAT32 && op <= X86_FSTP_FLOAT64) || random_below(&b->random, 2)
                    ? any_memory(b)
                    : x86_register(any_register(b, has_float_rm, size == 1 || (info.traits & X86_BYTE_SOURCE)));
    rm.is_thread_local &= op != X86_LEA;
    int32_t immediate = info.traits & X86_BYTE_IMMEDIATE ? (int32_t)random_below(&b->random, 8)
                                                         : any_number(b) >> (size < 4 ? 32 - 8 * size : 0);
    x86_emit_with_immediate(&b->as, op, size, reg, rm, immediate);

    const char *suffix = info.traits & X86_SCALAR ? (size == 4 ? "s" : "d")
                         : op >= X86_MOV_TO_XMM   ? (size == 4 ? "d" : "q")
                                                  : "";
    expect_instruction(b, arena_printf(&b->arena, "%s%s", mnemonics[op], suffix));
    bool is_rm_first = info.shape == X86_M || info.shape == X86_M_R || info.shape == X86_XM_X || info.shape == X86_M_X;
    expect_operand(b, !is_rm_first, rm);
    if (reg != ABI_NO_REGISTER)
        expect_operand(b, is_rm_first, x86_register(reg));
    if (!(info.traits & (X86_SCALAR | X86_FIXED_SIZE)))
        assert_int_equal(b->operands[has_float_register && !is_rm_first].size, 8 * size);
    if (info.traits & (X86_IMMEDIATE | X86_BYTE_IMMEDIATE)) {
        uint64_t mask = size < 8 ? (UINT64_C(1) << 8 * size) - 1 : UINT64_MAX;
        assert_int_equal(b->operands[reg == ABI_NO_REGISTER ? 1 : 2].imm.value.u & mask,
                         (uint64_t)(int64_t)immediate & mask);
    }
}

static void check_irregular_forms(bench *b)
{
    static const char *const conditions[] = {"o", "no", "b", "nb", "z", "nz", "be", "nbe",
                                             "s", "ns", "p", "np", "l", "nl", "le", "nle"};
    static const x86_op shifts[] = {X86_SHL, X86_SHR, X86_SAR};
    uint32_t size = any_size(b, X86_IMUL);
    abi_register reg = any_register(b, false, true);
    abi_register other = any_register(b, false, false);
    x86_rm memory = any_memory(b);
    x86_condition condition = (x86_condition)random_below(&b->random, X86_ALWAYS);

    x86_set_if(&b->as, condition, reg);
    expect_instruction(b, arena_printf(&b->arena, "set%s", conditions[condition]));
    expect_operand(b, 0, x86_register(reg));
    x86_move_if(&b->as, condition, size, reg, memory);
    expect_instruction(b, arena_printf(&b->arena, "cmov%s", conditions[condition]));
    expect_operand(b, 0, x86_register(reg));
    expect_operand(b, 1, memory);

    x86_op shift = shifts[random_below(&b->random, COUNT_OF(shifts))];
    memory.is_thread_local = false;
    x86_shift_by(&b->as, shift, size, reg, memory, other);
    expect_instruction(b, arena_printf(&b->arena, "%sx", mnemonics[shift]));
    expect_operand(b, 0, x86_register(reg));
    expect_operand(b, 1, memory);
    expect_operand(b, 2, x86_register(other));
    assert_int_equal(b->operands[0].size, 8 * size);

    x86_rotate_right(&b->as, size, reg, memory, 5);
    expect_instruction(b, "rorx");
    expect_operand(b, 0, x86_register(reg));
    expect_operand(b, 1, memory);
    assert_int_equal(b->operands[0].size, 8 * size);

    abi_register sum = any_register(b, true, false);
    abi_register addend = any_register(b, true, false);
    x86_emit_scalar(&b->as, X86_ADDS, size, sum, addend, memory);
    expect_instruction(b, size == 4 ? "vaddss" : "vaddsd");
    expect_operand(b, 0, x86_register(sum));
    expect_operand(b, 1, x86_register(addend));
    expect_operand(b, 2, memory);

    int64_t value =
        b->as.word_bytes == 8 ? (int64_t)any_number(b) * (1 + random_below(&b->random, 3)) : (uint32_t)any_number(b);
    x86_load_constant(&b->as, other, value);
    expect_instruction(b, "mov");
    expect_operand(b, 0, x86_register(other));
    assert_int_equal(b->operands[0].size == 32 ? (uint32_t)b->operands[1].imm.value.u : b->operands[1].imm.value.u,
                     value);

    x86_push(&b->as, other);
    expect_instruction(b, "push");
    expect_operand(b, 0, x86_register(other));
    x86_pop(&b->as, other);
    expect_instruction(b, "pop");
    expect_operand(b, 0, x86_register(other));
    x86_extend_accumulator(&b->as, size);
    expect_instruction(b, size == 8 ? "cqo" : "cdq");
    x86_zero_upper_halves(&b->as);
    expect_instruction(b, "vzeroupper");
    x86_pad(&b->as, 1 + random_below(&b->random, 8));
    expect_instruction(b, "nop");
}

/* The mnemonic is the id, in lower case, up to any underscore. */
static char *mnemonic_of(bench *b, x86_instruction id)
{
#define AS_NAME(id, ...) [X86_##id] = #id,
    static const char *const names[X86_INSTRUCTION_COUNT] = {X86_INSTRUCTIONS(AS_NAME)};
    char *mnemonic = arena_printf(&b->arena, "%.*s", (int)strcspn(names[id], "_"), names[id]);
    for (char *letter = mnemonic; *letter; letter++)
        *letter = (char)tolower(*letter);
    return mnemonic;
}

/* Whether a field holds a general or a vector register is the row's affair, so only its number is compared. */
static void expect_field(const bench *b, ZydisOperandEncoding field, abi_register wanted)
{
    uint32_t found_count = 0;
    for (const ZydisDecodedOperand *operand = b->operands; operand < b->operands + b->instruction.operand_count_visible;
         operand++) {
        if (operand->encoding != field)
            continue;
        found_count++;
        assert_int_equal(ZydisRegisterGetId(ZydisRegisterGetLargestEnclosing(mode_of(b), operand->reg.value)), wanted);
    }
    assert_int_equal(found_count, wanted != ABI_NO_REGISTER);
}

static x86_operands any_operands(bench *b, x86_instruction_info row)
{
    bool has_reg = row.form != X86_INTO_VVVV && row.form != X86_TOUCH;
    bool has_extra = (row.form >= X86_BINARY && row.form <= X86_INTO_VVVV) || row.form >= X86_MASKED_LOAD;
    /* A gather needs three different registers. */
    abi_register reg = any_register(b, false, false);
    x86_operands operands = {has_reg ? reg : ABI_NO_REGISTER, has_extra ? (reg + 1) % 16 : ABI_NO_REGISTER,
                             x86_register(any_register(b, false, false)), (uint8_t)random_u32(&b->random)};
    bool may_load = row.form != X86_IN_OPCODE && !(row.traits & X86_NO_LOAD);
    if (row.form >= X86_STORE || (may_load && random_below(&b->random, 2)))
        operands.rm = any_memory(b);
    operands.rm.is_thread_local = false;
    if (row.form == X86_GATHER)
        operands.rm.index = ABI_XMM0 + (reg + 2) % 16;
    return operands;
}

static bool is_valid(const bench *b)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction instruction;
    ZydisDecoderInit(&decoder, mode_of(b), ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(
        ZydisDecoderDecodeInstruction(&decoder, NULL, b->as.code.items, b->as.code.count, &instruction));
}

static void check_instruction(bench *b, x86_instruction id)
{
    x86_instruction_info row = x86_instructions[id];
    x86_operands operands = any_operands(b, row);
    uint32_t size = (row.traits & X86_INTEGERS ? 4 : 16) << random_below(&b->random, 2);
    x86_emit_instruction(&b->as, id, size, operands);
    if (!is_valid(b)) { /* some exist in only one size */
        b->as.code.count = 0;
        size = 16 + 32 - size;
        x86_emit_instruction(&b->as, id, size, operands);
    }
    expect_instruction(b, mnemonic_of(b, id));
    expect_field(b, row.form == X86_IN_OPCODE ? ZYDIS_OPERAND_ENCODING_OPCODE : ZYDIS_OPERAND_ENCODING_MODRM_REG,
                 operands.reg);
    expect_field(b, ZYDIS_OPERAND_ENCODING_NDSNDD, operands.extra);
    for (uint32_t i = 0; i < b->instruction.operand_count_visible && operands.rm.is_memory; i++)
        if (b->operands[i].encoding == ZYDIS_OPERAND_ENCODING_MODRM_RM)
            expect_operand(b, i, operands.rm);
    if (!operands.rm.is_memory && row.form != X86_IN_OPCODE)
        expect_field(b, ZYDIS_OPERAND_ENCODING_MODRM_RM, operands.rm.base);
    if (row.traits & X86_INTEGERS)
        assert_int_equal(b->operands[0].size, 8 * size);
    if ((row.traits & X86_IB) || row.form == X86_BLEND)
        assert_int_equal(b->instruction.raw.imm[0].value.u, operands.immediate);
}

static void check_fused_orders(bench *b)
{
    x86_operands operands = any_operands(b, x86_instructions[X86_VFMADD213PD]);
    x86_emit_fused(&b->as, X86_VFMADD213PD, X86_MULTIPLIES_RESULT, 32, operands);
    expect_instruction(b, "vfmadd132pd");
    assert_int_equal(b->instruction.avx.vector_length, 256);
    x86_emit_fused(&b->as, X86_VFNMSUB213SS, X86_ADDS_TO_RESULT, 16, operands);
    expect_instruction(b, "vfnmsub231ss");
}

/* As AVX, an SSE instruction that reads its destination names that register twice. */
static void check_sse_as_vex(bench *b, x86_op op)
{
    uint32_t size = any_size(b, op);
    abi_register reg = any_register(b, false, false);
    x86_rm memory = any_memory(b);
    memory.is_thread_local = false;
    x86_emit(&b->as, op, size, reg, memory);
    decode_at(b, 0);
    const char *mnemonic = ZydisMnemonicGetString(b->instruction.mnemonic);
    bool reads_result = x86_ops[op].shape != X86_R_XM && !strstr(mnemonic, "mov") && !strstr(mnemonic, "comis");
    b->as.code.count = 0;
    b->as.uses_vex = true;
    x86_emit(&b->as, op, size, reg, memory);
    b->as.uses_vex = false;
    expect_instruction(b, arena_printf(&b->arena, "v%s", mnemonic));
    expect_field(b, ZYDIS_OPERAND_ENCODING_MODRM_REG, reg);
    expect_field(b, ZYDIS_OPERAND_ENCODING_NDSNDD, reads_result ? reg : ABI_NO_REGISTER);
}

static void check_simd(bench *b)
{
    for (uint32_t id = X86_NO_INSTRUCTION + 1; id < X86_INSTRUCTION_COUNT; id++)
        check_instruction(b, id);
    check_fused_orders(b);
    for (x86_op op = 0; op < X86_OP_COUNT; op++)
        if (x86_ops[op].shape >= X86_X_XM)
            check_sse_as_vex(b, op);
}

static void check_everything(uint32_t word_bytes)
{
    bench b = {.random = {word_bytes}};
    b.as = (x86_assembler){.arena = &b.arena, .word_bytes = word_bytes};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (x86_op op = 0; op < X86_OP_COUNT; op++)
            if (op != X86_MOVSXD || word_bytes == 8)
                check_row(&b, op);
        check_irregular_forms(&b);
        if (word_bytes == 8)
            check_simd(&b);
    }
    arena_free(&b.arena);
}

TEST(encodes_x86_64)
{
    check_everything(8);
}

TEST(encodes_ia_32)
{
    check_everything(4);
}

static void emit_jumps_round(x86_assembler *as, uint32_t gap_bytes)
{
    x86_label start = x86_new_label(as);
    x86_label end = x86_new_label(as);
    x86_bind(as, start);
    x86_jump(as, X86_LESS, end);
    x86_pad(as, gap_bytes);
    x86_bind(as, end);
    x86_jump(as, X86_ALWAYS, start);
}

TEST(jumps_reach_their_labels_and_are_short_where_they_can_be)
{
    for (uint32_t gap_bytes = 100; gap_bytes < 140; gap_bytes++) {
        bench b = {0};
        b.as = (x86_assembler){.arena = &b.arena, .word_bytes = 8};
        emit_jumps_round(&b.as, gap_bytes);
        x86_end_sizing_pass(&b.as);
        emit_jumps_round(&b.as, gap_bytes);
        x86_finish(&b.as, &(jit_code){0});

        decode_at(&b, 0);
        assert_int_equal(b.instruction.length, gap_bytes <= INT8_MAX ? 2 : 6);
        assert_int_equal(b.operands[0].imm.value.s, gap_bytes);
        decode_at(&b, b.instruction.length + gap_bytes);
        assert_int_equal(b.operands[0].imm.value.s, -(int64_t)b.as.code.count);
        arena_free(&b.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encodes_x86_64),
        cmocka_unit_test(encodes_ia_32),
        cmocka_unit_test(jumps_reach_their_labels_and_are_short_where_they_can_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
