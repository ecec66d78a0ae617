/* Pairing delegates with C functions (II.15.5.1).
 *
 * Each delegate type has one stub that C can call. A delegate gets a thunk, which loads the delegate's weak handle and
 * jumps to that stub. Once the delegate has been collected, its thunk and handle serve another of the same type. */
#include "vm/callbacks.h"

#include "base/hash.h"
#include "format/image.h"
#include "jit/x86/stubs.h"
#include "vm/delegates.h"
#include "vm/marshal/stubs.h"
#include "vm/methods.h"
#include "vm/monitor.h"
#include "vm/portable.h"
#include "vm/unit_state.h"

enum { LEAST_SWEPT_COUNT = 1024 };

typedef struct pairing {
    gc_handle delegate;
    uint32_t key;
    jit_c_function function;
    vm_callbacks *pool; /* NULL if the thunk is not used again */
    rt_unit *unit;      /* of the delegate's type */
    bool calls_c;       /* the delegate was made for the function, and not the reverse */
} pairing;

struct vm_callbacks {
    rt_method *stub;
    VEC(pairing) spare;
};

/* Under the world's lock. */
static VEC(pairing) pairings;
static hash_table by_delegate, by_function;
static uint32_t next_swept_count = LEAST_SWEPT_COUNT;

static void pair(pairing added)
{
    hash_insert(NULL, &by_delegate, added.key, pairings.count);
    hash_insert(NULL, &by_function, hash_mix(0, (uintptr_t)added.function), pairings.count);
    VEC_PUSH(NULL, &pairings, added);
}

static void sweep_pairings(void)
{
    uint32_t count = pairings.count;
    pairings.count = 0;
    hash_clear(&by_delegate);
    hash_clear(&by_function);
    for (uint32_t i = 0; i < count; i++) {
        pairing swept = pairings.items[i];
        if (gc_handle_target(swept.delegate))
            pair(swept);
        else if (!swept.pool)
            gc_handle_free(swept.delegate);
        else
            VEC_PUSH(swept.unit ? &swept.unit->memory : NULL, &swept.pool->spare, swept);
    }
    next_swept_count = 2 * pairings.count + LEAST_SWEPT_COUNT;
}

/* No delegate of an unloaded type is alive. */
void vm_forget_unloaded_pairings(void)
{
    sweep_pairings();
}

/* The invoker of a delegate that holds no objects, or else 0. Such a delegate keeps nothing alive, so all those with
 * the same type and invoker can share one permanent thunk. */
static uintptr_t lasting_invoker(gc_object *delegate)
{
    const vm_delegate_model *model = &vm_library.objects.delegates;
    bool holds_objects = VM_FIELD(gc_object *, delegate, model->layout.target_offset) ||
                         VM_FIELD(gc_object *, delegate, model->list->offset);
    uintptr_t invoker = VM_FIELD(uintptr_t, delegate, model->layout.invoker_offset);
    const rt_unit *unit = vm_unit_at((const void *)invoker);
    bool keeps_assembly =
        rt_type_of(delegate)->unit || (unit && (vm_unit_state(unit)->kind != VM_METHOD_UNIT || unit->kept.count));
    return holds_objects || keeps_assembly ? 0 : invoker;
}

static uint32_t key_of(gc_object *delegate)
{
    uintptr_t invoker = lasting_invoker(delegate);
    return hash_mix(0, invoker ? invoker : (uint32_t)vm_identity_hash(delegate));
}

static bool is_interchangeable(gc_object *delegate, gc_object *other)
{
    return delegate == other || (other && rt_type_of(delegate) == rt_type_of(other) && lasting_invoker(delegate) &&
                                 lasting_invoker(delegate) == lasting_invoker(other));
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
    marshal_options options = {delegate_type->assembly, .declaration = vm_invoke_method_of(delegate_type)};
    options.signature = options.declaration ? rt_method_signature(options.declaration) : NULL;
    if (!options.signature)
        vm_throw_load_error();
    const rt_assembly *assembly = delegate_type->assembly;
    row_range rows = image_find_all(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_PARENT, delegate_type->token);
    for (uint32_t row = rows.first; row < rows.end; row++)
        if (rt_attribute_is(assembly, row, "System.Runtime.InteropServices", "UnmanagedFunctionPointerAttribute"))
            read_function_pointer_attribute(
                cursor_over(image_blob(assembly->image, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row)), &options);
    return options;
}

static rt_method *new_callback(const il_builder *il, const rt_signature *signature)
{
    return rt_new_method_in(il->unit, rt_core_type(vm_world, RT_CORE_OBJECT), "<callback>", signature);
}

static vm_callbacks *callbacks_of(const rt_descriptor *descriptor)
{
    vm_callbacks *known = descriptor->state->callbacks;
    if (known)
        return known;
    marshal_options options = options_for(descriptor->type);

    RT_LOCK_SCOPE(vm_world);
    if (!descriptor->state->callbacks) {
        il_builder il = {.unit = descriptor->type->unit};
        rt_signature signature = marshal_call_in(&il, &options);
        vm_callbacks *made = rt_allocate_in(vm_world, il.unit, 1, sizeof *made);
        made->stub = il_finish_taking_delegate(&il, new_callback(&il, &signature));
        descriptor->state->callbacks = made;
    }
    return descriptor->state->callbacks;
}

