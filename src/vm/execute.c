/* Connects the JIT to the runtime: its callbacks, helpers and shared stubs. */
#include "vm/execute.h"

#include "jit/x86/stubs.h"
#include "vm/callbacks.h"
#include "vm/code.h"
#include "vm/dispatch.h"
#include "vm/faults.h"
#include "vm/hot_loops.h"
#include "vm/inspect.h"
#include "vm/int64.h"
#include "vm/marshal/stubs.h"
#include "vm/methods.h"
#include "vm/objects.h"
#include "vm/observing.h"
#include "vm/polls.h"
#include "vm/threads.h"
#include "vm/unit_state.h"
#include "vm/unwind.h"
#include "vm/versions.h"

#include <math.h>
#include <sys/platform/x86.h>

static void check_empty(size_t size_bytes)
{
    if (size_bytes > 0)
        vm_throw(vm_new_fault_exception(JIT_NULL_REFERENCE));
}

static jit_record *record_of(rt_method *method)
{
    return &vm_method_of(method)->record;
}

/* fmod takes a step for each bit of the quotient, so this avoids it where it can. The rounded quotient is at most one
 * too large, and the remainder then fits a double, so one fused multiply-add finds it exactly. */
static double float_remainder(double dividend, double divisor)
{
    double quotient = dividend / divisor;
    if (!(divisor > 0 && quotient >= 1 && quotient < 0x1p52) || !CPU_FEATURE_ACTIVE(FMA) || sizeof(void *) < 8)
        return fmod(dividend, divisor);
    double rest = fma(-(double)(int64_t)quotient, divisor, dividend);
    return rest < 0 ? rest + divisor : rest;
}

static gc_object *type_object_of(const rt_descriptor *descriptor)
{
    return vm_type_object(descriptor->type);
}

#define HELPERS(X)                                           \
    X(JIT_NEW_OBJECT, vm_new_object)                         \
    X(JIT_NEW_SZARRAY, vm_new_szarray)                       \
    X(JIT_NEW_ARRAY, vm_new_array)                           \
    X(JIT_INSTANCE_OR_NULL, vm_instance_or_null)             \
    X(JIT_FAIL_CAST, vm_cast)                                \
    X(JIT_CHECK_UNBOX, vm_unbox)                             \
    X(JIT_CHECK_ELEMENT, vm_check_element)                   \
    X(JIT_INITIALIZE_TYPE, vm_initialize_type)               \
    X(JIT_THREAD_STATICS, vm_thread_statics)                 \
    X(JIT_CONSTRUCT_DELEGATE, vm_construct_delegate)         \
    X(JIT_FIND_OVERRIDE, vm_override_entry)                  \
    X(JIT_TYPE_OBJECT, type_object_of)                       \
    X(JIT_TYPE_HANDLE, vm_type_handle)                       \
    X(JIT_CHECK_EMPTY, check_empty)                          \
    X(JIT_MOVE_BYTES, memmove)                               \
    X(JIT_MOVE_REFERENCES, gc_move_references)               \
    X(JIT_FILL_BYTES, memset)                                \
    X(JIT_REMAINDER, float_remainder)                        \
    X(JIT_DENY_ACCESS, vm_deny_access)                       \
    X(JIT_POLL, vm_poll)                                     \
    X(JIT_THROW, vm_throw)                                   \
    X(JIT_RETHROW, vm_rethrow)                               \
    X(JIT_RESUME_UNWINDING, vm_resume_unwinding)             \
    X(JIT_END_FILTER, vm_end_filter)                         \
    X(JIT_DIVIDE_INT64, vm_divide_int64)                     \
    X(JIT_DIVIDE_UINT64, vm_divide_uint64)                   \
    X(JIT_REMAINDER_INT64, vm_remainder_int64)               \
    X(JIT_REMAINDER_UINT64, vm_remainder_uint64)             \
    X(JIT_MULTIPLY_INT64, vm_multiply_int64)                 \
    X(JIT_MULTIPLY_UINT64, vm_multiply_uint64)               \
    X(JIT_INT64_TO_FLOAT32, vm_int64_to_float32)             \
    X(JIT_INT64_TO_FLOAT64, vm_int64_to_float64)             \
    X(JIT_FLOAT64_TO_INT64, vm_float64_to_int64)             \
    X(JIT_COMPARE_EXCHANGE_INT64, vm_compare_exchange_int64) \
    X(JIT_EXCHANGE_INT64, vm_exchange_int64)                 \
    X(JIT_LOAD_INT64, vm_load_int64)                         \
    X(JIT_STORE_INT64, vm_store_int64)                       \
    X(JIT_FETCH_ADD_INT64, vm_fetch_add_int64)               \
    X(JIT_ENTER_FROM_C, vm_enter_from_c)                     \
    X(JIT_LEAVE_TO_C, vm_leave_to_c)                         \
    X(JIT_ENTER_LOOP, vm_loop_code_of)

