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

static vm_import_name name_of_import(const rt_method *method, uint32_t row)
{
    const image *img = method->owner->assembly->image;
    const char *entry = image_string(img, COLUMN_IMPL_MAP_IMPORT_NAME, row);
    return (vm_import_name){image_string(img, COLUMN_MODULE_REF_NAME, image_cell(img, COLUMN_IMPL_MAP_SCOPE, row)),
                            *entry ? entry : method->name};
}

/* An import whose function is found at its first call, because finding it may run managed code. */
typedef struct late_import {
    _Atomic(jit_c_function) function;
    rt_method *method;
    vm_import_name name;
} late_import;

static bool is_bound_late(const rt_method *method)
{
    return vm_library.bind_import && method->owner->assembly != rt_core_assembly(vm_world);
}

static void bind_late(late_import *import)
{
    import->function = vm_library.bind_import(import->method, import->name);
}

/* Writes IL that binds the import unless it is bound, and returns where its function then is. */
static const _Atomic(jit_c_function) *write_late_binding(il_builder *il, rt_method *method, uint32_t row)
{
    late_import *import = rt_allocate_in(vm_world, method->unit, 1, sizeof *import);
    import->method = method;
    import->name = name_of_import(method, row);
    il_label bound = il_new_label(il);
    il_load_address(il, (uintptr_t)&import->function);
    il_op(il, CIL_LDIND_I);
    il_branch(il, CIL_BRTRUE, bound);
    il_load_address(il, (uintptr_t)import);
    IL_CALL_FUNCTION(il, bind_late, RT_VOID, RT_I);
    il_place_label(il, bound);
    return &import->function;
}

/* Finds an import's C function. If there is none, writes IL that throws the reason, and returns NULL. */
static jit_c_function find_import(il_builder *il, rt_method *method, uint32_t row)
{
    const image *img = method->owner->assembly->image;
    uint32_t flags = image_cell(img, COLUMN_IMPL_MAP_FLAGS, row);
    vm_import_name name = name_of_import(method, row);
    const char *library_name = name.library, *entry = name.entry;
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
    if (is_bound_late(method)) {
        vm_library.bind_import(method, name_of_import(method, row));
        return;
    }
    il_builder il = {.unit = method->unit};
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
    il_builder il = {.unit = method->unit};
    marshal_options options = marshal_options_of_import(method);
    jit_c_function function = NULL;
    if (is_bound_late(method))
        options.function_cell = write_late_binding(&il, method, row);
    else
        function = find_import(&il, method, row);
    if (function || options.function_cell)
        marshal_call_out(&il, &options, function);
    return il_finish_body(&il, method);
}
