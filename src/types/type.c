/* Making types: one for each TypeDef and generic parameter, and an interned one for each constructed type.
 * Making a type reads only what tells how its values are stored. All else waits for one of the rt_load steps. */
#include "base/enums.h"
#include "types/loader.h"

static const char *const primitive_names[] = {
    [RT_VOID] = "Void", [RT_BOOL] = "Boolean", [RT_CHAR] = "Char", [RT_I1] = "SByte",  [RT_U1] = "Byte",
    [RT_I2] = "Int16",  [RT_U2] = "UInt16",    [RT_I4] = "Int32",  [RT_U4] = "UInt32", [RT_I8] = "Int64",
    [RT_U8] = "UInt64", [RT_R4] = "Single",    [RT_R8] = "Double", [RT_I] = "IntPtr",  [RT_U] = "UIntPtr",
};

const char *loader_primitive_name(rt_kind kind)
{
    return primitive_names[kind];
}

static rt_type *new_type(rt_unit *unit, rt_assembly *assembly, rt_kind kind)
{
    rt_type *type = &ARENA_NEW(unit_memory(assembly->world, unit), loaded_type)->public;
    if (unit)
        VEC_PUSH(&unit->memory, &unit->types, type);
    type->unit = unit;
    type->kind = kind;
    type->assembly = assembly;
    type->name_space = type->name = "";
    type->value = loader_scalar_layout(assembly->world, kind);
    return type;
}

rt_type_list loader_declare_parameters(md_token token, rt_context owner)
{
    rt_assembly *assembly = owner.type->assembly;
    const image *img = assembly->image;
    arena *memory = assembly_memory(assembly);
    row_range rows = image_find_all(img, COLUMN_GENERIC_PARAM_OWNER, token);
    if (rows.first == rows.end)
        return (rt_type_list){0};

    rt_type_list list = {ARENA_ARRAY(memory, rt_type *, rows.end - rows.first), rows.end - rows.first};
    for (uint32_t i = 0; i < list.count; i++) {
        rt_parameter parameter = {i, (uint16_t)image_cell(img, COLUMN_GENERIC_PARAM_FLAGS, rows.first + i), owner};
        rt_type *type = list.items[i] =
            new_type(assembly->unit, assembly, owner.method ? RT_METHOD_PARAMETER : RT_TYPE_PARAMETER);
        type->is_open = true;
        type->token = token_make(TABLE_GENERIC_PARAM, rows.first + i);
        type->attributes = TYPE_ATTR_PUBLIC;
        type->name = image_string(img, COLUMN_GENERIC_PARAM_NAME, rows.first + i);
        type->parameter = arena_copy(memory, &parameter, sizeof parameter);
    }
    return list;
}

bool loader_is_core_type_named(const rt_type *type, const char *name)
{
    return type->assembly == world_of(type)->core && is_same_text(type->name, name) &&
           is_same_text(type->name_space, "System");
}

typedef enum type_family { FAMILY_CLASS, FAMILY_STRUCT, FAMILY_ENUM, FAMILY_DELEGATE, FAMILY_UNKNOWN } type_family;

/* find_family counts through these. */
ASSERT_CONSECUTIVE(FAMILY_STRUCT, FAMILY_ENUM, FAMILY_DELEGATE);

/* Classifies a type by its base class. The base's name is checked first, so that most bases need not be loaded yet. */
static type_family find_family(rt_assembly *assembly, md_token base)
{
    static const char *const base_names[] = {
        [FAMILY_STRUCT] = "ValueType", [FAMILY_ENUM] = "Enum", [FAMILY_DELEGATE] = "MulticastDelegate"};
    for (type_family family = FAMILY_STRUCT; family <= FAMILY_DELEGATE; family++) {
        if (!loader_type_token_is(assembly->image, base, "System", base_names[family]))
            continue;
        if (token_table(base) == TABLE_TYPE_DEF)
            return assembly == assembly->world->core ? family : FAMILY_CLASS;
        rt_type *referenced = loader_type_from_reference(assembly, token_row(base));
        if (!referenced)
            return FAMILY_UNKNOWN;
        return referenced->assembly == assembly->world->core ? family : FAMILY_CLASS;
    }
    return FAMILY_CLASS;
}

