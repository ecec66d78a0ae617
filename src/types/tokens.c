/* What metadata tokens mean in a generic context: TypeSpecs, MemberRefs (II.22.25) and MethodSpecs. */
#include "types/loader.h"

static bool expect_token(const rt_assembly *assembly, md_token token, bool is_right_table, const char *expected)
{
    if (is_right_table && image_has_token(assembly->image, token))
        return true;
    loader_fail_image(assembly, "the token 0x%08x names no %s", token, expected);
    return false;
}

rt_type *rt_type_from_token(rt_assembly *assembly, uint32_t token, rt_context context)
{
    RT_LOCK_SCOPE(assembly->world);
    if (token_table(token) == TABLE_TYPE_DEF)
        return loader_type_from_definition(assembly, token_row(token));
    if (token_table(token) == TABLE_TYPE_REF)
        return loader_type_from_reference(assembly, token_row(token));
    if (!expect_token(assembly, token, token_table(token) == TABLE_TYPE_SPEC, "type"))
        return NULL;
    signature_reader reader = loader_open_signature(assembly, COLUMN_TYPE_SPEC_SIGNATURE, token_row(token), context);
    return loader_read_type(&reader);
}

md_token loader_method_owner_token(const image *img, md_token method)
{
    if (token_table(method) == TABLE_MEMBER_REF)
        return image_token(img, COLUMN_MEMBER_REF_PARENT, token_row(method));
    return token_make(TABLE_TYPE_DEF, image_list_owner(img, COLUMN_TYPE_DEF_METHODS, token_row(method)));
}

rt_type *loader_definition_from_token(rt_assembly *assembly, md_token token)
{
    if (token_table(token) == TABLE_TYPE_SPEC) {
        cursor spelling = cursor_over(image_blob(assembly->image, COLUMN_TYPE_SPEC_SIGNATURE, token_row(token)));
        loader_accept_element(&spelling, ELEMENT_GENERICINST);
        if (loader_accept_element(&spelling, ELEMENT_OBJECT))
            return assembly->world->core_types[RT_CORE_OBJECT];
        cursor_u8(&spelling);
        token = cursor_type_token(&spelling);
    }
    return rt_type_from_token(assembly, token, (rt_context){0});
}

rt_type *loader_damaged_instance_of(rt_assembly *assembly, md_token token)
{
    if (rt_last_error().kind != RT_BAD_IMAGE || token_table(token) != TABLE_TYPE_SPEC ||
        !image_has_token(assembly->image, token))
        return NULL;
    cursor spelling = cursor_over(image_blob(assembly->image, COLUMN_TYPE_SPEC_SIGNATURE, token_row(token)));
    return cursor_peek(&spelling) == ELEMENT_GENERICINST ? loader_definition_from_token(assembly, token) : NULL;
}

/* A MemberRef as it is being bound. */
typedef struct member_reference {
    const char *name;
    signature_reader signature;
    bool is_field;
} member_reference;

static md_token find_declared_field(rt_type *type, const member_reference *reference)
{
    const image *img = image_of(type);
    row_range rows = image_list(img, COLUMN_TYPE_DEF_FIELDS, token_row(type->token));
    for (uint32_t position = rows.first; position < rows.end; position++) {
        uint32_t row = image_listed_row(img, COLUMN_TYPE_DEF_FIELDS, position);
        if (is_same_text(image_string(img, COLUMN_FIELD_NAME, row), reference->name) &&
            loader_signatures_match(reference->signature, loader_open_signature(type->assembly, COLUMN_FIELD_SIGNATURE,
                                                                                row, (rt_context){.type = type})))
            return token_make(TABLE_FIELD, row);
    }
    return 0;
}

static md_token find_declared_member(rt_type *type, const member_reference *reference)
{
    if (!type_state(type)->template)
        return 0;
    if (reference->is_field)
        return find_declared_field(type, reference);
    int64_t index = loader_find_declared_method(type, reference->name, reference->signature, 0);
    return index == NO_METHOD ? 0 : token_make(TABLE_METHOD_DEF, loader_method_row_at(type, (uint32_t)index));
}

static void print_type_token(buffer *out, const image *img, md_token token)
{
    bool is_reference = token_table(token) == TABLE_TYPE_REF;
    const char *name_space =
        image_string(img, is_reference ? COLUMN_TYPE_REF_NAMESPACE : COLUMN_TYPE_DEF_NAMESPACE, token_row(token));
    buffer_printf(out, "%s%s%s", name_space, *name_space ? "." : "", loader_type_token_name(img, token));
}

static void print_spelled_type(buffer *out, signature_reader *reader);

