/* GC.AddMemoryPressure: the native memory that managed objects own. */
#ifndef ILK_BINDING_MEMORY_PRESSURE_H
#define ILK_BINDING_MEMORY_PRESSURE_H

#include <stdint.h>

/* Starts a collection whenever that memory has doubled, so that finalizers can free it; but not for as much as the
 * program has been seen to free by itself. */
void record_memory_pressure(int64_t change_bytes);

#endif
