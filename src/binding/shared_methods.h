/* Methods and their code are never freed, and a program may emit the same method for each query that it runs. So
 * identical dynamic methods share one rt_method, which is compiled once and can grow hot. */
#ifndef ILK_BINDING_SHARED_METHODS_H
#define ILK_BINDING_SHARED_METHODS_H

#include "types/dynamic.h"

/* The static method of `owner` with this name, signature and body, which are copied if there is none yet. NULL, with
 * rt_last_error set, if the signature cannot be loaded. */
rt_method *shared_dynamic_method(rt_type *owner, const char *name, const rt_signature *signature, const rt_body *body);

/* What that goes by, apart from the owner and the name. */
uint32_t hash_method_contents(const rt_signature *signature, const rt_body *body);
bool has_method_contents(rt_method *method, const rt_signature *signature, const rt_body *body);

#endif
