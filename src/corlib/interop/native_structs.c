/* Marshal's methods for structs, and for classes with a layout: copying to and from their form in C, which
 * abi/c_types.h lays out. One walk over the fields does all the copying. ANSI text is UTF-8. */
#include "abi/c_types.h"
#include "corlib/interop/marshal.h"
#include "corlib/natives.h"
#include "corlib/reflection/reflection.h"
#include "vm/callbacks.h"

#include <stdlib.h>

typedef enum direction { TO_NATIVE, FROM_NATIVE, DESTROY } direction;

/* A managed variable, what its `marshal` clause says, and where its native form lies. The managed address means
 * nothing when destroying. */
typedef struct variable {
    abi_marshalled as;
    uint32_t native_bytes;
    uintptr_t managed, in_c;
} variable;

static _Noreturn void refuse(const rt_type *type)
{
    vm_throw_new("System.ArgumentException", "Type %s cannot be marshaled as an unmanaged structure.",
                 rt_type_name(type).text);
}

/* A number, boolean or character, of one size in managed memory and perhaps another in C. */
static void visit_scalar(direction way, variable v)
{
    uint32_t managed_bytes = v.as.type->value.size_bytes;
    uint64_t bits = 0;
    if (way == TO_NATIVE) {
        memcpy(&bits, (void *)v.managed, managed_bytes);
        bits = v.as.type->kind == RT_BOOL ? bits != 0 : bits;
        memcpy((void *)v.in_c, &bits, v.native_bytes);
    } else if (way == FROM_NATIVE) {
        memcpy(&bits, (void *)v.in_c, v.native_bytes);
        bits = v.as.type->kind == RT_BOOL ? bits != 0 : bits;
        memcpy((void *)v.managed, &bits, managed_bytes);
    }
}

/* A string or a delegate. */
static void visit_pointer(direction way, variable v)
{
    bool is_utf16 = abi_is_wide(v.as);
    void *pointer = NULL;
    if (way == TO_NATIVE) {
        rt_string *string = *(rt_string **)v.managed;
        if (string && v.as.type->is_delegate)
            pointer = (void *)(uintptr_t)vm_function_for_delegate(&string->header);
        else if (string)
            pointer = is_utf16 ? (void *)write_utf16(string->chars, string->length) : strdup(vm_string_to_text(string));
        memcpy((void *)v.in_c, &pointer, sizeof pointer);
    } else {
        memcpy(&pointer, (void *)v.in_c, sizeof pointer);
    }
    if (way == DESTROY && !v.as.type->is_delegate)
        free(pointer);
    else if (way == FROM_NATIVE && v.as.type->is_delegate)
        STORE_REFERENCE(v.managed,
                        pointer ? vm_delegate_for_function(v.as.type, (jit_c_function)(uintptr_t)pointer) : NULL);
    else if (way == FROM_NATIVE)
        STORE_REFERENCE(v.managed, is_utf16 ? read_utf16(pointer) : vm_string_from_text(pointer));
}

static void visit_inline_string(direction way, variable v)
{
    uint32_t unit = 1U + v.as.is_unicode, bytes = v.native_bytes;
    if (way == TO_NATIVE) {
        const rt_string *string = *(rt_string **)v.managed;
        memset((void *)v.in_c, 0, bytes);
        if (string && bytes) {
            const void *text = v.as.is_unicode ? (const void *)string->chars : vm_string_to_text(string);
            size_t text_bytes = v.as.is_unicode ? (size_t)string->length * unit : strlen(text);
            memcpy((void *)v.in_c, text, text_bytes < bytes ? text_bytes : bytes - unit);
        }
    } else if (way == FROM_NATIVE) {
        void *terminated = memcpy(new_scratch(bytes + unit), (void *)v.in_c, bytes);
        STORE_REFERENCE(v.managed, v.as.is_unicode ? read_utf16(terminated) : vm_string_from_text(terminated));
    }
}

static void visit(direction way, variable v);

static void visit_inline_array(direction way, variable v)
{
    variable element = {.as = abi_marshalled_element(v.as)};
    element.native_bytes = v.as.count ? v.native_bytes / v.as.count : 0;
    if (way == FROM_NATIVE)
        STORE_REFERENCE(v.managed, vm_new_vector_of(element.as.type, v.as.count));
    const rt_array *array = way == TO_NATIVE || way == FROM_NATIVE ? *(rt_array **)v.managed : NULL;
    if (array && (uint32_t)array->length < v.as.count)
        vm_throw_new("System.ArgumentException", "An array is shorter than the SizeConst of its field.");
    if (way == TO_NATIVE && !array)
        memset((void *)v.in_c, 0, v.native_bytes);
    for (uint32_t i = 0; i < v.as.count && (array || way == DESTROY); i++) {
        element.managed = array ? (uintptr_t)vm_array_element(array, i) : 0;
        element.in_c = v.in_c + (size_t)i * element.native_bytes;
        visit(way, element);
    }
}

