#include "mono/reflection/reflection.h"

#include "format/keywords.h"
#include "mono/memo_details.h"

static _Noreturn void refuse_foreign(const gc_object *object)
{
    require_argument(object, NULL);
    vm_throw_new("System.NotSupportedException", "ilk needs a loaded type, member or assembly here, not a %s.",
                 rt_type_of(object)->name);
}

static const gc_object *require_own(const gc_object *object, rt_type *class)
{
    if (!object || !vm_is_instance(object, class))
        refuse_foreign(object);
    return object;
}

static bool is_builder(const gc_object *object)
{
    const rt_type *class = rt_type_of(object);
    return class->assembly == rt_core_assembly(vm_world) && strcmp(class->name_space, "System.Reflection.Emit") == 0;
}

/* What one of Reflection.Emit's types or members stands for, once the types in it have been created. */
static gc_object *created_from(const gc_object *builder)
{
    gc_object *created;
    vm_invoke(CORE_METHOD("System.Reflection.Emit.ModuleBuilder", "RuntimeResolve"), NULL, (void *[]){&builder},
              &created);
    return created;
}

static const gc_object *without_instantiation(const gc_object *member)
{
    return member && is_builder(member) && strstr(rt_type_of(member)->name, "OnTypeBuilderInst") ? created_from(member)
                                                                                                 : member;
}

rt_type *type_in(const gc_object *object)
{
    rt_type *type = object ? vm_type_in_object(object) : NULL;
    if (type)
        return type;
    if (!object || !is_builder(object))
        refuse_foreign(object);
    const gc_object *created = rt_type_of(object) == CORE_TYPE("System.Reflection.Emit.TypeBuilder")
                                   ? FIELD(gc_object *, object, "created")
                                   : created_from(object);
    if (!created || !vm_type_in_object(created))
        refuse_foreign(object);
    return vm_type_in_object(created);
}

rt_type **types_in(const rt_array *objects)
{
    int32_t count = objects ? objects->length : 0;
    rt_type **types = new_scratch((size_t)count * sizeof(rt_type *));
    for (int32_t i = 0; i < count; i++)
        types[i] = type_in(references_in(objects)[i]);
    return types;
}

gc_object *method_object(rt_method *method, rt_type *reflected)
{
    if (!method)
        return NULL;
    reflected = reflected ? reflected : method->owner;
    memo_key key = {method, (uintptr_t)reflected};
    gc_object *object = memo_find_object(key);
    if (object)
        return object;
    object = vm_new(is_any_constructor(method) ? CORE_TYPE("System.Reflection.RuntimeConstructorInfo")
                                               : CORE_TYPE("System.Reflection.RuntimeMethodInfo"));
    FIELD(rt_method *, object, "mhandle") = method;
    SET_TEXT(object, "name", method->name);
    SET_REFERENCE(object, "reftype", type_object(reflected));
    return memo_add_object(key, object);
}

rt_method *method_in(const gc_object *object)
{
    object = without_instantiation(object);
    require_argument(object, "method");
    /* Each class that the runtime knows a method of keeps it under this name. */
    rt_type *class = rt_type_of(object);
    bool is_own = class == CORE_TYPE("System.Reflection.RuntimeMethodInfo") ||
                  class == CORE_TYPE("System.Reflection.RuntimeConstructorInfo") ||
                  (is_class_library(class->assembly) && rt_find_field(class, "mhandle"));
    rt_method *method = is_own ? FIELD(rt_method *, object, "mhandle") : NULL;
    if (!method)
        refuse_foreign(object);
    return method;
}

gc_object *field_object(rt_field *field, rt_type *reflected)
{
    reflected = reflected ? reflected : field->owner;
    memo_key key = {field, (uintptr_t)reflected};
    gc_object *object = memo_find_object(key);
    if (object)
        return object;
    object = vm_new(CORE_TYPE("System.Reflection.RuntimeFieldInfo"));
    FIELD(rt_type *, object, "klass") = reflected;
    FIELD(rt_field *, object, "fhandle") = field;
    FIELD(int32_t, object, "attrs") = field->attributes;
    SET_TEXT(object, "name", field->name);
    return memo_add_object(key, object);
}

