/* The layouts and flags here are those of CoreLib 10's System.Runtime.CompilerServices.MethodTable and its kin. */
#include "dotnet/core/method_tables.h"

#include "binding/values.h"
#include "dotnet/core/handles.h"
#include "dotnet/natives.h"
#include "types/units.h"

enum method_table_flag {
    /* The low half holds the size of a component instead, if there is one. */
    MT_INSTANTIATED = 0x10,
    MT_GENERIC_DEFINITION = 0x30,
    MT_HAS_DEFAULT_CONSTRUCTOR = 0x200,
    MT_BYREF_LIKE = 0x1000,

    MT_VALUE_TYPE = 0x40000,
    MT_NULLABLE = 0x50000,
    MT_ENUM = 0x60000,
    MT_PRIMITIVE = 0x70000,
    MT_ARRAY = 0x80000,
    MT_SZARRAY = 0xA0000,
    MT_INTERFACE = 0xC0000,

    MT_HAS_FINALIZER = 0x100000,
    MT_CONTAINS_REFERENCES = 0x1000000,
    MT_IS_OPEN = 0x20000000,
};
#define MT_HAS_COMPONENT_SIZE 0x80000000U

/* CoreCLR counts a word before each object, and its smallest object has room for one field. */
enum { SYNC_BLOCK_BYTES = sizeof(void *), LEAST_BASE_SIZE = 3 * sizeof(void *) };

typedef struct method_table {
    uint32_t flags, base_size;
    uint64_t unread; /* ends with the count of interfaces, which only the helpers of CoreCLR's JIT read */
    const rt_descriptor *parent;
    /* A MethodTableAuxiliaryData overlays three words that CoreLib does not read as part of the MethodTable. */
    uintptr_t auxiliary_flags;
    const uintptr_t *auxiliary_data;
    gc_object *exposed_object;
    union {
        type_handle element;
        const rt_descriptor *const *const *dictionaries; /* of a Nullable<T>; the first entry of the first is T */
    };
    uint32_t nullable_value_offset, nullable_value_bytes;
} method_table;

typedef struct type_desc {
    uint32_t unread;
    gc_object *exposed_object;
} type_desc;

_Static_assert(sizeof(method_table) <= sizeof((gc_descriptor *)0)->class_library, "the descriptor has room");

static uint32_t category_of(const rt_type *type)
{
    if (type->rank)
        return type->kind == RT_SZARRAY ? MT_SZARRAY : MT_ARRAY;
    if (!type->is_value_type)
        return type->is_interface ? MT_INTERFACE : 0;
    if (type->kind == RT_STRUCT)
        return type->is_nullable ? MT_NULLABLE : MT_VALUE_TYPE;
    return type->is_enum ? MT_ENUM : MT_PRIMITIVE;
}

static uint32_t low_flags_of(const rt_descriptor *descriptor)
{
    rt_type *type = descriptor->type;
    if (descriptor->gc.element_bytes)
        return MT_HAS_COMPONENT_SIZE | (uint16_t)descriptor->gc.element_bytes;
    uint32_t flags = type->definition ? MT_INSTANTIATED : type->argument_count ? MT_GENERIC_DEFINITION : 0;
    if (rt_is_byref_like(type))
        flags |= MT_BYREF_LIKE;
    /* CoreLib asks this only of structs. */
    if (type->kind == RT_STRUCT && find_method(type, ".ctor()"))
        flags |= MT_HAS_DEFAULT_CONSTRUCTOR;
    return flags;
}

static uint32_t base_size_of(const rt_descriptor *descriptor)
{
    uint32_t size_bytes = descriptor->gc.base_bytes + SYNC_BLOCK_BYTES;
    if (descriptor->gc.element_bytes)
        return size_bytes;
    return size_bytes < LEAST_BASE_SIZE ? LEAST_BASE_SIZE : (uint32_t)align_up(size_bytes, sizeof(void *));
}

static void describe_nullable(method_table *table, rt_type *type)
{
    typedef struct {
        const rt_descriptor *const *dictionary;
        const rt_descriptor *argument;
    } instantiation;
    instantiation *words = rt_allocate_in(vm_world, type->unit, 1, sizeof *words);
    *words = (instantiation){&words->argument, vm_descriptor(type->arguments[0])};
    table->dictionaries = &words->dictionary;
    const rt_field *value = rt_find_field(type, "value");
    table->nullable_value_offset = value->offset;
    table->nullable_value_bytes = value->type->value.size_bytes;
}

void dotnet_fill_method_table(rt_descriptor *descriptor)
{
    rt_type *type = descriptor->type;
    if (dotnet_is_type_desc(type))
        return;
    method_table *table = (method_table *)descriptor->gc.class_library;
    table->flags = category_of(type) | low_flags_of(descriptor) | (type->has_finalizer ? MT_HAS_FINALIZER : 0) |
                   (descriptor->gc.reference_count ? MT_CONTAINS_REFERENCES : 0) | (type->is_open ? MT_IS_OPEN : 0);
    table->base_size = base_size_of(descriptor);
    table->parent = type->parent ? type->parent->descriptor : NULL;
    table->auxiliary_data = &table->auxiliary_flags;
    if (type->rank)
        table->element = dotnet_handle_of_descriptor(type->element->descriptor);
    else if (type->is_nullable && type->definition)
        describe_nullable(table, type);
}

void dotnet_expose_type_object(const rt_descriptor *descriptor, gc_object *type_object)
{
    if (dotnet_is_type_desc(descriptor->type))
        ((type_desc *)descriptor->gc.class_library)->exposed_object = type_object;
    else
        ((method_table *)descriptor->gc.class_library)->exposed_object = type_object;
}

void dotnet_note_fact(rt_descriptor *descriptor, uint32_t facts)
{
    __atomic_fetch_or(&((method_table *)descriptor->gc.class_library)->auxiliary_flags, facts, __ATOMIC_RELAXED);
}

static uint32_t instance_field_bytes(const rt_descriptor *descriptor)
{
    const rt_type *type = descriptor->type;
    return type->is_value_type ? type->value.size_bytes : type->instance.size_bytes - (uint32_t)sizeof(gc_object);
}

static element_type primitive_element_type(const rt_descriptor *descriptor)
{
    return element_type_of(rt_primitive(vm_world, descriptor->type->kind));
}

static const rt_descriptor *first_argument(const rt_descriptor *descriptor)
{
    return vm_require_descriptor(descriptor->type->arguments[0]);
}

/* As a signature spells a type, but a generic instance, a string and Object go by their kind. */
static element_type signature_element_type(type_handle handle)
{
    rt_type *type = dotnet_type_in_handle(handle);
    if (type->kind == RT_CLASS)
        return ELEMENT_CLASS;
    return type->kind == RT_STRUCT || type->is_enum ? ELEMENT_VALUETYPE : element_type_of(type);
}

const native dotnet_method_table_natives[] = {
    CLASS("System.Runtime.CompilerServices.MethodTable"),
    NATIVE("GetNumInstanceFieldBytes", instance_field_bytes),
    NATIVE("GetPrimitiveCorElementType", primitive_element_type),
    NATIVE("InstantiationArg0", first_argument),

    QCALL("TypeHandle_GetCorElementType", signature_element_type),
    END_OF_NATIVES,
};
