/* What a hook can do with its frame. */
#include "probe/frames.h"

#include "probe/methods.h"
#include "vm/frames.h"
#include "vm/invoke.h"
#include "vm/objects.h"
#include "vm/threads.h"
#include "vm/vm.h"

ilk_outcome ilk_frame_outcome(const ilk_frame *frame)
{
    return frame->outcome;
}

ilk_object *ilk_frame_exception(const ilk_frame *frame)
{
    return frame->outcome == ILK_UNWOUND ? frame->exception : NULL;
}

static void *value_in(ilk_frame *frame, uint32_t index, ilk_need need)
{
    return frame->probes->needs & need ? (uint8_t *)frame + frame->probes->values[index].offset : NULL;
}

void *ilk_frame_this(ilk_frame *frame)
{
    return ilk_frame_method(frame)->signature->has_this ? value_in(frame, 0, ILK_READS_ARGUMENTS) : NULL;
}

/* Whether the method returns to its caller, rather than making a tail call or throwing. */
static bool is_returning(const ilk_frame *frame)
{
    return frame->outcome == ILK_RETURNED || frame->outcome == ILK_SKIPPED;
}

void *ilk_frame_result(ilk_frame *frame)
{
    bool has_result = is_returning(frame) && ilk_frame_method(frame)->signature->result->kind != RT_VOID;
    return has_result ? value_in(frame, frame->probes->value_count - 1, ILK_READS_RESULT) : NULL;
}

bool ilk_frame_skip(ilk_frame *frame)
{
    bool can_skip = frame->probes->needs & ILK_SKIPS_BODY && is_returning(frame);
    if (can_skip)
        frame->outcome = ILK_SKIPPED;
    return can_skip;
}

/* The hook may have been compiled without frame pointers, so the method's is computed from the ilk_frame's address. */
const void *ilk_frame_pointer(const ilk_frame *frame)
{
    return (const uint8_t *)frame - frame->probes->frame_offset;
}

const ilk_method *ilk_frame_caller(const ilk_frame *frame, uint32_t depth, uint32_t *il_offset)
{
    enum { INLINING_LIMIT = 32 };
    for (vm_walk walk = vm_walk_whole_stack(ilk_frame_pointer(frame)); vm_next_frame(&walk);) {
        vm_frame callers[INLINING_LIMIT];
        size_t count = vm_add_frames(walk.instruction, callers, COUNT_OF(callers), 0);
        if (depth < count) {
            if (il_offset)
                *il_offset = callers[depth].il_offset;
            return probe_describe(callers[depth].method);
        }
        depth -= count;
    }
    return NULL;
}

/* Calling managed code. */

typedef struct invocation {
    const ilk_method *method;
    void *self, *const *arguments, *result;
} invocation;

static void invoke(void *context)
{
    const invocation *call = context;
    rt_method *method = call->method->method;
    if (method->owner->is_open || (method->argument_count && !method->definition))
        vm_throw_new("System.InvalidOperationException", "%s needs generic arguments", call->method->name);
    if (!method->is_static && !call->self)
        vm_throw_default("System.NullReferenceException");
    if (method->is_virtual && !method->owner->is_value_type)
        method = vm_find_override(call->self, method);
    void *self = method->owner->is_value_type && method != call->method->method ? vm_box_data(call->self) : call->self;

    rt_type *result_type = call->method->signature->result;
    void *result = call->result;
    if (!result && result_type->kind != RT_VOID)
        result = vm_new_szarray_of(rt_primitive(vm_world, RT_U1), result_type->value.size_bytes)->data;
    vm_invoke(method, self, call->arguments, result);
}

ilk_object *ilk_invoke(const ilk_method *method, void *self, void *const *arguments, void *result)
{
    bool must_lend = gc_is_in_foreign_code() || !vm_current_thread();
    VM_ENTRY_SCOPE();
    gc_object *exception = vm_try(invoke, &(invocation){method, self, arguments, result});
    if (must_lend)
        gc_lend_locals();
    return exception;
}

typedef struct running_hook {
    const ilk_hook *hook;
    ilk_callback *callback;
    ilk_frame *frame;
    void *data;
    const struct running_hook *outer;
} running_hook;

static _Thread_local const running_hook *innermost;

static void run_callback(void *context)
{
    const running_hook *running = context;
    running->callback(running->frame, running->data);
}

void probe_guard(ilk_frame *frame, void *data, const ilk_hook *hook, ilk_callback *callback)
{
    for (const running_hook *outer = innermost; outer; outer = outer->outer)
        if (outer->hook == hook && outer->data == data)
            return;
    running_hook running = {hook, callback, frame, data, innermost};
    innermost = &running;
    gc_object *exception = vm_try(run_callback, &running);
    innermost = running.outer;
    if (exception)
        vm_rethrow(exception);
}
