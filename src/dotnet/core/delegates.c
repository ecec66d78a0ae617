#include "dotnet/core/delegates.h"

#include "dotnet/core/handles.h"
#include "dotnet/natives.h"
#include "vm/delegates.h"
#include "vm/il_builder.h"

static struct {
    rt_field *target, *invoker, *open_entry, *count;
} fields;

static void plan_fields(jit_delegate_plan *plan, UNUSED rt_method *method, jit_c_function entry)
{
    bool is_open = plan->words[0].value != (uintptr_t)entry;
    if (is_open)
        jit_plan_delegate_word(plan, fields.open_entry->offset, (uintptr_t)entry);
}

static void load_count(il_builder *il, UNUSED uint32_t list_local)
{
    il_load_argument(il, 0);
    il_op_field(il, CIL_LDFLD, fields.count);
    il_op(il, CIL_CONV_I4);
}

bool dotnet_describe_delegates(rt_type *multicast, vm_delegate_model *model)
{
    *model = (vm_delegate_model){.plan_fields = plan_fields, .load_count = load_count};
    if (!(model->list = rt_find_field(multicast, "_invocationList")) ||
        !(fields.count = rt_find_field(multicast, "_invocationCount")) ||
        !(fields.target = rt_find_field(multicast, "_target")) ||
        !(fields.invoker = rt_find_field(multicast, "_methodPtr")) ||
        !(fields.open_entry = rt_find_field(multicast, "_methodPtrAux")))
        return false;
    model->layout = (jit_delegate_layout){fields.target->offset, fields.invoker->offset};
    return true;
}
