/* Remembers what RuntimeType answers about its members, since its IL lists and filters them all at every call; and
 * spares the IL's checks where a value plainly fits its place. */
#include "mono/reflection/reflection.h"
#include "binding/invocation.h"
#include "mono/fast/strings.h"
#include "mono/natives.h"
#include "vm/il_builder.h"

/* DeclaredOnly, Instance, Static, Public, NonPublic and FlattenHierarchy. */
enum { USUAL_FLAGS = 0x7E, FLAG_BITS = 7, QUESTION_BITS = 4, CONVENTION_ANY = 3, DO_NOT_WRAP_EXCEPTIONS = 0x2000000 };

typedef enum question {
    ALL_CONSTRUCTORS,
    ALL_FIELDS,
    ALL_METHODS,
    ALL_PROPERTIES,
    ENUM_VALUES,
    FACTORY,
    NAMED_CONSTANT,
    NAMED_FIELD,
    NAMED_METHOD,
    NAMED_PROPERTY,
} question;

/* The subject is the type's object, which never moves. */
static memo_key key_for(const gc_object *type, question asked, uint32_t flags, const rt_string *name)
{
    uintptr_t hash = name ? hash_quickly(name) : 0;
    return (memo_key){type, (hash << QUESTION_BITS | asked) << FLAG_BITS | flags};
}

static bool is_usual(const gc_object *type, uint32_t flags)
{
    return !(flags & ~USUAL_FLAGS) && gc_is_immortal(type);
}

static gc_object *list(gc_object *type, question asked, uint32_t flags, rt_method *method)
{
    memo_key key = key_for(type, asked, flags, NULL);
    gc_object *known = is_usual(type, flags) ? memo_find_object(key) : NULL;
    if (!known) {
        known = ((gc_object * (*)(gc_object *, uint32_t)) original_of(method))(type, flags);
        if (is_usual(type, flags))
            memo_add_object(key, known);
    }
    return vm_clone(known);
}

static gc_object *list_constructors(gc_object *type, uint32_t flags, rt_method *method)
{
    return list(type, ALL_CONSTRUCTORS, flags, method);
}

static gc_object *list_fields(gc_object *type, uint32_t flags, rt_method *method)
{
    return list(type, ALL_FIELDS, flags, method);
}

static gc_object *list_methods(gc_object *type, uint32_t flags, rt_method *method)
{
    return list(type, ALL_METHODS, flags, method);
}

static gc_object *list_properties(gc_object *type, uint32_t flags, rt_method *method)
{
    return list(type, ALL_PROPERTIES, flags, method);
}

static gc_object *list_enum_values(gc_object *type, rt_method *method)
{
    return list(type, ENUM_VALUES, 0, method);
}

/* An answer is kept with its name, since the key has only the hash. Only names that were found are kept. */

static gc_object *recall(gc_object *type, question asked, uint32_t flags, const rt_string *name)
{
    const rt_array *pair =
        name && is_usual(type, flags) ? (rt_array *)memo_find_object(key_for(type, asked, flags, name)) : NULL;
    return pair && strings_are_equal((const rt_string *)references_in(pair)[0], name) ? references_in(pair)[1] : NULL;
}

static gc_object *keep(gc_object *type, question asked, uint32_t flags, rt_string *name, gc_object *member)
{
    if (member && is_usual(type, flags)) {
        rt_array *pair = new_object_array(2);
        set_element(pair, 0, &name->header);
        set_element(pair, 1, member);
        memo_add_object(key_for(type, asked, flags, name), &pair->header);
    }
    return member;
}

static gc_object *get_field(gc_object *type, rt_string *name, uint32_t flags, rt_method *method)
{
    gc_object *known = recall(type, NAMED_FIELD, flags, name);
    return known ? known : keep(type, NAMED_FIELD, flags, name, BY_IL(method, get_field, type, name, flags));
}

static gc_object *get_method(gc_object *type, rt_string *name, uint32_t flags, gc_object *binder, uint32_t convention,
                             rt_array *parameters, rt_array *modifiers, rt_method *method)
{
    bool is_by_name = name && !binder && convention == CONVENTION_ANY && !parameters;
    gc_object *found = is_by_name ? recall(type, NAMED_METHOD, flags, name) : NULL;
    if (found)
        return found;
    found = BY_IL(method, get_method, type, name, flags, binder, convention, parameters, modifiers);
    return is_by_name ? keep(type, NAMED_METHOD, flags, name, found) : found;
}

