/* Finding methods by pattern in a program, and in the assemblies that it refers to, however indirectly. */
#ifndef ILK_TYPES_SEARCH_H
#define ILK_TYPES_SEARCH_H

#include "format/pattern.h"
#include "types/world.h"

/* Iterates over the program, the other loaded assemblies, and then their references, which it loads only when it gets
 * to them. Set `program` and zero the rest. */
typedef struct rt_assembly_walk {
    rt_assembly *program;
    uint32_t visited_count, opened_count;
} rt_assembly_walk;

/* The walk's next assembly, or NULL after the last. */
rt_assembly *rt_next_assembly(rt_assembly_walk *walk);

/* The next MethodDef row after `row` that the pattern matches, or 0. The names that do not match are offered to `near`,
 * if it is given, for suggestions. */
uint32_t rt_next_match(const char *pattern, const rt_assembly *assembly, uint32_t row, near_names *near);

/* The method of a MethodDef row. NULL, with rt_last_error set, if it does not load. */
rt_method *rt_method_in_row(rt_assembly *assembly, uint32_t row);

/* Whether the pattern matches a method with code. If not, it appends the error to `miss`. */
bool rt_can_match(rt_assembly *program, const char *pattern, buffer *miss);
/* Whether the program, or any loaded library outside the class library, may emit code or load assemblies. */
bool rt_may_gain_methods(rt_assembly *program);

#endif
