/* Records a stepped run. While it does, standard output is redirected to a file in memory, so that each step's output
 * can be attributed to it. That output is passed on at the next step. */
#ifndef ILK_PROBE_RECORDER_H
#define ILK_PROBE_RECORDER_H

#include "probe/recording.h"
#include "probe/stepped_method.h"

/* Starts recording. If it cannot, or `page_path` is not writable, reports why and returns false. */
bool recorder_start(const char *page_path);
/* Records a step. Returns false once the recording is full or finished. */
bool recorder_add(const step_position *at);
/* Writes the stepper's own text to the real standard output, and empties the buffer. */
void recorder_write_unrecorded(buffer *text);
const probe_recording *recorder_finish(void);

#endif
