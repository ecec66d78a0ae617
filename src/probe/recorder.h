/* Making a recording. Meanwhile standard output leads to a file in memory, so that each step can be given what it
 * wrote; that is passed on at the next step. */
#ifndef ILK_PROBE_RECORDER_H
#define ILK_PROBE_RECORDER_H

#include "probe/recording.h"
#include "probe/stepped_method.h"

/* False, having reported why, if it cannot record or the page could not be written. */
bool recorder_start(const char *page_path);
/* False once the recording is full or finished. */
bool recorder_add(const step_position *at);
/* Writes the stepper's own text to the real standard output, and empties the buffer. */
void recorder_write_unrecorded(buffer *text);
const probe_recording *recorder_finish(void);

#endif
