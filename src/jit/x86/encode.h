/* The x86 instruction encoder, for either word size, with labels and the fix-ups that code needs once it is placed. */
#ifndef ILK_JIT_X86_ENCODE_H
#define ILK_JIT_X86_ENCODE_H

#include "abi/registers.h"
#include "base/vec.h"
#include "jit/jit.h"
#include "jit/x86/instructions.h"

enum x86_trait {
    X86_HAS_BYTE_FORM = 1, /* opcode - 1 is the form for byte operands */
    X86_SCALAR = 2,        /* a size of 4 or 8 selects the float32 or float64 prefix */
    X86_FIXED_SIZE = 4,    /* the size adds no prefix */
    X86_BYTE_SOURCE = 8,   /* r/m is a byte, whatever the size */
    X86_IMMEDIATE = 16,    /* takes an immediate of the operand's size, up to 32 bits */
    X86_SHORT_FORM = 32,   /* opcode + 2 is the form whose immediate is a sign-extended byte */
    X86_BYTE_IMMEDIATE = 64,
    X86_MOVES = 128, /* it does not read the XMM register that it writes, if it writes one */
    X86_ALU_IMMEDIATE = X86_HAS_BYTE_FORM | X86_IMMEDIATE | X86_SHORT_FORM,
};

/* The operands that an instruction takes besides any immediate. R is a general register and X an XMM register; M is a
 * general register or memory, and XM an XMM register or memory. An instruction with one operand has an opcode
 * extension, its digit, in ModRM's reg field. The shapes with an XMM register come last. */
typedef enum x86_shape { X86_R_M, X86_M_R, X86_M, X86_X_XM, X86_XM_X, X86_X_M, X86_M_X, X86_R_XM } x86_shape;

