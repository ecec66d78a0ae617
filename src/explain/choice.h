/* Which methods a listing shows. */
#ifndef ILK_EXPLAIN_CHOICE_H
#define ILK_EXPLAIN_CHOICE_H

#include "explain/listing.h"

typedef VEC(rt_method *) method_list;

/* The methods with IL that the patterns match, in the order of the file. Reports a pattern that matches none. */
method_list choose_methods(arena *a, lister *l);

/* Whether a method has an unbound generic parameter, and so no machine code of its own. */
bool is_open_method(const rt_method *method);

/* The instantiations that an assembly's code names, of its own generic methods and the methods of its generic types. */
method_list find_instances(arena *a, rt_assembly *assembly);

#endif
