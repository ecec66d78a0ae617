#include "harness/reachability.h"

#include "base/vec.h"
#include "binding/access.h"
#include "format/opcodes.h"
#include "harness/unit.h"

static VEC(rt_method *) pending;

bool is_reached(const void *subject)
{
    return memo_find((memo_key){subject, (uintptr_t)&pending});
}

/* Returns whether it is the first time. */
static bool mark(const void *subject)
{
    return !is_reached(subject) && memo_add((memo_key){subject, (uintptr_t)&pending}, true);
}

static void reach_method(rt_method *method)
{
    if (method && mark(method = declaration_of(method)))
        VEC_PUSH(NULL, &pending, method);
}

static void reach_class(rt_type *type)
{
    if (!type->token || !mark(type = rt_definition_of(type)))
        return;
    for (uint32_t i = 0; i < rt_method_count(type); i++) {
        rt_method *method = rt_method_at(type, i);
        if (method->is_virtual || strcmp(method->name, ".cctor") == 0)
            reach_method(method);
    }
}

void reach_token(rt_assembly *assembly, uint32_t token, rt_context context)
{
    rt_member member;
    if (!rt_member_from_token(assembly, token, context, &member))
        return;
    reach_method(member.method);
    if (member.field || member.type)
        reach_class(member.field ? member.field->owner : member.type);
}

static void follow_method(rt_method *method, bool (*is_replaced)(rt_method *method))
{
    reach_class(method->owner);
    if (is_replaced(method) || !rt_method_has_body(method))
        return;
    const rt_body *body = rt_method_body(method);
    assert_non_null(body);
    cil_instruction in;
    for (uint32_t at = 0; cil_decode((byte_span){body->code, body->code_bytes}, at, &in); at = in.next_offset) {
        cil_operand operand = cil_ops[in.op].operand;
        if (operand == CIL_OPERAND_METHOD || operand == CIL_OPERAND_FIELD || operand == CIL_OPERAND_TOKEN)
            reach_token(method->owner->assembly, in.token, rt_context_of(method));
    }
}

static bool is_visible_type(const rt_type *type)
{
    uint32_t visibility = type->attributes & TYPE_ATTR_VISIBILITY_MASK;
    if (!rt_enclosing_type(type))
        return visibility == TYPE_ATTR_PUBLIC;
    return (visibility == TYPE_ATTR_NESTED_PUBLIC || visibility == TYPE_ATTR_NESTED_FAMILY ||
            visibility == TYPE_ATTR_NESTED_FAM_OR_ASSEM) &&
           is_visible_type(rt_enclosing_type(type));
}

void reach_if_visible(rt_method *method)
{
    if ((method->attributes & ACCESS_MASK) >= ACCESS_FAMILY && is_visible_type(method->owner))
        reach_method(method);
}

void follow_reached(bool (*is_replaced)(rt_method *method))
{
    while (pending.count)
        follow_method(VEC_POP(&pending), is_replaced);
}
