/* Whether a generic type's bases and interfaces would need ever larger instances of it (II.9.2).
 *
 * The graph has an edge from a parameter to each parameter that it is passed to in its owner's supertypes. The edge is
 * expanding if it is passed inside a larger type, and a cycle through such an edge is an error. No edge leads out of
 * the class library, so most searches end at once. */
#include "types/loader.h"

/* Beyond this many steps the type is accepted: loader_check_expansion still stops any growth when it happens. */
enum { STEP_LIMIT = 100000 };

typedef struct arrival {
    const rt_type *parameter;
    bool has_expanded;
} arrival;

typedef struct closure_search {
    VEC(arrival) arrivals;
    uint32_t step_count;
} closure_search;

static void arrive(closure_search *search, arrival next)
{
    search->step_count += search->arrivals.count;
    VEC_EACH (known, &search->arrivals)
        if (known->parameter == next.parameter && known->has_expanded == next.has_expanded)
            return;
    VEC_PUSH(NULL, &search->arrivals, next);
}

/* Follows the edges that `type` gives to the parameter `from`, and returns whether it mentions that parameter. */
static bool follow_in(closure_search *search, arrival from, rt_type *type)
{
    while (type->element)
        type = type->element;
    if (!type->is_open || type->parameter || ++search->step_count > STEP_LIMIT)
        return type == from.parameter;
    bool is_mentioned = false;
    for (uint32_t i = 0; i < type->argument_count; i++) {
        if (!follow_in(search, from, type->arguments[i]))
            continue;
        is_mentioned = true;
        if (!assembly_state(type->assembly)->is_in_library)
            arrive(search, (arrival){rt_definition_of(type)->arguments[i],
                                     from.has_expanded || type->arguments[i] != from.parameter});
    }
    return is_mentioned;
}

static void follow(closure_search *search, arrival from)
{
    rt_type *owner = from.parameter->parameter->owner.type;
    const type_template *template = loader_interfaces(owner);
    if (!template)
        return;
    if (owner->parent)
        follow_in(search, from, owner->parent);
    VEC_EACH (entry, &template->interfaces)
        if (entry->is_declared)
            follow_in(search, from, entry->type);
}

static bool has_expanding_cycle(closure_search *search, const rt_type *parameter)
{
    search->arrivals.count = 0;
    follow(search, (arrival){parameter, false});
    for (uint32_t i = 0; i < search->arrivals.count && search->step_count <= STEP_LIMIT; i++) {
        arrival next = search->arrivals.items[i];
        if (next.parameter == parameter && next.has_expanded)
            return true;
        follow(search, next);
    }
    return false;
}

bool loader_check_closure(rt_type *definition)
{
    closure_search search = {0};
    const rt_type *growing = NULL;
    for (uint32_t i = 0; i < definition->argument_count && !growing && search.step_count <= STEP_LIMIT; i++)
        if (has_expanding_cycle(&search, definition->arguments[i]))
            growing = definition->arguments[i];
    memory_free(search.arrivals.items);
    return !growing ||
           loader_fail_type(definition, "its bases and interfaces give it ever larger arguments for %s", growing->name);
}
