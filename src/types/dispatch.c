/* Resolves which method a virtual call reaches (II.12.2, with the addenda on default and static interface methods). No
 * interface map is built: each call is resolved from the metadata when it is first made, and the vm caches the
 * result. */
#include "types/loader.h"

/* A search ends when it has a method or has failed. */
typedef struct dispatch_search {
    rt_method *declared; /* never the instance of a generic method */
    rt_method *found;
    bool has_failed;
    bool allows_variance;
} dispatch_search;

static bool is_over(const dispatch_search *search)
{
    return search->found || search->has_failed;
}

static rt_method *token_method(dispatch_search *search, rt_type *context, column_id column, uint32_t row)
{
    md_token token = image_token(image_of(context), column, row);
    rt_method *method = loader_method_impl_member(context, column, row);
    /* A MethodDef token means that method in whichever instantiation of its class `context` is or extends. */
    for (rt_type *owner = context; method && owner; owner = owner->parent)
        if (owner->definition == method->owner && token_table(token) == TABLE_METHOD_DEF)
            return rt_method_in(owner, token);
    search->has_failed |= !method;
    return method;
}

/* Finds the body that a MethodImpl of `level` gives to the declared method of `interface`. `interface` is written in
 * terms of the generic arguments of `viewer`, which is `level` or its definition. */
static rt_method *find_explicit(dispatch_search *search, rt_type *level, rt_type *viewer, const rt_type *interface)
{
    const image *img = image_of(level);
    row_range rows = image_find_all(img, COLUMN_METHOD_IMPL_CLASS, level->token);
    for (uint32_t row = rows.first; row < rows.end && !search->has_failed; row++) {
        md_token token = image_token(img, COLUMN_METHOD_IMPL_DECLARATION, row);
        column_id name = token_table(token) == TABLE_METHOD_DEF ? COLUMN_METHOD_DEF_NAME : COLUMN_MEMBER_REF_NAME;
        if (!is_same_text(image_string(img, name, token_row(token)), search->declared->name))
            continue;
        rt_method *declaration = token_method(search, viewer, COLUMN_METHOD_IMPL_DECLARATION, row);
        if (!declaration || declaration->owner != interface || declaration->token != search->declared->token)
            continue;
        return token_method(search, level, COLUMN_METHOD_IMPL_BODY, row);
    }
    return NULL;
}

/* Finds a public virtual method with the declared one's name and signature. `interface` is written in terms of the
 * parameters of the definition of `level`. */
static rt_method *find_implicit(dispatch_search *search, rt_type *level, rt_type *interface, bool may_inherit)
{
    signature_reader wanted = loader_method_signature_at(interface, loader_method_index(search->declared));
    for (rt_type *open = rt_definition_of(level); open; open = may_inherit ? open->parent : NULL) {
        loader_begin_matching(world_of(level));
        int64_t index =
            loader_find_last_declared_method(open, search->declared->name, wanted, METHOD_ATTR_VIRTUAL | ACCESS_PUBLIC);
        if (index != NO_METHOD)
            return rt_method_at(loader_ancestor_at(level, open->depth), (uint32_t)index);
        if (!loader_end_matching(world_of(level))) {
            search->has_failed = true;
            break;
        }
    }
    return NULL;
}

typedef enum interface_match { MATCH_EXACTLY, MATCH_BY_VARIANCE } interface_match;

static bool stands_for(rt_type *implemented, rt_type *wanted, interface_match match)
{
    if (match == MATCH_EXACTLY)
        return implemented == wanted;
    return implemented != wanted && rt_definition_of(implemented) == rt_definition_of(wanted) &&
           loader_is_variant_of(implemented, wanted);
}

/* Searches one class of the hierarchy. Its methods implement by name the interfaces that it lists or is the first to
 * have, and as a last resort those that an abstract ancestor left unimplemented. */
static void search_level(dispatch_search *search, rt_type *level, interface_match match, bool is_last_resort)
{
    rt_type *wanted = search->declared->owner;
    VEC_EACH (entry, &type_state(level)->template->interfaces) {
        if (rt_definition_of(entry->type) != rt_definition_of(wanted) ||
            !stands_for(loader_substitute(entry->type, level), wanted, match))
            continue;
        search->found = find_explicit(search, level, rt_definition_of(level), entry->type);
        if (!is_over(search) && !search->declared->is_static &&
            (entry->is_declared || !entry->is_inherited || is_last_resort))
            search->found = find_implicit(search, level, entry->type, !entry->is_inherited);
        if (is_over(search))
            return;
    }
}

static void search_classes(dispatch_search *search, rt_type *type, bool is_last_resort)
{
    for (rt_type *level = type; level && !level->is_interface; level = level->parent)
        for (interface_match match = MATCH_EXACTLY; match <= MATCH_BY_VARIANCE; match++)
            if (!is_over(search) && !is_array(level) && (match == MATCH_EXACTLY || search->allows_variance))
                search_level(search, level, match, is_last_resort);
}

