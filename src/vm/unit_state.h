/* What the vm keeps for a unit, and how each of its parts lets go of units that are being freed. All of this needs the
 * world's lock. */
#ifndef ILK_VM_UNIT_STATE_H
#define ILK_VM_UNIT_STATE_H

#include "vm/methods.h"
#include "vm/slabs.h"
#include "vm/unloading.h"

typedef struct vm_unit_action {
    void (*run)(void *context);
    void *context;
} vm_unit_action;

typedef struct vm_unit_source {
    arena_source public;
    struct vm_unit *unit;
    vm_space space;
} vm_unit_source;

typedef struct vm_unit {
    rt_unit public;
    vm_unit_kind kind;
    gc_handle keeper; /* weak */
    bool is_being_unloaded;
    vm_unit_source metadata_source, low_source;
    arena low;
    struct vm_code *codes; /* linked by `next_in_unit` */
    VEC(const uint8_t *) entries;
    VEC(vm_method *) borrowed; /* methods of other units, whose lists may hold its call sites, slots or methods */
    VEC(gc_handle) handles, ties;
    VEC(vm_unit_action) actions;
    void *binding_data;
} vm_unit;

static inline vm_unit *vm_unit_state(const rt_unit *unit)
{
    return (vm_unit *)unit;
}

/* Notes that a list of `lender` now holds something of `unit`. */
void vm_note_borrowing(rt_unit *unit, vm_method *lender);

/* Whether code of `user` may be specialised for a sample of a profile, which may be of a unit that is long gone. If so,
 * `user` keeps the sample's unit from now on. */
bool vm_may_rely_on_sample(const rt_method *user, uint32_t sample);

void vm_forget_unloaded_callers(vm_method *callee);
void vm_forget_unloaded_dependents(vm_method *owner);
void vm_forget_unloaded_histories(void);
void vm_forget_unloaded_jobs(void);
void vm_forget_unloaded_guards(void);
void vm_forget_unloaded_pairings(void);
void vm_forget_cast_answers(void);
void vm_free_entry(const uint8_t *entry);

#endif
