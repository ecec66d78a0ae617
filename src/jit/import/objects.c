/* Allocation, boxes, casts, tokens and typed references. */
#include "jit/import/importer.h"
#include "types/members.h"

ir_node *import_allocate(ir_function *fn, rt_type *type)
{
    enum { INLINE_LIMIT_BYTES = 1024 };
    ir_node *descriptor = ir_pointer(fn, ir_descriptor(fn, type));
    /* Profiling code always calls the helper: that is quicker to compile, and such code is replaced before it has run
     * often. */
    ir_node *object = type->has_finalizer || type->instance.size_bytes > INLINE_LIMIT_BYTES || fn->request->counts
                          ? IMPORT_HELPER(fn, JIT_NEW_OBJECT, IR_REF, descriptor)
                          : ir_append(fn, ir_new_node(fn, IR_NEW_OBJECT, IR_REF, 0));
    object->class = type;
    object->is_exact = object->is_non_null = true;
    return object;
}

import_location import_box_contents(ir_node *box)
{
    return import_at(box, sizeof(gc_object));
}

/* Of a Nullable's two fields, the one that holds the value, or the one that says whether there is one. */
static import_location nullable_field(const rt_type *type, import_location nullable, bool is_value)
{
    const rt_field *field = type->fields;
    while (field->is_static || (strcmp(field->name, "value") == 0) != is_value)
        field++;
    nullable.access.offset += (int32_t)field->offset;
    return nullable;
}

static ir_node *has_value(ir_function *fn, const rt_type *type, import_location nullable)
{
    import_location flag = nullable_field(type, nullable, false);
    return ir_compare_with(fn, IR_NE, ir_load(fn, IR_UINT8, flag.address, flag.access), 0);
}

static ir_node *box_nullable(ir_function *fn, rt_type *type, import_location nullable)
{
    rt_type *inner = type->arguments[0];
    import_join join = {.block = ir_new_block(fn, fn->current->frequency)};
    ir_block *full = ir_new_block(fn, fn->current->frequency), *empty = ir_new_block(fn, fn->current->frequency / 2);
    ir_branch(fn, has_value(fn, type, nullable), full, empty);
    fn->current = full;
    import_value value = import_load(fn, inner, nullable_field(type, nullable, true));
    import_jump_to_join(fn, &join, import_scalar(import_box(fn, inner, value)));
    fn->current = empty;
    import_jump_to_join(fn, &join, import_scalar(ir_constant(fn, IR_REF, 0)));
    ir_node *box = import_finish_join(fn, &join, type).node;
    box->class = inner;
    return box;
}

ir_node *import_box(ir_function *fn, rt_type *type, import_value value)
{
    value = import_coerce(fn, type, value);
    if (rt_is_reference(type))
        return value.node;
    if (!type->is_value_type)
        import_refuse(fn, "a pointer cannot be boxed");
    if (rt_is_byref_like(type))
        import_refuse(fn, "%s is a ref struct, which cannot be boxed", type->name);
    if (type->is_nullable)
        return box_nullable(fn, type, import_spill(fn, value));
    ir_node *box = import_allocate(fn, type);
    import_store(fn, type, import_box_contents(box), value);
    return box;
}

/* Evaluates at compile time the isinst that follows a box of a ref struct, which cannot really be boxed, and skips that
 * instruction. */
static bool passes_test(importer *imp, rt_type *type, cil_instruction test)
{
    rt_type *tested = rt_resolve_type(imp->body, test.token);
    if (!tested)
        ir_fail(imp->fn);
    imp->instruction.next_offset = test.next_offset;
    return rt_is_assignable(type, tested);
}

