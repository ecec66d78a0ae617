/* The SIMD and bit-manipulation instructions, up to AVX2. An IR_INSTRUCTION or IR_EFFECT node stands for one row of
 * this table. Encodings are from the Intel Software Developer's Manual, volume 2, and tests/jit/encoder.c checks each
 * row. */
#ifndef ILK_JIT_X86_INSTRUCTIONS_H
#define ILK_JIT_X86_INSTRUCTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* A node's inputs, and the fields of the encoding that they go in. */
typedef enum __attribute__((packed)) x86_form {
    X86_UNARY,        /* r/m. The result is in reg, unless the row says otherwise */
    X86_BINARY,       /* vvvv, r/m */
    X86_BLEND,        /* vvvv, r/m, and the register that a last byte names */
    X86_FUSED,        /* two factors and an addend; the result overwrites one of them */
    X86_INTO_VVVV,    /* r/m. The result is in vvvv, and reg holds the row's digit */
    X86_INTO_RM,      /* reg. The result is in r/m */
    X86_ACCUMULATING, /* reg, which the result overwrites, and r/m */
    X86_IN_OPCODE,    /* a register that the opcode's low bits name, and the result overwrites */
    X86_STORE,        /* an address, reg. This form and all that follow reach memory */
    X86_TOUCH,        /* an address */
    X86_MASKED_LOAD,  /* an address, vvvv */
    X86_MASKED_STORE, /* an address, vvvv, reg */
    X86_GATHER,       /* a base address, the indexes, the lanes to keep, a mask; the immediate is the scale's log */
} x86_form;

enum x86_instruction_trait {
    X86_W = 1,
    X86_IB = 2,      /* an immediate byte follows */
    X86_NO_LOAD = 4, /* r/m must be a register */
    X86_COMMUTES = 8,
    X86_LOWEST = 16,   /* it computes only the lowest lane */
    X86_LEGACY = 32,   /* it has no VEX prefix */
    X86_INTEGERS = 64, /* it works on general registers, whose size gives W */
};

