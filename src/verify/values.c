/* Checks that a value suits its use: first by its kind, and then, for type safety, by its type (ECMA-335 I.8.7,
 * III.1.8.1.2). A type that does not load gets the benefit of the doubt. */
#include "verify/judge.h"

/* The verification type (I.8.7), which ignores signedness and treats an enum as its underlying type. */
static rt_kind verification_kind(const rt_type *type)
{
    static const rt_kind kinds[] = {RT_VOID, RT_I1, RT_I2, RT_I1, RT_I1, RT_I2, RT_I2, RT_I4,
                                    RT_I4,   RT_I8, RT_I8, RT_R4, RT_R8, RT_I,  RT_I};
    return type->kind <= RT_U ? kinds[type->kind] : type->kind;
}

static bool is_fully_known(rt_type *type)
{
    while (type->element)
        type = type->element;
    return type->parameter ? rt_constraints(type, type->parameter->owner) != NULL
                           : rt_load_parent(type) && rt_interfaces(type);
}

bool is_instance_of(rt_type *type, rt_type *wanted)
{
    return !type || rt_is_assignable(type, wanted) || !is_fully_known(type);
}

bool can_be_boxed(const rt_type *type)
{
    return type->kind != RT_POINTER && type->kind != RT_FUNCTION_POINTER && type->kind != RT_BYREF &&
           !rt_is_byref_like(type);
}

bool is_readable_as(rt_type *held, rt_type *read)
{
    if (!held || !read || held == read)
        return true;
    if (held->kind <= RT_U)
        return verification_kind(held) == verification_kind(read);
    return rt_is_reference(read) && rt_is_known_reference(held) && is_instance_of(held, read);
}

/* Grades an object used as `wanted`. If a cast might succeed it is merely unsafe; otherwise it is a mistake. */
static flow_grade grade_of_object(rt_type *type, rt_type *wanted)
{
    if (is_instance_of(type, wanted))
        return FLOW_SAFE;
    bool is_vague = type->is_interface || wanted->is_interface || type->is_open || wanted->is_open ||
                    (type->element && wanted->element);
    return is_vague || is_instance_of(wanted, type) ? FLOW_UNSAFE : FLOW_LOOSE;
}

/* Runtimes copy a struct of the right size without checking its type, except in a FLOW_STORE. */
static flow_grade grade_of_struct(flow_use use, rt_type *type, rt_type *wanted)
{
    if (!rt_load_layout(type) || !rt_load_layout(wanted))
        return FLOW_SAFE;
    return use != FLOW_STORE && type->value.size_bytes == wanted->value.size_bytes ? FLOW_LOOSE : FLOW_INVALID;
}

/* Grades a value's type, once its kind is known to match. */
static flow_grade grade_of_type(const judge *j, flow_use use, const flow_value *value, rt_type *wanted)
{
    switch (value->kind) {
    case FLOW_STRUCT:
        return grade_of_struct(use, value->type, wanted);
    case FLOW_GENERIC:
        return FLOW_LOOSE;
    case FLOW_OBJECT:
        return cares_for(j, FLOW_LOOSE) ? grade_of_object(value->type, wanted) : FLOW_SAFE;
    case FLOW_BYREF:
        if (!cares_for(j, FLOW_UNSAFE))
            return FLOW_SAFE;
        return is_readable_as(value->type, wanted->element) && is_readable_as(wanted->element, value->type)
                   ? FLOW_SAFE
                   : FLOW_UNSAFE;
    default:
        return FLOW_SAFE;
    }
}

/* A generic parameter that is constrained to reference types is treated as an object. */
static flow_kind effective_kind(flow_kind kind, rt_type *type)
{
    return kind == FLOW_GENERIC && rt_is_known_reference(type) ? FLOW_OBJECT : kind;
}

/* Whether a managed pointer may point outside the heap. .NET accepts one as an integer where it can see that the
 * collector cannot move the target. */
static bool may_be_plain_address(const judge *j, const flow_value *value)
{
    cil_op op = j->m.steps[value->pushed_by].instruction.op;
    return value->kind == FLOW_BYREF && op != CIL_LDLOC && op != CIL_LDARG && op != CIL_LDELEMA && op != CIL_UNBOX;
}

static bool points_to_method_of(const judge *j, const flow_value *value, const rt_signature *wanted)
{
    const flow_step *load = &j->m.steps[value->pushed_by];
    const rt_signature *given = load->signature;
    if (load->instruction.op != CIL_LDFTN || value->traits & FLOW_MERGED || !given || given->result != wanted->result ||
        given->parameter_count != wanted->parameter_count || given->has_this || wanted->has_this ||
        given->is_vararg != wanted->is_vararg || wanted->is_unmanaged)
        return false;
    for (uint32_t i = 0; i < given->parameter_count; i++)
        if (given->parameters[i] != wanted->parameters[i])
            return false;
    return true;
}

