/* Builds vtables: the slots of a class's virtual methods (II.10.3).
 *
 * Overriding is decided between definitions, whatever their generic arguments, so a generic class is worked out once
 * and its instances share the table. A slot names a method by position, and no rt_method is made until it is called. */
#include "types/loader.h"

static const uint32_t NO_SLOT = UINT32_MAX;

typedef struct vtable_builder {
    rt_type *type;
    vtable_slot *slots;
    uint32_t count, inherited_count;
    uint32_t *method_slots;
} vtable_builder;

static uint32_t flags_of(rt_type *type, method_position position)
{
    return loader_method_flags_at(loader_ancestor_at(type, position.depth), position.index);
}

static rt_method *method_of(rt_type *type, method_position position)
{
    return rt_method_at(loader_ancestor_at(type, position.depth), position.index);
}

/* The latest inherited slot with the name and signature of a method of the type. */
static uint32_t find_overridden_slot(const vtable_builder *b, uint32_t index, uint32_t name_hash)
{
    for (uint32_t slot = b->inherited_count; slot-- > 0;) {
        if (b->slots[slot].name_hash != name_hash)
            continue;
        method_position declaration = type_state(b->type->parent)->template->slots[slot].declaration;
        rt_type *ancestor = loader_ancestor_at(b->type, declaration.depth);
        if (is_same_text(loader_method_name_at(ancestor, declaration.index), loader_method_name_at(b->type, index)) &&
            loader_signatures_match(loader_method_signature_at(b->type, index),
                                    loader_method_signature_at(ancestor, declaration.index)))
            return slot;
    }
    return NO_SLOT;
}

/* Whether an override narrows access (II.10.3.3). In another assembly it may drop the access that was internal to its
 * base's assembly. */
static bool narrows(const rt_type *type, enum member_access access, const rt_type *ancestor, enum member_access former)
{
    enum { DERIVED_IN_ASSEMBLY = 1, OTHERS_IN_ASSEMBLY = 2, DERIVED_OUTSIDE = 4, OTHERS = 8 };
    static const uint8_t users[ACCESS_MASK + 1] = {
        [ACCESS_FAM_AND_ASSEM] = DERIVED_IN_ASSEMBLY,
        [ACCESS_ASSEMBLY] = DERIVED_IN_ASSEMBLY | OTHERS_IN_ASSEMBLY,
        [ACCESS_FAMILY] = DERIVED_IN_ASSEMBLY | DERIVED_OUTSIDE,
        [ACCESS_FAM_OR_ASSEM] = DERIVED_IN_ASSEMBLY | OTHERS_IN_ASSEMBLY | DERIVED_OUTSIDE,
        [ACCESS_PUBLIC] = DERIVED_IN_ASSEMBLY | OTHERS_IN_ASSEMBLY | DERIVED_OUTSIDE | OTHERS,
    };
    uint32_t lost = users[former] & ~users[access];
    return lost && (lost & (DERIVED_OUTSIDE | OTHERS) || type->assembly == ancestor->assembly) &&
           !loader_is_exempt(type, ancestor);
}

/* Checks that the method in `slot` may be overridden by one with this `access`. */
static bool check_overridable(const vtable_builder *b, uint32_t slot, enum member_access access)
{
    method_position declaration = b->slots[slot].declaration;
    if (declaration.depth == b->type->depth)
        return true;
    rt_type *ancestor = loader_ancestor_at(b->type, declaration.depth);
    uint32_t flags = loader_method_flags_at(ancestor, declaration.index);
    const char *problem = NULL;
    if (flags & METHOD_ATTR_FINAL)
        problem = "which is final";
    else if (flags & METHOD_ATTR_STRICT && !assembly_state(b->type->assembly)->is_in_library &&
             !loader_may_use(b->type, ancestor, flags & ACCESS_MASK))
        problem = "which is strict, and which it has no access to";
    else if (narrows(b->type, access, ancestor, flags & ACCESS_MASK))
        problem = "but with narrower access";
    return !problem || loader_fail_type(b->type, "it overrides %s::%s, %s", ancestor->name,
                                        loader_method_name_at(ancestor, declaration.index), problem);
}