static rt_kind find_struct_kind(const rt_type *type)
{
    for (rt_kind kind = RT_VOID; kind <= RT_U; kind++)
        if (loader_is_core_type_named(type, primitive_names[kind]))
            return kind;
    return RT_STRUCT;
}

/* An enum may be based on another. Returns RT_VOID for any other type, and for enums that are based on each other. */
static rt_kind kind_of_base_enum(rt_assembly *assembly, md_token token)
{
    static _Thread_local uint32_t depth;
    if (depth == SIGNATURE_MAX_DEPTH || token_table(token) == TABLE_TYPE_SPEC)
        return RT_VOID;
    depth++;
    const rt_type *base = rt_type_from_token(assembly, token, (rt_context){0});
    depth--;
    return base && base->is_enum ? base->kind : RT_VOID;
}

static bool find_enum_kind(rt_type *type)
{
    const image *img = image_of(type);
    row_range fields = image_list(img, COLUMN_TYPE_DEF_FIELDS, token_row(type->token));
    for (uint32_t position = fields.first; position < fields.end; position++) {
        uint32_t row = image_listed_row(img, COLUMN_TYPE_DEF_FIELDS, position);
        if (image_cell(img, COLUMN_FIELD_FLAGS, row) & FIELD_ATTR_STATIC)
            continue;
        cursor signature = cursor_at(image_blob(img, COLUMN_FIELD_SIGNATURE, row), 1);
        loader_skip_modifiers(&signature);
        type->kind = loader_accept_element(&signature, ELEMENT_VALUETYPE)
                         ? kind_of_base_enum(type->assembly, cursor_type_token(&signature))
                         : loader_primitive_kind(cursor_u8(&signature));
        if (type->kind != RT_VOID && type->kind != RT_STRUCT)
            return true;
        break;
    }
    rt_fail(RT_BAD_TYPE, "cannot load the enum %s: it needs an instance field of a primitive type", type->name);
    return false;
}

static rt_type *declare_type(rt_assembly *assembly, uint32_t row)
{
    const image *img = assembly->image;
    const bool *complete_types = assembly_state(assembly)->complete_types;
    if (complete_types && !complete_types[row] && row != GLOBAL_TYPE_ROW) {
        loader_fail_incomplete(assembly, token_make(TABLE_TYPE_DEF, row));
        return NULL;
    }
    type_family family = find_family(assembly, image_token(img, COLUMN_TYPE_DEF_EXTENDS, row));
    if (family == FAMILY_UNKNOWN)
        return NULL;

    rt_type *type = new_type(assembly->unit, assembly, RT_CLASS);
    type->token = token_make(TABLE_TYPE_DEF, row);
    type->attributes = image_cell(img, COLUMN_TYPE_DEF_FLAGS, row);
    type->name_space = image_string(img, COLUMN_TYPE_DEF_NAMESPACE, row);
    type->name = image_string(img, COLUMN_TYPE_DEF_NAME, row);
    type->is_interface = type->attributes & TYPE_ATTR_INTERFACE;
    type->is_abstract = type->attributes & (TYPE_ATTR_ABSTRACT | TYPE_ATTR_INTERFACE);
    type->is_before_field_init = type->attributes & TYPE_ATTR_BEFORE_FIELD_INIT;
    type->has_explicit_layout = (type->attributes & TYPE_ATTR_LAYOUT_MASK) == TYPE_ATTR_EXPLICIT_LAYOUT;
    type->is_delegate = family == FAMILY_DELEGATE;
    type->is_enum = family == FAMILY_ENUM;
    type->is_value_type = type->is_enum || (family == FAMILY_STRUCT && !loader_is_core_type_named(type, "Enum"));
    type->is_sealed = type->is_value_type || type->attributes & TYPE_ATTR_SEALED;
    type->is_nullable = loader_is_core_type_named(type, "Nullable`1");
    if (type->is_enum && !find_enum_kind(type))
        return NULL;
    if (type->is_value_type && !type->is_enum)
        type->kind = find_struct_kind(type);
    type->value = loader_scalar_layout(assembly->world, type->kind);

    rt_type_list parameters = loader_declare_parameters(type->token, (rt_context){.type = type});
    type->arguments = parameters.items;
    type->argument_count = parameters.count;
    type->is_open = parameters.count > 0;

    type_template *template = type_state(type)->template = ARENA_NEW(assembly_memory(assembly), type_template);
    template->methods = image_list(img, COLUMN_TYPE_DEF_METHODS, row);
    return type;
}

