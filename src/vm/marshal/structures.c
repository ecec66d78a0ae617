#include "vm/marshal/structures.h"

#include "vm/marshal/conversions.h"

typedef struct writing {
    const conversion *conversion;
    const void *managed;
    void *native;
} writing;

uint32_t marshal_size_of(rt_type *type)
{
    return conversion_of_contents(type)->in_c.size_bytes;
}

uint32_t marshal_offset_of(const rt_field *field)
{
    conversion_of_contents(field->owner);
    abi_field_walk walk = abi_walk_fields(ABI_NATIVE, field->owner);
    while (abi_next_field(&walk) && walk.field != field)
        continue;
    return walk.offset;
}

static void write_fields(void *context)
{
    const writing *w = context;
    w->conversion->methods->write(w->conversion, w->managed, w->native, &(conversion_state){0});
}

void marshal_write_structure(gc_object *object, void *native)
{
    writing w = {conversion_of_contents(rt_type_of(object)), vm_box_data(object), native};
    if (!w.conversion->owns_memory) {
        write_fields(&w);
        return;
    }
    memset(native, 0, w.conversion->in_c.size_bytes);
    gc_object *thrown = vm_try(write_fields, &w);
    if (thrown) {
        marshal_destroy_structure(rt_type_of(object), native);
        vm_rethrow(thrown);
    }
}

void marshal_read_structure(gc_object *object, const void *native)
{
    const conversion *c = conversion_of_contents(rt_type_of(object));
    c->methods->read(c, vm_box_data(object), native, &(conversion_state){0});
}

void marshal_destroy_structure(rt_type *type, void *native)
{
    conversion_release(conversion_of_contents(type), native, &(conversion_state){0});
}

static conversion conversion_of_items(const gc_object *array)
{
    conversion chosen;
    conversion_choose(&chosen, array, false);
    return chosen;
}

size_t marshal_size_of_items(gc_object *array)
{
    conversion c = conversion_of_items(array);
    return c.methods->contents->measure(&c, array, &(conversion_state){0});
}

void marshal_write_items(gc_object *array, void *native)
{
    conversion c = conversion_of_items(array);
    c.methods->contents->write(&c, array, native, &(conversion_state){0});
}

void marshal_read_items(gc_object *array, const void *native)
{
    conversion c = conversion_of_items(array);
    c.methods->contents->read(&c, array, native, &(conversion_state){0});
}
