/* Assembling with the verifier's checks. ilk_assemble is this, with the options that ilk_asm_options has. */
#ifndef ILK_VERIFY_SOURCE_H
#define ILK_VERIFY_SOURCE_H

#include "ilk/asm.h"
#include "verify/verify.h"

ilk_status verify_source(const ilk_asm_options *source, const verify_options *options, ilk_assembly *out);

#endif
