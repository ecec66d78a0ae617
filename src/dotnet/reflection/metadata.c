/* MetadataImport: CoreLib's view of a module's tables. Its scope is the rt_assembly. */
#include "abi/marshalled.h"
#include "dotnet/loading/objects.h"
#include "dotnet/reflection/reflection.h"

/* An HRESULT, of which CoreLib reads only the sign. */
typedef enum lookup_status { FOUND = 0, NOT_FOUND = -1 } lookup_status;

/* System.Reflection.ConstArray. */
typedef struct const_array {
    uint32_t size_bytes;
    const uint8_t *bytes;
} const_array;

static lookup_status status_of(const rt_assembly *module, md_token token, table_id table)
{
    return token_table(token) == table && image_has_token(module->image, token) ? FOUND : NOT_FOUND;
}

static uint32_t cell_of(const rt_assembly *module, column_id column, md_token token)
{
    return image_cell(module->image, column, token_row(token));
}

static const char *string_of(const rt_assembly *module, column_id column, md_token token)
{
    return image_string(module->image, column, token_row(token));
}

static const_array blob_of(const rt_assembly *module, column_id column, md_token token)
{
    byte_span blob = image_blob(module->image, column, token_row(token));
    return (const_array){blob.size, blob.bytes};
}

static bool is_valid_token(const rt_assembly *module, md_token token)
{
    if (token_table(token) == TABLE_USER_STRING)
        return token_row(token) && image_user_string(module->image, token).bytes;
    return image_has_token(module->image, token);
}

static lookup_status get_name(const rt_assembly *module, md_token token, const char **name)
{
    static const column_id columns[] = {
        [TABLE_MODULE] = COLUMN_MODULE_NAME,     [TABLE_TYPE_DEF] = COLUMN_TYPE_DEF_NAME,
        [TABLE_FIELD] = COLUMN_FIELD_NAME,       [TABLE_METHOD_DEF] = COLUMN_METHOD_DEF_NAME,
        [TABLE_PARAM] = COLUMN_PARAM_NAME,       [TABLE_EVENT] = COLUMN_EVENT_NAME,
        [TABLE_PROPERTY] = COLUMN_PROPERTY_NAME,
    };
    table_id table = token_table(token);
    if (table >= COUNT_OF(columns) || !columns[table])
        return NOT_FOUND;
    *name = string_of(module, columns[table], token);
    return status_of(module, token, table);
}

static lookup_status get_namespace(const rt_assembly *module, md_token type, const char **name_space)
{
    *name_space = string_of(module, COLUMN_TYPE_DEF_NAMESPACE, type);
    return status_of(module, type, TABLE_TYPE_DEF);
}

static md_token list_owner(const image *img, table_id table, column_id list, md_token member)
{
    return token_make(table, image_list_owner(img, list, token_row(member)));
}

static md_token parent_of(const image *img, md_token token)
{
    uint32_t row = token_row(token);
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
        row = image_find(img, COLUMN_NESTED_CLASS_NESTED, token);
        return token_make(TABLE_TYPE_DEF, image_cell(img, COLUMN_NESTED_CLASS_ENCLOSING, row));
    case TABLE_FIELD:
        return list_owner(img, TABLE_TYPE_DEF, COLUMN_TYPE_DEF_FIELDS, token);
    case TABLE_METHOD_DEF:
        return list_owner(img, TABLE_TYPE_DEF, COLUMN_TYPE_DEF_METHODS, token);
    case TABLE_PARAM:
        return list_owner(img, TABLE_METHOD_DEF, COLUMN_METHOD_DEF_PARAMS, token);
    case TABLE_EVENT:
        return image_token(img, COLUMN_EVENT_MAP_PARENT, image_list_owner(img, COLUMN_EVENT_MAP_EVENTS, row));
    case TABLE_PROPERTY:
        return image_token(img, COLUMN_PROPERTY_MAP_PARENT, image_list_owner(img, COLUMN_PROPERTY_MAP_PROPERTIES, row));
    case TABLE_MEMBER_REF:
        return image_token(img, COLUMN_MEMBER_REF_PARENT, row);
    case TABLE_METHOD_SPEC:
        return image_token(img, COLUMN_METHOD_SPEC_METHOD, row);
    case TABLE_GENERIC_PARAM:
        return image_token(img, COLUMN_GENERIC_PARAM_OWNER, row);
    case TABLE_CUSTOM_ATTRIBUTE:
        return image_token(img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, row);
    default:
        return 0;
    }
}

static lookup_status get_parent(const rt_assembly *module, md_token token, md_token *parent)
{
    *parent = parent_of(module->image, token);
    return status_of(module, token, token_table(token));
}

/* Rows. */

