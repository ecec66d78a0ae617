/* Calls, newobj, pointers to methods and returns (ECMA-335 III.2.1, III.2.4, III.3.19, III.4.2, III.4.21). */
#include "types/outline.h"
#include "verify/judge.h"

/* Checks a call's arguments, and returns the stack below them. */
static const flow_value *check_arguments(judge *j, const flow_value *last)
{
    const rt_signature *signature = j->step->signature;
    for (uint32_t number = signature->parameter_count; number > 0; number--, last = last->below)
        require_value(j, FLOW_PASS, last, signature->parameters[number - 1], (value_role){"argument", number});
    return last;
}

/* Whether a value is a managed pointer, a TypedReference or a RuntimeArgumentHandle, all of which hold an address. */
static bool is_address(const judge *j, const flow_value *value)
{
    return value->kind == FLOW_BYREF ||
           (value->kind == FLOW_STRUCT && (value->type == rt_core_type(j->m.world, RT_CORE_TYPED_REFERENCE) ||
                                           value->type == rt_core_type(j->m.world, RT_CORE_ARGUMENT_HANDLE)));
}

static void check_tail_call(judge *j)
{
    const flow_step *step = j->step;
    if (flow_depth(step->before) > step->pops)
        report_with_stack(j, FLOW_INVALID, "a tail call needs a stack with nothing on it but its arguments");
    for (const flow_value *value = step->before; value; value = value->below)
        if (is_address(j, value))
            report_with_stack(j, FLOW_UNSAFE,
                              "a tail call passes a managed pointer, which may point into the frame that it gives up");
}

/* III.3.19: a virtual method may be called directly only on `this`, on a box, or if nothing can override it. */
static void check_direct_use(judge *j, const rt_method *method, const flow_value *instance)
{
    bool is_boxed = instance->kind == FLOW_OBJECT && instance->type && instance->type->is_value_type;
    if (method->is_virtual && !method->is_final && !method->owner->is_sealed && !is_boxed &&
        !(instance->traits & FLOW_THIS))
        report_with_stack(j, FLOW_UNSAFE,
                          "%s passes over the overrides of %s, which a method may do only on its own `this`",
                          op_name(j->step), member_text(j));
}

/* Checks that a constrained. type has the called method. Its absence is invalid if the JIT resolves the call, and only
 * unsafe if the call is dispatched on an object at run time. */
static void check_constraint(judge *j, const rt_method *method, const flow_step *constraint)
{
    rt_type *type = constraint ? constraint->member.type : NULL;
    if (!type || !method)
        return;
    bool is_early =
        method->is_virtual && !type->is_open && (type->is_value_type || j->step->instruction.op != CIL_CALLVIRT);
    flow_grade grade = is_early ? FLOW_INVALID : FLOW_UNSAFE;
    if (cares_for(j, grade) && !is_instance_of(type, method->owner) && !is_in_stand_in_library(j->run, type))
        report_finding(j, grade, "constrained. names %s, which does not have the method %s", type_text(j, type),
                       member_text(j));
    else if (method->is_static && !method->is_virtual)
        report_finding(j, type->is_value_type && !method->owner->is_interface ? FLOW_UNPORTABLE : FLOW_UNSAFE,
                       "after constrained., a static method must be virtual");
}

/* III.2.1: a constrained call boxes the value if its type does not itself implement the method, and some types cannot
 * be boxed. */
static bool needs_impossible_box(rt_type *type, rt_method *method)
{
    if (can_be_boxed(type))
        return false;
    const rt_method *target = type->is_value_type && method->is_virtual ? rt_find_override(type, method) : method;
    return target && rt_definition_of(target->owner) != rt_definition_of(type);
}

static void check_constrained_instance(judge *j, const flow_value *instance, rt_type *type)
{
    rt_method *method = j->step->member.method;
    if (cares_for(j, FLOW_TOLERATED) && type && method && needs_impossible_box(type, method))
        report_finding(j, FLOW_TOLERATED, "%s does not have %s itself, and cannot be boxed for the call",
                       type_text(j, type), member_text(j));
    if (j->step->instruction.op != CIL_CALLVIRT)
        report_finding(j, FLOW_LOOSE, "after constrained., an instance method needs callvirt");
    require_address(j, instance, type, TO_READ | TO_WRITE);
}

