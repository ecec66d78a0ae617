#include "abi/marshalled.h"

#include "format/flags.h"
#include "format/image.h"
#include "types/members.h"
#include "types/world.h"

#define INTEROP "System.Runtime.InteropServices"

enum { NESTING_LIMIT = 64 };

/* Declarations. */

bool abi_is_marshalling_disabled(const rt_assembly *assembly)
{
    return rt_may_bear_new_attributes(assembly) &&
           rt_has_attribute(assembly->manifest, token_make(TABLE_ASSEMBLY, 1), "System.Runtime.CompilerServices",
                            "DisableRuntimeMarshallingAttribute");
}

/* Hand-written IL often omits preservesig, since some runtimes ignore it. So its absence counts only on a hidebysig
 * method, which is what compilers emit. */
bool abi_returns_hresult(const rt_method *import)
{
    return !(import->implementation_attributes & METHOD_IMPL_PRESERVE_SIG) &&
           import->attributes & METHOD_ATTR_HIDE_BY_SIG;
}

static abi_native_type read_native_type(cursor *clause)
{
    abi_native_type type = cursor_u8(clause);
    return type == ABI_NATIVE_UNSPECIFIED ? ABI_NATIVE_DEFAULT : type;
}

/* Adds the `marshal` clause of `token` to `value` (II.23.4). For an array, Microsoft's compilers append a flag that
 * says whether the size parameter's index is valid. */
static abi_marshalled with_clause(const image *img, uint32_t token, abi_marshalled value)
{
    uint32_t row = image_find(img, COLUMN_FIELD_MARSHAL_PARENT, token);
    cursor clause = cursor_over(image_blob(img, COLUMN_FIELD_MARSHAL_NATIVE_TYPE, row));
    value.native_type = read_native_type(&clause);
    if (value.native_type == ABI_NATIVE_ARRAY) {
        value.element_native_type = read_native_type(&clause);
        value.counter = cursor_compressed(&clause);
        value.has_counter = !clause.failed;
        value.count = cursor_compressed(&clause);
        value.has_count = !clause.failed;
        if (value.has_count && clause.left)
            value.has_counter = cursor_compressed(&clause);
    } else if (value.native_type == ABI_NATIVE_INLINE_ARRAY || value.native_type == ABI_NATIVE_INLINE_STRING) {
        value.count = cursor_compressed(&clause);
        value.element_native_type = read_native_type(&clause);
    } else if (value.native_type == ABI_NATIVE_CUSTOM) {
        cursor_counted(&clause); /* a GUID and the name of a native type, which no runtime reads */
        cursor_counted(&clause);
        value.marshaler_name = cursor_counted(&clause);
        value.cookie = cursor_counted(&clause);
    }
    return value;
}

abi_marshalled abi_marshalled_field(const rt_field *field)
{
    uint32_t attributes = field->owner->attributes;
    bool is_unicode = attributes & TYPE_ATTR_UNICODE && !(attributes & TYPE_ATTR_AUTO_CHAR);
    return with_clause(field->owner->assembly->image, field->token,
                       (abi_marshalled){field->type, .is_unicode = is_unicode, .is_member = true});
}

uint32_t abi_parameter_row(const rt_method *method, uint32_t position)
{
    const image *img = method->owner->assembly->image;
    row_range rows = image_list(img, COLUMN_METHOD_DEF_PARAMS, token_row(method->token));
    for (uint32_t listed = rows.first; listed < rows.end; listed++) {
        uint32_t row = image_listed_row(img, COLUMN_METHOD_DEF_PARAMS, listed);
        if (image_cell(img, COLUMN_PARAM_SEQUENCE, row) == position)
            return row;
    }
    return 0;
}

abi_marshalled abi_marshalled_parameter(const rt_method *method, rt_type *type, uint32_t position, bool is_unicode)
{
    if (abi_is_marshalling_disabled(method->owner->assembly))
        return (abi_marshalled){type, .is_verbatim = true};
    uint32_t token = token_make(TABLE_PARAM, abi_parameter_row(method, position));
    return with_clause(method->owner->assembly->image, token, (abi_marshalled){type, .is_unicode = is_unicode});
}

abi_marshalled abi_marshalled_element(abi_marshalled array)
{
    /* No runtime marshals array elements as VARIANT_BOOL. */
    abi_native_type native = array.element_native_type;
    return (abi_marshalled){array.type->element, .is_unicode = array.is_unicode, .is_member = true,
                            .native_type = native == ABI_NATIVE_VARIANT_BOOL ? ABI_NATIVE_DEFAULT : native};
}

/* Forms. */

static const char *com_name(abi_native_type type)
{
    static const char *const names[] = {[ABI_NATIVE_IUNKNOWN] = "IUnknown",
                                        [ABI_NATIVE_IDISPATCH] = "IDispatch",
                                        [ABI_NATIVE_INTERFACE] = "Interface",
                                        [ABI_NATIVE_SAFE_ARRAY] = "SafeArray"};
    return type < COUNT_OF(names) ? names[type] : NULL;
}

