/* Virtual, interface and delegate calls. Where the target is known, the call is direct. Where the profile shows one or
 * two dominant targets, each gets a guard and a direct call ahead of the general call (guarded devirtualisation). */
#include "flow/stack.h"
#include "jit/cfg.h"
#include "jit/import/import.h"
#include "jit/import/importer.h"

/* Builds one arm of a guarded call. For a direct arm, `key` is what the guard matched: a descriptor's id, or an
 * invoker's address. */
typedef import_value call_builder(ir_function *fn, import_call *call, ir_node *tested, uint32_t key);

static import_value call_with_copy(ir_function *fn, import_call call, call_builder *build, ir_node *tested,
                                   uint32_t key)
{
    call.arguments =
        arena_copy(fn->arena, call.arguments, import_argument_count(call.signature) * sizeof *call.arguments);
    return build(fn, &call, tested, key);
}

typedef struct guarded_call {
    ir_node *tested;
    bool (*is_usable)(ir_function *fn, const import_call *call, uint32_t key);
    call_builder *direct, *general;
} guarded_call;

typedef struct guess {
    uint32_t key;
    float share;
} guess;

enum { DOMINANT_LIMIT = 2, GUESS_LIMIT = DOMINANT_LIMIT + JIT_FORMER_COUNT };

static bool is_guessed(const guess *guesses, uint32_t count, uint32_t key)
{
    for (uint32_t i = 0; i < count; i++)
        if (guesses[i].key == key)
            return true;
    return false;
}

static bool may_guess(ir_function *fn, const import_call *call, const guarded_call *plan, uint32_t key)
{
    return fn->runtime->may_rely_on_sample(fn->request->method, key) && plan->is_usable(fn, call, key);
}

/* Lists the targets to guard for: the dominant ones of this profile, and then those of earlier profiles, which may come
 * back. Returns how many there are. */
static uint32_t list_guesses(ir_function *fn, const import_call *call, const guarded_call *plan, guess *guesses)
{
    const float former_share = 0.1F;
    uint32_t count = 0;
    for (uint32_t key = 0; count < DOMINANT_LIMIT; count++) {
        key = guesses[count].key = jit_dominant_target(call->samples, key, &guesses[count].share);
        if (!key || !may_guess(fn, call, plan, key))
            break;
    }
    for (uint32_t i = 0; i < JIT_FORMER_COUNT; i++) {
        uint32_t key = call->samples->former[i];
        if (!key || is_guessed(guesses, count, key) || !may_guess(fn, call, plan, key))
            continue;
        for (uint32_t k = 0; k < count; k++)
            guesses[k].share *= 1 - former_share;
        guesses[count++] = (guess){key, former_share};
    }
    return count;
}

static import_value call_guarded(ir_function *fn, import_call *call, const guarded_call *plan)
{
    const float least_share_left = 0.005F;
    if (call->samples && !import_is_optimising(fn))
        import_take_sample(fn, call->samples, ir_resize(fn, IR_I32, true, plan->tested));
    if (!call->samples || !import_is_optimising(fn) || call->is_tail)
        return plan->general(fn, call, plan->tested, 0);

    guess guesses[GUESS_LIMIT];
    uint32_t count = list_guesses(fn, call, plan, guesses);
    float frequency = fn->current->frequency;
    float share_left = 1;
    import_join join = {.block = ir_new_block(fn, frequency)};
    for (const guess *next = guesses; next < guesses + count; next++) {
        share_left = share_left - next->share > least_share_left ? share_left - next->share : least_share_left;
        ir_block *matched = ir_new_block(fn, frequency * next->share);
        ir_block *other = ir_new_block(fn, frequency * share_left);
        ir_branch(fn, ir_compare_with(fn, IR_EQ, plan->tested, next->key), matched, other);
        fn->current = matched;
        import_jump_to_join(fn, &join, call_with_copy(fn, *call, plan->direct, plan->tested, next->key));
        fn->current = other;
    }
    fn->guard_count += count;
    if (share_left <= least_share_left || (call->samples->taken == 0 && frequency >= least_share_left))
        import_count_guard_miss(fn);
    import_jump_to_join(fn, &join, plan->general(fn, call, plan->tested, 0));
    return import_finish_join(fn, &join, call->signature->result);
}

static void unbox_receiver(ir_function *fn, import_call *call)
{
    call->arguments[0].node = ir_binary_with(fn, IR_ADD, call->arguments[0].node, sizeof(gc_object));
}

static import_value call_directly(ir_function *fn, import_call *call, rt_method *target)
{
    call->method = target;
    call->signature = import_signature_of(fn, target);
    call->is_virtual = false;
    return import_invoke(fn, call);
}

static rt_method *override_in(rt_type *class, rt_method *declared)
{
    rt_method *target = rt_is_assignable(class, declared->owner) ? rt_find_override(class, declared) : NULL;
    return target && !target->is_abstract ? target : NULL;
}

