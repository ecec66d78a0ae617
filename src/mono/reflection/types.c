/* Type, RuntimeType and RuntimeTypeHandle: what a type is, and making others from it. */
#include "binding/values.h"
#include "mono/memo_details.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"
#include "types/units.h"

static rt_type *with_parent(rt_type *type)
{
    require(rt_load_parent(type));
    return type;
}

static uint32_t get_attributes(const gc_object *self)
{
    const rt_type *type = type_in(self);
    if (type->kind == RT_SZARRAY || type->kind == RT_ARRAY) {
        while (type->element)
            type = type->element;
        bool is_public =
            !type->token || type->parameter || (type->attributes & TYPE_ATTR_VISIBILITY_MASK) == TYPE_ATTR_PUBLIC;
        return (is_public ? TYPE_ATTR_PUBLIC : 0) | TYPE_ATTR_SEALED | TYPE_ATTR_SERIALIZABLE;
    }
    if (type->element || type->signature)
        return TYPE_ATTR_NOT_PUBLIC;
    return type->parameter ? TYPE_ATTR_PUBLIC : type->attributes;
}

static md_token get_token(const gc_object *self)
{
    const rt_type *type = type_in(self);
    return type->element ? token_make(TABLE_TYPE_DEF, 0) : type->token;
}

static uint8_t get_element_kind(const gc_object *self)
{
    return element_type_of(type_in(self));
}

static int32_t get_type_code(const gc_object *self)
{
    enum { CODE_OBJECT = 1, CODE_DB_NULL, CODE_BOOLEAN, CODE_DECIMAL = 15, CODE_DATE_TIME, CODE_STRING = 18 };
    const rt_type *type = type_in(self);
    /* TypeCode lists the primitives in the order of rt_kind. */
    if (type->kind >= RT_BOOL && type->kind <= RT_R8)
        return CODE_BOOLEAN + (int32_t)(type->kind - RT_BOOL);
    if (type == rt_core_type(vm_world, RT_CORE_STRING))
        return CODE_STRING;
    if (type->assembly != rt_core_assembly(vm_world))
        return CODE_OBJECT;
    if (type == CORE_TYPE("System.Decimal"))
        return CODE_DECIMAL;
    if (type == CORE_TYPE("System.DateTime"))
        return CODE_DATE_TIME;
    return type == CORE_TYPE("System.DBNull") ? CODE_DB_NULL : CODE_OBJECT;
}

static bool is_byref_like(const gc_object *self)
{
    return rt_is_byref_like(type_in(self));
}

static bool has_references(const gc_object *self)
{
    rt_type *type = type_in(self);
    require(rt_load_layout(type));
    return type->instance.reference_count > 0;
}

static gc_object *get_assembly(const gc_object *self)
{
    return assembly_object(type_in(self)->assembly);
}

static gc_object *get_module(const gc_object *self)
{
    return module_object(type_in(self)->assembly);
}

static gc_object *get_base_type(const gc_object *self)
{
    return type_object(with_parent(type_in(self))->parent);
}

static gc_object *get_declaring_type(const gc_object *self)
{
    const rt_type *type = type_in(self);
    if (type->parameter)
        return type_object(type->parameter->owner.type);
    const gc_object *builder = memo_find_object((memo_key){type->definition ? type->definition : type, MEMO_BUILDER});
    gc_object *outer_builder = builder ? FIELD(gc_object *, builder, "nesting_type") : NULL;
    if (outer_builder && FIELD(gc_object *, outer_builder, "created"))
        return FIELD(gc_object *, outer_builder, "created");
    return type->element || type->signature ? NULL : type_object(rt_enclosing_type(type));
}

static gc_object *get_declaring_method(const gc_object *self)
{
    const rt_type *type = type_in(self);
    if (!type->parameter)
        vm_throw_new("System.InvalidOperationException", "DeclaringMethod can only be used on generic arguments");
    return method_object(type->parameter->owner.method, NULL);
}

static rt_array *get_interfaces(const gc_object *self)
{
    rt_type *type = type_in(self);
    const rt_type_list *all =
        VM_LOADED(type->parameter ? rt_constraints(type, type->parameter->owner) : rt_interfaces(type));
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++)
        count += all->items[i]->is_interface;
    rt_array *interfaces = vm_new_szarray_of(CORE_TYPE("System.Type"), count);
    for (uint32_t i = 0, at = 0; i < all->count; i++)
        if (all->items[i]->is_interface)
            set_element(interfaces, at++, type_object(all->items[i]));
    return interfaces;
}

