/* Dispatches each IL instruction to the importer for its family, and imports those that are too simple to need a
 * file. */
#include "jit/import/importer.h"

/* The type that an instruction of the ldind, stind, ldelem or stelem families has in its name. */
static rt_type *named_type(const importer *imp)
{
    static const rt_kind loads[] = {RT_I1, RT_U1, RT_I2, RT_U2, RT_I4, RT_U4, RT_I8, RT_I, RT_R4, RT_R8, RT_CLASS};
    static const rt_kind indirect_stores[] = {RT_CLASS, RT_I1, RT_I2, RT_I4, RT_I8, RT_R4, RT_R8};
    static const rt_kind element_stores[] = {RT_I, RT_I1, RT_I2, RT_I4, RT_I8, RT_R4, RT_R8, RT_CLASS};
    cil_op op = imp->instruction.op;
    rt_kind kind = op <= CIL_LDIND_REF    ? loads[op - CIL_LDIND_I1]
                   : op <= CIL_STIND_R8   ? indirect_stores[op - CIL_STIND_REF]
                   : op <= CIL_LDELEM_REF ? loads[op - CIL_LDELEM_I1]
                   : op <= CIL_STELEM_REF ? element_stores[op - CIL_STELEM_I]
                                          : RT_I;
    rt_world *world = imp->fn->runtime->world;
    return kind == RT_CLASS ? rt_core_type(world, RT_CORE_OBJECT) : rt_primitive(world, kind);
}

static import_location pop_location(importer *imp)
{
    import_location location = import_at(import_pop_word(imp), 0);
    location.is_volatile = imp->prefixes.is_volatile;
    return location;
}

static void load_indirect(importer *imp, rt_type *type)
{
    import_location location = pop_location(imp);
    ir_check_not_null(imp->fn, location.address);
    import_push(imp, import_load(imp->fn, type, location));
}

static void store_indirect(importer *imp, rt_type *type)
{
    import_value value = import_pop(imp);
    import_store(imp->fn, type, pop_location(imp), value);
}

static void duplicate(importer *imp)
{
    import_value value = import_pop(imp);
    import_push(imp, value);
    import_push(imp, value.type && value.node ? import_load(imp->fn, value.type, import_spill(imp->fn, value)) : value);
}

/* An address for cpblk or initblk may be null only if the size is 0. */
static ir_node *checked_block(ir_function *fn, ir_node *address, ir_node *size)
{
    ir_node *is_null = ir_compare_with(fn, IR_EQ, address, 0);
    if (address->op != IR_ADD && !ir_equals(is_null, 0))
        import_rare_helper(fn, is_null, JIT_CHECK_EMPTY, size, NULL);
    return address;
}

static void block_operation(importer *imp)
{
    ir_function *fn = imp->fn;
    bool copies = imp->instruction.op == CIL_CPBLK;
    ir_node *size = ir_resize(fn, fn->word, true, import_pop_integer(imp));
    ir_node *source = copies ? checked_block(fn, import_pop_word(imp), size) : import_pop_integer(imp);
    ir_node *destination = checked_block(fn, import_pop_word(imp), size);
    IMPORT_HELPER(fn, copies ? JIT_MOVE_BYTES : JIT_FILL_BYTES, IR_VOID, destination, source, size);
    if (!imp->prefixes.is_volatile)
        VEC_LAST(&fn->current->nodes)->call->block_operation = copies ? IR_MOVES_BYTES : IR_FILLS_BYTES;
}

enum { BLOCK_SLACK_BYTES = 15 };

/* As on .NET, a localloc block is aligned to 16 bytes, so that C may use it for SSE vectors. */
static ir_node *aligned_block(ir_function *fn, ir_node *start)
{
    return ir_binary_with(fn, IR_AND, ir_binary_with(fn, IR_ADD, start, BLOCK_SLACK_BYTES), ~BLOCK_SLACK_BYTES);
}

