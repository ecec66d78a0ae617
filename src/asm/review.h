/* Lets a checker see the finished image while the sources are still open, so that it can point into them. */
#ifndef ILK_ASM_REVIEW_H
#define ILK_ASM_REVIEW_H

#include "format/cursor.h"
#include "ilk/asm.h"

typedef struct assembler assembler;

typedef struct asm_reviewer {
    void (*review)(const void *context, assembler *as, byte_span file);
    const void *context;
} asm_reviewer;

/* As ilk_assemble. The reviewer is called if the text makes an image, unless the checks are off. */
ilk_status asm_assemble(const ilk_asm_options *options, asm_reviewer reviewer, ilk_assembly *out);

/* These take a definition's token in the image, and an IL offset; UINT32_MAX stands for the definition itself. */
uint32_t asm_line_in_source(assembler *as, uint32_t token, uint32_t il_offset);
void asm_report_finding(assembler *as, ilk_severity severity, uint32_t token, uint32_t il_offset, const char *text);

#endif
