#include "binding/arrays.h"

#include "binding/bytes.h"
#include "binding/values.h"

static const gc_descriptor *layout_of(const rt_array *array)
{
    return &rt_descriptor_of(&array->header)->gc;
}

bool try_copy(const rt_array *from, int32_t from_index, rt_array *to, int32_t to_index, int32_t count)
{
    if (!holds_range(from, from_index, count) || !holds_range(to, to_index, count))
        return false;
    if (from->header.descriptor != to->header.descriptor &&
        !vm_is_assignable(rt_descriptor_of(&from->header), rt_descriptor_of(&to->header)))
        return false;
    if ((!is_szarray(from) && vm_array_dimension(from, 0).lower_bound) ||
        (!is_szarray(to) && vm_array_dimension(to, 0).lower_bound))
        return false;

    const gc_descriptor *layout = layout_of(to);
    void *destination = vm_array_element(to, (size_t)to_index);
    const void *source = vm_array_element(from, (size_t)from_index);
    if (layout->reference_count)
        gc_move_references(destination, source, (size_t)count * layout->element_bytes);
    else
        move_bytes(destination, source, (size_t)count * layout->element_bytes);
    return true;
}

void clear_elements(rt_array *array, int32_t position, int32_t count)
{
    memset(vm_array_element(array, (size_t)position), 0, (size_t)count * layout_of(array)->element_bytes);
}

int32_t byte_length(const rt_array *array)
{
    return is_primitive(element_of(array)) ? (int32_t)((uint32_t)array->length * layout_of(array)->element_bytes) : -1;
}

static bool holds_bytes(const rt_array *array, int32_t offset, int32_t count)
{
    return array && (offset | count) >= 0 && is_primitive(element_of(array)) &&
           (int64_t)offset + count <= (int64_t)array->length * layout_of(array)->element_bytes;
}

bool try_copy_bytes(const rt_array *from, int32_t from_offset, rt_array *to, int32_t to_offset, int32_t count)
{
    if (!holds_bytes(from, from_offset, count) || !holds_bytes(to, to_offset, count))
        return false;
    move_bytes((uint8_t *)vm_array_element(to, 0) + to_offset, (uint8_t *)vm_array_element(from, 0) + from_offset,
               (size_t)count);
    return true;
}

void move_memory(void *destination, const void *source, uint32_t size_bytes)
{
    move_bytes(destination, source, size_bytes);
}
