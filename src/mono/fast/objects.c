/* Making objects and default comparers, and comparing delegates, without reflection. */
#include "binding/invocation.h"
#include "mono/natives.h"
#include "vm/il_builder.h"

static void default_comparer(rt_method *method, jit_implementation *implementation)
{
    implementation->singleton = rt_find_field(method->owner, "defaultComparer");
    if (implementation->singleton)
        implementation->intrinsic = JIT_STABLE_RESULT;
}

/* Makes the comparer for a type that has the interface for it. The IL for that would be compiled for each type. */
static gc_object *create_comparer(rt_method *method, rt_type *interface, rt_type *comparer)
{
    rt_type *const *compared = method->owner->arguments;
    if (*compared == rt_primitive(vm_world, RT_U1) ||
        !rt_is_assignable(*compared, require_type(rt_instantiate_type(interface, compared))))
        return ((gc_object * (*)(void)) original_of(method))();
    return vm_new(require_type(rt_instantiate_type(comparer, compared))); /* which has no fields to construct */
}

static gc_object *create_equality_comparer(rt_method *method)
{
    return create_comparer(method, CORE_TYPE("System.IEquatable`1"),
                           CORE_TYPE("System.Collections.Generic.GenericEqualityComparer`1"));
}

static gc_object *create_order_comparer(rt_method *method)
{
    return create_comparer(method, CORE_TYPE("System.IComparable`1"),
                           CORE_TYPE("System.Collections.Generic.GenericComparer`1"));
}

/* The IL lets this one exception through as it is. */
static void wrap_unless_overflow(gc_object *exception)
{
    if (vm_is_instance(exception, CORE_TYPE("System.OverflowException")))
        vm_rethrow(exception);
    throw_invocation_exception(exception);
}

/* `new T()`. For a class it is: try { return new T(); } catch (Exception e) { wrap_unless_overflow(e); } */
static void create_instance(rt_method *method, jit_implementation *implementation)
{
    rt_type *type = method->arguments[0];
    rt_method *constructor = public_default_constructor(type);
    if (!constructor) {
        implementation->intrinsic = JIT_CREATE_INSTANCE;
        return;
    }
    il_builder il = {0};
    uint32_t result = il_add_local(&il, type);

    il_call(&il, CIL_NEWOBJ, constructor);
    il_op_number(&il, CIL_STLOC, result);
    il_end_try(&il, 0, rt_core_type(vm_world, RT_CORE_EXCEPTION), (jit_c_function)wrap_unless_overflow);
    il_op_number(&il, CIL_LDLOC, result);
    il_op(&il, CIL_RET);
    implementation->body = il_finish_body(&il, method);
}

/* Settles the common case without making a MethodInfo for each side. */
static bool delegates_are_equal(gc_object *self, gc_object *other, rt_method *method)
{
    if (!other || other->descriptor != self->descriptor || FIELD(gc_object *, self, "delegates") ||
        FIELD(gc_object *, other, "delegates"))
        return ORIGINAL(method, bool, gc_object *, gc_object *)(self, other);
    const rt_method *callee = FIELD(rt_method *, self, "method");
    /* Two DynamicMethods can have one rt_method. */
    return FIELD(gc_object *, self, "m_target") == FIELD(gc_object *, other, "m_target") &&
           callee == FIELD(rt_method *, other, "method") &&
           (!callee || !callee->is_dynamic ||
            FIELD(gc_object *, self, "method_info") == FIELD(gc_object *, other, "method_info"));
}

const native object_fast_paths[] = {
    CLASS("System.Activator"),
    COMPUTED("CreateInstance()", create_instance),

    CLASS("System.Collections.Generic.EqualityComparer`1"),
    COMPUTED("get_Default", default_comparer),
    FAST_PATH("CreateComparer", create_equality_comparer),

    CLASS("System.Collections.Generic.Comparer`1"),
    COMPUTED("get_Default", default_comparer),
    FAST_PATH("CreateComparer", create_order_comparer),

    CLASS("System.Delegate"),
    FAST_PATH("Equals", delegates_are_equal),
    END_OF_NATIVES,
};
