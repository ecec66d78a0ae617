/* The instructions that use addresses, arrays, fields and types (ECMA-335 III.4). */
#include "verify/annotations.h"
#include "verify/judge.h"

/* The type that the current step loads or stores. A `.ref` instruction names none, so the location's type `held` is
 * used. */
static rt_type *accessed_type(const judge *j, rt_type *held)
{
    cil_op op = j->step->instruction.op;
    bool is_untyped = op == CIL_LDIND_REF || op == CIL_STIND_REF || op == CIL_LDELEM_REF;
    return is_untyped && held && rt_is_known_reference(held) ? held : j->step->member.type;
}

void check_indirect_access(judge *j)
{
    bool stores = j->step->pops == 2;
    const flow_value *address = operand(j, stores);
    rt_type *type = accessed_type(j, address->kind == FLOW_BYREF ? address->type : NULL);
    require_address(j, address, type, stores ? TO_WRITE : TO_READ);
    if (stores)
        require_value(j, FLOW_WRITE, operand(j, 0), type, ROLE("the value"));
}

static bool suits_element(const judge *j, rt_type *element)
{
    rt_type *named = accessed_type(j, element);
    switch (j->step->instruction.op) {
    case CIL_LDLEN:
        return true;
    case CIL_STELEM_REF: /* the value's type is checked at run time */
        return rt_is_known_reference(element);
    case CIL_LDELEMA:
        return is_readable_as(element, named);
    default:
        return is_readable_as(element, named) || (j->step->pops == 3 && is_readable_as(named, element));
    }
}

static void check_array(judge *j, const flow_value *array)
{
    require_object(j, array, "the array");
    rt_type *type = array->type;
    if (array->kind != FLOW_OBJECT || !type || !cares_for(j, FLOW_LOOSE))
        return;
    if (type->kind != RT_SZARRAY)
        report_with_stack(j, (type->element ? type->rank > 1 : type->is_sealed) ? FLOW_LOOSE : FLOW_UNSAFE,
                          "%s needs an array of one dimension, but gets %s", op_name(j->step), value_text(j, array));
    else if (cares_for(j, FLOW_UNSAFE) && !suits_element(j, type->element))
        report_with_stack(j, FLOW_UNSAFE, "%s needs an array of %s, but gets %s", op_name(j->step),
                          type_text(j, j->step->member.type), value_text(j, array));
}

void check_element_access(judge *j)
{
    uint32_t pops = j->step->pops;
    check_array(j, operand(j, pops - 1));
    if (pops >= 2)
        require_count(j, operand(j, pops - 2), "the index");
    if (pops == 3)
        require_value(j, FLOW_WRITE, operand(j, 0), j->step->member.type, ROLE("the value"));
}

bool may_initialise(const judge *j, const rt_field *field)
{
    rt_method *method = j->m.method;
    if (field->is_static)
        return method->owner == field->owner && strcmp(method->name, ".cctor") == 0;
    return rt_definition_of(method->owner) == rt_definition_of(field->owner) &&
           (method->is_constructor || is_init_accessor(method)) && operand(j, j->step->pops - 1)->traits & FLOW_THIS;
}

/* III.4.10: accessing a field counts as accessing every field that overlaps it. */
static void check_overlapped_fields(judge *j, const rt_field *field)
{
    const rt_type *owner = field->owner;
    for (rt_field *other = owner->fields; other < owner->fields + owner->field_count; other++) {
        if (other == field || other->is_static || !rt_fields_overlap(field, other))
            continue;
        if (field->type->value.reference_count)
            report_finding(j, FLOW_UNSAFE, "%s holds a reference, and overlaps the field %s", member_text(j),
                           other->name);
        else if (!rt_verify_access(j->m.method->owner, (rt_member){.field = other}, NULL))
            report_finding(j, FLOW_UNSAFE, "%s overlaps a hidden field: %s", member_text(j), rt_last_error().message);
    }
}

static void check_field_holder(judge *j, const flow_value *holder, const rt_field *field)
{
    if (field && field->is_static)
        return;
    if (j->step->instruction.op != CIL_LDFLD ||
        (holder->kind != FLOW_STRUCT && (!field || holder->type != field->owner || holder->kind == FLOW_BYREF)))
        require_holder(j, holder, field ? field->owner : NULL);
    else if (field)
        require_value(j, FLOW_PASS, holder, field->owner, ROLE("`this`"));
}