const char *abi_refused_clause(abi_marshalled value)
{
    return com_name(value.native_type) ? com_name(value.native_type) : com_name(value.element_native_type);
}

static bool is_core_type(const rt_type *type, const char *name_space, const char *name)
{
    return strcmp(type->name, name) == 0 && strcmp(type->name_space, name_space) == 0 &&
           type->assembly == rt_core_assembly(type->assembly->world);
}

static bool derives_from(rt_type *type, const char *name_space, const char *name)
{
    while (type && !is_core_type(type, name_space, name))
        type = rt_load_parent(type) ? type->parent : NULL;
    return type != NULL;
}

static abi_form form_of_struct(abi_marshalled value)
{
    if (is_core_type(value.type, "System", "DateTime"))
        return ABI_FORM_DATE;
    if (value.native_type == ABI_NATIVE_CURRENCY)
        return is_core_type(value.type, "System", "Decimal") ? ABI_FORM_CURRENCY : ABI_FORM_NONE;
    if (is_core_type(value.type, INTEROP, "HandleRef"))
        return value.is_member ? ABI_FORM_NONE : ABI_FORM_HANDLE_REF;
    if (is_core_type(value.type, INTEROP, "ArrayWithOffset"))
        return value.is_member ? ABI_FORM_NONE : ABI_FORM_ARRAY_WITH_OFFSET;
    return value.native_type == ABI_NATIVE_STRUCT_POINTER && !value.is_member ? ABI_FORM_STRUCT_POINTER
                                                                              : ABI_FORM_STRUCT;
}

static abi_form form_of_class(abi_marshalled value)
{
    rt_type *type = value.type;
    if (is_core_type(type, "System", "String"))
        return value.native_type == ABI_NATIVE_INLINE_STRING && value.is_member ? ABI_FORM_INLINE_STRING
                                                                                : ABI_FORM_STRING;
    if (is_core_type(type, "System.Text", "StringBuilder"))
        return ABI_FORM_BUILDER;
    if (is_core_type(type, "System", "Object"))
        return value.native_type == ABI_NATIVE_ANY && !value.is_member ? ABI_FORM_ANY : ABI_FORM_NONE;
    if (derives_from(type, "System", "Delegate"))
        return ABI_FORM_DELEGATE;
    if (derives_from(type, INTEROP, "SafeHandle"))
        return ABI_FORM_SAFE_HANDLE;
    if (derives_from(type, INTEROP, "CriticalHandle"))
        return ABI_FORM_CRITICAL_HANDLE;
    if (!(type->attributes & TYPE_ATTR_LAYOUT_MASK) || type->is_interface || type->argument_count)
        return ABI_FORM_NONE;
    return value.is_member ? ABI_FORM_INLINE_OBJECT : ABI_FORM_OBJECT;
}

static abi_form form_of_char(abi_marshalled value)
{
    bool is_wide =
        value.native_type ? value.native_type == ABI_NATIVE_I2 || value.native_type == ABI_NATIVE_U2 : value.is_unicode;
    return is_wide ? ABI_FORM_SCALAR : ABI_FORM_ANSI_CHAR;
}

abi_form abi_form_of(abi_marshalled value)
{
    rt_kind kind = value.type->kind;
    bool is_reference = rt_is_reference(value.type);
    if (value.type->is_open || abi_refused_clause(value) || (value.is_member && (kind == RT_VOID || kind == RT_BYREF)))
        return ABI_FORM_NONE;
    if (value.is_verbatim)
        return is_reference || kind == RT_BYREF ? ABI_FORM_NONE : kind == RT_STRUCT ? ABI_FORM_STRUCT : ABI_FORM_SCALAR;
    if (kind == RT_BYREF)
        return ABI_FORM_BYREF;
    if (value.native_type == ABI_NATIVE_CUSTOM)
        return is_reference && !value.is_member ? ABI_FORM_CUSTOM : ABI_FORM_NONE;
    switch (kind) {
    case RT_BOOL:
        return ABI_FORM_BOOL;
    case RT_CHAR:
        return form_of_char(value);
    case RT_STRUCT:
        return form_of_struct(value);
    case RT_CLASS:
        return form_of_class(value);
    case RT_SZARRAY:
    case RT_ARRAY:
        if (!value.is_member)
            return ABI_FORM_ARRAY;
        return kind == RT_SZARRAY && value.native_type == ABI_NATIVE_INLINE_ARRAY ? ABI_FORM_INLINE_ARRAY
                                                                                  : ABI_FORM_NONE;
    default:
        return ABI_FORM_SCALAR;
    }
}

/* Layouts. */

static bool lay_out_value(const abi_convention *convention, abi_marshalled value, uint32_t depth, abi_c_type *out);
static bool lay_out_fields(const abi_convention *convention, abi_marshalled value, uint32_t depth, abi_c_type *out);

static uint32_t layout_cell(const rt_type *type, column_id column)
{
    const image *img = type->assembly->image;
    return image_cell(img, column, image_find(img, COLUMN_CLASS_LAYOUT_PARENT, type->token));
}

