/* Marshal's methods for structs, and for classes with a layout: their form in C (ECMA-335 II.7.4 and II.15.5.4), and
 * copying to and from it. One walk over the fields does the measuring and all the copying. ANSI text is UTF-8. */
#include "abi/c_types.h"
#include "corlib/marshal.h"
#include "corlib/natives.h"
#include "corlib/reflection.h"
#include "vm/interop.h"

#include <stdlib.h>

typedef enum direction { MEASURE, TO_NATIVE, FROM_NATIVE, DESTROY } direction;

typedef struct native_size {
    uint32_t bytes, alignment;
} native_size;

/* A managed variable, what its `marshal` clause says, and where its native form lies. The addresses are 0 when
 * measuring, and the managed one when destroying. */
typedef struct variable {
    rt_type *type;
    uint32_t native_type, count;
    bool is_unicode;
    uintptr_t managed, in_c;
} variable;

typedef struct walk {
    direction direction;
    uint32_t depth;
    const rt_field *wanted; /* for OffsetOf */
    uint32_t wanted_offset;
} walk;

static _Noreturn void refuse(const rt_type *type)
{
    vm_throw_new("System.ArgumentException", "Type %s cannot be marshaled as an unmanaged structure.",
                 rt_type_name(type).text);
}

static native_size scalar_size(uint32_t bytes)
{
    return (native_size){bytes, bytes < sizeof(void *) ? bytes : sizeof(void *)};
}

/* A number, boolean or character, of one size in managed memory and perhaps another in C. */
static native_size visit_scalar(const walk *w, variable v)
{
    uint32_t managed_bytes = v.type->value.size_bytes, bytes = managed_bytes;
    if (v.type->kind == RT_BOOL || v.type->kind == RT_CHAR) {
        bytes = v.type->kind == RT_BOOL ? sizeof(int32_t) : 1U + v.is_unicode;
        if (v.native_type >= ABI_NATIVE_I1 && v.native_type <= ABI_NATIVE_U2)
            bytes = v.native_type <= ABI_NATIVE_U1 ? 1 : 2;
    }
    uint64_t bits = 0;
    if (w->direction == TO_NATIVE) {
        memcpy(&bits, (void *)v.managed, managed_bytes);
        memcpy((void *)v.in_c, &bits, bytes);
    } else if (w->direction == FROM_NATIVE) {
        memcpy(&bits, (void *)v.in_c, bytes);
        bits = v.type->kind == RT_BOOL ? bits != 0 : bits;
        memcpy((void *)v.managed, &bits, managed_bytes);
    }
    return scalar_size(bytes);
}

/* A string or a delegate. */
static native_size visit_pointer(const walk *w, variable v)
{
    bool is_utf16 =
        v.native_type == ABI_NATIVE_UTF16_POINTER || (v.is_unicode && v.native_type != ABI_NATIVE_UTF8_POINTER);
    void *pointer = NULL;
    if (w->direction == TO_NATIVE) {
        rt_string *string = *(rt_string **)v.managed;
        if (string && v.type->is_delegate)
            pointer = (void *)(uintptr_t)vm_function_for_delegate(&string->header);
        else if (string)
            pointer = is_utf16 ? (void *)write_utf16(string->chars, string->length) : strdup(vm_string_to_text(string));
        memcpy((void *)v.in_c, &pointer, sizeof pointer);
    } else if (w->direction != MEASURE) {
        memcpy(&pointer, (void *)v.in_c, sizeof pointer);
    }
    if (w->direction == DESTROY && !v.type->is_delegate)
        free(pointer);
    else if (w->direction == FROM_NATIVE && v.type->is_delegate)
        STORE_REFERENCE(v.managed,
                        pointer ? vm_delegate_for_function(v.type, (jit_c_function)(uintptr_t)pointer) : NULL);
    else if (w->direction == FROM_NATIVE)
        STORE_REFERENCE(v.managed, is_utf16 ? read_utf16(pointer) : vm_string_from_text(pointer));
    return scalar_size(sizeof pointer);
}

