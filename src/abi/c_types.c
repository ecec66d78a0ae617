#include "abi/c_types.h"

#include "format/flags.h"
#include "format/image.h"
#include "types/world.h"

enum { SIZE_LIMIT_BYTES = 1 << 30, NESTING_LIMIT = 64 };

static abi_byte_set moved(abi_byte_set bytes, uint32_t offset)
{
    return offset < ABI_CLASSIFIED_BYTES ? (abi_byte_set)((uint32_t)bytes << offset) : 0;
}

abi_c_type abi_c_scalar(const abi_convention *convention, rt_kind kind)
{
    static const uint8_t sizes[] = {[RT_I1... RT_U1] = 1, [RT_I2... RT_U2] = 2, [RT_I4... RT_U4] = 4,
                                    [RT_I8... RT_U8] = 8, [RT_R4] = 4,          [RT_R8] = 8};
    kind = kind == RT_BOOL ? RT_U1 : kind == RT_CHAR ? RT_U2 : kind > RT_U ? RT_U : kind;
    uint32_t word = convention->word_bytes, size = kind >= RT_I ? word : sizes[kind];
    abi_c_type type = {.kind = kind, .size_bytes = size, .alignment_bytes = size < word ? size : word};
    *(abi_c_is_float(type) ? &type.float_bytes : &type.integer_bytes) = (abi_byte_set)((1U << size) - 1);
    if (size > 1)
        type.starts[__builtin_ctz(size) - 1] = 1;
    return type;
}

abi_c_type abi_c_promoted(const abi_convention *convention, abi_c_type type)
{
    if (type.kind == RT_R4)
        return abi_c_scalar(convention, RT_R8);
    return type.kind >= RT_I1 && type.kind <= RT_U2 ? abi_c_scalar(convention, RT_I4) : type;
}

static uint32_t packed_alignment(abi_c_type member, uint32_t packing)
{
    return packing && packing < member.alignment_bytes ? packing : member.alignment_bytes;
}

uint32_t abi_c_next_offset(const abi_c_type *whole, abi_c_type member, uint32_t packing)
{
    return (uint32_t)align_up(whole->size_bytes, packed_alignment(member, packing));
}

bool abi_c_add_members(abi_c_type *whole, abi_c_type member, uint32_t offset, uint32_t count, uint32_t packing)
{
    uint64_t end = offset + (uint64_t)count * member.size_bytes;
    if (end > SIZE_LIMIT_BYTES)
        return false;
    for (uint32_t at = offset; at < end && at < ABI_CLASSIFIED_BYTES; at += member.size_bytes) {
        whole->integer_bytes |= moved(member.integer_bytes, at);
        whole->float_bytes |= moved(member.float_bytes, at);
        for (size_t i = 0; i < COUNT_OF(whole->starts); i++)
            whole->starts[i] |= moved(member.starts[i], at);
    }
    if (whole->size_bytes < end)
        whole->size_bytes = (uint32_t)end;
    if (whole->alignment_bytes < packed_alignment(member, packing))
        whole->alignment_bytes = packed_alignment(member, packing);
    return true;
}

abi_c_type abi_c_finished(abi_c_type whole)
{
    whole.size_bytes = (uint32_t)align_up(whole.size_bytes ? whole.size_bytes : 1, whole.alignment_bytes);
    return whole;
}

/* C# makes a fixed buffer of one field and a larger `.size`. The room after several fields counts as bytes. */
static bool fill_to(abi_c_type *whole, uint32_t size_bytes, abi_c_type last, uint32_t field_count)
{
    if (size_bytes <= abi_c_finished(*whole).size_bytes) {
        *whole = abi_c_finished(*whole);
        return true;
    }
    abi_c_type filler = field_count == 1 && last.size_bytes ? last : abi_c_scalar(ABI_NATIVE, RT_U1);
    uint32_t count = (size_bytes - whole->size_bytes) / filler.size_bytes;
    bool fits = abi_c_add_members(whole, filler, whole->size_bytes, count, 1);
    whole->size_bytes = size_bytes;
    return fits;
}

