/* Finding the C function behind an import, and pairing delegates with C functions. */
#include "vm/interop.h"

#include "base/hash.h"
#include "format/image.h"
#include "vm/delegates.h"
#include "vm/libraries.h"
#include "vm/marshal.h"
#include "vm/monitor.h"
#include "vm/portable.h"

#include <dlfcn.h>

/* If there is none, writes IL that says so. */
static jit_c_function find_import(il_builder *il, rt_method *method, uint32_t row)
{
    const image *img = method->owner->assembly->image;
    uint32_t flags = image_cell(img, COLUMN_IMPL_MAP_FLAGS, row);
    const char *library_name = image_string(img, COLUMN_MODULE_REF_NAME, image_cell(img, COLUMN_IMPL_MAP_SCOPE, row));
    const char *entry = image_string(img, COLUMN_IMPL_MAP_IMPORT_NAME, row);
    entry = *entry ? entry : method->name;
    jit_c_function function = vm_library.find_import(library_name, entry);
    if (function)
        return function;
    if (vm_library.is_foreign_library(library_name)) {
        il_throw_new(
            il, "System.PlatformNotSupportedException",
            arena_printf(&il->scratch, "ilk does not implement %s, of the native library '%s'", entry, library_name));
        return NULL;
    }
    buffer tried = {0};
    void *library = vm_open_library(&il->scratch, method->owner->assembly, library_name, &tried);
    function = library ? (jit_c_function)dlsym(library, entry) : NULL;
    /* II.15.5.2: unless it is marked nomangle, the name may have a letter for its character set. */
    if (library && !function && !(flags & PINVOKE_NO_MANGLE)) {
        bool is_unicode = (flags & PINVOKE_CHAR_SET_MASK) == PINVOKE_UNICODE;
        const char *lettered = arena_printf(&il->scratch, "%s%c", entry, is_unicode ? 'W' : 'A');
        function = (jit_c_function)dlsym(library, lettered);
        entry = arena_printf(&il->scratch, "%s or %s", entry, lettered);
    }
    if (!library)
        il_throw_new(il, "System.DllNotFoundException",
                     arena_printf(&il->scratch, "cannot load the native library '%s' for %s; tried %s", library_name,
                                  rt_method_name(method).text, buffer_text(&tried)));
    else if (!function)
        il_throw_new(il, "System.EntryPointNotFoundException",
                     arena_printf(&il->scratch, "the native library '%s' has no function %s", library_name, entry));
    buffer_free(&tried);
    return function;
}

void vm_prelink(rt_method *method)
{
    uint32_t row = image_find(method->owner->assembly->image, COLUMN_IMPL_MAP_MEMBER, method->token);
    if (!row)
        return;
    rt_signature signature = {.result = rt_primitive(vm_world, RT_VOID)};
    rt_method *stub = VM_LOADED(rt_new_method(method->owner, method->name, &signature));
    il_builder il = {0};
    if (find_import(&il, method, row))
        il_op(&il, CIL_RET);
    ((void (*)(void))vm_method_entry(il_finish(&il, stub)))();
}

const rt_body *vm_import_body(rt_method *method)
{
    const image *img = method->owner->assembly->image;
    uint32_t row = image_find(img, COLUMN_IMPL_MAP_MEMBER, method->token);
    const rt_signature *signature = rt_method_signature(method);
    if (!signature)
        return NULL;
    if (!row || signature->has_this) {
        rt_fail(RT_NOT_SUPPORTED, "the import %s must name a library and be static", rt_method_name(method).text);
        return NULL;
    }
    if (signature->is_vararg)
        return vm_variadic_import_body(method, signature);

    if ((image_cell(img, COLUMN_IMPL_MAP_FLAGS, row) & PINVOKE_CONVENTION_MASK) == PINVOKE_FASTCALL &&
        sizeof(void *) == 4) {
        rt_fail(RT_NOT_SUPPORTED, "the import %s is fastcall, which ilk does not implement",
                rt_method_name(method).text);
        return NULL;
    }
    il_builder il = {0};
    jit_c_function function = find_import(&il, method, row);
    marshal_options options = marshal_options_of_import(method);
    if (function)
        marshal_call_out(&il, &options, function);
    return il_finish_body(&il, method);
}

typedef struct pairing {
    gc_handle delegate;
    jit_c_function function;
} pairing;

/* Under the world's lock. */
static VEC(pairing) pairings;
static hash_table by_delegate, by_function;

static void pair(gc_handle delegate, uint32_t delegate_hash, jit_c_function function)
{
    hash_insert(NULL, &by_delegate, delegate_hash, pairings.count);
    hash_insert(NULL, &by_function, hash_mix(0, (uintptr_t)function), pairings.count);
    VEC_PUSH(NULL, &pairings, (pairing){delegate, function});
}

