/* Dynamic methods. Each has a unit of its own. A program may emit the same method for each query that it runs, so
 * identical ones share an rt_method, which is compiled once and can grow hot. Failures set rt_last_error. */
#ifndef ILK_BINDING_SHARED_METHODS_H
#define ILK_BINDING_SHARED_METHODS_H

#include "gc/gc.h"
#include "types/dynamic.h"

/* A static method of `owner` that has no body yet, and is not shared. */
rt_method *new_dynamic_method(rt_type *owner, const char *name, const rt_signature *signature);

typedef struct method_contents {
    rt_type *owner;
    const char *name;
    bool ignores_digits; /* in the name, since libraries number their methods, as in lambda_method1 and Regex2_Scan */
    rt_signature signature;
    rt_body body;
} method_contents;

/* A method with these contents, which are copied if there is none yet. Unless `sole_user` is NULL, the method is not
 * given to anyone else while that object lives. */
rt_method *shared_dynamic_method(const method_contents *contents, gc_object *sole_user);

/* For a method that is not shared. */
void set_sole_user(rt_method *method, gc_object *user);
/* NULL if it has none, or that has been collected. */
gc_object *sole_user_of(const rt_method *method);

#endif
