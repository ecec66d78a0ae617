/* Where a C call's arguments and result go, by the System V psABIs for x86-64 (3.2.3) and for i386 (2.2.3).
 * P/Invoke, callbacks, `ilk abi` and the verifier's check of printf all ask here.
 *
 *     abi_c_call call = abi_c_begin_call(&abi_x86_64, result);
 *     abi_c_location first = abi_c_place_argument(&call, first_type);
 */
#ifndef ILK_ABI_C_CALLS_H
#define ILK_ABI_C_CALLS_H

#include "abi/c_types.h"
#include "base/enums.h"

/* Some of a value's bytes: an eightbyte or half of an int64 in a register, or the whole value on the stack. */
typedef struct abi_c_piece {
    abi_location location;
    uint32_t offset, size_bytes;
} abi_c_piece;

typedef enum abi_c_route {
    ABI_NOWHERE, /* a void result, or a struct of no size */
    ABI_IN_REGISTERS,
    ABI_IN_X87,           /* a result on top of the x87's stack, which has no piece */
    ABI_ALWAYS_IN_MEMORY, /* IA-32's arguments, and its struct results */
    ABI_TOO_LARGE,        /* this route and those below are x86-64's reasons for using memory */
    ABI_MISALIGNED,
    ABI_OUT_OF_REGISTERS,
} abi_c_route;

/* The routes through memory are tested as a range. */
ASSERT_CONSECUTIVE(ABI_NOWHERE, ABI_IN_REGISTERS, ABI_IN_X87, ABI_ALWAYS_IN_MEMORY, ABI_TOO_LARGE, ABI_MISALIGNED,
                   ABI_OUT_OF_REGISTERS);

typedef struct abi_c_location {
    abi_c_route route;
    uint32_t piece_count;
    abi_c_piece pieces[2];
} abi_c_location;

typedef struct abi_c_call {
    const abi_convention *convention;
    /* For a result in memory, the one piece is where its address is passed. The callee returns that address. */
    abi_c_location result;
    abi_placer placer; /* the registers and stack that the arguments have used so far */
} abi_c_call;

enum { ABI_STACK_ALIGNMENT = 16, ABI_BY_VALUE_LIMIT_BYTES = 32 << 10 };

static inline bool abi_c_is_in_memory(abi_c_location location)
{
    return location.route >= ABI_ALWAYS_IN_MEMORY;
}

abi_c_call abi_c_begin_call(const abi_convention *convention, abi_c_type result);
abi_c_location abi_c_place_argument(abi_c_call *call, abi_c_type type);
/* How many bytes the callee pops from the stack. Every argument must have been placed. */
uint32_t abi_c_popped_bytes(const abi_c_call *call, bool is_stdcall);

/* On x86-64, whether an eightbyte has the class SSE rather than INTEGER. */
bool abi_c_is_sse(abi_c_type type, uint32_t offset);

/* A register's name at a given width: "XMM0", or "EDI" for the low four bytes of RDI. */
const char *abi_register_name(abi_register reg, uint32_t size_bytes);

#endif
