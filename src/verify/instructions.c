/* Dispatches each instruction to its check. The checks of arithmetic and prefixes are here (ECMA-335 III.2, III.3). */
#include "verify/judge.h"

static const char *demand_of(flow_use use)
{
    switch (use) {
    case FLOW_ADD:
    case FLOW_SUBTRACT:
    case FLOW_SCALE:
        return "two numbers of one type";
    case FLOW_SHIFT:
        return "an integer, and an int32 or native int to shift it by";
    case FLOW_EQUATE:
    case FLOW_ABOVE:
        return "two numbers of one type, two addresses or two objects";
    case FLOW_ORDER:
        return "two numbers of one type or two addresses";
    case FLOW_NEGATE:
    case FLOW_CONVERT:
    case FLOW_CONVERT_WIDE:
        return "a number";
    case FLOW_INVERT:
        return "an integer";
    case FLOW_TEST:
        return "an integer, an address or an object";
    case FLOW_COUNT:
        return "int32 or native int";
    case FLOW_CHECK_FINITE:
        return "a float";
    default:
        return "two integers of one type";
    }
}

static void check_operands(judge *j, flow_use use)
{
    const flow_value *first = operand(j, j->step->pops - 1), *second = operand(j, 0);
    flow_grade grade = flow_grade_of(use, first->kind, second->kind);
    if (!cares_for(j, grade))
        return;
    const char *found = first == second
                            ? value_text(j, first)
                            : arena_printf(j->scratch, "%s and %s", value_text(j, first), value_text(j, second));
    report_with_stack(j, grade, "%s needs %s, but gets %s", op_name(j->step), demand_of(use), found);
}

static bool is_element_access(cil_op op)
{
    return op >= CIL_LDLEN && op <= CIL_STELEM;
}

static bool can_be_unaligned(cil_op op)
{
    return is_indirect_access(op) || op == CIL_LDFLD || op == CIL_STFLD || op == CIL_INITBLK || op == CIL_CPBLK ||
           op == CIL_INITOBJ || op == CIL_CPOBJ;
}

/* NULL if the prefix may precede the step; otherwise a description of what it may precede. */
static const char *prefix_demand(cil_op prefix, const flow_step *step)
{
    cil_op op = step->instruction.op;
    const rt_method *method = step->member.method;
    switch (prefix) {
    case CIL_UNALIGNED:
        return can_be_unaligned(op) ? NULL : "a load or store through an address";
    case CIL_VOLATILE:
        return can_be_unaligned(op) || op == CIL_LDSFLD || op == CIL_STSFLD
                   ? NULL
                   : "a load or store of a field or through an address";
    case CIL_TAIL:
        return op == CIL_CALL || op == CIL_CALLI || op == CIL_CALLVIRT ? NULL : "call, calli or callvirt";
    case CIL_CONSTRAINED:
        return op == CIL_CALLVIRT || op == CIL_CALL || op == CIL_LDFTN ? NULL : "callvirt, call or ldftn";
    case CIL_READONLY:
        return op == CIL_LDELEMA || ((op == CIL_CALL || op == CIL_CALLVIRT) && (!method || method->owner->element))
                   ? NULL
                   : "ldelema, or a call of an array's Address";
    default:
        return is_element_access(op) || op == CIL_CASTCLASS || op == CIL_UNBOX || op == CIL_LDFLD || op == CIL_STFLD ||
                       op == CIL_CALLVIRT || op == CIL_LDVIRTFTN
                   ? NULL
                   : "an instruction that checks a type, a range or for null";
    }
}

void check_prefix(judge *j)
{
    enum { PREFIX_LIMIT = 8 };
    const cil_instruction *prefix = &j->step->instruction;
    const flow_step *end = &j->m.steps[j->m.first_steps[j->block + 1]], *next = j->step + 1;
    while (next < end && next < j->step + PREFIX_LIMIT && cil_ops[next->instruction.op].flow == CIL_FLOW_PREFIX)
        next++;
    if (next == end)
        report_finding(j, FLOW_INVALID,
                       "%s must be followed by its instruction, which no branch or region may part it from",
                       op_name(j->step));
    else if (prefix_demand(prefix->op, next))
        report_finding(j, FLOW_INVALID, "%s must be followed by %s, not by %s", op_name(j->step),
                       prefix_demand(prefix->op, next), op_name(next));
    else if (prefix->op == CIL_UNALIGNED && prefix->integer != 1 && prefix->integer != 2 && prefix->integer != 4)
        report_finding(j, FLOW_INVALID, "unaligned. takes 1, 2 or 4, not %d", (int)prefix->integer);
    else if (prefix->op == CIL_TAIL && (next + 1 == j->m.steps + j->m.step_count || next[1].instruction.op != CIL_RET))
        report_finding(j, FLOW_INVALID, "a tail call must be followed by ret");
    else if (prefix->op == CIL_NO)
        report_finding(j, FLOW_UNPORTABLE, "no. asks to leave out checks");
    else if (next->instruction.op == CIL_INITOBJ || next->instruction.op == CIL_CPOBJ)
        report_finding(j, FLOW_UNPORTABLE, "%s cannot stand before %s", op_name(j->step), op_name(next));
    else if (prefix->op == CIL_READONLY && next->member.method && strcmp(next->member.method->name, "Address") != 0)
        report_finding(j, FLOW_LOOSE, "readonly. suits an array's Address, but not its %s", next->member.method->name);
}

