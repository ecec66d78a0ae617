/* MethodInfo, ConstructorInfo, ParameterInfo and MethodBody. */
#include "binding/callers.h"
#include "binding/values.h"
#include "format/body.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

/* With `changes_owner`, the type stands for an instance of the method's generic owner. */
static gc_object *method_from_handle(rt_method *method, rt_type *type, bool changes_owner)
{
    if (changes_owner && type && type != method->owner) {
        if (rt_definition_of(type) != rt_definition_of(method->owner))
            return NULL;
        rt_method *moved = rt_method_in(type, method->token);
        method = moved && method->definition ? rt_instantiate_method(moved, method->arguments) : moved;
    }
    return method_object(method, type);
}

static gc_object *method_in_instance(const gc_object *type, const gc_object *declaration)
{
    return method_from_handle(method_in(declaration), type_in(type), true);
}

static gc_object *current_method(void)
{
    return method_object(declaration_of(calling_method(0)), NULL);
}

#define INFO_FIELD(info, name) STRUCT_FIELD("System.Reflection.MonoMethodInfo", info, name)

static void get_method_info(rt_method *method, void *info)
{
    enum { CONVENTION_STANDARD = 1, CONVENTION_VARARG = 2, CONVENTION_HAS_THIS = 0x20 };
    const rt_signature *signature = require_signature(method);
    gc_store(INFO_FIELD(info, "parent"), type_object(method->owner));
    gc_store(INFO_FIELD(info, "ret"), type_object(signature->result));
    *(int32_t *)INFO_FIELD(info, "attrs") = method->attributes;
    *(int32_t *)INFO_FIELD(info, "iattrs") = method->implementation_attributes;
    *(int32_t *)INFO_FIELD(info, "callconv") = (signature->is_vararg ? CONVENTION_VARARG : CONVENTION_STANDARD) |
                                               (signature->has_this ? CONVENTION_HAS_THIS : 0);
}

static gc_object *get_declaring_type(const rt_method *method)
{
    return type_object(method->owner);
}

static int32_t get_attributes(const rt_method *method)
{
    return method->attributes;
}

static rt_string *get_name(const gc_object *self)
{
    return vm_string_from_text(method_in(self)->name);
}

static md_token get_token(const gc_object *self)
{
    return token_make(TABLE_METHOD_DEF, token_row(method_in(self)->token));
}

/* The method that this one overrides, or the first of them all. */
static gc_object *get_base_method(gc_object *self, bool wants_first)
{
    rt_method *method = method_in(self);
    rt_method *first = rt_base_method(method->definition ? method->definition : method);
    if (first->owner == method->owner)
        return self;
    return method_object(wants_first ? first : rt_find_override(method->owner->parent, first), NULL);
}

static void get_import(const gc_object *self, uint32_t *flags, rt_string **entry, rt_string **library)
{
    const rt_method *method = method_in(self);
    const image *img = method->owner->assembly->image;
    uint32_t row = image_find(img, COLUMN_IMPL_MAP_MEMBER, method->token);
    *flags = image_cell(img, COLUMN_IMPL_MAP_FLAGS, row);
    STORE_REFERENCE(entry, vm_string_from_text(image_string(img, COLUMN_IMPL_MAP_IMPORT_NAME, row)));
    uint32_t scope = image_cell(img, COLUMN_IMPL_MAP_SCOPE, row);
    STORE_REFERENCE(library, vm_string_from_text(image_string(img, COLUMN_MODULE_REF_NAME, scope)));
}

/* Generics. */

static bool is_generic(const gc_object *self)
{
    return method_in(self)->argument_count > 0;
}

static bool is_generic_definition(const gc_object *self)
{
    return is_generic(self) && !method_in(self)->definition;
}

static rt_array *get_generic_arguments(const gc_object *self)
{
    const rt_method *method = method_in(self);
    return type_array(method->arguments, method->argument_count);
}

static gc_object *get_generic_definition(gc_object *self)
{
    rt_method *definition = method_in(self)->definition;
    return definition ? method_object(definition, NULL) : is_generic(self) ? self : NULL;
}

static bool is_open(const gc_object *self)
{
    const rt_method *method = method_in(self);
    bool is_any_open = method->owner->is_open;
    for (uint32_t i = 0; i < method->argument_count; i++)
        is_any_open |= method->arguments[i]->is_open;
    return is_any_open;
}

