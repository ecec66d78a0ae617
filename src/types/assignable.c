/* When a value of one type may stand for another (I.8.7), and whether generic arguments meet their constraints. */
#include "types/constraints.h"
#include "types/loader.h"

/* Array element types are compatible if they differ only in signedness or in being an enum (I.8.7.1). */
static rt_kind reduced_kind(rt_kind kind)
{
    switch (kind) {
    case RT_U1:
    case RT_U2:
    case RT_U4:
    case RT_U8:
    case RT_U:
        return kind - 1;
    default:
        return kind;
    }
}

/* Enters one level of an assignability proof, or fails at a limit, because variance and constraints can recurse without
 * end. On success, the caller must decrement proof_depth. */
static bool deepen_proof(rt_world *world)
{
    enum { DEPTH_LIMIT = 64, STEP_LIMIT = 100000 };
    world->proof_steps = world->proof_depth ? world->proof_steps + 1 : 0;
    if (world->proof_depth == DEPTH_LIMIT || world->proof_steps > STEP_LIMIT)
        return false;
    world->proof_depth++;
    return true;
}

/* Whether a constraint excludes every value type. A parameter marked `class` does not, since it may stand for
 * Object. */
static bool admits_only_references(rt_type *bound)
{
    RT_LOCK_SCOPE(world_of(bound));
    rt_type *const *core = locked_world->core_types;
    if (!bound->parameter)
        return rt_is_reference(bound) && !bound->is_interface && bound != core[RT_CORE_OBJECT] &&
               bound != core[RT_CORE_VALUE_TYPE] && bound != core[RT_CORE_ENUM];
    const rt_type_list *constraints = rt_constraints(bound, bound->parameter->owner);
    if (!constraints || !deepen_proof(locked_world))
        return false;
    bool is_proven = false;
    for (uint32_t i = 0; i < constraints->count && !is_proven; i++)
        is_proven = admits_only_references(constraints->items[i]);
    locked_world->proof_depth--;
    return is_proven;
}

bool rt_is_known_reference(rt_type *type)
{
    if (!type->parameter)
        return rt_is_reference(type);
    return type->parameter->attributes & GENERIC_ATTR_REFERENCE_TYPE || admits_only_references(type);
}

bool loader_is_reference_assignable(rt_type *from, rt_type *to)
{
    return from == to || (rt_is_known_reference(from) && rt_is_assignable(from, to));
}

static bool are_elements_compatible(rt_type *from, rt_type *to)
{
    if (from->kind <= RT_U)
        return reduced_kind(from->kind) == reduced_kind(to->kind);
    return loader_is_reference_assignable(from, to);
}

bool loader_is_variant_of(rt_type *from, rt_type *to)
{
    const rt_type *definition = rt_definition_of(to);
    for (uint32_t i = 0; i < to->argument_count; i++) {
        rt_type *given = from->arguments[i], *wanted = to->arguments[i];
        uint32_t variance = definition->arguments[i]->parameter->attributes & GENERIC_ATTR_VARIANCE_MASK;
        if (given != wanted && !(variance == GENERIC_ATTR_COVARIANT && loader_is_reference_assignable(given, wanted)) &&
            !(variance == GENERIC_ATTR_CONTRAVARIANT && loader_is_reference_assignable(wanted, given)))
            return false;
    }
    return true;
}

static bool implements(rt_type *from, rt_type *interface)
{
    if (from->kind == RT_SZARRAY && loader_is_szarray_interface(interface))
        return are_elements_compatible(from->element, interface->arguments[0]);
    if (is_array(from))
        from = world_of(from)->core_types[RT_CORE_ARRAY];
    const type_template *template = type_state(from)->template ? loader_interfaces(from) : NULL;
    if (!template)
        return false;
    VEC_EACH (entry, &template->interfaces)
        if (rt_definition_of(entry->type) == rt_definition_of(interface) &&
            loader_is_variant_of(loader_substitute(entry->type, from), interface))
            return true;
    return false;
}

static bool is_parameter_assignable(rt_type *parameter, rt_type *to)
{
    if (parameter->parameter->attributes & GENERIC_ATTR_VALUE_TYPE &&
        to == world_of(to)->core_types[RT_CORE_VALUE_TYPE])
        return true;
    const rt_type_list *constraints = rt_constraints(parameter, parameter->parameter->owner);
    for (uint32_t i = 0; constraints && i < constraints->count; i++)
        if (rt_is_assignable(constraints->items[i], to))
            return true;
    return false;
}

