#include "flow/effects.h"

#include "flow/operands.h"
#include "format/tables.h"
#include "types/members.h"

flow_kind flow_kind_of(const rt_type *type)
{
    /* The narrow integers are FLOW_INT32, which is 0. */
    static const uint8_t kinds[] = {
        [RT_VOID] = FLOW_UNKNOWN,
        [RT_I8] = FLOW_INT64,
        [RT_U8] = FLOW_INT64,
        [RT_R4] = FLOW_FLOAT,
        [RT_R8] = FLOW_FLOAT,
        [RT_I] = FLOW_NATIVE_INT,
        [RT_U] = FLOW_NATIVE_INT,
        [RT_STRUCT] = FLOW_STRUCT,
        [RT_CLASS] = FLOW_OBJECT,
        [RT_SZARRAY] = FLOW_OBJECT,
        [RT_ARRAY] = FLOW_OBJECT,
        [RT_POINTER] = FLOW_NATIVE_INT,
        [RT_FUNCTION_POINTER] = FLOW_NATIVE_INT,
        [RT_BYREF] = FLOW_BYREF,
        [RT_TYPE_PARAMETER] = FLOW_GENERIC,
        [RT_METHOD_PARAMETER] = FLOW_GENERIC,
    };
    return type ? (flow_kind)kinds[type->kind] : FLOW_UNKNOWN;
}

flow_value flow_value_of(rt_type *type)
{
    flow_kind kind = flow_kind_of(type);
    return (flow_value){.kind = kind, .type = kind == FLOW_BYREF ? type->element : type};
}

static flow_value primitive(const flow_method *m, rt_kind kind)
{
    return flow_value_of(rt_primitive(m->world, kind));
}

static flow_value core_value(const flow_method *m, rt_core_id id)
{
    return flow_value_of(rt_core_type(m->world, id));
}

static flow_value address_of(rt_type *target)
{
    return (flow_value){.kind = FLOW_BYREF, .type = target};
}

static flow_value object_of(rt_type *type)
{
    return (flow_value){.kind = FLOW_OBJECT, .type = type && type->is_nullable ? type->arguments[0] : type};
}

/* The result of arithmetic on two values, or of a join of two that are not objects. */
static flow_value combine(const flow_method *m, flow_use use, const flow_value *first, const flow_value *second)
{
    flow_kind kind = flow_result_of(use, first->kind, second->kind);
    switch (kind) {
    case FLOW_INT32:
        return primitive(m, RT_I4);
    case FLOW_INT64:
        return primitive(m, RT_I8);
    case FLOW_NATIVE_INT:
        return primitive(m, RT_I);
    case FLOW_FLOAT:
        return primitive(m, first->type->kind == RT_R4 && second->type->kind == RT_R4 ? RT_R4 : RT_R8);
    case FLOW_BYREF:
        return first->kind == FLOW_BYREF ? *first : *second;
    default:
        return (flow_value){.kind = kind};
    }
}

/* What ldind.ref and ldelem.ref read from a place of this type. */
static flow_value reference_in(rt_type *held)
{
    return held && held->parameter ? flow_value_of(held) : object_of(held && rt_is_reference(held) ? held : NULL);
}

static flow_value element_reference(const flow_value *array)
{
    if (array->traits & FLOW_NULL)
        return *array;
    return reference_in(array->kind == FLOW_OBJECT && array->type ? array->type->element : NULL);
}

static flow_value field_address(const flow_step *step)
{
    const flow_value *holder = flow_peek(step->before, 0);
    bool has_holder = step->pops && !(step->member.field && step->member.field->is_static);
    rt_type *type = flow_field_type(step);
    if (has_holder && holder->kind == FLOW_NATIVE_INT)
        return (flow_value){.kind = FLOW_NATIVE_INT, .type = type ? rt_pointer_to(type) : NULL};
    return address_of(type);
}

static flow_value handle_of(const flow_method *m, const flow_step *step)
{
    if (step->failure) {
        table_id table = token_table(step->instruction.token);
        bool is_type = table == TABLE_TYPE_REF || table == TABLE_TYPE_DEF || table == TABLE_TYPE_SPEC;
        return is_type ? core_value(m, RT_CORE_TYPE_HANDLE) : flow_value_of(NULL);
    }
    return core_value(m, step->member.type    ? RT_CORE_TYPE_HANDLE
                         : step->member.field ? RT_CORE_FIELD_HANDLE
                                              : RT_CORE_METHOD_HANDLE);
}

static flow_value argument(const flow_method *m, const flow_step *step)
{
    flow_value value = flow_value_of(step->member.type);
    const flow_variable *first = m->graph.variables;
    if (step->instruction.index == 0 && m->signature->has_this && !first->is_stored && !first->is_address_taken)
        value.traits = FLOW_THIS;
    return value;
}