abi_c_type abi_c_type_as_is(rt_type *type)
{
    if (type->kind != RT_STRUCT)
        return abi_c_scalar(ABI_NATIVE, type->kind);
    abi_c_type whole = ABI_C_AGGREGATE, member = whole;
    uint32_t field_count = 0;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->is_static)
            continue;
        member = abi_c_type_as_is(field->type);
        abi_c_add_members(&whole, member, field->offset, 1, type->value.alignment_bytes);
        field_count++;
    }
    fill_to(&whole, type->value.size_bytes, member, field_count);
    whole.size_bytes = type->value.size_bytes;
    return whole;
}

static abi_marshalled with_clause(const image *img, uint32_t token, rt_type *type, bool is_unicode)
{
    uint32_t row = image_find(img, COLUMN_FIELD_MARSHAL_PARENT, token);
    cursor clause = cursor_over(image_blob(img, COLUMN_FIELD_MARSHAL_NATIVE_TYPE, row));
    abi_marshalled value = {.type = type, .is_unicode = is_unicode, .native_type = cursor_u8(&clause)};
    if (value.native_type != ABI_NATIVE_ARRAY)
        value.count = cursor_compressed(&clause);
    uint32_t element = cursor_u8(&clause);
    if (value.native_type == ABI_NATIVE_ARRAY || value.native_type == ABI_NATIVE_INLINE_ARRAY)
        value.element_native_type = element == ABI_NATIVE_UNSPECIFIED ? 0 : element;
    return value;
}

abi_marshalled abi_marshalled_field(const rt_field *field)
{
    uint32_t attributes = field->owner->attributes;
    return with_clause(field->owner->assembly->image, field->token, field->type,
                       attributes & TYPE_ATTR_UNICODE && !(attributes & TYPE_ATTR_AUTO_CHAR));
}

uint32_t abi_parameter_row(const rt_method *method, uint32_t position)
{
    const image *img = method->owner->assembly->image;
    row_range rows = image_list(img, COLUMN_METHOD_DEF_PARAMS, token_row(method->token));
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (image_cell(img, COLUMN_PARAM_SEQUENCE, row) == position)
            return row;
    return 0;
}

abi_marshalled abi_marshalled_parameter(const rt_method *method, rt_type *type, uint32_t position, bool is_unicode)
{
    uint32_t token = token_make(TABLE_PARAM, abi_parameter_row(method, position));
    return with_clause(method->owner->assembly->image, token, type, is_unicode);
}

abi_marshalled abi_marshalled_element(abi_marshalled array)
{
    return (abi_marshalled){
        .type = array.type->element, .native_type = array.element_native_type, .is_unicode = array.is_unicode};
}

const char *abi_refused_clause(abi_marshalled value)
{
    static const char *const names[UINT8_MAX + 1] = {
        [0x0F] = "Currency", [0x13] = "BStr",  [0x1D] = "SafeArray",   [0x22] = "VBByRefStr",
        [0x23] = "AnsiBStr", [0x24] = "TBStr", [0x25] = "VariantBool", [0x2C] = "CustomMarshaler"};
    return names[value.native_type] ? names[value.native_type] : names[value.element_native_type];
}

bool abi_is_wide(abi_marshalled value)
{
    uint32_t native = value.native_type;
    if (!native || native == ABI_NATIVE_PLATFORM_STRING || native == ABI_NATIVE_INLINE_STRING)
        return value.is_unicode;
    return native == ABI_NATIVE_UTF16_POINTER || native == ABI_NATIVE_I2 || native == ABI_NATIVE_U2;
}

static bool marshal_value(const abi_convention *convention, abi_marshalled value, uint32_t depth, abi_c_type *out);

static uint32_t layout_cell(const rt_type *type, column_id column)
{
    const image *img = type->assembly->image;
    return image_cell(img, column, image_find(img, COLUMN_CLASS_LAYOUT_PARENT, type->token));
}

