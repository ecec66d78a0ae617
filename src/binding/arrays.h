/* Copying and clearing arrays, for the internal calls and the fast paths alike. */
#ifndef ILK_BINDING_ARRAYS_H
#define ILK_BINDING_ARRAYS_H

#include "binding/access.h"

static inline bool is_szarray(const rt_array *array)
{
    return array && rt_type_of(&array->header)->kind == RT_SZARRAY;
}

static inline rt_type *element_of(const rt_array *array)
{
    return rt_type_of(&array->header)->element;
}

static inline bool holds_range(const rt_array *array, int32_t index, int32_t count)
{
    return (index | count) >= 0 && count <= array->length - index;
}

/* Copies a range of elements. Returns false, having done nothing, if the range is bad or an element might need a type
 * check or a conversion. */
bool try_copy(const rt_array *from, int32_t from_index, rt_array *to, int32_t to_index, int32_t count);
/* Copies a range of bytes. Returns false, having done nothing, if the range is bad or an array is not of primitives. */
bool try_copy_bytes(const rt_array *from, int32_t from_offset, rt_array *to, int32_t to_offset, int32_t count);
/* The size in bytes of an array of primitives; -1 for any other array. */
int32_t byte_length(const rt_array *array);
void clear_elements(rt_array *array, int32_t position, int32_t count);
void move_memory(void *destination, const void *source, uint32_t size_bytes);

#endif
