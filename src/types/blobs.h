/* Types as signature blobs spell them (II.23.2), for reflection, which hands the program the blobs themselves. Failures
 * are as types.h describes. */
#ifndef ILK_TYPES_BLOBS_H
#define ILK_TYPES_BLOBS_H

#include "format/cursor.h"
#include "types/members.h"

/* Reads one type, with its custom modifiers, from a signature of `module`. No layout is loaded. */
rt_type *rt_read_type(rt_assembly *module, cursor *bytes, rt_context context);

/* Whether two signatures of fields, methods or properties are the same, custom modifiers included. */
bool rt_blobs_match(rt_assembly *left_module, byte_span left, rt_assembly *right_module, byte_span right,
                    rt_context context);

#endif
