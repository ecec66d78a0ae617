/* Methods and their code are never freed, and a program may emit the same one for each query that it runs. So dynamic
 * methods that are alike in every way are one method to the runtime, which is compiled once and can grow hot. */
#ifndef ILK_BINDING_SHARED_METHODS_H
#define ILK_BINDING_SHARED_METHODS_H

#include "types/dynamic.h"

/* The static method of `owner` with this name, signature and body, which are copied if there is none yet. NULL, with
 * rt_last_error set, if the signature cannot be loaded. */
rt_method *shared_dynamic_method(rt_type *owner, const char *name, const rt_signature *signature, const rt_body *body);

#endif
