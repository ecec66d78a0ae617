#include "types/load_everything.h"

#include "format/image.h"
#include "format/opcodes.h"
#include "types/members.h"

#include <stdio.h>

#define NO_ERROR "no error"

static bool count(load_tally *tally, bool is_loaded)
{
    if (is_loaded) {
        tally->success_count++;
        return true;
    }
    if (!tally->failure_count++)
        (void)snprintf(tally->first_error, sizeof tally->first_error, "%s", rt_last_error().message);
    tally->silent_failure_count += strcmp(rt_last_error().message, NO_ERROR) == 0;
    rt_fail(RT_NOT_SUPPORTED, NO_ERROR);
    return false;
}

static void load_operands(load_tally *tally, const rt_body *body)
{
    cil_instruction instruction;
    for (uint32_t offset = 0; cil_decode((byte_span){body->code, body->code_bytes}, offset, &instruction);
         offset = instruction.next_offset) {
        cil_operand operand = cil_ops[instruction.op].operand;
        rt_member member;
        if (operand == CIL_OPERAND_METHOD || operand == CIL_OPERAND_SIGNATURE)
            count(tally, rt_resolve_signature(body, instruction.token));
        else if (operand > CIL_OPERAND_METHOD && operand <= CIL_OPERAND_TOKEN)
            count(tally, rt_resolve_member(body, instruction.token, &member));
    }
}

static void load_methods(load_tally *tally, rt_type *type)
{
    for (uint32_t i = 0; i < rt_method_count(type); i++) {
        rt_method *method = rt_method_at(type, i);
        count(tally, rt_method_signature(method));
        if (method->is_virtual && !type->is_interface)
            count(tally, rt_find_override(type, rt_base_method(method)));
        if (rt_method_has_body(method) && count(tally, rt_method_body(method)))
            load_operands(tally, rt_method_body(method));
    }
}

static void load_interface_methods(load_tally *tally, rt_type *type)
{
    const rt_type_list *interfaces = rt_interfaces(type);
    if (!count(tally, interfaces) || type->is_interface)
        return;
    for (uint32_t i = 0; i < interfaces->count; i++)
        for (uint32_t index = 0; index < rt_method_count(interfaces->items[i]); index++)
            count(tally, rt_find_override(type, rt_method_at(interfaces->items[i], index)));
}

load_tally load_everything(rt_assembly *assembly)
{
    load_tally tally = {0};
    rt_fail(RT_NOT_SUPPORTED, NO_ERROR);
    for (uint32_t row = 1; row <= image_row_count(assembly->image, TABLE_TYPE_DEF); row++) {
        rt_type *type = rt_type_from_token(assembly, token_make(TABLE_TYPE_DEF, row), (rt_context){0});
        if (!count(&tally, type) || !count(&tally, rt_load_vtable(type)) || !count(&tally, rt_load_statics(type)))
            continue;
        count(&tally, rt_nested_types(type));
        load_interface_methods(&tally, type);
        load_methods(&tally, type);
    }
    return tally;
}
