/* The folding rules that follow from what is known of an object's type. */
#include "jit/fold.h"

rt_type *ir_exact_class(const ir_node *object)
{
    rt_type *class = object->class;
    /* An array's declared type is never exact, even if it is sealed: an int32[] may be a uint32[], and so on. Variance
     * does the same to delegates. */
    bool is_final = class && class->is_sealed && !class->element && !class->is_delegate;
    return object->is_exact || is_final ? class : NULL;
}

void ir_reconcile_classes(ir_node *value, const ir_node *load)
{
    bool is_other_view =
        value->op == IR_LOAD && value->class != load->class && value->access.offset == load->access.offset;
    if (is_other_view && !value->is_exact)
        value->class = NULL;
}

const gc_object *ir_known_object(const ir_node *node)
{
    if (node->type != IR_REF)
        return NULL;
    if (ir_is_constant(node))
        return node->class ? (const gc_object *)(intptr_t)node->bits : NULL;
    if (node->op == IR_LOAD && node->is_frozen)
        return *(gc_object *const *)(intptr_t)(node->in[0]->bits + node->access.offset);
    return NULL;
}

ir_node *ir_test_behind_cast(const ir_node *value)
{
    ir_node *test = value->op == IR_SELECT ? value->in[0] : NULL;
    bool is_cast = test && test->op == IR_IS_INSTANCE && !test->null_passes && ir_equals(value->in[2], 0) &&
                   ir_underlying(test->in[0]) == ir_underlying(value->in[1]);
    return is_cast ? test : NULL;
}

static ir_node *fold_assumption(ir_node *node)
{
    ir_node *object = node->in[0];
    node->is_non_null |= object->is_non_null;
    if (ir_is_constant(object))
        return object;
    if (node->is_non_null && !object->is_non_null)
        return NULL;
    if (ir_exact_class(object))
        return object;
    bool says_less = !node->is_exact && object->class && !object->class->is_interface &&
                     rt_is_assignable(object->class, node->class);
    return says_less ? object : NULL;
}

static ir_node *fold_instance_test(ir_function *fn, ir_node *node)
{
    ir_node *object = node->in[0];
    if (ir_equals(object, 0))
        return ir_constant(fn, IR_I32, node->null_passes);

    /* A declared interface type is not trusted, because nothing checks that an object stored as one implements it. */
    rt_type *class = object->class;
    bool always_is = node->tested_type == rt_core_type(fn->runtime->world, RT_CORE_OBJECT) ||
                     (class && !class->is_interface && rt_is_assignable(class, node->tested_type));
    if (always_is)
        return node->null_passes ? ir_constant(fn, IR_I32, 1) : ir_compare_with(fn, IR_NE, object, 0);
    if (ir_exact_class(object))
        return node->null_passes ? ir_compare_with(fn, IR_EQ, object, 0) : ir_constant(fn, IR_I32, 0);
    return NULL;
}

static ir_node *fold_length(ir_function *fn, ir_node *node)
{
    ir_node *object = node->in[0] = ir_underlying(node->in[0]);
    if (object->op == IR_NEW_SZARRAY)
        return ir_resize(fn, IR_I32, false, ir_resolve(object->in[0]));
    const gc_object *known = ir_known_object(object);
    if (known && rt_descriptor_of(known)->gc.element_bytes)
        return ir_constant(fn, IR_I32, ((const gc_sequence *)known)->length);
    return NULL;
}

/* If `value` is a System.Type whose descriptor is known, returns a node for that descriptor; otherwise NULL. */
static ir_node *descriptor_behind(ir_function *fn, ir_node *value)
{
    if (value->op == IR_TYPE_OBJECT)
        return value->in[0];
    const gc_object *object = ir_known_object(value);
    const rt_type *type = object ? fn->runtime->type_in_object(object) : NULL;
    const rt_descriptor *descriptor = type ? type->descriptor : NULL;
    return descriptor && descriptor->type_object == object ? ir_constant(fn, IR_I32, rt_id_of(descriptor)) : NULL;
}

ir_node *ir_fold_type_comparison(ir_function *fn, const ir_node *test)
{
    if (test->in[0]->op != IR_TYPE_OBJECT && test->in[1]->op != IR_TYPE_OBJECT)
        return NULL;
    ir_node *left = descriptor_behind(fn, test->in[0]);
    ir_node *right = descriptor_behind(fn, test->in[1]);
    return left && right ? ir_compare(fn, test->condition, left, right) : NULL;
}

ir_node *ir_fold_object(ir_function *fn, ir_node *node)
{
    switch (node->op) {
    case IR_ASSUME:
        return fold_assumption(node);
    case IR_IS_INSTANCE:
        return fold_instance_test(fn, node);
    case IR_TYPE_OBJECT:
        return ir_is_constant(node->in[0])
                   ? ir_immortal(fn,
                                 fn->runtime->type_object(rt_descriptor_at((rt_descriptor_id)node->in[0]->bits)->type))
                   : NULL;
    case IR_LENGTH:
        return fold_length(fn, node);
    default: {
        rt_type *class = ir_exact_class(node->in[0]);
        if (class)
            return ir_constant(fn, IR_I32, rt_id_of(ir_descriptor(fn, class)));
        node->in[0] = ir_underlying(node->in[0]);
        return NULL;
    }
    }
}
