/* Decodes and prints x86-64 instructions with Zydis, which is loaded on first use so that `ilk run` never loads it. */
#ifndef ILK_EXPLAIN_DECODER_H
#define ILK_EXPLAIN_DECODER_H

#include "format/cursor.h"
#include "ilk/explain.h"

typedef struct decoded_instruction {
    uint32_t size_bytes;
    char text[128];
    bool is_branch;         /* the text's last word is its target */
    bool has_target;        /* it branches to, or reads, a place that is given by its distance */
    uint32_t target_offset; /* that place */
    uint64_t immediate;     /* 0 if it has none */
} decoded_instruction;

/* False, with rt_last_error set, if Zydis is missing or the bytes are no instruction. */
bool decode_instruction(byte_span code, uint32_t offset, ilk_syntax syntax, decoded_instruction *out);

#endif
