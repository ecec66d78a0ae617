/* SetCustomAttribute. A pseudo-attribute (II.21.2.1) sets flags or adds rows elsewhere, and is not stored itself. */
#include "dotnet/emit/rows.h"
#include "dotnet/natives.h"
#include "format/keywords.h"

#include <ctype.h>

#define INTEROP "System.Runtime.InteropServices"
#define COMPILER "System.Runtime.CompilerServices"

/* An attribute that is being applied. */
typedef struct application {
    image *img;
    md_token target;
    element_type argument_type; /* of the constructor's one parameter; ELEMENT_END if it has none */
    cursor blob;
} application;

/* An argument of a pseudo-attribute is a number, a string, or a type's name. */
typedef struct argument {
    bool is_given;
    int32_t number;
    byte_span text;
} argument;

static argument read_argument(cursor *blob, element_type type)
{
    enum { NULL_STRING = 0xFF };
    argument read = {.is_given = true};
    if (type == ELEMENT_STRING || type == ELEMENT_SYSTEM_TYPE) {
        if (cursor_peek(blob) == NULL_STRING)
            cursor_u8(blob);
        else
            read.text = cursor_counted(blob);
    } else if (type == ELEMENT_BOOLEAN) {
        read.number = cursor_u8(blob);
    } else if (type == ELEMENT_I2) {
        read.number = (int16_t)cursor_u16(blob);
    } else if (type != ELEMENT_END) {
        read.number = (int32_t)cursor_u32(blob);
    }
    return read;
}

/* Reads the constructor's argument into values[0], and each named one into the place that its name has in `names`. */
static bool read_arguments(application *a, const char *const *names, size_t count, argument *values)
{
    if (cursor_u16(&a->blob) != 1)
        return false;
    values[0] = read_argument(&a->blob, a->argument_type);
    for (uint32_t left = a->blob.left ? cursor_u16(&a->blob) : 0; left > 0; left--) {
        cursor_u8(&a->blob); /* a field or a property */
        element_type type = cursor_u8(&a->blob);
        if (type == ELEMENT_ENUM)
            cursor_counted(&a->blob);
        byte_span name = cursor_counted(&a->blob);
        size_t i = 1;
        while (i < count && !span_equals(name, (byte_span){(const uint8_t *)names[i], (uint32_t)strlen(names[i])}))
            i++;
        if (i >= count || values[i].is_given)
            return false;
        values[i] = read_argument(&a->blob, type);
    }
    return !a->blob.failed;
}

/* The values of CharSet. */
enum { CHAR_SET_NONE = 1, CHAR_SET_ANSI, CHAR_SET_UNICODE, CHAR_SET_AUTO };

static uint32_t switch_flags(argument setting, uint32_t on, uint32_t off)
{
    return !setting.is_given ? 0 : setting.number ? on : off;
}

static bool apply_dll_import(application *a)
{
    enum { LIBRARY, CONVENTION, CHAR_SET, ENTRY, IS_EXACT, LAST_ERROR, PRESERVES, BEST_FIT, THROWS, COUNT };
    static const char *const names[COUNT] = {"",
                                             "CallingConvention",
                                             "CharSet",
                                             "EntryPoint",
                                             "ExactSpelling",
                                             "SetLastError",
                                             "PreserveSig",
                                             "BestFitMapping",
                                             "ThrowOnUnmappableChar"};
    argument values[COUNT] = {0};
    if (!read_arguments(a, names, COUNT, values) || !values[LIBRARY].text.size)
        return false;
    uint32_t convention = (uint32_t)values[CONVENTION].number * PINVOKE_WINAPI;
    int32_t char_set = values[CHAR_SET].number;
    uint32_t flags = (convention && convention <= PINVOKE_FASTCALL ? convention : PINVOKE_WINAPI) |
                     (char_set == CHAR_SET_ANSI      ? PINVOKE_ANSI
                      : char_set == CHAR_SET_UNICODE ? PINVOKE_UNICODE
                      : char_set == CHAR_SET_AUTO    ? PINVOKE_AUTO_CHAR
                                                     : 0) |
                     switch_flags(values[IS_EXACT], PINVOKE_NO_MANGLE, 0) |
                     switch_flags(values[LAST_ERROR], PINVOKE_LAST_ERROR, 0) |
                     switch_flags(values[BEST_FIT], PINVOKE_BEST_FIT_ON, PINVOKE_BEST_FIT_OFF) |
                     switch_flags(values[THROWS], PINVOKE_CHAR_MAP_ERROR_ON, PINVOKE_CHAR_MAP_ERROR_OFF);
    dotnet_set_import(a->img, a->target, flags, values[LIBRARY].text, values[ENTRY].text);
    bool preserves = !values[PRESERVES].is_given || values[PRESERVES].number;
    dotnet_change_flags(a->img, COLUMN_METHOD_DEF_IMPL_FLAGS, a->target, METHOD_IMPL_PRESERVE_SIG,
                        preserves ? METHOD_IMPL_PRESERVE_SIG : 0);
    return true;
}

