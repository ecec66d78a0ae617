/* The x86 registers. The low four bits of each are its number in an instruction. */
#ifndef ILK_ABI_REGISTERS_H
#define ILK_ABI_REGISTERS_H

#include "base/enums.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum __attribute__((packed)) abi_register {
    ABI_RAX,
    ABI_RCX,
    ABI_RDX,
    ABI_RBX,
    ABI_RSP,
    ABI_RBP,
    ABI_RSI,
    ABI_RDI,
    ABI_R8,
    ABI_R9,
    ABI_R10,
    ABI_R11,
    ABI_R12,
    ABI_R13,
    ABI_R14,
    ABI_R15,
    ABI_XMM0,
    ABI_XMM1,
    ABI_XMM2,
    ABI_XMM3,
    ABI_XMM4,
    ABI_XMM5,
    ABI_XMM6,
    ABI_XMM7,
    ABI_XMM14 = ABI_XMM0 + 14,
    ABI_XMM15,
    ABI_REGISTER_COUNT,
    ABI_NO_REGISTER = ABI_REGISTER_COUNT,
} abi_register;

/* A register's number, counted from the first of its kind, is its encoding. */
ASSERT_CONSECUTIVE(ABI_RAX, ABI_RCX, ABI_RDX, ABI_RBX, ABI_RSP, ABI_RBP, ABI_RSI, ABI_RDI, ABI_R8, ABI_R9, ABI_R10,
                   ABI_R11, ABI_R12, ABI_R13, ABI_R14, ABI_R15);
ASSERT_CONSECUTIVE(ABI_R15, ABI_XMM0, ABI_XMM1, ABI_XMM2, ABI_XMM3, ABI_XMM4, ABI_XMM5, ABI_XMM6, ABI_XMM7);

typedef uint32_t abi_register_set;

/* The set of one register, or the empty set for ABI_NO_REGISTER. */
#define ABI_SET(reg) ((abi_register_set)(UINT64_C(1) << (reg)))
#define ABI_FLOAT_REGISTERS UINT32_C(0xFFFF0000)

static inline bool abi_is_float_register(abi_register reg)
{
    return reg >= ABI_XMM0;
}

/* The lowest-numbered register in `set`, which must not be empty. */
static inline abi_register abi_first_of(abi_register_set set)
{
    return (abi_register)__builtin_ctz(set);
}

#endif