void import_box_instruction(importer *imp)
{
    rt_type *type = import_type_operand(imp);
    import_value value = import_pop(imp);

    /* Generic code often boxes a T only to test it for null, or to cast it back, and then no box is needed. */
    cil_instruction next = import_peek(imp);
    if (next.op == CIL_ISINST && rt_is_byref_like(type)) {
        if (!passes_test(imp, type, next)) {
            import_push_node(imp, ir_constant(imp->fn, IR_REF, 0));
            return;
        }
        next = import_peek(imp);
    }
    if (type->is_value_type && (next.op == CIL_BRTRUE || next.op == CIL_BRFALSE)) {
        import_push_node(imp, type->is_nullable
                                  ? has_value(imp->fn, type, import_spill(imp->fn, import_coerce(imp->fn, type, value)))
                                  : ir_constant(imp->fn, IR_I32, 1));
    } else if (next.op == CIL_UNBOX_ANY && rt_resolve_type(imp->body, next.token) == type) {
        import_push(imp, import_coerce(imp->fn, type, value));
        imp->instruction.next_offset = next.next_offset;
    } else {
        import_push_node(imp, import_box(imp->fn, type, value));
    }
}

ir_node *import_is_instance(ir_function *fn, ir_node *object, rt_type *type, bool null_passes)
{
    ir_descriptor(fn, type); /* fails now if it must, as in import_new_szarray */
    ir_node *test = ir_new_node(fn, IR_IS_INSTANCE, IR_I32, 1);
    test->in[0] = object;
    test->tested_type = type;
    test->null_passes = null_passes;
    return ir_emit(fn, test);
}

static ir_node *checked_cast(ir_function *fn, ir_node *object, rt_type *type)
{
    ir_node *passes = import_is_instance(fn, object, type, true);
    if (fn->runtime->library.names_types_in_casts)
        ir_check_cast(fn, passes, object, ir_pointer(fn, ir_descriptor(fn, type)));
    else
        ir_check(fn, passes, JIT_INVALID_CAST);
    return ir_assume(fn, object, type, false);
}

void import_cast(importer *imp)
{
    ir_function *fn = imp->fn;
    rt_type *type = import_type_operand(imp);
    ir_node *object = import_pop_object(imp);
    if (type->is_nullable)
        type = type->arguments[0];
    if (imp->instruction.op == CIL_CASTCLASS) {
        import_push_node(imp, checked_cast(fn, object, type));
        return;
    }
    ir_node *result = ir_select(fn, import_is_instance(fn, object, type, false), object, ir_constant(fn, IR_REF, 0));
    if (result->op == IR_SELECT && result != object)
        result->class = type;
    import_push_node(imp, result);
}

static import_location unbox_nullable(ir_function *fn, rt_type *type, ir_node *box)
{
    rt_type *inner = type->arguments[0];
    import_location copy = import_temporary(fn, type);
    import_clear(fn, type, copy);
    ir_block *full = ir_new_block(fn, fn->current->frequency), *after = ir_new_block(fn, fn->current->frequency);
    ir_branch(fn, ir_compare_with(fn, IR_NE, box, 0), full, after);
    fn->current = full;
    ir_node *is_other =
        ir_compare_with(fn, IR_NE, ir_header_field(fn, IR_DESCRIPTOR, box), rt_id_of(ir_descriptor(fn, inner)));
    import_rare_helper(fn, is_other, JIT_FAIL_CAST, box, ir_pointer(fn, ir_descriptor(fn, type)));
    import_store(fn, inner, nullable_field(type, copy, true), import_load(fn, inner, import_box_contents(box)));
    import_location flag = nullable_field(type, copy, false);
    ir_store(fn, IR_UINT8, flag.address, flag.access, ir_constant(fn, IR_I32, true));
    ir_jump(fn, after);
    fn->current = after;
    return copy;
}

static import_location unboxed_location(ir_function *fn, rt_type *type, ir_node *box)
{
    if (type->is_nullable)
        return unbox_nullable(fn, type, box);
    const rt_descriptor *descriptor = ir_descriptor(fn, type);
    ir_check_not_null(fn, box);
    ir_node *is_other = ir_compare_with(fn, IR_NE, ir_header_field(fn, IR_DESCRIPTOR, box), rt_id_of(descriptor));
    import_rare_helper(fn, is_other, JIT_CHECK_UNBOX, box, ir_pointer(fn, descriptor));
    return import_box_contents(box);
}