static bool apply_method_impl(application *a)
{
    enum { OPTIONS, CODE_TYPE, COUNT };
    static const char *const names[COUNT] = {"", "MethodCodeType"};
    argument values[COUNT] = {0};
    if (!read_arguments(a, names, COUNT, values) || (uint32_t)values[CODE_TYPE].number > METHOD_IMPL_CODE_TYPE_MASK ||
        values[OPTIONS].number & METHOD_IMPL_CODE_TYPE_MASK)
        return false;
    dotnet_change_flags(a->img, COLUMN_METHOD_DEF_IMPL_FLAGS, a->target, METHOD_IMPL_CODE_TYPE_MASK,
                        (uint16_t)(values[OPTIONS].number | values[CODE_TYPE].number));
    return true;
}

static bool apply_struct_layout(application *a)
{
    enum { KIND, PACK, SIZE, CHAR_SET, COUNT };
    enum { SEQUENTIAL = 0, EXPLICIT = 2, AUTO = 3, MOST_PACKING_BYTES = 128 }; /* the first three are LayoutKind */
    static const char *const names[COUNT] = {"", "Pack", "Size", "CharSet"};
    argument values[COUNT] = {0};
    if (!read_arguments(a, names, COUNT, values))
        return false;
    int32_t kind = values[KIND].number, char_set = values[CHAR_SET].number;
    uint32_t packing_bytes = (uint32_t)values[PACK].number;
    if ((kind != SEQUENTIAL && kind != EXPLICIT && kind != AUTO) || packing_bytes > MOST_PACKING_BYTES ||
        packing_bytes & (packing_bytes - 1) || values[SIZE].number < 0 ||
        (values[CHAR_SET].is_given && (char_set < CHAR_SET_ANSI || char_set > CHAR_SET_AUTO)))
        return false;

    dotnet_change_flags(a->img, COLUMN_TYPE_DEF_FLAGS, a->target, TYPE_ATTR_LAYOUT_MASK,
                        kind == SEQUENTIAL ? TYPE_ATTR_SEQUENTIAL_LAYOUT
                        : kind == EXPLICIT ? TYPE_ATTR_EXPLICIT_LAYOUT
                                           : TYPE_ATTR_AUTO_LAYOUT);
    if (values[CHAR_SET].is_given)
        dotnet_change_flags(a->img, COLUMN_TYPE_DEF_FLAGS, a->target, TYPE_ATTR_STRING_FORMAT_MASK,
                            char_set == CHAR_SET_UNICODE ? TYPE_ATTR_UNICODE
                            : char_set == CHAR_SET_AUTO  ? TYPE_ATTR_AUTO_CHAR
                                                         : TYPE_ATTR_ANSI);
    if (!values[PACK].is_given && !values[SIZE].is_given)
        return true;
    uint32_t old = image_find(a->img, COLUMN_CLASS_LAYOUT_PARENT, a->target);
    dotnet_set_keyed_row(
        a->img, COLUMN_CLASS_LAYOUT_PARENT,
        CELLS(values[PACK].is_given ? packing_bytes : image_cell(a->img, COLUMN_CLASS_LAYOUT_PACKING_SIZE, old),
              values[SIZE].is_given ? (uint32_t)values[SIZE].number
                                    : image_cell(a->img, COLUMN_CLASS_LAYOUT_CLASS_SIZE, old),
              a->target));
    return true;
}

