/* Encodings are from the Intel Software Developer's Manual, volume 2, chapter 2. */
#include "jit/x86/encode.h"

#define AS_INFO(id, mnemonic, shape, prefix, opcode, digit, traits) \
    [X86_##id] = {X86_##shape, prefix, digit, traits, opcode},
const x86_op_info x86_ops[X86_OP_COUNT] = {X86_OPS(AS_INFO)};
#undef AS_INFO

#define AS_INFO(id, form, prefix, opcode, digit, traits) [X86_##id] = {X86_##form, prefix, digit, traits, opcode},
const x86_instruction_info x86_instructions[X86_INSTRUCTION_COUNT] = {X86_INSTRUCTIONS(AS_INFO)};
#undef AS_INFO

enum { LONGEST_INSTRUCTION = 20, REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1, NO_INDEX = 4, NO_BASE = 5 };
#define UNBOUND UINT32_MAX

static uint8_t *begin(x86_assembler *as)
{
    VEC_RESERVE(as->arena, &as->code, as->code.count + LONGEST_INSTRUCTION);
    return as->code.items + as->code.count;
}

static void end(x86_assembler *as, const uint8_t *next)
{
    as->code.count = (uint32_t)(next - as->code.items);
}

static uint8_t *put32(uint8_t *next, int32_t value)
{
    memcpy(next, &value, sizeof value);
    return next + sizeof value;
}

static bool fits_byte(int64_t value)
{
    return value >= INT8_MIN && value <= INT8_MAX;
}

/* The REX bits that the registers need. The number of ABI_NO_REGISTER has bit 3 clear, so it adds none. */
static uint8_t extension_bits(abi_register reg, const x86_rm *rm)
{
    return (reg & 8 ? REX_R : 0) | (rm->index & 8 ? REX_X : 0) | (rm->base & 8 ? REX_B : 0);
}

static void use_label(x86_assembler *as, const uint8_t *field, x86_label_use use)
{
    use.code_offset = (uint32_t)(field - as->code.items);
    VEC_PUSH(as->arena, &as->label_uses, use);
}

static inline __attribute__((always_inline)) uint8_t *put_operands(x86_assembler *as, uint8_t *next, uint32_t reg,
                                                                   const x86_rm *rm)
{
    uint8_t modrm = (uint8_t)((reg & 7) << 3);
    if (!rm->is_memory) {
        *next++ = 0xC0 | modrm | (rm->base & 7);
        return next;
    }
    bool has_base = rm->base != ABI_NO_REGISTER;
    uint8_t base = has_base ? rm->base & 7 : NO_BASE;
    bool is_long = !has_base || !fits_byte(rm->displacement);
    bool is_short = !is_long && (rm->displacement != 0 || base == NO_BASE);
    modrm |= !has_base ? 0 : is_long ? 0x80 : is_short ? 0x40 : 0;

    /* On x86-64 an absolute address needs a SIB byte, because the form without one is relative to rip. */
    if (rm->index != ABI_NO_REGISTER || base == NO_INDEX || (!has_base && as->word_bytes == 8)) {
        *next++ = modrm | NO_INDEX;
        *next++ = (uint8_t)(rm->scale_log << 6 | (rm->index == ABI_NO_REGISTER ? NO_INDEX : rm->index & 7) << 3 | base);
    } else {
        *next++ = modrm | base;
    }
    if (rm->label)
        use_label(as, next, (x86_label_use){.label = rm->label, .kind = X86_ABSOLUTE});
    if (is_short)
        *next++ = (uint8_t)rm->displacement;
    return is_long ? put32(next, rm->displacement) : next;
}

/* Without a REX prefix, the numbers of spl, bpl, sil and dil mean ah, ch, dh and bh. */
static bool needs_rex_as_byte(abi_register reg)
{
    return reg >= ABI_RSP && reg <= ABI_RDI;
}

typedef struct vex_info {
    uint8_t prefix;
    uint16_t opcode;
    bool is_wide, is_long; /* the bits W and L */
} vex_info;

static void encode_vex(x86_assembler *as, vex_info info, abi_register reg, abi_register extra, const x86_rm *rm)
{
    enum { VEX = 0xC4, SHORT_VEX = 0xC5 };
    uint8_t implied_prefix = info.prefix == 0x66 ? 1 : info.prefix == 0xF3 ? 2 : info.prefix == 0xF2 ? 3 : 0;
    uint8_t *next = begin(as);
    uint8_t inverted_extension = ~extension_bits(reg, rm) & 7;
    uint8_t last = (uint8_t)((~extra & 15) << 3 | info.is_long << 2 | implied_prefix);
    if (info.opcode >> 8 == 0x0F && !info.is_wide && (inverted_extension & (REX_X | REX_B)) == (REX_X | REX_B)) {
        *next++ = SHORT_VEX;
        *next++ = (uint8_t)((inverted_extension & REX_R) << 5 | last);
    } else {
        *next++ = VEX;
        *next++ = (uint8_t)(inverted_extension << 5 | (info.opcode >> 8 == 0x3A   ? 3
                                                       : info.opcode >> 8 == 0x38 ? 2
                                                                                  : 1));
        *next++ = (uint8_t)(info.is_wide << 7 | last);
    }
    *next++ = (uint8_t)info.opcode;
    end(as, put_operands(as, next, reg, rm));
}

static void encode_sse_as_vex(x86_assembler *as, x86_op_info info, uint32_t size, abi_register reg, const x86_rm *rm,
                              int32_t immediate)
{
    bool is_sized = !(info.traits & (X86_SCALAR | X86_FIXED_SIZE));
    bool reads_result = (info.shape == X86_X_XM || info.shape == X86_X_M) && !(info.traits & X86_MOVES);
    uint8_t prefix = !(info.traits & X86_SCALAR) ? info.prefix : size == 4 ? 0xF3 : 0xF2;
    encode_vex(as, (vex_info){prefix, info.opcode, is_sized && size == 8, false}, reg,
               reads_result ? reg : ABI_NO_REGISTER, rm);
    if (info.traits & X86_BYTE_IMMEDIATE)
        x86_emit_byte(as, (uint8_t)immediate);
}

static void encode(x86_assembler *as, x86_op_info info, uint32_t size, abi_register reg, const x86_rm *rm,
                   int32_t immediate)
{
    if (as->uses_vex && info.shape >= X86_X_XM) {
        encode_sse_as_vex(as, info, size, reg, rm, immediate);
        return;
    }
    uint8_t *next = begin(as);
    bool is_sized = !(info.traits & (X86_SCALAR | X86_FIXED_SIZE));
    if (rm->is_thread_local)
        *next++ = as->word_bytes == 8 ? 0x64 : 0x65;
    if (is_sized && size == 2)
        *next++ = 0x66;
    if (info.prefix || (info.traits & X86_SCALAR))
        *next++ = info.prefix ? info.prefix : size == 4 ? 0xF3 : 0xF2;

    bool is_byte = size == 1 && (info.traits & X86_HAS_BYTE_FORM);
    uint8_t rex = extension_bits(reg, rm) | (is_sized && size == 8 ? REX_W : 0);
    if (rex || (is_byte && needs_rex_as_byte(reg)) ||
        ((is_byte || (info.traits & X86_BYTE_SOURCE)) && !rm->is_memory && needs_rex_as_byte(rm->base)))
        *next++ = REX | rex;

    bool is_shortened = (info.traits & X86_SHORT_FORM) && !is_byte && fits_byte(immediate);
    if (info.opcode > UINT8_MAX)
        *next++ = 0x0F;
    if (info.opcode >> 8 > 0x0F)
        *next++ = (uint8_t)(info.opcode >> 8);
    *next++ = (uint8_t)(info.opcode - is_byte + 2 * is_shortened);
    next = put_operands(as, next, reg == ABI_NO_REGISTER ? info.digit : reg, rm);

    put32(next, immediate);
    if (is_shortened || (info.traits & X86_BYTE_IMMEDIATE))
        next++;
    else if (info.traits & X86_IMMEDIATE)
        next += size < 4 ? size : 4;
    end(as, next);
}

void x86_emit(x86_assembler *as, x86_op op, uint32_t size, abi_register reg, x86_rm rm)
{
    encode(as, x86_ops[op], size, reg, &rm, 0);
}

void x86_emit_unary(x86_assembler *as, x86_op op, uint32_t size, x86_rm rm)
{
    encode(as, x86_ops[op], size, ABI_NO_REGISTER, &rm, 0);
}

void x86_emit_immediate(x86_assembler *as, x86_op op, uint32_t size, x86_rm rm, int32_t immediate)
{
    encode(as, x86_ops[op], size, ABI_NO_REGISTER, &rm, immediate);
}

void x86_emit_with_immediate(x86_assembler *as, x86_op op, uint32_t size, abi_register reg, x86_rm rm,
                             int32_t immediate)
{
    encode(as, x86_ops[op], size, reg, &rm, immediate);
}

void x86_emit_byte(x86_assembler *as, uint8_t byte)
{
    VEC_PUSH(as->arena, &as->code, byte);
}

void x86_emit_data(x86_assembler *as, const void *bytes, uint32_t size_bytes)
{
    VEC_RESERVE(as->arena, &as->code, as->code.count + size_bytes);
    memcpy(as->code.items + as->code.count, bytes, size_bytes);
    as->code.count += size_bytes;
}

/* An opcode whose low three bits are a register. */
static uint8_t *put_short_form(x86_assembler *as, uint8_t opcode, uint8_t rex, abi_register reg)
{
    uint8_t *next = begin(as);
    if (rex || reg >= ABI_R8)
        *next++ = REX | rex | (reg >= ABI_R8 ? REX_B : 0);
    *next++ = opcode | (reg & 7);
    return next;
}

void x86_load_constant(x86_assembler *as, abi_register reg, int64_t value)
{
    if (value == (uint32_t)value || as->word_bytes == 4)
        end(as, put32(put_short_form(as, 0xB8, 0, reg), (int32_t)value));
    else if (value == (int32_t)value)
        x86_emit_immediate(as, X86_MOV_IMMEDIATE, 8, x86_register(reg), (int32_t)value);
    else
        end(as, put32(put32(put_short_form(as, 0xB8, REX_W, reg), (int32_t)value), (int32_t)(value >> 32)));
}

void x86_push(x86_assembler *as, abi_register reg)
{
    end(as, put_short_form(as, 0x50, 0, reg));
}

void x86_pop(x86_assembler *as, abi_register reg)
{
    end(as, put_short_form(as, 0x58, 0, reg));
}

void x86_extend_accumulator(x86_assembler *as, uint32_t size)
{
    if (size == 8)
        x86_emit_byte(as, REX | REX_W);
    x86_emit_byte(as, 0x99);
}

void x86_set_if(x86_assembler *as, x86_condition condition, abi_register reg)
{
    x86_rm rm = x86_register(reg);
    encode(as, (x86_op_info){.opcode = (uint16_t)(0x0F90 + condition), .traits = X86_BYTE_SOURCE}, 4, ABI_NO_REGISTER,
           &rm, 0);
}

void x86_move_if(x86_assembler *as, x86_condition condition, uint32_t size, abi_register reg, x86_rm rm)
{
    encode(as, (x86_op_info){.opcode = (uint16_t)(0x0F40 + condition)}, size, reg, &rm, 0);
}

void x86_shift_by(x86_assembler *as, x86_op op, uint32_t size, abi_register reg, x86_rm rm, abi_register count)
{
    encode_vex(as,
               (vex_info){op == X86_SHL   ? 0x66
                          : op == X86_SAR ? 0xF3
                                          : 0xF2,
                          0x38F7, size == 8, false},
               reg, count, &rm);
}

void x86_rotate_right(x86_assembler *as, uint32_t size, abi_register reg, x86_rm rm, uint8_t count)
{
    encode_vex(as, (vex_info){0xF2, 0x3AF0, size == 8, false}, reg, ABI_NO_REGISTER, &rm);
    x86_emit_byte(as, count);
}

void x86_emit_scalar(x86_assembler *as, x86_op op, uint32_t size, abi_register reg, abi_register first, x86_rm rm)
{
    encode_vex(as, (vex_info){.prefix = size == 4 ? 0xF3 : 0xF2, .opcode = x86_ops[op].opcode}, reg, first, &rm);
}

static void encode_legacy(x86_assembler *as, x86_instruction_info row, uint32_t size, x86_operands operands)
{
    if (row.form == X86_IN_OPCODE) {
        uint8_t rex = (size == 8 ? REX_W : 0) | (operands.reg >= ABI_R8 ? REX_B : 0);
        if (rex)
            x86_emit_byte(as, REX | rex);
        x86_emit_data(as, (const uint8_t[]){0x0F, (uint8_t)(row.opcode | (operands.reg & 7))}, 2);
        return;
    }
    uint8_t traits = row.traits & X86_INTEGERS ? X86_HAS_BYTE_FORM : X86_FIXED_SIZE;
    encode(as, (x86_op_info){X86_R_M, row.prefix, row.digit, traits, row.opcode}, size, operands.reg, &operands.rm, 0);
}

static void encode_row(x86_assembler *as, x86_instruction_info row, uint32_t size, x86_operands operands)
{
    bool is_wide = (row.traits & X86_W) || ((row.traits & X86_INTEGERS) && size == 8);
    encode_vex(as, (vex_info){row.prefix, row.opcode, is_wide, size == 32},
               row.form == X86_INTO_VVVV ? (abi_register)row.digit : operands.reg, operands.extra, &operands.rm);
    if ((row.traits & X86_IB) || row.form == X86_BLEND)
        x86_emit_byte(as, operands.immediate);
}

void x86_emit_instruction(x86_assembler *as, x86_instruction id, uint32_t size, x86_operands operands)
{
    (x86_instructions[id].traits & X86_LEGACY ? encode_legacy : encode_row)(as, x86_instructions[id], size, operands);
}

void x86_emit_fused(x86_assembler *as, x86_instruction id, x86_fused_order order, uint32_t size, x86_operands operands)
{
    x86_instruction_info row = x86_instructions[id];
    row.opcode = (uint16_t)(row.opcode + order);
    encode_row(as, row, size, operands);
}

void x86_zero_upper_halves(x86_assembler *as)
{
    x86_emit_data(as, (const uint8_t[]){0xC5, 0xF8, 0x77}, 3);
}

void x86_pad(x86_assembler *as, uint32_t size_bytes)
{
    enum { LONGEST_NOP = 8 };
    static const uint8_t nops[LONGEST_NOP][LONGEST_NOP] = {
        {0x90},
        {0x66, 0x90},
        {0x0F, 0x1F, 0x00},
        {0x0F, 0x1F, 0x40},
        {0x0F, 0x1F, 0x44},
        {0x66, 0x0F, 0x1F, 0x44},
        {0x0F, 0x1F, 0x80},
        {0x0F, 0x1F, 0x84},
    };
    for (uint32_t step; size_bytes > 0; size_bytes -= step) {
        step = size_bytes < LONGEST_NOP ? size_bytes : LONGEST_NOP;
        x86_emit_data(as, nops[step - 1], step);
    }
}

x86_label x86_new_label(x86_assembler *as)
{
    VEC_PUSH(as->arena, &as->labels, UNBOUND);
    return as->labels.count;
}

void x86_bind(x86_assembler *as, x86_label label)
{
    as->labels.items[label - 1] = as->code.count;
}

static uint8_t *put_near_jump(x86_assembler *as, x86_condition condition)
{
    uint8_t *next = begin(as);
    if (condition != X86_ALWAYS)
        *next++ = 0x0F;
    *next++ = condition == X86_ALWAYS ? 0xE9 : (uint8_t)(0x80 + condition);
    return next;
}

void x86_jump_short(x86_assembler *as, x86_condition condition, x86_label label)
{
    uint8_t *next = begin(as);
    *next++ = condition == X86_ALWAYS ? 0xEB : (uint8_t)(0x70 + condition);
    use_label(as, next, (x86_label_use){.label = label, .kind = X86_SHORT_JUMP});
    end(as, next + 1);
}

void x86_jump(x86_assembler *as, x86_condition condition, x86_label label)
{
    if (as->is_short && as->is_short[as->label_uses.count]) {
        x86_jump_short(as, condition, label);
        return;
    }
    uint8_t *next = put_near_jump(as, condition);
    use_label(as, next, (x86_label_use){.label = label, .kind = X86_NEAR_JUMP});
    end(as, put32(next, 0));
}

void x86_emit_address(x86_assembler *as, x86_label label)
{
    uint8_t *next = begin(as);
    use_label(as, next, (x86_label_use){.label = label, .kind = X86_ABSOLUTE});
    end(as, put32(next, 0));
}

static void finish_way_out(x86_assembler *as, uint8_t *field, jit_fixup target)
{
    target.kind = target.method ? JIT_CALLS_METHOD : JIT_CALLS_ADDRESS;
    target.code_offset = (uint32_t)(field - as->code.items);
    VEC_PUSH(as->arena, &as->fixups, target);
    end(as, put32(field, 0));
}

void x86_call_out(x86_assembler *as, jit_fixup target)
{
    uint8_t *next = begin(as);
    *next++ = 0xE8;
    finish_way_out(as, next, target);
}

void x86_jump_out(x86_assembler *as, x86_condition condition, jit_fixup target)
{
    finish_way_out(as, put_near_jump(as, condition), target);
}

static int32_t distance_of(const x86_assembler *as, const x86_label_use *use)
{
    return (int32_t)(as->labels.items[use->label - 1] - use->code_offset - (use->kind == X86_SHORT_JUMP ? 1 : 4));
}

void x86_end_sizing_pass(x86_assembler *as)
{
    bool *is_short = ARENA_ARRAY(as->arena, bool, as->label_uses.count);
    for (uint32_t i = 0; i < as->label_uses.count; i++)
        is_short[i] = fits_byte(distance_of(as, &as->label_uses.items[i]));
    as->is_short = is_short;
    as->code.count = as->labels.count = as->label_uses.count = as->fixups.count = 0;
}

void x86_finish(x86_assembler *as, jit_code *code)
{
    VEC_EACH (use, &as->label_uses) {
        uint8_t *field = as->code.items + use->code_offset;
        if (use->kind == X86_SHORT_JUMP) {
            *field = (uint8_t)distance_of(as, use);
        } else if (use->kind == X86_NEAR_JUMP) {
            put32(field, distance_of(as, use));
        } else {
            put32(field, (int32_t)as->labels.items[use->label - 1]);
            VEC_PUSH(as->arena, &as->fixups, (jit_fixup){.kind = JIT_OWN_ADDRESS, .code_offset = use->code_offset});
        }
    }
    code->bytes = as->code.items;
    code->size_bytes = as->code.count;
    code->fixups = as->fixups.items;
    code->fixup_count = as->fixups.count;
}

void x86_open_frame(x86_assembler *as)
{
    x86_push(as, ABI_RBP);
    x86_emit(as, X86_MOV, as->word_bytes, ABI_RBP, x86_register(ABI_RSP));
}
