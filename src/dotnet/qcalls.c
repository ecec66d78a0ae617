#include "dotnet/qcalls.h"

#include "dotnet/core/handles.h"
#include "vm/il_builder.h"

const char *dotnet_qcall_entry(const rt_method *method)
{
    if (!(method->attributes & METHOD_ATTR_PINVOKE) || method->owner->assembly != rt_core_assembly(vm_world))
        return NULL;
    const image *img = method->owner->assembly->image;
    uint32_t row = image_find(img, COLUMN_IMPL_MAP_MEMBER, method->token);
    const char *library = image_string(img, COLUMN_MODULE_REF_NAME, image_cell(img, COLUMN_IMPL_MAP_SCOPE, row));
    return strcmp(library, "QCall") == 0 ? image_string(img, COLUMN_IMPL_MAP_IMPORT_NAME, row) : NULL;
}

/* QCallTypeHandle, QCallModule and QCallAssembly hold the address of an object's variable, and then its handle. */
static rt_field *wrapped_handle(const rt_type *type)
{
    return type->kind == RT_STRUCT && strncmp(type->name, "QCall", strlen("QCall")) == 0 ? &type->fields[1] : NULL;
}

static bool has_wrappers(const rt_signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (wrapped_handle(signature->parameters[i]))
            return true;
    return false;
}

static const rt_body *unwrapping_body(rt_method *method, const rt_signature *signature, jit_c_function function)
{
    il_builder il = {0};
    rt_signature unwrapped = *signature;
    unwrapped.parameters = ARENA_ARRAY(&il.scratch, rt_type *, signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        rt_field *handle = wrapped_handle(signature->parameters[i]);
        unwrapped.parameters[i] = handle ? handle->type : signature->parameters[i];
        il_load_argument(&il, i);
        if (handle)
            il_op_field(&il, CIL_LDFLD, handle);
        if (handle && strcmp(handle->owner->name, "QCallTypeHandle") == 0)
            IL_CALL_FUNCTION(&il, dotnet_type_in_handle, RT_I, RT_I);
    }
    il_call_function_as(&il, function, &unwrapped);
    il_op(&il, CIL_RET);
    return il_finish_body(&il, method);
}

const char *dotnet_excluded_feature(const char *entry)
{
    static const struct {
        const char *prefix, *feature;
    } exclusions[] = {
        {"ComWrappers_", "COM"},
        {"TrackerObjectManager_", "COM"},
        {"EventPipeInternal_", "EventPipe sessions"},
        {"AssemblyNative_ApplyUpdate", "hot reload"},
    };
    for (size_t i = 0; i < COUNT_OF(exclusions); i++)
        if (strncmp(entry, exclusions[i].prefix, strlen(exclusions[i].prefix)) == 0)
            return exclusions[i].feature;
    return NULL;
}

static const rt_body *missing_body(rt_method *method, const char *entry)
{
    il_builder il = {0};
    const char *feature = dotnet_excluded_feature(entry);
    if (feature)
        il_throw_new(&il, "System.PlatformNotSupportedException",
                     arena_printf(&il.scratch, "ilk does not support %s (the QCall %s).", feature, entry));
    else
        il_throw_new(&il, "System.MissingMethodException",
                     arena_printf(&il.scratch, "ilk does not implement the QCall %s", entry));
    return il_finish_body(&il, method);
}

void dotnet_implement_qcall(rt_method *method, const char *entry, jit_implementation *implementation)
{
    const native *row = find_import_row(entry);
    const rt_signature *signature = rt_method_signature(method);
    if (!signature)
        return;
    implementation->is_hidden = true;
    implementation->inspects_caller = row && row->flags & NATIVE_INSPECTS_CALLER;
    if (!row)
        implementation->body = missing_body(method, entry);
    else if (has_wrappers(signature))
        implementation->body = unwrapping_body(method, signature, row->function);
    else
        implementation->function = row->function;
}
