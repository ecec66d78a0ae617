/* What the importer's files share. An `importer` reads one body: the method being compiled, or one inlined into it. */
#ifndef ILK_JIT_IMPORT_IMPORTER_H
#define ILK_JIT_IMPORT_IMPORTER_H

#include "flow/liveness.h"
#include "jit/fold.h"
#include "jit/import/import.h"

/* A value on the evaluation stack. A flat struct (see abi_shape) is held as its scalar fields, its leaves; any other
 * struct is held in memory. */
typedef struct import_value {
    ir_node *node;    /* a scalar; or, for a struct in memory, the address of a copy that only this value uses */
    rt_type *type;    /* the struct's type; NULL for a scalar */
    ir_node **leaves; /* of a flat struct */
} import_value;

/* A location in memory: an address plus the offset in `access`. */
typedef struct import_location {
    ir_node *address;
    ir_access access;
    bool is_volatile;
} import_location;

typedef struct import_variable {
    rt_type *type;
    import_location home; /* has no address if the variable is never written, and is just `value` */
    import_value value;
    import_location mirror; /* in an optimised loop: where each store is repeated, for an outer handler to read */
} import_variable;

/* A block at which paths meet, each with its own evaluation stack. */
typedef struct import_join {
    ir_block *block;
    const rt_method *method; /* with `il_offset`, identifies a join in the IL; NULL for one that the importer made */
    uint32_t il_offset;
    uint32_t depth;
    VEC(import_value *) stacks; /* the stack from each predecessor, kept until the join is started */
    import_value *merged;
    bool is_started;
} import_join;

typedef struct import_clause {
    ir_region *region; /* NULL for one that lies outside the loop being compiled */
    ir_region *filter_body;
    ir_block *entry;
    /* A finally or fault handler ends by jumping to `dispatch`, which reads `selector` to choose one of the
     * continuations, or to resume unwinding. */
    ir_block *dispatch;
    ir_slot *selector;
    ir_block_list continuations;
} import_clause;

/* For on-stack replacement: the loop being compiled, and the first-tier activation that calls it. */
typedef struct import_loop {
    uint32_t start, end;
    import_location *homes; /* by variable: where that activation keeps it */
    flow_liveness liveness;
    ir_node *in_use_poll; /* the IR_POLL at the top of the loop, or NULL */
    bool *is_stored;      /* by variable: the loop changes its copy, so its exits must write it back */
} import_loop;

typedef struct import_prefixes {
    rt_type *constrained;
    bool is_volatile, is_tail, is_read_only;
} import_prefixes;

typedef struct import_hooks import_hooks;

typedef struct import_steps {
    jit_step_function *function; /* NULL unless the method is stepped */
    const jit_value *variables;
    ir_slot *stack;
} import_steps;

typedef struct importer {
    ir_function *fn;
    rt_method *method;
    const rt_signature *signature;
    const rt_body *body;
    flow_graph graph;
    ir_origin *call_site; /* NULL unless the body is being inlined */
    float entry_frequency;
    jit_record *record; /* NULL if there is no profile to read or write */
    jit_polls polls;
    bool counts;
    const import_hooks *hooks; /* NULL if the method has no hooks */
    import_steps steps;

    /* The graph's variables, and one more in which an optimised loop leaves the method's result. */
    import_variable *variables;
    /* One slot that holds all variables, where an optimised loop or the stepper must find them. */
    ir_slot *variable_block;
    ir_node *result_address;
    import_join *joins; /* by flow block */
    import_join exit;   /* where the returns of an inlined body meet */
    import_clause *clauses;
    ir_block **loop_tests; /* by flow block: each loop's test for being hot; only in profiling code */
    import_loop *loop;
    uint32_t read_bytes; /* of the blocks imported so far */
    uint32_t next_order; /* no block before this position in the graph's order is waiting to be read */

    const flow_block *block;
    cil_instruction instruction;
    import_prefixes prefixes;
    import_value *stack;
    uint32_t depth;
} importer;

