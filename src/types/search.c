#include "types/search.h"

#include "format/flags.h"
#include "types/members.h"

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

rt_method *rt_method_in_row(rt_assembly *assembly, uint32_t row)
{
    return rt_method_from_token(assembly, token_make(TABLE_METHOD_DEF, row), (rt_context){0});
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

static bool emits_or_loads(const image *img)
{
    for (uint32_t row = 1; row <= image_row_count(img, TABLE_MEMBER_REF); row++) {
        md_token owner = image_token(img, COLUMN_MEMBER_REF_PARENT, row);
        uint32_t type_row = token_table(owner) == TABLE_TYPE_REF ? token_row(owner) : 0;
        const char *name_space = image_string(img, COLUMN_TYPE_REF_NAMESPACE, type_row);
        const char *name = image_string(img, COLUMN_MEMBER_REF_NAME, row);
        if (strcmp(name_space, "System.Reflection.Emit") == 0 || strcmp(name_space, "System.Linq.Expressions") == 0 ||
            (strcmp(name_space, "System.Reflection") == 0 && strncmp(name, "Load", strlen("Load")) == 0))
            return true;
    }
    return false;
}

bool rt_may_gain_methods(rt_assembly *program)
{
    const rt_assembly *assembly;
    for (uint32_t i = 0; (assembly = rt_assembly_at(program->world, i)); i++)
        if ((assembly == program || !rt_is_in_class_library(assembly)) && emits_or_loads(assembly->image))
            return true;
    return false;
}
