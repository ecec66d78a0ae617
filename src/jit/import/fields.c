/* Instance and static fields, and running a type's initializer before its statics are used. */
#include "jit/import/importer.h"
#include "jit/lanes.h"
#include "types/readonly_statics.h"
#include "types/world.h"

static bool is_initialized(ir_function *fn, rt_type *type)
{
    return !type->initializer || ir_descriptor(fn, type)->is_initialized;
}

void import_initialize_type(ir_function *fn, rt_type *type)
{
    if (is_initialized(fn, type))
        return;
    ir_node *descriptor = ir_static_pointer(fn, ir_descriptor(fn, type));
    ir_node *flag = ir_load(fn, IR_UINT8, descriptor, ir_at(offsetof(rt_descriptor, is_initialized)));
    import_rare_helper(fn, ir_compare_with(fn, IR_EQ, flag, 0), JIT_INITIALIZE_TYPE, descriptor, NULL);
}

static void *static_address(ir_function *fn, const rt_field *field)
{
    void *address = fn->runtime->static_address(field);
    if (!address)
        ir_fail(fn);
    return address;
}

ir_node *import_thread_word(ir_function *fn, void *const *cell)
{
    ir_node *word = ir_append(fn, ir_new_node(fn, IR_THREAD_WORD, fn->word, 0));
    word->bits = (intptr_t)cell;
    return word;
}

static ir_node *thread_statics(ir_function *fn, rt_descriptor *descriptor)
{
    void *const *cell = fn->runtime->thread_statics_cell(descriptor);
    if (!cell)
        return IMPORT_HELPER(fn, JIT_THREAD_STATICS, fn->word, ir_pointer(fn, descriptor));
    import_rare_helper(fn, ir_compare_with(fn, IR_EQ, import_thread_word(fn, cell), 0), JIT_THREAD_STATICS,
                       ir_pointer(fn, descriptor), NULL);
    return import_thread_word(fn, cell);
}

static import_location static_location(importer *imp, const rt_field *field)
{
    ir_function *fn = imp->fn;
    rt_type *owner = field->owner;
    bool is_ensured =
        imp->method->owner == owner && (imp->method == owner->initializer || import_initializes_owner(imp->method));
    if (!is_ensured)
        import_initialize_type(fn, owner);
    if (field->is_thread_static)
        return import_at(thread_statics(fn, ir_descriptor(fn, owner)), field->offset);
    return import_at(ir_static_pointer(fn, static_address(fn, field)), 0);
}

static ir_node *constant_leaf(ir_function *fn, rt_type *type, const uint8_t *address, bool is_frozen)
{
    ir_storage storage = ir_leaf_storage(fn, type);
    if (ir_is_simd_storage(storage)) {
        ir_vector_bytes bytes = {0};
        memcpy(&bytes, address, type->simd_bytes);
        return ir_vector_constant(fn, ir_storage_type(storage), &bytes);
    }
    if (storage != IR_REFERENCE) {
        int64_t bits = 0;
        memcpy(&bits, address, ir_storage_bytes(fn, storage));
        return import_coerce_scalar(fn, storage, import_scalar(ir_constant(fn, ir_storage_type(storage), bits)));
    }
    const gc_object *object = *(gc_object *const *)address;
    if (!object)
        return ir_constant(fn, IR_REF, 0);
    if (gc_is_immortal(object))
        return ir_immortal(fn, object);
    ir_node *load = ir_load(fn, IR_REFERENCE, ir_static_pointer(fn, address), ir_immutable_at(0));
    load->class = rt_type_of(object);
    load->is_exact = load->is_non_null = true;
    load->is_frozen = is_frozen;
    return load;
}

import_value import_constant_static(ir_function *fn, const rt_field *field, bool is_frozen)
{
    const uint8_t *address = static_address(fn, field);
    if (field->type->kind != RT_STRUCT)
        return import_scalar(constant_leaf(fn, field->type, address, is_frozen));
    const abi_shape *shape = abi_shape_of(field->type);
    if (!shape->is_flat)
        return import_load(fn, field->type, import_at(ir_static_pointer(fn, address), 0));
    ir_node *leaves[ABI_LEAF_LIMIT];
    for (uint32_t i = 0; i < shape->leaf_count; i++)
        leaves[i] = constant_leaf(fn, shape->leaves[i].type, address + shape->leaves[i].offset, is_frozen);
    return import_struct_of(fn, field->type, leaves);
}

