/* What C# records in metadata about managed pointers: which are read-only, and which are `scoped`, meaning that they
 * cannot escape the method. Position 0 is the result, and the parameters count from 1. */
#ifndef ILK_VERIFY_ANNOTATIONS_H
#define ILK_VERIFY_ANNOTATIONS_H

#include "types/types.h"

/* Whether a method is a C# `init` accessor: a setter that only an initialiser may call. */
bool is_init_accessor(const rt_method *method);

bool has_read_only_this(const rt_method *method);
bool is_read_only_at(const rt_method *method, uint32_t position);
/* Whether a `ref` field's target may not be changed through it. */
bool has_read_only_target(const rt_field *field);

bool has_scoped_this(const rt_method *method);
bool is_scoped_at(const rt_method *method, uint32_t position);
/* Whether a method may store a managed pointer argument in a ref struct, which C# could not do before version 11. */
bool may_fill_ref_fields(const rt_method *method);
bool is_out_at(const rt_method *method, uint32_t position);

#endif
