/* Starting the runtime. */
#include "vm/forks.h"
#include "vm/portable.h"

rt_world *vm_world;
vm_binding vm_library;

bool vm_start(rt_world *world, const vm_binding *binding, const vm_options *options)
{
    vm_world = world;
    vm_library = *binding;
    rt_set_szarray_method_finder(world, binding->find_szarray_method);
    gc_start(&(gc_options){.is_stressed = options->stresses_collector, .on_finalizers_ready = vm_request_finalization});
    if (!vm_start_execution(world, &binding->objects.for_jit, &options->execution))
        return false;
    vm_attach_thread();
    vm_prepare_for_forks();
    vm_set_background(vm_current_thread(), false);
    return vm_descriptor(rt_core_type(world, RT_CORE_STRING)) && vm_descriptor(binding->objects.type_object_class);
}

rt_type *vm_core_type_named(const char *full_name)
{
    rt_type *type = rt_find_type_named(rt_core_assembly(vm_world), full_name);
    if (!type || !rt_load_layout(type))
        vm_throw_load_error();
    return type;
}
