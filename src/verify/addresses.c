/* Follows managed pointers and ref structs through the stack, variables and calls, to check that nothing is written
 * through one that is read-only, and that no address of the frame outlives it (ECMA-335 III.1.8.1.2, with the addenda
 * on `ref` results and fields). A call is judged by the callee's annotations, and a method is held to its own.
 *
 * The analysis runs to a fixed point, and then once more to report findings. A handler may start after any instruction,
 * so at its start and after a leave, a variable gets every trait that it has anywhere in the method. */
#include "verify/annotations.h"
#include "verify/judge.h"

enum address_trait {
    CONTROLLED = 1,  /* only the target's own fields and methods may change it: III.1.8.1.2.2 */
    IMMUTABLE = 2,   /* nothing may change the target */
    IN_FRAME = 4,    /* may point into this method's frame, or is scoped to it */
    HOLDS_FRAME = 8, /* is or points to a ref struct that may hold such an address */
    READ_ONLY = CONTROLLED | IMMUTABLE,
};

enum { NO_SLOT = 0, ANY_SLOT = (1 << 24) - 1 };

/* What is known of a value. A slot is the number, from 1, of a variable that this analysis tracks. */
typedef struct provenance {
    uint32_t traits : 8;
    uint32_t target : 24; /* the slot of the ref struct that it points to */
} provenance;

/* A state is an array: an unused item, the slots, and then the stack from the bottom. */
typedef struct tracker {
    judge *j;
    uint32_t *slots; /* by variable */
    uint32_t stack_start, state_size;
    provenance *entries; /* a state for each block */
    provenance *ever;    /* by slot, the union of its values over the whole method */
    provenance *now;
    bool has_changed, reports;
} tracker;

static bool is_ref_struct(const rt_type *type)
{
    return type && rt_is_byref_like(type);
}

static bool is_pointer(const rt_type *type)
{
    return type && type->kind == RT_BYREF;
}

static void merge(tracker *t, provenance *known, const provenance *arriving, uint32_t count)
{
    for (; count > 0; count--, known++, arriving++) {
        provenance merged = {known->traits | arriving->traits, known->target ? known->target : arriving->target};
        if (arriving->target && arriving->target != merged.target)
            merged.target = ANY_SLOT;
        t->has_changed |= merged.traits != known->traits || merged.target != known->target;
        *known = merged;
    }
}

static void set_slot(tracker *t, uint32_t slot, provenance value)
{
    t->now[slot] = value;
    merge(t, &t->ever[slot], &value, 1);
}

static bool may_target(provenance address, uint32_t slot)
{
    return address.target == slot || address.target == ANY_SLOT;
}

static provenance operand_provenance(const tracker *t, uint32_t distance)
{
    return t->now[t->stack_start + flow_depth(t->j->step->before) - 1 - distance];
}

static bool holds_frame(const tracker *t, provenance value)
{
    for (uint32_t slot = 1; value.target && slot < t->stack_start; slot++)
        if (may_target(value, slot) && t->now[slot].traits & HOLDS_FRAME)
            return true;
    return value.traits & HOLDS_FRAME;
}

/* Whether a copy of the value takes an address of the frame with it. */
static bool carries_frame(const tracker *t, provenance value)
{
    return value.traits & IN_FRAME || holds_frame(t, value);
}

/* The provenance of a value of this type that derives from an address in the frame. */
static provenance made_from_frame(const rt_type *type)
{
    return (provenance){.traits = is_pointer(type) ? IN_FRAME : is_ref_struct(type) ? HOLDS_FRAME : 0};
}

static void refuse(const tracker *t, const char *deed)
{
    if (t->reports)
        report_with_stack(t->j, FLOW_UNSAFE, "%s %s", op_name(t->j->step), deed);
}

static void require_writable(const tracker *t, uint32_t distance, uint32_t forbidden, const char *deed)
{
    if (t->reports && operand_provenance(t, distance).traits & forbidden)
        refuse(t,
               arena_printf(t->j->scratch, "%s %s that is read-only", deed, value_text(t->j, operand(t->j, distance))));
}

static void store_frame_address(tracker *t, provenance destination)
{
    if (!destination.target && !(destination.traits & HOLDS_FRAME))
        refuse(t, "may store an address of this method's frame where it outlives the frame");
    for (uint32_t slot = 1; slot < t->stack_start; slot++)
        if (may_target(destination, slot))
            set_slot(t, slot, (provenance){t->now[slot].traits | HOLDS_FRAME, t->now[slot].target});
}

/* Compilers reuse one temporary for many values, so a local's provenance is cleared when it is reinitialised. */
static void clear_variable(tracker *t, uint32_t distance)
{
    const flow_value *address = operand(t->j, distance);
    uint32_t slot = operand_provenance(t, distance).target;
    if (slot && !(address->traits & FLOW_MERGED) && t->j->m.steps[address->pushed_by].instruction.op == CIL_LDLOCA)
        t->now[slot] = (provenance){0};
}

