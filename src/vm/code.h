/* Code memory, and the map from an address in it back to a method.
 *
 * It is one file in memory, mapped twice: executable below 2 GB, so that any code reaches any other with a 32-bit
 * displacement, and writable elsewhere. Only the code of units is freed: see unloading.h. Changes need the world's
 * lock; vm_code_at needs none, and may be called from a signal handler. */
#ifndef ILK_VM_CODE_H
#define ILK_VM_CODE_H

#include "jit/jit.h"

typedef struct vm_code {
    const uint8_t *start;
    uint32_t size_bytes;
    jit_unwind_info unwind;
    rt_method *_Atomic method; /* NULL for a stub */
    /* These are only for the code of a unit, whose stubs have a vm_code too. */
    rt_unit *unit;
    struct vm_code *next_in_unit;
} vm_code;

/* Entry stubs have an area of their own, so that an address there identifies its stub. */
typedef enum vm_code_area { VM_ENTRY_AREA, VM_METHOD_AREA, VM_CODE_AREA_COUNT } vm_code_area;

enum { VM_ENTRY_AREA_BYTES = 32 << 20 };

/* Maps the code memory. Returns false, with rt_last_error set, if the system refuses. */
bool vm_start_code_memory(bool writes_perf_map);

/* After a fork, parent and child would share the code mappings. The first call, before the fork, copies the code; the
 * second, after it, moves that copy into new mappings in the child. */
void vm_copy_code_for_fork(void);
void vm_settle_code_after_fork(bool is_child);

/* Copies code into an area, and applies every fix-up except calls to methods, which the caller links. */
const uint8_t *vm_place_code(rt_unit *unit, vm_code_area area, const jit_code *code);
void vm_free_code(const vm_code *code);
void vm_free_entry_code(const uint8_t *entry);
/* Takes room in VM_METHOD_AREA for a slab. */
const uint8_t *vm_take_code_pages(size_t size_bytes);
/* The offset of `address` in the used part of VM_ENTRY_AREA, or SIZE_MAX if it is not there. */
size_t vm_entry_area_offset(uintptr_t address);
/* Records a compiled method's unwind tables, so that vm_code_at can find them. */
void vm_register_code(const uint8_t *start, const jit_code *code, const jit_request *request);
const vm_code *vm_code_at(const uint8_t *address);
/* The site that describes the instruction at `address`, or NULL if it neither calls nor faults. */
const jit_site *vm_site_at(const vm_code *code, const uint8_t *address);

/* Patches the 32-bit displacement of a call or jump to reach `target`. If vm_can_patch_call is true, the patch is
 * atomic, so other threads may be running the instruction. */
void vm_patch_call(const uint8_t *displacement, const uint8_t *target);
bool vm_can_patch_call(const uint8_t *displacement);

#endif
