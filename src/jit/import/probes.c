/* Emits the instrumentation of jit/probes.h: call counts, hooks and the stepper's calls.
 *
 * Hooks are called directly, with the address of an ilk_frame. From the end of a hook's enter to the start of its leave
 * the code lies in a JIT_HOOKED region, by which the unwinder knows to call that leave. Such a region has no handler,
 * so it costs the method nothing. */
#include "jit/import/importer.h"
#include "types/world.h"

struct import_hooks {
    const jit_probes *probes;
    ir_slot *frame;
    ir_region **regions; /* by the number of hooks that have been entered */
};

static uint32_t room_for(rt_type *type)
{
    return (uint32_t)align_up(abi_value_bytes(type), sizeof(uint64_t));
}

void jit_lay_out_frame(jit_probes *probes, rt_method *method, const rt_signature *signature)
{
    uint32_t count = import_argument_count(signature), offset = offsetof(ilk_frame, values);
    jit_value *values = rt_allocate(method->owner->assembly->world, count + 1, sizeof *values);
    for (uint32_t i = 0; i <= count; i++) {
        rt_type *type = i == count                      ? signature->result
                        : i == 0 && signature->has_this ? import_this_type(method)
                                                        : signature->parameters[i - signature->has_this];
        values[i] = (jit_value){type, offset};
        offset += room_for(type);
    }
    probes->values = values;
    probes->value_count = count + 1;
    probes->data_offset = offset;
}

const jit_probes *import_probes_of(ir_function *fn, rt_method *method)
{
    if (method == fn->request->method && fn->request->probes)
        return fn->request->probes;
    return fn->runtime->probes_of ? fn->runtime->probes_of(method) : NULL;
}

/* Switches to a copy of the current origin that is in another region. */
static void move_origin(ir_function *fn, ir_region *region, bool is_probe)
{
    fn->origin = arena_copy(fn->arena, fn->origin, sizeof *fn->origin);
    fn->origin->region = region;
    fn->origin->is_probe = is_probe;
}

/* Calls a C function whose arguments are all addresses, and which returns nothing. */
static void call_function(ir_function *fn, jit_c_function function, import_value *arguments, uint32_t count)
{
    rt_signature *signature = ARENA_NEW(fn->arena, rt_signature);
    *signature = (rt_signature){.result = rt_primitive(fn->runtime->world, RT_VOID),
                                .parameters = ARENA_ARRAY(fn->arena, rt_type *, count),
                                .parameter_count = count,
                                .fixed_count = count};
    for (uint32_t i = 0; i < count; i++)
        signature->parameters[i] = rt_primitive(fn->runtime->world, RT_I);
    import_emit_call(fn, &(import_call){.signature = signature, .arguments = arguments},
                     (ir_call){.dispatch = IR_CALL_C, .function = function}, NULL, NULL, NULL);
}

/* Counting. */

void import_count_call(ir_function *fn, const jit_probes *probes)
{
    if (!probes || !probes->call_count)
        return;
    ir_origin *origin = fn->origin;
    move_origin(fn, origin->region, true);
    const ir_access access = ir_at(0);
    ir_node *counter = ir_static_pointer(fn, probes->call_count);
    if (probes->is_count_shared) {
        ir_node *addition = ir_new_node(fn, IR_FETCH_ADD, IR_I64, 2);
        addition->in[0] = counter;
        addition->in[1] = ir_constant(fn, IR_I64, 1);
        addition->storage = IR_INT64;
        addition->access = access;
        ir_append(fn, addition);
    } else {
        ir_store(fn, IR_INT64, counter, access, ir_binary_with(fn, IR_ADD, ir_load(fn, IR_INT64, counter, access), 1));
    }
    fn->origin = origin;
}

/* Hooks. */

static import_location frame_location(const import_hooks *hooks, uint32_t offset)
{
    return import_at(hooks->frame->address, offset);
}

static void set_outcome(ir_function *fn, const import_hooks *hooks, ilk_outcome outcome)
{
    import_location location = frame_location(hooks, offsetof(ilk_frame, outcome));
    ir_store(fn, IR_INT32, location.address, location.access, ir_constant(fn, IR_I32, outcome));
}

static void store_value(ir_function *fn, const import_hooks *hooks, const jit_value *where, import_value value)
{
    if (where->type->kind != RT_VOID)
        import_store(fn, where->type, frame_location(hooks, where->offset), value);
}