static bool apply_field_offset(application *a)
{
    argument offset;
    if (!read_arguments(a, NULL, 1, &offset) || offset.number < 0)
        return false;
    dotnet_set_keyed_row(a->img, COLUMN_FIELD_LAYOUT_FIELD, CELLS((uint32_t)offset.number, a->target));
    return true;
}

typedef enum marshal_argument {
    MARSHAL_AS,
    MARSHAL_ELEMENT,
    MARSHAL_SAFE_ELEMENT,
    MARSHAL_SAFE_CLASS,
    MARSHAL_SIZE_PARAMETER,
    MARSHAL_SIZE,
    MARSHAL_CLASS_NAME,
    MARSHAL_CLASS,
    MARSHAL_COOKIE,
    MARSHAL_IID_PARAMETER,
    MARSHAL_ARGUMENT_COUNT
} marshal_argument;

static void add_if_given(buffer *out, argument value)
{
    if (value.is_given)
        buffer_add_compressed(out, (uint32_t)value.number);
}

/* Writes what follows the native type in a marshalling descriptor (II.23.4). */
static bool encode_marshalling(buffer *out, const argument *values, bool is_field)
{
    const argument size = values[MARSHAL_SIZE], size_parameter = values[MARSHAL_SIZE_PARAMETER];
    switch (values[MARSHAL_AS].number) {
    case NATIVE_FIXED_STRING:
        add_if_given(out, size);
        return is_field && size.is_given;
    case NATIVE_FIXED_ARRAY:
        buffer_add_compressed(out, size.is_given ? (uint32_t)size.number : 1);
        add_if_given(out, values[MARSHAL_ELEMENT]);
        return is_field && !size_parameter.is_given && !values[MARSHAL_SAFE_ELEMENT].is_given;
    case NATIVE_ARRAY:
        buffer_add_compressed(out, values[MARSHAL_ELEMENT].is_given ? (uint32_t)values[MARSHAL_ELEMENT].number
                                                                    : NATIVE_UNSPECIFIED);
        if (size.is_given || size_parameter.is_given)
            buffer_add_compressed(out, (uint32_t)size_parameter.number);
        add_if_given(out, size);
        if (size.is_given)
            buffer_add_compressed(out, size_parameter.is_given);
        return values[MARSHAL_ELEMENT].number != NATIVE_CUSTOM;
    case NATIVE_SAFE_ARRAY:
        add_if_given(out, values[MARSHAL_SAFE_ELEMENT]);
        if (values[MARSHAL_SAFE_ELEMENT].is_given && values[MARSHAL_SAFE_CLASS].is_given)
            buffer_add_counted(out, values[MARSHAL_SAFE_CLASS].text);
        return true;
    case NATIVE_CUSTOM:
        buffer_add_u16(out, 0); /* two empty strings, which nothing uses */
        buffer_add_counted(out, values[values[MARSHAL_CLASS_NAME].is_given ? MARSHAL_CLASS_NAME : MARSHAL_CLASS].text);
        buffer_add_counted(out, values[MARSHAL_COOKIE].text);
        return values[MARSHAL_CLASS_NAME].is_given || values[MARSHAL_CLASS].is_given;
    case NATIVE_IUNKNOWN:
    case NATIVE_IDISPATCH:
    case NATIVE_INTERFACE:
        add_if_given(out, values[MARSHAL_IID_PARAMETER]);
        return true;
    default:
        return true;
    }
}