/* The one method that a virtual call can reach on this receiver, or NULL. */
static rt_method *known_target(const ir_node *receiver, rt_method *declared)
{
    rt_type *exact = ir_exact_class(receiver);
    if (exact)
        return override_in(exact, declared);
    if (!receiver->class || receiver->class->is_interface || declared->owner->is_interface)
        return NULL;
    rt_method *target = override_in(receiver->class, declared);
    /* A final method that a MethodImpl put in this slot seals only its own slot, so a subclass may still override this
     * one. */
    return target && target->is_final && target->slot == declared->slot ? target : NULL;
}

static import_value call_override(ir_function *fn, import_call *call, rt_method *target)
{
    if (target->owner->is_value_type)
        unbox_receiver(fn, call);
    return call_directly(fn, call, target);
}

static bool has_override(ir_function *fn, const import_call *call, uint32_t id)
{
    (void)fn;
    return override_in(rt_descriptor_at(id)->type, call->method) != NULL;
}

static import_value call_on_class(ir_function *fn, import_call *call, ir_node *descriptor, uint32_t id)
{
    (void)descriptor;
    rt_type *class = rt_descriptor_at(id)->type;
    call->arguments[0].node = ir_assume(fn, call->arguments[0].node, class, true);
    return call_override(fn, call, override_in(class, call->method));
}

static import_value call_through_table(ir_function *fn, import_call *call, ir_node *descriptor, uint32_t key)
{
    (void)descriptor;
    (void)key;
    jit_virtual_call route;
    if (!fn->runtime->virtual_call(call->method, &route))
        ir_fail(fn);
    ir_call plan = {.dispatch = IR_CALL_TABLE, .method = call->method, .table_offset = route.table_offset};
    return import_emit_call(fn, call, plan, NULL, route.selector ? ir_constant(fn, IR_I32, route.selector) : NULL,
                            NULL);
}

import_value import_virtual_call(ir_function *fn, import_call *call)
{
    rt_method *declared = call->method;
    ir_node *receiver = call->arguments[0].node = import_coerce_scalar(fn, IR_REFERENCE, call->arguments[0]);
    ir_check_not_null(fn, receiver);
    if (!declared->is_virtual || (!declared->owner->is_interface && (declared->is_final || declared->owner->is_sealed)))
        return call_override(fn, call, declared);
    rt_method *target = import_is_optimising(fn) || ir_is_constant(receiver) ? known_target(receiver, declared) : NULL;
    if (target)
        return call_override(fn, call, target);
    guarded_call plan = {ir_header_field(fn, IR_DESCRIPTOR, receiver), has_override, call_on_class, call_through_table};
    return call_guarded(fn, call, &plan);
}

static ir_node *delegate_field(ir_function *fn, ir_node *delegate, ir_storage storage, uint32_t offset)
{
    return ir_load(fn, storage, delegate, ir_immutable_at((int32_t)offset));
}

static rt_method *invoker_at(ir_function *fn, uint32_t address, bool *is_boxed)
{
    return fn->runtime->method_at_entry((jit_c_function)(uintptr_t)address, is_boxed);
}

static bool is_passed_alike(const rt_type *a, const rt_type *b)
{
    return a == b || (flow_kind_of(a) == flow_kind_of(b) && a->kind != RT_STRUCT);
}

/* Whether the bound method's signature matches Invoke's. Code that is not type-safe can bind a delegate to any
 * method. */
static bool suits_delegate(const rt_signature *invoke, const rt_signature *bound)
{
    if (!bound || bound->parameter_count + bound->has_this != invoke->parameter_count + 1)
        return false;
    for (uint32_t i = 0; i < invoke->parameter_count; i++)
        if (!is_passed_alike(invoke->parameters[i], bound->parameters[i + !bound->has_this]))
            return false;
    return is_passed_alike(invoke->result, bound->result) &&
           (bound->has_this || flow_kind_of(bound->parameters[0]) == FLOW_OBJECT);
}

static bool is_plain_invoker(ir_function *fn, const import_call *call, uint32_t address)
{
    bool is_boxed;
    rt_method *invoker = invoker_at(fn, address, &is_boxed);
    const jit_implementation *implementation = invoker ? fn->runtime->implementation_of(invoker) : NULL;
    return implementation && !implementation->takes_delegate &&
           suits_delegate(call->signature, rt_method_signature(invoker));
}

static void pass_target(ir_function *fn, import_call *call)
{
    call->arguments[0].node =
        delegate_field(fn, call->arguments[0].node, IR_REFERENCE, fn->runtime->delegate_layout().target_offset);
}

static import_value call_known_invoker(ir_function *fn, import_call *call, uint32_t address)
{
    bool is_boxed;
    rt_method *invoker = invoker_at(fn, address, &is_boxed);
    if (is_boxed)
        unbox_receiver(fn, call);
    call->samples = NULL;
    return call_directly(fn, call, invoker);
}