static import_value load_value(ir_function *fn, const import_hooks *hooks, const jit_value *where)
{
    if (where->type->kind == RT_VOID)
        return (import_value){0};
    return import_load(fn, where->type, frame_location(hooks, where->offset));
}

static const jit_value *result_of(const import_hooks *hooks)
{
    return &hooks->probes->values[hooks->probes->value_count - 1];
}

static import_location data_location(const import_hooks *hooks, uint32_t index)
{
    return frame_location(hooks, hooks->probes->data_offset + index * sizeof(void *));
}

static ir_node *load_word(ir_function *fn, import_location location)
{
    return ir_load(fn, ir_storage_for(fn->word), location.address, location.access);
}

static void call_hook(ir_function *fn, const import_hooks *hooks, const ilk_hook *hook, ilk_callback *callback,
                      ir_node *data)
{
    import_value arguments[] = {import_scalar(hooks->frame->address), import_scalar(data),
                                import_scalar(ir_pointer(fn, hook)), import_scalar(ir_pointer(fn, callback))};
    if (hook->needs & ILK_CALLS_MANAGED_CODE)
        call_function(fn, (jit_c_function)hooks->probes->guard, arguments, COUNT_OF(arguments));
    else
        call_function(fn, (jit_c_function)callback, arguments, 2);
}

/* A hook runs inside the regions of the hooks that enclose it. */
static void call_enter(ir_function *fn, const import_hooks *hooks, uint32_t index)
{
    const ilk_hook *hook = hooks->probes->hooks[index];
    move_origin(fn, hooks->regions[index], true);
    ir_node *data = load_word(fn, import_at(ir_pointer(fn, &hook->data), 0));
    import_location kept = data_location(hooks, index);
    if (hook->leave)
        ir_store(fn, ir_storage_for(fn->word), kept.address, kept.access, data);
    if (hook->enter)
        call_hook(fn, hooks, hook, hook->enter, data);
}

static void call_leaves(ir_function *fn, const import_hooks *hooks)
{
    for (uint32_t i = hooks->probes->hook_count; i-- > 0;) {
        const ilk_hook *hook = hooks->probes->hooks[i];
        move_origin(fn, hooks->regions[i], true);
        if (hook->leave)
            call_hook(fn, hooks, hook, hook->leave, load_word(fn, data_location(hooks, i)));
    }
}

static import_hooks *open_frame(ir_function *fn, const jit_probes *probes)
{
    import_hooks *hooks = ARENA_NEW(fn->arena, import_hooks);
    jit_probes *own = memcpy(fn->runtime->allocate_low(NULL, sizeof *own), probes, sizeof *own);
    hooks->probes = own;
    hooks->frame = ir_new_slot(fn, probes->data_offset + probes->hook_count * sizeof(uint64_t));
    hooks->frame->is_fixed = true;
    hooks->regions = ARENA_ARRAY(fn->arena, ir_region *, probes->hook_count + 1);
    for (uint32_t i = 0; i <= probes->hook_count; i++) {
        hooks->regions[i] = ARENA_NEW(fn->arena, ir_region);
        *hooks->regions[i] = (ir_region){
            .kind = JIT_HOOKED, .outer = i ? hooks->regions[i - 1] : NULL, .landing = hooks->frame, .probes = own};
    }
    import_location location = frame_location(hooks, offsetof(ilk_frame, probes));
    ir_store(fn, ir_storage_for(fn->word), location.address, location.access, ir_pointer(fn, own));
    set_outcome(fn, hooks, ILK_RETURNED);
    return hooks;
}

static void return_if_skipped(ir_function *fn, const import_hooks *hooks, ir_node *result_address)
{
    ir_block *skipped = ir_new_block(fn, 0), *body = ir_new_block(fn, fn->current->frequency);
    import_location location = frame_location(hooks, offsetof(ilk_frame, outcome));
    ir_node *outcome = ir_load(fn, IR_INT32, location.address, location.access);
    ir_branch(fn, ir_compare_with(fn, IR_EQ, outcome, ILK_SKIPPED), skipped, body);
    fn->current = skipped;
    call_leaves(fn, hooks);
    import_emit_return(fn, result_of(hooks)->type, load_value(fn, hooks, result_of(hooks)), result_address);
    fn->current = body;
}

