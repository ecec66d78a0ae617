/* An unmanaged calli converts its arguments as an import with no attributes does. If any needs converting, the calli
 * becomes a call to a stub. */
#include "base/hash.h"
#include "vm/marshal/stubs.h"
#include "vm/vm.h"

typedef struct indirect_stub {
    const rt_assembly *assembly;
    const rt_signature *signature;
    rt_method *stub;
} indirect_stub;

/* Under the world's lock. */
static VEC(indirect_stub) indirect_stubs;
static hash_table indirect_stub_index;

static bool needs_conversion(rt_type *type)
{
    if (type->kind == RT_BYREF)
        return needs_conversion(type->element);
    for (uint32_t i = 0; type->kind == RT_STRUCT && rt_load_layout(type) && i < type->field_count; i++)
        if (!type->fields[i].is_static && needs_conversion(type->fields[i].type))
            return true;
    return type->kind == RT_BOOL || type->kind == RT_CHAR || rt_is_reference(type);
}

static rt_method *new_indirect_stub(rt_unit *unit, rt_assembly *assembly, const rt_signature *signature)
{
    il_builder il = {.unit = unit};
    rt_signature own = {.result = signature->result, .parameter_count = signature->parameter_count + 1};
    own.parameters = ARENA_ARRAY(&il.scratch, rt_type *, own.parameter_count);
    for (uint32_t i = 0; i < own.parameter_count; i++)
        own.parameters[i] = i < signature->parameter_count ? signature->parameters[i] : rt_primitive(vm_world, RT_I);
    rt_method *stub = rt_new_method_in(unit, rt_core_type(vm_world, RT_CORE_OBJECT), "<calli>", &own);
    marshal_call_out(&il, &(marshal_options){.assembly = assembly, .signature = signature}, NULL);
    return il_finish(&il, stub);
}

rt_method *marshal_indirect_call(const rt_body *caller, const rt_signature *signature)
{
    bool is_needed = needs_conversion(signature->result);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        is_needed |= needs_conversion(signature->parameters[i]);
    bool is_in_stub = caller->handles && !caller->method->is_dynamic; /* a stub has done its own converting */
    if (!is_needed || is_in_stub || signature->has_this)
        return NULL;

    RT_LOCK_SCOPE(vm_world);
    rt_assembly *assembly = caller->method->owner->assembly;
    if (caller->method->unit)
        return new_indirect_stub(caller->method->unit, assembly, signature);
    uint32_t hash = hash_pointer(0, signature);
    HASH_EACH_MATCH (probe, &indirect_stub_index, hash) {
        const indirect_stub *known = &indirect_stubs.items[probe.index];
        if (known->assembly == assembly && known->signature == signature)
            return known->stub;
    }
    rt_method *stub = new_indirect_stub(NULL, assembly, signature);
    hash_insert(NULL, &indirect_stub_index, hash, indirect_stubs.count);
    VEC_PUSH(NULL, &indirect_stubs, (indirect_stub){assembly, signature, stub});
    return stub;
}