rt_type *loader_type_from_definition(rt_assembly *assembly, uint32_t row)
{
    if (row - 1 >= image_row_count(assembly->image, TABLE_TYPE_DEF)) {
        loader_fail_image(assembly, "there is no TypeDef row %u", row);
        return NULL;
    }
    rt_type **declared = &assembly_state(assembly)->type_definitions[row];
    if (!*declared)
        *declared = declare_type(assembly, row);
    return *declared;
}

bool loader_has_open_type(rt_type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (types[i]->is_open)
            return true;
    return false;
}

uint32_t loader_hash_types(uint32_t seed, rt_type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        seed = hash_pointer(seed, types[i]);
    return seed;
}

bool loader_are_same_types(rt_type *const *a, rt_type *const *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

uint32_t loader_deepest_nesting(rt_type *const *types, uint32_t count)
{
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < count; i++)
        if (deepest < type_state(types[i])->nesting)
            deepest = type_state(types[i])->nesting;
    return deepest;
}

static rt_type *intern(rt_type *type, uint32_t hash)
{
    rt_world *world = world_of(type);
    type_state(type)->nesting = 1 + (type->element ? type_state(type->element)->nesting
                                                   : loader_deepest_nesting(type->arguments, type->argument_count));
    rt_instances *instances = loader_instances_of(world, type->unit);
    hash_insert(NULL, &instances->type_index, hash, instances->types.count);
    VEC_PUSH(NULL, &instances->types, type);
    world->constructed_type_count++;
    return type;
}

static rt_type *new_instance(rt_unit *unit, rt_type *definition, rt_type *const *arguments)
{
    rt_keep_unit(unit, definition->unit);
    loader_keep_types(unit, arguments, definition->argument_count);
    rt_type *type = new_type(unit, definition->assembly, definition->kind);
    type->is_value_type = definition->is_value_type;
    type->is_enum = definition->is_enum;
    type->is_interface = definition->is_interface;
    type->is_abstract = definition->is_abstract;
    type->is_sealed = definition->is_sealed;
    type->is_delegate = definition->is_delegate;
    type->is_nullable = definition->is_nullable;
    type->is_before_field_init = definition->is_before_field_init;
    type->has_explicit_layout = definition->has_explicit_layout;
    type->token = definition->token;
    type->attributes = definition->attributes;
    type->name_space = definition->name_space;
    type->name = definition->name;
    type->definition = definition;
    type->argument_count = definition->argument_count;
    type->arguments = arena_copy(memory_of(type), arguments, type->argument_count * sizeof *arguments);
    type->is_open = loader_has_open_type(arguments, type->argument_count);
    type_state(type)->template = type_state(definition)->template;
    return type;
}