static bool place_method(vtable_builder *b, uint32_t index)
{
    uint32_t flags = loader_method_flags_at(b->type, index);
    if (flags & METHOD_ATTR_STATIC)
        return loader_fail_type(b->type, "its method %s is both static and virtual",
                                loader_method_name_at(b->type, index));
    uint32_t name_hash = hash_text(0, loader_method_name_at(b->type, index));
    loader_begin_matching(world_of(b->type));
    uint32_t slot = flags & METHOD_ATTR_NEW_SLOT ? NO_SLOT : find_overridden_slot(b, index, name_hash);
    if (slot == NO_SLOT && !loader_end_matching(world_of(b->type)))
        return false;
    if (slot == NO_SLOT)
        slot = b->count++;
    else if (!check_overridable(b, slot, flags & ACCESS_MASK))
        return false;
    method_position position = {b->type->depth, index};
    b->slots[slot] =
        (vtable_slot){.name_hash = name_hash, .declaration = position, .body = position, .body_slot = slot};
    b->method_slots[index] = slot;
    return true;
}

/* The slot of a virtual method of the type being built or of an ancestor. */
static uint32_t slot_of(const vtable_builder *b, const rt_method *method)
{
    if (!method->is_virtual || !rt_inherits(b->type, method->owner) || is_array(method->owner)) {
        loader_fail_type(b->type, "an explicit override names %s, which is not a virtual method of it", method->name);
        return NO_SLOT;
    }
    const uint32_t *slots =
        method->owner == b->type ? b->method_slots : type_state(method->owner)->template->method_slots;
    return slots[loader_method_index(method)];
}

rt_method *loader_method_impl_member(rt_type *type, column_id column, uint32_t row)
{
    md_token token = image_token(image_of(type), column, row);
    rt_method *method = rt_method_from_token(type->assembly, token, (rt_context){.type = type});
    if (method)
        return method;
    md_token owner = loader_method_owner_token(image_of(type), token);
    bool is_missing = rt_last_error().kind == RT_MISSING_METHOD;
    if (is_missing || loader_damaged_instance_of(type->assembly, owner))
        loader_fail_type(type, "in an explicit override, %s", rt_last_error().message);
    /* .NET throws TypeLoadException only if the type itself lacks the method, and else MissingMethodException. */
    if (is_missing && loader_definition_from_token(type->assembly, owner) != rt_definition_of(type))
        rt_fail(RT_MISSING_METHOD, "%s", rt_last_error().message);
    return NULL;
}

static bool apply_method_impl(vtable_builder *b, uint32_t row)
{
    rt_assembly *assembly = b->type->assembly;
    const image *img = assembly->image;
    md_token declaration_token = image_token(img, COLUMN_METHOD_IMPL_DECLARATION, row);
    const rt_type *declarer = loader_definition_from_token(assembly, loader_method_owner_token(img, declaration_token));
    if (!declarer || declarer->is_interface)
        return declarer != NULL;

    rt_method *declaration = loader_method_impl_member(b->type, COLUMN_METHOD_IMPL_DECLARATION, row);
    rt_method *body = declaration ? loader_method_impl_member(b->type, COLUMN_METHOD_IMPL_BODY, row) : NULL;
    if (!body)
        return false;
    uint32_t slot = slot_of(b, declaration);
    uint32_t body_slot = slot_of(b, body);
    /* The body of a MethodImpl may have any access. */
    if (slot == NO_SLOT || body_slot == NO_SLOT || !check_overridable(b, slot, ACCESS_PUBLIC))
        return false;
    const vtable_slot *taken = &b->slots[slot];
    if (taken->overrider_depth == b->type->depth && taken->body_slot != body_slot)
        return loader_fail_type(b->type, "two of its methods override %s", declaration->name);
    b->slots[slot].overrider_depth = b->type->depth;
    b->slots[slot].body = (method_position){body->owner->depth, loader_method_index(body)};
    b->slots[slot].body_slot = body_slot;
    return true;
}

static bool preserves_overrides(rt_type *type, method_position position)
{
    const rt_method *method = method_of(type, position);
    return rt_has_attribute(method->owner->assembly, method->token, "System.Runtime.CompilerServices",
                            "PreserveBaseOverridesAttribute");
}

/* A covariant override marked [PreserveBaseOverrides] is overridden along with the method that it overrides (II.10.3.4
 * in the addenda). `slot` is that base method's, and the type has given it a new body. */