static native_size visit_inline_string(const walk *w, variable v)
{
    uint32_t unit = 1U + v.is_unicode, bytes = v.count * unit;
    if (w->direction == TO_NATIVE) {
        const rt_string *string = *(rt_string **)v.managed;
        memset((void *)v.in_c, 0, bytes);
        if (string && bytes) {
            const void *text = v.is_unicode ? (const void *)string->chars : vm_string_to_text(string);
            size_t text_bytes = v.is_unicode ? (size_t)string->length * unit : strlen(text);
            memcpy((void *)v.in_c, text, text_bytes < bytes ? text_bytes : bytes - unit);
        }
    } else if (w->direction == FROM_NATIVE) {
        void *terminated = memcpy(new_scratch(bytes + unit), (void *)v.in_c, bytes);
        STORE_REFERENCE(v.managed, v.is_unicode ? read_utf16(terminated) : vm_string_from_text(terminated));
    }
    return (native_size){bytes, unit};
}

static native_size visit(walk *w, variable v);

static native_size visit_inline_array(walk *w, variable v)
{
    variable element = {.type = v.type->element, .is_unicode = v.is_unicode};
    native_size each = visit(&(walk){.depth = w->depth}, element);
    if (w->direction == FROM_NATIVE)
        STORE_REFERENCE(v.managed, vm_new_vector_of(element.type, v.count));
    const rt_array *array = w->direction == TO_NATIVE || w->direction == FROM_NATIVE ? *(rt_array **)v.managed : NULL;
    if (array && (uint32_t)array->length < v.count)
        vm_throw_new("System.ArgumentException", "An array is shorter than the SizeConst of its field.");
    if (w->direction == TO_NATIVE && !array)
        memset((void *)v.in_c, 0, (size_t)each.bytes * v.count);
    for (uint32_t i = 0; i < v.count && (array || w->direction == DESTROY); i++) {
        element.managed = array ? (uintptr_t)vm_array_element(array, i) : 0;
        element.in_c = v.in_c + (size_t)i * each.bytes;
        visit(w, element);
    }
    return (native_size){each.bytes * v.count, each.alignment};
}

static variable variable_of(const rt_field *field)
{
    abi_marshalled value = abi_marshalled_field(field);
    return (variable){value.type, value.native_type, value.count, .is_unicode = value.is_unicode};
}

/* `managed` is a struct's value, or a class's object. */
static native_size visit_fields(walk *w, rt_type *type, uintptr_t managed, uintptr_t in_c)
{
    if (type->is_open || type->element || !(type->attributes & TYPE_ATTR_LAYOUT_MASK))
        refuse(type);
    const image *img = type->assembly->image;
    uint32_t layout = image_find(img, COLUMN_CLASS_LAYOUT_PARENT, type->token);
    uint32_t packing = image_cell(img, COLUMN_CLASS_LAYOUT_PACKING_SIZE, layout);
    native_size whole = {0, 1};
    if (!type->is_value_type && type->depth > 1)
        whole = visit_fields(w, type->parent, managed, in_c);

    uint32_t start = whole.bytes;
    for (const rt_field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->is_static)
            continue;
        variable v = variable_of(field);
        native_size size = visit(&(walk){.depth = w->depth}, v);
        uint32_t alignment = packing && packing < size.alignment ? packing : size.alignment;
        uint32_t row = image_find(img, COLUMN_FIELD_LAYOUT_FIELD, field->token);
        uint32_t offset =
            row ? start + image_cell(img, COLUMN_FIELD_LAYOUT_OFFSET, row) : (uint32_t)align_up(whole.bytes, alignment);
        v.managed = managed + field->offset;
        v.in_c = in_c + offset;
        if (w->direction != MEASURE)
            visit(w, v);
        if (field == w->wanted)
            w->wanted_offset = offset;
        whole.bytes = offset + size.bytes > whole.bytes ? offset + size.bytes : whole.bytes;
        whole.alignment = alignment > whole.alignment ? alignment : whole.alignment;
    }
    uint32_t declared_bytes = image_cell(img, COLUMN_CLASS_LAYOUT_CLASS_SIZE, layout);
    whole.bytes = declared_bytes > whole.bytes ? declared_bytes
                                               : (uint32_t)align_up(whole.bytes ? whole.bytes : 1, whole.alignment);
    return whole;
}

