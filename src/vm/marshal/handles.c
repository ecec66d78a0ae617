/* The conversions of objects that become one word in C: delegates and the various handles. */
#include "vm/callbacks.h"
#include "vm/invoke.h"
#include "vm/marshal/conversions.h"

enum { HELD_HANDLE, HELD_REST, HELD_PAIR_LENGTH };

static void write_delegate(UNUSED const conversion *c, const void *managed, void *native,
                           UNUSED conversion_state *state)
{
    store_pointer(native, (void *)(uintptr_t)vm_function_for_delegate(object_in(managed)));
}

static void read_delegate(const conversion *c, void *managed, const void *native, UNUSED conversion_state *state)
{
    jit_c_function function = (jit_c_function)(uintptr_t)load_pointer(native);
    gc_store(managed, function ? vm_delegate_for_function(c->type, function) : NULL);
}

const conversion_methods delegate_methods = {.write = write_delegate, .read = read_delegate};

/* The pair is made first, so that nothing can throw between acquiring the handle and listing it. */
static void hold_open(gc_object *handle, conversion_state *state)
{
    rt_array *pair = vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_OBJECT), HELD_PAIR_LENGTH);
    gc_store(vm_array_element(pair, HELD_HANDLE), handle);
    gc_store(vm_array_element(pair, HELD_REST), (gc_object *)state->held_handles);
    vm_library.marshalling->acquire_handle(handle);
    state->held_handles = pair;
}

void conversion_release_handles(conversion_state *state)
{
    while (state->held_handles) {
        const rt_array *pair = state->held_handles;
        state->held_handles = (rt_array *)object_in(vm_array_element(pair, HELD_REST));
        vm_library.marshalling->release_handle(object_in(vm_array_element(pair, HELD_HANDLE)));
    }
}

gc_object *conversion_new_handle(const conversion *c)
{
    rt_method *constructor = rt_find_method(c->type, ".ctor", 0);
    if (!constructor || constructor->owner != c->type)
        vm_throw_new("System.MissingMethodException", "%s needs a constructor without parameters",
                     rt_type_name(c->type).text);
    return vm_construct(constructor, NULL);
}

static void write_handle(const conversion *c, const void *managed, void *native, conversion_state *state)
{
    gc_object *handle = object_in(managed);
    if (!handle)
        vm_throw_new("System.ArgumentNullException", "A %s cannot be null.", rt_type_name(c->type).text);
    if (c->form == ABI_FORM_SAFE_HANDLE && state->is_in_call)
        hold_open(handle, state);
    store_pointer(native, *vm_library.marshalling->handle_field(handle));
}

/* Only a parameter or a result can become a new handle: see staging.c. One in a field stays as it is. */
static void read_handle(const conversion *c, void *managed, const void *native, conversion_state *state)
{
    gc_object *handle = object_in(managed);
    void *value = handle ? *vm_library.marshalling->handle_field(handle) : NULL;
    if (state->is_in_call && value != load_pointer(native))
        vm_throw_new("System.NotSupportedException", "C cannot give a new value to a field of the type %s.",
                     rt_type_name(c->type).text);
}

const conversion_methods handle_methods = {.write = write_handle, .read = read_handle};

static void write_handle_ref(UNUSED const conversion *c, const void *managed, void *native,
                             UNUSED conversion_state *state)
{
    store_pointer(native, vm_library.marshalling->handle_in_reference(managed));
}

const conversion_methods handle_ref_methods = {.write = write_handle_ref};

/* `native` is on the stack, so the pointer stored there pins the array. */
static void write_array_with_offset(UNUSED const conversion *c, const void *managed, void *native,
                                    UNUSED conversion_state *state)
{
    store_pointer(native, vm_library.marshalling->address_in_array(managed));
}

const conversion_methods array_with_offset_methods = {.write = write_array_with_offset};
