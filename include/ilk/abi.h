/* Shows where a C function's arguments and result go, on x86-64 and on IA-32. No code is run.
 *
 *     ilk_abi_options options = {.signature = "double pow(double, double)",
 *                                .listing = {.stream = stdout, .reporter = ilk_stream_reporter(stderr)}};
 *     return ilk_show_abi(&options) == ILK_OK ? 0 : 1;
 */
#ifndef ILK_ABI_H
#define ILK_ABI_H

#include "ilk/explain.h"

typedef struct ilk_abi_options {
    /* A signature in IL or C spelling, or a call with values. If it is NULL, the listing's path names a program, and
     * what is shown is its imports and its calls to C. */
    const char *signature;
    /* The JIT's code starts the runtime, which a process can do once. That of the other architecture comes from the
     * `ilk` or `ilk32` beside the running program, and is left out if there is none. */
    bool omits_code;
    ilk_listing_options listing;
} ilk_abi_options;

ILK_API ilk_status ilk_show_abi(const ilk_abi_options *options);

#endif