rt_type *rt_instantiate_type(rt_type *definition, rt_type *const *arguments)
{
    uint32_t count = definition->argument_count;
    if (loader_are_same_types(definition->arguments, arguments, count))
        return definition;

    RT_LOCK_SCOPE(world_of(definition));
    uint32_t hash = loader_hash_types(hash_pointer(0, definition), arguments, count);
    rt_unit *unit = loader_youngest_unit(definition->unit, arguments, count);
    const rt_instances *instances = loader_instances_of(locked_world, unit);
    HASH_EACH_MATCH (probe, &instances->type_index, hash) {
        rt_type *known = instances->types.items[probe.index];
        if (known->definition == definition && loader_are_same_types(known->arguments, arguments, count))
            return known;
    }
    return intern(new_instance(unit, definition, arguments), hash);
}

static rt_type *wrap_element(rt_kind kind, rt_type *element, uint32_t rank)
{
    RT_LOCK_SCOPE(world_of(element));
    uint32_t hash = hash_pointer(rank << 8 | kind, element);
    const rt_instances *instances = loader_instances_of(locked_world, element->unit);
    HASH_EACH_MATCH (probe, &instances->type_index, hash) {
        rt_type *known = instances->types.items[probe.index];
        if (known->element == element && known->kind == kind && known->rank == rank)
            return known;
    }
    rt_type *type = new_type(element->unit, element->assembly, kind);
    type->element = element;
    type->rank = rank;
    type->is_open = element->is_open;
    type->is_sealed = rank > 0;
    type->attributes = rank ? TYPE_ATTR_PUBLIC | TYPE_ATTR_SEALED | TYPE_ATTR_SERIALIZABLE : TYPE_ATTR_PUBLIC;
    return intern(type, hash);
}

rt_type *rt_szarray_of(rt_type *element)
{
    return wrap_element(RT_SZARRAY, element, 1);
}

rt_type *rt_array_of(rt_type *element, uint32_t rank)
{
    if (rank >= 1 && rank <= RT_RANK_LIMIT)
        return wrap_element(RT_ARRAY, element, rank);
    rt_fail(RT_BAD_TYPE, "an array cannot have %u dimensions", rank);
    return NULL;
}

rt_type *rt_pointer_to(rt_type *element)
{
    return wrap_element(RT_POINTER, element, 0);
}

rt_type *rt_byref_to(rt_type *element)
{
    return wrap_element(RT_BYREF, element, 0);
}

static bool are_same_signatures(const rt_signature *a, const rt_signature *b)
{
    return a->result == b->result && a->parameter_count == b->parameter_count && a->has_this == b->has_this &&
           a->is_vararg == b->is_vararg && a->is_unmanaged == b->is_unmanaged &&
           loader_are_same_types(a->parameters, b->parameters, a->parameter_count);
}

rt_type *loader_function_pointer_to(rt_world *world, const rt_signature *signature)
{
    uint32_t hash =
        loader_hash_types(hash_pointer(0, signature->result), signature->parameters, signature->parameter_count);
    rt_unit *unit = loader_unit_of_signature(signature);
    const rt_instances *instances = loader_instances_of(world, unit);
    HASH_EACH_MATCH (probe, &instances->type_index, hash) {
        rt_type *known = instances->types.items[probe.index];
        if (known->signature && are_same_signatures(known->signature, signature))
            return known;
    }
    rt_type *type = new_type(unit, world->core, RT_FUNCTION_POINTER);
    type->signature = loader_copy_signature(world, unit, signature);
    type->is_open =
        signature->result->is_open || loader_has_open_type(signature->parameters, signature->parameter_count);
    return intern(type, hash);
}

static void substitute_each(rt_type **results, rt_type *const *types, uint32_t count, const rt_type *instance)
{
    for (uint32_t i = 0; i < count; i++)
        results[i] = loader_substitute(types[i], instance);
}

static rt_type *substitute_in_function(const rt_signature *open, const rt_type *instance)
{
    rt_world *world = world_of(instance);
    rt_signature *signature = arena_copy(memory_of(instance), open, sizeof *open);
    signature->result = loader_substitute(open->result, instance);
    signature->parameters = ARENA_ARRAY(memory_of(instance), rt_type *, open->parameter_count);
    substitute_each(signature->parameters, open->parameters, open->parameter_count, instance);
    return loader_function_pointer_to(world, signature);
}