flow_value flow_result(const flow_method *m, const flow_step *step)
{
    cil_op op = step->instruction.op;
    rt_type *type = step->member.type;
    const flow_value *top = flow_peek(step->before, 0);
    switch (op) {
    case CIL_LDARG:
        return argument(m, step);
    case CIL_LDARGA:
    case CIL_LDLOCA:
    case CIL_LDELEMA:
    case CIL_REFANYVAL:
    case CIL_UNBOX:
        return address_of(type);
    case CIL_LDNULL:
        return (flow_value){.kind = FLOW_OBJECT, .traits = FLOW_NULL};
    case CIL_LDSTR:
        return core_value(m, RT_CORE_STRING);
    case CIL_CALL:
    case CIL_CALLVIRT:
    case CIL_CALLI:
        return flow_value_of(step->signature->result);
    case CIL_NEWOBJ:
        return flow_value_of(step->member.method ? step->member.method->owner : NULL);
    case CIL_LDFLD:
    case CIL_LDSFLD:
        return flow_value_of(flow_field_type(step));
    case CIL_LDFLDA:
    case CIL_LDSFLDA:
        return field_address(step);
    case CIL_LDIND_REF:
        return reference_in(top->kind == FLOW_BYREF ? top->type : NULL);
    case CIL_LDELEM_REF:
        return element_reference(flow_peek(step->before, 1));
    case CIL_BOX:
    case CIL_CASTCLASS:
    case CIL_ISINST:
        return object_of(type);
    case CIL_NEWARR:
        return object_of(type ? rt_szarray_of(type) : NULL);
    case CIL_LDLEN:
        return primitive(m, RT_U);
    case CIL_LDFTN:
    case CIL_LDVIRTFTN:
    case CIL_LOCALLOC:
        return primitive(m, RT_I);
    case CIL_SIZEOF:
        return primitive(m, RT_U4);
    case CIL_CEQ:
    case CIL_CGT:
    case CIL_CGT_UN:
    case CIL_CLT:
    case CIL_CLT_UN:
        return primitive(m, RT_I4);
    case CIL_LDTOKEN:
        return handle_of(m, step);
    case CIL_REFANYTYPE:
        return core_value(m, RT_CORE_TYPE_HANDLE);
    case CIL_MKREFANY:
        return core_value(m, RT_CORE_TYPED_REFERENCE);
    case CIL_ARGLIST:
        return core_value(m, RT_CORE_ARGUMENT_HANDLE);
    default:
        if (type || !flow_use_of(op))
            return flow_value_of(type);
        return combine(m, flow_use_of(op), flow_peek(step->before, step->pops - 1), top);
    }
}

static rt_type *first_shared(const rt_type_list *candidates, rt_type *other)
{
    for (uint32_t i = 0; candidates && i < candidates->count; i++)
        if (rt_is_assignable(other, candidates->items[i]))
            return candidates->items[i];
    return NULL;
}

/* The nearest common supertype: a shared base class other than Object, else a shared interface, else Object. */
static rt_type *common_supertype(const flow_method *m, rt_type *a, rt_type *b)
{
    if (!a || !b)
        return a ? a : b;
    if (rt_is_assignable(b, a))
        return a;
    if (rt_is_assignable(a, b))
        return b;
    if (a->kind == RT_SZARRAY && b->kind == RT_SZARRAY && rt_is_reference(a->element) && rt_is_reference(b->element))
        return rt_szarray_of(common_supertype(m, a->element, b->element));
    rt_type *object = rt_core_type(m->world, RT_CORE_OBJECT);
    for (rt_type *base = a; base && base != object && rt_load_parent(base); base = base->parent)
        if (rt_is_assignable(b, base))
            return base;
    rt_type *shared = first_shared(a->parameter ? rt_constraints(a, a->parameter->owner) : rt_interfaces(a), b);
    return shared ? shared : object;
}

flow_value flow_merge(const flow_method *m, const flow_value *known, const flow_value *arriving)
{
    enum { NEEDED_ON_BOTH = FLOW_NULL | FLOW_THIS };
    /* An unknown value yields to the other. Otherwise the unknown result of an error in a loop would flow along the
     * back edge and hide that error. */
    if (known->kind == FLOW_UNKNOWN)
        return *arriving;
    if (flow_result_of(FLOW_JOIN, known->kind, arriving->kind) == FLOW_UNKNOWN)
        return *known;

    flow_value merged = *known;
    if (known->kind == FLOW_OBJECT && arriving->kind == FLOW_OBJECT)
        merged.type = common_supertype(m, known->type, arriving->type);
    else if ((known->kind != arriving->kind || known->type != arriving->type) && known->kind != FLOW_STRUCT)
        merged = combine(m, FLOW_JOIN, known, arriving);
    merged.traits = (known->traits & arriving->traits) | ((known->traits | arriving->traits) & ~NEEDED_ON_BOTH);
    return merged;
}
