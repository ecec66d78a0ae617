/* A type's methods, by their order in metadata and by slot, and the maps of its interfaces.
 *
 * CoreLib decides which methods and properties hide others by comparing slots. A class's slots are those of its vtable.
 * An interface has no vtable here, so its slots are counted: the virtual instance methods, and then the static ones. */
#include "dotnet/reflection/reflection.h"

static rt_method *first_method(const gc_object *object)
{
    rt_type *type = dotnet_type_in(object);
    return rt_method_count(type) ? rt_method_at(type, 0) : NULL;
}

static uint32_t index_of(const rt_method *method)
{
    if (method->token) {
        const image *img = method->owner->assembly->image;
        row_range rows = image_list(img, COLUMN_TYPE_DEF_METHODS, token_row(method->owner->token));
        return image_list_index(img, COLUMN_TYPE_DEF_METHODS, rows, token_row(method->token));
    }
    uint32_t index = 0;
    while (rt_method_at(method->owner, index) != method)
        index++;
    return index;
}

static void step_to_next_method(rt_method **method)
{
    rt_type *type = (*method)->owner;
    uint32_t next = index_of(*method) + 1;
    *method = next < rt_method_count(type) ? rt_method_at(type, next) : NULL;
}

static uint32_t count_virtuals(rt_type *interface, bool are_static)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < rt_method_count(interface); i++) {
        const rt_method *method = rt_method_at(interface, i);
        count += method->is_virtual && method->is_static == are_static;
    }
    return count;
}

static rt_method *virtual_at(rt_type *interface, bool is_static, uint32_t position)
{
    for (uint32_t i = 0; i < rt_method_count(interface); i++) {
        rt_method *method = rt_method_at(interface, i);
        if (method->is_virtual && method->is_static == is_static && position-- == 0)
            return method;
    }
    return NULL;
}

static uint32_t count_instance_slots(const gc_object *object)
{
    rt_type *type = dotnet_type_in(object);
    return type->is_interface ? count_virtuals(type, false) : type->slot_count;
}

static uint32_t count_slots(rt_type *type)
{
    return type->is_interface ? count_virtuals(type, false) + count_virtuals(type, true) : type->slot_count;
}

static rt_method *method_in_slot(const rt_descriptor *descriptor, uint32_t slot)
{
    rt_type *type = descriptor->type;
    if (slot >= count_slots(type))
        dotnet_throw_resource("System.ArgumentException", "Arg_ArgumentOutOfRangeException");
    if (!type->is_interface)
        return rt_method_in_slot(type, slot);
    uint32_t instance_count = count_virtuals(type, false);
    return slot < instance_count ? virtual_at(type, false, slot) : virtual_at(type, true, slot - instance_count);
}

/* A method that is not virtual lies past the vtable. CoreLib does not ask about the methods of an interface. */
static uint32_t slot_of(const rt_method *method)
{
    const rt_type *owner = vm_require_descriptor(method->owner)->type;
    return method->is_virtual ? method->slot : owner->slot_count;
}

static void check_implements(rt_type *type, rt_type *interface)
{
    const char *problem = type->is_interface                   ? "Argument_InterfaceMap"
                          : !interface->is_interface           ? "Arg_MustBeInterface"
                          : !rt_is_assignable(type, interface) ? "Arg_NotFoundIFace"
                                                               : NULL;
    if (problem)
        dotnet_throw_resource("System.ArgumentException", problem);
}

/* Null if the type has no implementation, or has rival ones. */
static rt_method *find_implementation(rt_type *type, UNUSED const rt_type *interface, rt_method *declared)
{
    rt_method *found = rt_find_override(type, declared);
    return found && found->is_abstract && found->owner->is_interface ? NULL : found;
}

const native dotnet_slot_natives[] = {
    CLASS("System.RuntimeTypeHandle"),
    NATIVE("GetFirstIntroducedMethod", first_method),
    NATIVE("GetNextIntroducedMethod", step_to_next_method),
    NATIVE("GetNumVirtuals", count_instance_slots),

    CLASS("System.RuntimeMethodHandle"),
    INTERNAL_CALL("GetSlot", slot_of),

    QCALL("RuntimeTypeHandle_GetNumVirtualsAndStaticVirtuals", count_slots),
    QCALL("RuntimeTypeHandle_GetMethodAt", method_in_slot),
    QCALL("RuntimeTypeHandle_VerifyInterfaceIsImplemented", check_implements),
    QCALL("RuntimeTypeHandle_GetInterfaceMethodImplementation", find_implementation),
    END_OF_NATIVES,
};
