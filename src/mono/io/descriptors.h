/* What files, pipes and sockets share: moving bytes through a descriptor, and keeping facts about it. */
#ifndef ILK_MONO_IO_DESCRIPTORS_H
#define ILK_MONO_IO_DESCRIPTORS_H

#include <stddef.h>
#include <stdint.h>

/* Like read and write, but Thread.Abort can interrupt them. Writing to a pipe with no reader fails without ending the
 * process. */
int32_t read_descriptor(intptr_t descriptor, uint8_t *bytes, int32_t count);
int32_t write_descriptor(intptr_t descriptor, const uint8_t *bytes, int32_t count);

/* A permanent record, zeroed at first, for each pair of `table` and descriptor number. Any address can identify a
 * table. */
void *descriptor_record(const void *table, intptr_t descriptor, size_t size_bytes);

/* Makes the process end when its console has no reader. The class library ignores that error, so an endless program
 * would otherwise outlive `| head`. */
void end_when_console_closes(void);

#endif
