/* Checks the rules for type definitions that lazy loading would not otherwise notice. The class library is trusted to
 * keep them. */
#include "types/loader.h"

static bool have_same_signature(rt_method *body, rt_method *declaration)
{
    if (body->is_static != declaration->is_static || body->argument_count != declaration->argument_count)
        return false;
    const rt_signature *given = rt_method_signature(body);
    const rt_signature *wanted = rt_method_signature(rt_instantiate_method(declaration, body->arguments));
    /* A method whose signature does not load cannot be called either, and is reported when it is. */
    if (!given || !wanted)
        return true;
    bool is_covariant =
        !declaration->owner->is_interface && loader_is_reference_assignable(given->result, wanted->result);
    return given->parameter_count == wanted->parameter_count && (given->result == wanted->result || is_covariant) &&
           loader_are_same_types(given->parameters, wanted->parameters, given->parameter_count);
}

/* An override must accept every generic argument that the overridden method does (II.9.9). */
static bool demands_no_more(rt_method *body, rt_method *declaration)
{
    rt_context view = rt_context_of(rt_instantiate_method(declaration, body->arguments));
    for (uint32_t i = 0; i < body->argument_count; i++) {
        uint32_t granted = declaration->arguments[i]->parameter->attributes;
        if (granted & GENERIC_ATTR_VALUE_TYPE)
            granted |= GENERIC_ATTR_DEFAULT_CONSTRUCTOR;
        if (body->arguments[i]->parameter->attributes & ~granted & ~(uint32_t)GENERIC_ATTR_ALLOW_BYREF_LIKE)
            return false;
        const rt_type_list *demands = rt_constraints(body->arguments[i], rt_context_of(body));
        const rt_type_list *grants = rt_constraints(declaration->arguments[i], view);
        for (uint32_t d = 0; demands && grants && d < demands->count; d++) {
            rt_type *demand = demands->items[d];
            bool is_met =
                demand == rt_core_type(world_of(demand), RT_CORE_OBJECT) ||
                (demand == rt_core_type(world_of(demand), RT_CORE_VALUE_TYPE) && granted & GENERIC_ATTR_VALUE_TYPE);
            for (uint32_t g = 0; g < grants->count; g++)
                is_met |= rt_is_assignable(grants->items[g], demand);
            if (!is_met)
                return false;
        }
    }
    return true;
}

static bool check_demands(const rt_type *type, rt_method *body, rt_method *declaration)
{
    if (body == declaration || (body->argument_count == declaration->argument_count &&
                                (!body->argument_count || demands_no_more(body, declaration))))
        return true;
    return loader_fail_type(type, "its method %s has stricter constraints than the one that it overrides", body->name);
}

static uint8_t signature_header_at(rt_type *type, uint32_t index)
{
    signature_reader signature = loader_method_signature_at(type, index);
    return cursor_peek(&signature.bytes);
}

static bool has_initializer_signature(rt_type *type, uint32_t index)
{
    cursor bytes = loader_method_signature_at(type, index).bytes;
    if (cursor_u8(&bytes) != SIGNATURE_DEFAULT || cursor_compressed(&bytes) != 0)
        return false;
    loader_skip_modifiers(&bytes);
    return loader_accept_element(&bytes, ELEMENT_VOID);
}

