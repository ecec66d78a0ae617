/* Which methods a listing shows. */
#ifndef ILK_EXPLAIN_CHOICE_H
#define ILK_EXPLAIN_CHOICE_H

#include "explain/listing.h"

typedef VEC(rt_method *) method_list;

/* Those with IL that the patterns pick, in the order of the file. Reports a pattern that picks none. */
method_list choose_methods(arena *a, lister *l);

/* Whether it has a generic parameter, and so no machine code of its own. */
bool is_open_method(const rt_method *method);

/* The instances of the assembly's generic methods, and the methods of those of its generic types, that its code names.
 */
method_list find_instances(arena *a, rt_assembly *assembly);

#endif
