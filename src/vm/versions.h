/* The code that each method has had under different probes. Code is never freed, so a version is kept with the probes
 * that it was compiled for, its own and those of its callees, and serves again whenever they all come back. Hooks that
 * come and go then cost neither compiling nor memory. All of this needs the world's lock. */
#ifndef ILK_VM_VERSIONS_H
#define ILK_VM_VERSIONS_H

#include "vm/methods.h"

void vm_start_versions(vm_probe_chooser *choose_probes);

/* As jit_runtime describes it. */
const jit_probes *vm_probes_of(rt_method *method);

/* Notes the probes that are asked about from now on as what the next version relies on. */
void vm_begin_version(void);
/* Keeps a copy of `made`, unless it is NULL. */
vm_version *vm_end_version(vm_method *owner, const vm_version *made);

/* The newest version for today's probes, or NULL. */
vm_version *vm_find_version(vm_method *owner, uint32_t il_offset);

#endif