void check_field_access(judge *j)
{
    cil_op op = j->step->instruction.op;
    const rt_field *field = j->step->member.field;
    bool stores = op == CIL_STFLD || op == CIL_STSFLD;
    const flow_value *holder = j->step->pops > stores ? operand(j, stores) : NULL;
    if (holder)
        check_field_holder(j, holder, field);
    else if (field && !field->is_static)
        report_finding(j, FLOW_INVALID, "%s needs a static field, but %s belongs to an instance; use %.2s%s",
                       op_name(j->step), member_text(j), op_name(j->step), op_name(j->step) + 3);
    if (stores)
        require_value(j, FLOW_WRITE, operand(j, 0), flow_field_type(j->step), ROLE("the value"));
    if (!field || !cares_for(j, FLOW_UNSAFE))
        return;
    if (field->is_read_only && stores && !may_initialise(j, field))
        report_finding(j, FLOW_UNSAFE, "%s is initonly, so only %s may set it", member_text(j),
                       field->is_static ? "its type's initializer" : "a constructor of its object");
    check_access(j, field->is_static ? NULL : holder);
    if (!field->is_static && field->owner->has_explicit_layout)
        check_overlapped_fields(j, field);
}

/* Whether runtimes elide the current box: it is only tested for null or unboxed again, perhaps after isinst. */
static bool is_box_elided(const judge *j)
{
    const flow_step *end = &j->m.steps[j->m.first_steps[j->block + 1]], *next = j->step + 1;
    if (next < end && next->instruction.op == CIL_ISINST)
        next++;
    cil_op op = next < end ? next->instruction.op : CIL_NOP;
    return op == CIL_BRTRUE || op == CIL_BRFALSE || (op == CIL_UNBOX_ANY && next->member.type == j->step->member.type);
}

static void check_named_type(judge *j, const rt_type *type)
{
    cil_op op = j->step->instruction.op;
    bool is_pointer = type->kind == RT_POINTER || type->kind == RT_FUNCTION_POINTER;
    bool needs_only_size = op == CIL_SIZEOF || op == CIL_LDOBJ || op == CIL_STOBJ || op == CIL_INITOBJ;
    if (type->kind == RT_VOID || type->kind == RT_BYREF || (is_pointer && (op == CIL_BOX || op == CIL_UNBOX)))
        report_finding(j, type->kind == RT_BYREF && needs_only_size ? FLOW_UNPORTABLE : FLOW_INVALID,
                       "%s cannot take the type %s", op_name(j->step), type_text(j, type));
    else if (op == CIL_UNBOX && rt_is_reference(type))
        report_finding(j, FLOW_INVALID, "unbox needs a value type, not %s; use castclass or unbox.any",
                       type_text(j, type));
    else if ((op == CIL_NEWARR || op == CIL_BOX) && cares_for(j, FLOW_TOLERATED) && rt_is_byref_like(type) &&
             (op == CIL_NEWARR || !is_box_elided(j)))
        report_finding(j, FLOW_TOLERATED, "%s cannot take %s, which may live only on the stack", op_name(j->step),
                       type_text(j, type));
}

void check_type_operation(judge *j)
{
    rt_type *type = j->step->member.type;
    cil_op op = j->step->instruction.op;
    if (type && op != CIL_LDTOKEN)
        check_named_type(j, type);
    if (j->step->member.field && j->step->member.field->is_literal)
        report_finding(j, FLOW_UNPORTABLE, "%s is a constant, which has no handle", member_text(j));
    switch (op) {
    case CIL_BOX:
        require_value(j, FLOW_STORE, operand(j, 0), type, ROLE("the value"));
        break;
    case CIL_UNBOX:
    case CIL_UNBOX_ANY:
    case CIL_CASTCLASS:
    case CIL_ISINST:
        require_object(j, operand(j, 0), "its operand");
        break;
    case CIL_CPOBJ:
        require_address(j, operand(j, 1), type, TO_WRITE);
        require_address(j, operand(j, 0), type, TO_READ);
        break;
    case CIL_INITOBJ:
        require_address(j, operand(j, 0), type, TO_WRITE);
        break;
    case CIL_MKREFANY:
        require_address(j, operand(j, 0), type, TO_READ | TO_WRITE);
        break;
    case CIL_REFANYVAL:
        require_value(j, FLOW_STORE, operand(j, 0), rt_core_type(j->m.world, RT_CORE_TYPED_REFERENCE),
                      ROLE("its operand"));
        break;
    default:
        break;
    }
    if (cares_for(j, FLOW_UNSAFE))
        check_access(j, NULL);
}
