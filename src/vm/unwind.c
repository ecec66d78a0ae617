#include "vm/unwind.h"

#include "jit/x86/stubs.h"
#include "vm/frames.h"
#include "vm/methods.h"
#include "vm/objects.h"
#include "vm/portable.h"
#include "vm/throwing.h"
#include "vm/unloading.h"

#include <setjmp.h>
#include <stdlib.h>

/* A stack trace keeps this many frames of one throw, and of all of them. */
enum { THROW_LIMIT = 256, TRACE_LIMIT = 4096 };

vm_throwing_hooks vm_throwing;

/* A C function that waits for the managed code below it to throw, or for a filter to end. */
typedef struct catcher {
    jmp_buf jump;
    uintptr_t frame;                /* the managed frames that it waits for lie below this address */
    const gc_entry *switched_entry; /* says which stack it is on */
    gc_object *volatile exception;
    volatile bool accepts;
    void (*announce)(gc_object *exception); /* or NULL */
    struct catcher *outer;
} catcher;

static _Thread_local catcher *innermost_try, *innermost_filter;
static _Thread_local bool continues_next_trace;
static x86_frame_entry *enter_frame;

void vm_start_unwinder(void)
{
    enter_frame = (x86_frame_entry *)(uintptr_t)vm_place_stub(x86_frame_entry_stub(vm_stub_arena()));
}

gc_object *vm_try_announcing(void (*action)(void *context), void *context, void (*announce)(gc_object *exception))
{
    catcher waiting;
    waiting.announce = announce;
    waiting.frame = (uintptr_t)__builtin_frame_address(0) - 1;
    waiting.switched_entry = gc_thread_transitions.switched_entry;
    waiting.exception = NULL;
    waiting.outer = innermost_try;
    __atomic_signal_fence(__ATOMIC_RELEASE); /* a sampler may walk the stack at any moment */
    innermost_try = &waiting;
    if (!_setjmp(waiting.jump))
        action(context);
    innermost_try = waiting.outer;
    return waiting.exception;
}

gc_object *vm_try(void (*action)(void *context), void *context)
{
    return vm_try_announcing(action, context, NULL);
}

/* Stack walks and exceptions never cross from one stack to another. */
static bool is_on_this_stack(const catcher *waiting)
{
    return waiting && waiting->switched_entry == gc_thread_transitions.switched_entry;
}

/* A thread or stack that C made may have no catcher, and then the walk ends at its outermost callback. */
static vm_walk walk_up_to(const void *frame_pointer, const catcher *waiting)
{
    const gc_entry *entry = gc_thread_transitions.switched_entry;
    uintptr_t end = entry ? (uintptr_t)entry->frame_pointer : UINTPTR_MAX;
    return (vm_walk){.frame_pointer = frame_pointer, .limit = is_on_this_stack(waiting) ? waiting->frame : end};
}

vm_walk vm_walk_whole_stack(const void *frame_pointer)
{
    const catcher *outermost = innermost_try;
    while (outermost && is_on_this_stack(outermost->outer))
        outermost = outermost->outer;
    return walk_up_to(frame_pointer, outermost);
}

static vm_walk walk_to_catcher(const void *frame_pointer)
{
    return walk_up_to(frame_pointer, innermost_try);
}

static const jit_clause *clause_numbered(const vm_walk *walk, uint32_t number)
{
    return number ? &walk->code->unwind.clauses[number - 1] : NULL;
}

static __attribute__((no_sanitize_address)) void leave_in_frame(const vm_walk *walk, const jit_clause *clause,
                                                                jit_landing landing)
{
    *(jit_landing *)((uintptr_t)walk->frame_pointer + clause->landing_offset) = landing;
}

static _Noreturn __attribute__((noinline)) void jump_to(const vm_walk *walk, uint32_t code_offset,
                                                        uintptr_t stack_pointer)
{
    enter_frame(walk->code->start + code_offset, (uintptr_t)walk->frame_pointer, stack_pointer);
    __builtin_unreachable();
}

void vm_end_filter(int32_t verdict)
{
    innermost_filter->accepts = verdict == 1;
    _longjmp(innermost_filter->jump, 1);
}

/* A filter uses its method's frame, but runs below the current stack pointer to preserve the frames in between. */
static _Noreturn __attribute__((noinline)) void start_filter(const vm_walk *walk, const jit_clause *clause)
{
    enum { CLEARANCE_BYTES = 1024, STACK_ALIGNMENT = 16 };
    uintptr_t below = (uintptr_t)__builtin_frame_address(0) - CLEARANCE_BYTES - walk->code->unwind.outgoing_bytes;
    jump_to(walk, clause->filter_offset, below & ~(uintptr_t)(STACK_ALIGNMENT - 1));
}

