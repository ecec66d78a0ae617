/* Making a rewriter. Finding its input may take a compiler and a class library, so that is left to the caller. */
#ifndef ILK_WEAVE_OPENING_H
#define ILK_WEAVE_OPENING_H

#include "format/debug_info.h"
#include "ilk/rewrite.h"
#include "types/world.h"

typedef struct rewriter_input {
    const image *img;   /* must outlive the rewriter; NULL makes it fail, for a reason that has been reported */
    debug_info symbols; /* the rewriter takes these over */
    const rt_library *library;
    const char *library_folder; /* NULL for where the library is usually installed */
    /* If `img` has been loaded already, its assembly, whose world the rewriter takes over; otherwise NULL. */
    rt_assembly *loaded;
    /* If the result is to be loaded at once, and not saved, the path of the program that loads it; otherwise NULL. */
    const char *program_path;
} rewriter_input;

/* `memory` lasts as long as the rewriter. */
typedef rewriter_input rewriter_input_finder(arena *memory, const void *context);

/* Never returns NULL. `finder` is called as part of the rewriter's attempt, and so may run out of memory safely. */
ilk_rewriter *rewriter_open(const ilk_rewriter_options *options, rewriter_input_finder *finder, const void *context);

#endif