static bool is_other_type_assignable(rt_type *from, rt_type *to)
{
    if (to == world_of(to)->core_types[RT_CORE_OBJECT])
        return from->kind != RT_POINTER && from->kind != RT_BYREF && from->kind != RT_FUNCTION_POINTER;
    if (from->parameter)
        return is_parameter_assignable(from, to);
    if (to->element)
        return (from->kind == to->kind || (from->kind == RT_SZARRAY && to->kind == RT_ARRAY)) &&
               from->rank == to->rank && are_elements_compatible(from->element, to->element);
    if (to->is_nullable)
        return from == to->arguments[0];
    if ((to->is_interface || to->is_delegate) && rt_definition_of(from) == rt_definition_of(to) &&
        loader_is_variant_of(from, to))
        return true;
    return to->is_interface ? implements(from, to) : rt_inherits(from, to);
}

bool rt_is_assignable(rt_type *from, rt_type *to)
{
    if (from == to)
        return true;
    RT_LOCK_SCOPE(world_of(from));
    if (!deepen_proof(locked_world))
        return false;
    bool is_assignable = is_other_type_assignable(from, to);
    locked_world->proof_depth--;
    return is_assignable;
}

const rt_type_list *rt_constraints(rt_type *parameter, rt_context context)
{
    static const rt_type_list none;
    RT_LOCK_SCOPE(world_of(parameter));
    const image *img = image_of(parameter);
    row_range rows = image_find_all(img, COLUMN_GENERIC_CONSTRAINT_OWNER, parameter->token);
    if (rows.first == rows.end)
        return &none;
    rt_context owner = parameter->parameter->owner;
    bool is_own_view = context.type == owner.type && context.method == owner.method;
    if (is_own_view && type_state(parameter)->constraints)
        return type_state(parameter)->constraints;

    arena *memory = context_memory(parameter->assembly, context);
    rt_type_list *list = ARENA_NEW(memory, rt_type_list);
    list->items = ARENA_ARRAY(memory, rt_type *, rows.end - rows.first);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        rt_type *bound =
            rt_type_from_token(parameter->assembly, image_token(img, COLUMN_GENERIC_CONSTRAINT_TYPE, row), context);
        if (!bound)
            return NULL;
        list->items[list->count++] = bound;
    }
    if (is_own_view)
        type_state(parameter)->constraints = list;
    return list;
}

static bool has_default_constructor(rt_type *type)
{
    if (type->parameter)
        return type->parameter->attributes & (GENERIC_ATTR_DEFAULT_CONSTRUCTOR | GENERIC_ATTR_VALUE_TYPE);
    if (type->is_value_type)
        return true;
    const rt_method *constructor = type->is_abstract ? NULL : rt_find_method(type, ".ctor", 0);
    return constructor && constructor->owner == type && (constructor->attributes & ACCESS_MASK) == ACCESS_PUBLIC;
}

static bool is_known_value(const rt_type *type)
{
    return type->parameter ? type->parameter->attributes & GENERIC_ATTR_VALUE_TYPE
                           : type->is_value_type && !type->is_nullable;
}

static bool fail_constraint(const rt_type *argument, const rt_type *parameter, const char *demand)
{
    rt_context owner = parameter->parameter->owner;
    rt_fail(RT_BAD_TYPE, "%s cannot be the argument %s of %s, which must be %s", rt_type_name(argument).text,
            parameter->name, owner.method ? rt_method_name(owner.method).text : rt_type_name(owner.type).text, demand);
    return false;
}

bool rt_check_argument(rt_type *argument, rt_type *parameter, rt_context context)
{
    uint32_t attributes = parameter->parameter->attributes;
    if (attributes & GENERIC_ATTR_REFERENCE_TYPE && !rt_is_known_reference(argument))
        return fail_constraint(argument, parameter, "a reference type");
    if (attributes & GENERIC_ATTR_VALUE_TYPE && !is_known_value(argument))
        return fail_constraint(argument, parameter, "a value type that is not nullable");
    if (attributes & GENERIC_ATTR_DEFAULT_CONSTRUCTOR && !has_default_constructor(argument))
        return fail_constraint(argument, parameter, "a type with a public constructor without parameters");

    const rt_type_list *constraints = rt_constraints(parameter, context);
    for (uint32_t i = 0; constraints && i < constraints->count; i++) {
        rt_type *bound = constraints->items[i];
        if (bound->is_nullable ? argument != bound : !rt_is_assignable(argument, bound))
            return fail_constraint(argument, parameter, rt_type_name(bound).text);
    }
    return constraints != NULL;
}

bool rt_check_type_constraints(rt_type *instance)
{
    for (uint32_t i = 0; instance->definition && i < instance->argument_count; i++)
        if (!rt_check_argument(instance->arguments[i], instance->definition->arguments[i],
                               (rt_context){.type = instance}))
            return false;
    return true;
}

bool rt_check_method_constraints(rt_method *instance)
{
    RT_LOCK_SCOPE(world_of(instance->owner));
    loaded_method *state = method_state(instance);
    for (uint32_t i = 0; instance->definition && !state->meets_constraints && i < instance->argument_count; i++)
        if (!rt_check_argument(instance->arguments[i], instance->definition->arguments[i], rt_context_of(instance)))
            return false;
    state->meets_constraints = true;
    return true;
}
