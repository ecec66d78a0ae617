/* Calls from C. A stub loads the arguments from their addresses and calls an entry point; all the methods whose
 * arguments travel in the same way share one. */
#include "vm/invoke.h"

#include "base/hash.h"
#include "vm/il_builder.h"
#include "vm/portable.h"

typedef struct shared_invoker {
    const rt_signature *shape;
    vm_invoker *invoker;
} shared_invoker;

/* Under the world's lock. */
static VEC(shared_invoker) invokers;
static hash_table invoker_index;

rt_type *vm_representative(rt_type *type)
{
    if (type->kind == RT_STRUCT)
        return type;
    if (rt_is_reference(type))
        return rt_core_type(vm_world, RT_CORE_OBJECT);
    return rt_primitive(vm_world, type->kind <= RT_U ? type->kind : RT_I);
}

static uint32_t hash_shape(const rt_signature *signature)
{
    uint32_t hash = hash_pointer(signature->has_this, vm_representative(signature->result));
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        hash = hash_pointer(hash, vm_representative(signature->parameters[i]));
    return hash;
}

static bool have_same_shape(const rt_signature *a, const rt_signature *b)
{
    if (a->has_this != b->has_this || a->parameter_count != b->parameter_count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (vm_representative(a->parameters[i]) != vm_representative(b->parameters[i]))
            return false;
    return vm_representative(a->result) == vm_representative(b->result);
}

static vm_invoker *new_invoker(rt_unit *unit, const rt_signature *signature)
{
    enum { ENTRY, SELF, ARGUMENTS, RESULT, STUB_PARAMETER_COUNT };
    rt_type *word = rt_primitive(vm_world, RT_I);
    il_builder il = {0};
    rt_signature callee = {.result = vm_representative(signature->result)};
    callee.parameters = ARENA_ARRAY(&il.scratch, rt_type *, signature->parameter_count + 1);

    if (callee.result->kind != RT_VOID)
        il_load_argument(&il, RESULT);
    if (signature->has_this) {
        callee.parameters[callee.parameter_count++] = word;
        il_load_argument(&il, SELF);
    }
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        rt_type *type = callee.parameters[callee.parameter_count++] = vm_representative(signature->parameters[i]);
        il_load_argument(&il, ARGUMENTS);
        il_load_int32(&il, (int32_t)(i * sizeof(void *)));
        il_op(&il, CIL_ADD);
        il_op(&il, CIL_LDIND_I);
        il_op_type(&il, CIL_LDOBJ, type);
    }
    il_load_argument(&il, ENTRY);
    il_op_handle(&il, CIL_CALLI, (rt_handle){.signature = rt_new_signature(vm_world, unit, &callee)});
    if (callee.result->kind != RT_VOID)
        il_op_type(&il, CIL_STOBJ, callee.result);
    il_op(&il, CIL_RET);

    rt_signature own = {
        .result = rt_primitive(vm_world, RT_VOID),
        .parameters = (rt_type *[]){word, word, word, word},
        .parameter_count = STUB_PARAMETER_COUNT,
    };
    rt_method *stub = il_finish(&il, rt_new_method_in(unit, rt_core_type(vm_world, RT_CORE_OBJECT), "<invoke>", &own));
    return (vm_invoker *)vm_method_entry(stub);
}

static const rt_signature *copy_shape(const rt_signature *signature)
{
    arena scratch = {0};
    rt_signature shape = {.result = vm_representative(signature->result),
                          .parameters = ARENA_ARRAY(&scratch, rt_type *, signature->parameter_count),
                          .parameter_count = signature->parameter_count,
                          .has_this = signature->has_this};
    for (uint32_t i = 0; i < shape.parameter_count; i++)
        shape.parameters[i] = vm_representative(signature->parameters[i]);
    const rt_signature *copy = rt_new_signature(vm_world, NULL, &shape);
    arena_free(&scratch);
    return copy;
}

static bool has_unloadable_struct(const rt_signature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (vm_representative(signature->parameters[i])->unit)
            return true;
    return vm_representative(signature->result)->unit;
}

static vm_invoker *find_invoker(rt_unit *unit, const rt_signature *signature)
{
    if (has_unloadable_struct(signature))
        return new_invoker(unit, signature);
    uint32_t hash = hash_shape(signature);
    HASH_EACH_MATCH (probe, &invoker_index, hash)
        if (have_same_shape(invokers.items[probe.index].shape, signature))
            return invokers.items[probe.index].invoker;
    shared_invoker made = {copy_shape(signature), new_invoker(NULL, signature)};
    hash_insert(NULL, &invoker_index, hash, invokers.count);
    VEC_PUSH(NULL, &invokers, made);
    return made.invoker;
}

static bool prepare(rt_method *method, vm_stubs *stubs)
{
    RT_LOCK_SCOPE(vm_world);
    const rt_signature *signature = rt_method_signature(method);
    if (!signature)
        return false;
    if (signature->is_vararg) {
        rt_fail(RT_NOT_SUPPORTED, "%s takes variable arguments, so only IL can call it", rt_method_name(method).text);
        return false;
    }
    stubs->entry = vm_method_entry(method);
    stubs->invoker = find_invoker(method->unit, signature);
    return true;
}

void vm_invoke(rt_method *method, void *self, void *const *arguments, void *result)
{
    vm_stubs *stubs = vm_stubs_of(method);
    while (!stubs->invoker && !prepare(method, stubs))
        vm_recover_from_load_error();
    stubs->invoker(stubs->entry, self, arguments, result);
}

static gc_object *construct_array(rt_method *constructor, void *const *arguments)
{
    uint32_t count = rt_parameter_count(constructor);
    int32_t *values = (int32_t *)vm_new_bytes(count * sizeof *values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = *(const int32_t *)arguments[i];
    return &vm_new_array(vm_require_descriptor(constructor->owner), values, count)->header;
}

gc_object *vm_construct(rt_method *constructor, void *const *arguments)
{
    rt_type *type = constructor->owner;
    if (type->rank)
        return construct_array(constructor, arguments);
    const jit_implementation *implementation = VM_LOADED(vm_implementation_of(constructor));

    gc_object *object = NULL;
    if (implementation->factory) {
        vm_invoke(implementation->factory, NULL, arguments, &object);
        return object;
    }
    object = vm_new(type);
    vm_invoke(constructor, type->is_value_type ? vm_box_data(object) : object, arguments, NULL);
    return type->is_nullable ? vm_box(type, vm_box_data(object)) : object;
}

rt_method *vm_find_override(const gc_object *object, rt_method *declared)
{
    if (!object)
        vm_throw(vm_new_fault_exception(JIT_NULL_REFERENCE));
    rt_method *found = VM_LOADED(rt_find_override(rt_type_of(object), declared));
    if (found->is_abstract)
        vm_throw_new("System.EntryPointNotFoundException", "%s has no body for %s",
                     rt_type_name(rt_type_of(object)).text, rt_method_name(declared).text);
    return found;
}