static flow_grade grade_of_value(const judge *j, flow_use use, const flow_value *value, rt_type *wanted)
{
    flow_kind kind = flow_kind_of(wanted);
    if (kind == FLOW_UNKNOWN || value->kind == FLOW_UNKNOWN)
        return FLOW_SAFE;
    if (kind != value->kind && effective_kind(kind, wanted) == effective_kind(value->kind, value->type))
        return value->traits & FLOW_NULL || value->type == wanted ? FLOW_SAFE : FLOW_UNSAFE;
    flow_grade grade = flow_grade_of(use, kind, value->kind);
    if (grade == FLOW_UNPORTABLE && may_be_plain_address(j, value))
        return FLOW_LOOSE;
    if (grade != FLOW_SAFE)
        return grade;
    if (wanted->kind == RT_FUNCTION_POINTER && points_to_method_of(j, value, wanted->signature))
        return FLOW_SAFE;
    if (wanted->kind == RT_POINTER || wanted->kind == RT_FUNCTION_POINTER)
        return FLOW_UNSAFE;
    return grade_of_type(j, use, value, wanted);
}

static const char *remedy(const flow_value *value, flow_kind wanted)
{
    bool is_value = value->kind <= FLOW_FLOAT || value->kind == FLOW_STRUCT || value->kind == FLOW_GENERIC;
    if (wanted == FLOW_OBJECT && is_value)
        return " (box makes an object of a value)";
    if (wanted == FLOW_BYREF && is_value)
        return " (ldloca, ldarga and ldflda give addresses)";
    if (wanted <= FLOW_FLOAT && value->kind <= FLOW_FLOAT && wanted != value->kind)
        return " (conv changes a number's type)";
    return "";
}

static void report_mismatch(judge *j, flow_grade grade, const flow_value *value, const char *wanted,
                            flow_kind wanted_kind, value_role role)
{
    const char *number = role.number == FLOW_NONE ? "" : arena_printf(j->scratch, " %u", role.number);
    bool names_member = j->step->member.field || j->step->member.method;
    const char *advice = remedy(value, wanted_kind);
    if (wanted_kind == FLOW_OBJECT && strcmp(wanted, "string") == 0)
        advice = "";
    report_with_stack(j, grade, "%s%s%s needs %s as %s%s, but gets %s%s", op_name(j->step), names_member ? " " : "",
                      names_member ? member_text(j) : "", wanted, role.name, number, value_text(j, value), advice);
}

void require_value(judge *j, flow_use use, const flow_value *value, rt_type *wanted, value_role role)
{
    if (value->type == wanted && value->kind == flow_kind_of(wanted) && value->kind != FLOW_BYREF)
        return;
    flow_grade grade = grade_of_value(j, use, value, wanted);
    if (cares_for(j, grade))
        report_mismatch(j, grade, value, type_text(j, wanted), flow_kind_of(wanted), role);
}

void require_object(judge *j, const flow_value *value, const char *role)
{
    if (value->kind == FLOW_OBJECT)
        return;
    flow_grade grade = grade_of_value(j, FLOW_STORE, value, rt_core_type(j->m.world, RT_CORE_OBJECT));
    if (cares_for(j, grade))
        report_mismatch(j, grade, value, "an object", FLOW_UNKNOWN, ROLE(role));
}

void require_count(judge *j, const flow_value *value, const char *role)
{
    flow_grade grade = flow_grade_of(FLOW_COUNT, value->kind, value->kind);
    if (cares_for(j, grade))
        report_mismatch(j, grade, value, "int32 or native int", FLOW_INT32, ROLE(role));
}

static bool suits_address(const flow_value *value, rt_type *target, address_use use)
{
    return (use == TO_WRITE || is_readable_as(value->type, target)) &&
           (use == TO_READ || is_readable_as(target, value->type));
}

static void require_address_as(judge *j, const flow_value *value, rt_type *target, address_use use, const char *role)
{
    flow_grade grade = flow_grade_of(FLOW_DEREFERENCE, value->kind, value->kind);
    if (value->kind == FLOW_BYREF && cares_for(j, FLOW_UNSAFE) && !suits_address(value, target, use))
        grade = FLOW_UNSAFE;
    if (cares_for(j, grade))
        report_mismatch(j, grade, value,
                        target ? arena_printf(j->scratch, "%s&", type_text(j, target)) : "a managed pointer",
                        value->kind == FLOW_NATIVE_INT ? FLOW_UNKNOWN : FLOW_BYREF, ROLE(role));
}

void require_address(judge *j, const flow_value *value, rt_type *target, address_use use)
{
    require_address_as(j, value, target, use, "the address");
}

void require_holder(judge *j, const flow_value *value, rt_type *owner)
{
    bool is_reference = value->kind == FLOW_OBJECT || value->kind == FLOW_BYREF || value->kind == FLOW_NATIVE_INT;
    if (!is_reference && value->kind != FLOW_UNKNOWN && value->kind != FLOW_GENERIC) {
        rt_type *wanted = owner ? flow_this_type(owner) : rt_core_type(j->m.world, RT_CORE_OBJECT);
        report_mismatch(j, FLOW_INVALID, value, type_text(j, wanted), flow_kind_of(wanted), ROLE("`this`"));
    } else if (!owner) {
        return;
    } else if (owner->is_value_type) {
        require_address_as(j, value, owner, TO_READ | TO_WRITE, "`this`");
    } else if (is_reference && value->kind != FLOW_OBJECT) {
        flow_grade grade = value->kind == FLOW_BYREF ? FLOW_LOOSE : FLOW_UNSAFE;
        if (cares_for(j, grade))
            report_mismatch(j, grade, value, type_text(j, owner), FLOW_UNKNOWN, ROLE("`this`"));
    } else {
        require_value(j, FLOW_PASS, value, owner, ROLE("`this`"));
    }
}