static void check_instance(judge *j, const flow_value *instance, const flow_step *constraint)
{
    rt_method *method = j->step->member.method;
    bool is_virtual_call = j->step->instruction.op == CIL_CALLVIRT;
    if (constraint) {
        check_constrained_instance(j, instance, constraint->member.type);
    } else if (method && is_virtual_call && method->owner->is_value_type && instance->kind == FLOW_OBJECT) {
        report_with_stack(j, FLOW_UNSAFE, "callvirt names %s, a method of a value type", member_text(j));
    } else {
        require_holder(j, instance, method ? method->owner : NULL);
    }
    if (method && method->is_constructor &&
        (method->owner->element || method->owner == rt_core_type(j->m.world, RT_CORE_STRING)))
        report_finding(j, FLOW_TOLERATED, "%s makes its own object, so only newobj can call it", member_text(j));
    if (!method || !cares_for(j, FLOW_UNSAFE))
        return;
    if (method->is_constructor && (is_virtual_call || !(method->owner->is_value_type ||
                                                        (j->m.method->is_constructor && instance->traits & FLOW_THIS))))
        report_with_stack(j, FLOW_UNSAFE,
                          "a class's constructor may be called only by newobj, or by another on its own `this`");
    else if (is_virtual_call && method->owner->is_value_type && !constraint)
        report_finding(j, FLOW_UNSAFE, "callvirt names %s, a method of a value type; use call", member_text(j));
    else if (!is_virtual_call)
        check_direct_use(j, method, instance);
}

/* Refuses an abstract method for call and ldftn, which do no virtual dispatch unless they are constrained. */
static void require_body(judge *j, rt_method *method, const flow_step *constraint)
{
    if (!method->is_abstract || constraint || !rt_direct_target(method)->is_abstract)
        return;
    report_finding(j, j->step->instruction.op == CIL_CALL ? FLOW_INVALID : FLOW_UNPORTABLE,
                   "%s is abstract, so %s cannot name it; use %s", member_text(j), op_name(j->step),
                   method->is_static                     ? "constrained. before it"
                   : j->step->instruction.op == CIL_CALL ? "callvirt"
                                                         : "ldvirtftn");
}

static bool is_passed_alike(const rt_type *a, const rt_type *b)
{
    return !a || !b || a == b || (a->kind == b->kind && a->kind != RT_STRUCT) ||
           (rt_is_reference(a) && rt_is_reference(b));
}

/* ilk resolves an array's method by name and parameter count alone, but .NET needs the whole signature to match. */
static void check_array_signature(judge *j)
{
    const rt_signature *actual = j->step->signature;
    const rt_signature *written =
        rt_outline_signature(j->run->assembly, j->step->instruction.token, rt_context_of(j->m.method), false);
    if (!written || written->parameter_count != actual->parameter_count)
        return;
    bool matches = is_passed_alike(written->result, actual->result);
    for (uint32_t i = 0; i < actual->parameter_count; i++)
        matches &= is_passed_alike(written->parameters[i], actual->parameters[i]);
    if (!matches)
        report_finding(j, FLOW_UNPORTABLE, "%s is named with a signature that does not suit the array", member_text(j));
}

void check_call(judge *j)
{
    const flow_step *step = j->step;
    cil_op op = step->instruction.op;
    rt_method *method = step->member.method;
    const flow_step *constraint = flow_prefix(&j->m, step, CIL_CONSTRAINED);
    const flow_value *last = step->before;
    if (method && method->owner->element && cares_for(j, FLOW_UNPORTABLE))
        check_array_signature(j);
    if (op == CIL_CALLI) {
        if (step->signature->is_unmanaged && step->signature->has_this)
            report_finding(j, FLOW_UNPORTABLE, "an unmanaged signature cannot be `instance`; make `this` a parameter");
        report_finding(j, FLOW_UNSAFE, "calli calls through a pointer that cannot be checked");
        require_value(j, FLOW_WRITE, last, rt_primitive(j->m.world, RT_I), ROLE("the method's address"));
        last = last->below;
    } else if (op == CIL_CALLVIRT && !step->signature->has_this) {
        report_finding(j, FLOW_INVALID, "callvirt needs an instance method, but %s is static; use call",
                       method ? member_text(j) : "this one");
    } else if (op == CIL_CALL && method) {
        require_body(j, method, constraint);
        check_printf_format(j);
    }

    check_constraint(j, method, constraint);
    const flow_value *instance = check_arguments(j, last);
    if (step->signature->has_this)
        check_instance(j, instance, constraint);
    if (flow_prefix(&j->m, step, CIL_TAIL))
        check_tail_call(j);
    if (cares_for(j, FLOW_UNSAFE))
        check_access(j, step->signature->has_this ? instance : NULL);
}

