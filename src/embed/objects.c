/* Handles, text and arrays for the host. */
#include "binding/access.h"
#include "embed/guest.h"

ilk_handle ilk_hold(ilk_object *object)
{
    if (!object || !session_is_open())
        return (ilk_handle){0};
    VM_ENTRY_SCOPE();
    return (ilk_handle){gc_handle_new(object, GC_STRONG)};
}

ilk_object *ilk_held(ilk_handle handle)
{
    if (!session_is_open())
        return NULL;
    VM_ENTRY_SCOPE();
    gc_object *object = gc_handle_target(handle.number);
    gc_lend(object);
    return object;
}

void ilk_release(ilk_handle *handle)
{
    if (handle->number && session_is_open())
        gc_handle_free(handle->number);
    handle->number = 0;
}

bool ilk_is_instance(const ilk_object *object, const ilk_type *type)
{
    return object && type && rt_is_assignable((rt_type *)ilk_object_type(object), (rt_type *)type);
}

typedef struct text_request {
    gc_object *object;
    const char *text;
} text_request;

static void make_string(void *context)
{
    text_request *request = context;
    request->object = (gc_object *)vm_string_from_text(request->text);
}

ilk_object *ilk_new_string(const char *utf8)
{
    text_request request = {.text = utf8};
    return embed_try(make_string, &request, &request.object) ? request.object : NULL;
}

static void make_text(void *context)
{
    text_request *request = context;
    gc_object *string = request->object;
    if (rt_type_of(string) != rt_core_type(vm_world, RT_CORE_STRING))
        string = call_getter(string, CORE_METHOD("System.Object", "ToString"));
    request->text = vm_string_to_text((const rt_string *)string);
}

const char *ilk_text(ilk_object *object)
{
    text_request request = {.object = object};
    return object && embed_try(make_text, &request, &request.text) ? request.text : NULL;
}

typedef struct array_request {
    rt_type *element;
    size_t length;
    const void *items;
    rt_array *array;
} array_request;

static void make_array(void *context)
{
    array_request *request = context;
    rt_type *element = request->element;
    require_argument(element, "element");
    if (element->is_open || element->kind == RT_VOID || element->kind == RT_BYREF || rt_is_byref_like(element))
        vm_throw_new("System.ArgumentException", "there are no arrays of %s", rt_type_name(element).text);
    if (request->length > INT32_MAX)
        vm_throw_out_of_memory();
    request->array = vm_new_szarray_of(element, (intptr_t)request->length);
    if (!request->items)
        return;

    gc_object *const *references = request->items;
    for (size_t i = 0; rt_is_reference(element) && i < request->length; i++)
        if (references[i] && !vm_is_instance(references[i], element))
            vm_throw_default("System.ArrayTypeMismatchException");
    size_t size_bytes = request->length * element->value.size_bytes;
    if (element->value.reference_count)
        gc_move_references(request->array->data, request->items, size_bytes);
    else
        memcpy(request->array->data, request->items, size_bytes);
}

ilk_object *ilk_new_array(const ilk_type *element, size_t length, const void *items)
{
    array_request request = {.element = (rt_type *)element, .length = length, .items = items};
    return embed_try(make_array, &request, &request.array) ? &request.array->header : NULL;
}

static bool is_array(const gc_object *object)
{
    return object && ilk_object_type(object)->rank;
}

size_t ilk_array_length(const ilk_object *array)
{
    return is_array(array) ? (size_t)((const rt_array *)array)->length : 0;
}

void *ilk_array_items(ilk_object *array)
{
    if (!is_array(array))
        return NULL;
    VM_ENTRY_SCOPE();
    gc_lend_with_referents(array);
    return vm_array_element((const rt_array *)array, 0);
}
