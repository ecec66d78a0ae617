/* Runs the managed code that is due when an assembly is loaded, or fails to load. The JIT loads assemblies while it
 * holds the world's lock, so this code runs just afterwards. */
#include "base/vec.h"
#include "format/tables.h"
#include "vm/portable.h"
#include "vm/unloading.h"

#include <stdatomic.h>

/* The assemblies whose module initializers are put off. Under the world's lock. */
static VEC(rt_assembly *) dormant;

/* The assembly's <Module>, or NULL if that has no methods. */
static rt_type *globals_of(rt_assembly *assembly)
{
    rt_type *globals = rt_type_from_token(assembly, token_make(TABLE_TYPE_DEF, 1), (rt_context){0});
    return globals && rt_method_count(globals) ? globals : NULL;
}

void vm_initialize_module(rt_assembly *assembly)
{
    rt_type *globals = globals_of(assembly);
    if (globals)
        vm_initialize_type(vm_require_descriptor(globals));
}

static void forget_dormant(void *assembly)
{
    VEC_REMOVE_IF(slot, &dormant, *slot == assembly);
}

static void put_off_initializer(rt_assembly *assembly)
{
    RT_LOCK_SCOPE(vm_world);
    if (!globals_of(assembly))
        return;
    VEC_PUSH(NULL, &dormant, assembly);
    vm_when_unloaded(assembly->unit, forget_dormant, assembly);
}

static rt_assembly *take_awakened(void)
{
    if (!__atomic_load_n(&dormant.count, __ATOMIC_RELAXED))
        return NULL;
    RT_LOCK_SCOPE(vm_world);
    VEC_EACH (slot, &dormant) {
        rt_assembly *assembly = *slot;
        if (!assembly->is_dormant && (!assembly->unit || vm_keeper_of(assembly->unit))) {
            *slot = VEC_POP(&dormant);
            return assembly;
        }
    }
    return NULL;
}

static void announce(rt_assembly *assembly)
{
    vm_library.on_assembly_loaded(assembly);
    if (assembly->is_dormant)
        put_off_initializer(assembly);
    else
        vm_initialize_module(assembly);
}

void vm_initialize_new_assembly(rt_assembly *assembly)
{
    if (assembly->unit) {
        vm_note_unlisted_assembly(assembly);
        announce(assembly);
    }
    vm_initialize_new_modules();
}

void vm_initialize_new_modules(void)
{
    /* An assembly is counted before its initializer runs, because that compiles methods and so calls this again. */
    static _Atomic uint32_t started_count;
    uint32_t index = started_count;
    for (rt_assembly *assembly; (assembly = rt_assembly_at(vm_world, index)); index = started_count)
        if (atomic_compare_exchange_strong(&started_count, &index, index + 1) && !assembly->is_reflection_only)
            announce(assembly);
    for (rt_assembly *assembly; (assembly = take_awakened());)
        vm_initialize_module(assembly);
}

/* A missing assembly may be the cause of an error of another kind, such as a constraint that seems not to be met. */
void vm_recover_from_load_error(void)
{
    rt_assembly_name wanted = rt_missing_assembly();
    if (!wanted.requester)
        vm_throw_load_error();
    bool is_direct = rt_last_error().kind == RT_MISSING_ASSEMBLY;
    gc_object *exception = is_direct ? NULL : vm_new_load_exception(rt_last_error());
    rt_forget_missing_reference();
    rt_assembly *supplied = vm_library.request_assembly(wanted.requester, wanted.reference);
    if (supplied)
        rt_bind_reference(wanted.requester, wanted.reference, supplied);
    if (rt_load_reference(wanted.requester, wanted.reference))
        return;
    exception = is_direct ? vm_new_load_exception(rt_last_error()) : exception;
    rt_forget_missing_reference();
    vm_throw(exception);
}