static bool filter_accepts(const vm_walk *walk, const jit_clause *clause, gc_object *exception)
{
    catcher waiting;
    waiting.outer = innermost_filter;
    innermost_filter = &waiting;
    leave_in_frame(walk, clause, (jit_landing){.exception = vm_library.present_exception(exception, clause->assembly)});
    if (!_setjmp(waiting.jump))
        start_filter(walk, clause);
    innermost_filter = waiting.outer;
    return waiting.accepts;
}

static _Noreturn __attribute__((no_sanitize_address)) void enter_handler(const vm_walk *walk, const jit_clause *clause,
                                                                         jit_landing landing)
{
    if (clause->kind == JIT_FILTER_BODY)
        vm_end_filter(0);
    if (clause->kind != JIT_CLEANUP)
        landing.exception = vm_library.present_exception(landing.exception, clause->assembly);
    const jit_unwind_info *info = &walk->code->unwind;
    uintptr_t frame = (uintptr_t)walk->frame_pointer;
    leave_in_frame(walk, clause, landing);
    jump_to(walk, clause->handler_offset,
            info->saved_stack_pointer_offset ? *(uintptr_t *)(frame + info->saved_stack_pointer_offset)
                                             : frame - info->frame_bytes);
}

typedef struct hook_call {
    ilk_frame *frame;
    uint32_t index;
} hook_call;

static void call_leave(void *context)
{
    const hook_call *call = context;
    const jit_probes *probes = call->frame->probes;
    const ilk_hook *hook = probes->hooks[call->index];
    void *data = ((void **)((uint8_t *)call->frame + probes->data_offset))[call->index];
    if (hook->needs & ILK_CALLS_MANAGED_CODE)
        probes->guard(call->frame, data, hook, hook->leave);
    else
        hook->leave(call->frame, data);
}

/* Runs the leave hooks of a frame that is being unwound. `clause` is the innermost of its JIT_HOOKED clauses, which
 * enclose all its others. Returns the exception to propagate: as in a finally handler, one that a hook throws replaces
 * the original. */
static gc_object *leave_hooks(const vm_walk *walk, const jit_clause *clause, gc_object *exception)
{
    ilk_frame *frame = (ilk_frame *)((uintptr_t)walk->frame_pointer + clause->landing_offset);
    uint32_t entered_count = 0;
    while ((clause = clause_numbered(walk, clause->outer_number)))
        entered_count++;
    frame->outcome = ILK_UNWOUND;
    frame->exception = exception;
    while (entered_count-- > 0) {
        hook_call call = {frame, entered_count};
        gc_object *thrown = frame->probes->hooks[entered_count]->leave ? vm_try(call_leave, &call) : NULL;
        frame->exception = thrown ? thrown : frame->exception;
    }
    return frame->exception;
}

static _Noreturn void first_pass(const void *frame_pointer, gc_object *exception, const rt_array *old_trace);

static _Noreturn void second_pass(const void *frame_pointer, jit_landing landing)
{
    for (vm_walk walk = walk_to_catcher(frame_pointer); vm_next_frame(&walk);) {
        const jit_clause *clause = clause_numbered(&walk, walk.site->clause_number);
        for (; clause && clause->kind != JIT_HOOKED; clause = clause_numbered(&walk, clause->outer_number))
            if (clause->kind == JIT_CLEANUP ||
                (clause == landing.target_clause && (uintptr_t)walk.frame_pointer == landing.target_frame))
                enter_handler(&walk, clause, landing);
        gc_object *exception = clause ? leave_hooks(&walk, clause, landing.exception) : landing.exception;
        if (exception != landing.exception)
            first_pass(walk.frame_pointer, exception, (const rt_array *)vm_exception_trace(exception));
    }
    if (!is_on_this_stack(innermost_try)) {
        vm_library.on_unhandled_exception(landing.exception);
        abort();
    }
    innermost_try->exception = landing.exception;
    _longjmp(innermost_try->jump, 1);
}

void vm_resume_unwinding(const jit_landing *landing)
{
    second_pass(__builtin_frame_address(0), *landing);
}

typedef struct trace {
    const rt_array *earlier; /* or NULL */
    size_t earlier_count;
    vm_trace_entry entries[THROW_LIMIT];
    uint32_t count;
} trace;