rt_field *field_in(const gc_object *object)
{
    object = without_instantiation(object);
    if (vm_is_instance(object, CORE_TYPE("System.Reflection.Emit.FieldBuilder")) && FIELD(rt_field *, object, "handle"))
        return FIELD(rt_field *, object, "handle");
    return FIELD(rt_field *, require_own(object, CORE_TYPE("System.Reflection.RuntimeFieldInfo")), "fhandle");
}

gc_object *assembly_object(rt_assembly *assembly)
{
    assembly = assembly->manifest;
    memo_key key = {assembly, MEMO_OBJECT};
    gc_object *object = memo_find_object(key);
    if (object)
        return object;
    object = vm_construct(CORE_METHOD("System.Reflection.RuntimeAssembly", ".ctor()"), NULL);
    FIELD(rt_assembly *, object, "_mono_assembly") = assembly;
    return memo_add_object(key, object);
}

rt_assembly *assembly_of(const gc_object *object)
{
    if (vm_is_instance(object, CORE_TYPE("System.Reflection.Emit.AssemblyBuilder")))
        return FIELD(rt_assembly *, object, "_mono_assembly");
    return FIELD(rt_assembly *, require_own(object, CORE_TYPE("System.Reflection.RuntimeAssembly")), "_mono_assembly");
}

gc_object *module_object(rt_assembly *assembly)
{
    memo_key key = {assembly, MEMO_MODULE};
    gc_object *object = memo_find_object(key);
    if (object)
        return object;
    const char *scope_name = image_string(assembly->image, COLUMN_MODULE_NAME, 1);
    object = vm_new(CORE_TYPE("System.Reflection.RuntimeModule"));
    FIELD(rt_assembly *, object, "_impl") = assembly;
    FIELD(md_token, object, "token") = token_make(TABLE_MODULE, 1);
    SET_REFERENCE(object, "assembly", assembly_object(assembly));
    SET_TEXT(object, "fqname", assembly->path ? assembly->path : scope_name);
    SET_TEXT(object, "name", assembly->path ? strrchr(assembly->path, '/') + 1 : scope_name);
    SET_TEXT(object, "scopename", scope_name);
    return memo_add_object(key, object);
}

static rt_string *read_counted_string(cursor *c)
{
    byte_span text = cursor_counted(c);
    return vm_string_from_utf8(text.size ? (const char *)text.bytes : "", text.size);
}

gc_object *marshal_attribute(const rt_assembly *assembly, md_token owner)
{
    uint32_t row = image_find(assembly->image, COLUMN_FIELD_MARSHAL_PARENT, owner);
    if (!row)
        return NULL;
    cursor c = cursor_over(image_blob(assembly->image, COLUMN_FIELD_MARSHAL_NATIVE_TYPE, row));
    gc_object *attribute = vm_new(CORE_TYPE("System.Runtime.InteropServices.MarshalAsAttribute"));
    uint32_t native_type = FIELD(uint32_t, attribute, "utype") = cursor_u8(&c);
    /* What a blob leaves out reads as 0. */
    if (native_type == NATIVE_ARRAY) {
        FIELD(uint32_t, attribute, "ArraySubType") = cursor_u8(&c);
        FIELD(uint16_t, attribute, "SizeParamIndex") = (uint16_t)cursor_compressed(&c);
    }
    if (native_type == NATIVE_ARRAY || native_type == NATIVE_FIXED_STRING || native_type == NATIVE_FIXED_ARRAY)
        FIELD(uint32_t, attribute, "SizeConst") = cursor_compressed(&c);
    if (native_type == NATIVE_CUSTOM) {
        cursor_counted(&c); /* a GUID and an unmanaged type, which nothing uses */
        cursor_counted(&c);
        SET_REFERENCE(attribute, "MarshalType", read_counted_string(&c));
        SET_REFERENCE(attribute, "MarshalCookie", read_counted_string(&c));
    }
    return attribute;
}
