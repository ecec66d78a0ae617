/* The QCalls with which TypeBuilder and its members' builders define rows. CoreLib has checked their arguments. */
#include "dotnet/emit/rows.h"
#include "dotnet/natives.h"
#include "format/body.h"

/* The global type's builder has a token with no row. */
static uint32_t type_row(md_token type)
{
    return token_row(type) ? token_row(type) : 1;
}

static uint32_t add_blob(image *img, const uint8_t *bytes, uint32_t size_bytes)
{
    return image_add_blob(img, (byte_span){bytes, size_bytes});
}

/* To .NET's metadata writer, this stands for a number that is not given. */
static const uint32_t NOT_GIVEN = UINT32_MAX;

static uint32_t given_flags(uint32_t flags, uint32_t unreserved)
{
    return flags == NOT_GIVEN ? 0 : flags & unreserved;
}

/* Types. */

static void add_interface(rt_assembly *module, md_token type, md_token interface)
{
    RT_GROWTH_SCOPE(img, module);
    image_intern_row(img, TABLE_INTERFACE_IMPL, CELLS(type, interface));
}

/* `interfaces` is NULL, or ends with 0. */
static md_token define_type(rt_assembly *module, const uint16_t *full_name, md_token parent, uint32_t flags,
                            md_token enclosing, const md_token *interfaces)
{
    const char *text = text_of_utf16(full_name);
    RT_GROWTH_SCOPE(img, module);
    type_name_cells name = dotnet_add_type_name(img, text);
    flags &= ~(uint32_t)(TYPE_ATTR_RT_SPECIAL_NAME | TYPE_ATTR_HAS_SECURITY);
    md_token type = image_add_row(img, TABLE_TYPE_DEF, CELLS(flags, name.name, name.name_space, parent, 0, 0));
    if (token_row(enclosing))
        image_add_row(img, TABLE_NESTED_CLASS, CELLS(type, enclosing));
    for (; interfaces && *interfaces; interfaces++)
        add_interface(module, type, *interfaces);
    return type;
}

static void set_parent(rt_assembly *module, md_token type, md_token parent)
{
    RT_GROWTH_SCOPE(img, module);
    image_set_cell(img, COLUMN_TYPE_DEF_EXTENDS, token_row(type), parent);
}

static void set_class_layout(rt_assembly *module, md_token type, uint32_t packing_bytes, uint32_t size_bytes)
{
    RT_GROWTH_SCOPE(img, module);
    dotnet_set_keyed_row(img, COLUMN_CLASS_LAYOUT_PARENT, CELLS(packing_bytes, size_bytes, type));
}

/* An owner's parameters are defined in order. `constraints` ends with 0. */
static md_token define_generic_parameter(rt_assembly *module, const uint16_t *name, md_token owner, uint32_t flags,
                                         uint32_t position, const md_token *constraints)
{
    const char *text = text_of_utf16(name);
    RT_GROWTH_SCOPE(img, module);
    md_token parameter =
        image_add_row(img, TABLE_GENERIC_PARAM, CELLS(position, flags, owner, dotnet_add_text(img, text)));
    for (; constraints && *constraints; constraints++)
        image_add_row(img, TABLE_GENERIC_CONSTRAINT, CELLS(parameter, *constraints));
    return parameter;
}

/* Fields. */

static md_token define_field(rt_assembly *module, md_token type, const uint16_t *name, const uint8_t *signature,
                             uint32_t signature_bytes, uint32_t flags)
{
    const char *text = text_of_utf16(name);
    if (strcmp(text, "value__") == 0)
        flags |= FIELD_ATTR_SPECIAL_NAME | FIELD_ATTR_RT_SPECIAL_NAME;
    RT_GROWTH_SCOPE(img, module);
    return image_add_member(img, COLUMN_TYPE_DEF_FIELDS, type_row(type),
                            CELLS(flags, dotnet_add_text(img, text), add_blob(img, signature, signature_bytes)));
}

static void set_field_offset(rt_assembly *module, md_token field, uint32_t offset)
{
    if (offset == NOT_GIVEN)
        vm_throw_new("System.ArgumentException", "A field's offset cannot be -1.");
    RT_GROWTH_SCOPE(img, module);
    dotnet_set_keyed_row(img, COLUMN_FIELD_LAYOUT_FIELD, CELLS(offset, field));
}

static void set_field_data(rt_assembly *module, md_token field, const uint8_t *bytes, uint32_t size_bytes)
{
    RT_GROWTH_SCOPE(img, module);
    dotnet_set_keyed_row(img, COLUMN_FIELD_RVA_FIELD,
                         CELLS(image_add_data(img, (byte_span){bytes, size_bytes}), field));
    dotnet_change_flags(img, COLUMN_FIELD_FLAGS, field, 0, FIELD_ATTR_HAS_RVA);
}