/* Leaves both szarrays null if the type lacks the interface. */
static void get_interface_map(const gc_object *self, const gc_object *interface_object, rt_array **targets_out,
                              rt_array **methods_out)
{
    rt_type *type = type_in(self), *interface = type_in(interface_object);
    if (!rt_is_assignable(type, interface))
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < rt_method_count(interface); i++)
        count += rt_method_at(interface, i)->is_virtual;
    rt_array *targets = vm_new_szarray_of(CORE_TYPE("System.Reflection.MethodInfo"), count);
    rt_array *methods = vm_new_szarray_of(CORE_TYPE("System.Reflection.MethodInfo"), count);
    for (uint32_t i = 0, at = 0; at < count; i++) {
        rt_method *method = rt_method_at(interface, i);
        if (method->is_virtual) {
            set_element(methods, at, method_object(method, NULL));
            set_element(targets, at++, method_object(rt_find_override(type, method), type));
        }
    }
    STORE_REFERENCE(targets_out, targets);
    STORE_REFERENCE(methods_out, methods);
}

static void get_packing(const gc_object *self, uint32_t *packing, uint32_t *size_bytes)
{
    const rt_type *type = type_in(self);
    const image *img = type->assembly->image;
    uint32_t row = image_find(img, COLUMN_CLASS_LAYOUT_PARENT, type->token);
    *packing = image_cell(img, COLUMN_CLASS_LAYOUT_PACKING_SIZE, row);
    *size_bytes = image_cell(img, COLUMN_CLASS_LAYOUT_CLASS_SIZE, row);
}

/* Relations. */

static bool is_assignable_from(const gc_object *to_object, const gc_object *from_object)
{
    rt_type *to = type_in(to_object), *from = type_in(from_object);
    return vm_is_assignable(vm_require_descriptor(from), vm_require_descriptor(to));
}

static bool is_instance(const gc_object *self, const gc_object *object)
{
    rt_type *type = type_in(self);
    return vm_is_instance(object, type->is_nullable ? type->arguments[0] : type);
}

static bool is_subclass(rt_type *type, rt_type *ancestor)
{
    if (type == ancestor || type->kind == RT_BYREF)
        return false;
    if (ancestor == rt_core_type(vm_world, RT_CORE_OBJECT))
        return true;
    if (type->parameter)
        return !ancestor->is_interface && rt_is_assignable(type, ancestor);
    return rt_inherits(type, ancestor);
}

/* Arrays, pointers and byrefs. */

static gc_object *get_element_type(const gc_object *self)
{
    return type_object(type_in(self)->element);
}

static uint32_t get_rank(const gc_object *self)
{
    const rt_type *type = type_in(self);
    if (type->kind != RT_SZARRAY && type->kind != RT_ARRAY)
        throw_argument("System.ArgumentException", "type", "Type must be an array type");
    return type->kind == RT_SZARRAY ? 1 : type->rank;
}

static rt_type *as_element(const gc_object *self)
{
    rt_type *type = type_in(self);
    if (type->kind == RT_BYREF)
        vm_throw_new("System.TypeLoadException", "A managed pointer cannot be the element of another type.");
    return type;
}

/* A rank of 0 asks for an szarray. */
static gc_object *make_array_type(const gc_object *self, uint32_t rank)
{
    return type_object(require_type(rank ? rt_array_of(as_element(self), rank) : rt_szarray_of(as_element(self))));
}

static gc_object *make_byref_type(const gc_object *self)
{
    return type_object(require_type(rt_byref_to(as_element(self))));
}

static gc_object *make_pointer_type(const gc_object *self)
{
    return type_object(require_type(rt_pointer_to(as_element(self))));
}

/* Generics. */

static bool is_generic(const gc_object *self)
{
    return type_in(self)->argument_count > 0;
}

static bool is_generic_definition(const gc_object *self)
{
    return is_generic(self) && !type_in(self)->definition;
}

static bool is_generic_parameter(const gc_object *self)
{
    return type_in(self)->parameter != NULL;
}

static bool is_open(const gc_object *self)
{
    return type_in(self)->is_open;
}

static gc_object *get_generic_definition(const gc_object *self)
{
    return is_generic(self) ? type_object(rt_definition_of(type_in(self))) : NULL;
}

static rt_array *get_generic_arguments(const gc_object *self, bool as_runtime_types)
{
    const rt_type *type = type_in(self);
    rt_array *arguments =
        vm_new_szarray_of(as_runtime_types ? rt_type_of(self) : CORE_TYPE("System.Type"), type->argument_count);
    for (uint32_t i = 0; i < type->argument_count; i++)
        set_element(arguments, i, type_object(type->arguments[i]));
    return arguments;
}

static int32_t get_parameter_position(const gc_object *self)
{
    const rt_parameter *parameter = type_in(self)->parameter;
    return parameter ? (int32_t)parameter->position : -1;
}

/* RuntimeStructs.GenericParamInfo. */
typedef struct generic_parameter_info {
    rt_type *type;
    const char *name;
    uint16_t attributes;
    md_token token;
    rt_type **constraints; /* ends with NULL */
} generic_parameter_info;

