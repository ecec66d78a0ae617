/* The sequences by which safe C# makes a span of raw memory. Each is proved to stay within that memory.
 *
 *     stackalloc T[N] { ... }                          "text"u8, or an array of constants
 *
 *     SIZE  localloc                                   ldsflda DATA
 *     dup  OFFSET add  VALUE  stind or stobj           COUNT  newobj ReadOnlySpan<T>::.ctor(void*, int32)
 *     dup  DATA  SIZE  cpblk, or the like with initblk
 *     COUNT  newobj Span<T>::.ctor(void*, int32)
 *
 * That constructor throws if T holds a reference, or if the count is negative. */
#include "verify/judge.h"

/* A symbolic count or size: a constant factor, times the size of the type `sized`, times the variable that `load`
 * reads. Either of the last two may be NULL. `sized` is a type whose size depends on the machine or on type
 * arguments. */
typedef struct quantity {
    int64_t factor; /* negative if the quantity is unknown */
    const rt_type *sized;
    const flow_step *load;
} quantity;

static const quantity unknown = {.factor = -1};

/* The step that pushes a value, looking through dup. NULL unless the same step pushes it on every path. */
static const flow_step *source_of(const judge *j, const flow_value *value)
{
    while (value && !(value->traits & (FLOW_MERGED | FLOW_CAUGHT))) {
        const flow_step *step = &j->m.steps[value->pushed_by];
        if (step->instruction.op != CIL_DUP)
            return step;
        value = step->before;
    }
    return NULL;
}

static bool is(const flow_step *step, cil_op op)
{
    return step && step->instruction.op == op;
}

static bool has_fixed_size(const rt_type *type)
{
    return type->kind > RT_VOID && type->kind <= RT_R8;
}

static quantity size_of(const rt_type *type)
{
    if (!type)
        return unknown;
    return has_fixed_size(type) ? (quantity){.factor = type->value.size_bytes} : (quantity){1, type, NULL};
}

static quantity product(quantity a, quantity b)
{
    if (a.factor < 0 || b.factor < 0 || a.factor * b.factor > INT32_MAX || (a.sized && b.sized) || (a.load && b.load))
        return unknown;
    return (quantity){a.factor * b.factor, a.sized ? a.sized : b.sized, a.load ? a.load : b.load};
}

static quantity measure_within(const judge *j, const flow_value *value, uint32_t depth_left)
{
    const flow_step *step = depth_left ? source_of(j, value) : NULL;
    switch (step ? step->instruction.op : CIL_NOP) {
    case CIL_LDC_I4:
        return (quantity){.factor = step->instruction.integer};
    case CIL_SIZEOF:
        return size_of(step->member.type);
    case CIL_LDLOC:
    case CIL_LDARG:
        return value->kind == FLOW_INT32 ? (quantity){1, NULL, step} : unknown;
    case CIL_CONV_I:
    case CIL_CONV_U:
        return measure_within(j, step->before, depth_left - 1);
    case CIL_MUL_OVF_UN:
        return product(measure_within(j, flow_peek(step->before, 1), depth_left - 1),
                       measure_within(j, step->before, depth_left - 1));
    default:
        return unknown;
    }
}

static quantity measure(const judge *j, const flow_value *value)
{
    enum { DEPTH_LIMIT = 4 };
    return measure_within(j, value, DEPTH_LIMIT);
}

/* An offset may be an unchecked product, since it is compared with a size that has been checked. */
static quantity measure_offset(const judge *j, const flow_value *value)
{
    const flow_step *step = source_of(j, value);
    return is(step, CIL_MUL) ? product(measure(j, flow_peek(step->before, 1)), measure(j, step->before))
                             : measure(j, value);
}

static bool is_in_this_block(const judge *j, const flow_step *step)
{
    return step >= &j->m.steps[j->m.first_steps[j->block]] && step < &j->m.steps[j->m.first_steps[j->block + 1]];
}

/* Whether two loads of a variable must give the same value: they are close together in one block, with no store or call
 * between them. Two NULLs count as the same. */
static bool load_same_value(const judge *j, const flow_step *first, const flow_step *second)
{
    enum { DISTANCE_LIMIT = 8 };
    if (!first || !second)
        return first == second;
    if (first->instruction.op != second->instruction.op || first->instruction.index != second->instruction.index ||
        !is_in_this_block(j, first) || !is_in_this_block(j, second) || second < first ||
        second - first > DISTANCE_LIMIT)
        return false;
    for (const flow_step *step = first + 1; step < second; step++)
        if (!step->pushes || cil_ops[step->instruction.op].flow == CIL_FLOW_CALL)
            return false;
    return true;
}

