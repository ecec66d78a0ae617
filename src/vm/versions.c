#include "vm/versions.h"

#include "vm/unit_state.h"
#include "vm/vm.h"

typedef struct dependency {
    rt_method *method;
    const jit_probes *probes;
} dependency;

typedef struct kept_version {
    vm_version version;
    const dependency *dependencies;
    uint32_t dependency_count;
    struct kept_version *older;
} kept_version;

struct vm_history {
    const jit_probes *probes;
    bool knows_probes;
    uint32_t noted_for;          /* the number of the last version that relied on `probes` */
    VEC(vm_method *) dependents; /* the methods that have a version which relies on `probes` */
    kept_version *newest;
};

static struct {
    vm_probe_chooser *choose_probes;
    arena memory;
    VEC(vm_method *) asked; /* the methods whose probes are cached */
    VEC(dependency) noted;
    uint32_t version_number;
    bool is_noting;
    uint32_t thread_count; /* stops at two, and is kept only if there may be probes */
} state;

void vm_start_versions(vm_probe_chooser *choose_probes)
{
    state.choose_probes = choose_probes;
}

static arena *memory_of(const vm_method *owner)
{
    return owner->method->unit ? &owner->method->unit->memory : &state.memory;
}

static vm_history *history_of(vm_method *owner)
{
    if (!owner->history)
        owner->history = ARENA_NEW(memory_of(owner), vm_history);
    return owner->history;
}

const jit_probes *vm_probes_of(rt_method *method)
{
    vm_history *history = history_of(vm_method_of(method));
    if (!history->knows_probes) {
        history->probes = state.choose_probes(method);
        history->knows_probes = true;
        VEC_PUSH(&state.memory, &state.asked, method->runtime);
    }
    if (state.is_noting && history->noted_for != state.version_number) {
        history->noted_for = state.version_number;
        VEC_PUSH(&state.memory, &state.noted, (dependency){method, history->probes});
    }
    return history->probes;
}

void vm_begin_version(void)
{
    state.is_noting = true;
    state.noted.count = 0;
    state.version_number++;
}

static void add_dependent(vm_method *relied, vm_method *dependent, bool may_be_listed)
{
    vm_history *history = relied->history;
    for (uint32_t i = may_be_listed ? history->dependents.count : 0; i-- > 0;)
        if (history->dependents.items[i] == dependent)
            return;
    VEC_PUSH(memory_of(relied), &history->dependents, dependent);
    /* Code that was imported and then dropped leaves no other trace of what it relied on. */
    rt_keep_unit(dependent->method->unit, relied->method->unit);
    vm_note_borrowing(dependent->method->unit, relied);
}

vm_version *vm_end_version(vm_method *owner, const vm_version *made)
{
    state.is_noting = false;
    if (!made)
        return NULL;
    vm_history *history = history_of(owner);
    VEC_EACH (relied, &state.noted)
        add_dependent(relied->method->runtime, owner, history->newest != NULL);
    kept_version *kept = ARENA_NEW(memory_of(owner), kept_version);
    *kept =
        (kept_version){*made, arena_copy(memory_of(owner), state.noted.items, state.noted.count * sizeof(dependency)),
                       state.noted.count, history->newest};
    history->newest = kept;
    return &kept->version;
}

static bool suits_probes(const kept_version *kept)
{
    for (uint32_t i = 0; i < kept->dependency_count; i++)
        if (vm_probes_of(kept->dependencies[i].method) != kept->dependencies[i].probes)
            return false;
    return true;
}

vm_version *vm_find_version(vm_method *owner, uint32_t il_offset)
{
    for (kept_version *kept = owner->history ? owner->history->newest : NULL; kept; kept = kept->older)
        if (kept->version.il_offset == il_offset && suits_probes(kept))
            return &kept->version;
    return NULL;
}

void vm_renew_probes(bool (*is_affected)(rt_method *method, void *context), void *context)
{
    for (uint32_t i = state.asked.count; i-- > 0;) {
        const vm_method *owner = state.asked.items[i];
        if (!is_affected(owner->method, context))
            continue;
        owner->history->knows_probes = false;
        state.asked.items[i] = VEC_LAST(&state.asked);
        state.asked.count--;
        VEC_EACH (dependent, &owner->history->dependents)
            vm_discard_code(*dependent);
    }
}

void vm_forget_unloaded_dependents(vm_method *owner)
{
    if (owner->history)
        VEC_REMOVE_IF(dependent, &owner->history->dependents, vm_is_being_unloaded((*dependent)->method->unit));
}

void vm_forget_unloaded_histories(void)
{
    VEC_REMOVE_IF(asked, &state.asked, vm_is_being_unloaded((*asked)->method->unit));
}

static bool is_counted(rt_method *method, void *unused)
{
    (void)unused;
    const jit_probes *probes = method->runtime->history->probes;
    return probes && probes->call_count;
}

void vm_note_thread(void)
{
    if (!state.choose_probes)
        return;
    RT_LOCK_SCOPE(vm_world);
    if (!vm_has_threads() && ++state.thread_count == 2)
        vm_renew_probes(is_counted, NULL);
}

bool vm_has_threads(void)
{
    return state.thread_count == 2;
}
