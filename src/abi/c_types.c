#include "abi/c_types.h"

enum { SIZE_LIMIT_BYTES = 1 << 30 };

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

/* If a zero-length array starts inside an eightbyte, gcc classifies it as if it had one element. If that element would
 * be misaligned, or would reach a third eightbyte, the whole aggregate goes in memory. */
static void add_empty_array(abi_c_type *whole, abi_c_type element, uint32_t offset)
{
    uint32_t lead_bytes = offset % ABI_EIGHTBYTE ? offset % ABI_EIGHTBYTE : element.alignment_bytes % ABI_EIGHTBYTE;
    if ((element.integer_bytes | element.empty_integer_arrays) & (UINT8_MAX >> lead_bytes))
        whole->empty_integer_arrays |= moved(1, offset);
    for (size_t i = 0; i < COUNT_OF(whole->starts); i++)
        whole->starts[i] |= moved(element.starts[i] & (offset % ABI_EIGHTBYTE ? UINT16_MAX : 1), offset);
    if (lead_bytes + element.size_bytes > ABI_CLASSIFIED_BYTES)
        whole->starts[COUNT_OF(whole->starts) - 1] |= moved(1, offset);
}

bool abi_c_add_members(abi_c_type *whole, abi_c_type member, uint32_t offset, uint32_t count, uint32_t packing)
{
    uint64_t end = offset + (uint64_t)count * member.size_bytes;
    if (end > SIZE_LIMIT_BYTES)
        return false;
    for (uint32_t at = offset; at < end && at < ABI_CLASSIFIED_BYTES; at += member.size_bytes) {
        whole->integer_bytes |= moved(member.integer_bytes, at);
        whole->float_bytes |= moved(member.float_bytes, at);
        /* gcc classifies an array's first element, and repeats what it finds. */
        if ((at - offset) % ABI_EIGHTBYTE == 0)
            whole->empty_integer_arrays |= moved(member.empty_integer_arrays, at);
        for (size_t i = 0; i < COUNT_OF(whole->starts); i++)
            whole->starts[i] |= moved(member.starts[i], at);
    }
    if (end == offset)
        add_empty_array(whole, member, offset);
    if (whole->size_bytes < end)
        whole->size_bytes = (uint32_t)end;
    if (whole->alignment_bytes < packed_alignment(member, packing))
        whole->alignment_bytes = packed_alignment(member, packing);
    return true;
}

abi_c_type abi_c_finished(abi_c_type whole)
{
    whole.size_bytes = (uint32_t)align_up(whole.size_bytes, whole.alignment_bytes);
    return whole;
}

/* C# compiles a fixed buffer to one field and a larger `.size`, so the extra space repeats a lone field's type. After
 * several fields it counts as bytes. */
bool abi_c_finish_sized(abi_c_type *whole, uint32_t size_bytes, abi_c_type last, uint32_t field_count)
{
    if (!whole->size_bytes && !size_bytes)
        whole->size_bytes = 1;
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
    abi_c_finish_sized(&whole, type->value.size_bytes, member, field_count);
    whole.size_bytes = type->value.size_bytes;
    return whole;
}
