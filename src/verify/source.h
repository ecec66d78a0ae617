/* Assembles source and verifies the result. ilk_assemble calls this with options taken from its ilk_asm_options. */
#ifndef ILK_VERIFY_SOURCE_H
#define ILK_VERIFY_SOURCE_H

#include "ilk/asm.h"
#include "verify/verify.h"

/* Sets `library` and `class_library` for the image that `source` has been assembled into. */
typedef void verify_library_chooser(const ilk_asm_options *source, byte_span file, verify_options *options);

ilk_status verify_source(const ilk_asm_options *source, const verify_options *options, verify_library_chooser *choose,
                         ilk_assembly *out);

#endif