static gc_object *make_generic_method(const gc_object *self, const rt_array *arguments)
{
    rt_method *instance = rt_instantiate_method(method_in(self), types_in(arguments));
    gc_object *object = method_object(instance, type_in(FIELD(gc_object *, self, "reftype")));
    if (!instance || (!is_open(object) && !rt_check_method_constraints(instance)))
        throw_argument("System.ArgumentException", "typeArguments", rt_last_error().message);
    return object;
}

/* Parameters. */

static gc_object *default_value(const rt_assembly *assembly, md_token parameter, rt_type *type, uint32_t attributes)
{
    gc_object *value;
    if (attributes & PARAM_ATTR_HAS_DEFAULT && find_constant(assembly, parameter, &value))
        return typed_constant(type, value);
    return *(gc_object **)vm_initialized_static(attributes & PARAM_ATTR_OPTIONAL
                                                    ? CORE_FIELD("System.Reflection.Missing", "Value")
                                                    : CORE_FIELD("System.DBNull", "Value"));
}

static gc_object *new_parameter(rt_method *method, gc_object *member, int32_t position)
{
    const rt_assembly *assembly = method->owner->assembly;
    rt_type *type = require_signature(method)->parameters[position];
    uint32_t row = parameter_row(method, position);
    uint32_t attributes = image_cell(assembly->image, COLUMN_PARAM_FLAGS, row);
    gc_object *parameter = vm_new(CORE_TYPE("System.Reflection.RuntimeParameterInfo"));
    FIELD(uint32_t, parameter, "AttrsImpl") = attributes;
    FIELD(int32_t, parameter, "PositionImpl") = position;
    SET_REFERENCE(parameter, "MemberImpl", member);
    SET_REFERENCE(parameter, "ClassImpl", type_object(type));
    SET_REFERENCE(parameter, "DefaultValueImpl",
                  default_value(assembly, token_make(TABLE_PARAM, row), type, attributes));
    SET_TEXT(parameter, "NameImpl", row ? image_string(assembly->image, COLUMN_PARAM_NAME, row) : NULL);
    if (attributes & PARAM_ATTR_HAS_MARSHAL)
        SET_REFERENCE(parameter, "marshalAs", marshal_attribute(assembly, token_make(TABLE_PARAM, row)));
    return parameter;
}

/* The class library copies the array before a program sees it. */
static gc_object *get_parameters(rt_method *method, gc_object *member)
{
    const gc_object *reflected = FIELD(gc_object *, member, "reftype");
    memo_key key = {&method->name, (uintptr_t)vm_type_in_object(reflected)};
    gc_object *known = memo_find_object(key);
    if (known)
        return known;
    uint32_t count = require_signature(method)->parameter_count;
    rt_array *parameters = vm_new_szarray_of(CORE_TYPE("System.Reflection.ParameterInfo"), count);
    for (uint32_t i = 0; i < count; i++)
        set_element(parameters, i, new_parameter(method, member, (int32_t)i));
    return memo_add_object(key, &parameters->header);
}

static gc_object *get_result_marshalling(const rt_method *method)
{
    uint32_t row = parameter_row(method, -1);
    return row ? marshal_attribute(method->owner->assembly, token_make(TABLE_PARAM, row)) : NULL;
}

static md_token get_parameter_token(const gc_object *self)
{
    const rt_method *method = method_in(FIELD(gc_object *, self, "MemberImpl"));
    return token_make(TABLE_PARAM, parameter_row(method, FIELD(int32_t, self, "PositionImpl")));
}

/* Bodies. */

static gc_object *new_local(const rt_local *local, uint32_t index)
{
    gc_object *object = vm_new(CORE_TYPE("System.Reflection.LocalVariableInfo"));
    SET_REFERENCE(object, "type", type_object(local->type));
    FIELD(bool, object, "is_pinned") = local->is_pinned;
    FIELD(uint16_t, object, "position") = (uint16_t)index;
    return object;
}

