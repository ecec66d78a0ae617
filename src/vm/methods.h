/* Each method's code: compiling it when first called, optimising it when hot, and leading every caller to the latest.
 *
 * Until a method is compiled, calls go to its entry stub. Each call, jump and dispatch slot that leads to a method is
 * listed with it, and is aimed anew whenever it gets new code.
 * Unless they say otherwise, these functions need the world's lock. */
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
    bool is_final;          /* no other tier is to come */
    _Atomic bool is_in_use; /* for a loop */
    struct vm_version *other_loop;
} vm_version;

typedef struct vm_history vm_history;

/* It lies below 2 GB, so its address serves as a key or selector. */
typedef struct vm_method {
    rt_method *method;
    const uint8_t *_Atomic code; /* NULL until it is compiled */
    const uint8_t *_Atomic entry, *_Atomic boxed_entry;
    const uint8_t *counting_code;   /* its first-tier code, if it may go back to that */
    bool is_final;                  /* no other tier is to come, unless it is deoptimised */
    uint8_t profile_number;         /* how often it has gone back to the first tier */
    uint8_t deoptimisation_count;   /* how often that was for the guard misses of its own optimised code */
    vm_history *history;            /* see versions.h */
    struct ilk_method *description; /* what hooks are told of it */
    jit_record record;
    VEC(const uint8_t *) displacements;
    VEC(const void **) slots;
    vm_version *_Atomic loops; /* all that have been compiled */
    /* One more than the IL offset of the loop that the optimiser has been asked for; or 0, or VM_LOOP_HAS_FAILED. */
    _Atomic uint32_t awaited_loop;
    _Atomic uint32_t awaited_rounds; /* since then */
    _Atomic bool has_new_loop;       /* from the optimiser, and not yet entered */
} vm_method;

void vm_start_methods(jit_runtime *runtime, const vm_execution_options *options);

vm_method *vm_method_of(rt_method *method); /* needs no lock */
/* Leads its callers to its first-tier code, if that was kept, which profiles it until it is hot again. */
void vm_return_to_first_tier(vm_method *owner);
/* Its next call compiles it again, or finds a version that suits. */
void vm_discard_code(vm_method *owner);
/* For building one stub, which must be placed before the next is built. */
arena *vm_stub_arena(void);
const uint8_t *vm_place_stub(jit_code stub);
/* Makes a dispatch slot lead to a method from now on. */
void vm_link_slot(const void **slot, rt_method *method);
/* vm_method_at_entry, and whether that is a boxed entry. Needs no lock. */
rt_method *vm_method_behind(jit_c_function entry, bool *is_boxed);

/* The rest need no lock. */

/* The program's threads compile one at a time. Returns the scratch memory for that. */
arena *vm_take_compiler(void);
void vm_release_compiler(void);
/* Whether the optimiser's thread may compile too. */
bool vm_compiles_in_background(void);
/* Compiles and places code, and fills in `room`. NULL, with rt_last_error set, if it cannot be done. */
vm_version *vm_compile(arena *scratch, jit_request request, vm_version *room);

/* The optimiser's job. If it fails, the method keeps the code that it has. */
void vm_replace_with_optimised(rt_method *method, arena *scratch);
/* Throws if the method cannot be compiled. */
const uint8_t *vm_code_of(rt_method *method);

#endif