static void print_spelled_list(buffer *out, signature_reader *reader, uint32_t count, const char *separator)
{
    for (uint32_t i = 0; i < count && !reader->bytes.failed; i++) {
        loader_accept_element(&reader->bytes, ELEMENT_SENTINEL);
        buffer_add_text(out, i ? separator : "");
        print_spelled_type(out, reader);
    }
}

/* Prints a type from the names in the signature without loading it, since a missing member's types are often missing
 * too. */
static void print_spelled_type(buffer *out, signature_reader *reader)
{
    rt_world *world = reader->assembly->world;
    cursor *bytes = &reader->bytes;
    loader_skip_modifiers(bytes);
    if (!loader_enter_nesting(world))
        return;
    if (loader_accept_element(bytes, ELEMENT_CLASS) || loader_accept_element(bytes, ELEMENT_VALUETYPE)) {
        print_type_token(out, reader->assembly->image, cursor_type_token(bytes));
    } else if (loader_accept_element(bytes, ELEMENT_MVAR)) {
        buffer_printf(out, "!!%u", cursor_compressed(bytes));
    } else if (loader_accept_element(bytes, ELEMENT_GENERICINST)) {
        print_spelled_type(out, reader);
        buffer_add_u8(out, '<');
        print_spelled_list(out, reader, cursor_compressed(bytes), ",");
        buffer_add_u8(out, '>');
    } else if (cursor_peek(bytes) == ELEMENT_BYREF || cursor_peek(bytes) == ELEMENT_SZARRAY) {
        const char *suffix = cursor_u8(bytes) == ELEMENT_BYREF ? "&" : "[]";
        print_spelled_type(out, reader);
        buffer_add_text(out, suffix);
    } else {
        const rt_type *type = loader_read_type_or_skip(reader);
        buffer_add_text(out, type ? rt_type_name(type).text : "?");
    }
    loader_leave_nesting(world);
}

static void print_wanted_member(buffer *out, const rt_type *owner, member_reference reference)
{
    signature_reader *reader = &reference.signature;
    signature_head head = {0};
    if (reference.is_field)
        cursor_u8(&reader->bytes);
    else
        head = signature_read_head(&reader->bytes);
    if (head.header & SIGNATURE_HAS_THIS)
        buffer_add_text(out, "instance ");

    print_spelled_type(out, reader);
    buffer_printf(out, " %s::%s", rt_type_name(owner).text, reference.name);
    if (reference.is_field)
        return;
    buffer_add_u8(out, '(');
    print_spelled_list(out, reader, head.param_count, ", ");
    buffer_add_u8(out, ')');
}

static void report_missing_member(const rt_type *owner, const member_reference *reference)
{
    buffer wanted = {0};
    print_wanted_member(&wanted, owner, *reference);
    rt_fail(reference->is_field ? RT_MISSING_FIELD : RT_MISSING_METHOD, "there is no %s %s in the assembly %s (%s)",
            reference->is_field ? "field" : "method", buffer_text(&wanted), owner->assembly->name,
            assembly_state(owner->assembly)->label);
    buffer_free(&wanted);
}

/* Searches the definition, in whose terms the signature is written, and then its ancestors. */
static bool bind_member(rt_type *named, member_reference reference, member_binding *binding)
{
    rt_type *definition = rt_definition_of(named), *owner = reference.signature.context.type = definition;
    for (uint16_t generations_up = 0; owner; generations_up++, owner = owner->parent) {
        loader_begin_matching(world_of(named));
        md_token token = find_declared_member(owner, &reference);
        if (!token && !loader_end_matching(world_of(named)))
            return false;
        if (token) {
            *binding = (member_binding){.token = token, .generations_up = generations_up};
            return true;
        }
        if (!rt_load_parent(owner))
            return false;
        if (is_same_text(reference.name, ".ctor"))
            break;
    }
    if (!reference.is_field && loader_bind_without_modifiers(definition, reference.name, reference.signature, binding))
        return true;
    report_missing_member(named, &reference);
    return false;
}

static rt_method *find_array_method(rt_type *array, member_reference reference)
{
    uint32_t parameter_count = signature_read_head(&reference.signature.bytes).param_count;
    for (uint32_t i = 0; i < rt_method_count(array); i++) {
        rt_method *method = rt_method_at(array, i);
        if (is_same_text(method->name, reference.name) && rt_parameter_count(method) == parameter_count)
            return method;
    }
    return NULL;
}