static gc_object *new_clause(const rt_clause *clause)
{
    static const clause_kind kinds[] = {[RT_CATCH] = CLAUSE_CATCH,
                                        [RT_FILTER] = CLAUSE_FILTER,
                                        [RT_FINALLY] = CLAUSE_FINALLY,
                                        [RT_FAULT] = CLAUSE_FAULT};
    gc_object *object = vm_new(CORE_TYPE("System.Reflection.ExceptionHandlingClause"));
    SET_REFERENCE(object, "catch_type", type_object(clause->caught_type));
    FIELD(uint32_t, object, "flags") = kinds[clause->kind];
    FIELD(uint32_t, object, "filter_offset") = clause->filter_start;
    FIELD(uint32_t, object, "try_offset") = clause->try_start;
    FIELD(uint32_t, object, "try_length") = clause->try_end - clause->try_start;
    FIELD(uint32_t, object, "handler_offset") = clause->handler_start;
    FIELD(uint32_t, object, "handler_length") = clause->handler_end - clause->handler_start;
    return object;
}

static md_token locals_token(const rt_method *method)
{
    arena scratch = {0};
    method_body decoded = {0};
    (void)image_method_body(&scratch, method->owner->assembly->image, token_row(method->token), &decoded);
    arena_free(&scratch);
    return decoded.locals;
}

static gc_object *get_body(rt_method *method)
{
    if (!image_cell(method->owner->assembly->image, COLUMN_METHOD_DEF_RVA, token_row(method->token)))
        return NULL;
    const rt_body *body = VM_LOADED(rt_method_body(method));
    rt_array *locals = vm_new_szarray_of(CORE_TYPE("System.Reflection.LocalVariableInfo"), body->local_count);
    for (uint32_t i = 0; i < body->local_count; i++)
        set_element(locals, i, new_local(&body->locals[i], i));
    rt_array *clauses = vm_new_szarray_of(CORE_TYPE("System.Reflection.ExceptionHandlingClause"), body->clause_count);
    for (uint32_t i = 0; i < body->clause_count; i++)
        set_element(clauses, i, new_clause(&body->clauses[i]));

    gc_object *object = vm_new(CORE_TYPE("System.Reflection.MethodBody"));
    SET_REFERENCE(object, "locals", locals);
    SET_REFERENCE(object, "clauses", clauses);
    SET_REFERENCE(object, "il", new_byte_array(body->code, body->code_bytes));
    FIELD(bool, object, "init_locals") = body->zeroes_locals;
    FIELD(uint32_t, object, "max_stack") = body->max_stack;
    FIELD(md_token, object, "sig_token") = locals_token(method);
    return object;
}

const native method_natives[] = {
    CLASS("System.Reflection.RuntimeMethodInfo"),
    NATIVE("GetMethodFromHandleInternalType_native", method_from_handle),
    NATIVE("get_name", get_name),
    NATIVE("get_metadata_token", get_token),
    NATIVE("get_base_method", get_base_method),
    NATIVE("GetPInvoke", get_import),
    NATIVE("get_IsGenericMethod", is_generic),
    NATIVE("get_IsGenericMethodDefinition", is_generic_definition),
    NATIVE("get_ContainsGenericParameters", is_open),
    NATIVE("GetGenericArguments", get_generic_arguments),
    NATIVE("GetGenericMethodDefinition_impl", get_generic_definition),
    NATIVE("MakeGenericMethod_impl", make_generic_method),
    NATIVE("GetMethodBodyInternal", get_body),

    CLASS("System.Reflection.RuntimeConstructorInfo"),
    NATIVE("get_metadata_token", get_token),

    CLASS("System.Reflection.MonoMethodInfo"),
    NATIVE("get_method_info", get_method_info),
    NATIVE("GetDeclaringType", get_declaring_type),
    NATIVE("get_method_attributes", get_attributes),
    NATIVE("get_parameter_info", get_parameters),
    NATIVE("get_retval_marshal", get_result_marshalling),

    CLASS("System.Reflection.RuntimeParameterInfo"),
    NATIVE("GetMetadataToken", get_parameter_token),

    CLASS("System.Reflection.MethodBase"),
    STACK_WALKER("GetCurrentMethod", current_method),

    CLASS("System.RuntimeMethodHandle"),
    NATIVE("GetFunctionPointer(IntPtr)", vm_method_entry),

    CLASS("System.RuntimeType"),
    NATIVE("GetCorrespondingInflatedMethod", method_in_instance),
    NATIVE("GetCorrespondingInflatedConstructor", method_in_instance),
    END_OF_NATIVES,
};