/* `managed` is a struct's value, or a class's object. */
static void visit_fields(direction way, rt_type *type, uintptr_t managed, uintptr_t in_c)
{
    if (!type->is_value_type && type->depth > 1)
        visit_fields(way, type->parent, managed, in_c);
    for (abi_field_walk walk = abi_walk_fields(ABI_NATIVE, type); abi_next_field(&walk);)
        visit(way, (variable){abi_marshalled_field(walk.field), walk.member.size_bytes, managed + walk.field->offset,
                              in_c + walk.offset});
}

/* The variable is known to have a form in C. */
static void visit(direction way, variable v)
{
    rt_type *type = v.as.type;
    if (type->kind == RT_STRUCT)
        visit_fields(way, type, v.managed, v.in_c);
    else if (type->kind == RT_VECTOR)
        visit_inline_array(way, v);
    else if (type->kind != RT_CLASS)
        visit_scalar(way, v);
    else if (v.as.native_type == ABI_NATIVE_INLINE_STRING)
        visit_inline_string(way, v);
    else
        visit_pointer(way, v);
}

static uint32_t native_bytes_of(rt_type *type)
{
    require(rt_load_layout(type));
    if (type->kind != RT_STRUCT && !rt_is_reference(type)) {
        abi_c_type scalar;
        if (!abi_c_type_marshalled(ABI_NATIVE, (abi_marshalled){.type = type}, &scalar) || !scalar.size_bytes)
            refuse(type);
        return scalar.size_bytes;
    }
    abi_field_walk walk = abi_walk_fields(ABI_NATIVE, type);
    while (abi_next_field(&walk))
        continue;
    if (walk.has_failed)
        refuse(type);
    return walk.whole.size_bytes;
}

/* `object` is a box or an instance, or null when destroying. */
static void visit_object(direction way, rt_type *type, gc_object *object, const void *memory)
{
    uint32_t native_bytes = native_bytes_of(type);
    if (type->kind == RT_CLASS)
        visit_fields(way, type, (uintptr_t)object, (uintptr_t)memory);
    else
        visit(way,
              (variable){{.type = type}, native_bytes, object ? (uintptr_t)vm_box_data(object) : 0, (uintptr_t)memory});
}

static rt_type *type_argument(const gc_object *object)
{
    require_argument(object, "t");
    return type_in(object);
}

static uint32_t size_of(const gc_object *type)
{
    return native_bytes_of(type_argument(type));
}

static uintptr_t offset_of(const gc_object *type, const rt_string *name)
{
    require_argument(name, "fieldName");
    const rt_field *wanted = rt_find_field(type_argument(type), vm_string_to_text(name));
    if (!wanted || wanted->is_static)
        throw_argument("System.ArgumentException", "fieldName",
                       "Field passed in is not a marshaled member of the type");
    size_of(type);
    abi_field_walk walk = abi_walk_fields(ABI_NATIVE, wanted->owner);
    while (abi_next_field(&walk) && walk.field != wanted)
        continue;
    return walk.offset;
}

static void read_into(const void *memory, gc_object *object)
{
    require_argument(memory, "ptr");
    require_argument(object, "structure");
    visit_object(FROM_NATIVE, rt_type_of(object), object, memory);
}

static gc_object *read_new(const void *memory, const gc_object *type)
{
    if (!memory)
        return NULL;
    size_of(type);
    gc_object *object = vm_new(type_in(type));
    read_into(memory, object);
    return object;
}

static void destroy(const void *memory, const gc_object *type)
{
    require_argument(memory, "ptr");
    visit_object(DESTROY, type_argument(type), NULL, memory);
}

static void write_from(gc_object *object, void *memory, bool destroys_old)
{
    require_argument(object, "structure");
    require_argument(memory, "ptr");
    if (destroys_old)
        destroy(memory, type_object(rt_type_of(object)));
    visit_object(TO_NATIVE, rt_type_of(object), object, memory);
}

const native native_struct_natives[] = {
    CLASS("System.Runtime.InteropServices.Marshal"),    NATIVE("SizeOf(Type)", size_of),
    NATIVE("OffsetOf(Type,String)", offset_of),         NATIVE("PtrToStructure(IntPtr,Type)", read_new),
    NATIVE("PtrToStructure(IntPtr,Object)", read_into), NATIVE("StructureToPtr(Object,IntPtr,Boolean)", write_from),
    NATIVE("DestroyStructure(IntPtr,Type)", destroy),   END_OF_NATIVES,
};