static abi_field_walk walk_fields(const abi_convention *convention, abi_marshalled value, uint32_t depth)
{
    rt_type *type = value.type;
    abi_field_walk walk = {convention, type, depth, .is_verbatim = value.is_verbatim, .whole = ABI_C_AGGREGATE};
    walk.has_failed = depth >= NESTING_LIMIT || type->is_open || type->element || !rt_load_layout(type) ||
                      !(type->attributes & TYPE_ATTR_LAYOUT_MASK);
    if (walk.has_failed)
        return walk;
    if (!type->is_value_type && type->depth > 1)
        walk.has_failed = !lay_out_fields(convention, (abi_marshalled){.type = type->parent}, depth + 1, &walk.whole);
    /* An empty base class takes no room. */
    if (walk.whole.size_bytes == 1 && !walk.whole.integer_bytes)
        walk.whole.size_bytes = 0;
    walk.inherited_bytes = walk.whole.size_bytes;
    walk.packing = layout_cell(type, COLUMN_CLASS_LAYOUT_PACKING_SIZE);
    return walk;
}

abi_field_walk abi_walk_fields(const abi_convention *convention, rt_type *type)
{
    return walk_fields(convention, (abi_marshalled){.type = type}, 0);
}

static bool place_field(abi_field_walk *walk)
{
    abi_marshalled value = walk->is_verbatim
                               ? (abi_marshalled){walk->field->type, .is_member = true, .is_verbatim = true}
                               : abi_marshalled_field(walk->field);
    if (!lay_out_value(walk->convention, value, walk->depth + 1, &walk->member))
        return false;
    const image *img = walk->owner->assembly->image;
    uint32_t row = image_find(img, COLUMN_FIELD_LAYOUT_FIELD, walk->field->token);
    walk->offset = row ? walk->inherited_bytes + image_cell(img, COLUMN_FIELD_LAYOUT_OFFSET, row)
                       : abi_c_next_offset(&walk->whole, walk->member, walk->packing);
    walk->field_count++;
    return abi_c_add_members(&walk->whole, walk->member, walk->offset,
                             walk->owner->inline_length ? walk->owner->inline_length : 1, walk->packing);
}

bool abi_next_field(abi_field_walk *walk)
{
    while (!walk->has_failed && walk->next_index < walk->owner->field_count) {
        walk->field = &walk->owner->fields[walk->next_index++];
        if (!walk->field->is_static)
            return !(walk->has_failed = !place_field(walk));
    }
    if (walk->has_failed)
        return false;
    uint32_t declared_bytes = layout_cell(walk->owner, COLUMN_CLASS_LAYOUT_CLASS_SIZE);
    walk->has_failed = !abi_c_finish_sized(&walk->whole, declared_bytes ? walk->inherited_bytes + declared_bytes : 0,
                                           walk->member, walk->field_count);
    return false;
}

static bool lay_out_fields(const abi_convention *convention, abi_marshalled value, uint32_t depth, abi_c_type *out)
{
    abi_field_walk walk = walk_fields(convention, value, depth);
    while (abi_next_field(&walk))
        continue;
    *out = walk.whole;
    return !walk.has_failed;
}

static rt_kind scalar_kind(abi_form form, abi_marshalled value)
{
    switch (form) {
    case ABI_FORM_SCALAR:
        return value.type->kind;
    case ABI_FORM_BOOL:
        if (value.native_type == ABI_NATIVE_I1 || value.native_type == ABI_NATIVE_U1)
            return RT_U1;
        return value.native_type == ABI_NATIVE_VARIANT_BOOL ? RT_I2 : RT_I4;
    case ABI_FORM_ANSI_CHAR:
        return RT_U1;
    case ABI_FORM_DATE:
        return RT_R8;
    case ABI_FORM_CURRENCY:
        return RT_I8;
    default:
        return RT_U;
    }
}

static bool lay_out_value(const abi_convention *convention, abi_marshalled value, uint32_t depth, abi_c_type *out)
{
    abi_form form = abi_form_of(value);
    if (form == ABI_FORM_STRUCT || form == ABI_FORM_INLINE_OBJECT)
        return lay_out_fields(convention, value, depth, out);
    if (form == ABI_FORM_INLINE_STRING || form == ABI_FORM_INLINE_ARRAY) {
        abi_c_type element = abi_c_scalar(convention, value.is_unicode ? RT_U2 : RT_U1);
        *out = ABI_C_AGGREGATE;
        return (form == ABI_FORM_INLINE_STRING ||
                lay_out_value(convention, abi_marshalled_element(value), depth + 1, &element)) &&
               abi_c_add_members(out, element, 0, value.count, 0);
    }
    *out = abi_c_scalar(convention, scalar_kind(form, value));
    return form != ABI_FORM_NONE;
}

bool abi_c_type_marshalled(const abi_convention *convention, abi_marshalled value, abi_c_type *out)
{
    return lay_out_value(convention, value, 0, out);
}