void check_new_object(judge *j)
{
    const rt_method *method = j->step->member.method;
    bool could_construct = j->step->signature->has_this && !flow_has_result(j->step->signature);
    if (method && (!method->is_constructor || !could_construct))
        report_finding(j, could_construct && !method->is_abstract ? FLOW_LOOSE : FLOW_INVALID,
                       "newobj needs an instance constructor, but %s is not one", member_text(j));
    if (method && method->owner->is_abstract && !method->owner->element)
        refuse_as(j, RT_INVALID_OPERATION, "newobj cannot make an instance of %s, which is abstract",
                  type_text(j, method->owner));
    check_arguments(j, j->step->before);
    if (method && cares_for(j, FLOW_UNSAFE))
        check_access(j, j->step->after);
    if (method && method->owner->is_delegate && cares_for(j, FLOW_UNPORTABLE))
        check_delegate_construction(j);
}

static bool takes_own_arguments(const judge *j, const rt_signature *target)
{
    if (target->parameter_count + target->has_this != j->m.graph.argument_count ||
        target->is_vararg != j->m.signature->is_vararg)
        return false;
    if (target->has_this && j->step->member.method &&
        flow_kind_of(flow_this_type(j->step->member.method->owner)) != flow_kind_of(j->m.variable_types[0]))
        return false;
    for (uint32_t i = 0; i < target->parameter_count; i++)
        if (!is_passed_alike(target->parameters[i], j->m.variable_types[i + target->has_this]))
            return false;
    return !target->result || !j->m.signature->result ||
           (target->result->kind == j->m.signature->result->kind &&
            is_passed_alike(target->result, j->m.signature->result));
}

void check_jump(judge *j)
{
    if (j->step->before)
        report_with_stack(j, FLOW_INVALID, "jmp needs an empty stack");
    else if (j->step->signature && !takes_own_arguments(j, j->step->signature))
        report_finding(j, FLOW_INVALID, "jmp needs a method with the same signature as this one");
    else if (j->step->member.method && j->step->member.method->is_abstract)
        report_finding(j, FLOW_INVALID, "jmp cannot go to %s, which is abstract", member_text(j));
    else if (j->m.method->implementation_attributes & METHOD_IMPL_SYNCHRONIZED)
        report_finding(j, FLOW_UNPORTABLE, "jmp cannot leave a synchronized method");
    check_surroundings(j);
    report_finding(j, FLOW_UNSAFE, "jmp cannot be checked");
}

void check_method_pointer(judge *j)
{
    rt_method *method = j->step->member.method;
    const flow_value *instance = j->step->pops ? operand(j, 0) : NULL;
    if (instance)
        require_object(j, instance, "`this`");
    if (!method)
        return;
    const flow_step *constraint = flow_prefix(&j->m, j->step, CIL_CONSTRAINED);
    check_constraint(j, method, constraint);
    if (instance && method->is_static)
        report_finding(j, FLOW_INVALID, "ldvirtftn needs an instance method, but %s is static; use ldftn",
                       member_text(j));
    if (!instance && cares_for(j, FLOW_UNPORTABLE))
        require_body(j, method, constraint);
    if (!cares_for(j, FLOW_UNSAFE))
        return;
    if (method->is_constructor)
        report_finding(j, FLOW_UNSAFE, "%s names a constructor", op_name(j->step));
    else if (instance && !method->owner->is_value_type)
        require_value(j, FLOW_PASS, instance, method->owner, ROLE("`this`"));
    check_access(j, instance);
}

void check_return(judge *j)
{
    const flow_step *step = j->step;
    rt_type *result = j->m.signature->result;
    check_surroundings(j);
    if (flow_depth(step->before) > step->pops) {
        report_with_stack(
            j, FLOW_INVALID, "ret needs %s (pop drops a value)",
            step->pops ? arena_printf(j->scratch, "a stack with nothing on it but the %s result", type_text(j, result))
                       : "an empty stack in a void method");
    } else if (step->pops) {
        require_value(j, FLOW_STORE, step->before, result, ROLE("the result"));
    }
}
