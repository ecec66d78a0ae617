/* Assembles source and verifies the result. ilk_assemble calls this with options taken from its ilk_asm_options. */
#ifndef ILK_VERIFY_SOURCE_H
#define ILK_VERIFY_SOURCE_H

#include "ilk/asm.h"
#include "verify/verify.h"

ilk_status verify_source(const ilk_asm_options *source, const verify_options *options, ilk_assembly *out);

#endif
