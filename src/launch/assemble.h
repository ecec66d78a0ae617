/* Assembling ILAsm text, and checking the result against the class library that it turns out to be written for. */
#ifndef ILK_LAUNCH_ASSEMBLE_H
#define ILK_LAUNCH_ASSEMBLE_H

#include "verify/source.h"

/* The library comes from source->class_library or from the text, and overrides the one in `checks`. */
ilk_status assemble_and_check(const ilk_asm_options *source, const verify_options *checks, ilk_assembly *out);

#endif