static gc_object *get_property(gc_object *type, rt_string *name, uint32_t flags, gc_object *binder, gc_object *result,
                               rt_array *parameters, rt_array *modifiers, rt_method *method)
{
    bool is_by_name = !binder && !result && !parameters;
    gc_object *found = is_by_name ? recall(type, NAMED_PROPERTY, flags, name) : NULL;
    if (found)
        return found;
    found = BY_IL(method, get_property, type, name, flags, binder, result, parameters, modifiers);
    return is_by_name ? keep(type, NAMED_PROPERTY, flags, name, found) : found;
}

/* Only the names themselves are kept, since there is no end to the numbers and lists that also parse. */
static bool try_parse_enum(gc_object *type, rt_string *text, bool ignores_case, void *result, rt_method *method)
{
    gc_object **parsed = STRUCT_FIELD("System.Enum/EnumResult", result, "parsedEnum");
    gc_object *known = type ? recall(type, NAMED_CONSTANT, ignores_case << 1, text) : NULL;
    if (known) {
        gc_store(parsed, vm_clone(known));
        return true;
    }
    if (!BY_IL(method, try_parse_enum, type, text, ignores_case, result))
        return false;
    if (text->chars[0] > '9' && rt_find_field(type_in(type), vm_string_to_text(text)))
        keep(type, NAMED_CONSTANT, ignores_case << 1, text, vm_clone(*parsed));
    return true;
}

/* Activator.CreateInstance<T>, which is compiled as `new T()`; or the type itself, if it cannot be made so. */
static uintptr_t find_factory(gc_object *type_object)
{
    rt_type *type = type_in(type_object);
    if (type->is_open || !public_default_constructor(type))
        return (uintptr_t)type_object;
    rt_method *factory = rt_instantiate_method(CORE_METHOD("System.Activator", "CreateInstance()"), &type);
    require(factory);
    return (uintptr_t)vm_method_entry(factory);
}

static gc_object *create_instance(gc_object *type, rt_method *method)
{
    if (!vm_type_in_object(type))
        return BY_IL(method, create_instance, type);
    memo_key key = key_for(type, FACTORY, 0, NULL);
    uintptr_t factory = memo_find(key);
    if (!factory)
        factory = memo_add(key, find_factory(type));
    return factory == (uintptr_t)type ? BY_IL(method, create_instance, type) : ((gc_object * (*)(void)) factory)();
}

static bool is_value_type(gc_object *type, rt_method *method)
{
    rt_kind kind = type_in(type)->kind;
    return kind == RT_VOID || kind > RT_ARRAY ? BY_IL(method, is_value_type, type) : kind <= RT_STRUCT;
}

/* A generic parameter is one if its constraint is Enum. */
static bool is_enum(gc_object *type, rt_method *method)
{
    return type_in(type)->parameter ? BY_IL(method, is_enum, type) : type_in(type)->is_enum;
}

/* Values that need no conversion. */

static bool fits(const gc_object *value, rt_type *type)
{
    return value &&
           (rt_type_of(value) == type || (type->kind == RT_CLASS && !type->is_open && vm_is_instance(value, type)));
}

static gc_object *check_value(gc_object *type, gc_object *value, gc_object *binder, gc_object *culture, uint32_t flags,
                              rt_method *method)
{
    return fits(value, type_in(type)) ? value : BY_IL(method, check_value, type, value, binder, culture, flags);
}

/* Missing.Value would fit a parameter of type Object, but stands for its default. */
static bool is_plain_call(rt_method *callee, const gc_object *target, const rt_array *arguments)
{
    if (callee->owner->is_open || callee->argument_count || !(callee->is_static || fits(target, callee->owner)))
        return false;
    const rt_signature *signature = require_signature(callee);
    if (signature->parameter_count != (arguments ? (uint32_t)arguments->length : 0))
        return false;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const gc_object *value = references_in(arguments)[i];
        if (!fits(value, signature->parameters[i]) || rt_type_of(value) == CORE_TYPE("System.Reflection.Missing"))
            return false;
    }
    return true;
}

static bool is_ready(const gc_object *info, const gc_object *target, uint32_t flags, const rt_array *arguments)
{
    return !(flags & DO_NOT_WRAP_EXCEPTIONS) && is_plain_call(FIELD(rt_method *, info, "mhandle"), target, arguments);
}

static gc_object *call(const gc_object *info, gc_object *target, rt_array *arguments)
{
    return invoke_with_objects(FIELD(rt_method *, info, "mhandle"), target, arguments);
}

