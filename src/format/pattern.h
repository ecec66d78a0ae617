/* Choosing methods by globs over their full names: `Namespace.Outer/Inner::Method`, or a global method's bare name. */
#ifndef ILK_FORMAT_PATTERN_H
#define ILK_FORMAT_PATTERN_H

#include "base/buffer.h"
#include "format/image.h"
#include "ilk/common.h"

enum { MAX_CLASS_NESTING = 500 };

/* These append the name of a TypeDef or MethodDef row. */
void add_class_full_name(buffer *out, const image *img, uint32_t type_row);
void add_method_full_name(buffer *out, const image *img, uint32_t method_row);

bool filter_matches(const ilk_method_filter *filter, const char *full_name);

#endif
