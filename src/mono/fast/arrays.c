/* Copying and clearing, without the checks and loops of the IL where the arguments are plainly good. */
#include "binding/arrays.h"

#include "mono/natives.h"

static void copy_range(const rt_array *from, int32_t from_index, rt_array *to, int32_t to_index, int32_t count,
                       rt_method *method)
{
    if (!from || !to || !try_copy(from, from_index, to, to_index, count))
        BY_IL(method, copy_range, from, from_index, to, to_index, count);
}

static void copy_start(const rt_array *from, rt_array *to, int32_t count, rt_method *method)
{
    if (!from || !to || !try_copy(from, 0, to, 0, count))
        ORIGINAL(method, void, const rt_array *, rt_array *, int32_t)(from, to, count);
}

static void clear_range(rt_array *array, int32_t index, int32_t count, rt_method *method)
{
    if (is_szarray(array) && holds_range(array, index, count))
        clear_elements(array, index, count);
    else
        ORIGINAL(method, void, rt_array *, int32_t, int32_t)(array, index, count);
}

static void copy_bytes(const rt_array *from, int32_t from_offset, rt_array *to, int32_t to_offset, int32_t count,
                       rt_method *method)
{
    if (!try_copy_bytes(from, from_offset, to, to_offset, count))
        BY_IL(method, copy_bytes, from, from_offset, to, to_offset, count);
}

static void zero_long_memory(void *destination, uint64_t size_bytes)
{
    if (size_bytes)
        memset(destination, 0, (size_t)size_bytes);
}

static void zero_words(void *destination, uint64_t count)
{
    zero_long_memory(destination, count * sizeof(void *));
}

const native array_fast_paths[] = {
    CLASS("System.Array"),
    FAST_PATH("Copy(Array,Int32,Array,Int32,Int32)", copy_range),
    FAST_PATH("Copy(Array,Array,Int32)", copy_start),
    FAST_PATH("Clear", clear_range),

    CLASS("System.Buffer"),
    NATIVE("Memcpy(Byte*,Byte*,Int32)", move_memory),
    NATIVE("Memmove(Byte*,Byte*,UInt32)", move_memory),
    NATIVE("ZeroMemory", zero_long_memory),
    FAST_PATH("BlockCopy", copy_bytes),

    CLASS("System.SpanHelpers"),
    NATIVE("ClearWithoutReferences", zero_long_memory),
    NATIVE("ClearWithReferences", zero_words),
    END_OF_NATIVES,
};