static void set_marshalling(image *img, md_token target, uint32_t descriptor)
{
    dotnet_set_keyed_row(img, COLUMN_FIELD_MARSHAL_PARENT, CELLS(target, descriptor));
    if (token_table(target) == TABLE_FIELD)
        dotnet_change_flags(img, COLUMN_FIELD_FLAGS, target, 0, FIELD_ATTR_HAS_MARSHAL);
    else
        dotnet_change_flags(img, COLUMN_PARAM_FLAGS, target, 0, PARAM_ATTR_HAS_MARSHAL);
}

/* On a property it is accepted, and has no effect here: .NET applies it only to accessors' parameters that exist. */
static bool apply_marshal_as(application *a)
{
    static const char *const names[MARSHAL_ARGUMENT_COUNT] = {"",
                                                              "ArraySubType",
                                                              "SafeArraySubType",
                                                              "SafeArrayUserDefinedSubType",
                                                              "SizeParamIndex",
                                                              "SizeConst",
                                                              "MarshalType",
                                                              "MarshalTypeRef",
                                                              "MarshalCookie",
                                                              "IidParameterIndex"};
    argument values[MARSHAL_ARGUMENT_COUNT] = {0};
    if (!read_arguments(a, names, MARSHAL_ARGUMENT_COUNT, values))
        return false;
    for (size_t i = 0; i < MARSHAL_ARGUMENT_COUNT; i++)
        if ((uint32_t)values[i].number > COMPRESSED_MAX)
            return false;
    buffer descriptor = {0};
    add_if_given(&descriptor, values[MARSHAL_AS]);
    bool is_valid = encode_marshalling(&descriptor, values, token_table(a->target) == TABLE_FIELD);
    if (is_valid && token_table(a->target) != TABLE_PROPERTY)
        set_marshalling(a->img, a->target, image_add_blob(a->img, buffer_span(&descriptor, 0)));
    buffer_free(&descriptor);
    return is_valid;
}

static bool check_guid(application *a)
{
    static const char form[] = "00000000-0000-0000-0000-000000000000";
    argument guid;
    if (!read_arguments(a, NULL, 1, &guid) || guid.text.size != strlen(form))
        return false;
    for (uint32_t i = 0; i < guid.text.size; i++)
        if (form[i] == '-' ? guid.text.bytes[i] != '-' : !isxdigit(guid.text.bytes[i]))
            return false;
    return true;
}

/* A row applies to one kind of target. It either sets a flag or has a function, which returns false for bad arguments.
 */
typedef struct pseudo_attribute {
    const char *name_space, *name;
    column_id flags_column; /* of the target's table */
    uint32_t flag;
    bool (*apply)(application *a);
} pseudo_attribute;

enum { EVENT_ATTR_SPECIAL_NAME = 0x200 };

