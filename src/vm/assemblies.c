/* Runs the managed code that is due when an assembly is loaded, or fails to load. The JIT loads assemblies while it
 * holds the world's lock, so this code runs just afterwards. */
#include "format/tables.h"
#include "vm/portable.h"

#include <stdatomic.h>

void vm_initialize_module(rt_assembly *assembly)
{
    rt_type *globals = rt_type_from_token(assembly, token_make(TABLE_TYPE_DEF, 1), (rt_context){0});
    if (globals && rt_method_count(globals))
        vm_initialize_type(vm_require_descriptor(globals));
}

void vm_initialize_new_modules(void)
{
    /* An assembly is counted before its initializer runs, because that compiles methods and so calls this again. */
    static _Atomic uint32_t started_count;
    uint32_t index = started_count;
    for (rt_assembly *assembly; (assembly = rt_assembly_at(vm_world, index)); index = started_count)
        if (atomic_compare_exchange_strong(&started_count, &index, index + 1) && !assembly->is_reflection_only) {
            vm_library.on_assembly_loaded(assembly);
            vm_initialize_module(assembly);
        }
}

void vm_recover_from_load_error(void)
{
    rt_assembly_name wanted = rt_missing_assembly();
    if (rt_last_error().kind != RT_MISSING_ASSEMBLY || !wanted.requester)
        vm_throw_load_error();
    gc_object *exception = vm_new_load_exception(rt_last_error());
    rt_assembly *supplied = vm_library.request_assembly(wanted.requester, wanted.reference);
    if (supplied)
        rt_bind_reference(wanted.requester, wanted.reference, supplied);
    else if (!rt_load_reference(wanted.requester, wanted.reference))
        vm_throw(exception);
    rt_forget_missing_reference();
}
