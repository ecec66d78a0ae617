/* Assemblies that a program defines as it runs, whose images grow: see format/growing_image.h.
 *
 * A type of such an assembly has a token as soon as it has a row, but does not load until it is declared complete.
 * After that its members, interfaces and layout must not change. Failures are as types.h describes. */
#ifndef ILK_TYPES_GROWING_H
#define ILK_TYPES_GROWING_H

#include "format/growing_image.h"
#include "types/world.h"

/* Takes over a growing image that has its Module and Assembly rows, and the TypeDef of its global members. */
rt_assembly *rt_add_growing_assembly(rt_world *world, rt_unit *unit, const image *img);

/* These bracket any change to the image, and hold the world's lock. They may nest. */
image *rt_begin_growth(rt_assembly *assembly);
void rt_end_growth(rt_assembly *assembly);

static inline void rt_end_growth_scope(rt_assembly *const *assembly)
{
    rt_end_growth(*assembly);
}

/* Declares `img`, which may be changed until the enclosing block ends. Nothing in the block may throw. */
#define RT_GROWTH_SCOPE(img, assembly)                                                            \
    rt_assembly *const growing_assembly __attribute__((cleanup(rt_end_growth_scope))) = assembly; \
    image *const img = rt_begin_growth(growing_assembly)

/* The global type can always be loaded, but is another rt_type, with no members, until it is complete. */
void rt_complete_type(rt_assembly *assembly, md_token type);
/* True of any TypeDef in an ordinary assembly. */
bool rt_is_type_complete(const rt_assembly *assembly, md_token type);

typedef struct rt_type_row {
    rt_assembly *assembly;
    md_token token;
} rt_type_row;

/* The type whose being incomplete is this thread's latest failure. Its assembly is NULL if the cause is another. */
rt_type_row rt_incomplete_type(void);

/* The TypeDef with this name in the TypeDef `enclosing`, or at top level if that is 0; else 0. Loads nothing. */
md_token rt_find_type_row(rt_assembly *assembly, md_token enclosing, const char *name_space, const char *name);
/* Appends a TypeDef's name as reflection writes it, "N.Outer+Inner", and loads nothing. */
void rt_print_type_row(buffer *out, rt_type_row type);

#endif