static lookup_status get_event(const rt_assembly *module, md_token event, const char **name, uint32_t *flags)
{
    *name = string_of(module, COLUMN_EVENT_NAME, event);
    *flags = cell_of(module, COLUMN_EVENT_FLAGS, event);
    return status_of(module, event, TABLE_EVENT);
}

static lookup_status get_property(const rt_assembly *module, md_token property, const char **name, uint32_t *flags,
                                  const_array *signature)
{
    *name = string_of(module, COLUMN_PROPERTY_NAME, property);
    *flags = cell_of(module, COLUMN_PROPERTY_FLAGS, property);
    *signature = blob_of(module, COLUMN_PROPERTY_SIGNATURE, property);
    return status_of(module, property, TABLE_PROPERTY);
}

static lookup_status get_field_flags(const rt_assembly *module, md_token field, uint32_t *flags)
{
    *flags = cell_of(module, COLUMN_FIELD_FLAGS, field);
    return status_of(module, field, TABLE_FIELD);
}

static lookup_status get_parameter(const rt_assembly *module, md_token parameter, uint32_t *sequence, uint32_t *flags)
{
    *sequence = cell_of(module, COLUMN_PARAM_SEQUENCE, parameter);
    *flags = cell_of(module, COLUMN_PARAM_FLAGS, parameter);
    return status_of(module, parameter, TABLE_PARAM);
}

static lookup_status get_generic_flags(const rt_assembly *module, md_token parameter, uint32_t *flags)
{
    *flags = cell_of(module, COLUMN_GENERIC_PARAM_FLAGS, parameter);
    return status_of(module, parameter, TABLE_GENERIC_PARAM);
}

static lookup_status get_version_id(const rt_assembly *module, uint8_t guid[GUID_BYTES])
{
    byte_span id = image_guid(module->image, COLUMN_MODULE_MVID, 1);
    if (id.size)
        memcpy(guid, id.bytes, GUID_BYTES);
    else
        memset(guid, 0, GUID_BYTES);
    return FOUND;
}

static lookup_status get_signature(const rt_assembly *module, md_token token, const_array *signature)
{
    static const column_id columns[] = {
        [TABLE_FIELD] = COLUMN_FIELD_SIGNATURE,           [TABLE_METHOD_DEF] = COLUMN_METHOD_DEF_SIGNATURE,
        [TABLE_MEMBER_REF] = COLUMN_MEMBER_REF_SIGNATURE, [TABLE_STANDALONE_SIG] = COLUMN_STANDALONE_SIG_SIGNATURE,
        [TABLE_TYPE_SPEC] = COLUMN_TYPE_SPEC_SIGNATURE,
    };
    table_id table = token_table(token);
    if (table >= COUNT_OF(columns) || !columns[table])
        return NOT_FOUND;
    *signature = blob_of(module, columns[table], token);
    return status_of(module, token, table);
}

static lookup_status get_attribute(const rt_assembly *module, md_token attribute, md_token *constructor,
                                   const_array *value)
{
    *constructor = image_token(module->image, COLUMN_CUSTOM_ATTRIBUTE_CONSTRUCTOR, token_row(attribute));
    *value = blob_of(module, COLUMN_CUSTOM_ATTRIBUTE_VALUE, attribute);
    return status_of(module, attribute, TABLE_CUSTOM_ATTRIBUTE);
}

static lookup_status get_class_layout(const rt_assembly *module, md_token type, uint32_t *packing, uint32_t *size_bytes)
{
    uint32_t row = image_find(module->image, COLUMN_CLASS_LAYOUT_PARENT, type);
    *packing = image_cell(module->image, COLUMN_CLASS_LAYOUT_PACKING_SIZE, row);
    *size_bytes = image_cell(module->image, COLUMN_CLASS_LAYOUT_CLASS_SIZE, row);
    return FOUND;
}

static lookup_status get_field_offset(const rt_assembly *module, UNUSED md_token type, md_token field, uint32_t *offset,
                                      bool *is_found)
{
    uint32_t row = image_find(module->image, COLUMN_FIELD_LAYOUT_FIELD, field);
    *offset = image_cell(module->image, COLUMN_FIELD_LAYOUT_OFFSET, row);
    *is_found = row != 0;
    return FOUND;
}

static lookup_status get_import(const rt_assembly *module, md_token method, uint32_t *flags, const char **entry,
                                const char **library)
{
    const image *img = module->image;
    uint32_t row = image_find(img, COLUMN_IMPL_MAP_MEMBER, method);
    *flags = image_cell(img, COLUMN_IMPL_MAP_FLAGS, row);
    *entry = image_string(img, COLUMN_IMPL_MAP_IMPORT_NAME, row);
    *library = image_string(img, COLUMN_MODULE_REF_NAME, image_cell(img, COLUMN_IMPL_MAP_SCOPE, row));
    return row ? FOUND : NOT_FOUND;
}

