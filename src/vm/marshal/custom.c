/* The conversion done by an ICustomMarshaler. A null reference and NULL convert to each other without calling it. */
#include "vm/marshal/conversions.h"

typedef struct custom_marshaler {
    rt_assembly *user;
    const char *class_name, *cookie;
    _Atomic gc_handle instance; /* found at the first call, because that runs managed code */
} custom_marshaler;

static const char *lasting_text(byte_span text)
{
    char *copy = rt_allocate(vm_world, text.size + 1, 1);
    return text.size ? memcpy(copy, text.bytes, text.size) : copy;
}

custom_marshaler *conversion_name_marshaler(abi_marshalled value, rt_assembly *user)
{
    custom_marshaler *marshaler = rt_allocate(vm_world, 1, sizeof *marshaler);
    marshaler->user = user;
    marshaler->class_name = lasting_text(value.marshaler_name);
    marshaler->cookie = lasting_text(value.cookie);
    return marshaler;
}

static gc_object *instance_for(const conversion *c)
{
    custom_marshaler *m = c->marshaler;
    if (!m->instance)
        m->instance =
            gc_handle_new(vm_library.marshalling->find_marshaler(m->user, m->class_name, m->cookie), GC_STRONG);
    return gc_handle_target(m->instance);
}

static void write_custom(const conversion *c, const void *managed, void *native, UNUSED conversion_state *state)
{
    gc_object *marshaler = instance_for(c), *object = object_in(managed);
    store_pointer(native, object ? vm_library.marshalling->custom_to_native(marshaler, object) : NULL);
}

gc_object *conversion_custom_to_managed(const conversion *c, void *pointer)
{
    gc_object *marshaler = instance_for(c);
    return pointer ? vm_library.marshalling->custom_to_managed(marshaler, pointer) : NULL;
}

static void read_custom(const conversion *c, void *managed, const void *native, UNUSED conversion_state *state)
{
    gc_object *object = conversion_custom_to_managed(c, load_pointer(native));
    gc_store(managed, vm_cast(object, vm_require_descriptor(c->type)));
}

static void release_custom(const conversion *c, void *native, UNUSED conversion_state *state)
{
    void *pointer = take_pointer(native);
    if (pointer)
        vm_library.marshalling->clean_up_native(instance_for(c), pointer);
}

void conversion_clean_up_managed(const conversion *c, gc_object *object)
{
    if (object)
        vm_library.marshalling->clean_up_managed(instance_for(c), object);
}

const conversion_methods custom_methods = {.write = write_custom, .read = read_custom, .release = release_custom};