static void preserve_overrides(vtable_builder *b, const vtable_slot *inherited, uint32_t slot)
{
    for (uint32_t other = slot + 1; other < b->inherited_count; other++) {
        vtable_slot *entry = &b->slots[other];
        if (inherited[other].body_slot != inherited[slot].body_slot || entry->body.depth == b->type->depth ||
            !preserves_overrides(b->type, entry->declaration))
            continue;
        entry->body = b->slots[slot].body;
        entry->body_slot = b->slots[slot].body_slot;
        type_state(b->type)->template->has_preserved_slots = true;
    }
}

/* A slot that a MethodImpl gave to another method follows whatever overrides that method later. */
static bool follow_overrides(vtable_builder *b)
{
    for (uint32_t slot = 0; slot < b->count; slot++) {
        vtable_slot *entry = &b->slots[slot];
        if (entry->overrider_depth == b->type->depth && b->slots[entry->body_slot].body_slot != entry->body_slot &&
            entry->body.depth == b->type->depth)
            return loader_fail_type(b->type, "its method %s both overrides and is overridden",
                                    method_of(b->type, entry->body)->name);
        for (uint32_t steps = 0; steps < b->count && entry->body_slot != slot; steps++) {
            const vtable_slot *home = &b->slots[entry->body_slot];
            if (home->body.depth <= entry->body.depth)
                break;
            entry->body = home->body;
            entry->body_slot = home->body_slot;
        }
    }
    return true;
}

static bool build_vtable(rt_type *type)
{
    type_template *template = type_state(type)->template;
    const vtable_slot *inherited = type->parent ? type_state(type->parent)->template->slots : NULL;
    vtable_builder b = {.type = type};
    b.count = b.inherited_count = type->parent ? type_state(type->parent)->template->slot_count : 0;

    uint32_t method_count = rt_method_count(type);
    uint32_t virtual_count = 0;
    for (uint32_t index = 0; index < method_count; index++)
        virtual_count += (loader_method_flags_at(type, index) & METHOD_ATTR_VIRTUAL) != 0;
    arena *memory = assembly_memory(type->assembly);
    b.slots = ARENA_ARRAY(memory, vtable_slot, b.count + virtual_count);
    b.method_slots = ARENA_ARRAY(memory, uint32_t, virtual_count ? method_count : 0);
    if (inherited)
        memcpy(b.slots, inherited, b.count * sizeof *inherited);

    for (uint32_t index = 0; index < method_count; index++)
        if (loader_method_flags_at(type, index) & METHOD_ATTR_VIRTUAL && !place_method(&b, index))
            return false;
    row_range rows = image_find_all(image_of(type), COLUMN_METHOD_IMPL_CLASS, type->token);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (!apply_method_impl(&b, row))
            return false;
    for (uint32_t slot = 0; inherited && slot < b.inherited_count && !assembly_state(type->assembly)->is_in_library;
         slot++)
        if (inherited[slot].body_slot != slot && b.slots[slot].body.depth == type->depth)
            preserve_overrides(&b, inherited, slot);
    if (!follow_overrides(&b))
        return false;

    for (uint32_t slot = 0; slot < b.count && !type->is_abstract; slot++)
        if (flags_of(type, b.slots[slot].body) & METHOD_ATTR_ABSTRACT)
            return loader_fail_type(type, "it is not abstract, but has no body for %s",
                                    method_of(type, b.slots[slot].body)->name);
    template->slots = b.slots;
    template->slot_count = b.count;
    template->method_slots = virtual_count ? b.method_slots : NULL;
    return true;
}

/* Needs no layout, so it is safe to call for a definition or from the middle of other loading. */
static bool load_slots(rt_type *definition)
{
    if (!rt_load_parent(definition))
        return false;
    rt_type *parent = definition->parent;
    return (!parent || loader_run_step(rt_definition_of(parent), STEP_SLOTS, load_slots, "it derives from itself")) &&
           (definition->is_interface || build_vtable(definition));
}

uint32_t loader_known_slot(const rt_type *type, uint32_t index)
{
    const uint32_t *slots = type_state(type)->template->method_slots;
    return slots ? slots[index] : 0;
}

/* Sets `slot` in the methods that were made before their class's vtable was built. */
static void publish_slots(rt_type *type)
{
    rt_method **methods = type_state(type)->methods;
    for (uint32_t index = 0, count = methods ? rt_method_count(type) : 0; index < count; index++) {
        if (!methods[index] || !methods[index]->is_virtual)
            continue;
        for (rt_method *method = methods[index]; method; method = method_state(method)->next_instance)
            method->slot = loader_known_slot(type, index);
    }
}