static void allocate_on_stack(importer *imp)
{
    enum { SLOT_LIMIT_BYTES = 1024 };
    ir_function *fn = imp->fn;
    ir_node *size = ir_resize(fn, fn->word, true, import_pop_integer(imp));
    if (imp->block->handler_clause != FLOW_NONE)
        import_refuse(fn, "localloc is inside a handler");
    bool is_zeroed = !import_skips_zeroing(imp);
    if (ir_is_constant(size) && size->bits > 0 && size->bits <= SLOT_LIMIT_BYTES && imp->block->loop_depth == 0) {
        bool is_tiny = size->bits <= BLOCK_SLACK_BYTES;
        ir_slot *slot = ir_new_slot(fn, (uint32_t)size->bits + (is_tiny ? 0 : BLOCK_SLACK_BYTES));
        if (is_zeroed)
            ir_zero(fn, slot->address, slot->size_bytes);
        import_push_node(imp, is_tiny ? slot->address : aligned_block(fn, slot->address));
        return;
    }
    fn->allocates_stack = true;
    ir_node *padded =
        ir_select(fn, ir_compare_with(fn, IR_GT, size, 0), ir_binary_with(fn, IR_ADD, size, BLOCK_SLACK_BYTES), size);
    ir_node *start = ir_unary(fn, IR_STACK_ALLOCATE, fn->word, padded);
    start->is_zeroed = is_zeroed;
    ir_node *block = aligned_block(fn, start);
    import_push_node(imp, ir_select(fn, ir_compare_with(fn, IR_EQ, size, 0), size, block));
}

static void return_instruction(importer *imp)
{
    import_value value = imp->signature->result->kind == RT_VOID ? (import_value){0} : import_pop(imp);
    if (imp->depth > 0)
        import_refuse(imp->fn, "ret leaves %u values on the stack", imp->depth);
    if (imp->block->try_clause != FLOW_NONE || imp->block->handler_clause != FLOW_NONE)
        import_refuse(imp->fn, "ret is inside a try block or handler, which only leave can go out of");
    import_return(imp, value);
}

static void comparison(importer *imp)
{
    static const ir_condition branches[] = {IR_EQ, IR_GE, IR_GT, IR_LE, IR_LT, IR_NE, IR_UGE, IR_UGT, IR_ULE, IR_ULT};
    static const ir_condition tests[] = {IR_EQ, IR_GT, IR_UGT, IR_LT, IR_ULT};
    cil_op op = imp->instruction.op;
    if (op >= CIL_CEQ)
        import_push_node(imp, import_comparison(imp, tests[op - CIL_CEQ]));
    else if (op >= CIL_BEQ)
        import_branch(imp, import_comparison(imp, branches[op - CIL_BEQ]));
    else
        import_branch(imp, ir_compare_with(imp->fn, op == CIL_BRTRUE ? IR_NE : IR_EQ, import_pop_integer(imp), 0));
}

static ir_node *constant(importer *imp)
{
    static const ir_type types[] = {IR_I32, IR_I64, IR_F32, IR_F64};
    if (imp->instruction.op == CIL_LDSTR)
        return ir_immortal(imp->fn, (const gc_object *)imp->fn->runtime->literal(imp->body, imp->instruction.token));
    if (imp->instruction.op == CIL_LDNULL)
        return ir_constant(imp->fn, IR_REF, 0);
    if (imp->instruction.op == CIL_SIZEOF)
        return ir_constant(imp->fn, IR_I32, abi_value_bytes(import_type_operand(imp)));
    return ir_constant(imp->fn, types[imp->instruction.op - CIL_LDC_I4], imp->instruction.integer);
}

static void typed_memory_operation(importer *imp)
{
    rt_type *type = import_type_operand(imp);
    cil_op op = imp->instruction.op;
    if (op == CIL_LDOBJ || op == CIL_CPOBJ)
        load_indirect(imp, type);
    if (op == CIL_STOBJ || op == CIL_CPOBJ)
        store_indirect(imp, type);
    if (op == CIL_INITOBJ)
        import_clear(imp->fn, type, pop_location(imp));
}

static void prefix(importer *imp)
{
    cil_op op = imp->instruction.op;
    imp->prefixes.is_volatile |= op == CIL_VOLATILE;
    imp->prefixes.is_tail |= op == CIL_TAIL;
    imp->prefixes.is_read_only |= op == CIL_READONLY;
    if (op == CIL_CONSTRAINED)
        imp->prefixes.constrained = import_type_operand(imp);
}

static void ignore(importer *imp)
{
    (void)imp;
}

static void push_constant(importer *imp)
{
    import_push_node(imp, constant(imp));
}

static void discard(importer *imp)
{
    import_pop(imp);
}

static void jump(importer *imp)
{
    import_goto(imp, imp->instruction.offset, imp->instruction.target);
}

static void leave(importer *imp)
{
    import_leave(imp, imp->block, imp->instruction.offset, imp->instruction.offset, imp->instruction.target);
}

static void load_named(importer *imp)
{
    load_indirect(imp, named_type(imp));
}

static void store_named(importer *imp)
{
    store_indirect(imp, named_type(imp));
}

