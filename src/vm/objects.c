/* Allocating objects, boxes and arrays. */
#include "vm/observing.h"
#include "vm/portable.h"

gc_object *vm_new_object(const rt_descriptor *descriptor)
{
    gc_object *object = gc_allocate(&descriptor->gc);
    if (!object)
        vm_throw_out_of_memory();
    if (vm_on_allocation)
        vm_on_allocation(object);
    if (descriptor->type->has_finalizer)
        gc_register_finalizer(object);
    return object;
}

gc_object *vm_new(rt_type *type)
{
    rt_descriptor *descriptor = vm_require_descriptor(type);
    if (!type->is_before_field_init)
        vm_initialize_type(descriptor);
    return vm_new_object(descriptor);
}

static _Noreturn void throw_too_long(void)
{
    vm_throw_new("System.OutOfMemoryException", "Array dimensions exceeded supported range.");
}

rt_array *vm_new_szarray(const rt_descriptor *descriptor, intptr_t length)
{
    if ((uintptr_t)length > INT32_MAX)
        vm_throw(vm_new_fault_exception(JIT_OVERFLOW));
    enum { LENGTH_LIMIT = 0x7FFFFFC7 }; /* .NET's Array.MaxLength */
    if (length > LENGTH_LIMIT)
        throw_too_long();
    gc_sequence *sequence = gc_allocate_sequence(&descriptor->gc, (int32_t)length);
    if (!sequence)
        vm_throw_out_of_memory();
    if (vm_on_allocation)
        vm_on_allocation(&sequence->header);
    return (rt_array *)sequence;
}

rt_array *vm_new_szarray_of(rt_type *element, intptr_t length)
{
    vm_type *state = vm_require_descriptor(element)->state;
    if (!state->szarray)
        state->szarray = vm_require_descriptor(rt_szarray_of(element));
    return vm_new_szarray(state->szarray, length);
}

uint8_t *vm_new_bytes(size_t size_bytes)
{
    if (size_bytes > INT32_MAX)
        vm_throw_out_of_memory();
    return vm_new_szarray_of(rt_primitive(vm_world, RT_U1), (intptr_t)size_bytes)->data;
}

static rt_array *new_jagged_array(const rt_descriptor *descriptor, const int32_t *lengths, uint32_t level_count)
{
    rt_array *array = vm_new_szarray(descriptor, lengths[0]);
    for (int32_t i = 0; level_count > 1 && i < lengths[0]; i++) {
        rt_array *row = new_jagged_array(rt_descriptor_at(descriptor->element), lengths + 1, level_count - 1);
        gc_store(vm_array_element(array, (size_t)i), &row->header);
    }
    return array;
}

rt_array *vm_new_array(const rt_descriptor *descriptor, const int32_t *arguments, uint32_t argument_count)
{
    if (descriptor->type->kind == RT_SZARRAY)
        return new_jagged_array(descriptor, arguments, argument_count);

    uint32_t rank = descriptor->type->rank;
    rt_dimension dimensions[RT_RANK_LIMIT];
    int64_t length = 1;
    for (uint32_t i = 0; i < rank; i++) {
        dimensions[i] = argument_count == rank ? (rt_dimension){.length = arguments[i]}
                                               : (rt_dimension){arguments[2 * i + 1], arguments[2 * i]};
        if (dimensions[i].length < 0)
            vm_throw(vm_new_fault_exception(JIT_OVERFLOW));
        if ((int64_t)dimensions[i].lower_bound + dimensions[i].length - 1 > INT32_MAX)
            vm_throw_new("System.ArgumentOutOfRangeException", "The array's upper bound would exceed Int32.MaxValue.");
        length *= dimensions[i].length;
        if (length > INT32_MAX)
            length = (int64_t)INT32_MAX + 1;
    }
    if (length > INT32_MAX)
        throw_too_long();
    if (rank == 1 && dimensions[0].lower_bound == 0)
        return vm_new_szarray_of(descriptor->type->element, (intptr_t)length);
    rt_array *array = vm_new_szarray(descriptor, (intptr_t)length);
    for (uint32_t i = 0; i < rank; i++) {
        VM_FIELD(int32_t, array, rt_length_offset(i)) = dimensions[i].length;
        VM_FIELD(int32_t, array, rt_lower_bound_offset(rank, i)) = dimensions[i].lower_bound;
    }
    return array;
}

rt_dimension vm_array_dimension(const rt_array *array, uint32_t dimension)
{
    const rt_type *type = rt_type_of(&array->header);
    if (type->kind == RT_SZARRAY)
        return (rt_dimension){.length = array->length};
    return (rt_dimension){VM_FIELD(int32_t, array, rt_length_offset(dimension)),
                          VM_FIELD(int32_t, array, rt_lower_bound_offset(type->rank, dimension))};
}

static void copy_memory(void *destination, const void *source, size_t size_bytes, bool has_references)
{
    if (has_references)
        gc_move_references(destination, source, size_bytes);
    else
        memmove(destination, source, size_bytes);
}

gc_object *vm_clone(gc_object *object)
{
    const rt_descriptor *descriptor = rt_descriptor_of(object);
    gc_object *copy = descriptor->gc.element_bytes
                          ? &vm_new_szarray(descriptor, ((gc_sequence *)object)->length)->header
                          : vm_new_object(descriptor);
    copy_memory(copy + 1, object + 1, gc_object_bytes(object) - sizeof *object, descriptor->gc.reference_count);
    return copy;
}

void vm_copy_value(const rt_type *type, void *destination, const void *source)
{
    copy_memory(destination, source, type->value.size_bytes, type->value.reference_count);
}

gc_object *vm_box(rt_type *type, const void *value)
{
    if (rt_is_reference(type))
        return *(gc_object *const *)value;
    if (type->is_nullable) {
        const vm_type *nullable = vm_require_descriptor(type)->state;
        if (!VM_FIELD(const bool, value, nullable->flag_offset))
            return NULL;
        return vm_box(type->arguments[0], (const uint8_t *)value + nullable->value_offset);
    }
    gc_object *box = vm_new_object(vm_require_descriptor(type));
    vm_copy_value(type, vm_box_data(box), value);
    return box;
}

static void unbox_nullable(rt_type *type, gc_object *object, uint8_t *destination)
{
    const vm_type *nullable = vm_require_descriptor(type)->state;
    rt_type *inner = type->arguments[0];
    uint8_t *value = destination + nullable->value_offset;
    if (object) {
        if (!vm_is_instance(object, inner))
            (void)vm_cast(object, vm_require_descriptor(type)); /* throws, and names the Nullable */
        vm_copy_value(inner, value, vm_box_data(object));
    } else {
        for (uint32_t i = 0; i < inner->value.reference_count; i++)
            gc_store(&VM_FIELD(gc_object *, value, inner->value.reference_offsets[i]), NULL);
        memset(destination, 0, type->value.size_bytes);
    }
    destination[nullable->flag_offset] = object != NULL;
}

void vm_unbox_into(rt_type *type, gc_object *object, void *destination)
{
    if (rt_is_reference(type))
        gc_store(destination, vm_cast(object, vm_require_descriptor(type)));
    else if (type->is_nullable)
        unbox_nullable(type, object, destination);
    else
        vm_copy_value(type, destination, vm_unbox(object, vm_require_descriptor(type)));
}
