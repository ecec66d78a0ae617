/* What is known of each type, and the choosing of types. */
#include "generator.h"

/* clang-format off */
const type_names types[TYPE_COUNT] = {
    {"int32", "i4", "i4"}, {"int64", "i8", "i8"}, {"float32", "r4", "r4"}, {"float64", "r8", "r8"},
    {"int8", "i1", "i1"}, {"uint8", "u1", "i1"}, {"int16", "i2", "i2"}, {"uint16", "u2", "i2"}, {"uint32", "u4", "i4"},
    {"class Node", "ref", "ref"},
    {.name = "valuetype S0"}, {.name = "valuetype S1"}, {.name = "valuetype S2"}, {.name = "valuetype S3"},
    {.name = "valuetype S4"}, {.name = "valuetype S5"}, {.name = "valuetype S6"}, {.name = "valuetype S7"},
    {.name = "valuetype S8"}, {.name = "valuetype S9"}, {.name = "valuetype S10"}, {.name = "valuetype S11"},
};
/* clang-format on */

bool is_float(type t)
{
    return t == FLOAT32 || t == FLOAT64;
}

type on_stack(type t)
{
    return t >= INT8 && t <= UINT32 ? INT32 : t;
}

bool is_raw(type t)
{
    return t < FIRST_PADDED && t != NODE && !is_float(t);
}

uint32_t bytes_of(type t)
{
    static const uint32_t numbers[NODE] = {4, 8, 4, 8, 1, 1, 2, 2, 4};
    return t < NODE ? numbers[t] : t == FIRST_STRUCT ? RAW_BYTES / 2 : RAW_BYTES;
}

type raw_type(generator *g, type limit, uint32_t least_bytes, uint32_t most_bytes)
{
    for (;;) {
        type t = (type)below(g, limit);
        if (is_raw(t) && bytes_of(t) >= least_bytes && bytes_of(t) <= most_bytes)
            return t;
    }
}

uint32_t aligned_offset(generator *g, type t, uint32_t room_bytes)
{
    return below(g, room_bytes / bytes_of(t)) * bytes_of(t);
}

type any_number(generator *g)
{
    return one_in(g, 2) ? INT32 : (type)below(g, FLOAT64 + 1);
}

type any_type(generator *g)
{
    return one_in(g, 2) ? any_number(g) : (type)below(g, TYPE_COUNT);
}

type familiar_type(generator *g)
{
    if (one_in(g, 8))
        return one_in(g, 2) ? g->method->field_view : g->method->element_view;
    return one_in(g, 4) ? any_type(g) : g->method->variables[below(g, g->method->variable_count)].type;
}

type storage_for(generator *g, type t)
{
    for (uint32_t tries = 0; t == INT32 && tries < 3; tries++) {
        type other = one_in(g, 3) ? g->method->arrays[below(g, ARRAY_COUNT)] : familiar_type(g);
        if (on_stack(other) == INT32)
            return other;
    }
    return t;
}