static bool fits(const judge *j, quantity offset, quantity length, quantity total)
{
    if (offset.factor < 0 || length.factor < 0 || total.factor < 0 || offset.load ||
        (offset.factor && offset.sized != total.sized))
        return false;
    return length.sized == total.sized && load_same_value(j, total.load, length.load) &&
           offset.factor + length.factor <= total.factor;
}

/* The size of a static field's data in the image; unknown if it has none, or holds references. */
static quantity size_of_data(const rt_field *field)
{
    if (!field || !field->is_static || !rt_field_data(field) || field->type->value.reference_count)
        return unknown;
    return (quantity){.factor = field->type->value.size_bytes};
}

static bool is_library_method(const judge *j, const rt_method *method, const char *name)
{
    return method && strcmp(method->name, name) == 0 &&
           (method->owner->assembly == rt_core_assembly(j->m.world) || rt_is_in_class_library(method->owner->assembly));
}

static bool is_named(const judge *j, const rt_method *method, const char *type_name, const char *name)
{
    return is_library_method(j, method, name) && strcmp(method->owner->name, type_name) == 0;
}

/* Finds the data field in the sequence that csc emits for elements wider than a byte: ldtoken DATA, call CreateSpan,
 * stloc, ldloca, ldc.i4.0, call get_Item. */
static const rt_field *data_behind_span(const judge *j, const flow_step *item)
{
    enum { LENGTH = 6 };
    if (item - j->m.steps < LENGTH - 1 || !is_in_this_block(j, item - (LENGTH - 1)) || !is_in_this_block(j, item))
        return NULL;
    const flow_step *s = item - (LENGTH - 1);
    bool matches = is(&s[0], CIL_LDTOKEN) && is(&s[1], CIL_CALL) && s[1].pops == 1 &&
                   is_library_method(j, s[1].member.method, "CreateSpan") && is(&s[2], CIL_STLOC) &&
                   is(&s[3], CIL_LDLOCA) && s[2].instruction.index == s[3].instruction.index && is(&s[4], CIL_LDC_I4) &&
                   s[4].instruction.integer == 0 && is_named(j, item->member.method, "ReadOnlySpan`1", "get_Item");
    return matches ? s[0].member.field : NULL;
}

static bool reads_data(const judge *j, const flow_value *address, quantity length)
{
    const flow_step *source = source_of(j, address);
    const rt_field *field = is(source, CIL_LDSFLDA) ? source->member.field
                            : is(source, CIL_CALL)  ? data_behind_span(j, source)
                                                    : NULL;
    return fits(j, (quantity){0}, length, size_of_data(field));
}

static bool lies_in_allocation(const judge *j, const flow_value *address, quantity length)
{
    const flow_step *source = source_of(j, address);
    quantity offset = {0};
    if (is(source, CIL_ADD)) {
        offset = measure_offset(j, source->before);
        source = source_of(j, flow_peek(source->before, 1));
    }
    return is(source, CIL_LOCALLOC) && fits(j, offset, length, measure(j, source->before));
}

static bool makes_span(const judge *j, const flow_step *step)
{
    if (!is(step, CIL_NEWOBJ) || step->pops != 2)
        return false;
    const rt_method *constructor = step->member.method;
    bool is_read_only = is_named(j, constructor, "ReadOnlySpan`1", ".ctor");
    if (!(is_read_only || is_named(j, constructor, "Span`1", ".ctor")) ||
        step->signature->parameters[0]->kind != RT_POINTER || constructor->owner->argument_count != 1)
        return false;
    const flow_value *address = flow_peek(step->before, 1);
    quantity length = product(measure(j, step->before), size_of(constructor->owner->arguments[0]));
    if (is(source_of(j, address), CIL_LOCALLOC))
        return lies_in_allocation(j, address, length);
    return is_read_only && reads_data(j, address, length);
}

static bool becomes_span(const judge *j, const flow_step *allocation)
{
    const flow_step *end = j->m.steps + j->m.step_count;
    for (const flow_step *step = allocation + 1; step < end && step->before && !is(step, CIL_LOCALLOC); step++)
        if (is(step, CIL_NEWOBJ) && step->pops == 2 && source_of(j, flow_peek(step->before, 1)) == allocation &&
            makes_span(j, step))
            return true;
    return false;
}

bool builds_span(const judge *j)
{
    const flow_step *step = j->step;
    cil_op op = step->instruction.op;
    if (op == CIL_LOCALLOC)
        return becomes_span(j, step);
    if (op == CIL_CPBLK || op == CIL_INITBLK) {
        quantity length = measure(j, operand(j, 0));
        return lies_in_allocation(j, operand(j, 2), length) &&
               (op == CIL_INITBLK || reads_data(j, operand(j, 1), length));
    }
    if (is_indirect_access(op) && !step->pushes)
        return lies_in_allocation(j, operand(j, 1), size_of(step->member.type));
    return makes_span(j, step);
}