/* II.23.3: the constructor's CallingConvention, and then named fields, each a boolean or the enum CharSet. */
static void read_function_pointer_attribute(cursor value, marshal_options *options)
{
    enum { CONVENTION_STDCALL = 3, CONVENTION_FASTCALL = 5, CHAR_SET_UNICODE = 3, TYPE_ENUM = 0x55 };
    cursor_u16(&value);
    uint32_t convention = cursor_u32(&value);
    if (convention == CONVENTION_FASTCALL && sizeof(void *) == 4)
        vm_throw_new("System.NotSupportedException", "ilk does not implement fastcall on IA-32");
    options->is_stdcall = convention == CONVENTION_STDCALL;
    for (uint32_t left = cursor_u16(&value); left > 0 && !value.failed; left--) {
        cursor_u8(&value);
        bool is_enum = cursor_u8(&value) == TYPE_ENUM;
        if (is_enum)
            cursor_counted(&value);
        byte_span name = cursor_counted(&value);
        uint32_t setting = is_enum ? cursor_u32(&value) : cursor_u8(&value);
        if (is_enum)
            options->is_unicode = setting == CHAR_SET_UNICODE;
        else if (name.size == strlen("SetLastError") && memcmp(name.bytes, "SetLastError", name.size) == 0)
            options->sets_last_error = setting;
    }
}

static marshal_options options_for(rt_type *delegate_type)
{
    marshal_options options = {.declaration = vm_invoke_method_of(delegate_type)};
    if (!options.declaration || !rt_method_signature(options.declaration))
        vm_throw_load_error();
    const rt_assembly *assembly = delegate_type->assembly;
    row_range rows = image_find_all(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_PARENT, delegate_type->token);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (rt_attribute_is(assembly, row, "System.Runtime.InteropServices", "UnmanagedFunctionPointerAttribute"))
            read_function_pointer_attribute(
                cursor_over(image_blob(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row)), &options);
    return options;
}

static jit_c_function new_callback(il_builder *il, const rt_signature *signature)
{
    rt_method *stub = rt_new_method(rt_core_type(vm_world, RT_CORE_OBJECT), "<callback>", signature);
    return vm_method_entry(il_finish(il, stub));
}

jit_c_function vm_function_for_delegate(gc_object *delegate)
{
    if (!delegate)
        return NULL;
    marshal_options options = options_for(rt_type_of(delegate));
    uint32_t hash = (uint32_t)vm_identity_hash(delegate);

    RT_LOCK_SCOPE(vm_world);
    HASH_EACH_MATCH (probe, &by_delegate, hash)
        if (gc_handle_target(pairings.items[probe.index].delegate) == delegate)
            return pairings.items[probe.index].function;
    gc_handle handle = gc_handle_new(delegate, GC_STRONG);
    il_builder il = {0};
    rt_signature signature = marshal_call_in(&il, &options, handle);
    jit_c_function function = new_callback(&il, &signature);
    pair(handle, hash, function);
    return function;
}

static gc_object *find_paired_delegate(const rt_type *delegate_type, jit_c_function function)
{
    RT_LOCK_SCOPE(vm_world);
    HASH_EACH_MATCH (probe, &by_function, hash_mix(0, (uintptr_t)function)) {
        gc_object *delegate = gc_handle_target(pairings.items[probe.index].delegate);
        if (pairings.items[probe.index].function == function && rt_type_of(delegate) == delegate_type)
            return delegate;
    }
    return NULL;
}

gc_object *vm_delegate_for_function(rt_type *delegate_type, jit_c_function function)
{
    gc_object *delegate = find_paired_delegate(delegate_type, function);
    if (delegate)
        return delegate;

    marshal_options options = options_for(delegate_type);
    rt_signature signature = *rt_method_signature(options.declaration);
    signature.has_this = false;
    il_builder il = {0};
    marshal_call_out(&il, &options, function);
    rt_method *stub = il_finish(&il, rt_new_method(rt_core_type(vm_world, RT_CORE_OBJECT), "<import>", &signature));
    delegate = vm_new(delegate_type);
    vm_bind_delegate(delegate, NULL, stub);
    uint32_t hash = (uint32_t)vm_identity_hash(delegate);

    RT_LOCK_SCOPE(vm_world);
    pair(gc_handle_new(delegate, GC_STRONG), hash, function);
    return delegate;
}

jit_c_function vm_pointer_to(rt_method *method)
{
    const rt_assembly *assembly = method->owner->assembly;
    bool is_for_c =
        method->is_static && method->token && !rt_is_in_class_library(assembly) &&
        rt_has_attribute(assembly, method->token, "System.Runtime.InteropServices", "UnmanagedCallersOnlyAttribute");
    if (!is_for_c || !rt_method_signature(method))
        return vm_method_entry(method);
    RT_LOCK_SCOPE(vm_world);
    vm_stubs *stubs = vm_stubs_of(method);
    if (!stubs->c_entry) {
        rt_signature signature = *rt_method_signature(method);
        signature.is_unmanaged = true;
        il_builder il = {0};
        IL_CALL_FUNCTION(&il, vm_attach_if_foreign, RT_VOID);
        il_load_arguments(&il, 0, signature.parameter_count);
        il_call(&il, CIL_CALL, method);
        il_op(&il, CIL_RET);
        stubs->c_entry = new_callback(&il, &signature);
    }
    return stubs->c_entry;
}
