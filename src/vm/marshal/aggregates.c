/* The conversions of structs, layout classes and arrays, which are made of those of their fields and elements. */
#include "vm/marshal/conversions.h"

#include <stdlib.h>

/* Runs of values. */

static bool is_blittable_run(const conversion *each)
{
    return each->is_blittable && each->in_c.size_bytes == each->type->value.size_bytes;
}

static void write_run(const conversion *each, size_t count, const uint8_t *managed, uint8_t *native,
                      conversion_state *state)
{
    if (is_blittable_run(each))
        memcpy(native, managed, count * each->in_c.size_bytes);
    else
        for (size_t i = 0; i < count; i++)
            each->methods->write(each, managed + i * each->type->value.size_bytes, native + i * each->in_c.size_bytes,
                                 state);
}

static void read_run(const conversion *each, size_t count, uint8_t *managed, const uint8_t *native,
                     conversion_state *state)
{
    if (is_blittable_run(each))
        memcpy(managed, native, count * each->in_c.size_bytes);
    else
        for (size_t i = 0; i < count; i++)
            each->methods->read(each, managed + i * each->type->value.size_bytes, native + i * each->in_c.size_bytes,
                                state);
}

static void release_run(const conversion *each, size_t count, uint8_t *native, conversion_state *state)
{
    for (size_t i = 0; each->owns_memory && i < count; i++)
        each->methods->release(each, native + i * each->in_c.size_bytes, state);
}

/* Structs. */

static void write_struct(const conversion *c, const void *managed, void *native, conversion_state *state)
{
    for (const conversion_member *m = c->members; m < c->members + c->member_count; m++)
        write_run(m->conversion, m->count, (const uint8_t *)managed + m->managed_offset,
                  (uint8_t *)native + m->native_offset, state);
}

static void read_struct(const conversion *c, void *managed, const void *native, conversion_state *state)
{
    for (const conversion_member *m = c->members; m < c->members + c->member_count; m++)
        read_run(m->conversion, m->count, (uint8_t *)managed + m->managed_offset,
                 (const uint8_t *)native + m->native_offset, state);
}

static void release_struct(const conversion *c, void *native, conversion_state *state)
{
    for (const conversion_member *m = c->members; m < c->members + c->member_count; m++)
        release_run(m->conversion, m->count, (uint8_t *)native + m->native_offset, state);
}

const conversion_methods struct_methods = {.write = write_struct, .read = read_struct, .release = release_struct};

/* Pointers to a copy of an object's contents. */

/* The pointer is stored first, so that it is released if filling the copy throws. */
void conversion_write_pointer(const conversion *c, const void *managed, void *native, conversion_state *state)
{
    gc_object *object = object_in(managed);
    size_t outer_capacity = state->capacity_bytes;
    state->capacity_bytes = object ? c->methods->contents->measure(c, object, state) : 0;
    store_pointer(native, object ? conversion_allocate(state->capacity_bytes) : NULL);
    if (object)
        c->methods->contents->write(c, object, load_pointer(native), state);
    state->capacity_bytes = outer_capacity;
}

void conversion_read_pointer(const conversion *c, void *managed, const void *native, conversion_state *state)
{
    const void *contents = load_pointer(native);
    gc_object *object = contents ? c->methods->contents->create(c, state) : NULL;
    if (object)
        c->methods->contents->read(c, object, contents, &(conversion_state){.is_in_call = state->is_in_call});
    gc_store(managed, object);
}

void conversion_release_pointer(const conversion *c, void *native, conversion_state *state)
{
    void *contents = take_pointer(native);
    if (contents && c->methods->contents->release)
        c->methods->contents->release(c, contents, state);
    free(contents);
}

/* Layout classes, and boxes. */

static size_t measure_object(const conversion *c, UNUSED gc_object *object, UNUSED conversion_state *state)
{
    return c->target->in_c.size_bytes;
}

static gc_object *create_object(const conversion *c, UNUSED conversion_state *state)
{
    if (c->type->is_abstract)
        vm_throw_new("System.MemberAccessException", "Cannot create an instance of %s, which is abstract.",
                     rt_type_name(c->type).text);
    return vm_new(c->type);
}

static void write_object(const conversion *c, gc_object *object, void *contents, conversion_state *state)
{
    c->target->methods->write(c->target, vm_box_data(object), contents, state);
}

static void read_object(const conversion *c, gc_object *object, const void *contents, conversion_state *state)
{
    c->target->methods->read(c->target, vm_box_data(object), contents, state);
}