static bool resolve_in_type(rt_type *owner, member_reference reference, member_binding *binding, rt_member *member)
{
    if (is_array(owner) && !reference.is_field) {
        member->method = find_array_method(owner, reference);
        if (member->method)
            return rt_load_layout(owner);
    }
    if (!binding->token && !bind_member(owner, reference, binding))
        return false;
    if (binding->generations_up && !rt_load_parent(owner))
        return false;
    for (uint32_t i = 0; i < binding->generations_up; i++)
        owner = owner->parent;
    if (reference.is_field)
        member->field = rt_field_in(owner, binding->token);
    else
        member->method = rt_method_in(owner, binding->token);
    return member->field || member->method;
}

/* Whether the token means the same definition in every context. A bare generic parameter does not. */
static bool has_fixed_definition(const image *img, md_token type)
{
    if (token_table(type) != TABLE_TYPE_SPEC)
        return true;
    cursor spelling = cursor_over(image_blob(img, COLUMN_TYPE_SPEC_SIGNATURE, token_row(type)));
    return loader_accept_element(&spelling, ELEMENT_GENERICINST) && cursor_u8(&spelling) &&
           token_table(cursor_type_token(&spelling)) != TABLE_TYPE_SPEC;
}

static rt_type *global_type_of(rt_assembly *assembly, md_token module_reference)
{
    rt_assembly *module = loader_module_from_token(assembly, module_reference);
    return module ? loader_type_from_definition(module, GLOBAL_TYPE_ROW) : NULL;
}

static bool resolve_reference(rt_assembly *assembly, uint32_t row, rt_context context, rt_member *member)
{
    const image *img = assembly->image;
    md_token parent = image_token(img, COLUMN_MEMBER_REF_PARENT, row);
    if (token_table(parent) == TABLE_METHOD_DEF) {
        member->method = rt_method_from_token(assembly, parent, context);
        return member->method != NULL;
    }
    rt_type *owner = token_table(parent) == TABLE_MODULE_REF ? global_type_of(assembly, parent)
                                                             : rt_type_from_token(assembly, parent, context);
    if (!owner)
        return false;

    member_reference reference = {
        .name = image_string(img, COLUMN_MEMBER_REF_NAME, row),
        .signature = loader_open_signature(assembly, COLUMN_MEMBER_REF_SIGNATURE, row, (rt_context){0}),
    };
    reference.is_field = cursor_peek(&reference.signature.bytes) == SIGNATURE_FIELD;
    member_binding passing = {0};
    member_binding *kept = &assembly_state(assembly)->member_references[row];
    return resolve_in_type(owner, reference, has_fixed_definition(img, parent) ? kept : &passing, member);
}

static bool resolve_instance(rt_assembly *assembly, uint32_t row, rt_context context, rt_member *member)
{
    md_token generic = image_token(assembly->image, COLUMN_METHOD_SPEC_METHOD, row);
    member->method = rt_method_from_token(assembly, generic, context);
    if (!member->method)
        return false;
    signature_reader reader = loader_open_signature(assembly, COLUMN_METHOD_SPEC_INSTANTIATION, row, context);
    cursor_u8(&reader.bytes);
    return loader_read_instantiation(&reader, member);
}

static rt_type *list_owner(rt_assembly *assembly, column_id list, md_token member)
{
    return loader_type_from_definition(assembly, image_list_owner(assembly->image, list, token_row(member)));
}

bool rt_member_from_token(rt_assembly *assembly, uint32_t token, rt_context context, rt_member *member)
{
    RT_LOCK_SCOPE(assembly->world);
    *member = (rt_member){0};
    if (!expect_token(assembly, token, true, "row"))
        return false;
    switch (token_table(token)) {
    case TABLE_FIELD: {
        rt_type *owner = list_owner(assembly, COLUMN_TYPE_DEF_FIELDS, token);
        member->field = owner ? rt_field_in(owner, token) : NULL;
        return member->field != NULL;
    }
    case TABLE_METHOD_DEF: {
        rt_type *owner = list_owner(assembly, COLUMN_TYPE_DEF_METHODS, token);
        member->method = owner ? rt_method_in(owner, token) : NULL;
        return member->method != NULL;
    }
    case TABLE_MEMBER_REF:
        return resolve_reference(assembly, token_row(token), context, member);
    case TABLE_METHOD_SPEC:
        return resolve_instance(assembly, token_row(token), context, member);
    default:
        member->type = rt_type_from_token(assembly, token, context);
        return member->type != NULL;
    }
}

rt_method *rt_method_from_token(rt_assembly *assembly, uint32_t token, rt_context context)
{
    rt_member member;
    bool is_found = rt_member_from_token(assembly, token, context, &member);
    return is_found && expect_token(assembly, token, member.method != NULL, "method") ? member.method : NULL;
}
