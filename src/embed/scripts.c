/* Scripts: assemblies that the host can replace and unload.
 *
 * A pointer that the host has been given must stay safe to call for ever, so it leads to nothing that is unloaded. It
 * is a thunk that passes the address of a cell to a gate: see calls.h. Unloading empties the cell. */
#include "base/diagnostics.h"
#include "embed/calls.h"
#include "embed/guest.h"
#include "launch/program.h"
#include "vm/unloading.h"
#include "vm/vm.h"

typedef struct script_function {
    const rt_method *method;
    embed_gate gate;
} script_function;

struct ilk_script {
    rt_assembly *assembly;
    gc_handle keeper;
    VEC(script_function) functions; /* under the world's lock */
};

static void initialize(void *assembly)
{
    vm_initialize_new_assembly(assembly);
}

static ilk_script *load(const char *path, const char *text, byte_span bytes)
{
    VM_ENTRY_SCOPE();
    ilk_run_options options = *session_options;
    options.path = path;
    options.text = text;
    options.edits = NULL;
    rt_assembly *assembly = load_script(&options, bytes, vm_world, vm_new_unit(VM_ASSEMBLY_UNIT));
    if (!assembly)
        return NULL;
    assembly->is_dormant = true;
    gc_object *exception = vm_try(initialize, assembly);
    if (exception) {
        const char *cause = ilk_text(exception);
        report_file_error(options.reporter, path, "%s", cause ? cause : "loading it threw an exception");
        return NULL;
    }
    ilk_script *script = memory_allocate(1, sizeof *script);
    script->keeper = gc_handle_new(vm_keeper_of(assembly->unit), GC_STRONG);
    script->assembly = assembly;
    return script;
}

static ilk_script *refuse(const char *message)
{
    if (session_is_open())
        session_fail("%s", message);
    return NULL;
}

ilk_script *ilk_load_script(const char *path)
{
    return session_is_open() && path ? load(path, NULL, (byte_span){0}) : refuse("ilk_load_script was given no path");
}

ilk_script *ilk_load_script_text(const char *name, const char *ilasm)
{
    if (!session_is_open() || !name || !ilasm)
        return refuse("ilk_load_script_text needs a name and a text");
    return load(name, ilasm, (byte_span){0});
}

ilk_script *ilk_load_script_image(const char *name, const void *bytes, size_t size_bytes)
{
    if (!session_is_open() || !name || !bytes || size_bytes > INT32_MAX)
        return refuse("ilk_load_script_image needs a name and less than 2 GB of bytes");
    return load(name, NULL, (byte_span){bytes, (uint32_t)size_bytes});
}

static const embed_gate *find_gate(const ilk_script *script, const rt_method *method)
{
    VEC_EACH (known, &script->functions)
        if (known->method == method)
            return &known->gate;
    return NULL;
}

ilk_function ilk_script_function(ilk_script *script, const char *name)
{
    if (!script)
        return NULL;
    VM_ENTRY_SCOPE();
    rt_method *method = embed_choose_in(script->assembly, name);
    if (!method || !embed_check_callable(method))
        return NULL;
    RT_LOCK_SCOPE(vm_world);
    if (!find_gate(script, method))
        VEC_PUSH(NULL, &script->functions, (script_function){method, embed_new_gate(method)});
    return find_gate(script, method)->function;
}

ilk_status ilk_script_bind(ilk_script *script, const char *name, ilk_function function)
{
    if (!script)
        return ILK_BAD_INPUT;
    VM_ENTRY_SCOPE();
    rt_method *method = embed_choose_in(script->assembly, name);
    return method ? embed_bind(method, function) : ILK_BAD_INPUT;
}

void ilk_unload_script(ilk_script *script)
{
    if (!script)
        return;
    VM_ENTRY_SCOPE();
    VEC_EACH (function, &script->functions)
        *function->gate.entry = NULL;
    gc_handle_free(script->keeper);
    memory_free(script->functions.items);
    memory_free(script);
}
