/* Introduces the JIT to the runtime. */
#include "vm/execute.h"

#include "jit/x86/stubs.h"
#include "vm/code.h"
#include "vm/dispatch.h"
#include "vm/faults.h"
#include "vm/methods.h"
#include "vm/objects.h"
#include "vm/unwind.h"

#include <math.h>

static jit_record *record_of(rt_method *method)
{
    return &vm_method_of(method)->record;
}

#define HELPER(function) ((jit_c_function)(function))

static jit_runtime runtime = {
    .implementation_of = vm_implementation_of,
    .descriptor = vm_descriptor,
    .static_address = vm_static_address,
    .literal = vm_literal,
    .type_object = vm_type_object,
    .type_in_object = vm_type_in_object,
    .delegate_layout = vm_delegate_layout,
    .plan_delegate = vm_plan_delegate,
    .entry = vm_method_entry,
    .method_at_entry = vm_method_behind,
    .virtual_call = vm_route_virtual_call,
    .record = record_of,
    .allocate_low = vm_allocate_low,
    .helpers =
        {
            [JIT_NEW_OBJECT] = HELPER(vm_new_object),
            [JIT_NEW_VECTOR] = HELPER(vm_new_vector),
            [JIT_NEW_ARRAY] = HELPER(vm_new_array),
            [JIT_INSTANCE_OR_NULL] = HELPER(vm_instance_or_null),
            [JIT_CHECK_UNBOX] = HELPER(vm_unbox),
            [JIT_CHECK_ELEMENT] = HELPER(vm_check_element),
            [JIT_BOX_NULLABLE] = HELPER(vm_box),
            [JIT_UNBOX_NULLABLE] = HELPER(vm_unbox_into),
            [JIT_INITIALIZE_TYPE] = HELPER(vm_initialize_type),
            [JIT_THREAD_STATICS] = HELPER(vm_thread_statics),
            [JIT_CONSTRUCT_DELEGATE] = HELPER(vm_construct_delegate),
            [JIT_FIND_OVERRIDE] = HELPER(vm_override_entry),
            [JIT_MOVE_BYTES] = HELPER(memmove),
            [JIT_MOVE_REFERENCES] = HELPER(gc_move_references),
            [JIT_FILL_BYTES] = HELPER(memset),
            [JIT_REMAINDER] = HELPER(fmod),
            [JIT_THROW] = HELPER(vm_throw),
            [JIT_RETHROW] = HELPER(vm_rethrow),
            [JIT_RESUME_UNWINDING] = HELPER(vm_resume_unwinding),
            [JIT_END_FILTER] = HELPER(vm_end_filter),
            [JIT_OPTIMIZE] = HELPER(vm_optimize),
            [JIT_ENTER_LOOP] = HELPER(vm_loop_code_of),
        },
};

bool vm_start_execution(rt_world *world, const vm_execution_options *options)
{
    if (!jit_check_pass_names(options->dumped_passes) || !jit_check_pass_names(options->disabled_passes) ||
        !vm_start_code_memory(options->writes_perf_map))
        return false;
    runtime.world = world;
    vm_start_methods(&runtime, options);
    runtime.shared.remember_slot = vm_place_stub(x86_remember_slot_stub(vm_stub_arena()));
    runtime.shared.raise_fault = vm_place_stub(x86_raise_fault_stub(vm_stub_arena(), HELPER(vm_raise_fault)));
    vm_start_dispatch();
    vm_start_unwinder();
    vm_start_fault_handling(runtime.shared.raise_fault);
    return true;
}