static void set_constant(rt_assembly *module, md_token owner, element_type element, const uint8_t *value)
{
    static const uint8_t null_reference[sizeof(uint32_t)];
    byte_span bytes = {value, element_fixed_size(element)};
    if (element == ELEMENT_STRING)
        bytes.size = (uint32_t)length_of_utf16((const uint16_t *)value) * sizeof(uint16_t);
    else if (element == ELEMENT_CLASS)
        bytes = (byte_span){null_reference, sizeof null_reference};

    RT_GROWTH_SCOPE(img, module);
    dotnet_set_keyed_row(img, COLUMN_CONSTANT_PARENT, CELLS(element, owner, image_add_blob(img, bytes)));
    if (token_table(owner) == TABLE_FIELD)
        dotnet_change_flags(img, COLUMN_FIELD_FLAGS, owner, 0, FIELD_ATTR_HAS_DEFAULT);
    else if (token_table(owner) == TABLE_PARAM)
        dotnet_change_flags(img, COLUMN_PARAM_FLAGS, owner, 0, PARAM_ATTR_HAS_DEFAULT);
    else
        dotnet_change_flags(img, COLUMN_PROPERTY_FLAGS, owner, 0, PROPERTY_ATTR_HAS_DEFAULT);
}

/* Methods. */

static md_token define_method(rt_assembly *module, md_token type, const uint16_t *name, const uint8_t *signature,
                              uint32_t signature_bytes, uint32_t flags)
{
    enum { RESERVED = METHOD_ATTR_RT_SPECIAL_NAME | METHOD_ATTR_HAS_SECURITY | METHOD_ATTR_REQUIRE_SEC_OBJECT };
    const char *text = text_of_utf16(name);
    flags &= UINT16_MAX & ~(uint32_t)RESERVED;
    if (strcmp(text, ".ctor") == 0 || strcmp(text, ".cctor") == 0)
        flags |= METHOD_ATTR_SPECIAL_NAME | METHOD_ATTR_RT_SPECIAL_NAME;
    RT_GROWTH_SCOPE(img, module);
    return image_add_member(
        img, COLUMN_TYPE_DEF_METHODS, type_row(type),
        CELLS(0, 0, flags, dotnet_add_text(img, text), add_blob(img, signature, signature_bytes), 0));
}

static void set_implementation_flags(rt_assembly *module, md_token method, uint32_t flags)
{
    RT_GROWTH_SCOPE(img, module);
    image_set_cell(img, COLUMN_METHOD_DEF_IMPL_FLAGS, token_row(method), flags & UINT16_MAX);
}

static void define_override(rt_assembly *module, md_token type, md_token body, md_token declaration)
{
    RT_GROWTH_SCOPE(img, module);
    image_intern_row(img, TABLE_METHOD_IMPL, CELLS(type, body, declaration));
}

static uint32_t parameter_at(const image *img, md_token method, uint32_t sequence)
{
    row_range rows = image_list(img, COLUMN_METHOD_DEF_PARAMS, token_row(method));
    for (uint32_t position = rows.first; position < rows.end; position++) {
        uint32_t row = image_listed_row(img, COLUMN_METHOD_DEF_PARAMS, position);
        if (image_cell(img, COLUMN_PARAM_SEQUENCE, row) == sequence)
            return row;
    }
    return 0;
}

/* Defining a parameter again changes its name and flags. */
static md_token define_parameter(rt_assembly *module, md_token method, uint32_t sequence, uint32_t flags,
                                 const uint16_t *name)
{
    enum { UNRESERVED = 0x0FFF };
    const char *text = name ? text_of_utf16(name) : NULL;
    RT_GROWTH_SCOPE(img, module);
    uint32_t row = parameter_at(img, method, sequence);
    md_token parameter =
        row ? token_make(TABLE_PARAM, row)
            : image_add_member(img, COLUMN_METHOD_DEF_PARAMS, token_row(method), CELLS(0, sequence, 0));
    dotnet_change_flags(img, COLUMN_PARAM_FLAGS, parameter, UNRESERVED, flags & UNRESERVED);
    if (text)
        image_set_cell(img, COLUMN_PARAM_NAME, token_row(parameter), dotnet_add_text(img, text));
    return parameter;
}

static byte_span span_of_utf16(const uint16_t *chars)
{
    const char *text = text_of_utf16(chars);
    return (byte_span){(const uint8_t *)text, (uint32_t)strlen(text)};
}

static void set_import(rt_assembly *module, const uint16_t *library, const uint16_t *entry, md_token method,
                       uint32_t flags)
{
    byte_span library_text = span_of_utf16(library), entry_text = span_of_utf16(entry);
    RT_GROWTH_SCOPE(img, module);
    dotnet_set_import(img, method, flags, library_text, entry_text);
    image_set_cell(img, COLUMN_METHOD_DEF_IMPL_FLAGS, token_row(method), METHOD_IMPL_IL);
}