/* Why the type may not have this method, or NULL if it may (II.9.1, II.10.5, II.15.4.2). */
static const char *find_method_problem(rt_type *type, uint32_t index, uint32_t flags)
{
    bool is_constructor = flags & METHOD_ATTR_RT_SPECIAL_NAME && (flags & METHOD_ATTR_VIRTUAL || type->is_interface) &&
                          is_same_text(loader_method_name_at(type, index), ".ctor");
    if (is_constructor)
        return type->is_interface ? "is a constructor, which an interface cannot have" : "cannot be virtual";
    if (flags & METHOD_ATTR_RT_SPECIAL_NAME && is_same_text(loader_method_name_at(type, index), ".cctor") &&
        !has_initializer_signature(type, index))
        return "cannot have parameters, a result or a calling convention";
    if (flags & METHOD_ATTR_STATIC && signature_header_at(type, index) & SIGNATURE_HAS_THIS)
        return "is static, but its signature has `this`";
    if ((flags & (METHOD_ATTR_ABSTRACT | METHOD_ATTR_VIRTUAL)) == METHOD_ATTR_ABSTRACT)
        return "is abstract, but not virtual";
    if (type->argument_count && (signature_header_at(type, index) & SIGNATURE_KIND_MASK) == SIGNATURE_VARARG)
        return "is vararg, which no method of a generic type can be";
    uint32_t row = loader_method_row_at(type, index);
    if (type->is_value_type && image_cell(image_of(type), COLUMN_METHOD_DEF_IMPL_FLAGS, row) & METHOD_IMPL_SYNCHRONIZED)
        return "is synchronized, but a value has no lock";
    return NULL;
}

static bool check_methods(rt_type *type)
{
    for (uint32_t index = 0, count = rt_method_count(type); index < count; index++) {
        uint32_t flags = loader_method_flags_at(type, index);
        const char *problem = find_method_problem(type, index, flags);
        if (problem)
            return loader_fail_type(type, "its method %s %s", loader_method_name_at(type, index), problem);
        if ((flags & (METHOD_ATTR_VIRTUAL | METHOD_ATTR_NEW_SLOT)) != METHOD_ATTR_VIRTUAL ||
            !(signature_header_at(type, index) & SIGNATURE_GENERIC))
            continue;
        rt_method *method = rt_method_at(type, index);
        if (!check_demands(type, method, rt_base_method(method)))
            return false;
    }
    return true;
}

static bool check_preserved_slots(rt_type *type)
{
    for (uint32_t slot = 0; type_state(type)->template->has_preserved_slots && slot < type->slot_count; slot++) {
        rt_method *body = rt_method_in_slot(type, slot), *declaration = loader_slot_declaration(type, slot);
        if (body->owner == type && !have_same_signature(body, declaration))
            return loader_fail_type(type, "%s also overrides %s, but their signatures differ", body->name,
                                    rt_method_name(declaration).text);
    }
    return true;
}

static bool may_override_from(rt_type *type, rt_type *owner)
{
    return type == owner || (owner->is_interface ? loader_lists_interface(type, owner) : rt_inherits(type, owner));
}

/* Checks one MethodImpl row (II.22.27). */
static bool check_method_impl(rt_type *type, uint32_t first_row, uint32_t row)
{
    rt_method *declaration = loader_method_impl_member(type, COLUMN_METHOD_IMPL_DECLARATION, row);
    rt_method *body = declaration ? loader_method_impl_member(type, COLUMN_METHOD_IMPL_BODY, row) : NULL;
    if (!body)
        return false;
    const char *problem = NULL;
    if (!declaration->is_virtual || (!body->is_virtual && !body->is_static))
        problem = "both must be virtual";
    else if (body == declaration && !body->is_static)
        problem = "a method cannot override itself";
    else if (!may_override_from(type, declaration->owner) || !rt_inherits(type, body->owner))
        problem = "the type does not have both";
    else if (!have_same_signature(body, declaration))
        problem = "their signatures differ";
    else if (type->is_interface && !body->is_static && !body->is_final)
        problem = "in an interface, it must be final to do so";
    else if (!check_demands(type, body, declaration))
        return false;

    const image *img = image_of(type);
    for (uint32_t other = first_row; other < row; other++)
        if (image_cell(img, COLUMN_METHOD_IMPL_DECLARATION, other) ==
                image_cell(img, COLUMN_METHOD_IMPL_DECLARATION, row) &&
            image_cell(img, COLUMN_METHOD_IMPL_BODY, other) != image_cell(img, COLUMN_METHOD_IMPL_BODY, row))
            problem = "another method does too";
    return !problem ||
           loader_fail_type(type, "%s overrides %s, but %s", body->name, rt_method_name(declaration).text, problem);
}