static native_size visit(walk *w, variable v)
{
    enum { NESTING_LIMIT = 64 };
    require(rt_load_layout(v.type));
    if (w->depth == NESTING_LIMIT)
        refuse(v.type);
    bool is_string = v.type == rt_core_type(vm_world, RT_CORE_STRING);
    if (is_string && v.native_type == ABI_NATIVE_INLINE_STRING)
        return visit_inline_string(w, v);
    if (is_string || v.type->is_delegate)
        return visit_pointer(w, v);
    bool is_inline_array = v.type->kind == RT_VECTOR && v.native_type == ABI_NATIVE_INLINE_ARRAY;
    if (!is_inline_array && v.type->kind != RT_STRUCT) {
        if (rt_is_reference(v.type) || v.type->kind == RT_VOID)
            refuse(v.type);
        return visit_scalar(w, v);
    }
    w->depth++;
    native_size size = is_inline_array ? visit_inline_array(w, v) : visit_fields(w, v.type, v.managed, v.in_c);
    w->depth--;
    return size;
}

/* `object` is a box or an instance, or null if the walk needs none. */
static uint32_t visit_object(walk *w, rt_type *type, gc_object *object, const void *memory)
{
    require(rt_load_layout(type));
    if (type->kind == RT_CLASS)
        return visit_fields(w, type, (uintptr_t)object, (uintptr_t)memory).bytes;
    return visit(w, (variable){.type = type,
                               .managed = object ? (uintptr_t)vm_box_data(object) : 0,
                               .in_c = (uintptr_t)memory})
        .bytes;
}

static rt_type *type_argument(const gc_object *object)
{
    require_argument(object, "t");
    return type_in(object);
}

static uint32_t size_of(const gc_object *type)
{
    return visit_object(&(walk){.direction = MEASURE}, type_argument(type), NULL, NULL);
}

static uintptr_t offset_of(const gc_object *type, const rt_string *name)
{
    require_argument(name, "fieldName");
    walk w = {.wanted = rt_find_field(type_argument(type), vm_string_to_text(name))};
    if (!w.wanted || w.wanted->is_static)
        throw_argument("System.ArgumentException", "fieldName",
                       "Field passed in is not a marshaled member of the type");
    visit_object(&w, type_argument(type), NULL, NULL);
    return w.wanted_offset;
}

static void read_into(const void *memory, gc_object *object)
{
    require_argument(memory, "ptr");
    require_argument(object, "structure");
    visit_object(&(walk){.direction = FROM_NATIVE}, rt_type_of(object), object, memory);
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
    visit_object(&(walk){.direction = DESTROY}, type_argument(type), NULL, memory);
}

static void write_from(gc_object *object, void *memory, bool destroys_old)
{
    require_argument(object, "structure");
    require_argument(memory, "ptr");
    if (destroys_old)
        destroy(memory, type_object(rt_type_of(object)));
    visit_object(&(walk){.direction = TO_NATIVE}, rt_type_of(object), object, memory);
}

const native native_struct_natives[] = {
    CLASS("System.Runtime.InteropServices.Marshal"),    NATIVE("SizeOf(Type)", size_of),
    NATIVE("OffsetOf(Type,String)", offset_of),         NATIVE("PtrToStructure(IntPtr,Type)", read_new),
    NATIVE("PtrToStructure(IntPtr,Object)", read_into), NATIVE("StructureToPtr(Object,IntPtr,Boolean)", write_from),
    NATIVE("DestroyStructure(IntPtr,Type)", destroy),   END_OF_NATIVES,
};