/* CoreLib's ExceptionHandler. */
typedef struct emitted_handler {
    md_token caught;
    uint32_t try_start, try_end, filter_start, handler_start, handler_end;
    clause_kind kind;
} emitted_handler;

/* Rows never move, so the list of tokens that follows these parameters needs no fixing up. */
static void set_body(rt_assembly *module, md_token method, qcall_bool zeroes_locals, const uint8_t *code,
                     uint32_t code_bytes, const uint8_t *locals, uint32_t locals_bytes, uint32_t max_stack,
                     const emitted_handler *handlers, uint32_t handler_count)
{
    if (!code_bytes)
        return;
    method_body body = {
        .code = {code, code_bytes},
        .max_stack = max_stack < UINT16_MAX ? max_stack : UINT16_MAX,
        .init_locals = zeroes_locals,
        .clause_count = handler_count,
        .clauses = new_scratch(handler_count * sizeof(exception_clause)),
    };
    for (uint32_t i = 0; i < handler_count; i++) {
        emitted_handler h = handlers[i];
        body.clauses[i] =
            (exception_clause){h.kind,          h.try_start,   h.try_end,
                               h.handler_start, h.handler_end, {h.kind == CLAUSE_FILTER ? h.filter_start : h.caught}};
    }

    RT_GROWTH_SCOPE(img, module);
    if (locals_bytes > 1 && locals[1] != 0) /* the count follows the first byte */
        body.locals = image_intern_row(img, TABLE_STANDALONE_SIG, CELLS(add_blob(img, locals, locals_bytes)));
    buffer encoded = {0};
    method_body_encode(&encoded, &body);
    image_set_cell(img, COLUMN_METHOD_DEF_RVA, token_row(method), image_add_data(img, buffer_span(&encoded, 0)));
    buffer_free(&encoded);
}

/* Properties and events. */

static md_token define_property(rt_assembly *module, md_token type, const uint16_t *name, uint32_t flags,
                                const uint8_t *signature, uint32_t signature_bytes)
{
    enum { UNRESERVED = 0x0BFF };
    const char *text = text_of_utf16(name);
    RT_GROWTH_SCOPE(img, module);
    md_token map = image_intern_row(img, TABLE_PROPERTY_MAP, CELLS(type, 0));
    return image_add_member(
        img, COLUMN_PROPERTY_MAP_PROPERTIES, token_row(map),
        CELLS(given_flags(flags, UNRESERVED), dotnet_add_text(img, text), add_blob(img, signature, signature_bytes)));
}

static md_token define_event(rt_assembly *module, md_token type, const uint16_t *name, uint32_t flags,
                             md_token handler_type)
{
    enum { UNRESERVED = 0xFBFF };
    const char *text = text_of_utf16(name);
    RT_GROWTH_SCOPE(img, module);
    md_token map = image_intern_row(img, TABLE_EVENT_MAP, CELLS(type, 0));
    return image_add_member(img, COLUMN_EVENT_MAP_EVENTS, token_row(map),
                            CELLS(given_flags(flags, UNRESERVED), dotnet_add_text(img, text), handler_type));
}

static void define_accessor(rt_assembly *module, md_token association, uint32_t role, md_token method)
{
    RT_GROWTH_SCOPE(img, module);
    image_add_row(img, TABLE_METHOD_SEMANTICS, CELLS(role, method, association));
}

const native dotnet_emitted_definition_natives[] = {
    QCALL("TypeBuilder_DefineType", define_type),
    QCALL("TypeBuilder_SetParentType", set_parent),
    QCALL("TypeBuilder_AddInterfaceImpl", add_interface),
    QCALL("TypeBuilder_SetClassLayout", set_class_layout),
    QCALL("TypeBuilder_DefineGenericParam", define_generic_parameter),
    QCALL("TypeBuilder_DefineField", define_field),
    QCALL("TypeBuilder_SetFieldLayoutOffset", set_field_offset),
    QCALL("ModuleBuilder_SetFieldRVAContent", set_field_data),
    QCALL("TypeBuilder_SetConstantValue", set_constant),
    QCALL("TypeBuilder_DefineMethod", define_method),
    QCALL("TypeBuilder_SetMethodImpl", set_implementation_flags),
    QCALL("TypeBuilder_DefineMethodImpl", define_override),
    QCALL("TypeBuilder_SetParamInfo", define_parameter),
    QCALL("TypeBuilder_SetPInvokeData", set_import),
    QCALL("TypeBuilder_SetMethodIL", set_body),
    QCALL("TypeBuilder_DefineProperty", define_property),
    QCALL("TypeBuilder_DefineEvent", define_event),
    QCALL("TypeBuilder_DefineMethodSemantics", define_accessor),
    END_OF_NATIVES,
};
