/* The custom attributes of reflection's objects, as instances and as CustomAttributeData. */
#include "binding/attributes.h"
#include "mono/emit/pieces.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

/* Finding. */

static attribute_rows rows_on_parameter(const gc_object *parameter)
{
    const gc_object *member = FIELD(gc_object *, parameter, "MemberImpl");
    const rt_method *method = rt_type_of(member) == CORE_TYPE("System.Reflection.RuntimePropertyInfo")
                                  ? find_accessor(member_row_in(member), SEMANTICS_GETTER | SEMANTICS_SETTER)
                                  : method_in(member);
    if (!method)
        return (attribute_rows){.assembly = rt_core_assembly(vm_world)};
    uint32_t row = parameter_row(method, FIELD(int32_t, parameter, "PositionImpl"));
    return attributes_on(method->owner->assembly, token_make(TABLE_PARAM, row));
}

/* The types and members that Reflection.Emit is still building have none. */
static attribute_rows rows_of(const gc_object *provider)
{
    const rt_type *type = vm_type_in_object(provider);
    if (type)
        return attributes_on(type->assembly, type->element ? 0 : type->token);
    const char *class = rt_type_of(provider)->name;
    if (strcmp(class, "RuntimeMethodInfo") == 0 || strcmp(class, "RuntimeConstructorInfo") == 0)
        return attributes_on(method_in(provider)->owner->assembly, method_in(provider)->token);
    if (strcmp(class, "RuntimeFieldInfo") == 0)
        return attributes_on(field_in(provider)->owner->assembly, field_in(provider)->token);
    if (strcmp(class, "RuntimePropertyInfo") == 0 || strcmp(class, "RuntimeEventInfo") == 0)
        return attributes_on(member_row_in(provider)->owner->assembly, member_row_in(provider)->token);
    if (strcmp(class, "RuntimeParameterInfo") == 0)
        return rows_on_parameter(provider);
    if (strcmp(class, "RuntimeAssembly") == 0)
        return attributes_on(assembly_of(provider), token_make(TABLE_ASSEMBLY, 1));
    if (strcmp(class, "AssemblyBuilder") == 0)
        return attributes_on(attributes_of_built_assembly((gc_object *)provider), token_make(TABLE_ASSEMBLY, 1));
    if (strcmp(class, "RuntimeModule") == 0)
        return attributes_on(FIELD(rt_assembly *, provider, "_impl"), token_make(TABLE_MODULE, 1));
    return (attribute_rows){.assembly = rt_core_assembly(vm_world)};
}

/* Attributes as objects. */

static rt_array *get_attributes(const gc_object *provider, const gc_object *wanted_object)
{
    attribute_rows found = rows_of(provider);
    rt_type *wanted = wanted_object ? type_in(wanted_object) : NULL;
    uint32_t count = count_attributes(found, wanted);
    bool are_all_attributes = count == count_attributes(found, CORE_TYPE("System.Attribute")) || wanted;
    rt_array *attributes =
        are_all_attributes ? vm_new_szarray_of(CORE_TYPE("System.Attribute"), count) : new_object_array(count);
    for (uint32_t row = found.rows.first, at = 0; at < count; row++) {
        rt_method *constructor = attribute_constructor(found.assembly, row, wanted);
        if (!constructor)
            continue;
        gc_object *attribute =
            construct_attribute(constructor, start_attribute(found.assembly, attribute_blob(found.assembly, row)));
        vm_check_element(attributes, attribute);
        set_element(attributes, at++, attribute);
    }
    return attributes;
}

static bool is_defined(const gc_object *provider, const gc_object *wanted)
{
    return count_attributes(rows_of(provider), type_in(wanted)) > 0;
}

/* Attributes as data. */

static rt_array *get_attribute_data(const gc_object *provider)
{
    attribute_rows found = rows_of(provider);
    rt_method *make =
        CORE_METHOD("System.Reflection.CustomAttributeData", ".ctor(ConstructorInfo,Assembly,IntPtr,UInt32)");
    rt_array *all = vm_new_szarray_of(make->owner, found.rows.end - found.rows.first);
    for (uint32_t row = found.rows.first; row < found.rows.end; row++) {
        gc_object *constructor = method_object(attribute_constructor(found.assembly, row, NULL), NULL);
        gc_object *assembly = assembly_object(found.assembly);
        byte_span blob = attribute_blob(found.assembly, row);
        set_element(all, row - found.rows.first,
                    vm_construct(make, (void *[]){&constructor, &assembly, &blob.bytes, &blob.size}));
    }
    return all;
}

static gc_object *new_typed_argument(typed_value argument)
{
    gc_object *type = type_object(argument.type);
    return vm_construct(CORE_METHOD("System.Reflection.CustomAttributeTypedArgument", ".ctor(Type,Object)"),
                        (void *[]){&type, &argument.value});
}

static gc_object *new_named_argument(named_value named)
{
    gc_object *member = named.field ? field_object(named.field, NULL) : member_row_object(named.property, NULL);
    gc_object *argument = new_typed_argument(named.argument);
    return vm_construct(CORE_METHOD("System.Reflection.CustomAttributeNamedArgument", ".ctor(MemberInfo,Object)"),
                        (void *[]){&member, &argument});
}

static void resolve_arguments(const gc_object *constructor_object, const gc_object *assembly, const uint8_t *bytes,
                              uint32_t size_bytes, rt_array **fixed_out, rt_array **named_out)
{
    rt_method *constructor = method_in(constructor_object);
    const rt_signature *signature = require_signature(constructor);
    attribute_decoder d = start_attribute(assembly_of(assembly), (byte_span){bytes, size_bytes});
    rt_array *fixed = new_object_array(signature->parameter_count);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        set_element(fixed, i, new_typed_argument(read_attribute_value(&d, signature->parameters[i])));
    rt_array *named = new_object_array(read_named_value_count(&d));
    for (int32_t i = 0; i < named->length; i++)
        set_element(named, (size_t)i, new_named_argument(read_named_value(&d, constructor->owner)));
    STORE_REFERENCE(fixed_out, fixed);
    STORE_REFERENCE(named_out, named);
}

const native attribute_natives[] = {
    CLASS("System.MonoCustomAttrs"),
    NATIVE("GetCustomAttributesInternal", get_attributes),
    NATIVE("GetCustomAttributesDataInternal", get_attribute_data),
    NATIVE("IsDefinedInternal", is_defined),

    CLASS("System.Reflection.CustomAttributeData"),
    NATIVE("ResolveArgumentsInternal", resolve_arguments),
    END_OF_NATIVES,
};