/* The default implementation that an interface offers: the declared method's own body, or an override of it. */
static rt_method *find_default_in(dispatch_search *search, rt_type *interface, interface_match match)
{
    rt_type *wanted = search->declared->owner;
    if (stands_for(interface, wanted, match))
        return search->declared->is_abstract ? NULL : rt_method_in(interface, search->declared->token);
    const rt_type_list *bases = rt_interfaces(interface);
    search->has_failed |= !bases;
    for (uint32_t i = 0; bases && i < bases->count; i++) {
        rt_method *body = stands_for(bases->items[i], wanted, match)
                              ? find_explicit(search, interface, interface, bases->items[i])
                              : NULL;
        if (body)
            return body;
    }
    return NULL;
}

/* The most specific default: the one whose interface extends those of all the others. */
static void search_exact_defaults(dispatch_search *search, rt_type *type)
{
    const rt_type_list *list = rt_interfaces(type);
    rt_method *best = type->is_interface ? find_default_in(search, type, MATCH_EXACTLY) : NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        rt_method *offered = find_default_in(search, list->items[i], MATCH_EXACTLY);
        if (offered && (!best || loader_lists_interface(offered->owner, best->owner)))
            best = offered;
    }
    for (uint32_t i = 0; best && i < list->count; i++) {
        rt_method *rival = find_default_in(search, list->items[i], MATCH_EXACTLY);
        if (rival && rival != best && !loader_lists_interface(best->owner, rival->owner)) {
            rt_fail(RT_AMBIGUOUS_METHOD, "%s inherits rival implementations of %s, from %s and from %s",
                    rt_type_name(type).text, rt_method_name(search->declared).text, best->owner->name,
                    rival->owner->name);
            search->has_failed = true;
        }
    }
    search->found = best;
}

/* A match by variance is never ambiguous. As in .NET, a class's interfaces come before its base class's, and the first
 * default wins unless a later one's interface can be cast to the first's. Between two instantiations of one interface,
 * the first wins. */
static void search_variant_defaults(dispatch_search *search, rt_type *type)
{
    rt_method *best = type->is_interface ? find_default_in(search, type, MATCH_BY_VARIANCE) : NULL;
    for (rt_type *level = type; level; level = level->parent) {
        const rt_type_list *list = rt_interfaces(level);
        const rt_type_list *inherited = level->parent ? rt_interfaces(level->parent) : NULL;
        for (uint32_t i = inherited ? inherited->count : 0; list && i < list->count; i++) {
            rt_method *offered = find_default_in(search, list->items[i], MATCH_BY_VARIANCE);
            if (offered && (!best || (rt_definition_of(offered->owner) != rt_definition_of(best->owner) &&
                                      rt_is_assignable(offered->owner, best->owner))))
                best = offered;
        }
    }
    search->found = best;
}

static rt_method *find_interface_override(rt_type *type, rt_method *declared, bool allows_variance)
{
    if (!declared->is_virtual)
        return declared;
    rt_world *world = world_of(type);
    if (type->kind == RT_SZARRAY && loader_is_szarray_interface(declared->owner) && world->find_szarray_method)
        return world->find_szarray_method(declared);

    rt_type *implementer = is_array(type) ? world->core_types[RT_CORE_ARRAY] : type;
    if (type_state(implementer)->template && (!loader_vtable(type) || !loader_interfaces(implementer)))
        return NULL;
    dispatch_search search = {.declared = declared, .allows_variance = allows_variance};
    if (type_state(implementer)->template)
        search_classes(&search, implementer, false);
    if (!is_over(&search) && !rt_interfaces(implementer))
        return NULL;
    if (!is_over(&search))
        search_exact_defaults(&search, implementer);
    if (!is_over(&search) && allows_variance)
        search_variant_defaults(&search, implementer);
    if (!is_over(&search) && type_state(implementer)->template)
        search_classes(&search, implementer, true);

    if (search.has_failed)
        return NULL;
    if (search.found)
        return search.found->owner->is_interface ? search.found : loader_find_class_override(type, search.found);
    if (type->is_abstract && rt_is_assignable(type, declared->owner))
        return declared;
    loader_fail_type(type, "it has no implementation of %s", rt_method_name(declared).text);
    return NULL;
}

rt_method *loader_find_required_override(rt_type *type, rt_method *declared)
{
    return find_interface_override(type, declared, !declared->is_static);
}

rt_method *rt_find_override(rt_type *type, rt_method *declared)
{
    RT_LOCK_SCOPE(world_of(type));
    if (!loader_validate(type))
        return NULL;
    rt_method *generic = declared->definition ? declared->definition : declared;
    rt_method *found = generic->owner->is_interface ? find_interface_override(type, generic, true)
                                                    : loader_find_class_override(type, generic);
    return found && declared->definition ? rt_instantiate_method(found, declared->arguments) : found;
}