static bool check_method_impls(rt_type *type)
{
    row_range rows = image_find_all(image_of(type), COLUMN_METHOD_IMPL_CLASS, type->token);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (!check_method_impl(type, rows.first, row))
            return false;
    return true;
}

/* Checks that a type implements an interface. Ambiguous or re-abstracted defaults are an error only when called. */
static bool check_implemented(rt_type *type, const interface_entry *entry)
{
    if (type->is_abstract || (entry->is_inherited && !type->parent->is_abstract))
        return true;
    for (uint32_t index = 0; index < rt_method_count(entry->type); index++) {
        if ((loader_method_flags_at(entry->type, index) & (METHOD_ATTR_ABSTRACT | METHOD_ATTR_FINAL)) !=
            METHOD_ATTR_ABSTRACT)
            continue;
        rt_method *declaration = rt_method_at(entry->type, index);
        rt_method *body = loader_find_required_override(type, declaration);
        if (body ? !check_demands(type, body, declaration) : rt_last_error().kind != RT_AMBIGUOUS_METHOD)
            return false;
    }
    return true;
}

static uint32_t variance_of(const rt_type *parameter)
{
    return parameter->parameter->attributes & GENERIC_ATTR_VARIANCE_MASK;
}

/* Whether `type` may appear in a position that permits only invariant parameters and those of the `allowed` variance
 * (II.9.7). */
static bool suits_position(const rt_type *type, uint32_t allowed)
{
    if (!type->is_open || type->kind == RT_METHOD_PARAMETER)
        return true;
    if (type->parameter)
        return !variance_of(type) || variance_of(type) == allowed;
    if (type->element)
        return suits_position(type->element, is_array(type) ? allowed : 0);
    const rt_type *definition = type->definition ? type->definition : type;
    for (uint32_t i = 0; i < type->argument_count; i++) {
        uint32_t variance = variance_of(definition->arguments[i]);
        uint32_t inner = !variance || !allowed                ? 0
                         : variance == GENERIC_ATTR_COVARIANT ? allowed
                                                              : allowed ^ GENERIC_ATTR_VARIANCE_MASK;
        if (!suits_position(type->arguments[i], inner))
            return false;
    }
    return true;
}

static bool respects_variance(rt_method *method)
{
    bool is_bound = method->is_virtual || (!method->is_static && method->owner->is_interface);
    const rt_signature *signature = is_bound ? rt_method_signature(method) : NULL;
    if (!signature)
        return true;
    bool is_valid = suits_position(signature->result, GENERIC_ATTR_COVARIANT);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        is_valid &= suits_position(signature->parameters[i], GENERIC_ATTR_CONTRAVARIANT);
    for (uint32_t i = 0; i < method->argument_count; i++) {
        const rt_type_list *bounds = rt_constraints(method->arguments[i], rt_context_of(method));
        for (uint32_t bound = 0; bounds && bound < bounds->count; bound++)
            is_valid &= suits_position(bounds->items[bound], GENERIC_ATTR_CONTRAVARIANT);
    }
    return is_valid;
}

static bool check_variance(rt_type *type)
{
    bool is_variant = false;
    for (uint32_t i = 0; i < type->argument_count; i++)
        is_variant |= variance_of(type->arguments[i]) != 0;
    if (!is_variant)
        return true;
    if (!type->is_interface && !type->is_delegate)
        return loader_fail_type(type, "only interfaces and delegates can have variant parameters");
    VEC_EACH (entry, &type_state(type)->template->interfaces)
        if (!suits_position(entry->type, GENERIC_ATTR_COVARIANT))
            return loader_fail_type_over(type, "it extends ", entry->type, ", against the variance of its parameters");
    for (uint32_t index = 0; index < rt_method_count(type); index++)
        if (!respects_variance(rt_method_at(type, index)))
            return loader_fail_type(type, "its method %s goes against the variance of its parameters",
                                    loader_method_name_at(type, index));
    return true;
}

