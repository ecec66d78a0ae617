#include "abi/managed.h"

static const abi_register integer_arguments[] = {ABI_RDI, ABI_RSI, ABI_RDX, ABI_RCX, ABI_R8, ABI_R9};
static const abi_register float_arguments[] = {ABI_XMM0, ABI_XMM1, ABI_XMM2, ABI_XMM3,
                                               ABI_XMM4, ABI_XMM5, ABI_XMM6, ABI_XMM7};
static const abi_register integer_results[ABI_PASSED_LEAF_LIMIT] = {ABI_RAX, ABI_RDX, ABI_RCX, ABI_RSI};

const abi_convention abi_x86_64 = {
    .word_bytes = 8,
    .arguments = {{integer_arguments, COUNT_OF(integer_arguments)}, {float_arguments, COUNT_OF(float_arguments)}},
    .results = {{integer_results, ABI_PASSED_LEAF_LIMIT}, {float_arguments, ABI_PASSED_LEAF_LIMIT}},
    .hidden_argument = ABI_R10,
    .callee_saved = ABI_SET(ABI_RBX) | ABI_SET(ABI_R12) | ABI_SET(ABI_R13) | ABI_SET(ABI_R14) | ABI_SET(ABI_R15),
    .registers = UINT32_MAX,
};

const abi_convention abi_ia_32 = {
    .word_bytes = 4,
    .results = {{integer_results, 2}, {float_arguments, ABI_PASSED_LEAF_LIMIT}},
    .hidden_argument = ABI_RDX,
    .callee_saved = ABI_SET(ABI_RBX) | ABI_SET(ABI_RSI) | ABI_SET(ABI_RDI),
    .registers = UINT32_C(0x00FF00FF),
};

abi_location abi_place_argument(const abi_convention *convention, abi_placer *placer, bool is_float,
                                uint32_t size_bytes)
{
    const abi_registers *registers = &convention->arguments[is_float];
    if (placer->used[is_float] < registers->count)
        return (abi_location){.reg = registers->items[placer->used[is_float]++]};
    abi_location location = {.reg = ABI_NO_REGISTER, .stack_offset = placer->stack_bytes};
    placer->stack_bytes += (uint32_t)align_up(size_bytes, convention->word_bytes);
    return location;
}

abi_register abi_place_result(const abi_convention *convention, abi_placer *placer, bool is_float)
{
    return convention->results[is_float].items[placer->used[is_float]++];
}

abi_location abi_upper_half(const abi_convention *convention, abi_location lower)
{
    if (lower.reg != ABI_NO_REGISTER)
        return (abi_location){.reg = convention->results[0].items[1]};
    return (abi_location){ABI_NO_REGISTER, lower.stack_offset + convention->word_bytes};
}

/* Whether a struct's leaves fit the result registers. On IA-32 an int64 takes two. */
static bool fits_result_registers(const abi_shape *shape)
{
    size_t words = 0, floats = 0;
    for (uint32_t i = 0; i < shape->leaf_count; i++) {
        const rt_type *type = shape->leaves[i].type;
        if (type->kind == RT_R4 || type->kind == RT_R8 || type->simd_bytes)
            floats++;
        else
            words += align_up(abi_value_bytes(type), sizeof(void *)) / sizeof(void *);
    }
    return words <= ABI_NATIVE->results[0].count && words + floats <= ABI_PASSED_LEAF_LIMIT;
}

static bool add_leaf(abi_shape *shape, uint32_t offset, rt_type *type)
{
    if (shape->leaf_count == ABI_LEAF_LIMIT)
        return false;
    shape->leaves[shape->leaf_count++] = (abi_leaf){offset, type};
    return true;
}

static bool flatten(abi_shape *shape, const rt_type *type)
{
    uint32_t end = 1;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->is_static)
            continue;
        uint32_t size_bytes = abi_value_bytes(field->type);
        if (field->type->kind == RT_STRUCT) {
            const abi_shape *inner = abi_shape_of(field->type);
            if (!inner->is_flat)
                return false;
            for (uint32_t i = 0; i < inner->leaf_count; i++)
                if (!add_leaf(shape, field->offset + inner->leaves[i].offset, inner->leaves[i].type))
                    return false;
        } else if (!add_leaf(shape, field->offset, field->type)) {
            return false;
        }
        if (end < field->offset + size_bytes)
            end = field->offset + size_bytes;
    }
    return align_up(end, type->value.alignment_bytes) >= type->value.size_bytes;
}

/* The upper halves of the vector registers are cleared at each call and return, so nothing travels in them. */
static bool has_wide_vector(const abi_shape *shape)
{
    enum { XMM_BYTES = 16 };
    for (uint32_t i = 0; i < shape->leaf_count; i++)
        if (shape->leaves[i].type->simd_bytes > XMM_BYTES)
            return true;
    return false;
}

const abi_shape *abi_shape_of(rt_type *type)
{
    const abi_shape *known = __atomic_load_n(&type->shape, __ATOMIC_ACQUIRE);
    if (known)
        return known;
    abi_shape *shape = memory_allocate(1, sizeof *shape);
    shape->is_flat = type->simd_bytes ? add_leaf(shape, 0, type) : !type->has_explicit_layout && flatten(shape, type);
    shape->is_passed = shape->is_flat && shape->leaf_count <= ABI_PASSED_LEAF_LIMIT && !has_wide_vector(shape);
    shape->is_returned = shape->is_passed && fits_result_registers(shape);
    if (__atomic_compare_exchange_n(&type->shape, &known, shape, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return shape;
    memory_free(shape);
    return known;
}
