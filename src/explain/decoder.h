/* Decodes and prints x86 instructions with Zydis, which is loaded on first use so that `ilk run` never loads it.
 *
 * Debian's multilib has no Zydis. So ilk32 hands its bytes to the ilk beside it, and reads the decoded records back. */
#ifndef ILK_EXPLAIN_DECODER_H
#define ILK_EXPLAIN_DECODER_H

#include "base/vec.h"
#include "format/cursor.h"
#include "ilk/explain.h"

typedef struct decoded_instruction {
    uint64_t immediate; /* 0 if it has none */
    uint32_t size_bytes;
    uint32_t target_offset;
    bool has_target; /* it has a relative operand, as a branch target or a memory address */
    bool is_branch;  /* the last word of `text` is that target */
    bool is_call, is_padding;
    char text[108];
} decoded_instruction;

_Static_assert(sizeof(decoded_instruction) == 128, "both word sizes must lay it out alike");

typedef VEC(decoded_instruction) decoded_list;

/* Decodes code of this program's own word size. Returns false, with rt_last_error set, if Zydis is missing or some
 * bytes are not an instruction. */
bool decode_instructions(arena *a, byte_span code, ilk_syntax syntax, decoded_list *out);

/* Decodes IA-32 code for ilk32: see sibling.h. */
void serve_decoding(void);

#endif