bool rt_is_byref_like(const rt_type *type)
{
    return type->kind == RT_STRUCT &&
           (rt_has_attribute(type->assembly, type->token, "System.Runtime.CompilerServices", "IsByRefLikeAttribute") ||
            (type->assembly == world_of(type)->core && library_of(type->assembly)->is_unmarked_ref_struct &&
             library_of(type->assembly)->is_unmarked_ref_struct(type)));
}

static bool check_fields(rt_type *type)
{
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if ((field->attributes & ACCESS_MASK) == ACCESS_MASK)
            return loader_fail_type(type, "its field %s has an unknown kind of access", field->name);
        /* The collector does not handle interior pointers in the heap. */
        if (!field->is_static && (field->type->kind == RT_BYREF || rt_is_byref_like(field->type)) &&
            !rt_is_byref_like(type))
            return loader_fail_type(type, "it is not a ref struct, so it cannot have the field %s", field->name);
    }
    return true;
}

static bool has_automatic_layout(const rt_type *type)
{
    return (type->attributes & TYPE_ATTR_LAYOUT_MASK) == TYPE_ATTR_AUTO_LAYOUT;
}

/* The rules that follow from a type's base class (II.14.3, II.14.6, II.22.8). The core library is exempt. */
static bool check_family(rt_type *type)
{
    md_token base = image_token(image_of(type), COLUMN_TYPE_DEF_EXTENDS, token_row(type->token));
    if (type->is_interface && token_row(base) && !loader_type_token_is(image_of(type), base, "System", "Object"))
        return loader_fail_type(type, "an interface cannot extend a class");
    rt_type *parent = type->parent;
    if (!parent || type->assembly == world_of(type)->core)
        return true;
    if (type->is_enum && (rt_method_count(type) || !has_automatic_layout(type)))
        return loader_fail_type(type, "an enum cannot have methods or a layout");
    if (type->is_delegate ? !type->is_sealed : loader_is_core_type_named(parent, "Delegate"))
        return loader_fail_type(type, "a delegate must be sealed, and extend System.MulticastDelegate");
    if (!type->is_value_type && !has_automatic_layout(type) && parent->parent && has_automatic_layout(parent))
        return loader_fail_type_over(type, "it has a layout, but its base class, ", parent, ", has none");
    return true;
}

static bool check_supertype(rt_type *type, rt_type *supertype)
{
    return loader_may_name(type, supertype) || loader_fail_type_over(type, "it has no access to ", supertype, "");
}

static bool check_rules(rt_type *type)
{
    const type_template *template = loader_vtable(type) ? loader_interfaces(type) : NULL;
    if (!template || (type->parent && (!loader_validate(type->parent) || !check_supertype(type, type->parent))))
        return false;
    VEC_EACH (entry, &template->interfaces)
        if ((!entry->is_inherited && (!loader_validate(entry->type) || !rt_load_layout(entry->type))) ||
            (entry->is_declared && !check_supertype(type, entry->type)))
            return false;
    if (!check_family(type) || !loader_check_closure(type) || !check_method_impls(type) || !check_methods(type) ||
        !check_preserved_slots(type) || !check_variance(type) || !check_fields(type))
        return false;
    VEC_EACH (entry, &template->interfaces)
        if (!check_implemented(type, entry))
            return false;
    return true;
}

bool loader_validate(rt_type *type)
{
    return !type_state(type)->template || assembly_state(type->assembly)->is_in_library ||
           loader_run_step(rt_definition_of(type), STEP_RULES, check_rules, "it inherits from itself");
}
