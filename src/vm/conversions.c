#include "vm/conversions.h"

#include "vm/callbacks.h"
#include "vm/invoke.h"
#include "vm/portable.h"

#include <stdlib.h>

#define UNUSED_SITE const conversion_site *site __attribute__((unused))

/* The class library's public methods do the work that needs its private fields. A NULL type ends the list. */
static void call_named(rt_type *owner, void *self, const char *name, rt_type *const *parameters, void *const *arguments,
                       void *result)
{
    uint32_t count = 0;
    while (parameters && parameters[count])
        count++;
    rt_method *method = rt_find_overload(owner, name, parameters, count);
    if (!method)
        vm_throw_load_error();
    vm_invoke(method, self, arguments, result);
}

static void call_plain(gc_object *object, const char *name, void *result)
{
    call_named(rt_type_of(object), object, name, NULL, NULL, result);
}

static void call_with(gc_object *object, const char *name, rt_type *parameter, void *argument, void *result)
{
    call_named(rt_type_of(object), object, name, (rt_type *[]){parameter, NULL}, &argument, result);
}

const conversion conversion_address = {0};

static void *contents_of(void *object, const conversion_site *site)
{
    if (!object)
        return NULL;
    return site->type->rank ? vm_array_element(object, 0) : vm_box_data(object);
}

const conversion conversion_contents = {.to_native = contents_of};

gc_object *conversion_copy_vector(const void *native, intptr_t length, const conversion_site *site)
{
    if (!native)
        return NULL;
    rt_array *vector = vm_new_vector_of(site->type->element, length);
    memcpy(vm_array_element(vector, 0), native, (size_t)length * site->element_bytes);
    return &vector->header;
}

static void copy_vector_back(void *vector, void *native, const conversion_site *site)
{
    if (vector && site->copies_out)
        memcpy(native, vm_array_element(vector, 0), (size_t)((rt_array *)vector)->length * site->element_bytes);
}

const conversion conversion_copied_vector = {.after_callback = copy_vector_back};

/* Strings. */

static void *to_utf8(void *string, UNUSED_SITE)
{
    return vm_string_to_text(string);
}

static gc_object *taken_string(rt_string *string, void *native, const conversion_site *site)
{
    if (site->is_given_away)
        free(native);
    return (gc_object *)string;
}

static gc_object *from_utf8(void *text, const conversion_site *site)
{
    return taken_string(vm_string_from_text(text), text, site);
}

const conversion conversion_utf8 = {.to_native = to_utf8, .to_managed = from_utf8};

static void *give_utf8(void *string, UNUSED_SITE)
{
    return string ? strdup(vm_string_to_text(string)) : NULL;
}

const conversion conversion_utf8_gift = {.to_native = give_utf8, .outlives_call = true};

static void *to_utf16(void *string, UNUSED_SITE)
{
    return string ? ((rt_string *)string)->chars : NULL;
}

static gc_object *from_utf16(void *text, const conversion_site *site)
{
    const uint16_t *chars = text;
    size_t length = 0;
    while (chars && chars[length])
        length++;
    return taken_string(chars ? vm_string_from_utf16(chars, length) : NULL, text, site);
}

const conversion conversion_utf16 = {.to_native = to_utf16, .to_managed = from_utf16};

/* One block: the pointers, a NULL after them, and then the text that they point at. */
static void *to_utf8_vector(void *vector, UNUSED_SITE)
{
    if (!vector)
        return NULL;
    const rt_array *snapshot = (rt_array *)vm_clone(vector);
    size_t count = (size_t)snapshot->length;
    rt_string *const *strings = vm_array_element(snapshot, 0);
    size_t size_bytes = (count + 1) * sizeof(char *);
    for (size_t i = 0; i < count; i++)
        size_bytes += strings[i] ? (size_t)strings[i]->length * VM_UTF8_BYTES_PER_CHAR + 1 : 0;
    char **pointers = (char **)vm_new_bytes(size_bytes);
    char *next = (char *)(pointers + count + 1);
    for (size_t i = 0; i < count; i++)
        if (strings[i]) {
            pointers[i] = next;
            next = stpcpy(next, vm_string_to_text(strings[i])) + 1;
        }
    return pointers;
}

const conversion conversion_utf8_vector = {.to_native = to_utf8_vector};

/* StringBuilder. */

/* Room for its capacity in either encoding, and a terminator that C cannot rightly overwrite. */
static uint8_t *builder_buffer(gc_object *builder, rt_string **contents)
{
    int32_t capacity;
    call_plain(builder, "get_Capacity", &capacity);
    call_plain(builder, "ToString", contents);
    return vm_new_bytes(((size_t)capacity + 2) * VM_UTF8_BYTES_PER_CHAR);
}

