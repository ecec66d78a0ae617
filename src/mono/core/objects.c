/* Object, ValueType, RuntimeHelpers, typed references, and the generic helpers that the JIT expands. */
#include "base/hash.h"
#include "binding/values.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"
#include "vm/monitor.h"
#include "vm/polls.h"

#include <math.h>
#include <pthread.h>

static gc_object *get_type(const gc_object *object)
{
    const rt_descriptor *descriptor = rt_descriptor_of(object);
    return descriptor->type_object ? descriptor->type_object : vm_type_object(descriptor->type);
}

/* Default equality and hashing of structs, field by field. */

static bool objects_are_equal(gc_object *a, gc_object *b)
{
    if (a == b || !a || !b)
        return a == b;
    rt_method *equals = vm_find_override(a, CORE_METHOD("System.Object", "Equals(Object)"));
    return ((bool (*)(gc_object *, gc_object *))vm_unboxing_stub(equals))(a, b);
}

static bool numbers_are_equal(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool fields_are_equal(rt_type *type, const void *a, const void *b)
{
    if (type->kind == RT_R4)
        return numbers_are_equal(*(const float *)a, *(const float *)b);
    if (type->kind == RT_R8)
        return numbers_are_equal(*(const double *)a, *(const double *)b);
    if (type->kind == RT_STRUCT || rt_is_reference(type))
        return objects_are_equal(vm_box(type, a), vm_box(type, b));
    return is_primitive(type) ? load_integer(type, a) == load_integer(type, b) : *(void *const *)a == *(void *const *)b;
}

static bool values_are_equal(gc_object *a, gc_object *b)
{
    if (!a || !b || a->descriptor != b->descriptor)
        return a == b;
    const rt_type *type = rt_type_of(a);
    const uint8_t *first = vm_box_data(a), *second = vm_box_data(b);
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++)
        if (!field->is_static && !fields_are_equal(field->type, first + field->offset, second + field->offset))
            return false;
    return true;
}

