#include "vm/hot_loops.h"

#include "vm/guard_misses.h"
#include "vm/optimiser.h"
#include "vm/services.h"
#include "vm/versions.h"
#include "vm/vm.h"

#include <stdatomic.h>
#include <unistd.h>

bool vm_has_loop_in_use(const vm_method *owner)
{
    const vm_version *loop = owner->loops;
    while (loop && !loop->is_in_use)
        loop = loop->other_loop;
    return loop != NULL;
}

void vm_retire_loops(vm_method *owner)
{
    for (vm_version *loop = owner->loops; loop; loop = loop->other_loop)
        loop->is_in_use = false;
}

static const uint8_t *find_loop(const vm_method *owner, uint32_t il_offset)
{
    for (const vm_version *loop = owner->loops; loop; loop = loop->other_loop)
        if (loop->il_offset == il_offset && loop->is_in_use)
            return loop->code;
    return NULL;
}

static vm_version *compile_loop(vm_method *owner, uint32_t il_offset, arena *scratch)
{
    vm_version *room = vm_allocate_low_in(owner->method->unit, sizeof *room);
    jit_request request = {.method = owner->method,
                           .tier = JIT_OPTIMISED,
                           .enters_loop = true,
                           .loop_offset = il_offset,
                           .is_loop_in_use = &room->is_in_use,
                           .counts_misses = vm_may_deoptimise(owner) && vm_has_optimiser()};
    vm_version *loop = vm_compile(scratch, request, room);
    if (loop) {
        RT_LOCK_SCOPE(vm_world);
        loop->other_loop = owner->loops;
        owner->loops = loop;
    }
    return loop;
}

/* Finds or compiles a loop's code, and marks it as in use. Returns NULL, with rt_last_error set, on failure. */
static const uint8_t *bring_loop_into_use(vm_method *owner, uint32_t il_offset, arena *scratch)
{
    const uint8_t *already = find_loop(owner, il_offset);
    if (already)
        return already;
    vm_version *loop = vm_find_version(owner, il_offset);
    loop = loop ? loop : compile_loop(owner, il_offset, scratch);
    if (loop)
        loop->is_in_use = true;
    /* Optimise the whole method at its next call, unless it has another loop that has no profile yet. */
    if (!owner->record.has_unseen_loop)
        jit_tier_up_at_next_call(&owner->record);
    return loop ? loop->code : NULL;
}

void vm_optimise_awaited_loop(vm_method *owner, arena *scratch)
{
    owner->has_new_loop = true;
    bool is_compiled = bring_loop_into_use(owner, owner->awaited_loop - 1, scratch);
    owner->awaited_loop = is_compiled ? 0 : VM_LOOP_HAS_FAILED;
}

/* Leaves the loop to the optimiser's thread. Returns false if the caller must compile it, and so see any failure
 * itself. */
static bool await_loop(vm_method *owner, uint32_t il_offset)
{
    enum { PATIENT_ROUNDS = 10 * JIT_HOT_ITERATIONS, NAP_MICROSECONDS = 100 };
    uint32_t awaited = owner->awaited_loop;
    if (awaited == VM_LOOP_HAS_FAILED || (awaited && !vm_has_optimiser())) /* the child of a fork has no optimiser */
        return false;
    if (awaited) {
        /* A loop that spins this fast gets little done in the first tier, and the optimiser may need the processor. */
        if (++owner->awaited_rounds > PATIENT_ROUNDS)
            usleep(NAP_MICROSECONDS);
        return true;
    }
    if (!vm_compiles_in_background() || !vm_has_spare_processor())
        return false;
    owner->awaited_rounds = 0;
    if (atomic_compare_exchange_strong(&owner->awaited_loop, &awaited, il_offset + 1))
        vm_optimise_loop_in_background(owner);
    return true;
}

/* Stands in for a loop's code. The result is no exit's IL offset, so first-tier code runs the next iteration itself. */
static int32_t stay_in_first_tier(void)
{
    return INT32_MAX;
}

const uint8_t *vm_loop_code_of(rt_method *method, uint32_t il_offset)
{
    vm_method *owner = method->runtime;
    const uint8_t *code = find_loop(owner, il_offset);
    if (code && owner->has_new_loop) {
        owner->has_new_loop = false;
        gc_wipe_dead_stack(); /* see jit/import/loops.c */
    }
    if (code)
        return code;
    if ((!owner->is_final && !owner->awaited_loop && jit_defer_loop(&owner->record)) || await_loop(owner, il_offset))
        return (const uint8_t *)(uintptr_t)stay_in_first_tier;
    for (;;) {
        code = bring_loop_into_use(owner, il_offset, vm_take_compiler());
        vm_release_compiler();
        if (code)
            return code;
        vm_recover_from_load_error();
    }
}