/* Whether a method's annotations cannot be relied on. A library that stands in for another may lack the other's
 * annotations, so the compiler that emitted the call is trusted. */
static bool lacks_annotations(const tracker *t, const rt_method *method)
{
    return !method || (!method->owner->element && is_in_stand_in_library(t->j->run, method->owner));
}

/* The method that gets the receiver's own address as `this`, allowing for a constrained. prefix. NULL if the callee
 * gets an object reference or a copy. */
static const rt_method *method_given_this(const judge *j, rt_method *method)
{
    const flow_step *constraint = flow_prefix(&j->m, j->step, CIL_CONSTRAINED);
    rt_type *type = constraint ? constraint->member.type : NULL;
    if (!type)
        return method->owner->is_value_type ? method : NULL;
    if (type->parameter)
        return NULL; /* mcs makes no copy here, even of a read-only value */
    const rt_method *target = type->is_value_type && method->is_virtual ? rt_find_override(type, method) : method;
    return target && target->owner->is_value_type ? target : NULL;
}

/* How a callee takes an argument. */
typedef struct passing {
    bool is_read_only, is_scoped;
    bool is_result; /* `out`, or `this` in a constructor */
} passing;

static passing passing_of(const tracker *t, uint32_t distance)
{
    const flow_step *step = t->j->step;
    rt_method *method = step->member.method;
    uint32_t position = step->signature->parameter_count - distance;
    if (position == 0 && method) {
        const rt_method *callee = method_given_this(t->j, method);
        if (!callee)
            return (passing){.is_read_only = true, .is_scoped = true};
        return (passing){lacks_annotations(t, callee) || (callee->owner->is_value_type && has_read_only_this(callee)),
                         has_scoped_this(callee), callee->is_constructor};
    }
    if (lacks_annotations(t, method))
        return (passing){.is_read_only = true, .is_scoped = true};
    /* An unmanaged pointer may be passed only to make a span, which spans.c proves. */
    bool is_unmanaged = step->signature->parameters[position - 1]->kind == RT_POINTER;
    return (passing){is_unmanaged || is_read_only_at(method, position), is_scoped_at(method, position),
                     is_out_at(method, position)};
}

/* What a callee may capture: the addresses that its arguments hold and, in its result, the pointer arguments
 * themselves. */
typedef struct capture {
    bool has_held_address, has_pointer;
    bool may_wrap_pointer; /* in a ref struct */
} capture;

static const rt_type *result_of_call(const flow_step *step)
{
    const rt_method *method = step->member.method;
    return step->instruction.op == CIL_NEWOBJ && method ? method->owner : step->signature->result;
}

static bool points_to_ref_struct(const flow_value *value)
{
    return value->kind == FLOW_BYREF && is_ref_struct(value->type);
}

/* Whether the callee has anywhere to leave an address. If not, its annotations need not be looked up. */
static bool can_capture(const judge *j)
{
    bool has_outlet = made_from_frame(result_of_call(j->step)).traits;
    for (uint32_t distance = 0; !has_outlet && distance < j->step->pops; distance++)
        has_outlet = points_to_ref_struct(operand(j, distance));
    return has_outlet;
}

static capture check_arguments(tracker *t)
{
    capture kept = {0};
    for (uint32_t distance = 0; distance < t->j->step->pops; distance++) {
        provenance value = operand_provenance(t, distance);
        if (!value.traits || (value.traits == IN_FRAME && !value.target && !can_capture(t->j)))
            continue;
        passing how = passing_of(t, distance);
        bool is_this = distance == t->j->step->signature->parameter_count;
        bool is_address = operand(t->j, distance)->kind == FLOW_BYREF;
        if (!how.is_read_only)
            require_writable(t, distance, is_this ? IMMUTABLE : READ_ONLY, "may write through");
        if (how.is_result)
            clear_variable(t, distance);
        if (value.traits & IN_FRAME && !how.is_scoped) {
            kept.has_pointer = true;
            kept.may_wrap_pointer |= !is_address || may_fill_ref_fields(t->j->step->member.method);
        }
        kept.has_held_address |= holds_frame(t, value) && !how.is_result && (is_address || !how.is_scoped);
    }
    return kept;
}

