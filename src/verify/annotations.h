/* What C# records in metadata about managed pointers: which are read-only, and which are `scoped`, so that a method
 * cannot hand them back. A position is 0 for the result, and counts the parameters from 1. */
#ifndef ILK_VERIFY_ANNOTATIONS_H
#define ILK_VERIFY_ANNOTATIONS_H

#include "types/types.h"

/* A setter that only an initialiser may call. */
bool is_init_accessor(const rt_method *method);

bool has_read_only_this(const rt_method *method);
bool is_read_only_at(const rt_method *method, uint32_t position);
/* Whether a `ref` field's target may not be changed through it. */
bool has_read_only_target(const rt_field *field);

bool has_scoped_this(const rt_method *method);
bool is_scoped_at(const rt_method *method, uint32_t position);
/* Whether it may put a managed pointer that it is given into a ref struct, as older C# cannot. */
bool may_fill_ref_fields(const rt_method *method);
bool is_out_at(const rt_method *method, uint32_t position);

#endif