/* A trace keeps the code that it names from being unloaded. */
static void tie_to_units(rt_array *instructions)
{
    const rt_unit *latest = NULL;
    for (int32_t i = 0; i < instructions->length; i++) {
        rt_unit *unit = vm_unit_at(((const uint8_t *const *)instructions->data)[i]);
        if (unit && unit != latest)
            vm_tie_to_unit(&instructions->header, unit);
        latest = unit ? unit : latest;
    }
}

static void record_trace(gc_object *exception, const trace *passed)
{
    size_t earlier_count = passed->earlier_count, count = earlier_count < TRACE_LIMIT ? passed->count : 0;
    rt_array *kept = vm_new_szarray_of(rt_primitive(vm_world, RT_I), (intptr_t)(earlier_count + count));
    if (earlier_count)
        memcpy(kept->data, passed->earlier->data, earlier_count * sizeof *passed->entries);
    memcpy((vm_trace_entry *)kept->data + earlier_count, passed->entries, count * sizeof *passed->entries);
    tie_to_units(kept);
    vm_set_exception_trace(exception, &kept->header);
}

/* If the earlier trace ends in `code`, this throw carries on through that frame, and so the whole of it now counts. */
static bool resume_last_frame(trace *passed, const vm_code *code)
{
    if (!passed->earlier_count)
        return false;
    const vm_trace_entry *entries = (const vm_trace_entry *)passed->earlier->data;
    size_t count = passed->earlier_count - (passed->earlier_count > 1 && entries[passed->earlier_count - 1] < 0);
    if (vm_code_at((const uint8_t *)entries[count - 1]) != code)
        return false;
    passed->earlier_count = count;
    return true;
}

static bool handles(const vm_walk *walk, const jit_clause *clause, gc_object *exception, const trace *passed)
{
    if (clause->kind == JIT_FILTER) {
        record_trace(exception, passed);
        return filter_accepts(walk, clause, exception);
    }
    if (clause->kind != JIT_CATCH)
        return clause->kind == JIT_FILTER_BODY;
    /* A catch clause matches a class and its subclasses, and never an interface (I.12.4.2). */
    return !clause->caught_type->is_interface &&
           vm_is_instance(vm_library.present_exception(exception, clause->assembly), clause->caught_type);
}

/* Finds the handler and records the stack trace, then unwinds. A rethrow extends `old_trace`, which already has the
 * rethrowing frame. */
static _Noreturn void first_pass(const void *frame_pointer, gc_object *exception, const rt_array *old_trace)
{
    trace passed;
    passed.earlier = continues_next_trace ? (const rt_array *)vm_exception_trace(exception) : old_trace;
    passed.earlier_count = passed.earlier ? (size_t)passed.earlier->length : 0;
    passed.count = 0;
    if (continues_next_trace && passed.earlier)
        passed.entries[passed.count++] = 0;
    continues_next_trace = false;

    jit_landing landing = {.exception = exception};
    vm_walk walk = walk_to_catcher(frame_pointer);
    for (bool is_first = true; !landing.target_clause && vm_next_frame(&walk); is_first = false) {
        if (passed.count < THROW_LIMIT && !(is_first && old_trace && resume_last_frame(&passed, walk.code)))
            passed.entries[passed.count++] = (vm_trace_entry)walk.instruction;
        if (is_first && vm_throwing.on_throw) {
            record_trace(exception, &passed);
            vm_throwing.on_throw(exception);
        }
        const jit_clause *clause = clause_numbered(&walk, walk.site->clause_number);
        while (clause && !handles(&walk, clause, exception, &passed))
            clause = clause_numbered(&walk, clause->outer_number);
        landing.target_clause = clause;
        landing.target_frame = (uintptr_t)walk.frame_pointer;
    }
    const jit_clause *target = landing.target_clause;
    if (target && target->caller_number && passed.count < THROW_LIMIT)
        passed.entries[passed.count++] = -(vm_trace_entry)target->caller_number;
    record_trace(exception, &passed);
    if (!landing.target_clause && is_on_this_stack(innermost_try) && innermost_try->announce)
        innermost_try->announce(exception);
    second_pass(frame_pointer, landing);
}

void vm_continue_next_trace(void)
{
    continues_next_trace = true;
}

void vm_throw(gc_object *exception)
{
    first_pass(__builtin_frame_address(0), exception ? exception : vm_new_fault_exception(JIT_NULL_REFERENCE), NULL);
}

void vm_rethrow(gc_object *exception)
{
    first_pass(__builtin_frame_address(0), exception, (const rt_array *)vm_exception_trace(exception));
}

void vm_raise_fault(jit_fault fault)
{
    gc_return_from_foreign_code(); /* a call through a null pointer faults once its transition frame is published */
    vm_throw(vm_new_fault_exception(fault));
}
