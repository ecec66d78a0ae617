/* What files, pipes and sockets share: moving bytes through a descriptor, and keeping facts about it. */
#ifndef ILK_MONO_IO_DESCRIPTORS_H
#define ILK_MONO_IO_DESCRIPTORS_H

#include <stddef.h>
#include <stdint.h>

/* read and write, which Thread.Abort can cut short. Writing to a pipe that nobody reads fails, and ends no process. */
int32_t read_descriptor(intptr_t descriptor, uint8_t *bytes, int32_t count);
int32_t write_descriptor(intptr_t descriptor, const uint8_t *bytes, int32_t count);

/* A record that starts zeroed and lasts, one for each table and number of a descriptor. Any address names a table. */
void *descriptor_record(const void *table, intptr_t descriptor, size_t size_bytes);

/* The class library ignores a console that nobody reads, so without this an endless program would outlive `| head`. */
void end_when_console_closes(void);

#endif