static const generic_parameter_info *get_parameter_info(const gc_object *self)
{
    rt_type *type = type_in(self);
    memo_key key = {type, MEMO_GENERIC_PARAMETER};
    if (!memo_find(key)) {
        const rt_type_list *constraints = rt_constraints(type, type->parameter->owner);
        require(constraints);
        generic_parameter_info *info = rt_allocate_in(vm_world, type->unit, 1, sizeof *info);
        *info =
            (generic_parameter_info){type, type->name, type->parameter->attributes, type->token,
                                     rt_allocate_in(vm_world, type->unit, constraints->count + 1, sizeof(rt_type *))};
        for (uint32_t i = 0; i < constraints->count; i++)
            info->constraints[i] = constraints->items[i];
        memo_add(key, (uintptr_t)info);
    }
    return (const generic_parameter_info *)memo_find(key);
}

static rt_type *same_handle(rt_type *type)
{
    return type;
}

static gc_object *make_generic_type(const gc_object *definition, const rt_array *arguments)
{
    rt_type *instance = rt_instantiate_type(type_in(definition), types_in(arguments));
    if (!instance || (!instance->is_open && !rt_check_type_constraints(instance)))
        throw_argument("System.ArgumentException", "typeArguments", rt_last_error().message);
    return type_object(instance);
}

static gc_object *create_default_value(const gc_object *self)
{
    rt_type *type = type_in(self);
    return type->is_nullable ? NULL : vm_new(type);
}

/* How the default comparers are made; done here, it compiles none of reflection. */
static gc_object *create_generic_instance(const gc_object *definition, const gc_object *argument)
{
    rt_type *instance = require_type(rt_instantiate_type(type_in(definition), (rt_type *[]){type_in(argument)}));
    return vm_construct(require_method(instance, ".ctor()"), NULL);
}

const native type_natives[] = {
    CLASS("System.Type"),
    SHORTCUT("GetTypeFromHandle", JIT_TYPE_FROM_HANDLE, type_object),
    INTRINSIC("op_Equality", JIT_SAME_REFERENCE),
    INTRINSIC("op_Inequality", JIT_OTHER_REFERENCE),
    INTRINSIC("get_IsValueType", JIT_IS_VALUE_TYPE),
    NATIVE("internal_from_handle", type_object),

    CLASS("System.RuntimeType"),
    INTRINSIC("op_Equality", JIT_SAME_REFERENCE),
    INTRINSIC("op_Inequality", JIT_OTHER_REFERENCE),
    NATIVE("get_ContainsGenericParameters", is_open),
    NATIVE("get_DeclaringType", get_declaring_type),
    NATIVE("get_DeclaringMethod", get_declaring_method),
    NATIVE("GetInterfaces", get_interfaces),
    NATIVE("GetInterfaceMapData", get_interface_map),
    NATIVE("GetPacking", get_packing),
    NATIVE("GetTypeCodeImplInternal", get_type_code),
    NATIVE("make_array_type", make_array_type),
    NATIVE("make_byref_type", make_byref_type),
    NATIVE("MakePointerType(Type)", make_pointer_type),
    NATIVE("MakeGenericType(Type,Type[])", make_generic_type),
    NATIVE("GetGenericArgumentsInternal(Boolean)", get_generic_arguments),
    NATIVE("GetGenericParameterPosition", get_parameter_position),
    NATIVE("CreateInstanceInternal", create_default_value),
    NATIVE("CreateInstanceForAnotherGenericParameter", create_generic_instance),
    NATIVE("IsWindowsRuntimeObjectType", always_false),
    NATIVE("IsTypeExportedToWindowsRuntime", always_false),

    CLASS("System.RuntimeTypeHandle"),
    NATIVE("GetAttributes", get_attributes),
    NATIVE("GetMetadataToken", get_token),
    NATIVE("GetCorElementType", get_element_kind),
    NATIVE("GetAssembly", get_assembly),
    NATIVE("GetModule", get_module),
    NATIVE("GetBaseType", get_base_type),
    NATIVE("GetElementType", get_element_type),
    NATIVE("GetArrayRank", get_rank),
    NATIVE("HasReferences", has_references),
    NATIVE("IsByRefLike", is_byref_like),
    NATIVE("IsComObject(RuntimeType)", always_false),
    NATIVE("IsInstanceOfType", is_instance),
    NATIVE("type_is_assignable_from", is_assignable_from),
    NATIVE("is_subclass_of", is_subclass),
    NATIVE("HasInstantiation", is_generic),
    NATIVE("IsGenericTypeDefinition", is_generic_definition),
    NATIVE("IsGenericVariable", is_generic_parameter),
    NATIVE("GetGenericTypeDefinition_impl", get_generic_definition),
    NATIVE("GetGenericParameterInfo", get_parameter_info),

    CLASS("Mono.RuntimeClassHandle"),
    NATIVE("GetTypeFromClass", same_handle),
    END_OF_NATIVES,
};
