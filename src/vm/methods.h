/* Each method's code: compiling it at the first call, optimising it when hot, and keeping callers pointed at the
 * latest.
 *
 * Until a method is compiled, calls go to its entry stub. Each call site, jump and vtable slot that targets a method is
 * listed with it, and is backpatched whenever the method gets new code. Unless they say otherwise, these functions need
 * the world's lock. */
#ifndef ILK_VM_METHODS_H
#define ILK_VM_METHODS_H

#include "base/vec.h"
#include "jit/jit.h"
#include "vm/execute.h"

#define VM_WHOLE_METHOD UINT32_MAX
#define VM_LOOP_HAS_FAILED UINT32_MAX

/* Code for a method, or for one of its loops. */
typedef struct vm_version {
    const uint8_t *code;
    uint32_t il_offset;     /* of the loop, or VM_WHOLE_METHOD */
    bool is_final;          /* it will not be recompiled at a higher tier */
    _Atomic bool is_in_use; /* for a loop: first-tier code may enter it */
    struct vm_version *other_loop;
} vm_version;

typedef struct vm_history vm_history;

/* The runtime's state for one method. It lies below 2 GB, so its address serves as a 32-bit key or selector. */
typedef struct vm_method {
    rt_method *method;
    const uint8_t *_Atomic code; /* NULL until it is compiled */
    const uint8_t *_Atomic entry, *_Atomic unboxing_stub;
    const uint8_t *counting_code; /* its first-tier code, if kept for deoptimisation */
    bool is_final;                /* it will not be recompiled, unless it is deoptimised */
    uint8_t profile_number;       /* how often it has gone back to the first tier */
    uint8_t deoptimisation_count; /* how many of those were caused by guard misses in its own optimised code */
    uint32_t last_borrower, last_unloading; /* these spare unloading.c from doing its work twice */
    vm_history *history;                    /* see versions.h */
    struct ilk_method *description;         /* what hooks are told about it */
    jit_record record;
    VEC(const uint8_t *) displacements;
    VEC(const void **) slots;
    vm_version *_Atomic loops; /* all that have been compiled */
    /* One more than the IL offset of the loop that the optimiser has been asked for; or 0, or VM_LOOP_HAS_FAILED. */
    _Atomic uint32_t awaited_loop;
    _Atomic uint32_t awaited_rounds; /* iterations run since that request */
    _Atomic bool has_new_loop;       /* the optimiser has a loop's code that has not been entered yet */
} vm_method;

void vm_start_methods(jit_runtime *runtime, const vm_execution_options *options);

vm_method *vm_method_of(rt_method *method); /* needs no lock */
/* Deoptimises a method: points its callers at its first-tier code, which profiles it until it is hot again. Does
 * nothing if that code was not kept. */
void vm_return_to_first_tier(vm_method *owner);
/* Drops a method's code, so that its next call compiles it again or finds a kept version that suits its probes. */
void vm_discard_code(vm_method *owner);
/* Resets and returns the arena for building one stub, which must be placed before the next is built. */
arena *vm_stub_arena(void);
const uint8_t *vm_place_stub(jit_code stub);
const uint8_t *vm_place_stub_in(rt_unit *unit, jit_code stub);
/* Points a vtable slot at a method, and lists the slot for backpatching. */
void vm_link_slot(const void **slot, rt_method *method);
/* Like vm_method_at_entry, and also says whether the entry is an unboxing stub. Needs no lock. */
rt_method *vm_method_behind(jit_c_function entry, bool *is_boxed);

/* The method whose entry stub or unboxing stub holds an address, or NULL. Needs no lock. */
vm_method *vm_owner_of_entry(const void *address);

/* The functions below need no lock. */

/* Takes the lock that lets only one of the program's threads compile at a time, and returns the arena for compiling. */
arena *vm_take_compiler(void);
void vm_release_compiler(void);
/* Whether the optimiser's thread may compile too. */
bool vm_compiles_in_background(void);
/* Compiles and places code, and returns its version, for which `room` is the storage. Returns NULL, with rt_last_error
 * set, on failure. */
vm_version *vm_compile(arena *scratch, jit_request request, vm_version *room);

/* Optimises a method on the optimiser's thread. On failure, the method keeps the code that it has. */
void vm_replace_with_optimised(rt_method *method, arena *scratch);
/* A method's current code, compiled now if necessary. Throws if the method cannot be compiled. */
const uint8_t *vm_code_of(rt_method *method);

#endif
