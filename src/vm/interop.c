/* Finding the C function behind an import. */
#include "vm/interop.h"

#include "format/image.h"
#include "vm/marshal/stubs.h"
#include "vm/portable.h"

#include <dlfcn.h>

static _Thread_local int32_t last_native_error;

int32_t vm_last_native_error(void)
{
    return last_native_error;
}

void vm_set_last_native_error(int32_t error)
{
    last_native_error = error;
}

/* Finds an import's C function. If there is none, writes IL that throws the reason, and returns NULL. */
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
    vm_import_name name = {library_name, entry};
    void *library = vm_library.open_library(&il->scratch, method->owner->assembly, &name, &tried);
    entry = name.entry;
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
                     arena_printf(&il->scratch, "the native library '%s' has no function %s", name.library, entry));
    buffer_free(&tried);
    return function;
}

void vm_prelink(rt_method *method)
{
    uint32_t row = image_find(method->owner->assembly->image, COLUMN_IMPL_MAP_MEMBER, method->token);
    if (!row)
        return;
    il_builder il = {0};
    if (find_import(&il, method, row)) {
        arena_free(&il.scratch);
        return;
    }
    rt_signature signature = {.result = rt_primitive(vm_world, RT_VOID)};
    rt_method *stub = VM_LOADED(rt_new_method(method->owner, method->name, &signature));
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