static const pseudo_attribute pseudo_attributes[] = {
    {"System", "SerializableAttribute", COLUMN_TYPE_DEF_FLAGS, TYPE_ATTR_SERIALIZABLE, NULL},
    {"System", "NonSerializedAttribute", COLUMN_FIELD_FLAGS, FIELD_ATTR_NOT_SERIALIZED, NULL},
    {COMPILER, "MethodImplAttribute", COLUMN_METHOD_DEF_FLAGS, 0, apply_method_impl},
    {COMPILER, "SpecialNameAttribute", COLUMN_TYPE_DEF_FLAGS, TYPE_ATTR_SPECIAL_NAME, NULL},
    {COMPILER, "SpecialNameAttribute", COLUMN_FIELD_FLAGS, FIELD_ATTR_SPECIAL_NAME, NULL},
    {COMPILER, "SpecialNameAttribute", COLUMN_METHOD_DEF_FLAGS, METHOD_ATTR_SPECIAL_NAME, NULL},
    {COMPILER, "SpecialNameAttribute", COLUMN_PROPERTY_FLAGS, PROPERTY_ATTR_SPECIAL_NAME, NULL},
    {COMPILER, "SpecialNameAttribute", COLUMN_EVENT_FLAGS, EVENT_ATTR_SPECIAL_NAME, NULL},
    {INTEROP, "ComImportAttribute", COLUMN_TYPE_DEF_FLAGS, TYPE_ATTR_IMPORT, NULL},
    {INTEROP, "DllImportAttribute", COLUMN_METHOD_DEF_FLAGS, 0, apply_dll_import},
    {INTEROP, "FieldOffsetAttribute", COLUMN_FIELD_FLAGS, 0, apply_field_offset},
    {INTEROP, "InAttribute", COLUMN_PARAM_FLAGS, PARAM_ATTR_IN, NULL},
    {INTEROP, "MarshalAsAttribute", COLUMN_FIELD_FLAGS, 0, apply_marshal_as},
    {INTEROP, "MarshalAsAttribute", COLUMN_PARAM_FLAGS, 0, apply_marshal_as},
    {INTEROP, "MarshalAsAttribute", COLUMN_PROPERTY_FLAGS, 0, apply_marshal_as},
    {INTEROP, "OptionalAttribute", COLUMN_PARAM_FLAGS, PARAM_ATTR_OPTIONAL, NULL},
    {INTEROP, "OutAttribute", COLUMN_PARAM_FLAGS, PARAM_ATTR_OUT, NULL},
    {INTEROP, "PreserveSigAttribute", COLUMN_METHOD_DEF_IMPL_FLAGS, METHOD_IMPL_PRESERVE_SIG, NULL},
    {INTEROP, "StructLayoutAttribute", COLUMN_TYPE_DEF_FLAGS, 0, apply_struct_layout},
};

static element_type first_parameter_type(const image *img, md_token constructor)
{
    column_id column =
        token_table(constructor) == TABLE_MEMBER_REF ? COLUMN_MEMBER_REF_SIGNATURE : COLUMN_METHOD_DEF_SIGNATURE;
    cursor signature = cursor_over(image_blob(img, column, token_row(constructor)));
    if (!signature_read_head(&signature).param_count)
        return ELEMENT_END;
    signature_skip_type(&signature);
    return cursor_u8(&signature);
}

static bool apply_attribute(rt_assembly *module, md_token target, md_token constructor, byte_span blob)
{
    RT_GROWTH_SCOPE(img, module);
    md_token class =
        token_table(constructor) == TABLE_MEMBER_REF
            ? image_token(img, COLUMN_MEMBER_REF_PARENT, token_row(constructor))
            : token_make(TABLE_TYPE_DEF, image_list_owner(img, COLUMN_TYPE_DEF_METHODS, token_row(constructor)));
    application a = {img, target, first_parameter_type(img, constructor), cursor_over(blob)};
    bool is_pseudo = false;
    for (const pseudo_attribute *known = pseudo_attributes; known < pseudo_attributes + COUNT_OF(pseudo_attributes);
         known++) {
        if (!rt_token_names_type(module, class, known->name_space, known->name))
            continue;
        is_pseudo = true;
        if (column_infos[known->flags_column].table != token_table(target))
            continue;
        dotnet_change_flags(img, known->flags_column, target, 0, known->flag);
        return !known->apply || known->apply(&a);
    }
    if (is_pseudo || (rt_token_names_type(module, class, INTEROP, "GuidAttribute") && !check_guid(&a)))
        return false;
    image_add_row(img, TABLE_CUSTOM_ATTRIBUTE, CELLS(target, constructor, image_add_blob(img, blob)));
    return true;
}

static void define_attribute(rt_assembly *module, md_token target, md_token constructor, const uint8_t *blob,
                             uint32_t blob_bytes)
{
    if (!apply_attribute(module, target, constructor, (byte_span){blob, blob_bytes}))
        vm_throw_new("System.ArgumentException", "Invalid custom attribute provided.");
}

const native dotnet_emitted_attribute_natives[] = {
    QCALL("TypeBuilder_DefineCustomAttribute", define_attribute),
    END_OF_NATIVES,
};
