/* Choosing methods by globs over their full names: `Namespace.Outer/Inner::Method`, or a global method's bare name. */
#ifndef ILK_FORMAT_PATTERN_H
#define ILK_FORMAT_PATTERN_H

#include "base/arena.h"
#include "base/buffer.h"
#include "format/image.h"
#include "format/limits.h"
#include "ilk/common.h"

/* These append the name of a TypeDef or MethodDef row. */
void add_class_full_name(buffer *out, const image *img, uint32_t type_row);
void add_method_full_name(buffer *out, const image *img, uint32_t method_row);

bool pattern_matches(const char *pattern, const char *full_name);
bool filter_matches(const ilk_method_filter *filter, const char *full_name);

enum { NEAR_NAME_COUNT = 3, NEAR_NAME_BYTES = 256 };

/* Suggestions for a pattern that matches nothing. Of the full names that it is offered, it keeps the nearest. */
typedef struct near_names {
    const char *pattern;
    uint32_t count;
    struct near_name {
        uint32_t distance;
        char text[NEAR_NAME_BYTES];
    } best[NEAR_NAME_COUNT];
} near_names;

void near_names_offer(near_names *near, const char *full_name);
/* Returns "; did you mean 'A::b' or 'A::c'?", or else a reminder of what a pattern is. */
const char *near_names_advice(arena *a, const near_names *near);

#endif