#define AS_FUNCTION(id, function) [id] = (jit_c_function)(function),
#define AS_NAME(id, function) [id] = #function,

static jit_runtime runtime = {
    .implementation_of = vm_implementation_of,
    .descriptor = vm_descriptor,
    .static_address = vm_static_address,
    .thread_statics_cell = vm_thread_statics_cell,
    .stack_limit_cell = vm_stack_limit_cell,
    .polls_of = vm_polls_of,
    .literal = vm_literal,
    .type_object = vm_type_object,
    .type_in_object = vm_type_in_object,
    .delegate_layout = vm_delegate_layout,
    .plan_delegate = vm_plan_delegate,
    .entry = vm_method_entry,
    .pointer_to = vm_pointer_to,
    .marshalling_stub = marshal_indirect_call,
    .method_at_entry = vm_method_behind,
    .virtual_call = vm_route_virtual_call,
    .record = record_of,
    .allocate_low = vm_allocate_low_in,
    .may_rely_on_sample = vm_may_rely_on_sample,
    .helpers = {HELPERS(AS_FUNCTION)},
};

bool vm_start_execution(rt_world *world, const jit_library *library, const vm_execution_options *options)
{
    if (!jit_check_pass_names(options->dumped_passes) || !jit_check_pass_names(options->disabled_passes) ||
        !vm_start_code_memory(options->writes_perf_map))
        return false;
    runtime.world = world;
    runtime.library = *library;
    runtime.probes_of = options->choose_probes ? vm_probes_of : NULL;
    vm_start_methods(&runtime, options);
    runtime.shared.remember_slot = vm_place_stub(x86_remember_slot_stub(vm_stub_arena()));
    runtime.shared.raise_fault = vm_place_stub(x86_raise_fault_stub(vm_stub_arena(), (jit_c_function)vm_raise_fault));
    runtime.shared.handle_alerts = vm_place_stub(x86_handle_alerts_stub(vm_stub_arena(), gc_handle_alerts));
    uint32_t return_offset;
    runtime.shared.tail_call_frame = vm_place_stub(x86_tail_call_frame_stub(vm_stub_arena(), &return_offset));
    runtime.shared.tail_call_frame_return = runtime.shared.tail_call_frame + return_offset;
    vm_start_dispatch();
    vm_start_unwinder();
    vm_start_fault_handling(runtime.shared.raise_fault);
    return true;
}

void vm_observe_allocations(vm_allocation_observer *observer)
{
    vm_on_allocation = observer;
    runtime.allocates_by_helper = true;
}

bool vm_inspect_code(arena *scratch, const jit_request *request, jit_code *code)
{
    rt_lock(runtime.world);
    jit_runtime unwatched = runtime;
    unwatched.probes_of = NULL;
    bool is_compiled = jit_compile(scratch, &unwatched, request, code);
    rt_unlock(runtime.world);
    return is_compiled;
}

bool vm_print_address(buffer *out, uintptr_t address)
{
    static const char *const helper_names[JIT_HELPER_COUNT] = {HELPERS(AS_NAME)};
    size_t size_before = out->size;
    for (uint32_t i = 0; i < JIT_HELPER_COUNT; i++)
        if (address == (uintptr_t)runtime.helpers[i])
            buffer_add_text(out, helper_names[i]);
    if (address == (uintptr_t)runtime.shared.remember_slot)
        buffer_add_text(out, "write barrier");
    if (address == (uintptr_t)runtime.shared.raise_fault)
        buffer_add_text(out, "vm_raise_fault");
    if (address == (uintptr_t)runtime.shared.handle_alerts)
        buffer_add_text(out, "gc_heed_alerts");
    if (address == (uintptr_t)runtime.shared.tail_call_frame)
        buffer_add_text(out, "frame for tail calls with more stack arguments");
    const rt_method *method = vm_method_at_entry((jit_c_function)address);
    if (method)
        rt_print_method(out, method);
    return out->size != size_before;
}
