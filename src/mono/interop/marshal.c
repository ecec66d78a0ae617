/* System.Runtime.InteropServices.Marshal: native memory, arrays and strings. */
#include "mono/natives.h"
#include "mono/reflection/reflection.h"
#include "vm/callbacks.h"
#include "vm/interop.h"
#include "vm/marshal/bstr.h"

#include <stdlib.h>

static void *reallocate(void *block, intptr_t size_bytes)
{
    void *moved = size_bytes >= 0 ? realloc(block, size_bytes ? (size_t)size_bytes : 1) : NULL;
    if (!moved)
        vm_throw_out_of_memory();
    return moved;
}

static void *allocate(intptr_t size_bytes)
{
    return reallocate(NULL, size_bytes);
}

static void *reallocate_small(void *block, int32_t size_bytes)
{
    return reallocate(block, size_bytes);
}

static void *allocate_small(int32_t size_bytes)
{
    return allocate(size_bytes);
}

static void release(void *block)
{
    free(block);
}

/* Arrays. */

static void *element_address(const rt_array *array, int32_t index)
{
    require_argument(array, "arr");
    return vm_array_element(array, (size_t)index);
}

static size_t range_bytes(const rt_array *array, int32_t start, int32_t count, const void *native_memory)
{
    require_argument(array, "array");
    require_argument(native_memory, "ptr");
    if ((start | count) < 0 || count > array->length - start)
        throw_argument("System.ArgumentOutOfRangeException", "length", NULL);
    return (size_t)count * rt_descriptor_of(&array->header)->gc.element_bytes;
}

static void copy_to_native(const rt_array *source, int32_t start, void *destination, int32_t count)
{
    size_t size_bytes = range_bytes(source, start, count, destination);
    memmove(destination, element_address(source, start), size_bytes);
}

static void copy_from_native(const void *source, int32_t start, rt_array *destination, int32_t count)
{
    size_t size_bytes = range_bytes(destination, start, count, source);
    memmove(element_address(destination, start), source, size_bytes);
}

/* Strings. ANSI means UTF-8. */

static void check_counted(const void *text, int32_t length)
{
    require_argument(text, "ptr");
    if (length < 0)
        throw_argument("System.ArgumentException", "len", NULL);
}

static rt_string *read_counted_utf8(const char *text, int32_t length)
{
    check_counted(text, length);
    return vm_string_from_utf8(text, (size_t)length);
}

static rt_string *read_counted_utf16(const uint16_t *chars, int32_t length)
{
    check_counted(chars, length);
    return vm_string_from_utf16(chars, (size_t)length);
}

static rt_string *read_utf16(const uint16_t *chars)
{
    return chars ? vm_string_from_utf16(chars, (size_t)length_of_utf16(chars)) : NULL;
}

static char *write_utf8(const uint16_t *chars, int32_t length)
{
    return chars ? strdup(text_of_counted_utf16(chars, length)) : NULL;
}

static char *write_string_as_utf8(const rt_string *string)
{
    return string ? strdup(vm_string_to_text(string)) : NULL;
}

static uint16_t *write_utf16(const uint16_t *chars, int32_t length)
{
    if (!chars)
        return NULL;
    uint16_t *copy = memcpy(allocate(((intptr_t)length + 1) * 2), chars, (size_t)length * sizeof *chars);
    copy[length] = 0;
    return copy;
}

static uint16_t *write_bstr(const uint16_t *chars, int32_t length)
{
    return chars ? marshal_new_bstr(chars, (size_t)length * sizeof *chars) : NULL;
}

/* A BSTR follows its size in bytes. */
static rt_string *read_bstr(const uint16_t *chars)
{
    return chars ? vm_string_from_utf16(chars, ((const uint32_t *)chars)[-1] / 2) : NULL;
}

static gc_object *delegate_for_function(jit_c_function function, const gc_object *type_object)
{
    return vm_delegate_for_function(type_in(type_object), function);
}

static void prelink(const gc_object *method)
{
    vm_prelink(method_in(method));
}

static void prelink_all(const gc_object *type_object)
{
    rt_type *type = type_in(type_object);
    for (uint32_t i = 0; i < rt_method_count(type); i++)
        vm_prelink(rt_method_at(type, i));
}

const native marshal_natives[] = {
    CLASS("System.Runtime.InteropServices.Marshal"),
    NATIVE("Prelink", prelink),
    NATIVE("PrelinkAll", prelink_all),
    NATIVE("AllocHGlobal(IntPtr)", allocate),
    NATIVE("ReAllocHGlobal", reallocate),
    NATIVE("FreeHGlobal", release),
    NATIVE("AllocCoTaskMem", allocate_small),
    NATIVE("AllocCoTaskMemSize", allocate),
    NATIVE("ReAllocCoTaskMem", reallocate_small),
    NATIVE("FreeCoTaskMem", release),
    NATIVE("UnsafeAddrOfPinnedArrayElement(Array,Int32)", element_address),
    NATIVE("copy_to_unmanaged_fixed", copy_to_native),
    NATIVE("copy_from_unmanaged_fixed", copy_from_native),
    NATIVE("PtrToStringAnsi(IntPtr)", vm_string_from_text),
    NATIVE("PtrToStringAnsi(IntPtr,Int32)", read_counted_utf8),
    NATIVE("PtrToStringUni(IntPtr)", read_utf16),
    NATIVE("PtrToStringUni(IntPtr,Int32)", read_counted_utf16),
    NATIVE("PtrToStringBSTR", read_bstr),
    NATIVE("StringToHGlobalAnsi(Char*,Int32)", write_utf8),
    NATIVE("StringToHGlobalUni(Char*,Int32)", write_utf16),
    NATIVE("BufferToBSTR", write_bstr),
    NATIVE("FreeBSTR", marshal_free_bstr),
    NATIVE("GetLastWin32Error", vm_last_native_error),
    NATIVE("SetLastWin32Error", vm_set_last_native_error),
    NATIVE("GetDelegateForFunctionPointerInternal", delegate_for_function),
    NATIVE("GetFunctionPointerForDelegateInternal", vm_function_for_delegate),
    NATIVE("IsComObject", always_false),

    CLASS("Mono.SafeStringMarshal"),
    NATIVE("StringToUtf8", write_string_as_utf8),
    NATIVE("GFree", release),
    END_OF_NATIVES,
};