static bool marshal_fields(const abi_convention *convention, rt_type *type, uint32_t depth, abi_c_type *out);

static abi_field_walk walk_fields(const abi_convention *convention, rt_type *type, uint32_t depth)
{
    abi_field_walk walk = {.convention = convention, .owner = type, .depth = depth, .whole = ABI_C_AGGREGATE};
    walk.has_failed = depth >= NESTING_LIMIT || type->is_open || type->element || !rt_load_layout(type) ||
                      !(type->attributes & TYPE_ATTR_LAYOUT_MASK);
    if (walk.has_failed)
        return walk;
    if (!type->is_value_type && type->depth > 1)
        walk.has_failed = !marshal_fields(convention, type->parent, depth + 1, &walk.whole);
    walk.inherited_bytes = walk.whole.size_bytes;
    walk.packing = layout_cell(type, COLUMN_CLASS_LAYOUT_PACKING_SIZE);
    return walk;
}

abi_field_walk abi_walk_fields(const abi_convention *convention, rt_type *type)
{
    return walk_fields(convention, type, 0);
}

static bool place_field(abi_field_walk *walk)
{
    if (!marshal_value(walk->convention, abi_marshalled_field(walk->field), walk->depth + 1, &walk->member))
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
    walk->has_failed =
        walk->has_failed || !fill_to(&walk->whole, layout_cell(walk->owner, COLUMN_CLASS_LAYOUT_CLASS_SIZE),
                                     walk->member, walk->field_count);
    return false;
}

static bool marshal_fields(const abi_convention *convention, rt_type *type, uint32_t depth, abi_c_type *out)
{
    abi_field_walk walk = walk_fields(convention, type, depth);
    while (abi_next_field(&walk))
        continue;
    *out = walk.whole;
    return !walk.has_failed;
}

static bool marshal_inline(const abi_convention *convention, abi_marshalled value, uint32_t depth, abi_c_type *out)
{
    abi_c_type element = abi_c_scalar(convention, value.is_unicode ? RT_U2 : RT_U1);
    abi_marshalled each = abi_marshalled_element(value);
    *out = ABI_C_AGGREGATE;
    return (!each.type || marshal_value(convention, each, depth + 1, &element)) && element.size_bytes &&
           abi_c_add_members(out, element, 0, value.count, 0);
}

/* `depth` is 0 for a parameter or result. */
static bool marshal_value(const abi_convention *convention, abi_marshalled value, uint32_t depth, abi_c_type *out)
{
    rt_type *type = value.type;
    rt_kind kind = type->kind;
    bool is_handle = !depth && kind == RT_STRUCT && strcmp(type->name, "HandleRef") == 0 &&
                     type->assembly == rt_core_assembly(type->assembly->world);
    if (is_handle || (!depth && value.native_type == ABI_NATIVE_STRUCT_POINTER))
        kind = RT_I;
    if (depth && abi_refused_clause(value))
        return false;
    if (kind == RT_STRUCT)
        return marshal_fields(convention, type, depth, out);
    if (depth && rt_is_reference(type)) {
        bool is_string = type == rt_core_type(type->assembly->world, RT_CORE_STRING);
        if (value.native_type == ABI_NATIVE_INLINE_STRING
                ? is_string
                : value.native_type == ABI_NATIVE_INLINE_ARRAY && kind == RT_VECTOR)
            return marshal_inline(convention, value, depth, out);
        if (!is_string && !type->is_delegate)
            return false;
    }
    if (kind == RT_BOOL)
        kind = value.native_type == ABI_NATIVE_I1 || value.native_type == ABI_NATIVE_U1 ? RT_U1 : RT_I4;
    else if (kind == RT_CHAR)
        kind = abi_is_wide(value) ? RT_U2 : RT_U1;
    *out = abi_c_scalar(convention, kind);
    return !type->is_open && (kind != RT_VOID || !depth);
}

bool abi_c_type_marshalled(const abi_convention *convention, abi_marshalled value, abi_c_type *out)
{
    return marshal_value(convention, value, 0, out);
}