void import_unbox(importer *imp)
{
    ir_function *fn = imp->fn;
    rt_type *type = import_type_operand(imp);
    ir_node *box = import_pop_object(imp);
    if (imp->instruction.op == CIL_UNBOX_ANY)
        import_push(imp, type->is_value_type ? import_load(fn, type, unboxed_location(fn, type, box))
                                             : import_scalar(checked_cast(fn, box, type)));
    else if (type->is_value_type)
        import_push_node(imp, import_address_of(fn, unboxed_location(fn, type, box)));
    else
        import_refuse(fn, "unbox needs a value type");
}

static rt_type *core_struct(ir_function *fn, rt_core_id id)
{
    rt_type *type = rt_core_type(fn->runtime->world, id);
    if (!rt_load_layout(type))
        ir_fail(fn);
    return type;
}

static ir_type type_of_only_field(const ir_function *fn, rt_type *handle_struct)
{
    return ir_storage_type(ir_storage_of(fn, abi_shape_of(handle_struct)->leaves[0].type->kind));
}

static import_value handle_of(ir_function *fn, rt_member member)
{
    rt_core_id id = member.method ? RT_CORE_METHOD_HANDLE : member.field ? RT_CORE_FIELD_HANDLE : RT_CORE_TYPE_HANDLE;
    rt_type *type = core_struct(fn, id);
    jit_member_handle handle = fn->runtime->library.handle_for(member);
    if (!handle)
        ir_fail(fn);
    ir_node *field = ir_constant(fn, type_of_only_field(fn, type), (intptr_t)handle);
    return import_struct_of(fn, type, &field);
}

void import_token(importer *imp)
{
    rt_member member = {0};
    if (!rt_resolve_member(imp->body, imp->instruction.token, &member))
        ir_fail(imp->fn);
    import_push(imp, handle_of(imp->fn, member));
}

static ir_node *word_for_type_operand(importer *imp)
{
    uintptr_t word = imp->fn->runtime->library.word_for_type(import_type_operand(imp));
    if (!word)
        ir_fail(imp->fn);
    return ir_pointer(imp->fn, (const void *)word);
}

static void make_typed_reference(importer *imp)
{
    ir_function *fn = imp->fn;
    ir_node *type = word_for_type_operand(imp), *leaves[ABI_LEAF_LIMIT];
    for (uint32_t i = 0; i < ABI_LEAF_LIMIT; i++)
        leaves[i] = type;
    leaves[fn->runtime->library.typed_address_index] = import_pop_word(imp);
    import_push(imp, import_struct_of(fn, core_struct(fn, RT_CORE_TYPED_REFERENCE), leaves));
}

/* `type` gives a type's word, or 0 for a typed reference that was never set. */
static import_value type_handle_of(ir_function *fn, ir_node *type)
{
    if (ir_is_constant(type) && type->bits)
        return handle_of(fn, (rt_member){.type = fn->runtime->library.type_in_word((uintptr_t)type->bits)});
    rt_type *handle_struct = core_struct(fn, RT_CORE_TYPE_HANDLE);
    ir_node *field = IMPORT_HELPER(fn, JIT_TYPE_HANDLE, type_of_only_field(fn, handle_struct), type);
    return import_struct_of(fn, handle_struct, &field);
}

void import_typed_reference(importer *imp)
{
    if (imp->instruction.op == CIL_MKREFANY) {
        make_typed_reference(imp);
        return;
    }
    ir_function *fn = imp->fn;
    const jit_library *library = &fn->runtime->library;
    ir_node **leaves =
        import_coerce(fn, rt_core_type(fn->runtime->world, RT_CORE_TYPED_REFERENCE), import_pop(imp)).leaves;
    ir_node *type = leaves[library->typed_type_index];
    if (imp->instruction.op == CIL_REFANYTYPE) {
        import_push(imp, type_handle_of(fn, type));
        return;
    }
    ir_check(fn, ir_compare(fn, IR_EQ, type, word_for_type_operand(imp)), JIT_INVALID_CAST);
    import_push_node(imp, leaves[library->typed_address_index]);
}
