/* The public functions for types and values. */
#include "base/enums.h"
#include "flow/stack.h"
#include "ilk/hooks.h"
#include "probe/values.h"
#include "types/members.h"
#include "vm/objects.h"
#include "vm/threads.h"
#include "vm/vm.h"

#include <stdio.h>

/* The public kinds up to that of a struct are in the order of rt_kind. */
ASSERT_CONSECUTIVE(ILK_BOOL, ILK_CHAR, ILK_INT8, ILK_UINT8, ILK_INT16, ILK_UINT16, ILK_INT32, ILK_UINT32, ILK_INT64,
                   ILK_UINT64, ILK_FLOAT32, ILK_FLOAT64, ILK_NATIVE_INT, ILK_NATIVE_UINT, ILK_STRUCT);
_Static_assert((int)ILK_STRUCT == (int)RT_STRUCT, "the two enums must have the same values");

ilk_kind ilk_type_kind(const ilk_type *type)
{
    return type->kind <= RT_STRUCT ? (ilk_kind)type->kind : rt_is_reference(type) ? ILK_OBJECT : ILK_POINTER;
}

const ilk_type *ilk_type_generic_argument(const ilk_type *type, uint32_t index)
{
    return index < type->argument_count ? type->arguments[index] : NULL;
}

const ilk_type *ilk_object_type(const ilk_object *object)
{
    if (!object)
        return NULL;
    VM_ENTRY_SCOPE();
    return rt_type_of(object);
}

void *ilk_field(const ilk_type *type, void *self, const char *name)
{
    const rt_field *field = type && self ? rt_find_field((rt_type *)type, name) : NULL;
    if (!field || field->is_static)
        return NULL;
    if (gc_is_in_foreign_code() && !type->is_value_type) {
        VM_ENTRY_SCOPE();
        gc_lend_with_referents(self);
    }
    return (uint8_t *)self + field->offset;
}

void ilk_store_object(ilk_object **slot, ilk_object *object)
{
    VM_ENTRY_SCOPE();
    gc_store(slot, object);
}

/* Copies the printed text to the caller's array, frees the buffer, and returns the text's full length. */
static size_t hand_over(buffer *printed, char *text, size_t size_bytes)
{
    size_t length = printed->size;
    (void)snprintf(text, size_bytes, "%s", buffer_text(printed));
    buffer_free(printed);
    return length;
}

size_t ilk_print_type(char *text, size_t size_bytes, const ilk_type *type)
{
    buffer printed = {0};
    flow_print_type(&printed, type);
    return hand_over(&printed, text, size_bytes);
}

size_t ilk_print_string(char *text, size_t size_bytes, const ilk_object *string)
{
    buffer printed = {0};
    if (ilk_object_type(string) == rt_core_type(vm_world, RT_CORE_STRING))
        vm_print_string(&printed, (const rt_string *)string);
    return hand_over(&printed, text, size_bytes);
}

size_t ilk_print_value(char *text, size_t size_bytes, const ilk_type *type, const void *value)
{
    buffer printed = {0};
    if (type && value) {
        VM_ENTRY_SCOPE();
        probe_print_value(probe_brief_printer(&printed, NULL), type, value);
    }
    return hand_over(&printed, text, size_bytes);
}
