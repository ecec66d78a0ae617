/* How much the JIT has compiled. A method counts once for each time that it is compiled. */
#ifndef ILK_VM_COMPILATIONS_H
#define ILK_VM_COMPILATIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct vm_compilations {
    _Alignas(sizeof(int64_t)) _Atomic int64_t method_count, il_bytes, nanoseconds;
} vm_compilations;

const vm_compilations *vm_compilations_so_far(bool is_for_this_thread);

#endif