static import_value field_of_flat_struct(ir_function *fn, import_value whole, const rt_field *field)
{
    const abi_shape *shape = abi_shape_of(whole.type);
    /* Leaves are in the order of declaration, so with auto layout a field's first leaf need not be its lowest. */
    uint32_t first = 0;
    while (first < shape->leaf_count && shape->leaves[first].offset - field->offset >= abi_value_bytes(field->type))
        first++;
    return field->type->kind == RT_STRUCT ? import_struct_of(fn, field->type, whole.leaves + first)
                                          : import_scalar(whole.leaves[first]);
}

static import_location instance_location(importer *imp, const rt_field *field)
{
    ir_function *fn = imp->fn;
    import_value holder = import_pop(imp);
    import_location location;
    if (holder.type) {
        location = import_spill(fn, import_coerce(fn, field->owner, holder));
    } else if (field->owner->kind < RT_STRUCT && holder.node->type != fn->word) {
        location = import_temporary(fn, field->owner);
        import_store(fn, field->owner, location, holder);
    } else {
        location.address = import_coerce_scalar(fn, ir_storage_for(fn->word), holder);
        /* Through a pointer to a struct, a store needs no null check, since it faults by itself. */
        cil_op op = imp->instruction.op;
        bool is_excused =
            fn->runtime->library.skips_ldflda_null_check && rt_is_in_class_library(imp->method->owner->assembly);
        if (!field->owner->is_value_type || op == CIL_LDFLD || (op == CIL_LDFLDA && !is_excused))
            ir_check_not_null(fn, location.address);
    }
    return import_at(location.address, field->offset);
}

bool import_wants_only_field(const importer *imp, const rt_type *type, import_location location)
{
    return type->kind == RT_STRUCT && location.address && !location.is_volatile && import_peek(imp).op == CIL_LDFLD;
}

/* First-tier code reads a program's own fields afresh, which leaves a program time to change one by reflection. */
static bool is_constant(ir_function *fn, rt_field *field)
{
    return field->is_static && field->is_read_only && !field->is_thread_static && field->owner->initializer &&
           is_initialized(fn, field->owner) &&
           (import_is_optimising(fn) || rt_is_in_class_library(field->owner->assembly)) && rt_claim_as_constant(field);
}

void import_field_access(importer *imp)
{
    ir_function *fn = imp->fn;
    cil_op op = imp->instruction.op;
    rt_field *field = rt_resolve_field(imp->body, imp->instruction.token);
    if (!field)
        ir_fail(fn);
    import_check_access(imp, (rt_member){.field = field});
    if (op >= CIL_LDSFLD && !field->is_static)
        import_refuse(fn, "%s names %s, which is not static", cil_ops[op].name, field->name);

    bool loads = op == CIL_LDFLD || op == CIL_LDSFLD;
    bool stores = op == CIL_STFLD || op == CIL_STSFLD;
    import_value stored = stores ? import_pop(imp) : (import_value){0};
    if (op < CIL_LDSFLD && field->is_static)
        import_pop(imp);
    if (loads && !field->is_static && imp->depth > 0 && imp->stack[imp->depth - 1].leaves &&
        imp->stack[imp->depth - 1].type == field->owner && !field->owner->simd_bytes) {
        import_push(imp, field_of_flat_struct(fn, import_pop(imp), field));
        return;
    }
    if (stores && imp->method != field->owner->initializer && !rt_claim_for_writing(field))
        ir_fail(fn);
    if (loads && is_constant(fn, field)) {
        import_push(imp, import_constant_static(fn, field, true));
        return;
    }

    import_location location = field->is_static ? static_location(imp, field) : instance_location(imp, field);
    location.is_volatile = imp->prefixes.is_volatile;
    if (stores)
        import_store(fn, field->type, location, stored);
    else if (loads && !import_wants_only_field(imp, field->type, location))
        import_push(imp, import_load(fn, field->type, location));
    else
        import_push_node(imp, import_address_of(fn, location));
}
