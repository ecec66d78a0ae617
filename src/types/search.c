#include "types/search.h"

#include "format/flags.h"

rt_assembly *rt_next_assembly(rt_assembly_walk *walk)
{
    rt_world *world = walk->program->world;
    if (walk->visited_count++ == 0)
        return walk->program;
    while (!rt_assembly_at(world, walk->visited_count - 2)) {
        rt_assembly *referrer = rt_assembly_at(world, walk->opened_count++);
        if (!referrer)
            return NULL;
        for (uint32_t row = 1; row <= image_row_count(referrer->image, TABLE_ASSEMBLY_REF); row++)
            (void)rt_load_reference(referrer, token_make(TABLE_ASSEMBLY_REF, row));
    }
    rt_assembly *next = rt_assembly_at(world, walk->visited_count - 2);
    return next == walk->program ? rt_next_assembly(walk) : next;
}

uint32_t rt_next_match(const char *pattern, const rt_assembly *assembly, uint32_t row, near_names *near)
{
    buffer name = {0};
    uint32_t last_row = image_row_count(assembly->image, TABLE_METHOD_DEF);
    while (++row <= last_row) {
        name.size = 0;
        add_method_full_name(&name, assembly->image, row);
        if (pattern_matches(pattern, buffer_text(&name)))
            break;
        if (near)
            near_names_offer(near, buffer_text(&name));
    }
    buffer_free(&name);
    return row <= last_row ? row : 0;
}

bool rt_can_match(rt_assembly *program, const char *pattern, buffer *miss)
{
    const rt_assembly *assembly;
    bool has_abstract = false;
    for (rt_assembly_walk walk = {.program = program}; (assembly = rt_next_assembly(&walk));)
        for (uint32_t row = 0; (row = rt_next_match(pattern, assembly, row, NULL)); has_abstract = true)
            if (!(image_cell(assembly->image, COLUMN_METHOD_DEF_FLAGS, row) & METHOD_ATTR_ABSTRACT))
                return true;
    if (has_abstract) {
        buffer_printf(miss, "'%s' matches only abstract methods, which never run; name what overrides them", pattern);
        return false;
    }
    near_names near = {.pattern = pattern};
    for (rt_assembly_walk walk = {.program = program}; !near.count && (assembly = rt_next_assembly(&walk));)
        rt_next_match(pattern, assembly, 0, &near);
    arena scratch = {0};
    buffer_printf(miss, "no method matches '%s'%s", pattern, near_names_advice(&scratch, &near));
    arena_free(&scratch);
    return false;
}
