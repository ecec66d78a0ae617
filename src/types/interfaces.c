/* Which interfaces a type implements. The list is kept once, for a definition, in terms of its own parameters;
 * an instance substitutes its arguments into the entries that it is asked about. */
#include "types/loader.h"

static void add_interface(rt_type *type, interface_entry entry)
{
    type_template *template = type_state(type)->template;
    VEC_EACH (known, &template->interfaces)
        if (known->type == entry.type) {
            known->is_declared |= entry.is_declared;
            return;
        }
    VEC_PUSH(assembly_memory(type->assembly), &template->interfaces, entry);
}

static bool add_interfaces_of(rt_type *type, rt_type *source, bool is_inherited)
{
    const type_template *template = loader_interfaces(source);
    if (!template)
        return false;
    VEC_EACH (entry, &template->interfaces)
        add_interface(type,
                      (interface_entry){.type = loader_substitute(entry->type, source), .is_inherited = is_inherited});
    return true;
}

/* Judges by its spelling a type that does not load. */
static bool may_be_interface(const image *img, md_token token)
{
    if (token_table(token) != TABLE_TYPE_SPEC || !image_has_token(img, token))
        return true;
    cursor spelling = cursor_over(image_blob(img, COLUMN_TYPE_SPEC_SIGNATURE, token_row(token)));
    loader_accept_element(&spelling, ELEMENT_GENERICINST);
    return loader_accept_element(&spelling, ELEMENT_CLASS);
}

static bool list_interfaces(rt_type *definition)
{
    type_state(definition)->template->interfaces.count = 0;
    if (!rt_load_parent(definition) || (definition->parent && !add_interfaces_of(definition, definition->parent, true)))
        return false;
    const image *img = image_of(definition);
    row_range rows = image_find_all(img, COLUMN_INTERFACE_IMPL_CLASS, definition->token);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        md_token token = image_token(img, COLUMN_INTERFACE_IMPL_INTERFACE, row);
        rt_type *interface = rt_type_from_token(definition->assembly, token, (rt_context){.type = definition});
        if (!interface && !may_be_interface(img, token))
            return loader_fail_type(definition, "it implements something that is not an interface");
        if (!interface)
            return false;
        if (!interface->is_interface)
            return loader_fail_type_over(definition, "it implements ", interface, ", which is not an interface");
        add_interface(definition, (interface_entry){.type = interface, .is_declared = true});
        if (!add_interfaces_of(definition, interface, false))
            return false;
        if (type_state(definition)->template->interfaces.count > MAX_INTERFACES)
            return loader_fail_type(definition, "it has more than %d interfaces", MAX_INTERFACES);
    }
    return true;
}

const type_template *loader_interfaces(rt_type *type)
{
    bool is_loaded =
        loader_run_step(rt_definition_of(type), STEP_INTERFACES, list_interfaces, "it inherits from itself");
    return is_loaded ? type_state(type)->template : NULL;
}

/* II.12.2: substituting generic arguments must not make two of the interfaces that a type lists equal. */
bool loader_check_distinct_interfaces(rt_type *instance)
{
    row_range rows = image_find_all(image_of(instance), COLUMN_INTERFACE_IMPL_CLASS, instance->token);
    const type_template *template = rows.end - rows.first > 1 ? loader_interfaces(instance) : NULL;
    if (!template)
        return true;
    VEC_EACH (entry, &template->interfaces)
        for (const interface_entry *other = template->interfaces.items; other < entry; other++)
            if (entry->is_declared && other->is_declared &&
                rt_definition_of(entry->type) == rt_definition_of(other->type) &&
                loader_substitute(entry->type, instance) == loader_substitute(other->type, instance))
                return loader_fail_type_over(instance, "it lists the interface ",
                                             loader_substitute(entry->type, instance), " twice");
    return true;
}

static const char *const szarray_interface_names[SZARRAY_INTERFACE_COUNT] = {
    "IList`1", "ICollection`1", "IEnumerable`1", "IReadOnlyList`1", "IReadOnlyCollection`1",
};

#define SZARRAY_INTERFACE_NAMESPACE "System.Collections.Generic"

bool loader_is_szarray_interface(const rt_type *type)
{
    if (!type->is_interface || type->argument_count != 1 || type->assembly != world_of(type)->core)
        return false;
    for (size_t i = 0; i < SZARRAY_INTERFACE_COUNT; i++)
        if (is_same_text(type->name, szarray_interface_names[i]))
            return is_same_text(type->name_space, SZARRAY_INTERFACE_NAMESPACE);
    return false;
}

static void add_once(rt_type_list *list, rt_type *type)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == type)
            return;
    list->items[list->count++] = type;
}

static bool add_szarray_interfaces(rt_type_list *list, rt_type *element)
{
    for (size_t i = 0; i < SZARRAY_INTERFACE_COUNT; i++) {
        rt_type *definition =
            rt_find_type(world_of(element)->core, SZARRAY_INTERFACE_NAMESPACE, szarray_interface_names[i]);
        if (!definition)
            return false;
        add_once(list, rt_instantiate_type(definition, &element));
    }
    return true;
}

const rt_type_list *rt_interfaces(rt_type *type)
{
    static const rt_type_list none;
    RT_LOCK_SCOPE(world_of(type));
    loaded_type *state = type_state(type);
    if (state->interfaces)
        return state->interfaces;
    if (!state->template && !is_array(type))
        return &none;
    const type_template *template = loader_interfaces(is_array(type) ? locked_world->core_types[RT_CORE_ARRAY] : type);
    if (!template)
        return NULL;

    bool is_generic_szarray =
        type->kind == RT_SZARRAY && type->element->kind != RT_POINTER && type->element->kind != RT_FUNCTION_POINTER;
    rt_type_list *list = ARENA_NEW(memory_of(type), rt_type_list);
    list->items = ARENA_ARRAY(memory_of(type), rt_type *,
                              template->interfaces.count + (is_generic_szarray ? SZARRAY_INTERFACE_COUNT : 0));
    VEC_EACH (entry, &template->interfaces)
        add_once(list, loader_substitute(entry->type, type));
    if (is_generic_szarray && !add_szarray_interfaces(list, type->element))
        return NULL;
    state->interfaces = list;
    return list;
}

bool loader_lists_interface(rt_type *type, const rt_type *interface)
{
    const rt_type_list *list = rt_interfaces(type);
    for (uint32_t i = 0; list && i < list->count; i++)
        if (list->items[i] == interface)
            return true;
    return false;
}