/* clang-format off */
#define X86_PACKED_ROWS(X, id, form, opcode, traits)    \
    X(id##PS, form, 0,    opcode, 0, traits)            \
    X(id##PD, form, 0x66, opcode, 0, traits)
#define X86_FLOAT_ROWS(X, id, form, opcode, traits)     \
    X86_PACKED_ROWS(X, id, form, opcode, traits)        \
    X(id##SS, BINARY, 0xF3, opcode, 0, (traits) & X86_IB) \
    X(id##SD, BINARY, 0xF2, opcode, 0, (traits) & X86_IB)
#define X86_FUSED_PACKED_ROWS(X, id, opcode)            \
    X(id##213PS, FUSED, 0x66, opcode, 0, 0)             \
    X(id##213PD, FUSED, 0x66, opcode, 0, X86_W)
#define X86_FUSED_ROWS(X, id, opcode)                   \
    X86_FUSED_PACKED_ROWS(X, id, opcode)                \
    X(id##213SS, FUSED, 0x66, (opcode) + 1, 0, X86_LOWEST) \
    X(id##213SD, FUSED, 0x66, (opcode) + 1, 0, X86_LOWEST | X86_W)
#define X86_SHIFT_BY_ROWS(X, id, by_register, by_byte, digit) \
    X(id,        BINARY,    0x66, by_register, 0, 0)          \
    X(id##_BYTE, INTO_VVVV, 0x66, by_byte, digit, X86_IB | X86_NO_LOAD)
#define X86_WIDENING_ROWS(X, sizes, opcode)             \
    X(VPMOVSX##sizes, UNARY, 0x66, opcode, 0, 0)        \
    X(VPMOVZX##sizes, UNARY, 0x66, (opcode) + 0x10, 0, 0)

/* The mnemonic is the id up to any underscore. An opcode that starts with 38 or 3A follows 0F.
 *    id             form          prefix opcode digit traits */
#define X86_INSTRUCTIONS(X)                                                       \
    X(VMOVUPS,       UNARY,        0,    0x0F10, 0, 0)                            \
    X(VMOVUPS_TO,    STORE,        0,    0x0F11, 0, 0)                            \
    X(VMOVNTPS,      STORE,        0,    0x0F2B, 0, 0)                            \
    X(VMOVD,         UNARY,        0x66, 0x0F6E, 0, 0)                            \
    X(VMOVQ,         UNARY,        0x66, 0x0F6E, 0, X86_W)                        \
    X(VMOVD_OUT,     INTO_RM,      0x66, 0x0F7E, 0, 0)                            \
    X(VMOVQ_OUT,     INTO_RM,      0x66, 0x0F7E, 0, X86_W)                        \
    X(VMOVQ_LANE,    UNARY,        0xF3, 0x0F7E, 0, 0)                            \
    X(VMOVHLPS,      BINARY,       0,    0x0F12, 0, X86_NO_LOAD)                  \
    X(VMOVLHPS,      BINARY,       0,    0x0F16, 0, X86_NO_LOAD)                  \
    X(VMOVDDUP,      UNARY,        0xF2, 0x0F12, 0, 0)                            \
    X(VMOVSLDUP,     UNARY,        0xF3, 0x0F12, 0, 0)                            \
    X(VMOVSHDUP,     UNARY,        0xF3, 0x0F16, 0, 0)                            \
    X(VPMOVMSKB,     UNARY,        0x66, 0x0FD7, 0, X86_NO_LOAD)                  \
    X86_PACKED_ROWS(X, VMOVMSK, UNARY,   0x0F50, X86_NO_LOAD)                     \
    X86_PACKED_ROWS(X, VAND,    BINARY,  0x0F54, X86_COMMUTES)                    \
    X86_PACKED_ROWS(X, VANDN,   BINARY,  0x0F55, 0)                               \
    X86_PACKED_ROWS(X, VOR,     BINARY,  0x0F56, X86_COMMUTES)                    \
    X86_PACKED_ROWS(X, VXOR,    BINARY,  0x0F57, X86_COMMUTES)                    \
    X86_PACKED_ROWS(X, VUNPCKL, BINARY,  0x0F14, 0)                               \
    X86_PACKED_ROWS(X, VUNPCKH, BINARY,  0x0F15, 0)                               \
    X86_PACKED_ROWS(X, VSHUF,   BINARY,  0x0FC6, X86_IB)                          \
    X86_FLOAT_ROWS(X,  VSQRT,   UNARY,   0x0F51, 0)                               \
    X86_FLOAT_ROWS(X,  VADD,    BINARY,  0x0F58, X86_COMMUTES)                    \
    X86_FLOAT_ROWS(X,  VMUL,    BINARY,  0x0F59, X86_COMMUTES)                    \
    X86_FLOAT_ROWS(X,  VSUB,    BINARY,  0x0F5C, 0)                               \
    X86_FLOAT_ROWS(X,  VMIN,    BINARY,  0x0F5D, 0)                               \
    X86_FLOAT_ROWS(X,  VDIV,    BINARY,  0x0F5E, 0)                               \
    X86_FLOAT_ROWS(X,  VMAX,    BINARY,  0x0F5F, 0)                               \
    X86_FLOAT_ROWS(X,  VCMP,    BINARY,  0x0FC2, X86_IB)                          \
    X(VRSQRTPS,      UNARY,        0,    0x0F52, 0, 0)                            \
    X(VRSQRTSS,      BINARY,       0xF3, 0x0F52, 0, 0)                            \
    X(VRCPPS,        UNARY,        0,    0x0F53, 0, 0)                            \
    X(VRCPSS,        BINARY,       0xF3, 0x0F53, 0, 0)                            \
    X(VADDSUBPS,     BINARY,       0xF2, 0x0FD0, 0, 0)                            \
    X(VADDSUBPD,     BINARY,       0x66, 0x0FD0, 0, 0)                            \
    X(VHADDPS,       BINARY,       0xF2, 0x0F7C, 0, 0)                            \
    X(VHADDPD,       BINARY,       0x66, 0x0F7C, 0, 0)                            \
    X(VHSUBPS,       BINARY,       0xF2, 0x0F7D, 0, 0)                            \
    X(VHSUBPD,       BINARY,       0x66, 0x0F7D, 0, 0)                            \
    X(VDPPS,         BINARY,       0x66, 0x3A40, 0, X86_IB)                       \
    X(VDPPD,         BINARY,       0x66, 0x3A41, 0, X86_IB)                       \
    X(VROUNDPS,      UNARY,        0x66, 0x3A08, 0, X86_IB)                       \
    X(VROUNDPD,      UNARY,        0x66, 0x3A09, 0, X86_IB)                       \
    X(VROUNDSS,      BINARY,       0x66, 0x3A0A, 0, X86_IB)                       \
    X(VROUNDSD,      BINARY,       0x66, 0x3A0B, 0, X86_IB)                       \
    X86_FUSED_PACKED_ROWS(X, VFMADDSUB,  0x38A6)                                  \
    X86_FUSED_PACKED_ROWS(X, VFMSUBADD,  0x38A7)                                  \
    X86_FUSED_ROWS(X, VFMADD,            0x38A8)                                  \
    X86_FUSED_ROWS(X, VFMSUB,            0x38AA)                                  \
    X86_FUSED_ROWS(X, VFNMADD,           0x38AC)                                  \
    X86_FUSED_ROWS(X, VFNMSUB,           0x38AE)                                  \
    X(VCVTDQ2PS,     UNARY,        0,    0x0F5B, 0, 0)                            \
    X(VCVTPS2DQ,     UNARY,        0x66, 0x0F5B, 0, 0)                            \
    X(VCVTTPS2DQ,    UNARY,        0xF3, 0x0F5B, 0, 0)                            \
    X(VCVTDQ2PD,     UNARY,        0xF3, 0x0FE6, 0, 0)                            \
    X(VCVTPD2DQ,     UNARY,        0xF2, 0x0FE6, 0, 0)                            \
    X(VCVTTPD2DQ,    UNARY,        0x66, 0x0FE6, 0, 0)                            \
    X(VCVTPS2PD,     UNARY,        0,    0x0F5A, 0, 0)                            \
    X(VCVTPD2PS,     UNARY,        0x66, 0x0F5A, 0, 0)                            \
    X(VCVTSS2SD,     BINARY,       0xF3, 0x0F5A, 0, 0)                            \
    X(VCVTSD2SS,     BINARY,       0xF2, 0x0F5A, 0, 0)                            \
    X(VCVTSI2SS,     BINARY,       0xF3, 0x0F2A, 0, 0)                            \
    X(VCVTSI2SS_64,  BINARY,       0xF3, 0x0F2A, 0, X86_W)                        \
    X(VCVTSI2SD,     BINARY,       0xF2, 0x0F2A, 0, 0)                            \
    X(VCVTSI2SD_64,  BINARY,       0xF2, 0x0F2A, 0, X86_W)                        \
    X(VCVTSS2SI,     UNARY,        0xF3, 0x0F2D, 0, 0)                            \
    X(VCVTSS2SI_64,  UNARY,        0xF3, 0x0F2D, 0, X86_W)                        \
    X(VCVTSD2SI,     UNARY,        0xF2, 0x0F2D, 0, 0)                            \
    X(VCVTSD2SI_64,  UNARY,        0xF2, 0x0F2D, 0, X86_W)                        \
    X(VCVTTSS2SI,    UNARY,        0xF3, 0x0F2C, 0, 0)                            \
    X(VCVTTSS2SI_64, UNARY,        0xF3, 0x0F2C, 0, X86_W)                        \
    X(VCVTTSD2SI,    UNARY,        0xF2, 0x0F2C, 0, 0)                            \
    X(VCVTTSD2SI_64, UNARY,        0xF2, 0x0F2C, 0, X86_W)                        \
    X(VPAND,         BINARY,       0x66, 0x0FDB, 0, X86_COMMUTES)                 \
    X(VPANDN,        BINARY,       0x66, 0x0FDF, 0, 0)                            \
    X(VPOR,          BINARY,       0x66, 0x0FEB, 0, X86_COMMUTES)                 \
    X(VPXOR,         BINARY,       0x66, 0x0FEF, 0, X86_COMMUTES)                 \
    X(VPADDB,        BINARY,       0x66, 0x0FFC, 0, X86_COMMUTES)                 \
    X(VPADDW,        BINARY,       0x66, 0x0FFD, 0, X86_COMMUTES)                 \
    X(VPADDD,        BINARY,       0x66, 0x0FFE, 0, X86_COMMUTES)                 \
    X(VPADDQ,        BINARY,       0x66, 0x0FD4, 0, X86_COMMUTES)                 \
    X(VPSUBB,        BINARY,       0x66, 0x0FF8, 0, 0)                            \
    X(VPSUBW,        BINARY,       0x66, 0x0FF9, 0, 0)                            \
    X(VPSUBD,        BINARY,       0x66, 0x0FFA, 0, 0)                            \
    X(VPSUBQ,        BINARY,       0x66, 0x0FFB, 0, 0)                            \
    X(VPADDSB,       BINARY,       0x66, 0x0FEC, 0, X86_COMMUTES)                 \
    X(VPADDSW,       BINARY,       0x66, 0x0FED, 0, X86_COMMUTES)                 \
    X(VPADDUSB,      BINARY,       0x66, 0x0FDC, 0, X86_COMMUTES)                 \
    X(VPADDUSW,      BINARY,       0x66, 0x0FDD, 0, X86_COMMUTES)                 \
    X(VPSUBSB,       BINARY,       0x66, 0x0FE8, 0, 0)                            \
    X(VPSUBSW,       BINARY,       0x66, 0x0FE9, 0, 0)                            \
    X(VPSUBUSB,      BINARY,       0x66, 0x0FD8, 0, 0)                            \
    X(VPSUBUSW,      BINARY,       0x66, 0x0FD9, 0, 0)                            \
    X(VPHADDW,       BINARY,       0x66, 0x3801, 0, 0)                            \
    X(VPHADDD,       BINARY,       0x66, 0x3802, 0, 0)                            \
    X(VPHADDSW,      BINARY,       0x66, 0x3803, 0, 0)                            \
    X(VPHSUBW,       BINARY,       0x66, 0x3805, 0, 0)                            \
    X(VPHSUBD,       BINARY,       0x66, 0x3806, 0, 0)                            \
    X(VPHSUBSW,      BINARY,       0x66, 0x3807, 0, 0)                            \
    X(VPMULLW,       BINARY,       0x66, 0x0FD5, 0, X86_COMMUTES)                 \
    X(VPMULLD,       BINARY,       0x66, 0x3840, 0, X86_COMMUTES)                 \
    X(VPMULHW,       BINARY,       0x66, 0x0FE5, 0, X86_COMMUTES)                 \
    X(VPMULHUW,      BINARY,       0x66, 0x0FE4, 0, X86_COMMUTES)                 \
    X(VPMULHRSW,     BINARY,       0x66, 0x380B, 0, X86_COMMUTES)                 \
    X(VPMULDQ,       BINARY,       0x66, 0x3828, 0, X86_COMMUTES)                 \
    X(VPMULUDQ,      BINARY,       0x66, 0x0FF4, 0, X86_COMMUTES)                 \
    X(VPMADDWD,      BINARY,       0x66, 0x0FF5, 0, X86_COMMUTES)                 \
    X(VPMADDUBSW,    BINARY,       0x66, 0x3804, 0, 0)                            \
    X(VPAVGB,        BINARY,       0x66, 0x0FE0, 0, X86_COMMUTES)                 \
    X(VPAVGW,        BINARY,       0x66, 0x0FE3, 0, X86_COMMUTES)                 \
    X(VPSADBW,       BINARY,       0x66, 0x0FF6, 0, X86_COMMUTES)                 \
    X(VMPSADBW,      BINARY,       0x66, 0x3A42, 0, X86_IB)                       \
    X(VPABSB,        UNARY,        0x66, 0x381C, 0, 0)                            \
    X(VPABSW,        UNARY,        0x66, 0x381D, 0, 0)                            \
    X(VPABSD,        UNARY,        0x66, 0x381E, 0, 0)                            \
    X(VPSIGNB,       BINARY,       0x66, 0x3808, 0, 0)                            \
    X(VPSIGNW,       BINARY,       0x66, 0x3809, 0, 0)                            \
    X(VPSIGND,       BINARY,       0x66, 0x380A, 0, 0)                            \
    X(VPMINSB,       BINARY,       0x66, 0x3838, 0, X86_COMMUTES)                 \
    X(VPMINSW,       BINARY,       0x66, 0x0FEA, 0, X86_COMMUTES)                 \
    X(VPMINSD,       BINARY,       0x66, 0x3839, 0, X86_COMMUTES)                 \
    X(VPMINUB,       BINARY,       0x66, 0x0FDA, 0, X86_COMMUTES)                 \
    X(VPMINUW,       BINARY,       0x66, 0x383A, 0, X86_COMMUTES)                 \
    X(VPMINUD,       BINARY,       0x66, 0x383B, 0, X86_COMMUTES)                 \
    X(VPMAXSB,       BINARY,       0x66, 0x383C, 0, X86_COMMUTES)                 \
    X(VPMAXSW,       BINARY,       0x66, 0x0FEE, 0, X86_COMMUTES)                 \
    X(VPMAXSD,       BINARY,       0x66, 0x383D, 0, X86_COMMUTES)                 \
    X(VPMAXUB,       BINARY,       0x66, 0x0FDE, 0, X86_COMMUTES)                 \
    X(VPMAXUW,       BINARY,       0x66, 0x383E, 0, X86_COMMUTES)                 \
    X(VPMAXUD,       BINARY,       0x66, 0x383F, 0, X86_COMMUTES)                 \
    X(VPHMINPOSUW,   UNARY,        0x66, 0x3841, 0, 0)                            \
    X(VPCMPEQB,      BINARY,       0x66, 0x0F74, 0, X86_COMMUTES)                 \
    X(VPCMPEQW,      BINARY,       0x66, 0x0F75, 0, X86_COMMUTES)                 \
    X(VPCMPEQD,      BINARY,       0x66, 0x0F76, 0, X86_COMMUTES)                 \
    X(VPCMPEQQ,      BINARY,       0x66, 0x3829, 0, X86_COMMUTES)                 \
    X(VPCMPGTB,      BINARY,       0x66, 0x0F64, 0, 0)                            \
    X(VPCMPGTW,      BINARY,       0x66, 0x0F65, 0, 0)                            \
    X(VPCMPGTD,      BINARY,       0x66, 0x0F66, 0, 0)                            \
    X(VPCMPGTQ,      BINARY,       0x66, 0x3837, 0, 0)                            \
    X86_SHIFT_BY_ROWS(X, VPSLLW,         0x0FF1, 0x0F71, 6)                       \
    X86_SHIFT_BY_ROWS(X, VPSLLD,         0x0FF2, 0x0F72, 6)                       \
    X86_SHIFT_BY_ROWS(X, VPSLLQ,         0x0FF3, 0x0F73, 6)                       \
    X86_SHIFT_BY_ROWS(X, VPSRLW,         0x0FD1, 0x0F71, 2)                       \
    X86_SHIFT_BY_ROWS(X, VPSRLD,         0x0FD2, 0x0F72, 2)                       \
    X86_SHIFT_BY_ROWS(X, VPSRLQ,         0x0FD3, 0x0F73, 2)                       \
    X86_SHIFT_BY_ROWS(X, VPSRAW,         0x0FE1, 0x0F71, 4)                       \
    X86_SHIFT_BY_ROWS(X, VPSRAD,         0x0FE2, 0x0F72, 4)                       \
    X(VPSLLDQ,       INTO_VVVV,    0x66, 0x0F73, 7, X86_IB | X86_NO_LOAD)         \
    X(VPSRLDQ,       INTO_VVVV,    0x66, 0x0F73, 3, X86_IB | X86_NO_LOAD)         \
    X(VPSLLVD,       BINARY,       0x66, 0x3847, 0, 0)                            \
    X(VPSLLVQ,       BINARY,       0x66, 0x3847, 0, X86_W)                        \
    X(VPSRLVD,       BINARY,       0x66, 0x3845, 0, 0)                            \
    X(VPSRLVQ,       BINARY,       0x66, 0x3845, 0, X86_W)                        \
    X(VPSRAVD,       BINARY,       0x66, 0x3846, 0, 0)                            \
    X86_WIDENING_ROWS(X, BW,             0x3820)                                  \
    X86_WIDENING_ROWS(X, BD,             0x3821)                                  \
    X86_WIDENING_ROWS(X, BQ,             0x3822)                                  \
    X86_WIDENING_ROWS(X, WD,             0x3823)                                  \
    X86_WIDENING_ROWS(X, WQ,             0x3824)                                  \
    X86_WIDENING_ROWS(X, DQ,             0x3825)                                  \
    X(VPACKSSWB,     BINARY,       0x66, 0x0F63, 0, 0)                            \
    X(VPACKSSDW,     BINARY,       0x66, 0x0F6B, 0, 0)                            \
    X(VPACKUSWB,     BINARY,       0x66, 0x0F67, 0, 0)                            \
    X(VPACKUSDW,     BINARY,       0x66, 0x382B, 0, 0)                            \
    X(VPUNPCKLBW,    BINARY,       0x66, 0x0F60, 0, 0)                            \
    X(VPUNPCKLWD,    BINARY,       0x66, 0x0F61, 0, 0)                            \
    X(VPUNPCKLDQ,    BINARY,       0x66, 0x0F62, 0, 0)                            \
    X(VPUNPCKLQDQ,   BINARY,       0x66, 0x0F6C, 0, 0)                            \
    X(VPUNPCKHBW,    BINARY,       0x66, 0x0F68, 0, 0)                            \
    X(VPUNPCKHWD,    BINARY,       0x66, 0x0F69, 0, 0)                            \
    X(VPUNPCKHDQ,    BINARY,       0x66, 0x0F6A, 0, 0)                            \
    X(VPUNPCKHQDQ,   BINARY,       0x66, 0x0F6D, 0, 0)                            \
    X(VPBROADCASTB,  UNARY,        0x66, 0x3878, 0, 0)                            \
    X(VPBROADCASTW,  UNARY,        0x66, 0x3879, 0, 0)                            \
    X(VPBROADCASTD,  UNARY,        0x66, 0x3858, 0, 0)                            \
    X(VPBROADCASTQ,  UNARY,        0x66, 0x3859, 0, 0)                            \
    X(VPSHUFB,       BINARY,       0x66, 0x3800, 0, 0)                            \
    X(VPSHUFD,       UNARY,        0x66, 0x0F70, 0, X86_IB)                       \
    X(VPSHUFHW,      UNARY,        0xF3, 0x0F70, 0, X86_IB)                       \
    X(VPSHUFLW,      UNARY,        0xF2, 0x0F70, 0, X86_IB)                       \
    X(VPALIGNR,      BINARY,       0x66, 0x3A0F, 0, X86_IB)                       \
    X(VPERMILPS,     BINARY,       0x66, 0x380C, 0, 0)                            \
    X(VPERMILPD,     BINARY,       0x66, 0x380D, 0, 0)                            \
    X(VPERMILPS_BYTE, UNARY,       0x66, 0x3A04, 0, X86_IB)                       \
    X(VPERMILPD_BYTE, UNARY,       0x66, 0x3A05, 0, X86_IB)                       \
    X(VPERMD,        BINARY,       0x66, 0x3836, 0, 0)                            \
    X(VPERMQ,        UNARY,        0x66, 0x3A00, 0, X86_IB | X86_W)               \
    X(VPERM2I128,    BINARY,       0x66, 0x3A46, 0, X86_IB)                       \
    X(VBLENDPS,      BINARY,       0x66, 0x3A0C, 0, X86_IB)                       \
    X(VBLENDPD,      BINARY,       0x66, 0x3A0D, 0, X86_IB)                       \
    X(VPBLENDW,      BINARY,       0x66, 0x3A0E, 0, X86_IB)                       \
    X(VPBLENDD,      BINARY,       0x66, 0x3A02, 0, X86_IB)                       \
    X(VBLENDVPS,     BLEND,        0x66, 0x3A4A, 0, 0)                            \
    X(VBLENDVPD,     BLEND,        0x66, 0x3A4B, 0, 0)                            \
    X(VPBLENDVB,     BLEND,        0x66, 0x3A4C, 0, 0)                            \
    X(VPEXTRB,       INTO_RM,      0x66, 0x3A14, 0, X86_IB)                       \
    X(VPEXTRW,       INTO_RM,      0x66, 0x3A15, 0, X86_IB)                       \
    X(VPEXTRD,       INTO_RM,      0x66, 0x3A16, 0, X86_IB)                       \
    X(VPEXTRQ,       INTO_RM,      0x66, 0x3A16, 0, X86_IB | X86_W)               \
    X(VEXTRACTI128,  INTO_RM,      0x66, 0x3A39, 0, X86_IB)                       \
    X(VPINSRB,       BINARY,       0x66, 0x3A20, 0, X86_IB)                       \
    X(VPINSRW,       BINARY,       0x66, 0x0FC4, 0, X86_IB)                       \
    X(VPINSRD,       BINARY,       0x66, 0x3A22, 0, X86_IB)                       \
    X(VPINSRQ,       BINARY,       0x66, 0x3A22, 0, X86_IB | X86_W)               \
    X(VINSERTI128,   BINARY,       0x66, 0x3A38, 0, X86_IB)                       \
    X(VINSERTPS,     BINARY,       0x66, 0x3A21, 0, X86_IB | X86_NO_LOAD)         \
    X(VAESIMC,       UNARY,        0x66, 0x38DB, 0, 0)                            \
    X(VAESENC,       BINARY,       0x66, 0x38DC, 0, 0)                            \
    X(VAESENCLAST,   BINARY,       0x66, 0x38DD, 0, 0)                            \
    X(VAESDEC,       BINARY,       0x66, 0x38DE, 0, 0)                            \
    X(VAESDECLAST,   BINARY,       0x66, 0x38DF, 0, 0)                            \
    X(VAESKEYGENASSIST, UNARY,     0x66, 0x3ADF, 0, X86_IB)                       \
    X(VPCLMULQDQ,    BINARY,       0x66, 0x3A44, 0, X86_IB)                       \
    X(VPMASKMOVD,    MASKED_LOAD,  0x66, 0x388C, 0, 0)                            \
    X(VPMASKMOVQ,    MASKED_LOAD,  0x66, 0x388C, 0, X86_W)                        \
    X(VPMASKMOVD_TO, MASKED_STORE, 0x66, 0x388E, 0, 0)                            \
    X(VPMASKMOVQ_TO, MASKED_STORE, 0x66, 0x388E, 0, X86_W)                        \
    X(VPGATHERDD,    GATHER,       0x66, 0x3890, 0, 0)                            \
    X(VPGATHERDQ,    GATHER,       0x66, 0x3890, 0, X86_W)                        \
    X(VPGATHERQD,    GATHER,       0x66, 0x3891, 0, 0)                            \
    X(VPGATHERQQ,    GATHER,       0x66, 0x3891, 0, X86_W)                        \
    X(PREFETCHNTA,   TOUCH,        0,    0x0F18, 0, X86_LEGACY)                   \
    X(PREFETCHT0,    TOUCH,        0,    0x0F18, 1, X86_LEGACY)                   \
    X(PREFETCHT1,    TOUCH,        0,    0x0F18, 2, X86_LEGACY)                   \
    X(PREFETCHT2,    TOUCH,        0,    0x0F18, 3, X86_LEGACY)                   \
    X(POPCNT,        UNARY,        0xF3, 0x0FB8, 0, X86_INTEGERS | X86_LEGACY)    \
    X(TZCNT,         UNARY,        0xF3, 0x0FBC, 0, X86_INTEGERS | X86_LEGACY)    \
    X(LZCNT,         UNARY,        0xF3, 0x0FBD, 0, X86_INTEGERS | X86_LEGACY)    \
    X(BSF,           UNARY,        0,    0x0FBC, 0, X86_INTEGERS | X86_LEGACY)    \
    X(BSR,           UNARY,        0,    0x0FBD, 0, X86_INTEGERS | X86_LEGACY)    \
    X(BSWAP,         IN_OPCODE,    0,    0x0FC8, 0, X86_INTEGERS | X86_LEGACY)    \
    X(CRC32,         ACCUMULATING, 0xF2, 0x38F1, 0, X86_INTEGERS | X86_LEGACY)    \
    X(ANDN,          BINARY,       0,    0x38F2, 0, X86_INTEGERS)                 \
    X(BLSR,          INTO_VVVV,    0,    0x38F3, 1, X86_INTEGERS)                 \
    X(BLSMSK,        INTO_VVVV,    0,    0x38F3, 2, X86_INTEGERS)                 \
    X(BLSI,          INTO_VVVV,    0,    0x38F3, 3, X86_INTEGERS)                 \
    X(BZHI,          BINARY,       0,    0x38F5, 0, X86_INTEGERS)                 \
    X(PEXT,          BINARY,       0xF3, 0x38F5, 0, X86_INTEGERS)                 \
    X(PDEP,          BINARY,       0xF2, 0x38F5, 0, X86_INTEGERS)                 \
    X(BEXTR,         BINARY,       0,    0x38F7, 0, X86_INTEGERS)
/* clang-format on */

#define AS_ENUM(id, ...) X86_##id,
typedef enum __attribute__((packed)) x86_instruction {
    X86_NO_INSTRUCTION,
    X86_INSTRUCTIONS(AS_ENUM) X86_INSTRUCTION_COUNT
} x86_instruction;
#undef AS_ENUM

/* What to add to a shift's id for the form whose count is an immediate. */
enum { X86_BY_BYTE = 1 };

typedef struct x86_instruction_info {
    x86_form form;
    uint8_t prefix, digit, traits;
    uint16_t opcode;
} x86_instruction_info;

extern const x86_instruction_info x86_instructions[X86_INSTRUCTION_COUNT];

/* The immediate of vcmpps and its kin. The comparisons that start with NOT hold of NaN. */
typedef enum x86_predicate {
    X86_IS_EQUAL,
    X86_IS_LESS,
    X86_IS_AT_MOST,
    X86_IS_UNORDERED,
    X86_IS_NOT_EQUAL,
    X86_IS_NOT_LESS,
    X86_IS_NOT_AT_MOST,
    X86_IS_ORDERED,
    X86_IS_NOT_AT_LEAST = 9,
    X86_IS_NOT_GREATER,
    X86_IS_AT_LEAST = 13,
    X86_IS_GREATER,
    X86_PREDICATE_COUNT = 32
} x86_predicate;

/* The immediate of vroundps and its kin. All but the first suppress the inexact exception. */
typedef enum x86_rounding {
    X86_AS_CONTROLLED = 4,
    X86_TO_NEAREST = 8,
    X86_DOWNWARD,
    X86_UPWARD,
    X86_TO_ZERO
} x86_rounding;

/* Whether compiled code may use these instructions: this is x86-64, with AVX2, FMA, BMI and the others of the level
 * that the System V ABI calls x86-64-v3. The caller must still ask the processor about AES and PCLMULQDQ. */
bool x86_has_simd(void);

#endif
