#include "abi/prototype.h"

abi_item abi_scalar_item(rt_kind kind, const char *type_text)
{
    abi_item item = {.type_text = type_text};
    ABI_EACH_ARCHITECTURE (architecture)
        item.types[architecture] = abi_c_scalar(abi_convention_of(architecture), kind);
    return item;
}

void abi_set_integer(abi_item *item, int64_t value)
{
    rt_kind kind = item->types[0].kind;
    value = kind == RT_I1 ? (int8_t)value : kind == RT_U1 ? (uint8_t)value : value;
    value = kind == RT_I2 ? (int16_t)value : kind == RT_U2 ? (uint16_t)value : value;
    item->bits = (uint64_t)value;
    item->is_number = true;
}

void abi_set_float(abi_item *item, double value)
{
    item->bits = 0;
    if (item->types[0].kind == RT_R4)
        memcpy(&item->bits, &(float){(float)value}, sizeof(float));
    else
        memcpy(&item->bits, &value, sizeof value);
    item->is_number = true;
}

double abi_float_value(const abi_item *item)
{
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } number = {item->bits};
    return item->types[0].kind == RT_R4 ? number.narrow : number.wide;
}

void abi_promote(abi_item *item)
{
    abi_item before = *item;
    ABI_EACH_ARCHITECTURE (architecture)
        item->types[architecture] = abi_c_promoted(abi_convention_of(architecture), before.types[architecture]);
    item->is_promoted = item->types[0].kind != before.types[0].kind;
    if (item->is_number && abi_c_is_float(item->types[0]))
        abi_set_float(item, abi_float_value(&before));
}

abi_c_call abi_place_all(const abi_prototype *prototype, abi_architecture architecture, abi_c_location *locations)
{
    abi_c_call call = abi_c_begin_call(abi_convention_of(architecture), prototype->result.types[architecture]);
    VEC_EACH (argument, &prototype->arguments)
        *locations++ = abi_c_place_argument(&call, argument->types[architecture]);
    return call;
}

const char *abi_location_text(arena *a, abi_architecture architecture, abi_c_piece piece)
{
    if (piece.location.reg != ABI_NO_REGISTER)
        return abi_register_name(piece.location.reg, piece.size_bytes);
    const char *pointer = abi_register_name(ABI_RSP, abi_convention_of(architecture)->word_bytes);
    return piece.location.stack_offset ? arena_printf(a, "[%s+%u]", pointer, piece.location.stack_offset)
                                       : arena_printf(a, "[%s]", pointer);
}
