/* A cache of the code that each method has had under different probes. Code is never freed, so each version is kept
 * with the probes that it was compiled for, the method's own and its callees', and is reused whenever they all recur.
 * Hooks that come and go then cost neither compilation nor memory. All of this needs the world's lock. */
#ifndef ILK_VM_VERSIONS_H
#define ILK_VM_VERSIONS_H

#include "vm/methods.h"

void vm_start_versions(vm_probe_chooser *choose_probes);

/* A method's current probes: see jit_runtime. */
const jit_probes *vm_probes_of(rt_method *method);

/* Starts recording the results of vm_probes_of, as the probes that the version being compiled relies on. */
void vm_begin_version(void);
/* Stops recording, and returns a kept copy of `made`. If `made` is NULL, keeps nothing and returns NULL. */
vm_version *vm_end_version(vm_method *owner, const vm_version *made);

/* The newest version of a loop, or of VM_WHOLE_METHOD, that suits the current probes; or NULL. */
vm_version *vm_find_version(vm_method *owner, uint32_t il_offset);

#endif