static void pass_on(gc_object *exception)
{
    if (vm_is_instance(exception, CORE_TYPE("System.OverflowException")) ||
        vm_is_instance(exception, CORE_TYPE("System.Threading.ThreadAbortException")))
        vm_rethrow(exception);
    throw_invocation_exception(exception);
}

/* if (is_ready()) try { return call(); } catch (Exception e) { pass_on(e); } else the IL as it was. */
static void shorten_invoke(rt_method *method, jit_implementation *implementation)
{
    enum { INFO, TARGET, FLAGS, BINDER, ARGUMENTS, CULTURE, PARAMETER_COUNT };
    rt_method *original = rt_clone_method(method);
    if (!original)
        return;
    il_builder il = {0};
    il_label ready = il_new_label(&il);
    uint32_t result = il_add_local(&il, rt_core_type(vm_world, RT_CORE_OBJECT));
    il_load_arguments(&il, INFO, BINDER);
    il_load_argument(&il, ARGUMENTS);
    IL_CALL_FUNCTION(&il, is_ready, RT_BOOL, RT_CLASS, RT_CLASS, RT_U4, RT_CLASS);
    il_branch(&il, CIL_BRTRUE, ready);
    il_load_arguments(&il, INFO, PARAMETER_COUNT);
    il_call(&il, CIL_CALL, original);
    il_op(&il, CIL_RET);

    il_place_label(&il, ready);
    uint32_t try_start = il_offset(&il);
    il_load_arguments(&il, INFO, FLAGS);
    il_load_argument(&il, ARGUMENTS);
    IL_CALL_FUNCTION(&il, call, RT_CLASS, RT_CLASS, RT_CLASS, RT_CLASS);
    il_op_number(&il, CIL_STLOC, result);
    il_end_try(&il, try_start, rt_core_type(vm_world, RT_CORE_EXCEPTION), (jit_c_function)pass_on);
    il_op_number(&il, CIL_LDLOC, result);
    il_op(&il, CIL_RET);
    implementation->body = il_finish_body(&il, method);
}

/* NULL unless it is a field of the object, and holds a value or a reference. */
static rt_field *plain_field_of(const gc_object *info, const gc_object *target)
{
    rt_field *field = FIELD(rt_field *, info, "fhandle");
    bool is_plain =
        !field->is_static && fits(target, field->owner) && rt_load_field(field) && field->type->kind <= RT_ARRAY;
    return is_plain ? field : NULL;
}

static void *address_of(const rt_field *field, gc_object *target)
{
    return (field->owner->is_value_type ? (uint8_t *)vm_box_data(target) : (uint8_t *)target) + field->offset;
}

static gc_object *get_value(gc_object *info, gc_object *target, rt_method *method)
{
    const rt_field *field = plain_field_of(info, target);
    return field ? vm_box(field->type, address_of(field, target)) : BY_IL(method, get_value, info, target);
}

static void set_value(gc_object *info, gc_object *target, gc_object *value, uint32_t flags, gc_object *binder,
                      gc_object *culture, rt_method *method)
{
    const rt_field *field = plain_field_of(info, target);
    if (field && fits(value, field->type))
        vm_unbox_into(field->type, value, address_of(field, target));
    else
        BY_IL(method, set_value, info, target, value, flags, binder, culture);
}

const native reflection_fast_paths[] = {
    CLASS("System.RuntimeType"),
    FAST_PATH("GetConstructors(BindingFlags)", list_constructors),
    FAST_PATH("GetFields(BindingFlags)", list_fields),
    FAST_PATH("GetMethods(BindingFlags)", list_methods),
    FAST_PATH("GetProperties(BindingFlags)", list_properties),
    FAST_PATH("GetEnumValues", list_enum_values),
    FAST_PATH("GetField(String,BindingFlags)", get_field),
    FAST_PATH("GetMethodImpl(String,BindingFlags,Binder,CallingConventions,Type[],ParameterModifier[])", get_method),
    FAST_PATH("GetPropertyImpl", get_property),
    FAST_PATH("IsValueTypeImpl", is_value_type),
    FAST_PATH("get_IsEnum", is_enum),
    FAST_PATH("CheckValue", check_value),

    CLASS("System.Enum"),
    FAST_PATH("TryParseEnum", try_parse_enum),

    CLASS("System.Activator"),
    FAST_PATH("CreateInstance(Type)", create_instance),

    CLASS("System.Reflection.RuntimeMethodInfo"),
    COMPUTED("Invoke", shorten_invoke),

    CLASS("System.Reflection.RuntimeFieldInfo"),
    FAST_PATH("GetValue", get_value),
    FAST_PATH("SetValue", set_value),
    END_OF_NATIVES,
};
