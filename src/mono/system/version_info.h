/* The version resource of a PE file. */
#ifndef ILK_MONO_SYSTEM_VERSION_INFO_H
#define ILK_MONO_SYSTEM_VERSION_INFO_H

#include "gc/gc.h"

/* Fills in a FileVersionInfo. A file with no such resource, or a damaged one, gives only what could be read. */
void read_version_info(gc_object *info, const uint16_t *path, int32_t path_length);

#endif