static bool overrides_finalize(rt_type *type)
{
    rt_world *world = world_of(type);
    if (!type->parent || type->is_value_type)
        return false;
    if (!world->finalize)
        world->finalize = rt_find_method(world->core_types[RT_CORE_OBJECT], "Finalize", 0);
    return world->finalize && world->finalize->is_virtual &&
           type_state(type)->template->slots[world->finalize->slot].body.depth > 0;
}

static bool load_vtable(rt_type *type)
{
    if (!rt_load_layout(type) || (type->parent && !loader_vtable(type->parent)))
        return false;
    const type_template *template = type_state(type)->template;
    if (!template) {
        type->slot_count = type->parent ? type->parent->slot_count : 0;
        return true;
    }
    if (!loader_run_step(rt_definition_of(type), STEP_SLOTS, load_slots, "it derives from itself"))
        return false;
    type->slot_count = template->slot_count;
    publish_slots(type);
    type->has_finalizer = overrides_finalize(type);
    loader_find_initializer(type);
    return true;
}

bool loader_vtable(rt_type *type)
{
    return loader_run_step(type, STEP_VTABLE, load_vtable, "it derives from itself");
}

/* A cast by variance looks at the ancestry of a type's arguments, and can neither fail nor ask the program for an
 * assembly. So that is loaded with the type. Only a missing assembly counts as a failure here. */
static bool load_argument_ancestry(rt_type *type)
{
    uint32_t count = type->element ? 1 : type->definition ? type->argument_count : 0;
    for (uint32_t i = 0; i < count; i++) {
        rt_type *argument = type->element ? type->element : type->arguments[i];
        if (!load_argument_ancestry(argument))
            return false;
        if (argument->kind != RT_CLASS || assembly_state(argument->assembly)->is_in_library)
            continue;
        RT_LOCK_SCOPE(world_of(type));
        if ((!rt_load_parent(argument) || !loader_interfaces(argument)) && rt_last_error().kind == RT_MISSING_ASSEMBLY)
            return false;
    }
    return true;
}

bool rt_load_vtable(rt_type *type)
{
    return loader_vtable(type) && loader_validate(type) && load_argument_ancestry(type);
}

rt_method *loader_find_class_override(rt_type *type, rt_method *declared)
{
    if (!declared->is_virtual)
        return declared;
    if (!loader_vtable(type) || !loader_vtable(declared->owner))
        return NULL;
    /* Definitions are compared because, for a delegate, the owner may differ from the ancestor by variance. */
    if (rt_definition_of(loader_ancestor_at(type, declared->owner->depth)) != rt_definition_of(declared->owner)) {
        if (!type->parent && !declared->owner->parent)
            return declared;
        rt_fail(RT_MISSING_METHOD, "%s does not inherit %s", rt_type_name(type).text, rt_method_name(declared).text);
        return NULL;
    }
    return rt_method_in_slot(type, declared->slot);
}

rt_method *rt_method_in_slot(rt_type *type, uint32_t slot)
{
    if (is_array(type))
        type = type->parent;
    return method_of(type, type_state(type)->template->slots[slot].body);
}

rt_method *loader_slot_declaration(rt_type *type, uint32_t slot)
{
    return method_of(type, type_state(type)->template->slots[slot].declaration);
}

rt_method *rt_direct_target(rt_method *declared)
{
    rt_type *owner = declared->owner;
    if (!declared->is_virtual || owner->is_interface || assembly_state(owner->assembly)->is_in_library)
        return declared;
    RT_LOCK_SCOPE(world_of(owner));
    if (!loader_vtable(owner) || !owner->parent ||
        type_state(owner)->template->slots[declared->slot].overrider_depth != owner->depth)
        return declared;
    rt_method *body = rt_method_in_slot(owner, declared->slot);
    if (body->argument_count != declared->argument_count)
        return declared;
    return declared->definition ? rt_instantiate_method(body, declared->arguments) : body;
}

rt_method *rt_base_method(rt_method *method)
{
    rt_type *type = method->owner;
    if (!method->is_virtual || type->is_interface || !loader_vtable(type))
        return method;
    while (type->parent && method->slot < type->parent->slot_count)
        type = type->parent;
    return loader_slot_declaration(type, method->slot);
}
