/* The limits that a control group, of version 1 or 2, puts on this process. Each function reads them afresh. */
#ifndef ILK_BASE_CONTROL_GROUP_H
#define ILK_BASE_CONTROL_GROUP_H

#include <stdint.h>

/* Both give the tightest limit of the group and of those above it, or 0 if there is none. */
uint64_t control_group_memory_limit(void);
uint64_t control_group_processor_limit(void); /* in processors, rounded up */

/* Cached files that the system can drop do not count as used. */
uint64_t control_group_memory_used(void);

/* Reads /proc and /sys from beneath another folder, where a test has laid them out. */
void control_group_set_root(const char *folder);

#endif