static lookup_status get_constant(const rt_assembly *module, md_token owner, uint64_t *bits, const uint8_t **chars,
                                  uint32_t *length, uint32_t *element)
{
    const image *img = module->image;
    uint32_t row = image_find(img, COLUMN_CONSTANT_PARENT, owner);
    cursor value = cursor_over(image_blob(img, COLUMN_CONSTANT_VALUE, row));
    *element = row ? (uint8_t)image_cell(img, COLUMN_CONSTANT_TYPE, row) : ELEMENT_VOID;
    bool is_string = *element == ELEMENT_STRING;
    *chars = is_string ? value.at : NULL;
    *length = is_string ? value.left / 2 : value.left;
    *bits = is_string ? 0 : cursor_number(&value, value.left < sizeof *bits ? value.left : sizeof *bits);
    return FOUND;
}

static lookup_status get_user_string(const rt_assembly *module, md_token token, const uint8_t **chars, uint32_t *length)
{
    byte_span utf16 = image_user_string(module->image, token);
    *chars = utf16.bytes;
    *length = utf16.size / 2;
    return utf16.bytes ? FOUND : NOT_FOUND;
}

/* Marshalling descriptors (II.23.4). */

static lookup_status get_marshalling(const rt_assembly *module, md_token owner, const_array *descriptor)
{
    *descriptor = blob_of(module, COLUMN_FIELD_MARSHAL_NATIVE_TYPE,
                          image_find(module->image, COLUMN_FIELD_MARSHAL_PARENT, owner));
    return FOUND;
}

static uint32_t optional_number(cursor *bytes)
{
    return bytes->left ? cursor_compressed(bytes) : 0;
}

static void read_text(cursor *bytes, const uint8_t **text, uint32_t *size_bytes)
{
    byte_span span = cursor_counted(bytes);
    *text = span.bytes;
    *size_bytes = span.size;
}

/* The results come zeroed. Those that describe COM types stay so, as they do on .NET outside Windows. */
static qcall_bool parse_marshalling(const uint8_t *descriptor, uint32_t size_bytes, uint32_t *native_type,
                                    UNUSED uint32_t *safe_array_type, UNUSED const uint8_t **safe_array_class,
                                    UNUSED uint32_t *safe_array_class_bytes, uint32_t *element, uint32_t *counter,
                                    uint32_t *count, const uint8_t **marshaler, uint32_t *marshaler_bytes,
                                    const uint8_t **cookie, uint32_t *cookie_bytes)
{
    cursor bytes = cursor_over((byte_span){descriptor, size_bytes});
    *native_type = cursor_u8(&bytes);
    switch (*native_type) {
    case ABI_NATIVE_INLINE_STRING:
        *count = cursor_compressed(&bytes);
        break;
    case ABI_NATIVE_INLINE_ARRAY:
        *count = optional_number(&bytes);
        *element = optional_number(&bytes);
        break;
    case ABI_NATIVE_ARRAY:
        *element = optional_number(&bytes);
        *counter = optional_number(&bytes);
        *count = optional_number(&bytes);
        break;
    case ABI_NATIVE_CUSTOM:
        cursor_counted(&bytes); /* a GUID */
        cursor_counted(&bytes); /* the name of a native type */
        read_text(&bytes, marshaler, marshaler_bytes);
        read_text(&bytes, cookie, cookie_bytes);
        break;
    default:
        break;
    }
    return !bytes.failed;
}

/* Lists. */

/* Counts the numbers that it is given, and keeps those that fit. */
typedef struct number_list {
    uint32_t *items;
    uint32_t capacity, count;
} number_list;

static void add_number(number_list *list, uint32_t number)
{
    if (list->count < list->capacity)
        list->items[list->count] = number;
    list->count++;
}

static void add_nested_types(number_list *list, const image *img, md_token enclosing)
{
    for (uint32_t row = 1, count = image_row_count(img, TABLE_NESTED_CLASS); row <= count; row++)
        if (image_cell(img, COLUMN_NESTED_CLASS_ENCLOSING, row) == token_row(enclosing))
            add_number(list, image_token(img, COLUMN_NESTED_CLASS_NESTED, row));
}

/* Each accessor's token is followed by its role. */
static void add_accessors(number_list *list, const image *img, md_token member)
{
    row_range rows = image_find_all(img, COLUMN_METHOD_SEMANTICS_ASSOCIATION, member);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        add_number(list, image_token(img, COLUMN_METHOD_SEMANTICS_METHOD, row));
        add_number(list, image_cell(img, COLUMN_METHOD_SEMANTICS_KIND, row));
    }
}

static row_range mapped_rows(const image *img, column_id parent, column_id list, md_token type)
{
    uint32_t map = image_find(img, parent, type);
    return map ? image_list(img, list, map) : (row_range){0};
}