static provenance follow_call(tracker *t)
{
    const judge *j = t->j;
    const flow_step *step = j->step;
    const rt_method *method = step->member.method;
    capture kept = check_arguments(t);
    bool captures = kept.has_held_address || kept.may_wrap_pointer;
    for (uint32_t distance = 0; captures && distance < step->pops; distance++) {
        if (!points_to_ref_struct(operand(j, distance)))
            continue;
        passing how = passing_of(t, distance);
        if (!how.is_read_only && (how.is_result || kept.has_held_address))
            store_frame_address(t, operand_provenance(t, distance));
    }
    const rt_type *type = result_of_call(step);
    provenance result = captures || (kept.has_pointer && is_pointer(type)) ? made_from_frame(type) : (provenance){0};
    if (is_pointer(type) && is_ref_struct(type->element) && kept.has_held_address)
        result.traits |= HOLDS_FRAME;
    if (is_pointer(type) && flow_prefix(&j->m, step, CIL_READONLY))
        result.traits |= CONTROLLED;
    if (is_pointer(type) && method && is_read_only_at(method, 0))
        result.traits |= IMMUTABLE;
    return result;
}

static provenance follow_field(tracker *t, const rt_field *field)
{
    cil_op op = t->j->step->instruction.op;
    uint32_t distance = op == CIL_STFLD;
    provenance holder = field->is_static ? (provenance){0} : operand_provenance(t, distance);
    if (op == CIL_STFLD) {
        if (!field->is_static)
            require_writable(t, distance, IMMUTABLE, "writes through");
        if (operand_provenance(t, 0).traits && !has_read_only_target(field))
            require_writable(t, 0, READ_ONLY, "lets a field write through");
        if (made_from_frame(field->type).traits && carries_frame(t, operand_provenance(t, 0)))
            store_frame_address(t, holder);
        return (provenance){0};
    }
    if (op == CIL_LDFLD) {
        provenance value = holds_frame(t, holder) ? made_from_frame(field->type) : (provenance){0};
        value.traits |= is_pointer(field->type) && has_read_only_target(field) ? IMMUTABLE : 0;
        return value;
    }
    provenance address = is_ref_struct(field->type) ? holder : (provenance){.traits = holder.traits & ~HOLDS_FRAME};
    address.traits &= ~CONTROLLED;
    address.traits |= field->is_read_only && !may_initialise(t->j, field) ? IMMUTABLE : 0;
    return address;
}

static provenance follow_variable(tracker *t)
{
    const flow_step *step = t->j->step;
    cil_op op = step->instruction.op;
    uint32_t slot = t->slots[flow_variable_index(&t->j->m.graph, &step->instruction)];
    if (op == CIL_LDARGA || op == CIL_LDLOCA)
        return (provenance){IN_FRAME, slot};
    if (slot && step->pops)
        set_slot(t, slot, operand_provenance(t, 0));
    return t->now[slot];
}

static void check_result(const tracker *t)
{
    const judge *j = t->j;
    if (operand_provenance(t, 0).traits && !is_read_only_at(j->m.method, 0))
        require_writable(t, 0, READ_ONLY, "lets the caller write through");
    if (made_from_frame(j->m.signature->result).traits && carries_frame(t, operand_provenance(t, 0)))
        refuse(t, "returns an address that may lie in this method's frame");
}

static void follow_store(tracker *t)
{
    cil_op op = t->j->step->instruction.op;
    require_writable(t, t->j->step->pops - 1, READ_ONLY, "writes through");
    if (op == CIL_INITOBJ)
        clear_variable(t, 0);
    else if (is_ref_struct(t->j->step->member.type) && holds_frame(t, operand_provenance(t, 0)))
        store_frame_address(t, operand_provenance(t, 1));
}

/* Applies the current step to the state, and returns the provenance of the value that it pushes. */
static provenance follow_step(tracker *t)
{
    const flow_step *step = t->j->step;
    cil_op op = step->instruction.op;
    if (flow_names_variable(op))
        return follow_variable(t);
    switch (op) {
    case CIL_DUP:
        return operand_provenance(t, 0);
    case CIL_CALL:
    case CIL_CALLVIRT:
    case CIL_NEWOBJ:
        return follow_call(t);
    case CIL_LDFLD:
    case CIL_LDFLDA:
    case CIL_LDSFLDA:
    case CIL_STFLD:
        return step->member.field && (step->pops || step->member.field->is_static) ? follow_field(t, step->member.field)
                                                                                   : (provenance){0};
    case CIL_LDELEMA:
        return (provenance){.traits = flow_prefix(&t->j->m, step, CIL_READONLY) ? CONTROLLED : 0};
    case CIL_UNBOX:
        return (provenance){.traits = CONTROLLED};
    case CIL_LOCALLOC:
        return (provenance){.traits = IN_FRAME};
    case CIL_ARGLIST:
        return (provenance){.traits = HOLDS_FRAME};
    case CIL_MKREFANY:
        require_writable(t, 0, READ_ONLY, "lets a typedref write through");
        return (provenance){.traits = carries_frame(t, operand_provenance(t, 0)) ? HOLDS_FRAME : 0};
    case CIL_LDOBJ:
    case CIL_REFANYVAL:
        if (!holds_frame(t, operand_provenance(t, 0)))
            return (provenance){0};
        return op == CIL_LDOBJ ? made_from_frame(step->member.type) : (provenance){.traits = IN_FRAME};
    case CIL_RET:
        if (step->pops)
            check_result(t);
        return (provenance){0};
    default:
        if (op == CIL_INITOBJ || op == CIL_CPOBJ || (is_indirect_access(op) && !step->pushes))
            follow_store(t);
        return (provenance){0};
    }
}