static void refill_builder(gc_object *builder, gc_object *string)
{
    call_plain(builder, "Clear", &builder);
    call_with(builder, "Append", rt_type_of(string), &string, &builder);
}

static void *builder_to_utf8(void *builder, UNUSED_SITE)
{
    if (!builder)
        return NULL;
    rt_string *contents;
    char *text = (char *)builder_buffer(builder, &contents);
    return strcpy(text, vm_string_to_text(contents));
}

static void builder_from_utf8(void *builder, void *text, const conversion_site *site)
{
    if (builder)
        refill_builder(builder, from_utf8(text, site));
}

const conversion conversion_utf8_builder = {.to_native = builder_to_utf8, .after_call = builder_from_utf8};

static void *builder_to_utf16(void *builder, UNUSED_SITE)
{
    if (!builder)
        return NULL;
    rt_string *contents;
    uint8_t *text = builder_buffer(builder, &contents);
    return memcpy(text, contents->chars, (size_t)contents->length * sizeof *contents->chars);
}

static void builder_from_utf16(void *builder, void *text, const conversion_site *site)
{
    if (builder)
        refill_builder(builder, from_utf16(text, site));
}

const conversion conversion_utf16_builder = {.to_native = builder_to_utf16, .after_call = builder_from_utf16};

/* SafeHandle and delegates. */

static void *open_safe_handle(void *handle, UNUSED_SITE)
{
    if (!handle)
        vm_throw_new("System.ArgumentNullException", "SafeHandle cannot be null.");
    bool is_added = false, *flag = &is_added;
    void *value;
    call_with(handle, "DangerousAddRef", rt_byref_to(rt_primitive(vm_world, RT_BOOL)), &flag, NULL);
    call_plain(handle, "DangerousGetHandle", &value);
    return value;
}

static void close_safe_handle(void *handle, void *value, UNUSED_SITE)
{
    (void)value;
    call_plain(handle, "DangerousRelease", NULL);
}

static gc_object *new_safe_handle(void *value, const conversion_site *site)
{
    rt_method *constructor = rt_find_method(site->type, ".ctor", 0);
    if (!constructor || constructor->owner != site->type || site->type->is_abstract)
        vm_throw_new("System.MissingMethodException", "%s needs a constructor without parameters",
                     rt_type_name(site->type).text);
    gc_object *handle = vm_construct(constructor, NULL);
    call_with(handle, "SetHandle", rt_primitive(vm_world, RT_I), &value, NULL);
    return handle;
}

const conversion conversion_safe_handle = {
    .to_native = open_safe_handle, .to_managed = new_safe_handle, .after_call = close_safe_handle};

static void *open_handle_ref(void *reference, const conversion_site *site)
{
    void *value;
    call_named(site->type->element, reference, "get_Handle", NULL, NULL, &value);
    return value;
}

/* Being called keeps the argument alive until then. */
static void keep_alive(void *managed, void *native, UNUSED_SITE)
{
    (void)managed;
    (void)native;
}

const conversion conversion_handle_ref = {.to_native = open_handle_ref, .after_call = keep_alive};

static void *to_function(void *delegate, UNUSED_SITE)
{
    return (void *)(uintptr_t)vm_function_for_delegate(delegate);
}

static gc_object *from_function(void *function, const conversion_site *site)
{
    return function ? vm_delegate_for_function(site->type, (jit_c_function)(uintptr_t)function) : NULL;
}

const conversion conversion_function = {
    .to_native = to_function, .to_managed = from_function, .after_call = keep_alive, .outlives_call = true};

/* Structs whose form in C differs. */

static void call_marshal(const char *name, rt_type *const *parameters, void *const *arguments, void *result)
{
    call_named(vm_core_type_named("System.Runtime.InteropServices.Marshal"), NULL, name, parameters, arguments, result);
}

static void write_struct(gc_object *object, void *native)
{
    rt_type *parameters[] = {rt_core_type(vm_world, RT_CORE_OBJECT), rt_primitive(vm_world, RT_I),
                             rt_primitive(vm_world, RT_BOOL), NULL};
    call_marshal("StructureToPtr", parameters, (void *[]){&object, &native, &(bool){false}}, NULL);
}

static gc_object *read_struct(void *native, rt_type *type)
{
    gc_object *type_object = vm_type_object(type), *object;
    call_marshal("PtrToStructure", (rt_type *[]){rt_primitive(vm_world, RT_I), vm_core_type_named("System.Type"), NULL},
                 (void *[]){&native, &type_object}, &object);
    return object;
}