rt_type *loader_substitute(rt_type *type, const rt_type *instance)
{
    if (!type->is_open || !instance->definition)
        return type;
    if (type->parameter) {
        bool is_bound = type->kind == RT_TYPE_PARAMETER && type->parameter->owner.type == instance->definition;
        return is_bound ? instance->arguments[type->parameter->position] : type;
    }
    if (type->element)
        return wrap_element(type->kind, loader_substitute(type->element, instance), type->rank);
    if (type->signature)
        return substitute_in_function(type->signature, instance);

    rt_type *few[FEW_ARGUMENTS];
    rt_type **arguments = argument_space(world_of(type), few, type->argument_count);
    substitute_each(arguments, type->arguments, type->argument_count, instance);
    return rt_instantiate_type(rt_definition_of(type), arguments);
}

static bool check_parent(const rt_type *type, const rt_type *parent)
{
    if (!type_state(parent)->template || parent->is_interface)
        return loader_fail_type_over(type, "its base, ", parent, ", is not a class");
    if (token_row(parent->token) == GLOBAL_TYPE_ROW &&
        !image_token(image_of(parent), COLUMN_TYPE_DEF_EXTENDS, GLOBAL_TYPE_ROW))
        return loader_fail_type_over(type, "its base, ", parent,
                                     ", holds the global members and does not derive from Object");
    if (parent->is_sealed)
        return loader_fail_type_over(type, "its base class, ", parent, ", is sealed");
    if (parent == world_of(type)->core_types[RT_CORE_ARRAY])
        return loader_fail_type(type, "only arrays derive from System.Array");
    return true;
}

static rt_type *read_parent(rt_type *type, md_token base)
{
    /* Check the definition first: a cycle among instantiations can grow without repeating, but one among definitions
     * cannot. */
    if (type->definition && !rt_load_parent(type->definition))
        return NULL;
    rt_type *parent = rt_type_from_token(type->assembly, base, (rt_context){.type = type});
    if (type->definition)
        return parent;
    /* That a generic type cannot be a base matters more than what is wrong with its arguments. */
    const rt_type *judged = parent ? parent : loader_damaged_instance_of(type->assembly, base);
    if (!judged || !check_parent(type, judged) || !parent)
        return NULL;
    if (!parent->is_open || type->is_open)
        return parent;
    loader_fail_type_over(type, "its base class, ", parent, ", lacks generic arguments");
    return NULL;
}

static bool load_parent(rt_type *type)
{
    rt_world *world = world_of(type);
    rt_type *parent = world->core_types[RT_CORE_ARRAY];
    if (!is_array(type)) {
        if (!type_state(type)->template || type->is_interface || type == world->core_types[RT_CORE_OBJECT])
            return true;
        md_token base = image_token(image_of(type), COLUMN_TYPE_DEF_EXTENDS, token_row(type->token));
        if (!base)
            return token_row(type->token) == GLOBAL_TYPE_ROW || loader_fail_type(type, "it has no base class");
        parent = read_parent(type, base);
    }
    if (!parent || !rt_load_parent(parent))
        return false;
    if (parent->depth == MAX_INHERITANCE_DEPTH)
        return loader_fail_type(type, "it has more than %d base classes", MAX_INHERITANCE_DEPTH);
    type->parent = parent;
    type->depth = parent->depth + 1;
    return true;
}

bool rt_load_parent(rt_type *type)
{
    return loader_run_step(type, STEP_PARENT, load_parent, "it derives from itself");
}

rt_type *loader_ancestor_at(rt_type *type, uint32_t depth)
{
    while (type->depth > depth)
        type = type->parent;
    return type;
}

bool rt_inherits(rt_type *type, const rt_type *ancestor)
{
    if (type != ancestor && !rt_load_parent(type))
        return false;
    while (type && type != ancestor)
        type = type->parent;
    return type != NULL;
}
