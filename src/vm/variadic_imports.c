/* A vararg import that is reached by calli or jmp. Its caller does not know that it calls C, and passes an
 * rt_argument_list. The import finds a stub for the list's call site, which unpacks the list and makes the call that
 * `call` would have made. */
#include "base/hash.h"
#include "vm/il_builder.h"
#include "vm/portable.h"
#include "vm/unloading.h"

typedef struct unpacker {
    const rt_method *import;
    const rt_signature *site;
    jit_c_function entry;
} unpacker;

/* Under the world's lock. */
static VEC(unpacker) unpackers;
static hash_table unpacker_index;

static rt_signature with_list(il_builder *il, const rt_signature *signature)
{
    return (rt_signature){.result = signature->result,
                          .parameters = rt_parameters_with_list(&il->scratch, vm_world, signature),
                          .parameter_count = signature->fixed_count + 1};
}

static jit_c_function new_unpacker(rt_method *import, const rt_signature *site)
{
    il_builder il = {0};
    rt_signature signature = with_list(&il, site);
    rt_method *stub = rt_new_method(import->owner, "<varargs>", &signature);
    il_load_arguments(&il, 0, site->fixed_count);
    uint32_t offset = offsetof(rt_argument_list, values);
    for (uint32_t i = site->fixed_count; i < site->parameter_count; i++) {
        il_load_argument(&il, site->fixed_count);
        il_load_int32(&il, (int32_t)offset);
        il_op(&il, CIL_ADD);
        il_op_type(&il, CIL_LDOBJ, site->parameters[i]);
        offset += rt_argument_bytes(site->parameters[i]);
    }
    il_call(&il, CIL_CALL, rt_import_at_site(import, site));
    il_op(&il, CIL_RET);
    return vm_method_entry(il_finish(&il, stub));
}

static jit_c_function find_unpacker(rt_method *import, const rt_argument_list *list)
{
    RT_LOCK_SCOPE(vm_world);
    uint32_t hash = hash_pointer(hash_pointer(0, import), list->site);
    HASH_EACH_MATCH (probe, &unpacker_index, hash) {
        const unpacker *known = &unpackers.items[probe.index];
        if (known->import == import && known->site == list->site)
            return known->entry;
    }
    rt_keep_unit(NULL, import->unit); /* the table outlives any unit */
    rt_keep_unit(NULL, vm_unit_at(list->site));
    hash_insert(NULL, &unpacker_index, hash, unpackers.count);
    VEC_PUSH(NULL, &unpackers, (unpacker){import, list->site, new_unpacker(import, list->site)});
    return VEC_LAST(&unpackers).entry;
}

const rt_body *vm_variadic_import_body(rt_method *import, const rt_signature *signature)
{
    il_builder il = {0};
    rt_signature passed = with_list(&il, signature);
    il_load_arguments(&il, 0, passed.parameter_count);
    il_load_address(&il, (uintptr_t)import);
    il_load_argument(&il, signature->fixed_count);
    IL_CALL_FUNCTION(&il, find_unpacker, RT_I, RT_I, RT_I);
    il_op_handle(&il, CIL_CALLI, (rt_handle){.signature = rt_new_signature(vm_world, import->unit, &passed)});
    il_op(&il, CIL_RET);
    return il_finish_body(&il, import);
}