static import_value call_guessed_invoker(ir_function *fn, import_call *call, ir_node *invoker, uint32_t address)
{
    (void)invoker;
    pass_target(fn, call);
    return call_known_invoker(fn, call, address);
}

static import_value call_any_invoker(ir_function *fn, import_call *call, ir_node *invoker, uint32_t key)
{
    (void)key;
    ir_node *delegate = call->arguments[0].node;
    pass_target(fn, call);
    ir_call plan = {.dispatch = IR_CALL_POINTER, .is_delegate_call = true};
    return import_emit_call(fn, call, plan, NULL, delegate, invoker);
}

import_value import_delegate_call(ir_function *fn, import_call *call)
{
    ir_node *delegate = import_coerce_scalar(fn, IR_REFERENCE, call->arguments[0]);
    ir_check_not_null(fn, delegate);
    ir_node *invoker =
        delegate_field(fn, delegate, ir_storage_for(fn->word), fn->runtime->delegate_layout().invoker_offset);
    return call_guarded(fn, call, &(guarded_call){invoker, is_plain_invoker, call_guessed_invoker, call_any_invoker});
}

void import_construct_delegate(ir_function *fn, const import_call *call)
{
    ir_node *delegate = import_coerce_scalar(fn, IR_REFERENCE, call->arguments[0]);
    ir_node *target = import_coerce_scalar(fn, IR_REFERENCE, call->arguments[1]);
    ir_node *entry = import_coerce_scalar(fn, ir_storage_for(fn->word), call->arguments[2]);
    bool is_boxed;
    rt_method *method =
        ir_is_constant(entry) && import_is_optimising(fn) ? invoker_at(fn, (uint32_t)entry->bits, &is_boxed) : NULL;
    jit_delegate_plan plan;
    if (!method || delegate->op != IR_NEW_OBJECT || !fn->runtime->plan_delegate(call->method->owner, method, &plan) ||
        plan.keeper) {
        IMPORT_HELPER(fn, JIT_CONSTRUCT_DELEGATE, IR_VOID, delegate, target, entry);
        return;
    }
    if (plan.needs_target)
        ir_check(fn, ir_compare_with(fn, IR_NE, target, 0), JIT_NULL_DELEGATE_TARGET);
    ir_store(fn, IR_REFERENCE, delegate, ir_immutable_at((int32_t)fn->runtime->delegate_layout().target_offset),
             target);
    for (uint32_t i = 0; i < plan.word_count; i++) {
        bool is_invoker = plan.words[i].offset == fn->runtime->delegate_layout().invoker_offset;
        ir_access access = {.offset = (int32_t)plan.words[i].offset, .is_immutable = is_invoker};
        ir_store(fn, ir_storage_for(fn->word), delegate, access,
                 ir_constant(fn, fn->word, (int64_t)plan.words[i].value));
    }
}

static bool is_resolved(ir_function *fn, const ir_node *node)
{
    if (node->op != IR_CALL || node->call->is_tail)
        return false;
    if (node->call->dispatch == IR_CALL_TABLE)
        return known_target(ir_resolve(node->in[0]), node->call->method) != NULL;
    const ir_node *invoker = node->call->is_delegate_call ? ir_resolve(node->in[node->input_count - 1]) : NULL;
    return invoker && ir_is_constant(invoker) &&
           is_plain_invoker(fn, &(import_call){.signature = node->call->signature}, (uint32_t)invoker->bits);
}

/* Splits the block at the call, imports the call again as a direct one, and jumps to the rest of the block. */
static void call_again(ir_function *fn, ir_block *block, uint32_t position)
{
    ir_node *node = block->nodes.items[position];
    ir_block *rest = ir_new_block(fn, block->frequency);
    fn->current = rest;
    for (uint32_t i = position + 1; i < block->nodes.count; i++)
        ir_append(fn, block->nodes.items[i]);
    block->nodes.count = position;
    ir_move_exit(block, rest);

    fn->current = block;
    fn->origin = node->origin;
    ir_resolve_inputs(node);
    import_call call = {
        .method = node->call->method, .signature = node->call->signature, .arguments = import_arguments_of(fn, node)};
    import_value result = node->call->is_delegate_call
                              ? call_known_invoker(fn, &call, (uint32_t)node->in[node->input_count - 1]->bits)
                              : call_override(fn, &call, known_target(node->in[0], call.method));
    import_replace_results(fn, node, result);
    ir_jump(fn, rest);
}

bool import_resolved_calls(ir_function *fn)
{
    bool has_changed = false;
    for (uint32_t i = 0; i < fn->blocks.count; i++) {
        ir_block *block = fn->blocks.items[i];
        for (uint32_t position = 0; position < block->nodes.count; position++) {
            if (is_resolved(fn, block->nodes.items[position])) {
                call_again(fn, block, position);
                has_changed = true;
            }
        }
    }
    ir_order_blocks(fn);
    ir_sweep(fn);
    return has_changed;
}