/* Checks that the stack holds nothing but the current instruction's own operands. */
static void require_nothing_below(judge *j, flow_grade grade)
{
    if (flow_depth(j->step->before) > j->step->pops)
        report_with_stack(j, grade, "%s needs a stack with nothing on it but its operand", op_name(j->step));
}

static void check_raw_memory(judge *j)
{
    cil_op op = j->step->instruction.op;
    report_finding(j, FLOW_UNSAFE, "%s works on raw memory", op_name(j->step));
    require_count(j, operand(j, 0), "the size");
    if (op == CIL_LOCALLOC) {
        require_nothing_below(j, FLOW_UNPORTABLE); /* mcs emits localloc with other values on the stack */
        check_surroundings(j);
        return;
    }
    require_address(j, operand(j, 2), NULL, TO_WRITE);
    if (op == CIL_CPBLK)
        require_address(j, operand(j, 1), NULL, TO_READ);
    else
        require_value(j, FLOW_WRITE, operand(j, 1), rt_primitive(j->m.world, RT_U1), ROLE("the value"));
}

static void check_other_instruction(judge *j, cil_op op)
{
    if (flow_use_of(op))
        check_operands(j, flow_use_of(op));
    else if (is_indirect_access(op))
        check_indirect_access(j);
    else if (is_element_access(op))
        check_element_access(j);
    else if (cil_ops[op].flow == CIL_FLOW_PREFIX)
        check_prefix(j);
    else if (cil_ops[op].operand == CIL_OPERAND_FIELD)
        check_field_access(j);
    if (cil_ops[op].operand == CIL_OPERAND_TYPE || op == CIL_LDTOKEN)
        check_type_operation(j);
}

void check_instruction(judge *j)
{
    const flow_step *step = j->step;
    switch (step->instruction.op) {
    case CIL_LDARG:
    case CIL_LDLOC:
    case CIL_LDC_I4:
        break;
    case CIL_LDARGA:
    case CIL_LDLOCA:
        if (step->member.type && step->member.type->kind == RT_BYREF)
            report_finding(j, FLOW_UNSAFE, "%s takes the address of a managed pointer", op_name(step));
        break;
    case CIL_STARG:
    case CIL_STLOC:
        require_value(j, FLOW_STORE, operand(j, 0), step->member.type,
                      (value_role){step->instruction.op == CIL_STARG ? "argument" : "local", step->instruction.index});
        break;
    case CIL_CALL:
    case CIL_CALLVIRT:
    case CIL_CALLI:
        check_call(j);
        break;
    case CIL_NEWOBJ:
        check_new_object(j);
        break;
    case CIL_JMP:
        check_jump(j);
        break;
    case CIL_LDFTN:
    case CIL_LDVIRTFTN:
        check_method_pointer(j);
        break;
    case CIL_RET:
        check_return(j);
        break;
    case CIL_THROW:
        require_object(j, operand(j, 0), "the exception");
        break;
    case CIL_ENDFILTER:
        require_value(j, FLOW_STORE, operand(j, 0), rt_primitive(j->m.world, RT_I4), ROLE("the verdict"));
        require_nothing_below(j, FLOW_INVALID);
        check_surroundings(j);
        break;
    case CIL_ENDFINALLY:
    case CIL_RETHROW:
        check_surroundings(j);
        break;
    case CIL_LOCALLOC:
    case CIL_CPBLK:
    case CIL_INITBLK:
        check_raw_memory(j);
        break;
    case CIL_ARGLIST:
        if (!j->m.signature->is_vararg)
            report_finding(j, FLOW_INVALID, "arglist can stand only in a vararg method");
        break;
    case CIL_REFANYTYPE:
        require_value(j, FLOW_STORE, operand(j, 0), rt_core_type(j->m.world, RT_CORE_TYPED_REFERENCE),
                      ROLE("its operand"));
        break;
    default:
        check_other_instruction(j, step->instruction.op);
    }
}
