#include "binding/marshalling.h"

#include "binding/access.h"
#include "binding/type_names.h"

#define BUILDER "System.Text.StringBuilder"
#define SAFE_HANDLE "System.Runtime.InteropServices.SafeHandle"
#define MARSHALER "System.Runtime.InteropServices.ICustomMarshaler"
#define ARRAY_WITH_OFFSET "System.Runtime.InteropServices.ArrayWithOffset"

/* StringBuilder. */

static gc_object *new_builder(void)
{
    return vm_construct(CORE_METHOD(BUILDER, ".ctor()"), NULL);
}

static int32_t builder_capacity(gc_object *builder)
{
    return CORE_FUNCTION(BUILDER, "get_Capacity", int32_t, gc_object *)(builder);
}

static rt_string *builder_text(gc_object *builder)
{
    return CORE_FUNCTION(BUILDER, "ToString()", rt_string *, gc_object *)(builder);
}

static void set_builder_text(gc_object *builder, rt_string *text)
{
    CORE_FUNCTION(BUILDER, "Clear", gc_object *, gc_object *)(builder);
    CORE_FUNCTION(BUILDER, "Append(String)", gc_object *, gc_object *, rt_string *)(builder, text);
}

/* Handles. */

static void **handle_field(gc_object *handle)
{
    const rt_field *field = vm_is_instance(handle, CORE_TYPE(SAFE_HANDLE))
                                ? CORE_FIELD(SAFE_HANDLE, "handle")
                                : CORE_FIELD("System.Runtime.InteropServices.CriticalHandle", "handle");
    return (void **)((uint8_t *)handle + field->offset);
}

static void acquire_handle(gc_object *handle)
{
    CORE_FUNCTION(SAFE_HANDLE, "DangerousAddRef", void, gc_object *, bool *)(handle, &(bool){false});
}

static void release_handle(gc_object *handle)
{
    CORE_FUNCTION(SAFE_HANDLE, "DangerousRelease", void, gc_object *)(handle);
}

static void *handle_in_reference(const void *reference)
{
    return CORE_FUNCTION("System.Runtime.InteropServices.HandleRef", "get_Handle", void *, const void *)(reference);
}

static void *address_in_array(const void *part)
{
    const rt_array *array = CORE_FUNCTION(ARRAY_WITH_OFFSET, "GetArray", rt_array *, const void *)(part);
    int32_t offset = CORE_FUNCTION(ARRAY_WITH_OFFSET, "GetOffset", int32_t, const void *)(part);
    if (!array)
        return NULL;
    const rt_type *type = rt_type_of(&array->header);
    if (!type->rank || type->element->value.reference_count || offset < 0 ||
        (uint64_t)offset > (uint64_t)array->length * type->element->value.size_bytes)
        throw_argument("System.ArgumentException", NULL,
                       "An ArrayWithOffset needs an array without references, and an offset within it.");
    return (uint8_t *)vm_array_element(array, 0) + offset;
}

/* OLE's dates and amounts. */

static double date_to_days(const void *date)
{
    double days;
    vm_invoke(CORE_METHOD("System.DateTime", "ToOADate"), (void *)date, NULL, &days);
    return days;
}

static void date_from_days(void *date, double days)
{
    vm_invoke(CORE_METHOD("System.DateTime", "FromOADate"), NULL, (void *[]){&days}, date);
}

static int64_t decimal_to_currency(const void *decimal)
{
    int64_t currency;
    vm_invoke(CORE_METHOD("System.Decimal", "ToOACurrency"), NULL, (void *[]){(void *)decimal}, &currency);
    return currency;
}

static void decimal_from_currency(void *decimal, int64_t currency)
{
    vm_invoke(CORE_METHOD("System.Decimal", "FromOACurrency"), NULL, (void *[]){&currency}, decimal);
}

static void throw_for_status(int32_t hresult)
{
    CORE_FUNCTION("System.Runtime.InteropServices.Marshal", "ThrowExceptionForHR(Int32)", void, int32_t)(hresult);
}

/* Custom marshalers. */

static rt_method *find_factory(rt_type *type)
{
    rt_type *string = rt_core_type(vm_world, RT_CORE_STRING);
    rt_method *factory = rt_find_overload(type, "GetInstance", &string, 1);
    if (!factory || !factory->is_static || factory->argument_count || type->is_open ||
        require_signature(factory)->result != CORE_TYPE(MARSHALER))
        vm_throw_new("System.ApplicationException",
                     "The custom marshaler %s lacks a method 'static ICustomMarshaler GetInstance(string)'.",
                     rt_type_name(type).text);
    return factory;
}

static gc_object *find_marshaler(rt_assembly *user, const char *class_name, const char *cookie)
{
    rt_type *type = find_type_by_name(class_name, (type_search){.assembly = user, .throws = true});
    rt_string *interned_cookie = vm_intern(vm_string_from_text(cookie));
    memo_key key = {type, (uintptr_t)interned_cookie};
    gc_object *marshaler = memo_find_object(key);
    if (marshaler)
        return marshaler;
    vm_invoke(find_factory(type), NULL, (void *[]){&interned_cookie}, &marshaler);
    if (!marshaler)
        vm_throw_new("System.ApplicationException", "GetInstance of the custom marshaler %s returned null.",
                     rt_type_name(type).text);
    return memo_add_object(key, marshaler);
}

static void call_marshaler(gc_object *marshaler, rt_method *declared, void *argument, void *result)
{
    rt_method *method = vm_find_override(marshaler, declared);
    vm_invoke(method, method->owner->is_value_type ? vm_box_data(marshaler) : marshaler, (void *[]){&argument}, result);
}

static void *custom_to_native(gc_object *marshaler, gc_object *managed)
{
    void *pointer;
    call_marshaler(marshaler, CORE_METHOD(MARSHALER, "MarshalManagedToNative"), managed, &pointer);
    return pointer;
}

static gc_object *custom_to_managed(gc_object *marshaler, void *pointer)
{
    gc_object *managed = NULL;
    call_marshaler(marshaler, CORE_METHOD(MARSHALER, "MarshalNativeToManaged"), pointer, &managed);
    return managed;
}

static void clean_up_native(gc_object *marshaler, void *pointer)
{
    call_marshaler(marshaler, CORE_METHOD(MARSHALER, "CleanUpNativeData"), pointer, NULL);
}

static void clean_up_managed(gc_object *marshaler, gc_object *managed)
{
    call_marshaler(marshaler, CORE_METHOD(MARSHALER, "CleanUpManagedData"), managed, NULL);
}

static marshal_library library = {
    .new_builder = new_builder,
    .builder_capacity = builder_capacity,
    .builder_text = builder_text,
    .set_builder_text = set_builder_text,
    .handle_field = handle_field,
    .acquire_handle = acquire_handle,
    .release_handle = release_handle,
    .handle_in_reference = handle_in_reference,
    .address_in_array = address_in_array,
    .date_to_days = date_to_days,
    .date_from_days = date_from_days,
    .decimal_to_currency = decimal_to_currency,
    .decimal_from_currency = decimal_from_currency,
    .throw_for_status = throw_for_status,
    .find_marshaler = find_marshaler,
    .custom_to_native = custom_to_native,
    .custom_to_managed = custom_to_managed,
    .clean_up_native = clean_up_native,
    .clean_up_managed = clean_up_managed,
};

const marshal_library *marshalling_with(const marshal_policy *policy)
{
    library.policy = *policy;
    return &library;
}