typedef struct import_call {
    rt_method *method;
    const rt_signature *signature;
    import_value *arguments; /* `this` first */
    bool is_virtual, is_read_only;
    bool is_own_work;        /* made by the method's own entry code, which has already run its probes */
    bool is_tail;            /* if so, importing the call may end the block */
    ir_node *result_address; /* for a tail call: the address for the caller's own result */
    jit_samples *samples; /* the site's type profile, which the first tier fills and the optimiser reads; may be NULL */
} import_call;

static inline bool import_is_optimising(const ir_function *fn)
{
    return fn->request->tier == JIT_OPTIMISED;
}

static inline uint32_t import_argument_count(const rt_signature *signature)
{
    return signature->has_this + signature->parameter_count;
}

static inline import_value import_scalar(ir_node *node)
{
    return (import_value){.node = node};
}

static inline import_location import_at(ir_node *address, uint32_t offset)
{
    return (import_location){.address = address, .access = ir_at((int32_t)offset)};
}

/* stack.c */

_Noreturn void import_refuse(ir_function *fn, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void import_unsupported(ir_function *fn, const char *feature);
static inline void import_push(importer *imp, import_value value)
{
    if (imp->depth >= imp->body->max_stack)
        import_refuse(imp->fn, "the stack grows past .maxstack %u", imp->body->max_stack);
    imp->stack[imp->depth++] = value;
}

static inline void import_push_node(importer *imp, ir_node *node)
{
    import_push(imp, import_scalar(node));
}

static inline import_value *import_pop_many(importer *imp, uint32_t count)
{
    if (imp->depth < count)
        import_refuse(imp->fn, "%s needs more values than the stack has", cil_ops[imp->instruction.op].name);
    imp->depth -= count;
    return &imp->stack[imp->depth];
}

static inline import_value import_pop(importer *imp)
{
    return *import_pop_many(imp, 1);
}

ir_node *import_pop_scalar(importer *imp);
ir_node *import_pop_integer(importer *imp);
ir_node *import_pop_word(importer *imp); /* an address or a native integer */
ir_node *import_pop_object(importer *imp);
/* The next instruction, in its general form. It is a nop if the block ends first, or if the method is being stepped, so
 * that no instructions are fused. */
cil_instruction import_peek(const importer *imp);
rt_type *import_type_operand(importer *imp);
void import_check_access(importer *imp, rt_member member);
rt_method *import_method_operand(importer *imp);
const rt_signature *import_signature_of(ir_function *fn, rt_method *method);
const jit_implementation *import_implementation_of(ir_function *fn, rt_method *method);

/* values.c */

import_location import_temporary(ir_function *fn, rt_type *type);
ir_node *import_address_of(ir_function *fn, import_location location);
import_value import_load(ir_function *fn, rt_type *type, import_location location);
void import_store(ir_function *fn, rt_type *type, import_location location, import_value value);
void import_copy_bytes(ir_function *fn, uint32_t size_bytes, bool has_references, import_location to,
                       import_location from);
void import_copy_struct(ir_function *fn, const rt_type *type, import_location to, import_location from);
void import_clear(ir_function *fn, rt_type *type, import_location location);
import_value import_zero(ir_function *fn, rt_type *type);
/* Converts the value as storing it in a location of `type` would (III.1.6). */
import_value import_coerce(ir_function *fn, rt_type *type, import_value value);
ir_node *import_coerce_scalar(ir_function *fn, ir_storage storage, import_value value);
/* Returns a location that holds a struct value, storing it in a temporary if it is not in memory yet. */
import_location import_spill(ir_function *fn, import_value value);
/* The nodes that make up a value, and how many there are. */
ir_node **import_parts(import_value *value, uint32_t *count);
import_value import_struct_of(ir_function *fn, rt_type *type, ir_node *const *leaves);

/* joins.c */

/* Adds an edge from the current block, which the caller then ends. */
void import_join_edge(ir_function *fn, import_join *join, const import_value *stack, uint32_t depth);
/* Makes the join's block current, and sets `merged`. */
void import_start_join(ir_function *fn, import_join *join, bool expects_more_edges);
/* Starts a join that will get no more edges, and returns its one value. If no edge came to it, the current block is
 * then unreachable. */
import_value import_finish_join(ir_function *fn, import_join *join, rt_type *type);
void import_jump_to_join(ir_function *fn, import_join *join, import_value value);

/* blocks.c */

void import_set_origin(importer *imp, uint32_t il_offset, ir_region *region);
/* Adds an edge, which carries the evaluation stack, from the current block to the IL at offset `target`. `source` is
 * the offset that it comes from. */
void import_edge(importer *imp, uint32_t source, uint32_t target);
/* Like import_edge, for an edge that starts inside exactly those try blocks which protect both `first` and `last`. */
void import_enter(importer *imp, uint32_t first, uint32_t last, uint32_t target);
/* Like import_edge, but straight to a flow block, without entering any try block. */
void import_edge_to_block(importer *imp, uint32_t block_index);
void import_end_with_jump(ir_function *fn);
void import_end_with_choice(ir_function *fn, ir_op op, ir_node *operand);
void import_goto(importer *imp, uint32_t source, uint32_t target);
void import_branch(importer *imp, ir_node *condition);
void import_switch(importer *imp);
void import_return(importer *imp, import_value value);
float import_block_frequency(const importer *imp, uint32_t block_index);
/* Continues from the current block at the IL offset `start`, and imports every block that is reachable from there. */
void import_blocks(importer *imp, uint32_t start);

/* validity.c */

/* False, with rt_last_error set, if the verifier refuses the body. */
bool import_is_valid(ir_function *fn, rt_method *method, const rt_body *body);

/* method.c */

/* False, with rt_last_error set, if the body is malformed. */
bool import_begin(importer *imp, ir_function *fn, rt_method *method, const rt_body *body);
import_value import_inlined(importer *imp, import_value *arguments);
rt_type *import_variable_type(const importer *imp, uint32_t index);
bool import_is_pinned(const importer *imp, uint32_t index);
/* Whether the body has chosen to leave its memory uninitialised. Merely lacking `.locals init` is not taken for that.
 */
bool import_skips_zeroing(const importer *imp);
/* Whether the method starts by running its type's initializer (II.10.5.3.1). The type's statics are loaded. */
bool import_initializes_owner(const rt_method *method);
/* Lays out the variables one after another from `base`, as first-tier code keeps them, and fills in `homes`. Returns
 * their total size. */
uint32_t import_lay_out_variables(const importer *imp, ir_node *base, import_location *homes);
import_value import_read_variable(importer *imp, uint32_t index);
void import_variable_access(importer *imp);

/* instructions.c */

void import_instruction(importer *imp);

/* arithmetic.c */

void import_arithmetic(importer *imp);
void import_shift(importer *imp);
void import_negation(importer *imp);
void import_conversion(importer *imp);
void import_finiteness_check(importer *imp);
ir_node *import_comparison(importer *imp, ir_condition condition);

/* fields.c */

ir_node *import_thread_word(ir_function *fn, void *const *cell);
void import_initialize_type(ir_function *fn, rt_type *type);
void import_field_access(importer *imp);
/* Whether the next instruction reads only one field of the struct that is about to be loaded, so that its address can
 * be pushed instead. */
bool import_wants_only_field(const importer *imp, const rt_type *type, import_location location);
/* The present value of a static that will not change, as a constant where possible. */
import_value import_constant_static(ir_function *fn, const rt_field *field, bool is_frozen);

/* objects.c */

ir_node *import_allocate(ir_function *fn, rt_type *type);
ir_node *import_box(ir_function *fn, rt_type *type, import_value value);
import_location import_box_contents(ir_node *box);
ir_node *import_is_instance(ir_function *fn, ir_node *object, rt_type *type, bool null_passes);
void import_box_instruction(importer *imp);
void import_unbox(importer *imp);
void import_cast(importer *imp);
void import_token(importer *imp);
void import_typed_reference(importer *imp);

/* arrays.c */

void import_new_szarray(importer *imp);
void import_element_access(importer *imp, rt_type *element);
/* The location of an element, after a null check of the array or string and a range check of the index. */
import_location import_szarray_element(ir_function *fn, ir_node *array, ir_node *index, rt_type *element,
                                       uint32_t data_offset);
/* A length or lower bound; NULL unless the array's shape and the dimension are known. */
ir_node *import_dimension(ir_function *fn, ir_node *array, const ir_node *dimension, bool wants_length);
import_value import_array_method(ir_function *fn, jit_intrinsic intrinsic, const import_call *call);
ir_node *import_new_array(ir_function *fn, rt_type *type, const import_value *arguments, uint32_t count);

/* convention.c */

#define IMPORT_HELPER(fn, helper, result, ...) import_helper(fn, helper, result, (ir_node *[]){__VA_ARGS__, NULL})
/* Emits a slow-path call of a helper, made only if `condition` holds. `second` may be NULL. */
void import_rare_helper(ir_function *fn, ir_node *condition, jit_helper helper, ir_node *first, ir_node *second);
/* Emits the call that `plan` describes. `extra` is a last argument, `hidden` the hidden argument, and `pointer` the
 * target of an indirect call; each may be NULL. */
import_value import_emit_call(ir_function *fn, const import_call *call, ir_call plan, ir_node *extra, ir_node *hidden,
                              ir_node *pointer);
/* Takes the method's arguments from where its caller put them. */
import_value *import_parameters(ir_function *fn, rt_method *method, bool takes_delegate, ir_node **result_address);
ir_node *import_sole_parameter(ir_function *fn);
void import_emit_return(ir_function *fn, rt_type *type, import_value value, ir_node *result_address);
/* For importing a call again: the first recovers the arguments of an IR_CALL as values, and the second replaces its
 * results by `result`. */
import_value *import_arguments_of(ir_function *fn, const ir_node *call);
void import_replace_results(ir_function *fn, const ir_node *call, import_value result);
rt_type *import_this_type(rt_method *method);

/* c_calls.c */

import_value import_call_to_c(ir_function *fn, const import_call *call, ir_node *pointer);
import_value *import_parameters_from_c(ir_function *fn, const rt_signature *signature, bool takes_delegate,
                                       ir_node **result_address);
/* The nodes that a callback returns to C in the result registers. */
ir_node_list import_results_for_c(ir_function *fn, import_value value, ir_node *result_address);

/* calls.c */

import_value import_invoke(ir_function *fn, import_call *call);
void import_call_instruction(importer *imp);
void import_indirect_call(importer *imp);
void import_jump_to_method(importer *imp);
void import_new_object(importer *imp);
void import_function_pointer(importer *imp);

/* varargs.c */

/* rt_method_signature, with a last parameter for the list if the method is vararg. */
const rt_signature *import_passed_signature(ir_function *fn, rt_method *method);
/* Replaces a call site's extra arguments on the stack with their list, and returns the signature that is passed. */
const rt_signature *import_pack_varargs(importer *imp);
/* C takes extra arguments just as it takes fixed ones, so a vararg P/Invoke method becomes an ordinary one with this
 * call site's signature. */
rt_method *import_bind_variadic_import(importer *imp, rt_method *method);
void import_argument_list(importer *imp);

/* dispatch.c */

import_value import_virtual_call(ir_function *fn, import_call *call);
import_value import_delegate_call(ir_function *fn, import_call *call);
void import_construct_delegate(ir_function *fn, const import_call *call);

/* inline.c */

/* False if the call is better left a call; then `*never_returns` says whether the callee is known only to throw. */
bool import_try_inlining(ir_function *fn, const import_call *call, const rt_body *body, import_value *result,
                         bool *never_returns);

/* intrinsics.c */

/* False if the method must be called after all. */
bool import_intrinsic(ir_function *fn, const jit_implementation *implementation, import_call *call,
                      import_value *result);

/* polls.c */

/* Emits a poll if the method's jit_polls level is at least `needed`. */
void import_poll(importer *imp, jit_polls needed);
void import_poll_on_leaving(importer *imp, const flow_block *source, uint32_t target);
void import_poll_after_handler(importer *imp, uint32_t clause_index, ir_region *region);

/* simd.c */

/* False if the method must be called after all. */
bool import_simd_method(ir_function *fn, jit_intrinsic intrinsic, const import_call *call, import_value *result);
/* The element type of a SIMD struct; NULL if that is no number. */
rt_type *import_lane_element(const ir_function *fn, const rt_type *vector);

/* machine_intrinsics.c */

import_value import_machine_intrinsic(ir_function *fn, jit_instruction how, const import_call *call);

/* regions.c */

void import_prepare_clauses(importer *imp);
ir_region *import_region_of_clause(const importer *imp, uint32_t clause_index);
ir_region *import_region_of_block(const importer *imp, const flow_block *block);
ir_block *import_try_entry(importer *imp, uint32_t clause_index);
/* Leaves the IL range from `first` to `last`, which starts in `source`, running the finally handlers on the way to
 * `target`. */
void import_leave(importer *imp, const flow_block *source, uint32_t first, uint32_t last, uint32_t target);
void import_end_handler(importer *imp);
void import_throw(importer *imp);
void import_finish_clauses(importer *imp);

/* profile.c */

void import_count_entry(importer *imp);
void import_count_block(importer *imp, uint32_t block_index);
/* How often a block has run, including an estimate for the iterations that ran uncounted in optimised loops. */
float import_estimated_count(const importer *imp, uint32_t block_index);
void import_note_hot_loop(importer *imp, uint32_t block_index);
/* Makes each run of the current block count as a guard miss. The second function does so only if the block starts a
 * path that the profile never saw. */
void import_count_guard_miss(ir_function *fn);
void import_count_if_unseen(importer *imp, uint32_t block_index);
jit_samples *import_samples(importer *imp);
void import_take_sample(ir_function *fn, jit_samples *samples, ir_node *value);

/* probes.c */

const jit_probes *import_probes_of(ir_function *fn, rt_method *method);
/* The functions below accept NULL for a method without probes or hooks, and then emit nothing. */
void import_count_call(ir_function *fn, const jit_probes *probes);
/* Counts the call, and calls each hook's enter. Replaces `arguments` if a hook may have changed them. */
import_hooks *import_enter_hooks(ir_function *fn, const jit_probes *probes, import_value *arguments,
                                 ir_node *result_address);
ir_region *import_hooked_region(const import_hooks *hooks);
/* Calls each hook's leave, and returns the value that the method is to return. */
import_value import_leave_hooks(ir_function *fn, const import_hooks *hooks, import_value result);
/* Leaves the hooks before a tail call, since they could not see it return without keeping the frame. False if a hook
 * asks to wait for the result, so that the call must be an ordinary one. */
bool import_leave_for_tail_call(importer *imp);
void import_prepare_steps(importer *imp);
void import_step(importer *imp);

/* loops.c */

/* Whether each of the body's loops can be compiled separately, for on-stack replacement. */
bool import_loops_stand_alone(const importer *imp);
/* Starts the compilation again, in the optimising tier. */
_Noreturn void import_optimise_instead(ir_function *fn);
/* Whether an edge from the current block to `target` is a back edge or leaves a loop. */
bool import_crosses_loop_bound(const importer *imp, uint32_t target);
ir_block *import_loop_test(importer *imp, uint32_t block_index);
void import_enter_loop(importer *imp);
/* At the top of a loop compiled for on-stack replacement, emits the poll by which it exits once it has been
 * deoptimised. */
void import_begin_iteration(importer *imp);
/* Makes a block that writes the variables back and returns to the first-tier activation, which resumes at `target`. */
ir_block *import_loop_exit(importer *imp, uint32_t target);
void import_return_from_loop(importer *imp, import_value value);

#endif