static void release_object(const conversion *c, void *contents, conversion_state *state)
{
    conversion_release(c->target, contents, state);
}

const conversion_methods object_methods = {
    conversion_write_pointer, conversion_read_pointer, conversion_release_pointer,
    &(const contents_methods){measure_object, create_object, write_object, read_object, release_object}};

static void write_inline_object(const conversion *c, const void *managed, void *native, conversion_state *state)
{
    if (object_in(managed))
        write_object(c, object_in(managed), native, state);
    else
        memset(native, 0, c->in_c.size_bytes);
}

static void read_inline_object(const conversion *c, void *managed, const void *native, conversion_state *state)
{
    gc_object *object = create_object(c, state);
    read_object(c, object, native, state);
    gc_store(managed, object);
}

const conversion_methods inline_object_methods = {
    .write = write_inline_object, .read = read_inline_object, .release = release_object};

/* UnmanagedType.LPStruct. */

static void write_struct_pointer(const conversion *c, const void *managed, void *native, conversion_state *state)
{
    store_pointer(native, conversion_allocate(c->target->in_c.size_bytes));
    c->target->methods->write(c->target, managed, load_pointer(native), state);
}

static void read_struct_pointer(const conversion *c, void *managed, const void *native, conversion_state *state)
{
    if (load_pointer(native))
        c->target->methods->read(c->target, managed, load_pointer(native), state);
}

static void release_struct_pointer(const conversion *c, void *native, conversion_state *state)
{
    void *contents = take_pointer(native);
    if (contents)
        conversion_release(c->target, contents, state);
    free(contents);
}

const conversion_methods struct_pointer_methods = {
    .write = write_struct_pointer, .read = read_struct_pointer, .release = release_struct_pointer};

/* Arrays. */

static size_t length_of(const gc_object *array)
{
    return (size_t)((const rt_array *)array)->length;
}

static void *elements_of(const gc_object *array)
{
    return vm_array_element((const rt_array *)array, 0);
}

/* An extra zeroed element follows the last, since C often expects an array of strings to end with NULL. */
static size_t measure_array(const conversion *c, gc_object *array, conversion_state *state)
{
    size_t size_bytes;
    if (__builtin_mul_overflow(length_of(array) + 1, c->target->in_c.size_bytes, &size_bytes))
        vm_throw_out_of_memory();
    state->element_count = (intptr_t)length_of(array);
    return size_bytes;
}

static gc_object *create_array(const conversion *c, conversion_state *state)
{
    if (state->element_count < 0)
        vm_throw_new("System.OverflowException", "C gave an array a length that is negative or too large.");
    return &vm_new_szarray_of(c->type->element, state->element_count)->header;
}

static void write_array(const conversion *c, gc_object *array, void *contents, conversion_state *state)
{
    write_run(c->target, length_of(array), elements_of(array), contents, state);
}

static void read_array(const conversion *c, gc_object *array, const void *contents, conversion_state *state)
{
    read_run(c->target, length_of(array), elements_of(array), contents, state);
}

static void release_array(const conversion *c, void *contents, conversion_state *state)
{
    release_run(c->target, state->element_count > 0 ? (size_t)state->element_count : 0, contents, state);
}

const conversion_methods array_methods = {
    conversion_write_pointer, conversion_read_pointer, conversion_release_pointer,
    &(const contents_methods){measure_array, create_array, write_array, read_array, release_array}};

static void write_inline_array(const conversion *c, const void *managed, void *native, conversion_state *state)
{
    const gc_object *array = object_in(managed);
    size_t length = array ? length_of(array) : 0;
    if (array && length < c->count && !conversion_policy()->pads_short_inline_arrays)
        vm_throw_new("System.ArgumentException", "An array is shorter than the SizeConst of its field.");
    if (length < c->count)
        memset(native, 0, c->in_c.size_bytes);
    if (array)
        write_run(c->target, length < c->count ? length : c->count, elements_of(array), native, state);
}

static void read_inline_array(const conversion *c, void *managed, const void *native, conversion_state *state)
{
    gc_object *array = &vm_new_szarray_of(c->type->element, c->count)->header;
    read_array(c, array, native, state);
    gc_store(managed, array);
}

static void release_inline_array(const conversion *c, void *native, conversion_state *state)
{
    release_run(c->target, c->count, native, state);
}

const conversion_methods inline_array_methods = {
    .write = write_inline_array, .read = read_inline_array, .release = release_inline_array};
