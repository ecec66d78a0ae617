/* Which of a class library's methods a program can come to run.
 *
 * IL that is reached reaches what it names, unless the binding stands in for it. A class whose members are reached may
 * be initialized and have objects, so its .cctor and virtual methods are reached. */
#ifndef ILK_TESTS_HARNESS_REACHABILITY_H
#define ILK_TESTS_HARNESS_REACHABILITY_H

#include "types/members.h"

/* These give the starting points: what is public or protected, and what a token names. */
void reach_if_visible(rt_method *method);
void reach_token(rt_assembly *assembly, uint32_t token, rt_context context);

void follow_reached(bool (*is_replaced)(rt_method *method));
/* Takes a method or a type, without generic arguments. */
bool is_reached(const void *subject);

#endif