import_hooks *import_enter_hooks(ir_function *fn, const jit_probes *probes, import_value *arguments,
                                 ir_node *result_address)
{
    import_count_call(fn, probes);
    if (!probes || probes->hook_count == 0)
        return NULL;
    move_origin(fn, NULL, true);
    import_hooks *hooks = open_frame(fn, probes);
    uint32_t argument_count = probes->value_count - 1;
    for (uint32_t i = 0; i < argument_count && probes->needs & ILK_READS_ARGUMENTS; i++)
        store_value(fn, hooks, &probes->values[i], arguments[i]);
    if (probes->needs & ILK_SKIPS_BODY)
        store_value(fn, hooks, result_of(hooks), import_zero(fn, result_of(hooks)->type));
    for (uint32_t i = 0; i < probes->hook_count; i++)
        call_enter(fn, hooks, i);

    if (probes->needs & ILK_SKIPS_BODY)
        return_if_skipped(fn, hooks, result_address);
    for (uint32_t i = 0; i < argument_count && probes->needs & ILK_CHANGES_ARGUMENTS; i++)
        arguments[i] = load_value(fn, hooks, &probes->values[i]);
    move_origin(fn, import_hooked_region(hooks), false);
    return hooks;
}

ir_region *import_hooked_region(const import_hooks *hooks)
{
    return hooks ? hooks->regions[hooks->probes->hook_count] : NULL;
}

import_value import_leave_hooks(ir_function *fn, const import_hooks *hooks, import_value result)
{
    if (!hooks)
        return result;
    move_origin(fn, fn->origin->region, true);
    if (hooks->probes->needs & ILK_READS_RESULT)
        store_value(fn, hooks, result_of(hooks), result);
    call_leaves(fn, hooks);
    if (hooks->probes->needs & ILK_CHANGES_RESULT)
        result = load_value(fn, hooks, result_of(hooks));
    move_origin(fn, NULL, false);
    return result;
}

bool import_leave_for_tail_call(importer *imp)
{
    ir_function *fn = imp->fn;
    if (!imp->hooks)
        return true;
    if (imp->hooks->probes->needs & ILK_AWAITS_TAIL_CALLS)
        return false;
    move_origin(fn, fn->origin->region, true);
    set_outcome(fn, imp->hooks, ILK_TAIL_CALLED);
    call_leaves(fn, imp->hooks);
    move_origin(fn, NULL, false);
    return true;
}

/* Steps. */

void import_prepare_steps(importer *imp)
{
    ir_function *fn = imp->fn;
    jit_value *variables = rt_allocate(fn->runtime->world, imp->graph.variable_count, sizeof *variables);
    /* The list that a vararg method takes after its arguments is not one of its IL's variables. */
    for (uint32_t i = 0, count = 0; i < imp->graph.variable_count; i++)
        if (!imp->signature->is_vararg || i + 1 != imp->graph.argument_count)
            variables[count++] = (jit_value){imp->variables[i].type, (uint32_t)imp->variables[i].home.access.offset};
    imp->steps.variables = variables;
    imp->steps.stack = ir_new_slot(fn, 0);
}

static rt_type *held_type(ir_function *fn, import_value value)
{
    static const rt_kind kinds[] = {[IR_I32] = RT_I4, [IR_I64] = RT_I8, [IR_F32] = RT_R4, [IR_F64] = RT_R8};
    if (value.type)
        return value.type;
    rt_world *world = fn->runtime->world;
    return value.node->type == IR_REF ? rt_core_type(world, RT_CORE_OBJECT)
                                      : rt_primitive(world, kinds[value.node->type]);
}

void import_step(importer *imp)
{
    ir_function *fn = imp->fn;
    ir_origin *origin = fn->origin;
    move_origin(fn, origin->region, true);
    jit_step *step = rt_allocate(fn->runtime->world, 1, sizeof *step + imp->depth * sizeof *step->stack);
    *step = (jit_step){imp->method, imp->steps.variables, imp->instruction.offset, imp->depth};

    ir_slot *stack = imp->steps.stack;
    uint32_t offset = 0;
    for (uint32_t i = 0; i < imp->depth; i++) {
        rt_type *type = held_type(fn, imp->stack[i]);
        step->stack[i] = (jit_value){type, offset};
        import_store(fn, type, import_at(stack->address, offset), imp->stack[i]);
        offset += room_for(type);
    }
    if (offset > stack->size_bytes)
        stack->size_bytes = offset;
    import_value arguments[] = {import_scalar(ir_pointer(fn, step)), import_scalar(imp->variable_block->address),
                                import_scalar(stack->address)};
    call_function(fn, (jit_c_function)imp->steps.function, arguments, COUNT_OF(arguments));
    fn->origin = origin;
}