static void destroy_struct(void *native, rt_type *type)
{
    gc_object *type_object = vm_type_object(type);
    call_marshal("DestroyStructure",
                 (rt_type *[]){rt_primitive(vm_world, RT_I), vm_core_type_named("System.Type"), NULL},
                 (void *[]){&native, &type_object}, NULL);
}

static rt_type *struct_type(const conversion_site *site)
{
    return site->type->kind == RT_BYREF ? site->type->element : site->type;
}

static gc_object *struct_object(void *managed, const conversion_site *site)
{
    return site->type->kind == RT_BYREF ? vm_box(site->type->element, managed) : managed;
}

static void *struct_to_native(void *managed, const conversion_site *site)
{
    if (!managed)
        return NULL;
    gc_object *object = struct_object(managed, site);
    int32_t size_bytes;
    call_marshal("SizeOf", (rt_type *[]){rt_core_type(vm_world, RT_CORE_OBJECT), NULL}, (void *[]){&object},
                 &size_bytes);
    /* A struct that is passed by value is read in whole words. */
    void *native = vm_new_bytes(align_up((size_t)size_bytes, sizeof(void *)));
    if (site->copies_in)
        write_struct(object, native);
    return native;
}

/* For a byref this gives a box, to point into. */
static gc_object *struct_to_managed(void *native, const conversion_site *site)
{
    if (!native)
        return NULL;
    return site->copies_in ? read_struct(native, struct_type(site)) : vm_new(struct_type(site));
}

static void struct_from_native(void *managed, void *native, const conversion_site *site)
{
    if (!managed)
        return;
    bool is_value = site->type->kind == RT_BYREF;
    if (site->copies_out && is_value)
        vm_copy_value(struct_type(site), managed, vm_box_data(read_struct(native, struct_type(site))));
    else if (site->copies_out)
        call_marshal("PtrToStructure",
                     (rt_type *[]){rt_primitive(vm_world, RT_I), rt_core_type(vm_world, RT_CORE_OBJECT), NULL},
                     (void *[]){&native, &managed}, NULL);
    destroy_struct(native, is_value ? struct_type(site) : rt_type_of(managed));
}

static void struct_back_to_native(void *object, void *native, const conversion_site *site)
{
    if (object && site->copies_out)
        write_struct(object, native);
}

const conversion conversion_struct = {struct_to_native, struct_to_managed, struct_from_native, struct_back_to_native,
                                      false};

static void *elements_to_native(void *managed, const conversion_site *site)
{
    const rt_array *vector = managed;
    if (!vector)
        return NULL;
    uint8_t *native = vm_new_bytes((size_t)vector->length * site->element_bytes);
    for (size_t i = 0; site->copies_in && i < (size_t)vector->length; i++)
        write_struct(vm_box(site->type->element, vm_array_element(vector, i)), native + i * site->element_bytes);
    return native;
}

static void elements_from_native(void *managed, void *native, const conversion_site *site)
{
    const rt_array *vector = managed;
    rt_type *element = site->type->element;
    for (size_t i = 0; vector && i < (size_t)vector->length; i++) {
        uint8_t *in_c = (uint8_t *)native + i * site->element_bytes;
        if (site->copies_out)
            vm_copy_value(element, vm_array_element(vector, i), vm_box_data(read_struct(in_c, element)));
        destroy_struct(in_c, element);
    }
}

const conversion conversion_elements = {.to_native = elements_to_native, .after_call = elements_from_native};

/* Other byrefs. */

static void *widen_bool(void *flag, UNUSED_SITE)
{
    int32_t *wide = (int32_t *)vm_new_bytes(sizeof *wide);
    *wide = *(uint8_t *)flag != 0;
    return wide;
}

static void narrow_bool(void *flag, void *wide, UNUSED_SITE)
{
    *(bool *)flag = *(int32_t *)wide != 0;
}

const conversion conversion_bool_address = {.to_native = widen_bool, .after_call = narrow_bool};

static conversion_site pointee_site(const conversion_site *site)
{
    return (conversion_site){.type = site->type->element, .copies_in = true, .is_given_away = true};
}

static void *new_pointer_cell(void *variable, const conversion_site *site)
{
    void **cell = (void **)vm_new_bytes(sizeof *cell);
    conversion_site pointee = pointee_site(site);
    if (site->copies_in)
        *cell = site->pointee->to_native(*(gc_object **)variable, &pointee);
    return cell;
}

static void read_pointer_cell(void *variable, void *cell, const conversion_site *site)
{
    conversion_site pointee = pointee_site(site);
    if (site->copies_out)
        gc_store(variable, site->pointee->to_managed(*(void **)cell, &pointee));
}

const conversion conversion_indirect = {.to_native = new_pointer_cell, .after_call = read_pointer_cell};
