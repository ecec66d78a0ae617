/* Finding methods by pattern in a program, and in the assemblies that it refers to, however indirectly. */
#ifndef ILK_TYPES_SEARCH_H
#define ILK_TYPES_SEARCH_H

#include "format/pattern.h"
#include "types/world.h"

/* Goes through the program, the other loaded assemblies, and then what they refer to, loading only as far as it gets.
 * It starts with all but the program zeroed. */
typedef struct rt_assembly_walk {
    rt_assembly *program;
    uint32_t visited_count, opened_count;
} rt_assembly_walk;

/* NULL after the last. */
rt_assembly *rt_next_assembly(rt_assembly_walk *walk);

/* The next MethodDef row after `row` that the pattern matches, or 0. Each that it passes goes to `near`, if given. */
uint32_t rt_next_match(const char *pattern, const rt_assembly *assembly, uint32_t row, near_names *near);

/* The method of a MethodDef row. NULL, with rt_last_error set, if it does not load. */
rt_method *rt_method_in_row(rt_assembly *assembly, uint32_t row);

/* Whether the pattern matches a method with code. If not, it appends the error to `miss`. */
bool rt_can_match(rt_assembly *program, const char *pattern, buffer *miss);
/* Whether the program, or a library of its own that is loaded by now, emits code or loads assemblies. */
bool rt_may_gain_methods(rt_assembly *program);

#endif
