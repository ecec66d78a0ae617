#include "vm/methods.h"

#include "format/pattern.h"
#include "jit/x86/stubs.h"
#include "vm/code.h"
#include "vm/compilations.h"
#include "vm/guard_misses.h"
#include "vm/hot_loops.h"
#include "vm/optimiser.h"
#include "vm/services.h"
#include "vm/threads.h"
#include "vm/unit_state.h"
#include "vm/versions.h"
#include "vm/vm.h"

#include <pthread.h>
#include <stdio.h>

static struct {
    const jit_runtime *runtime;
    vm_execution_options options;
    arena compilation, stub, lasting;
    const uint8_t *compile_stub;
    uint32_t *entry_owners; /* by entry stub: the address of its vm_method */
} state;

static pthread_mutex_t compiler_lock = PTHREAD_MUTEX_INITIALIZER;

vm_method *vm_method_of(rt_method *method)
{
    vm_method *known = __atomic_load_n(&method->runtime, __ATOMIC_ACQUIRE);
    if (known)
        return known;
    vm_method *made = vm_allocate_low_in(method->unit, sizeof *made);
    made->method = method;
    return __atomic_compare_exchange_n(&method->runtime, &known, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
               ? made
               : known;
}

arena *vm_stub_arena(void)
{
    arena_reset(&state.stub);
    return &state.stub;
}

static const uint8_t *entry_of(vm_method *owner);

static arena *memory_of(const vm_method *owner)
{
    return owner->method->unit ? &owner->method->unit->memory : &state.lasting;
}

/* Points a call site at a method, and lists it for backpatching. A site that cannot be patched atomically goes through
 * the entry stub, unless the callee's code is final and no hook can replace it. */
static void link_call(rt_unit *caller, const uint8_t *displacement, rt_method *method)
{
    vm_method *callee = vm_method_of(method);
    rt_keep_unit(caller, method->unit);
    vm_note_borrowing(caller, callee);
    bool will_follow = vm_can_patch_call(displacement);
    bool is_settled = callee->is_final && !state.options.choose_probes;
    vm_patch_call(displacement, callee->code && (will_follow || is_settled) ? callee->code : entry_of(callee));
    if (will_follow)
        VEC_PUSH(memory_of(callee), &callee->displacements, displacement);
}

static const uint8_t *place(rt_unit *unit, vm_code_area area, const jit_code *code)
{
    const uint8_t *start = vm_place_code(unit, area, code);
    for (uint32_t i = 0; i < code->fixup_count; i++)
        if (code->fixups[i].kind == JIT_CALLS_METHOD)
            link_call(unit, start + code->fixups[i].code_offset, code->fixups[i].method);
    return start;
}

const uint8_t *vm_place_stub(jit_code stub)
{
    return vm_place_stub_in(NULL, stub);
}

const uint8_t *vm_place_stub_in(rt_unit *unit, jit_code stub)
{
    return place(unit, VM_METHOD_AREA, &stub);
}

static uint32_t *owner_cell(const void *entry)
{
    return &state.entry_owners[vm_entry_area_offset((uintptr_t)entry) / X86_ENTRY_BYTES];
}

vm_method *vm_owner_of_entry(const void *address)
{
    return vm_entry_area_offset((uintptr_t)address) == SIZE_MAX ? NULL : (vm_method *)(uintptr_t)*owner_cell(address);
}

void vm_free_entry(const uint8_t *entry)
{
    *owner_cell(entry) = 0;
    vm_free_entry_code(entry);
}

static const uint8_t *place_entry(vm_method *owner, jit_code stub)
{
    rt_unit *unit = owner->method->unit;
    const uint8_t *start = place(unit, VM_ENTRY_AREA, &stub);
    *owner_cell(start) = (uint32_t)(uintptr_t)owner;
    if (unit)
        VEC_PUSH(&unit->memory, &vm_unit_state(unit)->entries, start);
    return start;
}

/* An entry stub may be made while another stub is being placed, so this must not reset the stubs' arena. */
static const uint8_t *entry_of(vm_method *owner)
{
    if (!owner->entry) {
        _Alignas(ARENA_ALIGNMENT) uint8_t room[512];
        arena local = {.cursor = room, .left_bytes = sizeof room};
        const uint8_t *entry =
            place_entry(owner, x86_entry_stub(&local, (uint32_t)(uintptr_t)owner, state.compile_stub));
        arena_free(&local);
        if (owner->code)
            vm_patch_call(entry + X86_ENTRY_JUMP_OFFSET, owner->code);
        owner->entry = entry;
    }
    return owner->entry;
}

jit_c_function vm_method_entry(rt_method *method)
{
    if (!method->runtime || !method->runtime->entry) {
        rt_lock(vm_world);
        entry_of(vm_method_of(method));
        rt_unlock(vm_world);
    }
    return (jit_c_function)(uintptr_t)method->runtime->entry;
}

jit_c_function vm_unboxing_stub(rt_method *method)
{
    if (method->is_static || !method->owner->is_value_type)
        return vm_method_entry(method);
    if (!method->runtime || !method->runtime->unboxing_stub) {
        rt_lock(vm_world);
        vm_method *owner = vm_method_of(method);
        if (!owner->unboxing_stub)
            owner->unboxing_stub = place_entry(owner, x86_unboxing_stub(vm_stub_arena(), method));
        rt_unlock(vm_world);
    }
    return (jit_c_function)(uintptr_t)method->runtime->unboxing_stub;
}

rt_method *vm_method_behind(jit_c_function entry, bool *is_boxed)
{
    const vm_method *owner = vm_owner_of_entry((const void *)(uintptr_t)entry);
    if (!owner || (uintptr_t)entry % X86_ENTRY_BYTES != 0)
        return NULL;
    *is_boxed = (uintptr_t)entry == (uintptr_t)owner->unboxing_stub;
    return owner->method;
}

rt_method *vm_method_at_entry(jit_c_function entry)
{
    bool is_boxed;
    return vm_method_behind(entry, &is_boxed);
}

void vm_link_slot(const void **slot, rt_method *method)
{
    vm_method *target = vm_method_of(method);
    *slot = target->code ? target->code : entry_of(target);
    VEC_PUSH(memory_of(target), &target->slots, slot);
    vm_note_borrowing(vm_unit_at(slot), target);
}

void vm_forget_unloaded_callers(vm_method *callee)
{
    VEC_REMOVE_IF(displacement, &callee->displacements, vm_is_being_unloaded(vm_unit_at(*displacement)));
    VEC_REMOVE_IF(slot, &callee->slots, vm_is_being_unloaded(vm_unit_at(*slot)));
}

static bool is_chosen(const rt_method *method)
{
    buffer name = {0};
    rt_print_method_definition(&name, method);
    bool matches = filter_matches(&state.options.methods, buffer_text(&name));
    buffer_free(&name);
    return matches;
}

/* If there may be hooks, the world's lock is taken instead, so that no hook changes during the compilation. */
arena *vm_take_compiler(void)
{
    if (state.options.choose_probes)
        rt_lock(vm_world);
    else
        pthread_mutex_lock(&compiler_lock);
    return &state.compilation;
}

void vm_release_compiler(void)
{
    if (state.options.choose_probes)
        rt_unlock(vm_world);
    else
        pthread_mutex_unlock(&compiler_lock);
}

static vm_compilations all_compilations;
static _Thread_local vm_compilations own_compilations;

const vm_compilations *vm_compilations_so_far(bool is_for_this_thread)
{
    return is_for_this_thread ? &own_compilations : &all_compilations;
}

static void count_compilation(vm_compilations *totals, const rt_method *method, int64_t nanoseconds)
{
    const rt_body *body = method->implementation ? method->implementation->body : NULL;
    totals->method_count++;
    totals->il_bytes += body ? body->code_bytes : 0;
    totals->nanoseconds += nanoseconds;
}

static bool generate(arena *scratch, jit_request request, jit_code *code)
{
    buffer dumps = {0};
    if ((state.options.dumped_passes || state.options.disabled_passes) && is_chosen(request.method)) {
        request.dumped_passes = state.options.dumped_passes;
        request.disabled_passes = state.options.disabled_passes;
        request.dumps = &dumps;
    }
    vm_deadline start = vm_deadline_after(0);
    bool is_compiled = jit_compile(scratch, state.runtime, &request, code);
    int64_t nanoseconds = vm_deadline_after(0) - start;
    count_compilation(&all_compilations, request.method, nanoseconds);
    count_compilation(&own_compilations, request.method, nanoseconds);
    if (dumps.size > 0)
        (void)fputs(buffer_text(&dumps), stderr);
    buffer_free(&dumps);
    return is_compiled;
}

static const uint8_t *install(const jit_request *request, const jit_code *code)
{
    RT_LOCK_SCOPE(vm_world);
    const uint8_t *start = place(request->method->unit, VM_METHOD_AREA, code);
    for (uint32_t i = 0; i < code->unwind.origin_count; i++)
        rt_keep_unit(request->method->unit, code->unwind.origins[i].method->unit);
    vm_register_code(start, code, request);
    vm_watch_guard_misses(request->method->runtime, code->miss_counters);
    return start;
}

vm_version *vm_compile(arena *scratch, jit_request request, vm_version *room)
{
    bool is_kept = state.options.choose_probes;
    if (is_kept)
        vm_begin_version();
    jit_code code;
    bool is_compiled = generate(scratch, request, &code);
    if (is_compiled)
        *room = (vm_version){.code = install(&request, &code),
                             .il_offset = request.enters_loop ? request.loop_offset : VM_WHOLE_METHOD,
                             .is_final = !request.counts || code.tier == JIT_OPTIMISED};
    vm_version *made = is_compiled ? room : NULL;
    return is_kept ? vm_end_version(request.method->runtime, made) : made;
}

static void backpatch_callers(vm_method *owner, const uint8_t *target)
{
    VEC_EACH (displacement, &owner->displacements)
        vm_patch_call(*displacement, target);
    VEC_EACH (slot, &owner->slots)
        **slot = target;
}

static void adopt_code(vm_method *owner, const uint8_t *code, bool is_final)
{
    RT_LOCK_SCOPE(vm_world);
    owner->code = code;
    owner->is_final = is_final;
    if (owner->entry)
        vm_patch_call(owner->entry + X86_ENTRY_JUMP_OFFSET, code);
    backpatch_callers(owner, code);
}

/* Hooks could invalidate code while it is being compiled, and dumps must come out whole and in order. */
bool vm_compiles_in_background(void)
{
    return !state.options.choose_probes && !state.options.dumped_passes;
}

static bool is_stepped(const vm_method *owner)
{
    const jit_probes *probes = state.options.choose_probes ? vm_probes_of(owner->method) : NULL;
    return probes && probes->step;
}

static void replace_code(vm_method *owner, jit_tier tier)
{
    bool counts = tier == JIT_FIRST_TIER && state.options.tiering == VM_TIERED;
    if (is_stepped(owner)) {
        tier = JIT_FIRST_TIER;
        counts = false;
    }
    vm_version room;
    const vm_version *version = vm_find_version(owner, VM_WHOLE_METHOD);
    if (!version || (!version->is_final && !counts))
        version = vm_compile(&state.compilation, (jit_request){.method = owner->method, .tier = tier, .counts = counts},
                             &room);
    if (!version)
        return;
    owner->counting_code = !version->is_final && vm_compiles_in_background() ? version->code : NULL;
    adopt_code(owner, version->code, version->is_final);
}

void vm_replace_with_optimised(rt_method *method, arena *scratch)
{
    jit_request request = {
        .method = method, .tier = JIT_OPTIMISED, .counts_misses = vm_may_deoptimise(method->runtime)};
    jit_code code;
    if (generate(scratch, request, &code))
        adopt_code(method->runtime, install(&request, &code), true);
}

void vm_return_to_first_tier(vm_method *owner)
{
    if (!owner->counting_code || (!owner->is_final && !vm_has_loop_in_use(owner)))
        return;
    owner->profile_number++;
    jit_age_profile(&owner->record);
    vm_retire_loops(owner);
    adopt_code(owner, owner->counting_code, false);
}

void vm_discard_code(vm_method *owner)
{
    vm_retire_loops(owner);
    if (!owner->code)
        return;
    owner->code = NULL;
    const uint8_t *jump = entry_of(owner) + X86_ENTRY_JUMP_OFFSET;
    vm_patch_call(jump, jump + sizeof(int32_t));
    backpatch_callers(owner, owner->entry);
}

/* Compiles a method unless it has code. Returns NULL, with rt_last_error set, if it cannot be compiled. */
static const uint8_t *ensure_code(rt_method *method)
{
    vm_take_compiler();
    vm_method *owner = vm_method_of(method);
    bool is_optimised =
        state.options.tiering == VM_OPTIMISED_ONLY || (owner->record.block_counts && owner->record.heat >= 0);
    if (!owner->code)
        replace_code(owner, is_optimised ? JIT_OPTIMISED : JIT_FIRST_TIER);
    const uint8_t *code = owner->code;
    vm_release_compiler();
    return code;
}

const uint8_t *vm_code_of(rt_method *method)
{
    const uint8_t *code;
    while (!(code = ensure_code(method)))
        vm_recover_from_load_error();
    method->owner->assembly->is_dormant = false;
    vm_initialize_new_modules();
    return code;
}

/* Optimises a hot method, in the background if possible. On failure, the first-tier code stays in use. */
static void optimise(rt_method *method)
{
    if (vm_compiles_in_background() && vm_optimise_in_background(method))
        return;
    vm_take_compiler();
    if (!method->runtime->is_final)
        replace_code(method->runtime, JIT_OPTIMISED);
    vm_release_compiler();
}

/* Either binder may be reached straight from C, at the first or hot call of a callback, so both enter the runtime. */
static const uint8_t *bind_first_call(gc_object *first_argument, uint32_t hidden_argument, uint32_t key)
{
    (void)first_argument;
    (void)hidden_argument;
    VM_ENTRY_SCOPE();
    return vm_code_of(((vm_method *)(uintptr_t)key)->method);
}

static const uint8_t *bind_hot_call(gc_object *first_argument, uint32_t hidden_argument, uint32_t record)
{
    (void)first_argument;
    (void)hidden_argument;
    VM_ENTRY_SCOPE();
    rt_method *method = ((vm_method *)(record - offsetof(vm_method, record)))->method;
    optimise(method);
    return vm_code_of(method);
}

void vm_start_methods(jit_runtime *runtime, const vm_execution_options *options)
{
    state.runtime = runtime;
    state.options = *options;
    vm_start_versions(options->choose_probes);
    state.entry_owners = memory_reserve_low(VM_ENTRY_AREA_BYTES / X86_ENTRY_BYTES * sizeof *state.entry_owners);
    state.compile_stub = vm_place_stub(x86_binder_stub(vm_stub_arena(), bind_first_call));
    runtime->shared.grown_hot = vm_place_stub(x86_binder_stub(vm_stub_arena(), bind_hot_call));
}