/* clang-format off */
#define X86_ALU_ROWS(X, id, mnemonic, digit)                                          \
    X(id,             mnemonic, R_M, 0, (digit) * 8 + 3, 0,     X86_HAS_BYTE_FORM)    \
    X(id##_TO,        mnemonic, M_R, 0, (digit) * 8 + 1, 0,     X86_HAS_BYTE_FORM)    \
    X(id##_IMMEDIATE, mnemonic, M,   0, 0x81,            digit, X86_ALU_IMMEDIATE)
#define X86_SHIFT_ROWS(X, id, mnemonic, digit)                                        \
    X(id,             mnemonic, M,   0, 0xD3,            digit, X86_HAS_BYTE_FORM)    \
    X(id##_IMMEDIATE, mnemonic, M,   0, 0xC1,            digit, X86_HAS_BYTE_FORM | X86_BYTE_IMMEDIATE)

/*    id              mnemonic    shape prefix opcode  digit traits */
#define X86_OPS(X)                                                                    \
    X86_ALU_ROWS(X, ADD, "add", 0)                                                    \
    X86_ALU_ROWS(X, OR,  "or",  1)                                                    \
    X86_ALU_ROWS(X, AND, "and", 4)                                                    \
    X86_ALU_ROWS(X, SUB, "sub", 5)                                                    \
    X86_ALU_ROWS(X, XOR, "xor", 6)                                                    \
    X86_ALU_ROWS(X, CMP, "cmp", 7)                                                    \
    X86_SHIFT_ROWS(X, ROL, "rol", 0)                                                  \
    X86_SHIFT_ROWS(X, SHL, "shl", 4)                                                  \
    X86_SHIFT_ROWS(X, SHR, "shr", 5)                                                  \
    X86_SHIFT_ROWS(X, SAR, "sar", 7)                                                  \
    X(MOV,            "mov",      R_M,  0,    0x8B,   0, X86_HAS_BYTE_FORM)           \
    X(MOV_TO,         "mov",      M_R,  0,    0x89,   0, X86_HAS_BYTE_FORM)           \
    X(MOV_IMMEDIATE,  "mov",      M,    0,    0xC7,   0, X86_HAS_BYTE_FORM | X86_IMMEDIATE) \
    X(MOVSX_BYTE,     "movsx",    R_M,  0,    0x0FBE, 0, X86_BYTE_SOURCE)             \
    X(MOVZX_BYTE,     "movzx",    R_M,  0,    0x0FB6, 0, X86_BYTE_SOURCE)             \
    X(MOVSX_WORD,     "movsx",    R_M,  0,    0x0FBF, 0, 0)                           \
    X(MOVZX_WORD,     "movzx",    R_M,  0,    0x0FB7, 0, 0)                           \
    X(MOVSXD,         "movsxd",   R_M,  0,    0x63,   0, 0)                           \
    X(LEA,            "lea",      R_M,  0,    0x8D,   0, 0)                           \
    X(TEST,           "test",     M_R,  0,    0x85,   0, X86_HAS_BYTE_FORM)           \
    X(TEST_IMMEDIATE, "test",     M,    0,    0xF7,   0, X86_HAS_BYTE_FORM | X86_IMMEDIATE) \
    X(NOT,            "not",      M,    0,    0xF7,   2, X86_HAS_BYTE_FORM)           \
    X(NEG,            "neg",      M,    0,    0xF7,   3, X86_HAS_BYTE_FORM)           \
    X(MUL_WIDE,       "mul",      M,    0,    0xF7,   4, X86_HAS_BYTE_FORM)           \
    X(IMUL_WIDE,      "imul",     M,    0,    0xF7,   5, X86_HAS_BYTE_FORM)           \
    X(DIV,            "div",      M,    0,    0xF7,   6, X86_HAS_BYTE_FORM)           \
    X(IDIV,           "idiv",     M,    0,    0xF7,   7, X86_HAS_BYTE_FORM)           \
    X(IMUL,           "imul",     R_M,  0,    0x0FAF, 0, 0)                           \
    X(IMUL_IMMEDIATE, "imul",     R_M,  0,    0x69,   0, X86_IMMEDIATE | X86_SHORT_FORM) \
    X(XCHG,           "xchg",     M_R,  0,    0x87,   0, X86_HAS_BYTE_FORM)           \
    X(CMPXCHG,        "cmpxchg",  M_R,  0,    0x0FB1, 0, X86_HAS_BYTE_FORM)           \
    X(XADD,           "xadd",     M_R,  0,    0x0FC1, 0, X86_HAS_BYTE_FORM)           \
    X(BT,             "bt",       M_R,  0,    0x0FA3, 0, 0)                           \
    X(BTS,            "bts",      M_R,  0,    0x0FAB, 0, 0)                           \
    X(CALL,           "call",     M,    0,    0xFF,   2, X86_FIXED_SIZE)              \
    X(JMP,            "jmp",      M,    0,    0xFF,   4, X86_FIXED_SIZE)              \
    X(FLD_FLOAT32,    "fld",      M,    0,    0xD9,   0, X86_FIXED_SIZE)              \
    X(FLD_FLOAT64,    "fld",      M,    0,    0xDD,   0, X86_FIXED_SIZE)              \
    X(FSTP_FLOAT32,   "fstp",     M,    0,    0xD9,   3, X86_FIXED_SIZE)              \
    X(FSTP_FLOAT64,   "fstp",     M,    0,    0xDD,   3, X86_FIXED_SIZE)              \
    X(MOVS,           "movs",     X_XM, 0,    0x0F10, 0, X86_SCALAR | X86_MOVES)      \
    X(MOVS_TO,        "movs",     XM_X, 0,    0x0F11, 0, X86_SCALAR)                  \
    X(SQRTS,          "sqrts",    X_XM, 0,    0x0F51, 0, X86_SCALAR)                  \
    X(ADDS,           "adds",     X_XM, 0,    0x0F58, 0, X86_SCALAR)                  \
    X(MULS,           "muls",     X_XM, 0,    0x0F59, 0, X86_SCALAR)                  \
    X(SUBS,           "subs",     X_XM, 0,    0x0F5C, 0, X86_SCALAR)                  \
    X(MINS,           "mins",     X_XM, 0,    0x0F5D, 0, X86_SCALAR)                  \
    X(MAXS,           "maxs",     X_XM, 0,    0x0F5F, 0, X86_SCALAR)                  \
    X(DIVS,           "divs",     X_XM, 0,    0x0F5E, 0, X86_SCALAR)                  \
    X(CMPS,           "cmps",     X_XM, 0,    0x0FC2, 0, X86_SCALAR | X86_BYTE_IMMEDIATE) \
    X(MOVAPS,         "movaps",   X_XM, 0,    0x0F28, 0, X86_FIXED_SIZE | X86_MOVES)  \
    X(MOVUPS,         "movups",   X_XM, 0,    0x0F10, 0, X86_FIXED_SIZE | X86_MOVES)  \
    X(MOVUPS_TO,      "movups",   XM_X, 0,    0x0F11, 0, X86_FIXED_SIZE)              \
    X(ANDPS,          "andps",    X_XM, 0,    0x0F54, 0, X86_FIXED_SIZE)              \
    X(XORPS,          "xorps",    X_XM, 0,    0x0F57, 0, X86_FIXED_SIZE)              \
    X(UCOMISS,        "ucomiss",  X_XM, 0,    0x0F2E, 0, X86_FIXED_SIZE | X86_MOVES)  \
    X(UCOMISD,        "ucomisd",  X_XM, 0x66, 0x0F2E, 0, X86_FIXED_SIZE | X86_MOVES)  \
    X(ROUNDSS,        "roundss",  X_XM, 0x66, 0x3A0A, 0, X86_FIXED_SIZE | X86_BYTE_IMMEDIATE) \
    X(ROUNDSD,        "roundsd",  X_XM, 0x66, 0x3A0B, 0, X86_FIXED_SIZE | X86_BYTE_IMMEDIATE) \
    X(CVTSS2SD,       "cvtss2sd", X_XM, 0xF3, 0x0F5A, 0, X86_FIXED_SIZE)              \
    X(CVTSD2SS,       "cvtsd2ss", X_XM, 0xF2, 0x0F5A, 0, X86_FIXED_SIZE)              \
    X(CVTSI2SS,       "cvtsi2ss", X_M,  0xF3, 0x0F2A, 0, 0)                           \
    X(CVTSI2SD,       "cvtsi2sd", X_M,  0xF2, 0x0F2A, 0, 0)                           \
    X(CVTTSS2SI,      "cvttss2si", R_XM, 0xF3, 0x0F2C, 0, 0)                          \
    X(CVTTSD2SI,      "cvttsd2si", R_XM, 0xF2, 0x0F2C, 0, 0)                          \
    X(MOV_TO_XMM,     "mov",      X_M,  0x66, 0x0F6E, 0, X86_MOVES)                   \
    X(MOV_FROM_XMM,   "mov",      M_X,  0x66, 0x0F7E, 0, 0)

/* clang-format on */

#define AS_ENUM(id, ...) X86_##id,
typedef enum x86_op { X86_OPS(AS_ENUM) X86_OP_COUNT } x86_op;
#undef AS_ENUM

/* What to add to an ALU row's id for its other forms. A shift's immediate form is the next row too. */
enum { X86_TO_FORM = 1, X86_IMMEDIATE_FORM = 2 };

typedef struct x86_op_info {
    uint8_t shape, prefix, digit, traits;
    uint16_t opcode;
} x86_op_info;

extern const x86_op_info x86_ops[X86_OP_COUNT];

/* A condition's opposite differs in the lowest bit. */
typedef enum x86_condition {
    X86_OVERFLOW,
    X86_NO_OVERFLOW,
    X86_BELOW,
    X86_ABOVE_OR_EQUAL,
    X86_EQUAL,
    X86_NOT_EQUAL,
    X86_BELOW_OR_EQUAL,
    X86_ABOVE,
    X86_SIGN,
    X86_NO_SIGN,
    X86_PARITY,
    X86_NO_PARITY,
    X86_LESS,
    X86_GREATER_OR_EQUAL,
    X86_LESS_OR_EQUAL,
    X86_GREATER,
    X86_ALWAYS,
} x86_condition;

static inline x86_condition x86_opposite(x86_condition condition)
{
    return (x86_condition)(condition ^ 1);
}

typedef enum x86_byte {
    X86_LOCK = 0xF0,
    X86_RET_POPPING = 0xC2,
    X86_RET = 0xC3,
    X86_LEAVE = 0xC9,
    X86_INT3 = 0xCC
} x86_byte;

typedef uint32_t x86_label; /* 0 means no label */

/* A register, or memory at base + (index << scale_log) + displacement [+ a label's address]. */
typedef struct x86_rm {
    bool is_memory, is_thread_local;
    abi_register base, index; /* either may be ABI_NO_REGISTER */
    uint8_t scale_log;
    int32_t displacement;
    x86_label label;
} x86_rm;

static inline x86_rm x86_register(abi_register reg)
{
    return (x86_rm){.base = reg, .index = ABI_NO_REGISTER};
}

static inline x86_rm x86_indexed(abi_register base, abi_register index, uint32_t scale_log, int32_t displacement)
{
    return (x86_rm){
        .is_memory = true, .base = base, .index = index, .scale_log = (uint8_t)scale_log, .displacement = displacement};
}

static inline x86_rm x86_memory(abi_register base, int32_t displacement)
{
    return x86_indexed(base, ABI_NO_REGISTER, 0, displacement);
}

typedef struct x86_label_use {
    uint32_t code_offset;
    x86_label label;
    enum { X86_SHORT_JUMP, X86_NEAR_JUMP, X86_ABSOLUTE } kind;
} x86_label_use;

typedef struct x86_assembler {
    arena *arena;
    uint32_t word_bytes;
    bool uses_vex; /* SSE instructions are encoded as AVX's, as they must be beside 32-byte vectors */
    VEC(uint8_t) code;
    VEC(uint32_t) labels; /* each label's code offset, at index label - 1 */
    VEC(x86_label_use) label_uses;
    VEC(jit_fixup) fixups;
    const bool *is_short; /* by label use: whether the sizing pass found that a short jump will do; or NULL */
} x86_assembler;

/* `size` is the operands' size in bytes. Where one operand is an integer and the other a float, it is the integer's. */
void x86_emit(x86_assembler *as, x86_op op, uint32_t size, abi_register reg, x86_rm rm);
void x86_emit_unary(x86_assembler *as, x86_op op, uint32_t size, x86_rm rm);
void x86_emit_immediate(x86_assembler *as, x86_op op, uint32_t size, x86_rm rm, int32_t immediate);
void x86_emit_with_immediate(x86_assembler *as, x86_op op, uint32_t size, abi_register reg, x86_rm rm,
                             int32_t immediate);
void x86_emit_byte(x86_assembler *as, uint8_t byte);
void x86_emit_data(x86_assembler *as, const void *bytes, uint32_t size_bytes);

/* Does not change the flags. */
void x86_load_constant(x86_assembler *as, abi_register reg, int64_t value);
void x86_push(x86_assembler *as, abi_register reg);
void x86_pop(x86_assembler *as, abi_register reg);
/* Pushes the frame pointer and sets it, which links a frame into the chain that the unwinder follows. */
void x86_open_frame(x86_assembler *as);
/* Sign-extends the accumulator into rdx: cdq or cqo. */
void x86_extend_accumulator(x86_assembler *as, uint32_t size);
void x86_set_if(x86_assembler *as, x86_condition condition, abi_register reg);
void x86_move_if(x86_assembler *as, x86_condition condition, uint32_t size, abi_register reg, x86_rm rm);
/* BMI2's shlx, shrx or sarx, for X86_SHL, X86_SHR or X86_SAR. */
void x86_shift_by(x86_assembler *as, x86_op op, uint32_t size, abi_register reg, x86_rm rm, abi_register count);
/* BMI2's rorx. */
void x86_rotate_right(x86_assembler *as, uint32_t size, abi_register reg, x86_rm rm, uint8_t count);
/* The three-operand AVX form of an X86_SCALAR instruction, which does not overwrite `first`. */
void x86_emit_scalar(x86_assembler *as, x86_op op, uint32_t size, abi_register reg, abi_register first, x86_rm rm);

/* The fields of an instruction's encoding. One that its form lacks is ABI_NO_REGISTER. */
typedef struct x86_operands {
    abi_register reg, extra; /* `extra` is vvvv */
    x86_rm rm;
    uint8_t immediate;
} x86_operands;

/* `size` is that of the widest vector, or of the general registers for a row with X86_INTEGERS. */
void x86_emit_instruction(x86_assembler *as, x86_instruction id, uint32_t size, x86_operands operands);

/* Intel's orders 132, reg = reg * r/m + vvvv, and 231, reg = vvvv * r/m + reg; as distances from the opcode for 213. */
typedef enum x86_fused_order { X86_MULTIPLIES_RESULT = -0x10, X86_ADDS_TO_RESULT = 0x10 } x86_fused_order;

void x86_emit_fused(x86_assembler *as, x86_instruction id, x86_fused_order order, uint32_t size, x86_operands operands);
/* vzeroupper. Without it, SSE code that follows 256-bit AVX code is slow. */
void x86_zero_upper_halves(x86_assembler *as);
void x86_pad(x86_assembler *as, uint32_t size_bytes);

x86_label x86_new_label(x86_assembler *as);
void x86_bind(x86_assembler *as, x86_label label);
void x86_jump(x86_assembler *as, x86_condition condition, x86_label label);
/* A short jump. The caller must know that the label lies within 127 bytes. */
void x86_jump_short(x86_assembler *as, x86_condition condition, x86_label label);
/* Emits the label's absolute address as 32 bits of data. */
void x86_emit_address(x86_assembler *as, x86_label label);
/* A call or jump to the method or address in `target`, outside this code. Each leaves a fix-up. */
void x86_call_out(x86_assembler *as, jit_fixup target);
void x86_jump_out(x86_assembler *as, x86_condition condition, jit_fixup target);

/* Branch relaxation. Ends a first pass that only measured the code, and empties the assembler. The caller must then
 * emit the same code again, and the jumps that proved near enough will be short. */
void x86_end_sizing_pass(x86_assembler *as);
/* Resolves the labels, and fills in the bytes and fix-ups of `code`. */
void x86_finish(x86_assembler *as, jit_code *code);

#endif