jit_c_function vm_new_thunk(rt_unit *unit, uint32_t value, rt_method *stub)
{
    return (jit_c_function)(uintptr_t)vm_place_stub_in(unit, x86_hidden_argument_stub(vm_stub_arena(), value, stub));
}

static pairing new_thunk(const vm_callbacks *callbacks, gc_handle_kind kind)
{
    gc_handle handle = gc_handle_new(NULL, kind);
    rt_unit *unit = callbacks->stub->unit;
    vm_give_handle_to_unit(unit, handle);

    return (pairing){.delegate = handle, .function = vm_new_thunk(unit, handle, callbacks->stub), .unit = unit};
}

/* A finalizer may still make C call the delegate, so the weak handle tracks resurrection. */
static pairing take_weak_thunk(vm_callbacks *pool)
{
    if (pairings.count >= next_swept_count)
        sweep_pairings();
    pairing taken = pool->spare.count > 0 ? VEC_POP(&pool->spare) : new_thunk(pool, GC_WEAK_TRACK_RESURRECTION);
    taken.pool = pool;
    return taken;
}

jit_c_function vm_function_for_delegate(gc_object *delegate)
{
    if (!delegate)
        return NULL;
    vm_callbacks *callbacks = callbacks_of(rt_descriptor_of(delegate));
    uint32_t key = key_of(delegate);

    RT_LOCK_SCOPE(vm_world);
    HASH_EACH_MATCH (probe, &by_delegate, key)
        if (is_interchangeable(delegate, gc_handle_target(pairings.items[probe.index].delegate)))
            return pairings.items[probe.index].function;
    pairing added = lasting_invoker(delegate) ? new_thunk(callbacks, GC_STRONG) : take_weak_thunk(callbacks);
    added.key = key;
    gc_handle_set(added.delegate, delegate);
    pair(added);
    return added.function;
}

/* With no type, finds only a delegate that the function calls. */
static gc_object *find_paired_delegate(const rt_type *delegate_type, jit_c_function function)
{
    RT_LOCK_SCOPE(vm_world);
    HASH_EACH_MATCH (probe, &by_function, hash_mix(0, (uintptr_t)function)) {
        gc_object *delegate = gc_handle_target(pairings.items[probe.index].delegate);
        if (pairings.items[probe.index].function == function && delegate &&
            (delegate_type ? rt_inherits(rt_type_of(delegate), delegate_type) : !pairings.items[probe.index].calls_c))
            return delegate;
    }
    return NULL;
}

gc_object *vm_delegate_behind(jit_c_function function)
{
    return find_paired_delegate(NULL, function);
}

gc_object *vm_delegate_for_function(rt_type *delegate_type, jit_c_function function)
{
    gc_object *delegate = find_paired_delegate(delegate_type, function);
    if (delegate)
        return delegate;

    marshal_options options = options_for(delegate_type);
    rt_signature signature = *options.signature;
    signature.has_this = false;
    il_builder il = {.unit = delegate_type->unit};
    marshal_call_out(&il, &options, function);
    rt_method *stub = il_finish(&il, rt_new_method(delegate_type, options.declaration->name, &signature));
    delegate = vm_new(delegate_type);
    vm_bind_delegate(delegate, NULL, stub);
    uint32_t key = key_of(delegate);

    RT_LOCK_SCOPE(vm_world);
    if (il.unit)
        (void)vm_hold_in_unit(il.unit, delegate);
    gc_handle handle = gc_handle_new(delegate, il.unit ? GC_WEAK_TRACK_RESURRECTION : GC_STRONG);
    pair((pairing){.delegate = handle, .key = key, .function = function, .calls_c = true});
    return delegate;
}

jit_c_function vm_pointer_to(rt_method *method)
{
    const rt_assembly *assembly = method->owner->assembly;
    bool is_for_c =
        method->is_static && method->token && rt_may_bear_new_attributes(assembly) &&
        rt_has_attribute(assembly, method->token, "System.Runtime.InteropServices", "UnmanagedCallersOnlyAttribute");
    if (!is_for_c || !rt_method_signature(method))
        return vm_method_entry(method);
    RT_LOCK_SCOPE(vm_world);
    vm_stubs *stubs = vm_stubs_of(method);
    if (!stubs->c_entry) {
        rt_signature signature = *rt_method_signature(method);
        signature.is_unmanaged = true;
        il_builder il = {.unit = method->unit};
        il_load_arguments(&il, 0, signature.parameter_count);
        il_call(&il, CIL_CALL, method);
        il_op(&il, CIL_RET);
        stubs->c_entry = vm_method_entry(il_finish(&il, new_callback(&il, &signature)));
    }
    return stubs->c_entry;
}