/* Equal numbers hash alike: both zeroes, and every NaN. */
static uint64_t hash_number(double value)
{
    uint64_t bits = 0;
    if (value != 0 && !isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t hash_field(rt_type *type, const void *value)
{
    if (type->kind == RT_R4 || type->kind == RT_R8)
        return hash_number(type->kind == RT_R4 ? *(const float *)value : *(const double *)value);
    if (type->kind != RT_STRUCT && !rt_is_reference(type))
        return is_primitive(type) ? load_integer(type, value) : *(const uintptr_t *)value;
    gc_object *object = vm_box(type, value);
    if (!object)
        return 0;
    rt_method *get_hash_code = vm_find_override(object, CORE_METHOD("System.Object", "GetHashCode"));
    return ((uint32_t(*)(gc_object *))vm_unboxing_stub(get_hash_code))(object);
}

static uint32_t hash_value(gc_object *box)
{
    const rt_type *type = rt_type_of(box);
    const uint8_t *value = vm_box_data(box);
    uint32_t hash = type->token;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++)
        if (!field->is_static)
            hash = hash_mix(hash, hash_field(field->type, value + field->offset));
    return hash;
}

/* RuntimeHelpers. */

static void initialize_array(rt_array *array, rt_field *field)
{
    const gc_descriptor *layout = &rt_descriptor_of(&array->header)->gc;
    require(rt_load_field(field) && rt_load_layout(field->type));
    const void *data = rt_field_data(field);
    size_t size_bytes = (size_t)array->length * layout->element_bytes;
    if (layout->reference_count)
        throw_argument("System.ArgumentException", "array", "Cannot initialize array of non-primitive type");
    if (!data || size_bytes > field->type->value.size_bytes)
        throw_argument("System.ArgumentException", "field_handle", "Field not large enough to fill array");
    memcpy(vm_array_element(array, 0), data, size_bytes);
}

static gc_object *copy_if_boxed(gc_object *object)
{
    return object && rt_type_of(object)->kind == RT_STRUCT ? vm_clone(object) : object;
}

static void run_class_constructor(rt_type *type)
{
    if (!type->is_open)
        vm_initialize_type(vm_require_descriptor(type));
}

/* The runtime trusts the handles and addresses that it has put in these. */
static bool is_made_by_runtime(const rt_type *type)
{
    static const char *const names[] = {"RuntimeType", "AppDomain", "Thread", "InternalThread"};
    bool is_listed =
        strncmp(type->name, "Runtime", strlen("Runtime")) == 0 && strcmp(type->name_space, "System.Reflection") == 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is_listed |= strcmp(type->name, names[i]) == 0;
    return type->is_delegate || (is_listed && type->assembly == rt_core_assembly(vm_world));
}

static gc_object *allocate_uninitialized(gc_object *type_object)
{
    rt_type *type = type_in(type_object);
    if (type->is_abstract || type->is_open || type->element || type == rt_core_type(vm_world, RT_CORE_STRING) ||
        is_made_by_runtime(type))
        vm_throw_new("System.MemberAccessException", "Cannot create an uninitialized instance of this type.");
    return vm_new(type->is_nullable ? type->arguments[0] : type);
}

/* Typed references. */

static gc_object *typed_reference_to_object(void *reference)
{
    rt_type *layout = rt_core_type(vm_world, RT_CORE_TYPED_REFERENCE);
    return box_for_reflection(*(rt_type **)struct_field(layout, reference, "type"),
                              *(void **)struct_field(layout, reference, "Value"));
}

static void set_typed_reference(void *reference, rt_type *type, void *address)
{
    rt_type *layout = rt_core_type(vm_world, RT_CORE_TYPED_REFERENCE);
    *(rt_type **)struct_field(layout, reference, "type") = type;
    *(rt_type **)struct_field(layout, reference, "Type") = type;
    *(void **)struct_field(layout, reference, "Value") = address;
}

static void make_typed_reference(void *reference, gc_object *target, const rt_array *field_handles)
{
    uint8_t *address = rt_type_of(target)->is_value_type ? vm_box_data(target) : (uint8_t *)target;
    rt_type *type = NULL;
    for (int32_t i = 0; i < field_handles->length; i++) {
        const rt_field *field = ((rt_field *const *)field_handles->data)[i];
        address += field->offset;
        type = field->type;
    }
    set_typed_reference(reference, type, address);
}

/* Varargs. */

#define ITERATOR_FIELD(type, iterator, name) (*(type *)struct_field(CORE_TYPE("System.ArgIterator"), iterator, name))

static void start_arguments(void *iterator, rt_argument_list *list)
{
    ITERATOR_FIELD(const rt_signature *, iterator, "sig") = list->site;
    ITERATOR_FIELD(uint8_t *, iterator, "args") = list->values;
    ITERATOR_FIELD(uint32_t, iterator, "num_args") = list->site->parameter_count - list->site->fixed_count;
}

static rt_type *next_argument_type(void *iterator)
{
    const rt_signature *site = ITERATOR_FIELD(const rt_signature *, iterator, "sig");
    return site->parameters[site->fixed_count + ITERATOR_FIELD(uint32_t, iterator, "next_arg")];
}

static void take_argument(void *iterator, void *reference)
{
    rt_type *type = next_argument_type(iterator);
    set_typed_reference(reference, type, ITERATOR_FIELD(uint8_t *, iterator, "args"));
    ITERATOR_FIELD(uint8_t *, iterator, "args") += rt_argument_bytes(type);
    ITERATOR_FIELD(uint32_t, iterator, "next_arg")++;
}

const native object_natives[] = {
    CLASS("System.Object"),
    SHORTCUT("GetType", JIT_GET_TYPE, get_type),
    NATIVE("MemberwiseClone", vm_clone),
    NATIVE("InternalGetHashCode", vm_identity_hash),

    CLASS("System.ValueType"),
    NATIVE("DefaultEquals", values_are_equal),
    NATIVE("GetHashCode", hash_value),

    CLASS("System.Runtime.CompilerServices.RuntimeHelpers"),
    INTRINSIC("get_OffsetToStringData", JIT_STRING_DATA_OFFSET),
    INTRINSIC("IsReferenceOrContainsReferences", JIT_CONTAINS_REFERENCES),
    NATIVE("InitializeArray(Array,IntPtr)", initialize_array),
    INTRINSIC("InitializeArray(Array,RuntimeFieldHandle)", JIT_INITIALIZE_ARRAY),
    NATIVE("GetObjectValue", copy_if_boxed),
    NATIVE("RunClassConstructor(IntPtr)", run_class_constructor),
    NATIVE("RunModuleConstructor(IntPtr)", vm_initialize_module),
    NATIVE("SufficientExecutionStack", vm_has_sufficient_stack),

    CLASS("System.Runtime.Remoting.Activation.ActivationServices"),
    NATIVE("AllocateUninitializedClassInstance", allocate_uninitialized),

    CLASS("System.TypedReference"),
    NATIVE("InternalToObject", typed_reference_to_object),
    NATIVE("InternalMakeTypedReference", make_typed_reference),

    CLASS("System.ArgIterator"),
    NATIVE("Setup", start_arguments),
    NATIVE("IntGetNextArg", take_argument),
    NATIVE("IntGetNextArgWithType", take_argument),
    NATIVE("IntGetNextArgType", next_argument_type),

    CLASS("System.ByReference`1"),
    INTRINSIC(".ctor", JIT_WRAP_BYREF),
    INTRINSIC("get_Value", JIT_UNWRAP_BYREF),
    END_OF_NATIVES,
};
