/* Marshal's methods for structs, and for classes with a layout. They check their arguments, and leave the rest to
 * vm/marshal/structures.h. */
#include "mono/natives.h"
#include "mono/reflection/reflection.h"
#include "vm/marshal/structures.h"

static rt_type *type_argument(const gc_object *object)
{
    require_argument(object, "t");
    return type_in(object);
}

static uint32_t size_of(const gc_object *type_object)
{
    rt_type *type = type_argument(type_object);
    if (type->is_enum)
        vm_throw_new("System.ArgumentException", "Type %s cannot be marshaled as an unmanaged structure.",
                     rt_type_name(type).text);
    return type->kind == RT_VOID ? 1 : marshal_size_of(type);
}

static uintptr_t offset_of(const gc_object *type, const rt_string *name)
{
    require_argument(name, "fieldName");
    const rt_field *field = rt_find_field(type_argument(type), vm_string_to_text(name));
    if (!field || field->is_static)
        throw_argument("System.ArgumentException", "fieldName",
                       "Field passed in is not a marshaled member of the type");
    size_of(type);
    return marshal_offset_of(field);
}

static void read_into(const void *memory, gc_object *object)
{
    require_argument(memory, "ptr");
    require_argument(object, "structure");
    if (rt_type_of(object)->is_value_type)
        throw_argument("System.ArgumentException", "structure", "Destination is a boxed value type.");
    marshal_read_structure(object, memory);
}

static gc_object *read_new(const void *memory, const gc_object *type)
{
    if (!memory)
        return NULL;
    marshal_size_of(type_argument(type));
    gc_object *object = vm_new(type_in(type));
    marshal_read_structure(object, memory);
    return object;
}

static void destroy(void *memory, const gc_object *type)
{
    require_argument(memory, "ptr");
    marshal_destroy_structure(type_argument(type), memory);
}

static void write_from(gc_object *object, void *memory, bool destroys_old)
{
    require_argument(object, "structure");
    require_argument(memory, "ptr");
    if (destroys_old)
        marshal_destroy_structure(rt_type_of(object), memory);
    marshal_write_structure(object, memory);
}

const native native_struct_natives[] = {
    CLASS("System.Runtime.InteropServices.Marshal"),    NATIVE("SizeOf(Type)", size_of),
    NATIVE("OffsetOf(Type,String)", offset_of),         NATIVE("PtrToStructure(IntPtr,Type)", read_new),
    NATIVE("PtrToStructure(IntPtr,Object)", read_into), NATIVE("StructureToPtr(Object,IntPtr,Boolean)", write_from),
    NATIVE("DestroyStructure(IntPtr,Type)", destroy),   END_OF_NATIVES,
};