static row_range child_rows(const image *img, table_id table, md_token parent)
{
    if (!image_has_token(img, parent))
        return (row_range){0};
    switch (table) {
    case TABLE_FIELD:
        return image_list(img, COLUMN_TYPE_DEF_FIELDS, token_row(parent));
    case TABLE_PARAM:
        return image_list(img, COLUMN_METHOD_DEF_PARAMS, token_row(parent));
    case TABLE_EVENT:
        return mapped_rows(img, COLUMN_EVENT_MAP_PARENT, COLUMN_EVENT_MAP_EVENTS, parent);
    case TABLE_PROPERTY:
        return mapped_rows(img, COLUMN_PROPERTY_MAP_PARENT, COLUMN_PROPERTY_MAP_PROPERTIES, parent);
    case TABLE_CUSTOM_ATTRIBUTE:
        return image_find_all(img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, parent);
    default:
        vm_throw_new("System.NotSupportedException", "ilk does not list the rows of table 0x%02x", table);
    }
}

/* The members that a list gives are reached through image_listed_row. */
static uint32_t child_row(const image *img, table_id table, uint32_t position)
{
    static const column_id lists[] = {[TABLE_FIELD] = COLUMN_TYPE_DEF_FIELDS,
                                      [TABLE_PARAM] = COLUMN_METHOD_DEF_PARAMS,
                                      [TABLE_EVENT] = COLUMN_EVENT_MAP_EVENTS,
                                      [TABLE_PROPERTY] = COLUMN_PROPERTY_MAP_PROPERTIES};
    return table == TABLE_CUSTOM_ATTRIBUTE ? position : image_listed_row(img, lists[table], position);
}

static void add_children(number_list *list, const image *img, table_id table, md_token parent)
{
    if (table == TABLE_TYPE_DEF) {
        add_nested_types(list, img, parent);
    } else if (table == TABLE_METHOD_DEF) {
        add_accessors(list, img, parent);
    } else if (table == TABLE_EXPORTED_TYPE) {
        for (uint32_t row = 1; row <= image_row_count(img, table); row++)
            add_number(list, token_make(table, row));
    } else {
        row_range rows = child_rows(img, table, parent);
        for (uint32_t position = rows.first; position < rows.end; position++)
            add_number(list, token_make(table, child_row(img, table, position)));
    }
}

/* `count` holds the capacity of `few`. If they do not fit there, the tokens go to a new array. */
static void list_children(const rt_assembly *module, md_token kind, md_token parent, uint32_t *count, uint32_t *few,
                          rt_array **many)
{
    number_list list = {.capacity = *count};
    list.items = few;
    add_children(&list, module->image, token_table(kind), parent);
    *count = list.count;
    if (list.count <= list.capacity)
        return;
    *many = vm_new_szarray_of(rt_primitive(vm_world, RT_I4), list.count);
    list = (number_list){.items = (uint32_t *)(*many)->data, .capacity = list.count};
    add_children(&list, module->image, token_table(kind), parent);
}

const native dotnet_metadata_import_natives[] = {
    CLASS("System.Reflection.MetadataImport"),
    INTERNAL_CALL("GetMetadataImport", dotnet_module_in),
    INTERNAL_CALL("IsValidToken", is_valid_token),
    INTERNAL_CALL("GetName", get_name),
    INTERNAL_CALL("GetNamespace", get_namespace),
    INTERNAL_CALL("GetParentToken", get_parent),
    INTERNAL_CALL("GetEventProps", get_event),
    INTERNAL_CALL("GetPropertyProps", get_property),
    INTERNAL_CALL("GetFieldDefProps", get_field_flags),
    INTERNAL_CALL("GetParamDefProps", get_parameter),
    INTERNAL_CALL("GetGenericParamProps", get_generic_flags),
    INTERNAL_CALL("GetScopeProps", get_version_id),
    INTERNAL_CALL("GetSigOfMethodDef", get_signature),
    INTERNAL_CALL("GetSigOfFieldDef", get_signature),
    INTERNAL_CALL("GetSignatureFromToken", get_signature),
    INTERNAL_CALL("GetMemberRefProps", get_signature),
    INTERNAL_CALL("GetCustomAttributeProps", get_attribute),
    INTERNAL_CALL("GetClassLayout", get_class_layout),
    INTERNAL_CALL("GetFieldOffset", get_field_offset),
    INTERNAL_CALL("GetPInvokeMap", get_import),
    INTERNAL_CALL("GetDefaultValue", get_constant),
    INTERNAL_CALL("GetUserString", get_user_string),
    INTERNAL_CALL("GetFieldMarshal", get_marshalling),

    QCALL("MetadataImport_GetMarshalAs", parse_marshalling),
    QCALL("MetadataImport_Enum", list_children),
    END_OF_NATIVES,
};
