#include "dotnet/loading/objects.h"

gc_object *dotnet_assembly_object(rt_assembly *assembly)
{
    if (!assembly)
        return NULL;
    memo_key key = {assembly->manifest, MEMO_OBJECT};
    gc_object *object = memo_find_object(key);
    if (object)
        return object;
    object = vm_new(CORE_TYPE("System.Reflection.RuntimeAssembly"));
    FIELD(rt_assembly *, object, "m_assembly") = assembly->manifest;
    return memo_add_object(key, object);
}

gc_object *dotnet_module_object(rt_assembly *module)
{
    if (!module)
        return NULL;
    memo_key key = {&module->image, MEMO_OBJECT}; /* the module's own address is the key of its assembly */
    gc_object *object = memo_find_object(key);
    if (object)
        return object;
    object = vm_new(CORE_TYPE("System.Reflection.RuntimeModule"));
    SET_REFERENCE(object, "m_runtimeAssembly", dotnet_assembly_object(module));
    FIELD(rt_assembly *, object, "m_pData") = module;
    return memo_add_object(key, object);
}

rt_assembly *dotnet_assembly_in(const gc_object *runtime_assembly)
{
    return runtime_assembly ? FIELD(rt_assembly *, runtime_assembly, "m_assembly") : NULL;
}

rt_assembly *dotnet_module_in(const gc_object *runtime_module)
{
    return runtime_module ? FIELD(rt_assembly *, runtime_module, "m_pData") : NULL;
}