static provenance *entry_of(const tracker *t, uint32_t block)
{
    return &t->entries[(size_t)block * t->state_size];
}

static void follow_block(tracker *t, uint32_t index)
{
    judge *j = t->j;
    const flow_block *block = &j->m.graph.blocks[index];
    if (index > 0 && is_entry(j, index))
        merge(t, entry_of(t, index), t->ever, t->stack_start);
    memcpy(t->now, entry_of(t, index), t->state_size * sizeof *t->now);
    for (uint32_t i = j->m.first_steps[index]; i < j->m.first_steps[index + 1]; i++) {
        j->step = &j->m.steps[i];
        j->has_blamed_step = false;
        provenance pushed = follow_step(t);
        if (j->step->pushes)
            t->now[t->stack_start + flow_depth(j->step->after) - 1] = pushed;
    }
    for (uint32_t i = 0; i < flow_exit_count(block); i++)
        if (flow_exit(block, i) < j->m.body->code_bytes)
            merge(t, entry_of(t, j->m.graph.block_at[flow_exit(block, i)]),
                  j->step->instruction.op == CIL_LEAVE ? t->ever : t->now, t->stack_start + flow_depth(j->step->after));
}

static provenance argument_provenance(const judge *j, uint32_t index)
{
    const rt_method *method = j->m.method;
    const rt_type *type = j->m.variable_types[index];
    uint32_t position = index + !j->m.signature->has_this;
    bool is_scoped = position ? is_scoped_at(method, position) : has_scoped_this(method);
    provenance value = is_scoped ? made_from_frame(type) : (provenance){0};
    if (is_pointer(type) && (position ? is_read_only_at(method, position) : has_read_only_this(method)))
        value.traits |= IMMUTABLE;
    return value;
}

static void start_tracking(tracker *t)
{
    const judge *j = t->j;
    t->entries = ARENA_ARRAY(j->scratch, provenance, (size_t)j->m.graph.block_count * t->state_size);
    t->ever = ARENA_ARRAY(j->scratch, provenance, t->state_size);
    t->now = ARENA_ARRAY(j->scratch, provenance, t->state_size);
    for (uint32_t i = 0; i < j->m.graph.argument_count; i++)
        if (t->slots[i])
            t->entries[t->slots[i]] = t->ever[t->slots[i]] = argument_provenance(j, i);
}

static bool makes_address(const flow_step *step)
{
    cil_op op = step->instruction.op;
    return op == CIL_LOCALLOC || op == CIL_ARGLIST || op == CIL_LDFLDA || op == CIL_LDSFLDA ||
           (step->pushes && step->after && step->after->kind == FLOW_BYREF);
}

/* Most methods have no address to follow, which one look at each instruction shows. */
static bool has_addresses(const tracker *t)
{
    bool is_found = t->stack_start > 1;
    for (uint32_t i = 0; !is_found && i < t->j->m.step_count; i++)
        is_found = makes_address(&t->j->m.steps[i]);
    return is_found;
}

void check_addresses(judge *j)
{
    enum { WORK_LIMIT = 1 << 27 };
    const flow_graph *graph = &j->m.graph;
    tracker t = {.j = j, .slots = ARENA_ARRAY(j->scratch, uint32_t, graph->variable_count), .stack_start = 1};
    for (uint32_t i = 0; i < graph->variable_count; i++)
        if (made_from_frame(j->m.variable_types[i]).traits)
            t.slots[i] = t.stack_start++;
    if (!has_addresses(&t))
        return;
    t.state_size = t.stack_start + j->m.max_depth;

    uint64_t pass_work = (uint64_t)j->m.body->code_bytes * t.state_size;
    for (uint64_t work = pass_work; !t.reports; work += pass_work) {
        if (work > WORK_LIMIT) {
            seek_step(j, 0);
            report_finding(j, FLOW_UNSAFE, "the method has too many managed pointers and branches to follow");
            return;
        }
        if (t.entries)
            t.reports = !t.has_changed;
        else
            start_tracking(&t);
        t.has_changed = false;
        for (uint32_t i = 0; i < graph->reached_count; i++)
            follow_block(&t, graph->ordered[i]);
    }
}