static void named_element(importer *imp)
{
    import_element_access(imp, named_type(imp));
}

static void typed_element(importer *imp)
{
    import_element_access(imp, import_type_operand(imp));
}

static void length(importer *imp)
{
    ir_node *array = import_pop_object(imp);
    ir_check_not_null(imp->fn, array);
    import_push_node(imp, ir_resize(imp->fn, imp->fn->word, true, ir_header_field(imp->fn, IR_LENGTH, array)));
}

/* The short forms never get here: cil_generalize has turned them into these. */
static void (*const families[CIL_OP_COUNT])(importer *imp) = {
    [CIL_NOP... CIL_BREAK] = ignore,
    [CIL_LDARG... CIL_STLOC] = import_variable_access,
    [CIL_LDNULL] = push_constant,
    [CIL_LDC_I4... CIL_LDC_R8] = push_constant,
    [CIL_LDSTR] = push_constant,
    [CIL_SIZEOF] = push_constant,
    [CIL_LDTOKEN] = import_token,
    [CIL_DUP] = duplicate,
    [CIL_POP] = discard,

    [CIL_ADD... CIL_XOR] = import_arithmetic,
    [CIL_ADD_OVF... CIL_SUB_OVF_UN] = import_arithmetic,
    [CIL_SHL... CIL_SHR_UN] = import_shift,
    [CIL_NEG... CIL_NOT] = import_negation,
    [CIL_CONV_I1... CIL_CONV_U8] = import_conversion,
    [CIL_CONV_R_UN] = import_conversion,
    [CIL_CONV_OVF_I1_UN... CIL_CONV_OVF_U_UN] = import_conversion,
    [CIL_CONV_OVF_I1... CIL_CONV_OVF_U8] = import_conversion,
    [CIL_CONV_U2... CIL_CONV_OVF_U] = import_conversion,
    [CIL_CONV_U] = import_conversion,
    [CIL_CKFINITE] = import_finiteness_check,
    [CIL_CEQ... CIL_CLT_UN] = comparison,

    [CIL_BR] = jump,
    [CIL_BRFALSE... CIL_BLT_UN] = comparison,
    [CIL_SWITCH] = import_switch,
    [CIL_RET] = return_instruction,
    [CIL_LEAVE] = leave,
    [CIL_ENDFINALLY] = import_end_handler,
    [CIL_ENDFILTER] = import_end_handler,
    [CIL_THROW] = import_throw,
    [CIL_RETHROW] = import_throw,

    [CIL_CALL] = import_call_instruction,
    [CIL_CALLVIRT] = import_call_instruction,
    [CIL_CALLI] = import_indirect_call,
    [CIL_JMP] = import_jump_to_method,
    [CIL_NEWOBJ] = import_new_object,
    [CIL_LDFTN... CIL_LDVIRTFTN] = import_function_pointer,
    [CIL_ARGLIST] = import_argument_list,

    [CIL_LDIND_I1... CIL_LDIND_REF] = load_named,
    [CIL_STIND_REF... CIL_STIND_R8] = store_named,
    [CIL_STIND_I] = store_named,
    [CIL_CPOBJ... CIL_LDOBJ] = typed_memory_operation,
    [CIL_STOBJ] = typed_memory_operation,
    [CIL_INITOBJ] = typed_memory_operation,
    [CIL_CPBLK... CIL_INITBLK] = block_operation,
    [CIL_LOCALLOC] = allocate_on_stack,
    [CIL_LDFLD... CIL_STSFLD] = import_field_access,

    [CIL_CASTCLASS... CIL_ISINST] = import_cast,
    [CIL_BOX] = import_box_instruction,
    [CIL_UNBOX] = import_unbox,
    [CIL_UNBOX_ANY] = import_unbox,
    [CIL_MKREFANY] = import_typed_reference,
    [CIL_REFANYVAL] = import_typed_reference,
    [CIL_REFANYTYPE] = import_typed_reference,

    [CIL_NEWARR] = import_new_szarray,
    [CIL_LDLEN] = length,
    [CIL_LDELEMA] = typed_element,
    [CIL_LDELEM_I1... CIL_STELEM_REF] = named_element,
    [CIL_LDELEM... CIL_STELEM] = typed_element,
};

void import_instruction(importer *imp)
{
    if (cil_ops[imp->instruction.op].flow == CIL_FLOW_PREFIX) {
        prefix(imp);
        return;
    }
    families[imp->instruction.op](imp);
    imp->prefixes = (import_prefixes){0};
}
