/* Loading, storing and converting values of any type. A flat struct is handled leaf by leaf, so it needs no memory. */
#include "jit/import/importer.h"

import_location import_temporary(ir_function *fn, rt_type *type)
{
    return import_at(ir_new_slot(fn, abi_value_bytes(type))->address, 0);
}

ir_node *import_address_of(ir_function *fn, import_location location)
{
    return ir_binary_with(fn, IR_ADD, location.address, location.access.offset);
}

static import_location leaf_location(import_location location, const abi_leaf *leaf)
{
    location.access.offset += (int32_t)leaf->offset;
    return location;
}

void import_copy_bytes(ir_function *fn, uint32_t size_bytes, bool has_references, import_location to,
                       import_location from)
{
    enum { INLINE_LIMIT_BYTES = 256 };
    ir_node *destination = import_address_of(fn, to);
    ir_node *source = import_address_of(fn, from);
    bool needs_barrier = has_references && to.address->op != IR_SLOT;
    /* A volatile copy is a call too: no pass removes a call or moves an access past it, which is what `volatile.`
     * requires. */
    if (needs_barrier || size_bytes > INLINE_LIMIT_BYTES || to.is_volatile || from.is_volatile) {
        ir_check_not_null(fn, to.address);
        IMPORT_HELPER(fn, has_references ? JIT_MOVE_REFERENCES : JIT_MOVE_BYTES, IR_VOID, destination, source,
                      ir_constant(fn, fn->word, size_bytes));
        return;
    }
    ir_node *copy = ir_new_node(fn, IR_COPY, IR_VOID, 2);
    copy->in[0] = destination;
    copy->in[1] = source;
    copy->size_bytes = size_bytes;
    ir_append(fn, copy);
}

void import_copy_struct(ir_function *fn, const rt_type *type, import_location to, import_location from)
{
    import_copy_bytes(fn, type->value.size_bytes, type->value.reference_count > 0, to, from);
}

static import_value new_flat_value(ir_function *fn, rt_type *type)
{
    return (import_value){.type = type, .leaves = ARENA_ARRAY(fn->arena, ir_node *, abi_shape_of(type)->leaf_count)};
}

import_value import_struct_of(ir_function *fn, rt_type *type, ir_node *const *leaves)
{
    import_value value = new_flat_value(fn, type);
    for (uint32_t i = 0; i < abi_shape_of(type)->leaf_count; i++)
        value.leaves[i] = leaves[i];
    return value;
}

static ir_node *load_leaf(ir_function *fn, rt_type *type, import_location location)
{
    ir_node *load = ir_load(fn, ir_leaf_storage(fn, type), location.address, location.access);
    load->is_volatile = location.is_volatile;
    load->class = rt_is_reference(type) ? type : NULL;
    return load;
}

static void store_leaf(ir_function *fn, rt_type *type, import_location location, ir_node *value)
{
    ir_storage storage = ir_leaf_storage(fn, type);
    if (!ir_is_simd_storage(storage))
        value = import_coerce_scalar(fn, storage, import_scalar(value));
    ir_store(fn, storage, location.address, location.access, value)->is_volatile = location.is_volatile;
}

static ir_node *zero_leaf(ir_function *fn, const rt_type *type)
{
    return ir_constant(fn, ir_storage_type(ir_leaf_storage(fn, type)), 0);
}

import_value import_load(ir_function *fn, rt_type *type, import_location location)
{
    if (type->kind != RT_STRUCT)
        return import_scalar(load_leaf(fn, type, location));
    const abi_shape *shape = abi_shape_of(type);
    if (!shape->is_flat) {
        import_location copy = import_temporary(fn, type);
        import_copy_struct(fn, type, copy, location);
        return (import_value){.node = copy.address, .type = type};
    }
    import_value value = new_flat_value(fn, type);
    for (uint32_t i = 0; i < shape->leaf_count; i++)
        value.leaves[i] = load_leaf(fn, shape->leaves[i].type, leaf_location(location, &shape->leaves[i]));
    return value;
}

void import_store(ir_function *fn, rt_type *type, import_location location, import_value value)
{
    value = import_coerce(fn, type, value);
    if (type->kind != RT_STRUCT) {
        ir_store(fn, ir_storage_of(fn, type->kind), location.address, location.access, value.node)->is_volatile =
            location.is_volatile;
        return;
    }
    const abi_shape *shape = abi_shape_of(type);
    if (!shape->is_flat) {
        import_copy_struct(fn, type, location, import_spill(fn, value));
        return;
    }
    for (uint32_t i = 0; i < shape->leaf_count; i++)
        store_leaf(fn, shape->leaves[i].type, leaf_location(location, &shape->leaves[i]), value.leaves[i]);
}

void import_clear(ir_function *fn, rt_type *type, import_location location)
{
    if (type->kind == RT_STRUCT && !abi_shape_of(type)->is_flat)
        ir_zero(fn, import_address_of(fn, location), type->value.size_bytes);
    else
        import_store(fn, type, location, import_zero(fn, type));
}

import_value import_zero(ir_function *fn, rt_type *type)
{
    if (type->kind == RT_VOID)
        return (import_value){0};
    if (type->kind != RT_STRUCT)
        return import_scalar(zero_leaf(fn, type));
    const abi_shape *shape = abi_shape_of(type);
    if (!shape->is_flat) {
        import_location copy = import_temporary(fn, type);
        import_clear(fn, type, copy);
        return (import_value){.node = copy.address, .type = type};
    }
    import_value value = new_flat_value(fn, type);
    for (uint32_t i = 0; i < shape->leaf_count; i++)
        value.leaves[i] = zero_leaf(fn, shape->leaves[i].type);
    return value;
}

import_location import_spill(ir_function *fn, import_value value)
{
    if (value.node)
        return import_at(value.node, 0);
    import_location copy = import_temporary(fn, value.type);
    import_store(fn, value.type, copy, value);
    return copy;
}

ir_node *import_coerce_scalar(ir_function *fn, ir_storage storage, import_value value)
{
    ir_type type = ir_storage_type(storage);
    ir_node *node = value.node;
    if (!value.type && node->type == type && storage > IR_UINT16)
        return node;
    if (value.type || ir_is_float(node->type) != ir_is_float(type))
        import_refuse(fn, "%s is used where %s is needed",
                      value.type                ? "a struct"
                      : ir_is_float(node->type) ? "a float"
                                                : "an integer or object",
                      ir_is_float(type) ? "a float"
                      : type == IR_REF  ? "an object"
                                        : "an integer");
    if (ir_is_float(type))
        return node->type == type ? node : ir_unary(fn, IR_RESIZE_FLOAT, type, node);
    if (type == IR_REF && ir_type_bytes(fn, node->type) != ir_type_bytes(fn, type))
        import_refuse(fn, "an integer is used where an object is needed");
    node = ir_resize(fn, type, false, node);
    return storage <= IR_UINT16 ? ir_extend(fn, storage, node) : node;
}

import_value import_coerce(ir_function *fn, rt_type *type, import_value value)
{
    if (type->kind != RT_STRUCT)
        return import_scalar(import_coerce_scalar(fn, ir_storage_of(fn, type->kind), value));
    if (value.type == type)
        return value;
    if (!value.type || value.type->value.size_bytes != type->value.size_bytes)
        import_refuse(fn, "the struct %s is needed, and the stack has something else", type->name);
    return import_load(fn, type, import_spill(fn, value));
}

ir_node **import_parts(import_value *value, uint32_t *count)
{
    *count = value->node ? 1 : abi_shape_of(value->type)->leaf_count;
    return value->node ? &value->node : value->leaves;
}
