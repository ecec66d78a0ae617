/* How much of the machine this process may use, which its control group can limit. */
#ifndef ILK_DOTNET_THREADING_MACHINE_H
#define ILK_DOTNET_THREADING_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct machine_memory {
    uint64_t total_bytes, used_bytes;
    bool is_limited; /* by a control group */
} machine_memory;

machine_memory dotnet_machine_memory(void);

#endif
